"""Code that is not known to read on-demand arrays gets plain ones, and other code does not."""

import inspect
import tempfile
from pathlib import Path
from typing import ClassVar

import numpy as np
import support
from paraview import servermanager, simple
from support import field, grid, image, output, point_array, source, vtk_to_numpy
from vtkmodules.vtkCommonDataModel import (
    vtkMultiBlockDataSet,
    vtkNonOverlappingAMR,
    vtkStructuredGrid,
    vtkUniformGrid,
)
from vtkmodules.vtkIOLegacy import vtkDataSetWriter

SHAPE = (8, 9, 10)


def classes_seen_by(name, data):
    return [row["Class"] for row in support.rows_of(getattr(simple, name)(Input=data))]


def forms_of(data):
    """Returns the plain data, and then the same values compressed and sparse."""
    plain = support.producer_of(data)
    return [
        plain,
        support.compress(plain, Mode="Lossless"),
        simple.ToSparseBlocks(Input=plain, Backend=support.BACKEND),
    ]


def with_scalars(values):
    data = image(values)
    data.GetPointData().SetActiveScalars("v")
    return data


def vector_blocks():
    blocks = vtkMultiBlockDataSet()
    blocks.SetBlock(0, grid(SHAPE, vtkStructuredGrid, {"v": field((*SHAPE, 3))}))
    blocks.GetBlock(0).GetPointData().SetActiveVectors("v")
    return blocks


def leaves_of(data):
    block = data.NewIterator()
    block.InitTraversal()
    while not block.IsDoneWithTraversal():
        yield block.GetCurrentDataObject()
        block.GoToNextItem()


def tuples_in(blocks):
    arrays = [leaf.GetPointData().GetArray("v") for leaf in leaves_of(blocks)]
    return [array and array.GetTuple(5) for array in arrays]


