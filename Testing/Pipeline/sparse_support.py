"""What the tests of sparse grids share. Voxels are (x, y, z), and arrays (z, y, x, component)."""

import numpy as np
import support
from paraview import simple
from support import output, vtk_array, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import vtkPartitionedDataSet, vtkPolyData

BLOCK_SIZES = (4, 8, 16)


def patchy(shape, background=0, dtype=np.float32, seed=0):
    """The background, but for two balls and a few specks with values from 10 to 100."""
    shape = (*shape, 1)[:4]
    random = np.random.default_rng(seed)
    places = np.indices(shape[:3]).transpose(1, 2, 3, 0)
    active = random.random(shape[:3]) < 0.003
    for _ in range(2):
        centre = random.random(3) * shape[:3]
        active |= np.linalg.norm(places - centre, axis=-1) < max(shape[:3]) / 5
    values = 55 + 20 * support.field(shape, np.float64, seed)
    return np.where(active[..., None], values, background).astype(dtype)


def cloud(positions, **arrays):
    data = vtkPolyData()
    points = vtkPoints()
    points.SetData(vtk_array("", np.asarray(positions)))
    data.SetPoints(points)
    for name, values in arrays.items():
        data.GetPointData().AddArray(vtk_array(name, np.reshape(values, (len(positions), -1))))
    return data


def split(values, of_cells=False, cut=(11, 13)):
    """Four images that share their boundary points and each start at index zero."""
    whole = vtkPartitionedDataSet()
    overlap = 0 if of_cells else 1
    for z, z_end in ((0, cut[0] + overlap), (cut[0], None)):
        for x, x_end in ((0, cut[1] + overlap), (cut[1], None)):
            part = np.ascontiguousarray(values[z:z_end, :, x:x_end])
            shape = [length + of_cells for length in part.shape[:3]]
            piece = support.grid(shape, **{"cells" if of_cells else "points": {"v": part}})
            piece.SetOrigin(x, 0, z)
            whole.SetPartition(whole.GetNumberOfPartitions(), piece)
    return whole


def apply(kind, data, **properties):
    producer = support.source(data) if hasattr(data, "GetFieldData") else data
    return kind(Input=producer, **{"Backend": support.BACKEND, **properties})


def to_sparse(data, **properties):
    return apply(simple.ToSparseBlocks, data, **properties)


def boxes(data, **properties):
    return simple.OutputPort(to_sparse(data, **properties), 1)


def binned(data, **properties):
    return apply(simple.PointsToSparseBlocks, data, **{"VoxelSize": 1, **properties})


def merged(data, other, **properties):
    return apply(simple.MergeSparseBlocks, data, Other=other, **properties)


def extracted(data, **properties):
    return apply(simple.ExtractActiveVoxels, data, **properties)


def to_dense(data, **properties):
    return apply(simple.SparseBlocksToDense, data, **properties)


def mesh_of(port):
    return output(port.Proxy if hasattr(port, "Proxy") else port, port.Port)


def dense_values(data, name="v", of_cells=False, **properties):
    grid = output(to_dense(data, **properties))
    values = vtk_to_numpy(grid.GetAttributes(int(of_cells)).GetArray(name))
    return values.reshape(*support.shape_of(grid, of_cells), -1)


def active(data, name="v", of_cells=False, size=1):
    """The active voxels of a grid with cubic voxels of that size, sorted, and their values."""
    mesh = output(extracted(data, Voxels="Cell Centers" if of_cells else "Points"))
    positions = vtk_to_numpy(mesh.GetPoints().GetData()).reshape(-1, 3)
    voxels = np.rint(positions / size - of_cells / 2).astype(np.int64)
    order = np.lexsort(voxels.T)
    return voxels[order], vtk_to_numpy(mesh.GetPointData().GetArray(name))[order]


def voxels_where(mask):
    return np.argwhere(mask.reshape(mask.shape[:3]))[:, ::-1]


class TestCase(support.TestCase):
    def assert_active(self, data, mask, values=None, **how):
        voxels, found = active(data, **how)
        np.testing.assert_array_equal(voxels, voxels_where(mask))
        if values is not None:
            self.assert_same_bits(found, values[mask.reshape(mask.shape[:3])])

    def assert_refused(self, proxy, *words):
        self.assertEqual(output(proxy).GetNumberOfPoints(), 0)
        message = support.take_messages()
        for word in words:
            self.assertIn(word, message)
