""".zfp files against the zfp tool and zfpy."""

import shutil
import subprocess
from pathlib import Path

import files
import numpy as np
import support
from cases import result_of
from files import elsewhere, open_file
from support import compress, compress_by_default, field, grid, image, simple

TYPES = {"float32": "f32", "float64": "f64", "int32": "i32", "int64": "i64"}
MODES = (
    ("-r 5.3", {"Mode": "Fixed Rate", "Rate": 5.3}),
    ("-r 40", {"Mode": "Fixed Rate", "Rate": 40}),
    ("-a 0.01", {"Mode": "Fixed Accuracy", "Tolerance": 0.01}),
    ("-p 13", {"Mode": "Fixed Precision", "Precision": 13}),
    ("-p 64", {"Mode": "Fixed Precision", "Precision": 64}),
    ("-R", {"Mode": "Lossless"}),
)
EXPERT = (
    (20, 60, 20, -9),
    (50, 16658, 12, -1074),
    (90, 90, 9, -5),
    (1, 300, 64, -1074),
    (0, 0, 0, -7),
)
SHAPES = ((9, 10, 11), (13, 14), (101,), (1, 6, 7), (5, 1), (40, 50, 45))


def values_for(shape, dtype):
    values = field((1,) * (3 - len(shape)) + shape, float).reshape(shape)
    values[values < -0.9] = 0
    return (values * (1 if "float" in dtype else 2**25)).astype(dtype)


def read(path, **properties):
    return result_of(open_file(path, **properties), name="Values")


