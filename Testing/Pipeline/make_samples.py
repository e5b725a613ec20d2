"""Writes a small .vkh5 file of each kind to Testing/Samples, for a new version of the format. The
files of earlier versions stay as they are.

    pvpython make_samples.py VERSION
"""

import sys

import numpy as np
import support
from cases import blocks_of
from support import compress, compress_by_default, field, grid, image, output, simple, vtk_array
from test_vkh5 import SAMPLES, blobs, with_gaps
from vtkmodules import vtkCommonDataModel as model

SHAPE = (6, 7, 9)


def expect(data):
    for block in blocks_of(data):
        for attributes in (block.GetPointData(), block.GetCellData()):
            for array in map(attributes.GetArray, range(attributes.GetNumberOfArrays())):
                values = support.vtk_to_numpy(array).reshape(-1, 1)
                block.GetFieldData().AddArray(vtk_array(f"{array.GetName()} expected", values))


def path_of(kind):
    path = SAMPLES / f"v{sys.argv[1]}_{kind}.vkh5"
    assert not path.exists(), f"{path} is released"
    return str(path)


def save(kind, producer):
    data = output(producer)
    expect(data)
    simple.SaveData(path_of(kind), support.source(data))


def in_every_mode(data):
    arrays = data.GetPointData()
    for name, properties in {
        "rate": {"Mode": "Fixed Rate"},
        "accuracy": {"Mode": "Fixed Accuracy"},
        "lossless": {"Mode": "Lossless"},
        "bound": {"ErrorBound": 0.01},
        "gaps": {"FillValues": [0]},
        "patched": {"Mode": "Fixed Accuracy"},
        "pointwise": {"Mode": "Pointwise Bound", "ErrorBound": 0.01},
        "fading": {},
        "labels": {},
        "bytes": {},
        "rough": {"LossyIntegers": 1, "ErrorBound": 0.05},
    }.items():
        if arrays.HasArray(name):
            data = compress_by_default(data, PointArrays=[name], CellArrays=[], **properties)
    return data


points = {name: field(SHAPE) for name in ("plain", "rate", "accuracy", "lossless")}
points |= {
    "bound": field((*SHAPE, 2)),
    "patched": with_gaps(field(SHAPE)),
    "pointwise": np.exp(8 * field(SHAPE)),
    "fading": field(SHAPE) * np.logspace(0, -8, SHAPE[0], dtype=np.float32)[:, None, None, None],
    "labels": np.indices((*SHAPE, 1), np.int16)[2] // 5 * 40,
    "gaps": with_gaps(field(SHAPE, float) * (field(SHAPE) > 0.5)),
}
points |= {name: (40 * field(SHAPE) + 100).astype(np.uint8) for name in ("bytes", "rough")}
save("compressed", in_every_mode(grid(SHAPE, points=points, first=(-2, 0, 3))))

arrays = {
    "points": {"bricks": blobs(SHAPE, level=-0.5)},
    "cells": {"row": blobs((5, 6, 8), level=1.5)},
}
sparse = simple.ToSparseBlocks(
    Input=support.source(grid(SHAPE, model.vtkRectilinearGrid, **arrays)), BlockSize=4
)
save("sparse", compress_by_default(sparse))

blocks = model.vtkMultiBlockDataSet()
blocks.SetBlock(0, grid(SHAPE, model.vtkStructuredGrid, {"v": field(SHAPE)}))
blocks.SetBlock(2, grid((1, 5, 9), points={"v": field((1, 5, 9))}))
blocks.SetBlock(3, grid((1, 1, 300), points={"w": field((1, 1, 300))}))
blocks.SetBlock(4, grid((1, 20, 18), points={"w": field((1, 20, 18))}))
blocks.SetBlock(5, grid(SHAPE, points={"vtkValidPointMask": (field(SHAPE) > 0.5).astype("i1")}))
save("composite", compress_by_default(compress(blocks, PointArrays=["v"]), PointArrays=["w"]))

halves = model.vtkMultiBlockDataSet()
for number, first in enumerate((0, 5)):
    values = field((11, 7, 9))[first : first + 6]
    halves.SetBlock(number, grid(SHAPE, points={"v": values}, first=(0, 0, first)))
save("pieces", compress_by_default(halves))

data = image(blobs(SHAPE))
expect(data)
boxes = simple.OutputPort(simple.ToSparseBlocks(Input=support.source(data)), 1)
simple.SaveData(path_of("boxes"), boxes)

series = path_of("series")
for step in range(3):
    points = {name: field(SHAPE, seed=step) for name in ("plain", "rate", "bound")}
    points["patched"] = with_gaps(points["plain"])
    data = output(in_every_mode(grid(SHAPE, model.vtkStructuredGrid, points)))
    expect(data)
    simple.SaveData(series, support.source(data), Append=1)
