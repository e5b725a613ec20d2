"""The bounded modes spare small values, outliers and labels, and report what they lose."""

import numpy as np
import support
from support import compress_by_default, field, image, point_array, report, vtk_to_numpy

SHAPE = (40, 44, 72, 1)


def smooth(seed=0, shape=SHAPE):
    """A random field without noise, from 0 to 1."""
    spectrum = np.fft.rfftn(np.random.default_rng(seed).standard_normal(shape[:3]))
    z, y, x = np.meshgrid(*map(np.fft.fftfreq, shape[:2]), np.fft.rfftfreq(shape[2]), indexing="ij")
    values = np.fft.irfftn(spectrum / (1e-3 + x * x + y * y + z * z) ** 1.5, shape[:3], (0, 1, 2))
    return ((values - values.min()) / np.ptp(values))[..., None]


def round_trip(values, **properties):
    """Returns the decoded values and the row of the report."""
    compressed = compress_by_default(image(values), **properties)
    return vtk_to_numpy(point_array(compressed)).reshape(values.shape), report(compressed)[0]


def errors_of(decoded, values):
    return np.abs(decoded.astype(np.longdouble) - values)


def largest_share(decoded, values):
    return float((errors_of(decoded, values)[values != 0] / np.abs(values[values != 0])).max())


class SmallValues(support.TestCase):
    def test_a_density_of_twelve_decades_keeps_each_value_within_a_percent(self):
        for dtype, sign in ((np.float32, 1), (np.float64, 1), (np.float32, -1)):
            values = (sign * 10 ** (12 * smooth() - 9)).astype(dtype)
            values[3:9, 5:20] = 0
            decoded, row = round_trip(values)
            self.assertLessEqual(largest_share(decoded, values), 0.01)
            self.assert_promise(support.vtk_array("v", decoded), values)
            self.assertAlmostEqual(decoded.sum(dtype=float) / values.sum(dtype=float), 1, 3)
            self.assertGreater(row["Ratio"], 4)

    def test_a_fill_value_or_rounding_errors_do_not_count_as_another_sign(self):
        noise = np.random.default_rng(0).uniform(-1e-12, 0, (5, *SHAPE[1:]))
        for others in (-1, -9999, noise):
            for sign in (1, -1):
                values = (10 ** (8 * smooth() - 4)).astype(np.float32)
                values[:5] = others
                decoded, row = round_trip(sign * values)
                self.assertLessEqual(largest_share(decoded, sign * values), 0.01)
                self.assertGreater(row["Ratio"], 3)

    def test_without_the_protection_they_are_lost(self):
        values = (10 ** (12 * smooth())).astype(np.float32)
        for properties in ({"ProtectSmallValues": 0}, {"Relative": 0, "ErrorBound": 1e7}):
            decoded, row = round_trip(values, **properties)
            self.assertGreater(row["MaxRelativeError"], 1)
            self.assertLessEqual(errors_of(decoded, values).max(), row["Bound"])

    def test_with_both_signs_the_largest_magnitude_of_a_block_counts(self):
        values = ((smooth(1) - 0.5) * 10 ** (8 * smooth(2))).astype(np.float32)
        decoded, _ = round_trip(values)

        def largest_of_blocks(array):
            return array.reshape(10, 4, 11, 4, 18, 4).max(axis=(1, 3, 5))

        shares = largest_of_blocks(errors_of(decoded, values)) / largest_of_blocks(np.abs(values))
        self.assertLessEqual(shares.max(), 0.01)

    def test_ordinary_fields_pay_under_five_percent(self):
        for name, values in {
            "temperature": 250 + 50 * smooth(),
            "speed": np.hypot(smooth(1) - 0.5, smooth(2) - 0.4),
            "share": smooth(3),
            "velocity": smooth(4) - 0.5,
            "waves": field(SHAPE),
            "slice": smooth(5, (1, 300, 310)) - 0.5,
        }.items():
            with self.subTest(name):
                protected, bare = (
                    round_trip(values.astype(np.float32), ProtectSmallValues=protects)[1]
                    for protects in (1, 0)
                )
                self.assertLess(protected["CompressedBytes"], 1.05 * bare["CompressedBytes"])

    def test_pointwise_bound(self):
        for dtype, decades in ((np.float32, 30), (np.float64, 200)):
            values = (np.sign(field(SHAPE)) * 10 ** (decades * (smooth() - 0.5))).astype(dtype)
            values[7, :9], values[8, :9] = 0.0, -0.0
            for share in (0.9, 0.01, 1e-5):
                with self.subTest(dtype=dtype, share=share):
                    decoded, row = round_trip(values, Mode="Pointwise Bound", ErrorBound=share)
                    self.assertLessEqual(largest_share(decoded, values), share)
                    self.assert_same_bits(decoded[values == 0], values[values == 0])
                    self.assert_same_bits(np.sign(decoded), np.sign(values))
                    self.assertLessEqual(row["MaxError"], row["Bound"])

    def test_a_noise_floor_saves_the_bits_below_it(self):
        noise = np.random.default_rng(0).uniform(0, 1e-6, SHAPE)
        values = (np.maximum(smooth() - 0.6, 0) + noise).astype(np.float32)
        for properties in ({}, {"Mode": "Pointwise Bound", "ErrorBound": 0.01}):
            decoded, row = round_trip(values, NoiseFloor=2e-6, **properties)
            self.assertTrue((errors_of(decoded, values) <= np.maximum(0.01 * values, 2e-6)).all())
            self.assertGreater(row["Ratio"], 1.5 * round_trip(values, **properties)[1]["Ratio"])

    def test_a_noise_floor_does_not_loosen_the_error_bound(self):
        values = (10 ** (6 * smooth())).astype(np.float32)
        self.assert_promise(point_array(compress_by_default(image(values), NoiseFloor=1e9)), values)


