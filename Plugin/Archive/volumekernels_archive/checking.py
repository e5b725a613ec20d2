"""Compares a step of the archive with the input, value by value."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkDoubleArray

from . import messages
from .messages import ArchiveError
from .steps import Step

ASSOCIATIONS = ("POINTS", "CELLS")
GHOSTS, DUPLICATE = "vtkGhostType", 1
POINTS_AT_ONCE = 1 << 24
VALUES_AT_ONCE = 1 << 20

Key = tuple[str, str]  # an array's name and association


def output_of(proxy: Any, time: float | None, port: int = 0) -> Any:
    proxy.UpdatePipeline(time)
    messages.check()
    return proxy.GetClientSideObject().GetOutputDataObject(port)


def grids_in(data: Any) -> Iterator[Any]:
    if not data.IsA("vtkCompositeDataSet"):
        yield data
        return
    block = data.NewIterator()
    block.InitTraversal()
    while not block.IsDoneWithTraversal():
        if block.GetCurrentDataObject().GetNumberOfPoints():
            yield block.GetCurrentDataObject()
        block.GoToNextItem()


def shape_of(grid: Any, of_cells: int) -> NDArray[Any]:
    return np.asarray(np.maximum(np.diff(grid.GetExtent())[::-2] + 1 - of_cells, 1))


def values_of(array: Any, grid: Any, of_cells: int) -> NDArray[Any]:
    if array.GetDataTypeAsString() == "bit":
        array, bits = vtkDoubleArray(), array
        array.DeepCopy(bits)
    return np.asarray(vtk_to_numpy(array)).reshape(*shape_of(grid, of_cells), -1)


def largest_error(given: NDArray[Any], stored: NDArray[Any]) -> float:
    """Is infinite unless NaN and the infinities are in their places."""
    largest, given, stored = 0.0, given.ravel(), stored.ravel()
    for first in range(0, given.size, VALUES_AT_ONCE):
        one, other = (each[first : first + VALUES_AT_ONCE] for each in (given, stored))
        differs = (one != other) & ((one == one) | (other == other))
        wide = np.longdouble if given.dtype.kind != "f" else np.float64
        errors = np.abs(one[differs].astype(wide) - other[differs])
        largest = max(largest, np.where(np.isnan(errors), np.inf, errors).max(initial=0))
    return float(largest)


def require_same_places(given: Any, stored: Any, corner: NDArray[Any]) -> None:
    """Takes the points along the three edges from the first, or all of a curvilinear grid."""
    shape, whole = shape_of(given, 0), shape_of(stored, 0)
    if given.IsA("vtkStructuredGrid"):
        box = tuple(map(slice, corner, corner + shape))
        one, other = (values_of(each.GetPoints().GetData(), each, 0) for each in (given, stored))
        is_same = np.array_equal(one, other[box], equal_nan=True)
    else:
        places = np.concatenate(
            [
                np.outer(axis, range(length))
                for axis, length in zip(np.eye(3, dtype=int), shape, strict=True)
            ],
            1,
        )
        one = np.array(list(map(given.GetPoint, np.ravel_multi_index(tuple(places), tuple(shape)))))
        ids = np.ravel_multi_index(tuple(places + corner[:, None]), tuple(whole))
        is_same = np.allclose(one, list(map(stored.GetPoint, ids)), 1e-9, 1e-9 * given.GetLength())
    if not is_same:
        raise ArchiveError("the archive has its points elsewhere than the input")


def errors_in(given: Any, stored: Any, is_part: bool) -> Iterator[tuple[Key, float]]:
    corner: NDArray[Any] = np.zeros(3, int)
    if is_part:
        first = max(stored.FindPoint(given.GetPoint(0)), 0)
        corner = np.array(np.unravel_index(first, tuple(shape_of(stored, 0))))
    if (corner + shape_of(given, 0) > shape_of(stored, 0)).any():
        raise ArchiveError("the archive has a smaller grid than the input")
    require_same_places(given, stored, corner)
    for of_cells, association in enumerate(ASSOCIATIONS):
        arrays = given.GetAttributes(of_cells)
        box: Any = tuple(map(slice, corner, corner + shape_of(given, of_cells)))
        counts: Any = ...
        if is_part and arrays.HasArray(GHOSTS):
            counts = values_of(arrays.GetArray(GHOSTS), given, of_cells)[..., 0] & DUPLICATE == 0
        for array in filter(None, map(arrays.GetArray, range(arrays.GetNumberOfArrays()))):
            name = array.GetName()
            if name is None or name == GHOSTS:
                continue
            if (other := stored.GetAttributes(of_cells).GetArray(name)) is None:
                raise ArchiveError(f"the archive lacks the array '{name}'")
            one = values_of(array, given, of_cells)[counts]
            yield (
                (name, association),
                largest_error(one, values_of(other, stored, of_cells)[box][counts]),
            )


def slabs_of(reader: Any) -> list[list[int]]:
    """Cuts a large grid along z, so that it need not fit into memory."""
    information = reader.GetClientSideObject().GetOutputInformation(0)
    extent = information.Get(reader.GetClientSideObject().GetExecutive().WHOLE_EXTENT())
    data = reader.GetClientSideObject().GetOutputDataObject(0)
    if not extent or data.IsA("vtkCompositeDataSet"):
        return []
    x0, x1, y0, y1, z0, z1 = extent
    layers = max(POINTS_AT_ONCE // ((x1 - x0 + 1) * (y1 - y0 + 1)), 1)
    slabs = [[x0, x1, y0, y1, z, min(z + layers, z1)] for z in range(z0, z1, layers)]
    return slabs if len(slabs) > 1 else []


def errors_at(step: Step, reader: Any, archive: Any) -> dict[Key, float]:
    """Returns the largest error of each array. Raises ArchiveError if anything else differs."""
    errors: dict[Key, float] = {}
    for slab in slabs_of(reader) or [[]]:
        proxies = [
            simple.ExtractSubset(Input=each, VOI=slab) if slab else each
            for each in (reader, archive)
        ]
        given, stored = (
            list(grids_in(data)) for data in map(output_of, proxies, (step.own_time, step.time))
        )

        # A series has the partitions of a lattice as one grid.
        are_parts = len(stored) == 1 and len(given) > 1
        if len(given) != len(stored) and not are_parts:
            raise ArchiveError("the archive has another number of blocks than the input")
        for number, grid in enumerate(given):
            for key, error in errors_in(grid, stored[0 if are_parts else number], are_parts):
                errors[key] = max(errors.get(key, 0), error)
        for proxy in proxies if slab else []:
            simple.Delete(proxy)
    return errors
