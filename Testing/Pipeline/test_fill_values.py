"""Which numbers AutoFill takes, and how fill values travel with an array."""

import itertools
import time
from pathlib import Path

import files
import numpy as np
import sparse_support as sparse
import support
from cases import result_of, run
from support import compress, compress_by_default, field, image, output, simple, vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkMultiBlockDataSet

SHAPE = (9, 10, 70)
MODES = ("Error Bound", "Fixed Rate", "Fixed Accuracy", "Fixed Precision", "Lossless")
FLOAT_MAX = float(np.finfo("f4").max)
SENTINELS = (1e20, 9.999e20, 1e30, 1e31, 9.99e33, 1e34, 1e35, 1e36, 9.96921e36, 1e37, 1e38)


def holding(specials, dtype="f4", scale=1):
    """Returns positive values with each of `specials` once, and where those are."""
    values = (scale * (30 + 10 * field(SHAPE, float))).astype(dtype)
    is_special = np.zeros(values.shape, bool)
    is_special.ravel()[700 : 700 + 99 * len(specials) : 99] = True
    values[is_special] = np.array(specials, dtype)
    return values, is_special


def with_land(dtype="f4", fill=-9999):
    values = holding([], dtype)[0]
    values[:2] = values[:, :, 3] = fill
    return values


def reduced(data, array="v", **properties):
    return support.rows_of(run("VolumeReduce", data, array, **properties))[0]


def skipped_by(proxy):
    proxy.UpdatePipeline()
    proxy.UpdatePropertyInformation()
    return str(proxy.GetPropertyValue("SkippedValues")).strip("'")


def line(*values, dtype):
    return image(np.array(values, dtype).reshape(-1, 1, 1, 1))


