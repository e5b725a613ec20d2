"""The coordinates of a grid's points and cell centres."""

from typing import TypeAlias

import numpy as np

from ._description import AXIS_LINKS, describe, points_of
from ._layers import ImagePositions, StoredPositions
from ._nodes import Node, blaming, numbers, require
from ._steps import Step, type_of

Positions: TypeAlias = ImagePositions | StoredPositions


def positions_in(steps: list[Step], of_cells: bool) -> list[list[Positions]]:
    """Returns z, y and x for each step, or only once if they are the same in all steps."""
    found: list[list[Positions]] = []
    earlier_hash = None
    for step in steps:
        with blaming(step.grid):
            root = step.datasets[0].attrs
            own_hash = np.asarray(root["Geometry"]).tobytes() if "Geometry" in root else None
            if type_of(step.grid) not in ("RectilinearGrid", "StructuredGrid"):
                found.append(_of_image(step.grid, of_cells))
            elif own_hash and own_hash == earlier_hash:
                found.append(found[-1])
            else:
                found.append(_of_stored(step.grid, of_cells))
            earlier_hash = own_hash
    return found[:1] if all(each == found[0] for each in found) else found


def _of_image(grid: Node, of_cells: bool) -> list[Positions]:
    direction = np.reshape(numbers(grid, "Direction", 9), (3, 3))[::-1, ::-1]
    origin, spacing = numbers(grid, "Origin", 3)[::-1], numbers(grid, "Spacing", 3)[::-1]
    firsts = tuple(
        first + 0.5 * (of_cells and count > 1)
        for first, count in zip(
            numbers(grid, "WholeExtent", 6)[4::-2], points_of(grid), strict=True
        )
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
