"""A series in one .vkh5 file: its steps, its time axis, and runs that are killed."""

import fcntl
import shutil
import struct
import subprocess
import zlib

import files
import numpy as np
import support
from cases import blocks_of
from files import contents, elsewhere, open_file
from support import compress, compress_by_default, field, grid, image, output, simple, vtk_array
from test_vkh5 import blobs, sparse, with_gaps
from test_vkh5_pyramid import tiled
from vtkmodules import vtkCommonDataModel as model
from vtkmodules.vtkCommonCore import vtkStringArray

SHAPE = (9, 10, 11)
KINDS = (model.vtkImageData, model.vtkRectilinearGrid, model.vtkStructuredGrid)
FORMS = (support.producer_of, compress_by_default, compress)

APPENDING = """
import sys
from paraview import simple
compressed = simple.ZFPCompress(Input=simple.Wavelet(WholeExtent=[0, 20] * 3), Backend="CPU")
for step in range(10**6):
    compressed.Input.Maximum = 100 + step
    simple.SaveData(sys.argv[1], compressed, Append=1)
    print(step, file=sys.__stdout__, flush=True)
"""


def step_of(kind, seed, shape=SHAPE):
    cells = [max(length - 1, 1) for length in shape]
    points = {"v": field(shape, seed=seed), "a/b": with_gaps(field((*shape, 3), seed=seed))}
    return grid(shape, kind, points, {"c": field(cells, float, seed)}, (-2, 0, 5))