class Outliers(support.TestCase):
    def assert_spared(self, values, outliers):
        decoded, row = round_trip(values)
        self.assert_same_bits(decoded[outliers], values[outliers])
        bound = 1e-4 * np.ptp(values[~outliers].astype(float))
        self.assertLessEqual(errors_of(decoded, values).max(), bound)
        self.assertTrue(0.5 * bound < row["Bound"] <= bound)
        self.assertGreater(row["Ratio"], 3)

    def test_up_to_eight_undeclared_fill_values(self):
        fills = (-9999, -8888, 32767, -999, 1e10, -7777.5, 99999, -3e33)
        for ordinary in (270 + 40 * smooth(), 0.002 * smooth(), smooth() - 0.5):
            for count in (1, 2, 3, 8):
                with self.subTest(highest=ordinary.max(), count=count):
                    values = ordinary.astype(np.float32)
                    for index, fill in enumerate(fills[:count]):
                        values[4 * index, : 1 + 5 * index] = fill
                    self.assert_spared(values, np.isin(values, np.float32(fills)))

    def test_a_few_spikes(self):
        random = np.random.default_rng(3)
        for dtype in (np.float32, np.float64):
            for count in (1, 2, 5, 16):
                with self.subTest(dtype=dtype, count=count):
                    values = (270 + 40 * smooth()).astype(dtype)
                    spikes = random.choice([-1, 1], count) * 10 ** random.uniform(4, 15, count)
                    values.flat[random.choice(values.size, count, replace=False)] = spikes
                    self.assert_spared(values, np.abs(values) > 1000)

    def test_a_fill_value_near_the_data_beside_spikes(self):
        values = (270 + 40 * smooth()).astype(np.float32)
        values[:3] = 200
        values[9, 9, 9:11, 0] = 1e9, 2e9
        self.assert_spared(values, (values < 270) | (values > 310))


