"""Turns VTK's errors, which raise nothing in Python, into exceptions."""

import re
import sys

from vtkmodules.vtkCommonCore import vtkLogger, vtkOutputWindow, vtkStringOutputWindow

# The kind of a message, its place in VTK's source, and the object that sent it.
HEADING = re.compile(
    r"^(ERROR|(?:Generic )?Warning): In .*\n(?:\w+ \(0x[0-9a-f]+\): )?", re.MULTILINE
)


class ArchiveError(Exception):
    """The archive cannot be made. The text is for the user."""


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
