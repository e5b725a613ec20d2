"""Sparse arrays. The work grows with the blocks and the selection, and never with the grid."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._index import Indices, Selection, Shape, count_below, whole
from ._nodes import Node, blaming, child, has, number, numbers, require
from ._values import Opener, Values

_BRICK_SIDE = 4
_VOXELS_AT_ONCE = 1 << 19
_BITS_IN_BYTE = np.array([byte.bit_count() for byte in range(256)], np.uint8)


class Sparse(Values):
    def __init__(self, node: Node, shape: Shape, dtype: np.dtype[Any], opener: Opener) -> None:
        super().__init__(node, shape, dtype)
        self._open = opener
        self._side, self._count = number(node, "BlockSize"), number(node, "BlockCount")
        require(self._side in (4, 8, 16), "its BlockSize is not 4, 8 or 16")
        self._offsets = [first % self._side for first in numbers(node, "Origin", 3)[::-1]]
        self._lattice = [
            -(-(offset + length) // self._side)
            for offset, length in zip(self._offsets, shape[:3], strict=True)
        ]

    def active(self) -> tuple[Indices, NDArray[Any]]:
        """Returns the z, y and x of each active voxel, and its tuple."""
        voxels: list[Indices] = [np.empty((0, 3), np.int64)]
        tuples = [np.empty((0, self.shape[3]), self.dtype)]
        with blaming(self.node):
            for some, values in self._voxels_in(whole(self.shape)):
                voxels.append(np.stack(some, axis=1))
                tuples.append(values)
        return np.concatenate(voxels), np.concatenate(tuples)

    @cached_property
    def background(self) -> NDArray[Any]:
        with blaming(self.node):
            shape = (1, 1, 1, self.shape[3])
            stored = self._open(child(self.node, "Background"), shape, self.dtype)
            return stored.read(whole(shape)).ravel()

    def _fill(self, selection: Selection, values: NDArray[Any]) -> None:
        values[...] = self.background[np.asarray(selection[3])]
        for places, tuples in self._voxels_in(selection):
            values[places] = tuples

    def _voxels_in(self, selection: Selection) -> Iterator[tuple[tuple[Indices, ...], Any]]:
        """Yields batches of the selected active voxels: their places in it, and their tuples."""
        if self._count == 0:
            return
        touched = self._blocks_in(selection)
        counts = self._first_voxels[touched + 1] - self._first_voxels[touched]
        batches = np.cumsum(counts) // _VOXELS_AT_ONCE
        for blocks in np.split(touched, np.flatnonzero(np.diff(batches)) + 1):
            owners, bits, ranks = self._bits_of(blocks)
            steps = np.unravel_index(bits, (self._side,) * 3)
            places, is_selected = [], np.ones(len(bits), bool)
            for axis, corners, step in zip(
                selection[:3], self._corners_of(blocks), steps, strict=True
            ):
                indices = corners[owners] + step
                places.append(count_below(axis, indices))
                is_selected &= count_below(axis, indices + 1) > places[-1]
            if not is_selected.any():
                continue
            if has(self.node, "Bricks"):
                chosen = [step[is_selected] for step in steps]
                tuples = self._from_bricks(blocks, owners[is_selected], chosen, selection)
            else:
                tuples = self._row.read((range(1), range(1), ranks[is_selected], selection[3]))
            yield (
                tuple(place[is_selected] for place in places),
                tuples.reshape(-1, len(selection[3])),
            )

    def _blocks_in(self, selection: Selection) -> Indices:
        # The keys rise with z, so only one run of them needs a closer look.
        low, high = ((int(selection[0][end]) + self._offsets[0]) // self._side for end in (0, -1))
        layer = math.prod(self._lattice[1:])
        blocks: Indices = np.arange(*np.searchsorted(self._keys, [low * layer, (high + 1) * layer]))
        is_touched = np.ones(len(blocks), bool)
        for axis, corners in zip(selection[:3], self._corners_of(blocks), strict=True):
            is_touched &= count_below(axis, corners + self._side) > count_below(axis, corners)
        return blocks.compress(is_touched)

    def _corners_of(self, blocks: Indices) -> list[Indices]:
        places = np.unravel_index(self._keys[blocks], self._lattice)
        return [self._side * at - offset for at, offset in zip(places, self._offsets, strict=True)]

    def _bits_of(self, blocks: Indices) -> tuple[Indices, Indices, Indices]:
        """Returns for each active voxel its place in `blocks`, its bit, and its rank among all."""
        masks = self._masks[blocks]
        owners, words = np.nonzero(masks)
        ones = np.flatnonzero(np.unpackbits(masks[owners, words].view(np.uint8), bitorder="little"))
        owners, bits = owners[ones >> 6], 64 * words[ones >> 6] + (ones & 63)
        skipped = self._first_voxels[blocks] - np.searchsorted(owners, np.arange(len(blocks)))
        return owners, bits, np.arange(len(bits)) + skipped[owners]

    def _from_bricks(
        self, blocks: Indices, owners: Indices, steps: list[Indices], selection: Selection
    ) -> NDArray[Any]:
        ranks = self._first_bricks[blocks, None] + np.cumsum(self._has_brick[blocks], axis=1) - 1
        wanted, inverse = np.unique(ranks[owners, self._brick_at(steps)], return_inverse=True)
        layers = (_BRICK_SIDE * wanted[:, None] + np.arange(_BRICK_SIDE)).ravel()
        stack = self._stack.read((layers, range(_BRICK_SIDE), range(_BRICK_SIDE), selection[3]))
        z, y, x = (step % _BRICK_SIDE for step in steps)
        return np.asarray(stack[_BRICK_SIDE * inverse + z, y, x])

    def _brick_at(self, steps: Any) -> Indices:
        across = (self._side // _BRICK_SIDE,) * 3
        return np.asarray(np.ravel_multi_index([step // _BRICK_SIDE for step in steps], across))

    def _table(self, link: str, count: int, dtype: str) -> NDArray[Any]:
        shape = (1, 1, count, 1)
        return self._open(child(self.node, link), shape, np.dtype(dtype)).read(whole(shape)).ravel()

    @cached_property
    def _keys(self) -> Indices:
        keys = self._table("Keys", self._count, "int64")
        require(
            keys[0] >= 0
            and int(keys[-1]) < math.prod(self._lattice)
            and np.all(keys[1:] > keys[:-1]),
            "its blocks are out of order, or lie outside the grid",
        )
        return keys

    @cached_property
    def _masks(self) -> NDArray[np.uint64]:
        words = self._side**3 // 64
        return self._table("Masks", self._count * words, "uint64").reshape(-1, words)

    @cached_property
    def _first_voxels(self) -> Indices:
        return _starts(_BITS_IN_BYTE[self._masks.view(np.uint8)].sum(axis=1, dtype=np.int64))

    @cached_property
    def _has_brick(self) -> NDArray[np.bool_]:
        """Tells for each block which of its bricks have an active voxel."""
        bricks = self._brick_at(np.indices((self._side,) * 3)).ravel()
        columns = []
        for brick in range(bricks[-1] + 1):
            mask = np.packbits(bricks == brick, bitorder="little").view(np.uint64)
            words = np.flatnonzero(mask)
            columns.append((self._masks[:, words] & mask[words]).any(axis=1))
        return np.stack(columns, axis=1)

    @cached_property
    def _first_bricks(self) -> Indices:
        return _starts(self._has_brick.sum(axis=1))

    @cached_property
    def _row(self) -> Values:
        shape = (1, 1, int(self._first_voxels[-1]), self.shape[3])
        return self._open(child(self.node, "Values"), shape, self.dtype)

    @cached_property
    def _stack(self) -> Values:
        layers = _BRICK_SIDE * int(self._first_bricks[-1])
        shape = (layers, _BRICK_SIDE, _BRICK_SIDE, self.shape[3])
        return self._open(child(self.node, "Bricks"), shape, self.dtype)


def _starts(counts: Indices) -> Indices:
    """Returns where each run starts, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(counts)])
