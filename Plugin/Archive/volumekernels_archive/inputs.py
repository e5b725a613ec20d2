"""Finds the files of a series, and opens them with all their arrays. What the archive will lack is
added to the list `left_out`."""

import importlib
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from paraview import servermanager, simple

from . import messages
from .messages import ArchiveError

# A file with one of these endings lists others, which are then no series of their own.
INDEX_ENDINGS = (
    (".pvd", ".series"),
    (".pvti", ".pvtr", ".pvts", ".vtm", ".vtpd", ".vtpc", ".vthb"),
    (".mhd", ".nhdr", ".xmf", ".xdmf"),
)
NO_VOLUME_ENDINGS = (".csv", ".json", ".log", ".png", ".txt")
NUMBER = re.compile(r"(\d+)(?:\.(\d+))?")
NETCDF_ENDINGS = (".nc", ".nc4", ".cdf")


def in_natural_order(paths: list[Path]) -> list[Path]:
    """Puts step_2 before step_10, and step_0.25 before step_0.5."""

    def padded(number: re.Match[str]) -> str:
        return number[1].zfill(30) + (number[2] or "").ljust(30, "0")

    return sorted(paths, key=lambda path: NUMBER.sub(padded, str(path)))


def has_reader(path: Path) -> bool:
    factory = servermanager.vtkSMProxyManager.GetProxyManager().GetReaderFactory()
    factory.UpdateAvailableReaders()
    return bool(factory.CanReadFile(str(path), servermanager.ActiveConnection.Session))


def holds_zfp(path: Path) -> bool:
    return bool(importlib.import_module("vtkVolumeKernels").vtkH5ZFPReader().CanReadFile(str(path)))


def series_in(folder: Path, output: Path, left_out: list[str]) -> list[Path]:
    """Returns the files whose names differ only in their numbers."""
    series = defaultdict(list)
    for path in in_natural_order(list(folder.iterdir())):
        if path.is_file() and not path.name.startswith(".") and path.resolve() != output.resolve():
            series[NUMBER.sub("*", path.stem) + path.suffix].append(path)
    for endings in INDEX_ENDINGS:
        if indices := [name for name in series if name.lower().endswith(endings)]:
            names = indices
            break
    else:
        names = [
            name
            for name, paths in series.items()
            if not name.lower().endswith(NO_VOLUME_ENDINGS) and any(map(has_reader, paths))
        ]
        left_out += [f"{folder / name}, which is no volume" for name in series if name not in names]
    if len(names) != 1:
        raise ArchiveError(
            f"'{folder}' holds several series: {', '.join(names)}. Name the files of one"
            if names
            else f"'{folder}' holds no file that ParaView opens"
        )
    return series[names[0]]


def files_of(inputs: list[Path], output: Path, left_out: list[str]) -> list[Path]:
    paths = [
        path
        for given in inputs
        for path in (series_in(given, output, left_out) if given.is_dir() else [given])
    ]
    for path in paths:
        if not path.is_file():
            raise ArchiveError(f"'{path}' is no file")
        if output.exists() and path.samefile(output):
            raise ArchiveError(f"'{output}' is an input too. Choose another output")
    return in_natural_order(paths)


def open_netcdf(names: list[str], dimensions: str | None, left_out: list[str]) -> Any:
    """ParaView's defaults would bend the grid into a sphere, and take fill values for data."""
    reader = simple.NetCDFReader(FileName=names, SphericalCoordinates=0, ReplaceFillValueWithNan=1)
    messages.check()
    available = list(dict.fromkeys(reader.Dimensions.Available))
    if dimensions is None:
        volumes = [each for each in available if each.count(",") < 3]
        dimensions = max(volumes, key=lambda each: each.count(","), default="")
    if dimensions not in available:
        raise ArchiveError(f"'{names[0]}' has variables on {', '.join(available) or 'no grid'}")
    reader.Dimensions = dimensions
    reader.UpdatePipelineInformation()
    if reader.GetClientSideObject().GetOutputDataObject(0).IsA("vtkImageData"):
        reader.OutputType = "Rectilinear"  # An image would only approximate the coordinates.
    for other in available:
        if other != dimensions and "," in other:
            left_out.append(f"the variables on {other}. --dimensions chooses them")
    return reader


def open_series(paths: list[Path], dimensions: str | None, left_out: list[str]) -> Any:
    names = list(map(str, paths))
    if paths[0].suffix.lower() in NETCDF_ENDINGS and not holds_zfp(paths[0]):
        reader = open_netcdf(names, dimensions, left_out)
    elif has_reader(paths[0]):
        reader = simple.OpenDataFile(names)
    else:
        raise ArchiveError(f"ParaView has no reader for '{paths[0]}'")
    for name in reader.ListProperties():
        if isinstance(reader.GetProperty(name), servermanager.ArraySelectionProperty):
            reader.GetProperty(name).SelectAll()
    reader.UpdatePipelineInformation()
    messages.check()
    if len(paths) > max(len(times_of(reader)), 1):
        raise ArchiveError(
            f"ParaView shows fewer steps than there are files ({len(paths)}), as it does if files"
            " have the same time, or if their reader takes only one. List them in a .series file"
        )
    return reader


def times_of(reader: Any) -> list[float]:
    times = getattr(reader, "TimestepValues", [])
    return [times] if isinstance(times, float) else list(times)
