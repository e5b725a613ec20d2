"""The lazy variables that xarray indexes."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from xarray import Variable
from xarray.backends import BackendArray
from xarray.core import indexing

from ._description import Description
from ._file import open_file
from ._index import Selection, Shape, indexed, shape_of
from ._layers import Layer
from ._values import Values

_MOST_OPEN_ARRAYS = 32


class Source:
    """An open file. It keeps the arrays that were read last, and so the tables of sparse ones."""

    def __init__(self, path: str, mode: str = "r") -> None:
        # xarray's file manager passes a mode after it has been unpickled.
        self.file = open_file(path)
        self._arrays: dict[str, Values] = {}
        self._lock = threading.Lock()

    def lookup(self, array: Description) -> Values:
        with self._lock:
            values = self._arrays.pop(array.path, None) or array.open(self.file)
            self._arrays[array.path] = values
            if len(self._arrays) > _MOST_OPEN_ARRAYS:
                del self._arrays[next(iter(self._arrays))]
            return values

    def close(self) -> None:
        self._arrays.clear()
        self.file.close()


@dataclass(eq=False)
class Stack(BackendArray):
    """A layer for each time step. Its axes are time, z, y, x and component."""

    manager: Any
    layers: Sequence[Layer]
    lengths: Shape
    dimensions: Sequence[str | None]
    """Has None for each axis that the variable leaves out."""
    dtype: np.dtype[Any]

    @property
    def shape(self) -> Shape:
        return tuple(n for n, name in zip(self.lengths, self.dimensions, strict=True) if name)

    def variable(self, attributes: dict[str, Any]) -> Variable:
        names = [name for name in self.dimensions if name]
        return Variable(names, indexing.LazilyIndexedArray(self), attributes)

    def __getitem__(self, key: Any) -> Any:
        return indexing.explicit_indexing_adapter(
            key, self.shape, indexing.IndexingSupport.OUTER, self._indexed
        )

    def _indexed(self, key: tuple[Any, ...]) -> NDArray[Any]:
        return indexed(key, self.lengths, [bool(name) for name in self.dimensions], self._read)

    def _read(self, selection: Selection) -> NDArray[Any]:
        values = np.empty(shape_of(selection), self.dtype)
        if values.size > 0:
            with self.manager.acquire_context() as source:
                for step, layer in zip(selection[0], values, strict=True):
                    self.layers[step].read_into(source.lookup, selection[1:], layer)
        return values
