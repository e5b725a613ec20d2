"""Arrays that ZFP would harm pass through as they are."""

import numpy as np
import support
from support import compress, field, image, point_array, report
from vtkmodules.vtkCommonDataModel import vtkDataSetAttributes, vtkMultiBlockDataSet


def holding(*specials, dtype=np.float32, scale=1):
    values = scale * field((9, 10, 11, 2), dtype)
    values.reshape(-1, 2)[300 : 300 + len(specials), 1] = specials
    return values


class MissingValues(support.TestCase):
    def assert_passes_through(self, values, reason, **properties):
        compressed = compress(image(values), **properties)
        self.assert_same_bits(point_array(compressed), values)
        (row,) = report(compressed)
        self.assertEqual(
            (row["Ratio"], row["MaxError"], row["Note"]), (1, 0, f"Not compressed: {reason}")
        )

    def assert_compressed(self, values, **properties):
        self.assertTrue(support.is_compressed(point_array(compress(image(values), **properties))))

    def test_nan_and_infinity(self):
        for dtype in (np.float32, np.float64):
            for special in (np.nan, np.inf, -np.inf):
                self.assert_passes_through(
                    holding(special, dtype=dtype), "it holds NaN or infinity"
                )
        self.assert_passes_through(np.full((3, 3, 3, 1), np.nan), "it holds NaN or infinity")

    def test_listed_values_are_compared_in_the_arrays_type(self):
        self.assert_passes_through(
            holding(-999.9), "it holds the fill value -999.9", FillValues=[7, -999.9]
        )
        self.assert_passes_through(
            holding(0.125), "it holds the fill value 0.125", FillValues=[0.125]
        )
        self.assert_compressed(holding(-999.9), FillValues=[-500, 1e300])

    def test_evident_sentinels(self):
        self.assert_passes_through(holding(-1e34, -1e34), "it holds the fill value -1e+34")
        self.assert_passes_through(holding(1e20, 1e20), "it holds the fill value 1e+20")
        self.assert_passes_through(
            holding(1e30, 1e30, -1e30, -1e30), "it holds the fill value -1e+30"
        )
        self.assert_compressed(holding(-1e34, -1e34), AutoFill=0)

    def test_large_data_is_no_sentinel(self):
        self.assert_compressed(holding(1e30))
        self.assert_compressed(holding(1e19, 1e19))
        self.assert_compressed(holding(1e30, 1e30, scale=1e21))
        self.assert_compressed(holding(1e30, 1e30, -1e25))
        self.assert_compressed(holding(1e30, 1e30, scale=0))

    def test_a_block_that_is_all_fill(self):
        blocks = vtkMultiBlockDataSet()
        land = np.full((5, 5, 5, 1), -1e34, np.float32)
        blocks.SetBlock(0, image(land))
        blocks.SetBlock(1, image(field((5, 5, 5))))
        result = support.output(compress(blocks, Rate=0.5))
        self.assert_same_bits(result.GetBlock(0).GetPointData().GetArray("v"), land)

    def test_blanked_entries(self):
        data = support.grid(
            (5, 5, 5), points={"v": field((5, 5, 5))}, cells={"c": field((4, 4, 4))}
        )
        data.AllocatePointGhostArray().SetValue(3, vtkDataSetAttributes.DUPLICATEPOINT)
        data.AllocateCellGhostArray().SetValue(3, vtkDataSetAttributes.HIDDENCELL)
        self.assertEqual(
            [row["Note"] for row in report(compress(data))],
            ["", "Not compressed: it has blanked entries"],
        )


support.main()
