# script-version: 2.0
"""A Catalyst script: compresses and saves each step, and logs its sum and its highest value."""

from typing import Any

from paraview import catalyst, simple

grid = simple.TrivialProducer(registrationName="grid")
compressed = simple.ZFPCompress(Input=grid, ErrorBound=1e-3)
figures = simple.VolumeReduce(Input=grid, Array=["POINTS", "Density"])

extractor = simple.CreateExtractor("VKH5", compressed, registrationName="steps")
extractor.Writer.FileName = "density_{timestep:06d}.vkh5"

options = catalyst.Options()
options.ExtractsOutputDirectory = "datasets"


def catalyst_execute(info: Any) -> None:
    figures.UpdatePipeline(info.time)
    table = figures.GetClientSideObject().GetOutputDataObject(0)
    if table.GetNumberOfRows():  # on rank 0
        total, highest = (table.GetValueByName(0, name).ToDouble() for name in ("Sum", "Max"))
        print(f"time {info.time}: sum {total!r}, highest {highest!r}")
