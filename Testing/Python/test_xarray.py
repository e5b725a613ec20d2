"""The engine of xarray gives the plugin's values, with their coordinates and their meaning."""

import importlib.util
import itertools
import pickle
import tracemalloc
import unittest

import reading  # isort: skip
import numpy as np
import xarray
from reading import as_stored, open_dataset, path_of, steps_of
from volumekernels.backend import VolumeKernelsBackend


def centres_of(places):
    halves = [(slice(-1), slice(1, None)) if n > 1 else (slice(None),) for n in places.shape[:3]]
    return np.mean([places[corner] for corner in itertools.product(*halves)], axis=0)


class Engine(reading.TestCase):
    def open(self, name, **options):
        return self.enterContext(open_dataset(name, **options))

    def assert_grid(self, dataset, grid):
        for kind, suffix in zip(reading.KINDS, ("", "_cell"), strict=True):
            for name, values in grid[kind].items():
                variable = dataset[name + suffix if name in grid["PointData"] else name]
                self.assert_same_bits(variable, as_stored(values, grid["points"]))
            if grid[kind] and "places" in grid:
                places = centres_of(grid["places"]) if suffix else grid["places"]
                first = variable.isel({d: 0 for d in variable.dims if d.endswith("component")})
                for axis, letter in enumerate("xyz"):
                    found = dataset[letter + suffix].variable.set_dims(dict(first.sizes))
                    expected = as_stored(places[..., axis, None], grid["points"])
                    np.testing.assert_allclose(found, expected, rtol=1e-13, atol=1e-13)

    def test_values_and_positions_of_every_grid(self):
        for name in set(reading.recorded_names()) - {"labelled"}:
            steps = steps_of(name)
            for number, grids in enumerate(steps):
                for path, grid in grids.items():
                    group = f"Steps/{number}/{path}" if len(steps) > 1 else path
                    with self.subTest(file=name, group=group):
                        self.assert_grid(self.open(name, group=group, mask_and_scale=False), grid)

    def test_a_series_has_a_time_axis(self):
        for name, group in (
            *((f"series {form}", "") for form in ("default", "rate", "plane", "sparse")),
            ("growing", "Blocks/0"),
        ):
            series = self.open(name, group=group, mask_and_scale=False, decode_times=False)
            self.assertEqual(series.time.values.tolist(), [0.5, 2, 31])
            self.assertEqual((series.v.dims[0], "time" in series.x.dims), ("time", False))
            for number, grids in enumerate(steps_of(name)):
                with self.subTest(file=name, step=number):
                    self.assert_grid(series.isel(time=number), grids[group])

    def test_dates_field_data_and_fill_values_in_time(self):
        series = self.open("series default")
        dates = np.array(["2000-01-01T12", "2000-01-03", "2000-02-01"], "datetime64[ns]")
        np.testing.assert_array_equal(series.time, dates)
        self.assertEqual(series.Cycle.sel(time="2000-01").values.tolist(), [0, 10])
        self.assertEqual(series.gaps.isnull().sum(["k", "j", "i"]).values.tolist(), [63] * 3)
        self.assertNotIn("time_units", series)
        self.assert_same_bits(series.v[[2, 0]], series.v.values[[2, 0]])

    def test_a_series_that_changes(self):
        series = self.open("changing")
        self.assertEqual(series.x.isel(i=1).values.tolist(), [1, 2, 3])
        np.testing.assert_array_equal(series.late[:, 0, 0, 0], [np.nan, 1, 2])
        self.assertEqual(series.Log.count("Log_tuple").values.tolist(), [1, 2, 3])
        raw = self.open("changing", mask_and_scale=False).late
        self.assert_same_bits(raw[1:, 0, 0, 0], np.array([1, 2], np.int16))
        self.assertRaisesRegex(ValueError, "step 0 lacks", raw.load)
        with self.assertRaisesRegex(ValueError, "one step at a time.*'Steps/1/Blocks/1'"):
            open_dataset("growing", group="Blocks/1")
        self.assertRaisesRegex(ValueError, "to 'Steps/2'", open_dataset, "growing", group="Steps/3")

    def test_axes_are_indexes_where_the_grid_allows(self):
        image = self.open("image")
        self.assertEqual(image.v.dims, ("z", "y", "x", "v_component"))
        self.assertEqual(image.WholeExtent, [-2, 6, 1, 7, 3, 8])
        self.assertEqual(image.c.dims, ("z_cell", "y_cell", "x_cell"))
        self.assert_same_bits(image.v.sel(x=0.5, y=16, z=309), image.v.values[0, 1, 1])
        flat = self.open("flat rectilinear")
        self.assertEqual(
            (flat.c.dims, flat.c.shape, flat.y.dims), (("z_cell", "x_cell"), (1, 8), ())
        )
        rotated = self.open("rotated")
        self.assertEqual((rotated.x.dims, rotated.z.dims), (("j", "i"), ("k",)))

    def test_parts(self):
        for name in ("curvilinear", "rotated"):
            whole = self.open(name).load()
            points = xarray.DataArray([4, 0, 4], dims="n")
            for index in (
                {"k": -1, "k_cell": 2, "i": slice(None, None, -2), "i_cell": slice(1, None, 3)},
                {"j": [5, 0, 5], "i": [8, 1], "j_cell": [3, 3], "k_cell": [4, 0]},
                {"k": points, "i": points, "j_cell": slice(0)},
            ):
                with self.subTest(file=name, index=index):
                    part = self.open(name).isel(index).load()
                    xarray.testing.assert_identical(part, whole.isel(index))

    def test_missing_values(self):
        raw, masked = self.open("labelled", mask_and_scale=False), self.open("labelled")
        plugin = steps_of("labelled")[0][""]["PointData"]
        for name, columns in ("Density", [1, 2]), ("Count", [1]):
            self.assert_same_bits(raw[name], plugin[name][..., 0])
            expected = raw[name].values.astype(np.float32)
            expected[:2], expected[:, :, columns] = np.nan, np.nan
            self.assert_same_bits(masked[name], expected)
        self.assertEqual(raw.Density.attrs["missing_value"].tolist(), [-999, -888])
        self.assertEqual(
            masked.Wind.isnull().mean(["y", "x", "Wind_component"]).values.tolist(),
            [1, 1, 0, 0, 0, 0],
        )
        self.assertEqual(
            masked.Wind_cell.isnull().mean(["y_cell", "x_cell"]).values.tolist(), [0, 0, 0, 1, 0]
        )
        self.assert_same_bits(masked.vtkValidPointMask, plugin["vtkValidPointMask"][..., 0])

        without_masks = self.open("labelled", drop_variables=["vtkValidPointMask", "vtkGhostType"])
        self.assertNotIn("vtkGhostType", without_masks)
        xarray.testing.assert_identical(without_masks.Wind, masked.Wind)
        self.assert_same_bits(self.open("labelled", decode_cf=False).Count, raw.Count.values)

    def test_fill_values_that_the_plugin_found_or_that_version_1_left_in_patches(self):
        for mode in ("default", "rate", "lossless"):
            raw = steps_of("volume")[0][""]["PointData"][f"gaps {mode}"]
            found = self.open("volume")[f"gaps {mode}"]
            np.testing.assert_array_equal(found, np.where(raw == -1e34, np.nan, raw))
        old = self.open(reading.SAMPLES / "v1_compressed.vkh5")
        raw = old["gaps expected"].values
        np.testing.assert_array_equal(old.gaps.values.ravel(), np.where(raw == 0, np.nan, raw))

    def test_every_array_has_a_variable_with_its_labels(self):
        dataset = self.open("labelled")
        points = ["Density", "Count", "Wind", "x_point", "a/b 100% é", "vtkValidPointMask"]
        others = ["vtkGhostType", "Words", "Wind_cell", "vtkGhostType_cell", "Authors", "Cycle"]
        self.assertCountEqual(dataset.data_vars, [*points, *others, "Nothing"])
        self.assertEqual(dataset.x_point.long_name, "x")
        self.assertEqual((dataset.Density.units, dataset.Wind.units), ("kg m-3", "m/s"))
        self.assertGreater(dataset.Density.PromisedBound, 0)
        self.assertEqual(dataset.Wind_component.values.tolist(), ["east", "north"])
        self.assertEqual(dataset.Authors.values.tolist(), ["Åsa", "", "NaN"])
        self.assertEqual((dataset.Words[1, 0, 2].item(), dataset.Cycle.item()), ("65", 7))
        self.assertEqual(len(self.open("empty").variables), 0)

    def test_composites(self):
        listing = r"MultiBlockDataSet.*group=: 'Blocks/0' \(air\), 'Blocks/2/Blocks/0' \(sea\)"
        self.assertRaisesRegex(ValueError, listing, open_dataset, "blocks")
        for group in ("Blocks/1", "Blocks/2", "Blocks", "land", "Blocks/0/PointData"):
            with (
                self.subTest(group),
                self.assertRaisesRegex(ValueError, "no single grid.*'Blocks/0'"),
            ):
                open_dataset("blocks", group=group)
        self.assertRaisesRegex(ValueError, "leave out group=", open_dataset, "image", group="a")
        sea = self.open("blocks", group="sea")
        self.assertEqual((list(sea), sea.Run.item()), (["w", "Run"], "first"))
        xarray.testing.assert_identical(sea, self.open("blocks", group="/VTKHDF/Blocks/2/Blocks/0"))

    def test_opening_reads_no_values(self):
        self.open("image")  # Python imports some modules only now.
        before = reading.bytes_read()
        self.open("volume")
        self.assertLess(reading.bytes_read() - before, path_of("volume").stat().st_size / 20)

    def test_vast_grids_take_little_memory(self):
        self.open("image")
        tracemalloc.start()
        self.addCleanup(tracemalloc.stop)
        line = self.open("long").v
        self.assertLess(tracemalloc.get_traced_memory()[1], 4 << 20)
        self.assertEqual((line[-1].item(), line[-1].x.item()), (1, 4_999_999))
        row = self.open("vast").Count.sel(z_cell=1e6 + 0.5, y_cell=1e6 + 0.5)
        self.assertEqual((row.sum().item(), row.sel(x_cell=5.5).item()), (2, 2))
        self.assertLess(tracemalloc.get_traced_memory()[1], 200 << 20)

    def test_pickling_and_closing(self):
        for name in ("curvilinear", "sparse 8", "labelled"):
            with open_dataset(name) as dataset:
                pickled = pickle.dumps(dataset)
            with pickle.loads(pickled) as copy:
                xarray.testing.assert_identical(copy, self.open(name))

    @unittest.skipUnless(importlib.util.find_spec("dask"), "there is no dask")
    def test_dask(self):
        lazy = self.open("volume", chunks={})
        self.assertEqual(lazy["smooth default"].chunks, ((64, 3), (18,), (64, 6)))
        xarray.testing.assert_identical(lazy.compute(), self.open("volume"))
        for name in ("sparse 8", "labelled", "curvilinear"):
            xarray.testing.assert_identical(self.open(name, chunks={}).compute(), self.open(name))
        parts = self.open("sparse 16", chunks={"z": 5, "x": 33})
        xarray.testing.assert_identical(parts.compute(), self.open("sparse 16"))

    def test_the_ending_tells_the_engine(self):
        guess = VolumeKernelsBackend().guess_can_open
        self.assertTrue(guess("a.VKH5") and guess(path_of("image")))
        self.assertFalse(guess("a.nc") or guess(b"bytes") or guess({}))


unittest.main()
