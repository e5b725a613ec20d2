"""Coordinates, time, units and missing values of files with ZFP, against xarray."""

import textwrap

import files
import numpy as np
import support
from cases import result_of
from files import open_file
from support import field, output, simple, vtk_to_numpy

VALUES = np.stack([280 + field((6, 10, 12), seed=step)[..., 0] for step in range(3)])
WITH_H5PY = """
import h5py, os, struct
os.chdir(folder)
ZFP = dict(compression=32013, compression_opts=(5, 0))

def attach(dataset, axis, name, values, **options):
    scale = dataset.file.create_dataset(name, data=values, **options)
    scale.make_scale(name)
    dataset.dims[axis].attach_scale(scale)
    return scale
"""
WITH_XARRAY = """
import ctypes, hdf5plugin, netCDF4, os, xarray
os.chdir(folder)

def as_xarray_reads(path):
    with xarray.open_dataset(path, engine="h5netcdf", decode_times=False) as found:
        return {name: each.values for name, each in found.variables.items()}
"""


def points_of(data):
    """Returns the positions with the shape (z, y, x, 3)."""
    positions = [data.GetPoint(point) for point in range(data.GetNumberOfPoints())]
    return np.reshape(positions, (*support.shape_of(data, False), 3))


def lattice(z, y, x):
    return np.stack(np.meshgrid(z, y, x, indexing="ij")[::-1], axis=-1)


def units_of(array):
    return array.GetInformation().Get(array.UNITS_LABEL())


