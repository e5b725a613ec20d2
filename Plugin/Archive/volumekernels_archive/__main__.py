"""Writes the archive beside its place, checks it, and only then gives it its name."""

import argparse
import contextlib
import signal
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from paraview import simple

from volumekernels_archive import checking, inputs, messages, options, table
from volumekernels_archive.messages import ArchiveError, say

# The report's errors are measured in another order of operations.
SLACK = 1 + 1e-6

Reports = list[dict[checking.Key, table.Row]]
Times = Sequence[float | None]


def with_progress(work: str, times: Times, is_quiet: bool) -> Iterator[float | None]:
    """Prints at most a line a second."""
    start, shown = time.monotonic(), -1
    for done, own in enumerate(times):
        seconds = time.monotonic() - start
        if int(seconds) > shown and not is_quiet:
            left = f", {seconds / done * (len(times) - done):.0f} s to go" if done else ""
            say(f"{work} step {done + 1} of {len(times)}{left}")
            shown = int(seconds)
        yield own


def write(draft: Path, compressed: Any, times: Times, is_quiet: bool) -> Reports:
    writer = simple.CreateWriter(str(draft), compressed, Append=len(times) > 1)
    reports = []
    for own in with_progress("Compressing", times, is_quiet):
        reports.append(table.rows_in(checking.output_of(compressed, own, 1)))
        if not compressed.GetClientSideObject().GetOutputDataObject(0).GetNumberOfElements(0):
            raise ArchiveError(f"step {len(reports)} of the input is empty")
        writer.UpdatePipeline(own)
        messages.check()
    simple.Delete(writer)
    return reports


def check(draft: Path, reader: Any, times: Times, reports: Reports, is_quiet: bool) -> None:
    archive = simple.VKH5Reader(FileName=[str(draft)])
    if len(times) > 1 and inputs.times_of(archive) != times:
        raise ArchiveError("the archive has other times than the input")
    for own, report in zip(with_progress("Checking", times, is_quiet), reports, strict=True):
        for key, error in checking.errors_at(own, reader, archive).items():
            if not error <= SLACK * report.get(key, table.Row()).error:
                at = "" if own is None else f" at the time {own}"
                raise ArchiveError(
                    f"'{key[0]}'{at} differs from the input by {error:g}, which is more than was"
                    " measured when it was compressed. Has the input changed since?"
                )
    simple.Delete(archive)


def archive(given: argparse.Namespace, settings: dict[str, Any]) -> None:
    output: Path = given.output
    left_out: list[str] = []
    paths = inputs.files_of(given.inputs, output, left_out)
    if output.exists() and not (given.force and output.is_file()):
        raise ArchiveError(f"'{output}' exists. --force replaces a file")
    if len(paths) > 1 and not given.quiet:
        say(f"{len(paths)} files, from {paths[0].name} to {paths[-1].name}")
    reader = inputs.open_series(paths, given.dimensions, left_out)
    times: Times = inputs.times_of(reader) or [None]
    compressed = simple.ZFPCompress(Input=reader, **settings)
    with tempfile.TemporaryDirectory(".part", ".VolumeKernels-", output.resolve().parent) as folder:
        draft = Path(folder) / output.name
        reports = write(draft, compressed, times, given.quiet)
        simple.Delete(compressed)
        check(draft, reader, times, reports, given.quiet)
        draft.replace(output.resolve())
    raw = sum(row.raw_bytes for report in reports for row in report.values())
    say(table.text_of(reports), is_result=True)
    say(
        f"\n{output}: {len(times)} step{'s' * (len(times) > 1)}, {table.in_units(raw)} of values in"
        f" {table.in_units(output.stat().st_size)}. Every value was read back and checked.",
        is_result=True,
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
            cause = str(error).rstrip(".") or "Stopped"
            say(f"volumekernels-archive: {cause}. Nothing was written.")
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
