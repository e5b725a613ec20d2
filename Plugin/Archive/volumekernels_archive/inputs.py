"""Finds the files of a series. What the archive will lack is added to the list `left_out`."""

import json
import re
from collections import defaultdict
from pathlib import Path
from xml.etree import ElementTree

from .messages import ArchiveError
from .readers import has_reader

# A file with one of these endings lists others, which are then no series of their own.
INDEX_ENDINGS = (
    (".pvd", ".series"),
    (".pvti", ".pvtr", ".pvts", ".vtm", ".vtpd", ".vtpc", ".vthb"),
    (".mhd", ".nhdr", ".xmf", ".xdmf"),
)
NO_VOLUME_ENDINGS = (".csv", ".json", ".log", ".png", ".txt")
NUMBER = re.compile(r"(\d+)(?:\.(\d+))?")

Listed = tuple[Path, float | None]  # a file, and the time that a list of files gives it


def in_natural_order(paths: list[Path]) -> list[Path]:
    """Puts step_2 before step_10, and step_0.25 before step_0.5."""

    def padded(number: re.Match[str]) -> str:
        return number[1].zfill(30) + (number[2] or "").ljust(30, "0")

    return sorted(paths, key=lambda path: NUMBER.sub(padded, str(path)))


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


def listed_in(path: Path) -> list[Listed]:
    """Returns the files of a .series or .pvd file that has one for each step, and else the file."""
    entries = []
    try:
        if path.suffix.lower() == ".series":
            entries = [
                (each["name"], each["time"]) for each in json.loads(path.read_bytes())["files"]
            ]
        elif path.suffix.lower() == ".pvd":
            datasets = ElementTree.parse(path).iter("DataSet")
            entries = [(each.attrib["file"], each.get("timestep")) for each in datasets]
            times = {time for _, time in entries}
            entries = entries if len(times - {None}) == len(entries) else []
        listed: list[Listed] = [(path.parent / name, float(time)) for name, time in entries]
    except (ValueError, LookupError, TypeError, ElementTree.ParseError) as error:
        raise ArchiveError(f"'{path}' is no list of files with their times: {error}") from error
    return listed or [(path, None)]


def files_of(inputs: list[Path], output: Path, left_out: list[str]) -> list[Listed]:
    def checked(path: Path) -> Path:
        if not path.is_file():
            raise ArchiveError(f"'{path}' is no file")
        if output.exists() and path.samefile(output):
            raise ArchiveError(f"'{output}' is an input too. Choose another output")
        return path

    paths = [
        checked(path)
        for given in inputs
        for path in (series_in(given, output, left_out) if given.is_dir() else [given])
    ]
    return [
        (checked(path), time) for each in in_natural_order(paths) for path, time in listed_in(each)
    ]
