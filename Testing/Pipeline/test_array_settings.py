"""ArraySettings gives single arrays their own mode."""

import tempfile
from pathlib import Path

import numpy as np
import support
from paraview import simple, smtrace
from support import compress_by_default, field, output, report, vtk_to_numpy

NAMES = ("mass density, gas", "T; é", "plain", "on cells")
SETTINGS = [
    *(NAMES[0], "Pointwise Bound", "0.01"),
    *(NAMES[1], "Lossless", ""),
    *(NAMES[3], "Fixed Rate", " 2.5e0 "),
]
ALONE = (
    {"Mode": "Pointwise Bound", "ErrorBound": 0.01},
    {"Mode": "Lossless"},
    {},
    {"Mode": "Fixed Rate", "Rate": 2.5},
)


def volume():
    points = {name: np.exp(field((13, 14, 15), seed=seed)) for seed, name in enumerate(NAMES[:3])}
    return support.grid((13, 14, 15), points=points, cells={NAMES[3]: field((12, 13, 14))})


def values_of(proxy, name):
    return vtk_to_numpy(output(proxy).GetAttributes(int(name == NAMES[3])).GetArray(name))


class ArraySettings(support.TestCase):
    def test_each_array_is_coded_as_if_alone(self):
        mixed = compress_by_default(volume(), ArraySettings=SETTINGS)
        for name, properties in zip(NAMES, ALONE, strict=True):
            alone = compress_by_default(volume(), **properties)
            self.assert_same_bits(values_of(mixed, name), values_of(alone, name))
        mixed.ArraySettings = []
        self.assertTrue(all(row["Bound"] > 0 for row in report(mixed)))

    def test_an_array_that_is_not_chosen_stays_plain(self):
        compressed = compress_by_default(volume(), ArraySettings=SETTINGS, PointArrays=["plain"])
        self.assertEqual([row["Array"] for row in report(compressed)], list(NAMES[2:]))

    def test_the_estimate_varies_only_the_other_arrays(self):
        producer = support.source(volume())
        estimate = simple.ZFPCompressEstimate(Input=producer, ArraySettings=SETTINGS)
        measured = report(compress_by_default(producer, ArraySettings=SETTINGS))
        for row in measured:
            curve = [each for each in report(estimate) if each["Array"] == row["Array"]]
            sizes = {each["CompressedBytes"] for each in curve}
            if row["Array"] == "plain":
                self.assertGreater(len(sizes), 5)
            else:
                self.assertEqual(sizes, {row["CompressedBytes"]})

    def test_bad_entries(self):
        for settings, phrase in (
            (["plain", "Lossless"], "a name, a mode and a parameter"),
            (["plain", "Pointwise", "0.1"], "the mode 'Pointwise', but it must be 'Error Bound'"),
            (["plain", "Error Bound", "1%"], "the parameter '1%', but it must be a number"),
            (["plain", "Error Bound", " "], "must be a number"),
            (["plain", "Error Bound", "0,1"], "must be a number"),
            (["plain", "Error Bound", "nan"], "'plain' in ArraySettings is nan"),
            (["plain", "Pointwise Bound", "1"], "below 1"),
            (["plain", "Fixed Rate", "65"], "at most 64"),
            (["plain", "Fixed Precision", "2.5"], "bit planes"),
            (["plain", "Lossless", ""] * 2, "'plain' twice"),
            (["plane", "Lossless", ""], "names 'plane', but the input has no such"),
        ):
            with self.subTest(settings):
                refused = compress_by_default(volume(), ArraySettings=settings)
                self.assertEqual(output(refused).GetNumberOfPoints(), 0)
                self.assertIn(phrase, support.take_messages())

    def test_a_state_file_and_a_trace_replay(self):
        name = NAMES[0]
        settings = [name, "Pointwise Bound", "0.02", "RTData", "Lossless", ""]
        data = simple.Calculator(Input=simple.Wavelet(), Function="RTData^4", ResultArrayName=name)
        saved = compress_by_default(data, registrationName="saved", NoiseFloor=1e6)
        simple.SetActiveSource(saved)
        smtrace.start_trace()
        item = smtrace.PropertiesModified(saved.SMProxy)
        saved.ArraySettings = settings
        item.finalize()
        trace = smtrace.stop_trace()
        expected = values_of(saved, name).copy()

        saved.ArraySettings = []
        exec(trace, {})
        self.assertEqual(list(saved.ArraySettings), settings)
        with tempfile.TemporaryDirectory() as folder:
            state = str(Path(folder) / "state.pvsm")
            simple.SaveState(state)
            support.delete_all()
            simple.LoadState(state)
        self.assertEqual(list(simple.FindSource("saved").ArraySettings), settings)
        self.assert_same_bits(values_of(simple.FindSource("saved"), name), expected)


support.main()
