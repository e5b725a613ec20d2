"""The example simulation, in situ."""

import os
import re
import subprocess
from pathlib import Path

import files
import numpy as np
import support
from support import simple

SIMULATION = Path(os.environ["VOLUMEKERNELS_SIMULATIONS"], f"Simulation{support.BACKEND.title()}")
SCRIPT = files.EXAMPLES / "Simulation" / "pipeline.py"
SIDE = 30

# As File > Save Catalyst State writes it, but for the comments.
FROM_THE_GUI = f"""
import paraview
paraview.compatibility.major = {simple.GetParaViewVersion().major}
paraview.compatibility.minor = {simple.GetParaViewVersion().minor}
from paraview.simple import *
grid = XMLPartitionedDatasetReader(registrationName='grid', FileName=['/no/such/file.vtpd'])
toSparseBlocks1 = ToSparseBlocks(registrationName='ToSparseBlocks1', Input=grid)
toSparseBlocks1.AutoBackground = 0
toSparseBlocks1.Tolerance = 0.1
vKH51 = CreateExtractor('VKH5', OutputPort(toSparseBlocks1,1), registrationName='VKH51')
vKH51.Trigger = 'TimeStep'
vKH51.Trigger.Frequency = 2
vKH51.Writer.FileName = 'boxes_{{timestep:06d}}.vkh5'
SetActiveSource(vKH51)
from paraview import catalyst
options = catalyst.Options()
options.GlobalTrigger = 'TimeStep'
options.CatalystLiveTrigger = 'TimeStep'
"""

FAILING_ONCE = """
from paraview import catalyst, simple
compressed = simple.ZFPCompress(Input=simple.TrivialProducer(registrationName="grid"))
simple.CreateExtractor("VKH5", compressed).Writer.FileName = "{timestep:d}.vkh5"
options = catalyst.Options()
def catalyst_execute(info):
    compressed.ErrorBound = -1 if info.timestep == 1 else 1e-3
"""

APPENDING = """
from paraview import catalyst, simple
grid = simple.TrivialProducer(registrationName="grid")
compressed = simple.ZFPCompress(Input=grid, Mode="Fixed Rate", Rate=16)
writer = simple.CreateExtractor("VKH5", compressed).Writer
writer.FileName, writer.Append = "run.vkh5", 1
options = catalyst.Options()
"""

