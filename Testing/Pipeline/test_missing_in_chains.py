"""Missing values stay missing, and data stays data, through chains of filters."""

import numpy as np
import sparse_support as sparse
import support
from support import grid, image, simple


def count_and_sum(data, name="v"):
    (row,) = support.rows_of(sparse.apply(simple.VolumeReduce, data, Array=["POINTS", name]))
    return row["Count"], row["Sum"]


def constant(value, depth=4, dtype=np.float32):
    return np.full((depth, 4, 4, 1), value, dtype)


class Chains(support.TestCase):
    def test_the_fill_value_of_a_range_is_no_data_of_another_block(self):
        def kept(values, first):
            data = grid(values.shape, points={"v": values}, first=(first, 0, 0))
            return sparse.to_sparse(
                data, Criterion="Range", Array=["POINTS", "v"], Range=[100, 255]
            )

        half = constant(200, dtype=np.uint8)
        half[:2] = 0
        both = simple.GroupDatasets(Input=[kept(half, 0), kept(constant(255, dtype=np.uint8), 10)])
        self.assertEqual(count_and_sum(both), (96, 32 * 200 + 64 * 255))

    def test_a_union_fills_what_either_grid_has_blanked(self):
        mask = constant(1, dtype=np.int8)
        mask[2:] = 0
        resampled = grid((4, 4, 4), points={"v": 10 * mask.astype("f4"), "vtkValidPointMask": mask})
        blanked, whole = sparse.to_sparse(resampled), sparse.to_sparse(image(constant(5)))
        for first, second in ((blanked, whole), (whole, blanked)):
            self.assertEqual(count_and_sum(sparse.merged(first, second)), (64, 640))
        self.assertEqual(count_and_sum(sparse.merged(blanked, blanked)), (32, 640))

    def test_pasting_nothing_leaves_missing_voxels(self):
        values = constant(7)
        values[:3] = np.nan
        pasted = sparse.merged(
            sparse.to_sparse(image(values)), sparse.to_sparse(image(constant(0))), Operation="Last"
        )
        self.assertEqual(count_and_sum(pasted), (16, 112))

    def test_renaming_keeps_fill_values(self):
        values = constant(280)
        values[:2] = -9999
        compressed = support.compress_by_default(image(values), FillValues=[-9999])
        for data in (compressed, support.decompress(compressed)):
            data.UpdatePipeline()
            renamed = simple.RenameArrays(Input=data, PointArrays=["v", "w"])
            self.assertEqual(count_and_sum(renamed, "w"), (32, 32 * 280))


support.main()
