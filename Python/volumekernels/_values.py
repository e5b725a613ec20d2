"""What all stored forms of an array have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._index import Selection, Shape, shape_of
from ._nodes import Node, blaming


class Values(ABC):
    """Stored values with the axes z, y, x and component. None of them is left out."""

    def __init__(self, node: Node, shape: Shape, dtype: np.dtype[Any]) -> None:
        self.node, self.shape, self.dtype = node, shape, dtype

    @property
    def chunks(self) -> Shape | None:
        """The shape of the parts that are decoded together, if they lie on a lattice."""
        return None

    def read(self, selection: Selection) -> NDArray[Any]:
        values = np.empty(shape_of(selection), self.dtype)
        self.read_into(selection, values)
        return values

    def read_into(self, selection: Selection, values: NDArray[Any]) -> None:
        if values.size > 0:
            with blaming(self.node):
                self._fill(selection, values)

    @abstractmethod
    def _fill(self, selection: Selection, values: NDArray[Any]) -> None:
        """Is given a selection that is not empty."""


Opener: TypeAlias = Callable[[Node, Shape, np.dtype[Any]], Values]
"""Opens the inner values of a form, which must have that shape and type."""
