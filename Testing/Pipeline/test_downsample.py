"""Volume Downsample gives what NumPy gives, for any grid, split and encoding."""

import time
from pathlib import Path

import cases
import device
import numpy as np
import sparse_support as sparse
import support
from downsampling import (
    OPERATIONS,
    assert_values,
    downsample,
    expected,
    grids_of,
    positions_of,
    slices_of,
)
from support import field, image, memory, output, simple
from vtkmodules.vtkCommonCore import vtkBitArray
from vtkmodules.vtkCommonDataModel import vtkMultiBlockDataSet

KINDS = ("image", "rectilinear", "curvilinear")


def decoded(proxy):
    return cases.result_of(support.decompress(proxy), name="v")


class Downsample(sparse.TestCase):
    def assert_gives(self, data, values, factor, operation, on_cells=False, missing=None):
        found = output(downsample(data, factor, operation))
        wanted = expected(values, factor, operation, on_cells, missing)
        self.assertTrue(assert_values(found, *wanted, on_cells).all())

    def test_seeded_grids_types_gaps_and_splits(self):
        for seed in range(120):
            case = cases.Case(seed, KINDS)
            factor, operation = case.choose((1, 2, 2, 3, 4, 7, 300)), OPERATIONS[seed % 4]
            with self.subTest(f"{seed}: {case}, {operation} of {factor}"):
                found = output(downsample(case.build(), factor, operation, FillValues=case.fills))
                wanted = expected(case.values, factor, operation, case.on_cells, case.missing)
                fills = [cases.FILL] if case.fills and operation != "Mean" else []
                seen = assert_values(found, *wanted, case.on_cells, fills)
                self.assertTrue((seen == 1).all() if case.on_cells else seen.all())

                whole = case.grid([slice(None)] * 3, np.zeros(3, int))
                how = "Sample" if case.on_cells or operation == "Sample" else "Mean"
                points = positions_of(whole)
                if (
                    case.kind == "image" and how == "Mean"
                ):  # a short cube lies where a full one would
                    lacking = [(0, -n % min(factor, n)) for n in points.shape[:3]]
                    points = np.pad(points, [*lacking, (0, 0)], "reflect", reflect_type="odd")
                points = expected(points, factor, how)[0]
                for grid in grids_of(found):
                    np.testing.assert_allclose(
                        positions_of(grid), points[slices_of(grid)], atol=1e-9
                    )
                self.tearDown()

    def test_compressed_arrays_of_many_chunks(self):
        for shape in ((70, 131, 200), (1, 600, 530, 2), (70_000, 1, 1)):
            compressed = support.compress_by_default(image(field(shape)), ErrorBound=1e-3)
            values = decoded(compressed)
            for factor in (2, 3, 8, 12, 64, 100):
                for operation in ("Mean", "Max", "Sample"):
                    with self.subTest(f"{shape}, {operation} of {factor}"):
                        self.assert_gives(compressed, values, factor, operation)

    def test_compressed_blocks_that_start_within_a_chunk(self):
        values = field((90, 40, 140))
        whole = decoded(support.compress_by_default(image(values)))
        blocks = support.compress_by_default(sparse.split(values, cut=(11, 70)))
        for operation in OPERATIONS:
            self.assert_gives(blocks, whole, 4, operation)

    def test_a_result_of_several_batches_repeats_exactly(self):
        values = field((100, 300, 320))
        compressed = support.compress(image(values), Mode="Lossless")
        self.assert_gives(compressed, values, 1, "Min")
        blocks = sparse.split(values.astype(float) / 3)
        first, second = (grids_of(output(downsample(blocks, 2)))[-1] for _ in range(2))
        self.assert_same_bits(*(cases.values_of(grid, name="v") for grid in (first, second)))
        self.assert_gives(blocks, values.astype(float) / 3, 2, "Mean")

    def test_sparse_arrays_and_boxes(self):
        for seed, background in enumerate((0, 200, np.nan)):
            values = sparse.patchy((30, 41, 52, 1 + seed), background, seed=seed)
            inputs = (sparse.boxes(image(values)), sparse.to_sparse(sparse.split(values)))
            for data in inputs:
                for factor, operation in zip((5, 4, 2, 3, 5, 4)[seed:], OPERATIONS, strict=False):
                    with self.subTest(f"{background}, {operation} of {factor}"):
                        self.assert_gives(data, values, factor, operation, False, np.isnan(values))

    def test_a_vast_sparse_grid(self):
        side, factor = 2**20, 2**15
        positions = np.random.default_rng(1).uniform(0, side, (5000, 3))
        positions[:2] = [[0.5], [side - 0.5]]
        grid = sparse.binned(sparse.cloud(positions))
        counts = np.histogramdd(positions[:, ::-1], 32, [(0, side)] * 3)[0][..., None]
        means = cases.result_of(downsample(grid, factor), True, "Count")
        np.testing.assert_array_equal(means * factor**3, counts)
        self.assert_refused(downsample(grid, 2), "GiB", "Raise Factor")

    def test_device_arrays(self):
        if support.BACKEND != "GPU":
            self.skipTest("it needs a GPU")
        values = field((40, 70, 600, 2))
        data = support.grid(values.shape)
        data.GetPointData().AddArray(device.Buffer(values).array)
        for operation in OPERATIONS:
            with device.Traffic() as traffic:
                self.assert_gives(data, values, 4, operation)
            self.assertLess(traffic.up + traffic.down, values.nbytes / 10)

    def test_both_back_ends_give_the_same_bits(self):
        if support.BACKEND != "GPU":
            self.skipTest("it needs a GPU")
        data = support.source(image(field((50, 70, 700), float)))
        for factor in (2, 5, 16):
            on_cpu, on_gpu = (
                cases.result_of(downsample(data, factor, Backend=backend), name="v")
                for backend in ("CPU", "GPU")
            )
            self.assert_same_bits(on_gpu, on_cpu)

    def test_point_and_cell_arrays_together(self):
        points, cells = field((10, 13, 16)), field((9, 12, 15), np.int16, 1)
        data = support.grid(points.shape, points={"v": points, "w": points}, cells={"c": cells})
        data.GetPointData().SetActiveScalars("v")
        found = output(downsample(data, 3, PointArrays=["v"]))
        self.assertEqual(found.GetBounds(), data.GetBounds())
        self.assertEqual(found.GetPointData().GetNumberOfArrays(), 1)
        self.assertEqual(found.GetPointData().GetScalars().GetName(), "v")
        assert_values(found, *expected(points, 3, shift=1))
        assert_values(found, *expected(cells, 3, on_cells=True), True, name="c")

        # Median takes its origin from what the pipeline has announced.
        producer = support.source(data)
        producer.UpdatePipeline()
        for names, origin in ((["c"], (0, 0, 0)), ([], (1, 1, 1))):
            coarse = downsample(producer, 3, CellArrays=names)
            later = simple.Median(Input=coarse, SelectInputScalars=["POINTS", "v"])
            self.assertEqual(output(later).GetOrigin(), origin)

    def test_a_turned_image_and_a_later_subset(self):
        data = image(field((9, 10, 12)))
        data.SetDirectionMatrix(0, -1, 0, 1, 0, 0, 0, 0, 1)
        data.SetSpacing(1, -2, 3)
        coarse = downsample(data, 2)
        part = output(simple.ExtractSubset(Input=coarse, VOI=[1, 3, 2, 4, 0, 1]))
        assert_values(part, *expected(field((9, 10, 12)), 2))
        np.testing.assert_allclose(
            positions_of(output(coarse))[:4], expected(positions_of(data), 2)[0][:4]
        )

    def test_fill_values_are_found_and_carried(self):
        values = field((8, 8, 8))
        values[:4, :4], values[7, 7, 7] = -1e34, -9999
        compressed = support.compress(image(values), Mode="Lossless", FillValues=[-9999])
        for data in (image(values), compressed):
            for operation in OPERATIONS:
                coarse = downsample(data, 4, operation)
                (row,) = support.rows_of(cases.run("VolumeReduce", coarse, AutoFill=0))
                self.assertEqual(row["Count"], 6)
                self.assertIn("-1e+34", coarse.GetClientSideObject().GetSkippedValues())
        self.assertGreater(cases.result_of(downsample(compressed, 8, "Min"), name="v"), -9)

    def test_separate_blocks_and_bits(self):
        values = [field((8, 9, 10)), field((5, 6, 7, 2), np.int32)]
        blocks = vtkMultiBlockDataSet()
        for index, own in enumerate(values):
            blocks.SetBlock(index, image(own))
        bits = vtkBitArray()
        bits.SetName("bits")
        for index in range(720):
            bits.InsertNextValue(index % 2)
        blocks.GetBlock(0).GetPointData().AddArray(bits)
        found = output(downsample(blocks, 2))
        for index, own in enumerate(values):
            self.assertTrue(assert_values(found.GetBlock(index), *expected(own, 2)).all())
        self.assertTrue((cases.values_of(found.GetBlock(0), name="bits") == 0.5).all())

    def test_bad_input(self):
        data = image(field((4, 4, 4)))
        self.assert_refused(downsample(data, 0), "Factor is 0, but must be at least 1")
        self.assert_refused(downsample(data, 2, PointArrays=["absent"]), "absent")
        self.assert_refused(downsample(simple.Sphere(), 2), "Resample To Image")

    def test_memory_and_stored_levels(self):
        values = np.tile(field((64, 512, 512)), (4, 1, 1, 1))
        compressed = support.compress_by_default(image(values), ErrorBound=1e-2)
        compressed.UpdatePipeline()
        seconds = {}
        Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
        before = memory("VmHWM")
        for factor, operation in ((3, "Mean"), (16, "Max"), (16, "Sample")):
            coarse = downsample(compressed, factor, operation, Backend="CPU")
            start = time.process_time()
            coarse.UpdatePipeline()
            seconds[operation] = time.process_time() - start
        self.assertLess(memory("VmHWM") - before, values.nbytes / 2)
        self.assertLess(seconds["Sample"], seconds["Max"] / 5)


support.main()
