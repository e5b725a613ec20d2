"""Times the ways to look at a compressed volume, beside their stock peers. See
docs/speed-viewing.md."""

import argparse
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from through_pvpython import median_seconds, source_of, time_filter, turbulence
from vtkmodules.vtkCommonCore import vtkSMPTools
from vtkmodules.vtkFiltersCore import vtkFlyingEdges3D

sys.path.append(str(Path(__file__).resolve().parents[1] / "Pipeline"))
import downsampling
import support
import surfaces
from support import simple

DAMPING = 10  # A well resolved simulation compresses about as this does.


@dataclass
class Row:
    """`peer` takes the plain input, and returns its seconds and its output. `own` takes an input
    and a back end. `is_right` takes both outputs and the plain input. `drag` moves the filter by a
    number of small steps."""

    work: str
    peer: Callable[[Any], tuple[float, Any]]
    own: Callable[[Any, str], Any]
    is_right: Callable[[Any, Any, Any], bool]
    drag: Callable[[Any, int], None] | None = None


def time_stock(proxy: Any) -> tuple[float, Any]:
    timed = time_filter(proxy, 3), support.output(proxy)
    simple.Delete(proxy)
    return timed


def are_alike(own: Any, expected: Any, _plain: Any) -> bool:
    """Compares the numbers of points and cells, and the mean of the points."""
    counts = [(mesh.GetNumberOfPoints(), mesh.GetNumberOfCells()) for mesh in (own, expected)]
    means = [
        support.vtk_to_numpy(mesh.GetPoints().GetData()).sum(0, float) / mesh.GetNumberOfPoints()
        for mesh in (own, expected)
    ]
    return counts[0] == counts[1] and bool(np.allclose(means[0], means[1], 1e-6))


def contour_row(isovalue: float) -> Row:
    def peer(plain: Any) -> tuple[float, Any]:
        stock = vtkFlyingEdges3D()
        stock.SetInputData(support.output(plain))
        stock.SetValue(0, isovalue)

        def update() -> None:
            stock.Modified()
            stock.Update()

        return median_seconds(update, 2), stock.GetOutput()

    def drag(proxy: Any, steps: int) -> None:
        proxy.Isosurfaces = [isovalue + 0.01 * steps]

    return Row(
        "Isosurface",
        peer,
        lambda data, backend: surfaces.contour(data, isovalue, Backend=backend),
        are_alike,
        drag,
    )


def slice_row(name: str, normal: tuple[float, ...], side: int) -> Row:
    origin = np.full(3, 0.47 * side + 0.123)

    def drag(proxy: Any, steps: int) -> None:
        proxy.SliceType.Origin = (origin + 2 * steps).tolist()

    return Row(
        f"Slice {name}",
        lambda plain: time_stock(surfaces.cut(plain, origin, normal, simple.Slice)),
        lambda data, backend: surfaces.cut(data, origin, normal, Backend=backend),
        are_alike,
        drag,
    )


def downsampling_row(factor: int, operation: str) -> Row:
    def peer(plain: Any) -> tuple[float, Any]:
        rates = {f"SampleRate{axis}": 8 for axis in "IJK"}
        extent = support.output(plain).GetExtent()
        return time_stock(simple.ExtractSubset(Input=plain, VOI=extent, **rates))

    def is_right(grid: Any, _peer: Any, plain: Any) -> bool:
        values = downsampling.cases.result_of(plain, name="v")
        expected = downsampling.expected(values[-2 * factor :], factor, operation)[0]
        found = downsampling.cases.values_of(grid, name="v")[-2:]
        return bool(np.allclose(found, expected, 1e-6, 1e-6))

    return Row(
        f"{operation} of {factor}^3",
        peer,
        lambda data, backend: downsampling.downsample(data, factor, operation, Backend=backend),
        is_right,
    )


