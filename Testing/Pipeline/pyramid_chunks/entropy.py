"""Reads a chunk's index, and turns its lanes' streams into symbols."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .layout import LANES, LITERAL, RUN_LENGTH, RUNS, ZERO, Array, Fields, Group, Header, parts_of

FREQUENCIES = """
  0 248   5   3   0   0   0   0   0   0   0   0   0   0   0   0   0   0
  0  86  85  85   0   0   0   0   0   0   0   0   0   0   0   0   0   0
  0 240  10   6   0   0   0   0   0   0   0   0   0   0   0   0   0   0
  0 246   1   1   8   0   0   0   0   0   0   0   0   0   0   0   0   0
  0 226  19  11   0   0   0   0   0   0   0   0   0   0   0   0   0   0
  0 235   6   5   7   2   1   0   0   0   0   0   0   0   0   0   0   0
  0 194  33  29   0   0   0   0   0   0   0   0   0   0   0   0   0   0
  0 204  20  18   9   2   1   1   1   0   0   0   0   0   0   0   0   0
  0 143  50  51  12   0   0   0   0   0   0   0   0   0   0   0   0   0
  0 163  32  31  14   9   3   1   1   1   1   0   0   0   0   0   0   0
  0  92  52  52  39  14   7   0   0   0   0   0   0   0   0   0   0   0
  0 107  44  44  27  12   8   8   2   1   1   1   1   0   0   0   0   0
  0  50  39  41  55  34  29   8   0   0   0   0   0   0   0   0   0   0
  0  68  36  39  39  22  23  10  11   3   1   1   1   1   1   0   0   0
  0  31  22  27  38  34  50  29  25   0   0   0   0   0   0   0   0   0
  0  48  24  28  33  24  32  19  21  12   8   2   1   1   1   1   1   0
 25  23  21  20  36  32  48  28  23   0   0   0   0   0   0   0   0   0
 48  29  21  18  27  21  29  18  20  11   7   2   1   1   1   1   1   0
233   1   2   2   3   1   2   1   2   1   1   1   1   1   1   1   1   1
 92   1   4   7  29   1  25   1  43   2  27   6  10   3   2   1   1   1
 87   3   8  17  15   1  12   2  24   9  19  22  14  12   7   2   1   1
 12   8   7   5   6   2  14   6  45  18  74  20  23   8   3   3   1   1
 14  15   8  15   6   4  11  10  17  27  30  48  17  21   3   7   1   2
 88  16   6  65  12   1   9   1  14   4  10   9   3   6   4   2   2   4
  0   7   0   0  26  12  57  31  34  21  27  10  13   4   5   3   4   2
 65  42  68  81   0   0   0   0   0   0   0   0   0   0   0   0   0   0
166  10   8   6   5  14   1   1   4   1  12   1   2   1   1  23   0   0
190  10   8   4   7   7   1   1   7   1   6   1   3   1   1   8   0   0
140  14  14   8  13  10   3   4  13   2  10   4   6   3   3   9   0   0
  0 248   7   1   0   0   0   0   0   0   0   0   0   0   0   0   0   0
  0 240  14   2   0   0   0   0   0   0   0   0   0   0   0   0   0   0
  0 225  28   3   0   0   0   0   0   0   0   0   0   0   0   0   0   0
  0 192  58   6   0   0   0   0   0   0   0   0   0   0   0   0   0   0
  0 134 104   8  10   0   0   0   0   0   0   0   0   0   0   0   0   0
