"""Sources that produce any sub-extent, and never hold the whole volume."""

import os
import sys
import time
import types
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy

Extent = tuple[int, ...]
Fill = Callable[[Any, Extent], None]

PERIODS = 2
VALUES_PER_TASK = 2**18
fills: list[Fill] = []  # The scripts of a Programmable Source find them here.


def source(whole: Extent, fill: Fill, kind: str = "vtkImageData") -> Any:
    """`fill` is given the output, which has its extent already, and that extent."""
    # ParaView runs the scripts in __main__, where they would replace names such as max and output.
    sys.modules["__main__"] = types.ModuleType("__main__")
    fills.append(fill)
    return simple.ProgrammableSource(
        OutputDataSetType=kind,
        ScriptRequestInformation=f"""
information = self.GetOutputInformation(0)
information.Set(self.GetExecutive().WHOLE_EXTENT(), {whole}, 6)
information.Set(self.CAN_PRODUCE_SUB_EXTENT(), 1)""",
        Script=f"""
import generated
self.GetOutput().SetExtent(self.GetUpdateExtent())
generated.fills[{len(fills) - 1}](self.GetOutput(), self.GetUpdateExtent())""",
    )


class Gyroid:
    """sin x cos y + sin y cos z + sin z cos x on `side`^3 points, which runs from -1.5 to 1.5."""

    def __init__(self, side: int, threads: int | None = None) -> None:
        angles = np.linspace(0, 2 * np.pi * PERIODS, side)
        self.side = side
        self.sin, self.cos = np.sin(angles).astype(np.float32), np.cos(angles).astype(np.float32)
        self.memory = np.empty(0, np.float32)
        self.threads = ThreadPoolExecutor(threads or len(os.sched_getaffinity(0)))
        self.values_made = 0
        self.seconds = 0.0

    def source(self) -> Any:
        return source((0, self.side - 1) * 3, self.fill)

    def values(self, extent: Extent) -> Any:
        """Returns the values by z, y and x. The next call overwrites them."""
        x, y, z = (np.arange(extent[end], extent[end + 1] + 1) for end in (0, 2, 4))
        count = len(x) * len(y) * len(z)
        if count > self.memory.size:
            self.memory = np.empty(count, np.float32)
        values = self.memory[:count].reshape(len(z), len(y), len(x))
        of_yx = np.outer(self.cos[y], self.sin[x])
        of_zy = np.outer(self.cos[z], self.sin[y])[:, :, None]
        of_zx = np.outer(self.sin[z], self.cos[x])
        step = max(VALUES_PER_TASK // len(x), 1)

        def fill_layer(layer: int) -> None:
            for first in range(0, len(y), step):
                rows = slice(first, first + step)
                np.add(of_yx[rows], of_zy[layer, rows], out=values[layer, rows])
                values[layer, rows] += of_zx[layer]

        list(self.threads.map(fill_layer, range(len(z))))
        return values

    def largest_error_on(self, surface: Any) -> float:
        """Compares about a thousand of the surface's values with the exact ones."""
        some = slice(None, None, surface.GetNumberOfPoints() // 1000)
        points = vtk_to_numpy(surface.GetPoints().GetData())[some].astype(float)
        angles = points * (2 * np.pi * PERIODS / (self.side - 1))
        exact = (np.sin(angles) * np.cos(np.roll(angles, -1, 1))).sum(1)
        return float(np.abs(vtk_to_numpy(surface.GetPointData().GetArray("v"))[some] - exact).max())

    def fill(self, output: Any, extent: Extent) -> None:
        start = time.perf_counter()
        array = numpy_to_vtk(self.values(extent).ravel())
        self.seconds += time.perf_counter() - start
        array.SetName("v")
        output.GetPointData().SetScalars(array)
        self.values_made += array.GetNumberOfTuples()
