"""Times saving and opening VDB files through pvpython, beside pyopenvdb. See docs/vdb.md."""

import argparse
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from paraview import simple
from through_pvpython import Values, median_seconds, turbulence

sys.path.append(str(Path(__file__).resolve().parents[1] / "Pipeline"))
import support

RUNS = 5

OPENVDB = f"""
import statistics, sys, time, numpy, pyopenvdb
values, path = numpy.ascontiguousarray(numpy.load(sys.argv[1]).T), sys.argv[2]
saving, opening = [], []
for _ in range({RUNS}):
    start = time.perf_counter()
    grid = pyopenvdb.FloatGrid(0)
    grid.name = "v"
    grid.copyFromArray(values)
    pyopenvdb.write(path, [grid])
    del grid
    saving.append(time.perf_counter() - start)
    start = time.perf_counter()
    grid = pyopenvdb.read(path, "v")
    grid.evalMinMax()  # loads the leaves, and finds the range as ParaView does
    opening.append(time.perf_counter() - start)
    del grid
print(statistics.median(saving), statistics.median(opening))
"""


def open_file(path: Path) -> None:
    reader = simple.OpenDataFile(str(path))
    reader.UpdatePipeline()
    if reader.PointData["v"].GetRange()[1] <= 0:
        sys.exit("wrong result")
    simple.Delete(reader)


def print_row(name: str, values: Values, folder: Path, python: str) -> None:
    np.save(folder / "values.npy", values[..., 0])
    command = [python, "-c", OPENVDB, str(folder / "values.npy"), str(folder / "theirs.vdb")]
    saving, opening = map(float, subprocess.check_output(command, env={}).split())
    source = support.source(support.image(values))
    seconds = [
        median_seconds(partial(simple.SaveData, str(folder / "a.vdb"), source), RUNS),
        saving,
        median_seconds(partial(open_file, folder / "theirs.vdb"), RUNS),
        opening,
        median_seconds(partial(simple.SaveData, str(folder / "a.nvdb"), source), RUNS),
        median_seconds(partial(open_file, folder / "a.nvdb"), RUNS),
    ]
    simple.Delete(source)
    print("|", " | ".join([name, *(f"{1000 * each:,.0f}" for each in seconds)]), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vdb", default="/usr/bin/python3", help="a Python that has pyopenvdb")
    python = parser.parse_args().vdb
    print("| Input | Save .vdb | pyopenvdb | Open .vdb | pyopenvdb | Save .nvdb | Open .nvdb |")
    with tempfile.TemporaryDirectory() as folder:
        for side in (64, 384):
            values = turbulence((side, side, side, 1), np.float32)
            for name, share in (("a tenth", 0.9), ("all", 0)):
                fog = np.maximum(values - np.quantile(values, share), 0).astype(np.float32)
                print_row(f"{side}^3, {name} active", fog, Path(folder), python)


if __name__ == "__main__":
    main()
