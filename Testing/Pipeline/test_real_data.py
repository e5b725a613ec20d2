"""Real volumes, from the folder that VOLUMEKERNELS_DATA names."""

import os
from pathlib import Path

import numpy as np
import reference
import support
from cases import assert_close, result_of, run
from files import NETCDF_DIMENSIONS, open_netcdf
from libzfp import LibZfp
from paraview import simple
from support import compress, decompress, output, vtk_to_numpy

FOLDER = os.environ.get("VOLUMEKERNELS_DATA")
FILLS = {"TEMP": [-1e34]}


def arrays(data, compressed):
    """Each row of the report, with the array's values and what it decodes to."""
    result = output(decompress(compressed))
    rows = support.report(compressed)
    for row in rows[:-1] if data.IsA("vtkStructuredGrid") else rows:  # the last is of the points
        on_cells = int(row["Association"] == "CELLS")
        before, after = (
            grid.GetAttributes(on_cells).GetArray(row["Array"]) for grid in (data, result)
        )
        yield row, vtk_to_numpy(before).reshape(*support.shape_of(data, on_cells), -1), after


class RealData(support.TestCase):
    def check(self, reader):
        data = output(reader)
        rows = list(arrays(data, support.compress_by_default(reader)))
        self.assertTrue(rows)
        for row, values, decoded in rows:
            self.assertEqual(row["Backend"], support.BACKEND)
            self.assert_promise(
                decoded, values, 1e-4 * (values.dtype.kind == "f"), FILLS.get(row["Array"], [])
            )
        for _, values, decoded in arrays(data, compress(reader, Mode="Lossless")):
            self.assert_same_bits(decoded, values)
        for rate in (1.3, 8):
            for row, values, decoded in arrays(data, compress(reader, Rate=rate)):
                if values.dtype.kind == "f" and np.abs(values).max() < 1e20:
                    expected, size = LibZfp().round_trip(values, rate)
                    self.assert_same_bits(decoded, expected)
                    self.assertEqual(row["CompressedBytes"], size)

    def test_volumes(self):
        files = [
            file
            for file in Path(FOLDER).iterdir()
            if file.suffix in (".nhdr", ".mhd", ".vtr", ".vtk")
        ]
        self.assertGreaterEqual(len(files), 8)
        for file in files:
            with self.subTest(file.name):
                self.check(simple.OpenDataFile(str(file)))

    def test_analysis_skips_what_is_missing(self):
        for file, name in (
            ("ocean_temp_month01.vtr", "TEMP"),
            ("resampled_anat_moved.mhd", "MetaImage"),
            ("cth.vtr", "Pressure"),
        ):
            reader = simple.OpenDataFile(str(Path(FOLDER) / file))
            on_cells = bool(output(reader).GetCellData().HasArray(name))
            values = result_of(reader, on_cells, name)
            missing = ~(values > -1e30)
            present = values[~missing].astype(float)
            for data in (reader, compress(reader, Mode="Lossless")):
                (row,) = support.rows_of(run("VolumeReduce", data, name, on_cells))
                self.assertEqual((row["Missing"], row["Min"]), (missing.sum(), present.min()))
                np.testing.assert_allclose(
                    [row["Mean"], row["StdDev"]], [present.mean(), present.std()], 1e-12
                )
                sums = result_of(run("VolumeScan", data, name, on_cells), on_cells)
                np.testing.assert_array_equal(np.isnan(sums), missing)
                expected = reference.scan(values, missing, "Z", "Sum")[~missing]
                assert_close(sums[~missing], expected, np.abs(present).max(), values.dtype)

    def test_netcdf(self):
        for name in NETCDF_DIMENSIONS:
            with self.subTest(name):
                self.check(open_netcdf(name))

    def test_a_listed_fill_value(self):
        reader = open_netcdf("contour.nc")
        values = result_of(reader, name="Z")
        self.assertEqual(support.rows_of(run("VolumeReduce", reader, "Z"))[0]["Min"], -9999)
        (row,) = support.rows_of(run("VolumeReduce", reader, "Z", FillValues=[-9999]))
        self.assertEqual(
            (row["Missing"], row["Min"]), ((values == -9999).sum(), values[values != -9999].min())
        )

    def test_error_bound_is_smaller_than_libzfp(self):
        reader = simple.OpenDataFile(str(Path(FOLDER) / "carotid.vtk"))
        for row, values, _ in arrays(
            output(reader), support.compress_by_default(reader, ErrorBound=1e-3)
        ):
            self.assertGreater(
                LibZfp().round_trip(values, ("accuracy", row["Bound"]))[1],
                1.4 * row["CompressedBytes"],
            )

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
