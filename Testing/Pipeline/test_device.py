"""Arrays that lie in GPU memory, and what crosses the bus."""

import ctypes
import unittest

import device
import files
import numpy as np
import support
import surfaces
from device import Buffer, Traffic
from support import output, point_array, simple, vtk_to_numpy

SHAPE = (131, 150, 170)
needs_gpu = unittest.skipIf(support.BACKEND != "GPU", "needs the GPU")


def on_device(values):
    buffer, image = Buffer(values), support.grid(values.shape)
    image.GetPointData().SetScalars(buffer.array)
    return buffer, support.source(image)


def result(kind, data, name, **properties):
    return vtk_to_numpy(point_array(kind(Input=data, **properties), name)).copy()


class Wrapping(support.TestCase):
    def test_memory_that_is_not_the_gpus_is_refused(self):
        values = support.field((2, 3, 4))
        self.assertIsNone(
            device.wrap("v", ctypes.c_void_p(values.ctypes.data), values.dtype, values.shape)
        )
        self.assertIn("Cannot wrap the array 'v'", support.take_messages())


@needs_gpu
class Simulation(files.TestCase):
    def test_results_are_those_of_host_memory(self):
        for dtype, components in ((np.float32, 1), (np.float64, 3), (np.uint16, 2), (np.int32, 1)):
            values = (50 + 30 * support.field((37, 70, 91, components))).astype(dtype)
            if values.dtype.kind == "f":
                values[3:9, :5], values[20, 30, :7] = -1e34, np.nan
            (_, there), here = on_device(values), support.source(support.image(values))
            cases = [
                (simple.ZFPCompress, "v", {"Mode": mode})
                for mode in ("Error Bound", "Fixed Rate", "Fixed Accuracy", "Lossless")
            ]
            cases += [
                (simple.VolumeScan, "Result", {"Axis": axis, "Operation": "Max"})
                for axis in ("X", "Z", "XYZ", "Flat")
            ]
            cases += [
                (simple.VolumeProjection, "Result", {"Operation": "ArgMin"}),
                (simple.ToSparseBlocks, "v", {"Tolerance": 20}),
            ]
            for kind, name, properties in cases:
                expected = result(kind, here, name, Backend="CPU", **properties)
                for backend in ("Auto", "CPU"):
                    with self.subTest(
                        dtype=dtype, kind=kind.__name__, backend=backend, **properties
                    ):
                        self.assert_same_bits(
                            result(kind, there, name, Backend=backend, **properties), expected
                        )
            self.assert_same_bits(point_array(files.open_file(self.save(there, "a.vkh5"))), values)

    def test_only_compressed_bytes_and_results_cross_the_bus(self):
        values = support.field(SHAPE)
        _, source = on_device(values)
        for mode in ("Fixed Rate", "Error Bound"):
            with Traffic() as traffic:
                compressed = simple.ZFPCompress(Input=source, Mode=mode)
                (row,) = support.report(compressed)
                (figures,) = support.rows_of(simple.VolumeReduce(Input=source))
                ends = source.PointData["v"].GetRange()
            self.assertEqual((row["Backend"], figures["Backend"]), ("GPU", "GPU"))
            self.assertEqual(ends, (values.min(), values.max()))
            self.assertLess(traffic.up, 0.001 * values.nbytes)
            self.assertLess(traffic.down, row["CompressedBytes"] + 0.07 * values.nbytes)
            self.assert_same_bits(
                point_array(compressed),
                result(
                    simple.ZFPCompress,
                    support.source(support.image(values)),
                    "v",
                    Mode=mode,
                    Backend="CPU",
                ),
            )

    def test_a_refilled_buffer_is_never_stale(self):
        values = support.field((20, 30, 40))
        buffer, source = on_device(values)
        for step in range(3):
            buffer.fill(values + step)
            self.assertEqual(
                support.rows_of(simple.VolumeReduce(Input=source))[0]["Max"], (values + step).max()
            )
            buffer.array.Modified()
            self.assert_same_bits(buffer.array, values + step)
        vtk_to_numpy(buffer.array)[5] = 99
        buffer.array.Modified()
        self.assertEqual(support.rows_of(simple.VolumeReduce(Input=source))[0]["Max"], 99)

    def test_surfaces_are_those_of_host_memory(self):
        values = support.field((37, 70, 91))
        values[3:9, :5], values[20, 30, :7] = -1e34, np.nan
        (_, there), here = on_device(values), support.image(values)
        for make in (
            lambda data, backend: surfaces.contour(data, 0.5, Backend=backend),
            lambda data, backend: surfaces.cut(data, (9, 9, 9), (1, 2, 3), Backend=backend),
        ):
            expected = surfaces.Mesh.of(make(here, "CPU"))
            for backend in ("Auto", "CPU"):
                found = surfaces.Mesh.of(make(there, backend))
                self.assert_same_bits(found.points, expected.points)
                self.assert_same_bits(found.on_points["v"], expected.on_points["v"])

    def test_stock_filters(self):
        values = support.field((20, 30, 40))
        found, expected = (
            output(simple.Contour(Input=data, ContourBy="v", Isosurfaces=[0.5]))
            .GetPoints()
            .GetData()
            for data in (on_device(values)[1], support.source(support.image(values)))
        )
        self.assert_same_bits(found, vtk_to_numpy(expected))


