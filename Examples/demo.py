"""Compresses, reduces, scans and sparsifies a volume, prints the tables, and draws the results."""

import argparse
import sys
from pathlib import Path
from typing import Any

import numpy as np
from paraview import servermanager, simple

REDUCE_COLUMNS = (
    "Array",
    "Component",
    "Count",
    "Missing",
    "Mean",
    "StdDev",
    "Min",
    "Max",
    "Backend",
)
REPORT_COLUMNS = (
    "Array",
    "RawBytes",
    "CompressedBytes",
    "Ratio",
    "Bound",
    "MaxError",
    "PSNR",
    "Seconds",
    "Backend",
    "Note",
)


def open_volume(file: Path | None) -> Any:
    if file is None:
        return simple.Wavelet(WholeExtent=[-64, 63] * 3, XMag=25, YMag=20, ZMag=15)
    if not file.is_file():
        sys.exit(f"There is no file {file}")
    if file.suffix.lower() == ".nc":  # several readers claim these
        reader = simple.NetCDFReader(
            FileName=[str(file)], SphericalCoordinates=0, OutputType="Image"
        )
        reader.Dimensions = max(reader.Dimensions.Available, key=lambda axes: axes.count(","))
        return reader
    try:
        return simple.OpenDataFile(str(file))
    except RuntimeError:
        sys.exit(f"ParaView has no reader for {file}")


def read_table(source: Any, port: int = 0) -> list[dict[str, Any]]:
    table = servermanager.Fetch(source, idx=port)
    columns = [table.GetColumn(index) for index in range(table.GetNumberOfColumns())]
    return [
        {column.GetName(): column.GetValue(row) for column in columns}
        for row in range(table.GetNumberOfRows())
    ]


def print_table(rows: list[dict[str, Any]], columns: tuple[str, ...]) -> None:
    lines = [list(columns)]
    for row in rows:
        lines.append(
            [
                f"{row[name]:.4g}" if isinstance(row[name], float) else str(row[name])
                for name in columns
            ]
        )
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())
    print()


def draw(data: Any, row: dict[str, Any], caption: str) -> Any:
    """A view of three slices through the row's array, inside the volume's outline."""
    view = simple.CreateView("RenderView", OrientationAxesVisibility=0)
    simple.Show(simple.Text(Text=caption), view, FontSize=18)
    data.UpdatePipeline()
    sides = np.diff(data.GetDataInformation().GetBounds())[::2]
    scale = [1 / side if side else 1 for side in sides]  # axes may be in different units
    simple.Show(simple.Outline(Input=data), view, Scale=scale)
    slices = [simple.Slice(Input=data) for _ in range(3)] if sides.all() else []
    for cut, normal in zip(slices, np.eye(3).tolist(), strict=False):
        cut.SliceType.Normal = normal
    for part in slices or [data]:
        display = simple.Show(part, view, Representation="Surface", Scale=scale)
        simple.ColorBy(display, (row["Association"], row["Array"]))
    view.CameraPosition, view.CameraViewUp = [2, -3, 2], [0, 0, 1]
    view.ResetCamera()
    return view


def print_sparsity(volume: Any) -> None:
    sparse = simple.ToSparseBlocks(Input=volume)
    sparse.UpdatePipeline()
    sizes = [each.GetDataInformation().GetMemorySize() for each in (volume, sparse)]
    blocks = simple.OutputPort(sparse, 1).GetDataInformation().GetNumberOfCells()
    if sizes[1] < sizes[0]:
        print(f"Without its background, it takes {sizes[1]} of {sizes[0]} KiB in {blocks} blocks.")
    else:
        print("It has too little background for a sparse grid to save memory.")


def save_picture(volume: Any, compressed: Any, row: dict[str, Any], picture: Path) -> None:
    sums = simple.VolumeScan(Input=compressed, Array=[row["Association"], row["Array"]], Axis="X")
    views = [
        draw(volume, row, "Original"),
        draw(compressed, row, f"{row['Ratio']:.1f} times smaller"),
        draw(sums, row | {"Array": "Result"}, "Running sum along X"),
    ]
    layout = simple.CreateLayout()
    layout.SplitHorizontal(0, 1 / 3)
    layout.SplitHorizontal(2, 1 / 2)
    for cell, view in zip((1, 5, 6), views, strict=True):
        layout.AssignView(cell, view)
    layout.SetSize(1380, 480)
    simple.SaveScreenshot(str(picture), layout)
    for view in views:
        simple.Delete(view)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, help="a volume (default: a generated one)")
    parser.add_argument("--picture", type=Path, default=Path("demo.png"))
    arguments = parser.parse_args()

    volume = open_volume(arguments.file)
    compressed = simple.ZFPCompress(Input=volume)
    rows = read_table(compressed, 1)
    if not rows:
        sys.exit("Nothing was compressed.")
    print_table(rows, REPORT_COLUMNS)
    reductions = [
        simple.VolumeReduce(Input=compressed, Array=[row["Association"], row["Array"]])
        for row in rows
    ]
    print_table([row for each in reductions for row in read_table(each)], REDUCE_COLUMNS)
    print_sparsity(volume)
    save_picture(volume, compressed, rows[0], arguments.picture)
    print(f"Saved {arguments.picture}")


if __name__ == "__main__":
    main()
