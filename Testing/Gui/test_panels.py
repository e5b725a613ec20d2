"""Drives each widget of the panels as a user would, presses Apply, and checks the filter."""

import subprocess
import tempfile

import gui
import support
from gui import LEFT, PLAIN, QTest, cells, choose, create, enter, press, settle, shown, toggle
from paraview import servermanager, simple, smtrace

MODES = {
    "Error Bound": "ErrorBound",
    "Pointwise Bound": "ErrorBound",
    "Fixed Rate": "Rate",
    "Fixed Accuracy": "Tolerance",
    "Fixed Precision": "Precision",
}


def report(compressed):
    """The first row."""
    table = servermanager.Fetch(compressed, idx=1)
    names = map(table.GetColumnName, range(table.GetNumberOfColumns()))
    return {name: table.GetColumnByName(name).GetValue(0) for name in names}


class Compression(gui.TestCase):
    def setUp(self):
        super().setUp()
        self.filter = create("ZFPCompress")

    def apply_as_predicted(self):
        predicted = gui.predicted_bytes()
        press("Accept")
        row = report(self.filter)
        self.assertAlmostEqual(predicted / row["CompressedBytes"], 1, delta=0.05)
        return row

    def test_each_mode_has_its_slider_and_plot(self):
        for mode, parameter in MODES.items():
            choose("Mode", mode)
            self.assertEqual(list(filter(shown, set(MODES.values()))), [parameter])
            if parameter == "ErrorBound":
                enter(parameter, "1e-4")
            before = gui.typed(parameter), gui.predicted_bytes()
            QTest.keyClick(shown(parameter, gui.QtWidgets.QSlider), gui.Qt.Key.Key_PageUp)
            settle()
            slid = gui.typed(parameter)
            self.assertGreater(slid, before[0])
            self.assertNotEqual(gui.predicted_bytes(), before[1])

            QTest.mouseClick(shown("Plot"), LEFT, PLAIN, gui.place(shown("Plot"), 0.85, 0.65))
            settle()
            self.assertLess(gui.predicted_bytes(), before[1])
            is_lower_limit = cells("Prediction")[0][2].startswith("≥")
            self.assertEqual(is_lower_limit, parameter in ("Rate", "Precision"))
            self.apply_as_predicted()
            self.assertEqual((self.filter.Mode, slid != gui.typed(parameter)), (mode, True))
            self.assertEqual(getattr(self.filter, parameter), gui.typed(parameter))
        choose("Mode", "Lossless")
        self.assertFalse(any(map(shown, [*MODES.values(), "Plot", "Target"])))
        self.assertEqual(self.apply_as_predicted()["MaxError"], 0)

    def test_the_limits_on_small_values_are_shown_where_they_apply(self):
        names = ["Relative", "ProtectSmallValues", "NoiseFloor"]
        self.assertEqual(list(filter(shown, names)), names)
        toggle("Relative")
        self.assertIsNone(shown("ProtectSmallValues"))
        choose("Mode", "Fixed Rate")
        self.assertEqual(list(filter(shown, names)), [])
        choose("Mode", "Pointwise Bound")
        self.assertEqual(list(filter(shown, names)), ["NoiseFloor"])
        fine = gui.predicted_bytes()
        enter("NoiseFloor", "2")
        self.assertLess(gui.predicted_bytes(), fine / 2)
        self.assertAlmostEqual(self.apply_as_predicted()["MaxError"], 2, delta=0.1)

    def test_an_array_gets_its_own_mode(self):
        table = shown("ArraySettings", gui.QtWidgets.QTableWidget)
        table.cellWidget(0, 1).setCurrentText("Fixed Rate")
        table.item(0, 2).setText("2")
        table.item(0, 0).setText("RTData")
        settle()
        self.assertEqual(self.apply_as_predicted()["Rate"], 2)
        self.assertEqual(list(self.filter.ArraySettings), ["RTData", "Fixed Rate", "2"])
        self.assertEqual((table.rowCount(), gui.what_is_clipped()), (2, []))

        self.filter.ArraySettings = ["RTData", "Lossless", ""]
        settle()
        self.assertEqual(table.cellWidget(0, 1).currentText(), "Lossless")
        table.item(0, 0).setText("")
        settle()
        self.assertGreater(self.apply_as_predicted()["MaxError"], 0)
        self.assertEqual(list(self.filter.ArraySettings), [])

    def test_the_slider_of_a_bound_is_logarithmic(self):
        slider = shown("ErrorBound", gui.QtWidgets.QSlider)
        for share, bound in ((0, 1e-7), (1 / 3, 1e-5), (1, 0.1)):
            slider.setValue(round(share * slider.maximum()))
            self.assertEqual(gui.typed("ErrorBound"), bound)

    def test_dragging_asks_the_server_nothing(self):
        sizes, requests = [gui.predicted_bytes()], []
        progress = servermanager.ActiveConnection.Session.GetProgressHandler()
        observer = progress.AddObserver("StartEvent", lambda *_: requests.append(1))
        self.addCleanup(progress.RemoveObserver, observer)
        plot = shown("Plot")
        QTest.mousePress(plot, LEFT, PLAIN, gui.place(plot, 0.6, 0.3))
        for x, y in ((0.7, 0.45), (0.8, 0.55), (0.9, 0.7)):
            gui.drag_to(plot, gui.place(plot, x, y))
            sizes.append(gui.predicted_bytes())
        requests_while_dragging = len(requests)
        QTest.mouseRelease(plot, LEFT)
        self.assertEqual((sizes, requests_while_dragging), (sorted(set(sizes), reverse=True), 0))
        gui.wait_for(lambda: requests)

    def test_targets(self):
        enter("Target", "12:1")
        self.assertAlmostEqual(self.apply_as_predicted()["Ratio"], 12, delta=0.6)
        choose("Mode", "Fixed Rate")
        enter("Target", "0.06 MB")
        self.assertAlmostEqual(self.apply_as_predicted()["CompressedBytes"], 6e4, delta=2e3)
        self.assertIsNone(shown("TargetNote"))
        for text, note in (("10 B", "out of reach"), ("soon", "such as")):
            enter("Target", text)
            self.assertIn(note, shown("TargetNote").text())
            self.assertEqual(gui.typed("Rate"), 0.25)

    def test_the_report_the_error_field_and_the_device(self):
        self.assertIsNone(shown("Report"))
        toggle("Relative")
        enter("ErrorBound", "0.5")
        toggle("AddErrorField")
        choose("Backend", "CPU")
        row = self.apply_as_predicted()
        (name,), (ratio, error, psnr, time, device) = cells("Report")
        self.assertEqual((name, error, device), ("RTData", "0.5", "CPU"))
        self.assertAlmostEqual(float(ratio) / row["Ratio"], 1, delta=0.01)
        self.assertEqual(psnr, f"{row['PSNR']:.0f} dB")
        self.assertEqual(time, f"{1e3 * row['Seconds']:.0f} ms")
        errors = self.filter.PointData["RTData Error"].GetRange()
        self.assertAlmostEqual(max(-errors[0], errors[1]), row["MaxError"], 4)
        self.assertRegex(shown("RanOn").text(), "CPU.*Backend asks for it")
        self.assertEqual(gui.what_is_clipped(), [])
        self.assertEqual(len(simple.GetViews()), 1)

        simple.Hide(self.filter)
        enter("ErrorBound", "2")
        press("Accept")
        self.assertIsNone(shown("Report"))

    def test_the_tables_come_to_rest(self):
        self.apply_as_predicted()
        usual = gui.DOCK.width()
        for extra in reversed(range(5)):  # so that the columns leave each remainder
            gui.WINDOW.resizeDocks([gui.DOCK], [usual + extra], gui.Qt.Orientation.Horizontal)
            settle()
            self.assertEqual(gui.resized_while_idle("Prediction", "Report"), [])

    def test_a_bad_number_is_explained_in_the_panel(self):
        enter("ErrorBound", "0")
        self.assertRegex(shown("Estimator", gui.QtWidgets.QLabel).text(), "^ErrorBound is 0")
        self.assertEqual(cells("Prediction"), [["-"] * 4])
        enter("ErrorBound", "0.01")
        self.assertIsNone(shown("Estimator"))
        self.apply_as_predicted()

    def test_the_estimate_follows_the_input(self):
        before = gui.predicted_bytes()
        self.wavelet.WholeExtent = [0, 9] * 3
        self.wavelet.UpdatePipeline()
        gui.wait_for(lambda: gui.predicted_bytes() < before / 10)

    def test_reset_undo_and_trace(self):
        press("Accept")
        enter("Target", "15")
        press("Reset")
        self.assertEqual(gui.typed("ErrorBound"), 1e-4)
        smtrace.start_trace()
        enter("Target", "15")
        press("Accept")
        trace, chosen = smtrace.stop_trace(), self.filter.ErrorBound
        self.assertEqual(trace.count(f".ErrorBound = {chosen}\n"), 1)
        self.assertNotIn("Estimate", trace)
        for action, bound in (("actionEditUndo", 1e-4), ("actionEditRedo", chosen)):
            gui.WINDOW.findChild(gui.QtCore.QObject, action).trigger()
            settle()
            self.assertEqual((self.filter.ErrorBound, gui.typed("ErrorBound")), (bound, bound))
            self.assertEqual(cells("Report")[1][0], cells("Prediction")[0][1])

    def test_a_saved_state(self):
        choose("Mode", "Fixed Accuracy")
        enter("Target", "12x")
        toggle("AddErrorField")
        row = self.apply_as_predicted()
        tolerance, predicted = gui.typed("Tolerance"), cells("Prediction")
        with tempfile.NamedTemporaryFile("r", suffix=".pvsm") as state:
            simple.SaveState(state.name)
            self.assertEqual(state.read().count("ZFPCompressEstimate"), 0)
            gui.delete_all()
            simple.LoadState(state.name)
        loaded = next(each for each in simple.GetSources().values() if hasattr(each, "Mode"))
        simple.SetActiveSource(loaded)
        simple.Render()
        gui.wait_for(lambda: cells("Prediction") == predicted)
        self.assertEqual(gui.typed("Tolerance"), tolerance)
        self.assertEqual(report(loaded)["CompressedBytes"], row["CompressedBytes"])
        self.assertEqual(cells("Report")[1][0], predicted[0][1])
        self.assertIn("RTData Error", loaded.PointData.keys())


