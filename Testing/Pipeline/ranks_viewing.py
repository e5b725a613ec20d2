"""Downsampling on several ranks gives what one process gives."""

import downsampling
import numpy as np
import ranks
import sparse_support as sparse
from downsampling import OPERATIONS, downsample, positions_of, slices_of
from ranks import alone, gathered, leaves, splits
from ranks_analysis import SHAPE, varied
from support import output, simple


class Viewing(ranks.TestCase):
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

    def test_downsample_sparse_arrays(self):
        for split in splits(SHAPE, lambda shape, seed: {"v": sparse.patchy(shape)}, range(4)):
            operation = OPERATIONS[split.seed]
            coarse = downsample(sparse.to_sparse(split.source()), 3, operation)
            self.assert_downsampled(output(coarse), split, 3, operation)