class TestCase(support.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def series(self, steps):
        files = [f"{self.folder}/step{step}.vti" for step in range(len(steps))]
        for file, values in zip(files, steps, strict=True):
            support.save_stock(file, source(with_scalars(values)))
        return simple.XMLImageDataReader(FileName=files)

    def assert_all_as_plain(self, data, result_of):
        expected, *others = map(result_of, forms_of(data))
        for found in others:
            np.testing.assert_equal(found, expected)
        return expected


class KnownToMisread(TestCase):
    def test_writers_behind_a_filter_that_hands_bytes_on(self):
        def saved(data, ending):
            cloud = simple.ConvertToPointCloud(Input=data)
            simple.SaveData(f"{self.folder}/a.{ending}", cloud)
            return (self.folder / f"a.{ending}").read_bytes().split(b"METADATA")[0]

        for ending in ("geo", "vtk"):
            data = with_scalars(np.full((*SHAPE, 1), 7, np.uint8))
            self.assert_all_as_plain(data, lambda data, ending=ending: saved(data, ending))

    def test_probing_signed_labels(self):
        labels = 3 * (np.random.default_rng(0).random((*SHAPE, 1)) < 0.5).astype(np.int32)
        plain = source(grid(SHAPE, vtkStructuredGrid, {"v": labels}))
        for data in forms_of(plain):
            probe = simple.ResampleWithDataset(SourceDataArrays=data, DestinationMesh=plain)
            self.assertEqual(set(vtk_to_numpy(point_array(probe))), {0, 3})

    def test_contingency_statistics(self):
        values = np.random.default_rng(0).choice(np.float32([0.1, 0.3, 0.7]), (*SHAPE, 1))

        def entropy(data):
            statistics = simple.ContingencyStatistics(
                Input=data, VariablesofInterest=["a", "b"], Task="Detailed model of input data"
            )
            return support.rows_in(next(leaves_of(output(statistics))))[0]["H(X,Y)"]

        data = grid(SHAPE, points={"a": values, "b": values[::-1]})
        self.assertGreater(self.assert_all_as_plain(data, entropy), 2)

    def test_angular_periodic(self):
        def turned(data):
            return tuples_in(
                output(simple.AngularPeriodicFilter(Input=data, BlockIndices=[1], RotationAngle=90))
            )

        self.assertEqual(len(set(self.assert_all_as_plain(vector_blocks(), turned))), 4)

    def test_material_interface(self):
        z, y, x = np.ogrid[:12, :12, :12]
        ball = (x - 6) ** 2 + (y - 6) ** 2 + (z - 6) ** 2 < 10
        cells = {"fraction": (255 * ball).astype(np.uint8)[..., None], "mass": field(ball.shape)}
        amr = vtkNonOverlappingAMR()
        amr.Initialize(1, [1])
        amr.SetDataSet(0, 0, grid((13, 13, 13), vtkUniformGrid, cells=cells))

        def fragments(data):
            found = simple.MaterialInterfaceFilter(
                Input=data, SelectMaterialFractionArrays=["fraction"], SelectMassArrays=["mass"]
            )
            return [leaf.GetNumberOfCells() for leaf in leaves_of(output(found))]

        self.assertGreater(self.assert_all_as_plain(amr, fragments)[0], 50)

    def test_histogram_2d_over_time(self):
        steps = [field(SHAPE, seed=seed) for seed in range(4)]
        for data in forms_of(self.series(steps)):
            data.UpdatePipeline(0)
            simple.SetActiveSource(data)  # Python takes the default array from the active source.
            histogram = simple.Histogram2D(Input=data, NumberofBins=[4, 4])
            for time, values in enumerate(steps):
                counts = vtk_to_numpy(output(histogram, time=time).GetPointData().GetArray(0))
                # The last bin of this filter holds nothing but the highest value.
                counts = counts.reshape(4, 4).sum(0)[:3] + np.array([0, 0, 1])
                self.assertEqual(list(counts), list(np.histogram(values, 3)[0]))

    def test_transpose_table(self):
        def transposed(data):
            data.UpdatePipeline()
            table = simple.ExtractAttributes(Input=data)
            return support.rows_of(simple.TransposeTable(Input=table, VariablesofInterest=["v"]))

        self.assertEqual(len(self.assert_all_as_plain(image(field((3, 3, 3))), transposed)), 1)


class Unknown(TestCase):
    @classmethod
    def setUpClass(cls):
        inspect.getargspec = inspect.getfullargspec  # ParaView 5.11 asks Python 3.11 for it.
        simple.LoadPlugin(str(Path(__file__).with_name("other_plugin.py")))

    def test_a_filter_of_another_plugin(self):
        compressed = support.compress(image(field(SHAPE)))
        handed_on = simple.PassArrays(Input=compressed, PointDataArrays=["v"])
        for data in (compressed, handed_on, source(output(compressed))):
            for name in ("ClassesOverTime", "ClassesWithOwnExecutive"):
                self.assertEqual(classes_seen_by(name, data), ["vtkFloatArray"] * 3)

    def test_a_writer_outside_paraview(self):
        def written(data):
            writer = vtkDataSetWriter()
            writer.WriteToOutputStringOn()
            writer.SetInputData(servermanager.Fetch(data))
            writer.Write()
            return writer.GetOutputString().split("METADATA")[0]

        self.assert_all_as_plain(with_scalars(np.full((*SHAPE, 1), 7, np.uint8)), written)

    def test_every_step_of_a_loop_over_time(self):
        steps = [field(SHAPE, seed=seed) for seed in range(3)]
        compressed = forms_of(self.series(steps))[1]
        for name in ("ClassesOverTime", "ClassesWithOwnExecutive"):
            self.assertEqual(classes_seen_by(name, compressed), ["vtkFloatArray"] * 3)

    def test_the_input_stays_as_it_was(self):
        data = output(support.compress(image(field(SHAPE))))
        time, writer = data.GetMTime(), vtkDataSetWriter()
        writer.WriteToOutputStringOn()
        writer.SetInputData(data)
        writer.Write()
        self.assertTrue(support.is_compressed(data.GetPointData().GetArray("v")))
        self.assertEqual(data.GetMTime(), time)


class Shown(TestCase):
    USES: ClassVar = {
        "Fetch": servermanager.Fetch,
        "Outline": lambda data: output(simple.Outline(Input=data)),
        "Probe": lambda data: output(simple.ProbeLocation(Input=data)),
        "Subset": lambda data: output(simple.ExtractSubset(Input=data, VOI=[0, 9, 0, 9, 0, 2])),
        "Calculator": lambda data: output(simple.Calculator(Input=data, Function="other * 2")),
        "Histogram": lambda data: output(
            simple.Histogram(Input=data, SelectInputArray=["POINTS", "other"])
        ),
        "Threshold": lambda data: output(
            simple.Threshold(
                Input=data, Scalars=["POINTS", "other"], LowerThreshold=9, UpperThreshold=10
            )
        ),
        "Pass Arrays": lambda data: output(simple.PassArrays(Input=data, PointDataArrays=["v"])),
        "Group": lambda data: output(simple.GroupDatasets(Input=[data])),
    }

    def test_these_expand_only_what_they_read(self):
        values, other = field((160, 128, 128), np.float64), np.zeros((160, 128, 128, 1), np.uint8)
        plain = source(grid(values.shape, points={"v": values, "other": other}))
        for name, use in self.USES.items():
            with self.subTest(name):
                compressed = support.compress(plain, Rate=2)
                compressed.UpdatePipeline()
                use(compressed)
                self.assertLess(
                    1024 * point_array(compressed).GetActualMemorySize(), 0.3 * values.nbytes
                )


support.main()
