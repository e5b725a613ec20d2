"""The estimates, against the filters that they stand for."""

import os
import unittest

import estimates
import numpy as np
import sparse_support
import support
from paraview import simple
from sparse_support import apply, patchy
from support import field, image, output, rows_of, source, vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkDataSetAttributes

SAMPLED = (125, 130, 141)  # more values than a sample has, and no side a multiple of four
FEW_SETTINGS = [estimates.SETTINGS[index] for index in (2, 6, 7, -1)]


def estimate(data, **properties):
    return apply(simple.ZFPCompressEstimate, data, **properties)


class Compression(support.TestCase):
    def assert_near(self, data, settings=FEW_SETTINGS, share=0.05, **properties):
        found = list(estimates.pairs(data, settings, **properties))
        self.assertTrue(found)
        for setting, estimated, measured in found:
            message = f"{measured['Array']} {setting}"
            self.assertEqual(estimated["RawBytes"], measured["RawBytes"], message)
            ratio = estimated["CompressedBytes"] / measured["CompressedBytes"]
            self.assertAlmostEqual(ratio, 1, delta=share, msg=message)
            if setting["Mode"].endswith("Bound"):
                np.testing.assert_equal(estimated["Bound"], measured["Bound"], message)
        return found

    def test_every_mode(self):
        for setting, estimated, measured in self.assert_near(
            source(image(field(SAMPLED))), estimates.SETTINGS
        ):
            self.assertAlmostEqual(estimated["PSNR"], measured["PSNR"], delta=1, msg=setting)
            self.assertGreaterEqual(estimated["MaxError"], measured["MaxError"] / 2, setting)

    def test_a_small_array_is_its_own_sample(self):
        self.assert_near(source(image(field((9, 10, 11)))), estimates.SETTINGS, share=0)

    def test_shapes_and_types(self):
        for shape in ((1501, 1, 1500), (1, 1, 2200001), (3, 900, 900), (91, 90, 93, 3)):
            self.assert_near(source(image(field(shape, np.float64))))
        integers = source(image((2000 + 900 * field(SAMPLED)).astype(np.uint16)))
        self.assert_near(integers)
        self.assert_near(integers, LossyIntegers=1)

    def test_outliers_that_the_sample_misses_set_the_bound(self):
        values = field(SAMPLED)
        values[3, 4, 5:7, 0] = 1e4, 2e4
        values[30, 40, 50:52, 0] = -1e34
        self.assert_near(source(image(values)), FEW_SETTINGS[:1], share=0.1)

    def test_a_sentinel_beside_the_most_fill_values(self):
        values = field((9, 10, 11))
        values[3, 4, 5:7] = 1e30
        self.assert_near(source(image(values)), share=0, FillValues=list(range(10, 32)))

    def test_mostly_constant_sparse_and_split(self):
        values = patchy(SAMPLED)
        self.assert_near(source(image(values)), share=0.1)
        self.assert_near(source(sparse_support.split(values)), share=0.1)
        dense = np.where(field(values.shape) > -1.6, field(values.shape), 0)
        self.assert_near(sparse_support.to_sparse(image(dense)))
        self.assert_near(sparse_support.boxes(image(dense)))

    def test_a_density_of_many_decades_with_and_without_protection(self):
        data = source(image(10 ** (3 * field(SAMPLED))))
        for properties in ({}, {"ProtectSmallValues": 0}, {"NoiseFloor": 1e-3}):
            self.assert_near(data, FEW_SETTINGS[:2], **properties)

    def test_chunks_that_differ(self):
        z, y, x, _ = np.ogrid[:193, :200, :256, :1]
        values = (field((193, 200, 256)) * np.exp(-(x + y + z) / 60)).astype(np.float32)
        values[:, 130:] = 0
        self.assert_near(source(image(values)), estimates.SETTINGS[:4], 0.1, ProtectSmallValues=0)

    def test_a_sparse_array_larger_than_its_sample(self):
        values = field((140, 150, 160))
        self.assert_near(sparse_support.to_sparse(image(np.where(values > -1, values, 0))))

    def test_array_settings_and_points(self):
        arrays = {name: field((20, 21, 22), seed=seed) for seed, name in enumerate("uv")}
        data = source(support.grid((20, 21, 22), support.vtkStructuredGrid, points=arrays))
        settings = {"ArraySettings": ["u", "Fixed Rate", "5"]}
        self.assertEqual(len(self.assert_near(data, FEW_SETTINGS[:1], 0, **settings)), 3)
        curve = rows_of(estimate(data, **settings), 1)
        sizes = {
            name: {row["CompressedBytes"] for row in curve if row["Array"] == name}
            for name in ("u", "v", "Points")
        }
        self.assertEqual([len(each) for each in sizes.values()], [1, 13, 1])

    def test_blanked_entries(self):
        values = field(SAMPLED)
        flags = ((field(SAMPLED, seed=1) > 1) * vtkDataSetAttributes.HIDDENPOINT).astype(np.uint8)
        self.assert_near(source(support.grid(SAMPLED, points={"v": values, "vtkGhostType": flags})))

    def test_the_curve_falls_and_follows_the_input(self):
        wavelet = simple.Wavelet()
        for mode in (
            "Error Bound",
            "Pointwise Bound",
            "Fixed Rate",
            "Fixed Accuracy",
            "Fixed Precision",
        ):
            curve = estimate(wavelet, Mode=mode)
            sizes = [row["CompressedBytes"] for row in rows_of(curve, 1)]
            self.assertEqual(sizes, sorted(sizes, reverse=True))
            self.assertGreater(sizes[0], 5 * sizes[-1])
        wavelet.WholeExtent = [0, 9] * 3
        self.assertEqual(rows_of(curve, 1)[0]["RawBytes"], 4000)
        curve.PointArrays = []
        self.assertEqual(rows_of(curve) + rows_of(curve, 1), [])

    def test_targets(self):
        data = source(image(field(SAMPLED)))
        for mode, name in (
            ("Error Bound", "ErrorBound"),
            ("Pointwise Bound", "ErrorBound"),
            ("Fixed Rate", "Rate"),
        ):
            (found,) = rows_of(estimate(data, Mode=mode, TargetRatio=6))
            (real,) = support.report(
                support.compress(data, Mode=mode, **{name: found["Parameter"]})
            )
            self.assertAlmostEqual(real["Ratio"], 6, delta=0.3)
        (found,) = rows_of(estimate(data, Mode="Fixed Precision", TargetBytes=2e6))
        (finer,) = rows_of(
            estimate(data, Mode="Fixed Precision", Precision=int(found["Parameter"]) + 1)
        )
        self.assertTrue(found["CompressedBytes"] <= 2e6 < finer["CompressedBytes"])
        self.assertEqual(rows_of(estimate(data, TargetBytes=1))[0]["Parameter"], 0.1)

    def test_arrays_without_a_range(self):
        for value in (0, 5, np.nan):
            data = source(image(np.full((*SAMPLED, 1), value, np.float32)))
            self.assert_near(data, [{"Mode": "Error Bound"}, {"Mode": "Fixed Accuracy"}])

    def test_bad_input(self):
        for properties, name in (
            ({"ErrorBound": 0}, "ErrorBound"),
            ({"TargetRatio": -1}, "Target"),
        ):
            self.assertEqual(rows_of(estimate(simple.Wavelet(), **properties)), [])
            self.assertIn(name, support.take_messages())

    @unittest.skipUnless(os.environ.get("VOLUMEKERNELS_DATA"), "VOLUMEKERNELS_DATA is not set")
    def test_real_data(self):
        for name, reader in estimates.readers(os.environ["VOLUMEKERNELS_DATA"]):
            with self.subTest(name):
                self.assert_near(reader, estimates.SETTINGS, share=0.1)


