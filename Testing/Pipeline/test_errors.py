"""Bad input gets a message that names the cause, an empty output, and ParaView carries on."""

import numpy as np
import support
from paraview import simple
from support import compress, decompress, field, image, output, point_array
from vtkmodules.vtkCommonDataModel import vtkMultiBlockDataSet


class Errors(support.TestCase):
    def assert_refused(self, proxy, *phrases):
        for port in range(proxy.GetNumberOfOutputPorts()):
            data = output(proxy, port)
            self.assertEqual(
                [data.GetNumberOfElements(kind) for kind in (data.POINT, data.ROW)], [0, 0]
            )
        message = support.take_messages()
        for phrase in phrases:
            self.assertIn(phrase, message)

    def test_wrong_rate(self):
        compressed = compress(image(field((8, 8, 8))))
        for rate in (0, -1, 65, np.inf, np.nan):
            compressed.Rate = rate
            self.assert_refused(compressed, f"Rate is {rate}", "above 0 and at most 64")
            compressed.Rate = 8
            self.assertTrue(support.is_compressed(point_array(compressed)))

    def test_wrong_parameters_of_other_modes(self):
        data = image(field((8, 8, 8)))
        for mode, name, values in (
            ("Error Bound", "ErrorBound", (0, -1, np.inf, np.nan)),
            ("Error Bound", "NoiseFloor", (-1, np.inf, np.nan)),
            ("Pointwise Bound", "ErrorBound", (0, 1, 5, np.nan)),
            ("Fixed Accuracy", "Tolerance", (0, -1, np.nan)),
            ("Fixed Precision", "Precision", (0, 65)),
        ):
            for value in values:
                self.assert_refused(
                    compress(data, Mode=mode, **{name: value}), f"{name} is {value}"
                )
        self.assert_refused(
            compress(data, FillValues=list(range(30))), "FillValues lists more than 22"
        )

    def test_wrong_voi(self):
        compressed = compress(image(field((8, 8, 8))))
        for voi in ([8, 9, 0, 7, 0, 7], [3, 2, 0, 7, 0, 7]):
            self.assert_refused(
                decompress(compressed, VOI=voi), f"VOI {voi} holds no point", "[0, 7, 0, 7, 0, 7]"
            )
        self.assert_refused(decompress(simple.AMRGaussianPulseSource(), VOI=[0, 1] * 3), "AMR")

    def test_missing_array(self):
        data = image(field((8, 8, 8)))
        self.assert_refused(
            compress(data, PointArrays=["v", "w"]), "PointArrays names 'w'", "It has: 'v'"
        )
        self.assert_refused(
            compress(data, CellArrays=["v"]), "CellArrays names 'v'", "It has: none"
        )
        self.assert_refused(decompress(compress(data), PointArrays=["w"]), "PointArrays names 'w'")

    def test_array_of_the_wrong_length(self):
        data = support.grid((8, 8, 8), cells={"long": field((8, 8, 8))})
        self.assert_refused(compress(data), "'long' has 512 tuples", "343 cells")

    def test_unstructured_input(self):
        mesh = simple.Tetrahedralize(Input=simple.Wavelet())
        self.assert_refused(compress(mesh), "is a vtkUnstructuredGrid", "Resample To Image")
        self.assert_refused(decompress(simple.Sphere()), "is a vtkPolyData")
        blocks = vtkMultiBlockDataSet()
        blocks.SetBlock(0, output(mesh))
        self.assert_refused(compress(blocks), "is a vtkUnstructuredGrid")

    def test_gpu_without_a_gpu(self):
        reason = support.why_no_gpu()
        if not reason:
            self.skipTest("there is a GPU")
        data = image(field((8, 8, 8)))
        self.assert_refused(
            compress(data, Backend="GPU"), "Backend 'GPU' cannot run", reason, "'Auto' or 'CPU'"
        )
        self.assert_refused(decompress(compress(data), Backend="GPU"), "Backend 'GPU' cannot run")
        self.assertEqual(support.report(compress(data, Backend="Auto"))[0]["Backend"], "CPU")


support.main()
