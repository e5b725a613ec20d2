"""Seeded random volumes for the reduction, projection and scan tests, whole or in blocks."""

import itertools

import numpy as np
import reference
import support
from support import numpy_to_vtk, vtk_array, vtk_to_numpy
from vtkmodules import vtkCommonDataModel as model

TYPES = ("f4", "f8", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f4")
GHOSTS = "vtkGhostType"
FILL = 77


def run(name, data, array="v", on_cells=False, **properties):
    producer = support.producer_of(data)
    properties = {"Backend": support.BACKEND, **properties}
    association = "CELLS" if on_cells else "POINTS"
    return getattr(support.simple, name)(Input=producer, Array=[association, array], **properties)


def blocks_of(data):
    if not data.IsA("vtkCompositeDataSet"):
        return [data]
    blocks, leaf = [], data.NewIterator()
    leaf.InitTraversal()
    while not leaf.IsDoneWithTraversal():
        blocks.append(leaf.GetCurrentDataObject())
        leaf.GoToNextItem()
    return blocks


def values_of(data, on_cells=False, name="Result"):
    array = data.GetAttributes(int(on_cells)).GetArray(name)
    return vtk_to_numpy(array).reshape(*support.shape_of(data, on_cells), -1)


def result_of(proxy, on_cells=False, name="Result"):
    return values_of(support.output(proxy), on_cells, name)


class Case:
    """`boxes` holds, for each block of `data`, the slices of `values` that it has."""

    def __init__(self, seed, kinds=("image", "rectilinear"), draw=None, shape=None):
        self.random = random = np.random.default_rng(seed)
        self.dtype = np.dtype(self.choose(TYPES))
        self.on_cells = bool(random.integers(2))
        self.kind = self.choose(kinds)
        lengths = [self.choose((1, 2, 3, 5, 8, 13, 20)) for _ in range(3)]
        lengths[random.integers(3)] *= self.choose((1, 1, 7, 31))
        shape = (*(shape or lengths), self.choose((1, 1, 1, 2, 3)))
        self.values = (draw or self.draw)(random, shape, self.dtype).astype(self.dtype)
        self.first = random.integers(-9, 9, 3)
        self.coordinates = [self.draw_axis(length) for length in shape[:3]]

        self.fills = [FILL, 1e30, 0.5] if random.integers(3) == 0 else []
        self.values[random.random(shape) < 0.2 * bool(self.fills)] = FILL
        if self.dtype.kind == "f":
            self.values[random.random(shape) < self.choose((0, 0, 0.1, 0.9))] = np.nan
        self.hidden = random.random((*shape[:3], 1)) < self.choose((0, 0, 0, 0.3))
        self.missing = np.isnan(self.values) | np.isin(self.values, self.fills) | self.hidden
        self.arrays = {"v": self.values}

    def __str__(self):
        return f"{self.dtype} {self.values.shape} {self.kind}, cells {self.on_cells}"

    def choose(self, choices):
        return choices[self.random.integers(len(choices))]

    def draw(self, random, shape, dtype):
        if dtype.kind == "f":
            return np.round(random.normal(3, 20, shape), self.choose((0, 9)))
        limits = np.iinfo(dtype)
        return random.integers(
            max(limits.min, -(2**44)), min(limits.max, 2**44), shape, endpoint=True
        )

    def draw_axis(self, length):
        has_width = self.on_cells and (length > 1 or self.random.integers(2))
        sign = self.choose((1, 1, -1))
        steps = self.random.uniform(0.5, 2, length + has_width)
        return sign * np.cumsum(steps if self.kind != "image" else np.full_like(steps, steps[0]))

    def grid(self, points, first):
        """Of the slices `points`, with an extent that starts at `first` (z, y, x)."""
        axes = [places[part] for places, part in zip(self.coordinates, points, strict=True)]
        kinds = {"image": model.vtkImageData, "rectilinear": model.vtkRectilinearGrid}
        data = support.grid(
            [*map(len, axes)], kinds.get(self.kind, model.vtkStructuredGrid), first=first[::-1]
        )
        if self.kind == "image":
            spacing = np.array([places[0] for places in self.coordinates])
            data.SetSpacing(spacing[::-1])
            data.SetOrigin(([places[0] for places in axes] - first * spacing)[::-1])
        elif self.kind == "rectilinear":
            for name, places in zip("ZYX", axes, strict=True):
                getattr(data, f"Set{name}Coordinates")(numpy_to_vtk(places.copy(), deep=True))
        else:
            z, y, x = np.meshgrid(*axes, indexing="ij")
            data.GetPoints().SetData(vtk_array("", np.stack([x + 0.2 * y, y, z + np.sin(x)], -1)))
        return data

    def block(self, real, layers=0, from_zero=False):
        """With the points `real`, and that many layers of ghosts, which hold wrong values."""
        points = [slice(max(part.start - layers, 0), part.stop + layers) for part in real]
        starts = np.array([part.start for part in points])
        data = self.grid(points, 0 * starts if from_zero else starts + self.first)
        shape = support.shape_of(data, self.on_cells)
        box = tuple(slice(start, start + n) for start, n in zip(starts, shape, strict=True))
        is_ghost = np.ones((*shape, 1), bool)
        is_ghost[
            tuple(
                slice(part.start - start, max(part.stop - start - self.on_cells, 1))
                for part, start in zip(real, starts, strict=True)
            )
        ] = False
        attributes = data.GetAttributes(int(self.on_cells))
        for name, values in self.arrays.items():
            attributes.AddArray(
                vtk_array(name, np.where(is_ghost, values.dtype.type(99), values[box]))
            )
        flags = is_ghost + self.hidden[box] * (32 if self.on_cells else 2)
        if flags.any():
            attributes.AddArray(vtk_array(GHOSTS, flags.astype(np.uint8)))
        return data, box

    def build(self):
        """One grid, or a composite of them in any order, and perhaps compressed without loss."""
        cuts = []
        is_split = self.random.integers(2)
        for places in self.coordinates:
            inner = self.random.permutation(np.arange(1, len(places) - 1))
            ends = [0, *sorted(inner[: is_split * self.random.integers(3)]), len(places) - 1]
            cuts.append([slice(low, high + 1) for low, high in itertools.pairwise(ends)])
        reals = list(itertools.product(*cuts))
        from_zero, layers = is_split and self.random.integers(2), self.choose((0, 0, 2))
        self.first *= not from_zero
        made = [
            self.block(reals[i], layers, from_zero) for i in self.random.permutation(len(reals))
        ]
        self.boxes = [box for _, box in made]
        data = made[0][0]
        if is_split:
            data = model.vtkPartitionedDataSet()
            for index, (block, _) in enumerate(made):
                data.SetPartition(index, block)
        if self.random.integers(3) == 0:
            return support.compress(data, Mode="Lossless")
        return support.source(data)

    def run(self, name, **properties):
        return run(name, self.build(), "v", self.on_cells, FillValues=self.fills, **properties)


def assert_close(found, expected, scale, dtype):
    """Exactly for integers. Floats may be off by their own rounding, and by that of a sum in double
    whose terms have the magnitudes `scale`."""
    if dtype.kind != "f":
        np.testing.assert_array_equal(found.astype(object), expected.astype(object))
        return
    with np.errstate(all="ignore"):
        expected = expected.astype(float).astype(dtype)
        allowed = 1e-13 * scale.astype(float) + np.finfo(dtype).eps * np.abs(expected) + 1e-44
        is_right = (found == expected) | (np.abs(found - expected) <= allowed)
    assert is_right.all(), f"{found[~is_right][:4]} is not {expected[~is_right][:4]}"


def magnitudes(values):
    return np.abs(reference.exact(values).astype(float))
