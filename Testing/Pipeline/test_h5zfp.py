"""The modes, chunks and axes of HDF5 datasets that h5py wrote through H5Z-ZFP."""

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


def array_at(proxy, name, time):
    return support.output(proxy, time=time).GetPointData().GetArray(name)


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
        shapes = {"a": (30, 31), "b": (1, 5, 6, 7), "c": (2,) * 6, "d": (5, 6, 7), "e": (5, 6, 8)}
        random = np.random.default_rng(1)
        expected = self.write(
            {name: (random.random(shape), True, MODES[2], {}) for name, shape in shapes.items()}
        )
        reader = read(self.folder / "a.h5")
        self.assertEqual(list(reader.PointArrayStatus), ["b", "d"])
        self.assertIn("leaves out dataset 'c': it has 4 axes beside", support.take_messages())
        self.assert_same_bits(result_of(reader, name="b"), expected["b"])
        reader.PointArrayStatus = ["a"]
        self.assert_same_bits(result_of(reader, name="a"), expected["a"])
        for names, message in (
            (["a", "b"], "differ in size"),
            (["c"], "a grid has at most three"),
            (["away"], "it is a link to '/' in 'other.h5'"),
            ([], "no dataset is selected"),
        ):
            reader.PointArrayStatus = names
            self.assert_refused(reader, message)

    def test_time_steps_and_vectors_in_any_chunks(self):
        values = np.stack([field((6, 7, 10, 3), seed=step) for step in range(5)])
        datasets = {
            f"scalar {number}": (values[..., 0], chunks, MODES[number], {})
            for number, chunks in enumerate(
                ((1, 6, 7, 10), (2, 1, 4, 6), (5, 6, 7, 10), (3, 5, 4, 6), (2, 2, 5, 9))
            )
        }
        for number, chunks in enumerate(((1, 6, 7, 10, 1), (1, 5, 4, 6, 3), (2, 1, 1, 9, 2))):
            datasets[f"vector {number}"] = (values, chunks, MODES[number], {})
        datasets["checked"] = (values[..., 1], (3, 5, 4, 6), MODES[2], {"fletcher32": True})
        datasets["half"] = (values[..., 1], (2, 5, 4, 6), MODES[4], {"fillvalue": -7})
        expected = self.write(datasets)
        reader = read(self.folder / "a.h5")
        self.assertEqual(list(reader.TimestepValues), [0, 1, 2, 3, 4])
        part = simple.ExtractSubset(Input=read(self.folder / "a.h5"), VOI=[3, 8, 4, 4, 1, 5])
        for step in (4, 0, 1):
            for name, decoded in expected.items():
                with self.subTest(f"{name} at {step}"):
                    self.assert_same_bits(array_at(reader, name, step), decoded[step])
                    self.assert_same_bits(
                        array_at(part, name, step), decoded[step, 1:6, 4:5, 3:9].copy()
                    )

    def test_the_roles_of_axes_without_names(self):
        grows = {"maxshape": (None, 1, 10, 12)}
        cases = {  # The shape, chunks, options and properties give a size, components and steps.
            "vector": ((5, 6, 7, 3), True, {}, {}, ((7, 6, 5), 3, 0)),
            "tensor": ((10, 11, 12, 9), True, {}, {}, ((12, 11, 10), 9, 0)),
            "one step": ((1, 1, 10, 12), (4, 1, 10, 12), grows, {}, ((12, 10, 1), 1, 0)),
            "slices": ((3, 1, 10, 12), (4, 1, 10, 12), grows, {}, ((12, 10, 1), 1, 3)),
            "members": ((4, 2, 5, 6, 7), (1, 1, 5, 6, 7), {}, {}, ((7, 6, 5), 2, 4)),
            "volume": ((5, 6, 3), True, {}, {}, ((3, 6, 5), 1, 0)),
            "film": ((5, 6, 7), True, {}, {"TimeAxis": "First"}, ((7, 6, 1), 1, 5)),
            "colours": ((5, 6, 3), True, {}, {"ComponentAxis": "Last"}, ((6, 5, 1), 3, 0)),
            "narrow": ((5, 6, 7, 3), True, {}, {"ComponentAxis": "None"}, ((3, 7, 6), 1, 5)),
        }
        random = np.random.default_rng(2)
        expected = self.write(
            {
                name: (random.random(shape), chunks, MODES[4], options)
                for name, (shape, chunks, options, *_) in cases.items()
            }
        )
        expected["members"] = np.moveaxis(expected["members"], 1, -1)
        for name, (*_, properties, (size, components, steps)) in cases.items():
            with self.subTest(name):
                reader = read(self.folder / "a.h5")
                reader.PointArrayStatus = [name]
                simple.SetProperties(reader, **properties)
                array = array_at(reader, name, 9)
                self.assertEqual(support.output(reader, time=9).GetDimensions(), size)
                self.assertEqual(array.GetNumberOfComponents(), components)
                reader.UpdatePipelineInformation()
                self.assertEqual(len(reader.TimestepValues), steps)
                self.assert_same_bits(array, expected[name][-1].copy() if steps else expected[name])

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
