"""The program volumekernels-archive."""

import os
import subprocess
from pathlib import Path

import files
import numpy as np
import support
from cases import blocks_of
from files import elsewhere, open_file
from support import field, grid, output, vtk_to_numpy
from test_vkh5 import with_gaps
from test_vkh5_pyramid import tiled
from vtkmodules import vtkCommonDataModel as model

PROGRAM = Path(os.environ["PV_PLUGIN_PATH"]).parent / "bin" / "volumekernels-archive"
SHAPE = (9, 10, 11)


class Archive(files.TestCase):
    def run_program(self, *arguments, status=0):
        environment = support.environment_for_mpiexec()
        del environment["PV_PLUGIN_PATH"]
        run = subprocess.run(
            [PROGRAM, *arguments, "--backend", support.BACKEND],
            cwd=self.folder,
            env=environment,
            text=True,
            capture_output=True,
            timeout=100,
        )
        self.assertEqual(run.returncode, status, run.stdout + run.stderr)
        return run.stdout + run.stderr

    def write_steps(self, count):
        (self.folder / "run").mkdir()
        (self.folder / "run" / "notes.txt").write_text("1,2\n")
        steps = [with_gaps(field(SHAPE, seed=step)) for step in range(count)]
        for step, values in enumerate(steps):
            cells = {"label": np.full((8, 9, 10, 1), step, "i2")}
            data = grid(SHAPE, model.vtkStructuredGrid, {"v": values}, cells)
            support.save_stock(str(self.folder / f"run/step_{step}.vts"), support.source(data))
        return steps

    def everything(self):
        return {path: path.is_file() and path.read_bytes() for path in self.folder.rglob("*")}

    def test_a_folder_of_steps(self):
        steps, before = self.write_steps(11), self.everything()
        settings = ["--no-relative", "--error-bound", "0.01", "--fill-values", "-1e34"]
        printed = self.run_program("run", "--output", "a.vkh5", *settings)
        self.assertRegex(printed, r"\nv +points +43.56 kB .* 0\.0(09\d*|1) ")
        for words in ("notes.txt", "Compressing step 1 of 11", "Checking step", "a.vkh5: 11 steps"):
            self.assertIn(words, printed)
        reader = open_file(self.folder / "a.vkh5")
        for step, values in enumerate(steps):
            data = output(reader, time=step)
            found = vtk_to_numpy(data.GetPointData().GetArray("v"))
            np.testing.assert_allclose(found, values.ravel(), 0, 0.01)
            self.assertEqual(data.GetCellData().GetArray("label").GetRange(), (step, step))
        (self.folder / "a.vkh5").unlink()
        self.assertEqual(self.everything(), before)

    def test_a_failure_writes_nothing(self):
        self.write_steps(3)
        self.save(support.image(field(SHAPE)), "old.vkh5")
        damaged = self.folder / "run/step_2.vts"
        damaged.write_bytes(damaged.read_bytes()[:3000])
        before = self.everything()
        for arguments, status, words in (
            (["run", "-o", "old.vkh5"], 1, "exists"),
            (["run", "-o", "old.vkh5", "--force"], 1, "Nothing was written"),
            (["old.vkh5", "-o", "./old.vkh5", "--force"], 1, "is an input too"),
            (["run", "-o", "a.vkh5", "--mode", "lossless", "--rate", "4"], 2, "no meaning"),
        ):
            self.assertIn(words, self.run_program(*arguments, status=status))
            self.assertEqual(self.everything(), before)

    def test_partitions(self):
        for step in range(2):
            partitions = model.vtkPartitionedDataSet()
            for number, block in enumerate(blocks_of(tiled(field((9, 9, 9), seed=step), 4))):
                partitions.SetPartition(number, block)
            self.save(partitions, f"{step}.vkh5")
        self.run_program(".", "-o", "a.vkh5", "--rate", "12")
        found = output(open_file(self.folder / "a.vkh5"), time=1).GetPointData().GetArray("v")
        np.testing.assert_allclose(vtk_to_numpy(found), field((9, 9, 9), seed=1).ravel(), 0, 0.05)

    def test_the_real_series_is_smaller_than_packed_netcdf(self):
        if not files.DATA:
            self.skipTest("VOLUMEKERNELS_DATA is not set")
        self.needs("netCDF4")
        program = """
            import netCDF4
            given, errors = netCDF4.Dataset(source), {}
            with netCDF4.Dataset(target, "w") as packed:
                for name in given["T"].dimensions:
                    packed.createDimension(name, len(given.dimensions[name]))
                    packed.createVariable(name, given[name].dtype, name)[:] = given[name][:]
                for name in "TZ":
                    values = np.ma.masked_equal(given[name][:].data.astype(float), -9999)
                    variable = packed.createVariable(
                        name, "i2", given[name].dimensions, "zlib", complevel=9, fill_value=-32768)
                    variable.scale_factor = step = values.ptp() / 65534
                    variable.add_offset = (values.min() + values.max()) / 2
                    variable[:], errors[name] = values, step / 2
            result = errors"""
        source, packed = Path(files.DATA, "contour.nc"), self.folder / "packed.nc"
        errors = elsewhere(program, source=str(source), target=str(packed))
        settings = [
            word
            for name, error in errors.items()
            for word in ("--array-settings", name, "error-bound", str(error))
        ]
        printed = self.run_program(source, "-o", "a.vkh5", "--no-relative", *settings)
        self.assertIn("7 steps", printed)
        self.assertIn("Left out: the variables on (lat, lon)", printed)
        sizes = (self.folder / "a.vkh5").stat().st_size, packed.stat().st_size
        self.assertLess(*sizes)
        print("bytes of the archive, and of packed NetCDF:", *sizes)


support.main()
