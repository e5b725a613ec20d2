"""Invalid points are missing, and hidden ghost layers are ghosts. The tests of ranks_blanking.py
also run here, on one rank."""

import files
import numpy as np
import sparse_support as sparse
import support
from blanking import GHOSTS, HIDDEN_CELL, HIDDEN_POINT, MASK, add_flags
from ranks_blanking import Blanking
from support import field, image, output, simple, vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkMultiBlockDataSet

__all__ = ["Blanking"]


def masked(values, is_valid):
    data = image(values)
    add_flags(data.GetPointData(), MASK, is_valid, np.int8)
    return data


class Masks(files.TestCase):
    def setUp(self):
        super().setUp()
        self.is_valid = np.random.default_rng(1).random((9, 10, 11, 1)) < 0.6
        self.is_valid[:, 3, 4] = False
        self.values = np.where(self.is_valid, 1000 + field((9, 10, 11)), 0).astype("f4")
        self.data = masked(self.values, self.is_valid)

    def count_of(self, proxy):
        return support.rows_of(sparse.apply(simple.VolumeReduce, proxy))[0]["Count"]

    def test_resample_with_dataset(self):
        inner = support.source(image(np.full((5, 5, 5, 1), 100.0)))
        outer = support.source(support.grid((9, 9, 9), first=(-2, -2, -2)))
        resampled = simple.ResampleWithDataset(SourceDataArrays=inner, DestinationMesh=outer)
        row = support.rows_of(sparse.apply(simple.VolumeReduce, resampled))[0]
        self.assertEqual((row["Count"], row["Mean"]), (125, 100))

    def test_a_projection_skips_them_and_has_no_mask(self):
        projected = output(
            sparse.apply(simple.VolumeProjection, self.data, Axis="Z", Operation="Min")
        )
        expected = np.fmin.reduce(np.where(self.is_valid, self.values, np.nan), axis=0)
        np.testing.assert_array_equal(
            vtk_to_numpy(projected.GetPointData().GetScalars()), expected.ravel()
        )
        self.assertFalse(projected.GetPointData().HasArray(MASK))

    def test_they_return_exactly_and_do_not_widen_the_bound(self):
        self.values[~self.is_valid] = np.linspace(-900, 0, np.count_nonzero(~self.is_valid))
        compressed = support.compress_by_default(masked(self.values, self.is_valid))
        decoded = vtk_to_numpy(support.point_array(compressed)).reshape(self.values.shape)
        self.assert_same_bits(decoded[~self.is_valid], self.values[~self.is_valid])
        bound = 1e-4 * np.ptp(self.values[self.is_valid])
        self.assertLessEqual(np.abs(decoded - self.values).max(), bound)

    def test_points_of_a_cloud(self):
        cloud = sparse.cloud(np.full((4, 3), 0.5), v=[1.0, 0, 3, 0])
        add_flags(cloud.GetPointData(), MASK, [1, 0, 1, 0], np.int8)
        counts = sparse.dense_values(sparse.binned(cloud), "Count", True)
        self.assertEqual(counts.sum(), 2)

    def test_exports(self):
        self.assert_not_saved(self.data, "a.zfp", "blanked entries")
        if not hasattr(simple, "NanoVDBWriter"):
            return
        blanked = image(self.values)
        add_flags(blanked.GetPointData(), GHOSTS, HIDDEN_POINT * ~self.is_valid)
        found, expected, unmasked = (
            self.save(sparse.to_sparse(data, AutoBackground=0, Background=-1), "a.vdb")
            .stat()
            .st_size
            for data in (self.data, blanked, image(self.values))
        )
        self.assertEqual(found, expected)
        self.assertNotEqual(found, unmasked)

    def test_choosing_arrays_keeps_masks_and_blanking(self):
        blanked = image(self.values)
        add_flags(blanked.GetPointData(), GHOSTS, HIDDEN_POINT * ~self.is_valid)
        for data in (self.data, blanked):
            path = self.save(data, "a.vkh5", ChooseArraysToWrite=1, PointDataArrays=["v"])
            reader = files.open_file(path, PointArrayStatus=["v"])
            self.assertEqual(self.count_of(reader), np.count_nonzero(self.is_valid))

    def test_a_file_stores_them_compressed_and_gives_them_back_plain(self):
        ball = simple.Threshold(Input=simple.Wavelet(), Scalars="RTData", UpperThreshold=150)
        resampled = simple.ResampleToImage(Input=ball, SamplingDimensions=[150, 131, 70])
        compressed = support.compress_by_default(resampled, ErrorBound=0.01)
        path, before = self.save(compressed, "a.vkh5"), output(compressed)
        stored = sum(row["CompressedBytes"] for row in support.report(compressed))
        self.assertLess(path.stat().st_size - stored, 0.03 * 3 * before.GetNumberOfPoints())

        after = output(files.open_file(path))
        self.assertEqual(files.contents(after), files.contents(before))
        flags = {
            f"PointData/{MASK}": after.GetPointData().GetArray(MASK),
            f"PointData/{GHOSTS}": after.GetPointData().GetGhostArray(),
            f"CellData/{GHOSTS}": after.GetCellData().GetGhostArray(),
        }
        for array in flags.values():
            self.assertTrue(array.HasStandardMemoryLayout())
            self.assertEqual(len(np.unique(vtk_to_numpy(array))), 2)
        parts = [
            simple.ExtractSubset(Input=producer, VOI=[70, 149, 3, 99, 33, 41])
            for producer in (files.open_file(path), compressed)
        ]
        self.assertEqual(*(files.contents(output(part)) for part in parts))

        self.needs("h5py")
        program = """
            import h5py, read_vkh5
            result = [read_vkh5.read(h5py.File(path)["VTKHDF"][link]) for link in links]"""
        found = files.elsewhere(program, path=str(path), links=list(flags))
        for values, array in zip(found, flags.values(), strict=True):
            self.assertEqual(values.tobytes(), vtk_to_numpy(array).tobytes())

    def test_a_stored_mask_that_inflates_to_another_size_is_refused(self):
        self.needs("h5py")
        program = """
            import h5py, zlib
            stream = zlib.compress(bytes(count))
            with h5py.File(path, "r+") as file:
                file[link].id.write_direct_chunk((0, 0, 0), stream)
                file[link].attrs.modify("Checksums", np.uint32([zlib.crc32(stream)]))"""
        for count in (self.is_valid.size - 1, self.is_valid.size + 1):
            path = self.save(self.data, f"{count}.vkh5")
            files.elsewhere(program, path=str(path), link=f"VTKHDF/PointData/{MASK}", count=count)
            self.assert_refused(files.open_file(path), "does not inflate to its size")


class HiddenLayers(support.TestCase):
    def test_another_mesh_does_not_cover_land(self):
        blocks = vtkMultiBlockDataSet()
        is_land = np.zeros((4, 4, 4), bool)
        is_land[:, :, 2:] = True
        sea = support.grid((5, 5, 5), cells={"v": field((4, 4, 4))})
        add_flags(sea.GetCellData(), GHOSTS, HIDDEN_CELL * is_land)
        blocks.SetBlock(0, sea)
        blocks.SetBlock(1, support.grid((5, 5, 5), cells={"w": field((4, 4, 4))}, first=(2, 0, 0)))
        flags = output(support.compress(blocks)).GetBlock(0).GetCellData().GetArray(GHOSTS)
        self.assert_same_bits(flags, (HIDDEN_CELL * is_land).astype(np.uint8))


support.main()
