"""One array of a file, in any form."""

import math
import posixpath
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._description import AXIS_LINKS, CELLS, FIELD, POINTS, STORED, describe
from ._file import require_version
from ._index import indexed
from ._nodes import Node, child, has, path_of
from ._pieces import Pieces
from ._sparse import Sparse


class Array:
    """The values of a point, cell or field array, or of a grid's geometry, in an open h5py.File.

    Indexing reads only the chunks that the index touches, checks them, and decodes them on all
    cores. The axes are z, y and x, without those on which the grid has one point, and then the
    components if there are several. Fill values and blanked entries are returned as they are.
    """

    def __init__(self, node: Node) -> None:
        require_version(node.file)
        folder, link = posixpath.split(path_of(node).removesuffix(STORED))
        dataset, kind = posixpath.split(folder)
        if kind not in (POINTS, CELLS, FIELD):
            if link not in (*AXIS_LINKS, "Points"):
                raise ValueError(
                    f"{node.name!r} is not an array. Arrays lie in {POINTS}, {CELLS} and {FIELD}"
                )
            dataset, kind = folder, ""
        if dataset == "/VTKHDF" and kind and has(node.file, "Steps"):
            raise ValueError(
                f"{node.name!r} belongs to a series. Take the array of one step, such as "
                f"'/Steps/0/{kind}/{link}', or open the file with xarray"
            )
        described = describe(child(node.file, dataset), kind, link)
        self._values, self._shown = described.open(node.file), described.shown
        self.name: str = described.name
        self.dtype: np.dtype[Any] = described.dtype
        self.shape: tuple[int, ...] = tuple(np.compress(self._shown, described.shape).tolist())
        self.fill_values: tuple[Any, ...] = described.fills

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def __len__(self) -> int:
        return self.shape[0]

    def __repr__(self) -> str:
        return f"<volumekernels.Array {self.name!r}: shape {self.shape}, type {self.dtype}>"

    def __getitem__(self, key: Any) -> Any:
        """Takes integers, slices, and one list or mask, as a dataset of h5py does."""
        if isinstance(key, tuple) and sum(np.ndim(item) > 0 for item in key) > 1:
            raise IndexError("only one axis can be indexed by a list")
        return indexed(key, self._values.shape, self._shown, self._values.read)[()]

    def __array__(self, dtype: DTypeLike = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("the values are in a file, so they cannot be had without a copy")
        return np.asarray(self[...], dtype)

    def active_voxels(self) -> tuple[tuple[NDArray[np.int64], ...], NDArray[Any]]:
        """Returns the indices of a sparse array's active voxels, as numpy.nonzero() does, and
        their values. The memory grows with those voxels alone, however large the grid is."""
        found = self._values.active() if isinstance(self._values, Sparse | Pieces) else None
        if found is None:
            raise ValueError(f"the array {self.name!r} is not sparse")
        voxels, tuples = found
        indices = tuple(voxels[:, axis] for axis in range(3) if self._shown[axis])
        return indices, tuples if self._shown[3] else tuples[:, 0]
