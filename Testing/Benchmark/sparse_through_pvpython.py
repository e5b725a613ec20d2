"""Times the sparse filters through pvpython, beside OpenVDB and Threshold. See docs/speed.md."""

import argparse
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from paraview import simple
from through_pvpython import Values, median_seconds, time_filter, turbulence

sys.path.append(str(Path(__file__).resolve().parents[1] / "Pipeline"))
import sparse_support
import support

# copyFromArray is OpenVDB's copyFromDense, on all cores.
OPENVDB = """
import statistics, sys, time, numpy, pyopenvdb
values, seconds = numpy.load(sys.argv[1]), []
for _ in range(5):
    grid = pyopenvdb.FloatGrid(0)
    start = time.perf_counter()
    grid.copyFromArray(values)
    seconds.append(time.perf_counter() - start)
print(statistics.median(seconds), grid.activeVoxelCount())
"""


def require(condition: object) -> None:
    if not condition:
        sys.exit("wrong result")


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def time_openvdb(python: str, values: Values) -> float:
    with tempfile.NamedTemporaryFile(suffix=".npy") as file:
        np.save(file.name, values[..., 0])
        command = [*shlex.split(python), "-c", OPENVDB, file.name]
        seconds, count = subprocess.check_output(command, text=True).split()[-2:]
    require(int(count) == np.count_nonzero(values))
    return float(seconds)


def delete(*proxies: Any) -> None:
    for proxy in proxies:
        simple.Delete(proxy)


def print_to_sparse(name: str, values: Values, backends: list[str], python: str | None) -> None:
    peer = time_openvdb(python, values) if python else 0
    source = support.source(support.image(values))
    for backend in backends:
        sparse = simple.ToSparseBlocks(Input=source, Backend=backend)
        dense = simple.SparseBlocksToDense(Input=sparse, Backend=backend)
        seconds, back = time_filter(sparse, 9), time_filter(dense, 5)
        require(np.array_equal(support.vtk_to_numpy(support.point_array(dense)), values.ravel()))
        beside = (
            [f"{values.nbytes / peer / 1e9:.1f}", f"{peer / seconds:.1f}x"] if peer else [""] * 2
        )
        speeds = [f"{values.nbytes / taken / 1e9:.1f}" for taken in (seconds, back)]
        print_row(name, backend, f"{1e3 * seconds:.1f}", speeds[0], *beside, speeds[1])
        delete(dense, sparse)
    delete(source)


def print_extraction(name: str, field: Values, lowest: float) -> None:
    source = support.source(support.grid([n + 1 for n in field.shape[:3]], cells={"v": field}))
    source.UpdatePipeline()
    threshold = simple.Threshold(Input=source, Scalars=["CELLS", "v"])
    threshold.LowerThreshold, threshold.UpperThreshold = lowest, 100
    start = time.perf_counter()
    threshold.UpdatePipeline()
    expected = threshold.GetDataInformation()
    peer = time.perf_counter() - start

    sparse = simple.ToSparseBlocks(
        Input=source, Criterion="Range", Array=["CELLS", "v"], Range=[lowest, 100]
    )
    voxels = simple.ExtractActiveVoxels(Input=sparse)
    seconds = time_filter(sparse, 5) + time_filter(voxels, 5)
    found = voxels.GetDataInformation()
    require(found.GetNumberOfCells() == expected.GetNumberOfCells())
    require(found.GetNumberOfPoints() == expected.GetNumberOfPoints())
    print_row(name, f"{1e3 * seconds:.1f}", f"{1e3 * peer:.0f}", f"{peer / seconds:.0f}x")
    delete(voxels, sparse, threshold, source)


def print_binning(name: str, positions: Values, backends: list[str]) -> None:
    source = support.source(sparse_support.cloud(positions, v=np.ones(len(positions), np.float32)))
    seconds = []
    for backend in backends:
        boxes = simple.PointsToSparseBlocks(Input=source, Backend=backend)
        seconds.append(time_filter(boxes, 3))
        counts = support.output(boxes).GetCellData().GetArray("ActiveVoxels")
        blocks, voxels = counts.GetNumberOfTuples(), support.vtk_to_numpy(counts).sum()
        delete(boxes)

    def with_numpy() -> None:
        x, y, z = np.floor(positions).astype(np.int64).T
        require(len(np.unique(x + (y << 20) + (z << 40), return_counts=True)[0]) == voxels)

    cells = [f"{1e3 * taken:.0f}" for taken in (*seconds, median_seconds(with_numpy, 1))]
    print_row(name, str(blocks), *cells)
    delete(source)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vdb", help="the command of a Python that has pyopenvdb")
    python = parser.parse_args().vdb
    support.capture_messages()
    cases = []
    for shape, shares in (((64,) * 3, [4]), ((512,) * 3, [4, 25]), ((201, 223, 285), [4, 25])):
        field = turbulence((*shape, 1), np.float32)
        for share in shares:
            name = f"{'x'.join(map(str, shape[::-1]))}, {share}% of voxels"
            cases.append((name, field, float(np.percentile(field.ravel()[::97], 100 - share))))

    print("| Input | Backend | To sparse ms | GB/s | OpenVDB | Faster | To dense GB/s |")
    print("|---|---|" + "--:|" * 5)
    backends = ["Auto"]
    for name, field, lowest in cases:
        print_to_sparse(name, np.where(field >= lowest, field, 0), backends, python)
        backends = ["CPU"] if support.why_no_gpu() else ["CPU", "GPU"]  # the first is without it

    print("\n| Input | To sparse and extract, ms | Threshold ms | Faster |\n|---|--:|--:|--:|")
    for name, field, lowest in cases:
        if field.size < 10**8:  # beyond that, Threshold takes minutes
            print_extraction(name, field, lowest)

    print()
    print_row("Points", "Blocks", *[f"{backend} ms" for backend in backends], "NumPy ms")
    print("|---|" + "--:|" * (2 + len(backends)))
    random = np.random.default_rng(1)
    scattered = random.uniform(100, 99_900, (10**7, 3)).astype(np.float32)
    clustered = scattered[random.integers(1000, size=10**7)]
    clustered += 5 * random.standard_normal(clustered.shape, np.float32)
    print_binning("10M in 1000 clusters, 100000 a side", clustered, backends)
    print_binning("10M scattered, 100000 a side", scattered, backends)


if __name__ == "__main__":
    main()
