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

# Each file counts from its own first day, as xarray has it by default.
MONTHS = """
    import netCDF4, xarray
    months = {}
    for month, name, format in ((1, "jan.nc", "NETCDF3_64BIT"), (2, "feb.nc", "NETCDF4")):
        axes, random = ("time", "depth", "y", "x"), np.random.default_rng(month)
        values = random.normal(280, 9, (3, 4, 5, 6))
        values[:, :, 0] = np.nan
        small = random.integers(-99, 99, values.shape, np.int8)
        arrays = {"packed": values, "marked": values, "small": small}
        days = np.datetime64(f"2001-0{month}-01", "ns") + np.arange(3) * np.timedelta64(1, "D")
        data = xarray.Dataset(
            {name: (axes, each) for name, each in arrays.items()} | {"total": ((), 1.0)},
            {"time": days, "depth": ("depth", [1, 5, 20, 100.0], {"positive": "down"})})
        data.to_netcdf(f"{folder}/{name}", format=format, engine="netcdf4", encoding={
            "packed": dict(dtype="i2", scale_factor=0.01, add_offset=280, _FillValue=-32767),
            "marked": dict(missing_value=-999.0, _FillValue=None)})
        months[name] = xarray.open_dataset(f"{folder}/{name}").load()
    result = {name: np.concatenate([each[name] for each in months.values()]) for name in arrays}"""


def text_in(data, name):
    return data.GetFieldData().GetAbstractArray(name).GetValue(0)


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

    def assert_refused_for(self, cause, *inputs):
        self.assertRegex(self.run_program(*inputs, "-o", "no.vkh5", status=1), cause)
        self.assertFalse((self.folder / "no.vkh5").exists())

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
            self.assertEqual(text_in(data, "SourceFile"), f"step_{step}.vts")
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
            (["run", "-o", "nowhere/a.vkh5"], 1, "cannot write into 'nowhere'"),
            (["old.vkh5", "-o", "./old.vkh5", "--force"], 1, "is an input too"),
            (["run", "-o", "a.vkh5", "--mode", "lossless", "--rate", "4"], 2, "no meaning"),
        ):
            self.assertIn(words, self.run_program(*arguments, status=status))
            self.assertEqual(self.everything(), before)

    def test_netcdf_has_the_steps_and_values_that_xarray_gives(self):
        self.needs("netCDF4, xarray")
        expected = elsewhere(MONTHS, folder=str(self.folder))
        printed = self.run_program("jan.nc", "feb.nc", "-o", "a.vkh5", "--mode", "lossless")
        self.assertIn("Left out: total.", printed)
        reader = open_file(self.folder / "a.vkh5")
        self.assertEqual(list(reader.TimestepValues), [-31, -30, -29, 0, 1, 2])
        for step, time in enumerate(reader.TimestepValues):
            data = output(reader, time=time)
            self.assertRegex(text_in(data, "time_units"), "days since 2001-02-01")
            self.assertEqual(list(vtk_to_numpy(data.GetZCoordinates())), [1, 5, 20, 100])
            for name, values in expected.items():
                found = vtk_to_numpy(data.GetPointData().GetArray(name))
                np.testing.assert_allclose(found, values[step].ravel(), 1e-6)

        whole = (self.folder / "jan.nc").read_bytes()
        (self.folder / "twin.nc").write_bytes(whole)
        (self.folder / "cut.nc").write_bytes(whole[:-40])
        self.assert_refused_for("both hold the time", "jan.nc", "twin.nc")
        self.assert_refused_for("'cut.nc': it is cut short", "cut.nc")
        self.run_program(
            "jan.nc", "twin.nc", "-o", "b.vkh5", "--number-steps", "--variables", "small"
        )
        reader = open_file(self.folder / "b.vkh5")
        self.assertEqual(list(reader.TimestepValues), list(range(6)))
        self.assertEqual(reader.PointData.keys(), ["small"])
        self.assertFalse(output(reader).GetFieldData().HasArray("time_units"))

    def test_each_step_has_its_own_grid(self):
        for step, shape in enumerate([SHAPE, SHAPE, (9, 10, 12)]):
            data = support.image(field(shape))
            data.SetOrigin(step, 0, 0)
            support.save_stock(str(self.folder / f"{step}.vti"), support.source(data))
        entries = '<DataSet timestep="2.5" file="0.vti"/><DataSet timestep="0.5" file="1.vti"/>'
        (self.folder / "two.pvd").write_text(
            f"<VTKFile><Collection>{entries}</Collection></VTKFile>"
        )
        self.run_program("two.pvd", "-o", "a.vkh5")
        reader = open_file(self.folder / "a.vkh5")
        origins = {time: output(reader, time=time).GetOrigin() for time in reader.TimestepValues}
        self.assertEqual(origins, {0.5: (1, 0, 0), 2.5: (0, 0, 0)})
        self.assert_refused_for("'2.vti': .*another extent", "1.vti", "2.vti")

    def test_inputs_that_are_cut_short_are_refused(self):
        (self.folder / "v.raw").write_bytes(bytes(2 * 4**3 - 1))
        headers = {
            "v.mhd": "NDims = 3\nDimSize = 4 4 4\nElementType = MET_SHORT\n"
            "ElementDataFile = v.raw\n",
            "v.nhdr": "NRRD0004\ntype: short\ndimension: 3\nsizes: 4 4 4\nencoding: raw\n"
            "endian: little\ndata file: v.raw\n",
        }
        for name, header in headers.items():
            (self.folder / name).write_text(header)
            self.assert_refused_for("'v.raw' is cut short", name)
        legacy = self.folder / "v.vtk"
        support.save_stock(str(legacy), support.source(support.image(field(SHAPE))))
        legacy.write_bytes(legacy.read_bytes()[:3000])
        self.assert_refused_for("'v.vtk': Error reading", "v.vtk")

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
        self.assertIn("Left out: Psl, grib_center, grib_model.", printed)
        sizes = (self.folder / "a.vkh5").stat().st_size, packed.stat().st_size
        self.assertLess(*sizes)
        print("bytes of the archive, and of packed NetCDF:", *sizes)


support.main()
