"""Stock filters and writers give on a compressed array what they give on its plain copy."""

import re
import tempfile
from pathlib import Path

import numpy as np
import support
from paraview import simple
from support import compress, decompress, field, output, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkSMPTools
from vtkmodules.vtkCommonDataModel import vtkImageData, vtkRectilinearGrid, vtkStructuredGrid

CACHED_RANGES = rb"(?s)\s*<InformationKey.*?</InformationKey>|NAME L2_NORM[^\n]*\n[^\n]*\n"
SHAPE = (14, 15, 17)
KINDS = {vtkImageData: "vti", vtkRectilinearGrid: "vtr", vtkStructuredGrid: "vts"}


def plane(make, kind):
    def build(data):
        proxy = make(Input=data)
        getattr(proxy, kind).Origin = [7.3, 6.1, 5.2]
        getattr(proxy, kind).Normal = [1, 0.5, 0.2]
        return proxy

    return build


FILTERS = {
    "Contour": lambda data: simple.Contour(
        Input=data, ContourBy=["POINTS", "s"], Isosurfaces=[0.1, 0.8]
    ),
    "Slice": plane(simple.Slice, "SliceType"),
    "Clip": plane(simple.Clip, "ClipType"),
    "Clip by scalar": lambda data: simple.Clip(
        Input=data, ClipType="Scalar", Scalars=["POINTS", "s"], Value=0.2
    ),
    "Threshold": lambda data: simple.Threshold(
        Input=data, Scalars=["POINTS", "s"], LowerThreshold=0, UpperThreshold=1
    ),
    "Threshold on cells": lambda data: simple.Threshold(
        Input=data, Scalars=["CELLS", "c"], LowerThreshold=0, UpperThreshold=1
    ),
    "Calculator": lambda data: simple.Calculator(Input=data, Function="s * mag(u) + u_Y"),
    "Python Calculator": lambda data: simple.PythonCalculator(Input=data, Expression="s * mag(u)"),
    "Gradient": lambda data: simple.Gradient(Input=data, ScalarArray=["POINTS", "u"]),
    "Histogram": lambda data: simple.Histogram(Input=data, SelectInputArray=["POINTS", "s"]),
    "Cells to points": lambda data: simple.CellDatatoPointData(Input=data),
    "Points to cells": lambda data: simple.PointDatatoCellData(Input=data),
    "Subset": lambda data: simple.ExtractSubset(Input=data, VOI=[1, 9, 2, 8, 3, 11], SampleRateJ=2),
    "Surface": lambda data: simple.ExtractSurface(Input=data),
    "Resample": lambda data: simple.ResampleToImage(Input=data, SamplingDimensions=[9, 9, 9]),
    "Integrate": lambda data: simple.IntegrateVariables(Input=data),
    "Warp": lambda data: simple.WarpByVector(Input=data, Vectors=["POINTS", "u"]),
    "Deflect": lambda data: simple.DeflectNormals(
        Input=simple.Calculator(Input=data, Function="kHat", ResultNormals=1),
        Vectors=["POINTS", "u"],
    ),
    "Append": lambda data: simple.AppendDatasets(Input=[data, data]),
    "Line": lambda data: simple.PlotOverLine(
        Input=data, Point1=[1, 1, 1], Point2=[9, 10, 11], Resolution=30
    ),
}


def pair(kind, dtype=np.float32, shape=SHAPE):
    """An array that nobody has expanded yet, and a plain copy of another like it."""
    cells = [max(length - 1, 1) for length in shape]
    is_float = np.dtype(dtype).kind == "f"
    s, u, c = (
        (field(size, np.float64, seed) if is_float else np.abs(2 * field(size, seed=seed))).astype(
            dtype
        )
        for seed, size in enumerate((shape, (*shape, 3), cells))
    )
    data = support.grid(shape, kind, {"s": s, "u": u}, {"c": c})
    data.GetPointData().SetActiveScalars("s")
    data.GetPointData().SetActiveVectors("u")
    return compress(data, Rate=6), decompress(compress(data, Rate=6))


