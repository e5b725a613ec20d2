"""What the pvpython tests share. Arrays have the shape (z, y, x, component)."""

import os
import re
import sys
import unittest
from pathlib import Path

import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkLogger, vtkOutputWindow, vtkPoints, vtkStringOutputWindow
from vtkmodules.vtkCommonDataModel import vtkImageData, vtkRectilinearGrid, vtkStructuredGrid

BACKEND = os.environ.get("VOLUMEKERNELS_TEST_BACKEND", "CPU")
SKIPPED = 77


def take_messages():
    """VTK's errors and warnings since the last call."""
    window = vtkOutputWindow.GetInstance()
    text = window.GetOutput() if window.IsA("vtkStringOutputWindow") else ""
    vtkOutputWindow.SetInstance(vtkStringOutputWindow())
    return text


def field(shape, dtype=np.float32, seed=0):
    """Waves with some noise. `shape` may leave the component count out."""
    shape = (*shape, 1)[:4]
    z, y, x, component = np.ogrid[tuple(slice(length) for length in shape)]
    waves = np.sin(0.3 * x + component) * np.cos(0.2 * y + seed) + np.sin(0.25 * z)
    return (waves + 0.05 * np.random.default_rng(seed).standard_normal(shape)).astype(dtype)


def vtk_array(name, values):
    array = numpy_to_vtk(values.reshape(-1, values.shape[-1]), deep=True)
    array.SetName(name)
    return array


def grid(shape, kind=vtkImageData, points=None, cells=None, first=(0, 0, 0)):
    """A grid with `shape` points, whose extent starts at `first` (x, y, z), and named arrays."""
    data = kind()
    lengths = shape[2::-1]
    data.SetExtent(
        *[end for start, n in zip(first, lengths, strict=True) for end in (start, start + n - 1)]
    )
    axes = [np.cumsum(1 + 0.1 * np.arange(length)) for length in lengths]
    if kind is vtkRectilinearGrid:
        data.SetXCoordinates(numpy_to_vtk(axes[0], deep=True))
        data.SetYCoordinates(numpy_to_vtk(axes[1], deep=True))
        data.SetZCoordinates(numpy_to_vtk(axes[2], deep=True))
    if kind is vtkStructuredGrid:
        z, y, x = np.meshgrid(*axes[::-1], indexing="ij")
        positions = vtkPoints()
        positions.SetData(vtk_array("", np.stack([x + 0.2 * y, y, z + np.sin(x)], axis=-1)))
        data.SetPoints(positions)
    for attributes, arrays in ((data.GetPointData(), points), (data.GetCellData(), cells)):
        for name, values in (arrays or {}).items():
            attributes.AddArray(vtk_array(name, values))
    return data


def shape_of(data, of_cells):
    extent = data.GetExtent()
    return [max(extent[axis + 1] - extent[axis] + 1 - of_cells, 1) for axis in (4, 2, 0)]


def image(values, name="v"):
    return grid(values.shape, points={name: values})


def producer_of(data):
    """`data` may be one already."""
    return data if hasattr(data, "UpdatePipeline") else source(data)


def source(data):
    producer = simple.PVTrivialProducer()
    producer.GetClientSideObject().SetOutput(data)
    if hasattr(data, "GetExtent"):
        producer.WholeExtent = data.GetExtent()
    return producer


def save_stock(file, proxy):
    """Not as appended XML, which ParaView 5.11 cannot read with Debian 12's updated libexpat."""
    simple.SaveData(file, proxy=proxy, **({} if file.endswith(".vtk") else {"DataMode": "Binary"}))


def compress(data, **properties):
    """At a fixed rate unless a mode is given."""
    return compress_by_default(data, **{"Mode": "Fixed Rate", **properties})


def compress_by_default(data, **properties):
    producer = producer_of(data)
    return simple.ZFPCompress(Input=producer, **{"Backend": BACKEND, **properties})


