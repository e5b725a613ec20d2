""".vdb and .nvdb exports, as OpenVDB and NanoVDB's tools read them."""

import re
import subprocess

import files
import numpy as np
import support
from cases import Case
from files import elsewhere
from support import field, grid, simple
from vtkmodules.vtkCommonCore import vtkBitArray
from vtkmodules.vtkCommonDataModel import vtkMultiBlockDataSet

HAS_REFERENCE = files.has_module("pyopenvdb")
READ = """
    import pyopenvdb
    result = {}
    for name in names:
        grid = pyopenvdb.read(str(path), name)
        to_world = grid.transform.indexToWorld
        if nano:
            # nanovdb_convert transposes rotations, so the map comes from the grid's own bytes.
            after_name = nano.index(name.encode().ljust(256, bytes(1))) + 256
            numbers = np.frombuffer(nano, float, 21, after_name + 88)
            to_world = lambda at: numbers[:9].reshape(3, 3) @ at + numbers[18:]
        voxels = [(to_world(each.min), each.value) for each in grid.citerOnValues()]
        assert len(voxels) == grid.activeVoxelCount()
        result[name] = grid.background, voxels, grid.valueTypeName, grid.gridClass
"""


def sparse(data, **properties):
    producer = support.producer_of(data)
    return simple.ToSparseBlocks(Input=producer, Backend=support.BACKEND, **properties)


def by_place(pairs):
    return {tuple(np.round(place, 6) + 0.0): tuple(np.atleast_1d(value)) for place, value in pairs}


def centre_of(data, on_cells, index):
    if not on_cells:
        return data.GetPoint(index)
    corners = data.GetCell(index).GetPointIds()
    return np.mean(
        [data.GetPoint(corners.GetId(each)) for each in range(corners.GetNumberOfIds())], 0
    )


def voxels_of(values, data, on_cells=False):
    """Returns the places and values of the tuples that are not zero."""
    tuples = values.reshape(-1, values.shape[-1])
    return by_place(
        (centre_of(data, on_cells, each), tuples[each]) for each in np.flatnonzero(tuples.any(1))
    )


