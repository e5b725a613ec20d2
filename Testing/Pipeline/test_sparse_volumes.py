"""ToSparseBlocks, ExtractActiveVoxels and SparseBlocksToDense on volumes, against NumPy."""

import itertools
import tempfile

import numpy as np
import sparse_support
import support
from paraview import simple
from sparse_support import BLOCK_SIZES, dense_values, extracted, patchy, to_dense, to_sparse
from support import image, output, point_array, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkStringArray
from vtkmodules.vtkCommonDataModel import vtkMultiBlockDataSet
from vtkmodules.vtkFiltersAMR import vtkImageToAMR
from vtkmodules.vtkFiltersCore import vtkThreshold
from vtkmodules.vtkFiltersVerdict import vtkCellSizeFilter

SHAPE = (21, 26, 37)
KINDS = (support.vtkImageData, support.vtkRectilinearGrid, support.vtkStructuredGrid)


def dilated(mask, reach):
    for axis in range(3):
        padded = np.pad(mask, [(reach * (axis == other),) * 2 for other in range(mask.ndim)])
        mask = np.lib.stride_tricks.sliding_window_view(padded, 2 * reach + 1, axis).any(axis=-1)
    return mask


def cells_of(mesh):
    """Each cell's value, and its corners with theirs, in an order that depends on no numbering."""
    columns = [
        vtk_to_numpy(mesh.GetPoints().GetData()),
        vtk_to_numpy(mesh.GetPointData().GetArray("p")),
    ]
    corners = vtk_to_numpy(mesh.GetCells().GetConnectivityArray())
    rows = np.column_stack(columns)[corners].reshape(mesh.GetNumberOfCells(), -1, 4)
    order = np.argsort(vtk_to_numpy(mesh.GetCellData().GetArray("number")))
    return vtk_to_numpy(mesh.GetCellData().GetArray("v"))[order], np.sort(rows, axis=1)[order]


