"""Times every filter, reader and writer on inputs of many kinds. See docs/speed.md."""

import argparse
import itertools
import re
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from paraview import simple
from through_pvpython import (
    PERIOD,
    Values,
    arrays_of,
    median_seconds,
    source_of,
    time_filter,
    turbulence,
)
from vtkmodules.vtkCommonDataModel import vtkMultiBlockDataSet

sys.path.append(str(Path(__file__).resolve().parents[1] / "Pipeline"))
import support

PEAK = 1.3  # a tenth of the field lies above it


def cube(side: int, dtype: type = np.float32, components: int = 1) -> Values:
    return turbulence((side, side, side, components), dtype)


def peaks(values: Values) -> Values:
    return np.where(values > PEAK, values, values.dtype.type(0))


def as_cells(values: Values) -> Any:
    return support.grid(tuple(np.add(values.shape[:3], 1)), cells={"v": values})


def as_blocks(values: Values) -> Any:
    blocks, cuts = vtkMultiBlockDataSet(), np.linspace(0, len(values) - 1, 11).astype(int)
    spans = [slice(first, last + 1) for first, last in itertools.pairwise(cuts)]
    for number, box in enumerate(itertools.product(spans, repeat=3)):
        part, first = values[box].copy(), [span.start for span in box[::-1]]
        blocks.SetBlock(number, support.grid(part.shape, points={"v": part}, first=first))
    return blocks


def as_bytes(values: Values) -> Any:
    return support.image((values * 25 + 128 * (values != 0)).clip(0, 255).astype(np.uint8))


# The values, the dataset that holds them, and the filter that it has been through.
INPUTS: dict[str, tuple[Callable[[int], Values], Callable[[Values], Any], str | None]] = {
    "float": (cube, support.image, None),
    "double": (lambda side: cube(side, np.float64), support.image, None),
    "bytes": (cube, as_bytes, None),
    "vectors": (lambda side: cube(side, components=3), support.image, None),
    "odd": (
        lambda side: turbulence((side + 5, side - 3, side + 1, 1), np.float32),
        support.image,
        None,
    ),
    "flat": (
        lambda side: turbulence((1, int(side**1.5), int(side**1.5), 1), np.float32),
        support.image,
        None,
    ),
    "cells": (cube, as_cells, None),
    "blocks": (cube, as_blocks, None),
    "compressed": (cube, support.image, "ZFPCompress"),
    "sparse": (lambda side: peaks(cube(side)), support.image, "ToSparseBlocks"),
}


def source_with_ranges(hold: Callable[[Values], Any], values: Values) -> Any:
    """The ranges are those of the field's first period, which spares ParaView minutes."""
    data = hold(values)
    if arrays_of(data):
        period = support.output(source_of(hold(values[:PERIOD, :PERIOD, :PERIOD])))
        arrays_of(data)[0].GetInformation().Copy(arrays_of(period)[0].GetInformation(), 1)
    return source_of(data)


