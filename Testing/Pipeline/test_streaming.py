"""A volume that is compressed from its sub-extents gives what it gives in one piece."""

import files
import numpy as np
import support
from streaming import Parts, awkward_arrays, streamed
from support import field, output, report, simple, take_messages
from vtkmodules.vtkCommonCore import vtkBitArray, vtkStringArray
from vtkmodules.vtkCommonDataModel import vtkRectilinearGrid, vtkStructuredGrid

SHAPE = (65, 70, 9)
SUMS = ("RMSError", "PSNR", "MeanShift")


class TestCase(files.TestCase):
    def assert_same_result(self, parts, whole):
        """The sums of errors are added in another order."""
        self.assertEqual(files.contents(output(parts)), files.contents(output(whole)))
        self.assertEqual(take_messages(), "")
        for found, wanted in zip(report(parts), report(whole), strict=True):
            for column in wanted.keys() - {"Seconds", "Backend", *SUMS}:
                np.testing.assert_equal(found[column], wanted[column], f"{column} of {wanted}")
            for column in SUMS:
                np.testing.assert_allclose(found[column], wanted[column], 1e-6, 1e-12)

    def assert_streams(self, grid, passes=None, **properties):
        source = Parts(grid)
        parts = streamed(source.proxy, **properties)
        self.assert_same_result(parts, support.compress_by_default(grid, **properties))
        self.assertGreater(len(source.extents), 4)
        if passes:
            self.assertEqual(source.passes(), passes)
        return parts


class Values(TestCase):
    def test_the_plan_comes_from_the_whole(self):
        grid = support.grid(SHAPE, points=awkward_arrays(SHAPE), first=(-3, 5, 0))
        for properties in (
            {},
            {"Mode": "Pointwise Bound", "LossyIntegers": 1},
            {"Relative": 0, "ErrorBound": 1e-12, "FillValues": [-9999]},
            {"Mode": "Fixed Rate", "Rate": 3.3, "LossyIntegers": 1},
            {"Mode": "Fixed Accuracy", "AutoFill": 0},
            {"Mode": "Lossless", "ArraySettings": ["spikes", "Error Bound", "0.01"]},
        ):
            with self.subTest(properties):
                self.assert_streams(grid, **properties)

    def test_the_files_have_the_same_bytes(self):
        grid = support.image(field((130, 150, 140)))
        for mode, ending in (("Error Bound", ".vkh5"), ("Fixed Accuracy", ".zfp")):
            parts = self.save(self.assert_streams(grid, Mode=mode), "parts" + ending)
            whole = self.save(support.compress_by_default(grid, Mode=mode), "whole" + ending)
            self.assertTrue(parts.read_bytes() == whole.read_bytes())

    def test_cells_and_geometry(self):
        for kind, shape in (
            (vtkRectilinearGrid, (66, 129, 5)),
            (vtkStructuredGrid, SHAPE),
            (vtkRectilinearGrid, (300, 2, 270)),
            (vtkStructuredGrid, (1, 257, 258)),
            (vtkRectilinearGrid, (1, 1, 70000)),
        ):
            cells = [max(length - 1, 1) for length in shape]
            grid = support.grid(shape, kind, {"p": field(shape)}, {"c": field(cells)}, (4, -2, 1))
            for properties in ({}, {"Mode": "Fixed Rate", "CompressPoints": 0}):
                with self.subTest(kind=kind, shape=shape, **properties):
                    self.assert_streams(grid, **properties)

    def test_blanks_and_uncompressed_arrays(self):
        values = field(SHAPE)
        ghosts = np.zeros(values.shape, np.uint8)
        ghosts[60:, 60:], values[60:, 60:] = 2, 1e6
        ids = np.arange(values.size).reshape(values.shape)
        arrays = {"v": values, "vtkGhostType": ghosts, "vtkIds": ids, "left out": values + 1}
        grid = support.grid(SHAPE, points=arrays)
        grid.GetPointData().SetActiveScalars("v")
        grid.GetFieldData().AddArray(support.vtk_array("note", np.ones((2, 1))))
        for array, convert in ((vtkBitArray(), lambda n: n % 3 == 0), (vtkStringArray(), str)):
            array.SetName(array.GetClassName())
            for place in range(values.size):
                array.InsertNextValue(convert(place))
            grid.GetPointData().AddArray(array)
        for mode in ("Error Bound", "Fixed Accuracy"):
            parts = self.assert_streams(grid, Mode=mode, PointArrays=["v", "vtkIds"])
            self.assertFalse(support.is_compressed(support.point_array(parts, "left out")))

    def test_all_arrays_share_the_fewest_passes(self):
        arrays = awkward_arrays(SHAPE)
        self.assert_streams(support.grid(SHAPE, points=arrays), 3)
        del arrays["plateau"]
        self.assert_streams(support.grid(SHAPE, points=arrays), 2)
        self.assert_streams(support.grid(SHAPE, points=arrays), 2, Mode="Fixed Rate")
        del arrays["bytes"]
        self.assert_streams(support.grid(SHAPE, points=arrays), 1, Mode="Lossless")
        del arrays["sentinel"]
        self.assert_streams(support.grid(SHAPE, points=arrays), 1, Mode="Fixed Rate")


