"""Slices, contours and downsampling on several ranks give what one process gives."""

import downsampling
import numpy as np
import ranks
import sparse_support as sparse
import support
import surfaces
from downsampling import OPERATIONS, downsample, positions_of, slices_of
from ranks import alone, gathered, leaves, splits
from ranks_analysis import SHAPE, varied
from support import output, simple
from surfaces import Mesh


def with_gaps(shape, seed):
    values = support.field(shape, seed=seed)
    values[np.random.default_rng(seed).random(values.shape) < 0.01] = (np.nan, -1e34)[seed % 2]
    return {"v": values, "w": support.field((*shape, 2), float)}


class Viewing(ranks.TestCase):
    def assert_same_surface(self, spread, whole, split):
        """Each cell is on one rank, and its corners are the same to the last bit of a float."""
        expected, own = Mesh.of(alone(whole)), Mesh.of(spread)
        if split.partitions and split.kind is ranks.vtkImageData:
            expected.points -= split.whole.GetBounds()[::2]
        names = list(expected.on_points), list(expected.on_cells)
        rows = expected.rows(*names)
        found = gathered(own.rows(*names) if len(own.cells) else rows[:0])
        self.assertGreater(len(rows), 0)
        surfaces.assert_same_rows(found.clip(-999), rows.clip(-999), 1e-5)

    def test_contour(self):
        for split in splits((9, 20, 70), with_gaps, range(16)):
            if split.on_cells and split.kind is ranks.vtkStructuredGrid:
                continue
            by = ["CELLS" if split.on_cells else "POINTS", "v"]
            spread, whole = self.both(simple.VolumeContour, split, ContourBy=by, Isosurfaces=[0.3])
            self.assert_same_surface(spread, whole, split)

    def test_slice(self):
        for split in splits((9, 20, 70), with_gaps, range(16)):
            spread, whole = self.both(simple.VolumeSlice, split)
            normal = np.random.default_rng(split.seed).normal(size=3).tolist()
            spread.SliceType.Normal = whole.SliceType.Normal = normal
            centre = np.array(split.whole.GetCenter())
            is_moved = split.partitions and split.kind is ranks.vtkImageData
            whole.SliceType.Origin = centre.tolist()
            spread.SliceType.Origin = (
                centre - np.multiply(split.whole.GetBounds()[::2], bool(is_moved))
            ).tolist()
            self.assert_same_surface(spread, whole, split)

    def test_contour_of_compressed_and_sparse_arrays(self):
        for split in splits(
            (9, 70, 70), lambda shape, seed: {"v": sparse.patchy(shape)}, (0, 5, 6)
        ):
            for encode in (support.compress_by_default, sparse.to_sparse):
                spread, whole = (
                    surfaces.contour(encode(data), 0.2) for data in (split.source(), split.whole)
                )
                self.assert_same_surface(spread, whole, split)

    def assert_downsampled(self, data, split, factor, operation):
        values = split.arrays["v"]
        missing = np.isnan(values) | (values < -1e30)
        wanted = downsampling.expected(values, factor, operation, split.on_cells, missing)
        fills = [-1e34] * (values.dtype.kind == "f")
        seen = downsampling.assert_values(data, *wanted, split.on_cells, fills)
        self.assertTrue(gathered([seen.ravel()]).sum(0).all())

    def test_downsample(self):
        for split in splits(SHAPE, varied, range(16)):
            factor, operation = (2, 3, 4, 9, 40)[split.seed % 5], OPERATIONS[split.seed // 2 % 4]
            spread, whole = self.both(
                simple.VolumeDownsample, split, Factor=factor, Operation=operation
            )
            self.assert_downsampled(output(spread), split, factor, operation)
            points = positions_of(alone(whole))
            if split.partitions and split.kind is ranks.vtkImageData:
                points -= split.whole.GetBounds()[::2]
            for grid in leaves(output(spread)):
                np.testing.assert_allclose(positions_of(grid), points[slices_of(grid)], atol=1e-5)

    def test_a_later_filter_gets_the_ghost_layers_of_a_downsampled_grid(self):
        def gradient_of(Input, **properties):
            coarse = simple.VolumeDownsample(Input=Input, Factor=2, **properties)
            return simple.Gradient(Input=coarse, ScalarArray=["POINTS", "v"])

        shape = (20, 30, 40)
        spread, whole = self.both(gradient_of, ranks.Split(shape, {"v": support.field(shape)}))
        found, expected = (
            simple.VolumeReduce(Input=each, Array=["POINTS", "Gradient"])
            for each in (spread, whole)
        )
        self.assert_table(output(found), alone(expected), ["Backend"])

    def test_downsample_sparse_arrays(self):
        for split in splits(SHAPE, lambda shape, seed: {"v": sparse.patchy(shape)}, range(4)):
            operation = OPERATIONS[split.seed]
            coarse = downsample(sparse.to_sparse(split.source()), 3, operation)
            self.assert_downsampled(output(coarse), split, 3, operation)
