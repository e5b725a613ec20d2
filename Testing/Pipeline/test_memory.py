"""Compressing takes the compressed size and a fixed staging budget, whatever the volume's size."""

import numpy as np
import support
from support import memory
from vtkmodules.util.numpy_support import numpy_to_vtk

MIB = 2**20
STAGING_BUDGET = {"CPU": 64 * MIB, "GPU": 384 * MIB}[support.BACKEND]


class Memory(support.TestCase):
    def test_peak(self):
        values = np.tile(support.field((32, 512, 512)), (32, 1, 1, 1))
        array = numpy_to_vtk(values.ravel())
        array.SetName("v")
        data = support.grid(values.shape)
        data.GetPointData().AddArray(array)
        compressed = support.compress(data, Rate=4)
        before = memory("VmRSS")
        self.assertLess(
            memory("VmHWM") - before, values.nbytes // 8, "an earlier peak would hide ours"
        )

        compressed.UpdatePipeline()
        self.assertEqual(compressed.GetDataInformation().GetMemorySize() * 1024, values.nbytes // 8)
        self.assertLess(compressed.PointData["v"].GetRange()[0], -1)
        self.assertLess(memory("VmHWM") - before, values.nbytes // 8 + STAGING_BUDGET)


support.main()
