"""The compressed array as a vtkDataArray."""

import numpy as np
import support
from libzfp import LibZfp
from support import compress, decompress, field, image, output, point_array, vtk_to_numpy


def ranges(array):
    components = range(-1, array.GetNumberOfComponents())
    return [
        (array.GetRange(component), array.GetFiniteRange(component)) for component in components
    ]


class OnDemand(support.TestCase):
    def test_ranges_and_information_do_not_expand(self):
        for values in (
            field((40, 40, 40)),
            field((40, 40, 40, 3)),
            1e200 * field((40, 40, 40, 2), np.float64),
        ):
            compressed = compress(image(values), Rate=4)
            plain = decompress(compressed)
            by_vtk = ranges(
                support.vtk_array("v", vtk_to_numpy(point_array(plain)).reshape(values.shape))
            )
            np.testing.assert_array_equal(ranges(point_array(compressed)), by_vtk)
            np.testing.assert_array_equal(ranges(point_array(plain)), by_vtk)
            self.assertEqual(
                compressed.PointData["v"].GetRange(0), plain.PointData["v"].GetRange(0)
            )
            self.assertEqual(point_array(compressed).GetActualMemorySize(), -(-values.size // 2048))

    def test_ranges_leave_out_what_a_ghost_array_hides(self):
        values = field((130, 100, 100))
        compressed = compress(image(values))
        decoded = vtk_to_numpy(point_array(decompress(compressed)))
        for hidden in (decoded > 9, decoded > 0.5, np.arange(decoded.size) < 1000000):
            data = output(compressed).NewInstance()
            data.ShallowCopy(output(compressed))
            data.GetPointData().AddArray(
                support.vtk_array("vtkGhostType", 2 * hidden.astype(np.uint8)[:, None])
            )
            found = [0, 0]
            data.GetPointData().GetRange("v", found, 0)
            self.assertEqual(found, [decoded[~hidden].min(), decoded[~hidden].max()])
        self.assertLess(1024 * point_array(compressed).GetActualMemorySize(), 0.3 * values.nbytes)

    def test_one_value_expands_one_slab(self):
        for shape in (
            (201, 150, 151, 2),
            (1, 3001, 2999, 1),
            (9000001, 1, 1, 1),
            (3001, 2999, 1, 1),
        ):
            values = field(shape)
            compressed = compress(image(values), Rate=4)
            expected = vtk_to_numpy(point_array(decompress(compressed))).reshape(-1, shape[-1])
            array = point_array(compressed)
            self.assertEqual(
                array.GetTuple(len(expected) // 2), tuple(expected[len(expected) // 2])
            )
            self.assertLess(1024 * array.GetActualMemorySize(), 0.3 * values.nbytes)
            for index in (len(expected) - 1, 12345):
                self.assertEqual(array.GetTuple(index), tuple(expected[index]))
            self.assert_same_bits(array, expected)

    def test_numpy_writes_are_what_counts_afterwards(self):
        compressed = compress(image(field((12, 12, 12))))
        values = vtk_to_numpy(point_array(compressed))
        values[100] = 77
        point_array(compressed).Modified()
        self.assertEqual(point_array(compressed).GetRange()[1], 77)
        plain = point_array(decompress(compressed))
        self.assert_same_bits(plain, values)
        self.assertEqual(plain.GetRange(), (values.min(), 77))
        vtk_to_numpy(plain)[5] = np.inf
        plain.Modified()
        self.assertEqual((plain.GetRange()[1], plain.GetFiniteRange()[1]), (np.inf, 77))
        expected = LibZfp().round_trip(values.reshape(12, 12, 12, 1), 8)[0]
        self.assert_same_bits(point_array(compress(compressed)), expected)

    def test_writes_through_vtk(self):
        values = field((6, 6, 6, 2))
        expected = LibZfp().round_trip(values, 8)[0].reshape(-1, 2)
        array = point_array(compress(image(values)))
        array.SetComponent(5, 1, 99)
        array.InsertNextTuple2(-50, 3)
        expected[5, 1] = 99
        self.assert_same_bits(array, np.vstack([expected, np.float32([-50, 3])]))
        self.assertEqual((array.GetRange(0)[0], array.GetRange(1)[1]), (-50, 99))

        shortened = point_array(compress(image(values)))
        shortened.SetNumberOfTuples(3)
        self.assertEqual(shortened.GetRange(0), (expected[:3, 0].min(), expected[:3, 0].max()))
        shortened.Initialize()
        self.assertEqual((shortened.GetNumberOfTuples(), shortened.GetActualMemorySize()), (0, 0))

    def test_copies_are_plain(self):
        compressed = compress(image(field((6, 6, 6, 2), np.float64)))
        copy = output(compressed).NewInstance()
        copy.DeepCopy(output(compressed))
        array = copy.GetPointData().GetArray("v")
        self.assertEqual(array.GetClassName(), "vtkDoubleArray")
        self.assert_same_bits(array, vtk_to_numpy(point_array(decompress(compressed))))


support.main()
