"""ZFPCompress and ZFPDecompress against libzfp and NumPy."""

import tempfile
from pathlib import Path

import numpy as np
import support
from libzfp import LibZfp
from paraview import servermanager, simple
from support import compress, decompress, field, image, output, point_array, report


class Compress(support.TestCase):
    def test_values_and_sizes_are_libzfps(self):
        random = np.random.default_rng(1)
        for trial in range(40):
            shape = (
                *(random.integers(1, 40, 3) * (random.random(3) < 0.8)).clip(1),
                random.integers(1, 4),
            )
            values = field(shape, random.choice([np.float32, np.float64]), trial)
            rate = random.choice([0.01, 0.5, 1.3, 4, 8, 16, 33, 64])
            with self.subTest(shape=shape, dtype=values.dtype, rate=rate):
                expected, size = LibZfp().round_trip(values, rate)
                compressed = compress(image(values), Rate=rate)
                plain = point_array(decompress(compressed))
                self.assertFalse(support.is_compressed(plain))
                self.assert_same_bits(plain, expected)
                self.assertTrue(support.is_compressed(point_array(compressed)))
                self.assert_same_bits(point_array(compressed), expected)
                self.assertEqual(report(compressed)[0]["CompressedBytes"], size)

    def test_report_is_measured(self):
        values = field((70, 61, 83, 2))
        decoded, size = LibZfp().round_trip(values, 5)
        errors = np.abs(decoded.astype(float) - values)
        rms = np.sqrt(np.mean(errors**2))
        (row,) = report(compress(image(values), Rate=5))
        self.assertEqual(
            (row["Array"], row["Association"], row["Backend"]), ("v", "POINTS", support.BACKEND)
        )
        self.assertEqual((row["RawBytes"], row["CompressedBytes"]), (values.nbytes, size))
        self.assertEqual(
            (row["Ratio"], row["BitsPerValue"]), (values.nbytes / size, 8 * size / values.size)
        )
        self.assertEqual(row["MaxError"], errors.max())
        self.assertAlmostEqual(row["RMSError"] / rms, 1, places=10)
        self.assertAlmostEqual(
            row["PSNR"], 20 * np.log10(np.ptp(values.astype(float)) / rms), places=8
        )
        self.assertGreater(row["Seconds"], 0)

    def test_report_gives_the_real_rate(self):
        for asked, real in ((1.3, 83 / 64), (0.01, 9 / 64), (33, 33)):
            self.assertEqual(report(compress(image(field((8, 8, 8))), Rate=asked))[0]["Rate"], real)

    def test_constant_arrays_are_exact(self):
        for value in (0, 2.5, -1e30):
            values = np.full((5, 6, 7, 1), value, np.float32)
            compressed = compress(image(values))
            self.assert_same_bits(point_array(compressed), values)
            self.assertEqual(
                [report(compressed)[0][name] for name in ("MaxError", "PSNR")], [0, np.inf]
            )

    def test_unit_axes_do_not_make_it_grow(self):
        for shape in ((1, 64, 64), (64, 1, 64), (64, 64, 1), (4096, 1, 1)):
            self.assertEqual(report(compress(image(field(shape))))[0]["BitsPerValue"], 8)

    def test_compressed_input_is_read_without_expanding_it(self):
        values = field((64, 64, 64))
        fine = compress(image(values), Rate=12)
        expected = LibZfp().round_trip(LibZfp().round_trip(values, 12)[0], 3)[0]
        self.assert_same_bits(point_array(decompress(compress(fine, Rate=3))), expected)
        self.assertEqual(point_array(fine).GetActualMemorySize(), values.size * 12 // 8 // 1024)

    def test_a_later_subset_does_not_change_the_values(self):
        whole = support.vtk_to_numpy(point_array(compress(simple.Wavelet(), Rate=2), "RTData"))
        subset = simple.ExtractSubset(
            Input=compress(simple.Wavelet(), Rate=2), VOI=[-7, 3, -1, 9, 2, 5]
        )
        self.assert_same_bits(
            point_array(subset, "RTData"), whole.reshape(21, 21, 21)[12:16, 9:20, 3:14]
        )

    def test_both_ports_come_from_one_run(self):
        compressed = compress(simple.Wavelet())
        runs = []
        compressed.GetClientSideObject().AddObserver("EndEvent", lambda *_: runs.append(1))
        compressed.UpdatePipeline()
        table = servermanager.Fetch(compressed, idx=1)
        compressed.UpdatePipeline()
        self.assertEqual((table.GetNumberOfRows(), len(runs)), (1, 1))
        compressed.Rate = 4
        self.assertEqual([row["Rate"] for row in report(compressed)], [4])

    def test_auto_leaves_small_volumes_on_the_cpu(self):
        self.assertEqual(
            report(compress(image(field((32, 32, 32))), Backend="Auto"))[0]["Backend"], "CPU"
        )

    def test_abort_gives_an_empty_output(self):
        compressed = compress(
            support.grid((9, 9, 9), points={"a": field((9, 9, 9)), "b": field((9, 9, 9))})
        )
        algorithm = compressed.GetClientSideObject()
        algorithm.AddObserver(
            "ProgressEvent", lambda *_: algorithm.SetAbortExecute(algorithm.GetProgress() == 0.5)
        )
        self.assertEqual(output(compressed).GetNumberOfPoints(), 0)

    def test_saved_state_replays(self):
        compressed = compress(
            simple.Wavelet(), Rate=2.5, registrationName="saved", FillValues=[-9999]
        )
        expected = support.vtk_to_numpy(point_array(compressed, "RTData")).copy()
        with tempfile.TemporaryDirectory() as folder:
            state = str(Path(folder) / "state.pvsm")
            simple.SaveState(state)
            simple.Delete(compressed)
            simple.LoadState(state)
        loaded = simple.FindSource("saved")
        self.assertEqual((list(loaded.PointArrays), list(loaded.FillValues)), (["(all)"], [-9999]))
        self.assert_same_bits(point_array(loaded, "RTData"), expected)


support.main()
