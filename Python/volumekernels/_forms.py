"""Tells the stored forms of an array apart."""

from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

from ._chunks import Chunked
from ._index import Selection, Shape, take, whole
from ._nodes import Node, blaming, child, encoding_of, has, links_in, numbers, require
from ._pieces import Pieces
from ._sparse import Sparse
from ._values import Values
from ._version1 import FIRST_KNOWN_FILL, PatchedGroup


def open_values(node: Node, shape: Shape, dtype: np.dtype[Any]) -> Values:
    with blaming(node):
        encoding = encoding_of(node)
        if 0 in shape:
            return _Empty(node, shape, dtype)
        if encoding == "Pieces":
            return Pieces(node, shape, dtype, open_values)
        if encoding == "Sparse":
            return Sparse(node, shape, dtype, _open_dense)
        if encoding == "Strings":
            return _Strings(node, shape, dtype)
        return _open_dense(node, shape, dtype)


def _open_dense(node: Node, shape: Shape, dtype: np.dtype[Any]) -> Values:
    with blaming(node):
        encoding = encoding_of(node)
        if encoding == "PatchedZFP":
            return PatchedGroup(node, shape, dtype)
        require(
            isinstance(node, h5py.Dataset) or encoding == "Row",
            f"it has the encoding '{encoding}', which this release of volumekernels does not know",
        )
        return Chunked(node, shape, dtype)


def fills_in(node: Node, inner_forms: tuple[str, ...] = ("Pieces", "Sparse")) -> list[float]:
    """Returns an array's fill values. Older files have them only in the array's parts."""
    if "FillValues" in node.attrs and (own := numbers(node, "FillValues")):
        return own
    encoding = encoding_of(node)
    if encoding == "PatchedZFP":
        parts = [child(node, link) for link in links_in(node)]
        known = [numbers(part, "Known") for part in parts if "Known" in part.attrs]
        return [fill for values in known for fill in values[FIRST_KNOWN_FILL:]]
    if encoding not in inner_forms:
        return []
    if encoding == "Pieces":
        return [
            fill for link in links_in(node) for fill in fills_in(child(node, link), ("Sparse",))
        ]
    links = [link for link in ("Values", "Bricks") if has(node, link)]
    return [fill for link in links for fill in fills_in(child(node, link), ())]


class _Empty(Values):
    def _fill(self, selection: Selection, values: NDArray[Any]) -> None:
        raise IndexError("an empty array has no values to select")


class _Strings(Values):
    def _fill(self, selection: Selection, values: NDArray[Any]) -> None:
        ends = self._row("Ends", int(np.prod(self.shape)), "int64")
        starts = np.concatenate([[0], ends[:-1]])
        require(np.all(starts < ends), "its strings are out of order")
        letters = self._row("Bytes", int(ends[-1]), "uint8").tobytes()
        firsts, lasts = (take(each.reshape(self.shape), selection) for each in (starts, ends - 1))
        values.flat[:] = [
            letters[first:last].decode(errors="backslashreplace")
            for first, last in zip(firsts.flat, lasts.flat, strict=True)
        ]

    def _row(self, link: str, count: int, dtype: str) -> NDArray[Any]:
        shape = (1, 1, count, 1)
        return (
            _open_dense(child(self.node, link), shape, np.dtype(dtype)).read(whole(shape)).ravel()
        )
