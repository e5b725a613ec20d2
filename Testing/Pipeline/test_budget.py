"""The plugin takes no more GPU memory than it may, and gives the same results."""

import os

import device
import numpy as np
import support
import surfaces
from support import point_array, simple, vtk_to_numpy

BUDGET = 128
os.environ["VOLUMEKERNELS_GPU_MEMORY"] = str(BUDGET)


class Budget(support.TestCase):
    def tearDown(self):
        super().tearDown()
        self.assertLessEqual(device.usage().most_held, BUDGET << 20)

    def test_a_larger_volume_streams_through(self):
        source = support.source(support.image(support.field((200, 500, 500))))
        for kind, name, properties in (
            (simple.ZFPCompress, "v", {}),
            (simple.VolumeScan, "Result", {"Operation": "Max"}),
            (simple.VolumeProjection, "Result", {"Operation": "ArgMax"}),
            (simple.ToSparseBlocks, "v", {"Tolerance": 1.5}),
        ):
            found, expected = (
                point_array(kind(Input=source, Backend=backend, **properties), name)
                for backend in ("GPU", "CPU")
            )
            self.assert_same_bits(found, vtk_to_numpy(expected))

    def test_decoded_chunks_give_way(self):
        compressed = support.compress_by_default(support.image(support.field((200, 500, 500))))
        found, expected = (
            surfaces.Mesh.of(surfaces.contour(compressed, 1.9, Backend=backend))
            for backend in ("GPU", "CPU")
        )
        self.assert_same_bits(found.on_points["Normals"], expected.on_points["Normals"])

    def test_results_give_way_and_keep_their_values(self):
        values = support.field((100, 200, 250))
        source = support.source(support.image(values))
        scans = [
            simple.VolumeScan(Input=source, Backend="GPU", Operation="Max", Axis="ZYX"[number % 3])
            for number in range(7)
        ]
        for scan in scans:
            scan.UpdatePipeline()
        self.assertGreater(device.usage().downloaded, 3 * values.nbytes)
        for number, scan in enumerate(scans):
            self.assert_same_bits(
                point_array(scan, "Result"), np.maximum.accumulate(values, number % 3)
            )


if support.BACKEND != "GPU":
    support.skip("the budget is the GPU's")
support.main()
