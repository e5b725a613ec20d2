"""A made-up spiral galaxy for the examples, and a way to save a picture of a flat result."""

import sys
from typing import Any

from paraview import simple

EXTENT = [-110, 110, -50, 50, -80, 80]


def load() -> Any:
    """An image with the point arrays Stars and Dust. Its disc is seen nearly edge-on along Z."""
    data = simple.Wavelet(WholeExtent=EXTENT)
    for name, formula in {
        "depth": "0.94 * coordsZ + 0.34 * coordsY",
        "height": "0.94 * coordsY - 0.34 * coordsZ",
        "radius": "sqrt(coordsX^2 + depth^2) + 1",
        "arms": "sin(atan2(depth, coordsX) - 3 * ln(radius))^4 / (1 + (radius / 95)^16)",
        "Stars": "(0.2 + arms) * exp(-radius / 35 - abs(height) / 4) + exp(-mag(coords) / 7)",
        "Dust": "arms * exp(-abs(height) / 3)",
    }.items():
        data = simple.Calculator(Input=data, ResultArrayName=name, Function=formula)
    return data


def save_picture(flat: Any, name: str) -> None:
    """Of the array Result, to the file on the command line, or else to `name`."""
    file = sys.argv[1] if len(sys.argv) > 1 else name
    view = simple.CreateView("RenderView", OrientationAxesVisibility=0, ViewSize=[600, 300])
    simple.ColorBy(simple.Show(flat, view, Representation="Surface"), ("POINTS", "Result"))
    highest = flat.PointData["Result"].GetRange()[1]
    colours = simple.GetColorTransferFunction("Result")
    colours.ApplyPreset("Inferno (matplotlib)")
    colours.RescaleTransferFunction(0, 0.9 * highest)
    simple.Render(view)
    view.CameraParallelProjection, view.CameraParallelScale = 1, EXTENT[3]
    simple.SaveScreenshot(file, view, OverrideColorPalette="BlackBackground")
    print(f"Saved {file}")
