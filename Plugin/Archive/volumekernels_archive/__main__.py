"""Writes the archive beside its place, checks it, and only then gives it its name."""

import argparse
import contextlib
import os
import re
import signal
import sys
import tempfile
import traceback
from pathlib import Path
from typing import Any

import vtkVolumeKernels
from paraview import simple
from vtkmodules.vtkCommonCore import vtkStringArray

from volumekernels_archive import checking, inputs, messages, options, table
from volumekernels_archive.messages import ArchiveError, say, with_progress
from volumekernels_archive.readers import Readers
from volumekernels_archive.steps import Step, steps_of

# The report's errors are measured in another order of operations.
SLACK = 1 + 1e-6

Reports = list[dict[checking.Key, table.Row]]


def labelled(data: Any, step: Step, names_file: bool) -> Any:
    """Returns a shallow copy with the step's time."""
    copy = data.NewInstance()
    copy.ShallowCopy(data)
    fields = copy.GetFieldData()
    if step.time is not None:
        copy.GetInformation().Set(copy.DATA_TIME_STEP(), step.time)
    if not step.keeps_units:
        fields.RemoveArray("time_units")
        fields.RemoveArray("time_calendar")
    if names_file and not fields.HasArray("SourceFile"):
        name = vtkStringArray()
        name.SetName("SourceFile")
        name.InsertNextValue(os.fsencode(step.path.name))
        fields.AddArray(name)
    return copy


def write(
    draft: Path, readers: Readers, steps: list[Step], settings: dict[str, Any], is_quiet: bool
) -> Reports:
    writer = vtkVolumeKernels.vtkVKH5Writer()
    writer.SetFileName(str(draft))
    writer.SetAppend(len(steps) > 1)
    names_files = len({step.path for step in steps}) > 1
    reports = []
    for step in with_progress("Compressing step", steps, is_quiet):
        with readers.open(step.path) as reader:
            compressed = simple.ZFPCompress(Input=reader, **settings)
            reports.append(table.rows_in(checking.output_of(compressed, step.own_time, 1)))
            data = compressed.GetClientSideObject().GetOutputDataObject(0)
            if not data.GetNumberOfElements(0):
                raise ArchiveError(f"step {len(reports)} of the input is empty")
            writer.SetInputData(labelled(data, step, names_files))
            writer.Write()
            messages.check()
            simple.Delete(compressed)
    return reports


def check(
    draft: Path, readers: Readers, steps: list[Step], reports: Reports, is_quiet: bool
) -> None:
    archive = simple.VKH5Reader(FileName=[str(draft)])
    if len(steps) > 1 and list(archive.TimestepValues) != [step.time for step in steps]:
        raise ArchiveError("the archive has other times than the input")
    for step, report in zip(with_progress("Checking step", steps, is_quiet), reports, strict=True):
        with readers.open(step.path) as reader:
            for key, error in checking.errors_at(step, reader, archive).items():
                if not error <= SLACK * report.get(key, table.Row()).error:
                    at = "" if step.own_time is None else f" at the time {step.own_time}"
                    raise ArchiveError(
                        f"'{key[0]}'{at} differs from the input by {error:g}, which is more than"
                        " was measured when it was compressed. Has the input changed since?"
                    )
    simple.Delete(archive)


def folder_beside(output: Path) -> tempfile.TemporaryDirectory[str]:
    try:
        return tempfile.TemporaryDirectory(".part", ".VolumeKernels-", output.resolve().parent)
    except OSError as error:
        raise ArchiveError(f"cannot write into '{output.parent}': {error.strerror}") from error


def archive(given: argparse.Namespace, settings: dict[str, Any]) -> None:
    output: Path = given.output
    left_out: list[str] = []
    listed = inputs.files_of(given.inputs, output, left_out)
    if output.exists() and not (given.force and output.is_file()):
        raise ArchiveError(f"'{output}' exists. --force replaces a file")
    if len(listed) > 1 and not given.quiet:
        say(f"{len(listed)} files, from {listed[0][0].name} to {listed[-1][0].name}")
    with folder_beside(output) as folder:
        draft = Path(folder) / output.name
        readers = Readers(Path(folder), given.variables, given.number_steps)
        steps = steps_of(listed, readers, given.number_steps, given.quiet)
        reports = write(draft, readers, steps, settings, given.quiet)
        check(draft, readers, steps, reports, given.quiet)
        draft.replace(output.resolve())
    raw = sum(row.raw_bytes for report in reports for row in report.values())
    say(table.text_of(reports), is_result=True)
    say(
        f"\n{output}: {len(steps)} step{'s' * (len(steps) > 1)}, {table.in_units(raw)} of values in"
        f" {table.in_units(output.stat().st_size)}. Every value was read back and checked.",
        is_result=True,
    )
    if readers.unselected:
        left_out.append(
            f"{', '.join(sorted(readers.unselected))}. --variables chooses another grid"
        )
    for part in left_out:
        say(f"Left out: {part}.", is_result=True)


def main() -> int:
    with contextlib.redirect_stdout(sys.__stdout__), contextlib.redirect_stderr(sys.__stderr__):
        given, settings = options.parse(sys.argv[1:])
        messages.capture()
        for number in (signal.SIGINT, signal.SIGTERM):  # The draft is then removed.
            signal.signal(number, signal.default_int_handler)
        try:
            archive(given, settings)
        except (ArchiveError, OSError, KeyboardInterrupt) as error:
            cause = re.sub(r"\.VolumeKernels-\w+\.part/", "", str(error)).rstrip(".") or "Stopped"
            say(f"volumekernels-archive: {cause}. Nothing was written.")
            return 1
        except Exception:
            say(traceback.format_exc())  # pvpython would print it into the captured window.
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
