"""Emission with absorption: each voxel adds its light, and dims the light from behind it."""

import galaxy
from paraview import simple

volume = simple.Calculator(
    Input=galaxy.load(), ResultArrayName="Transmission", Function="exp(-0.25 * Dust)"
)
rays = simple.VolumeScan(
    Input=volume,
    Array=["POINTS", "Stars"],
    WeightArray=["POINTS", "Transmission"],
    Axis="Z",
    Operation="Sum Product",
)
nearest = galaxy.EXTENT[5]
seen = simple.ExtractSubset(Input=rays, VOI=[*galaxy.EXTENT[:4], nearest, nearest])
galaxy.save_picture(seen, "emission-absorption.png")