class Series(files.TestCase):
    def append(self, data, name="a.vkh5", time=None):
        data = output(support.producer_of(data))
        producer = support.source(data)
        if time is not None:
            producer.GetClientSideObject().SetOutput(data, time)
        return self.save(producer, name, Append=1)

    def round_trip(self, steps, name="a.vkh5"):
        (self.folder / name).unlink(missing_ok=True)
        for number, step in enumerate(steps):
            path = self.append(step, name, number / 4 - 1)
        reader = open_file(path)
        self.assertEqual(list(reader.TimestepValues), [n / 4 - 1 for n in range(len(steps))])
        for time, step in reversed(list(zip(reader.TimestepValues, steps, strict=True))):
            expected = contents(output(support.producer_of(step)))
            self.assertEqual(contents(output(reader, time=time)), expected)
        return path

    def seen_by_others(self, path):
        """Returns VTKHDF's type, and the point arrays that have a time axis."""
        self.needs("h5py")
        program = """
            import h5py, read_vkh5
            root = h5py.File(path)["VTKHDF"]
            arrays = root.get("PointData", {})
            result = root.attrs["Type"], {name: read_vkh5.read(arrays[name]) for name in arrays}"""
        return elsewhere(program, path=str(path))

    def test_each_grid_and_form_gets_a_time_axis(self):
        for kind, form, shape in zip(
            KINDS * 3, np.repeat(FORMS, 3), [SHAPE, (1, 9, 8), SHAPE, (70, 1, 1)] * 3, strict=False
        ):
            with self.subTest((kind, form, shape)):
                steps = [form(step_of(kind, seed, shape)) for seed in range(3)]
                name, arrays = self.seen_by_others(self.round_trip(steps))
                self.assertEqual(name.decode(), kind.__name__[3:])
                self.assertEqual(arrays["v"].shape, (3, *[n for n in shape if n > 1]))
                for number, step in enumerate(steps):
                    self.assert_same_bits(support.point_array(step), arrays["v"][number])
                    self.assert_same_bits(support.point_array(step, "a/b"), arrays["a%2Fb"][number])

    def test_geometry_and_field_data_are_stored_once(self):
        def sizes_of(kind, wrap):
            steps = [grid((20, 30, 40), kind, {"v": field((20, 30, 40), seed=n)}) for n in range(4)]
            for step in steps:
                step.GetFieldData().AddArray(vtk_array("note", field((1, 1, 9000))))
            steps = [compress_by_default(wrap(step)) for step in steps]
            return [self.round_trip(steps[:count]).stat().st_size for count in (1, 4)]

        def in_block(data):
            blocks = model.vtkMultiBlockDataSet()
            blocks.SetBlock(1, data)
            return blocks

        for wrap in (lambda data: data, in_block):
            curvilinear, uniform = sizes_of(KINDS[2], wrap), sizes_of(KINDS[0], wrap)
            self.assertGreater(curvilinear[0], uniform[0] + 5000)
            self.assertLess(np.diff(curvilinear), np.diff(uniform) + 3000)
            self.assertLess(np.diff(uniform), 3 * (uniform[0] - 36000))

    def test_what_vtkhdf_cannot_describe_is_kept_and_not_shown_as_a_time_axis(self):
        def changed(kind, change):
            steps = [step_of(kind, seed) for seed in range(4)]
            steps[2] = change(steps[2]) or steps[2]
            return steps

        def bent(data):
            data.GetPoints().SetPoint(0, -1, -1, -1)

        everything = ["v", "a%2Fb"]
        for steps, links in (
            (changed(KINDS[0], lambda data: data.SetOrigin(1, 0, 0)), everything),
            (changed(KINDS[2], bent), everything),
            (changed(KINDS[0], lambda data: data.GetPointData().RemoveArray("v")), ["a%2Fb"]),
            (changed(KINDS[0], lambda data: compress(data, PointArrays=["v"])), ["a%2Fb"]),
            ([image(field(SHAPE), name) for name in "vw"], []),
            ([compress_by_default(sparse(image(blobs(SHAPE, level=n)))) for n in (0, 9, 1)], []),
            ([compress_by_default(tiled(field((9, 9, 9), seed=n), 4)) for n in range(3)], []),
            ([simple.OutputPort(sparse(image(blobs((9, 9, n)))), 1) for n in (9, 30)], []),
        ):
            if hasattr(steps[0], "Port") and steps[0].Port:
                steps = [output(step, 1) for step in steps]
            name, arrays = self.seen_by_others(self.round_trip(steps))
            self.assertEqual((name, list(arrays)), (b"VolumeKernels", links))

    def test_partitions_that_tile_a_lattice_become_one_grid(self):
        values, partitions = field((9, 13, 17)), model.vtkPartitionedDataSet()
        for number, block in enumerate(blocks_of(tiled(values, 6))):
            partitions.SetPartition(number, block)
        for number, form in enumerate(FORMS):
            path = self.append(form(partitions), f"{number}.vkh5")
            expected = output(form(image(values)))
            self.assertEqual(contents(output(open_file(path))), contents(expected))
            self.assertEqual(self.seen_by_others(path)[0], b"ImageData")

    def test_all_time_steps_at_once(self):
        volume = simple.ResampleToImage(Input=simple.TimeSource(), SamplingDimensions=[5, 5, 5])
        compressed = compress_by_default(volume)
        path = self.save(compressed, "a.vkh5", WriteAllTimeSteps=1)
        self.assertEqual(list(self.folder.iterdir()), [path])
        reader = open_file(path)
        self.assertEqual(list(reader.TimestepValues), list(volume.Input.TimestepValues))
        for time in (1, 0, 0.5):
            self.assertEqual(
                contents(output(reader, time=time))["points"],
                contents(output(compressed, time=time))["points"],
            )
        before = path.read_bytes()
        self.save(reader, "a.vkh5", WriteAllTimeSteps=1)
        self.assertEqual(path.read_bytes(), before)

    def test_a_step_that_fails_leaves_the_earlier_file(self):
        paths = [self.save(image(field(SHAPE, seed=n)), f"{n}.vkh5") for n in range(3)]
        path = self.save(open_file(paths), "all.vkh5", WriteAllTimeSteps=1)
        before = path.read_bytes()
        paths[1].write_bytes(b"")
        self.assert_not_saved(open_file(paths), "all.vkh5", "1.vkh5", WriteAllTimeSteps=1)
        self.assertEqual(path.read_bytes(), before)

    def test_several_files_of_several_steps(self):
        for step in range(4):
            self.append(image(np.full((2, 2, 2, 1), step, "f4")), f"{step // 2}.vkh5", 10 * step)
        paths = [self.folder / "0.vkh5", self.folder / "1.vkh5"]
        for reader, times in (
            (open_file(paths), [0, 10, 20, 30]),
            (open_file(paths, IgnoreReaderTime=1), [0, 1, 2, 3]),
        ):
            found = [
                output(reader, time=time).GetPointData().GetArray(0).GetTuple1(0) for time in times
            ]
            self.assertEqual((found, list(reader.TimestepValues)), ([0, 1, 2, 3], times))

    def test_a_step_that_cannot_follow_changes_nothing(self):
        first, in_hours = image(field(SHAPE)), image(field(SHAPE))
        for data, text in ((first, "days"), (in_hours, "hours")):
            units = vtkStringArray()
            units.SetName("time_units")
            units.InsertNextValue(text)
            data.GetFieldData().AddArray(units)
        series, alone = self.append(first, time=2), self.save(first, "alone.vkh5")
        (self.folder / "text.vkh5").write_text("notes" * 1000)
        before = {path: path.read_bytes() for path in self.folder.iterdir()}
        for data, name, time, message in (
            (first, series.name, 2, "its steps reach to the time 2"),
            (first, series.name, np.nan, "no finite number"),
            (image(field((9, 10, 12))), series.name, 3, "another extent"),
            (step_of(KINDS[1], 0), series.name, 3, "another type of grid"),
            (in_hours, series.name, 3, "'time_units' is not that of the steps before"),
            (first, alone.name, 3, "one dataset and no series"),
            (first, "text.vkh5", 3, "opening it as HDF5"),
        ):
            self.append(data, name, time)
            self.assertIn(message, support.take_messages())
        with series.open("r+b") as other:
            fcntl.fcntl(other, fcntl.F_OFD_SETLK, struct.pack("hhqqi4x", fcntl.F_WRLCK, 0, 0, 0, 0))
            self.append(first, time=3)
        self.assertIn("another program is writing", support.take_messages())
        self.assertEqual({path: path.read_bytes() for path in self.folder.iterdir()}, before)

    def test_a_run_that_is_killed_at_any_point_of_an_append(self):
        """Builds the files that it could leave from those before and after."""
        steps = [compress_by_default(step_of(KINDS[2], seed)) for seed in range(12)]
        for step in steps[:8]:  # The ninth step makes HDF5 rebuild the group of steps.
            path = self.append(step)
        before, after = path.read_bytes(), self.append(steps[8]).read_bytes()
        pages = {
            start: after[: len(before)][start : start + 4096]
            for start in range(0, len(before), 4096)
            if before[start : start + 4096] != after[: len(before)][start : start + 4096]
        }
        changes = b"".join(
            struct.pack("<qq", start, len(page)) + page for start, page in pages.items()
        )
        journal = changes + struct.pack("<qI", len(changes), zlib.crc32(changes)) + b"VKH5REDO"
        grown = before + after[len(before) :] + journal
        cut = [(grown[:end], 8) for end in (len(before) + 99, len(after), len(grown) - 1)]
        torn = [(after[:start] + grown[start:], 9) for start in (0, 20, *pages, len(before))]
        self.assertGreater(len(pages), 2)
        for left, count in cut + torn:
            path.write_bytes(left)
            for expected in (steps[:count], [*steps[:count], steps[11]]):
                reader = open_file(path)
                found = [contents(output(reader, time=time)) for time in reader.TimestepValues]
                self.assertEqual(found, [contents(output(step)) for step in expected])
                simple.Delete(reader)
                self.append(steps[11])

    def test_a_run_that_is_really_killed(self):
        program = shutil.which("pvpython") or self.skipTest("pvpython is not on the PATH")
        (self.folder / "run.py").write_text(APPENDING)
        command = [program, "--dr", self.folder / "run.py", self.folder / "a.vkh5"]
        environment = support.environment_for_mpiexec()
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as run:
            next(line for line in run.stdout if line.strip() == b"20")
            run.kill()
        reader = open_file(self.folder / "a.vkh5")
        self.assertGreater(len(reader.TimestepValues), 20)
        for time in reader.TimestepValues:
            wavelet = simple.Wavelet(WholeExtent=[0, 20] * 3, Maximum=100 + time)
            expected = contents(output(compress_by_default(wavelet)))
            self.assertEqual(contents(output(reader, time=time)), expected)

    def test_a_flipped_bit_in_the_times_is_an_error(self):
        for time in (1.25, 1234.5):
            path = self.append(image(field(SHAPE)), time=time)
        both = struct.pack("<2d", 1.25, 1234.5)
        path.write_bytes(path.read_bytes().replace(both, struct.pack("<2d", 1.25, 1234.75)))
        self.assert_refused(open_file(path), "checksum")


if __name__ == "__main__":
    support.main()
