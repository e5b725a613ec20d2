"""A maximum-intensity projection: the brightest value on each line of sight."""

import galaxy
from paraview import simple

brightest = simple.VolumeProjection(
    Input=galaxy.load(), Array=["POINTS", "Stars"], Axis="Z", Operation="Max"
)
galaxy.save_picture(brightest, "maximum-intensity.png")
