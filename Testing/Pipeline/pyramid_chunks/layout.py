"""Reads a stored chunk's checksums and header, and says where its groups and lanes lie."""

import zlib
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
        numbers = list(fields.numbers(self.real, 3 if self.scale == WHOLE else 6))
        self.steps_in_block = fields.numbers(self.real, 1)[0] if flags & 4 else self.real(0)
        self.curve = fields.numbers(self.real, 6 if self.scale == LOGARITHMIC else 0)
        if self.scale == WHOLE:
            numbers[2:2] = numbers[0] - numbers[2], numbers[1] - numbers[2], self.real(1)
        self.limits, self.scaled_limits = numbers[:2], numbers[2:4]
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
