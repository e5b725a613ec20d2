"""Installs a build, moves the installation, and uses it. Arguments: BUILD_FOLDER PLUGIN..."""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
BUILD, *PLUGINS = sys.argv[1:]

MAIN_JOB = """
from paraview import servermanager, simple
simple.SaveData("wavelet.vkh5", simple.ZFPCompress(Input=simple.Wavelet(), ErrorBound=1e-3))
figures = servermanager.Fetch(simple.VolumeReduce(Input=simple.OpenDataFile("wavelet.vkh5")))
print("highest", figures.GetValueByName(0, "Max").ToDouble())
print(open("/proc/self/maps").read())
"""
WAVELET_RANGE = (37.3531, 276.8288)


class MovedInstallation(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory())).resolve()
        cls.prefix = cls.folder / "moved here"
        cls.output_of("cmake", "--install", BUILD, "--prefix", cls.folder / "first")
        (cls.folder / "first").rename(cls.prefix)
        cls.examples = cls.prefix / "share/doc/volumekernels/Examples"

    @classmethod
    def output_of(cls, *command, plugin_folder="lib/volumekernels"):
        run = subprocess.run(
            command,
            cwd=cls.folder,
            env=os.environ | {"PV_PLUGIN_PATH": str(cls.prefix / plugin_folder)},
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        assert run.returncode == 0, run.stdout[-4000:]
        return run.stdout

    def build_example(self, name, program):
        build = self.folder / name
        prefix = f"-DCMAKE_PREFIX_PATH={self.prefix}"
        self.output_of("cmake", "-S", self.examples / name, "-B", build, "-GNinja", prefix)
        self.output_of("cmake", "--build", build, "--target", program)
        return build / program

    def test_it_names_no_folder_that_it_came_from(self):
        texts = [path.read_text() for path in self.prefix.rglob("*.cmake")]
        texts += [self.output_of("readelf", "-d", path) for path in self.prefix.rglob("*.so")]
        self.assertGreater(len(texts), len(PLUGINS))
        for origin in (CHECKOUT, BUILD, self.folder / "first"):
            self.assertNotRegex("".join(texts), rf"(?<![\w/}}]){re.escape(str(origin))}\b")

    def test_the_main_job_runs(self):
        # Through the links that a ParaView in the same prefix would follow.
        log = self.output_of("pvpython", "--dr", "-c", MAIN_JOB, plugin_folder="bin/plugins")
        lowest, highest = WAVELET_RANGE
        found = float(re.search(r"highest (\S+)", log)[1])
        self.assertAlmostEqual(found, highest, delta=1e-3 * (highest - lowest))
        self.assertEqual(
            set(re.findall(r"/.*/VolumeKernels\w*\.so", log)),
            {f"{self.prefix}/lib/volumekernels/{name}/{name}.so" for name in PLUGINS},
        )

    def test_a_program_links_the_kernels(self):
        log = self.output_of(self.build_example("Kernels", "RoundTrip"))
        ratio, error = map(float, re.search(r"ratio (\S+), largest error (\S+)", log).groups())
        self.assertGreater(ratio, 2)
        self.assertLessEqual(error, 1e-3)

    @unittest.skipUnless(
        os.environ["VOLUMEKERNELS_HAS_CATALYST"] == "1", "ParaView has no Catalyst"
    )
    def test_a_simulation_links_the_plugin(self):
        simulation = self.build_example("Simulation", "SimulationCpu")
        log = self.output_of(simulation, self.examples / "Simulation/pipeline.py", "2", "16")
        self.assertEqual(len(re.findall(r"sum \S+, highest", log)), 2, log)
        self.assertEqual(len(list(self.folder.glob("datasets/*.vkh5"))), 2)


unittest.main(argv=sys.argv[:1], verbosity=2)
