"""A pvserver on three ranks, whose files this process reads, and the reverse."""

import files
import numpy as np
import sparse_support as sparse
import support
from paraview import servermanager, simple
from server import connect


class ParallelServer(files.TestCase):
    def test_tables_files_and_a_view(self):
        values = sparse.patchy((21, 26, 35))
        original = self.save(support.image(values), "original.vkh5")
        expected = support.vtk_to_numpy(
            support.point_array(support.compress_by_default(support.image(values)))
        ).copy()
        self.tearDown()

        with connect("mpiexec", "-n", "3"):
            self.assertEqual(servermanager.ActiveConnection.GetNumberOfDataPartitions(), 3)
            reader = files.open_file(original)
            compressed = support.compress_by_default(reader)
            report = servermanager.Fetch(compressed, idx=1)
            self.assertEqual(report.GetValueByName(0, "RawBytes").ToInt(), values.nbytes)
            self.assertEqual(report.GetNumberOfRows(), 1)
            self.save(compressed, "compressed.vkh5")
            boxes = sparse.boxes(reader)
            self.save(sparse.apply(simple.VolumeScan, boxes, Axis="Y"), "scan.vkh5")
            figures = servermanager.Fetch(sparse.apply(simple.VolumeReduce, boxes))
            self.assertEqual(figures.GetValueByName(0, "Max").ToDouble(), values.max())

            view = simple.CreateView("RenderView", ViewSize=[80, 80], RemoteRenderThreshold=1e9)
            for shown in (boxes, sparse.apply(simple.VolumeProjection, compressed), compressed):
                simple.Show(shown, view, Representation="Surface")
                view.StillRender()
            simple.Delete(view)
            self.tearDown()

        self.assert_same_bits(
            support.point_array(files.open_file(self.folder / "compressed.vkh5")), expected
        )
        scan = support.point_array(files.open_file(self.folder / "scan.vkh5"), "Result")
        np.testing.assert_allclose(
            support.vtk_to_numpy(scan), values.cumsum(1, float).ravel(), rtol=1e-6
        )

    def test_a_series_with_a_damaged_file_and_a_failed_filter(self):
        paths = [
            self.save(support.image(np.full((9, 9, 9, 1), step, "f4")), f"{step}.vkh5")
            for step in range(3)
        ]
        paths[0].write_bytes(paths[0].read_bytes()[:500])
        self.tearDown()
        with connect("mpiexec", "-n", "2"):
            reader = files.open_file(paths)
            for step in (1, 2):
                reader.UpdatePipeline(step)
                self.assertEqual(reader.PointData["v"].GetRange(), (step, step))
            support.take_messages()
            self.save(support.compress(reader), "copy.vkh5", Writetimestepsasfileseries=1)
            self.assertIn(paths[0].name, support.take_messages())
            self.tearDown()
        self.assertEqual(
            sorted(path.name for path in self.folder.glob("copy*")), ["copy_1.vkh5", "copy_2.vkh5"]
        )


support.main()