def contents(data):
    """Every array and point of a dataset or table, by name."""
    found = {}
    for kind in (data.POINT, data.CELL, data.ROW):
        attributes = data.GetAttributes(kind)
        for index in range(attributes.GetNumberOfArrays() if attributes else 0):
            if array := attributes.GetArray(index):
                found[kind, array.GetName()] = vtk_to_numpy(array)
    if data.IsA("vtkPointSet"):
        found["points"] = vtk_to_numpy(data.GetPoints().GetData())
    return found


class StockFilters(support.TestCase):
    def setUp(self):
        vtkSMPTools.SetBackend("Sequential")  # threads add up Integrate's sums in no fixed order

    def assert_same_results(self, build, inputs):
        ours, expected = (contents(output(build(data))) for data in inputs)
        self.assertEqual(list(ours), list(expected))
        self.assertTrue(any(values.size for values in expected.values()))
        for name, values in expected.items():
            with self.subTest(array=name):
                self.assert_same_bits(ours[name], values)

    def test_filters(self):
        cases = [(kind, np.float32) for kind in KINDS] + [
            (vtkImageData, dtype) for dtype in (np.float64, np.uint8, np.int16, np.int64)
        ]
        for kind, dtype in cases:
            for name, build in FILTERS.items():
                if name == "Deflect" and np.dtype(dtype).kind != "f":
                    continue  # it takes no integers at all
                with self.subTest(filter=name, kind=kind.__name__, dtype=dtype.__name__):
                    self.assert_same_results(build, pair(kind, dtype))
                    self.tearDown()

    def test_temporal_statistics(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        files = [f"{folder}/step{time}.vti" for time in range(3)]
        for time, file in enumerate(files):
            support.save_stock(file, support.source(support.image(field(SHAPE, seed=time))))
        inputs = [compress(simple.XMLImageDataReader(FileName=files)) for _ in range(2)]
        inputs = [simple.PassArrays(Input=inputs[0], PointDataArrays=["v"]), decompress(inputs[1])]
        self.assert_same_results(lambda data: simple.TemporalStatistics(Input=data), inputs)

    def test_reading_from_many_threads(self):
        vtkSMPTools.SetBackend("STDThread")
        self.assert_same_results(FILTERS["Gradient"], pair(vtkImageData, shape=(100, 90, 80)))

    def test_writers_on_integers(self):
        for dtype in (np.uint8, np.int32, np.int64):
            for suffix, option in (("vti", {"DataMode": "Ascii"}), ("vti", {}), ("vtk", {})):
                self.assert_same_files(pair(vtkImageData, dtype), suffix, option)

    def assert_same_files(self, inputs, suffix, option):
        with self.subTest(suffix=suffix, option=option), tempfile.TemporaryDirectory() as folder:
            files = [Path(folder) / f"{name}.{suffix}" for name in ("compressed", "plain")]
            for file, data in zip(files, inputs, strict=True):
                simple.SaveData(str(file), proxy=data, **option)
            # VTK writes the keys of its cached ranges in no fixed order.
            texts = [re.sub(CACHED_RANGES, b"", file.read_bytes()) for file in files]
            ours, expected = (re.sub(rb">\s*</DataArray>", b"/>", text) for text in texts)
            self.assertTrue(ours == expected)

    def test_writers(self):
        options = [{"DataMode": mode} for mode in ("Ascii", "Binary", "Appended")] + [
            {"CompressorType": "LZ4"}
        ]
        cases = [
            (kind, suffix, option, SHAPE) for kind, suffix in KINDS.items() for option in options
        ]
        cases += [
            (vtkImageData, suffix, {}, shape)
            for suffix in ("vtk", "csv")
            for shape in (SHAPE, (1, 1, 1))
        ]
        for kind, suffix, option, shape in cases:
            self.assert_same_files(pair(kind, shape=shape), suffix, option)


support.main()
