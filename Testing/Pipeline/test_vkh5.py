"""Whole datasets through .vkh5 files, and those files through h5py."""

import ctypes
import re
import struct
from pathlib import Path

import files
import numpy as np
import support
from cases import blocks_of, result_of
from files import bytes_read, contents, elsewhere, open_file
from support import compress, compress_by_default, field, grid, image, output, simple, vtk_array
from vtkmodules import vtkCommonCore as core
from vtkmodules import vtkCommonDataModel as model

SAMPLES = Path(__file__).resolve().parents[1] / "Samples"
MODES = (
    {},
    {"Mode": "Fixed Rate", "Rate": 5.3},
    {"Mode": "Fixed Accuracy", "Tolerance": 0.01},
    {"Mode": "Fixed Precision", "Precision": 11},
    {"Mode": "Lossless"},
)


def blobs(shape, dtype=np.float32, level=0.9):
    values = field(shape)
    return np.where(values > level, 50 * values, 0).astype(dtype)


def with_gaps(values):
    values = values.copy()
    values[values > 1.2], values[values < -1.5], values.flat[0] = np.nan, -1e34, np.inf
    values.flat[-1] = np.frombuffer(
        b"\xab\xcd\xff\xff\xff\xff\xff\x7f"[-values.itemsize :], values.dtype
    )[0]
    return values


def sparse(data, **properties):
    return simple.ToSparseBlocks(Input=support.source(data), Backend=support.BACKEND, **properties)


def stored_forms():
    """One of each way in which an array is stored, with whether that is one dataset."""
    yield support.source(image(field((9, 10, 11, 2)))), True
    for shape in ((21, 22, 23, 1), (1, 30, 31, 3), (50, 1, 1, 1), (1, 1, 1, 1)):
        for mode in MODES:
            yield compress_by_default(image(field(shape)), **mode), True
    for dtype in (np.float32, np.float64):
        for mode in MODES[:3]:
            values = with_gaps(field((9, 13, 14, 2), dtype))
            yield compress_by_default(image(values), **mode), True
    for dtype in ("u1", "i2", "i4", "u4", "i8"):
        values = (40 * field((7, 9, 10)) + 100 * (dtype[0] == "u")).astype(dtype)
        yield compress_by_default(image(values)), True
        yield compress_by_default(image(values), LossyIntegers=1, ErrorBound=0.02), True
        yield compress(image(values)), True
        yield compress(image(values), LossyIntegers=1), True
    for side, level in ((4, 0.9), (8, 0.2), (16, 0.2), (8, 9)):
        data = grid(
            (20, 21, 22), points={"v": blobs((20, 21, 22, 2), level=level)}, first=(-3, 5, 0)
        )
        yield sparse(data, BlockSize=side), False
        yield compress_by_default(sparse(data, BlockSize=side)), False


