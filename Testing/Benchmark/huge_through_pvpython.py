"""Compresses, saves and looks at a generated volume larger than memory. See
docs/speed-viewing.md."""

import argparse
import contextlib
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from paraview import simple

sys.path.append(str(Path(__file__).resolve().parents[1] / "Pipeline"))
import generated
import pictures
import support
import surfaces

GIB = 2**30


@contextlib.contextmanager
def step(name: str) -> Iterator[None]:
    """Prints a row for the work, and exits if VTK has reported anything."""
    start = time.perf_counter()
    yield
    seconds = time.perf_counter() - start
    if messages := support.take_messages():
        sys.exit(messages)
    print(f"| {name} | {seconds:.2f} | {support.memory('VmHWM') / GIB:.2f} |", flush=True)


def look_at(path: Path, gyroid: generated.Gyroid, bound: float, renders: bool) -> None:
    """Checks each surface against the source."""
    view = simple.CreateView("RenderView", ViewSize=[800, 600]) if renders else None
    if view:
        view.StillRender()
    with step("Open" + " and show the first picture" * renders):
        reader = simple.OpenDataFile(str(path))
        reader.UpdatePipeline()
        reader.GetDataInformation()
        if view:
            simple.Show(reader, view)
            view.ResetCamera()
            view.InteractiveRender()
    if view:
        with step("Refine the picture"):
            view.StillRender()
        if pictures.screen_of(view).std(0).max() < 10:
            sys.exit("the picture is blank")
    centre = np.full(3, 0.47 * gyroid.side)
    for name, make, settings in (
        ("Slice across z", surfaces.cut, (centre, (0, 0, 1))),
        ("Contour at 1.45", surfaces.contour, (1.45,)),
    ):
        with step(name):
            proxy = make(reader, *settings, Backend="Auto")
            surface = support.output(proxy)
        if not gyroid.largest_error_on(surface) <= 2 * bound:
            sys.exit("wrong result")
        print(f"  {surface.GetNumberOfCells() / 1e6:.1f}M triangles")
        simple.Delete(proxy)
        del proxy, surface


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=4096, help="points on each axis")
    parser.add_argument("--backend", choices=("Auto", "GPU", "CPU"), default="Auto")
    parser.add_argument("--budget", type=float, default=0, help="MemoryBudget, in MiB")
    parser.add_argument("--folder", help="for the file, in place of the temporary folder")
    parser.add_argument(
        "--no-picture", action="store_true", help="for a ParaView that cannot render"
    )
    options = parser.parse_args()
    support.capture_messages()
    gyroid = generated.Gyroid(options.side)

    print("| Step | Seconds | Peak memory so far, GiB |")
    with tempfile.TemporaryDirectory(dir=options.folder) as folder:
        path = Path(folder) / "huge.vkh5"
        compressed = simple.ZFPCompress(
            Input=gyroid.source(), Backend=options.backend, MemoryBudget=options.budget
        )
        with step("Compress"):
            (row,) = support.report(compressed)
        with step("Save"):
            simple.SaveData(str(path), compressed)
        support.delete_all()
        del compressed
        look_at(path, gyroid, row["Bound"], not options.no_picture)

        print(
            f"\n{row['RawBytes'] / GIB:.1f} GiB became {path.stat().st_size / GIB:.3f} GiB"
            f" on the {row['Backend']}, with a largest error of {row['MaxError']:.3g}.",
            f"The source made {gyroid.values_made / options.side**3:.2f} passes, which took"
            f" {gyroid.seconds:.1f} s at {4e-9 * gyroid.values_made / gyroid.seconds:.1f} GB/s.",
            sep="\n",
        )


if __name__ == "__main__":
    main()