class Lossless(sparse_support.TestCase):
    def test_every_type_background_and_block_size(self):
        cases = [(np.float32, -0.0), (np.float32, np.nan), (np.float64, 1), (np.uint8, 255)]
        cases += [(np.int16, -1000), (np.uint32, 0), (np.int64, 2**62)]
        for seed, ((dtype, background), size) in enumerate(itertools.product(cases, BLOCK_SIZES)):
            with self.subTest(dtype=dtype, background=background, size=size):
                values = patchy((*SHAPE, 1 + seed % 3), background, dtype, seed)
                sparse = to_sparse(image(values), BlockSize=size)
                self.assert_active(sparse, ((values >= 10) & (values <= 100)).any(axis=-1), values)
                self.assert_same_bits(dense_values(sparse), values)
                self.assert_same_bits(point_array(sparse), values)

    def test_every_grid_and_dimension(self):
        shapes = (SHAPE, (1, 30, 41), (33, 1, 20), (1, 1, 90), (1, 1, 1))
        for kind, shape in itertools.product(KINDS, shapes):
            with self.subTest(kind=kind.__name__, shape=shape):
                points = patchy(shape)
                cells = patchy([max(length - 1, 1) for length in shape], 3, seed=1)
                data = support.grid(shape, kind, {"v": points}, {"v": cells}, first=(-5, 3, 17))
                data.GetPointData().SetActiveScalars("v")
                sparse = to_sparse(data)
                for form in (sparse, simple.OutputPort(sparse, 1)):
                    plain = output(to_dense(form))
                    self.assertEqual(
                        (plain.GetClassName(), plain.GetExtent(), plain.GetBounds()),
                        (kind.__name__, data.GetExtent(), data.GetBounds()),
                    )
                    self.assert_same_bits(plain.GetPointData().GetScalars(), points)
                    self.assert_same_bits(plain.GetCellData().GetArray("v"), cells)

    def test_arrays_share_a_topology(self):
        first, second = patchy(SHAPE), patchy(SHAPE, 7, np.uint8, seed=5)
        sparse = to_sparse(support.grid(SHAPE, points={"v": first, "a, b/é": second}))
        self.assert_active(sparse, (first != 0) | (second != 7), second, name="a, b/é")

    def test_stays_small_until_it_is_read(self):
        values = patchy((64, 64, 64), 1)
        sparse = to_sparse(support.compress(image(values), Mode="Lossless"))
        sparse.UpdatePipeline()
        self.assertEqual(sparse.PointData["v"].GetRange(), (1, values.max()))
        self.assert_same_bits(
            dense_values(sparse, VOI=[3, 40, 0, -1, 60, 99]), values[60:, :, 3:41]
        )
        for proxy in (sparse, sparse.Input):
            self.assertLess(point_array(proxy).GetActualMemorySize() * 1024, values.nbytes / 3)

    def test_stock_filters_and_writes_leave_it_sparse(self):
        values = patchy(SHAPE)
        sparse = to_sparse(image(values))
        surfaces = [
            output(simple.Contour(Input=data, ContourBy="v", Isosurfaces=[5])).GetPoints().GetData()
            for data in (sparse, sparse.Input)
        ]
        self.assertGreater(surfaces[0].GetNumberOfTuples(), 100)
        self.assert_same_bits(surfaces[0], vtk_to_numpy(surfaces[1]))

        changed = vtk_to_numpy(point_array(sparse)).reshape(values.shape)
        changed[0, :, 0] = -4
        self.assert_active(sparse, (values != 0) | (changed != 0), changed)
        self.assert_same_bits(dense_values(simple.OutputPort(sparse, 1)), values)

    def test_saving_leaves_it_sparse(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        for dtype, suffix in itertools.product((np.float32, np.uint8), ("vti", "vtk")):
            values = patchy(SHAPE, dtype=dtype)
            sparse = to_sparse(image(values))
            support.save_stock(f"{folder}/{dtype.__name__}.{suffix}", sparse)
            saved = simple.OpenDataFile(f"{folder}/{dtype.__name__}.{suffix}")
            self.assert_same_bits(point_array(saved), values)
            self.assert_active(sparse, values != 0, values)

    def test_covered_amr_points_count_once(self):
        levels = vtkImageToAMR()
        levels.SetInputData(image(patchy((17, 17, 17))))
        levels.SetNumberOfLevels(2)
        levels.SetMaximumNumberOfBlocks(6)
        levels.Update()
        source = support.source(levels.GetOutputDataObject(0))
        sparse = to_sparse(source, AutoBackground=0)
        rows = [
            support.rows_of(
                sparse_support.apply(
                    simple.VolumeReduce, data, Array=["POINTS", "v"], Range=[1, 999]
                )
            )[0]
            for data in (source, simple.OutputPort(sparse, 1))
        ]
        self.assertGreater(rows[0]["InRange"], 50)
        self.assertAlmostEqual(rows[0]["Sum"], rows[1]["Sum"])
        self.assertEqual(output(extracted(sparse)).GetNumberOfCells(), rows[0]["InRange"])

    def test_the_background_does_not_depend_on_a_later_subset(self):
        values = patchy(SHAPE, 2)
        values[:4] = 9
        sparse = to_sparse(image(values), Tolerance=8)
        subset = simple.ExtractSubset(Input=sparse, VOI=[0, 36, 0, 25, 0, 3])
        self.assert_same_bits(point_array(subset), np.full_like(values[:4], 2))


class Pruning(sparse_support.TestCase):
    def test_tolerance_and_a_given_background(self):
        values = patchy(SHAPE) + support.field(SHAPE)
        sparse = to_sparse(image(values), AutoBackground=0, Background=0.5, Tolerance=1.25)
        kept = np.abs(values.astype(float) - 0.5) > 1.25
        self.assert_active(sparse, kept, values)
        self.assert_same_bits(dense_values(sparse), np.where(kept, values, np.float32(0.5)))

    def test_range_on_one_array_prunes_all(self):
        by, values = support.field(SHAPE), patchy(SHAPE)
        by[3, 4, 5] = np.nan
        data = support.grid(SHAPE, points={"v": values, "by": by})
        sparse = to_sparse(data, Criterion="Range", Array=["POINTS", "by"], Range=[0.25, 1])
        self.assert_active(sparse, (by >= 0.25) & (by <= 1), values)

    def test_voxels_that_a_range_drops_are_missing(self):
        by = support.field(SHAPE)
        kept = by >= 0
        numbers = np.arange(by.size).reshape(by.shape)
        both_ends = np.where(numbers % 2, 127, -128)
        for values, dtype in (
            (patchy(SHAPE), np.float32),
            (numbers.astype(np.int64), np.int64),
            (numbers.astype(np.uint64), np.uint64),
            (both_ends.astype(np.int8), np.int16),
            (numbers.astype(np.uint8), np.int16),
        ):
            with self.subTest(values.dtype):
                data = support.grid(SHAPE, points={"v": values, "by": by})
                sparse = to_sparse(data, Criterion="Range", Array=["POINTS", "by"], Range=[0, 9])
                found = dense_values(sparse)
                self.assert_same_bits(found[kept], values[kept].astype(dtype))
                self.assertFalse(np.isin(found[~kept], found[kept]).any())
                self.assertTrue(np.isnan(dense_values(sparse, "by")[~kept]).all())
                (row,) = support.rows_of(
                    sparse_support.apply(simple.VolumeReduce, sparse, Array=["POINTS", "v"])
                )
                self.assertEqual(row["Count"], kept.sum())
                self.assertAlmostEqual(row["Sum"], values[kept].sum(dtype=float), 3)
                ones = to_sparse(image(np.ones(by.shape)))
                np.testing.assert_array_equal(
                    dense_values(sparse_support.merged(sparse, ones)),
                    np.where(kept, values.astype(float), 0) + 1,
                )

    def test_noise_around_zero_has_the_background_zero(self):
        values = patchy(SHAPE) + 0.01 * support.field(SHAPE)
        found = dense_values(to_sparse(image(values), Tolerance=0.1))
        self.assert_same_bits(found, np.where(values > 1, values, np.float32(0)))

    def test_a_tolerance_keeps_fill_values_and_data_apart(self):
        for share in (0.2, 0.8):
            kept = np.random.default_rng(0).random((*SHAPE, 1)) < share
            values = np.where(kept, 250, 0).astype(np.uint8)
            ranged = to_sparse(image(values), Criterion="Range", Range=[1, 255])
            zeros = to_sparse(image(np.zeros_like(values)))
            found = sparse_support.merged(to_sparse(ranged, Tolerance=10), zeros)
            np.testing.assert_array_equal(dense_values(found), values)

    def test_a_block_with_other_arrays_keeps_its_shared_points(self):
        blocks, wanted = vtkMultiBlockDataSet(), np.zeros((3, 5, 5), bool)
        for number, (x, y) in enumerate(((0, 0), (2, 0), (0, 2), (2, 2))):
            values = (np.random.default_rng(number).random((3, 3, 3, 1)) < 0.4).astype(np.float32)
            wanted[:, y : y + 3, x : x + 3] |= values[..., 0] == 1
            arrays = {f"v{number}": values}
            blocks.SetBlock(number, support.grid((3, 3, 3), points=arrays, first=(x, y, 0)))
        sparse = to_sparse(blocks, AutoBackground=0)
        points = vtk_to_numpy(output(extracted(sparse)).GetPoints().GetData())
        np.testing.assert_array_equal(
            points[np.lexsort(points.T)], sparse_support.voxels_where(wanted)
        )

    def test_dilate_keeps_the_true_values_however_the_volume_is_split(self):
        values = patchy(SHAPE, seed=3) + support.field(SHAPE)
        for size, reach in zip(BLOCK_SIZES, (5, 1, 2), strict=True):
            for data in (image(values), sparse_support.split(values)):
                sparse = to_sparse(
                    data, BlockSize=size, Tolerance=68, Dilate=reach, AutoBackground=0
                )
                self.assert_active(sparse, dilated(values > 68, reach), values)

    def test_dilate_does_not_grow_from_stale_ghosts(self):
        blocks = vtkMultiBlockDataSet()
        for number, (first, ghost) in enumerate(((0, 4), (3, 0))):
            flags = (np.arange(5) == ghost).astype(np.uint8).reshape(1, 1, 5, 1)
            cells = {"v": np.float32(77) * flags, "vtkGhostType": flags}
            blocks.SetBlock(number, support.grid((2, 2, 6), cells=cells, first=(first, 0, 0)))
        sparse = to_sparse(blocks, Dilate=1, AutoBackground=0)
        self.assertEqual(output(sparse_support.extracted(sparse)).GetNumberOfCells(), 0)

    def test_a_block_without_the_array_takes_no_shared_points(self):
        blocks = vtkMultiBlockDataSet()
        blocks.SetBlock(0, support.grid((3, 3, 3)))
        ones = np.ones((3, 3, 3, 1), np.float32)
        blocks.SetBlock(1, support.grid(ones.shape, points={"v": ones}, first=(2, 0, 0)))
        sparse = to_sparse(blocks, AutoBackground=0)
        counts = output(sparse, 1).GetCellData().GetArray("ActiveVoxels")
        self.assertEqual(vtk_to_numpy(counts).sum(), 27)
        nothing = to_sparse(image(np.zeros((3, 3, 5, 1), np.float32)))
        for each in (sparse, sparse_support.merged(nothing, sparse)):
            self.assertEqual(output(sparse_support.extracted(each)).GetNumberOfPoints(), 27)

    def test_a_split_volume_has_one_background(self):
        values = patchy(SHAPE, 2)
        values[:11, :, :13] = 9
        for of_cells in (False, True):
            sparse = to_sparse(sparse_support.split(values, of_cells))
            self.assert_active(sparse, values != 2, values, of_cells=of_cells)
            counts = output(sparse, 1).GetCellData().GetArray("ActiveVoxels")
            self.assertEqual(vtk_to_numpy(counts).sum(), (values != 2).sum())

    def test_nothing_is_active(self):
        values = np.full((*SHAPE, 1), 4, np.float32)
        sparse = to_sparse(image(values), Dilate=1)
        self.assertEqual(output(sparse, 1).GetNumberOfCells(), 0)
        self.assertEqual(output(extracted(sparse)).GetNumberOfCells(), 0)
        self.assert_same_bits(dense_values(simple.OutputPort(sparse, 1)), values)


class Extraction(sparse_support.TestCase):
    def test_cells_are_thresholds(self):
        for (kind, size), shape in itertools.product(
            zip(KINDS, BLOCK_SIZES, strict=True), ((19, 22, 35), (1, 30, 41), (1, 70, 1))
        ):
            with self.subTest(kind=kind.__name__, shape=shape):
                values = support.field([max(length - 1, 1) for length in shape])
                cells = {"v": values, "number": np.arange(values.size).reshape(values.shape)}
                data = support.grid(
                    shape, kind, {"p": support.field(shape, seed=2)}, cells, (-3, 2, 9)
                )
                threshold = vtkThreshold()
                threshold.SetInputData(data)
                threshold.SetInputArrayToProcess(0, 0, 0, 1, "v")
                threshold.SetLowerThreshold(-0.1)
                threshold.SetUpperThreshold(0.75)
                threshold.SetOutputPointsPrecision(1)
                threshold.Update()
                sparse = to_sparse(
                    data,
                    Criterion="Range",
                    Array=["CELLS", "v"],
                    Range=[-0.1, 0.75],
                    BlockSize=size,
                )
                found, expected = output(extracted(sparse)), threshold.GetOutput()
                self.assertEqual(found.GetNumberOfPoints(), expected.GetNumberOfPoints())
                for ours, theirs in zip(cells_of(found), cells_of(expected), strict=True):
                    np.testing.assert_array_equal(ours, theirs)

    def test_a_mirrored_and_turned_image(self):
        values = patchy((9, 10, 11))
        data = support.grid((10, 11, 12), cells={"v": values}, first=(-4, 0, 6))
        data.SetSpacing(-0.5, 2, 3)
        data.SetDirectionMatrix(0.6, -0.8, 0, 0.8, 0.6, 0, 0, 0, 1)
        sizes = vtkCellSizeFilter()
        sizes.SetInputData(output(extracted(to_sparse(data))))
        sizes.Update()
        np.testing.assert_allclose(
            vtk_to_numpy(sizes.GetOutput().GetCellData().GetArray("Volume")), 3
        )
        centres = output(extracted(to_sparse(data), Voxels="Cell Centers")).GetPoints().GetData()
        local = (sparse_support.voxels_where(values != 0) + np.array([-3.5, 0.5, 6.5])) * [
            -0.5,
            2,
            3,
        ]
        expected = local @ np.array([[0.6, 0.8, 0], [-0.8, 0.6, 0], [0, 0, 1]])
        np.testing.assert_allclose(
            np.sort(vtk_to_numpy(centres), 0), np.sort(expected, 0), atol=1e-12
        )

    def test_blanked_voxels_stay_out_and_strings_come_along(self):
        values = patchy(SHAPE)
        ghosts = np.where(support.field(SHAPE) > 0.5, 2, 0).astype(np.uint8)
        data = support.grid(SHAPE, points={"v": values, "vtkGhostType": ghosts})
        labels = vtkStringArray()
        labels.SetName("label")
        for value in values.ravel():
            labels.InsertNextValue(str(value))
        data.GetPointData().AddArray(labels)
        sparse = to_sparse(data)
        self.assert_active(sparse, (values != 0) & (ghosts == 0), values)
        arrays = output(extracted(sparse)).GetPointData()
        last = vtk_to_numpy(arrays.GetArray("v"))[-1]
        self.assertEqual(
            arrays.GetAbstractArray("label").GetValue(arrays.GetNumberOfTuples() - 1), str(last)
        )


class Compression(sparse_support.TestCase):
    def test_only_active_voxels_are_coded(self):
        solid = patchy((40, 50, 60, 2), 0.1)
        specks = np.where(np.random.default_rng(1).random((40, 50, 60, 1)) < 0.05, solid + 1, 0.1)
        for values, size in itertools.product((solid, specks.astype(np.float32)), BLOCK_SIZES):
            values[5, 6, 7] = np.nan
            is_active = (values != np.float32(0.1)).any(axis=-1)
            sparse = to_sparse(image(values), BlockSize=size)
            for form, mode in itertools.product(
                (sparse, simple.OutputPort(sparse, 1)), ("Error Bound", "Fixed Rate", "Lossless")
            ):
                with self.subTest(size=size, mode=mode, port=form.Port):
                    compressed = support.compress(form, Mode=mode, ErrorBound=1e-3)
                    self.assertEqual(output(compressed).IsA("vtkImageData"), form.Port == 0)
                    self.assert_active(compressed, is_active)
                    decoded = dense_values(compressed)
                    self.assert_same_bits(decoded[~is_active], values[~is_active])
                    (row,) = support.report(compressed)
                    self.assertEqual(
                        row["MaxError"], np.nanmax(np.abs(decoded.astype(float) - values))
                    )
                    if mode == "Error Bound":
                        self.assert_promise(support.vtk_array("", decoded), values, 1e-3)
                    if mode == "Lossless":
                        self.assert_same_bits(decoded, values)
                    else:
                        self.assertLess(row["CompressedBytes"], row["RawBytes"])
                        self.assertLess(row["RawBytes"], values.nbytes / 3)

    def test_values_do_not_depend_on_the_split(self):
        random = np.random.default_rng(2)
        smooth = support.field(SHAPE) + 5
        hidden = np.where(random.random(smooth.shape) < 0.1, 2, 0).astype(np.uint8)
        modes = (
            "Error Bound",
            "Pointwise Bound",
            "Fixed Rate",
            "Fixed Accuracy",
            "Fixed Precision",
        )
        for share, has_blanks in itertools.product((0.05, 0.3, 0.9), (False, True)):
            values = np.where(random.random(smooth.shape) < share, smooth, np.float32(0))
            whole, blocks = image(values), sparse_support.split(values)
            if has_blanks:
                whole.GetPointData().AddArray(support.vtk_array("vtkGhostType", hidden))
                flags = sparse_support.split(hidden)
                for index in range(4):
                    array = flags.GetPartition(index).GetPointData().GetArray("v")
                    array.SetName("vtkGhostType")
                    blocks.GetPartition(index).GetPointData().AddArray(array)
            for mode in modes:
                with self.subTest(mode, share=share, has_blanks=has_blanks):
                    one, several = (
                        support.compress(to_sparse(data, AutoBackground=0), Mode=mode)
                        for data in (whole, blocks)
                    )
                    decoded = dense_values(one)
                    self.assertTrue((decoded != values).any())
                    wanted = sparse_support.split(decoded)
                    for index in range(4):
                        found, expected = (
                            vtk_to_numpy(data.GetPartition(index).GetPointData().GetArray("v"))
                            for data in (output(several), wanted)
                        )
                        self.assert_same_bits(found, expected)
                    (row,) = support.report(one)
                    self.assertFalse(np.abs(decoded - values).max() > row["Bound"])

    def test_noise_does_not_grow(self):
        random = np.random.default_rng(3)
        for share, mode in itertools.product((0.02, 0.55), ("Lossless", "Fixed Rate")):
            noise = np.exp(random.normal(0, 9, (*SHAPE, 1))).astype(np.float32)
            values = np.where(random.random(noise.shape) < share, noise, np.float32(0))
            (row,) = support.report(support.compress(to_sparse(image(values)), Mode=mode, Rate=30))
            self.assertLessEqual(row["CompressedBytes"], row["RawBytes"])

    def test_integers_and_grids_without_voxels(self):
        for values in (patchy(SHAPE, -1000, np.int16), np.ones((*SHAPE, 1), np.float32)):
            sparse = to_sparse(image(values))
            for form in (sparse, simple.OutputPort(sparse, 1)):
                compressed = support.compress_by_default(form)
                self.assert_same_bits(dense_values(compressed), values)
                self.assert_active(compressed, values > 1)


class Errors(sparse_support.TestCase):
    def test_bad_properties(self):
        data = image(patchy(SHAPE, dtype=np.uint8))
        for properties, words in (
            ({"Tolerance": -1}, ["Tolerance is -1"]),
            ({"Dilate": -2}, ["Dilate is -2"]),
            ({"Dilate": 65}, ["from 0 to 64"]),
            ({"AutoBackground": 0, "Background": 0.5}, ["Background is 0.5", "'v'"]),
            ({"AutoBackground": 0, "Background": 256}, ["Background is 256"]),
            (
                {"Criterion": "Range", "Array": ["POINTS", "v"], "Range": [2, 1]},
                ["Range is [2, 1]"],
            ),
            ({"Criterion": "Range", "Array": ["POINTS", "w"]}, ["Array names 'w'"]),
        ):
            with self.subTest(properties):
                self.assert_refused(to_sparse(data, **properties), *words)
        sparse = to_sparse(data)
        sparse.SMProxy.GetProperty("BlockSize").SetElement(0, 5)
        sparse.UpdateVTKObjects()
        self.assert_refused(sparse, "BlockSize is 5")

    def test_nothing_to_extract(self):
        sparse = to_sparse(image(patchy(SHAPE)))
        self.assert_refused(extracted(to_dense(sparse)), "no sparse array", "To Sparse Blocks")
        self.assert_refused(extracted(sparse, Voxels="Cells"), "no sparse cell array")


support.main()
