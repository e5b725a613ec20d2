"""Files that several ranks write are one dataset, for any number of ranks that read them."""

import shutil

import files
import numpy as np
import ranks
import ranks_sparse
import sparse_support as sparse
import support
from ranks import Split, alone, splits, values_of
from support import field, output, simple
from test_vkh5 import MODES, with_gaps
from vtkmodules.vtkCommonDataModel import vtkImageData, vtkMultiBlockDataSet, vtkRectilinearGrid

SHAPE = (21, 26, 35)


class Files(ranks.TestCase):
    def setUp(self):
        super().setUp()
        self.folder = ranks.shared_folder()

    def tearDown(self):
        super().tearDown()
        ranks.CONTROLLER.Barrier()
        if ranks.RANK == 0:
            shutil.rmtree(self.folder)

    def save(self, data, name):
        simple.SaveData(str(self.folder / name), data)
        self.assertEqual(support.take_messages(), "")
        return self.folder / name

    def pieces_of(self, path):
        """As all ranks read it, and as one, two and five would."""
        reader = files.open_file(path)
        yield from ranks.leaves(output(reader))
        for count in (1, 2, 5):
            for piece in range(count):
                reader.GetClientSideObject().UpdatePiece(piece, count, 0)
                yield from ranks.leaves(reader.GetClientSideObject().GetOutputDataObject(0))

    def test_a_block_that_is_empty_on_one_rank(self):
        blocks = vtkMultiBlockDataSet()
        blocks.SetNumberOfBlocks(2)
        if ranks.RANK == 0:
            blocks.SetBlock(0, vtkImageData())
            blocks.SetBlock(1, vtkRectilinearGrid())
        if ranks.CONTROLLER.GetNumberOfProcesses() - 1 == ranks.RANK:
            blocks.SetBlock(1, support.image(support.field((3, 4, 5))))
        path = self.save(support.source(blocks), "a.vkh5")
        self.assertEqual(alone(files.open_file(path)).GetNumberOfPoints(), 60)

    def test_one_grid(self):
        forms = (
            lambda data: data,
            support.compress_by_default,
            support.compress,
            sparse.to_sparse,
            lambda data: support.compress(sparse.to_sparse(data), Mode="Lossless"),
        )
        seeds = [seed for seed in range(16) if seed % 8 in (0, 1, 3, 4, 6)]
        for number, split in enumerate(
            splits(
                SHAPE, lambda shape, seed: {"v": sparse.patchy((*shape, 2), 3, seed=seed)}, seeds
            )
        ):
            form = forms[number % 5]
            print(split, number, file=self.log)
            path = self.save(form(split.source()), f"{number}.vkh5")
            expected = values_of(alone(form(support.source(split.whole))), "v", split.on_cells)
            for piece in self.pieces_of(path):
                extent = np.reshape(piece.GetExtent(), (3, 2)) - np.array(split.first)[:, None]
                box = tuple(slice(first, last + 1) for first, last in extent[::-1])
                self.assertEqual(
                    support.is_compressed(piece.GetAttributes(int(split.on_cells)).GetArray("v")),
                    number % 5 > 0,
                )
                self.assert_alike(
                    values_of(piece, "v", split.on_cells), expected[split.entries(box)]
                )
                last = np.ravel_multi_index(extent[::-1, 1], SHAPE)
                self.assertEqual(
                    piece.GetPoint(piece.GetNumberOfPoints() - 1), split.whole.GetPoint(last)
                )
            again = self.save(files.open_file(path), "again.vkh5")
            self.assert_alike(
                values_of(alone(files.open_file(again)), "v", split.on_cells), expected
            )
            if ranks.RANK == 0 and ranks.COUNT == 3 and files.has_module("h5py"):
                link = f"VTKHDF/{'Cell' if split.on_cells else 'Point'}Data/v"
                program = "import h5py, read_vkh5; result = read_vkh5.read(h5py.File(path)[link])"
                self.assert_alike(files.elsewhere(program, path=str(path), link=link), expected)

    def test_each_array_is_one_dataset_with_the_chunks_of_one_process(self):
        shape = (43, 50, 70)

        def arrays(shape, seed):
            values = field((*shape, 1 + seed % 2))
            return {
                "v": (99 * values).astype("i2")
                if seed == 4
                else with_gaps(values)
                if seed % 3
                else values
            }

        program = """
            import h5py, read_vkh5
            def chunks_in(path):
                dataset = h5py.File(path)[link]
                return dataset.shape, dataset.chunks, read_vkh5.read(dataset)
            result = chunks_in(many), chunks_in(one)"""
        for split, mode in zip(
            splits(shape, arrays, (0, 1, 3, 4, 6, 8)), (*MODES, None), strict=True
        ):

            def form(data, mode=mode):
                return data if mode is None else support.compress_by_default(data, **mode)

            print(split, mode, file=self.log)
            many = self.save(form(split.source()), "many.vkh5")
            split.data = split.whole if ranks.RANK == 0 else split.kind()
            one = self.save(form(split.source()), "one.vkh5")
            if ranks.RANK == 0 and files.has_module("h5py"):
                link = f"VTKHDF/{'Cell' if split.on_cells else 'Point'}Data/v"
                found, expected = files.elsewhere(program, many=str(many), one=str(one), link=link)
                self.assertEqual(found[:2], expected[:2])
                self.assert_same_bits(found[2], expected[2])

    def test_a_series_is_one_grid_with_a_time_axis(self):
        program = """
            import h5py, read_vkh5
            root = h5py.File(path)["VTKHDF"]
            result = root.attrs["Type"].decode(), read_vkh5.read(root[link])"""
        forms = (support.compress_by_default, support.compress, lambda data: data)
        for seed in range(8):
            form, path, expected = forms[seed % 3], self.folder / f"{seed}.vkh5", []
            for step in range(3):
                (split,) = splits(
                    SHAPE,
                    lambda shape, _, step=step: {"v": with_gaps(field(shape, seed=step))},
                    [seed],
                )
                print(split, file=self.log)
                simple.SaveData(str(path), form(split.source()), Append=1)
                self.assertEqual(support.take_messages(), "")
                whole = alone(form(support.source(split.whole)))
                expected.append(values_of(whole, "v", split.on_cells))
            reader = files.open_file(path)
            own = output(reader, time=2).GetAttributes(int(split.on_cells)).GetArray("v")
            highest = ranks.gathered([own.GetFiniteRange()[1] if own else -np.inf]).max()
            self.assertEqual(highest, expected[2][np.isfinite(expected[2])].max())
            if ranks.RANK == 0 and files.has_module("h5py"):
                link = f"{'Cell' if split.on_cells else 'Point'}Data/v"
                name, values = files.elsewhere(program, path=str(path), link=link)
                self.assertEqual("vtk" + name, split.kind.__name__)
                self.assert_same_bits(values, np.array(expected))

    def test_compressed_and_sparse_arrays_stay_so(self):
        split = Split(SHAPE, {"v": sparse.patchy(SHAPE)})
        plain = self.save(split.source(), "plain.vkh5").stat().st_size
        self.assertLess(
            self.save(support.compress(split.source(), Rate=2), "zfp.vkh5").stat().st_size,
            plain / 2,
        )
        reader = files.open_file(self.save(sparse.to_sparse(split.source()), "sparse.vkh5"))
        self.assertEqual(
            len(ranks_sparse.active(reader, on_cells=False)), np.count_nonzero(split.arrays["v"])
        )

    def test_each_chunk_of_the_pyramid_codec_is_stored_once(self):
        shape = (70, 66, 140)
        program = """
            import h5py
            file = h5py.File(path)
            lone = file.get(link) or file.get("VTKHDF/Blocks/0/PointData/v")
            datasets = file["Shared"].values() if "Shared" in file else [lone]
            result = [(each.shape, each.id.get_num_chunks()) for each in datasets]"""
        for split in splits(shape, lambda shape, seed: {"v": support.field(shape)}, (0, 1, 2, 7)):
            spread, whole = self.both(simple.ZFPCompress, split)
            path = self.save(spread, f"{split.seed}.vkh5")
            found, expected = (
                simple.VolumeReduce(
                    Input=data, Array=["CELLS" if split.on_cells else "POINTS", "v"]
                )
                for data in (files.open_file(path), whole)
            )
            self.assert_table(output(found), alone(expected), ["Backend"])
            if ranks.RANK == 0 and files.has_module("h5py"):
                link = f"VTKHDF/{'Cell' if split.on_cells else 'Point'}Data/v"
                self.assertEqual(
                    files.elsewhere(program, path=str(path), link=link),
                    [(split.arrays["v"].shape[:3], 12)],
                )

    def test_the_ranges_of_all_ranks_chunks_are_stored(self):
        shape = (128, 128, 256)
        for split in splits(shape, lambda shape, seed: {"v": support.field(shape)}, (0, 37)):
            spread, whole = self.both(simple.ZFPCompress, split)
            path = self.save(spread, f"{split.seed}.vkh5")
            decoded = values_of(alone(whole), "v", split.on_cells)
            link = f"VTKHDF/{'Cell' if split.on_cells else 'Point'}Data/v"
            if ranks.RANK == 0 and files.has_module("h5py"):
                records = files.range_records(path, "Shared/0" if split.partitions else link)
                files.assert_ranges_hold(records, decoded)
                self.assertEqual(len(records), 16)

    def test_no_rank_reads_values_on_opening(self):
        values = support.field((70, 66, 140))
        for form in (support.compress_by_default, support.compress, lambda data: data):
            spread = form(Split(values.shape[:3], {"v": values}).source())
            path = self.save(spread, "a.vkh5")
            expected = values_of(alone(form(support.source(support.image(values)))), "v")
            reader, before = files.open_file(path), files.bytes_read()
            own = output(reader).GetPointData().GetArray("v").GetRange()
            self.assertLess(files.bytes_read() - before, 100e3)
            ends = ranks.gathered([own])
            self.assertEqual((ends.min(), ends.max()), (expected.min(), expected.max()))

    def test_a_damaged_chunk_that_one_rank_reads_fails_a_filter_on_all(self):
        split = Split((70, 66, 140), {"v": support.field((70, 66, 140))})
        path = self.save(support.compress_by_default(split.source()), "a.vkh5")
        if ranks.RANK == 0:
            damaged = bytearray(path.read_bytes())
            damaged[len(damaged) // 2] ^= 1
            path.write_bytes(damaged)
        ranks.CONTROLLER.Barrier()
        self.assert_fails_everywhere(simple.VolumeReduce(Input=files.open_file(path)), "checksum")

    def test_composites(self):
        for split in splits(SHAPE, lambda shape, seed: {"v": support.field(shape)}, (2, 5, 7)):
            spread, whole = self.both(simple.ZFPCompress, split)
            reader = files.open_file(self.save(spread, "partitions.vkh5"))
            found, expected = (simple.VolumeReduce(Input=data) for data in (reader, whole))
            self.assert_table(output(found), alone(expected), ["Backend"])

        split, blocks = Split(SHAPE, {"v": support.field(SHAPE)}), vtkMultiBlockDataSet()
        small = support.image(support.field((2, 3, 4)))
        blocks.SetBlock(0, small if ranks.RANK == ranks.COUNT - 1 else None)
        blocks.SetBlock(1, split.data)
        found = alone(files.open_file(self.save(support.source(blocks), "blocks.vkh5")))
        self.assertEqual(
            [files.contents(found.GetBlock(block)) for block in range(2)],
            [files.contents(small), files.contents(split.whole)],
        )

    def test_boxes(self):
        positions, values, source = ranks_sparse.cloud(0)
        reader = files.open_file(self.save(sparse.binned(source, Operation="Sum"), "boxes.vkh5"))
        np.testing.assert_allclose(
            ranks_sparse.active(reader), ranks_sparse.binned_by_numpy(positions, values, "Sum")
        )

    def test_a_zfp_stream_is_that_of_one_process(self):
        for split in splits(
            SHAPE,
            lambda shape, seed: {"v": support.field(shape, (np.float32, np.int16)[seed == 3])},
        ):
            form = (
                lambda data: data,
                lambda data: support.compress(data, Rate=3.3),
                lambda data: support.compress(data, Mode="Fixed Precision"),
            )[split.seed % 3]
            print(split, file=self.log)
            found = self.save(form(split.source()), "many.zfp").read_bytes()
            on_one = Split(SHAPE, split.arrays, split.on_cells)
            on_one.data = on_one.whole if ranks.RANK == 0 else on_one.kind()
            self.assertTrue(found == self.save(form(on_one.source()), "one.zfp").read_bytes())
        expected = values_of(alone(files.open_file(self.folder / "one.zfp")), "Values")
        for piece in self.pieces_of(self.folder / "many.zfp"):
            x0, x1, y0, y1, z0, z1 = piece.GetExtent()
            self.assert_alike(
                values_of(piece, "Values"), expected[z0 : z1 + 1, y0 : y1 + 1, x0 : x1 + 1]
            )

    def test_vdb(self):
        if not hasattr(simple, "SparseVDBWriter") or not files.has_module("pyopenvdb"):
            self.skipTest("there is no OpenVDB")
        values = sparse.patchy(SHAPE)
        path = self.save(sparse.to_sparse(Split(SHAPE, {"v": values}, ghosts=1).source()), "a.vdb")
        program = """
            import pyopenvdb
            grid, dense = pyopenvdb.read(path, "v"), np.zeros(shape[::-1], np.float32)
            grid.copyToArray(dense, (-3, 0, 5))
            result = grid.activeVoxelCount(), dense.T.copy()"""
        if ranks.RANK == 0:
            count, dense = files.elsewhere(program, path=str(path), shape=SHAPE)
            self.assertEqual(count, np.count_nonzero(values))
            self.assert_alike(dense, values)

    def test_a_failure_on_one_rank_leaves_the_earlier_file(self):
        split = Split(SHAPE, {"v": support.field(SHAPE)})
        earlier = [self.save(split.source(), name).read_bytes() for name in ("a.vkh5", "a.zfp")]
        if ranks.RANK == ranks.COUNT - 1:
            split.data.GetPointData().GetArray("v").SetNumberOfTuples(7)
        for name in ("a.vkh5", "a.zfp"):
            simple.SaveData(str(self.folder / name), split.source())
            self.assertIn("has 7 tuples", support.take_messages())
        ranks.CONTROLLER.Barrier()
        self.assertEqual([path.read_bytes() for path in sorted(self.folder.iterdir())], earlier)

    def test_a_filter_that_fails_on_one_rank_leaves_no_file(self):
        split = Split(SHAPE, {"v": support.field(SHAPE)})
        if ranks.RANK == ranks.COUNT - 1:
            split.data.GetPointData().GetArray("v").SetNumberOfTuples(7)
        failed = simple.PassArrays(Input=support.compress(split.source()), PointDataArrays=["v"])
        for name in ("a.vkh5", "a.zfp", "a.pvti", "a.pvd", "a.csv"):
            simple.SaveData(str(self.folder / name), failed)
            self.assertIn("has 7 tuples", support.take_messages())
        ranks.CONTROLLER.Barrier()
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_series_whose_first_file_is_cut_short(self):
        values = support.field(SHAPE)
        for ending in ("vkh5", "zfp"):
            paths = [
                self.save(Split(SHAPE, {"v": values + step}).source(), f"{step}.{ending}")
                for step in range(3)
            ]
            if ranks.RANK == 0:
                paths[0].write_bytes(paths[0].read_bytes()[:5])
            ranks.CONTROLLER.Barrier()
            reader = files.open_file(paths)
            self.assertEqual(output(reader, time=0).GetNumberOfPoints(), 0)
            self.assertIn(paths[0].name, support.take_messages())
            for step in (1, 2):
                own = output(reader, time=step).GetPointData().GetArray(0).GetRange()[1]
                self.assertEqual(ranks.gathered([own]).max(), (values + step).max())

    def test_damage_that_one_rank_meets_is_an_error_on_all(self):
        values = support.field(SHAPE)
        path = self.save(Split(SHAPE, {"v": values}).source(), "a.vkh5")
        if ranks.RANK == 0:
            path.write_bytes(path.read_bytes().replace(values[0, 0, 0].tobytes(), b"oops"))
        ranks.CONTROLLER.Barrier()
        self.assert_fails_everywhere(files.open_file(path), "checksum")
