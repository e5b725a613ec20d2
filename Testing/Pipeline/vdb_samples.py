"""Writes the kinds of .vdb file that Blender and Houdini do. test_vdb_reading.py runs it in a
process of its own."""

from pathlib import Path

import numpy as np
import pyopenvdb as vdb


def named(name, grid, transform=None):
    grid.name = name
    if transform:
        grid.transform = transform
    return grid


def linear(steps=1.0, origin=(0, 0, 0)):
    """The rows of `steps` are those along the three axes of the indices."""
    matrix = np.eye(4)
    matrix[:3, :3] = steps * np.eye(3) if np.ndim(steps) < 2 else steps
    matrix[3, :3] = origin
    return vdb.createLinearTransform(matrix.tolist())


def puff(first=(-9, -4, 3), shape=(19, 14, 11), seed=0):
    """Noise on about half of the voxels, and on both corners."""
    random = np.random.default_rng(seed)
    values = (1 + random.random(shape, np.float32)) * (random.random(shape) < 0.5)
    values[0, 0, 0, ...] = values[-1, -1, -1, ...] = 1
    grid = vdb.Vec3SGrid() if len(shape) > 3 else vdb.FloatGrid()
    grid.copyFromArray(values, first)
    return grid


def specks(*voxels):
    grid = vdb.FloatGrid()
    for number, voxel in enumerate(voxels):
        grid.getAccessor().setValueOn(voxel, number + 1)
    return grid


def smoke():
    """Has tiles, half floats, bools, a shared tree, and inactive voxels of every stored kind."""
    density = puff()
    density.fill((-16, -16, -16), (-1, 7, -1), 0.25)
    half = puff(seed=1)
    for x, value in enumerate((3e-7, -65504, np.inf)):
        half.getAccessor().setValueOn((x, 0, 5), value)
    half.fill((8, 0, -8), (15, 7, -1), 0.1)
    half.saveFloatAsHalf = True
    half_wind = puff(shape=(7, 8, 9, 3))
    half_wind.saveFloatAsHalf = True
    wind = puff(shape=(9, 8, 7, 3))
    wind.gridClass = vdb.GridClass.STAGGERED
    flags = vdb.BoolGrid()
    flags.fill((-8, -8, 0), (2, 3, 9), True)
    flags.getAccessor().setValueOn((1, 1, 1), False)
    flags.getAccessor().setValueOff((1, 2, 1), True)
    hidden = vdb.FloatGrid(2)
    for leaf, rest in enumerate(([-2], [5], [2, -2], [5, 2], [5, 6], [5, 6, 7])):
        values = np.resize(np.float32(rest), 512)
        for voxel, value in zip(np.ndindex(8, 8, 8), values, strict=True):
            hidden.getAccessor().setValueOff((voxel[0] + 8 * leaf - 24, *voxel[1:]), float(value))
        hidden.getAccessor().setValueOn((8 * leaf - 21, 1, 2), 9)
    hidden.fill((0, -8, 0), (7, -1, 7), 4, False)
    grids = {"half": half, "density": density, "twin": density.copy(), "wind": wind}
    grids.update(half_wind=half_wind, flags=flags, hidden=hidden, empty=vdb.FloatGrid(3))
    return [named(name, grid, linear(0.5, (1, 2, 3))) for name, grid in grids.items()]


def frustum():
    transform = vdb.createFrustumTransform((0, 0, 0), (9, 9, 9), 0.5, 2)
    return named("camera", puff(), transform)


def write_all(folder):
    turned = [[0.6, 0.8, 0], [-1.6, 1.2, 0], [0, 0, -3]]
    solid = vdb.FloatGrid()
    solid.fill((0, 0, 0), (8191, 8191, 8191), 1)
    large_tile = puff()
    large_tile.fill((-128, 0, 0), (-1, 127, 127), 2)
    contents = {
        "smoke": smoke(),
        "puff": [named("v", puff())],
        "large_tile": [named("v", large_tile)],
        "sphere": [named("v", vdb.createLevelSetSphere(10, (1, -2, 3), 0.5))],
        "turned": [named("v", puff(), linear(turned, (5, 6, 7)))],
        "mirrored": [named("v", puff(), linear(np.array([2, -1, 3]), (5, 6, 7)))],
        "moved": [named("v", puff(), linear(1, (0.25, 0, 0)))],
        "shifted": [named("v", puff()), named("w", puff(seed=1), linear(1, (3, -20, 0)))],
        "two_lattices": [named("v", puff()), named("w", puff(seed=1), linear(2))],
        "names": [named(name, puff()) for name in ("", "é, a/b", "é, a/b")],
        "frustum": [frustum()],
        "partly_frustum": [frustum(), named("v", puff())],
        "vast": [named("v", specks((-400000, 5, -300000), (0, 0, 0), (500000, 600000, 7)))],
        "too_wide": [named("v", specks((-(2**30), 0, 0), (2**30, 0, 0)))],
        "solid": [named("v", solid)],
        "nothing": [],
        "step_0": [named("v", vdb.FloatGrid())],
        "step_1": [named("v", puff())],
        "step_2": [named("v", puff((5, -30, 0))), named("flame", puff())],
    }
    for name, grids in contents.items():
        vdb.write(f"{folder}/{name}.vdb", grids)
    # OpenVDB pickles a grid as a stream, which has no table of its grids.
    Path(folder, "stream.vdb").write_bytes(named("v", puff()).__getstate__()[1])


def dense(path, extent, names=None):
    """Returns the values that OpenVDB reads within a VTK extent, as (z, y, x, component)."""
    found = {}
    for grid in vdb.readAll(str(path))[0]:
        if names is None or grid.name in names:
            shape = [extent[axis + 1] - extent[axis] + 1 for axis in (0, 2, 4)]
            is_vector = isinstance(grid, vdb.Vec3SGrid)
            values = np.zeros(shape + [3] * is_vector, np.float32)
            grid.copyToArray(values, tuple(extent[::2]))
            values = values.reshape(*shape, -1).transpose(2, 1, 0, 3)
            found[grid.name] = values.astype("u1" if isinstance(grid, vdb.BoolGrid) else "f4", "C")
    return found


def describe(path, name):
    """Returns the number of active voxels, their extent, and the places of its two corners."""
    grid = vdb.read(str(path), name)
    corners = grid.evalActiveVoxelBoundingBox()
    extent = tuple(int(end) for end in np.transpose(corners).ravel())
    return grid.activeVoxelCount(), extent, [grid.transform.indexToWorld(each) for each in corners]
