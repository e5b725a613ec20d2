"""A composite of many small blocks, which run side by side, gives what the one grid gives."""

import itertools

import numpy as np
import sparse_support as sparse
import support
from cases import blocks_of, values_of
from support import output, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkStringArray
from vtkmodules.vtkCommonDataModel import vtkMultiBlockDataSet

SHAPE = (41, 36, 51)
BOXES = list(
    itertools.product(
        *[
            [slice(first, first + step + 1) for first in range(0, 5 * step, step)]
            for step in (8, 7, 10)
        ]
    )
)


def in_blocks(values, on_cells=False):
    blocks = vtkMultiBlockDataSet()
    for number, box in enumerate(BOXES):
        shape, first = [span.stop - span.start for span in box], [span.start for span in box[::-1]]
        part = values[tuple(slice(span.start, span.stop - on_cells) for span in box)].copy()
        arrays = {"cells" if on_cells else "points": {"v": part}}
        blocks.SetBlock(number, support.grid(shape, first=first, **arrays))
    return blocks


def rows_of(mesh):
    """Each cell's corners and values, in one order."""
    corners = vtk_to_numpy(mesh.GetCells().GetConnectivityArray())
    columns = [vtk_to_numpy(mesh.GetPoints().GetData())[corners]]
    for attributes, places in ((mesh.GetPointData(), corners), (mesh.GetCellData(), slice(None))):
        arrays = map(attributes.GetArray, range(attributes.GetNumberOfArrays()))
        columns += [vtk_to_numpy(array)[places] for array in arrays if array]
    rows = np.hstack([column.reshape(mesh.GetNumberOfCells(), -1) for column in columns])
    return rows[np.lexsort(rows.T)]


class ManyBlocks(support.TestCase):
    def assert_holds(self, proxy, whole):
        for block, box in zip(blocks_of(output(proxy)), BOXES, strict=True):
            self.assert_same_bits(values_of(block, name="v"), whole[box])

    def test_compress_and_decompress(self):
        values = support.field((*SHAPE, 2))
        values[5:20, 3:9] = -1e34
        for mode in ("Error Bound", "Fixed Rate", "Lossless"):
            whole = support.compress(support.image(values), Mode=mode, Backend="CPU")
            compressed = support.compress(in_blocks(values), Mode=mode)
            self.assertEqual(support.report(compressed)[0]["Backend"], support.BACKEND)
            self.assert_holds(support.decompress(compressed), values_of(output(whole), name="v"))

    def test_a_voi_along_faces_leaves_no_sheets(self):
        values = support.field(SHAPE)
        for first, last in ((8, 16), (16, 16), (40, 40)):
            for data in (support.image(values), in_blocks(values)):
                cells = support.simple.PointDatatoCellData(Input=support.source(data))
                cut = output(support.decompress(cells, VOI=[0, -1, 0, -1, first, last]))
                self.assertEqual(cut.GetNumberOfCells(), max(last - first, 1) * 35 * 50)

    def test_sparse_grids(self):
        values = sparse.patchy(SHAPE)
        blocks, whole = in_blocks(values), support.image(values)
        self.assert_holds(sparse.to_dense(sparse.to_sparse(blocks)), values)
        for mesh_of in (sparse.boxes, lambda data: sparse.extracted(sparse.to_sparse(data))):
            found, expected = (sparse.mesh_of(mesh_of(data)) for data in (blocks, whole))
            np.testing.assert_array_equal(rows_of(found), rows_of(expected))
            self.assertEqual(found.GetBounds(), expected.GetBounds())

    def test_sparse_cells(self):
        values = sparse.patchy((*np.subtract(SHAPE, 1), 2))
        blocks, whole = in_blocks(values, on_cells=True), support.grid(SHAPE, cells={"v": values})
        for mesh_of in (sparse.boxes, lambda data: sparse.extracted(sparse.to_sparse(data))):
            found, expected = (sparse.mesh_of(mesh_of(data)) for data in (blocks, whole))
            np.testing.assert_array_equal(rows_of(found), rows_of(expected))

    def test_merge(self):
        first, second = sparse.patchy(SHAPE), sparse.patchy(SHAPE, seed=1)
        both = (sparse.to_sparse(in_blocks(values)) for values in (first, second))
        self.assert_holds(sparse.to_dense(sparse.merged(*both, Operation="Sum")), first + second)

    def test_blocks_of_several_dimensions_share_a_mesh(self):
        blocks = vtkMultiBlockDataSet()
        for number, shape in enumerate(((2, 2, 3), (1, 1, 3), (1, 2, 3), (2, 2, 3))):
            cells = {"v": np.full((1, 1, 2, 1), number + 1, np.float32)}
            blocks.SetBlock(number, support.grid(shape, cells=cells, first=(8 * number, 0, 0)))
        grid = sparse.to_sparse(blocks, AutoBackground=False)
        for mesh, width in ((output(grid, 1), 2), (output(sparse.extracted(grid)), 1)):
            values = vtk_to_numpy(mesh.GetCellData().GetArray("v")).reshape(-1, width)[:, 0]
            self.assertEqual(len(values), 8 // width)
            for number, value in enumerate(values.astype(int) - 1):
                cell = mesh.GetCell(number)
                self.assertEqual(cell.GetCellDimension(), (3, 1, 2, 3)[value])
                start, end, *rest = cell.GetBounds()
                self.assertEqual((start // 8, end - start), (value, width))
                self.assertEqual(tuple(rest), blocks.GetBlock(value).GetBounds()[2:])

    def test_extracted_voxels_keep_the_arrays_that_all_blocks_have(self):
        blocks = in_blocks(sparse.patchy(SHAPE))
        for number, block in enumerate(blocks_of(blocks)):
            names = vtkStringArray()
            names.SetName("name")
            for _ in range(block.GetNumberOfPoints()):
                names.InsertNextValue(str(number))
            shape = (block.GetNumberOfPoints(), 1)
            points = block.GetPointData()
            points.AddArray(names)
            points.SetScalars(support.vtk_array("number", np.full(shape, number, np.uint8)))
            points.AddArray(support.vtk_array("mixed", np.ones(shape, ("f4", "f8")[number % 2])))
        found = output(sparse.extracted(sparse.to_sparse(blocks, PointArrays=["v"]))).GetPointData()
        self.assertEqual(list(map(found.GetArrayName, range(4))), ["v", "name", "number", None])
        numbers, names = vtk_to_numpy(found.GetScalars()), found.GetAbstractArray("name")
        self.assertEqual(list(map(str, numbers)), list(map(names.GetValue, range(len(numbers)))))


support.main()
