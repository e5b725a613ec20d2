"""Real volumes, from the folder that VOLUMEKERNELS_DATA names, come back from the sparse form."""

import os
from pathlib import Path

import sparse_support
import support
from files import NETCDF_DIMENSIONS, open_netcdf
from paraview import simple
from sparse_support import BLOCK_SIZES, extracted, to_dense, to_sparse
from support import output, vtk_to_numpy

FOLDER = os.environ.get("VOLUMEKERNELS_DATA")


def arrays_of(data):
    return {
        (on_cells, attributes.GetArrayName(index)): attributes.GetArray(index)
        for on_cells, attributes in enumerate((data.GetPointData(), data.GetCellData()))
        for index in range(attributes.GetNumberOfArrays())
    }


class RealData(sparse_support.TestCase):
    def check(self, reader):
        originals = arrays_of(output(reader))
        self.assertTrue(originals)
        for size in BLOCK_SIZES:
            sparse = to_sparse(reader, BlockSize=size)
            self.assertTrue(all(map(support.is_compressed, arrays_of(output(sparse)).values())))
            for form in (sparse, simple.OutputPort(sparse, 1)):
                found = arrays_of(output(to_dense(form)))
                for key, original in originals.items():
                    self.assert_same_bits(found[key], vtk_to_numpy(original))

    def test_volumes(self):
        suffixes = (".nhdr", ".mhd", ".vtr", ".vtk")
        files = [file for file in Path(FOLDER).iterdir() if file.suffix in suffixes]
        self.assertGreaterEqual(len(files), 8)
        for file in files:
            with self.subTest(file.name):
                self.check(simple.OpenDataFile(str(file)))

    def test_netcdf(self):
        for name in NETCDF_DIMENSIONS:
            with self.subTest(name):
                self.check(open_netcdf(name))

    def test_a_background_of_one(self):
        name = "Void Volume Fraction"
        reader = simple.OpenDataFile(str(Path(FOLDER) / "cth.vtr"))
        values = vtk_to_numpy(output(reader).GetCellData().GetArray(name))
        sparse = to_sparse(reader, CellArrays=[name])
        self.assertEqual(output(extracted(sparse)).GetNumberOfCells(), (values != 1).sum())
        stored = output(sparse).GetCellData().GetArray(name).GetActualMemorySize()
        self.assertLess(1024 * stored, values.nbytes / 8)


if not FOLDER:
    support.skip("VOLUMEKERNELS_DATA is not set")
support.main()
