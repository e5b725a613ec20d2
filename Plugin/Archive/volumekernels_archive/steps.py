"""Puts the steps of all files on one time axis."""

import itertools
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from .inputs import Listed
from .messages import ArchiveError, with_progress
from .readers import Readers

REMEDY = "Archive them apart, or give --number-steps"


@dataclass(frozen=True)
class Step:
    path: Path
    own_time: float | None  # in its file
    time: float | None  # in the archive
    keeps_units: bool = False  # The archive's time is the file's own.


def times_of(reader: Any) -> list[float]:
    times = getattr(reader, "TimestepValues", [])
    return [times] if isinstance(times, float) else list(times)


def steps_in(file: Listed, readers: Readers) -> list[Step]:
    path, listed_time = file
    with readers.open(path, needs_values=False) as reader:
        times = times_of(reader)
    if len(times) > 1 or (times and listed_time is None):
        return [Step(path, own, own, keeps_units=True) for own in times]
    return [Step(path, next(iter(times), None), listed_time)]


def steps_of(
    files: list[Listed], readers: Readers, are_numbered: bool, is_quiet: bool
) -> list[Step]:
    """Raises ArchiveError where one step would hide another."""
    opened = with_progress("Opening file", files, is_quiet or len(files) == 1)
    steps = [step for file in opened for step in steps_in(file, readers)]
    timed = sorted(
        (step for step in steps if step.time is not None), key=lambda step: step.time or 0
    )
    if are_numbered or (not timed and len(steps) > 1):
        return [replace(step, time=number, keeps_units=False) for number, step in enumerate(steps)]
    untimed = [step.path for step in steps if step.time is None]
    if timed and untimed:
        raise ArchiveError(f"'{timed[0].path}' has a time, but '{untimed[0]}' has none. {REMEDY}")
    for one, other in itertools.pairwise(timed):
        if one.time == other.time:
            raise ArchiveError(
                f"'{one.path}' and '{other.path}' both hold the time {one.time}. {REMEDY}"
            )
    return timed or steps
