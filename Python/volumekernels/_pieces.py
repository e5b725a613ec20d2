"""Arrays that are made of boxes of other arrays."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._index import Indices, Selection, Shape, moved, places_between
from ._nodes import Node, blaming, child, encoding_of, number, numbers, require
from ._sparse import Sparse
from ._values import Opener, Values


class Pieces(Values):
    def __init__(self, node: Node, shape: Shape, dtype: np.dtype[Any], opener: Opener) -> None:
        super().__init__(node, shape, dtype)
        self._pieces = [_Piece(child(node, n), self, opener) for n in range(len(node))]

    def active(self) -> tuple[Indices, NDArray[Any]] | None:
        """Returns the active voxels, if all pieces are sparse and have the same background."""
        with blaming(self.node):
            parts = [piece.values for piece in self._pieces if isinstance(piece.values, Sparse)]
        if len(parts) < len(self._pieces) or len({p.background.tobytes() for p in parts}) != 1:
            return None
        all_voxels, all_tuples = [], []
        for place, (piece, part) in enumerate(zip(self._pieces, parts, strict=True)):
            voxels, tuples = part.active()
            voxels += piece.origin
            counts = piece.holds(voxels)
            for earlier in filter(piece.overlaps, self._pieces[:place]):
                counts &= ~earlier.holds(voxels)
            all_voxels.append(voxels[counts])
            all_tuples.append(tuples[counts])
        return np.concatenate(all_voxels), np.concatenate(all_tuples)

    def _fill(self, selection: Selection, values: NDArray[Any]) -> None:
        boxes = []
        for piece in reversed(self._pieces):  # Where pieces overlap, the first one counts.
            box = tuple(map(places_between, selection, piece.first, piece.end))
            if values[box].size > 0:
                inside = [
                    moved(axis[places], -origin)
                    for axis, places, origin in zip(selection[:3], box, piece.origin, strict=True)
                ]
                piece.values.read_into((*inside, selection[3]), values[box])
                boxes.append(box)
        require(_cover(boxes, values.shape[:3]), "it lacks a piece")


class _Piece:
    def __init__(self, node: Node, array: Values, opener: Opener) -> None:
        self._node, self._open, self._dtype = node, opener, array.dtype
        stored, used = numbers(node, "StoredBox", 6), numbers(node, "UsedBox", 6)
        self._shape = (*stored[:2:-1], array.shape[3])
        self.origin, self.first = stored[2::-1], used[2::-1]
        self.end = [first + size for first, size in zip(self.first, used[:2:-1], strict=True)]
        require(
            encoding_of(node) != "Pieces"
            and all(
                self.origin[axis] <= self.first[axis]
                and self.end[axis] <= self.origin[axis] + self._shape[axis]
                for axis in range(3)
            ),
            "a piece does not hold its box",
        )

    @cached_property
    def values(self) -> Values:
        node = self._node
        if encoding_of(node) == "Shared":
            node = child(node, f"/Shared/{number(node, 'Dataset')}")
        return self._open(node, self._shape, self._dtype)

    def holds(self, voxels: Indices) -> NDArray[np.bool_]:
        return np.asarray(((voxels >= self.first) & (voxels < self.end)).all(axis=1))

    def overlaps(self, other: "_Piece") -> bool:
        return all(self.first[a] < other.end[a] and other.first[a] < self.end[a] for a in range(3))


def _cover(boxes: list[tuple[slice, ...]], shape: Shape) -> bool:
    """Looks only at the cells between the boxes' faces, which are far fewer than the values."""
    faces = [
        np.unique([0, length, *(end for box in boxes for end in (box[axis].start, box[axis].stop))])
        for axis, length in enumerate(shape)
    ]
    is_covered = np.zeros([len(ends) - 1 for ends in faces], bool)
    for box in boxes:
        cells = (places_between(ends, s.start, s.stop) for ends, s in zip(faces, box, strict=True))
        is_covered[tuple(cells)] = True
    return bool(is_covered.all())
