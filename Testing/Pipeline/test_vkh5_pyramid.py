"""Arrays of the pyramid codec in .vkh5 files: their chunks, and the parts that share them."""

import itertools
import os
from collections.abc import Iterator
from typing import Any

import files
import numpy as np
import support
from cases import blocks_of, result_of
from files import bytes_read, contents, elsewhere, open_file
from numpy.typing import NDArray
from support import compress_by_default, field, grid, image, output, simple
from vtkmodules import vtkCommonDataModel as model

LINK = "VTKHDF/PointData/v"
POINTWISE = {"Mode": "Pointwise Bound"}

# Chunks that are full, or one value long, or end within a lane or a row, with each number of axes.
SHAPES = (
    (65, 66, 67),
    (5, 2, 3),
    (17, 18, 33),
    (1, 259, 257),
    (70, 1, 9),
    (1, 1, 33300),
    (1, 515, 1),
    (1, 1, 1),
)


def with_literals(values: NDArray[Any]) -> NDArray[Any]:
    values = np.where(values < -1.2, 0, values)
    values[values > 1.3] = np.nan
    values.flat[::97], values.flat[5::211], values.flat[3::89] = -np.inf, -0.0, 1e30
    values.flat[7::301] = np.frombuffer(b"\xab\xff\xff\xff\xff\xff\xff\x7f", values.dtype)[-1]
    return values


def codings(shape: tuple[int, ...]) -> Iterator[tuple[NDArray[Any], dict[str, Any]]]:
    """Yields values and settings that take each way through the codec."""
    waves = field(shape, np.float64)
    fading = waves * np.exp(-np.linspace(0, 25, waves.size)).reshape(waves.shape)
    labels = np.floor(field(shape) * 2 + 5) ** 2 % 11
    for dtype in (np.float32, np.float64):
        yield waves.astype(dtype), {"ErrorBound": 1e-2, "ProtectSmallValues": 0}
        yield (waves + 300).astype(dtype), {"ErrorBound": 1e-3, "Relative": 0}
        yield with_literals(waves.astype(dtype)), {}
        yield fading.astype(dtype), {}
        yield np.exp(8 * waves).astype(dtype), {}
        yield fading.astype(dtype), {**POINTWISE, "ErrorBound": 0.01, "NoiseFloor": 1e-9}
        yield labels.astype(dtype), {}
        yield 100 * labels.astype(dtype), {}
    yield waves.astype(np.float32), {"ErrorBound": 2e-7, "ProtectSmallValues": 0}
    yield waves, {"ErrorBound": 1e-12}
    yield np.where(waves > 1.5, 1000 * waves, 0).astype(np.float32), {"ProtectSmallValues": 0}
    yield labels.astype(np.uint8), {}
    yield (labels * 1000 - 4000).astype(np.int16), {}
    yield labels.astype(np.uint64) << np.uint64(59), {}
    yield (5000 * waves + 20000).astype(np.uint16), {"FillValues": [20000, 65535]}
    yield (40 * waves).astype(np.int8), {"LossyIntegers": 1, "ErrorBound": 0.02}
    yield (1e13 * waves).astype(np.int64), {}


def tiled(values: NDArray[Any], side: int) -> Any:
    """Returns blocks of `side` cells that share their faces."""
    blocks = model.vtkMultiBlockDataSet()
    corners = itertools.product(*(range(0, length - 1, side) for length in values.shape[:3]))
    for number, corner in enumerate(corners):
        part = values[tuple(slice(first, first + side + 1) for first in corner)].copy()
        blocks.SetBlock(number, grid(part.shape[:3], points={"v": part}, first=corner[::-1]))
    return blocks


