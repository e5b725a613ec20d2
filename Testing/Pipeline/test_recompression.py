"""Compressing an array again adds no error with the same settings, and hides none with others."""

import files
import numpy as np
import support
from cases import blocks_of
from support import compress_by_default as compress
from support import decompress, field, image, output, point_array, report, simple, vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkPartitionedDataSet

KEPT = "Not coded again"
VALUES = 288 + 10 * field((30, 31, 70))


def values_of(proxy):
    """Reads a copy, so that the array itself hands out no pointer."""
    return vtk_to_numpy(point_array(decompress(proxy))).reshape(-1, 1)


def largest_error(proxy, values=VALUES):
    return np.abs(values_of(proxy).astype(float) - values.reshape(-1, 1)).max()


def in_two_blocks(values):
    blocks = vtkPartitionedDataSet()
    for index, (first, end) in enumerate(((0, 34), (33, 70))):
        part = np.ascontiguousarray(values[:, :, first:end])
        blocks.SetPartition(
            index, support.grid(part.shape, points={"v": part}, first=(first, 0, 0))
        )
    return blocks


class Recompression(files.TestCase):
    def assert_kept(self, again, first):
        (row,), (before,) = report(again), report(first)
        self.assertIn(KEPT, row["Note"])
        self.assertEqual((row["MaxError"], row["FillValues"]), (0, before["FillValues"]))
        self.assertEqual(row["Bound"], np.fmax(before["Bound"], before["MaxError"]))
        # This row also counts the ZFP blocks that two pieces both hold.
        self.assertTrue(0.98 < row["CompressedBytes"] / before["CompressedBytes"] < 1.06)
        for block in blocks_of(output(again)):
            self.assertTrue(support.is_compressed(block.GetPointData().GetArray("v")))
        for found, expected in zip(
            *(blocks_of(output(decompress(each))) for each in (again, first)), strict=True
        ):
            self.assert_same_bits(
                found.GetPointData().GetArray("v"),
                vtk_to_numpy(expected.GetPointData().GetArray("v")),
            )

    def assert_starts_anew(self, changed, values):
        again = compress(changed)
        self.assertEqual(report(again)[0]["Note"], "")
        self.assertEqual(report(again)[0]["Bound"], report(compress(image(values)))[0]["Bound"])
        self.assertLessEqual(largest_error(again, values), report(again)[0]["Bound"])

    def test_a_sparse_form_keeps_the_bound(self):
        settings = {"Relative": 0, "ErrorBound": 0.5}
        sparse = simple.ToSparseBlocks(Input=compress(image(VALUES), **settings))
        again = compress(sparse, **settings)
        self.assertEqual(report(again)[0]["Bound"], 1)
        self.assertTrue(0.5 < largest_error(again) <= 1)

    def test_the_same_settings_keep_the_stored_form(self):
        for mode in ("Error Bound", "Pointwise Bound", "Fixed Rate", "Fixed Accuracy", "Lossless"):
            for data in (image(VALUES), in_two_blocks(VALUES)):
                with self.subTest(mode=mode, data=data.GetClassName()):
                    first = compress(data, Mode=mode)
                    self.assert_kept(compress(compress(first, Mode=mode), Mode=mode), first)

    def test_a_setting_that_the_mode_ignores_makes_no_difference(self):
        first = compress(image(VALUES), Mode="Pointwise Bound")
        again = compress(first, Rate=2, Relative=0, ArraySettings=["v", "Pointwise Bound", "1e-4"])
        self.assert_kept(again, first)

    def test_saving_and_opening_many_times(self):
        values = VALUES.copy()
        values[4] = -9999
        for name, data in (("whole", image(values)), ("blocks", in_two_blocks(values))):
            first = latest = compress(data, FillValues=[-9999])
            for step in range(4):
                self.save(latest, f"{name}{step}.vkh5")
                latest = compress(simple.OpenDataFile(str(self.folder / f"{name}{step}.vkh5")))
                self.assert_kept(latest, first)

    def test_other_settings_add_up(self):
        latest, total = support.source(image(VALUES)), 0
        for bound in (0.01, 0.03, 0.02):
            latest, total = compress(latest, Relative=0, ErrorBound=bound), total + bound
            self.assertAlmostEqual(report(latest)[0]["Bound"], total)
            self.assertLessEqual(largest_error(latest), total)
        self.assertIn("already off by up to 0.04", report(latest)[0]["Note"])
        self.assertAlmostEqual(report(compress(latest, Mode="Lossless"))[0]["Bound"], total)

    def test_a_mode_without_a_bound_hands_on_its_measured_error(self):
        rough = compress(image(VALUES), Mode="Fixed Rate", Rate=4)
        row = report(compress(rough, Relative=0, ErrorBound=0.5))[0]
        self.assertEqual(row["Bound"], report(rough)[0]["MaxError"] + 0.5)
        self.assertTrue(np.isnan(report(compress(rough, Mode="Fixed Rate"))[0]["Bound"]))

    def test_each_setting_counts(self):
        first = compress(image(VALUES))
        for name, value in {
            "ErrorBound": 2e-4,
            "Relative": 0,
            "ProtectSmallValues": 0,
            "NoiseFloor": 1,
            "LossyIntegers": 1,
            "FillValues": [290],
        }.items():
            self.assertIn("already off", report(compress(first, **{name: value}))[0]["Note"], name)

    def test_reading_the_values_changes_nothing(self):
        first = compress(image(VALUES))
        self.assert_kept(compress(decompress(first)), first)
        output(simple.Contour(Input=first, ContourBy="v", Isosurfaces=[288]))
        vtk_to_numpy(point_array(first))
        self.assert_kept(compress(first), first)
        beside = simple.Calculator(Input=first, Function="2 * v")
        self.assert_kept(compress(beside, PointArrays=["v"]), first)

    def test_a_voi_keeps_the_bound(self):
        first = compress(image(VALUES), Relative=0, ErrorBound=0.25)
        part = decompress(decompress(first, VOI=[3, 50, 2, 29, 1, 20]), VOI=[5, 40, 0, -1, 0, -1])
        self.assertEqual(report(compress(part, Relative=0, ErrorBound=0.25))[0]["Bound"], 0.5)

    def test_a_write_ends_the_promise(self):
        for expands in (False, True):
            first = compress(image(VALUES))
            written = decompress(first) if expands else first
            values = vtk_to_numpy(point_array(written))
            values[1234] += 1
            self.assert_starts_anew(written, values.reshape(VALUES.shape).copy())

    def test_derived_values_have_no_promise(self):
        first = compress(image(VALUES))
        for derived in (
            simple.Calculator(Input=first, Function="v + 1", ResultArrayName="v"),
            simple.PythonCalculator(Input=first, Expression="v * 2", ArrayName="v"),
            simple.VolumeScan(Input=first, Array="v", ResultName="v"),
            simple.CellDatatoPointData(Input=simple.PointDatatoCellData(Input=first)),
        ):
            with self.subTest(derived.GetXMLName()):
                self.assert_starts_anew(derived, values_of(derived).reshape(VALUES.shape))

    def test_a_write_is_not_saved_with_the_old_promise(self):
        first = compress(image(VALUES))
        values = vtk_to_numpy(point_array(first))
        values += 1
        self.save(first, "written.vkh5")
        opened = simple.OpenDataFile(str(self.folder / "written.vkh5"))
        self.assert_starts_anew(opened, values.reshape(VALUES.shape).copy())

    def test_a_plain_block_beside_a_compressed_one(self):
        first = compress(image(VALUES), Relative=0, ErrorBound=0.25)
        both = simple.GroupDatasets(Input=[first, support.source(image(VALUES[:9]))])
        self.assertEqual(report(compress(both, Relative=0, ErrorBound=0.25))[0]["Bound"], 0.5)

    def test_a_sparse_array(self):
        sparse = simple.ToSparseBlocks(Input=support.source(image(VALUES * (VALUES > 295))))
        for port in (0, 1):
            first = compress(simple.OutputPort(sparse, port))
            (row,) = report(compress(first))
            self.assertIn(KEPT, row["Note"])
            self.assertEqual(row["Bound"], report(first)[0]["Bound"])


support.main()
