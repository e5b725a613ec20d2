"""Compares the estimates with what the filters then give."""

from pathlib import Path

import files
import support
from paraview import simple

# From nearly lossless to the coarsest that the panel offers. Absolute ones are shares of the range.
SETTINGS = [
    *({"Mode": "Error Bound", "ErrorBound": bound} for bound in (1e-6, 1e-4, 1e-3, 1e-2, 1e-1)),
    *({"Mode": "Pointwise Bound", "ErrorBound": share} for share in (1e-4, 1e-2)),
    *({"Mode": "Fixed Rate", "Rate": rate} for rate in (1.3, 8)),
    *({"Mode": "Fixed Accuracy", "Tolerance": share} for share in (1e-4, 1e-2)),
    *({"Mode": "Fixed Precision", "Precision": planes} for planes in (8, 16)),
    {"Mode": "Lossless"},
]


def readers(folder):
    """Of each real volume, by its file's name."""
    for file in sorted(Path(folder).iterdir()):
        if file.suffix in (".nhdr", ".mhd", ".vtr", ".vtk"):
            yield file.name, simple.OpenDataFile(str(file))
    for name in files.NETCDF_DIMENSIONS if hasattr(simple, "NetCDFReader") else ():
        yield name, files.open_netcdf(name, folder)


def pairs(source, settings=SETTINGS, **properties):
    """For each setting and array: the setting, the estimated row and the measured one."""
    filters = [
        kind(Input=source, Backend="CPU", **properties)
        for kind in (simple.ZFPCompressEstimate, simple.ZFPCompress)
    ]
    rows = support.rows_of(filters[0])
    span = max(
        (row["MaxError"] / row["RelativeError"] for row in rows if row["MaxError"]), default=1
    )
    for setting in settings:
        scaled = {"Tolerance": setting["Tolerance"] * span} if "Tolerance" in setting else {}
        for proxy in filters:
            for name, value in (setting | scaled).items():
                setattr(proxy, name, value)
        for rows in zip(support.rows_of(filters[0]), support.report(filters[1]), strict=True):
            yield setting, *rows
    for proxy in filters:
        simple.Delete(proxy)
