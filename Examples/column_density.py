"""Column density: the integral of a density along each line of sight."""

import galaxy
from paraview import servermanager, simple

volume = galaxy.load()
columns = simple.VolumeProjection(
    Input=volume, Array=["POINTS", "Dust"], Axis="Z", Operation="Integral"
)
for label, data, array in (("volume", volume, "Dust"), ("columns", columns, "Result")):
    table = servermanager.Fetch(simple.VolumeReduce(Input=data, Array=["POINTS", array]))
    print(f"The mass of the {label} is {table.GetColumnByName('Integral').GetValue(0):.1f}")
galaxy.save_picture(columns, "column-density.png")
