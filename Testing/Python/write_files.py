"""Writes the files that the tests of the Python package read, into the folder that is named."""

import shutil

import numpy as np
import series
import sparse_support as sparse
import support
from recording import FOLDER, save, texts
from support import compress, compress_by_default, field, grid, simple, vtk_array
from vtkmodules import vtkCommonCore as core
from vtkmodules import vtkCommonDataModel as model

SMALL = (6, 7, 9)
MODES = {
    "default": {},
    "pointwise": {"Mode": "Pointwise Bound", "ErrorBound": 0.01},
    "rate": {"Mode": "Fixed Rate"},
    "accuracy": {"Mode": "Fixed Accuracy"},
    "precision": {"Mode": "Fixed Precision"},
    "lossless": {"Mode": "Lossless"},
}


def with_gaps(values):
    values[values > 1.2], values[values < -1.5], values.flat[0] = np.nan, -1e34, np.inf
    return values


def in_every_mode(shape):
    kinds = {
        "smooth": field(shape),
        "gaps": with_gaps(field((*shape, 2), float)),
        "short": (1000 * field(shape)).astype(np.int16),
    }
    points = {f"{kind} {mode}": kinds[kind] for mode in (*MODES, "plain") for kind in kinds}
    data = grid(shape, points=points, first=(-2, 0, 3))
    for mode, settings in MODES.items():
        names = [f"{kind} {mode}" for kind in kinds]
        data = compress_by_default(data, PointArrays=names, LossyIntegers=1, **settings)
    return data


def write_modes():
    # Each of these has several chunks, of which the last ones reach beyond the array.
    save("volume", in_every_mode((67, 18, 70)))
    save("plane", in_every_mode((261, 1, 270)))
    save("line", in_every_mode((70_001, 1, 1)))
    save("point", in_every_mode((1, 1, 1)))
    types = {name: (50 * field(SMALL) + 60).clip(0, 127).astype(name) for name in "bBhHiIqQfd"}
    save("types", compress_by_default(grid(SMALL, points=types)))
    for name in "bBhHiIqQ":
        types[name][2], types[name][4] = np.iinfo(name).min, np.iinfo(name).max
    save("types extreme", compress(grid(SMALL, points=types), LossyIntegers=1))
    save("types lossless", compress(grid(SMALL, points=types), Mode="Lossless"))


def write_grids():
    def both(shape, kind=model.vtkImageData):
        cells = [max(length - 1, 1) for length in shape]
        return grid(shape, kind, {"v": field((*shape, 3))}, {"c": field(cells)}, (-2, 1, 3))

    for name, direction in {
        "image": np.diag([1, -1, 1]),
        "swapped": [[0, 1, 0], [0, 0, 1], [1, 0, 0]],
        "rotated": [[0.6, -0.8, 0], [0.8, 0.6, 0], [0, 0, 1]],
    }.items():
        image = both(SMALL)
        image.SetOrigin(1, 20, 300)
        image.SetSpacing(0.5, 2, 3)
        image.SetDirectionMatrix(*np.ravel(direction))
        save(name, compress_by_default(image))
    for name, kind in (
        ("rectilinear", model.vtkRectilinearGrid),
        ("curvilinear", model.vtkStructuredGrid),
    ):
        save(name, compress_by_default(both(SMALL, kind)))
        save(f"flat {name}", compress_by_default(both((2, 1, 9), kind)))
    save("long", compress_by_default(support.image(np.ones((1, 1, 5_000_000, 1), "u1"))), False)
    save("empty", model.vtkImageData(), is_recorded=False)


def write_labelled():
    z, _, x, _ = np.indices((*SMALL, 1))
    points = {
        "Density": np.where(x == 1, -999, np.where(x == 2, -888, field(SMALL))).astype("f4"),
        "Count": np.where(x == 1, -999, x).astype("i2"),
        "Wind": field((*SMALL, 2)),
        "x": field(SMALL),
        "a/b 100% é": field(SMALL),
        "vtkValidPointMask": (z != 0).astype("i1"),
        "vtkGhostType": np.choose(z, [0, 2, 1, 0, 0, 0]).astype("u1"),
    }
    cells = {"Wind": field((5, 6, 8)), "vtkGhostType": np.zeros((5, 6, 8, 1), "u1")}
    cells["vtkGhostType"][3], cells["vtkGhostType"][4] = 32, 1
    data = grid(SMALL, points=points, cells=cells)
    data.GetPointData().GetArray("Wind").SetComponentName(0, "east")
    data.GetPointData().GetArray("Wind").SetComponentName(1, "north")
    data.GetPointData().GetArray("Wind").GetInformation().Set(
        core.vtkDataArray.UNITS_LABEL(), "m/s"
    )
    data.GetPointData().AddArray(texts("Words", *map(str, range(z.size))))
    for array in (
        texts("Density_units", "kg m-3"),
        texts("Authors", "Åsa", "", "NaN"),
        vtk_array("Cycle", np.array([[7]])),
        vtk_array("Nothing", np.zeros((0, 1))),
    ):
        data.GetFieldData().AddArray(array)
    names = {"PointArrays": ["Density", "Count"], "CellArrays": []}
    save("labelled", compress_by_default(data, FillValues=[-999, -888], **names))


def write_sparse():
    shape = (37, 41, 70)
    for side in (4, 8, 16):
        arrays = {"specks": sparse.patchy((*shape, 2), 3), "blobs": np.maximum(field(shape), 0)}
        data = grid(shape, points=arrays, first=(-5, 2, 19))
        save(f"sparse {side}", compress_by_default(sparse.to_sparse(data, BlockSize=side)))
    save("sparse plain", sparse.to_sparse(data))
    save("sparse rate", compress(sparse.to_sparse(data)))
    save("sparse plane", sparse.to_sparse(support.image(sparse.patchy((30, 1, 40)))))
    save("sparse background", sparse.to_sparse(support.image(np.zeros((*SMALL, 1)))))
    far = [[-5e5, 0, 0], [5e5, 0, 0], [5, 1e6, 1e6], [5, 1e6, 1e6]]
    save("vast", sparse.binned(sparse.cloud(np.add(far, 0.5))), is_recorded=False)


def write_for_the_manual():
    save("wavelet", compress_by_default(simple.Wavelet()))
    save("sparse", sparse.to_sparse(support.image(sparse.patchy((20, 21, 22)), "RTData")))


def write_composites():
    values = with_gaps(field((40, 21, 80)))
    save("tiles", compress_by_default(sparse.split(values)))
    save("tiles rate", compress(sparse.split(values, of_cells=True)))
    inner, blocks = model.vtkMultiBlockDataSet(), model.vtkMultiBlockDataSet()
    inner.SetBlock(0, grid(SMALL, model.vtkStructuredGrid, {"w": field(SMALL)}))
    for number, name, block in (0, "air", support.image(field(SMALL))), (2, "sea", inner):
        blocks.SetBlock(number, block)
        blocks.GetMetaData(number).Set(blocks.NAME(), name)
    blocks.GetFieldData().AddArray(texts("Run", "first"))
    save("blocks", compress_by_default(blocks))
    save("amr", compress_by_default(simple.AMRGaussianPulseSource()))


support.capture_messages()
shutil.rmtree(FOLDER, ignore_errors=True)
FOLDER.mkdir(parents=True)
write_modes()
write_grids()
write_labelled()
write_sparse()
write_composites()
write_for_the_manual()
series.write_all()  # This comes last, because ProgrammableSource overwrites this script's names.