class Blocks(gui.TestCase):
    def apply_row(self, sparse, port, index):
        table = shown("Sizes")
        place = table.visualItemRect(table.topLevelItem(index)).center()
        QTest.mouseClick(table.viewport(), LEFT, PLAIN, place)
        settle()
        size, blocks, *_ = cells("Sizes")[index]
        press("Accept")
        boxes = simple.OutputPort(sparse, port).GetDataInformation().GetNumberOfCells()
        self.assertEqual((str(sparse.BlockSize).strip("'"), f"{boxes:,}"), (size, blocks))

        memory = [gui.bytes_of(row[3]) for row in cells("Sizes")]
        (marked,) = (row for row in range(3) if table.topLevelItem(row).font(0).bold())
        self.assertEqual(memory[marked], min(memory))
        self.assertEqual(gui.what_is_clipped(), [])

    def test_a_volume(self):
        sparse = create("ToSparseBlocks")
        lossless = cells("Sizes")
        toggle("AutoBackground")
        enter("Background", "100")
        enter("Tolerance", "90")
        self.assertNotEqual(cells("Sizes"), lossless)
        self.apply_row(sparse, 1, 0)
        choose("Criterion", "Range")
        choose("Array", "RTData")
        enter("ThresholdBetween_1", "300")
        enter("ThresholdBetween_0", "250")
        enter("Dilate", "2")
        self.apply_row(sparse, 1, 2)
        self.assertEqual((sparse.Background, *sparse.Range, sparse.Dilate), (100, 250, 300, 2))

    def test_points(self):
        simple.PointSource(NumberOfPoints=3000, Radius=1).UpdatePipeline()
        binned = create("PointsToSparseBlocks")
        enter("VoxelSize", "0.03")
        self.apply_row(binned, 0, 0)

    def test_an_input_that_has_not_run_waits_for_a_click(self):
        simple.ToSparseBlocks(Input=simple.Wavelet())
        button = gui.wait_for(lambda: shown("Estimator", gui.QtWidgets.QPushButton))
        self.assertIsNone(shown("Sizes"))
        QTest.mouseClick(button, LEFT)
        self.assertEqual(cells("Sizes")[2][:2], ["16", "8"])