class Vkh5(files.TestCase):
    def round_trip(self, data, name="a.vkh5"):
        producer = support.producer_of(data)
        reader = open_file(self.save(producer, name))
        size = reader.UpdatePipeline() or reader.GetDataInformation().GetMemorySize()
        self.assertLessEqual(size, 1.05 * producer.GetDataInformation().GetMemorySize() + 8)
        self.assertEqual(contents(output(reader)), contents(output(producer)))
        return reader

    def test_every_stored_form(self):
        for number, (producer, _) in enumerate(stored_forms()):
            with self.subTest(number):
                reader = self.round_trip(producer, f"{number}.vkh5")
                before, after = (support.point_array(each) for each in (producer, reader))
                self.assertEqual(support.is_compressed(after), support.is_compressed(before))
                np.testing.assert_array_equal(after.GetRange(), before.GetRange())
                # Both were expanded by now, and still neither is coded again.
                again = self.save(reader, "again.vkh5")
                self.assertEqual(again.read_bytes(), self.save(producer, "first.vkh5").read_bytes())
                self.assertEqual(
                    again.stat().st_size, (self.folder / f"{number}.vkh5").stat().st_size
                )

    def test_h5py_reads_every_stored_form(self):
        self.needs("h5py")
        forms = [
            *stored_forms(),
            (compress_by_default(image(field((70, 66, 77))), ErrorBound=0.01), True),
        ]
        forms.append((compress(image(field((70, 66, 77, 2)))), True))
        paths = [
            self.save(producer, f"{number}.vkh5") for number, (producer, _) in enumerate(forms)
        ]
        found = elsewhere(
            """
            import h5py, read_vkh5
            nodes = [h5py.File(path)["VTKHDF/PointData/v"] for path in paths]
            result = [("v%stored" not in node.parent, read_vkh5.read(node)) for node in nodes]
            """,
            paths=list(map(str, paths)),
        )
        for number, ((producer, is_standard), (is_dataset, values)) in enumerate(
            zip(forms, found, strict=True)
        ):
            with self.subTest(number):
                self.assertEqual(is_dataset, is_standard)
                self.assert_same_bits(values, result_of(producer, name="v"))

    def test_geometry_labels_and_roles(self):
        for kind in (model.vtkImageData, model.vtkRectilinearGrid, model.vtkStructuredGrid):
            names = ("a/b", "é, 100%", ".", "a%2Fb", "..")
            points = {name: field((4, 5, 6, 3), seed=seed) for seed, name in enumerate(names)}
            data = grid((4, 5, 6), kind, points, {"a/b": field((3, 4, 5), float)}, (-7, 2, 0))
            if kind is model.vtkImageData:
                data.SetSpacing(0.5, -2, 3)
                data.SetOrigin(1e9, 0, 0.1)
                data.SetDirectionMatrix(0, 1, 0, -1, 0, 0, 0, 0, 1)
            data.GetPointData().SetActiveVectors("a/b")
            data.GetCellData().SetActiveScalars("a/b")
            data.GetPointData().GetArray(".").SetComponentName(2, "ü p")
            for array, count in (
                (core.vtkStringArray(), 120),
                (core.vtkBitArray(), 120),
                (core.vtkIdTypeArray(), 120),
            ):
                array.SetName(array.GetClassName())
                for place in range(count):
                    array.InsertNextValue(
                        "ß" * (place % 3) if array.IsA("vtkStringArray") else place % 2
                    )
                data.GetPointData().AddArray(array)
                data.GetFieldData().AddArray(array)
            data.GetFieldData().AddArray(vtk_array(None, np.ones((2, 2), np.int8)))
            data.GetFieldData().AddArray(core.vtkFloatArray())
            self.round_trip(data)
            self.round_trip(compress_by_default(data), "B.VKH5")

    def test_composites(self):
        def part(seed):
            return image(field((5, 6, 7), seed=seed))

        pieces, inner, blocks = (
            model.vtkPartitionedDataSet(),
            model.vtkMultiBlockDataSet(),
            model.vtkMultiBlockDataSet(),
        )
        pieces.SetPartition(0, part(0))
        pieces.SetPartition(2, grid((3, 3, 3), model.vtkRectilinearGrid, {"w": field((3, 3, 3))}))
        inner.SetBlock(1, part(1))
        inner.GetFieldData().AddArray(vtk_array("note", np.ones((2, 1))))
        for number, block in enumerate((part(2), None, inner, model.vtkImageData())):
            blocks.SetBlock(number, block)
        blocks.GetMetaData(2).Set(blocks.NAME(), "in/ner é")
        collection, assembly = model.vtkPartitionedDataSetCollection(), model.vtkDataAssembly()
        collection.SetPartitionedDataSet(0, pieces)
        assembly.AddDataSetIndex(assembly.AddNode("left"), 0)
        collection.SetDataAssembly(assembly)
        # ParaView 6.0 turns AMR into a multiblock on its way to a writer.
        keeps_amr = str(simple.GetParaViewVersion()) != "(6, 0)"
        amr = [simple.AMRGaussianPulseSource()] if keeps_amr else []
        for data in (pieces, blocks, *amr, collection):
            self.round_trip(compress_by_default(data))
            reader = self.round_trip(data)
        self.assertEqual(output(reader).GetDataAssembly().GetNodeName(1), "left")

        blocks.SetBlock(1, output(simple.Sphere()))
        self.assert_not_saved(blocks, "b.vkh5", "it holds a vtkPolyData")

    def test_boxes_too_large_to_expand(self):
        cloud = simple.PointSource(NumberOfPoints=500, Radius=5e4)
        boxes = simple.PointsToSparseBlocks(Input=cloud, VoxelSize=1)
        reader = self.round_trip(boxes)
        (row,) = support.rows_of(simple.VolumeReduce(Input=reader, Array=["CELLS", "Count"]))
        self.assertEqual(row["Sum"], 500)
        self.assertLess((self.folder / "a.vkh5").stat().st_size, 100_000)

    def test_what_was_written_into_an_array_is_saved(self):
        for producer in (compress(image(field((9, 9, 9)))), sparse(image(blobs((9, 9, 9))))):
            result_of(producer, name="v")[4, 0, 0] = 1234
            self.assertEqual(
                result_of(open_file(self.save(producer, "a.vkh5")), name="v")[4, 0, 0], 1234
            )

    def test_array_selection(self):
        data = grid(
            (4, 4, 4),
            points={"a": field((4, 4, 4)), "b": field((4, 4, 4))},
            cells={"c": field((3, 3, 3))},
        )
        reader = open_file(self.save(compress(data), "a.vkh5"))
        self.assertEqual(
            (reader.PointArrayStatus.Available, reader.CellArrayStatus.Available),
            (["a", "b"], ["c"]),
        )
        reader.PointArrayStatus, reader.CellArrayStatus = ["b"], []
        reader.UpdatePipeline()
        self.assertEqual((reader.PointData.keys(), reader.CellData.keys()), (["b"], []))

    def test_sub_extents(self):
        random, shape = np.random.default_rng(1), (69, 81, 77)
        cells = {"c": blobs([length - 1 for length in shape], level=0.3)}
        data = grid(
            shape, model.vtkRectilinearGrid, {"v": with_gaps(field((*shape, 2)))}, cells, (-9, 0, 4)
        )
        for producer in (
            support.source(data),
            compress_by_default(data),
            sparse(data),
            compress(sparse(data)),
        ):
            path = self.save(producer, "a.vkh5")
            ends = np.sort(random.integers(0, np.array(shape[::-1])[:, None], (4, 3, 2)))
            for voi in (
                *(ends.reshape(4, 6) + np.repeat([-9, 0, 4], 2)),
                [67, 67, 0, 80, 4, 72],
                [-9, 67, 5, 5, 72, 72],
            ):
                expected = contents(output(simple.ExtractSubset(Input=producer, VOI=list(voi))))
                reader = open_file(path)
                self.assertEqual(
                    contents(output(simple.ExtractSubset(Input=reader, VOI=list(voi)))), expected
                )

    def test_a_slice_reads_little_of_the_file(self):
        data = image(np.tile(field((64, 256, 256)), (4, 1, 1, 1)))
        # The pyramid codec's chunks have a side of 64, whatever the size of the volume.
        for producer, parts in (
            (support.source(data), 5),
            (compress(data, Mode="Fixed Accuracy"), 5),
            (compress_by_default(data), 3.5),
        ):
            path = self.save(producer, "a.vkh5")
            for axis in range(3):
                voi = [0, 255] * axis + [99, 99] + [0, 255] * (2 - axis)
                part, before = simple.ExtractSubset(Input=open_file(path), VOI=voi), bytes_read()
                self.assertEqual(output(part).GetNumberOfPoints(), 256 * 256)
                self.assertLess(bytes_read() - before, path.stat().st_size / parts)

    def test_beside_another_user_of_h5z_zfp(self):
        """Its filter is registered in the same HDF5, and must be neither called nor lost."""
        found = re.search(
            r"/\S*/libhdf5(_openmpi|_serial)?\.so\S*", Path("/proc/self/maps").read_text()
        )
        if not found:
            self.skipTest("this ParaView has an HDF5 of its own")
        hdf5, calls = ctypes.CDLL(found[0]), []
        set_local = ctypes.CFUNCTYPE(ctypes.c_int)(lambda: calls.append("set_local") or -1)
        code = ctypes.CFUNCTYPE(ctypes.c_size_t)(lambda: calls.append("filter") or 0)
        callbacks = [ctypes.cast(each, ctypes.c_void_p).value for each in (set_local, code)]
        filter_class = ctypes.create_string_buffer(
            struct.pack("iiIIPPPP", 1, 32013, 0, 1, 0, 0, *callbacks)
        )
        compressed = compress(image(field((9, 10, 11))))
        alone = self.save(compressed, "alone.vkh5")
        self.assertEqual(hdf5.H5Zregister(filter_class), 0)
        self.addCleanup(hdf5.H5Zunregister, 32013)
        beside = self.save(compressed, "beside.vkh5")
        self.assertEqual(beside.read_bytes(), alone.read_bytes())
        self.assertEqual(contents(output(open_file(beside))), contents(output(compressed)))
        abilities = ctypes.c_uint()
        hdf5.H5Zget_filter_info(32013, ctypes.byref(abilities))
        self.assertEqual((calls, abilities.value), ([], 2))  # it only decodes, as registered

    def test_a_time_series(self):
        source = simple.TimeSource()
        volume = simple.ResampleToImage(Input=source, SamplingDimensions=[5, 5, 5])
        self.save(compress(volume, Mode="Lossless"), "step.vkh5", Writetimestepsasfileseries=1)
        reader = open_file([self.folder / f"step_{step}.vkh5" for step in range(10)])
        self.assertEqual(list(reader.TimestepValues), list(source.TimestepValues))
        for time in reader.TimestepValues[::-3]:
            self.assertEqual(
                contents(output(reader, time=time))["points"],
                contents(output(volume, time=time))["points"],
            )

    def test_a_series_whose_extent_changes_is_not_cut(self):
        for ending in ("vkh5", "zfp"):
            reader = open_file(
                [self.save(image(field((3, 3, side))), f"a{side}.{ending}") for side in (4, 6)]
            )
            self.assertEqual(output(reader, time=0).GetNumberOfPoints(), 36)
            self.assertEqual(output(reader, time=1).GetNumberOfPoints(), 0)
            self.assertIn("not that of the first file", support.take_messages())

    def test_arrays_added_to_boxes_are_not_dropped(self):
        boxes = simple.OutputPort(sparse(image(blobs((9, 9, 9)))), 1)
        added = simple.Calculator(Input=boxes, AttributeType="Cell Data", Function="2*Occupancy")
        self.assert_not_saved(added, "a.vkh5", "'Result' lies on the boxes")

    def test_real_data(self):
        if not files.DATA:
            self.skipTest("VOLUMEKERNELS_DATA is not set")
        paths = [
            path
            for path in Path(files.DATA).iterdir()
            if path.suffix in (".nhdr", ".mhd", ".vtr", ".vtk", ".nc")
        ]
        self.assertGreaterEqual(len(paths), 8)
        for path in paths:
            with self.subTest(path.name):
                is_netcdf = path.suffix == ".nc"
                reader = (
                    simple.NetCDFReader(FileName=[str(path)])
                    if is_netcdf
                    else simple.OpenDataFile(str(path))
                )
                for producer in (
                    reader,
                    compress_by_default(reader),
                    simple.ToSparseBlocks(Input=reader),
                ):
                    self.round_trip(producer)

    def test_files_of_every_version_still_open(self):
        """Each has its arrays a second time in its field data, as plain ones."""
        paths = sorted(SAMPLES.glob("v*.vkh5"))
        self.assertEqual(len(paths), 11)
        for path in paths:
            reader = open_file(path)
            data = output(
                simple.SparseBlocksToDense(Input=reader) if "boxes" in path.name else reader
            )
            compared = 0
            for block in blocks_of(data):
                for attributes in (block.GetPointData(), block.GetCellData()):
                    for name, _, _, _, values in files.arrays_in(attributes):
                        if expected := block.GetFieldData().GetArray(f"{name} expected"):
                            self.assertEqual(
                                values, hash(support.vtk_to_numpy(expected).tobytes()), name
                            )
                            compared += 1
            self.assertGreater(compared, 0, path.name)

    def test_h5py_reads_the_files_of_every_version(self):
        self.needs("h5py")
        program = """
            import h5py, read_vkh5
            result = {}
            for path in paths:
                file, links = h5py.File(path), []
                file.visit(links.append)
                for link in (link for link in links if link.endswith(" expected")):
                    block, name = link.removesuffix(" expected").split("/FieldData/")
                    node = file.get(f"{block}/PointData/{name}") or file[f"{block}/CellData/{name}"]
                    result[path, link] = read_vkh5.read(node), file[link][...]"""
        found = elsewhere(program, paths=list(map(str, SAMPLES.glob("v*.vkh5"))))
        self.assertEqual(len({path for path, _ in found}), 11)
        for array, (values, expected) in found.items():
            with self.subTest(array):
                self.assert_same_bits(values, expected)

    def test_what_a_later_version_may_hold_is_refused_by_name(self):
        self.needs("h5py")
        program = """
            import h5py
            with h5py.File(path, "r+") as file:
                file["VTKHDF"].attrs.modify("VolumeKernelsVersion", 3)"""
        path = self.save(image(field((9, 9, 9))), "a.vkh5")
        elsewhere(program, path=str(path))
        self.assert_refused(open_file(path), "version 3 of the format, which needs a later")


if __name__ == "__main__":
    support.main()
