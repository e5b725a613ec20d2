"""The boxes of a sparse grid: what they show, and what they carry."""

import re
import tempfile
from pathlib import Path

import numpy as np
import sparse_support
import support
from paraview import servermanager, simple
from sparse_support import (
    binned,
    boxes,
    cloud,
    dense_values,
    extracted,
    merged,
    mesh_of,
    patchy,
    to_dense,
)
from support import image, output, vtk_to_numpy
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline

WHOLE_EXTENT = vtkStreamingDemandDrivenPipeline.WHOLE_EXTENT()


def peak_memory():
    return 1024 * int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])


def column(mesh, name):
    return vtk_to_numpy(mesh.GetCellData().GetArray(name))


class Boxes(sparse_support.TestCase):
    def test_each_has_its_blocks_bounds_occupancy_and_range(self):
        values = patchy((21, 26, 37), 1)
        data = support.grid((22, 27, 38), cells={"v": values}, first=(-3, 0, 8))
        data.SetSpacing(2, 2, 2)
        mesh = servermanager.Fetch(sparse_support.to_sparse(data), idx=1)
        self.assertEqual(mesh.GetCellData().GetScalars().GetName(), "Occupancy")
        voxels = sparse_support.voxels_where(values != 1) + np.array([-3, 0, 8])
        blocks = np.unique(voxels[:, ::-1] // 8, axis=0)[:, ::-1]
        self.assertEqual(mesh.GetNumberOfCells(), len(blocks))
        for cell, block in enumerate(blocks):
            low = np.maximum(8 * block, [-3, 0, 8])
            high = np.minimum(8 * block + 8, [34, 26, 29])
            self.assertEqual(mesh.GetCell(cell).GetBounds(), tuple(2 * np.c_[low, high].ravel()))
            own = values[values != 1][(voxels // 8 == block).all(axis=1)]
            self.assertEqual(column(mesh, "ActiveVoxels")[cell], len(own))
            self.assertEqual(column(mesh, "Occupancy")[cell], len(own) / np.prod(high - low))
            self.assertEqual(column(mesh, "v")[cell].tolist(), [own.min(), own.max()])

    def test_boxes_that_were_cut_or_moved_are_refused(self):
        values = patchy((21, 26, 37))
        whole = boxes(image(values))
        whole.UpdatePipeline()
        shifted = simple.Transform(Input=whole)
        shifted.Transform.Translate = [1, 0, 0]
        for changed in (
            simple.Threshold(
                Input=whole, Scalars=["CELLS", "Occupancy"], LowerThreshold=0.1, UpperThreshold=1
            ),
            simple.Clip(Input=whole),
            shifted,
        ):
            for proxy in (
                to_dense(changed),
                extracted(changed),
                merged(whole, changed),
                support.compress(changed),
            ):
                self.assert_refused(proxy, "cut, moved or copied")
        passed = simple.Calculator(Input=whole, AttributeType="Cell Data", Function="2 * Occupancy")
        self.assert_same_bits(dense_values(passed), values)

    def test_an_array_that_was_replaced_is_refused(self):
        whole = binned(cloud([[0.0, 0, 0], [9, 9, 9]], v=[1.0, 2]))
        whole.UpdatePipeline()
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for kind in ("Cell Data", "Point Data"):
            changed = simple.Calculator(
                Input=whole, AttributeType=kind, Function="5", ResultArrayName="Count"
            )
            for proxy in (to_dense(changed), extracted(changed), merged(whole, changed)):
                self.assert_refused(proxy, "replaced array 'Count'")
            simple.SaveData(str(folder / "boxes.vkh5"), changed)
            self.assertIn("'Count'", support.take_messages())
            self.assertEqual(list(folder.iterdir()), [])

    def test_arrays_that_paraview_converts_for_other_filters_do_not_count(self):
        whole = binned(cloud([[0.0, 0, 0], [9, 9, 9]], v=[1.0, 2]))
        whole.UpdatePipeline()
        for array, total in ((["POINTS", "v"], 3), (["CELLS", "Count"], 2)):
            reduced = sparse_support.apply(simple.VolumeReduce, whole, Array=array)
            self.assertEqual(support.rows_of(reduced)[0]["Sum"], total)
        for array in (["POINTS", "Occupancy"], ["CELLS", "v_Magnitude"]):
            output(simple.Threshold(Input=whole, Scalars=array))
        file = Path(self.enterContext(tempfile.TemporaryDirectory())) / "boxes.vkh5"
        simple.SaveData(str(file), whole)
        self.assertEqual(dense_values(simple.OpenDataFile(str(file)), of_cells=True).sum(), 3)

    def test_asking_for_metadata_runs_no_mesh(self):
        points = support.source(cloud([[0.0, 0, 0], [9, 9, 9]], v=[1.0, 2]))
        mesh = simple.AppendDatasets(Input=points)
        bounded = support.compress(binned(mesh, Bounds=[-2, 9] * 3))
        wavelet = simple.Wavelet(WholeExtent=[0, 4] * 3)
        runs = []
        for proxy in (mesh, wavelet):
            proxy.GetClientSideObject().Modified()
            proxy.GetClientSideObject().AddObserver("StartEvent", lambda *_: runs.append(1))
        for producer, extent in (
            (mesh, None),
            (bounded, (-2, 10) * 3),
            (boxes(wavelet), (0, 4) * 3),
        ):
            dense = to_dense(producer).GetClientSideObject()
            dense.UpdateInformation()
            self.assertEqual(dense.GetOutputInformation(0).Get(WHOLE_EXTENT) or None, extent)
        self.assertEqual(runs, [])

    def test_asking_for_metadata_reads_no_file_of_boxes(self):
        file = Path(self.enterContext(tempfile.TemporaryDirectory())) / "boxes.vkh5"
        simple.SaveData(str(file), boxes(simple.Wavelet(WholeExtent=[0, 4] * 3)))
        reader, runs = simple.OpenDataFile(str(file)), []
        reader.GetClientSideObject().AddObserver("StartEvent", lambda *_: runs.append(1))
        dense = to_dense(reader)
        dense.GetClientSideObject().UpdateInformation()
        self.assertEqual(runs, [])
        self.assertEqual(support.output(dense).GetExtent(), (0, 4) * 3)
        self.assertEqual(runs, [1])

        simple.SaveData(str(file), boxes(simple.Wavelet(WholeExtent=[0, 6] * 3)))
        simple.ReloadFiles(reader)
        self.assertEqual(support.output(dense).GetExtent(), (0, 6) * 3)

    def test_boxes_need_no_producer(self):
        values = patchy((9, 10, 11))
        self.assert_same_bits(dense_values(mesh_of(boxes(image(values)))), values)

    def test_a_mesh_without_the_arrays_of_boxes_is_refused(self):
        bare = simple.PassArrays(Input=boxes(image(patchy((9, 10, 11)))), CellDataArrays=[])
        self.assert_refused(to_dense(bare), "vtkUnstructuredGrid")

    def test_they_can_be_made_sparse_again(self):
        values = patchy((21, 26, 37))
        again = sparse_support.to_sparse(
            boxes(image(values)),
            BlockSize=4,
            Criterion="Range",
            Array=["CELLS", "v"],
            Range=[50, 60],
        )
        self.assert_active(again, (values >= 50) & (values <= 60), values)

    def test_a_saved_state_replays(self):
        state = self.enterContext(tempfile.TemporaryDirectory()) + "/state.pvsm"
        grid = boxes(
            simple.Wavelet(), Criterion="Range", Array=["POINTS", "RTData"], Range=[200, 300]
        )
        expected = dense_values(merged(grid, grid), "RTData").copy()
        simple.SaveState(state)
        self.tearDown()
        simple.LoadState(state)
        (dense,) = (each for (name, _), each in simple.GetSources().items() if "ToDense" in name)
        found = support.point_array(dense, "RTData")
        self.assertGreater(np.nanmax(expected), 500)
        self.assert_same_bits(found, expected)

    def test_a_dense_grid_follows_moving_points(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        files = [f"{folder}/cloud{step}.vtp" for step in range(3)]
        for step, file in enumerate(files):
            positions = np.array([[0.5, 0.5, 0.5], [3.5 + step, 2.5, 2.5]]) + 10 * step
            support.save_stock(file, support.source(cloud(positions, v=[1.0, 2 + step])))
        reader = simple.XMLPolyDataReader(FileName=files)
        wandering = to_dense(binned(reader))
        self.assertEqual(output(wandering, time=0).GetExtent(), (0, 4, 0, 3, 0, 3))
        self.assertEqual(output(wandering, time=1).GetNumberOfCells(), 0)
        self.assertIn("changes with time", support.take_messages())
        self.assertEqual(output(extracted(binned(reader)), time=2).GetBounds()[:2], (20, 26))

        dense = to_dense(binned(reader, Bounds=[0, 25.5] * 3))
        largest = simple.Threshold(
            Input=dense, Scalars=["CELLS", "v"], LowerThreshold=2, UpperThreshold=9
        )
        for step in (0, 2, 1):
            mesh = output(largest, time=step)
            self.assertEqual(column(mesh, "v").tolist(), [2 + step])
            self.assertEqual(mesh.GetBounds()[:2], (3 + 11 * step, 4 + 11 * step))


class Vast(sparse_support.TestCase):
    def test_ten_million_points_in_100000_voxels_a_side(self):
        random = np.random.default_rng(1)
        centres = random.uniform(100, 99_900, (2000, 1, 3)).astype(np.float32)
        positions = 4 * random.standard_normal((2000, 5000, 3), np.float32)
        positions += centres
        positions[0, :2] = [[0] * 3, [99_999] * 3]
        data = cloud(positions.reshape(-1, 3), v=np.ones(10**7, np.float32))
        before = peak_memory()
        grid = binned(data)
        mesh = mesh_of(grid)
        self.assertEqual(mesh.GetBounds(), (0, 100_000) * 3)
        twice = merged(grid, grid)
        (row,) = support.rows_of(
            sparse_support.apply(simple.VolumeReduce, twice, Array=["CELLS", "v"])
        )
        self.assertEqual((row["Count"], row["Sum"]), (10**15, 2 * 10**7))
        self.assertEqual(column(mesh_of(twice), "v").max(), 2 * column(mesh, "Count").max())
        self.assertEqual(mesh_of(twice).GetNumberOfCells(), mesh.GetNumberOfCells())
        self.assertLess(peak_memory() - before, 1500 * 2**20)

        middle = centres[1, 0].astype(int)
        voi = np.c_[middle - 30, middle + 30].ravel().tolist()
        self.assertEqual(dense_values(twice, of_cells=True, VOI=voi).sum(), 10_000)
        compressed = support.compress_by_default(grid)
        self.assertEqual(dense_values(compressed, "Count", True, VOI=voi).sum(), 5000)
        for proxy in (
            to_dense(grid),
            to_dense(grid, CellArrays=[]),
            sparse_support.to_sparse(grid),
        ):
            self.assert_refused(proxy, "100000 x 100000 x 100000", "GiB", "VOI")


support.main()
