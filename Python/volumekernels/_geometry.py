"""The coordinates of a grid's points and cell centres."""

from typing import Any, TypeAlias

import numpy as np

from ._description import AXIS_LINKS, cells_of, describe, extent_of, points_of, shown_axes
from ._layers import ImagePositions, StoredPositions
from ._lazy import Stack
from ._nodes import Node, blaming, numbers, path_of, readable, require, true_key
from ._steps import Step, type_of

Positions: TypeAlias = ImagePositions | StoredPositions

# xarray holds the coordinates of a dimension in memory, so a very long axis gets none.
_LONGEST_INDEX = 1 << 22


def require_same_extent(steps: list[Step]) -> None:
    forms = []
    for step in steps:
        with blaming(step.grid):
            forms.append((type_of(step.grid), extent_of(step.grid)))
        if forms[-1] != forms[0]:
            raise ValueError(
                f"'{step.grid.file.filename}': this grid changes its type or extent, so open one "
                f"step at a time, as with group={path_of(step.grid)[1:]!r}"
            )


def coordinates_of(
    manager: Any, steps: list[Step], of_cells: bool
) -> tuple[list[str | None], dict[str, Any]]:
    """Returns the dimensions for z, y and x, and the coordinates by their names."""
    points = points_of(steps[0].grid)
    size, suffix = (cells_of(points), "_cell") if of_cells else (points, "")
    by_axis = list(zip(*_positions_in(steps, of_cells), strict=True)) if 0 not in points else []
    spans = [{axis for layer in layers for axis in layer.axes} for layers in by_axis]
    moves = any(len(layers) > 1 for layers in by_axis)
    is_index = spans == [{0}, {1}, {2}] and not moves and max(points) <= _LONGEST_INDEX
    letters = zip("zyx" if is_index else "kji", shown_axes(points), strict=True)
    dimensions = [letter + suffix if is_shown else None for letter, is_shown in letters]

    coordinates = {}
    for letter, layers, span in zip("zyx", by_axis, spans, strict=False):
        lengths = [size[axis] if axis in span else 1 for axis in range(3)]
        names = [dimensions[axis] if axis in span else None for axis in range(3)]
        stored = [layer.array for layer in layers if isinstance(layer, StoredPositions)]
        types = {array.dtype for array in stored} if stored and not of_cells else {np.dtype(float)}
        units = stored[0].labels.get("Units") if stored else None
        time = "time" if moves else None
        stack = Stack(
            manager,
            layers,
            (len(layers), *lengths, 1),
            [time, *names, None],
            np.result_type(*types),
        )
        coordinates[letter + suffix] = stack.variable({"units": readable(units)} if units else {})
    return dimensions, coordinates


def _positions_in(steps: list[Step], of_cells: bool) -> list[list[Positions]]:
    """Returns z, y and x for each step, or only once if they are the same in all steps."""
    found = []
    for step in steps:
        with blaming(step.grid):
            is_stored = type_of(step.grid) in ("RectilinearGrid", "StructuredGrid")
            found.append((_of_stored if is_stored else _of_image)(step.grid, of_cells))
    first = list(map(_identity_of, found[0]))
    return found[:1] if all(list(map(_identity_of, each)) == first for each in found) else found


def _identity_of(layer: Positions) -> object:
    return layer.array.identity if isinstance(layer, StoredPositions) else layer


def _of_image(grid: Node, of_cells: bool) -> list[Positions]:
    direction = np.reshape(numbers(grid, "Direction", 9), (3, 3))[::-1, ::-1]
    origin = numbers(grid, true_key(grid, "Origin"), 3)[::-1]
    spacing = numbers(grid, "Spacing", 3)[::-1]
    firsts = tuple(
        first + 0.5 * (of_cells and count > 1)
        for first, count in zip(extent_of(grid)[4::-2], points_of(grid), strict=True)
    )
    return [
        ImagePositions(start, tuple(row * spacing), firsts, frozenset(np.flatnonzero(row).tolist()))
        for start, row in zip(origin, direction, strict=True)
    ]


def _of_stored(grid: Node, of_cells: bool) -> list[Positions]:
    if type_of(grid) == "RectilinearGrid":
        return [
            StoredPositions(describe(grid, "", link), 0, of_cells, frozenset([axis]))
            for axis, link in enumerate(AXIS_LINKS)
        ]
    points = describe(grid, "", "Points")
    require(points.shape[3] == 3, "its points do not have three components")
    return [StoredPositions(points, 2 - axis, of_cells, frozenset(range(3))) for axis in range(3)]
