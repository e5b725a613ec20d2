"""Prints progress, and turns VTK's errors, which raise nothing in Python, into exceptions."""

import re
import sys
import time
from collections.abc import Iterator, Sequence
from typing import TypeVar

from vtkmodules.vtkCommonCore import vtkLogger, vtkOutputWindow, vtkStringOutputWindow

# The kind of a message, its place in VTK's source, and the object that sent it.
HEADING = re.compile(
    r"^(ERROR|(?:Generic )?Warning): In .*\n(?:\w+ \(0x[0-9a-f]+\): )?", re.MULTILINE
)


class ArchiveError(Exception):
    """The archive cannot be made. The text is for the user."""


Item = TypeVar("Item")
said: set[str] = set()  # Each file is opened several times.


def capture() -> None:
    vtkLogger.SetStderrVerbosity(vtkLogger.VERBOSITY_OFF)
    vtkOutputWindow.SetInstance(vtkStringOutputWindow())


def check() -> None:
    """Prints the new warnings since the last call, and raises the first error."""
    _, *parts = HEADING.split(vtkOutputWindow.GetInstance().GetOutput())
    capture()
    for kind, text in zip(parts[::2], map(str.strip, parts[1::2]), strict=True):
        # The reader of .vtk files only warns of one that is cut short.
        if kind == "ERROR" or text.startswith("Error"):
            raise ArchiveError(text)
        if text not in said:
            said.add(text)
            say(f"Warning: {text}")


def say(text: str, is_result: bool = False) -> None:
    """pvpython sends sys.stdout and sys.stderr through VTK's output window, which is captured."""
    print(text, file=sys.__stdout__ if is_result else sys.__stderr__, flush=True)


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
