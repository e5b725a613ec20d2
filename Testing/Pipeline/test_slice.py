"""Volume Slice beside Slice."""

import cases
import numpy as np
import sparse_support as sparse
import support
import surfaces
from support import field, image, output, simple
from surfaces import Mesh, assert_same_mesh, cut
from vtkmodules.vtkCommonDataModel import vtkImageData, vtkRectilinearGrid, vtkStructuredGrid

KINDS = (vtkImageData, vtkRectilinearGrid, vtkStructuredGrid)


def with_arrays(shape, kind=vtkImageData):
    cells = [max(length - 1, 1) for length in shape]
    return support.grid(
        shape,
        kind,
        points={"v": field(shape), "w": field((*shape, 3), float, 1)},
        cells={"number": np.arange(np.prod(cells)).reshape(*cells, 1)},
        first=(3, -2, 0),
    )


def assert_same_cut(found, expected, on_points):
    """Stock filters cut a polygon into triangles in several ways, so only its area must agree."""
    rows = (
        np.hstack([mesh.points, *(mesh.on_points[name] for name in on_points)])
        for mesh in (found, expected)
    )
    surfaces.assert_same_rows(*rows, 2e-4)
    areas = (
        np.bincount(mesh.on_cells["number"][:, 0], np.linalg.norm(mesh.areas(), axis=1))
        for mesh in (found, expected)
    )
    np.testing.assert_allclose(*areas, 1e-3, 1e-3)


