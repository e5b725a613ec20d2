"""h5py and h5dump read compressed datasets through the HDF5 filters, and fail plainly without."""

import importlib.util
import pickle
import shutil
import sys
import unittest
from pathlib import Path

import reading  # isort: skip
import h5py
import numpy as np
import volumekernels
from reading import path_of, recorded_arrays

READ = """
import h5py, pickle, sys
{}
paths = pickle.load(open("paths", "rb"))
pickle.dump([h5py.File(file)[array][...] for file, array in paths], open("values", "wb"))
"""
OURS = {"HDF5_PLUGIN_PATH": volumekernels.PLUGIN_PATH}
HINT = "pip install the VolumeKernels repository"


def is_readable(file, path):
    """The format promises other programs the values of all arrays but sparse ones."""
    return "sparse" not in Path(file.filename).name


def filter_of(dataset):
    settings = dataset.id.get_create_plist()
    return settings.get_filter(0)[0] if settings.get_nfilters() else None


def arrays_where(test, names=None):
    found = {}
    for name in names or reading.recorded_names():
        with h5py.File(path_of(name)) as file:
            for path, values in recorded_arrays(name):
                if not path.startswith("Steps") and test(file, path):
                    found[str(path_of(name)), path] = values
    return found


class Filter(reading.TestCase):
    def read_alone(self, paths, prelude="", **environment):
        (self.folder / "paths").write_bytes(pickle.dumps(list(paths)))
        return self.run_alone(sys.executable, "-c", READ.format(prelude), **environment)

    def assert_read_alone(self, expected, prelude="", **environment):
        self.assertGreater(len(expected), 3)
        run = self.read_alone(expected, prelude, **environment)
        self.assertEqual(run.returncode, 0, run.stderr)
        found = pickle.loads((self.folder / "values").read_bytes())
        for path, values in zip(expected, found, strict=True):
            with self.subTest(path):
                self.assert_same_bits(values, expected[path])

    def test_importing_the_package_is_enough(self):
        folder = str(Path(volumekernels.__file__).parents[1])
        self.assert_read_alone(arrays_where(is_readable), "import volumekernels", PYTHONPATH=folder)

    def test_the_plugin_path_is_enough(self):
        self.assert_read_alone(arrays_where(is_readable), **OURS)

    def test_the_time_axis_of_a_series(self):
        for name in ("series default", "series rate", "series plane"):
            steps = [grids[""] for grids in reading.steps_of(name)]
            with h5py.File(path_of(name)) as file:
                for array in steps[0]["PointData"]:
                    rows = [reading.as_stored(s["PointData"][array], s["points"]) for s in steps]
                    with self.subTest(file=name, array=array):
                        self.assert_same_bits(file["VTKHDF/PointData"][array], np.stack(rows))

    def test_sparse_arrays_fail_rather_than_give_wrong_values(self):
        hidden = arrays_where(lambda file, path: not is_readable(file, path))
        self.assertGreater(len(hidden), 3)
        for (name, path), values in hidden.items():
            with self.subTest(file=name, array=path), h5py.File(name) as file:
                self.assertEqual(file[path].shape, values.shape)
                self.assertRaises(OSError, file[path].__getitem__, ...)

    def test_h5py_fails_without_the_filter(self):
        for name, array in (
            ("volume", "VTKHDF/PointData/smooth default"),
            ("volume", "VTKHDF/PointData/gaps rate"),
            ("volume", "VTKHDF/PointData/smooth rate"),
            ("tiles", "VTKHDF/Blocks/1/PointData/v"),
            ("tiles rate", "VTKHDF/Blocks/1/CellData/v"),
        ):
            with self.subTest(file=name, array=array):
                run = self.read_alone([(str(path_of(name)), array)])
                self.assertRegex(run.stderr, "OSError.*(required filter|can't find plugin)")

    @unittest.skipUnless(shutil.which("h5dump"), "there is no h5dump")
    def test_h5dump(self):
        for (name, path), expected in arrays_where(is_readable, ["volume"]).items():
            run = self.run_alone("h5dump", "-d", path, "-b", "NATIVE", "-o", "raw", name, **OURS)
            with self.subTest(path):
                self.assertEqual(run.returncode, 0, run.stderr)
                self.assert_same_bits(
                    np.fromfile(self.folder / "raw", expected.dtype), expected.ravel()
                )
        array = "VTKHDF/PointData/smooth default"
        run = self.run_alone("h5dump", "--enable-error-stack", "-d", array, path_of("volume"))
        self.assertNotEqual(run.returncode, 0)
        self.assertIn(HINT, run.stderr)

    def test_h5z_zfp_reads_pure_zfp(self):
        def is_pure(file, path):
            return filter_of(file[path]) == 32013

        expected = arrays_where(is_pure)
        modes = {path.split("/")[-1] for _, path in expected}
        self.assertLessEqual({"smooth rate", "smooth accuracy", "smooth lossless"}, modes)
        if found := list(Path("/usr/lib").glob("*/hdf5/serial/plugins/libh5zzfp.so")):
            self.assert_read_alone(expected, HDF5_PLUGIN_PATH=str(found[0].parent))
        elif importlib.util.find_spec("hdf5plugin"):
            self.assert_read_alone(expected, "import hdf5plugin")
        else:
            self.skipTest("there is no H5Z-ZFP")

    def test_writing_through_the_filter_fails(self):
        with h5py.File(self.folder / "a.h5", "w") as file, self.assertRaises((ValueError, OSError)):
            file.create_dataset("v", data=np.ones(9), compression=54859, compression_opts=(1,))

    @unittest.skipUnless(importlib.util.find_spec("hdf5plugin"), "there is no hdf5plugin")
    def test_the_zfp_encoder_of_hdf5plugin_is_not_shadowed(self):
        import hdf5plugin

        with h5py.File(self.folder / "a.h5", "w") as file:
            zfp = file.create_dataset("v", data=np.ones((16, 16)), **hdf5plugin.Zfp(rate=8))
            file.flush()
            self.assertEqual(zfp.id.get_storage_size(), 256)


unittest.main()