class ArrayLists(gui.TestCase):
    def setUp(self):
        super().setUp()
        self.two = simple.Calculator(Input=self.wavelet, Function="coordsX", ResultArrayName="x")
        self.two.UpdatePipeline()

    def assert_chosen(self, proxy, names):
        self.assertEqual(gui.ticked("PointArrays"), names)
        press("Accept")
        self.assertEqual(list(proxy.PointArrays), names)

    def compressed_names(self, proxy):
        return [row["Array"] for row in support.rows_in(servermanager.Fetch(proxy, idx=1))]

    def test_all_and_the_names_untick_each_other(self):
        for name in ("ZFPCompress", "ZFPDecompress", "ToSparseBlocks", "PointsToSparseBlocks"):
            simple.SetActiveSource(self.two)
            proxy = create(name)
            self.assertEqual(gui.ticked("PointArrays"), ["(all)"])
            for clicked, names in (("x", ["x"]), ("RTData", ["RTData", "x"]), ("(all)", ["(all)"])):
                gui.tick("PointArrays", clicked)
                self.assert_chosen(proxy, names)

    def test_only_the_ticked_array_is_compressed(self):
        compressed = create("ZFPCompress")
        press("Accept")
        gui.tick("PointArrays", "RTData")
        press("Reset")
        self.assertEqual(gui.ticked("PointArrays"), ["(all)"])
        gui.tick("PointArrays", "x")
        self.assert_chosen(compressed, ["x"])
        self.assertEqual(self.compressed_names(compressed), ["x"])

    def test_from_a_state_file(self):
        for saved, names in ((["(all)"], ["RTData", "x"]), (["(all)", "x"], ["x"])):
            simple.ZFPCompress(registrationName="saved", Input=self.two, PointArrays=saved)
            with tempfile.NamedTemporaryFile(suffix=".pvsm") as state:
                simple.SaveState(state.name)
                gui.delete_all()
                simple.LoadState(state.name)
            loaded = simple.FindSource("saved")
            loaded.Input.UpdatePipeline()
            simple.SetActiveSource(loaded)
            self.assertEqual(gui.ticked("PointArrays"), saved[-1:])
            self.assertEqual(self.compressed_names(loaded), names)
            self.two = loaded.Input
            simple.Delete(loaded)


