"""Without VolumeKernelsUI, ParaView's generated panels are tidy and work."""

import gui
import support
from gui import choose, create, enter, press, shown
from paraview import simple


class Generated(gui.TestCase):
    def test_only_the_modes_parameter_is_shown(self):
        compressed = create("ZFPCompress")
        choose("Mode", "Fixed Rate")
        self.assertEqual(list(filter(shown, ["ErrorBound", "Rate", "Plot", "RanOn"])), ["Rate"])
        enter("Rate", "2")
        press("Accept")
        self.assertEqual((compressed.Mode, compressed.Rate), ("Fixed Rate", 2))

    def test_ticking_one_array_compresses_only_that(self):
        simple.Calculator(Input=self.wavelet, Function="coordsX").UpdatePipeline()
        compressed = create("ZFPCompress")
        gui.tick("PointArrays", "Result")
        press("Accept")
        self.assertEqual([row["Array"] for row in support.report(compressed)], ["Result"])

    def test_each_fits_the_dock(self):
        sparse = simple.ToSparseBlocks(Input=self.wavelet, Criterion="Range")
        for name in gui.FILTERS:
            room = gui.room_for(name)
            gui.attach(name, sparse)
            gui.settle()
            self.assertEqual((gui.what_is_clipped(room), bool(shown("Backend"))), ([], True), name)

    def test_the_menu_needs_no_icons(self):
        menu = gui.menu()
        self.assertFalse(menu.grab().isNull())
        self.assertEqual(len(menu.actions()), len(gui.FILTERS))


gui.main()
