"""The inputs on which every stock proxy is tried: types, grid kinds and meshes made from grids."""

import functools
from typing import NamedTuple

import numpy as np
import support
from paraview import simple
from vtkmodules import vtkIOXML
from vtkmodules.vtkCommonDataModel import (
    vtkImageData,
    vtkMultiBlockDataSet,
    vtkRectilinearGrid,
    vtkStructuredGrid,
)

SHAPE = (6, 7, 9)
STEPS = 2
KINDS = {
    "image": (vtkImageData, "vti"),
    "flat": (vtkImageData, "vti"),
    "rectilinear": (vtkRectilinearGrid, "vtr"),
    "curvilinear": (vtkStructuredGrid, "vts"),
    "blocks": (vtkStructuredGrid, "vtm"),
}

# Each one makes values of the kind that some stock code is known to misread, from numbers near 1.
TYPES = {
    "float32": lambda waves: waves.astype(np.float32),
    "float64": lambda waves: waves,
    "bytes": lambda waves: np.abs(100 * waves).astype(np.uint8),
    "negative": lambda waves: (1000 * waves).astype(np.int16),
    "labels": lambda waves: 3 * (waves > 0.5).astype(np.int32),
    "huge": lambda waves: 2**60 + (1000 * waves).astype(np.int64),
}

MESHES = {
    "": lambda data: data,
    "tetrahedra": lambda data: simple.Tetrahedralize(Input=data),
    "cloud": lambda data: simple.ConvertToPointCloud(Input=data),
    "surface": lambda data: simple.ExtractSurface(Input=data),
    "table": lambda data: simple.ExtractAttributes(Input=data),
}

FORMS = {
    "plain": lambda data: support.compress(data, PointArrays=[], CellArrays=[], CompressPoints=0),
    "compressed": lambda data: support.compress(data, Mode="Lossless"),
    "sparse": lambda data: simple.ToSparseBlocks(Input=data, Backend=support.BACKEND),
}


class Input(NamedTuple):
    kind: str
    type: str
    mesh: str = ""

    def file(self, folder, step):
        return f"{folder}/{self.kind}-{self.type}-{step}.{KINDS[self.kind][1]}"

    def grid(self, seed):
        shape = (1, *SHAPE[1:]) if self.kind == "flat" else SHAPE
        cells = [max(length - 1, 1) for length in shape]

        def values(size, offset):
            waves = support.field(size, np.float64, seed + offset)
            return TYPES[self.type](np.where(waves > -0.2, waves + 0.1, 0))

        data = support.grid(
            shape,
            KINDS[self.kind][0],
            {"s": values(shape, 0), "t": values(shape, 1), "u": values((*shape, 3), 2)},
            {"c": values(cells, 3), "w": values((*cells, 3), 4)},
        )
        for attributes, names in ((data.GetPointData(), "su"), (data.GetCellData(), "cw")):
            attributes.SetActiveScalars(names[0])
            attributes.SetActiveVectors(names[1])
        return data

    def write(self, folder):
        """Readers hand each rank its piece, and give the time steps that some filters need."""
        for step in range(STEPS if self.kind != "amr" else 0):
            data, writer = self.grid(step), vtkIOXML.vtkXMLDataSetWriter()
            if self.kind == "blocks":
                blocks, writer = vtkMultiBlockDataSet(), vtkIOXML.vtkXMLMultiBlockDataWriter()
                other = self.grid(step + 5)
                support.vtk_to_numpy(other.GetPoints().GetData())[:, 0] += 20
                blocks.SetBlock(0, data)
                blocks.SetBlock(1, other)
                data = blocks
            writer.SetDataModeToBinary()
            writer.SetFileName(self.file(folder, step))
            writer.SetInputData(data)
            writer.Write()

    def open(self, folder, form):
        """Returns a proxy whose arrays are new, so that nobody has expanded or changed them."""
        data = self.pipeline(folder, form)
        for step in (1, 0):
            data.UpdatePipeline(step)
        return data

    @functools.cache  # noqa: B019
    def pipeline(self, folder, form):
        if self.kind == "amr":
            reader = simple.AMRGaussianPulseSource()
        else:
            reader = getattr(simple, READERS[KINDS[self.kind][1]])(
                FileName=[self.file(folder, step) for step in range(STEPS)]
            )
        reader.UpdatePipeline(0)
        stored = FORMS[form](reader)
        stored.UpdatePipeline(0)
        return MESHES[self.mesh](stored)


READERS = {
    "vti": "XMLImageDataReader",
    "vtr": "XMLRectilinearGridReader",
    "vts": "XMLStructuredGridReader",
    "vtm": "XMLMultiBlockDataReader",
}

INPUTS = [
    *(Input("image", name) for name in TYPES),
    *(Input("curvilinear", name) for name in ("float32", "negative", "labels")),
    *(Input("rectilinear", name) for name in ("float64", "bytes")),
    *(Input("flat", name) for name in ("float32", "bytes")),
    *(Input("blocks", name) for name in ("float32", "labels")),
    Input("amr", "float64"),
    *(Input("image", name, "tetrahedra") for name in ("float32", "bytes", "labels", "huge")),
    *(Input("image", name, "cloud") for name in ("float64", "bytes")),
    *(Input("flat", name, "surface") for name in ("float32", "bytes", "negative")),
    *(Input("image", name, "table") for name in ("float32", "negative")),
]
