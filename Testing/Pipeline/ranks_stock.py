"""ParaView's own filters and writers move compressed and sparse arrays between ranks."""

import numpy as np
import ranks
import support
from support import output, simple, vtk_to_numpy
from vtkmodules.vtkIOLegacy import vtkDataSetReader

SHAPE = (12, 13, 14)


class Stock(ranks.TestCase):
    def stored_sevens(self):
        """VTK sends data in its legacy format, whose writer casts byte scalars without looking."""
        for kind in (simple.ZFPCompress, simple.ToSparseBlocks):
            split = ranks.Split(SHAPE, {"v": np.full((*SHAPE, 1), 7, np.uint8)})
            split.data.GetPointData().SetActiveScalars("v")
            yield kind(Input=split.source(), Backend=support.BACKEND)

    def assert_sevens(self, data):
        found = vtk_to_numpy(data.GetPointData().GetArray("v")) if data.GetNumberOfPoints() else []
        self.assertEqual(set(ranks.gathered(found)), {7})

    def test_filters(self):
        for stored in self.stored_sevens():
            for kind in (simple.AggregateDataset, simple.AppendReduce):
                self.assert_sevens(output(kind(Input=simple.Tetrahedralize(Input=stored))))

    def test_resampling_keeps_fill_values(self):
        values = np.full((*SHAPE, 1), 7, np.float32)
        values[:5] = -9999
        source = ranks.Split(SHAPE, {"v": values}).source()
        stored = simple.ZFPCompress(Input=source, FillValues=[-9999], Backend=support.BACKEND)
        resampled = simple.ResampleToImage(Input=stored, SamplingDimensions=SHAPE[::-1])
        reduced = simple.VolumeReduce(Input=resampled, Array=["POINTS", "v"])
        for row in support.rows_of(reduced):
            self.assertEqual(row["FillValues"], "-9999")

    def test_a_writer_that_gathers(self):
        file = str(ranks.shared_folder() / "a.vtk")
        for stored in self.stored_sevens():
            simple.SaveData(file, simple.Tetrahedralize(Input=stored))
            ranks.CONTROLLER.Barrier()
            reader = vtkDataSetReader()
            reader.SetFileName(file)
            reader.Update()
            self.assert_sevens(reader.GetOutput())
