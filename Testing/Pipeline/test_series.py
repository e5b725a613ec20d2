"""Each healthy file of a series is a step, and a damaged one is named."""

import json

import files
import numpy as np
import support
from support import image, output, simple


class Series(files.TestCase):
    def write(self, name, value, time=None):
        data = image(np.full((5, 6, 7, 1), value, "f4"))
        producer = support.source(data)
        if time is not None:
            producer.GetClientSideObject().SetOutput(data, time)
        return self.save(producer, name)

    def cut(self, path, count):
        path.write_bytes(path.read_bytes()[:count])

    def value_at(self, reader, time):
        array = output(reader, time=time).GetPointData().GetArray(0)
        return array and array.GetTuple1(0)

    def play(self, reader):
        return {time: self.value_at(reader, time) for time in reader.TimestepValues}

    def test_damaged_files_among_files_with_times(self):
        for damaged in ([0], [2], [3], [0, 1, 3]):
            paths = [self.write(f"a{step}.vkh5", step, step / 4 + 7) for step in range(4)]
            for step in damaged:
                self.cut(paths[step], 500)
            healthy = {step / 4 + 7: step for step in range(4) if step not in damaged}
            reader = files.open_file(paths)
            self.assertEqual({time: self.value_at(reader, time) for time in healthy}, healthy)
            self.assertEqual(np.ravel(reader.TimestepValues).tolist(), list(healthy))
            messages = support.take_messages()
            self.assertEqual([step for step in range(4) if f"a{step}.vkh5" in messages], damaged)

    def assert_numbered_without_the_first(self, reader, name):
        self.assertEqual(self.play(reader), {0: None, 1: 1, 2: 2})
        self.assertIn(name, support.take_messages())

    def test_a_damaged_first_file_among_files_without_times(self):
        for ending in ("vkh5", "zfp"):
            for count in (0, 5, 12):
                paths = [self.write(f"a{step}.{ending}", step) for step in range(3)]
                self.cut(paths[0], count)
                self.assert_numbered_without_the_first(files.open_file(paths), paths[0].name)

    def test_a_damaged_first_file_of_h5z_zfp(self):
        self.needs("h5py")
        paths = [self.folder / f"a{step}.h5" for step in range(3)]
        files.elsewhere(
            """
            import h5py
            for step, path in enumerate(paths):
                with h5py.File(path, "w") as file:
                    values = np.full((5, 6, 7), step, "f4")
                    lossless = dict(compression=32013, compression_opts=(5, 0))
                    file.create_dataset("v", data=values, **lossless)
            """,
            paths=list(map(str, paths)),
        )
        self.cut(paths[0], 500)
        reader = simple.H5ZFPReader(FileName=list(map(str, paths)), Backend=support.BACKEND)
        self.assertTrue(reader.GetClientSideObject().CanReadFile(str(paths[0])))
        self.assert_numbered_without_the_first(reader, "a0.h5")

    def test_the_first_healthy_file_gives_the_type(self):
        shape = (3, 4, 5)
        data = support.grid(shape, support.vtkStructuredGrid, points={"v": support.field(shape)})
        paths = [self.save(data, f"a{step}.vkh5") for step in range(2)]
        self.cut(paths[0], 500)
        self.assertEqual(
            files.contents(output(files.open_file(paths), time=1)), files.contents(data)
        )
        support.take_messages()

    def test_files_of_one_time_or_of_none_are_numbered(self):
        for times, fault in (((0, 1, 0, 1), "the time of"), ((5, 6, None, 8), "no time")):
            paths = [self.write(f"a{step}.vkh5", step, time) for step, time in enumerate(times)]
            reader = files.open_file(paths)
            for step in (2, 0, 3, 1):
                self.assertEqual(self.value_at(reader, step), step)
            self.assertEqual(list(reader.TimestepValues), [0, 1, 2, 3])
            self.assertIn(f"a2.vkh5' has {fault}", support.take_messages())

    def test_times_from_a_series_file_and_ignored_times(self):
        paths = [self.write(f"a{step}.vkh5", step, 1 - step) for step in range(3)]
        self.assertEqual(self.play(files.open_file(paths)), {-1: 2, 0: 1, 1: 0})
        numbered = files.open_file(paths, IgnoreReaderTime=1)
        self.assertEqual(self.play(numbered), {0: 0, 1: 1, 2: 2})
        self.cut(paths[0], 500)
        listed = [{"name": path.name, "time": 10 + step} for step, path in enumerate(paths)]
        series = self.folder / "a.vkh5.series"
        series.write_text(json.dumps({"file-series-version": "1.0", "files": listed}))
        self.assertEqual(self.play(files.open_file(series)), {10: None, 11: 1, 12: 2})
        self.assertIn("a0.vkh5", support.take_messages())


support.main()