class Slice(support.TestCase):
    def test_seeded_planes_through_every_kind_of_grid(self):
        for seed in range(12):
            random = np.random.default_rng(seed)
            shape, kind = (*random.permutation([7, 66, 70]),), KINDS[seed % 3]
            data = with_arrays(shape, kind)
            if seed % 6 == 3:
                data.SetDirectionMatrix(np.linalg.qr(random.normal(size=(3, 3)))[0].ravel())
            compressed = support.compress_by_default(data, ErrorBound=1e-3)
            origin = np.array(data.GetCenter()) + random.uniform(-1, 1, 3)
            normal = np.eye(3)[seed // 4] if seed % 4 == 0 else random.normal(size=3)
            with self.subTest(seed=seed):
                # As a mesh, a grid is cut by the same stock code whatever its kind.
                mesh = simple.AppendDatasets(Input=support.decompress(compressed))
                expected = Mesh.of(cut(mesh, origin, normal, simple.Slice))
                assert_same_cut(Mesh.of(cut(compressed, origin, normal)), expected, ["v", "w"])

    def test_an_image_gives_the_triangles_of_slice(self):
        data = with_arrays((20, 70, 130))
        plane = (60.3, 30, 9), (1, 2, 3)
        expected = Mesh.of(cut(data, *plane, simple.Slice))
        assert_same_mesh(Mesh.of(cut(data, *plane)), expected, ["v", "w"], ["number"])

    def test_a_plane_through_points_has_their_values(self):
        values = field((66, 9, 70))
        values[::2, 3, 4] = np.nan
        data = image(values)
        data.SetSpacing(1, 1, 0.1)
        surface = cut(support.compress(data, Mode="Lossless"), (0, 0, 0), (0, 0, 1))
        for layer in (0, 3, 63, 64, 65):
            for sign in (1, -1):
                with self.subTest(layer=layer, sign=sign):
                    surface.SliceType.Origin = 0, 0, layer / 10
                    surface.SliceType.Normal = 0, 0, sign
                    found = Mesh.of(surface)
                    order = np.lexsort(found.points.T[:2])
                    self.assert_same_bits(found.on_points["v"][order], values[layer])
                    self.assertEqual(len(found.cells), 2 * 8 * 69)

    def test_the_offset_moves_the_plane(self):
        surface = cut(image(field((9, 9, 9))), (1, 1, 1), (0, 1, 0))
        surface.SliceType.Offset = 2.5
        self.assertEqual(output(surface).GetBounds(), (0, 8, 3.5, 3.5, 0, 8))

    def test_the_plane_starts_at_the_centre(self):
        wavelet = simple.Wavelet(WholeExtent=[0, 10, 0, 20, 0, 30])
        compressed = support.compress(wavelet)
        compressed.UpdatePipeline()
        surface = output(simple.VolumeSlice(Input=compressed))
        self.assertEqual(surface.GetBounds(), (5, 5, 0, 20, 0, 30))
        self.assertEqual(surface.GetPointData().GetScalars().GetName(), "RTData")

    def test_flat_grids_give_lines(self):
        for shape in ((1, 70, 130), (130, 70, 1)):
            data = with_arrays(shape)
            plane = data.GetCenter(), (1, 0.7, 0.4)
            expected = Mesh.of(cut(data, *plane, simple.Slice))
            assert_same_mesh(Mesh.of(cut(data, *plane)), expected, ["v", "w"], ["number"])

    def test_blocks_with_ghosts_give_the_cut_of_the_whole(self):
        for seed in range(30):
            case = cases.Case(seed, ("image", "rectilinear", "curvilinear"), shape=(5, 9, 70))
            blocks = case.build()
            whole = case.block([slice(0, len(places)) for places in case.coordinates])[0]
            plane = whole.GetCenter(), case.random.normal(size=3)
            names = {"on_cells" if case.on_cells else "on_points": ["v"]}
            with self.subTest(seed=seed, case=str(case)):
                found, expected = (Mesh.of(cut(data, *plane)) for data in (blocks, whole))
                tolerance = 2e-4 if case.dtype.kind == "f" else 1.1
                assert_same_mesh(found, expected, **names, tolerance=tolerance)

    def test_integers_are_rounded_and_keep_their_type(self):
        for dtype, first in ((np.uint8, 250), (np.int16, -3), (np.int64, 2**60 + 1)):
            values = np.zeros((2, 2, 2, 1), dtype) + dtype(first)
            values[1, 1] += dtype(5)
            found = Mesh.of(cut(image(values), (0, 0, 0.35), (0, 0, 1))).on_points["v"]
            self.assertEqual((found.dtype, found.min()), (dtype, first))
            self.assertLessEqual(abs(int(found.max()) - first - 2), 2 * (dtype is np.int64))

    def test_fill_values_are_not_blended_and_are_carried_on(self):
        values = np.ones((4, 4, 4, 2), np.float32)
        values[1, 1, 1, 0], values[2, 2, 2, 1] = -9999, 1e20
        surface = cut(image(values), (0, 0, 1.5), (0, 0, 1), FillValues=[-9999])
        found = Mesh.of(surface).on_points["v"]
        self.assert_same_bits(np.unique(found), np.unique(values))
        self.assertEqual(surface.GetClientSideObject().GetSkippedValues(), "v: -9999; 1e+20")

    def test_invalid_points_leave_holes(self):
        mask = np.ones((4, 5, 6, 1), np.int8)
        mask[1, 2, 2] = 0
        data = support.grid(mask.shape, points={"v": field(mask.shape), "vtkValidPointMask": mask})
        found = Mesh.of(cut(data, (0, 0, 1.5), (0, 0, 1)))
        self.assertEqual((len(found.cells), list(found.on_points)), (2 * (20 - 4), ["v"]))

    def test_sparse_arrays(self):
        data = image(sparse.patchy((20, 70, 70)))
        plane = (30, 30, 10.2), (1, 1, 4)
        found = Mesh.of(cut(sparse.to_sparse(support.source(data)), *plane))
        assert_same_mesh(found, Mesh.of(cut(data, *plane, simple.Slice)), ["v"])

    def test_a_plane_that_misses_gives_an_empty_result(self):
        for kind in KINDS:
            surface = cut(with_arrays((5, 6, 7), kind), (0, 0, -9), (0, 0.1, 1))
            self.assertEqual(output(surface).GetNumberOfPoints(), 0)

    def test_a_plane_without_a_normal_is_refused(self):
        for origin, normal in (((0, 0, 0), (0, 0, 0)), ((np.nan, 0, 0), (0, 0, 1))):
            self.assertEqual(
                output(cut(image(field((4, 4, 4))), origin, normal)).GetNumberOfCells(), 0
            )
            self.assertIn("a Normal that is not zero", support.take_messages())


support.main()
