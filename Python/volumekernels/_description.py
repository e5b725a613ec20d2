"""What a file says of its grids and arrays. A description has no handles, and can be pickled."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._forms import fills_in, open_values
from ._index import Shape
from ._nodes import (
    Node,
    blaming,
    child,
    has,
    links_in,
    number,
    numbers,
    path_of,
    require,
    text,
    true_key,
)
from ._values import Values

STORED = "%stored"
POINTS, CELLS, FIELD = "PointData", "CellData", "FieldData"
AXIS_LINKS = ("ZCoordinates", "YCoordinates", "XCoordinates")

# These are VTK's type numbers. Bits are stored as bytes.
_TYPES = {1: "u1", 2: "i1", 3: "u1", 4: "i2", 5: "u2", 6: "i4", 7: "u4", 8: "i8", 9: "u8"}
_TYPES |= {10: "f4", 11: "f8", 12: "i8", 13: "O", 15: "i1", 16: "i8", 17: "u8"}


@dataclass(frozen=True)
class Description:
    path: str
    name: str
    shape: Shape
    """The lengths of z, y, x and the components."""
    shown: tuple[bool, ...]
    """Tells which of those axes the user sees."""
    dtype: np.dtype[Any]
    fills: tuple[Any, ...]
    labels: dict[str, Any]
    """Those attributes that tell what the values mean."""
    identity: int | str
    """Is equal for arrays that are known to have the same values."""

    @property
    def is_one_text(self) -> bool:
        return self.dtype.kind == "O" and math.prod(self.shape) == 1

    def open(self, file: Node) -> Values:
        with blaming(file):
            return open_values(child(file, self.path), self.shape, self.dtype)


def extent_of(grid: Node) -> list[int]:
    return numbers(grid, true_key(grid, "WholeExtent"), 6)


def points_of(grid: Node) -> Shape:
    """Returns the numbers of points on z, y and x."""
    ends = extent_of(grid)
    points = tuple(ends[low + 1] - ends[low] + 1 for low in (4, 2, 0))
    return points if min(points) > 0 else (0, 0, 0)


def cells_of(points: Shape) -> Shape:
    return tuple(count - (count > 1) for count in points)


def shown_axes(points: Shape) -> tuple[bool, ...]:
    z, y, x = (count != 1 for count in points)
    return z, y, x or not (z or y)


def arrays_of(dataset: Node, kind: str) -> dict[str, Description]:
    """Returns the point, cell or field arrays by their links, in their order."""
    with blaming(dataset):
        if not has(dataset, kind):
            return {}
        group = child(dataset, kind)
        links = dict.fromkeys(link.removesuffix(STORED) for link in links_in(group))
        return {link: describe(dataset, kind, link) for link in links}


def describe(dataset: Node, kind: str, link: str) -> Description:
    """`kind` is empty for the arrays of the geometry, which lie in the dataset itself."""
    with blaming(dataset):
        group = child(dataset, kind) if kind else dataset
        node = child(group, link + STORED if has(group, link + STORED) else link)
    with blaming(node):
        tuples, components = number(node, "Tuples"), number(node, "Components")
        vtk_type = number(node, "VtkType")
        require(vtk_type in _TYPES and components > 0, "it has an unknown type")
        size, shown = _size_of(dataset, kind, link, tuples)
        require(math.prod(size) == tuples >= 0, "it does not have the size of its grid")
        dtype = np.dtype(_TYPES[vtk_type])
        labels = {
            key: number(node, key) if key == "PromisedBound" else text(node, key)
            for key in node.attrs
            if key in ("Units", "Settings", "PromisedBound") or key.startswith("ComponentName")
        }
        return Description(
            path_of(node),
            text(node, "Name"),
            (*size, components),
            (*shown, components > 1),
            dtype,
            _in_type(fills_in(node), dtype),
            labels,
            number(node, "Fingerprint") if "Fingerprint" in node.attrs else path_of(node),
        )


def _size_of(dataset: Node, kind: str, link: str, tuples: int) -> tuple[Shape, tuple[bool, ...]]:
    if kind == FIELD:
        return (1, 1, tuples), (False, False, True)
    points = points_of(dataset)
    if kind:
        return cells_of(points) if kind == CELLS else points, shown_axes(points)
    if link in AXIS_LINKS:
        return (1, 1, points[AXIS_LINKS.index(link)]), (False, False, True)
    return points, (True, True, True)


def _in_type(fills: list[float], dtype: np.dtype[Any]) -> tuple[Any, ...]:
    """Returns those fill values that the type can hold."""
    finite = [fill for fill in fills if math.isfinite(fill)]
    if dtype.kind == "f":
        with np.errstate(over="ignore"):
            typed = np.array(finite).astype(dtype)
        return tuple(np.unique(typed[np.isfinite(typed)]))
    if dtype.kind == "O":
        return ()
    # A double cannot hold the largest 64-bit integers, so the nearest one stands for them.
    limits = np.iinfo(dtype)
    whole = {limits.max if fill == float(limits.max) else fill for fill in finite if fill % 1 == 0}
    return tuple(dtype.type(int(n)) for n in sorted(whole) if limits.min <= n <= limits.max)