class AutoFill(support.TestCase):
    def assert_skips(self, values, missing, make=image):
        """Every filter skips just the values where `missing` is set."""
        self.assertEqual(reduced(make(values))["Missing"], missing.sum())
        kept = np.where(missing, 0, values)
        for axis, name in ((0, "Z"), (2, "X")):
            found = result_of(run("VolumeProjection", make(values), Axis=name, Operation="Max"))
            has_values = ~missing.all(axis, keepdims=True)
            expected = kept.max(axis, keepdims=True)
            np.testing.assert_array_equal(found[has_values], expected[has_values])
            found = result_of(run("VolumeScan", make(values), Axis=name, Operation="Max"))
            expected = np.maximum.accumulate(kept, axis)
            np.testing.assert_array_equal(found[~missing], expected[~missing])
        for mode in ("Error Bound", "Fixed Rate", "Lossless"):
            compressed = compress(make(values), Mode=mode, LossyIntegers=mode == "Error Bound")
            self.assertEqual(reduced(compressed, AutoFill=0)["Missing"], missing.sum())
        support.delete_all()

    def assert_is_data(self, values, make=image):
        self.assert_skips(values, np.zeros(values.shape, bool), make)

    def test_one_occurrence_of_each_conventional_sentinel(self):
        for sentinel, sign in itertools.product((*SENTINELS, FLOAT_MAX), (1, -1)):
            narrow = holding([sign * sentinel])[0]
            for values in (narrow, narrow.astype(float), holding([sign * sentinel], "f8")[0]):
                self.assertEqual(reduced(image(values))["Missing"], 1, sign * sentinel)
            support.delete_all()
        self.assert_skips(*holding([9.96921e36]))
        self.assert_skips(*holding([np.finfo("f8").max], "f8"))

    def test_several_together(self):
        self.assert_skips(*holding([9.96921e36, 1e20]))
        self.assert_skips(*holding([1e20, 1e30, 1e34, 1e36, FLOAT_MAX, -1e20, -1e30, -1e34]))

    def test_beside_zeros_an_infinity_or_nothing(self):
        self.assert_skips(*holding([1e20], scale=0))
        values, missing = holding([1e30])
        values[0, 0, 0] = np.inf
        self.assert_skips(values, missing)
        self.assert_skips(np.full((3, 4, 5, 1), -1e34, "f4"), np.ones((3, 4, 5, 1), bool))

    def test_other_plateaus_are_data(self):
        for plateau in (1e25, 3e30):
            self.assert_is_data(np.where(field(SHAPE) > 0, plateau, 1))
        self.assert_is_data(holding([1e20] * 9, scale=1e9)[0])
        self.assert_is_data(holding([1e20, 1e25])[0])

    def test_only_those_far_beyond_the_rest(self):
        values, special = holding([1e20, 1e36], scale=1e12)
        self.assert_skips(values, special & (values > 1e30))
        self.assert_is_data(holding([1e20, 9.999e20], scale=1e9)[0])

    def test_the_largest_integer_of_32_and_64_bits(self):
        for dtype in ("i4", "u4", "i8", "u8"):
            largest = np.iinfo(dtype).max
            self.assert_skips(*holding([largest], dtype))
            for other in (largest - 1, largest // 1000):
                data = image(holding([largest, other], dtype)[0])
                self.assertEqual(skipped_by(run("VolumeProjection", data, Operation="Max")), "")
            data = image(holding([largest], dtype)[0])
            for name in ("VolumeProjection", "VolumeScan"):
                self.assertLess(np.nanmax(result_of(run(name, data, Operation="Integral"))), 1000)
            points = sparse.cloud(np.zeros((3, 3)), v=np.array([2, largest, 4], dtype))
            self.assertEqual(reduced(sparse.binned(points), on_cells=True)["Sum"], 6)
        for dtype in ("u1", "i1", "u2", "i2"):
            self.assert_is_data(holding([np.iinfo(dtype).max] * 9, dtype, scale=0)[0])

    def test_the_background_of_a_sparse_array_counts(self):
        for background, missing in ((1e15, False), (0, True)):
            values = np.full((*SHAPE, 1), background, "f4")
            values[3, 4, 5:9] = 1e20
            self.assert_skips(
                values, missing & (values > 1e19), lambda each: sparse.to_sparse(image(each))
            )
        for dtype, sentinel in (("f4", 1e34), ("i4", 2**31 - 1)):
            values = np.full((*SHAPE, 1), sentinel, dtype)
            values[3, 4, 5:9] = 2
            self.assert_skips(values, values > 2, lambda each: sparse.to_sparse(image(each)))

    def test_time_is_linear_in_the_components(self):
        values = field((12, 12, 12, 300))
        values[:3] = 1e20
        seconds = []
        for finds in (0, 1):
            proxy = run("VolumeReduce", image(values), AutoFill=finds)
            start = time.process_time()
            proxy.UpdatePipeline()
            seconds.append(time.process_time() - start)
        self.assertEqual({row["Missing"] for row in support.rows_of(proxy)}, {3 * 12 * 12})
        self.assertLess(seconds[1], 0.2 + 10 * seconds[0])

    def test_every_filter_tells_what_it_skipped(self):
        values = holding([1e20])[0]
        points = sparse.cloud(np.zeros((values.size, 3)), v=values.ravel())
        for proxy in (
            *(run(f"Volume{name}", image(values)) for name in ("Reduce", "Projection", "Scan")),
            compress(image(values), Mode="Lossless"),
            sparse.binned(points),
        ):
            proxy.FillValues = [-9999]
            self.assertEqual(skipped_by(proxy), "v: -9999; 1e+20")
            proxy.FillValues, proxy.AutoFill = [], 0
            self.assertEqual(skipped_by(proxy), "")


class Travel(files.TestCase):
    def assert_missing(self, data, values, fill=-9999, **properties):
        self.assertEqual(reduced(data, **properties)["Missing"], (values == fill).sum())

    def test_through_compression_and_files(self):
        for mode, dtype, lossy in itertools.product(MODES, ("f4", "i2"), (0, 1)):
            with self.subTest(mode=mode, dtype=dtype, lossy=lossy):
                values = with_land(dtype)
                data = compress(image(values), Mode=mode, LossyIntegers=lossy, FillValues=[-9999])
                self.assert_missing(data, values)
                self.assert_missing(files.open_file(self.save(data, "a.vkh5")), values)
                support.delete_all()

    def test_through_other_filters(self):
        values = with_land()
        data = compress_by_default(image(values), FillValues=[-9999])
        for later in (
            support.decompress(data),
            compress(support.decompress(data), Rate=2),
            sparse.to_sparse(data),
            sparse.boxes(data),
            simple.PassArrays(Input=data, PointDataArrays=["v"]),
        ):
            self.assert_missing(files.open_file(self.save(later, "a.vkh5")), values)
            self.assert_missing(later, values)
        voi = [1, 9, 0, 9, 1, 5]
        for part in (support.decompress(data, VOI=voi), simple.ExtractSubset(Input=data, VOI=voi)):
            self.assert_missing(part, values[1:6, :, 1:10])
        for name, operation in (("VolumeProjection", "Max"), ("VolumeScan", "Sum")):
            result = run(name, data, Operation=operation)
            self.assertEqual(np.isnan(result_of(result))[:, :, 3].all(), True)
            self.assertEqual(reduced(result, "Result")["FillValues"], "")

    def test_through_points(self):
        values = with_land()
        data = compress(image(values), Mode="Lossless", FillValues=[-9999])
        points = sparse.extracted(sparse.to_sparse(data, AutoBackground=0, Background=0))
        for operation in ("Sum", "Mean", "Min", "Last"):
            row = reduced(sparse.binned(points, Operation=operation), on_cells=True)
            self.assertEqual((row["Missing"], row["Min"]), ((values < 0).sum(), abs(values).min()))

    def test_the_blocks_share_their_fill_values(self):
        values = with_land()
        blocks = vtkMultiBlockDataSet()
        blocks.SetBlock(0, image(values))
        far = image(values)
        far.SetOrigin(500, 0, 0)
        blocks.SetBlock(1, output(compress(far, FillValues=[-9999])))
        self.assert_missing(blocks, np.stack([values, values]))

    def test_components_and_magnitudes(self):
        values = np.concatenate([with_land(), with_land()], 3)
        data = compress(image(values), Mode="Lossless", FillValues=[-9999])
        for name in ("v_X", "v_Magnitude"):
            self.assert_missing(data, values[..., 0], array=name)
        huge = np.where(values < 0, 1e20, values)
        self.assert_missing(image(huge), values[..., 0], array="v_Magnitude")

    def test_the_error_field_has_none(self):
        data = compress(image(with_land()), FillValues=[-9999, 0], AddErrorField=1)
        self.assertEqual(reduced(data, "v Error")["Missing"], 0)

    def test_carried_values_can_count_as_data(self):
        data = compress(image(with_land()), FillValues=[-9999])
        self.assertEqual(reduced(data, CarriedFills=0)["Missing"], 0)
        self.assertEqual(reduced(compress(data, Mode="Lossless", CarriedFills=0))["Missing"], 0)

    def test_too_many(self):
        data = compress(image(with_land()), FillValues=list(range(100, 120)))
        self.assertEqual(support.rows_of(run("VolumeReduce", data, FillValues=list(range(5)))), [])
        self.assertIn("more than 24 fill values", support.take_messages())

    def test_a_released_file_has_those_of_its_guards(self):
        reader = files.open_file(Path(__file__).parents[1] / "Samples" / "v1_compressed.vkh5")
        self.assertEqual(reduced(reader, "gaps", AutoFill=0)["FillValues"].split("; ")[-1], "0")
        self.assertEqual(reduced(reader, "bound")["FillValues"], "")

    def test_guards_within_the_sparse_arrays_and_pieces_of_version_1(self):
        values = with_land()[:, :, :25].repeat(3, 0)
        for kind in ("sparse", "pieces"):
            path = Path(__file__).parents[1] / f"Samples/FillValuesInGuards/v1_{kind}.vkh5"
            self.assert_missing(files.open_file(path), values)

    def test_a_zfp_stream_never_turns_them_into_data(self):
        path = self.folder / "a.zfp"
        data = compress(image(with_land()), Mode="Lossless", FillValues=[-9999])
        for each in (data, support.decompress(data)):
            simple.SaveData(str(path), each)
            self.assertIn("has fill values (-9999)", support.take_messages())
            self.assertFalse(path.exists())
        self.save(compress(data, Mode="Lossless", CarriedFills=0), "a.zfp")
        self.save(compress(image(field(SHAPE)), FillValues=[-9999]), "a.zfp")
        values = with_land(fill=1e20)
        reader = files.open_file(self.save(compress(image(values), Mode="Lossless"), "a.zfp"))
        (row,) = support.rows_of(simple.VolumeReduce(Input=reader))
        self.assertEqual(row["Missing"], (values > 1e19).sum())


class Results(support.TestCase):
    def assert_values(self, proxy, expected, name="Result", on_cells=False):
        """The values that a later filter counts."""
        row = reduced(proxy, name, on_cells=on_cells, AutoFill=0)
        found = [row[column] for column in ("Count", "Sum", "Max")]
        self.assertEqual(found, [len(expected), sum(expected), max(expected)])

    def test_an_integer_scan_carries_its_gaps(self):
        for dtype, axis in itertools.product(("i2", "u8"), ("Z", "Flat")):
            data = line(3, 9, 4, 9, 2, 1, dtype=dtype)
            for operation, expected in (
                ("Sum", [3, 7, 9, 10]),
                ("Product", [3, 12, 24, 24]),
                ("Max", [3, 4, 4, 4]),
            ):
                scan = run("VolumeScan", data, Axis=axis, Operation=operation, FillValues=[9])
                self.assert_values(scan, expected)
        self.assert_values(run("VolumeScan", line(4, 5, dtype="i4"), FillValues=[9]), [4, 9])
        square = image(np.array([[4, 5], [9, 1]], "i4").reshape(1, 2, 2, 1))
        self.assert_values(run("VolumeScan", square, Axis="XYZ", FillValues=[9]), [4, 9, 10])

    def test_an_integer_projection_carries_its_gaps(self):
        # The first component has one line without values, so that line cannot be blanked.
        values = np.array([[[9, 1], [4, 1]], [[9, 1], [5, 1]]], "i2").reshape(2, 1, 2, 2)
        for operation, expected in (("Sum", [9]), ("Max", [5]), ("ArgMax", [1])):
            projection = run("VolumeProjection", image(values), Operation=operation, FillValues=[9])
            self.assert_values(projection, expected)

    def test_a_binned_value_may_equal_a_fill_value(self):
        positions = np.array([[0, 0, 0], [0, 0, 0], [1, 0, 0]], float)
        for dtype in ("f4", "i4"):
            points = sparse.cloud(positions, v=np.array([2, 4, 3], dtype))
            self.assert_values(sparse.binned(points, Operation="Mean", FillValues=[3]), [3], "v", 1)
            points = sparse.cloud(positions, v=np.array([1, 2, 3], dtype))
            self.assert_values(sparse.binned(points, FillValues=[3]), [3], "v", 1)

    def test_floats_that_overflow_become_doubles(self):
        values = np.linspace(2e37, 3e37, 20 * 3 * 50).astype("f4").reshape(20, 3, 50, 1)
        exact = values.astype(float)
        halves = (exact[1:] + exact[:-1]) / 2
        for name, properties, expected in (
            ("VolumeProjection", {}, exact.sum(0, keepdims=True)),
            ("VolumeProjection", {"Operation": "Integral"}, halves.sum(0, keepdims=True)),
            ("VolumeScan", {}, exact.cumsum(0)),
            ("VolumeScan", {"Axis": "X"}, exact.cumsum(2)),
            ("VolumeScan", {"Axis": "XYZ"}, exact.cumsum(0).cumsum(1).cumsum(2)),
            ("VolumeScan", {"Axis": "Y", "Operation": "Product"}, exact.cumprod(1)),
        ):
            for data in (image(values), compress(image(values), Mode="Lossless")):
                np.testing.assert_allclose(
                    result_of(run(name, data, **properties)), expected, 1e-13
                )
        negative = result_of(run("VolumeProjection", sparse.to_sparse(image(-values))))
        np.testing.assert_allclose(negative, -exact.sum(0, keepdims=True), 1e-13)

    def test_floats_that_do_not_stay_floats(self):
        for name, values in itertools.product(
            ("VolumeProjection", "VolumeScan"), ((1, np.inf), (3e38, -2e38), (np.nan, np.nan))
        ):
            array = support.point_array(run(name, line(*values, dtype="f4")), "Result")
            self.assertEqual(vtk_to_numpy(array).dtype, np.float32)


support.main()
