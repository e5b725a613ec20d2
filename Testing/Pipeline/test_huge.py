"""A volume that is four times as large as a limit on memory, with default settings."""

import contextlib
import os
import resource

import files
import generated
import numpy as np
import pictures
import support
import surfaces
from support import memory, simple

LIMIT = 256 * 2**20
SIDE = 648

os.environ["VOLUMEKERNELS_THREADS"] = "2"  # Each thread's stack counts against the limit.


@contextlib.contextmanager
def limited():
    """Allows LIMIT more bytes than the process has now."""
    before = resource.getrlimit(resource.RLIMIT_DATA)
    resource.setrlimit(resource.RLIMIT_DATA, (memory("VmData") + LIMIT, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, before)


class Huge(files.TestCase):
    def setUp(self):
        super().setUp()
        self.gyroid = generated.Gyroid(SIDE, threads=2)

    def compress(self, **properties):
        return simple.ZFPCompress(Input=self.gyroid.source(), Backend=support.BACKEND, **properties)

    def test_it_is_compressed_saved_and_looked_at(self):
        self.assertGreater(4 * SIDE**3, 4 * LIMIT)
        with limited():
            compressed = self.compress()
            path = self.save(compressed, "huge.vkh5")
        self.assertAlmostEqual(self.gyroid.values_made / SIDE**3, 2, 2)
        (row,) = support.report(compressed)
        self.assertEqual(row["RawBytes"], 4 * SIDE**3)
        self.assertTrue(0 < row["MaxError"] <= row["Bound"] <= 3e-4)

        extent = (0, SIDE - 1, 120, 135, 570, SIDE - 1)
        part = support.decompress(files.open_file(path), VOI=extent)
        found = support.vtk_to_numpy(support.point_array(part))
        self.assertLessEqual(np.abs(found - self.gyroid.values(extent).ravel()).max(), row["Bound"])

        support.delete_all()
        del compressed, part, found
        self.look_at(path, row["Bound"])

    def look_at(self, path, bound):
        pictures.picture(support.image(support.field((9, 9, 9))))  # OpenGL's own memory is large.
        with limited():
            reader = files.open_file(path)
            self.assert_refused(surfaces.contour(reader, 0), "cells, which take 0.")
            plane = surfaces.cut(reader, (300, 300, 300), (1, 2, 3))
            self.assertGreater(support.output(plane).GetNumberOfPoints(), SIDE**2)
            self.assertLess(self.gyroid.largest_error_on(support.output(plane)), 2 * bound)
            simple.Delete(plane)
            del plane
            surface = surfaces.contour(reader, 1.47)
            self.assertGreater(support.output(surface).GetNumberOfPoints(), 1e4)
            self.assertLess(self.gyroid.largest_error_on(support.output(surface)), 2 * bound)
            surface.Isosurfaces = [0, 0.2, 0.4, 0.6]
            self.assert_refused(surface, "blocks, which take")
            with pictures.showing(reader, MemoryBudget=20) as (view, display):
                self.assertGreater(pictures.pixels_of(view).std(0).max(), 10)
                self.assertEqual(pictures.factor_of(display), 4)

    def test_a_result_that_cannot_fit_is_refused_early(self):
        with limited():
            compressed = self.compress(Mode="Fixed Rate", Rate=16)
            self.assert_not_saved(compressed, "huge.vkh5", "would take about 0.")
        self.assertLess(self.gyroid.values_made, SIDE**3 / 4)

    def test_an_array_that_stays_plain_is_refused_at_once(self):
        with limited():
            self.assert_refused(self.compress(PointArrays=[]), "such as 'v', would take 1.0 GiB")
        self.assertLess(self.gyroid.values_made, 1000)


support.main()
