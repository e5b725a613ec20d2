"""Masks and hidden ghost layers, in the blocks of any number of ranks."""

import itertools
import shutil

import blanking
import files
import numpy as np
import ranks
import sparse_support as sparse
import support
from blanking import GHOSTS, HIDDEN_CELL, HIDDEN_POINT, MASK, add_flags
from ranks import Split
from support import output, simple, vtk_to_numpy

SHAPE = (13, 18, 22)
KINDS = (support.vtkImageData, support.vtkRectilinearGrid, support.vtkStructuredGrid)


def land(shape, seed):
    """A slab along two outer faces, a thick wall through the middle, and specks."""
    is_land = np.random.default_rng(seed).random(shape) < 0.05
    is_land[:2] = is_land[:, -1] = is_land[:, :, 6:15] = True
    return is_land


def blank(split, is_land):
    hidden = HIDDEN_CELL if split.on_cells else HIDDEN_POINT
    for piece, box in zip(ranks.leaves(split.data), split.boxes, strict=True):
        attributes = piece.GetAttributes(int(split.on_cells))
        earlier = vtk_to_numpy(attributes.GetArray(GHOSTS)) if attributes.HasArray(GHOSTS) else 0
        add_flags(attributes, GHOSTS, earlier | hidden * is_land[split.entries(box)].ravel())


class Blanking(ranks.TestCase):
    def assert_same_results(self, found, expected):
        self.assertEqual(support.take_messages(), "")
        for name, results in expected.items():
            self.assertEqual(found[name], results, name)

    def assert_reduced(self, split, values):
        reduced = support.rows_of(sparse.apply(simple.VolumeReduce, split.source()))
        for row in reduced[: ranks.RANK == 0]:
            self.assertEqual(row["Count"], values.size)
            self.assertAlmostEqual(row["Sum"] / values.sum(dtype=float), 1, 9)

    def test_invalid_points_are_blanked(self):
        for seed, (kind, partitions) in enumerate(itertools.product(KINDS, (0, 2))):
            is_land = land(SHAPE, seed)
            values = np.where(is_land[..., None], -500, sparse.patchy(SHAPE, seed=seed))
            mask = (~is_land[..., None]).astype(np.int8 if seed else np.float64)
            how = {"kind": kind, "seed": seed, "partitions": partitions, "ghosts": seed % 3}
            masked = Split(SHAPE, {MASK: mask, "v": values}, **how)
            blanked = Split(SHAPE, {"v": values}, **how)
            blank(blanked, is_land)
            print(masked, file=self.log)
            self.assert_reduced(masked, values[~is_land])
            found, expected = (
                blanking.results_of(split.source(), is_image=kind is KINDS[0])
                for split in (masked, blanked)
            )
            self.assert_same_results(found, expected)
            support.delete_all()

    def splits_with_ghosts(self):
        """Pairs with duplicates and with hidden layers, and the values that count."""
        for seed in range(12):
            on_cells, has_land = seed % 2 == 1, seed >= 6
            shape = tuple(length - on_cells for length in SHAPE)
            values = sparse.patchy(shape, seed=seed)
            is_land = land(shape, seed) & has_land
            pair = [
                Split(
                    SHAPE,
                    {"v": values},
                    on_cells,
                    KINDS[seed % 3],
                    seed,
                    1 + seed % 5 // 3,
                    partitions=(3, 2, 4, 0)[seed % 4] if ranks.COUNT > 1 else 2 + seed % 4,
                )
                for _ in range(2)
            ]
            for split in pair:
                blank(split, is_land)
            for piece in ranks.leaves(pair[1].data):
                only = (1,) if on_cells or seed == 0 else (0,) if seed == 2 else (0, 1)
                blanking.hide_duplicates(piece, only)
            print(pair[1], file=self.log)
            yield *pair, values[~is_land]
            support.delete_all()

    def test_hidden_layers_are_ghosts(self):
        for duplicated, hidden, values in self.splits_with_ghosts():
            self.assert_reduced(hidden, values)
            found, expected = (
                blanking.results_of(split.source(), split.on_cells, split.kind is KINDS[0])
                for split in (hidden, duplicated)
            )
            self.assert_same_results(found, expected)

    def test_hidden_layers_are_ghosts_in_files(self):
        folder = ranks.shared_folder()
        for duplicated, hidden, values in self.splits_with_ghosts():
            simple.SaveData(str(folder / "a.vkh5"), hidden.source())
            reduced = sparse.apply(simple.VolumeReduce, files.open_file(folder / "a.vkh5"))
            self.assertEqual(support.rows_in(ranks.alone(reduced))[0]["Count"], values.size)
            if hidden.seed < 6:
                for name, split in (("a.zfp", duplicated), ("b.zfp", hidden)):
                    simple.SaveData(str(folder / name), support.compress(split.source()))
                self.assertEqual((folder / "a.zfp").read_bytes(), (folder / "b.zfp").read_bytes())
            ranks.CONTROLLER.Barrier()
        if ranks.RANK == 0:
            shutil.rmtree(folder)

    def test_land_at_the_seams_of_blocks_that_tile_stays_blanking(self):
        for seed, on_cells in enumerate((False, True)):
            shape = tuple(length - on_cells for length in SHAPE)
            values, is_land = support.field(shape) + 5, land(shape, seed)
            split = Split(SHAPE, {"v": values}, on_cells, seed=seed, partitions=5)
            blank(split, is_land)
            self.assert_reduced(split, values[~is_land])
            scanned = output(sparse.apply(simple.VolumeScan, split.source()))
            for before, after in zip(ranks.leaves(split.data), ranks.leaves(scanned), strict=True):
                self.assertEqual(after.GetExtent(), before.GetExtent())
                self.assertIs(
                    *(grid.GetAttributes(seed).GetArray(GHOSTS) for grid in (before, after))
                )