class Bench:
    """The works on one input. Those of sparse grids take its peaks."""

    def __init__(self, kind: str, side: int, repeats: int, folder: Path) -> None:
        make, hold, through = INPUTS[kind]
        values = make(side)
        self.kind, self.repeats, self.folder = kind, repeats, folder
        self.array = ["CELLS" if kind == "cells" else "POINTS", "v"]
        self.data, self.peaks = (source_with_ranges(hold, each) for each in (values, peaks(values)))
        if through:
            self.data, self.peaks = map(getattr(simple, through), (self.data, self.peaks))

    def works(self) -> dict[str, Callable[[str], tuple[float, list[float]] | None]]:
        def of(name: str, data: Callable[[], Any], **properties: object) -> Any:
            def run(backend: str) -> tuple[float, list[float]]:
                proxy = getattr(simple, name)(Input=data(), Backend=backend, **properties)
                return time_filter(proxy, self.repeats), figures_of(proxy)

            return run

        compressed, sparse = simple.ZFPCompress(self.data), simple.ToSparseBlocks(self.peaks)
        modes = ("Error Bound", "Fixed Rate", "Fixed Accuracy", "Fixed Precision", "Lossless")
        return {
            **{mode: of("ZFPCompress", lambda: self.data, Mode=mode) for mode in modes},
            "Decompress": of("ZFPDecompress", lambda: compressed),
            "Reduce": of("VolumeReduce", lambda: self.data, Array=self.array),
            **{
                f"{verb} {axis}": of(name, lambda: self.data, Array=self.array, Axis=axis)
                for verb, name in (("Project", "VolumeProjection"), ("Scan", "VolumeScan"))
                for axis in "XY"
            },
            "To sparse": of("ToSparseBlocks", lambda: self.peaks),
            "Merge": of("MergeSparseBlocks", lambda: sparse, Other=sparse),
            "Extract": of("ExtractActiveVoxels", lambda: sparse),
            "To dense": of("SparseBlocksToDense", lambda: sparse),
            "Save .vkh5": lambda backend: self.save(compressed, "a.vkh5", backend),
            "Open .vkh5": lambda backend: self.open("a.vkh5", backend),
            "Save .zfp": lambda backend: self.save(self.data, "a.zfp", backend),
            "Open .zfp": lambda backend: self.open("a.zfp", backend),
        }

    def save(self, data: Any, name: str, backend: str) -> tuple[float, list[float]] | None:
        if backend != "Auto" or (name == "a.zfp" and self.kind in ("vectors", "compressed")):
            return None
        return median_seconds(
            lambda: simple.SaveData(str(self.folder / name), data), self.repeats
        ), []

    def open(self, name: str, backend: str) -> tuple[float, list[float]] | None:
        if not (self.folder / name).exists():
            return None
        reader = simple.OpenDataFile(str(self.folder / name), Backend=backend)

        def read() -> None:
            reader.SMProxy.MarkDirty(reader.SMProxy)
            reader.GetClientSideObject().Modified()
            reader.UpdatePipeline()
            reader.GetDataInformation()

        return median_seconds(read, self.repeats), figures_of(reader)


def figures_of(proxy: Any) -> list[float]:
    """What all back ends must agree on. The proxy is deleted."""
    information = proxy.GetDataInformation()
    figures = [information.GetNumberOfPoints(), information.GetNumberOfCells()]
    for array in (*proxy.PointData, *proxy.CellData):
        figures += array.GetRange()
    if proxy.GetXMLName() == "VolumeReduce":
        figures += [row["StdDev"] for row in support.rows_of(proxy)]
    simple.Delete(proxy)
    return figures


def cell_of(work: Callable[[str], tuple[float, list[float]] | None], backends: list[str]) -> str:
    runs = [run for backend in backends if (run := work(backend))]
    if message := support.take_messages():
        sys.exit(message)
    if not all(np.allclose(figures, runs[0][1], 1e-5) for _, figures in runs):
        sys.exit("the back ends differ")
    return " / ".join(f"{1e3 * seconds:.{int(seconds < 0.01)}f}" for seconds, _ in runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("side", type=int)
    parser.add_argument("--inputs", nargs="+", choices=INPUTS, default=list(INPUTS))
    parser.add_argument("--works", default="", help="a pattern for their names")
    parser.add_argument("--backends", nargs="+", default=["CPU", "GPU", "Auto"])
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    support.capture_messages()
    backends = ["Auto"] if support.why_no_gpu() else options.backends
    rows: dict[str, list[str]] = {}
    for kind in options.inputs:
        with tempfile.TemporaryDirectory() as folder:
            for name, work in (
                Bench(kind, options.side, options.repeats, Path(folder)).works().items()
            ):
                if re.search(options.works, name):
                    rows.setdefault(name, []).append(cell_of(work, backends))
                    print(kind, name, rows[name][-1], file=sys.stderr)
        support.delete_all()
    print(f"| ms: {' / '.join(backends)} |", " | ".join(options.inputs), "|")
    print("|---|" + "--:|" * len(options.inputs))
    for name, cells in rows.items():
        print("|", " | ".join([name, *cells]), "|")


if __name__ == "__main__":
    main()