WATCHING_MEMORY = """
import re
from paraview import catalyst, simple
grid = simple.TrivialProducer(registrationName="grid")
scan = simple.VolumeScan(Input=grid)
compressed = simple.ZFPCompress(Input=scan)
ends = [simple.VolumeReduce(Input=compressed), simple.ToSparseBlocks(Input=grid)]
options = catalyst.Options()
def catalyst_execute(info):
    for end in ends:
        end.UpdatePipeline(info.time)
    print("resident", re.search(r"VmRSS:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def densities(steps):
    index = np.arange(SIDE)
    factor = np.exp(-20 * (index / (SIDE - 1) - 0.4) ** 2) * (0.8 + 0.1 * np.sin(0.7 * index))
    density = (factor * factor[:, None] * factor[:, None, None]).astype(np.float32)
    for _ in range(steps):
        density = density + np.float32(0.125) * density * (1 - density)
        yield density


class Catalyst(files.TestCase):
    def simulate(self, script, ranks, steps, side=SIDE, fails=False):
        if isinstance(script, str):
            (self.folder / "script.py").write_text(script)
            script = self.folder / "script.py"
        command = ["mpiexec", "-n", str(ranks), SIMULATION, script, str(steps), str(side)]
        run = subprocess.run(
            command,
            cwd=self.folder,
            env=support.environment_for_mpiexec(),
            text=True,
            capture_output=True,  # In one pipe, the two streams would cut each other's lines.
            timeout=200,
        )
        printed = run.stdout + run.stderr
        self.assertEqual(run.returncode, 0, printed[-2000:])
        # Without Conduit, ParaView says at each step that it cannot steer. Open MPI 5 may cut that.
        log = re.sub(r"(\x1b\[\d+m)*\( *[\d.]+s\) .*cannot use st(eering.*\n)?", "", printed)
        if not fails:
            self.assertEqual(re.findall(r".*(?:ERR\||WARN\||Traceback).*", log)[:3], [])
        return log

    def test_steps_are_logged_and_open_as_a_series(self):
        saved = []
        for ranks in (1, 4):
            log = self.simulate(SCRIPT, ranks, 3)
            figures = re.findall(r"sum (\S+), highest ([\d.]+)", log)
            series = files.open_file(sorted((self.folder / "datasets").iterdir()))
            self.assertEqual(list(series.TimestepValues), [0, 0.5, 1])
            for step, (density, (total, highest)) in enumerate(
                zip(densities(3), figures, strict=True)
            ):
                self.assertAlmostEqual(float(total) / density.sum(dtype=float), 1, 6)
                self.assertAlmostEqual(float(highest), density.max(), 6)
                data, whole = support.output(series, time=step / 2), np.full_like(density, np.nan)
                self.assertEqual(data.GetNumberOfPartitions(), ranks)
                for piece in map(data.GetPartition, range(ranks)):
                    shape, array = piece.GetDimensions()[::-1], piece.GetPointData().GetScalars()
                    box = tuple(
                        slice(int(first), int(first) + count)
                        for first, count in zip(piece.GetOrigin()[::-1], shape, strict=True)
                    )
                    self.assertTrue(support.is_compressed(array))
                    whole[box] = support.vtk_to_numpy(array).reshape(shape)
                self.assertLess(np.abs(whole - density).max(), 1e-3 * density.max())
                saved.append(whole)
        self.assert_same_bits(np.array(saved[:3]), np.array(saved[3:]))

    def test_a_run_that_starts_again_goes_on_with_its_series(self):
        self.simulate(APPENDING, 4, 2)
        self.assertIn("its steps reach to the time 0.5", self.simulate(APPENDING, 3, 4, fails=True))
        series = files.open_file(self.folder / "datasets" / "run.vkh5")
        self.assertEqual(list(series.TimestepValues), [0, 0.5, 1, 1.5])
        for step, density in enumerate(densities(4)):
            array = support.output(series, time=step / 2).GetPointData().GetScalars()
            np.testing.assert_allclose(support.vtk_to_numpy(array), density.ravel(), 0, 1e-4)

    def test_a_script_from_the_gui_saves_boxes(self):
        self.simulate(FROM_THE_GUI, 3, 3)
        series = files.open_file(sorted((self.folder / "datasets").iterdir()))
        self.assertEqual(list(series.TimestepValues), [0, 1])
        voxels = support.output(simple.ExtractActiveVoxels(Input=series), time=1)
        self.assertEqual(voxels.GetNumberOfPoints(), np.count_nonzero(list(densities(3))[-1] > 0.1))

    def test_a_step_that_fails_leaves_no_file(self):
        self.assertIn("ErrorBound is -1", self.simulate(FAILING_ONCE, 2, 3, fails=True))
        names = sorted(path.name for path in (self.folder / "datasets").iterdir())
        self.assertEqual(names, ["0.vkh5", "2.vkh5"])

    def test_memory_stays_flat_over_a_thousand_steps(self):
        log = self.simulate(WATCHING_MEMORY, 1, 1000, 66 if support.BACKEND == "GPU" else 24)
        kibibytes = [int(found) for found in re.findall(r"resident (\d+)", log)]
        held = [int(found) for found in re.findall(r"(\d+) on the GPU", log)]
        self.assertEqual((len(kibibytes), len(held)), (1000, 1000))
        # By step 300 the density has saturated, and the codec has every workspace that it needs.
        self.assertLess(max(kibibytes[-100:]) - max(kibibytes[300:400]), 2048)
        self.assertLessEqual(max(held[-100:]), 1.25 * max(held[300:400]))


support.main()
