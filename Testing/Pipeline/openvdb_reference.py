"""Merges pairs of arrays with OpenVDB, in a process of its own: see test_sparse_openvdb.py."""

import sys

import numpy as np
import pyopenvdb

MERGERS = {"Sum": lambda a, b: a + b, "Max": max}


def grid_of(values, first, tolerance):
    grid = pyopenvdb.FloatGrid(0)
    grid.copyFromArray(np.ascontiguousarray(values[..., 0].T), tuple(map(int, first)), tolerance)
    return grid


def active_rows(grid):
    """x, y, z and value. OpenVDB may hold equal voxels as one tile."""
    rows = [
        (*(np.array(item.min) + step), item.value)
        for item in grid.citerOnValues()
        for step in np.ndindex(*(np.array(item.max) - item.min + 1))
    ]
    rows = np.array(rows).reshape(-1, 4)
    return rows[np.lexsort(rows[:, :3].T)]


def main():
    case = np.load(sys.argv[1])
    grids = [grid_of(case[name], case[f"{name} first"], float(case["tolerance"])) for name in "ab"]
    results = {"a": active_rows(grids[0]), "b": active_rows(grids[1])}
    for operation, merger in MERGERS.items():
        union = grids[0].deepCopy()
        union.combine(grids[1].deepCopy(), merger)
        results[operation] = active_rows(union)
    np.savez(sys.argv[2], **results)


main()
