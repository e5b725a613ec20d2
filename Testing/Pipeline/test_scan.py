"""VolumeScan against NumPy."""

import cases
import numpy as np
import reference
import support
from cases import Case, result_of, run
from support import field, grid, image, simple, take_messages
from vtkmodules import vtkCommonDataModel as model

OPERATIONS = ("Sum", "Product", "Min", "Max", "Integral", "Sum Product")
REFUSED = (("Integral", "Flat"), ("Sum Product", "XYZ"))


def scan(data, **properties):
    return run("VolumeScan", data, **properties)


def factors(random, shape, dtype):
    """Whose products stay small."""
    if dtype.kind == "f":
        return random.choice([-1, 1], shape) * np.exp(random.normal(0, 0.02, shape))
    values = random.choice([1, -1 if dtype.kind == "i" else 1], shape)
    values.flat[random.integers(values.size, size=20)] = 3
    values.flat[random.integers(values.size)] = 0
    return values


def recurrence(x, w, **properties):
    data = grid(x.shape, points={"v": x, "w": w})
    return result_of(scan(data, Operation="Sum Product", WeightArray=["POINTS", "w"], **properties))


class Scan(support.TestCase):
    def check(self, case, axis, operation):
        options = {"exclusive": case.choose((0, 0, 1)), "reverse": case.choose((0, 1))}
        properties = {name.title(): value for name, value in options.items()}
        options |= {"coordinates": case.coordinates, "on_cells": case.on_cells}
        missing = case.missing
        if operation == "Sum Product":
            shape = (*case.values.shape[:3], case.choose((1, case.values.shape[3])))
            weights = case.random.uniform(0, 1.2, shape).astype(case.choose(("f4", "f8", "u1")))
            weights[case.random.random(shape) < 0.05 * bool(case.fills)] = cases.FILL
            case.arrays["w"] = options["weights"] = weights
            missing = missing | np.isin(weights, case.fills)
            properties["WeightArray"] = ["CELLS" if case.on_cells else "POINTS", "w"]
        expected = reference.scan(case.values, missing, axis, operation, **options)
        scale = 10 * reference.scan(
            cases.magnitudes(case.values), missing, axis, operation, **options
        )
        if operation in ("Min", "Max"):
            scale[:] = 0
        dtype = reference.result_type(operation, case.dtype)
        collides = (
            dtype.kind != "f"
            and operation in ("Sum", "Product")
            and np.isin(case.values, case.fills).any()
            and np.isin(expected[~missing], case.fills).any()
        )

        output = support.output(
            case.run("VolumeScan", Axis=axis, Operation=operation, **properties)
        )
        for block, box in zip(cases.blocks_of(output), case.boxes, strict=True):
            found, gaps = cases.values_of(block, case.on_cells), missing[box]
            self.assertEqual((found.dtype, found.shape), (dtype, gaps.shape))
            cases.assert_close(found[~gaps], expected[box][~gaps], scale[box][~gaps], dtype)
            marks = np.iinfo(dtype).max if collides else case.values[box][gaps]
            np.testing.assert_array_equal(found[gaps], np.nan if dtype.kind == "f" else marks)

    def check_any(self, seed, **options):
        operation, axis = OPERATIONS[seed % 6], ("X", "Y", "Z", "XYZ", "Flat")[seed % 5]
        axis = "Y" if (operation, axis) in REFUSED else axis
        kinds = ("image", "rectilinear", "curvilinear")[: 3 - (operation == "Integral")]
        case = Case(seed, kinds, factors if operation == "Product" else None, **options)
        if axis != "Flat" or case.values[..., 0].size < 4000:
            with self.subTest(f"{seed}: {case}, {operation} along {axis}"):
                self.check(case, axis, operation)

    def test_random_volumes(self):
        for seed in range(300):
            self.check_any(seed)

    def test_volumes_of_many_tiles(self):
        for seed in range(30):
            self.check_any(seed, shape=((50, 45, 47), (300, 1, 350), (9, 1500, 7))[seed // 10])

    def test_long_lines(self):
        values = np.random.default_rng(1).integers(-999, 999, (3, 5, 100003, 1)).astype(np.int16)
        for axis, turned in (("X", values), ("Z", values.swapaxes(0, 2).copy())):
            self.assert_same_bits(
                result_of(scan(image(turned), Axis=axis)), turned.cumsum(reference.AXES[axis])
            )
        flat = result_of(scan(support.compress(image(np.abs(values))), Axis="Flat", Reverse=1))
        self.assert_same_bits(flat, np.abs(values).ravel()[::-1].cumsum()[::-1].copy())

    def test_an_integral_ends_at_the_projection(self):
        values = field((7, 8, 9), float)
        data = grid(values.shape, model.vtkRectilinearGrid, {"v": values})
        trapezoid = getattr(np, "trapezoid", None) or np.trapz  # before NumPy 2
        expected = trapezoid(values, support.vtk_to_numpy(data.GetZCoordinates()), axis=0)
        for name in ("VolumeScan", "VolumeProjection"):
            np.testing.assert_allclose(
                result_of(run(name, data, Operation="Integral"))[-1], expected
            )

    def test_recurrences_that_vanish_or_overflow(self):
        runs = [(0.5, 3000, 1), (2, 900, 0), (0, 10, 1), (2, 3000, 1), (0.5, 3000, 1), (0, 1, 0)]
        runs += [(3, 5000, 0), (1, 1, 1), (0.5, 1500, 0), (2, 1500, 0), (0.9, 150000, 1)]
        w, x = (
            np.repeat([each[i] for each in runs], [each[1] for each in runs]) * 1.0 for i in (0, 2)
        )
        for start in (0, 17000):
            expected, y = [], 0.0
            for value, weight in zip(x[start:].tolist(), w[start:].tolist(), strict=True):
                y = value + (weight * y if weight else 0)
                expected.append(y)
            found = recurrence(
                x[start:].reshape(1, 1, -1, 1), w[start:].reshape(1, 1, -1, 1), Axis="X"
            )
            np.testing.assert_allclose(found.ravel(), expected, 1e-12)

    def test_products_that_vanish_or_overflow(self):
        values = np.repeat([0.5, 2, 1, 2, 0.5], [1000, 2000, 150000, 100, 1000]).reshape(
            1, 1, -1, 1
        )
        with np.errstate(over="ignore"):
            expected = values.cumprod(2)
        self.assert_same_bits(
            result_of(scan(image(values), Axis="X", Operation="Product")), expected
        )

    def test_infinities_meet_across_axes(self):
        values = np.ones((4, 4, 4, 1))
        values[1, 1, 1], values[2, 1, 1] = np.inf, -np.inf
        with np.errstate(invalid="ignore"):
            expected = values.cumsum(0).cumsum(1).cumsum(2)
        np.testing.assert_array_equal(result_of(scan(image(values), Axis="XYZ")), expected)

    def test_sentinels(self):
        values = field((9, 10, 11), float)
        land = values > 0.5
        expected = np.where(land, np.nan, np.where(land, 0, values).cumsum(0))
        np.testing.assert_allclose(result_of(scan(image(np.where(land, -1e34, values)))), expected)

    def test_the_rest_passes_through(self):
        data = grid((4, 5, 6), points={"v": field((4, 5, 6, 2))}, cells={"c": field((3, 4, 5))})
        data.GetPointData().SetActiveScalars("v")
        data.GetPointData().GetArray("v").SetComponentName(1, "north")
        proxy = scan(data, ResultName="total")
        points = support.output(proxy).GetPointData()
        self.assertIs(points.GetScalars(), data.GetPointData().GetArray("v"))
        self.assertEqual(points.GetArray("total").GetComponentName(1), "north")
        found = result_of(proxy, name="total")[..., 1]
        self.assertEqual(proxy.PointData["total"].GetRange(1), (found.min(), found.max()))
        self.assertEqual(
            (proxy.CellData.keys(), data.GetPointData().GetNumberOfArrays()), (["c"], 1)
        )

    def test_a_later_subset_changes_nothing(self):
        whole = result_of(scan(simple.Wavelet(), array="RTData", Axis="XYZ"))
        later = scan(simple.Wavelet(), array="RTData", Axis="XYZ")
        part = simple.ExtractSubset(Input=later, VOI=[2, 5, -3, 3, 4, 4])
        self.assert_same_bits(result_of(part), whole[14:15, 7:14, 12:16].copy())

    def test_integers_that_overflow(self):
        def line(*values):
            return image(np.array(values).reshape(-1, 1, 1, 1))

        fits = result_of(scan(line(2**62, 2**62 - 1, 1), Exclusive=1))
        self.assertEqual(fits.ravel().tolist(), [0, 2**62, 2**63 - 1])
        fits = result_of(scan(line(-(2**32), 2**31, 0, 2**62, 2**62), Operation="Product"))
        self.assertEqual(fits.ravel().tolist(), [-(2**32), -(2**63), 0, 0, 0])
        for data, operation in (
            (line(2**62, 2**62, -5), "Sum"),
            (line(2**32, 2**31, 0), "Product"),
        ):
            self.assertEqual(support.output(scan(data, Operation=operation)).GetNumberOfPoints(), 0)
            self.assertIn("'v', an integer result overflows 64 bits", take_messages())

    def test_errors(self):
        shape = (3, 4, 5)
        points = {"v": field(shape), "pair": field((*shape, 2)), "short": field((1, 1, 7))}
        data = grid(shape, points=points, cells={"c": field((2, 3, 4))})
        for properties, message in (
            (
                {"WeightArray": ["CELLS", "c"]},
                "WeightArray 'c' is a cell array, but 'v' is a point array",
            ),
            ({"WeightArray": ["POINTS", "pair"]}, "WeightArray 'pair' has 2 components"),
            (
                {"WeightArray": ["POINTS", "short"]},
                "'short' has 7 tuples, but its grid has 60 points",
            ),
            (
                {"WeightArray": ["POINTS", "c"]},
                "names the point array 'c', but that lies on the cells",
            ),
            ({}, "WeightArray must be set"),
            ({"Axis": "XYZ"}, "Axis must not be 'XYZ'"),
            ({"Operation": "Integral", "Axis": "Flat"}, "needs a spacing"),
        ):
            proxy = scan(data, **{"Operation": "Sum Product", **properties})
            self.assertEqual(support.output(proxy).GetNumberOfPoints(), 0)
            self.assertIn(message, take_messages())


support.main()
