"""The table of sizes and errors."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from .checking import Key


@dataclass
class Row:
    """An array's figures over one step or several."""

    raw_bytes: float = 0
    compressed_bytes: float = 0
    error: float = 0
    relative_error: float = 0

    def include(self, other: "Row") -> None:
        self.raw_bytes += other.raw_bytes
        self.compressed_bytes += other.compressed_bytes
        self.error = max(self.error, other.error)
        self.relative_error = max(self.relative_error, other.relative_error)


def rows_in(report: Any) -> dict[Key, Row]:
    """Takes the second output of ZFPCompress."""
    figures = ("RawBytes", "CompressedBytes", "MaxError", "MaxRelativeError")
    rows: dict[Key, Row] = {}
    for number in range(report.GetNumberOfRows()):
        name, association, *numbers = (
            report.GetColumnByName(column).GetValue(number)
            for column in ("Array", "Association", *figures)
        )
        rows.setdefault((name, association), Row()).include(Row(*numbers))
    return rows


def in_units(count: float) -> str:
    power = min((len(str(int(count))) - 1) // 3, 4)
    return f"{count / 1000**power:.4g} {('B', 'kB', 'MB', 'GB', 'TB')[power]}"


def text_of(steps: Iterable[dict[Key, Row]]) -> str:
    totals: dict[Key, Row] = {}
    for step in steps:
        for key, row in step.items():
            totals.setdefault(key, Row()).include(row)
    lines = [("Array", "On", "Raw", "Compressed", "Ratio", "Largest error", "Of its value")]
    lines += [
        (
            name,
            association.lower(),
            in_units(row.raw_bytes),
            in_units(row.compressed_bytes),
            f"{row.raw_bytes / max(row.compressed_bytes, 1):.1f}",
            f"{row.error:.3g}",
            f"{row.relative_error:.3g}",
        )
        for (name, association), row in totals.items()
    ]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(
        "  ".join(
            f"{cell:{'<' if place < 2 else '>'}{widths[place]}}" for place, cell in enumerate(line)
        )
        for line in lines
    )