class Sources(TestCase):
    def assert_streams_from(self, make, time=None):
        source = make()
        parts, whole = streamed(source), support.compress_by_default(make())
        for proxy in (parts, whole):
            proxy.UpdatePipeline(time)
        self.assert_same_result(parts, whole)
        self.assertLess(source.GetDataInformation().GetNumberOfPoints(), 100)

    def grid(self, seed=0):
        cells = [length - 1 for length in SHAPE]
        points = {"p": field(SHAPE, seed=seed)}
        return support.grid(SHAPE, points=points, cells={"c": field((*cells, 3), seed=seed)})

    def test_wavelet_through_pointwise_filters(self):
        def make():
            wavelet = simple.Wavelet(WholeExtent=[-5, 5, -40, 40, 0, 70])
            doubled = simple.Calculator(Input=wavelet, Function="2 * RTData + coordsY")
            return simple.PassArrays(Input=doubled, PointDataArrays=["Result"])

        self.assert_streams_from(make)

    def test_other_filters_get_the_whole(self):
        source = Parts(support.image(field(SHAPE)))
        output(streamed(simple.PointDatatoCellData(Input=source.proxy)))
        self.assertEqual(source.extents, [source.grid.GetExtent()])

    def test_raw_file(self):
        field(SHAPE).tofile(self.folder / "a.raw")
        self.assert_streams_from(
            lambda: simple.ImageReader(
                FileNames=[str(self.folder / "a.raw")],
                DataScalarType="float",
                DataByteOrder="LittleEndian",
                DataExtent=[0, 8, 0, 69, 0, 64],
            )
        )

    def test_a_step_of_a_series_of_vti_files(self):
        names = [str(self.folder / f"a{step}.vti") for step in range(2)]
        for step, name in enumerate(names):
            support.save_stock(name, support.source(self.grid(step)))
        self.assert_streams_from(lambda: simple.OpenDataFile(names), time=1)

    def test_vtkhdf_file(self):
        self.needs("h5py")
        program = """
            import h5py
            with h5py.File(path, "w") as file:
                root = file.create_group("VTKHDF")
                root.attrs.update(Version=[1, 0], WholeExtent=[0, 8, 0, 69, 0, 64])
                root.attrs.update(Origin=[0.0] * 3, Spacing=[1.0] * 3, Direction=np.eye(3).ravel())
                root.attrs["Type"] = np.bytes_("ImageData")
                root["PointData/p"] = values
            """
        path = str(self.folder / "a.hdf")
        files.elsewhere(program, path=path, values=field(SHAPE)[..., 0])
        self.assert_streams_from(lambda: simple.VTKHDFReader(FileName=[path]))

    def test_netcdf_file(self):
        if not files.DATA:
            self.skipTest("VOLUMEKERNELS_DATA is not set")
        for name in files.NETCDF_DIMENSIONS:
            self.assert_streams_from(lambda name=name: files.open_netcdf(name))


class Pipeline(TestCase):
    def setUp(self):
        super().setUp()
        self.source = Parts(support.image(field(SHAPE)))
        self.whole = self.source.grid.GetExtent()

    def test_a_small_volume_is_read_once(self):
        output(streamed(self.source.proxy, MemoryBudget=0))
        self.assertEqual(self.source.extents, [self.whole])

    def test_a_volume_that_fits_is_read_after_its_probe(self):
        compressed = streamed(self.source.proxy, MemoryBudget=1)
        self.assert_same_result(compressed, support.compress_by_default(self.source.grid))
        compressed.ErrorBound = 0.1
        output(compressed)
        self.assertEqual(self.source.extents[1:], [self.whole])

    def test_saving_streams_once_and_leaves_the_source_whole_for_others(self):
        compressed = streamed(self.source.proxy)
        self.save(compressed, "a.vkh5")
        self.save(compressed, "b.vkh5")
        self.assertEqual(self.source.passes(), 2)
        self.source.proxy.Script += "\n"
        self.assertEqual(output(self.source.proxy).GetExtent(), self.whole)

    def test_progress_and_abort(self):
        compressed = streamed(self.source.proxy)
        algorithm = compressed.GetClientSideObject()
        shares = []
        algorithm.AddObserver("ProgressEvent", lambda *_: shares.append(algorithm.GetProgress()))
        output(compressed)
        self.assertEqual(shares, sorted(shares))
        self.assertGreater(len(set(shares)), 7)

        algorithm.AddObserver(
            "ProgressEvent", lambda *_: algorithm.SetAbortExecute(algorithm.GetProgress() > 0.2)
        )
        compressed.ErrorBound = 0.1
        self.source.extents.clear()
        self.assertEqual(output(compressed).GetNumberOfPoints(), 0)
        self.assertLess(len(self.source.extents), 7)

    def test_bad_sources(self):
        def renamed(data):
            data.GetPointData().GetArray(0).SetName("w")

        def one_more(data):
            data.GetPointData().AddArray(support.vtk_array("w", np.ones((1, 1))))

        for spoil, words in (
            (lambda data: data.Initialize(), "has not given the extent"),
            (lambda data: data.GetPointData().GetArray(0).SetNumberOfTuples(3), "has 3 tuples"),
            (renamed, "different arrays"),
            (one_more, "different arrays"),
        ):

            class Spoiled(Parts):
                def fill(self, data, extent, spoil=spoil):
                    super().fill(data, extent)
                    if extent[2] > 0:
                        spoil(data)

            self.assert_not_saved(streamed(Spoiled(self.source.grid).proxy), "a.vkh5", words)

    def test_what_cannot_be_streamed(self):
        estimate = simple.ZFPCompressEstimate(Input=self.source.proxy, MemoryBudget=0.01)
        self.assert_refused(estimate, "has no estimate")
        self.assert_refused(streamed(self.source.proxy, AddErrorField=1), "AddErrorField off")
        self.assertEqual(self.source.passes(), 0)
        self.assert_refused(streamed(self.source.proxy, MemoryBudget=-1), "MemoryBudget is -1")


support.main()
