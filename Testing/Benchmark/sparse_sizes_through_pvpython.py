"""Measures the bits that Error Bound spends on an active voxel. See docs/sparse.md."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from paraview import simple
from through_pvpython import Values

sys.path.append(str(Path(__file__).resolve().parents[1] / "Pipeline"))
import sparse_support
import support


def generated() -> Iterator[tuple[str, Values]]:
    waves = support.field((128, 128, 128))
    radius = np.linalg.norm(np.indices(waves.shape)[:3] - 63.5, axis=0)
    masks = {
        "A tenth, scattered": np.random.default_rng(0).random(waves.shape) < 0.1,
        "A shell, 3 voxels thick": np.abs(radius - 50) < 1.5,
        "A ball": radius < 50,
    }
    for name, mask in masks.items():
        yield name, np.where(mask, waves + 5, np.float32(0))
    yield "The ball, with both signs", np.where(masks["A ball"], waves, np.float32(0))


def real(folder: str) -> Iterator[tuple[str, Values]]:
    data = support.output(simple.OpenDataFile(f"{folder}/cth.vtr"))
    for name in ("Pressure", "X Velocity", "Mass for Armor Plate"):
        values = support.vtk_to_numpy(data.GetCellData().GetArray(name))
        yield f"CTH impact, {name}", values.reshape(*support.shape_of(data, True), 1)


def print_row(name: str, values: Values) -> None:
    grid = sparse_support.to_sparse(support.image(values))
    voxels = len(sparse_support.active(grid)[0])
    cells = []
    for bound, protects in ((1e-4, 1), (1e-4, 0), (1e-2, 1), (1e-2, 0)):
        (row,) = support.report(
            support.compress_by_default(grid, ErrorBound=bound, ProtectSmallValues=protects)
        )
        saved = row["RawBytes"] - row["CompressedBytes"]
        cells.append(f"{8 * (values.itemsize - saved / voxels):.1f}")
    print(f"| {name} |", " | ".join(cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", help="of real volumes, as for the tests")
    folder = parser.parse_args().folder
    print("| Active voxels | 1e-4 | Unprotected | 1e-2 | Unprotected |")
    for name, values in (*generated(), *(real(folder) if folder else ())):
        print_row(name, values)


if __name__ == "__main__":
    main()
