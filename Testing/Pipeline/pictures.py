"""Renders a source, for the tests of the representation Adaptive Volume."""

import contextlib
import tempfile

import numpy as np
import support
from support import simple
from vtkmodules.vtkIOImage import vtkPNGReader

ADAPTIVE = "Adaptive Volume"


def pixels_of(view):
    with tempfile.NamedTemporaryFile(suffix=".png") as file:
        simple.SaveScreenshot(file.name, view)
        reader = vtkPNGReader()
        reader.SetFileName(file.name)
        reader.Update()
    return support.vtk_to_numpy(reader.GetOutput().GetPointData().GetScalars()).astype(int)


def screen_of(view):
    """What the last render has left, without rendering again."""
    pixels = support.vtk_array("", np.zeros((1, 3), "u1"))
    view.GetRenderWindow().GetPixelData(0, 0, *(n - 1 for n in view.ViewSize), 1, pixels, 0)
    return support.vtk_to_numpy(pixels).astype(int)


def factor_of(display):
    display.SMProxy.UpdatePropertyInformation()
    return display.GetProperty("ShownFactor")[0]


def look_at(view, bounds):
    centre = np.reshape(bounds, (3, 2)).mean(1)
    view.CameraFocalPoint = list(centre)
    view.CameraPosition = list(
        centre + np.array([1.6, 1.2, 2]) * np.ptp(np.reshape(bounds, (3, 2)), 1).max()
    )
    view.CameraViewUp = [0, 1, 0]


@contextlib.contextmanager
def showing(data, kind=ADAPTIVE, array=("POINTS", "v"), limits=(-2, 2), threshold=20, **properties):
    """Yields a view and the display, with fixed colour and opacity maps."""
    view = simple.CreateView("RenderView", ViewSize=[120, 100], OrientationAxesVisibility=0)
    view.RemoteRenderThreshold = threshold
    producer = support.producer_of(data)
    display = simple.Show(producer, view)
    try:
        simple.ColorBy(display, array)
        display.SetRepresentationType(kind)
        bounds = producer.GetDataInformation().GetBounds()
        display.ScalarOpacityUnitDistance = np.ptp(np.reshape(bounds, (3, 2)), 1).max() / 5
        simple.SetProperties(display, **properties)
        display.LookupTable.RescaleTransferFunction(*limits)
        display.ScalarOpacityFunction.Points = [limits[0], 0, 0.5, 0, limits[1], 1, 0.5, 0]
        view.StillRender()
        look_at(view, bounds)
        yield view, display
    finally:
        simple.Delete(display)
        simple.Delete(view)


def picture(data, *arguments, **properties):
    with showing(data, *arguments, **properties) as (view, _):
        return pixels_of(view)


def difference(first, second):
    """The mean difference of a colour channel, of 255."""
    return np.abs(first - second).mean()
