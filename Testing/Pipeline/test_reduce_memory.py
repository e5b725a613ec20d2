"""A compressed volume is reduced and projected without being expanded."""

import os
from pathlib import Path

import numpy as np
import support
from cases import result_of, run
from support import memory

DEPTH = 1024 if os.environ.get("VOLUMEKERNELS_HUGE") else 256


class Memory(support.TestCase):
    def test_peak(self):
        layers = support.field((8, 1024, 1024))
        array = support.numpy_to_vtk(np.tile(layers, (DEPTH // 8, 1, 1, 1)).ravel())
        array.SetName("v")
        data = support.grid((DEPTH, 1024, 1024))
        data.GetPointData().AddArray(array)
        compressed = support.compress(data, Rate=2)
        decoded = support.decompress(support.compress(support.image(layers), Rate=2))
        expected = result_of(decoded, name="v").astype(float)
        compressed.UpdatePipeline()

        Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
        before = memory("VmHWM")
        (row,) = support.rows_of(run("VolumeReduce", compressed))
        highest = result_of(run("VolumeProjection", compressed, Operation="Max"))
        added = memory("VmHWM") - before
        print(f"The peak grew by {added / 2**20:.0f} MiB")
        self.assertLess(added, 4 * 2**20 * DEPTH // 10)
        self.assertAlmostEqual(row["Mean"], expected.mean(), 12)
        np.testing.assert_array_equal(highest[0], expected.max(0))


support.main()
