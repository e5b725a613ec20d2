"""Plots error against size for the first array of a volume, beside libzfp, SZ3 and SPERR."""

import argparse
from pathlib import Path
from typing import Any

import peer_codecs
from matplotlib.figure import Figure
from paraview import servermanager, simple
from vtkmodules.util.numpy_support import vtk_to_numpy

SHARES = [10 ** (-step / 2) for step in range(3, 12)]


def measure(volume: Any, **properties: Any) -> dict[str, float]:
    compressed = simple.ZFPCompress(Input=volume, LossyIntegers=1, Relative=0, **properties)
    table = servermanager.Fetch(compressed, idx=1)
    simple.Delete(compressed)
    names = ("BitsPerValue", "MaxError", "RMSError")
    return {name: table.GetColumnByName(name).GetValue(0) for name in names}


def first_array_of(volume: Any) -> Any:
    """Returns its values with the axes z, y, x and component."""
    volume.UpdatePipeline()
    grid = volume.GetClientSideObject().GetOutputDataObject(0)
    on_cells = grid.GetPointData().GetNumberOfArrays() == 0
    extent = grid.GetExtent()
    shape = [max(extent[axis + 1] - extent[axis] + 1 - on_cells, 1) for axis in (4, 2, 0)]
    return vtk_to_numpy(grid.GetAttributes(int(on_cells)).GetArray(0)).reshape(*shape, -1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", help="a volume (default: a generated one)")
    parser.add_argument("--picture", type=Path, default=Path("rate-distortion.png"))
    parser.add_argument("--peers", metavar="PYTHON", help="a Python with hdf5plugin")
    arguments = parser.parse_args()
    volume = simple.OpenDataFile(arguments.file) if arguments.file else simple.Wavelet()
    values = first_array_of(volume)
    if arguments.peers and (values.dtype.kind != "f" or values.shape[-1] > 1):
        parser.error("--peers needs a floating array with one component")
    span = float(values.max()) - float(values.min())
    bounds = [share * span for share in SHARES]

    settings: dict[str, list[dict[str, float]]] = {
        "Error Bound": [{"ErrorBound": bound} for bound in bounds],
        "Fixed Accuracy": [{"Tolerance": 4 * bound} for bound in bounds],
        "Fixed Precision": [{"Precision": planes} for planes in range(6, 22, 2)],
        "Fixed Rate": [{"Rate": rate} for rate in (1, 2, 4, 6, 8, 10, 12, 14)],
    }
    curves = {
        mode: [measure(volume, Mode=mode, **setting) for setting in sweep]
        for mode, sweep in settings.items()
    }
    for codec in peer_codecs.CODECS if arguments.peers else ():
        # libzfp's errors lie far below its tolerance.
        asked = [4 * bound for bound in bounds] if codec == "libzfp" else bounds
        curves[codec] = peer_codecs.measure(arguments.peers, codec, values, asked)

    figure = Figure(figsize=(9, 4), layout="constrained")
    plots: Any = figure.subplots(1, 2)
    for plot, column, name in zip(plots, ("MaxError", "RMSError"), ("Largest", "RMS"), strict=True):
        for label, rows in curves.items():
            plot.semilogy(
                [row["BitsPerValue"] for row in rows],
                [row[column] / span for row in rows],
                "x--" if label in peer_codecs.CODECS else ".-",
                linewidth=2.5 if label == "Error Bound" else 1,
                label=label,
            )
        plot.set(xlabel="Bits per value", ylabel=f"{name} error / range")
        plot.grid(alpha=0.3)
    plots[0].legend()
    figure.savefig(arguments.picture, dpi=100)
    print(f"Saved {arguments.picture}")


if __name__ == "__main__":
    main()
