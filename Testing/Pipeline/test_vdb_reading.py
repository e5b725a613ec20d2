"""SparseVDBReader, on files from OpenVDB and from NanoVDB's converter."""

import shutil
import struct
import subprocess
import tempfile
from pathlib import Path

import files
import numpy as np
import sparse_support as sparse
import support
import vtkVolumeKernels
from files import open_file
from support import field, output, simple, vtk_to_numpy


def reference(function, *arguments):
    program = f"import vdb_samples; result = vdb_samples.{function}(*arguments)"
    return files.elsewhere(program, arguments=arguments)


def open_grids(path, names):
    """OpenDataFile would choose the arrays before it knows the file."""
    return simple.SparseVDBReader(FileName=[str(path)], PointArrayStatus=names)


class VdbReading(files.TestCase):
    @classmethod
    def setUpClass(cls):
        if not files.has_module("pyopenvdb"):
            support.skip("there is no pyopenvdb")
        cls.samples = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.samples)
        reference("write_all", str(cls.samples))

    def sample(self, name):
        return self.samples / f"{name}.vdb"

    def converted(self, path, *options):
        other = self.folder / (path.stem + (".nvdb" if path.suffix == ".vdb" else ".vdb"))
        subprocess.run(["nanovdb_convert", "--force", *options, path, other], check=True)
        return other

    def assert_values(self, image, path, names=None):
        expected = reference("dense", path, image.GetExtent(), names)
        self.assertEqual(image.GetPointData().GetNumberOfArrays(), len(expected))
        for name, values in expected.items():
            array = image.GetPointData().GetArray(name)
            self.assertTrue(support.is_compressed(array))
            with self.subTest(name):
                self.assert_same_bits(array, values)

    def test_every_voxel_has_the_value_that_openvdb_gives(self):
        for name in ("smoke", "large_tile", "sphere", "stream"):
            path = self.sample("puff" if name == "stream" else name)
            self.assert_values(output(open_file(self.sample(name))), path)

    def test_nanovdb_with_each_compression(self):
        for name, *options in (["smoke"], ["smoke", "-z"], ["sphere", "-b"], ["large_tile"]):
            image = output(open_file(self.converted(self.sample(name), *options)))
            self.assert_values(image, self.sample(name))

    def test_quantized_nanovdb(self):
        for options in (["--fp4"], ["--fp8"], ["--fp16"], ["--fpN", "-a", "0.05"]):
            nano = self.converted(self.sample("sphere"), *options)
            self.assert_values(output(open_file(nano)), self.converted(nano))

    def test_a_bare_nanovdb_grid(self):
        nano = self.converted(self.sample("puff"))
        nano.write_bytes(nano.read_bytes()[nano.read_bytes().index(b"NanoVDB", 8) :])
        self.assert_values(output(open_file(nano)), self.sample("puff"))

    def test_active_voxels_stay_active_and_lie_at_their_places(self):
        for name in ("puff", "turned", "mirrored"):
            count, extent, corners = reference("describe", self.sample(name), "v")
            for path in (self.sample(name), self.converted(self.sample(name))):
                reader = open_file(path)
                image = output(reader)
                self.assertEqual(image.GetExtent(), extent)
                found = [image.GetPoint(0), image.GetPoint(image.GetNumberOfPoints() - 1)]
                np.testing.assert_allclose(found, corners, atol=1e-12)
                self.assertEqual(output(sparse.extracted(reader)).GetNumberOfPoints(), count)

    def test_roles_and_staggered_components(self):
        arrays = output(open_file(self.sample("smoke"))).GetPointData()
        self.assertEqual(arrays.GetScalars().GetName(), "density")
        self.assertEqual(arrays.GetVectors().GetComponentName(1), "Y face")

    def test_a_level_set_has_one_surface(self):
        count = reference("describe", self.sample("sphere"), "v")[0]
        for only_active in (0, 1):
            reader = open_file(self.sample("sphere"), ActiveVoxelsOnly=only_active)
            surface = output(sparse.apply(simple.VolumeContour, reader, Isosurfaces=[0]))
            points = vtk_to_numpy(surface.GetPoints().GetData())
            np.testing.assert_allclose(np.linalg.norm(points - (1, -2, 3), axis=1), 10, atol=0.02)
        self.assertEqual(np.isfinite(vtk_to_numpy(support.point_array(reader))).sum(), count)

    def test_choosing_grids(self):
        reader = open_grids(self.sample("smoke"), ["twin"])
        self.assert_values(output(reader), self.sample("smoke"), ["twin"])

    def test_names(self):
        reader = open_file(self.sample("names"))
        self.assertEqual(sorted(reader.PointData.keys()), ["Grid", "é, a/b", "é, a/b[1]"])

    def test_grids_whole_voxels_apart_share_an_image(self):
        image = output(open_file(self.sample("shifted")))
        self.assertEqual(image.GetExtent(), (-9, 12, -24, 9, 3, 13))
        expected = reference("dense", self.sample("shifted"), (-12, 9, -4, 29, 3, 13))["w"]
        self.assert_same_bits(image.GetPointData().GetArray("w"), expected)

    def test_each_lattice_is_a_block(self):
        path = self.sample("two_lattices")
        blocks = output(open_file(path))
        for index, name in enumerate("vw"):
            self.assertEqual(blocks.GetMetaData(index).Get(blocks.NAME()), name)
            self.assertEqual(blocks.GetBlock(index).GetSpacing(), (index + 1,) * 3)
            self.assert_values(blocks.GetBlock(index), path, [name])
        self.assert_values(output(open_grids(path, ["w"])), path, ["w"])
        for source in (open_file(path), open_file(path, Form="Boxes")):
            again = output(open_file(self.save(source, "again.vdb")))
            self.assertEqual(files.contents(again), files.contents(blocks))

    def test_a_vast_grid_opens_as_boxes(self):
        for path in (self.sample("vast"), self.converted(self.sample("vast"))):
            reader = open_file(path)
            self.assertEqual(output(reader).GetNumberOfCells(), 3)
            voxels, values = sparse.active(open_file(self.save(reader, "again.vdb")))
            self.assertEqual(
                voxels.tolist(), [[-400000, 5, -300000], [0, 0, 0], [500000, 600000, 7]]
            )
            self.assertEqual(values.tolist(), [1, 2, 3])
        self.assert_refused(open_file(path, Form="Volume"), "would expand to 900001 x")

    def test_the_form_can_change(self):
        reader = open_file(self.sample("puff"))
        expected = sparse.dense_values(reader)
        for form, kind in (("Boxes", "vtkUnstructuredGrid"), ("Volume", "vtkImageData")):
            reader.Form = form
            self.assertEqual(output(reader).GetClassName(), kind)
            self.assert_same_bits(sparse.dense_values(reader), expected)

    def test_what_no_sparse_grid_can_hold_is_refused(self):
        self.assert_refused(open_file(self.sample("frustum")), "'camera' has a frustum transform")
        self.assert_refused(open_file(self.sample("too_wide")), "may span at most")
        for path in (self.sample("solid"), self.converted(self.sample("solid"))):
            self.assert_refused(open_file(path), "the tiles of grid 'v' would expand to")

    def test_a_grid_that_cannot_be_read_does_not_block_the_others(self):
        path = self.sample("partly_frustum")
        self.assert_values(output(open_file(path)), path, ["v"])
        self.assertIn("'camera' has a frustum transform", support.take_messages())
        self.assert_values(output(open_grids(path, ["v"])), path, ["v"])

        other = self.folder / "a.vdb"
        healthy = self.sample("shifted").read_bytes()
        other.write_bytes(healthy.replace(b"Tree_float_5_4_3", b"Tree_quats_5_4_3", 1))
        self.assertEqual(open_file(other).PointData.keys(), ["w"])
        self.assertIn("'v' has the type 'Tree_quats_5_4_3'", support.take_messages())

    def test_files_without_voxels(self):
        for name in ("nothing", "step_0"):
            self.assertEqual(output(open_file(self.sample(name))).GetNumberOfPoints(), 0)

    def test_a_series_has_the_extent_of_all_its_steps(self):
        paths = [self.sample(f"step_{step}") for step in range(3)]
        for series in (paths, [self.converted(path) for path in paths]):
            reader = open_file(series)
            self.assertEqual(list(reader.PointArrayStatus), ["v", "flame"])
            for step, path in enumerate(paths):
                image = output(reader, time=step)
                self.assertEqual(image.GetExtent(), (-9, 23, -30, 9, 0, 13))
                self.assert_values(image, path)

    def test_a_series_whose_lattice_moves(self):
        reader = open_file([self.sample("puff"), self.sample("moved")])
        origins = [output(reader, time=step).GetBlock(0).GetOrigin() for step in (0, 1)]
        self.assertEqual(origins, [(0, 0, 0), (0.25, 0, 0)])

    def test_a_damaged_step_spares_the_others(self):
        short = self.folder / "short.vdb"
        short.write_bytes(self.sample("puff").read_bytes()[:-9])
        reader = open_file([short, self.sample("puff")])
        self.assertEqual(output(reader, time=0).GetNumberOfPoints(), 0)
        self.assertIn("short.vdb': it is cut short", support.take_messages())
        self.assert_values(output(reader, time=1), self.sample("puff"))

    def test_bounds_that_are_out_of_date(self):
        stale = self.folder / "stale.vdb"
        corners = [struct.pack("<3i", x, 9, 13) for x in (9, 0)]
        stale.write_bytes(self.sample("puff").read_bytes().replace(*corners, 1))
        self.assert_values(output(open_file(stale)), self.sample("puff"))
        self.assert_refused(open_file([stale, stale]), "outside the bounds that the file records")

    def test_a_sub_extent(self):
        reader = open_file(self.sample("smoke"))
        part = output(simple.ExtractSubset(Input=reader, VOI=[-11, 3, -3, 2, -5, 6]))
        for name, values in reference("dense", self.sample("smoke"), part.GetExtent()).items():
            self.assert_same_bits(part.GetPointData().GetArray(name), values)

    def test_what_the_writer_saves_comes_back(self):
        whole = np.pad(np.rint(field((7, 8, 9)) * 2**29), [(2, 3)] * 3 + [(0, 0)])
        arrays = {"i4": whole.astype("i4"), "i8": whole.astype("i8") << 20, "f8": whole / 3}
        data = support.grid(whole.shape, points=arrays, first=(-7, 0, 40))
        data.SetSpacing(0.5, -2, 3)
        for name in ("a.vdb", "a.nvdb"):
            image = output(open_file(self.save(data, name, ValueType="Original")))
            self.assertEqual(image.GetSpacing(), data.GetSpacing())
            kept = np.s_[:] if name == "a.vdb" else np.s_[2:-3, 2:-3, 2:-3]  # .nvdb has no extent
            for array, values in arrays.items():
                self.assert_same_bits(image.GetPointData().GetArray(array), values[kept].copy())

    def test_a_file_that_cannot_be_read_gets_its_cause(self):
        vdb = self.sample("puff").read_bytes()
        nano = self.converted(self.sample("puff")).read_bytes()
        for contents, message in (
            (b"", "empty or cut short"),
            (b"some other kind of file", "neither an OpenVDB nor a NanoVDB file"),
            (vdb[:40], "cut short"),
            (vdb[:-1], f"it has {len(vdb) - 1} bytes, but a grid ends at byte {len(vdb)}"),
            (nano[:-1], f"it has {len(nano) - 1} bytes, but a grid ends at byte {len(nano)}"),
            (vdb[:8] + struct.pack("<I", 230) + vdb[12:], "version 230 of OpenVDB's format"),
            (nano[:8] + struct.pack("<I", 40 << 21) + nano[12:], "version 40 of NanoVDB's format"),
        ):
            (self.folder / "a.vdb").write_bytes(contents)
            self.assert_refused(open_file(self.folder / "a.vdb"), message)

    def test_damage_gives_an_error_or_a_grid(self):
        random = np.random.default_rng(0)
        path = self.sample("puff")
        healthy = [self.sample(name).read_bytes() for name in ("smoke", "stream")]
        healthy += [self.converted(path, *options).read_bytes() for options in ([], ["-b"], ["-z"])]
        damaged, before = self.folder / "damaged.vdb", support.memory("VmHWM")
        for contents in healthy:
            # Most bytes are the zeros of masks and tables, which say little.
            places, refused = np.flatnonzero(np.frombuffer(contents, np.uint8)), 0
            for trial in range(150):
                changed = bytearray(contents)
                for place in random.choice(places[: 800 if trial % 2 else None], 3):
                    changed[place + random.integers(-3, 1)] = random.choice([0, 1, 127, 128, 255])
                damaged.write_bytes(changed)
                reader = vtkVolumeKernels.vtkSparseVDBReader()
                reader.SetFileName(str(damaged))
                reader.SetActiveVoxelsOnly(trial % 3 == 0)
                reader.Update()
                has_failed = reader.GetErrorCode() != 0
                self.assertEqual("Cannot read" in str(support.take_messages()), has_failed)
                refused += has_failed
            self.assertGreater(refused, 10)
        self.assertLess(support.memory("VmHWM") - before, 200 << 20)


support.main()
