"""Puts the steps of all files on one time axis."""

import itertools
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from .inputs import Listed
from .messages import ArchiveError, say
from .readers import Readers

Item = TypeVar("Item")
REMEDY = "Archive them apart, or give --number-steps"


@dataclass(frozen=True)
class Step:
    path: Path
    own_time: float | None  # in its file
    time: float | None  # in the archive
    keeps_units: bool = False  # The archive's time is the file's own.


def with_progress(work: str, items: Sequence[Item], is_quiet: bool) -> Iterator[Item]:
    """Prints at most a line a second."""
    start, shown = time.monotonic(), -1
    for done, item in enumerate(items):
        seconds = time.monotonic() - start
        if int(seconds) > shown and not is_quiet:
            left = f", {seconds / done * (len(items) - done):.0f} s to go" if done else ""
            say(f"{work} {done + 1} of {len(items)}{left}")
            shown = int(seconds)
        yield item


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
    for step in steps if timed else []:
        if step.time is None:
            raise ArchiveError(
                f"'{timed[0].path}' has a time, but '{step.path}' has none. {REMEDY}"
            )
    for one, other in itertools.pairwise(timed):
        if one.time == other.time:
            raise ArchiveError(
                f"'{one.path}' and '{other.path}' both hold the time {one.time}. {REMEDY}"
            )
    return timed or steps
