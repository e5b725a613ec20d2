"""A damaged file gives an error with its cause, and never wrong values."""

import struct
import unittest
import zlib

import reading  # isort: skip
import h5py
import numpy as np
import xarray
from reading import open_dataset, path_of
from volumekernels import Array, FormatError, open_file


def flip(path, place):
    content = bytearray(path.read_bytes())
    content[place] ^= 0x10
    path.write_bytes(content)


def loaded(path, **options):
    with open_dataset(path, **options) as dataset:
        return dataset.load()


def journal_of(changes):
    body = b"".join(struct.pack("<QQ", place, len(new)) + new for place, new in changes)
    return body + struct.pack("<QI8s", len(body), zlib.crc32(body), b"VKH5REDO")


class Damage(reading.TestCase):
    def test_a_damaged_chunk_fails_only_the_reads_that_touch_it(self):
        expected = dict(reading.recorded_arrays("line"))
        for name in ("smooth default", "smooth rate", "gaps rate", "smooth plain"):
            path, link = self.copy_of("line"), f"VTKHDF/PointData/{name}"
            with h5py.File(path) as file:
                chunk = file[link].id.get_chunk_info(0)
            flip(path, chunk.byte_offset + chunk.size // 2)
            with self.subTest(name), open_file(path) as file:
                with self.assertRaisesRegex(FormatError, f"line.vkh5.*{name}.*checksum does not"):
                    Array(file[link])[...]
                self.assert_same_bits(Array(file[link])[-9:], expected[link][-9:])
                if name in ("smooth default", "gaps rate"):
                    self.assertRaises(OSError, file[link].__getitem__, ...)

    def test_no_flipped_bit_changes_or_hides_a_variable(self):
        for source in (reading.SAMPLES / "v1_sparse.vkh5", path_of("labelled")):
            content, expected, failures = source.read_bytes(), loaded(source), 0
            for place in range(0, len(content), len(content) // 60):
                path = self.folder / f"{source.stem} {place}.vkh5"
                path.write_bytes(content)
                flip(path, place)
                with self.subTest(file=source.name, place=place):
                    try:
                        xarray.testing.assert_identical(loaded(path), expected)
                    except FormatError as error:
                        self.assertIn(path.name, str(error))
                        failures += 1
            self.assertGreater(failures, 30)

    def test_files_of_other_kinds(self):
        path = self.folder / "a.vkh5"
        self.assertRaises(FileNotFoundError, open_dataset, path)
        for content, cause in (
            (b"", "signature"),
            (path_of("image").read_bytes()[:3000], "truncated"),
        ):
            path.write_bytes(content)
            self.assertRaisesRegex(FormatError, f"a.vkh5.*{cause}", open_dataset, path)
        h5py.File(path, "w").close()
        self.assertRaisesRegex(FormatError, "VolumeKernels did not write it", open_dataset, path)

    def test_files_that_contradict_themselves_or_are_too_new(self):
        def in_array(key, value):
            return lambda group: group["PointData/specks%stored"].attrs.create(key, value)

        for change, cause in (
            (lambda root: root.attrs.modify("VolumeKernelsVersion", 3), "Install a later"),
            (lambda root: root.attrs.create("TrueWholeExtent", [0, 9] * 3), "size of its grid"),
            (in_array("Encoding", np.bytes_("Octree")), "encoding 'Octree'"),
            (in_array("BlockSize", 5), "BlockSize"),
            (in_array("BlockCount", 2**40), "Keys.*size of its grid"),
            (in_array("VtkType", 11), "not float64"),
        ):
            path = self.copy_of("sparse plain")
            with h5py.File(path, "r+") as file:
                change(file["VTKHDF"])
            with self.subTest(cause):
                self.assertRaisesRegex(FormatError, cause, loaded, path)

    def test_absent_pieces_and_chunks_are_not_taken_for_zeros(self):
        path = self.copy_of("tiles")
        with h5py.File(path, "r+") as file:
            box = file["VTKHDF/Blocks/0/PointData/v%stored/0"].attrs
            box.modify("UsedBox", box["UsedBox"] - [0, 0, 0, 1, 0, 0])
        self.assertRaisesRegex(FormatError, "lacks a piece", loaded, path, group="Blocks/0")

        path = self.copy_of("line")
        with h5py.File(path, "r+") as file:
            old = file["VTKHDF/PointData"].pop("smooth plain")
            new = file.create_dataset_like("VTKHDF/PointData/smooth plain", old)
            new.attrs.update(old.attrs)
        self.assertRaisesRegex(FormatError, "smooth plain.*lacks its chunk", loaded, path)

    def test_the_bytes_of_a_whole_journal_count(self):
        path, good = self.folder / "a.vkh5", path_of("image").read_bytes()
        torn = bytes(3000) + good[3000:]
        changes = [(0, good[:1001]), (1001, good[1001:3000])]
        path.write_bytes(torn + journal_of(changes))
        xarray.testing.assert_identical(loaded(path), loaded("image"))
        with open_file(path) as file:
            self.assert_same_bits(file["VTKHDF/PointData/v"], loaded("image").v.values)

        harmful = journal_of([(0, bytes(3000))])
        for unfinished in (harmful[:-1], harmful[:20] + b"?" + harmful[21:]):
            path.write_bytes(good + unfinished)
            xarray.testing.assert_identical(loaded(path), loaded("image"))


unittest.main()
