"""Opens a file, with the journal that a killed run may have left at its end."""

import io
import os
import struct
import zlib
from pathlib import Path
from typing import Any

import h5py

from ._nodes import FormatError, Node, blaming, child, has, number

LATEST_VERSION = 2
_TRAILER = struct.Struct("<QI8s")
_CHANGE = struct.Struct("<QQ")


def open_file(path: str | os.PathLike[str]) -> Any:
    """Returns an h5py.File for reading, which has every step that a killed run had finished."""
    path = os.fspath(path)
    changes = _journal_of(path)
    try:
        file = _JournaledFile(path, changes) if changes else h5py.File(path, "r")
    except OSError as error:
        if error.errno:
            raise
        raise FormatError(f"'{path}' cannot be read as HDF5: {error}") from error
    try:
        require_version(file)
    except FormatError:
        file.close()
        raise
    return file


def require_version(file: Node) -> None:
    with blaming(file):
        if not has(file, "VTKHDF") or "VolumeKernelsVersion" not in child(file, "VTKHDF").attrs:
            raise FormatError(f"'{file.filename}' is HDF5, but VolumeKernels did not write it")
        version = number(child(file, "VTKHDF"), "VolumeKernelsVersion")
    if version > LATEST_VERSION:
        raise FormatError(
            f"'{file.filename}' has version {version} of the format, and this package reads up to "
            f"version {LATEST_VERSION}. Install a later volumekernels"
        )


def _journal_of(path: str) -> list[tuple[int, bytes]]:
    """Returns the changes' places and bytes. A journal that is not whole was never applied."""
    with Path(path).open("rb") as file:
        end = file.seek(0, os.SEEK_END) - _TRAILER.size
        if end < 0:
            return []
        file.seek(end)
        length, checksum, letters = _TRAILER.unpack(file.read(_TRAILER.size))
        if letters != b"VKH5REDO" or length > end:
            return []
        file.seek(end - length)
        journal = file.read(length)
    if zlib.crc32(journal) != checksum:
        return []
    changes, first = [], 0
    while first + _CHANGE.size <= length:
        place, count = _CHANGE.unpack_from(journal, first)
        first += _CHANGE.size + count
        changes.append((place, journal[first - count : first]))
    if first != length:
        raise FormatError(f"'{path}' cannot be read: its journal is malformed")
    return changes


class _Overlay(io.FileIO):
    """The bytes of a file as they are after some changes."""

    def __init__(self, path: str, changes: list[tuple[int, bytes]]) -> None:
        super().__init__(path)
        self._changes = changes

    def __repr__(self) -> str:
        return str(self.name)  # h5py takes this for the file's name.

    def readinto(self, buffer: Any) -> int:
        start, into = self.tell(), memoryview(buffer).cast("B")
        count = 0
        while more := super().readinto(into[count:]):
            count += more
        for place, new in self._changes:
            low, high = max(place, start), min(place + len(new), start + count)
            if low < high:
                into[low - start : high - start] = new[low - place : high - place]
        return count


class _JournaledFile(h5py.File):
    def __init__(self, path: str, changes: list[tuple[int, bytes]]) -> None:
        self._overlay = _Overlay(path, changes)
        super().__init__(self._overlay, "r")

    def close(self) -> None:
        super().close()
        self._overlay.close()
