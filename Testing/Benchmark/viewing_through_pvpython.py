"""Times the ways to look at a compressed volume, beside their stock peers. See docs/viewing.md."""

import argparse
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from through_pvpython import Values, source_of, time_filter, turbulence
from vtkmodules.vtkCommonCore import vtkSMPTools

sys.path.append(str(Path(__file__).resolve().parents[1] / "Pipeline"))
import downsampling
import support
from support import simple


@dataclass
class Row:
    """`own` takes an input and a back end. `is_right` takes its output and the decoded values."""

    work: str
    peer_name: str
    peer: Callable[[Any], Any]
    own: Callable[[Any, str], Any]
    is_right: Callable[[Any, Values], bool]


def downsampling_row(factor: int, operation: str) -> Row:
    def peer(data: Any) -> Any:
        rates = {f"SampleRate{axis}": 8 for axis in "IJK"}
        return simple.ExtractSubset(Input=data, VOI=support.output(data).GetExtent(), **rates)

    def is_right(grid: Any, values: Values) -> bool:
        expected = downsampling.expected(values[-2 * factor :], factor, operation)[0]
        found = downsampling.cases.values_of(grid, name="v")[-2:]
        return bool(np.allclose(found, expected, 1e-6, 1e-6))

    return Row(
        f"{operation} of {factor}^3",
        "Extract Subset, every eighth value",
        peer,
        lambda data, backend: downsampling.downsample(data, factor, operation, Backend=backend),
        is_right,
    )


ROWS = [
    downsampling_row(4, "Mean"),
    downsampling_row(8, "Mean"),
    downsampling_row(8, "Max"),
    downsampling_row(8, "Sample"),
]


def print_row(row: Row, plain: Any, compressed: Any, decoded: Values, backends: list[str]) -> None:
    peer = row.peer(plain)
    peer_seconds = time_filter(peer, 3)
    simple.Delete(peer)
    cells = [row.work, row.peer_name, f"{1e3 * peer_seconds:.0f}"]
    for backend in backends:
        proxy = row.own(compressed, backend)
        seconds = time_filter(proxy, 5)
        if not row.is_right(support.output(proxy), decoded):
            sys.exit(f"wrong result: {row.work}, {backend}")
        cells.append(f"{1e3 * seconds:.1f} ({peer_seconds / seconds:.1f}x)")
        simple.Delete(proxy)
    print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--size", type=int, default=1024, help="values on each axis, a multiple of 8"
    )
    parser.add_argument("--bound", type=float, default=1e-3, help="relative to the range")
    options = parser.parse_args()
    support.capture_messages()
    plain = source_of(support.image(turbulence((*[options.size] * 3, 1), np.float32)))
    compressed = support.compress_by_default(
        plain, ErrorBound=options.bound, ProtectSmallValues=0, Backend="Auto"
    )
    expanded = support.decompress(compressed, Backend="Auto")
    decoded = downsampling.cases.result_of(expanded, name="v")
    vtkSMPTools().SetBackend("STDThread")
    backends = ["CPU"] if support.why_no_gpu() else ["Auto", "CPU", "GPU"]
    stored = support.report(compressed)[0]["CompressedBytes"]
    print(f"{options.size}^3 float32, compressed to {stored >> 20} MiB\n")
    print("| Work | Stock peer, on plain input | Peer ms |", *[f"{each} ms |" for each in backends])
    print("|---|---|" + "--:|" * (1 + len(backends)))
    for row in ROWS:
        print_row(row, plain, compressed, decoded, backends)


if __name__ == "__main__":
    main()
