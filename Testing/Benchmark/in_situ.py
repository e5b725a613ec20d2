# script-version: 2.0
"""A Catalyst script for timing: it only compresses, at rate 8. See docs/speed.md."""

from typing import Any

from paraview import catalyst, simple

grid = simple.TrivialProducer(registrationName="grid")
compressed = simple.ZFPCompress(Input=grid, Mode="Fixed Rate", Rate=8)
options = catalyst.Options()


def catalyst_execute(info: Any) -> None:
    compressed.UpdatePipeline(info.time)
    report = compressed.GetClientSideObject().GetOutputDataObject(1)
    if report.GetNumberOfRows():
        print(f"the filter took {1e3 * report.GetValueByName(0, 'Seconds').ToDouble():.2f} ms")
