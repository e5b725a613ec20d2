"""Measures how close and how quick the estimates are. See docs/panel.md."""

import argparse
import math
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from paraview import simple
from through_pvpython import Values, median_seconds, turbulence

sys.path.append(str(Path(__file__).resolve().parents[1] / "Pipeline"))
import estimates
import support


def enlarged(reader: Any) -> Any:
    """Its arrays mirrored to 16 million entries or more, so that a sample is a small part."""
    data = support.output(reader)
    on_cells = data.GetPointData().GetNumberOfArrays() == 0
    shape = support.shape_of(data, on_cells)
    copies = math.ceil((2**24 / math.prod(shape)) ** (1 / sum(length > 1 for length in shape)))
    padding = [(0, (copies - 1) * length * (length > 1)) for length in shape] + [(0, 0)]
    attributes = data.GetAttributes(int(on_cells))
    arrays = {
        array.GetName(): np.pad(
            support.vtk_to_numpy(array).reshape(*shape, -1), padding, "symmetric"
        )
        for array in map(attributes.GetArray, range(attributes.GetNumberOfArrays()))
    }
    return support.source(support.grid(next(iter(arrays.values())).shape, points=arrays))


def print_misses(name: str, source: Any) -> None:
    """The largest for any array and setting."""
    pairs = [rows for _, *rows in estimates.pairs(source)]
    size = max((a["CompressedBytes"] / b["CompressedBytes"] - 1 for a, b in pairs), key=abs)
    lossy = [(a, b) for a, b in pairs if a["MaxError"] * b["MaxError"] > 0]
    psnr = max((a["PSNR"] - b["PSNR"] for a, b in lossy), key=abs, default=0)
    error = min((a["MaxError"] / b["MaxError"] for a, b in lossy), default=1)
    print(f"| {name} | {size:+.1%} | {psnr:+.1f} dB | {error:.2f} |", flush=True)


def seconds_for(kind: Callable[..., Any], source: Any) -> float:
    """As for new data, of which there is no sample yet."""

    def estimate() -> None:
        proxy.GetClientSideObject().GetInputDataObject(0, 0).Modified()
        proxy.SMProxy.MarkDirty(proxy.SMProxy)
        proxy.GetClientSideObject().Modified()
        proxy.UpdatePipeline()

    proxy = kind(Input=source, Backend="CPU")
    proxy.UpdatePipeline()
    return median_seconds(estimate, 9)


def seconds_for_another_bound(source: Any) -> float:
    def estimate() -> None:
        proxy.ErrorBound *= 1.01
        proxy.UpdatePipeline()

    proxy = simple.ZFPCompressEstimate(Input=source, Backend="CPU")
    proxy.UpdatePipeline()
    return median_seconds(estimate, 9)


def print_times(name: str, values: Values) -> None:
    source = support.source(support.image(values))
    seconds = (
        seconds_for(simple.ZFPCompressEstimate, source),
        seconds_for_another_bound(source),
        seconds_for(simple.ToSparseBlocksEstimate, source),
    )
    print(f"| {name} |", " | ".join(f"{1e3 * each:.0f}" for each in seconds), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", help="of real volumes, as for the tests")
    folder = parser.parse_args().folder
    support.capture_messages()
    dense = turbulence((512, 512, 512, 1), np.float32)
    volumes = {"512^3, turbulent": dense, "512^3, 98% zero": np.where(dense > 2, dense, 0)}

    print("| Input | First estimate, ms | Another parameter, ms | Block sizes, ms |")
    for name, values in volumes.items():
        print_times(name, values)
    print("\n| Input | Size | PSNR | Max error, estimated over real |")
    for name, reader in estimates.readers(folder) if folder else ():
        print_misses(name, reader)
        large = enlarged(reader)
        print_misses(f"{name}, enlarged", large)
        simple.Delete(large)
    for name, values in volumes.items():
        print_misses(name, support.source(support.image(values)))


if __name__ == "__main__":
    main()