class Pyramid(files.TestCase):
    def stored_chunks(self, path: Any, link: str) -> Any:
        """Returns the offset and the size of each chunk of a dataset."""
        program = """
            import h5py
            dataset = h5py.File(path)[link].id
            chunks = map(dataset.get_chunk_info, range(dataset.get_num_chunks()))
            result = [(chunk.byte_offset, chunk.size) for chunk in chunks]"""
        self.needs("h5py")
        return elsewhere(program, path=str(path), link=link)

    def test_numpy_decodes_as_the_plugin_does(self) -> None:
        self.needs("h5py")
        paths, expected = [], []
        for turn, shape in enumerate(SHAPES):
            # NumPy takes a second for each large array.
            stride = 4 if np.prod(shape) > 20000 and not os.environ.get("VOLUMEKERNELS_HUGE") else 1
            for values, settings in list(codings(shape))[turn % stride :: stride]:
                compressed = compress_by_default(image(values), **settings)
                paths.append(str(self.save(compressed, f"{shape} {len(paths)}.vkh5")))
                expected.append(result_of(compressed, name="v"))
                self.assert_same_bits(result_of(open_file(paths[-1]), name="v"), expected[-1])
        program = """
            import h5py, pyramid_chunks, read_vkh5
            nodes, ways = [h5py.File(path)[link] for path in paths], set()
            for node in [each for each in nodes if isinstance(each, h5py.Dataset)]:
                if read_vkh5.codec_of(node) == read_vkh5.PYRAMID:
                    stored = node.id.read_direct_chunk((0,) * node.ndim)[1]
                    content = pyramid_chunks.without_checksums(stored)
                    header = pyramid_chunks.Header(content)
                    flags = content[header.length]
                    ways.add((header.dims, header.real.__name__, header.scale, flags & ~4))
            result = list(map(read_vkh5.read, nodes)), ways"""
        found, ways = elsewhere(program, paths=paths, link=LINK)
        for path, values, wanted in zip(paths, found, expected, strict=True):
            with self.subTest(path):
                self.assert_same_bits(values, wanted)
        scales_and_flags = (0, 0), (0, 2), (1, 0), (2, 0), (2, 1), (2, 9)
        for dims, real, way in itertools.product(
            (1, 2, 3), ("float32", "float64"), scales_and_flags
        ):
            self.assertIn((dims, real, *way), ways)

    def test_coarse_levels_need_only_the_start_of_a_chunk(self) -> None:
        self.needs("h5py")
        compressed = compress_by_default(image(with_literals(field((64, 64, 64)))))
        program = """
            import h5py, pyramid_chunks
            stored = h5py.File(path)[link].id.read_direct_chunk((0, 0, 0))[1]
            result = len(stored), [pyramid_chunks.decode([stored[:length]], level)[0]
                                   for level, length in ((1, 65536), (2, 8192), (3, 2048))]"""
        length, levels = elsewhere(program, path=str(self.save(compressed, "a.vkh5")), link=LINK)
        self.assertGreater(length, 3 * 65536)
        whole = result_of(compressed, name="v")
        for stride, values in zip((2, 4, 8), levels, strict=True):
            self.assert_same_bits(values, whole[::stride, ::stride, ::stride].copy())

    def test_h5py_alone_sees_the_shape_and_names_the_missing_filter(self) -> None:
        self.needs("h5py")
        program = """
            import h5py
            dataset = h5py.File(path)[link]
            try:
                dataset[0, 0]
            except OSError as error:
                result = dataset.shape, dataset.dtype.name, dataset.chunks, str(error)"""
        path = self.save(compress_by_default(image(field((9, 70, 11, 2), np.float64))), "a.vkh5")
        *layout, message = elsewhere(program, path=str(path), link=LINK)
        self.assertEqual(layout, [(9, 70, 11, 2), "float64", (9, 64, 11, 1)])
        # The h5py of Debian 13 passes on only that HDF5 found no plugin.
        self.assertRegex(
            message, "filter 'VolumeKernels: pip install.* is not registered|can't find plugin"
        )

    def test_more_than_8000_chunks(self) -> None:
        values = np.zeros((64 * 8001, 2, 2, 1), np.uint8)
        values[::1000] = 7
        reader = open_file(self.save(compress_by_default(image(values)), "a.vkh5"))
        self.assert_same_bits(result_of(reader, name="v"), values)

    def test_the_blocks_of_a_lattice_share_one_dataset(self) -> None:
        values = field((121, 121, 121))
        blocks = tiled(values, 12)
        compressed = compress_by_default(blocks)
        path = self.save(compressed, "blocks.vkh5")
        alone = self.save(compress_by_default(image(values)), "alone.vkh5").stat().st_size
        self.assertLess(path.stat().st_size, alone + 1000 * 2500)
        self.assertEqual(len(self.stored_chunks(path, "Shared/0")), 8)

        reader = open_file(path)
        reader.UpdatePipelineInformation()
        before = bytes_read()
        found = output(reader)
        self.assertLess(bytes_read() - before, 3 * path.stat().st_size)
        self.assertEqual(contents(found), contents(output(compressed)))
        self.assertEqual(self.save(reader, "again.vkh5").stat().st_size, path.stat().st_size)

        program = "import h5py, read_vkh5; result = read_vkh5.read(h5py.File(path)[link])"
        self.assert_same_bits(
            found.GetBlock(555).GetPointData().GetArray("v"),
            elsewhere(program, path=str(path), link="VTKHDF/Blocks/555/PointData/v"),
        )

    def test_a_part_saves_only_its_chunks(self) -> None:
        compressed = compress_by_default(tiled(field((5, 64 * 17 + 1, 64 * 17 + 1)), 100))
        block = simple.ExtractBlock(Input=compressed, Selectors=["/Root/Block12"])
        path = self.save(block, "part.vkh5")
        chunks = self.stored_chunks(path, "Shared/0")
        self.assertEqual(len(chunks), 9)
        self.assertLess(path.stat().st_size, sum(size for _, size in chunks) + 12500)
        self.assertEqual(
            [contents(each) for each in blocks_of(output(open_file(path)))],
            [contents(each) for each in blocks_of(output(block))],
        )

    def test_a_damaged_chunk_is_an_error_only_where_it_is_read(self) -> None:
        compressed = compress_by_default(image(field((3, 5, 200))))
        path = self.save(compressed, "a.vkh5")
        whole, (start, size) = path.read_bytes(), self.stored_chunks(path, LINK)[1]
        reader = open_file(path)
        for place in (*range(40), *range(40, size, 37), size - 1):
            damaged = bytearray(whole)
            damaged[start + place] ^= 1 << place % 8
            path.write_bytes(damaged)
            simple.ReloadFiles(reader)
            self.assert_refused(support.decompress(reader), f"{path}': '/{LINK}' is damaged")
        part = simple.ExtractSubset(Input=open_file(path), VOI=[128, 199, 0, 4, 0, 2])
        expected = result_of(compressed, name="v")[:, :, 128:].copy()
        self.assert_same_bits(result_of(part, name="v"), expected)

    def test_a_sound_chunk_of_another_array_is_refused(self) -> None:
        self.needs("h5py")
        program = """
            import h5py
            chunk = h5py.File(other)[link].id.read_direct_chunk((0, 0, first))[1]
            with h5py.File(path, "r+") as file:
                file[link].id.write_direct_chunk((0, 0, 64), chunk)"""
        values = field((3, 5, 200))
        for other, first in ((2 * values, 64), (values, 192)):
            paths = [
                str(self.save(compress_by_default(image(each)), name))
                for each, name in ((values, "a.vkh5"), (other, "b.vkh5"))
            ]
            elsewhere(program, path=paths[0], other=paths[1], link=LINK, first=first)
            self.assert_refused(support.decompress(open_file(paths[0])), "another size or coding")

    def test_the_promised_error_is_kept(self) -> None:
        def report_of(data: Any, bound: float) -> Any:
            compressed = compress_by_default(data, ErrorBound=bound, Relative=0)
            return compressed, support.rows_of(compressed, 1)[0]

        for data in (image(field((9, 10, 11))), tiled(field((9, 9, 9)), 4)):
            reader = open_file(self.save(report_of(data, 0.25)[0], "a.vkh5"))
            same, row = report_of(reader, 0.25)
            self.assertEqual(row["Bound"], 0.25)
            self.assertEqual(contents(output(same)), contents(output(reader)))
            self.assertEqual(report_of(reader, 0.125)[1]["Bound"], 0.375)


if __name__ == "__main__":
    support.main()
