"""Reductions, projections and scans on several ranks give what one process gives."""

import itertools

import numpy as np
import ranks
import support
from ranks import Split, alone, leaves, splits, values_of
from support import output, simple
from vtkmodules.vtkCommonDataModel import vtkMultiBlockDataSet, vtkStructuredGrid

SHAPE = (13, 17, 22)


def varied(shape, seed):
    """Floats with gaps, or integers with ties."""
    dtype = (np.float32, np.int16, np.float64, np.uint8, np.int64)[seed % 5]
    values = support.field((*shape, 1 + seed % 2), np.float64, seed)
    random = np.random.default_rng(seed)
    values = (values if np.dtype(dtype).kind == "f" else 5 * np.abs(values)).astype(dtype)
    if values.dtype.kind == "f":
        values[random.random(values.shape) < 0.05] = np.nan
        values[random.random(values.shape) < 0.01] = -1e34
    return {"v": values, "w": random.uniform(0.5, 1.1, (*shape, 1))}


def array(split, name="v"):
    return ["CELLS" if split.on_cells else "POINTS", name]


class Analysis(ranks.TestCase):
    def test_reduce(self):
        for split in splits(SHAPE, varied, range(16)):
            spread, whole = self.both(simple.VolumeReduce, split, Array=array(split), Range=[0, 1])
            self.assert_table(output(spread), alone(whole))

    def test_the_points_that_a_source_shares_count_once(self):
        wavelet = simple.Wavelet()
        expected = values_of(alone(simple.Wavelet()), "RTData").astype(float)
        with_ghosts = getattr(simple, "GhostCells", None) or simple.GhostCellsGenerator  # to 5.12
        for source in (wavelet, with_ghosts(Input=wavelet, BuildIfRequired=0)):
            table = support.rows_in(
                output(simple.VolumeReduce(Input=source, Backend=support.BACKEND))
            )
            for row in table if ranks.RANK else [table[0]]:
                self.assertEqual((ranks.RANK, row["Count"]), (0, 9261))
                self.assertAlmostEqual(row["Sum"] / expected.sum(), 1, 12)

    def test_a_sentinel_that_only_some_ranks_have(self):
        for places in ([(6, 8, 11)], [(0, 0, 0), (12, 16, 21)]):
            values = support.field(SHAPE)
            values[tuple(np.transpose(places))] = 1e30
            for seed in range(4):
                spread, whole = self.both(
                    simple.VolumeReduce, Split(SHAPE, {"v": values}, seed=seed)
                )
                self.assert_table(output(spread), alone(whole))

    def test_blocks_that_tile_nothing(self):
        split = Split(SHAPE, {"v": support.field(SHAPE)}, kind=vtkStructuredGrid)
        far = support.image(support.field((3, 4, 5), seed=1))
        far.SetOrigin(-100, 0, 0)
        found = []
        for grid, holder in ((split.data, ranks.COUNT - 1), (split.whole, ranks.RANK)):
            blocks = vtkMultiBlockDataSet()
            blocks.SetBlock(0, grid)
            blocks.SetBlock(1, far if holder == ranks.RANK else None)
            found.append(simple.VolumeReduce(Input=support.source(blocks), Backend=support.BACKEND))
        self.assert_table(output(found[0]), alone(found[1]))

    def test_scan(self):
        operations = ("Sum", "Min", "Max", "Integral", "Sum Product", "Product")
        cases = itertools.product(("X", "Y", "Z", "XYZ", "Flat"), operations)
        all_splits = [*splits(SHAPE, varied, range(10)), *splits((1, 1, 300), varied, (0, 4, 7))]
        for number, (axis, operation) in enumerate(cases):
            for turn in range(2):
                split = all_splits[(3 * number + 7 * turn) % len(all_splits)]
                refused = operation == "Integral" and (
                    axis == "Flat" or split.kind is vtkStructuredGrid
                )
                if refused or (operation, axis) == ("Sum Product", "XYZ"):
                    continue
                spread, whole = self.both(
                    simple.VolumeScan,
                    split,
                    Axis=axis,
                    Operation=operation,
                    Array=array(split, "w" if operation == "Product" else "v"),
                    WeightArray=array(split, "w"),
                    Reverse=(number + turn) % 2,
                    Exclusive=number // 2 % 2,
                )
                expected = values_of(alone(whole), "Result", split.on_cells)
                self.assert_pieces(output(spread), split, expected, "Result", 1e-6)

    def test_a_scan_agrees_with_numpy_in_many_tiles(self):
        values = np.random.default_rng(0).integers(-9, 9, (70, 90, 130, 1), dtype=np.int32)
        for seed, (name, axis) in enumerate((("Z", 0), ("Y", 1), ("X", 2))):
            split = Split(values.shape[:3], {"v": values}, seed=seed, partitions=2)
            scan = simple.VolumeScan(Input=split.source(), Axis=name, Backend=support.BACKEND)
            self.assert_pieces(output(scan), split, values.cumsum(axis), "Result")

    def test_a_runaway_recurrence_is_the_sequential_one(self):
        shape = (2, 3, 900)
        weights = np.where(np.arange(900) % 300 < 150, 1e3, 1e-3) * np.ones(shape)
        weights[..., 200] = 0
        arrays = {"v": support.field(shape, np.float64), "w": weights[..., None]}
        for axis, seed in itertools.product(("X", "Flat"), range(2)):
            split = Split(shape, arrays, seed=seed, partitions=2)
            spread, whole = self.both(
                simple.VolumeScan,
                split,
                Axis=axis,
                Operation="Sum Product",
                Array=array(split),
                WeightArray=array(split, "w"),
                Reverse=seed,
            )
            self.assert_pieces(output(spread), split, values_of(alone(whole), "Result"), "Result")

    def test_projection(self):
        operations = ("Sum", "Mean", "Integral", "Min", "Max", "ArgMin", "ArgMax", "Any", "All")
        all_splits = list(splits(SHAPE, varied, range(10)))
        for number, (operation, axis, _) in enumerate(
            itertools.product(operations, range(3), range(2))
        ):
            split = all_splits[number % len(all_splits)]
            if operation == "Integral" and split.kind is vtkStructuredGrid:
                continue
            spread, whole = self.both(
                simple.VolumeProjection,
                split,
                Array=array(split),
                Axis="ZYX"[axis],
                Operation=operation,
                Range=[0, 8],
                FillValues=[1],
            )
            self.assert_projected(
                output(spread), split, axis, values_of(alone(whole), "Result", split.on_cells)
            )

    def test_sparse_arrays(self):
        values = np.where(support.field(SHAPE) > 1.5, support.field(SHAPE, seed=1), np.float32(2))
        for seed, operation in enumerate(("Sum", "ArgMax", "ArgMin", "Mean", "All", "Integral")):
            split = Split(SHAPE, {"v": values}, seed=seed)
            sparse = simple.ToSparseBlocks(Input=split.source())
            settings = {"Axis": "ZYX"[seed % 3], "Operation": operation}
            expected = values_of(
                alone(self.both(simple.VolumeProjection, split, **settings)[1]), "Result"
            )
            self.assert_projected(
                output(simple.VolumeProjection(Input=sparse, **settings)), split, seed % 3, expected
            )
            whole = self.both(simple.VolumeReduce, split)[1]
            self.assert_table(output(simple.VolumeReduce(Input=sparse)), alone(whole), ["Backend"])

    def test_an_error_on_one_rank_is_that_of_all(self):
        split = Split(SHAPE, {"v": support.field(SHAPE)})
        if ranks.RANK == ranks.COUNT - 1:
            split.data.GetPointData().GetArray("v").SetNumberOfTuples(7)
        for kind in (
            simple.VolumeReduce,
            simple.VolumeScan,
            simple.VolumeProjection,
            simple.ZFPCompress,
            simple.ToSparseBlocks,
        ):
            self.assert_fails_everywhere(
                kind(Input=split.source(), Backend=support.BACKEND), "has 7 tuples"
            )

    def test_an_overflow_on_one_rank_is_that_of_all(self):
        values = np.zeros((*SHAPE, 1), np.int64)
        values[[0, -1], 0, 0] = 2**62
        for kind in (simple.VolumeReduce, simple.VolumeScan, simple.VolumeProjection):
            self.assert_fails_everywhere(
                self.both(kind, Split(SHAPE, {"v": values}))[0], "overflows"
            )

    def assert_projected(self, data, split, axis, expected):
        pieces = leaves(data)
        boxes = [box for box in split.boxes if box[axis].start == 0]
        if not split.partitions:
            self.assertEqual(len(pieces), 1, support.take_messages())
            extent = np.reshape(data.GetExtent(), (3, 2)) - np.array(split.first)[:, None]
            boxes = [tuple(slice(first, last + 1) for first, last in extent[::-1])]
            last = np.ravel_multi_index(extent[::-1, 1], SHAPE)
            self.assertEqual(
                data.GetPoint(data.GetNumberOfPoints() - 1), split.whole.GetPoint(last)
            )
        self.assertTrue(len(pieces) == len(boxes) or (split.ghosts and len(pieces) < len(boxes)))
        for piece, box in zip(pieces, boxes, strict=False):
            entries = list(split.entries(box))
            entries[axis] = slice(1)
            self.assert_alike(
                values_of(piece, "Result", split.on_cells), expected[tuple(entries)], 1e-6
            )
        self.assertGreaterEqual(
            ranks.gathered([piece.GetNumberOfPoints() for piece in pieces]).sum(),
            expected[..., 0].size,
        )