@needs_gpu
class Pipelines(support.TestCase):
    def test_scan_compress_and_reduce_upload_their_input_once(self):
        values = support.field(SHAPE)
        with Traffic() as traffic:
            scan = simple.VolumeScan(Input=support.source(support.image(values)), Backend="GPU")
            compressed = support.compress(scan, Rate=4)
            (row,) = support.rows_of(
                simple.VolumeReduce(Input=compressed, Array="Result", Backend="GPU")
            )
        self.assertAlmostEqual(traffic.up / values.nbytes, 1 + 1 / 8, delta=0.05)
        self.assertLess(traffic.down / values.nbytes, 2 / 8 + 0.1)
        sums = values.cumsum(0, float)
        self.assertAlmostEqual(row["Max"] / sums.max(), 1, 2)
        np.testing.assert_allclose(
            vtk_to_numpy(point_array(scan, "Result")), sums.ravel(), rtol=1e-6, atol=1e-9
        )

    def test_dragging_an_isovalue_or_a_plane_uploads_no_values(self):
        values = support.field(SHAPE)
        plain = support.source(support.image(values))
        compressed = support.compress_by_default(support.image(values), ErrorBound=1e-5)
        contours = [surfaces.contour(data, 0) for data in (plain, compressed)]
        plane = surfaces.cut(compressed, (9, 9, 9), (1, 2, 3))
        for surface in contours:
            output(surface)
            surface.Isosurfaces = [0.3]
        with Traffic() as traffic:
            for surface in (*contours, plane):
                self.assertGreater(output(surface).GetNumberOfCells(), 0)
        self.assertLess(traffic.up, 0.1 * values.nbytes)

    def test_a_new_parameter_uploads_nothing_and_new_values_do(self):
        values = support.field(SHAPE)
        image = support.image(values)
        compressed = support.compress(image)
        output(compressed)
        for rate, changes in ((6, False), (5, True), (4, False)):
            if changes:  # unknown to VTK
                vtk_to_numpy(image.GetPointData().GetArray("v"))[-1] = values[-1, -1, -1] = 7
            compressed.Rate = rate
            with Traffic() as traffic:
                output(compressed)
            self.assertAlmostEqual(traffic.up / values.nbytes, changes, delta=0.01)
            self.assert_same_bits(
                point_array(compressed),
                vtk_to_numpy(
                    point_array(support.compress(support.image(values), Rate=rate, Backend="CPU"))
                ),
            )


support.main()