class BlockSizes(support.TestCase):
    def assert_exact(self, name, data, **properties):
        data = source(data)
        rows = rows_of(apply(getattr(simple, name + "Estimate"), data, **properties))
        self.assertEqual([row["BlockSize"] for row in rows], [4, 8, 16])
        for row in rows:
            real = apply(getattr(simple, name), data, BlockSize=row["BlockSize"], **properties)
            boxes = simple.OutputPort(real, int(name == "ToSparseBlocks"))
            cells = output(real, boxes.Port).GetCellData()
            voxels = vtk_to_numpy(cells.GetArray("ActiveVoxels"))
            room = (voxels / vtk_to_numpy(cells.GetArray("Occupancy"))).sum()
            self.assertEqual((row["Blocks"], row["ActiveVoxels"]), (len(voxels), voxels.sum()))
            self.assertAlmostEqual(row["Occupancy"], voxels.sum() / room)
            (stored,) = support.report(support.compress(boxes))
            self.assertEqual(row["Bytes"], stored["RawBytes"])

    def test_volumes(self):
        values = patchy((37, 41, 53))
        data = support.grid(values.shape, points={"v": values}, first=(-5, 3, 20))
        for properties in (
            {},
            {"Tolerance": 60, "AutoBackground": 0},
            {"Criterion": "Range", "Range": [50, 60], "Dilate": 2},
        ):
            self.assert_exact("ToSparseBlocks", data, **properties)
        flat = patchy((1, 70, 90, 2), dtype=np.float64)
        self.assert_exact("ToSparseBlocks", support.grid((1, 71, 91), cells={"v": flat}))

    def test_points(self):
        positions = np.random.default_rng(0).normal(0, 20, (5000, 3))
        self.assert_exact("PointsToSparseBlocks", sparse_support.cloud(positions), VoxelSize=0.7)

    def test_nothing_active(self):
        for kind, data in (
            (simple.ToSparseBlocksEstimate, image(np.zeros((5, 6, 7, 1)))),
            (simple.PointsToSparseBlocksEstimate, sparse_support.cloud(np.zeros((0, 3)))),
        ):
            self.assertEqual([row["Blocks"] for row in rows_of(apply(kind, data))], [0, 0, 0])


class PanelProperties(support.TestCase):
    def test_the_error_field(self):
        values = field((9, 10, 11, 2))
        values[1, 2, 3] = np.nan
        compressed = support.compress(image(values), Rate=4)
        self.assertIsNone(support.point_array(compressed, "v Error"))
        compressed.AddErrorField = 1
        decoded, errors = (
            vtk_to_numpy(support.point_array(compressed, name)).reshape(values.shape)
            for name in ("v", "v Error")
        )
        np.testing.assert_array_equal(errors, np.nan_to_num(decoded - values))
        self.assertAlmostEqual(np.abs(errors).max(), support.report(compressed)[0]["MaxError"], 5)

    def test_the_device(self):
        reduced = apply(simple.VolumeReduce, image(field((4, 4, 4))))
        reduced.UpdatePipeline()
        reduced.UpdatePropertyInformation()
        self.assertTrue(str(reduced.GetPropertyValue("RanOn")).startswith(support.BACKEND))


support.main()