class VdbFiles(files.TestCase):
    def types_in(self, arrays, **properties):
        """Returns the type of each grid, as NanoVDB lists it."""
        shape = next(iter(arrays.values())).shape
        nano = self.save(grid(shape, points=arrays), "a.nvdb", **properties)
        subprocess.run(["nanovdb_validate", nano], check=True)
        listing = subprocess.run(
            ["nanovdb_print", nano], check=True, capture_output=True, text=True
        ).stdout
        return dict(re.findall(r"^\d+ +(\S+) +(\S+)", listing, re.MULTILINE))

    def export(self, producer, names, **properties):
        """What OpenVDB finds in the .vdb file, and in the .nvdb file after NanoVDB converted it."""
        if not HAS_REFERENCE:
            self.skipTest("there is no pyopenvdb")
        nano, converted = self.save(producer, "a.nvdb", **properties), self.folder / "converted.vdb"
        subprocess.run(["nanovdb_validate", nano], check=True)
        subprocess.run(["nanovdb_convert", "--force", nano, converted], check=True)
        paths = ((self.save(producer, "a.vdb", **properties), b""), (converted, nano.read_bytes()))
        return [elsewhere(READ, path=path, names=names, nano=raw) for path, raw in paths]

    def test_values_lie_at_their_places_in_the_world(self):
        scalars = np.maximum(field((9, 10, 11)), 0.8)
        vectors = np.where(field((8, 9, 10)) > 0.7, field((8, 9, 10, 3)), np.float32([1, 2, 3]))
        data = grid(
            scalars.shape, points={"é, a/b": scalars}, cells={"wind": vectors}, first=(-20, 3, 0)
        )
        data.SetOrigin(5, 6, 7)
        data.SetSpacing(0.5, -2, 3)
        data.SetDirectionMatrix(0.6, -0.8, 0, 0.8, 0.6, 0, 0, 0, 1)
        made = sparse(data)
        for producer in (
            made,
            simple.OutputPort(made, 1),
            support.compress(sparse(data, BlockSize=4), Mode="Lossless"),
            sparse(data, BlockSize=16),
        ):
            for found in self.export(producer, ["é, a/b", "wind"]):
                for name, values, on_cells, background in (
                    ("é, a/b", scalars, False, [np.float32(0.8)]),
                    ("wind", vectors, True, [1, 2, 3]),
                ):
                    tuples = values.reshape(-1, len(background))
                    active = np.flatnonzero((tuples != background).any(1))
                    self.assertEqual(list(np.atleast_1d(found[name][0])), background)
                    self.assertEqual(
                        by_place(found[name][1]),
                        by_place(
                            (centre_of(data, on_cells, each), tuples[each]) for each in active
                        ),
                    )

    def test_blocks_become_one_grid(self):
        for seed in (1, 3, 8):
            case = Case(seed, ("image",), shape=(9, 10, 11))
            case.hidden[:] = False
            case.arrays["v"] = np.maximum(field((9, 10, 11)), 0.5)
            whole = case.block([slice(0, len(places)) for places in case.coordinates])[0]
            options = {"AutoBackground": 0, "Background": 0.5}
            found, expected = (
                self.export(sparse(data, **options), ["v"])[0]["v"]
                for data in (case.build(), whole)
            )
            self.assertEqual(by_place(found[1]), by_place(expected[1]))

    def test_a_block_without_the_array_takes_no_shared_points(self):
        blocks, ones = vtkMultiBlockDataSet(), np.ones((3, 3, 3, 1), np.float32)
        blocks.SetBlock(0, grid(ones.shape))
        blocks.SetBlock(1, grid(ones.shape, points={"v": ones}, first=(2, 0, 0)))
        expected = by_place(((x + 2, y, z), 1) for x, y, z in np.ndindex(3, 3, 3))
        for found in self.export(sparse(blocks, AutoBackground=0), ["v"]):
            self.assertEqual(by_place(found["v"][1]), expected)

    def test_missing_voxels_are_empty(self):
        by = field((9, 10, 11))
        values = field((9, 10, 11), seed=1)
        values[4] = np.nan
        data = grid(by.shape, points={"by": by, "v": values})
        made = sparse(data, Criterion="Range", Array=["POINTS", "by"], Range=[0.2, 9])
        for found in self.export(made, ["by", "v"]):
            for name, kept in (("by", by >= 0.2), ("v", (by >= 0.2) & ~np.isnan(values))):
                self.assertEqual(found[name][0], 0)
                self.assertEqual(len(found[name][1]), kept.sum())

    def test_boxes_with_a_replaced_array_are_refused(self):
        boxes = simple.OutputPort(sparse(support.image(np.maximum(field((4, 5, 6)), 0))), 1)
        boxes.UpdatePipeline()
        changed = simple.Calculator(
            Input=boxes, AttributeType="Cell Data", Function="5", ResultArrayName="v"
        )
        self.assert_not_saved(changed, "a.vdb", "replaced array 'v'")

    def test_any_image_becomes_fog_volumes_in_one_step(self):
        density = np.maximum(field((9, 10, 11)), 0)
        counts = (density * 1000).astype(np.uint16)
        wind = (field((8, 9, 10, 3)) * (field((8, 9, 10)) > 0.5)).astype(float)
        points = {"density": density, "counts": counts, "vtkGhostType": 0 * counts.astype("u1")}
        data = grid(density.shape, points=points, cells={"wind": wind}, first=(-5, 3, -9))
        data.SetSpacing(1, -1, 1)
        for producer in (
            data,
            support.compress(data, Mode="Lossless"),
            sparse(data, PointArrays=["counts"], CellArrays=[], AutoBackground=0),
        ):
            for found in self.export(producer, ["density", "counts", "wind"]):
                for name in ("density", "counts"):
                    background, voxels, *kind = found[name]
                    self.assertEqual((background, kind), (0, ["float", "fog volume"]))
                    self.assertEqual(by_place(voxels), voxels_of(points[name], data))
                self.assertEqual(found["wind"][2], "vec3s")
                self.assertEqual(by_place(found["wind"][1]), voxels_of(wind, data, True))
        self.assertNotIn(b"vtkGhostType", (self.folder / "a.vdb").read_bytes())

    def test_another_background_makes_no_fog_volume(self):
        found = self.export(sparse(support.image(np.maximum(field((9, 10, 11)), 1))), ["v"])[0]["v"]
        self.assertEqual((found[0], found[3]), (1, "unknown"))

    def test_many_leaves_and_one_name_twice(self):
        self.needs("pyopenvdb")
        values = np.zeros((208, 208, 208, 1), np.uint8)  # has more leaves than one batch
        values[1::8, 2::8, 3::8] = 1 + np.arange(26**3).reshape(26, 26, 26, 1) % 255
        data = grid(values.shape, points={"v": values}, cells={"v": values[1:, 1:, 1:].copy()})
        program = """
            import pyopenvdb
            result = []
            for grid in pyopenvdb.readAll(path)[0]:
                dense = np.zeros((208, 208, 208), np.float32)
                grid.copyToArray(dense)
                result.append((grid.name, dense.T[dense.T != 0]))"""
        found = elsewhere(program, path=str(self.save(data, "a.vdb")))
        self.assertEqual([name for name, _ in found], ["v", "v"])
        for _, kept in found:
            np.testing.assert_array_equal(kept, values[values != 0])

    def test_choosing_arrays(self):
        arrays = dict.fromkeys("ab", field((4, 5, 6)))
        found = self.types_in(arrays, ChooseArraysToWrite=1, PointDataArrays=["b"])
        self.assertEqual(found, {"b": "float"})

    def test_bits(self):
        data, bits = grid((2, 3, 4)), vtkBitArray()
        bits.SetName("mask")
        for place in range(24):
            bits.InsertNextValue(place % 5 == 0)
        data.GetPointData().AddArray(bits)
        expected = voxels_of((np.arange(24) % 5 == 0).reshape(2, 3, 4, 1), data)
        self.assertEqual(by_place(self.export(data, ["mask"])[0]["mask"][1]), expected)

    def test_fill_values_of_a_plain_image_are_empty(self):
        values = field((9, 10, 11))
        values[0], values[1], values[2] = 1e20, -9999, np.nan
        for properties, layers in (({}, 7), ({"FillValues": [-9999]}, 6), ({"AutoFill": 0}, 8)):
            found = self.export(support.image(values), ["v"], **properties)[0]["v"]
            self.assertEqual(len(found[1]), layers * 10 * 11)

    def test_float32_is_the_default_only_where_it_is_exact(self):
        small = np.arange(120).reshape(4, 5, 6, 1)
        arrays = {
            "byte": small.astype("u1"),
            "few": small.astype("i8") << 30,
            "many": (small + 2**24).astype("i4"),
            "wide": (small + 2**31).astype("u4"),
            "halves": np.where(small == 7, np.nan, small / 2),
            "thirds": small / 3,
        }
        exact = dict.fromkeys(arrays, "float")
        self.assertEqual(self.types_in(arrays, ValueType="Float32"), exact)
        exact.update(many="int32", wide="int64", thirds="double")
        self.assertEqual(self.types_in(arrays), exact)
        exact.update(byte="int32", few="int64", halves="double")
        self.assertEqual(self.types_in(arrays, ValueType="Original"), exact)

        data = support.image(small / 3)
        for found in self.export(data, ["v"], ValueType="Float32"):
            self.assertEqual(by_place(found["v"][1]), voxels_of((small / 3).astype("f4"), data))

    def test_other_vectors_are_split(self):
        arrays = {"pair": field((4, 5, 6, 2)), "fine": field((4, 5, 6, 3), float)}
        expected = {"pair_0": "float", "pair_1": "float"}
        self.assertEqual(self.types_in(arrays, ValueType="Float32"), {**expected, "fine": "Vec3f"})
        expected.update({f"fine_{axis}": "double" for axis in range(3)})
        self.assertEqual(self.types_in(arrays), expected)
        found = self.export(support.image(arrays["pair"]), ["v_1"])[0]["v_1"]
        self.assertEqual(by_place(found[1]), voxels_of(arrays["pair"][..., 1:], grid((4, 5, 6))))

    def test_tiny_voxels_need_a_scale(self):
        values = field((3, 4, 5))
        tiny, scaled = support.image(values), support.image(values)
        for data, unit in ((tiny, 1e-6), (scaled, 1)):
            data.SetSpacing(2 * unit, unit, 3 * unit)
            data.SetOrigin(7 * unit, 0, -unit)
        for name in ("a.vdb", "a.nvdb"):
            self.assert_not_saved(tiny, name, "spacing 2e-06, 1e-06, 3e-06")
            self.assert_not_saved(tiny, name, "Scale to 1e+06")
        for found in self.export(tiny, ["v"], Scale=1e6):
            self.assertEqual(by_place(found["v"][1]), voxels_of(values, scaled))

    def test_a_flat_image_needs_no_spacing_across_its_plane(self):
        values = field((1, 4, 5))
        for on_cells in (False, True):
            arrays = {"cells" if on_cells else "points": {"v": values}}
            data = grid((1, 4 + on_cells, 5 + on_cells), first=(0, 0, 9), **arrays)
            data.SetSpacing(0.5, 2, 0)
            data.SetOrigin(1, 2, 3)
            for found in self.export(data, ["v"]):
                self.assertEqual(by_place(found["v"][1]), voxels_of(values, data, on_cells))

    def test_what_vdb_cannot_hold_is_refused(self):
        values = field((4, 5, 6))
        stretched = grid(values.shape, support.vtkRectilinearGrid, {"v": values})
        collapsed = support.image(values)
        collapsed.SetSpacing(1, 0, 1)
        odd = support.image(np.full((2, 2, 2, 1), 2**63 + 1, np.uint64))
        for data, message, properties in (
            (stretched, "must be an image", {}),
            (collapsed, "spacing 1, 0, 1", {}),
            (grid(values.shape), "no point or cell array", {}),
            (odd, "beyond 2^63", {}),
            (support.image(values * np.float64([1e60])), "3.4e38", {"ValueType": "Float32"}),
            (support.image(values), "Scale is 0", {"Scale": 0}),
        ):
            self.assert_not_saved(data, "a.vdb", message, **properties)


