"""Each mode's promise, through the filter."""

import numpy as np
import support
from libzfp import LibZfp
from support import (
    compress,
    compress_by_default,
    decompress,
    field,
    image,
    output,
    point_array,
    report,
    vtk_to_numpy,
)
from vtkmodules import vtkCommonCore as core
from vtkmodules.vtkCommonDataModel import vtkPartitionedDataSet

SIZES = ("Char", "Short", "Int", "Long", "LongLong")
INTEGER_CLASSES = [
    getattr(core, f"vtk{sign}{size}Array") for sign in ("", "Unsigned") for size in SIZES
]
INTEGER_CLASSES.append(core.vtkSignedCharArray)


def integers(kind, highest=2**52):
    """A grid whose array of that class spans its type from zero, up to `highest`."""
    array = kind()
    array.SetName("v")
    array.SetNumberOfTuples(20 * 21 * 22)
    values = vtk_to_numpy(array)
    limits = np.iinfo(values.dtype)
    low, high = 0, min(limits.max, highest)
    values[:] = (low + (high - low) * (0.5 + 0.3 * field((20, 21, 22), np.float64).ravel())).clip(
        low, high
    )
    data = support.grid((20, 21, 22))
    data.GetPointData().AddArray(array)
    return data, values.copy()


class Modes(support.TestCase):
    def test_the_default_is_a_relative_bound_per_component(self):
        values = field((30, 31, 32, 3)) * np.float32([1, 1e-6, 1e12])
        values[5:20, 7:, :9] = 0
        compressed = compress_by_default(image(values))
        self.assert_promise(point_array(compressed), values)
        (row,) = report(compressed)
        self.assertAlmostEqual(row["Bound"] / support.inner_range(values[..., 2]), 1e-4)
        self.assertEqual(
            row["MaxError"],
            np.abs(
                vtk_to_numpy(point_array(compressed)).astype(float) - values.reshape(-1, 3)
            ).max(),
        )
        self.assertGreater(row["Ratio"], 2.5)

    def test_an_absolute_bound(self):
        values = 100 * field((30, 31, 32), np.float64)
        decoded = vtk_to_numpy(
            point_array(compress_by_default(image(values), ErrorBound=0.25, Relative=0))
        )
        self.assertTrue(0.2 < np.abs(decoded - values.ravel()).max() <= 0.25)

    def test_pieces_share_one_range(self):
        values = field((12, 12, 24))
        values[:, :, 12:] *= 0.01
        pieces = vtkPartitionedDataSet()
        for index in range(2):
            pieces.SetPartition(index, image(values[:, :, 12 * index : 12 * index + 12]))
        compressed = compress_by_default(pieces)
        parts = [
            support.output(compressed).GetPartition(index).GetPointData().GetArray("v")
            for index in range(2)
        ]
        joined = np.concatenate(
            [vtk_to_numpy(part).reshape(12, 12, 12, 1) for part in parts], axis=2
        )
        self.assert_promise(support.vtk_array("v", joined), values)
        self.assertAlmostEqual(report(compressed)[0]["Bound"] / support.inner_range(values), 1e-4)

    def test_blocks_that_disagree_on_a_face_keep_their_own_values(self):
        labels = (9 * field((12, 12, 13)) + 30).astype(np.uint8)
        for values, bound in ((field((12, 12, 13)), 0.01), (labels, 0), (np.float32(labels), 0)):
            parts = [values, values + values.dtype.type(100)]
            pieces = vtkPartitionedDataSet()
            for index, part in enumerate(parts):
                pieces.SetPartition(
                    index, support.grid(part.shape, points={"v": part}, first=(12 * index, 0, 0))
                )
            compressed = output(compress_by_default(pieces, Relative=0, ErrorBound=0.01))
            for index, part in enumerate(parts):
                decoded = vtk_to_numpy(compressed.GetPartition(index).GetPointData().GetArray("v"))
                self.assertLessEqual(np.abs(decoded.astype(float) - part.ravel()).max(), bound)

    def test_zfps_own_modes(self):
        for shape in ((21, 22, 23, 2), (1, 50, 51, 1), (1, 1, 999, 1)):
            for properties, setting in (
                ({"Mode": "Fixed Accuracy", "Tolerance": 0.03}, ("accuracy", 0.03)),
                ({"Mode": "Fixed Precision", "Precision": 13}, ("precision", 13)),
                ({"Mode": "Lossless"}, ("reversible", 0)),
            ):
                values = field(shape)
                expected, size = LibZfp().round_trip(values, setting)
                compressed = compress(image(values), **properties)
                self.assert_same_bits(point_array(decompress(compressed)), expected)
                self.assertTrue(size < report(compressed)[0]["CompressedBytes"] < 1.15 * size)

    def test_every_integer_type_is_lossless_by_default(self):
        for kind in INTEGER_CLASSES:
            with self.subTest(kind.__name__):
                data, values = integers(kind)
                compressed = compress(data, Rate=1)
                self.assertTrue(support.is_compressed(point_array(compressed)))
                self.assertIn("LossyIntegers is off", report(compressed)[0]["Note"])
                self.assertEqual(point_array(compressed).GetRange(), (values.min(), values.max()))
                self.assertEqual(point_array(decompress(compressed)).GetClassName(), kind.__name__)
                for array in (point_array(decompress(compressed)), point_array(compressed)):
                    self.assertEqual(array.GetDataType(), kind().GetDataType())
                    self.assert_same_bits(array, values)

    def test_negative_integers_stay_right_in_probes(self):
        data = image(np.full((8, 8, 8, 1), -1000, np.int16))
        compressed = compress_by_default(data)
        probe = support.simple.ResampleToImage(Input=compressed, SamplingDimensions=[3, 3, 3])
        self.assertEqual(point_array(probe).GetRange(), (-1000, -1000))

    def test_integers_that_vtk_would_misread_save_memory_too(self):
        ramp = np.arange(4096).reshape(16, 16, 16, 1)
        for values in (
            (ramp - 2000).astype(np.int16),
            ramp + 2**62,
            -(2**62) - ramp,
            ramp.astype(np.uint64) + np.uint64(2**63),
        ):
            compressed = compress_by_default(image(values))
            (row,) = report(compressed)
            self.assertGreater(row["Ratio"], 2)
            self.assertLess(1024 * point_array(compressed).GetActualMemorySize(), values.nbytes)
            copy = output(compressed).NewInstance()
            copy.DeepCopy(output(compressed))
            self.assert_same_bits(copy.GetPointData().GetArray("v"), values)
            subset = support.simple.ExtractSubset(Input=compressed, VOI=[0, 15, 0, 15, 0, 3])
            self.assert_same_bits(point_array(subset), values[:4])
            self.assert_same_bits(point_array(compressed), values)

    def test_lossy_integers_with_negative_values(self):
        values = (field((20, 21, 22)) * 1e4).astype(np.int16)
        values[3, 4, 5], values[9, 9, 9] = -32768, 32767
        bounded = compress_by_default(image(values), LossyIntegers=1, ErrorBound=0.02)
        self.assert_promise(point_array(bounded), values, 0.02)
        self.assertLess(report(bounded)[0]["BitsPerValue"], 5)

    def test_lossy_integers_do_not_wrap_around(self):
        for kind in INTEGER_CLASSES:
            with self.subTest(kind.__name__):
                data, values = integers(kind, 2**49)
                bounded = compress_by_default(data, LossyIntegers=1, ErrorBound=0.02)
                self.assert_promise(point_array(bounded), values[:, None], 0.02)
                self.assertLess(report(bounded)[0]["BitsPerValue"], 4)
                data, values = integers(kind)
                rough = vtk_to_numpy(point_array(compress(data, LossyIntegers=1, Rate=2)))
                self.assertGreaterEqual(rough.min(), 0)
                errors = np.abs(rough.astype(float) - values)
                self.assertTrue(0 < errors.max() < 0.25 * np.ptp(values.astype(float)))

    def test_a_bound_keeps_integers_from_two_to_the_fifty_exact(self):
        data, values = integers(core.vtkLongLongArray)
        bounded = compress_by_default(data, LossyIntegers=1, ErrorBound=0.02)
        self.assert_same_bits(point_array(bounded), values)
        self.assertIn("Lossless", report(bounded)[0]["Note"])


support.main()
