"""Compresses and saves a generated volume that is larger than memory. See docs/compression.md."""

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
import support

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


def check(path: Path, gyroid: generated.Gyroid, bound: float) -> None:
    """Compares the far corner of the file with the source."""
    extent = (max(gyroid.side - 100, 0), gyroid.side - 1) * 3
    reader = simple.OpenDataFile(str(path))
    corner = simple.ZFPDecompress(Input=reader, VOI=extent)
    found = support.vtk_to_numpy(support.point_array(corner))
    if not np.abs(found - gyroid.values(extent).ravel()).max() <= bound:
        sys.exit("wrong result")
    support.delete_all()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=4096, help="points on each axis")
    parser.add_argument("--backend", choices=("Auto", "GPU", "CPU"), default="Auto")
    parser.add_argument("--budget", type=float, default=0, help="MemoryBudget, in MiB")
    parser.add_argument("--folder", help="for the file, in place of the temporary folder")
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
        with step("Open and check a corner"):
            check(path, gyroid, row["Bound"])

        print(
            f"\n{row['RawBytes'] / GIB:.1f} GiB became {path.stat().st_size / GIB:.3f} GiB"
            f" on the {row['Backend']}, with a largest error of {row['MaxError']:.3g}.",
            f"The source made {gyroid.values_made / options.side**3:.2f} passes, which took"
            f" {gyroid.seconds:.1f} s at {4e-9 * gyroid.values_made / gyroid.seconds:.1f} GB/s.",
            sep="\n",
        )


if __name__ == "__main__":
    main()