class WholeNumbers(support.TestCase):
    def test_labels_and_ids_in_floats_are_exact(self):
        labels = np.floor(20 * smooth()).astype(np.float32)
        ids = np.arange(labels.size, dtype=float).reshape(SHAPE) + 2**40
        gaps = np.where(smooth(1) > 0.7, np.float32("nan"), labels - 5)
        for values in (labels, ids, gaps):
            for properties in ({}, {"Relative": 0}, {"Mode": "Pointwise Bound"}):
                decoded, row = round_trip(values, ErrorBound=0.6, **properties)
                self.assert_same_bits(decoded, values)
                self.assertEqual((row["Bound"], row["MaxError"]), (0, 0))
                self.assertIn("Lossless: it holds only whole numbers", row["Note"])
                self.assertGreater(row["Ratio"], 4)

    def test_labels_stay_exact_beside_a_fill_value_that_is_not_whole(self):
        for fills in ([-999.9], [1e10], [-(2**31)], [-0.5], [-9.9, 99.9]):
            for count in (1, 5000):
                values = np.floor(20 * smooth()).astype(np.float32)
                values.flat[:count], values.flat[-count:] = fills[0], fills[-1]
                decoded, row = round_trip(values)
                self.assert_same_bits(decoded, values)
                self.assertGreater(row["Ratio"], 10)

    def test_lossy_integers_lets_them_change(self):
        heights = np.round(9000 * smooth()).astype(np.float32)
        decoded, row = round_trip(heights, LossyIntegers=1, ErrorBound=0.01)
        self.assertTrue(0 < errors_of(decoded, heights).max() <= 90)
        self.assertEqual(row["Note"], "")

    def test_one_fraction_makes_the_array_a_field(self):
        values = np.round(9000 * smooth()).astype(np.float32)
        values[31, 17, 5] += 0.5
        self.assertEqual(round_trip(values)[1]["Note"], "")

    def test_components_are_judged_apart(self):
        values = np.concatenate([np.floor(20 * smooth()), smooth(1)], axis=3).astype(np.float32)
        decoded, row = round_trip(values)
        self.assert_same_bits(decoded[..., 0], values[..., 0])
        self.assertIn("Partly lossless", row["Note"])


class Report(support.TestCase):
    def test_the_relative_error_and_the_shift_leave_out_what_is_missing(self):
        for dtype, scale in ((np.float32, 1), (np.float64, 1e-200), (np.float64, 1e307)):
            values = (scale * field((21, 22, 23, 2), np.float64)).astype(dtype)
            values[2], values[3], values[4, 5], values[6] = 0, np.nan, np.inf, -scale * 9
            counts = np.isfinite(values) & (values != values[6, 0, 0, 0])
            for mode in ("Error Bound", "Pointwise Bound", "Fixed Rate"):
                with self.subTest(dtype=dtype, scale=scale, mode=mode):
                    decoded, row = round_trip(values, Mode=mode, FillValues=[-scale * 9])
                    after, before = decoded[counts], values[counts]
                    self.assertAlmostEqual(
                        row["MaxRelativeError"] / largest_share(after, before), 1
                    )
                    shift = (after.astype(np.longdouble) - before).mean()
                    self.assertAlmostEqual(float(row["MeanShift"] / shift), 1, 6)

    def test_they_are_zero_without_loss(self):
        for values in (field(SHAPE), np.full(SHAPE, np.nan), np.zeros(SHAPE)):
            row = round_trip(values, Mode="Lossless")[1]
            self.assertEqual((row["MaxRelativeError"], row["MeanShift"]), (0, 0))

    def test_a_bound_below_the_precision_is_lossless_and_says_so(self):
        values = 300 + field(SHAPE)
        decoded, row = round_trip(values, ErrorBound=1e-12)
        self.assert_same_bits(decoded, values)
        self.assertEqual(row["Bound"], 0)
        self.assertIn("Lossless: the bound is too fine", row["Note"])


support.main()
