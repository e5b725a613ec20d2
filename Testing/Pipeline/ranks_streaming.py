"""Ranks that stream their pieces give what one process gives for the whole."""

import shutil

import files
import numpy as np
import ranks
import support
from ranks import alone, values_of
from streaming import Parts, awkward_arrays, streamed
from support import field, output, simple
from vtkmodules.vtkCommonDataModel import vtkStructuredGrid

SHAPE = (70, 135, 9)


class Streaming(ranks.TestCase):
    def assert_like_whole(self, parts, grid, skipped=(), **properties):
        whole = support.compress_by_default(grid, **properties)
        self.assert_table(output(parts, 1), alone(whole, 1), ("Backend", *skipped))
        self.assert_part_of(output(parts), alone(whole))

    def assert_part_of(self, piece, whole):
        extent = np.subtract(piece.GetExtent(), np.repeat(whole.GetExtent()[::2], 2))
        box = tuple(slice(extent[end], extent[end + 1] + 1) for end in (4, 2, 0))
        self.assertEqual(
            piece.GetPoint(0), whole.GetPoint(np.ravel_multi_index(extent[4::-2], SHAPE))
        )
        for on_cells in (False, True):
            for name, *_ in files.arrays_in(whole.GetAttributes(int(on_cells))):
                wanted = values_of(whole, name, on_cells)[ranks.cells_of(box) if on_cells else box]
                self.assert_same_bits(values_of(piece, name, on_cells), wanted)

    def test_values_and_report(self):
        cells = {"c": field([length - 1 for length in SHAPE])}
        grid = support.grid(SHAPE, points=awkward_arrays(SHAPE), cells=cells, first=(2, -9, 0))
        self.assert_like_whole(streamed(Parts(grid).proxy), grid)
        settings = {"Mode": "Fixed Accuracy", "LossyIntegers": 1}
        parts = streamed(Parts(grid).proxy, **settings)
        self.assert_like_whole(
            parts, grid, ("CompressedBytes", "Ratio", "BitsPerValue"), **settings
        )

    def test_ghosts(self):
        grid = support.image(field(SHAPE))
        algorithm = streamed(Parts(grid).proxy).GetClientSideObject()
        algorithm.UpdatePiece(ranks.RANK, ranks.COUNT, 2)
        piece = algorithm.GetOutputDataObject(0)
        self.assert_part_of(piece, alone(support.compress_by_default(grid)))
        ghosts = piece.GetCellGhostArray()
        real = piece.GetNumberOfCells() - (support.vtk_to_numpy(ghosts).sum() if ghosts else 0)
        self.assertEqual(ranks.gathered([real]).sum(), grid.GetNumberOfCells())

    def test_files(self):
        """ParaView's reader of raw files is collective, and the ranks have unequally many slabs."""
        folder = ranks.shared_folder()
        values = field(SHAPE)
        if ranks.RANK == 0:
            values.tofile(folder / "a.raw")
        ranks.CONTROLLER.Barrier()
        raw = simple.ImageReader(
            FileNames=[str(folder / "a.raw")],
            DataScalarType="float",
            DataByteOrder="LittleEndian",
            DataExtent=[0, 8, 0, 134, 0, 69],
            ScalarArrayName="v",
        )
        bent = support.grid(SHAPE, vtkStructuredGrid, points={"v": values})
        for source, grid in ((raw, support.image(values)), (Parts(bent).proxy, bent)):
            simple.SaveData(str(folder / "a.vkh5"), streamed(source))
            saved = alone(files.open_file(folder / "a.vkh5"))
            self.assertEqual(saved.GetExtent(), grid.GetExtent())
            self.assert_part_of(saved, alone(support.compress_by_default(grid)))
            ranks.CONTROLLER.Barrier()
        if ranks.RANK == 0:
            shutil.rmtree(folder)

    def test_a_source_that_fails_on_one_rank(self):
        class Failing(Parts):
            def fill(self, data, extent):
                super().fill(data, extent)
                if extent[3::2] == (134, 69):
                    data.Initialize()

        parts = streamed(Failing(support.image(field(SHAPE))).proxy)
        self.assert_fails_everywhere(parts, "has not given the extent")
