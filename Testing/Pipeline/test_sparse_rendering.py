"""Views draw a sparse array as they draw a plain one, and boxes by their occupancy."""

import numpy as np
import sparse_support
import support
from paraview import simple
from sparse_support import binned, boxes, cloud, patchy, to_sparse


def draw(data, **properties):
    view = simple.CreateView("RenderView", ViewSize=[200, 200], OrientationAxesVisibility=0)
    display = simple.Show(data, view)
    if properties:
        simple.ColorBy(display, ("POINTS", "v"))
        display.SetRepresentationType(properties["Representation"])
    shown = (str(display.Representation).strip("'"), list(display.ColorArrayName))
    view.CameraPosition = [40, 30, 50]
    view.ResetCamera()
    simple.Render(view)
    pixels = support.vtk_to_numpy(view.SMProxy.CaptureWindow(1).GetPointData().GetScalars()).copy()
    simple.Delete(view)
    return pixels, shown


class Rendering(sparse_support.TestCase):
    def test_volume_rendering(self):
        data = support.image(patchy((30, 31, 32)))
        expected, _ = draw(support.source(data), Representation="Volume")
        self.assertGreater(len(np.unique(expected, axis=0)), 50)
        self.assert_same_bits(draw(to_sparse(data), Representation="Volume")[0], expected)

    def test_boxes_are_coloured_by_occupancy_unasked(self):
        vast = cloud(np.random.default_rng(1).uniform(0, 1e5, (20_000, 3)))
        # ParaView 5.13 draws no edges of boxes that are smaller than a pixel.
        for data, fewest in ((boxes(support.image(patchy((30, 31, 32)))), 1000), (binned(vast), 0)):
            pixels, shown = draw(data)
            self.assertEqual(shown, ("Surface With Edges", ["CELLS", "Occupancy"]))
            self.assertGreater((pixels != pixels[0]).any(axis=1).sum(), fewest)


support.main()