class BesideParaViewsOwnProxies(files.TestCase):
    STOCK = """
        <ServerManagerConfiguration>
          <ProxyGroup name="writers">
            <WriterProxy name="OpenVDBWriter" class="vtkDataSetWriter">
              <InputProperty name="Input" command="SetInputConnection"/>
              <StringVectorProperty name="FileName" command="SetFileName" number_of_elements="1"/>
              <Hints><WriterFactory extensions="vdb" file_description="OpenVDB"/></Hints>
            </WriterProxy>
          </ProxyGroup>
          <ProxyGroup name="sources">
            <SourceProxy name="OpenVDBReader" class="vtkSTLReader">
              <StringVectorProperty name="FileName" command="SetFileName" number_of_elements="1">
                <FileListDomain name="files"/>
              </StringVectorProperty>
              <Hints><ReaderFactory extensions="vdb" file_description="OpenVDB"/></Hints>
            </SourceProxy>
          </ProxyGroup>
        </ServerManagerConfiguration>"""

    def test_images_and_boxes_go_to_this_plugin(self):
        script = self.folder / "script.py"
        script.write_text(f"""
from paraview.simple import *
if "OpenVDBWriter" not in globals():
    servermanager.ProxyManager().GetProxyDefinitionManager().LoadConfigurationXMLFromString(
        {self.STOCK!r})
made = ToSparseBlocks(Input=Wavelet())
for source in (made, OutputPort(made, 1), GroupDatasets(Input=made), Tetrahedralize(Input=made)):
    print(CreateWriter("a.vdb", source).GetXMLName())
SaveData("a.vdb", made)
print(type(OpenDataFile("a.vdb")).__name__)
""")
        printed = subprocess.run(
            ["pvpython", "--dr", script],
            cwd=self.folder,
            env=support.environment_for_mpiexec(),
            check=True,
            stdout=subprocess.PIPE,
            text=True,
        ).stdout
        expected = ["BlockSparseVDBWriter"] * 3 + ["OpenVDBWriter", "SparseVDBReader"]
        self.assertEqual(printed.split(), expected)


support.main()