def rows_for(side: int) -> list[Row]:
    return [
        contour_row(2.625),
        contour_row(0.75),
        slice_row("across z", (0, 0, 1), side),
        slice_row("across x", (1, 0, 0), side),
        slice_row("oblique", (1, 0.8, 0.6), side),
        downsampling_row(4, "Mean"),
        downsampling_row(8, "Mean"),
        downsampling_row(8, "Sample"),
    ]


def seconds_after(prepare: Callable[[int], object], proxy: Any, repeats: int) -> float:
    """The median time to update the filter and to gather its information."""
    seconds = []
    for number in range(1, repeats + 1):
        prepare(number)
        start = time.perf_counter()
        proxy.UpdatePipeline()
        proxy.GetDataInformation()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def time_row(row: Row, proxy: Any, repeats: int) -> list[float]:
    """With an input of which nothing has been decoded, and then while dragging."""

    def renew(_number: int) -> None:
        proxy.Input.SMProxy.MarkDirty(proxy.Input.SMProxy)
        proxy.GetClientSideObject().Modified()
        proxy.Input.GetClientSideObject().Modified()
        proxy.Input.UpdatePipeline()
        proxy.Input.GetDataInformation()

    seconds = [seconds_after(renew, proxy, repeats)]
    if drag := row.drag:
        seconds.append(seconds_after(lambda steps: drag(proxy, steps), proxy, repeats))
        drag(proxy, 0)
    return seconds


def print_row(row: Row, plain: Any, compressed: Any, backends: list[str], repeats: int) -> None:
    peer_seconds, expected = row.peer(plain)
    triangles = f", {expected.GetNumberOfCells() / 1e6:.1f}M triangles" if row.drag else ""
    cells = [row.work + triangles, f"{1e3 * peer_seconds:.0f}"]
    for backend in backends:
        proxy = row.own(compressed, backend)
        seconds = time_row(row, proxy, repeats)
        if not row.is_right(support.output(proxy), expected, plain):
            sys.exit(f"wrong result: {row.work}, {backend}. {support.take_messages()}")
        timed = [f"{1e3 * each:.1f} ({peer_seconds / each:.1f}x)" for each in seconds]
        cells += [*timed, ""][:2]
        simple.Delete(proxy)
    print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=1024, help="on each axis, a multiple of 8")
    parser.add_argument("--bound", type=float, default=1e-3, help="relative to the range")
    parser.add_argument("--backend", action="append", choices=("Auto", "GPU", "CPU"))
    parser.add_argument("--only", default="", help="just the rows whose work holds this text")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--plain", action="store_true", help="give the filters plain input too")
    parser.add_argument("--save", help="a .vkh5 file for viewing_memory_through_pvpython.py")
    options = parser.parse_args()
    support.capture_messages()
    backends = options.backend or (["CPU"] if support.why_no_gpu() else ["GPU", "CPU"])
    values = turbulence((*[options.size] * 3, 1), np.float32, DAMPING)
    compressed = support.compress_by_default(
        source_of(support.image(values)),
        ErrorBound=options.bound,
        ProtectSmallValues=0,
        Backend="Auto",
    )
    if options.save:
        simple.SaveData(options.save, compressed)
    expanded = support.decompress(compressed, Backend="Auto")
    plain = source_of(support.image(downsampling.cases.result_of(expanded, name="v")))
    support.output(plain).GetPointData().SetActiveScalars("v")  # or Slice is ten times as slow
    simple.Delete(expanded)
    del values, expanded
    vtkSMPTools().SetBackend("STDThread")
    stored = support.report(compressed)[0]["CompressedBytes"]
    print(f"{options.size}^3 float32, compressed to {stored >> 20} MiB\n")
    print("| Work | Peer ms |", *[f"{each} ms | Dragging |" for each in backends])
    print("|---|" + "--:|" * (1 + 2 * len(backends)))
    for row in rows_for(options.size):
        if options.only in row.work:
            print_row(row, plain, plain if options.plain else compressed, backends, options.repeats)


if __name__ == "__main__":
    main()
