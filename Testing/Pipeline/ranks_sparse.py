"""Sparse grids on several ranks are those of one process."""

import numpy as np
import ranks
import sparse_support as sparse
import support
from ranks import Split, alone, splits, values_of
from support import output, simple, vtk_to_numpy

SHAPE = (21, 26, 35)


def voxels_of(mesh, name, gather=ranks.gathered):
    """Rows of a position and a value, sorted."""
    rows = np.zeros((0, 4))
    if mesh.GetNumberOfPoints():
        values = vtk_to_numpy(mesh.GetPointData().GetArray(name))
        rows = np.column_stack([vtk_to_numpy(mesh.GetPoints().GetData()), values])
    rows = gather(rows)
    return rows[np.lexsort(np.round(rows[:, :3], 4).T)]


def boxes_of(mesh, gather=ranks.gathered):
    """Rows of the corners, the occupancy and the range, sorted."""
    rows = np.zeros((0, 27))
    if count := mesh.GetNumberOfCells():
        corners = vtk_to_numpy(mesh.GetPoints().GetData())[
            vtk_to_numpy(mesh.GetCells().GetConnectivityArray())
        ]
        figures = [vtk_to_numpy(mesh.GetCellData().GetArray(name)) for name in ("Occupancy", "v")]
        rows = np.column_stack([corners.reshape(count, -1), *figures])
    rows = gather(rows)
    return rows[np.lexsort(np.round(rows[:, :3], 4).T)]


def active(data, name="v", on_cells=True):
    return voxels_of(
        output(sparse.extracted(data, Voxels="Cell Centers" if on_cells else "Points")), name
    )


def binned_by_numpy(positions, values, operation):
    voxels, inverse = np.unique(np.floor(positions)[:, ::-1], axis=0, return_inverse=True)
    combine = {"Sum": np.sum, "Mean": np.mean, "Max": np.max, "Last": lambda own: own[-1]}[
        operation
    ]
    return np.column_stack(
        [
            voxels[:, ::-1] + 0.5,
            [combine(values[inverse.ravel() == voxel]) for voxel in range(len(voxels))],
        ]
    )


def cloud(seed, centre=0):
    """All points, and a source of this rank's. The first of several ranks has none."""
    random = np.random.default_rng(seed)
    positions, values = (
        centre + random.normal(0, (3, 20, 2), (2000, 3)),
        random.integers(1, 99, 2000).astype(float),
    )
    own = (
        np.array_split(np.arange(2000), max(ranks.COUNT - 1, 1))[ranks.RANK - 1]
        if ranks.RANK or ranks.COUNT == 1
        else []
    )
    return (
        positions,
        values,
        support.source(
            sparse.cloud(positions[own], v=values[own]) if len(own) else sparse.vtkPolyData()
        ),
    )


