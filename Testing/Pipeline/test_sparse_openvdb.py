"""Active sets and merges agree with OpenVDB's."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
import sparse_support
import support
from files import PYTHON, has_module
from sparse_support import BLOCK_SIZES, active, boxes, merged, patchy


def rows(data):
    return np.column_stack(active(data))


class OpenVdb(sparse_support.TestCase):
    def ask_openvdb(self, case):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        np.savez(folder / "case.npz", **case)
        script = Path(__file__).with_name("openvdb_reference.py")
        subprocess.run([PYTHON, script, folder / "case.npz", folder / "results.npz"], check=True)
        return dict(np.load(folder / "results.npz"))

    def test_seeded_cases(self):
        for seed in range(6):
            random = np.random.default_rng(seed)
            case = {"tolerance": (0, 45.5)[seed % 2]}
            grids = []
            for name in "ab":
                shape, first = random.integers(20, 36, 3), random.integers(-12, -6, 3)
                values = patchy(shape, seed=seed)
                case |= {name: values, f"{name} first": first}
                data = support.grid(shape, points={"v": values}, first=first)
                grids.append(
                    boxes(data, Tolerance=case["tolerance"], BlockSize=BLOCK_SIZES[seed % 3])
                )
            expected = self.ask_openvdb(case)
            np.testing.assert_array_equal(rows(grids[0]), expected["a"])
            np.testing.assert_array_equal(rows(grids[1]), expected["b"])
            for operation in ("Sum", "Max"):
                np.testing.assert_array_equal(
                    rows(merged(*grids, Operation=operation)), expected[operation]
                )

            a, b = ({tuple(row[:3]) for row in expected[name]} for name in "ab")
            self.assertTrue(a & b)
            for topology, voxels in (("Intersection", a & b), ("Difference", a - b)):
                self.assertEqual(
                    {*map(tuple, active(merged(*grids, Topology=topology))[0])}, voxels
                )


if not has_module("pyopenvdb"):
    support.skip("python3-openvdb is not installed")
support.main()
