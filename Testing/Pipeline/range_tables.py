"""Reads the ranges of chunks and bricks as docs/vkh5.md defines them. It needs h5py's datasets, and
so runs through files.elsewhere()."""

import zlib

import numpy as np
import pyramid_chunks

LOGARITHMIC = 1


def ordinal_of(value):
    bits = int(np.float64(value).view(np.uint64))
    return bits ^ (2**64 - 1 if bits >> 63 else 2**63)


def value_of(code, bits, lowest, highest, is_logarithmic=False):
    steps = 2**bits - 3
    ends = {0: -np.inf, 1: lowest, steps + 1: highest, steps + 2: np.inf}
    if code in ends:
        return ends[code]
    if not is_logarithmic or lowest == highest:
        return min(lowest + (highest - lowest) * (code - 1) / steps, highest)
    ordinal = ordinal_of(lowest) + (ordinal_of(highest) - ordinal_of(lowest)) // steps * (code - 1)
    return np.uint64(ordinal ^ (2**63 if ordinal >> 63 else 2**64 - 1)).view(np.float64)


def interval_from(stream, bits, *span):
    both = int.from_bytes(bytes(next(stream) for _ in range(bits // 4)), "little")
    return [value_of(code, bits, *span) for code in (both % 2**bits, both >> bits)]


def records_of(dataset):
    """Yields each record's bits for a brick, the share of its chunk's bytes that it takes, and a
    list of boxes with their lowest and highest value."""
    shape, side = (*dataset.shape, 1)[:4], (*dataset.chunks, 1)[:4]
    brick = {3: 16, 2: 64, 1: 4096}[sum(length > 1 for length in shape[:3])]
    counts = [-(-length // own) for length, own in zip(shape, side, strict=True)]
    for name in np.ravel(dataset.attrs.get("RangeTable", [])):
        table = dataset.file[f"RangeTables/{name}"]
        assert zlib.crc32(table[...].tobytes()) == table.attrs["Checksums"][0]
        stream, number = iter(table[...].tobytes()), -1
        for first in stream:
            digits = [first]
            while digits[-1] >= 128:
                digits.append(next(stream))
            gap, kind = divmod(sum(own % 128 << 7 * place for place, own in enumerate(digits)), 3)
            number += gap + 1
            corner = np.array(np.unravel_index(number, counts)) * side
            stored = dataset.id.read_direct_chunk(tuple(corner[: dataset.ndim]))[1]
            header = pyramid_chunks.Header(pyramid_chunks.without_checksums(stored))
            span = interval_from(
                stream, 16, *map(float, header.limits), header.scale == LOGARITHMIC
            )
            end = np.minimum(corner + side, shape)
            boxes = [(tuple(map(slice, corner, end)), *span)]
            if kind:
                boxes = []
                for place in np.ndindex(*-(-(end - corner) // brick)):
                    start = corner + brick * np.array(place)
                    box = tuple(map(slice, start, np.minimum(start + brick, end)))
                    boxes.append((box, *interval_from(stream, 4 * kind, *span)))
            yield 4 * kind, (5 + len(boxes) * kind) / len(stored), boxes
