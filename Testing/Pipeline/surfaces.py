"""What the tests of slices and contours share, with stock filters as the reference."""

from dataclasses import dataclass

import numpy as np
import support
from support import simple, vtk_to_numpy
from vtkmodules.vtkFiltersCore import vtkFlyingEdges2D, vtkFlyingEdges3D


def contour(data, isovalues, by="v", on_cells=False, **properties):
    return simple.VolumeContour(
        Input=support.producer_of(data),
        ContourBy=["CELLS" if on_cells else "POINTS", by],
        Isosurfaces=np.ravel(isovalues).tolist(),
        **{"Backend": support.BACKEND, **properties},
    )


def cut(data, origin, normal, kind=None, **properties):
    """With Volume Slice, unless another kind of filter is given."""
    properties = properties if kind else {"Backend": support.BACKEND, **properties}
    proxy = (kind or simple.VolumeSlice)(Input=support.producer_of(data), **properties)
    proxy.SliceType.Origin, proxy.SliceType.Normal = list(origin), list(normal)
    return proxy


@dataclass
class Mesh:
    """`cells` has a row of point ids for each triangle, line or vertex."""

    points: np.ndarray
    cells: np.ndarray
    on_points: dict
    on_cells: dict

    @classmethod
    def of(cls, data):
        data = support.output(data) if hasattr(data, "UpdatePipeline") else data
        if not data.GetNumberOfCells():
            return cls(np.zeros((0, 3)), np.zeros((0, 3), int), {}, {})
        kinds = (data.GetVerts(), data.GetLines(), data.GetPolys())
        (cells,) = [kind for kind in kinds if kind.GetNumberOfCells()]
        size = kinds.index(cells) + 1
        assert (np.diff(vtk_to_numpy(cells.GetOffsetsArray())) == size).all()

        def arrays_in(attributes):
            arrays = map(attributes.GetArray, range(attributes.GetNumberOfArrays()))
            return {
                array.GetName(): vtk_to_numpy(array).reshape(array.GetNumberOfTuples(), -1).copy()
                for array in arrays
            }

        return cls(
            vtk_to_numpy(data.GetPoints().GetData()).astype(float),
            vtk_to_numpy(cells.GetConnectivityArray()).reshape(-1, size).astype(int),
            arrays_in(data.GetPointData()),
            arrays_in(data.GetCellData()),
        )

    def only(self, is_kept):
        """With those cells, and the points that they use."""
        used, cells = np.unique(self.cells[is_kept], return_inverse=True)
        return Mesh(
            self.points[used],
            cells.reshape(-1, self.cells.shape[1]),
            {name: values[used] for name, values in self.on_points.items()},
            {name: values[is_kept] for name, values in self.on_cells.items()},
        )

    def rows(self, on_points=(), on_cells=()):
        """Describes each cell by its corners and their values, whichever corner comes first."""
        corners = np.hstack([self.points, *(self.on_points[name] for name in on_points)])
        corners = corners[self.cells]
        return np.hstack(
            [corners.min(1), corners.mean(1), corners.max(1)]
            + [self.on_cells[name] for name in on_cells]
        )

    def areas(self):
        """Returns each triangle's area as a vector along its normal."""
        first, second, third = np.moveaxis(self.points[self.cells], 1, 0)
        return np.cross(second - first, third - first) / 2

    def open_edges(self):
        """Returns the edges of triangles that no other triangle runs along the other way."""
        edges = np.stack([self.cells, np.roll(self.cells, -1, 1)], -1).reshape(-1, 2)
        keys = edges @ [len(self.points), 1]
        return edges[~np.isin(keys, edges @ [1, len(self.points)])]


def assert_same_rows(found, expected, tolerance):
    """In any order. Rows are paired along a random direction, where their order is nearly kept."""
    assert found.shape == expected.shape, f"{found.shape} is not {expected.shape}"
    direction = np.random.default_rng(0).uniform(1, 2, found.shape[1])
    found, expected = (np.nan_to_num(rows, nan=-77) for rows in (found, expected))
    found, expected = (rows[np.argsort(rows @ direction)] for rows in (found, expected))
    for first, second in ((found, expected), (expected, found)):
        keys, reach = second @ direction, tolerance * direction.sum()
        for row in first[np.abs(first - second).max(1, initial=0) > tolerance]:
            near = second[slice(*np.searchsorted(keys, row @ direction + [-reach, reach]))]
            assert (np.abs(near - row).max(1) <= tolerance).any(), f"{row} has no match"


def assert_same_mesh(found, expected, on_points=(), on_cells=(), tolerance=2e-4):
    assert len(found.points) == len(expected.points), (len(found.points), len(expected.points))
    assert len(found.cells) == len(expected.cells), (len(found.cells), len(expected.cells))
    if len(found.cells):
        rows = (mesh.rows(on_points, on_cells) for mesh in (found, expected))
        assert_same_rows(*rows, tolerance)


def flying_edges(values, isovalues, **others):
    """On doubles and in the lattice's indices. `others` are more point arrays."""
    arrays = {"v": values, **others}
    image = support.grid(values.shape, points={n: a.astype(float) for n, a in arrays.items()})
    image.GetPointData().SetActiveScalars("v")
    stock = vtkFlyingEdges3D() if min(values.shape[:3]) > 1 else vtkFlyingEdges2D()
    if stock.IsA("vtkFlyingEdges3D"):
        stock.InterpolateAttributesOn()
    stock.SetInputData(image)
    for index, isovalue in enumerate(np.ravel(isovalues)):
        stock.SetValue(index, isovalue)
    stock.Update()
    return Mesh.of(stock.GetOutput())


def without_missing(mesh, is_missing, is_hidden=None):
    """Drops the cells of a mesh in indices whose lattice cell is hidden or has a missing corner."""
    gaps = is_missing
    for axis in np.flatnonzero(np.array(gaps.shape[:3]) > 1):
        gaps = np.delete(gaps, 0, axis) | np.delete(gaps, -1, axis)
    gaps = gaps if is_hidden is None else gaps | is_hidden
    x, y, z = mesh.points[mesh.cells].mean(1).astype(int).T
    return mesh.only(~gaps[z, y, x, 0])


def positions_of(grid):
    """Returns the points of a grid as an array on it."""
    points = simple.AppendLocationAttributes(Input=support.source(grid), AppendCellCenters=0)
    found = vtk_to_numpy(support.point_array(points, "PointLocations"))
    return found.reshape(*support.shape_of(grid, False), 3).astype(float)
