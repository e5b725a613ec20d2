"""Real volumes, from the folder that VOLUMEKERNELS_DATA names."""

import importlib.util
import os
from pathlib import Path

import numpy as np
import support
from libzfp import LibZfp
from paraview import simple
from support import compress, decompress, output, vtk_to_numpy

FOLDER = os.environ.get("VOLUMEKERNELS_DATA")
WITH_MISSING_VALUES = {"ocean_temp_month01.vtr", "resampled_anat_moved.mhd"}


class RealData(support.TestCase):
    def check(self, reader, has_missing_values=(), **properties):
        data = output(reader)
        for rate in (1.3, 8):
            compressed = compress(reader, Rate=rate, **properties)
            result = output(decompress(compressed))
            rows = support.report(compressed)
            self.assertTrue(rows)
            for row in rows:
                on_cells = int(row["Association"] == "CELLS")
                shape = support.shape_of(data, on_cells)
                values = vtk_to_numpy(data.GetAttributes(on_cells).GetArray(row["Array"])).reshape(
                    *shape, -1
                )
                is_kept = (
                    values.dtype.kind != "f"
                    or has_missing_values is True
                    or row["Array"] in has_missing_values
                )
                expected, size = (
                    (values, values.nbytes) if is_kept else LibZfp().round_trip(values, rate)
                )
                self.assert_same_bits(
                    result.GetAttributes(on_cells).GetArray(row["Array"]), expected
                )
                self.assertEqual(
                    (row["CompressedBytes"], row["Backend"]),
                    (size, "none" if is_kept else support.BACKEND),
                )

    def test_volumes(self):
        files = [
            file
            for file in Path(FOLDER).iterdir()
            if file.suffix in (".nhdr", ".mhd", ".vtr", ".vtk")
        ]
        self.assertGreaterEqual(len(files), 8)
        for file in files:
            with self.subTest(file.name):
                self.check(simple.OpenDataFile(str(file)), file.name in WITH_MISSING_VALUES or ())

    def test_netcdf(self):
        if not importlib.util.find_spec("vtkmodules.vtkIONetCDF"):
            self.skipTest("this ParaView has no NetCDF reader")
        for name, dimensions in (
            ("contour.nc", "(level, lat, lon)"),
            ("space_weather.nc", "(height, rLat, rLon)"),
        ):
            with self.subTest(name):
                reader = simple.NetCDFReader(
                    FileName=[str(Path(FOLDER) / name)], SphericalCoordinates=0
                )
                reader.Dimensions = dimensions
                self.check(reader, ["Z"], FillValues=[-9999])

    def test_compress_contour_decompress(self):
        compressed = compress(simple.OpenDataFile(str(Path(FOLDER) / "carotid.vtk")))
        surfaces = [
            vtk_to_numpy(
                output(simple.Contour(Input=data, ContourBy="scalars", Isosurfaces=[150]))
                .GetPoints()
                .GetData()
            )
            for data in (decompress(compressed), compressed)
        ]
        self.assertGreater(len(surfaces[0]), 10000)
        np.testing.assert_array_equal(*surfaces)


if not FOLDER:
    support.skip("VOLUMEKERNELS_DATA is not set")
support.main()
