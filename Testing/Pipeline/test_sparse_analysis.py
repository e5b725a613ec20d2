"""Reductions and projections of sparse grids give what those of their dense copies give."""

import itertools

import numpy as np
import sparse_support
import support
from paraview import simple
from sparse_support import BLOCK_SIZES, apply, binned, cloud, patchy, split, to_dense, to_sparse
from support import output, rows_of, vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkCompositeDataSet

OPERATIONS = ("Sum", "Mean", "Integral", "Min", "Max", "ArgMin", "ArgMax", "Any", "All")
BACKGROUNDS = (
    (np.float32, 0),
    (np.float64, 55),
    (np.float32, np.nan),
    (np.float32, -1e34),
    (np.uint8, 255),
    (np.int64, 7),
    (np.uint16, 60),
)


def cases():
    """A seed, a dataset and its properties. Values are whole, so extremes have many ties."""
    shapes = itertools.cycle(
        ((21, 26, 37), (1, 60, 71, 2), (40, 25, 33), (1, 1, 300), (20, 30, 19, 3))
    )
    for seed, ((dtype, background), kind) in enumerate(itertools.product(BACKGROUNDS, range(3))):
        shape, of_cells = next(shapes), seed % 2 == 1
        values = (np.rint(patchy(shape, np.nan, seed=seed) / 10) * 10).astype(float)
        values[..., :2, :] = 30  # so that the background does not come first
        values = np.where(np.isnan(values), background, values).astype(dtype)
        if kind == 2 and shape[0] > 1:
            data = split(values, of_cells)
        else:
            points = [length + (of_cells and length > 1) for length in shape[:3]]
            grid_type = (support.vtkImageData, support.vtkRectilinearGrid)[kind % 2]
            arrays = {"cells" if of_cells else "points": {"v": values}}
            data = support.grid(points, grid_type, first=(-3, 5, 0), **arrays)
        properties = {"Array": ["CELLS" if of_cells else "POINTS", "v"], "Range": [0, 60]}
        yield seed, data, properties | {"FillValues": [60] * (seed % 4 == 0)}


def forms_of(data, seed):
    sparse = to_sparse(data, BlockSize=BLOCK_SIZES[seed // 2 % 3])
    return data, simple.OutputPort(sparse, seed // 3 % 2)


def arrays_of(data):
    blocks = [data]
    if isinstance(data, vtkCompositeDataSet):
        blocks = [data.GetPartition(index) for index in range(data.GetNumberOfPartitions())]
    return [
        vtk_to_numpy(attributes.GetArray(index))
        for block in blocks
        for attributes in (block.GetPointData(), block.GetCellData())
        for index in range(attributes.GetNumberOfArrays())
    ]


class Analysis(sparse_support.TestCase):
    def test_reductions(self):
        for seed, data, properties in cases():
            tables = [
                rows_of(apply(simple.VolumeReduce, form, **properties))
                for form in forms_of(data, seed)
            ]
            self.assertTrue(tables[0])
            for expected, found in zip(*tables, strict=True):
                for column in expected.keys() - {"Backend"}:
                    with self.subTest(seed=seed, column=column):
                        if isinstance(expected[column], float):
                            np.testing.assert_allclose(found[column], expected[column], 1e-12)
                        else:
                            self.assertEqual(found[column], expected[column])

    def test_projections(self):
        for seed, data, properties in cases():
            forms = forms_of(support.source(data), seed)
            for step, operation in enumerate(OPERATIONS):
                how = {"Axis": "XYZ"[(seed // 3 + step) % 3], "Operation": operation}
                with self.subTest(seed=seed, **how):
                    results = [
                        arrays_of(output(apply(simple.VolumeProjection, form, **how, **properties)))
                        for form in forms
                    ]
                    self.assertTrue(results[0])
                    for expected, found in zip(*results, strict=True):
                        self.assertEqual(found.dtype, expected.dtype)
                        np.testing.assert_allclose(
                            found, expected, 1e-12 if found.itemsize == 8 else 2e-7
                        )

    def test_blocks_that_leave_a_corner_open(self):
        data = split(patchy((21, 26, 37), 2))
        data.SetNumberOfPartitions(3)
        rows = [rows_of(apply(simple.VolumeReduce, form))[0] for form in forms_of(data, 0)]
        self.assertEqual(rows[0]["Count"], 26 * (21 * 37 - 9 * 23))
        for column in ("Count", "Sum", "Integral", "StdDev"):
            self.assertAlmostEqual(rows[1][column] / rows[0][column], 1)

    def test_a_scan_of_boxes(self):
        values = patchy((9, 10, 11), dtype=np.uint8)
        scanned = apply(simple.VolumeScan, sparse_support.boxes(support.image(values)), Axis="X")
        self.assert_same_bits(support.point_array(scanned, "Result"), values.cumsum(2, np.uint64))
        self.assert_same_bits(support.point_array(scanned), values)

    def test_a_grid_too_large_to_expand(self):
        side = 2**20
        points = cloud([[0.0, 0, 0], [5, 9, 7], [5, 9, 7], [side - 1] * 3], v=[3.0, -1, -1, 8])
        (row,) = rows_of(apply(simple.VolumeReduce, binned(points), Array=["CELLS", "v"]))
        self.assertEqual(
            [row[name] for name in ("Count", "Sum", "Integral", "Min", "MinIndex", "MaxIndex")],
            [side**3, 9, 9, -2, (5, 9, 7), (side - 1,) * 3],
        )
        self.assertAlmostEqual(row["StdDev"] / np.sqrt(77 / side**3), 1)
        (row,) = rows_of(
            apply(simple.VolumeReduce, binned(points, Operation="Mean"), Array=["POINTS", "v"])
        )
        self.assertEqual((row["Count"], row["Missing"], row["Sum"]), (3, side**3 - 3, 10))
        (row,) = rows_of(apply(simple.VolumeReduce, binned(points)))
        self.assertEqual((row["Array"], row["Sum"], row["MinIndex"]), ("Count", 4, (1, 0, 0)))
        for kind in (simple.VolumeProjection, simple.VolumeScan):
            self.assert_refused(apply(kind, binned(points)), "1048576", "GiB")

    def test_a_projection_along_a_vast_axis(self):
        positions = np.random.default_rng(1).uniform(0, [1500, 1200, 10**6], (50_000, 3))
        grid = binned(cloud(positions))
        counts = apply(simple.VolumeProjection, grid, Axis="Z", Array=["CELLS", "Count"])
        expected = np.histogram2d(positions[:, 1], positions[:, 0], (range(1201), range(1501)))[0]
        self.assert_same_bits(output(counts).GetCellData().GetArray("Result"), expected.astype(int))
        self.assert_refused(to_dense(grid), "GiB")


support.main()