class AllFilters(gui.TestCase):
    def test_the_menu(self):
        settle()
        menu = gui.menu()
        menu.show()
        self.addCleanup(menu.hide)
        self.assertCountEqual([action.objectName() for action in menu.actions()], gui.FILTERS)
        self.assertTrue(menu.toolTipsVisible())
        for action in menu.actions():
            self.assertFalse(action.icon().pixmap(16).isNull(), action.text())
            self.assertNotEqual(action.toolTip(), action.text())

    def test_each_names_its_device(self):
        sparse = simple.ToSparseBlocks(Input=simple.Wavelet())
        for name in gui.FILTERS:
            room = gui.room_for(name)
            gui.attach(name, sparse).UpdatePipeline()
            settle()
            self.assertRegex(shown("RanOn").text(), "^Ran on (GPU: |CPU.*: )")
            self.assertEqual(gui.what_is_clipped(room), [], name)


class Viewing(gui.TestCase):
    def test_apply_shows_a_coarse_picture_and_then_a_fine_one(self):
        wavelet = simple.Wavelet(WholeExtent=[0, 130] * 3)
        view = simple.GetActiveViewOrCreate("RenderView")
        simple.Show(wavelet, view)
        compressed = create("ZFPCompress")
        factors = []

        def note_factor(*_):
            if display := view.SMProxy.FindRepresentation(compressed.SMProxy, 0):
                display.UpdatePropertyInformation()
                factors.append(display.GetProperty("ShownFactor").GetElement(0))

        self.addCleanup(
            view.SMProxy.RemoveObserver, view.SMProxy.AddObserver("EndEvent", note_factor)
        )
        press("Accept")
        gui.wait_for(lambda: 1 in factors)
        self.assertEqual(factors[0], 2)
        enter("MemoryBudget", "1")
        gui.wait_for(lambda: factors[-1] > 1)


