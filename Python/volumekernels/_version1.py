"""The PatchedZFP groups of version 1. Their chunks are put into the form of version 2, which the
library decodes."""

import math
import struct
import zlib
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._chunks import Chunked, Decoder, fill_from_chunks, inflated
from ._index import Selection, Shape
from ._library import OWN_FILTER, ZFP_FILTER, decode
from ._nodes import Node, child, has, number, numbers, require
from ._values import Values

FIRST_KNOWN_FILL = 8
_PATCHED_CODEC = 2
_HAS_GUARANTEE = 16
_TYPES = ["i4", "i8", "f4", "f8", "i1", "i2", "u1", "u2", "u4", "u8"]


class PatchedGroup(Values):
    def __init__(self, node: Node, shape: Shape, dtype: np.dtype[Any]) -> None:
        super().__init__(node, shape, dtype)
        require(len(node) == shape[3], "it has the wrong number of components")
        self._parts = [_Component(child(node, n), shape, dtype) for n in range(shape[3])]
        require(len({part.sides for part in self._parts}) == 1, "its components' chunks differ")

    @property
    def chunks(self) -> Shape:
        return self._parts[0].sides

    def _fill(self, selection: Selection, values: NDArray[Any]) -> None:
        fill_from_chunks(
            selection, values, self.chunks, lambda at: self._parts[at[3]].fetch((*at[:3], 0))
        )


class _Component:
    def __init__(self, node: Node, shape: Shape, dtype: np.dtype[Any]) -> None:
        dataset = child(node, "Uncorrected")
        self._streams = Chunked(dataset, (*shape[:3], 1), dataset.dtype)
        require(self._streams.filter == ZFP_FILTER, "its streams are not ZFP")
        self._dtype, self.sides = dtype, self._streams.sides
        self._patches = child(node, "Patches") if has(node, "Patches") else None

        code = _TYPES.index(dtype.str[1:])
        self._filter_values = (_PATCHED_CODEC, code, *self.sides[2::-1])
        zfp_header = np.array(self._streams.filter_values[1:], "<u4").tobytes()
        kinds = code if self._patches is None else code + _HAS_GUARANTEE
        self._header = bytes([kinds, len(zfp_header)]) + zfp_header
        if self._patches is not None:
            self._header += _guarantee_of(node)
            count = math.prod(self._streams.counts)
            self._ends = [0, *numbers(self._patches, "Ends", count)]
            self._checksums = numbers(self._patches, "Checksums", count)

    def fetch(self, place: Shape) -> Decoder:
        chunk, part = self._streams.number_of(place), b""
        if self._patches is not None and self._ends[chunk] < self._ends[chunk + 1]:
            part = self._patches[self._ends[chunk] : self._ends[chunk + 1]].tobytes()
        return partial(self._decode, place, self._streams.fetch(place), part)

    def _decode(self, place: Shape, stream: bytes, part: bytes) -> NDArray[Any]:
        self._streams.check(place, stream)
        content = self._header + _leb128(np.array([len(stream)]), 8) + stream
        if self._patches is not None:
            checksum = self._checksums[self._streams.number_of(place)]
            require(zlib.crc32(part) == checksum, "a checksum does not match")
            blocks = math.prod(-(-side // 4) for side in self.sides)
            if part:
                lengths, patches = inflated(part, 2 * blocks)
                content += _leb128(2 * np.frombuffer(lengths, "<u2").astype(np.int64), 3) + patches
            else:
                content += _leb128(np.array([1, blocks]), 8)  # This is one run of empty patches.
        chunk = np.empty(self.sides, self._dtype)
        stored = struct.pack("<I", zlib.crc32(content)) + content
        decode(OWN_FILTER, self._filter_values, stored, chunk)
        return chunk


def _guarantee_of(node: Node) -> bytes:
    known = numbers(node, "Known")
    require(len(known) >= FIRST_KNOWN_FILL, "it has too few known values")
    fills = known[FIRST_KNOWN_FILL:]
    limits = (number(node, "Bound"), *numbers(node, "Limits", 2), *known[2:4])
    return struct.pack("<5d", *limits) + bytes([len(fills)]) + np.array(fills, "<f8").tobytes()


def _leb128(counts: NDArray[np.int64], width: int) -> bytes:
    """Gives each number the same `width` in bytes, so that NumPy can code them all at once."""
    digits = (counts[:, None] >> 7 * np.arange(width)) & 127
    digits[:, :-1] |= 128
    return digits.astype(np.uint8).tobytes()
