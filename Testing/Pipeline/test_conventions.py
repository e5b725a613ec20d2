"""VTK's conventions: Python wrapping, PrintSelf, named enums and error codes."""

import re

import files
import support
import vtkVolumeKernels
from support import output, simple
from vtkmodules.vtkCommonMisc import vtkErrorCode

# The class and the prefix of the names of each property's values.
ENUMS = [
    ("ZFPCompress", "Backend", "vtkZFPCompress", "BACKEND_"),
    ("ZFPCompress", "Mode", "vtkZFPCompress", ""),
    ("VolumeProjection", "Operation", "vtkVolumeProjection", ""),
    ("VolumeScan", "Operation", "vtkVolumeScan", ""),
    ("VolumeScan", "Axis", "vtkVolumeScan", "AXIS_"),
    ("VolumeDownsample", "Operation", "vtkVolumeDownsample", ""),
    ("ToSparseBlocks", "Criterion", "vtkToSparseBlocks", "CRITERION_"),
    ("MergeSparseBlocks", "Topology", "vtkMergeSparseBlocks", ""),
    ("MergeSparseBlocks", "Operation", "vtkPointsToSparseBlocks", ""),
    ("MergeSparseBlocks", "EmptyVoxels", "vtkMergeSparseBlocks", "EMPTY_"),
    ("ExtractActiveVoxels", "Voxels", "vtkExtractActiveVoxels", ""),
    ("ZFPReader", "Mode", "vtkZFPReader", ""),
    ("ZFPReader", "DataType", "vtkZFPReader", ""),
]


class Conventions(files.TestCase):
    def test_python_has_the_classes_own_methods(self):
        behind = support.compress(simple.Wavelet(), Rate=3).GetClientSideObject()
        self.assertIsInstance(behind, vtkVolumeKernels.vtkZFPCompress)
        self.assertEqual(behind.GetRate(), 3)

        alone = vtkVolumeKernels.vtkZFPCompress()
        alone.SetInputDataObject(support.image(support.field((4, 5, 6))))
        alone.SetMode(alone.LOSSLESS)
        alone.Update()
        self.assertTrue(support.is_compressed(alone.GetOutput().GetPointData().GetArray("v")))

    def test_print_self_lists_the_properties(self):
        text = str(vtkVolumeKernels.vtkToSparseBlocksEstimate())
        for line in ("Backend: 0", "PointArrays: (all)", "Range: 0 1", "Dilate: 0"):
            self.assertIn(f"  {line}\n", text)
        self.assertIn("  ArrayName: Values\n", str(vtkVolumeKernels.vtkZFPReader()))

    def test_enums_have_the_numbers_of_the_properties(self):
        manager = simple.servermanager.ProxyManager().SMProxyManager
        for proxy, name, owner, prefix in ENUMS:
            prototype = manager.GetPrototypeProxy(
                "sources" if "Reader" in proxy else "filters", proxy
            )
            domain = prototype.GetProperty(name).GetDomain("enum")
            for entry in range(domain.GetNumberOfEntries()):
                words = re.sub(r" |(?<=Arg)", "_", domain.GetEntryText(entry)).upper()
                value = getattr(getattr(vtkVolumeKernels, owner), prefix + words)
                self.assertEqual(value, domain.GetEntryValue(entry))

    def test_a_failure_leaves_an_error_code_until_it_is_mended(self):
        compressed = support.compress(simple.Wavelet())
        writer = simple.CreateWriter(str(self.folder / "a.vkh5"), compressed)
        for rate, code in ((-1, vtkErrorCode.UnknownError), (8, vtkErrorCode.NoError)):
            compressed.Rate = rate
            writer.UpdatePipeline()
            self.assertEqual(bool(support.take_messages()), bool(code))
            self.assertEqual(compressed.GetClientSideObject().GetErrorCode(), code)
            self.assertEqual(writer.GetClientSideObject().GetErrorCode(), code)

    def test_a_readers_error_code_names_the_cause(self):
        (self.folder / "a.vkh5").write_text("no HDF5")
        for name, code in (
            ("a.vkh5", vtkErrorCode.FileFormatError),
            ("absent.vkh5", vtkErrorCode.FileNotFoundError),
        ):
            reader = simple.VKH5Reader(FileName=[str(self.folder / name)])
            output(reader)
            self.assertIn("Cannot read", support.take_messages())
            self.assertEqual(reader.GetClientSideObject().GetErrorCode(), code)


support.main()
