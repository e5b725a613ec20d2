"""Compresses a volume, prints what that did, and looks at it without expanding it."""

import argparse
import sys
from pathlib import Path
from typing import Any

import numpy as np
from paraview import servermanager, simple

Row = dict[str, Any]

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


def read_table(source: Any, port: int = 0) -> list[Row]:
    table = servermanager.Fetch(source, idx=port)
    columns = [table.GetColumn(index) for index in range(table.GetNumberOfColumns())]
    return [
        {column.GetName(): column.GetValue(row) for column in columns}
        for row in range(table.GetNumberOfRows())
    ]


def print_table(rows: list[Row], columns: tuple[str, ...]) -> None:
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


def draw(
    volume: Any, parts: list[Any], array: tuple[str, str], caption: str, kind: str = "Surface"
) -> Any:
    """A view of the parts in the representation `kind`, inside the volume's outline."""
    view = simple.CreateView("RenderView", OrientationAxesVisibility=0)
    simple.Show(simple.Text(Text=caption), view, FontSize=18)
    sides = np.diff(volume.GetDataInformation().GetBounds())[::2]
    scale = [1 / side if side else 1 for side in sides]  # axes may be in different units
    simple.Show(simple.Outline(Input=volume), view, Scale=scale)
    for part in parts:
        display = simple.Show(part, view, Representation=kind, Scale=scale)
        simple.ColorBy(display, array)
        if kind == "Surface":
            display.Ambient, display.Diffuse = 0.35, 0.7
        else:  # Only the upper half of the range is seen.
            display.ScalarOpacityUnitDistance = 0.04 * max(sides)
            opacity = simple.GetOpacityTransferFunction(array[1])
            lowest, highest = opacity.Points[0], opacity.Points[-4]
            opacity.Points = [
                lowest,
                0,
                0.5,
                0,
                (lowest + highest) / 2,
                0,
                0.5,
                0,
                highest,
                1,
                0.5,
                0,
            ]
    view.CameraPosition, view.CameraViewUp = [2, -3, 2], [0, 0, 1]
    view.ResetCamera()
    return view


def slices_of(volume: Any) -> list[Any]:
    cuts = [simple.VolumeSlice(Input=volume) for _ in range(3)]
    for cut, normal in zip(cuts, np.eye(3).tolist(), strict=True):
        cut.SliceType.Normal = normal
    return cuts


def print_sparsity(volume: Any) -> None:
    sparse = simple.ToSparseBlocks(Input=volume)
    sparse.UpdatePipeline()
    sizes = [each.GetDataInformation().GetMemorySize() for each in (volume, sparse)]
    blocks = simple.OutputPort(sparse, 1).GetDataInformation().GetNumberOfCells()
    if sizes[1] < sizes[0]:
        print(f"Without its background, it takes {sizes[1]} of {sizes[0]} KiB in {blocks} blocks.")
    else:
        print("It has too little background for a sparse grid to save memory.")


def save_picture(
    volume: Any, compressed: Any, row: Row, statistics: list[Row], picture: Path
) -> None:
    array = row["Association"], row["Array"]
    is_solid = np.diff(volume.GetDataInformation().GetBounds())[::2].all()
    ratio = f"{row['Ratio']:.1f} times smaller"
    views = [draw(volume, slices_of(compressed) if is_solid else [compressed], array, ratio)]
    if len(statistics) == 1:  # A contour needs one component.
        levels = [statistics[0]["Mean"] + steps * statistics[0]["StdDev"] for steps in (-1.5, 1)]
        surface = simple.VolumeContour(Input=compressed, ContourBy=array, Isosurfaces=levels)
        views.append(draw(volume, [surface], ("POINTS", array[1]), "Volume Contour"))
    if is_solid and volume.GetDataInformation().DataSetTypeIsA("vtkImageData"):
        views.append(draw(volume, [compressed], array, "Adaptive Volume", "Adaptive Volume"))
    layout = simple.CreateLayout()
    cell = 0
    for place, view in enumerate(views[:-1]):
        layout.SplitHorizontal(cell, 1 / (len(views) - place))
        layout.AssignView(2 * cell + 1, view)
        cell = 2 * cell + 2
    layout.AssignView(cell, views[-1])
    layout.SetSize(460 * len(views), 480)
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
    save_picture(volume, compressed, rows[0], read_table(reductions[0]), arguments.picture)
    print(f"Saved {arguments.picture}")


if __name__ == "__main__":
    main()