class Builtin(gui.TestCase):
    def test_several_arrays_and_their_names(self):
        values = support.field((9, 10, 11))
        arrays = {"<b>T</b> & " + "é" * 60: values, "labels": (9 * values + 30).astype("u1")}
        support.source(support.grid(values.shape, points=arrays)).UpdatePipeline()
        compressed = create("ZFPCompress")
        lossless = gui.predicted_bytes()
        press("Accept")
        self.assertEqual([cells("Report")[row] for row in (0, 2)], [[name] for name in arrays])
        self.assertIn("&lt;b&gt;", shown("Report").topLevelItem(0).toolTip(0))
        self.assertIn("LossyIntegers is off", cells("Report")[4][0])
        self.assertEqual(gui.what_is_clipped(), [])
        enter("ErrorBound", "0.1")
        toggle("LossyIntegers")
        self.assertLess(gui.predicted_bytes(), lossless / 2)
        self.assertAlmostEqual(float(cells("Prediction")[0][2]), 0.1, delta=0.01)
        compressed.PointArrays = []
        gui.wait_for(lambda: cells("Prediction") == [["-"] * 4])

    def test_abort(self):
        compressed = create("ZFPCompress")
        bar = gui.WINDOW.statusBar()
        gui.QtGui.QCursor.setPos(bar.mapToGlobal(bar.rect().center()))

        def hold_shift(*_):
            subprocess.run(["xdotool", "keydown", "shift", "sleep", "0.35"], check=True)

        algorithm = compressed.GetClientSideObject()
        observer = algorithm.AddObserver("StartEvent", hold_shift, -1)
        press("Accept")
        algorithm.RemoveObserver(observer)
        subprocess.run(["xdotool", "keyup", "shift"], check=True)
        self.assertIn("Aborted", shown("RanOn").text())
        self.assertEqual(compressed.GetDataInformation().GetNumberOfPoints(), 0)
        press("Accept")
        self.assertIn("Ran on", shown("RanOn").text())
        self.assertEqual(cells("Report")[0], ["RTData"])


THROUGH_A_SERVER = [
    "ArrayLists.test_only_the_ticked_array_is_compressed",
    "Blocks.test_a_volume",
    "Compression.test_a_bad_number_is_explained_in_the_panel",
    "Compression.test_dragging_asks_the_server_nothing",
    "Compression.test_reset_undo_and_trace",
    "Compression.test_the_report_the_error_field_and_the_device",
]
gui.main(THROUGH_A_SERVER if servermanager.ActiveConnection.IsRemote() else [])
