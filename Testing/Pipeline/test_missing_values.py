"""Missing values and infinities come back exactly, and do not disturb their neighbours."""

import numpy as np
import support
from support import compress, field, image, point_array, report, vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkDataSetAttributes, vtkMultiBlockDataSet

MODES = ("Error Bound", "Fixed Rate", "Fixed Accuracy", "Fixed Precision", "Lossless")


def holding(*specials, dtype=np.float32, scale=1):
    values = scale * field((9, 10, 11, 2), dtype)
    values.reshape(-1, 2)[300 : 300 + len(specials), 1] = specials
    return values


class MissingValues(support.TestCase):
    def assert_restored(self, values, named="", **properties):
        """All values beyond 10 are missing."""
        missing = ~(np.abs(values) < 10)
        for mode in MODES:
            compressed = compress(image(values), Mode=mode, Rate=16, Precision=19, **properties)
            self.assertTrue(support.is_compressed(point_array(compressed)))
            decoded = vtk_to_numpy(point_array(compressed)).reshape(values.shape)
            self.assert_same_bits(decoded[missing], values[missing])
            error = np.abs(decoded[~missing].astype(float) - values[~missing]).max()
            self.assertLess(error, 2e-3)
            (row,) = report(compressed)
            self.assertEqual((row["MaxError"], row["FillValues"]), (error, named))
            self.assertGreater(row["PSNR"], 60)
            self.assertTrue(row["PSNR"] < 140 or mode == "Lossless")

    def assert_no_fill(self, values, **properties):
        for mode in MODES[:2]:
            self.assertEqual(
                report(compress(image(values), Mode=mode, **properties))[0]["FillValues"], ""
            )

    def test_nan_and_infinity(self):
        for dtype in (np.float32, np.float64):
            self.assert_restored(holding(np.nan, np.inf, -np.inf, -np.nan, dtype=dtype))

    def test_ranges_are_those_of_a_plain_array(self):
        for values in (holding(np.nan, np.inf, -1e34, -1e34), np.full((5, 5, 5, 1), np.nan)):
            array = point_array(support.compress_by_default(image(values)))
            found = array.GetRange(values.shape[3] - 1), array.GetFiniteRange(values.shape[3] - 1)
            plain = support.vtk_array("v", vtk_to_numpy(array).reshape(values.shape))
            self.assertEqual(
                found,
                (plain.GetRange(values.shape[3] - 1), plain.GetFiniteRange(values.shape[3] - 1)),
            )

    def test_listed_values_are_compared_in_the_arrays_type(self):
        self.assert_restored(holding(-999.9), "-999.9; 77", FillValues=[77, -999.9, 1e300])

    def test_an_undeclared_fill_value_does_no_harm_by_default(self):
        values = holding(*[-9999] * 50)
        compressed = support.compress_by_default(image(values))
        self.assert_promise(point_array(compressed), values)
        self.assertLess(report(compressed)[0]["MaxError"], 5e-4)

    def test_conventional_sentinels(self):
        self.assert_restored(holding(-1e34, -1e34), "-1e+34")
        self.assert_restored(holding(1e20, 1e20), "1e+20")
        self.assert_restored(holding(1e30, 1e30, -1e30, -1e30, np.nan), "-1e+30; 1e+30")
        self.assert_no_fill(holding(-1e34, -1e34), AutoFill=0)

    def test_large_data_is_no_sentinel(self):
        self.assert_no_fill(holding(1e25, 1e25))
        self.assert_no_fill(holding(1e19, 1e19))
        self.assert_no_fill(holding(1e30, 1e30, scale=1e21))
        self.assert_no_fill(holding(1e30, 1e30, -1e25))

    def test_a_block_that_is_all_fill(self):
        blocks = vtkMultiBlockDataSet()
        land = np.full((5, 5, 5, 1), -1e34, np.float32)
        blocks.SetBlock(0, image(land))
        blocks.SetBlock(1, image(field((5, 5, 5))))
        result = support.output(compress(blocks, Rate=0.5))
        self.assert_same_bits(result.GetBlock(0).GetPointData().GetArray("v"), land)

    def test_blanked_entries(self):
        values = field((8, 8, 8))
        hidden = np.arange(512).reshape(values.shape) % 7 == 0
        values[hidden] = 1e6 * np.arange(hidden.sum())
        flags = (hidden * vtkDataSetAttributes.HIDDENCELL).astype(np.uint8)
        data = support.grid((9, 9, 9), cells={"v": values, "vtkGhostType": flags})
        for mode in MODES:
            array = (
                support.output(compress(data, Mode=mode, Rate=16, Precision=19))
                .GetCellData()
                .GetArray("v")
            )
            decoded = vtk_to_numpy(array).reshape(values.shape)
            self.assert_same_bits(decoded[hidden], values[hidden])
            self.assertLess(np.abs(decoded - values).max(), 2e-3)


support.main()
