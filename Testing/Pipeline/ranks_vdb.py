"""Several ranks save one VDB file, and each reads its part of it."""

import shutil

import files
import numpy as np
import ranks
import sparse_support as sparse
import support
from ranks import Split, values_of
from support import output, simple

SHAPE = (21, 26, 35)


class Vdb(ranks.TestCase):
    def setUp(self):
        super().setUp()
        if not hasattr(simple, "SparseVDBReader"):
            self.skipTest("there is no OpenVDB")
        self.folder = ranks.shared_folder()
        self.values = sparse.patchy(SHAPE)
        self.values[0, 0, 0] = self.values[-1, -1, -1] = 1

    def tearDown(self):
        super().tearDown()
        ranks.CONTROLLER.Barrier()
        if ranks.RANK == 0:
            shutil.rmtree(self.folder)

    def test_a_plain_image_comes_back_in_pieces(self):
        for name, how in (("a.vdb", {"ghosts": 1}), ("a.nvdb", {"has_empty_rank": True})):
            split = Split(SHAPE, {"v": self.values.astype(float)}, **how)
            simple.SaveData(str(self.folder / name), split.source())
            piece = output(files.open_file(self.folder / name))
            ends = np.reshape(piece.GetExtent(), (3, 2)) - np.reshape(split.first, (3, 1))
            box = tuple(slice(first, last + 1) for first, last in ends[::-1])
            self.assert_alike(values_of(piece, "v"), self.values[box])
            self.assertEqual(ranks.gathered([piece.GetNumberOfCells()]).sum(), 20 * 25 * 34)

    def test_each_voxel_counts_once_in_every_form(self):
        path = self.folder / "a.vdb"
        # Points and cells make two lattices.
        both = simple.PointDatatoCellData(
            Input=Split(SHAPE, {"v": self.values}).source(), PassPointData=1
        )
        simple.SaveData(str(path), both)
        for form in ("Volume", "Boxes"):
            for grids in (["v"], ["v", "v[1]"]):
                reader = files.open_file(path, Form=form)
                reader.PointArrayStatus = grids
                simple.SaveData(str(self.folder / "b.vdb"), reader)
                again = files.open_file(self.folder / "b.vdb", Form=form)
                again.PointArrayStatus = ["v"]
                count = output(sparse.extracted(again)).GetNumberOfPoints()
                self.assertEqual(ranks.gathered([count]).sum(), np.count_nonzero(self.values))

    def test_an_error_on_the_writing_rank_reaches_all(self):
        arrays = {"v": self.values.astype(float) * 1e60, "w": self.values}
        path = self.folder / "a.vdb"
        simple.SaveData(str(path), Split(SHAPE, arrays).source(), ValueType="Float32")
        self.assertIn("3.4e38", support.take_messages())
        self.assertFalse(path.exists())
