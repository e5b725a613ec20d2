""".vdb and .nvdb exports, as OpenVDB and NanoVDB's tools read them."""

import subprocess

import files
import numpy as np
import support
from cases import Case
from files import elsewhere
from support import field, grid, simple
from vtkmodules.vtkCommonDataModel import vtkMultiBlockDataSet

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
        result[name] = grid.background, voxels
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


class VdbFiles(files.TestCase):
    def export(self, producer, names):
        """What OpenVDB finds in the .vdb file, and in the .nvdb file after NanoVDB converted it."""
        self.needs("pyopenvdb")
        nano, converted = self.save(producer, "a.nvdb"), self.folder / "converted.vdb"
        subprocess.run(["nanovdb_validate", nano], check=True)
        subprocess.run(["nanovdb_convert", "--force", nano, converted], check=True)
        paths = ((self.save(producer, "a.vdb"), b""), (converted, nano.read_bytes()))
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
        for producer in (made, simple.OutputPort(made, 1), support.compress(made, Mode="Lossless")):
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

    def test_a_warning_names_the_arrays_that_are_left_out(self):
        values = np.maximum(field((4, 5, 6)), 0)
        flags = np.zeros(values.shape, np.uint8)
        points = {
            "v": values,
            "plain": values,
            "vtkGhostType": flags,
            "vtkValidPointMask": flags + 1,
        }
        made = sparse(grid(values.shape, points=points), PointArrays=["v"])
        for name in ("a.vdb", "a.nvdb"):
            simple.SaveData(str(self.folder / name), made)
            self.assertIn("are not sparse: 'plain'. ", support.take_messages())
            self.assertTrue((self.folder / name).exists())

    def test_other_types(self):
        values = (np.maximum(field((9, 10, 11, 2)), 1) * 50 - 50).astype(int)
        arrays = {dtype: values.astype(dtype) for dtype in ("u1", "u4", "f8")}
        nano = self.save(sparse(grid(values.shape, points=arrays)), "a.nvdb")
        subprocess.run(["nanovdb_validate", nano], check=True)
        listing = subprocess.run(
            ["nanovdb_print", "--long", nano], check=True, capture_output=True, text=True
        ).stdout
        for name, kind in (("u1", "int32"), ("u4", "int64"), ("f8", "double")):
            self.assertRegex(listing, rf"{name}_1 +{kind} .* {values.any(3).sum()} ")

    def test_what_vdb_cannot_hold_is_refused(self):
        points = {"v": np.maximum(field((4, 5, 6)), 0)}
        self.assert_not_saved(
            grid((4, 5, 6), points=points), "a.vdb", "Apply To Sparse Blocks first"
        )
        self.assert_not_saved(
            sparse(grid((4, 5, 6), support.vtkRectilinearGrid, points)),
            "a.nvdb",
            "must be an image",
        )


support.main()
