"""Compressed values and reports do not depend on how a volume is split."""

import shutil

import numpy as np
import ranks
import support
from ranks import Split, alone, splits, values_of
from support import output, simple

SHAPE = (21, 26, 35)
MODES = ("Error Bound", "Fixed Rate", "Fixed Accuracy", "Fixed Precision", "Lossless")


def varied(shape, seed):
    values = support.field((*shape, 1 + seed % 2), (np.float32, np.float64)[seed % 2], seed)
    values *= np.geomspace(1, 1000, shape[2])[:, None]  # so that each rank has a range of its own
    values[np.random.default_rng(seed).random(values.shape) < 0.01] = (np.nan, -1e34, 0)[seed % 3]
    return {"v": values, "labels": (20 * support.field(shape, seed=seed)).astype(np.int16)}


class Compression(ranks.TestCase):
    def assert_as_alone(self, split, **properties):
        spread, whole = self.both(simple.ZFPCompress, split, **properties)
        for name in split.arrays:
            expected = values_of(alone(whole), name, split.on_cells)
            self.assert_pieces(output(spread), split, expected, name)
        sizes = ("CompressedBytes", "Ratio", "BitsPerValue")
        self.assert_table(output(spread, 1), alone(whole, 1), sizes)
        for row, wanted in zip(
            support.rows_in(output(spread, 1)), support.rows_in(alone(whole, 1)), strict=False
        ):
            # Each piece has an index of its own, and pads its points to whole blocks.
            share = 0.6 if row["Array"] == "Points" else 0.15
            self.assertAlmostEqual(
                row["CompressedBytes"],
                wanted["CompressedBytes"],
                delta=share * wanted["CompressedBytes"] + 600,
            )

    def test_every_mode(self):
        for split in splits(SHAPE, varied, range(20)):
            self.assert_as_alone(split, Mode=MODES[split.seed % 5], LossyIntegers=split.seed % 2)

    def test_the_default_on_every_kind_of_split(self):
        for split in splits(SHAPE, varied):
            self.assert_as_alone(split)

    def test_pointwise_bound_and_outliers_on_one_rank(self):
        def with_outliers(shape, seed):
            arrays = varied(shape, seed)
            arrays["v"][0, 0, :3, 0] = 1e9, -3e11, 7e12
            return {**arrays, "ids": np.floor(9 * support.field(shape))}

        for split in splits(SHAPE, with_outliers, range(4)):
            self.assert_as_alone(split)
            self.assert_as_alone(split, Mode="Pointwise Bound", ErrorBound=0.01, NoiseFloor=1e-3)

    def test_the_same_settings_do_not_code_again(self):
        for split in splits(SHAPE, varied):
            first, whole = self.both(simple.ZFPCompress, split)
            again = support.compress_by_default(first)
            self.assert_pieces(output(again), split, values_of(alone(whole), "v", split.on_cells))
            for row, before in zip(support.report(again)[:2], support.report(first), strict=False):
                self.assertIn("Not coded again", row["Note"])
                self.assertEqual(row["Bound"], before["Bound"])

    def test_a_saved_array_is_not_coded_again(self):
        folder = ranks.shared_folder()
        for split in splits(SHAPE, varied, (0, 3, 4, 5)):
            first, file = support.compress_by_default(split.source()), folder / f"{split.seed}.vkh5"
            simple.SaveData(str(file), first)
            again = support.compress_by_default(simple.VKH5Reader(FileName=[str(file)]))
            for row, before in zip(support.report(again)[:2], support.report(first), strict=False):
                self.assertIn("Not coded again", row["Note"])
                self.assertEqual(row["Bound"], before["Bound"])
        ranks.CONTROLLER.Barrier()
        if ranks.RANK == 0:
            shutil.rmtree(folder)

    def test_a_sparse_array_that_the_reader_has_split_is_compressed(self):
        folder = ranks.shared_folder()
        split = Split(SHAPE, {"v": support.field(SHAPE)})
        first = support.compress_by_default(
            simple.ToSparseBlocks(Input=split.source()), ErrorBound=0.01
        )
        simple.SaveData(str(folder / "a.vkh5"), first)
        again = support.compress_by_default(
            simple.VKH5Reader(FileName=[str(folder / "a.vkh5")]), ErrorBound=0.01
        )
        for row in support.report(again):
            self.assertGreater(row["Ratio"], 1.5)
        ranks.CONTROLLER.Barrier()
        if ranks.RANK == 0:
            shutil.rmtree(folder)

    def test_a_write_on_one_rank_has_all_ranks_code_again(self):
        split = Split(SHAPE, {"v": support.field(SHAPE)})
        first = support.compress_by_default(split.source(), Relative=0, ErrorBound=0.25)
        if ranks.RANK == ranks.COUNT - 1:
            values_of(output(first), "v")[1, 1, 1] += 5
        else:
            output(first)
        for row in support.report(support.compress_by_default(first, Relative=0, ErrorBound=0.25)):
            self.assertEqual(row["Bound"], 0.5 if ranks.COUNT > 1 else 0.25)

    def test_a_part_that_is_split_anew_keeps_its_bound(self):
        settings = {"Relative": 0, "ErrorBound": 0.25}
        split = Split(SHAPE, {"v": support.field(SHAPE)})
        first = support.compress_by_default(split.source(), **settings)
        corner = support.decompress(first, VOI=[-3, -1, 0, 3, 5, 8])
        bounds = [
            row["Bound"] for row in support.report(support.compress_by_default(corner, **settings))
        ]
        self.assertEqual(bounds, [0.5] * (ranks.RANK == 0))

    def test_flat_and_thin_grids(self):
        for shape in ((1, 30, 41), (1, 1, 200), (5, 5, 6), (2, 9, 2)):
            for split in splits(shape, varied, (0, 1, 4, 5)):
                self.assert_as_alone(split)

    def test_many_tiles_and_samples(self):
        shape = (70, 110, 130)
        self.assert_as_alone(Split(shape, {"v": varied(shape, 0)["v"]}, seed=3))

    def test_estimates_are_those_of_the_whole(self):
        for split in splits((41, 46, 55), varied, (0, 2, 5)):
            estimated, measured = (
                support.rows_in(output(kind(Input=split.source(), Backend=support.BACKEND), port))
                for kind, port in ((simple.ZFPCompressEstimate, 0), (simple.ZFPCompress, 1))
            )
            for row, wanted in zip(estimated, measured, strict=True):
                self.assertEqual(
                    [row[key] for key in ("RawBytes", "Bound")],
                    [wanted[key] for key in ("RawBytes", "Bound")],
                )
                self.assertAlmostEqual(row["Ratio"] / wanted["Ratio"], 1, delta=0.15)

    def test_blanked_entries(self):
        values = support.field(SHAPE)
        flags = np.where(support.field(SHAPE, seed=1) > 1, 2, 0).astype(np.uint8)
        values[flags > 0] = 12345.678
        self.assert_as_alone(Split(SHAPE, {"v": values, "vtkGhostType": flags}))

    def test_blocks_that_disagree_on_a_face_each_keep_their_bound(self):
        split = Split(SHAPE, {"v": support.field(SHAPE)}, partitions=2)
        for index, piece in enumerate(ranks.leaves(split.data)):
            values_of(piece, "v")[...] += 3 * (2 * ranks.RANK + index)
        found = output(support.compress_by_default(split.source(), Relative=0, ErrorBound=0.01))
        for piece, original in zip(ranks.leaves(found), ranks.leaves(split.data), strict=True):
            self.assertLessEqual(
                np.abs(values_of(piece, "v") - values_of(original, "v")).max(), 0.01
            )

    def test_a_contour_is_that_of_one_process(self):
        def area(data):
            contour = simple.Contour(Input=data, ContourBy="RTData", Isosurfaces=[150])
            return simple.CellSize(Input=contour)

        def total(mesh):
            if not mesh.GetNumberOfCells():
                return 0
            areas, ghosts = (
                support.vtk_to_numpy(mesh.GetCellData().GetArray("Area")),
                mesh.GetCellGhostArray(),
            )
            return areas[support.vtk_to_numpy(ghosts) == 0].sum() if ghosts else areas.sum()

        found, expected = (area(support.compress(simple.Wavelet(), Rate=2)) for _ in range(2))
        self.assertAlmostEqual(
            ranks.gathered([total(output(found))]).sum() / total(alone(expected)), 1, 6
        )

    def test_a_voi_counts_through_the_partitions(self):
        split = Split(SHAPE, varied(np.subtract(SHAPE, 1), 0), on_cells=True, partitions=2)
        cut = (
            support.decompress(data, VOI=[3, 29, 2, 20, 0, -1])
            for data in self.both(simple.ZFPCompress, split)
        )
        found, expected = (simple.VolumeReduce(Input=data, Array=["CELLS", "v"]) for data in cut)
        self.assert_table(output(found), alone(expected))

    def test_a_voi_that_ends_on_a_face_between_pieces(self):
        for split in splits(
            SHAPE, lambda shape, seed: {"v": support.field(shape)}, (0, 1, 3, 4, 7)
        ):
            spread, whole = self.both(simple.ZFPCompress, split, Mode="Lossless")
            array = ["CELLS" if split.on_cells else "POINTS", "v"]
            own = [part.start + split.ghosts for part in split.boxes[-1][::-1]]
            for axis, face in enumerate(ranks.gathered(own)[-1] + split.first):
                for ends in ((-99, face), (face, face), (face, 99)):
                    voi = [0, -1] * 3
                    voi[2 * axis : 2 * axis + 2] = map(int, ends)
                    print(voi, file=self.log)
                    found, expected = (
                        simple.VolumeReduce(Input=support.decompress(data, VOI=voi), Array=array)
                        for data in (spread, whole)
                    )
                    moved = ["MinIndex", "MaxIndex"] if split.partitions else []
                    self.assert_table(output(found), alone(expected), moved)

    def test_a_stock_subset_that_ends_on_a_face_between_pieces(self):
        cells = simple.PointDatatoCellData(Input=simple.Wavelet(WholeExtent=[0, 8] * 3))
        for ends, count in (([0, 4], 256), ([4, 8], 256), ([4, 4], 64)):
            part = simple.ExtractSubset(Input=support.compress(cells), VOI=[0, 8, 0, 8, *ends])
            reduced = simple.VolumeReduce(Input=part, Array=["CELLS", "RTData"])
            found = [(row["Count"], row["Sum"]) for row in support.rows_in(output(reduced))]
            (row,) = support.rows_in(alone(reduced))
            np.testing.assert_allclose(found, [(count, row["Sum"])] if ranks.RANK == 0 else [])

    def test_blanks_stay_where_a_voi_is_split_anew(self):
        split = Split(SHAPE, {"v": support.field(SHAPE)})
        for grid in (split.data, split.whole):
            if grid.GetNumberOfPoints():
                flags = np.where(values_of(grid, "v") > 0.5, 2, 0).astype(np.uint8)
                grid.GetPointData().AddArray(support.vtk_array("vtkGhostType", flags))
        found, expected = (
            simple.VolumeReduce(Input=part)
            for part in self.both(simple.ZFPDecompress, split, VOI=[-3, 3, 0, 4, 5, 9])
        )
        self.assertGreater(support.rows_in(alone(expected))[0]["Missing"], 0)
        self.assert_table(output(found), alone(expected))

    def test_a_voi_that_leaves_ranks_out_of_an_array_without_a_name(self):
        split = Split(SHAPE, {"v": support.field(SHAPE)})
        nameless = support.vtk_array(None, values_of(split.data, "v"))
        split.data.GetPointData().AddArray(nameless)
        found, expected = (
            simple.VolumeReduce(Input=part, Array="v")
            for part in self.both(simple.ZFPDecompress, split, VOI=[-3, -2, 0, 1, 5, 6])
        )
        self.assert_table(output(found), alone(expected))

    def test_stock_filters_after_a_result_that_leaves_ranks_out(self):
        wavelet = simple.Wavelet(WholeExtent=[-7, 11, -5, 9, 3, 19])
        for part in (
            support.decompress(wavelet, VOI=[5, 11, 4, 9, 3, 8]),
            simple.VolumeProjection(Input=wavelet, Operation="Max", ResultName="RTData"),
        ):
            self.assertGreater(output(part).GetNumberOfPoints(), 0)
            slopes = simple.Gradient(Input=part, ScalarArray="RTData")
            reduced = simple.VolumeReduce(Input=slopes, Array="Gradient")
            found = output(reduced).NewInstance()
            found.DeepCopy(output(reduced))
            self.assert_table(found, alone(reduced), ["Backend"])

    def test_a_later_subset_and_a_voi(self):
        split = Split(SHAPE, varied(SHAPE, 0))
        spread, whole = self.both(simple.ZFPCompress, split)
        expected = values_of(alone(whole), "v")
        for part in (
            simple.ExtractSubset(Input=spread, VOI=[0, 9, 2, 20, 6, 12]),
            support.decompress(spread, VOI=[0, 9, 2, 20, 6, 12]),
        ):
            for piece in ranks.leaves(output(part)):
                x0, x1, y0, y1, z0, z1 = piece.GetExtent()
                self.assert_alike(
                    values_of(piece, "v"), expected[z0 - 5 : z1 - 4, y0 : y1 + 1, x0 + 3 : x1 + 4]
                )
            self.assertGreaterEqual(
                ranks.gathered([output(part).GetNumberOfPoints()]).sum(), 10 * 19 * 7
            )
