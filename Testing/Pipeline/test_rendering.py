"""Views draw a compressed array as they draw its plain copy."""

import numpy as np
import support
from paraview import simple
from support import compress, decompress


def picture(data, representation):
    view = simple.CreateView("RenderView", ViewSize=[200, 200], OrientationAxesVisibility=0)
    display = simple.Show(data, view)
    simple.ColorBy(display, ("POINTS", "RTData"))
    display.SetRepresentationType(representation)
    view.CameraPosition = [40, 30, 50]
    simple.Render(view)
    pixels = support.vtk_to_numpy(view.SMProxy.CaptureWindow(1).GetPointData().GetScalars()).copy()
    simple.Delete(view)
    return pixels


class Rendering(support.TestCase):
    def test_pictures_are_equal(self):
        for representation in ("Volume", "Surface", "Slice"):
            with self.subTest(representation):
                expected = picture(decompress(compress(simple.Wavelet(), Rate=3)), representation)
                self.assertGreater(len(np.unique(expected, axis=0)), 50)
                self.assert_same_bits(
                    picture(compress(simple.Wavelet(), Rate=3), representation), expected
                )

    def test_volumes_of_other_grids(self):
        for kind in (support.vtkRectilinearGrid, support.vtkStructuredGrid):
            with self.subTest(kind.__name__):
                data = support.grid(
                    (12, 12, 12), kind, {"RTData": 150 + 50 * support.field((12, 12, 12))}
                )
                expected = picture(decompress(compress(data)), "Volume")
                self.assertGreater(len(np.unique(expected, axis=0)), 50)
                self.assert_same_bits(picture(compress(data), "Volume"), expected)

    def test_compressed_points(self):
        values = {"RTData": 150 + 50 * support.field((12, 12, 12))}
        for representation in ("Surface", "Wireframe", "Points", "Point Gaussian"):
            with self.subTest(representation):
                data = support.grid((12, 12, 12), support.vtkStructuredGrid, values)
                expected = picture(compress(data, CompressPoints=0), representation)
                self.assertGreater(len(np.unique(expected, axis=0)), 20)
                self.assert_same_bits(picture(compress(data), representation), expected)

    def test_a_view_follows_the_filter_through_an_error(self):
        compressed = compress(simple.Wavelet())
        view = simple.CreateView("RenderView")
        display = simple.Show(compressed, view, Representation="Surface")
        shown = []
        for rate in (8, 0, 0.5):
            compressed.Rate = rate
            simple.Render(view)
            shown.append(display.GetRepresentedDataInformation().GetNumberOfPoints())
            self.assertEqual("Rate is 0" in support.take_messages(), rate == 0)
        simple.Delete(view)
        self.assertEqual(shown, [2402, 0, 2402])

    def test_an_outline_does_not_expand(self):
        compressed = compress(
            support.grid(
                (32, 32, 32), support.vtkStructuredGrid, {"RTData": support.field((32, 32, 32))}
            )
        )
        view = simple.CreateView("RenderView")
        simple.Show(compressed, view, Representation="Outline")
        simple.Render(view)
        simple.Delete(view)
        self.assertEqual(support.point_array(compressed, "RTData").GetActualMemorySize(), 32)


support.main()
