"""PointsToSparseBlocks, against NumPy."""

import itertools

import numpy as np
import sparse_support
import support
from sparse_support import BLOCK_SIZES, active, binned, cloud, dense_values
from support import output
from vtkmodules.vtkCommonDataModel import vtkMultiBlockDataSet

REDUCERS = {
    "Sum": np.add.reduceat,
    "Mean": lambda values, firsts: (
        np.add.reduceat(values, firsts) / np.diff(firsts, append=len(values))[:, None]
    ),
    "Min": np.minimum.reduceat,
    "Max": np.maximum.reduceat,
    "Last": lambda values, firsts: values[np.append(firsts[1:], len(values)) - 1],
}


def reference(positions, values, size, operation):
    """The voxels, sorted, with their merged values and their counts."""
    voxels = np.floor(positions.astype(float) / size).astype(np.int64)
    order = np.lexsort(voxels.T)
    firsts = np.flatnonzero(np.r_[True, np.diff(voxels[order], axis=0).any(axis=1)])
    wide = values[order].reshape(len(order), -1).astype(float)
    return (
        voxels[order][firsts],
        REDUCERS[operation](wide, firsts),
        np.diff(firsts, append=len(order)),
    )


class Points(sparse_support.TestCase):
    def test_each_operation_on_seeded_clouds(self):
        for seed, (operation, block) in enumerate(itertools.product(REDUCERS, BLOCK_SIZES)):
            with self.subTest(operation=operation, block=block):
                random = np.random.default_rng(seed)
                size = random.uniform(0.05, 3)
                centres = random.normal(0, 10 ** random.uniform(0, 4), (8, 3))
                positions = centres[random.integers(8, size=5000)] + random.normal(
                    0, 2 * size, (5000, 3)
                )
                positions = positions.astype((np.float32, np.float64)[seed % 2])
                arrays = {
                    "v": random.normal(size=5000).astype(np.float32),
                    "vector": random.normal(size=(5000, 3)),
                    "label": random.integers(-100, 100, 5000).astype(np.int8),
                }
                chosen = list(arrays) if seed % 3 else ["v"]
                boxes = binned(
                    cloud(positions, **arrays),
                    VoxelSize=size,
                    Operation=operation,
                    BlockSize=block,
                    PointArrays=chosen,
                )
                for name in chosen:
                    voxels, values, counts = reference(positions, arrays[name], size, operation)
                    found_voxels, found = active(boxes, name, of_cells=True, size=size)
                    np.testing.assert_array_equal(found_voxels, voxels)
                    precision = 1e-7 if name == "v" else 1e-13
                    np.testing.assert_allclose(
                        found.reshape(values.shape), values, precision, 1e-13
                    )
                np.testing.assert_array_equal(active(boxes, "Count", True, size)[1], counts)
                self.assertEqual(
                    output(boxes).GetNumberOfCells(), len(np.unique(voxels // block, axis=0))
                )

    def test_empty_voxels_and_types(self):
        data = cloud([[-0.5, 0, 0], [1.5, 0, 0], [1, 0.5, 0.5]], v=np.array([1, 100, 100], np.int8))
        self.assert_same_bits(dense_values(binned(data), of_cells=True), np.array([1, 0, 200]))
        largest = binned(data, Operation="Max")
        np.testing.assert_array_equal(
            dense_values(largest, of_cells=True).ravel(), [1, np.nan, 100]
        )
        self.assertEqual(dense_values(largest, "Count", True).ravel().tolist(), [1, 0, 2])
        self.assertEqual(output(sparse_support.to_dense(largest)).GetBounds(), (-1, 2, 0, 1, 0, 1))

    def test_missing_values_and_points(self):
        positions = np.zeros((8, 3))
        positions[5:, 0] = [np.nan, np.inf, 5]
        values = np.array([2, np.nan, -1e34, -1e34, 7, 9, 9, 9], np.float32)
        data = cloud(positions, v=values, vtkGhostType=np.array([0] * 7 + [1], np.uint8))
        for properties, mean in (({}, 4.5), ({"FillValues": [7]}, 2), ({"AutoFill": 0}, -5e33)):
            boxes = binned(data, Operation="Mean", **properties)
            np.testing.assert_allclose(active(boxes, of_cells=True)[1], [mean], 1e-6)
            self.assertEqual(active(boxes, "Count", True)[1].tolist(), [5])

    def test_grids_and_composites(self):
        values = support.field((21, 6, 25))
        positions = sparse_support.voxels_where(np.ones(values.shape, bool))
        mixed = vtkMultiBlockDataSet()
        mixed.SetBlock(0, support.image(values[:9]))
        mixed.SetBlock(1, cloud(positions[values[:9].size :].astype(np.float32), v=values[9:]))
        voxels, sums, counts = reference(positions, values.ravel(), 2.5, "Sum")
        for data in (support.image(values), sparse_support.split(values), mixed):
            boxes = binned(data, VoxelSize=2.5)
            np.testing.assert_array_equal(active(boxes, "Count", True, 2.5)[0], voxels)
            np.testing.assert_array_equal(active(boxes, "Count", True, 2.5)[1], counts)
            np.testing.assert_allclose(active(boxes, "v", True, 2.5)[1], sums.ravel(), 1e-6)

    def test_bounds(self):
        data = cloud([[-5.0, 0, 0], [1, 2, 3], [2.5, 4, 3], [3, 2, 3]])
        boxes = binned(data, Bounds=[-1.5, 2, 0, -1, 3, 3])
        self.assertEqual(output(sparse_support.to_dense(boxes)).GetExtent(), (-2, 3, 0, 5, 3, 4))
        self.assertEqual(active(boxes, "Count", True)[0].tolist(), [[1, 2, 3], [2, 4, 3]])
        self.assert_refused(binned(data, Bounds=[2, 1] * 3), "Bounds must be")

    def test_no_points(self):
        nothing = binned(sparse_support.vtkPolyData())
        self.assertEqual(output(nothing).GetNumberOfCells(), 0)
        self.assertEqual(output(sparse_support.to_dense(nothing)).GetNumberOfPoints(), 0)
        some = binned(cloud([[3.0, 4, 5]]))
        for pair in ((nothing, some), (some, nothing)):
            self.assertEqual(
                active(sparse_support.merged(*pair), "Count", True)[0].tolist(), [[3, 4, 5]]
            )

    def test_limits(self):
        corners = cloud([[0.0, 0, 0], [2**20 - 1] * 3], v=[1.0, 2])
        self.assertEqual(active(binned(corners), of_cells=True)[1].tolist(), [1, 2])
        self.assert_refused(binned(corners, VoxelSize=0.5), "at most 1048576", "VoxelSize")
        self.assert_refused(binned(cloud([[1e300, 0, 0]])), "from the origin", "VoxelSize")
        self.assert_refused(binned(corners, VoxelSize=0), "VoxelSize is 0")
        self.assert_refused(binned(corners, PointArrays=["w"]), "PointArrays names 'w'")
        large = cloud(np.zeros((2, 3)), ids=np.array([2**62 + 1] * 2))
        for operation in ("Sum", "Last"):
            self.assert_refused(binned(large, Operation=operation), "'ids'", "too large")


support.main()