class Sparse(ranks.TestCase):
    def test_to_sparse_and_back(self):
        for split in splits(SHAPE, lambda shape, seed: {"v": sparse.patchy(shape, 3, seed=seed)}):
            spread, whole = self.both(
                simple.ToSparseBlocks,
                split,
                Dilate=(0, 1, 9)[split.seed % 3],
                BlockSize=str(sparse.BLOCK_SIZES[split.seed // 3]),
            )
            self.assert_pieces(output(sparse.to_dense(spread)), split, split.arrays["v"])
            kind = "Cell Centers" if split.on_cells else "Points"
            expected = voxels_of(alone(sparse.extracted(whole, Voxels=kind)), "v", np.asarray)
            for form in (spread, simple.OutputPort(spread, 1)):
                np.testing.assert_allclose(
                    active(form, on_cells=split.on_cells), expected, atol=1e-6
                )
            np.testing.assert_allclose(
                boxes_of(output(spread, 1)), boxes_of(alone(whole, 1), np.asarray), atol=1e-6
            )

    def test_the_background_is_that_of_the_whole(self):
        values = np.where(np.arange(35) < 14, 7, 1) * np.ones((*SHAPE[:2], 1), np.float32)
        for seed in range(4):
            found = sparse.to_sparse(Split(SHAPE, {"v": values[..., None]}, seed=seed).source())
            self.assertEqual(active(found, on_cells=False)[:, 3].tolist(), [7] * (21 * 26 * 14))

    def test_points(self):
        positions, values, source = cloud(0)
        for operation in ("Sum", "Mean", "Max", "Last"):
            boxes = sparse.binned(source, Operation=operation)
            np.testing.assert_allclose(active(boxes), binned_by_numpy(positions, values, operation))
        for row in support.rows_in(
            output(simple.VolumeReduce(Input=boxes, Array=["CELLS", "Count"]))
        ):
            self.assertEqual(row["Sum"], 2000)
        for row in support.rows_in(
            output(simple.PointsToSparseBlocksEstimate(Input=source, VoxelSize=1))
        ):
            self.assertEqual(row["ActiveVoxels"], len(np.unique(np.floor(positions), axis=0)))
        dense = output(sparse.to_dense(boxes))
        own = values_of(dense, "Count", True).sum() if dense.GetNumberOfPoints() else 0
        self.assertEqual(ranks.gathered([own]).sum(), 2000)

    def test_the_points_of_a_grid(self):
        for operation in ("Sum", "Last"):
            split = Split(SHAPE, {"v": np.rint(9 * support.field(SHAPE))}, seed=1, ghosts=1)
            spread, _ = self.both(
                simple.PointsToSparseBlocks, split, VoxelSize=2.5, Operation=operation
            )
            z, y, x = np.indices(SHAPE).reshape(3, -1)
            expected = binned_by_numpy(
                np.column_stack([x - 3, y, z + 5]) / 2.5, split.arrays["v"].ravel(), operation
            )
            np.testing.assert_allclose(active(spread), expected * (2.5, 2.5, 2.5, 1))

    def test_merging_grids_that_are_split_differently(self):
        first, second = (sparse.patchy(SHAPE, seed=seed) for seed in range(2))
        both = (first != 0) & (second != 0)
        for seed, (topology, expected) in enumerate(
            (
                ("Union", first + second),
                ("Intersection", (first + second) * both),
                ("Difference", first * ~both),
            )
        ):
            split = Split(SHAPE, {"v": first}, seed=seed, ghosts=seed % 2)
            for other_seed in (seed, 9):
                other = Split(
                    SHAPE,
                    {"v": second},
                    seed=other_seed,
                    ghosts=seed % 2,
                    has_empty_rank=other_seed == 9,
                )
                merged = sparse.merged(
                    sparse.to_sparse(split.source()),
                    sparse.to_sparse(other.source()),
                    Topology=topology,
                    Operation="Sum",
                )
                self.assert_pieces(output(merged), split, expected)

    def test_masks_and_backgrounds_that_are_not_zero(self):
        random = np.random.default_rng(0)
        first, second = ((random.random((*SHAPE, 1)) < p).astype(np.uint8) for p in (0.3, 0.55))
        split = Split(SHAPE, {"v": first}, ghosts=1)
        other = Split(SHAPE, {"v": second}, seed=9, has_empty_rank=True)
        both = sparse.to_sparse(split.source()), sparse.to_sparse(other.source())
        for topology, operation, expected in (
            ("Union", "Sum", first.astype(np.int64) + second),
            ("Union", "Min", first & second),
            ("Intersection", "Max", first & second),
        ):
            merged = sparse.merged(*both, Topology=topology, Operation=operation)
            self.assert_pieces(output(merged), split, expected)

    def test_all_ranks_widen_a_type_that_one_needs_wider(self):
        values = sparse.patchy(SHAPE)
        values[0, 0, 0] = 3e38
        split = Split(SHAPE, {"v": values})
        grid = sparse.to_sparse(split.source())
        self.assert_pieces(output(sparse.merged(grid, grid)), split, 2 * values.astype(float))

        positions = [[0.5, 100.5 * ranks.RANK, 0.5]] * 2
        weights = np.float32([0.1, 0.2] if ranks.RANK else [3e38, 2e38])
        sums = active(sparse.binned(sparse.cloud(positions, v=weights)))[:, 3]
        np.testing.assert_array_equal(sums, ranks.gathered([weights.astype(float).sum()]))

        along_x = np.arange(np.prod(SHAPE)).reshape(*SHAPE[::-1], 1).transpose(2, 1, 0, 3)
        labels = np.ascontiguousarray(along_x * 257 // along_x.size - 1).clip(0).astype(np.uint8)
        fill = np.int16(-32768)
        for highest in (254, 255):
            split = Split(SHAPE, {"v": labels})
            found = sparse.to_sparse(split.source(), Criterion="Range", Range=[0, highest])
            self.assert_pieces(
                output(found), split, np.where(labels <= highest, labels, fill).astype(fill.dtype)
            )

    def test_compressed_thin_and_blanked_grids_are_those_of_one_process(self):
        random = np.random.default_rng(1)
        smooth = support.field(SHAPE) + 5
        hidden = np.where(np.arange(35)[:, None] + 0 * smooth < 6, 2, 0).astype(np.uint8)
        for seed, share in enumerate((0.1, 0.1, 0.9, 0.9)):
            arrays = {"v": np.where(random.random(smooth.shape) < share, smooth, np.float32(0))}
            arrays |= {"vtkGhostType": hidden} if seed else {}
            split = Split(SHAPE, arrays, seed=seed, has_empty_rank=seed == 1)
            for mode in ("Error Bound", "Pointwise Bound", "Fixed Rate", "Fixed Precision"):
                spread, whole = (
                    support.compress(data, Mode=mode)
                    for data in self.both(simple.ToSparseBlocks, split, AutoBackground=0)
                )
                self.assert_pieces(output(spread), split, values_of(alone(whole), "v"))

    def test_merged_boxes_grow(self):
        clouds = cloud(1), cloud(2, (9, -40, 3))
        merged = sparse.merged(
            *(sparse.binned(source, Operation="Sum") for _, _, source in clouds), Operation="Sum"
        )
        positions, values = (np.concatenate([each[part] for each in clouds]) for part in range(2))
        np.testing.assert_allclose(active(merged), binned_by_numpy(positions, values, "Sum"))

    def test_compressed_bricks_are_those_of_one_process(self):
        def arrays_for(shape, seed):
            values = support.field(shape, seed=seed)
            return {"v": np.where(values > -0.5, values + 2, np.float32(0))}

        for split in splits((41, 46, 55), arrays_for):
            mode = ("Error Bound", "Fixed Rate")[split.seed % 3 == 2]
            spread, whole = (
                support.compress(data, Mode=mode)
                for data in self.both(simple.ToSparseBlocks, split)
            )
            self.assert_pieces(output(spread), split, values_of(alone(whole), "v", split.on_cells))

    def test_compressing_keeps_the_bound_of_the_whole(self):
        values = sparse.patchy(SHAPE)
        split = Split(SHAPE, {"v": values}, has_empty_rank=True)
        found = support.compress_by_default(sparse.to_sparse(split.source()))
        self.assert_pieces(output(found), split, values, tolerance=1e-4)
        for row in support.report(found):
            self.assertAlmostEqual(row["Bound"] / support.inner_range(values[values != 0]), 1e-4)