"""


def entropy_tables() -> Array:
    """Returns the token, the bits to read and the next state without them, by table and state."""
    tables = []
    for line in FREQUENCIES.strip().splitlines():
        counts = [int(count) for count in line.split()]
        tokens = np.zeros(256, int)
        tokens[np.arange(256) * 159 % 256] = np.repeat(np.arange(len(counts)), counts)
        for token in tokens:
            bits = 9 - counts[token].bit_length()
            tables.append((token, bits, (counts[token] << bits) - 256))
            counts[token] += 1
    return np.array(tables).T.copy()


TOKENS, STATE_BITS, NEXT_STATES = entropy_tables()


class Streams:
    """Reads many lanes' streams backwards at once. Only the lanes that are `on` take part."""

    def __init__(self, content: bytes, ends: Array, on: Array) -> None:
        self.words: Array = np.ndarray((len(content),), "<i8", content + bytes(8), strides=(1,))
        last = np.where(on, ends - 1, 0)
        self.position = 8 * last + np.frexp(self.words[last] & 255 | 1)[1] - 1
        self.state, self.waiting = self.take(8 * on), self.take(8 * on)

    def take(self, bits: Array) -> Array:
        self.position -= bits
        return np.asarray(self.words[self.position >> 3] >> (self.position & 7) & (1 << bits) - 1)

    def token(self, table: Any, on: Array) -> Array:
        entry = np.where(on, 256 * table + self.state, 0)
        following = NEXT_STATES[entry] + self.take(STATE_BITS[entry] * on)
        self.state = np.where(on, self.waiting, self.state)
        self.waiting = np.where(on, following, self.waiting)
        return np.asarray(TOKENS[entry] * on)

    def nibbles(self, table: Any, slots: Array) -> Array:
        bits = np.zeros_like(slots)
        for first in range(0, 32 if slots.any() else 0, 4):
            bits |= self.token(table, slots >> first & 15 != 0) << first
        return np.asarray(bits & slots)

    def small(self, on: Array) -> Array:
        zeros = np.zeros(len(on), np.int64)
        for _ in range(6):
            on = on & (self.take(1 * on) == 0)
            zeros += on
        return np.asarray((1 << zeros | self.take(zeros)) - 1)

    def residual(self, size: Array, is_peaky: Array, has_labels: bool, on: Array) -> Array:
        usual = 2 * (np.minimum(size, 9) - 1) + is_peaky
        token = self.token(
            np.where(has_labels & (is_peaky == 0) & (size <= 5), 28 + size, usual), on
        )
        raw = (np.maximum(token // 2 - 1, 0) + np.maximum(size - 8, 0)) * on
        folded = np.where(token < 4, token, 2 + token % 2) << raw | self.take(raw)
        return np.where(folded & 1, -(folded >> 1), folded >> 1)

    def literal_mask(self, slots: Array, before: Array) -> Array:
        form = self.token(25, slots != 0)
        stored = self.nibbles(24 + form, slots * (form >= 2))
        changed = stored ^ before >> 24
        for row in (0, 8, 16):
            changed ^= (changed & slots & 255 << row) << 8
        return np.asarray(np.where((form == 1) | (form == 2), changed, stored) & slots)

    def run_header(self, slots: Array, before: Array) -> Array:
        """A header is the masks of the literals and of a sparse run, a size and a peakiness."""
        literals, nonzero, size, is_peaky = before
        table = np.select([nonzero != 0, size == 0], [23, 18], 19 + 2 * (size > 4) + is_peaky)
        near = np.where(nonzero != 0, 1, np.maximum(size - 3, 1))
        on = slots != 0
        token = self.token(table, on & (literals == 0))
        has_mask = on & ((literals != 0) | (token == 2))
        literals = self.literal_mask(slots * has_mask, literals)
        token = np.where(has_mask, self.token(table, has_mask & (literals != slots)), token)
        is_sparse = token == 3
        nonzero = self.nibbles(28, (slots & ~literals) * is_sparse)
        token = np.where(is_sparse, self.token(24, is_sparse), token)
        near = np.where(is_sparse, 7, near)
        code = np.where(token < 4, self.take(7 * (token == 1)), 2 * near + token - 4)
        return np.where(on, [literals, nonzero, code // 2, code % 2], before)


def read_symbols(
    header: Header, content: bytes, lanes: Array, slots: Array, has_labels: bool
) -> tuple[Array, Array]:
    """Returns the symbols and the literals' bits by slot and lane. A lane is the start and the end
    of its stream, and the content that it has without one."""
    starts, ends, contents = lanes.T
    has_bytes = ends > starts
    streams = Streams(content, ends, has_bytes)
    symbols, bits = np.zeros((2, RUNS * RUN_LENGTH, len(lanes)), np.int64)
    known, fills = header.literals().astype(np.int64), len(header.fills)
    half = 4 * header.dtype.itemsize

    def bits_for(code: Array, on: Array) -> Array:
        is_raw = on & (code == fills + 2)
        raw = streams.take(half * is_raw) << half | streams.take(half * is_raw)
        return np.where(is_raw, raw, known[code * on])

    before: Array = np.zeros((4, len(lanes)), np.int64)
    for run in np.flatnonzero(slots.any(0)):
        coded = slots[:, run] * has_bytes
        before = streams.run_header(coded, before)
        literals, nonzero, size, is_peaky = before * (coded != 0)
        code = np.where(has_bytes, streams.small(literals != 0), contents - 1)
        literals = np.where(has_bytes, literals, slots[:, run] * (contents > 0))
        common, are_mixed = bits_for(code, literals != 0), code == fills + 3
        for slot in range(RUN_LENGTH if literals.any() else 0):
            on = literals >> slot & 1 == 1
            own, value = code, common
            if (mixed := on & are_mixed).any():
                own = np.where(mixed, streams.small(mixed), code)
                value = np.where(mixed, bits_for(own, mixed), common)
            symbols[RUN_LENGTH * run + slot] = np.where(own == fills, ZERO, LITERAL) * on
            bits[RUN_LENGTH * run + slot] = value
        written = np.where(nonzero != 0, nonzero, (coded & ~literals) * (size > 0))
        for slot in range(RUN_LENGTH):
            if (on := written >> slot & 1 == 1).any():
                residual = streams.residual(size, is_peaky, has_labels, on)
                symbols[RUN_LENGTH * run + slot] += (
                    residual + (nonzero != 0) * (residual >= 0)
                ) * on
    if np.any(
        has_bytes & ((streams.position != 8 * starts) | (streams.state | streams.waiting != 0))
    ):
        raise ValueError("a chunk is damaged: a stream does not end where it should")
    return symbols, bits


@dataclass
class Index:
    first_scaled: Any
    first_bits: int | None  # if the first value is a literal
    palette: Array  # the bits of its entries
    lanes: Array  # by group and lane: the start and the end of the stream, and the content


def read_index(header: Header, coded: bytes, groups: list[Group]) -> Index:
    fields, value_bits = Fields(coded), 8 * header.dtype.itemsize
    flags = fields.take(8)
    first_scaled = fields.numbers(header.real, 1)[0]
    first_bits = fields.take(value_bits) if flags & 4 else None
    entries = [fields.take(value_bits) for _ in range(fields.take(10) + 1 if flags & 8 else 0)]
    lengths, contents = np.zeros((2, len(groups), LANES), np.int64)
    for number, group in enumerate(groups):
        if fields.take(1):
            width = fields.take(4)
            contents[number] = fields.take(6) if fields.take(1) else 0
            for lane in range(group.lanes if width else 0):
                lengths[number, lane] = fields.take(width - 1) + 3 if fields.take(1) else 0
    ends = max(parts_of(fields.position, 8), 8) + np.cumsum(lengths).reshape(lengths.shape)
    lanes = np.stack([ends - lengths, ends, contents], -1)
    return Index(first_scaled, first_bits, np.array(entries, np.uint64), lanes)
