"""The bounded modes keep their promises on sparse arrays, against NumPy."""

import itertools
import tempfile
from typing import Any

import numpy as np
import sparse_support
import support
from numpy.typing import NDArray
from paraview import simple
from sparse_support import dense_values, split, to_sparse
from support import field, image, output, vtk_to_numpy

Values = NDArray[Any]

SHAPE = (60, 64, 70, 1)
RADIUS = np.linalg.norm(np.indices(SHAPE)[:3] - 30.5, axis=0)
MASKS = {
    "scattered": np.random.default_rng(0).random(SHAPE) < 0.1,
    "shell": np.abs(RADIUS - 25) < 1.5,
    "ball": RADIUS < 29,
}


def compressed(data: Any, **properties: Any) -> Any:
    return support.compress_by_default(to_sparse(data, AutoBackground=0), **properties)


def round_trip(values: Values, **properties: Any) -> tuple[Values, dict[str, Any]]:
    """Returns the decoded values and the row of the report. The background is zero."""
    result = compressed(image(values), **properties)
    return dense_values(result), support.report(result)[0]


def within(mask: Values, values: Values, dtype: type = np.float32) -> Values:
    return np.where(mask, values, 0).astype(dtype)


def bits_of(mask: Values, row: dict[str, Any]) -> float:
    """Returns the bits of a float32 value, without those of the topology."""
    return float(32 - 8 * (row["RawBytes"] - row["CompressedBytes"]) / mask.sum())


