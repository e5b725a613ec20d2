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
from support import image, output, simple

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
    values = OPERATIONS[operation](first, second)
    values = np.where(in_second, values, first) if operation == "Last" else values
    if topology == "Union":
        return is_active, values.astype(np.float32)
    values = first if topology == "Difference" else values
    return is_active, np.where(is_active, values, 1).astype(np.float32)


def skipping(first, second, operation):
    """The merged doubles, where NaN gives way."""
    first, second = first.astype(float), second.astype(float)
    merged_values = OPERATIONS[operation](first, second)
    return np.where(np.isnan(first), second, np.where(np.isnan(second), first, merged_values))


def masks(dtype=np.uint8):
    """The second one's most common value is 1."""
    random = np.random.default_rng(0)
    return [(random.random((*SHAPE, 1)) < share).astype(dtype) for share in (0.3, 0.55)]


def in_range(values, lowest, highest):
    return to_sparse(image(values), Criterion="Range", Range=[lowest, highest])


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
        first = np.pad(self.first, [(0, 2), (0, 0), (0, 13), (0, 0)], constant_values=np.nan)
        second = np.pad(self.second, [(2, 0), (0, 0), (13, 0), (0, 0)], constant_values=np.nan)
        other = to_sparse(moved(self.second, origin=(10, -4, 2), first=(3, 4, 0)))
        for operation in ("Sum", "Mean", "Min", "Max"):
            np.testing.assert_array_equal(
                dense_values(merged(boxes(image(self.first)), other, Operation=operation)),
                skipping(first, second, operation).astype(np.float32),
            )
        second = np.nan_to_num(second)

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


