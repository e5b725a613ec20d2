"""Opens each file on its own, with all its arrays. As a series, ParaView's readers would give every
step the grid of the first, and hide steps that have the same time."""

import contextlib
import math
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from paraview import servermanager, simple
from vtkmodules.vtkCommonCore import vtkAbstractArray
from vtkmodules.vtkCommonDataModel import vtkImageData

from . import messages
from .messages import ArchiveError

NETCDF_ENDINGS = (".nc", ".nc4", ".cdf")
HEADER_ENDINGS = (".mhd", ".mha", ".nhdr", ".nrrd")
LONGEST_HEADER = 1 << 16


def has_reader(path: Path) -> bool:
    factory = servermanager.vtkSMProxyManager.GetProxyManager().GetReaderFactory()
    factory.UpdateAvailableReaders()
    return bool(factory.CanReadFile(str(path), servermanager.ActiveConnection.Session))


def start_of(path: Path, count: int) -> str:
    with path.open("rb") as file:
        return file.read(count).decode(errors="surrogateescape")


def require_raw_values(path: Path, reader: Any) -> None:
    """ParaView makes up the values that a MetaImage file lacks, and waits forever for NRRD's."""
    text = start_of(path, LONGEST_HEADER)
    end = re.search(r"(?m)^ElementDataFile.*\n|\n\r?\n|\Z", text)
    header = text[: end.end()] if end else text
    name = re.search(r"(?m)^(?:ElementDataFile *=|data ?file:) *(?!LOCAL)(\S.*?)\s*$", header)
    values = path.parent / name[1] if name else path
    algorithm = reader.GetClientSideObject()
    information = algorithm.GetOutputInformation(0)
    extent = information.Get(algorithm.GetExecutive().WHOLE_EXTENT())
    needed = (
        math.prod(last - first + 1 for first, last in zip(extent[::2], extent[1::2], strict=True))
        * vtkImageData.GetNumberOfScalarComponents(information)
        * vtkAbstractArray.GetDataTypeSize(vtkImageData.GetScalarType(information))
    )
    if re.search(r"(?mi)^(CompressedData *= *T|BinaryData *= *F|encoding: *(?!raw)\S)", header):
        stated = re.search(r"(?m)^CompressedDataSize *= *(\d+)", header)
        needed = int(stated[1]) if stated else 0
    if values.is_file() and values.stat().st_size < needed + (0 if name else len(header)):
        raise ArchiveError(f"'{values}' is cut short. Its header asks for {needed} bytes of values")


class Readers:
    """Keeps the last file open, and has a copy of it in `folder` if it is classic NetCDF."""

    def __init__(self, folder: Path, variables: list[str] | None, ignores_times: bool) -> None:
        self.unselected: set[str] = set()
        self._folder, self._variables, self._ignores_times = folder, variables, ignores_times
        self._time_units = ""
        self._reader: Any = None
        self._opened: tuple[Path, bool] | None = None
        self._copy: Path | None = None

    @contextlib.contextmanager
    def open(self, path: Path, needs_values: bool = True) -> Iterator[Any]:
        """Each ArchiveError in the block gets the file's name."""
        try:
            if self._opened not in ((path, True), (path, needs_values)):
                self._close()
                self._reader = self._new_reader(path, needs_values)
                self._opened = path, needs_values or not self._copy
            yield self._reader
        except ArchiveError as error:
            cause = str(error).replace(str(self._copy), str(path)) if self._copy else str(error)
            raise ArchiveError(cause if f"'{path}'" in cause else f"'{path}': {cause}") from error

    def _close(self) -> None:
        if self._reader:
            simple.Delete(self._reader)
        if self._copy:
            self._copy.unlink()
        self._reader = self._opened = self._copy = None

    def _new_reader(self, path: Path, needs_values: bool) -> Any:
        # ParaView's NetCDF reader takes the fill values of integers for data, and int8 for uint8.
        if path.suffix.lower() in NETCDF_ENDINGS:
            reader = simple.H5ZFPReader(FileName=[str(self._as_netcdf4(path, needs_values))])
        elif has_reader(path):
            reader = simple.OpenDataFile(str(path))
        else:
            raise ArchiveError(f"ParaView has no reader for '{path}'")
        if reader.GetXMLName() == "H5ZFPReader":
            self._set_up(reader)
        elif self._variables:
            raise ArchiveError("--variables is only for NetCDF, and for HDF5 with ZFP")
        else:
            for name in reader.ListProperties():
                if isinstance(reader.GetProperty(name), servermanager.ArraySelectionProperty):
                    reader.GetProperty(name).SelectAll()
            reader.UpdatePipelineInformation()
        messages.check()
        if path.suffix.lower() in HEADER_ENDINGS:
            require_raw_values(path, reader)
        return reader

    def _as_netcdf4(self, path: Path, needs_values: bool) -> Path:
        if start_of(path, 3) != "CDF":
            return path
        self._copy = self._folder / path.name
        # The library would take a relative path with a colon for a URL.
        command = ["volumekernels-copy-netcdf", str(path.resolve()), str(self._copy)]
        run = subprocess.run(
            command + ["--outline"] * (not needs_values), capture_output=True, text=True
        )
        if run.returncode:
            raise ArchiveError(run.stderr.strip() or "it is damaged")
        return self._copy

    def _set_up(self, reader: Any) -> None:
        """All files count their times as the first one does."""
        algorithm = reader.GetClientSideObject().GetReader()
        reader.TimeUnits = "" if self._ignores_times else self._time_units
        if self._variables:
            reader.PointArrayStatus = self._variables
        reader.UpdatePipelineInformation()
        if problem := algorithm.GetOutlineError():
            raise ArchiveError(problem)
        if unknown := set(self._variables or []) - set(reader.PointArrayStatus.Available):
            raise ArchiveError(f"it has no variable {', '.join(sorted(unknown))}")
        self._time_units = self._time_units or algorithm.GetUnitsOfTimes()
        self.unselected.update(algorithm.GetUnselectedDatasets())
