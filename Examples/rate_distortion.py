"""Plots error against size for each lossy mode, on the first array of a volume."""

import argparse
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from paraview import servermanager, simple


def measure(volume: Any, **properties: Any) -> dict[str, float]:
    compressed = simple.ZFPCompress(Input=volume, LossyIntegers=1, **properties)
    table = servermanager.Fetch(compressed, idx=1)
    simple.Delete(compressed)
    names = ("BitsPerValue", "MaxError", "RMSError", "Bound")
    return {name: table.GetColumnByName(name).GetValue(0) for name in names}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", help="a volume (default: a generated one)")
    parser.add_argument("--picture", type=Path, default=Path("rate-distortion.png"))
    arguments = parser.parse_args()
    volume = simple.OpenDataFile(arguments.file) if arguments.file else simple.Wavelet()

    span = measure(volume, ErrorBound=1)["Bound"]
    shares = [10 ** (-step / 2) for step in range(2, 12)]
    settings: dict[str, list[dict[str, float]]] = {
        "Error Bound": [{"ErrorBound": share} for share in shares],
        "Fixed Accuracy": [{"Tolerance": 4 * share * span} for share in shares],
        "Fixed Precision": [{"Precision": planes} for planes in range(6, 24, 2)],
        "Fixed Rate": [{"Rate": rate} for rate in (1, 2, 4, 6, 8, 10, 12, 14, 16)],
    }
    figure = Figure(figsize=(9, 3.6), layout="constrained")
    plots: Any = figure.subplots(1, 2)
    for mode, sweep in settings.items():
        rows = [measure(volume, Mode=mode, **setting) for setting in sweep]
        for plot, column in zip(plots, ("MaxError", "RMSError"), strict=True):
            plot.semilogy(
                [row["BitsPerValue"] for row in rows],
                [row[column] / span for row in rows],
                ".-",
                label=mode,
            )
    for plot, name in zip(plots, ("Largest", "RMS"), strict=True):
        plot.set(xlabel="Bits per value", ylabel=f"{name} error / range")
        plot.grid(alpha=0.3)
    plots[0].legend()
    figure.savefig(arguments.picture, dpi=100)
    print(f"Saved {arguments.picture}")


if __name__ == "__main__":
    main()
