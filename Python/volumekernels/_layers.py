"""The values of one variable in one time step. A layer holds no handles, so it can be pickled."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._description import CELLS, POINTS, Description
from ._index import Selection, listed, places_between
from ._values import Values

Lookup: TypeAlias = Callable[[Description], Values]

_GHOSTS, _VALID_POINTS = "vtkGhostType", "vtkValidPointMask"
_HIDDEN_BITS = {POINTS: 2, CELLS: 32}


class Layer(Protocol):
    def read_into(self, lookup: Lookup, selection: Selection, values: NDArray[Any]) -> None:
        """The selection and the values have the axes z, y, x and component."""


@dataclass(frozen=True)
class Blanking:
    """An array that says which points or cells have no value."""

    flags: Description
    hidden_bit: int
    """Is zero for a mask, in which a zero marks them."""

    def read(self, lookup: Lookup, selection: Selection) -> NDArray[np.bool_]:
        flags = lookup(self.flags).read((*selection[:3], range(1)))
        return np.asarray(flags & self.hidden_bit if self.hidden_bit else flags == 0, bool)


def blanking_among(arrays: dict[str, Description], kind: str) -> tuple[Blanking, ...]:
    ghosts, valid = arrays.get(_GHOSTS), arrays.get(_VALID_POINTS)
    found = []
    if ghosts and kind in _HIDDEN_BITS and ghosts.shape[3] == 1 and ghosts.dtype == np.uint8:
        found.append(Blanking(ghosts, _HIDDEN_BITS[kind]))
    if valid and kind == POINTS and valid.shape[3] == 1 and valid.dtype.kind != "O":
        found.append(Blanking(valid, 0))
    return tuple(found)


def can_be_blanked(array: Description) -> bool:
    return array.name not in (_GHOSTS, _VALID_POINTS) and array.dtype.kind != "O"


@dataclass(frozen=True)
class StoredLayer:
    array: Description
    fills: tuple[Any, ...] = ()
    blanking: tuple[Blanking, ...] = ()

    def read_into(self, lookup: Lookup, selection: Selection, values: NDArray[Any]) -> None:
        stored = (
            values if values.dtype == self.array.dtype else np.empty_like(values, self.array.dtype)
        )
        lookup(self.array).read_into(selection, stored)
        if stored is not values:
            values[...] = stored
        for fill in self.fills:
            np.copyto(values, np.nan, where=stored == fill)
        for blanking in self.blanking:
            np.copyto(values, np.nan, where=blanking.read(lookup, selection))


@dataclass(frozen=True)
class PaddedLayer:
    """An array that is absent from a step, or is shorter than it is in another step."""

    inner: StoredLayer | None
    padding: float | str | None
    """Is None if the variable has no way to tell of a missing value."""
    step: int

    def read_into(self, lookup: Lookup, selection: Selection, values: NDArray[Any]) -> None:
        z, y, x, components = selection
        held = places_between(x, 0, self.inner.array.shape[2] if self.inner else 0)
        if held.stop < len(x):
            if self.padding is None:
                raise ValueError(
                    f"step {self.step} lacks some of these values, and integers cannot be NaN. "
                    "Select other steps, or open the file with mask_and_scale=True"
                )
            values[:, :, held.stop :] = self.padding
        if self.inner:
            self.inner.read_into(lookup, (z, y, x[held], components), values[:, :, held])


@dataclass(frozen=True)
class ImagePositions:
    """One coordinate of an image's points or cell centres."""

    origin: float
    steps: tuple[float, ...]
    """How far the coordinate moves with one index on z, y and x."""
    firsts: tuple[float, ...]
    axes: frozenset[int]
    """The axes along which the coordinate may change."""

    def read_into(self, lookup: Lookup, selection: Selection, values: NDArray[Any]) -> None:
        indices = np.ix_(*map(listed, selection))
        values[...] = 0
        for axis in sorted(self.axes, reverse=True):
            values += self.steps[axis] * (indices[axis] + self.firsts[axis])
        values += self.origin


@dataclass(frozen=True)
class StoredPositions:
    """One coordinate of the points or cell centres of a rectilinear or curvilinear grid."""

    array: Description
    component: int
    of_cells: bool
    axes: frozenset[int]

    def read_into(self, lookup: Lookup, selection: Selection, values: NDArray[Any]) -> None:
        # The coordinates of a rectilinear grid are rows, whichever axis they belong to.
        own = [range(1)] * (3 - len(self.axes)) + [selection[axis] for axis in sorted(self.axes)]
        between = [axis for axis in range(3) if self.of_cells and self.array.shape[axis] > 1]
        corners = [
            np.union1d(listed(indices), listed(indices) + 1) if axis in between else indices
            for axis, indices in enumerate(own)
        ]
        found = lookup(self.array).read((*corners, range(self.component, self.component + 1)))
        for axis in between:
            lower = np.searchsorted(corners[axis], listed(own[axis]))
            found = np.add(found.take(lower, axis), found.take(lower + 1, axis), dtype=float) / 2
        values[...] = found.reshape(
            [n if a in self.axes else 1 for a, n in enumerate(values.shape)]
        )