class Promises(sparse_support.TestCase):
    def assert_within(self, decoded: Values, values: Values, limits: Any) -> None:
        self.assertTrue((decoded != values).any())
        self.assertTrue((np.abs(decoded.astype(np.longdouble) - values) <= limits).all())

    def test_small_values_of_either_sign_stay_within_a_percent(self) -> None:
        decades = 10 ** (3 * field(SHAPE, np.float64))
        for mask, dtype, signs in itertools.product(
            MASKS.values(), (np.float32, np.float64), (1, -1, np.sign(field(SHAPE, seed=1)))
        ):
            values = within(mask, signs * decades, dtype)
            decoded, row = round_trip(values)
            self.assert_within(decoded, values, 0.01 * np.abs(values.astype(np.longdouble)))
            self.assert_promise(
                support.vtk_array("", decoded[mask][:, None]), values[mask][:, None]
            )
            self.assertLessEqual(row["MaxRelativeError"], 0.01)
            self.assertLess(row["CompressedBytes"], 0.6 * row["RawBytes"])
        self.assertGreater(round_trip(values, ProtectSmallValues=0)[1]["MaxRelativeError"], 0.9)

    def test_pointwise_bound_and_noise_floor(self) -> None:
        signed = np.sign(field(SHAPE, seed=1)) * 10 ** (4 * field(SHAPE, np.float64))
        for mask, share in itertools.product(MASKS.values(), (0.5, 1e-2, 1e-5)):
            values = within(mask, signed)
            limits = share * np.abs(values.astype(float))
            decoded, row = round_trip(values, Mode="Pointwise Bound", ErrorBound=share)
            self.assert_within(decoded, values, limits)
            decoded, floored = round_trip(
                values, Mode="Pointwise Bound", ErrorBound=share, NoiseFloor=1
            )
            self.assert_within(decoded, values, np.maximum(limits, 1))
            self.assertLess(floored["CompressedBytes"], row["CompressedBytes"])

    def test_outliers_are_exact_and_leave_the_bound_alone(self) -> None:
        for mask in MASKS.values():
            values = within(mask, field(SHAPE) + 5)
            ordinary = values.max()  # the range starts at the active zero
            places = np.flatnonzero(mask)
            values.flat[places[::7]] = -9876
            values.flat[places[3:6]] = 1e6, 2e6, 3e6
            values.flat[places[8:11]] = np.nan, np.inf, -0.0
            decoded, row = round_trip(values)
            is_exact = ~((values > 1) & (values < 10))
            self.assert_same_bits(decoded[is_exact], values[is_exact])
            self.assert_within(decoded[~is_exact], values[~is_exact], 1e-4 * ordinary)
            self.assertLessEqual(row["Bound"], 1e-4 * ordinary)

    def test_whole_numbers_are_exact_unless_integers_are_lossy(self) -> None:
        counts = np.rint(50 * field(SHAPE) + 125)
        for mask, dtype in itertools.product(
            MASKS.values(), (np.float32, np.float64, np.uint8, np.int16, np.int64)
        ):
            values = within(mask, counts, dtype)
            decoded, row = round_trip(values, ErrorBound=0.05)
            self.assert_same_bits(decoded, values)
            self.assertIn("Lossless", row["Note"])
            self.assertLess(row["CompressedBytes"], row["RawBytes"])
            decoded, row = round_trip(values, ErrorBound=0.05, LossyIntegers=1)
            self.assert_within(decoded, values, 0.05 * np.ptp(values[mask]))

    def test_a_bound_that_is_too_fine_is_lossless(self) -> None:
        values = within(MASKS["shell"], field(SHAPE) + 5)
        decoded, row = round_trip(values, ErrorBound=1e-12)
        self.assert_same_bits(decoded, values)
        self.assertIn("too fine", row["Note"])

    def test_values_do_not_depend_on_the_split_or_the_block_size(self) -> None:
        signed = field(SHAPE) * 10 ** field(SHAPE, seed=1)

        # These spikes lie on points that the blocks share, and are too many if those count twice.
        spiked = field(SHAPE) + 5
        spiked[11, np.flatnonzero(MASKS["shell"][11, :, 13]), 13] = 1e3
        spiked[11].flat[np.flatnonzero(MASKS["shell"][11])[:12]] = 1e4 + np.arange(12)
        for mask, dense, properties in itertools.product(
            MASKS.values(),
            (signed, spiked),
            ({}, {"ErrorBound": 1e-2}, {"ErrorBound": 1e-6}, {"Mode": "Pointwise Bound"}),
        ):
            values = within(mask, dense)
            wanted = split(round_trip(values, **properties)[0])
            blocks = to_sparse(split(values), AutoBackground=0, BlockSize=4)
            several = output(support.compress_by_default(blocks, **properties))
            for index in range(4):
                found, expected = (
                    vtk_to_numpy(data.GetPartition(index).GetPointData().GetArray("v"))
                    for data in (several, wanted)
                )
                self.assert_same_bits(found, expected)

    def test_rows_of_any_length_decode_within_the_bound(self) -> None:
        row = (field(SHAPE) + 5).reshape(1, 1, -1, 1)
        for length in (*range(2, 9000, 77), 32767, 32768, 32769, 36000):
            values = row[:, :, :length].copy()
            decoded, report = round_trip(values)
            self.assertEqual(np.abs(decoded.astype(float) - values).max(), report["MaxError"])
            self.assertLessEqual(report["MaxError"], report["Bound"])
            support.delete_all()

    def test_sizes(self) -> None:
        for name, mask in MASKS.items():
            for bound, most in ((1e-4, 12.3), (1e-2, 5.6)):
                with self.subTest(name, bound=bound):
                    _, row = round_trip(within(mask, field(SHAPE) + 5), ErrorBound=bound)
                    self.assertLess(bits_of(mask, row), most)
                    _, signed = round_trip(within(mask, field(SHAPE)), ErrorBound=bound)
                    self.assertLess(bits_of(mask, signed), bits_of(mask, row) + 0.8)

    def test_parts_and_files(self) -> None:
        result = compressed(image(within(MASKS["ball"], field(SHAPE))))
        decoded = dense_values(result)
        with tempfile.TemporaryDirectory() as folder:
            simple.SaveData(f"{folder}/ball.vkh5", result)
            reader = simple.OpenDataFile(f"{folder}/ball.vkh5")
            self.assert_same_bits(dense_values(reader), decoded)
            for data, (x, y, z) in itertools.product(
                (result, reader),
                (((30, 30), (0, 63), (0, 59)), ((9, 41), (20, 35), (7, 50)), ((31, 31),) * 3),
            ):
                part = decoded[z[0] : z[1] + 1, y[0] : y[1] + 1, x[0] : x[1] + 1]
                self.assert_same_bits(dense_values(data, VOI=[*x, *y, *z]), part)


support.main()
