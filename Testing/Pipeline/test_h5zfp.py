"""HDF5 datasets that h5py wrote through H5Z-ZFP."""

import struct
from pathlib import Path

import files
import numpy as np
import support
from cases import result_of
from files import elsewhere
from support import field, simple


def words(number):
    return struct.unpack("II", struct.pack("d", number))


MODES = (
    (1, 0, *words(6.5)),
    (2, 0, 12),
    (3, 0, *words(0.01)),
    (4, 0, 20, 200, 20, 2**32 - 9),
    (5, 0),
)


def read(path):
    return simple.H5ZFPReader(FileName=str(path), Backend=support.BACKEND)


class H5Zfp(files.TestCase):
    def write(self, datasets):
        """Takes (values, chunks, mode, options) by name, and returns what h5py reads back."""
        self.needs("h5py")
        return elsewhere(
            """
            import h5py
            with h5py.File(path, "w") as file:
                file["plain"] = [1, 2]
                file["loop"], file["away"] = file["/"], h5py.ExternalLink("other.h5", "/")
                for name, (values, chunks, mode, options) in datasets.items():
                    options |= dict(chunks=chunks, compression=32013, compression_opts=mode)
                    made = file.create_dataset(name, values.shape, values.dtype, **options)
                    rows = len(values) // 2 if "fillvalue" in options else len(values)
                    made[:rows] = values[:rows]
            result = {name: h5py.File(path)[name][...] for name in datasets}
            """,
            path=self.folder / "a.h5",
            datasets=datasets,
        )

    def test_any_mode_type_and_chunk(self):
        values = field((21, 22, 23), float)[..., 0]
        datasets = {}
        for chunks in ((8, 8, 8), (21, 22, 23), (5, 7, 9), (1, 22, 10), (6, 1, 1)):
            for mode in MODES:
                dtype = ("f4", "f8", "i4", "i8")[len(datasets) % 4]
                typed = (values * (2**20 if dtype[0] == "i" else 1)).astype(dtype)
                datasets[f"é g/{len(datasets)}"] = (typed, chunks, mode, {})
        datasets["half"] = (values, (4, 8, 8), MODES[4], {"fillvalue": -7})
        expected = self.write(datasets)
        reader = read(self.folder / "a.h5")
        part = simple.ExtractSubset(Input=read(self.folder / "a.h5"), VOI=[3, 20, 9, 9, 7, 18])
        for name, decoded in expected.items():
            with self.subTest(name):
                self.assert_same_bits(result_of(reader, name=name), decoded)
                self.assert_same_bits(result_of(part, name=name), decoded[7:19, 9:10, 3:21].copy())

    def test_datasets_of_different_sizes(self):
        shapes = {"a": (1, 5, 6, 7), "b": (30, 31), "c": (4, 4, 4, 4), "d": (5, 6, 7)}
        random = np.random.default_rng(1)
        expected = self.write(
            {name: (random.random(shape), shape, MODES[2], {}) for name, shape in shapes.items()}
        )
        reader = read(self.folder / "a.h5")
        self.assertEqual(list(reader.PointArrayStatus), ["a", "d"])
        self.assert_same_bits(result_of(reader, name="a"), expected["a"])
        reader.PointArrayStatus = ["b"]
        self.assert_same_bits(result_of(reader, name="b"), expected["b"])
        for names, message in ((["a", "b"], "differ in size"), (["c"], "has 4 dimensions")):
            reader.PointArrayStatus = names
            self.assert_refused(reader, message)

    def test_file_open_finds_the_reader(self):
        self.write({"a": (np.ones((8, 8)), (8, 8), MODES[0], {})})
        self.assertEqual(files.open_file(self.folder / "a.h5").GetXMLName(), "H5ZFPReader")

    def test_another_filter_is_named(self):
        self.write({"a": (np.ones((8, 8)), (8, 8), MODES[0], {"fletcher32": True})})
        self.assert_refused(read(self.folder / "a.h5"), "also passes through HDF5's filter 3")

    def test_a_file_by_others(self):
        if not files.DATA:
            self.skipTest("VOLUMEKERNELS_DATA is not set")
        path = Path(files.DATA) / "zfp/test_zfp_054.h5"
        found = result_of(read(path), name="compressed")
        self.assertEqual(found.shape, (1, 1, 1024, 1))
        self.needs("h5py")
        self.assert_same_bits(
            found, elsewhere("import h5py; result = h5py.File(path)['compressed'][...]", path=path)
        )


support.main()
