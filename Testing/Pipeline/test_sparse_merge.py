"""MergeSparseBlocks, against NumPy."""

import itertools

import numpy as np
import sparse_support
import support
from sparse_support import (
    active,
    binned,
    boxes,
    cloud,
    dense_values,
    merged,
    patchy,
    split,
    to_sparse,
)
from support import image, output

SHAPE = (21, 26, 37)
OPERATIONS = {
    "Sum": np.add,
    "Mean": lambda a, b: (a.astype(float) + b) / 2,
    "Min": np.minimum,
    "Max": np.maximum,
    "Last": lambda a, b: b,
}
TOPOLOGIES = {"Union": np.logical_or, "Intersection": np.logical_and, "Difference": np.greater}


def expected(first, second, topology="Union", operation="Sum"):
    """For backgrounds of 1 and 0: the active voxels, and all values."""
    in_first, in_second = first != 1, second != 0
    is_active = TOPOLOGIES[topology](in_first, in_second)
    either = np.where(in_first, first, second)
    values = np.where(in_first & in_second, OPERATIONS[operation](first, second), either)
    return is_active, np.where(is_active, values, 1).astype(np.float32)


def moved(values, origin=(0, 0, 0), spacing=(1, 1, 1), first=(0, 0, 0)):
    data = support.grid(values.shape, points={"v": values}, first=first)
    data.SetOrigin(origin)
    data.SetSpacing(spacing)
    return data


class Merge(sparse_support.TestCase):
    first, second = patchy(SHAPE, 1), np.roll(patchy(SHAPE), 3, axis=1) / 2

    def test_each_topology_operation_and_form(self):
        forms = itertools.cycle(itertools.product((to_sparse, boxes), repeat=2))
        for topology, operation in itertools.product(TOPOLOGIES, OPERATIONS):
            with self.subTest(topology=topology, operation=operation):
                own, other = next(forms)
                result = merged(
                    own(image(self.first)),
                    other(image(self.second)),
                    Topology=topology,
                    Operation=operation,
                )
                is_active, values = expected(self.first, self.second, topology, operation)
                self.assertGreater(is_active.sum(), 100)
                self.assertEqual(output(result).IsA("vtkImageData"), own is to_sparse)
                self.assert_active(result, is_active, values)
                self.assert_same_bits(dense_values(result), values)

    def test_however_either_is_split(self):
        makers = (image, split, lambda values: split(values, cut=(3, 30)))
        for own, other, topology in itertools.product(makers, makers, ("Union", "Intersection")):
            result = merged(
                to_sparse(own(self.first)), to_sparse(other(self.second)), Topology=topology
            )
            self.assert_active(result, *expected(self.first, self.second, topology))

    def test_boxes_grow_to_hold_a_grid_that_lies_elsewhere(self):
        first = np.pad(self.first, [(0, 2), (0, 0), (0, 13), (0, 0)], constant_values=1)
        second = np.pad(self.second, [(2, 0), (0, 0), (13, 0), (0, 0)])
        other = to_sparse(moved(self.second, origin=(10, -4, 2), first=(3, 4, 0)))
        self.assert_same_bits(
            dense_values(merged(boxes(image(self.first)), other)), expected(first, second)[1]
        )

        volume = to_sparse(image(self.first))
        self.assert_refused(merged(volume, other), "outside the extent of Input", "boxes")
        common = dense_values(merged(volume, other, Topology="Intersection"))
        self.assert_same_bits(common, expected(first, second, "Intersection")[1][:-2, :, :-13])

    def test_other_grids_and_arrays(self):
        for kind in (support.vtkRectilinearGrid, support.vtkStructuredGrid):
            labels = (self.second > 0).astype(np.uint8)
            own = to_sparse(support.grid(SHAPE, kind, {"v": self.first}))
            other = to_sparse(support.grid(SHAPE, kind, {"v": self.second, "labels": labels}))
            self.assert_same_bits(
                dense_values(merged(own, other)), expected(self.first, self.second)[1]
            )
            self.assert_same_bits(dense_values(merged(own, other), "labels"), labels)
            self.assert_same_bits(
                dense_values(merged(other, other), "labels"), 2 * labels.astype(np.int64)
            )
            self.assert_refused(merged(own, to_sparse(image(self.second))), "coordinates")

    def test_two_halves_of_a_cloud_merge_to_the_whole(self):
        random = np.random.default_rng(4)
        positions = random.normal(0, 6, (4000, 3)) + np.arange(4000)[:, None] / 200
        values = random.integers(-50, 50, 4000).astype(np.float32)
        halves = [
            binned(cloud(positions[part], v=values[part])) for part in np.split(np.arange(4000), 2)
        ]
        for name in ("v", "Count"):
            whole = active(binned(cloud(positions, v=values)), name, True)
            for found, wanted in zip(active(merged(*halves), name, True), whole, strict=True):
                np.testing.assert_array_equal(found, wanted)

    def test_a_missing_value_gives_way(self):
        first = binned(cloud([[0.0, 0, 0], [1, 0, 0]], v=[np.nan, 3]))
        second = binned(cloud([[0.0, 0, 0], [1, 0, 0]], v=[5, -9999.0]))
        result = merged(first, second, Operation="Mean", FillValues=[-9999])
        self.assertEqual(active(result, of_cells=True)[1].tolist(), [5, 3])

    def test_the_error_says_what_differs(self):
        turned = image(self.second)
        turned.SetDirectionMatrix(0, -1, 0, 1, 0, 0, 0, 0, 1)
        cells = support.grid([length + 1 for length in SHAPE], cells={"v": self.second})
        for other, words in (
            (to_sparse(moved(self.second, origin=(0.5, 0, 0))), ["origins", "(0.5, 0, 0)"]),
            (to_sparse(moved(self.second, spacing=(1, 1.01, 1))), ["spacings", "(1, 1.01, 1)"]),
            (to_sparse(turned), ["direction"]),
            (to_sparse(image(self.second), BlockSize=4), ["block sizes", "8 and 4"]),
            (to_sparse(image(patchy((*SHAPE, 3)))), ["'v'", "components"]),
            (to_sparse(cells), ["point arrays", "cell arrays"]),
            (support.source(image(self.second)), ["Other has no sparse array"]),
        ):
            for form in (to_sparse, boxes):
                with self.subTest(words[0]):
                    self.assert_refused(merged(form(image(self.first)), other), *words)


support.main()
