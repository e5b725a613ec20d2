"""volumekernels.Array gives the plugin's values, and reads no more than it needs."""

import tracemalloc
import unittest

import reading  # isort: skip
import h5py
import numpy as np
import volumekernels
from reading import path_of, recorded_arrays
from volumekernels import Array, open_file


def random_index(random, shape):
    listed = random.integers(len(shape) + 1)

    def on_axis(axis, length):
        if axis == listed:
            return random.integers(-length, length, random.integers(6)).tolist()
        first, end = random.integers(-length - 2, length + 2, 2).tolist()
        step = int(random.choice([1, 1, 3, 65, -1, -7]))
        ordered = sorted([first % length, end % length], reverse=step < 0)
        choices = [slice(None), slice(first, end, step), slice(*ordered, step), first % length]
        return choices[random.integers(4)]

    return tuple(on_axis(axis, length) for axis, length in enumerate(shape))


def on_own_axes(values, index):
    for axis, item in reversed(list(enumerate(index))):
        values = values[(slice(None),) * axis + (item,)]
    return values


class Arrays(reading.TestCase):
    def test_every_form_whole_and_in_parts(self):
        random = np.random.default_rng(0)
        for name in reading.recorded_names():
            with open_file(path_of(name)) as file:
                for path, expected in recorded_arrays(name):
                    array = Array(file[path])
                    indices = [random_index(random, expected.shape) for _ in range(6)]
                    for index in [(), *indices]:
                        with self.subTest(file=name, array=path, index=index):
                            self.assert_same_bits(array[index], on_own_axes(expected, index))

    def test_the_files_of_every_release(self):
        checked = set()

        def check(path, node):
            if path.endswith(" expected"):
                grid, link = node.parent.parent, path.split("/")[-1].removesuffix(" expected")
                kind = "PointData" if f"PointData/{link}" in grid else "CellData"
                with self.subTest(file=node.file.filename, array=path):
                    self.assert_same_bits(np.ravel(Array(grid[kind][link])), node[...])
                checked.add(node.file.filename)

        samples = list(reading.SAMPLES.glob("v[12]_*.vkh5"))
        for sample in samples:
            with open_file(sample) as file:
                file.visititems(check)
        self.assertGreaterEqual(len(checked), 10)

    def test_threads_do_not_wait_for_the_lock_of_h5py(self):
        path, expected = next(recorded_arrays("volume"))
        with open_file(path_of("volume")) as file:
            found = file.visititems(lambda at, node: [Array(node)[...]] if at == path else None)
        self.assert_same_bits(found[0], expected)

    def test_geometry_and_field_data(self):
        with open_file(path_of("curvilinear")) as file:
            expected = reading.steps_of("curvilinear")[0][""]["places"]
            self.assert_same_bits(Array(file["VTKHDF/Points"]), expected)
        with open_file(path_of("labelled")) as file:
            self.assertEqual(list(Array(file["VTKHDF/FieldData/Authors"])[:]), ["Åsa", "", "NaN"])
            self.assertEqual(Array(file["VTKHDF/FieldData/Nothing"])[:].shape, (0,))
            self.assertEqual(Array(file["VTKHDF/PointData/Density"]).fill_values, (-999, -888))

    def test_only_the_touched_chunks_are_read(self):
        with open_file(path_of("line")) as file:
            for mode in ("default", "rate", "plain"):
                dataset = file[f"VTKHDF/PointData/smooth {mode}"]
                array, before = Array(dataset), reading.bytes_read()
                array[-1]
                self.assertLess(reading.bytes_read() - before, 0.6 * dataset.id.get_storage_size())

    def test_a_vast_grid_costs_only_what_is_asked_for(self):
        tracemalloc.start()
        self.addCleanup(tracemalloc.stop)
        with open_file(path_of("vast")) as file:
            count = Array(file["VTKHDF/Volume/CellData/Count"])
            self.assertGreater(count.size, 1e18)
            (z, y, x), values = count.active_voxels()
            self.assertEqual(values.tolist(), [1, 1, 2])
            self.assertEqual((x - x[0]).tolist(), [0, 1_000_000, 500_005])
            self.assertEqual(count[z[2], y[2], x[2] - 1 : x[2] + 2].tolist(), [0, 2, 0])
            self.assertEqual(count[z[0], y[0], x[0] :: 500_000].tolist(), [1, 0, 1])
            self.assertEqual(count[z[0], y[0], x].tolist(), [1, 1, 0])
            self.assertEqual(count[:, :, :0].size, 0)
        self.assertLess(tracemalloc.get_traced_memory()[1], 4 << 20)

    def test_active_voxels(self):
        names = [name for name in reading.recorded_names() if "sparse" in name]
        for name in names:
            with open_file(path_of(name)) as file:
                for path, expected in recorded_arrays(name):
                    with self.subTest(file=name, array=path):
                        indices, values = Array(file[path]).active_voxels()
                        self.assert_same_bits(values, expected[indices])
                        is_active = np.zeros(expected.shape[: len(indices)], bool)
                        is_active[indices] = True
                        self.assertEqual(is_active.sum(), len(values))
                        self.assertEqual(len(np.unique(expected[~is_active])), 1)

    def test_wrong_uses_are_named(self):
        with h5py.File(path_of("image")) as file:
            array = volumekernels.Array(file["VTKHDF/PointData/v"])
            for index in (6, -7, [0, 6], (0, 0, 0, 0, 0), 1.5, ([0], [0]), None, [True]):
                with self.subTest(index), self.assertRaises(IndexError):
                    array[index]
            self.assertEqual(array[..., np.array([True, False, True])].shape, (6, 7, 9, 2))
            self.assertRaisesRegex(ValueError, "not sparse", array.active_voxels)
            self.assertRaisesRegex(ValueError, "not an array", Array, file["VTKHDF/PointData"])
        self.assertRaisesRegex(ValueError, "has been closed", np.asarray, array)
        with h5py.File(path_of("series default")) as file:
            self.assertRaisesRegex(
                ValueError, "/Steps/0/PointData/v", Array, file["VTKHDF/PointData/v"]
            )


unittest.main()
