"""Decodes the chunks of VolumeKernels' pyramid codec with NumPy, bit for bit as the plugin does.

docs/vkh5.md defines a stored chunk, and docs/pyramid.md the codec's bytes within it.
"""

import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

TYPES = ("<i4", "<i8", "<f4", "<f8", "i1", "<i2", "u1", "<u2", "<u4", "<u8")
LINEAR, LOGARITHMIC, WHOLE = range(3)
LANES, RUNS, RUN_LENGTH = 16, 28, 32
FIRST_SLOT = {"z": 0, "y": 128, "x": 384}
ZERO, LITERAL = -(2**62), -(2**62) - 1  # These symbols lie beyond all residuals.
CHUNKS_AT_ONCE = 16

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
"""


def parts_of(length: Any, side: int) -> Any:
    return -(-length // side)


def without_checksums(stored: bytes) -> bytes:
    """Takes a stored chunk, or its start up to any checksum."""
    content, checksum, start, end = b"", 0, 0, 1024
    while start < len(stored):
        segment = stored[start:end]
        checksum = zlib.crc32(segment[:-4], checksum)
        if checksum.to_bytes(4, "little") != segment[-4:]:
            raise ValueError("a chunk is damaged: a checksum does not match")
        content, start, end = content + segment[:-4], end, 2 * end
    return content


class Fields:
    """Reads numbers from the start of some bytes, lowest bit first."""

    def __init__(self, content: bytes) -> None:
        self.content, self.position = content, 0

    def take(self, bits: int) -> int:
        first, skipped = divmod(self.position, 8)
        self.position += bits
        word = int.from_bytes(self.content[first : first + 9], "little")
        return word >> skipped & (1 << bits) - 1

    def numbers(self, dtype: Any, count: int) -> Array:
        values = np.frombuffer(self.content, dtype, count, self.position // 8)
        self.position += 8 * values.nbytes
        return values


@dataclass(frozen=True)
class Group:
    level: int
    part: int
    lanes: int
    slots: Array  # for each lane and run, a bit for each slot that lies in the chunk


class Header:
    """What a stored chunk says before the codec's bytes."""

    def __init__(self, content: bytes) -> None:
        fields = Fields(content)
        if (version := fields.take(4)) != 1:
            raise ValueError(f"a chunk has the unknown version {version}")
        self.dims = fields.take(4)
        sides = [fields.take(16 if self.dims == 1 else 8) + 1 for _ in range(self.dims)]
        self.size = (*sides, 1, 1)[:3]
        self.dtype, self.scale = np.dtype(TYPES[fields.take(4)]), fields.take(4)
        flags = fields.take(8)
        self.real: Any = np.float64 if flags & 1 else np.float32
        self.rounds_to_whole = bool(flags & 2)
        self.rounds_alone = bool(flags & 8) or self.scale == WHOLE
        numbers = list(fields.numbers(self.real, (6, 12, 3)[self.scale]))
        if self.scale == WHOLE:
            numbers[2:2] = numbers[0] - numbers[2], numbers[1] - numbers[2], self.real(1)
        self.limits, self.scaled_limits, self.curve = numbers[:2], numbers[2:4], numbers[6:]
        self.step, self.offset = numbers[4:6]
        self.fills = fields.numbers(self.dtype, fields.take(8) if flags & 16 else 0)
        self.length = fields.position // 8

        self.levels = {1: 15, 2: 8, 3: 6}[self.dims]
        self.width, self.depth = (64, 4) if self.dims == 3 else (256, 1)

    def literals(self) -> Array:
        """Returns the bits that each code stands for."""
        common = np.array([0, np.nan, 0, 0, 0, -0.0, -np.nan, np.inf, -np.inf])
        common = common.astype(self.dtype) if self.dtype.kind == "f" else np.zeros(9, self.dtype)
        return np.asarray(np.concatenate([self.fills, common]).view(f"<u{self.dtype.itemsize}"))

    def widths(self, level: int) -> Array:
        """Returns the number of values in each row of each plane of a level."""
        x, y, z = (parts_of(length, 2**level) for length in self.size)
        if self.dims == 1:
            return np.asarray(np.minimum(x - np.arange(0, x, 256), 256)[None])
        return np.full((z, y), x)

    def block_grid(self) -> tuple[int, int, int]:
        x, y, z = self.size
        return (
            parts_of(z, 4),
            parts_of(x, 256) if self.dims == 1 else parts_of(y, 4),
            self.width // 4,
        )

    def places(self, level: int, axis: str) -> tuple[Array, Array, Array]:
        """Returns the planes, rows and columns of a level at which a pass adds values."""
        planes, rows = self.widths(level).shape
        z, y = np.arange(parts_of(planes, self.depth) * self.depth), np.arange(rows)
        x = np.arange(self.width)
        if axis == "z":
            return z[1::2], y[::2], x[::2]
        return (z, y[1::2], x[::2]) if axis == "y" else (z, y, x[1::2])

    def passes(self) -> str:
        return "zyx"[3 - self.dims :]

    def groups(self) -> Iterator[Group]:
        """Yields the groups of the levels that are not empty, in the order of the index."""
        for level in reversed(range(self.levels)):
            widths = self.widths(level)
            parts = parts_of(len(widths), self.depth) * parts_of(widths.shape[1], 64)
            widths = np.pad(widths, ((0, self.depth), (0, 0)))
            inside = np.zeros((parts, LANES, RUNS * RUN_LENGTH), bool)
            for axis in self.passes():
                z, y, x = np.ix_(*self.places(level, axis))
                found = Tiling(self, level, axis).to_lanes((x < widths[z, y])[None])
                slots = inside[..., FIRST_SLOT[axis] :][..., : found.shape[0] * found.shape[1]]
                slots[...] = np.moveaxis(found.reshape(-1, parts, LANES), 0, 2)
            masks = np.packbits(inside, -1, "little").view("<u4").astype(np.int64)
            for part in reversed(range(parts)):
                width = widths[0, 64 * part if self.dims == 1 else 0]
                yield Group(level, part, parts_of(width, self.width // LANES), masks[part])

    def halvings_group(self) -> Group:
        slots = np.arange(RUNS * RUN_LENGTH) - FIRST_SLOT["x"]
        inside = (slots >= 0) & (slots < np.prod(self.block_grid()) // LANES)
        masks = np.packbits(inside, -1, "little").view("<u4").astype(np.int64)
        return Group(self.levels, 0, LANES, np.tile(masks, (LANES, 1)))


class Tiling:
    """Moves the values of a pass between the axes (chunk, plane, row, column), and the axes (row,
    place in the lane's row, chunk, group, lane) on which they are predicted."""

    def __init__(self, header: Header, level: int, axis: str) -> None:
        planes, self.rows, _ = map(len, header.places(level, axis))
        depth, height = (2, 32) if axis == "z" else (header.depth, 32 if axis == "y" else 64)
        row_parts = parts_of(header.widths(level).shape[1], 64)
        height = min(height, self.rows)
        self.split = planes // depth, depth, row_parts, height, LANES, header.width // LANES // 2
        self.shape = height, depth * self.split[-1], -1, planes // depth * row_parts, LANES

    def to_lanes(self, values: Array) -> Array:
        missing = self.split[2] * self.split[3] - self.rows
        values = np.pad(values, ((0, 0), (0, 0), (0, missing), (0, 0)))
        shape = *self.shape[:2], len(values), *self.shape[3:]
        return (
            values.reshape(len(values), *self.split).transpose(4, 2, 6, 0, 1, 3, 5).reshape(shape)
        )

    def from_lanes(self, values: Array) -> Array:
        planes, depth, parts, height, lanes, width = self.split
        chunks = values.shape[2]
        values = values.reshape(height, depth, width, chunks, planes, parts, lanes)
        values = values.transpose(3, 4, 1, 5, 0, 6, 2)
        return values.reshape(chunks, planes * depth, parts * height, lanes * width)[
            :, :, : self.rows
        ]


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

    def residual(self, size: Array, is_peaky: Array, on: Array) -> Array:
        token = self.token(2 * (np.minimum(size, 9) - 1) + is_peaky, on)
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


def read_symbols(header: Header, content: bytes, lanes: Array, slots: Array) -> tuple[Array, Array]:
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
                residual = streams.residual(size, is_peaky, on)
                symbols[RUN_LENGTH * run + slot] += (
                    residual + (nonzero != 0) * (residual >= 0)
                ) * on
    if np.any(
        has_bytes & ((streams.position != 8 * starts) | (streams.state | streams.waiting != 0))
    ):
        raise ValueError("a chunk is damaged: a stream does not end where it should")
    return symbols, bits


def read_index(header: Header, coded: bytes, groups: list[Group]) -> tuple[Any, Any, Array]:
    """Returns the scaled first value, the first value, and the lanes of each group."""
    fields = Fields(coded)
    fields.take(8)
    first_scaled, first = fields.numbers(header.real, 1)[0], fields.numbers(header.dtype, 1)
    lengths, contents = np.zeros((2, len(groups), LANES), np.int64)
    for number, group in enumerate(groups):
        width = fields.take(4)
        contents[number] = fields.take(6) if fields.take(1) else 0
        for lane in range(group.lanes if width else 0):
            lengths[number, lane] = fields.take(width) if fields.take(1) else 0
    ends = max(parts_of(fields.position, 8), 8) + np.cumsum(lengths).reshape(lengths.shape)
    return first_scaled, first, np.stack([ends - lengths, ends, contents], -1)


def rounded(values: Array) -> Array:
    rounder = values.dtype.type(1.5 * 2.0 ** np.finfo(values.dtype).nmant)
    return np.asarray(values + rounder - rounder)


def unscaled(header: Header, scaled: Array) -> Array:
    real, values = header.real, scaled * header.step
    if header.scale == LOGARITHMIC:
        low_step, low, log_of_low, octaves_per_step, high, high_knee = header.curve
        steps, bias = np.abs(scaled), np.finfo(real).maxexp - 1
        octaves = (np.clip(steps, low, high) - low) * octaves_per_step + log_of_low
        whole = rounded(np.clip(octaves, real(1 - bias), real(bias)))
        rest, power = (octaves - whole) * real(0.6931471805599453), np.ones_like(whole)
        for term in range(7 if real is np.float32 else 13, 0, -1):
            power = power * (rest * real(1 / term)) + real(1)
        sizes = steps * low_step, np.ldexp(power, whole.astype(int))
        size = np.select(
            [steps < low, steps < high], sizes, high_knee + (steps - high) * header.step
        )
        values = np.where(scaled < 0, -size, size)
    values = np.clip(values + header.offset, *header.limits)
    return (rounded(values) if header.rounds_to_whole else values).astype(header.dtype)


def stencil(known: Array, axis: int, new: int, count: Any) -> tuple[Array, Array, Array]:
    """Returns the neighbours and the curve of `new` values, among `count` known on an axis."""
    index: Array = np.arange(new)
    far_left, left, right, far_right = (
        known.take(index + shift, axis, mode="clip") for shift in (-1, 0, 1, 2)
    )
    index = index.reshape(-1, *[1] * (3 - axis))
    after = np.clip(count - 1 - index, 0, 2)
    shares = (
        np.array([[[0, 0, 0], [0, 0, 0], [0, 2, -2]], [[8, 0, 0], [2, -2, 0], [1, 0, -1]]]) / 16
    )
    first, second, third = np.moveaxis(shares.astype(known.dtype)[1 * (index > 0), after], -1, 0)
    right = np.where(after > 0, right, left)
    return (
        left,
        right,
        first * (left - far_left) + second * (right - left) + third * (far_right - right),
    )


def vote(left: Array, right: Array, up: Array, side: Array, has_both: bool) -> tuple[Array, Array]:
    """Returns the prediction of a label, and the second choice."""
    other = np.where(left != right, right, np.where(up != left, up, side))
    is_outvoted = np.where(
        left != right,
        ((up == other) | (side == other)) & (up != left) & (side != left),
        (up == other) & (side == other) & has_both,
    )
    return np.where(is_outvoted, other, left), np.where(is_outvoted, left, other)


class Batch:
    """Decodes chunks that have the same header and flags, down to the level `finest`."""

    def __init__(self, header: Header, chunks: list[bytes], finest: int) -> None:
        self.header, self.finest, self.count = header, finest, len(chunks)
        self.has_labels, has_halvings = bool(chunks[0][0] & 1), bool(chunks[0][0] & 2)
        groups = [header.halvings_group()] * has_halvings + list(header.groups())
        scaled, first, lanes = map(
            np.array, zip(*(read_index(header, one, groups) for one in chunks), strict=True)
        )
        self.first_scaled, self.first = scaled, first[:, 0]

        self.groups = [group for group in groups if group.level >= finest]
        lanes, lengths = lanes[:, : len(self.groups)], np.array([len(one) for one in chunks])
        if np.any(lanes[:, -1, -1, 1] > lengths):
            raise ValueError("a chunk is damaged: it is cut short")
        lanes[..., :2] += (np.cumsum(lengths) - lengths)[:, None, None, None]
        slots = np.tile(np.concatenate([group.slots for group in self.groups]), (self.count, 1))
        self.symbols, self.bits = (
            each.reshape(-1, self.count, len(self.groups), LANES)
            for each in read_symbols(header, b"".join(chunks), lanes.reshape(-1, 3), slots)
        )

        planes, rows, pitch = header.block_grid()
        changes = self.symbols[FIRST_SLOT["x"] :, :, 0][: planes * rows * pitch // LANES]
        self.halvings = np.zeros((self.count, 1), np.int64)
        if has_halvings:
            changes = changes.transpose(1, 0, 2).reshape(self.count, -1, pitch)
            self.halvings = changes.cumsum(1).reshape(self.count, -1)
        self.weights: dict[str, Array] = {}
        self.literals: list[tuple[tuple[Array, ...], Array]] = []

    def decode(self) -> Array:
        """Returns the values on the axes (chunk, z, y, x)."""
        header = self.header
        first = np.clip(self.first_scaled, *header.scaled_limits)
        values = np.tile(first[:, None, None, None], header.width)
        for level in reversed(range(self.finest, header.levels)):
            values = self.refine(level, values)
        x, y, z = (parts_of(length, 2**self.finest) for length in header.size)
        values = values.reshape(self.count, 1, 1, -1) if header.dims == 1 else values
        values = unscaled(header, values[:, :z, :y, :x])
        for places, bits in self.literals:
            values.view(f"<u{values.itemsize}")[places] = bits
        values[:, 0, 0, 0] = self.first
        return values

    def refine(self, level: int, values: Array) -> Array:
        header, widths = self.header, self.header.widths(level)
        if header.dims == 1:
            values = values.reshape(self.count, 1, -1, 128)[:, :, : widths.shape[1]]
        values = values[:, : parts_of(len(widths), 2), :, : header.width // 2]
        for name in header.passes():
            axis = 1 + "zyx".index(name)
            new = len(header.places(level, name)[axis - 1])
            count = parts_of(widths[0, :, None], 2) if name == "x" else values.shape[axis]
            added = self.predict(level, name, stencil(values, axis, new, count))
            length = new + (values.shape[axis] if name == "y" else new)
            values = values.take(np.arange(length) // 2, axis, mode="clip")
            values[(*[slice(None)] * axis, slice(1, None, 2))] = added
        return values

    def predict(self, level: int, name: str, neighbours: tuple[Array, Array, Array]) -> Array:
        """Returns the values that one pass adds, and notes its literals."""
        header, tiling = self.header, Tiling(self.header, level, name)
        rows, count, _, parts, _ = tiling.shape
        z, y, x = np.meshgrid(*header.places(level, name), indexing="ij")
        exists = tiling.to_lanes(np.ones_like(x, bool)[None])[:, 0]
        x, y = (x + 256 * y, 0 * y) if header.dims == 1 else (x, y)
        z, y, x = (tiling.to_lanes(each[None])[:, :, 0] << level for each in (z, y, x))

        own = [number for number, group in enumerate(self.groups) if group.level == level][::-1]
        symbols, bits = (
            each[FIRST_SLOT[name] :][: rows * count, :, own].reshape(
                rows, count, self.count, parts, LANES
            )
            for each in (self.symbols, self.bits)
        )
        row, place, chunk, part, lane = found = np.nonzero(symbols == LITERAL)
        places = (each[row, place, part, lane] >> self.finest for each in (z, y, x))
        self.literals.append(((chunk, *places), bits[found]))

        _, block_rows, pitch = header.block_grid()
        blocks = (z // 4 * block_rows + y // 4) * pitch + x // 4
        halvings = np.moveaxis(self.halvings.take(blocks, 1, mode="clip"), 0, 2)
        step = 1 if level == 0 or header.rounds_alone else max(30 - 3 * level, 18) / 32
        steps = np.ldexp(header.real(step), -halvings).astype(header.real)

        usual = np.array([1, 0, 0], header.real)[:, None, None, None]
        weights = np.tile(usual, (1, self.count, parts, LANES))
        if name in self.weights:
            above = self.weights[name][:, :, np.arange(parts) // 2][..., np.arange(LANES) // 2]
            weights = usual + header.real(0.75) * (above - usual)
        self.weights[name] = weights
        sweep = Sweep(header, name, self.has_labels, weights)
        left, right, curve = map(tiling.to_lanes, neighbours)
        values = np.empty_like(left)
        for at in range(rows):
            values[at] = sweep.row(
                left[at], right[at], curve[at], symbols[at], steps[at], exists[at]
            )
        return tiling.from_lanes(values)


class Sweep:
    """Predicts the rows of one pass in turn, and changes `weights` as it learns."""

    def __init__(self, header: Header, name: str, has_labels: bool, weights: Array) -> None:
        self.header, self.has_labels, self.weights = header, has_labels, weights
        self.side = 0 if name == "z" else 2 if header.dims == 3 else 1
        self.looks_up = name != "y" and header.dims > 1
        self.energies = np.full_like(weights, 4)
        self.energies[0] = 0.5
        self.above = np.zeros((8, *weights.shape[1:]), header.real)

    def row(
        self, left: Array, right: Array, curve: Array, symbols: Array, steps: Array, exists: Array
    ) -> Array:
        weights, above, real = self.weights, self.above, self.header.real
        values, beside, gradients = np.empty_like(left), np.empty_like(left), np.zeros_like(weights)
        interpolated = (left + right) / real(2) + weights[0] * curve
        is_beside_zero = (left == 0) | (right == 0)
        for i in range(len(left)):
            has_side = 0 < self.side <= i
            terms, value, other = np.zeros_like(weights), interpolated[i], None
            terms[0] = curve[i]
            if self.looks_up:
                terms[1] = above[i] - weights[2] * above[i - self.side] if has_side else above[i]
                value = value + weights[1] * terms[1]
            if has_side:
                terms[2] = beside[i - self.side]
                value = value + weights[2] * terms[2]
            residual = np.where(symbols[i] <= ZERO, 0, symbols[i]).astype(real)
            if self.has_labels:
                up = above[i] if self.looks_up else terms[2] if has_side else left[i]
                has_both = self.looks_up and self.side > 0
                value, other = vote(left[i], right[i], up, terms[2] if has_side else up, has_both)
                other = other - value
                exchanged = other == 0, residual == other, residual == 1
                residual = np.select(exchanged, (residual, np.ones_like(other), other), residual)

            is_zero = is_beside_zero[i] & (np.abs(value) < steps[i] / real(2))
            expected = np.clip(np.where(is_zero, real(0), value), *self.header.scaled_limits)
            if self.header.rounds_alone:
                expected = rounded(expected / steps[i]) * steps[i]
            value = np.clip(expected + residual * steps[i], *self.header.scaled_limits)
            values[i] = np.where(symbols[i] == ZERO, real(0), value)
            beside[i] = values[i] if self.has_labels else values[i] - interpolated[i]
            gradients += (values[i] - expected) * terms
            self.energies += terms * terms
        self.above = beside
        if not self.has_labels:
            self.learn(gradients, exists)
        return values

    def learn(self, gradients: Array, exists: Array) -> None:
        real = self.header.real
        inverter = np.int32(0x7F000000) if real is np.float32 else np.int64(0x7FE0000000000000)
        rates = (inverter - self.energies.view(inverter.dtype)).view(real)
        largest = np.array([1.0625, 1, 1], real)[:, None, None, None]
        learned = np.clip(self.weights + gradients * rates, real(0), largest)
        np.copyto(self.weights, learned, where=exists)


def decode(stored: list[bytes], level: int = 0) -> list[Array]:
    """Returns the values of stored chunks on the axes z, y and x, where the array's axes of length
    one come first. A `level` above zero gives every 2^level-th value, and needs only the start of
    each chunk."""
    alike = defaultdict(list)
    for number, content in enumerate(map(without_checksums, stored)):
        length = Header(content).length
        alike[content[: length + 1]].append((number, content[length:]))
    decoded: dict[int, Array] = {}
    for start, chunks in alike.items():
        for first in range(0, len(chunks), CHUNKS_AT_ONCE):
            numbers, coded = zip(*chunks[first : first + CHUNKS_AT_ONCE], strict=True)
            with np.errstate(over="ignore", under="ignore"):
                values = Batch(Header(start), list(coded), level).decode()
            decoded.update(zip(numbers, values, strict=True))
    return [decoded[number] for number in range(len(stored))]
