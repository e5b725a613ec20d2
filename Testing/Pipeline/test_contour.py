"""Volume Contour beside flying edges."""

import cases
import numpy as np
import sparse_support as sparse
import support
import surfaces
from support import field, image, output, simple
from surfaces import Mesh, assert_same_mesh, contour, flying_edges, without_missing
from vtkmodules.vtkCommonDataModel import (
    vtkMultiBlockDataSet,
    vtkRectilinearGrid,
    vtkStructuredGrid,
)
from vtkmodules.vtkFiltersAMR import vtkAMRGaussianPulseSource


def decoded(proxy):
    return cases.result_of(support.decompress(proxy), name="v")


def ball(shape, centre=None):
    """The distance from the centre."""
    z, y, x = np.indices(shape)
    centre = np.array(shape) / 2 - 0.3 if centre is None else centre
    squares = (z - centre[0]) ** 2 + (y - centre[1]) ** 2 + (x - centre[2]) ** 2
    return np.sqrt(squares)[..., None].astype(np.float32)


class SameAsFlyingEdges(support.TestCase):
    def test_shapes_around_the_size_of_a_block(self):
        shapes = (2, 2, 2), (3, 64, 65), (65, 2, 129), (66, 67, 5), (64, 128, 9), (70, 70, 70)
        for seed, shape in enumerate(shapes):
            with self.subTest(shape=shape):
                values, other = field(shape, seed=seed), field((*shape, 2), float, seed + 1)
                isovalues = np.quantile(values, [0.3, 0.8]).astype(np.float32)
                data = support.grid(shape, points={"v": values, "w": other})
                found = Mesh.of(contour(data, isovalues))
                assert_same_mesh(
                    found, flying_edges(values, isovalues, w=other), ["v", "w", "Normals"]
                )

    def test_every_type_with_isovalues_among_the_data(self):
        for seed, dtype in enumerate(cases.TYPES[:10]):
            with self.subTest(dtype=dtype):
                values = np.round(4 * field((9, 20, 70), seed=seed) + 20).astype(dtype)
                isovalues = [values.min(), 19, 20.5, values.max()]
                found = Mesh.of(contour(image(values), isovalues))
                assert_same_mesh(found, flying_edges(values, isovalues), ["v"])

    def test_every_encoding_at_the_extremes_of_bricks(self):
        original = image(field((40, 70, 130)) * ball((40, 70, 130)))
        for settings in (
            {"ErrorBound": 1e-2},
            {"Mode": "Pointwise Bound", "ErrorBound": 0.1},
            {"Mode": "Fixed Rate", "Rate": 6},
        ):
            compressed = support.compress_by_default(original, **settings)
            values = decoded(compressed)
            brick = values[16:32, 48:64, 64:80]
            surface = contour(compressed, 0)
            for isovalue in (brick.min(), brick.max(), values.max(), values[:, :64, :64].max()):
                with self.subTest(**settings, isovalue=isovalue):
                    surface.Isosurfaces = [float(isovalue)]
                    expected = flying_edges(values, isovalue)
                    assert_same_mesh(Mesh.of(surface), expected, ["Normals"])
            self.assertTrue(support.is_compressed(support.point_array(compressed)))

    def test_flat_grids_give_lines(self):
        for shape in ((1, 70, 130), (131, 1, 64), (65, 600, 1)):
            with self.subTest(shape=shape):
                compressed = support.compress_by_default(image(field(shape)))
                found = Mesh.of(contour(compressed, 0.1))
                long_axes = np.flatnonzero(np.array(shape[::-1]) > 1)
                found.points = np.pad(found.points[:, long_axes], [(0, 0), (0, 1)])
                in_xy = decoded(compressed).squeeze()[None, ..., None]
                assert_same_mesh(found, flying_edges(in_xy, 0.1))
                self.assertEqual((found.cells.shape[1], list(found.on_points)), (2, ["v"]))

    def test_a_line_gives_vertices(self):
        values = np.arange(200.0).reshape(1, 200, 1, 1) % 64
        found = Mesh.of(contour(image(values), 15.75))
        np.testing.assert_array_equal(found.cells, np.arange(6)[:, None])
        np.testing.assert_allclose(
            found.points[:, 1], [15.75, 63.75, 79.75, 127.75, 143.75, 191.75]
        )

    def test_seeded_grids_in_blocks_with_missing_values(self):
        for seed in range(40):
            shape = np.random.default_rng(seed).permutation([5, 12, 70])
            case = cases.Case(seed, ("image", "rectilinear", "curvilinear"), self.draw, (*shape,))
            if case.on_cells and case.kind == "curvilinear":
                continue
            case.values, case.missing = case.values[..., :1], case.missing[..., :1]
            case.arrays = {"v": case.values}
            with self.subTest(seed=seed, case=str(case)):
                surface = contour(case.build(), 20.5, "v", case.on_cells, FillValues=case.fills)
                axes = [
                    (places[1:] + places[:-1]) / 2 if case.on_cells else places
                    for places in case.coordinates
                ]
                z, y, x = np.meshgrid(*axes, indexing="ij")
                bent = [x + 0.2 * y, y, z + np.sin(x)] if case.kind == "curvilinear" else [x, y, z]
                known = np.where(case.missing, 0, case.values)
                expected = flying_edges(known, 20.5, at=np.stack(bent, -1))
                expected = without_missing(expected, case.missing)
                expected.points = expected.on_points["at"]
                assert_same_mesh(Mesh.of(surface), expected)

    @staticmethod
    def draw(random, shape, dtype):
        return np.round(8 * field(shape, seed=random.integers(9)) + 20)

    def test_a_direction_matrix_turns_the_surface_and_its_normals(self):
        values = ball((20, 24, 70))
        expected = flying_edges(values, 8)
        turn = np.linalg.qr(np.random.default_rng(1).normal(size=(3, 3)))[0]
        for sign in (1, -1):
            data = support.grid(values.shape, points={"v": values}, first=(4, -2, 1))
            data.SetOrigin(5, 6, 7)
            data.SetSpacing(2, 2, 2)
            data.SetDirectionMatrix((sign * turn).ravel())
            found = Mesh.of(contour(data, 8))
            self.assertTrue(
                ((found.areas() * found.on_points["Normals"][found.cells].mean(1)).sum(1) > 0).all()
            )
            found.points = (found.points - [5, 6, 7]) @ (sign * turn) / 2 - [4, -2, 1]
            found.on_points["Normals"] = found.on_points["Normals"] @ (sign * turn)
            assert_same_mesh(found, expected, ["Normals"])

    def test_normals_follow_the_gradient_in_space(self):
        for kind in (vtkRectilinearGrid, vtkStructuredGrid):
            data = support.grid((9, 10, 70), kind)
            slope = surfaces.positions_of(data) @ [[1], [2], [2]]
            data.GetPointData().AddArray(support.vtk_array("v", slope))
            found = Mesh.of(contour(data, np.median(slope)))
            np.testing.assert_allclose(
                found.on_points["Normals"] + [1 / 3, 2 / 3, 2 / 3], 0, 0, 1e-4
            )


