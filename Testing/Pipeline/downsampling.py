"""What the tests of downsampling share, with NumPy's way to do it."""

import cases
import numpy as np
import support

OPERATIONS = ("Mean", "Min", "Max", "Sample")


def downsample(data, factor, operation="Mean", **properties):
    return support.simple.VolumeDownsample(
        Input=support.producer_of(data),
        **{"Factor": factor, "Operation": operation, "Backend": support.BACKEND, **properties},
    )


def starts_of(length, factor, on_cells=False, shift=0):
    """Where the cubes start. Cells that are left over belong to the last cube."""
    count = max(length // factor, 1) if on_cells else -(-length // factor)
    return np.maximum(factor * np.arange(count) - shift, 0)


def reduced(function, values, starts):
    for axis, firsts in enumerate(starts):
        values = function.reduceat(values, firsts, axis)
    return values


def expected(values, factor, operation="Mean", on_cells=False, missing=None, shift=0):
    """The coarse values, and where they are missing."""
    missing = np.broadcast_to(False if missing is None else missing, values.shape)
    starts = [starts_of(length, factor, on_cells, shift) for length in values.shape[:3]]
    if operation == "Sample":
        return values[np.ix_(*starts)], missing[np.ix_(*starts)]
    counts = reduced(np.add, (~missing).astype(int), starts)
    if operation == "Mean":
        means = reduced(np.add, np.where(missing, 0, values.astype(float)), starts)
        means /= np.maximum(counts, 1)
        return means.astype(values.dtype if values.dtype.kind == "f" else float), counts == 0
    function, other = (np.minimum, np.nanmax) if operation == "Min" else (np.maximum, np.nanmin)
    neutral = values.dtype.type(0 if missing.all() else other(values))
    return reduced(function, np.where(missing, neutral, values), starts), counts == 0


def slices_of(grid, on_cells=False):
    firsts = grid.GetExtent()[4::-2]
    shape = support.shape_of(grid, on_cells)
    return tuple(slice(first, first + n) for first, n in zip(firsts, shape, strict=True))


def grids_of(data):
    return [grid for grid in cases.blocks_of(data) if grid.GetNumberOfPoints()]


def positions_of(grid):
    points = [grid.GetPoint(index) for index in range(grid.GetNumberOfPoints())]
    return np.reshape(points, (*support.shape_of(grid, False), 3))


def assert_values(data, values, missing, on_cells=False, fills=(), name="v"):
    """Checks each grid against its part of the values, and returns how often each was seen."""
    seen = np.zeros(values.shape, int)
    for grid in grids_of(data):
        part = slices_of(grid, on_cells)
        found = cases.values_of(grid, on_cells, name)
        assert found.dtype == values.dtype, f"{found.dtype} is not {values.dtype}"
        is_missing = np.isnan(found) | np.isin(found, np.array(fills, found.dtype))
        if grid.GetAttributes(int(on_cells)).HasArray(cases.GHOSTS):
            is_missing |= cases.values_of(grid, on_cells, cases.GHOSTS) > 1
        np.testing.assert_array_equal(is_missing, missing[part])
        wanted = values[part][~is_missing]
        scale = np.abs(values[~missing].astype(float)).max(initial=1)
        cases.assert_close(found[~is_missing], wanted, np.full(wanted.shape, scale), values.dtype)
        seen[part] += 1
    return seen
