"""Values stay in a .vkh5 file until they are asked for, and pass through one bounded cache."""

import contextlib
import os
import resource
import shutil
import time
from pathlib import Path
from unittest import mock

import files
import numpy as np
import support
import surfaces
from cases import result_of
from files import bytes_read, open_file
from support import compress, compress_by_default, field, image, memory, output, simple
from vtkmodules.vtkCommonCore import vtkSMPTools

MIB = 2**20
FORMS = {
    "pyramid": compress_by_default,
    "zfp": compress,
    "patched": lambda data: compress(data, FillValues=[0]),
    "plain": support.source,
}


def cache_of(mebibytes):
    return mock.patch.dict(os.environ, VOLUMEKERNELS_CACHE_MEMORY=str(mebibytes))


def opened(path):
    reader = open_file(path)
    reader.UpdatePipeline()
    reader.GetDataInformation()
    return reader


def descriptors():
    return len(list(Path("/proc/self/fd").iterdir()))


class OnDemand(files.TestCase):
    def saved_forms(self, shape=(130, 70, 140)):
        """Yields a file of each form, and its values."""
        values = field(shape)
        values[values < -1] = 0
        for name, form in FORMS.items():
            producer = form(image(values))
            yield self.save(producer, f"{name}.vkh5"), result_of(producer, name="v")

    def assert_fails(self, proxy, *messages):
        data, error = output(proxy), support.take_messages()
        for message in messages:
            self.assertIn(message, error)
        self.assertEqual(
            data.GetNumberOfElements(data.POINT) + data.GetNumberOfElements(data.ROW), 0
        )

    def test_opening_reads_no_values(self):
        for path, values in self.saved_forms():
            opened(path)  # Python and ParaView may load files of their own.
            before = bytes_read()
            reader = opened(path)
            self.assertEqual(reader.PointData["v"].GetRange(), (values.min(), values.max()))
            self.assertLess(bytes_read() - before, 40e3)
            self.assert_same_bits(result_of(reader, name="v"), values)

    def test_one_value_reads_one_layer_of_chunks(self):
        for path, values in self.saved_forms((256, 150, 150)):
            with cache_of(8):  # Slabs then have 8 slices.
                array = support.point_array(opened(path))

                # The second slab lies in the same chunks, which are in the cache.
                for place, share in ((7, 0.3), (10 * 150 * 150, 0.001)):
                    before = bytes_read()
                    self.assertEqual(array.GetTuple1(place), values.flat[place])
                    self.assertLess(bytes_read() - before, share * path.stat().st_size, path)

    def test_a_part_has_its_own_range(self):
        for path, values in self.saved_forms():
            part = simple.ExtractSubset(Input=open_file(path), VOI=[3, 9, 2, 66, 60, 70])
            own = values[60:71, 2:67, 3:10]
            self.assertEqual(support.point_array(part).GetRange(), (own.min(), own.max()))

    def test_a_slice_reads_only_the_chunks_that_it_touches(self):
        for path, values in self.saved_forms((256, 150, 150)):
            surface = surfaces.cut(opened(path), (0, 0, 100), (0, 0, 1))
            for layer, share in ((100, 0.3), (105, 0.001)):
                surface.SliceType.Origin = 0, 0, layer
                before = bytes_read()
                found = surfaces.Mesh.of(surface)
                self.assertLess(bytes_read() - before, share * path.stat().st_size + 20e3)
                order = np.lexsort(found.points.T[:2])
                self.assert_same_bits(found.on_points["v"][order], values[layer])

    def test_a_contour_reads_only_the_chunks_that_it_may_cross(self):
        values = field((200, 200, 200))
        values[80:110, 80:110, 80:110] += 9
        reader = opened(self.save(compress_by_default(image(values), ErrorBound=1e-5), "a.vkh5"))
        before = bytes_read()
        found = surfaces.Mesh.of(surfaces.contour(reader, 5))
        self.assertLess(bytes_read() - before, 0.06 * (self.folder / "a.vkh5").stat().st_size)
        self.assertEqual((len(found.points), len(found.open_edges())), (6 * 30**2, 0))

    def test_a_coarse_level_reads_only_the_starts_of_the_chunks(self):
        for shape in ((128, 128, 130), (1, 600, 700), (1, 1, 300000)):
            compressed = compress_by_default(image(field(shape)))
            path, values = self.save(compressed, "a.vkh5"), result_of(compressed, name="v")
            reader = opened(path)
            for factor, share in ((32, 0.1), (8, 0.3), (2, 1.1), (16, 0.001)):
                coarse = simple.VolumeDownsample(
                    Input=reader, Factor=factor, Operation="Sample", Backend=support.BACKEND
                )
                before = bytes_read()
                found = result_of(coarse, name="v")
                share = min(share, 4 / factor**2) if shape[0] > 1 else share
                self.assertLess(bytes_read() - before, share * path.stat().st_size + 20e3)
                self.assert_same_bits(found, values[::factor, ::factor, ::factor].copy())
            self.assert_same_bits(result_of(reader, name="v"), values)

    def test_a_coarse_level_reads_on_past_a_long_palette(self):
        random = np.random.default_rng(1)
        ids = random.integers(0, 2**39, 1000)  # Their palette takes 8,000 bytes in each chunk.
        values = random.choice(ids, (64, 64, 128, 1))
        path = self.save(compress_by_default(image(values)), "a.vkh5")
        self.assertLess(path.stat().st_size, values.nbytes / 5)
        coarse = simple.VolumeDownsample(
            Input=opened(path), Factor=8, Operation="Sample", Backend=support.BACKEND
        )
        before = bytes_read()
        found = result_of(coarse, name="v")
        self.assertLess(bytes_read() - before, 0.15 * path.stat().st_size)
        self.assert_same_bits(found, values[::8, ::8, ::8].copy())

    def test_opening_262144_chunks(self):
        self.needs("h5py")
        values = np.indices((64, 64, 64, 1), np.float32)[0] // 32
        path = self.folder / "large.vkh5"
        files.repeat_chunk(self.save(compress_by_default(image(values)), "a.vkh5"), path, 64)
        start = time.process_time()
        reader = opened(path)
        self.assertLess(time.process_time() - start, 0.7)
        self.assertEqual(reader.PointData["v"].GetRange(), (0, 1))
        corner = simple.ExtractSubset(Input=open_file(path), VOI=[4032, 4095] * 3)
        self.assert_same_bits(result_of(corner, name="v"), values)

    def test_a_file_that_is_deleted_or_replaced_keeps_its_values(self):
        for path, values in self.saved_forms():
            readers = opened(path), opened(path)
            self.save(image(field((3, 3, 3))), path.name)
            self.assert_same_bits(result_of(readers[0], name="v"), values)
            path.unlink()
            self.assert_same_bits(result_of(readers[1], name="v"), values)

    def test_saving_over_the_file_that_is_read(self):
        for path, values in self.saved_forms():
            reader, before = opened(path), path.read_bytes()
            self.save(reader, path.name)
            self.assertTrue(path.read_bytes() == before)
            self.assert_same_bits(result_of(reader, name="v"), values)

    def test_a_file_that_is_written_to_is_an_error(self):
        def overwrite(path, content, times=None):
            with path.open("r+b") as file:
                file.write(content)
            os.utime(path, ns=times) if times else None

        # Swapping two chunks' values gives sound chunks of the same size and coding.
        labels = np.zeros((2, 2, 256, 1), np.float32)
        labels[:, :, 64:128], labels[:, :, 128:192], labels[:, :, 192:] = 1, 2, 3
        swapped = np.where(labels % 3, 3 - labels, labels)
        first, second = (
            self.save(compress_by_default(image(each)), "a.vkh5").read_bytes()
            for each in (labels, swapped)
        )
        self.assertEqual(len(first), len(second))
        path = self.folder / "a.vkh5"
        for change in (
            lambda status: overwrite(path, second),
            lambda status: overwrite(path, second, (status.st_atime_ns, status.st_mtime_ns)),
            lambda status: (overwrite(path, second), path.unlink()),
            lambda status: os.truncate(path, status.st_size - 50),
        ):
            path.write_bytes(first)
            reader = opened(path)
            change(path.stat())
            self.assert_fails(support.decompress(reader), f"{path}': the file has been changed")
        for path, _ in self.saved_forms():
            reader = opened(path)
            os.truncate(path, 5000)
            self.assert_fails(support.decompress(reader), f"{path}': the file has been changed")

    def test_many_open_files_take_few_descriptors(self):
        values = field((3, 4, 5))
        compressed = compress_by_default(image(values))
        first, expected = self.save(compressed, "a.vkh5"), result_of(compressed, name="v")
        paths = [shutil.copy(first, self.folder / f"step_{step}.vkh5") for step in range(1200)]
        limits = resource.getrlimit(resource.RLIMIT_NOFILE)
        self.addCleanup(resource.setrlimit, resource.RLIMIT_NOFILE, limits)
        resource.setrlimit(resource.RLIMIT_NOFILE, (descriptors() + 100, limits[1]))
        reader, before = open_file(paths), descriptors()
        arrays = [output(reader, time=step).GetPointData().GetArray("v") for step in range(1200)]

        # These two have given up their descriptors, and their names lead elsewhere.
        Path(paths[1]).replace(paths[0])
        for array, path in zip(arrays[:2], paths, strict=False):
            self.assertTrue(np.isnan(array.GetTuple1(0)))
            self.assertIn(str(path), support.take_messages())
        for array in arrays[2:]:
            self.assert_same_bits(array, expected)
        del arrays, array
        self.assertLessEqual(descriptors(), before + 1)

    def test_a_damaged_chunk_fails_every_reader_of_its_values(self):
        line = simple.Line(Point1=[9, 9, 0], Point2=[9, 9, 129])
        for path, _ in self.saved_forms():
            damaged = bytearray(path.read_bytes())
            damaged[len(damaged) // 2] ^= 1
            path.write_bytes(damaged)
            reader, message = opened(path), f"{path}': '/VTKHDF/PointData/v"
            self.assertEqual(support.take_messages(), "")
            for consumer in (
                support.decompress(reader),
                simple.VolumeReduce(Input=reader, Backend=support.BACKEND),
                simple.PointsToSparseBlocks(Input=simple.ConvertToPointCloud(Input=reader)),
                simple.Calculator(Input=reader, Function="v"),  # value by value
                simple.Contour(Input=reader, ContourBy=["POINTS", "v"], Isosurfaces=[0.5]),
                simple.ResampleWithDataset(SourceDataArrays=reader, DestinationMesh=line),
                simple.PythonCalculator(Input=reader, Expression="v"),
                simple.ProgrammableFilter(Input=reader, CopyArrays=1),  # given plain arrays
            ):
                self.assert_fails(consumer, message, "is damaged")
                self.assert_not_saved(consumer, "b.csv", message)
            for name in ("b.vkh5", "b.vti", "b.vtk"):
                self.assert_not_saved(reader, name, message)

    def test_a_filter_with_an_executive_of_its_own_fails_too(self):
        path = self.save(compress_by_default(image(field((20, 20, 20, 3)))), "a.vkh5")
        lines = simple.StreamTracer(Input=opened(path), Vectors=["POINTS", "v"], SeedType="Line")
        lines.SeedType.Point1, lines.SeedType.Point2, lines.SeedType.Resolution = (
            [1] * 3,
            [9] * 3,
            3,
        )
        os.truncate(path, 5000)
        self.assert_fails(lines, f"{path}': the file has been changed")
        self.assert_fails(simple.PassArrays(Input=lines), "the file has been changed")

    def test_the_cache_is_bounded(self):
        values = np.tile(field((64, 256, 256)), (6, 1, 1, 1))
        for form in (compress_by_default, compress, support.source):
            producer = form(image(values))
            expected, path = result_of(producer, name="v"), self.save(producer, "a.vkh5")
            with cache_of(24):
                array = support.point_array(opened(path))
                stored, most, before = array.GetActualMemorySize(), 0, memory("VmRSS")
                for place in range(0, values.size, 4 * 256 * 256 + 1):
                    self.assertEqual(array.GetTuple1(place), expected.flat[place])
                    most = max(most, 1024 * (array.GetActualMemorySize() - stored))
            self.assertTrue(4 * MIB < most <= 24 * MIB, most)
            self.assertLess(memory("VmRSS") - before, 48 * MIB)

    def test_threads_read_while_slabs_are_dropped(self):
        compressed = compress_by_default(image(field((96, 64, 100, 3))))
        reader, plain = open_file(self.save(compressed, "a.vkh5")), support.decompress(compressed)
        gradients = [
            simple.Gradient(Input=each, ScalarArray=["POINTS", "v"]) for each in (reader, plain)
        ]
        with cache_of(2), threads(8):
            found, expected = (result_of(each, name="Gradient") for each in gradients)
        np.testing.assert_allclose(found, expected, atol=1e-6)
        self.assertLess(
            1024 * support.point_array(reader).GetActualMemorySize(),
            (self.folder / "a.vkh5").stat().st_size + 2 * MIB,
        )


@contextlib.contextmanager
def threads(count):
    before = vtkSMPTools.GetBackend()
    vtkSMPTools.SetBackend("STDThread")
    vtkSMPTools.Initialize(count)
    try:
        yield
    finally:
        vtkSMPTools.SetBackend(before)


if __name__ == "__main__":
    support.main()