class Conventions(files.TestCase):
    def write(self, program, prelude=WITH_H5PY):
        self.needs("h5py" if prelude == WITH_H5PY else "hdf5plugin, h5netcdf, netCDF4, xarray")
        whole = prelude + textwrap.dedent(program)
        return files.elsewhere(whole, folder=str(self.folder), v=VALUES)

    def test_netcdf_files_give_what_xarray_gives(self):
        expected = self.write(
            """
            axes = ("time", "depth", "lat", "lon")
            holes = np.where(v > 281, np.nan, v)
            data = xarray.Dataset(
                {name: (axes, holes, {"units": "K"}) for name in ("nan", "fill", "packed", "short")}
                | {"lossy": (axes, v), "land": (axes[1:], (v[0] > 280).astype("u1"))},
                {
                    "time": ("time", [0.5, 31, 60], {"units": "days since 2000-01-01"}),
                    "depth": ("depth", [0, 5, 15, 40, 90, 200.0], {"units": "m"}),
                    "lat": np.linspace(45, -45, 10),
                    "lon": np.arange(12) * 30.0,
                },
            )
            lossless = dict(hdf5plugin.Zfp(reversible=True))
            packing = {"scale_factor": 0.01, "add_offset": 280.0, "_FillValue": -32000}
            data.to_netcdf("h5netcdf.nc", engine="h5netcdf", unlimited_dims=["time"], encoding={
                "nan": lossless,
                "fill": {"_FillValue": -9999, **lossless},
                "packed": {"dtype": "i4", **packing, **lossless},
                "short": {"dtype": "i2", "_FillValue": -1, "zlib": True},
                "lossy": dict(hdf5plugin.Zfp()),
            })

            with netCDF4.Dataset("netCDF4.nc", "w") as file:
                for name in axes:
                    file.createDimension(name, None if name == "time" else len(data[name]))
                    file.createVariable(name, "f8", [name]).setncatts(data[name].attrs)
                    file[name][:] = data[name].values
                for name, dtype, attributes in (
                    ("fill", "f4", {"missing_value": np.float32(1e20)}),
                    ("packed", "i4", {"missing_value": -1, "scale_factor": 0.125}),
                ):
                    made = file.createVariable(name, dtype, axes)
                    made.setncatts({"units": "K", **attributes})
                    # The module has no argument for ZFP, but its library takes any filter.
                    assert 0 == ctypes.CDLL(netCDF4._netCDF4.__file__).nc_def_var_filter(
                        file._grpid, made._varid, 32013, ctypes.c_size_t(2), (ctypes.c_uint * 2)(5))
                    made[:] = np.ma.masked_greater(v, 281)
            result = {path: as_xarray_reads(path) for path in ("h5netcdf.nc", "netCDF4.nc")}""",
            WITH_XARRAY,
        )
        for path, variables in expected.items():
            reader = open_file(self.folder / path)
            times = list(variables.pop("time"))
            positions = lattice(*(variables.pop(name) for name in ("depth", "lat", "lon")))
            self.assertEqual(list(reader.TimestepValues), times)
            self.assertCountEqual(reader.PointArrayStatus, variables)
            for step, time in enumerate(times):
                data = output(reader, time=time)
                for name, values in variables.items():
                    with self.subTest(f"{name} of {path} at {time}"):
                        found = vtk_to_numpy(data.GetPointData().GetArray(name))
                        wanted = values[step] if values.ndim == 4 else values
                        np.testing.assert_array_equal(found, wanted.ravel(), strict=True)
            self.assertTrue(np.isnan(variables["fill"]).any())
            self.assertEqual(data.GetClassName(), "vtkRectilinearGrid")
            np.testing.assert_array_equal(points_of(data), positions)
            self.assertEqual(units_of(data.GetPointData().GetArray("packed")), "K")
            units = data.GetFieldData().GetAbstractArray
            self.assertEqual(units("time_units").GetValue(0), "days since 2000-01-01")
            self.assertEqual(units("z_units").GetValue(0), "m")

    def test_a_series_counts_its_times_as_the_first_file_does(self):
        expected = self.write(
            """
            import cftime
            units = ["days since 1500-3-1", "Hours since 1900-02-28T23:30:00.5Z",
                     "minutes since 2000-03-01 06:00 -02:30", "seconds since 2100-12-30 0:0:0"]
            result = {}
            for calendar in "standard proleptic_gregorian julian noleap 366_day 360_day".split():
                for number, own in enumerate(units):
                    time = ("time", [0.0, 1, 2], {"units": own, "calendar": calendar})
                    data = xarray.Dataset({"T": (("time", *"zyx"), v + number)}, {"time": time})
                    zfp = {"T": dict(hdf5plugin.Zfp(reversible=True))}
                    data.to_netcdf(f"{calendar}{number}.nc", engine="h5netcdf", encoding=zfp)
                dates = [cftime.num2date([0, 1, 2], own, calendar) for own in units]
                result[calendar] = cftime.date2num(np.concatenate(dates), units[0], calendar)
            data.time.attrs["units"] = "months since 2200-01-01"
            data.to_netcdf("months.nc", engine="h5netcdf", encoding=zfp)""",
            WITH_XARRAY,
        )
        for calendar, times in expected.items():
            names = [str(self.folder / f"{calendar}{number}.nc") for number in range(4)]
            reader = simple.OpenDataFile(names)
            np.testing.assert_allclose(reader.TimestepValues, times, 0, 1e-8, err_msg=calendar)
            data = output(reader, time=reader.TimestepValues[7])
            found = vtk_to_numpy(data.GetPointData().GetArray("T"))
            np.testing.assert_array_equal(found, (VALUES[1] + 2).ravel())
            text = data.GetFieldData().GetAbstractArray
            self.assertEqual(text("time_units").GetValue(0), "days since 1500-3-1")
            self.assertEqual(text("time_calendar").GetValue(0), calendar)
        simple.OpenDataFile([names[0], str(self.folder / "months.nc")]).UpdatePipeline()
        self.assertIn("'months since 2200-01-01' cannot be converted", support.take_messages())

    def test_curvilinear_grids_named_axes_and_scalar_times(self):
        expected = self.write(
            """
            j, i = np.mgrid[:10, :12]
            places = {
                "nav_lon": (("j", "i"), i + 0.3 * j, {"units": "degrees_east"}),
                "nav_lat": (("j", "i"), j - 0.01 * i * i, {"standard_name": "latitude"}),
                "i": np.arange(12),
                "k": np.arange(6) ** 2.0,
                "direction": ["east", "north", "up"],
            }
            lossless = {"T": dict(hdf5plugin.Zfp(reversible=True))}
            for step, time in enumerate((7.0, 3.0)):
                data = xarray.Dataset(
                    {"T": (("k", "j", "i", "direction"), np.moveaxis(v, 0, -1) + step)},
                    places | {"time": time},
                )
                data.to_netcdf(f"a{step}.nc", engine="h5netcdf", encoding=lossless)
            film = xarray.Dataset({"T": (("y", "x", "time"), v[0])})
            film.to_netcdf("film.nc", engine="h5netcdf", encoding=lossless)
            result = as_xarray_reads("a0.nc")""",
            WITH_XARRAY,
        )
        reader = open_file([self.folder / "a0.nc", self.folder / "a1.nc"])
        self.assertEqual(list(reader.TimestepValues), [3, 7])
        data = output(reader, time=7)
        vectors = data.GetPointData().GetVectors()
        self.assert_same_bits(vectors, expected["T"])
        self.assertEqual(vectors.GetComponentName(1), "north")
        z = expected["k"][:, None, None]
        positions = np.stack(np.broadcast_arrays(expected["nav_lon"], expected["nav_lat"], z), -1)
        np.testing.assert_array_equal(points_of(data), positions)
        part = simple.ExtractSubset(Input=open_file(self.folder / "a0.nc"), VOI=[3, 8, 4, 4, 1, 5])
        np.testing.assert_array_equal(points_of(output(part)), positions[1:6, 4:5, 3:9])

        film = open_file(self.folder / "film.nc")
        self.assertEqual(len(film.TimestepValues), 12)
        found = output(film, time=5).GetPointData().GetScalars()
        self.assert_same_bits(found, VALUES[0, ..., 5].copy())
        film.TimeAxis = "None"
        self.assert_same_bits(result_of(film, name="T"), VALUES[0])

    def test_even_scales_give_an_image(self):
        self.write("""
            with h5py.File("a.h5", "w") as file:
                for name in ("T", "staggered", "unscaled"):
                    file.create_dataset(name, data=v[0], **ZFP)
                attach(file["T"], 0, "z", 100 + 250 * np.arange(6))
                attach(file["T"], 1, "y", np.linspace(1, 0.1, 10, dtype="f4"), **ZFP)
                attach(file["T"], 2, "x", np.arange(12, dtype="i2")).attrs["scale_factor"] = 0.5
                attach(file["staggered"], 2, "xu", np.arange(12) / 2 + 0.25)
            with h5py.File("b.h5", "w") as file:
                file["T"] = h5py.ExternalLink("a.h5", "T")""")
        for name in ("b.h5", "a.h5"):
            reader = open_file(self.folder / name)
            data = output(reader)
            self.assertEqual(data.GetOrigin(), (0, 1, 100))
            np.testing.assert_allclose(data.GetSpacing(), (0.5, -0.1, 250), rtol=1e-6)
        self.assertEqual(list(reader.PointArrayStatus), ["T", "unscaled"])
        reader.PointArrayStatus = ["T", "staggered"]
        self.assert_refused(reader, "'T' and 'staggered' differ in coordinates")
        reader.ReadCoordinates = 0
        self.assertEqual(output(reader).GetBounds(), (0, 11, 0, 9, 0, 5))

    def test_the_axes_of_nexus(self):
        self.write("""
            with h5py.File("a.nxs", "w") as file:
                file.create_dataset("entry/detector/counts", data=v[0], **ZFP)
                data = file.create_group("entry/data")
                data.attrs.update(NX_class="NXdata", signal="counts", axes=["angle", ".", "edges"])
                data["counts"] = h5py.SoftLink("/entry/detector/counts")
                data["angle"], data["edges"] = 10.0 * np.arange(6), 2.0 * np.arange(13)""")
        self.assertEqual(output(open_file(self.folder / "a.nxs")).GetBounds(), (1, 23, 0, 9, 0, 50))

    def test_scales_that_cannot_be_used_are_named(self):
        self.write("""
            with h5py.File("a.h5", "w") as file:
                made = file.create_dataset("T", data=v, **ZFP)
                attach(made, 0, "time", [5, 4, 3])
                attach(made, 1, "z", [1, 2])
                attach(made, 3, "lon", (np.arange(12) * 30 + 180) % 360)""")
        reader = open_file(self.folder / "a.h5")
        self.assertEqual(list(reader.TimestepValues), [0, 1, 2])
        self.assertEqual(output(reader).GetBounds(), (0, 11, 0, 9, 0, 5))
        messages = support.take_messages()
        for name, cause in (("time", "fall"), ("z", "2 values for an axis of 6"), ("lon", "rise")):
            self.assertRegex(messages, f"coordinate '{name}' cannot be used.*{cause}")

    def test_a_variable_with_fewer_steps_than_its_time(self):
        self.write("""
            with h5py.File("a.h5", "w") as file:
                for name, steps in (("T", 3), ("late", 1)):
                    file.create_dataset(name, data=v[:steps], maxshape=(None, 6, 10, 12), **ZFP)
                file["late"].dims[0].attach_scale(attach(file["T"], 0, "time", [2, 4, 8]))""")
        reader = open_file(self.folder / "a.h5")
        self.assertEqual(output(reader, time=2).GetPointData().GetNumberOfArrays(), 2)
        self.assertEqual(output(reader, time=8).GetPointData().GetNumberOfArrays(), 1)
        self.assertIn("'late': it ends before time step 2", support.take_messages())

    def test_missing_values_are_skipped_downstream(self):
        self.write("""
            holes = v[0].copy()
            holes[:, :3] = -9999.9
            accuracy = (3, 0, *struct.unpack("II", struct.pack("d", 0.05)))
            for name, values, mode, attributes in (
                ("exact", holes, (5, 0), {"missing_value": [1e20, -9999.9]}),
                ("tolerance", holes, accuracy, {"_FillValue": np.float32(-9999.9)}),
                ("precision", holes, (2, 0, 16), {"_FillValue": np.float32(-9999.9)}),
                ("wide", holes.astype("i8"), (5, 0), {"_FillValue": -9999}),
                ("unsigned", np.where(holes < 0, -1, -2).astype("i4"), (5, 0),
                    {"_FillValue": np.int32(-1), "_Unsigned": "true"}),
            ):
                with h5py.File(name + ".h5", "w") as file:
                    file.create_dataset("T", data=values, compression=32013, compression_opts=mode)
                    file["T"].attrs.update(attributes)""")

        def mean_of(name, **properties):
            reader = open_file(self.folder / f"{name}.h5", **properties)
            return support.rows_of(simple.VolumeReduce(Input=reader))[0]["Mean"]

        valid = VALUES[0, :, 3:].astype(float)
        self.assertAlmostEqual(mean_of("exact"), valid.mean())
        self.assertAlmostEqual(mean_of("exact", MaskAndScale=0), valid.mean())
        self.assertAlmostEqual(mean_of("tolerance"), valid.mean(), delta=0.05)
        self.assertAlmostEqual(mean_of("wide"), np.floor(valid).mean())
        self.assertEqual(mean_of("unsigned"), 2**32 - 2)
        stored = result_of(open_file(self.folder / "exact.h5", MaskAndScale=0), name="T")
        self.assertEqual(stored.min(), np.float32(-9999.9))
        self.assertEqual(support.take_messages(), "")
        mean_of("precision")
        self.assertIn("compressed with loss together with its fill value", support.take_messages())


support.main()
