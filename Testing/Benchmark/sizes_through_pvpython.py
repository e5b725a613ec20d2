"""Prints the default mode's size and one-core speed beside SZ3's, and beside zlib's size for
integers and for masks of the fields. See docs/modes.md."""

import argparse
import os
import sys
import time
import zlib
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
sys.path += [str(ROOT / "Examples"), str(ROOT / "Testing" / "Pipeline")]
os.environ["VOLUMEKERNELS_THREADS"] = "1"
import peer_codecs  # noqa: E402
import support  # noqa: E402

SHARES = (1e-2, 1e-3, 1e-4)
QUANTILES = (0.5, 0.9, 0.99)
REPEATS = 3
COLUMNS = "Ratio | SZ3's | Ours over SZ3's | Encode, MB/s | SZ3's | Decode, MB/s | SZ3's"
ZLIB_COLUMNS = "Ratio | zlib's | Ours over zlib's"


@dataclass
class Case:
    name: str
    dimensions: int
    share: float  # the bound's share of the range, or a mask's quantile
    figures: list[float]  # as in COLUMNS or ZLIB_COLUMNS

    @property
    def advantage(self) -> float:
        return self.figures[2]


def cpu_seconds_of(proxy: Any) -> float:
    algorithm = proxy.GetClientSideObject()
    proxy.UpdatePipeline()
    times = []
    for _ in range(REPEATS):
        algorithm.Modified()
        start = time.process_time()
        algorithm.Update()
        times.append(time.process_time() - start)
    return min(times)


def compressed(values: Any, **properties: Any) -> Any:
    volume = support.image(values.reshape((1,) * (3 - values.ndim) + values.shape + (1,)))
    return support.compress_by_default(volume, Backend="CPU", **properties)


def row_of(label: str, figures: list[float]) -> str:
    texts = [f"{each:.0f}" if each >= 100 else f"{each:#.3g}" for each in figures]
    return "| " + " | ".join([label, *texts]) + " |"


def compare_with_sz3(name: str, values: Any, python: str) -> list[Case]:
    bounds = [share * (float(values.max()) - float(values.min())) for share in SHARES]
    peers = peer_codecs.measure(python, "SZ3", values, bounds, REPEATS)
    cases = []
    for share, bound, peer in zip(SHARES, bounds, peers, strict=True):
        ours = compressed(values, Relative=0, ErrorBound=bound, LossyIntegers=1)
        (row,) = support.report(ours)
        ratio = values.nbytes / peer["CompressedBytes"]
        seconds = (
            cpu_seconds_of(ours),
            peer["EncodeSeconds"],
            cpu_seconds_of(support.decompress(ours, Backend="CPU")),
            peer["DecodeSeconds"],
        )
        speeds = [values.nbytes / 1e6 / each for each in seconds]
        cases.append(
            Case(name, values.ndim, share, [row["Ratio"], ratio, row["Ratio"] / ratio, *speeds])
        )
        print(row_of(f"{name}, {share:.0e}", cases[-1].figures), flush=True)
        support.delete_all()
    return cases


def beside_zlib(values: Any) -> list[float]:
    """Returns our ratio, zlib's, and ours over zlib's."""
    ratio = support.report(compressed(values))[0]["Ratio"]
    support.delete_all()
    peer = values.nbytes / len(zlib.compress(values.tobytes(), 6))
    return [ratio, peer, ratio / peer]


def masks_beside_zlib(name: str, values: Any) -> list[Case]:
    """Each mask marks the values above a quantile."""
    return [
        Case(name, values.ndim, quantile, beside_zlib((values > threshold).astype(np.uint8)))
        for quantile, threshold in zip(QUANTILES, np.quantile(values, QUANTILES), strict=True)
    ]


def cost_of_protection(name: str, values: Any) -> str:
    protected, bare = (
        support.report(compressed(values, ProtectSmallValues=protects))[0] for protects in (1, 0)
    )
    support.delete_all()
    growth = protected["CompressedBytes"] / bare["CompressedBytes"] - 1
    return f"| {name} | {protected['Ratio']:.3g} | {bare['Ratio']:.3g} | {growth:+.1%} |"


def print_summary(cases: list[Case]) -> None:
    print(f"\n| Geometric mean | {COLUMNS} |")
    for dimensions, share in sorted(
        {(case.dimensions, case.share) for case in cases}, reverse=True
    ):
        group = [
            case.figures for case in cases if (case.dimensions, case.share) == (dimensions, share)
        ]
        means = list(map(geometric_mean, zip(*group, strict=True)))
        print(row_of(f"{len(group)} in {dimensions}D, {share:.0e}", means))
    print(f"\nAll cases: {geometric_mean(case.advantage for case in cases):.2f}. The worst:")
    for case in sorted(cases, key=lambda case: case.advantage)[:8]:
        print(f"  {case.name}, {case.share:.0e}: {case.advantage:.2f}")


def print_masks(masks: list[Case]) -> None:
    print(f"\n| Mask | {ZLIB_COLUMNS} |")
    for mask in sorted(masks, key=lambda mask: mask.advantage):
        print(row_of(f"{mask.name} above {mask.share}", mask.figures))
    means = list(map(geometric_mean, zip(*(mask.figures for mask in masks), strict=True)))
    larger = sum(mask.advantage < 1 for mask in masks)
    print(row_of(f"Geometric mean. {larger} of {len(masks)} are larger than with zlib", means))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help=".npy files without missing values")
    parser.add_argument("--peers", metavar="PYTHON", required=True, help="a Python with hdf5plugin")
    arguments = parser.parse_args()
    cases: list[Case] = []
    integers = []
    defaults = []
    masks: list[Case] = []
    print(f"| Volume | {COLUMNS} |")
    for file in arguments.files:
        values = np.ascontiguousarray(np.squeeze(np.load(file)))
        if values.dtype.kind == "f":
            cases += compare_with_sz3(file.stem, values, arguments.peers)
            defaults.append(cost_of_protection(file.stem, values))
            masks += masks_beside_zlib(file.stem, values)
        else:
            integers.append(row_of(f"{file.stem}, {values.dtype}", beside_zlib(values)))
    if cases:
        print_summary(cases)
        print("\n| Volume | Default | ProtectSmallValues=0 | Size |", *defaults, sep="\n")
        print_masks(masks)
    if integers:
        print(f"\n| Volume | {ZLIB_COLUMNS} |", *integers, sep="\n")


if __name__ == "__main__":
    main()
