"""What the tests of the Python package share. Import this first: it skips a Python that lacks the
package's requirements."""

import importlib.util
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

if not all(map(importlib.util.find_spec, ("h5py", "xarray"))):
    print(f"skipped: {sys.executable} lacks h5py or xarray")
    sys.exit(77)

import numpy as np
import xarray

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "Testing/Samples"
FILES = Path(os.environ["VOLUMEKERNELS_TEST_FILES"])
KINDS = ("PointData", "CellData")


def path_of(name):
    return FILES / f"{name}.vkh5"


def open_dataset(name, **options):
    path = name if isinstance(name, Path) else path_of(name)
    return xarray.open_dataset(path, engine="volumekernels", **options)


def steps_of(name):
    """Returns what the plugin reads from a file."""
    return pickle.loads(path_of(name).with_suffix(".pickle").read_bytes())


def recorded_names():
    names = sorted(path.stem for path in FILES.glob("*.pickle"))
    assert len(names) > 25, names
    return names


def as_stored(values, points):
    """Leaves out the axes that the format leaves out."""
    flat = [axis for axis in range(3) if points[axis] == 1][: 2 if max(points) == 1 else 3]
    return values.squeeze((*flat, *[3] * (values.shape[3] == 1)))


def recorded_arrays(name):
    """Yields the path of each array of a file, and the plugin's values."""
    steps = steps_of(name)
    for number, grids in enumerate(steps):
        root = f"Steps/{number}" if len(steps) > 1 else "VTKHDF"
        for group, grid in grids.items():
            for kind in KINDS:
                for array, values in grid[kind].items():
                    link = array.replace("%", "%25").replace("/", "%2F")
                    path = "/".join(filter(None, (root, group, kind, link)))
                    yield path, as_stored(values, grid["points"])


def bytes_read():
    return int(Path("/proc/self/io").read_text().split()[1])


class TestCase(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="é, % ")))

    def copy_of(self, name):
        return Path(shutil.copy(path_of(name), self.folder))

    def assert_same_bits(self, values, expected):
        values = np.asarray(values)
        self.assertEqual((values.dtype, values.shape), (expected.dtype, expected.shape))
        self.assertTrue(values.tobytes() == expected.tobytes(), "the values differ")

    def run_alone(self, *command, **environment):
        """Runs a program that finds HDF5 filters only where `environment` says."""
        return subprocess.run(
            command,
            env={"PATH": os.environ["PATH"], "HDF5_PLUGIN_PATH": str(self.folder)} | environment,
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=120,
        )