class ZfpFiles(files.TestCase):
    def tool(self, *arguments):
        if not shutil.which("zfp"):
            self.skipTest("there is no zfp tool")
        subprocess.run(["zfp", "-q", *arguments], check=True, cwd=self.folder)

    def code_with_tool(self, values, flags):
        values.tofile(self.folder / "in.raw")
        size = [f"-{values.ndim}", *map(str, values.shape[::-1])]
        self.tool(
            "-i",
            "in.raw",
            "-z",
            "a.zfp",
            "-o",
            "out.raw",
            "-t",
            TYPES[values.dtype.name],
            *size,
            *flags.split(),
        )
        return np.fromfile(self.folder / "out.raw", values.dtype)

    def test_streams_of_the_tool_open(self):
        modes = [
            *MODES,
            *(
                ("-c {} {} {} {}".format(*each), {"Mode": "Expert", "Expert": each})
                for each in EXPERT
            ),
        ]
        for number, (shape, dtype) in enumerate(
            (shape, dtype) for shape in SHAPES for dtype in TYPES
        ):
            for flags, properties in modes[number % 2 :: 2] + modes[number % 5 :: 5]:
                with self.subTest(f"{shape} {dtype} {flags}"):
                    values = values_for(shape, dtype)
                    expected = self.code_with_tool(values, f"-h {flags}")
                    found = read(self.folder / "a.zfp")
                    self.assertEqual(found.shape, (1,) * (3 - len(shape)) + (*shape, 1))
                    self.assert_same_bits(found, expected)
                    self.code_with_tool(values, flags)
                    settings = {
                        "Dimensions": [*shape[::-1], 0, 0][:3],
                        "DataType": dtype,
                        **properties,
                    }
                    self.assert_same_bits(read(self.folder / "a.zfp", **settings), expected)

    def test_our_streams_are_the_tools(self):
        for shape in SHAPES[:3] + SHAPES[5:]:
            for dtype in ("float32", "float64"):
                for flags, properties in MODES:
                    values = values_for(shape, dtype)
                    compressed = compress(
                        image(values.reshape((1,) * (3 - len(shape)) + (*shape, 1))), **properties
                    )
                    for header in (1, 0):
                        with self.subTest(f"{shape} {dtype} {flags} {header}"):
                            self.code_with_tool(values, "-h " * header + flags)
                            ours = self.save(compressed, "b.ZFP", Header=header).read_bytes()
                            self.assertEqual(
                                ours.rstrip(b"\0"),
                                (self.folder / "a.zfp").read_bytes().rstrip(b"\0"),
                            )

    def test_zfpy_in_both_directions(self):
        self.needs("zfpy")
        values = values_for((9, 10, 11), "float64")
        ours = self.save(compress(image(values[..., None]), Rate=7), "a.zfp")
        decoded, theirs = elsewhere(
            """
            import zfpy
            modes = ({}, {"rate": 3}, {"tolerance": 0.1}, {"precision": 9})
            streams = [zfpy.compress_numpy(values, **mode) for mode in modes]
            theirs = [(each, zfpy.decompress_numpy(each)) for each in streams]
            result = zfpy.decompress_numpy(ours), theirs
            """,
            values=values,
            ours=ours.read_bytes(),
        )
        self.assert_same_bits(read(ours), decoded)
        for stream, expected in theirs:
            ours.write_bytes(stream)
            self.assert_same_bits(read(ours), expected)
            self.assertEqual(
                self.save(open_file(ours), "b.zfp").read_bytes()[: len(stream)], stream
            )

    def test_plain_arrays_are_lossless(self):
        for dtype, stored in (("f4", "f4"), ("u1", "i4"), ("i2", "i4"), ("u4", "i8"), ("u8", "i8")):
            values = (np.abs(field((5, 1, 7))) * 100).astype(dtype)
            values[0, 0, 0] = np.nan if dtype == "f4" else np.iinfo(dtype).min
            for data in (image(values), compress(image(values), Mode="Lossless")):
                self.assert_same_bits(read(self.save(data, "a.zfp")), values.astype(stored))

    def test_a_sparse_array_is_written_with_all_its_values(self):
        values = np.maximum(field((9, 10, 11)), 0)
        sparse = simple.ToSparseBlocks(Input=support.source(image(values)))
        self.assert_same_bits(read(self.save(sparse, "a.zfp")), values)

    def test_integers_that_error_bound_keeps_exactly(self):
        values = (40 * field((5, 6, 7))).astype("i2")
        path = self.save(compress_by_default(image(values)), "a.zfp")
        self.assert_same_bits(read(path), values.astype("i4"))
        rounded = compress_by_default(image(values), LossyIntegers=1, ErrorBound=0.1)
        self.assert_not_saved(rounded, "b.zfp", "is compressed within an error bound")

    def test_the_choice_of_array(self):
        cells = field((3, 4, 5))
        data = grid((4, 5, 6), points={"v": field((4, 5, 6))}, cells={"c": cells})
        reader = open_file(
            self.save(data, "a.zfp", Array=["CELLS", "c"]), ArrayName="é", Spacing=[1, 2, 3]
        )
        self.assert_same_bits(result_of(reader, name="é"), cells)
        self.assertEqual(reader.GetDataInformation().GetBounds(), (0, 4, 0, 6, 0, 6))
        part = simple.ExtractSubset(Input=open_file(self.folder / "a.zfp"), VOI=[1, 3, 2, 2, 0, 1])
        self.assert_same_bits(result_of(part, name="Values"), cells[:2, 2:3, 1:4].copy())

    def test_what_a_stream_cannot_hold_is_refused(self):
        values = field((5, 6, 7))
        for data, message in (
            (compress_by_default(image(values)), "is compressed within an error bound"),
            (compress_by_default(image(values), Mode="Pointwise Bound"), "Save it as .vkh5"),
            (compress(image(np.where(values > 1, np.nan, values))), "apply ZFP Decompress first"),
            (
                grid(
                    values.shape, points={"v": values, "vtkGhostType": 2 * (values > 1).view("u1")}
                ),
                "blanked",
            ),
            (image(field((5, 6, 7, 3))), "Extract Component"),
            (image(np.full((1, 1, 2, 1), 2**63, np.uint64)), "beyond 2^63"),
            (image(np.zeros((2, 2, 65537, 1), np.float32)), "at most 65536 values"),
        ):
            self.assert_not_saved(data, "a.zfp", message)

    def test_streams_that_cannot_be_read(self):
        path = self.folder / "a.zfp"
        self.code_with_tool(values_for((8, 8, 8), "float32"), "-r 8")
        self.assert_refused(open_file(path), "no zfp header. Give its Dimensions")
        self.assert_refused(open_file(path, Dimensions=[8, 8, 4]), "goes on after its last block")
        self.assert_refused(
            open_file(path, Dimensions=[8, 8, 9]), "too short for its 8 x 8 x 9 values"
        )
        self.code_with_tool(np.ones((4, 4, 4, 4), np.float32), "-h -r 8")
        path.write_bytes(path.read_bytes()[:200])
        self.assert_refused(open_file(path), "too short for its 4 x 4 x 4 x 4 values")

    def test_4d_streams_are_time_steps(self):
        shape = (6, 5, 9, 7)
        waves = np.stack([values_for(shape[1:], "float64") * (1 + step / 7) for step in range(6)])
        waves[4:, :4, :4, :4] = 0
        modes = [flags for flags, _ in MODES] + ["-c {} {} {} {}".format(*each) for each in EXPERT]
        for number, flags in enumerate(modes):
            for dtype in list(TYPES)[number % 2 :: 2] if flags != "-R" else TYPES:
                with self.subTest(f"{dtype} {flags}"):
                    values = (waves * (1 if "float" in dtype else 2**25)).astype(dtype)
                    expected = self.code_with_tool(values, f"-h {flags}").reshape(shape)
                    reader = open_file(self.folder / "a.zfp")
                    self.assertEqual(list(reader.TimestepValues), list(range(6)))
                    for step in (5, 0, 3):
                        found = support.output(reader, time=step).GetPointData().GetScalars()
                        self.assert_same_bits(found, expected[step])
        part = simple.ExtractSubset(Input=open_file(self.folder / "a.zfp"), VOI=[3, 6, 5, 8, 4, 4])
        found = support.output(part, time=4).GetPointData().GetScalars()
        self.assert_same_bits(found, expected[4, 4:, 5:, 3:].copy())

    def test_4d_streams_of_one_step_or_of_vectors(self):
        for values in (field((5, 6, 7))[None, ..., 0], field((5, 6, 7, 3))):
            values[0, 1, 2] = np.nan
            self.code_with_tool(values, "-h -R")
            reader = open_file(self.folder / "a.zfp")
            found = result_of(reader, name="Values")
            self.assertEqual((found.shape[:3], list(reader.TimestepValues)), ((5, 6, 7), []))
            self.assert_same_bits(found, values)

    def test_a_4d_stream_that_is_cut_short_keeps_its_first_steps(self):
        values = np.random.default_rng(1).random((8, 5, 6, 7))
        self.code_with_tool(values, "-h -R")
        path = self.folder / "a.zfp"
        reader = open_file(path)
        support.output(reader, time=7)
        path.write_bytes(path.read_bytes()[:-50])
        self.assert_same_bits(support.output(reader, time=2).GetPointData().GetScalars(), values[2])
        self.assertEqual(support.output(reader, time=7).GetNumberOfPoints(), 0)
        self.assertIn("too short for its 7 x 6 x 5 x 8 values", support.take_messages())

    def test_a_stream_by_others(self):
        if not files.DATA:
            self.skipTest("VOLUMEKERNELS_DATA is not set")
        folder = Path(files.DATA) / "zfp"
        self.assert_same_bits(
            read(folder / "compressed.zfp"), np.fromfile(folder / "uncompressed.raw", "f4")
        )


support.main()
