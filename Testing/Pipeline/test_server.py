"""Compressed arrays reach a client from a pvserver on this machine."""

import tempfile

import numpy as np
import support
from paraview import servermanager, simple
from server import connect

SHAPES = {"volume": (9, 30, 31), "slice": (1, 30, 31)}


def pixels(data, representation):
    view = simple.CreateView("RenderView", ViewSize=[120, 120], RemoteRenderThreshold=1e9)
    simple.Show(
        data, view, Representation=representation, ColorArrayName=["POINTS", "v"], MapScalars=0
    )
    view.ResetCamera()
    view.StillRender()
    found = support.vtk_to_numpy(view.SMProxy.CaptureWindow(1).GetPointData().GetScalars()).copy()
    simple.Delete(view)
    return found


class Server(support.TestCase):
    def test_fetching_and_drawing_bytes(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        arrays = {
            name: (120 + 50 * support.field(shape)).astype(np.uint8)
            for name, shape in SHAPES.items()
        }
        for name, values in arrays.items():
            data = support.image(values)
            data.GetPointData().SetActiveScalars("v")
            support.save_stock(f"{folder}/{name}.vti", support.source(data))
        self.enterContext(connect())
        for name, values in arrays.items():
            reader = simple.XMLImageDataReader(FileName=[f"{folder}/{name}.vti"])
            fetched = servermanager.Fetch(support.compress_by_default(reader))
            self.assert_same_bits(fetched.GetPointData().GetArray("v"), values)
            for representation in ("Slice", "Surface"):
                expected = pixels(reader, representation)
                self.assertGreater(len(np.unique(expected, axis=0)), 20)
                self.assert_same_bits(
                    pixels(support.compress_by_default(reader), representation), expected
                )


support.main()