def decompress(proxy, **properties):
    return simple.ZFPDecompress(Input=proxy, **{"Backend": BACKEND, **properties})


def output(proxy, port=0, time=None):
    proxy.UpdatePipeline(time)
    return proxy.GetClientSideObject().GetOutputDataObject(port)


def point_array(proxy, name="v"):
    return output(proxy).GetPointData().GetArray(name)


def report(proxy):
    return rows_of(proxy, 1)


def rows_of(proxy, port=0):
    return rows_in(output(proxy, port))


def rows_in(table):
    """The rows of a table, as dictionaries."""

    def cell(column, row):
        return column.GetTuple(row) if column.GetNumberOfComponents() > 1 else column.GetValue(row)

    columns = [table.GetColumn(index) for index in range(table.GetNumberOfColumns())]
    return [
        {column.GetName(): cell(column, row) for column in columns}
        for row in range(table.GetNumberOfRows())
    ]


def inner_range(values):
    distinct = np.unique(values[np.isfinite(values)]).astype(float)
    return distinct[-2] - distinct[1] if len(distinct) > 3 else 0


def memory(entry):
    return 1024 * int(re.search(rf"{entry}:\s*(\d+)", Path("/proc/self/status").read_text())[1])


def is_compressed(array):
    return array.GetClassName().startswith("vtkOnDemand")


def delete_all():
    for proxy in sorted(simple.GetSources().values(), key=lambda proxy: -proxy.GetGlobalID()):
        simple.Delete(proxy)


class TestCase(unittest.TestCase):
    """Fails on any VTK message that the test did not take: pvpython itself exits 0 after them."""

    def tearDown(self):
        delete_all()
        self.assertEqual(take_messages(), "")

    def assert_same_bits(self, array, expected):
        values = array if isinstance(array, np.ndarray) else vtk_to_numpy(array)
        self.assertEqual((values.dtype, values.size), (expected.dtype, expected.size))
        self.assertTrue(values.tobytes() == expected.tobytes(), "the values differ")

    def assert_promise(self, array, values, share=1e-4, fills=()):
        """That of Error Bound, for `values` with their components on the last axis."""
        decoded = vtk_to_numpy(array).reshape(values.shape)
        for before, after in zip(
            np.moveaxis(values, -1, 0), np.moveaxis(decoded, -1, 0), strict=True
        ):
            missing = ~np.isfinite(before) | np.isin(before, np.array(fills, before.dtype))
            self.assert_same_bits(after[missing], before[missing])
            before, after = before[~missing], after[~missing]
            if before.size:
                exact = np.isin(before, [0, before.min(), before.max()])
                self.assert_same_bits(after[exact], before[exact])
                self.assertEqual((after.min(), after.max()), (before.min(), before.max()))
                self.assertLessEqual(
                    np.abs(after.astype(float) - before).max(), share * inner_range(before)
                )


def why_no_gpu():
    """Empty if there is a GPU. One that is there but fails is no reason to skip."""
    output(compress(image(field((4, 4, 4))), Backend="GPU"))
    message = take_messages()
    reasons = ("no NVIDIA driver", "no CUDA-capable device", "built without CUDA")
    return next((reason for reason in reasons if reason in message), "")


def environment_for_mpiexec():
    """pvpython is an MPI job itself, and mpiexec would take itself for a part of that."""
    kept = r"OMPI_(ALLOW|MCA_(rmaps|mpi_yield))|(?!OMPI_|PMIX_|ORTE_)"
    return {name: value for name, value in os.environ.items() if re.match(kept, name)}


def skip(reason):
    print(f"skipped: {reason}")
    sys.exit(SKIPPED)


def capture_messages():
    vtkLogger.SetStderrVerbosity(vtkLogger.VERBOSITY_OFF)
    take_messages()
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__  # ParaView sends them to VTK's window


def main():
    capture_messages()
    if BACKEND == "GPU" and (reason := why_no_gpu()):
        skip(reason)
    unittest.main(argv=sys.argv)
