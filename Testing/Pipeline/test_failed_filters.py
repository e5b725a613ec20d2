"""No writer saves what a failed filter or reader gives, and views recover once it is mended."""

import files
import numpy as np
import sparse_support as sparse
import support
from support import compress, field, image, output, simple
from vtkmodules.vtkCommonDataModel import vtkMultiBlockDataSet

SERIES = {"Writetimestepsasfileseries": 1}


class FailedFilters(files.TestCase):
    def steps(self, *arrays):
        """A series that has a file for each (name, values)."""
        (self.folder / "input").mkdir()
        return files.open_file(
            [
                self.save(image(values, name), f"input/{step}.vkh5")
                for step, (name, values) in enumerate(arrays)
            ]
        )

    def saved(self, pattern):
        return sorted(path.name for path in self.folder.glob(pattern))

    def test_a_composite_of_meshes(self):
        blocks = vtkMultiBlockDataSet()
        blocks.SetBlock(
            0, output(simple.Tetrahedralize(Input=support.source(image(field((3, 3, 3))))))
        )
        for name in ("a.vkh5", "a.zfp", "a.vtm", "a.csv"):
            self.assert_not_saved(compress(blocks), name, "is a vtkUnstructuredGrid")

    def test_after_an_update_and_behind_other_filters(self):
        healthy = support.source(image(field((5, 5, 5))))
        failed = compress(healthy, PointArrays=["typo"])
        own = ["a.vkh5", "a.zfp"] + ["a.nvdb"] * hasattr(simple, "NanoVDBWriter")
        for last, names in (
            (failed, ["a.vti", "a.vtk", "a.pvd", *own]),
            (simple.Calculator(Input=failed, Function="1"), ["a.vti", *own]),
            (sparse.to_sparse(simple.PassArrays(Input=failed)), ["a.vti", *own]),
            (simple.Threshold(Input=failed), ["a.vtu", "a.vkh5"]),
            (simple.GroupDatasets(Input=[healthy, failed]), ["a.vtm", "a.vkh5"]),
            (sparse.merged(sparse.to_sparse(healthy), failed), ["a.vti", "a.vkh5"]),
            (sparse.apply(simple.VolumeReduce, failed), ["a.csv"]),
        ):
            output(last)
            support.take_messages()
            for name in names:
                self.assert_not_saved(last, name, "PointArrays names 'typo'")

    def test_writers_of_other_kinds(self):
        failed = compress(image(field((5, 5, 5))), Rate=-1)
        mesh = simple.Tetrahedralize(Input=failed)
        for last, names in ((failed, ["a.xmf"]), (mesh, ["a.cgns", "a.case", "a.xmf"])):
            output(last)
            support.take_messages()
            for name in names:
                self.assert_not_saved(last, name, "Rate is -1")

    def test_the_earlier_file_stays_until_the_filter_is_mended(self):
        compressed = compress(image(field((5, 5, 5))))
        for name in ("a.vkh5", "a.vti"):
            compressed.Rate = 8
            earlier = self.save(compressed, name).read_bytes()
            compressed.Rate = -1
            self.assert_not_saved(compressed, name, "Rate is -1")
            self.assertEqual((self.folder / name).read_bytes(), earlier)
            compressed.Rate = 2
            self.assertNotEqual(self.save(compressed, name).read_bytes(), earlier)

    def test_one_step_of_a_series(self):
        steps = self.steps(*[(name, field((5, 5, 5))) for name in "vwv"])
        for ending, numbers in (("vkh5", (0, 2)), ("zfp", (0, 2)), ("vti", (0,))):
            self.save(compress(steps, PointArrays=["v"]), f"a.{ending}", **SERIES)
            self.assertIn("PointArrays names 'v'", support.take_messages())
            self.assertEqual(self.saved(f"*.{ending}"), [f"a_{step}.{ending}" for step in numbers])
        self.save(compress(steps, PointArrays=["v"]), "b.pvd", WriteTimeSteps=1)
        self.assertIn("PointArrays names 'v'", support.take_messages())
        self.assertEqual(self.saved("b.pvd"), [])

    def test_filters_that_loop_over_time(self):
        steps = self.steps(*[(name, field((5, 5, 5))) for name in "vvwv"])
        compressed = compress(steps, PointArrays=["v"])
        statistics = simple.TemporalStatistics(Input=compressed)
        self.assertEqual(output(statistics).GetNumberOfPoints(), 0)
        self.assert_not_saved(statistics, "a.vkh5", "PointArrays names 'v'")
        between = simple.TemporalInterpolator(Input=compressed)
        for time, points in ((1.5, 0), (2.5, 0), (0.5, 125)):
            self.assertEqual(output(between, time=time).GetNumberOfPoints(), points)
        support.take_messages()

    def test_a_damaged_file(self):
        path = self.save(image(field((5, 5, 5))), "cut.vkh5")
        path.write_bytes(path.read_bytes()[:500])
        for name in ("a.vkh5", "a.vti"):
            self.assert_not_saved(files.open_file(path), name, "cut.vkh5")

    def test_boxes_without_voxels_are_saved(self):
        steps = self.steps(("v", sparse.patchy((9, 9, 9))), ("v", np.zeros((9, 9, 9, 1), "f4")))
        for _ in range(2):
            self.save(sparse.boxes(steps), "a.vkh5", **SERIES)
            self.assertEqual(self.saved("a*"), ["a_0.vkh5", "a_1.vkh5"])

    def test_a_failure_is_not_computed_again(self):
        failed = compress(image(field((5, 5, 5))), Rate=-1)
        for last in (failed, simple.Calculator(Input=failed), simple.Outline(Input=failed)):
            output(last)
        self.assertEqual(support.take_messages().count("Rate is -1"), 1)

    def test_a_view_follows_a_failure_and_its_mending(self):
        compressed = compress(image(field((5, 5, 5))))
        view = simple.CreateView("RenderView", ViewSize=[40, 40])
        self.addCleanup(simple.Delete, view)
        shown = simple.Show(simple.Calculator(Input=compressed), view, Representation="Surface")
        for rate, is_drawn in ((8, True), (-1, False), (4, True), (-2, False), (8, True)):
            compressed.Rate = rate
            self.save(shown.Input, "a.vti")
            view.Update()
            self.assertEqual(shown.GetRepresentedDataInformation().GetNumberOfCells() > 0, is_drawn)
            self.assertEqual(support.take_messages() == "", is_drawn)


support.main()
