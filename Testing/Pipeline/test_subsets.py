"""ZFPDecompress with a VOI gives that part of the whole."""

import numpy as np
import support
from paraview import simple
from support import compress_by_default, decompress, field, grid, output, point_array, vtk_to_numpy
from vtkmodules import vtkCommonDataModel as model
from vtkmodules.vtkCommonCore import vtkStringArray


class Subsets(support.TestCase):
    def test_it_equals_extract_subset(self):
        shape = (13, 14, 15)
        for kind in (model.vtkImageData, model.vtkRectilinearGrid, model.vtkStructuredGrid):
            points = {
                "v": field((*shape, 3)),
                "label": (30 + 9 * field(shape)).astype(np.int16),
                "plain": field(shape),
            }
            data = grid(
                shape, kind, points, {"c": field((12, 13, 14), np.float64)}, first=(-3, 0, 12)
            )
            data.GetPointData().SetActiveVectors("v")
            words = vtkStringArray()
            words.SetName("words")
            for index in range(data.GetNumberOfPoints()):
                words.InsertNextValue(str(index))
            data.GetPointData().AddArray(words)
            compressed = compress_by_default(data, PointArrays=["v", "label"])
            for voi in ([-2, 6, 3, 9, 13, 22], [-99, 99, 5, 5, 0, 99], [-3, 11, 0, 13, 24, 24]):
                with self.subTest(kind=kind.__name__, voi=voi):
                    part = output(decompress(compressed, VOI=voi))
                    voi = np.clip(
                        voi, np.repeat([-3, 0, 12], 2), np.repeat([11, 13, 24], 2)
                    ).tolist()
                    expected = output(simple.ExtractSubset(Input=decompress(compressed), VOI=voi))
                    self.assertEqual(
                        (part.GetExtent(), part.GetBounds()),
                        (expected.GetExtent(), expected.GetBounds()),
                    )
                    self.assertEqual(part.GetPointData().GetVectors().GetName(), "v")
                    for on_cells, name in ((0, "v"), (0, "label"), (0, "plain"), (1, "c")):
                        ours, theirs = (
                            each.GetAttributes(on_cells).GetArray(name) for each in (part, expected)
                        )
                        self.assertFalse(support.is_compressed(ours))
                        self.assertEqual(ours.GetRange(0), theirs.GetRange(0))
                        self.assert_same_bits(ours, vtk_to_numpy(theirs))
                    ours, theirs = (
                        each.GetPointData().GetAbstractArray("words") for each in (part, expected)
                    )
                    self.assertEqual(ours.GetValue(17), theirs.GetValue(17))
            self.assertEqual(output(compressed).GetExtent(), data.GetExtent())

    def test_it_expands_nothing_else(self):
        compressed = compress_by_default(support.image(field((100, 100, 100))))
        stored = point_array(compressed).GetActualMemorySize()
        self.assertEqual(
            point_array(decompress(compressed, VOI=[50, 50, 0, -1, 0, 99])).GetNumberOfTuples(),
            10000,
        )
        self.assertEqual(point_array(compressed).GetActualMemorySize(), stored)

    def test_blocks_are_cut_by_their_own_extents(self):
        blocks = model.vtkMultiBlockDataSet()
        for index in range(3):
            blocks.SetBlock(
                index, grid((6, 6, 6), points={"v": field((6, 6, 6))}, first=(5 * index, 0, 0))
            )
        result = output(decompress(compress_by_default(blocks), VOI=[3, 7, 0, 5, 0, 5]))
        self.assertEqual(
            [result.GetBlock(index).GetNumberOfPoints() for index in range(3)], [108, 108, 0]
        )


support.main()
