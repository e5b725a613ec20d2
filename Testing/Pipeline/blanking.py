"""What the tests of masks and hidden ghost layers share."""

import numpy as np
import ranks
import sparse_support as sparse
import support
from support import simple, vtk_array, vtk_to_numpy

DUPLICATE, HIDDEN_POINT, HIDDEN_CELL = 1, 2, 32
GHOSTS, MASK = "vtkGhostType", "vtkValidPointMask"


def add_flags(attributes, name, flags, dtype=np.uint8):
    attributes.AddArray(vtk_array(name, np.asarray(flags, dtype).reshape(-1, 1)))


def hide_duplicates(grid, kinds=(0, 1)):
    """Marks the ghosts of the points (0) and cells (1) as Conduit does, and drops the others."""
    for kind, hidden in enumerate((HIDDEN_POINT, HIDDEN_CELL)):
        if ghosts := grid.GetAttributes(kind).GetArray(GHOSTS):
            flags = np.where(vtk_to_numpy(ghosts) & (DUPLICATE | hidden), hidden, 0)
            grid.GetAttributes(kind).RemoveArray(GHOSTS)
            if kind in kinds:
                add_flags(grid.GetAttributes(kind), GHOSTS, flags)


def fingerprint(data):
    """The rows of a table, or each block's size and arrays, without those that tell blanking."""
    if data.IsA("vtkTable"):
        return [repr({**row, "Seconds": 0}) for row in support.rows_in(data)]
    if data.IsA("vtkPartitionedDataSet"):
        blocks = map(data.GetPartition, range(data.GetNumberOfPartitions()))
        return [fingerprint(block) for block in blocks if block]
    arrays = [
        arrays.GetArray(index)
        for arrays in (data.GetPointData(), data.GetCellData())
        for index in range(arrays.GetNumberOfArrays())
    ]
    return data.GetBounds(), {
        array.GetName(): hash(vtk_to_numpy(array).tobytes())
        for array in arrays
        if array.GetName() not in (GHOSTS, MASK) and array.GetNumberOfTuples()
    }


def results_of(producer, on_cells=False, is_image=True):
    """The fingerprints of every filter's outputs, by name."""
    array = {"Array": ["CELLS" if on_cells else "POINTS", "v"]}
    names = {"CellArrays": ["v"], "PointArrays": []} if on_cells else {"PointArrays": ["v"]}
    made_sparse = sparse.to_sparse(producer, **names)
    boxes = simple.OutputPort(made_sparse, 1)
    voxels = {"Voxels": "Cell Centers" if on_cells else "Points"}
    filters = {
        "reduce": sparse.apply(simple.VolumeReduce, producer, **array),
        "projection": sparse.apply(simple.VolumeProjection, producer, Operation="Mean", **array),
        "scan": sparse.apply(simple.VolumeScan, producer, Axis="X", **array),
        "compress": support.compress_by_default(producer, **names),
        "fixed rate": support.compress(producer, **names),
        "compressed sparse": support.compress_by_default(made_sparse, **names),
        "estimate": sparse.apply(simple.ZFPCompressEstimate, producer, **names),
        "sparse": made_sparse,
        "sparse estimate": sparse.apply(simple.ToSparseBlocksEstimate, producer, **names),
        "binned": sparse.binned(producer, VoxelSize=3, PointArrays=[] if on_cells else ["v"]),
    }
    if is_image:
        filters["reduced boxes"] = sparse.apply(simple.VolumeReduce, boxes, **array)
    # Their order and their ranks follow which block speaks for a shared point.
    mesh = support.output(sparse.extracted(made_sparse, **voxels))
    own = mesh.GetPointData().GetArray("v")
    values = ranks.gathered(vtk_to_numpy(own) if mesh.GetNumberOfPoints() else [])
    return {"voxels": sorted(values.ravel())} | {
        name: [
            fingerprint(support.output(proxy, port))
            for port in range(proxy.GetNumberOfOutputPorts())
        ]
        for name, proxy in filters.items()
    }
