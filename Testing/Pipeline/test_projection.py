"""VolumeProjection against NumPy."""

import cases
import numpy as np
import reference
import support
from cases import Case, result_of, run
from support import field, grid, image, simple, take_messages
from vtkmodules import vtkCommonDataModel as model

OPERATIONS = ("Sum", "Mean", "Integral", "Min", "Max", "ArgMin", "ArgMax", "Any", "All")


def project(data, **properties):
    return run("VolumeProjection", data, **properties)


class Projection(support.TestCase):
    def check(self, case, name, operation):
        axis = reference.AXES[name]
        bounds = [float(end) for end in np.percentile(np.nan_to_num(case.values), [5, 90])]
        lengths = reference.lengths_of(case.coordinates[axis], case.on_cells)[0]
        expected = reference.project(case.values, case.missing, axis, operation, lengths, bounds)
        scale = 3 * np.nansum(cases.magnitudes(case.values), axis, keepdims=True)
        is_empty = case.missing.all(axis, keepdims=True)
        dtype = reference.result_type(operation, case.dtype)

        output = support.output(
            case.run("VolumeProjection", Axis=name, Operation=operation, Range=bounds)
        )
        expected = expected + case.first[axis] if operation.startswith("Arg") else expected
        is_covered = np.zeros(expected.shape, bool)
        for block, box in zip(cases.blocks_of(output), case.boxes, strict=True):
            if block.GetNumberOfPoints() == 0:
                continue
            box = tuple(slice(1) if each == axis else box[each] for each in range(3))
            found, empty = cases.values_of(block, case.on_cells), is_empty[box]
            is_covered[box] = True
            self.assertEqual((found.dtype, found.shape), (dtype, empty.shape))
            cases.assert_close(found[~empty], expected[box][~empty], scale[box][~empty], dtype)
            if dtype.kind == "f":
                self.assertTrue(np.isnan(found[empty]).all())
            elif empty.all(3).any():
                hidden = cases.values_of(block, case.on_cells, cases.GHOSTS)[..., 0] > 1
                np.testing.assert_array_equal(hidden, empty.all(3))
        self.assertTrue(is_covered.all())

    def test_random_volumes(self):
        for seed in range(270):
            operation = OPERATIONS[seed % 9]
            case = Case(
                seed, ("image", "rectilinear", "curvilinear")[: 3 - (operation == "Integral")]
            )
            axis = case.choose("XYZ")
            with self.subTest(f"{seed}: {case}, {operation} along {axis}"):
                self.check(case, axis, operation)

    def test_volumes_of_many_tiles(self):
        shapes = ((70, 65, 67), (1, 2, 150001), (3, 50001, 2), (70001, 2, 3), (300, 1, 1100))
        for seed in range(15):
            case = Case(seed, shape=shapes[seed // 3])
            with self.subTest(f"{seed}: {case}"):
                self.check(case, "XYZ"[seed % 3], OPERATIONS[seed % 9])

    def test_the_grid_is_the_first_layer(self):
        for kind in (model.vtkImageData, model.vtkRectilinearGrid, model.vtkStructuredGrid):
            data = grid(
                (4, 5, 6), kind, {"v": field((4, 5, 6))}, {"c": field((3, 4, 5))}, (-2, 3, 7)
            )
            data.GetFieldData().AddArray(support.vtk_array("note", np.ones((1, 1))))
            proxy = project(data, Axis="Y", ResultName="ß sum")
            flat = support.output(proxy)
            self.assertEqual(proxy.GetDataInformation().GetExtent(), (-2, 3, 3, 3, 7, 10))
            self.assertEqual(flat.GetPoint(6 * 2 + 4), data.GetPoint(30 * 2 + 4))
            self.assertEqual((proxy.PointData.keys(), proxy.CellData.keys()), (["ß sum"], []))
            self.assertEqual(flat.GetPointData().GetScalars().GetName(), "ß sum")
            self.assertTrue(flat.GetFieldData().HasArray("note"))
            self.assertEqual(data.GetExtent(), (-2, 3, 3, 7, 7, 10))

    def test_a_later_subset_changes_nothing(self):
        whole = result_of(project(simple.Wavelet(), array="RTData", Operation="ArgMax"))
        later = project(simple.Wavelet(), array="RTData", Operation="ArgMax")
        part = simple.ExtractSubset(Input=later, VOI=[2, 5, -3, 3, -10, -10])
        self.assert_same_bits(result_of(part), whole[:, 7:14, 12:16].copy())

    def test_sentinels(self):
        values = field((9, 10, 11))
        values[:4, :5] = values[:, 0, 0] = 1e34
        expected = np.where(values == values.max(), -np.inf, values).max(0, keepdims=True)
        expected[0, 0, 0] = np.nan
        np.testing.assert_array_equal(result_of(project(image(values), Operation="Max")), expected)

    def test_integer_sums_are_exact_or_an_error(self):
        line = np.array([2**63 - 1, 2**63 - 1, -(2**63), -(2**62)]).reshape(4, 1, 1, 1)
        self.assertEqual(result_of(project(image(line))).item(), 2**62 - 2)
        self.assertEqual(
            result_of(project(image(line[:2]), Operation="Mean", AutoFill=0)).item(), 2.0**63
        )
        self.assertEqual(
            support.output(project(image(line[:2]), AutoFill=0)).GetNumberOfPoints(), 0
        )
        self.assertIn("overflows 64 bits", take_messages())

    def test_errors(self):
        curved = grid((3, 4, 5), model.vtkStructuredGrid, {"v": field((3, 4, 5))})
        for properties, message in (
            ({"Operation": "Integral"}, "a curvilinear grid has no spacing"),
            ({"ResultName": ""}, "ResultName must not be empty"),
        ):
            self.assertEqual(support.output(project(curved, **properties)).GetNumberOfPoints(), 0)
            self.assertIn(message, take_messages())


support.main()
