"""Records beside a file what the plugin reads from it, with the axes z, y, x and component."""

import pickle
import sys
from pathlib import Path

import files
import numpy as np
import support
from support import simple, vtk_to_numpy
from vtkmodules import vtkCommonCore as core

FOLDER = Path(sys.argv[1])
MOST_PLACED_POINTS = 30_000


def save(name, data, is_recorded=True, **options):
    path = FOLDER / f"{name}.vkh5"
    simple.SaveData(str(path), support.producer_of(data), **options)
    assert not (messages := support.take_messages()), messages
    if is_recorded:
        record(path)
    support.delete_all()


def texts(name, *values):
    array = core.vtkStringArray()
    array.SetName(name)
    for value in values:
        array.InsertNextValue(value)
    return array


def grids_in(data, path=""):
    """Yields each grid with its path in the file."""
    if data is None:
        return
    if data.IsA("vtkUniformGridAMR"):
        for level in range(data.GetNumberOfLevels()):
            for number in range(data.GetNumberOfDataSets(level)):
                yield f"Levels/{level}/{number}", data.GetDataSet(level, number)
    elif data.IsA("vtkMultiBlockDataSet"):
        for number in range(data.GetNumberOfBlocks()):
            yield from grids_in(data.GetBlock(number), f"{path}/Blocks/{number}")
    elif data.IsA("vtkPartitionedDataSet"):
        for number in range(data.GetNumberOfPartitions()):
            yield from grids_in(data.GetPartition(number), f"{path}/Blocks/{number}")
    elif data.GetNumberOfPoints() > 0:
        yield path.lstrip("/"), data


def contents_of(grid):
    found = {"points": support.shape_of(grid, False)}
    for of_cells, kind in enumerate(("PointData", "CellData")):
        attributes, shape = grid.GetAttributes(of_cells), support.shape_of(grid, of_cells)
        arrays = map(attributes.GetArray, range(attributes.GetNumberOfArrays()))
        found[kind] = {a.GetName(): vtk_to_numpy(a).reshape(*shape, -1).copy() for a in arrays if a}
    if grid.GetNumberOfPoints() <= MOST_PLACED_POINTS:
        places = [grid.GetPoint(point) for point in range(grid.GetNumberOfPoints())]
        found["places"] = np.reshape(places, (*found["points"], 3))
    return found


def record(path, update=support.output):
    """Leaves the grids of each step in a .pickle file."""
    reader = files.open_file(path)
    times = np.atleast_1d(reader.TimestepValues[:] if reader.TimestepValues else [])
    steps = [
        {group: contents_of(grid) for group, grid in grids_in(update(reader, **when))}
        for when in ([{"time": time} for time in times] if len(times) > 1 else [{}])
    ]
    path.with_suffix(".pickle").write_bytes(pickle.dumps(steps))
    assert not (messages := support.take_messages()), messages
