"""VolumeReduce against NumPy."""

import numpy as np
import reference
import support
from cases import Case, run
from support import field, grid, image, take_messages, vtk_array
from vtkmodules import vtkCommonDataModel as model
from vtkmodules.vtkCommonCore import vtkBitArray, vtkPoints


def reduce(data, **properties):
    return support.rows_of(run("VolumeReduce", data, **properties))


def composite(*blocks):
    data = model.vtkMultiBlockDataSet()
    for index, block in enumerate(blocks):
        data.SetBlock(index, block)
    return data


def moved(data, origin, spacing=1):
    data.SetOrigin(origin)
    data.SetSpacing([spacing] * 3)
    return data


class Reduce(support.TestCase):
    def check(self, case):
        bounds = sorted(
            case.random.choice(np.nan_to_num(case.values).ravel(), 2) - np.array([0.5, 0])
        )
        rows = support.rows_of(case.run("VolumeReduce", Range=bounds))
        expected = reference.reduce(
            case.values, case.missing, case.coordinates, case.on_cells, [*map(float, bounds)]
        )
        for row, wanted in zip(rows, expected, strict=True):
            for end in ("Min", "Max") if wanted["Count"] else ():
                index = wanted.pop(f"{end}Index")
                self.assertEqual(list(row[f"{end}Index"]), list(index + case.first[::-1]))
                centre = [
                    places[place : place + 1 + case.on_cells].mean()
                    for places, place in zip(case.coordinates[::-1], index, strict=True)
                ]
                if case.kind != "curvilinear":
                    np.testing.assert_allclose(row[f"{end}Position"], centre, 1e-12, 1e-12)
            if case.kind == "curvilinear":
                wanted |= {"Integral": np.nan, "VolumeMean": np.nan}
                self.assertIn("curvilinear", row["Note"])
            for column, value in wanted.items():
                if isinstance(value, float) and column not in ("Min", "Max"):
                    np.testing.assert_allclose(row[column], value, 1e-9, 1e-9, err_msg=column)
                else:
                    self.assertEqual(row[column], value, column)

    def test_random_volumes(self):
        for seed in range(150):
            case = Case(seed, ("image", "rectilinear", "curvilinear"))
            with self.subTest(f"{seed}: {case}"):
                self.check(case)

    def test_volumes_of_many_tiles(self):
        for seed, shape in enumerate(((70, 65, 67), (1, 1, 300001), (3, 90001, 2), (1, 600, 601))):
            with self.subTest(shape):
                self.check(Case(seed, shape=shape))

    def test_a_spread_far_from_zero(self):
        values = 1e12 + field((40, 50, 60), float)
        values[0, 0, 0] = 0
        for part in (values, values[1:]):
            self.assertAlmostEqual(reduce(image(part))[0]["StdDev"] / (part - 1e12).std(), 1, 10)

    def test_the_spread_of_integers_that_no_double_holds(self):
        for first, dtype in ((2**60 + 1, np.int64), (-(2**53) - 9, np.int64), (2**61, np.uint64)):
            values = np.array([first, first + 1, first + 2], dtype).reshape(1, 1, 3, 1)
            self.assertAlmostEqual(reduce(image(values))[0]["StdDev"], np.std([0, 1, 2]), 9)

    def test_huge_and_tiny_doubles(self):
        values = field((9, 10, 11), float)
        for scale in (1e300, 1e-300):
            self.assertAlmostEqual(
                reduce(image(values * scale))[0]["StdDev"] / scale, values.std(), 12
            )

    def test_infinities_are_values(self):
        (row,) = reduce(image(np.full((3, 4, 5, 1), np.inf, np.float32)))
        self.assertEqual(
            (row["Count"], row["Sum"], row["Min"], row["MinIndex"]), (60, np.inf, np.inf, (0, 0, 0))
        )

    def test_no_values(self):
        (row,) = reduce(image(np.full((3, 4, 5, 1), np.nan)))
        self.assertEqual((row["Count"], row["Missing"], row["Sum"], row["Any"]), (0, 60, 0, 0))
        self.assertTrue(np.isnan([row[name] for name in ("Mean", "StdDev", "Min", "Max")]).all())
        self.assertEqual(reduce(model.vtkImageData()), [])

    def test_sentinels(self):
        values = field((20, 21, 22, 2))
        values[:5, :, :, 1] = -1e34
        rows = reduce(image(values))
        self.assertEqual([row["FillValues"] for row in rows], ["-1e+34"] * 2)
        self.assertEqual(
            (rows[1]["Missing"], rows[1]["Min"]), (5 * 21 * 22, values[5:, :, :, 1].min())
        )
        self.assertEqual(reduce(image(values), AutoFill=0)[1]["Missing"], 0)

    def test_integer_sums_are_exact_or_an_error(self):
        values = np.array([2**63 - 1, 2**63 - 1, -(2**63), -(2**62), 5] * 100).reshape(1, 5, 100, 1)
        self.assertEqual(reduce(image(values[:, :1, :5]))[0]["Sum"], 2**62 + 3)
        self.assertEqual(reduce(image(values)), [])
        self.assertIn("'v', an integer result overflows 64 bits", take_messages())
        unsigned = np.array([2**63, 2**63 - 1], np.uint64).reshape(1, 1, 2, 1)
        (row,) = reduce(image(unsigned))
        self.assertEqual((row["Sum"], row["Min"], row["Max"]), (2**64 - 1, 2**63 - 1, 2**63))

    def test_bits(self):
        data, bits = grid((1, 2, 5)), vtkBitArray()
        bits.SetName("v")
        for place in range(10):
            bits.InsertNextValue(place % 3 == 1)
        data.GetPointData().AddArray(bits)
        self.assertEqual(reduce(data)[0]["Sum"], 3)

    def test_a_direction_matrix(self):
        values = np.ones((3, 4, 5, 1))
        values[2, 1, 3] = 0
        data = grid(values.shape, points={"v": values}, first=(-2, 7, 0))
        matrix = np.array([[0, -1, 0.5], [1, 0, 0], [0, 0, 2]])
        data.SetDirectionMatrix(*matrix.ravel())
        data.SetSpacing(1, -2, 3)
        (row,) = reduce(data)
        self.assertEqual(row["MinIndex"], (1, 8, 2))
        np.testing.assert_allclose(row["MinPosition"], matrix @ [1, -16, 6])
        self.assertAlmostEqual(row["Integral"], (4 * 3 * 2 - 0.5) * 6 * np.linalg.det(matrix))

    def test_blocks_that_tile_no_lattice(self):
        def ones(side, origin, spacing=1):
            return moved(image(np.ones((side, side, side, 1))), origin, spacing)

        corner = composite(ones(3, (0, 0, 0)), ones(3, (2, 0, 0)), ones(3, (0, 2, 0)))
        finer = composite(ones(3, (0, 0, 0)), ones(5, (2, 0, 0), 0.5))
        apart = composite(
            ones(3, (0, 0, 0)), ones(3, (9, 0, 0)), support.output(support.simple.Sphere())
        )
        for data, count, volume in ((corner, 63, 24), (finer, 143, 16), (apart, 54, 16)):
            (row,) = reduce(data)
            self.assertEqual((row["Count"], row["Missing"], row["Integral"]), (count, 0, volume))
            for name in ("VolumeScan", "VolumeProjection"):
                support.output(run(name, data))
                self.assertIn("do not tile one lattice", take_messages())

    def test_blocks_that_overlap_count_in_full(self):
        first, second = field((3, 4, 5)), field((3, 4, 5), seed=1) + 9
        for shift in (0, 2):
            data = composite(image(first), moved(image(second), (shift, 0, 0)))
            (row,) = reduce(data)
            self.assertEqual((row["Count"], row["Max"]), (120, second.max()))
            self.assertIn("overlap", row["Note"])
            support.output(run("VolumeScan", data))
            self.assertIn("do not tile one lattice", take_messages())

    def test_ghosts_that_no_block_owns_count(self):
        flags = np.zeros((4, 4, 4, 1), np.uint8)
        flags[2] = 1
        data = grid((5, 5, 5), cells={"v": np.ones(flags.shape), "vtkGhostType": flags})
        self.assertEqual(reduce(data, on_cells=True)[0]["Sum"], 64)

    def test_curvilinear_blocks_whose_axes_differ(self):
        blocks = []
        for shift, order in ((0, [2, 1, 0]), (3, [0, 2, 1])):
            places = np.moveaxis(np.indices((4, 4, 4)), 0, -1)[..., order] + [shift, 0, 0.0]
            block = grid((4, 4, 4), model.vtkStructuredGrid, {"v": places[..., :1].copy()})
            block.SetPoints(vtkPoints())
            block.GetPoints().SetData(vtk_array("", places))
            blocks.append(block)
        (row,) = reduce(composite(*blocks))
        self.assertEqual((row["Count"], row["Sum"], row["MaxPosition"][0]), (7 * 16, 21 * 16, 6))

    def test_amr_counts_covered_cells_once(self):
        amr = model.vtkOverlappingAMR()
        amr.Initialize(2, [1, 1])
        amr.SetOrigin([0, 0, 0])
        amr.SetGridDescription(8)
        for level, (first, spacing) in enumerate(((0, 1.0), (2, 0.5))):
            block = model.vtkUniformGrid()
            block.ShallowCopy(
                grid(
                    (5, 5, 5),
                    points={"v": np.ones((125, 1))},
                    cells={"v": np.full((64, 1), level + 1.0)},
                )
            )
            amr.SetSpacing(level, [spacing] * 3)
            amr.SetAMRBox(level, 0, model.vtkAMRBox([first] * 3, [first + 3] * 3))
            amr.SetDataSet(level, 0, moved(block, [first * spacing] * 3, spacing))
        (row,) = reduce(amr, on_cells=True)
        self.assertEqual((row["Count"], row["Missing"], row["Integral"]), (56 + 64, 0, 56 + 16))
        (row,) = reduce(amr)
        self.assertEqual(row["Count"], 125 - 27 + 125)
        self.assertIn("AMR", row["Note"])

    def test_errors(self):
        data = image(field((3, 4, 5)))
        for properties, message in (
            ({"array": "w"}, "Array names 'w', but the input has no such numeric point array"),
            ({"on_cells": True}, "names the cell array 'v', but that lies on the points"),
            ({"Range": [2, 1]}, "Range is [2, 1]"),
            ({"FillValues": list(range(40))}, "FillValues lists more than 22"),
        ):
            self.assertEqual(reduce(data, **properties), [])
            self.assertIn(message, take_messages())
        cloud = model.vtkPolyData()
        cloud.SetPoints(vtkPoints())
        cloud.GetPoints().InsertNextPoint(0, 0, 0)
        cloud.GetPointData().AddArray(vtk_array("v", np.ones((1, 1))))
        self.assertEqual(reduce(composite(data, cloud)), [])
        self.assertIn("also on a vtkPolyData", take_messages())

    def test_the_default_array_beside_one_without_a_name(self):
        data = image(field((3, 4, 5)))
        data.GetPointData().SetScalars(vtk_array(None, field((3, 4, 5))))
        scanned = support.simple.VolumeScan(Input=support.source(data))
        self.assertEqual(support.point_array(scanned, "Result").GetNumberOfTuples(), 60)
        self.assertEqual(
            support.rows_of(support.simple.VolumeReduce(Input=support.source(data)))[0]["Array"],
            "v",
        )

    def test_the_default_array_is_the_inputs_own(self):
        wavelet = support.simple.Wavelet()
        support.simple.VolumeProjection(Input=wavelet).UpdatePipeline()
        self.assertEqual(
            support.rows_of(support.simple.VolumeReduce(Input=wavelet))[0]["Array"], "RTData"
        )
        twice = support.simple.Calculator(
            Input=wavelet, ResultArrayName="twice", Function="2*RTData"
        )
        self.assertEqual(
            support.rows_of(support.simple.VolumeReduce(Input=twice))[0]["Array"], "twice"
        )

    def test_fetching(self):
        table = support.simple.servermanager.Fetch(
            support.simple.VolumeReduce(Input=support.simple.Wavelet())
        )
        self.assertEqual(table.GetColumnByName("Count").GetValue(0), 9261)
        self.assertEqual(table.GetColumnByName("All").GetValue(0), 1)


support.main()
