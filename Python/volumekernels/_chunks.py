"""Datasets, whose chunks are read directly, checked, and decoded on threads."""

import itertools
import math
import os
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

from ._index import Selection, Shape, cut, take
from ._library import OWN_FILTER, ZFP_FILTER, decode
from ._nodes import Node, child, number, numbers, require
from ._values import Values

Decoder = Callable[[], NDArray[Any]]
"""Returns the values of a chunk that has been fetched. It calls nothing of h5py."""


class Chunked(Values):
    """A dataset, or a group of the form Row."""

    def __init__(self, node: Node, shape: Shape, dtype: np.dtype[Any]) -> None:
        super().__init__(node, shape, dtype)
        is_row = isinstance(node, h5py.Group)
        self._dataset = child(node, "Rows") if is_row else node
        self._row = (number(node, "Row"),) if is_row else ()
        require(isinstance(self._dataset, h5py.Dataset), "it is not a dataset")
        require(self._dataset.chunks, "it is not stored in chunks")
        require(self._dataset.dtype == dtype, f"its values are not {dtype}")

        # A dataset may have or lack any axis of length one, so the others are matched in order.
        lengths, sides = self._dataset.shape, self._dataset.chunks
        stored = [axis for axis in range(is_row, len(lengths)) if lengths[axis] != 1]
        own = [axis for axis, length in enumerate(shape) if length != 1]
        require(
            [lengths[axis] for axis in stored] == [shape[axis] for axis in own]
            and math.prod(sides) == math.prod(sides[axis] for axis in stored),
            "it does not have the size of its grid",
        )
        self._axes = dict(zip(own, stored, strict=True))
        self._rank = len(lengths)
        self.sides = tuple(sides[self._axes[axis]] if axis in own else 1 for axis in range(4))
        self.counts = tuple(-(-n // side) for n, side in zip(shape, self.sides, strict=True))

        self.filter, self.filter_values = _filter_of(self._dataset)
        self._checksums = None
        if self.filter != OWN_FILTER:
            self._checksums = numbers(node, "Checksums", math.prod(self.counts))

    @property
    def chunks(self) -> Shape:
        return self.sides

    def number_of(self, place: Shape) -> int:
        return int(np.ravel_multi_index(place, self.counts))

    def fetch(self, place: Shape) -> bytes:
        """Returns the stored bytes of the chunk at a place in the lattice of chunks."""
        corner = [*self._row] + [0] * (self._rank - len(self._row))
        for axis, stored_axis in self._axes.items():
            corner[stored_axis] = place[axis] * self.sides[axis]
        try:
            skipped_filters, stored = self._dataset.id.read_direct_chunk(tuple(corner))
        except Exception:
            # For an absent chunk, each release of HDF5 fails in another way.
            found = self._dataset.id.get_chunk_info_by_coord(tuple(corner))
            require(found.byte_offset is not None, f"it lacks its chunk at {tuple(corner)}")
            raise
        require(not skipped_filters, "a chunk has not passed through its filter")
        return bytes(stored)

    def check(self, place: Shape, stored: bytes) -> None:
        if self._checksums is not None:
            expected = self._checksums[self.number_of(place)]
            require(zlib.crc32(stored) == expected, "a checksum does not match")

    def _decode(self, place: Shape, stored: bytes) -> NDArray[Any]:
        self.check(place, stored)
        if self.filter in (OWN_FILTER, ZFP_FILTER):
            chunk = np.empty(self.sides, self.dtype)
            decode(self.filter, self.filter_values, stored, chunk)
            return chunk
        size = math.prod(self.sides) * self.dtype.itemsize
        plain = inflated(stored, size)[0] if self.filter else stored
        require(len(plain) == size, "a chunk has another size than its dataset says")
        return np.frombuffer(plain, self.dtype).reshape(self.sides)

    def _fill(self, selection: Selection, values: NDArray[Any]) -> None:
        fill_from_chunks(
            selection, values, self.sides, lambda at: partial(self._decode, at, self.fetch(at))
        )


def _filter_of(dataset: Node) -> tuple[int, tuple[int, ...]]:
    settings = dataset.id.get_create_plist()
    filters = [settings.get_filter(place) for place in range(settings.get_nfilters())]
    used = [each[0] for each in filters]
    require(
        used in ([], [h5py.h5z.FILTER_DEFLATE], [OWN_FILTER], [ZFP_FILTER]),
        f"it passes through the HDF5 filters {used}, which the format does not have",
    )
    return (used[0], filters[0][2]) if used else (0, ())


def inflated(stored: bytes, size: int) -> tuple[bytes, bytes]:
    """Returns the `size` bytes of a zlib stream, and what follows the stream."""
    inflater = zlib.decompressobj()
    try:
        plain = inflater.decompress(stored, size + 1)
    except zlib.error as error:
        raise ValueError(f"a zlib stream is malformed: {error}") from error
    require(inflater.eof and len(plain) == size, "a zlib stream has the wrong length")
    return plain, inflater.unused_data


def fill_from_chunks(
    selection: Selection, values: NDArray[Any], sides: Shape, fetch: Callable[[Shape], Decoder]
) -> None:
    """Decodes the chunks that the selection touches. They are fetched on the calling thread,
    because that may hold h5py's lock, as it does within visititems()."""
    cuts = [list(cut(axis, side)) for axis, side in zip(selection, sides, strict=True)]

    def copy(decoder: Decoder, places: tuple[slice, ...], inside: Selection) -> None:
        values[places] = take(decoder(), inside)

    def jobs() -> Iterator[Callable[[], None]]:
        for parts in itertools.product(*cuts):
            place, places, inside = zip(*parts, strict=True)
            yield partial(copy, fetch(place), places, inside)

    _run(jobs(), min(math.prod(map(len, cuts)), len(os.sched_getaffinity(0))))


def _run(jobs: Iterator[Callable[[], None]], threads: int) -> None:
    """Takes only a few jobs ahead, so that their stored bytes do not pile up."""
    if threads == 1:
        for job in jobs:
            job()
        return
    with ThreadPoolExecutor(threads) as pool:
        running: deque[Future[None]] = deque()
        for job in jobs:
            running.append(pool.submit(job))
            if len(running) > 4 * threads:
                running.popleft().result()
        for future in running:
            future.result()
