"""A curvilinear grid's points are compressed without loss, and stock filters still read them."""

import files
import numpy as np
import support
from support import compress_by_default, decompress, field, output, report, simple, vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkMultiBlockDataSet, vtkStructuredGrid

SHAPE = (17, 18, 19)


def curvilinear(dtype=np.float64, shape=SHAPE):
    data = support.grid(
        shape, vtkStructuredGrid, points={"v": field((*shape, 3)), "s": field(shape)}
    )
    data.GetPoints().SetData(support.vtk_array("", vtk_to_numpy(points_of(data)).astype(dtype)))
    return data


def points_of(data):
    return data.GetPoints().GetData()


class GridPoints(files.TestCase):
    def test_they_are_smaller_and_have_a_row(self):
        for dtype in (np.float32, np.float64):
            data = curvilinear(dtype)
            expected = vtk_to_numpy(points_of(data))
            compressed = compress_by_default(data)
            row = report(compressed)[-1]
            self.assertEqual(
                [row[name] for name in ("Array", "RawBytes", "Bound", "MaxError")],
                ["Points", expected.nbytes, 0, 0],
            )
            self.assertGreater(row["Ratio"], 1.5)
            self.assertEqual(output(compressed).GetBounds(), data.GetBounds())
            self.assertFalse(support.is_compressed(points_of(data)))

            plain = points_of(output(decompress(compressed)))
            self.assertFalse(support.is_compressed(plain))
            self.assert_same_bits(plain, expected)
            stored = points_of(output(compressed))
            self.assertEqual(stored.GetActualMemorySize(), -(-row["CompressedBytes"] // 1024))
            self.assert_same_bits(stored, expected)

    def test_they_may_stay_plain(self):
        compressed = compress_by_default(curvilinear(), CompressPoints=0)
        self.assertEqual([row["Array"] for row in report(compressed)], ["v", "s"])
        self.assertFalse(support.is_compressed(points_of(output(compressed))))

    def test_blocks_of_different_types_share_the_row(self):
        grids = [
            curvilinear(np.float32),
            curvilinear(shape=(1, 9, 30)),
            support.image(field(SHAPE)),
        ]
        blocks = vtkMultiBlockDataSet()
        for index, data in enumerate(grids):
            blocks.SetBlock(index, data)
        compressed = compress_by_default(compress_by_default(blocks))
        expected = [vtk_to_numpy(points_of(data)) for data in grids[:2]]
        self.assertEqual(report(compressed)[-1]["RawBytes"], sum(own.nbytes for own in expected))
        for index, own in enumerate(expected):
            self.assert_same_bits(points_of(output(compressed).GetBlock(index)), own)

    def test_a_file_keeps_them_compressed(self):
        data = curvilinear()
        self.save(compress_by_default(data), "grid.vkh5")
        opened = points_of(output(simple.OpenDataFile(str(self.folder / "grid.vkh5"))))
        self.assertTrue(support.is_compressed(opened))
        self.assert_same_bits(opened, vtk_to_numpy(points_of(data)))

    def test_filters_give_what_they_give_on_plain_points(self):
        def seeded(data):
            tracer = simple.StreamTracer(Input=data, SeedType="Line", Vectors=["POINTS", "v"])
            tracer.SeedType.Point1, tracer.SeedType.Point2 = [9, 9, 9], [20, 20, 20]
            return tracer

        for name, make in {
            "contour": lambda data: simple.Contour(Input=data, ContourBy="s", Isosurfaces=[0.2]),
            "slice": lambda data: simple.Slice(Input=data),
            "clip": lambda data: simple.Clip(Input=data),
            "surface": lambda data: simple.ExtractSurface(Input=data),
            "outline": lambda data: simple.Outline(Input=data),
            "subset": lambda data: simple.ExtractSubset(Input=data, VOI=[2, 9, 3, 8, 1, 7]),
            "voi": lambda data: decompress(data, VOI=[2, 9, 3, 8, 1, 7]),
            "warp": lambda data: simple.WarpByVector(Input=data, Vectors=["POINTS", "v"]),
            "tetrahedra": lambda data: simple.Tetrahedralize(Input=data),
            "centres": lambda data: simple.CellCenters(Input=data),
            "streamlines": seeded,
        }.items():
            for dtype in (np.float32, np.float64):
                with self.subTest(name, dtype=dtype):
                    inputs = [
                        compress_by_default(curvilinear(dtype), CompressPoints=compresses)
                        for compresses in (1, 0)
                    ]
                    for each in inputs:
                        each.UpdatePipeline()
                    found, expected = (
                        vtk_to_numpy(points_of(output(make(each)))) for each in inputs
                    )
                    self.assertGreater(len(expected), 0)
                    self.assert_same_bits(np.sort(found, axis=0), np.sort(expected, axis=0))
                    self.assertTrue(support.is_compressed(points_of(output(inputs[0]))))


support.main()
