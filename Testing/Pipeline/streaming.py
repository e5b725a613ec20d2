"""What the tests of streamed compression share."""

import generated
import numpy as np
import support
from support import simple
from vtkmodules.vtkFiltersExtraction import vtkExtractGrid, vtkExtractRectilinearGrid
from vtkmodules.vtkImagingCore import vtkExtractVOI

CUTTERS = {
    "vtkImageData": vtkExtractVOI,
    "vtkRectilinearGrid": vtkExtractRectilinearGrid,
    "vtkStructuredGrid": vtkExtractGrid,
}
ONE_CHUNK = 0.01  # MiB. A slab is never smaller than a chunk.


class Parts:
    """Gives the sub-extents of a grid, and lists those that it was asked for."""

    def __init__(self, grid):
        self.grid = grid
        self.extents = []
        self.proxy = generated.source(grid.GetExtent(), self.fill, grid.GetClassName())

    def fill(self, output, extent):
        self.extents.append(extent)
        cutter = CUTTERS[self.grid.GetClassName()]()
        cutter.SetInputData(self.grid)
        cutter.SetVOI(extent)
        cutter.Update()
        output.ShallowCopy(cutter.GetOutput())

    def passes(self):
        """Counts the reads of the one slab that starts after the first in y and in z."""
        return sum(extent[2] > 0 and extent[4] > 0 for extent in self.extents)


def streamed(source, **properties):
    properties = {"Backend": support.BACKEND, "MemoryBudget": ONE_CHUNK, **properties}
    return simple.ZFPCompress(Input=source, **properties)


def awkward_arrays(shape):
    """Arrays whose coding depends on values that only some slabs have."""
    smooth = support.field(shape)
    arrays = {"spikes": smooth + 5, "sentinel": smooth + 5, "plateau": smooth + 5}
    arrays["spikes"].flat[[7, -7]] = 1e9, -3e7
    arrays["spikes"].flat[-900:-600] = -9999
    arrays["sentinel"].flat[-99:] = -1e34
    arrays["sentinel"].flat[:5] = np.nan
    arrays["plateau"].flat[[3, -3]] = 1e20, 1e19  # The first looks like a sentinel in its slab.
    arrays["labels"] = np.round(3 * smooth)
    arrays["nearly labels"] = np.round(3 * smooth)
    arrays["nearly labels"].flat[-2] = 0.5
    arrays["vectors"] = support.field((*shape, 2), np.float64)
    arrays["bytes"] = (50 * smooth + 128).astype(np.uint8)
    arrays["integers"] = (1000 * smooth).astype(np.int32)
    return arrays