class Contour(support.TestCase):
    def test_the_surface_is_closed_across_chunks(self):
        compressed = support.compress_by_default(image(ball((130, 130, 130))))
        found = Mesh.of(contour(compressed, 40))
        self.assertEqual(len(found.open_edges()), 0)
        self.assertEqual(len(found.points) - len(found.cells) // 2, 2)  # Euler's formula
        self.assertAlmostEqual(np.linalg.norm(found.areas(), axis=1).sum() / 6400, np.pi, 2)

    def test_both_back_ends_give_the_same_bytes(self):
        arrays = {"v": field((70, 66, 130)), "w": field((70, 66, 130, 3), float)}
        compressed = support.compress_by_default(support.grid((70, 66, 130), points=arrays))
        own, of_cpu = (
            Mesh.of(contour(compressed, [0, 1], Backend=each)) for each in (support.BACKEND, "CPU")
        )
        self.assert_same_bits(own.points, of_cpu.points)
        self.assert_same_bits(own.cells, of_cpu.cells)
        for name in ("v", "w", "Normals"):
            self.assert_same_bits(own.on_points[name], of_cpu.on_points[name])

    def test_missing_values_in_a_chunk_that_lies_on_one_side(self):
        values = np.indices((70, 70, 130))[2][..., None].astype(np.float32)
        values[10:66, 60:66, 64] = np.nan
        compressed = support.compress_by_default(image(values))
        expected = flying_edges(np.nan_to_num(values, nan=64), 63.5)
        found = Mesh.of(contour(compressed, 63.5))
        assert_same_mesh(found, without_missing(expected, np.isnan(values)))
        np.testing.assert_array_equal(found.on_points["Normals"] + [1, 0, 0], 0)

    def test_sentinels_are_found_and_told(self):
        values = field((12, 20, 70))
        is_missing = np.random.default_rng(2).random(values.shape) < 0.02
        expected = without_missing(flying_edges(values, 0.3), is_missing)
        marked = image(np.where(is_missing, np.float32(-1e34), values))
        for data in (marked, support.compress(marked, Mode="Lossless")):
            surface = contour(data, 0.3)
            assert_same_mesh(Mesh.of(surface), expected)
            self.assertEqual(surface.GetClientSideObject().GetSkippedValues(), "v: -1e+34")

    def test_hidden_cells_give_nothing_and_the_others_their_values(self):
        values = field((9, 66, 70))
        numbers = np.arange(8 * 65 * 69).reshape(8, 65, 69, 1)
        is_hidden = numbers % 7 == 0
        cells = {"number": numbers, cases.GHOSTS: (32 * is_hidden).astype(np.uint8)}
        data = support.grid(values.shape, points={"v": values}, cells=cells)
        expected = without_missing(flying_edges(values, 0.3), np.isnan(values), is_hidden)
        x, y, z = expected.points[expected.cells].mean(1).astype(int).T
        expected.on_cells = {"number": numbers[z, y, x]}
        found = Mesh.of(contour(data, 0.3))
        assert_same_mesh(found, expected, on_cells=["number"])
        self.assertEqual(list(found.on_cells), ["number"])

    def test_a_cell_array_is_contoured_between_the_centres(self):
        values, on_points = field((8, 9, 70)), field((9, 10, 71), seed=1)
        data = support.grid(on_points.shape, points={"p": on_points}, cells={"v": values})
        expected = flying_edges(values, 0.2)
        x, y, z = expected.points[expected.cells].mean(1).astype(int).T + 1
        expected.points += 0.5
        expected.on_cells = {"p": on_points[z, y, x]}
        assert_same_mesh(Mesh.of(contour(data, 0.2, on_cells=True)), expected, on_cells=["p"])

    def test_infinite_values_give_finite_points(self):
        values = field((6, 7, 8))
        values[2, 3, 4], values[2, 3, 5], values[4, 4, 4] = np.inf, -np.inf, np.inf
        found = Mesh.of(contour(image(values), 0.5))
        self.assertEqual(len(found.cells), len(flying_edges(values.clip(-9, 9), 0.5).cells))
        self.assertTrue(np.isfinite(found.points).all())
        self.assertTrue(np.isfinite(found.on_points["Normals"]).all())

    def test_sparse_arrays_and_their_boxes(self):
        values = np.maximum(12 - ball((70, 140, 140), (60, 66, 125)), 0)
        for grid in (sparse.to_sparse(image(values)), sparse.boxes(image(values))):
            assert_same_mesh(Mesh.of(contour(grid, 2)), flying_edges(values, 2), ["Normals"])

    def test_blocks_that_tile_nothing_are_contoured_each(self):
        solid, flat = field((5, 6, 70)), field((1, 9, 8))
        blocks = vtkMultiBlockDataSet()
        blocks.SetBlock(0, support.grid(solid.shape, points={"v": solid, "only here": solid}))
        blocks.SetBlock(1, image(flat))
        blocks.GetBlock(1).SetOrigin(0.5, 0, -3)
        found = output(contour(blocks, 0.1))
        self.assertEqual(found.GetNumberOfPolys(), len(flying_edges(solid, 0.1).cells))
        self.assertEqual(found.GetNumberOfLines(), len(flying_edges(flat, 0.1).cells))
        self.assertEqual(found.GetCell(0).GetBounds()[4:], (-3, -3))
        self.assertFalse(found.GetPointData().HasArray("only here"))
        self.assert_refused(contour(blocks, 0.1, PointArrays=["only here"]), "Not all blocks have")

    def test_amr_levels_do_not_overlap(self):
        pulse = vtkAMRGaussianPulseSource()
        pulse.SetDimension(3)
        pulse.Update()
        for block in cases.blocks_of(pulse.GetOutput()):
            block.GetPointData().AddArray(
                support.vtk_array("v", surfaces.positions_of(block)[..., 2:])
            )
        low, high = np.reshape(cases.blocks_of(pulse.GetOutput())[0].GetBounds(), (3, 2)).T
        found = Mesh.of(contour(pulse.GetOutput(), low[2] + 0.6))
        self.assertAlmostEqual(abs(found.areas().sum()), np.prod((high - low)[:2]), 4)
        self.assertGreater(len(np.unique(found.areas().round(5))), 2)

    def test_points_far_from_the_origin_are_doubles(self):
        data = image(field((5, 6, 7)))
        data.SetOrigin(5e8, 0, 0)
        found = Mesh.of(contour(data, 0.3))
        found.points -= [5e8, 0, 0]
        assert_same_mesh(found, flying_edges(field((5, 6, 7)), 0.3))

    def test_the_defaults_are_the_scalars_and_the_middle_of_their_range(self):
        compressed = support.compress_by_default(simple.Wavelet())
        low, high = support.point_array(compressed, "RTData").GetRange()
        surface = simple.VolumeContour(Input=compressed)
        on_points = output(surface).GetPointData()
        self.assertEqual(on_points.GetNormals().GetName(), "Normals")
        np.testing.assert_allclose(on_points.GetScalars().GetRange(), (low + high) / 2, 1e-6)
        surface.ComputeNormals = 0
        self.assertIsNone(output(surface).GetPointData().GetNormals())

    def test_the_announced_ranges_are_those_of_the_values(self):
        arrays = {"v": field((9, 70, 70)), "w": field((9, 70, 70, 2))}
        surface = output(contour(support.grid((9, 70, 70), points=arrays), [0, 0.5]))
        found = Mesh.of(surface)
        ends = np.stack([found.points.min(0), found.points.max(0)], -1)
        self.assertEqual(surface.GetBounds(), tuple(ends.ravel()))
        for name, values in found.on_points.items():
            own = surface.GetPointData().GetArray(name).GetRange(0)
            self.assertEqual(own, (values[:, 0].min(), values[:, 0].max()))

    def test_nothing_to_contour_gives_an_empty_result(self):
        compressed = support.compress_by_default(image(field((9, 9, 70))))
        surface = contour(compressed, 0)
        for surface.Isosurfaces in ([99], [-99], []):
            self.assertEqual(output(surface).GetNumberOfPoints(), 0)
        self.assertEqual(output(contour(image(field((1, 1, 1))), 0)).GetNumberOfPoints(), 0)

    def assert_refused(self, proxy, words):
        self.assertEqual(output(proxy).GetNumberOfPoints(), 0)
        self.assertIn(words, support.take_messages())

    def test_bad_input_is_refused(self):
        values = field((4, 5, 6))
        self.assert_refused(contour(image(field((4, 5, 6, 3))), 0), "has several components")
        self.assert_refused(contour(image(values), 0, "absent"), "no such numeric point array")
        self.assert_refused(contour(image(values), np.nan), "must be finite")
        bent = support.grid((5, 6, 7), vtkStructuredGrid, cells={"v": values})
        self.assert_refused(contour(bent, 0, on_cells=True), "Apply Cell Data To Point Data")
        folded = support.grid(values.shape, vtkRectilinearGrid, points={"v": values})
        folded.GetXCoordinates().SetValue(2, 99)
        self.assert_refused(contour(folded, 0), "must rise or fall")


support.main()
