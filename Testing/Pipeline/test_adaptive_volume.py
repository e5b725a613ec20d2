"""Adaptive Volume draws what Volume draws of the level that fits its budget."""

from pathlib import Path

import cases
import files
import numpy as np
import sparse_support as sparse
import support
from pictures import (
    ADAPTIVE,
    difference,
    factor_of,
    look_at,
    picture,
    pixels_of,
    screen_of,
    showing,
)
from server import connect
from support import field, image, memory, simple
from vtkmodules.vtkCommonDataModel import vtkMultiBlockDataSet

SHAPE = (24, 28, 33)
LARGE = (129, 129, 129)  # A MiB holds every fourth float, and 8 MiB every second one.


def lossless(data):
    return support.compress(data, Mode="Lossless")


def turned(values):
    data = support.grid(values.shape, points={"v": values}, first=(-4, 7, 100))
    data.SetDirectionMatrix(0.6, -0.8, 0, 0.8, 0.6, 0, 0, 0, 1)
    data.SetSpacing(1, 0.5, 1.5)
    return data


def every(factor, values):
    data = image(np.ascontiguousarray(values[::factor, ::factor, ::factor]))
    data.SetSpacing(factor, factor, factor)
    return data


class AdaptiveVolume(files.TestCase):
    def assert_alike(self, found, expected):
        self.assertGreater(len(np.unique(expected, axis=0)), 50)
        self.assertLess(difference(found, expected), 0.1)

    def test_a_volume_that_fits_looks_as_in_volume(self):
        values, vectors = field(SHAPE), field((*SHAPE, 3))
        corners = [length + 1 for length in SHAPE]
        for name, data, array, properties in (
            ("turned", turned(values), ("POINTS", "v"), {}),
            ("shaded", image(values), ("POINTS", "v"), {"Shade": 1, "Orientation": [0, 0, 20]}),
            ("cells", support.grid(corners, cells={"v": values}), ("CELLS", "v"), {}),
            ("magnitude", image(vectors), ("POINTS", "v", "Magnitude"), {}),
            ("integers", image((9 * values).astype("i2")), ("POINTS", "v"), {}),
            (
                "rectilinear",
                support.grid(SHAPE, support.vtkRectilinearGrid, {"v": values}),
                ("POINTS", "v"),
                {},
            ),
        ):
            with self.subTest(name):
                expected = picture(data, "Volume", array, **properties)
                self.assert_alike(picture(lossless(data), ADAPTIVE, array, **properties), expected)

    def test_blocks_and_sparse_grids(self):
        values = sparse.patchy(SHAPE) / 25 - 2
        expected = picture(image(values), "Volume")
        self.assert_alike(picture(lossless(sparse.split(values))), expected)
        self.assert_alike(picture(sparse.to_sparse(image(values))), expected)
        boxes = sparse.boxes(image(values))
        with showing(boxes, array=("CELLS", "v")) as (view, display):
            display.ScalarOpacityUnitDistance = (SHAPE[2] - 1) / 5
            look_at(view, image(values).GetBounds())
            self.assert_alike(pixels_of(view), expected)

    def test_a_vast_sparse_grid(self):
        positions = np.random.default_rng(1).normal(0, 1e5, (20_000, 3))
        grid = sparse.binned(sparse.cloud(positions))
        with showing(grid, array=("CELLS", "Count"), limits=(0, 1), MemoryBudget=1) as (
            view,
            display,
        ):
            self.assertGreater(len(np.unique(pixels_of(view), axis=0)), 20)
            self.assertGreater(factor_of(display), 10_000)

    def test_the_level_follows_the_budget_and_the_camera(self):
        compressed = support.compress_by_default(image(field(LARGE)))
        values = cases.result_of(support.decompress(compressed), name="v")
        coarse = {factor: picture(every(factor, values), "Volume") for factor in (1, 2, 4)}
        self.assertGreater(difference(coarse[1], coarse[2]), 0.2)
        with showing(compressed) as (view, display):
            for budget, factor in ((1, 4), (2, 2), (9, 1)):
                display.MemoryBudget = budget
                self.assert_alike(pixels_of(view), coarse[factor])
                self.assertEqual(factor_of(display), factor)

        def close_up(view):
            view.CameraPosition, view.CameraFocalPoint = [90, 40, 900], [92, 41, 0]
            view.CameraViewAngle = 1
            return pixels_of(view)

        with showing(image(values), "Volume") as (view, _):
            expected = close_up(view)
        with showing(compressed, MemoryBudget=1) as (view, display):
            self.assertLess(difference(close_up(view), expected), 1.5)
            self.assertEqual(factor_of(display), 1)

            # A moving camera sees all of the volume, and reads nothing until it rests.
            view.CameraViewAngle = 30
            look_at(view, [0, 128] * 3)
            view.InteractiveRender()
            self.assertEqual(factor_of(display), 1)
            self.assertLess(
                difference(screen_of(view), coarse[4]), 2
            )  # Its rays take longer steps.
            simple.Render(view)
            self.assertEqual(factor_of(display), 4)

    def test_missing_values_are_empty(self):
        values = field(SHAPE)
        is_missing = np.zeros(values.shape, bool)
        is_missing[10:, 12:] = True
        blanked = support.grid(
            SHAPE, points={"v": values, cases.GHOSTS: 2 * is_missing.astype("u1")}
        )
        expected = picture(blanked, "Volume")
        self.assertGreater(difference(picture(image(values), "Volume"), expected), 1)
        listed = image(np.where(is_missing, np.float32(1.5), values))
        for name, data in (
            ("blanked", blanked),
            ("NaN", image(np.where(is_missing, np.float32("nan"), values))),
            ("sentinel", image(np.where(is_missing, np.float32(1e30), values))),
            ("carried", support.compress(listed, Mode="Lossless", FillValues=[1.5])),
        ):
            with self.subTest(name):
                self.assert_alike(picture(data), expected)
        self.assertEqual(len(np.unique(picture(image(values * np.nan)), axis=0)), 1)

    def test_it_follows_the_input_and_the_colouring(self):
        first, second = field(SHAPE), field((*SHAPE, 2), seed=1)
        compressed = lossless(support.grid(SHAPE, points={"v": first, "w": second}))
        with showing(compressed, array=("POINTS", "w", "X")) as (view, display):
            pictures = [pixels_of(view)]
            display.LookupTable.VectorComponent = 1
            pictures.append(pixels_of(view))
            display.ColorArrayName = ["POINTS", "v"]
            pictures.append(pixels_of(view))
            compressed.Input = support.source(image(-first))
            pictures.append(pixels_of(view))
        for found, values in zip(
            pictures, (second[..., :1], second[..., 1:], first, -first), strict=True
        ):
            self.assert_alike(found, picture(image(np.ascontiguousarray(values)), "Volume"))

    def test_what_it_cannot_show(self):
        apart = vtkMultiBlockDataSet()
        for index in range(2):
            apart.SetBlock(index, image(field(SHAPE)))
        apart.GetBlock(1).SetSpacing(0.3, 0.3, 0.3)
        mesh = simple.Tetrahedralize(Input=support.source(image(field((4, 4, 4)))))
        for data, budget, words in (
            (image(field((1, 20, 20))), 1, "It is flat"),
            (apart, 1, "do not tile one lattice"),
            (mesh, 1, "Resample To Image"),
            (image(field(SHAPE)), 0, "MemoryBudget is 0"),
        ):
            with self.subTest(words):
                self.assertEqual(len(np.unique(picture(data, MemoryBudget=budget), axis=0)), 1)
                self.assertIn(words, support.take_messages())

    def test_show_keeps_the_colouring_and_expands_nothing(self):
        values = np.tile(field((64, 512, 512)), (4, 1, 1, 1))
        plain = support.source(
            support.grid(values.shape, points={"a": values[..., :1].astype("u1"), "v": values})
        )
        compressed = support.compress_by_default(plain, ErrorBound=1e-2)
        stored = support.point_array(compressed).GetActualMemorySize()
        with showing(plain, "Outline") as (view, before):
            self.assertEqual(before.Representation, "Outline")
            display = simple.Show(compressed, view)
            self.assertEqual(display.Representation, ADAPTIVE)
            self.assertEqual(list(display.ColorArrayName), ["POINTS", "v"])
            display.MemoryBudget = 1
            view.StillRender()
            Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
            peak = memory("VmHWM")
            display.MemoryBudget = 32
            self.assertGreater(len(np.unique(pixels_of(view), axis=0)), 50)
            self.assertEqual(factor_of(display), 2)
            display.SetRepresentationType("Outline")
            view.StillRender()
            compressed.PointData["v"].GetRange()
            self.assertLess(memory("VmHWM") - peak, values.nbytes / 2)
            self.assertEqual(support.point_array(compressed).GetActualMemorySize(), stored)

    def test_other_data_keeps_its_default(self):
        view = simple.CreateView("RenderView")
        for data, kind in (
            (simple.Wavelet(), "Outline"),
            (support.compress(image(field((1, 99, 99)))), "Slice"),
        ):
            self.assertEqual(simple.Show(data, view).Representation, kind)
        display = simple.Show(simple.Wavelet(), view, Representation=ADAPTIVE)
        self.assertEqual(list(display.ColorArrayName), ["POINTS", "RTData"])
        simple.Delete(view)

    def test_a_saved_state(self):
        reader = files.open_file(self.save(support.compress(image(field(LARGE))), "a.vkh5"))
        state = str(self.folder / "state.pvsm")
        with showing(reader, MemoryBudget=2) as (view, _):
            simple.Show(
                simple.ZFPCompress(Input=reader), view, Representation="Outline", Visibility=0
            )
            expected = pixels_of(view)
            simple.SaveState(state)
        self.tearDown()
        simple.LoadState(state)
        view = simple.GetRenderViews()[-1]
        view.ViewSize = [120, 100]
        self.assert_alike(pixels_of(view), expected)
        kinds = [
            each.Representation for each in view.Representations if hasattr(each, "MemoryBudget")
        ]
        self.assertCountEqual(kinds, [ADAPTIVE, "Outline"])
        simple.Delete(view)

    def test_servers(self):
        values = field(LARGE)
        values[:50, 70:] = np.nan
        stretched = support.grid(
            SHAPE, support.vtkRectilinearGrid, cells={"v": field(SHAPE)[1:, 1:, 1:].astype("u1")}
        )
        paths = [
            self.save(support.compress_by_default(data), f"{index}.vkh5")
            for index, data in enumerate((turned(values), stretched))
        ]

        def pictures(threshold):
            found = [picture(files.open_file(paths[1]), array=("CELLS", "v"), threshold=threshold)]
            with showing(files.open_file(paths[0]), MemoryBudget=7, threshold=threshold) as (
                view,
                display,
            ):
                simple.Show(simple.Sphere(Center=list(view.CameraFocalPoint), Radius=40), view)
                found.append(pixels_of(view))
                self.assertEqual(factor_of(display), 2)
                view.CameraViewAngle, view.LODThreshold = 0.5, 0
                view.InteractiveRender()
                found.append(screen_of(view))
                found.append(pixels_of(view))
                self.assertEqual(factor_of(display), 1)
                display.Visibility = 0
                self.assertGreater(difference(found[-1], pixels_of(view)), 10)
            return found

        expected = pictures(0)
        self.tearDown()
        for launcher, thresholds in (
            (("env", "-u", "DISPLAY"), [0]),
            (("mpiexec", "-n", "2"), [0, 1e9]),
        ):
            with connect(*launcher):
                for threshold in thresholds:
                    with self.subTest(launcher=launcher, threshold=threshold):
                        # A server sends its pictures with some loss while the camera moves.
                        differences = list(map(difference, pictures(threshold), expected))
                        np.testing.assert_array_less(differences, [1, 1, 3, 1])
                self.tearDown()


support.main()