class DenseVolumes(sparse_support.TestCase):
    def test_a_union_is_that_of_the_dense_volumes(self):
        random = np.random.default_rng(1)
        pairs = (
            masks(),
            random.integers(50, 200, (2, *SHAPE, 1)).astype(np.uint8),
            (patchy((*SHAPE, 2), 7), patchy((*SHAPE, 2), -3, np.int16, 1)),
            (patchy(SHAPE, np.nan, float), patchy(SHAPE, 50, seed=1)),
        )
        for (first, second), operation in itertools.product(pairs, ("Sum", "Mean", "Min", "Max")):
            for maker in (image, split):
                with self.subTest(first.dtype, operation=operation, maker=maker.__name__):
                    both = to_sparse(image(first)), to_sparse(maker(second))
                    np.testing.assert_array_equal(
                        dense_values(merged(*both, Operation=operation)),
                        skipping(first, second, operation),
                    )

    def test_the_ones_of_a_mask_are_what_it_holds(self):
        for dtype in (np.uint8, np.float32):
            thin, full = masks(dtype)
            bright = to_sparse(image(255 * thin)), to_sparse(image(255 * full))
            self.assert_active(merged(*bright, Topology="Intersection"), thin * full == 1)
            for first, second in ((thin, full), (full, thin), (thin, np.ones_like(thin))):
                both = to_sparse(image(first)), to_sparse(split(second))
                for topology, operation, wanted in (
                    ("Intersection", "Max", first * second),
                    ("Difference", "Sum", first * (1 - second)),
                    ("Union", "Last", np.maximum(first, second)),
                ):
                    result = merged(*both, Topology=topology, Operation=operation)
                    self.assert_same_bits(dense_values(result), wanted)
                    if topology != "Union":
                        self.assert_active(result, wanted == 1)

    def test_a_background_that_may_be_data_is_not_taken_for_empty(self):
        random = np.random.default_rng(2)
        mask = masks()[0]
        labels = random.choice(3, mask.shape, p=(0.2, 0.7, 0.1)).astype(np.uint8)
        for values in (labels, random.integers(50, 60, mask.shape).astype(np.uint8)):
            both = to_sparse(image(mask)), to_sparse(image(values))
            self.assert_refused(merged(*both, Topology="Intersection"), "Other", "EmptyVoxels")
            result = merged(*both, Topology="Intersection", EmptyVoxels="Zero")
            self.assert_active(result, (mask != 0) & (values != 0))
        both = to_sparse(image(mask)), to_sparse(image(labels))
        result = merged(*both, Topology="Intersection", EmptyVoxels="Inactive")
        self.assert_active(result, (mask != 0) & (labels != 1))

    def test_the_space_outside_a_grid_and_its_blanks_give_way(self):
        first, second = patchy(SHAPE, 5), patchy(SHAPE, 3, seed=1)
        hidden = np.where(support.field(SHAPE) > 0.5, 2, 0).astype(np.uint8)
        for cut in (np.s_[:], np.s_[:9, :, :20]):
            arrays = {"v": second[cut].copy(), "vtkGhostType": hidden[cut].copy()}
            other = to_sparse(support.grid(second[cut].shape, points=arrays))
            shown = np.full_like(second, np.nan)
            shown[cut] = np.where(hidden, np.nan, second)[cut]
            for operation in ("Sum", "Min"):
                np.testing.assert_array_equal(
                    dense_values(merged(to_sparse(image(first)), other, Operation=operation)),
                    skipping(first, shown, operation).astype(np.float32),
                )

    def test_blocks_with_their_own_backgrounds_and_arrays(self):
        first, second = patchy(SHAPE, 5), patchy(SHAPE, 3, seed=1)
        second[:, :, 19:][second[:, :, 19:] == 3] = 4
        second[:, :, 18] = 9
        left = support.grid((*SHAPE[:2], 19), points={"v": second[:, :, :19].copy()})
        arrays = {"v": second[:, :, 18:].copy(), "w": first[:, :, 18:].copy()}
        right = support.grid((*SHAPE[:2], 19), points=arrays, first=(18, 0, 0))
        other = simple.GroupDatasets(Input=[to_sparse(left), to_sparse(right)])
        result = merged(to_sparse(image(first)), other)
        self.assert_same_bits(dense_values(result), first + second)
        np.testing.assert_array_equal(
            dense_values(result, "w"), np.where(np.arange(37)[:, None] < 18, np.nan, first)
        )

    def test_an_array_that_is_plain_in_one_grid_is_refused(self):
        data = support.grid(SHAPE, points={"v": patchy(SHAPE), "w": patchy(SHAPE, seed=1)})
        both = to_sparse(data, PointArrays=["v"]), to_sparse(data)
        self.assert_refused(merged(*both), "'w'", "not in Input")
        self.assert_refused(merged(*both[::-1]), "'w'", "not in Other")

    def test_fill_values_give_way_and_go_on(self):
        """The fill value of the first grid is data in the second, and a sum equals it too."""
        first, second = np.random.default_rng(3).integers(0, 256, (2, *SHAPE, 1)).astype(np.uint8)
        sevens = to_sparse(image(np.full_like(first, 7)))
        for operation in ("Sum", "Mean", "Max"):
            result = merged(
                in_range(first, 0, 150), in_range(second, 100, 255), Operation=operation
            )
            wanted = skipping(
                np.where(first <= 150, first, np.nan),
                np.where(second >= 100, second, np.nan),
                operation,
            )
            np.testing.assert_array_equal(
                dense_values(merged(to_sparse(result), sevens)), np.nan_to_num(wanted) + 7
            )

    def test_a_sentinel_as_the_background_gives_way(self):
        first, second = patchy(SHAPE, -1e34), patchy(SHAPE, 2, seed=1)
        result = merged(to_sparse(image(first)), to_sparse(image(second)))
        self.assert_same_bits(dense_values(result), np.where(first < 0, second, first + second))

    def test_float32_sums_that_overflow_become_doubles(self):
        values = patchy(SHAPE)
        values[1, 2, 3] = np.inf
        grid = to_sparse(image(values))
        self.assert_same_bits(dense_values(merged(grid, grid)), 2 * values)
        values = values.copy()
        values[20, 25, 35:] = [[-3e38], [2e38]]
        grid = to_sparse(split(values))
        self.assert_active(merged(grid, grid), values != 0, 2 * values.astype(float))

        weights = np.float32([3e38, 2e38, 0.1, 0.2])
        positions = [[0.0, 0, 0]] * 2 + [[1, 0, 0]] * 2
        sums = binned(cloud(positions, v=weights, w=np.float32([np.inf, 1, 2, 3])))
        wanted = weights.astype(float).reshape(2, 2).sum(1)
        self.assert_same_bits(active(sums, of_cells=True)[1], wanted)
        self.assert_same_bits(active(sums, "w", True)[1], np.float32([np.inf, 5]))


support.main()
