"""Every kind of input, and what must pass through."""

import tempfile

import numpy as np
import support
from libzfp import LibZfp
from paraview import simple
from support import (
    compress,
    decompress,
    field,
    grid,
    image,
    is_compressed,
    output,
    report,
    vtk_array,
)
from vtkmodules import vtkCommonCore as core
from vtkmodules import vtkCommonDataModel as model


def decoded(values):
    return LibZfp().round_trip(values, 8)[0]


def leaves(composite):
    iterator = composite.NewIterator()
    iterator.InitTraversal()
    while not iterator.IsDoneWithTraversal():
        yield iterator.GetCurrentDataObject()
        iterator.GoToNextItem()


class Inputs(support.TestCase):
    def test_grids_of_every_kind_and_dimension(self):
        for kind in (model.vtkImageData, model.vtkRectilinearGrid, model.vtkStructuredGrid):
            for shape in ((7, 9, 11), (1, 9, 11), (7, 1, 11), (2, 9, 11), (1, 1, 30), (2, 1, 216)):
                with self.subTest(kind=kind.__name__, shape=shape):
                    points = field((*shape, 3))
                    cells = field([max(length - 1, 1) for length in shape], np.float64)
                    data = grid(shape, kind, {"v": points}, {"v": cells}, first=(-3, 0, 12))
                    compressed = compress(data)
                    for result in (output(decompress(compressed)), output(compressed)):
                        self.assertEqual(
                            (result.GetClassName(), result.GetExtent(), result.GetBounds()),
                            (data.GetClassName(), data.GetExtent(), data.GetBounds()),
                        )
                        self.assert_same_bits(result.GetPointData().GetArray("v"), decoded(points))
                        self.assert_same_bits(result.GetCellData().GetArray("v"), decoded(cells))
                    self.assertEqual(
                        [(row["Array"], row["Association"]) for row in report(compressed)],
                        [("v", "POINTS"), ("v", "CELLS")]
                        + [("Points", "POINTS")] * (kind is model.vtkStructuredGrid),
                    )
                    self.assert_same_bits(data.GetPointData().GetArray("v"), points)

    def test_separate_components(self):
        values = field((9, 10, 11, 3))
        parts = [values[..., component].flatten() for component in range(3)]
        separate, interleaved = (core.vtkSOADataArrayTemplate["float32"]() for _ in range(2))
        separate.SetNumberOfComponents(3)
        for component, part in enumerate(parts):
            separate.SetArray(component, part, part.size, True, True)
        interleaved.DeepCopy(vtk_array("v", values))
        for array in (separate, interleaved):
            array.SetName("v")
            data = grid(values.shape)
            data.GetPointData().AddArray(array)
            self.assert_same_bits(support.point_array(compress(data)), decoded(values))

    def test_geometry_roles_and_labels_pass_through(self):
        name = "débit, m/s <b>"
        data = grid((5, 6, 7), points={"s": field((5, 6, 7)), name: field((5, 6, 7, 3))})
        data.SetSpacing(-1, 2, 3)
        data.SetDirectionMatrix(0, 1, 0, -1, 0, 0, 0, 0, 1)
        data.GetPointData().SetActiveScalars("s")
        data.GetPointData().SetActiveVectors(name)
        data.GetPointData().GetVectors().SetComponentName(1, "north")
        data.GetPointData().GetVectors().GetInformation().Set(
            core.vtkDataArray.UNITS_LABEL(), "m/s"
        )
        data.GetFieldData().AddArray(vtk_array("note", np.ones((2, 1))))
        for result in (output(compress(data)), output(decompress(compress(data)))):
            vectors = result.GetPointData().GetVectors()
            self.assertEqual(result.GetPoint(100), data.GetPoint(100))
            self.assertEqual(result.GetPointData().GetScalars().GetName(), "s")
            self.assertEqual((vectors.GetName(), vectors.GetComponentName(1)), (name, "north"))
            self.assertEqual(vectors.GetInformation().Get(core.vtkDataArray.UNITS_LABEL()), "m/s")
            self.assertIs(
                result.GetFieldData().GetArray("note"), data.GetFieldData().GetArray("note")
            )

    def test_selection(self):
        data = grid(
            (5, 5, 5),
            points={name: field((5, 5, 5)) for name in "ab"},
            cells={"c": field((4, 4, 4))},
        )
        for properties, expected in (
            ({}, "abc"),
            ({"PointArrays": ["b"]}, "bc"),
            ({"PointArrays": []}, "c"),
            ({"PointArrays": ["a"], "CellArrays": []}, "a"),
        ):
            compressed = compress(data, **properties)
            self.assertEqual("".join(row["Array"] for row in report(compressed)), expected)
            self.assertEqual(is_compressed(support.point_array(compressed, "a")), "a" in expected)
        partly = decompress(compress(data), PointArrays=["a"])
        self.assertEqual(
            [is_compressed(support.point_array(partly, name)) for name in "ab"], [False, True]
        )

    def test_what_vtk_needs_plain_passes_through(self):
        shape = (4, 5, 6, 1)
        names = ("ids", "vtkValidPointMask", "vtkGhostType")
        arrays = (
            np.arange(120),
            np.ones(120, np.int8),
            np.ones(120, np.uint8),
        )
        data = grid(
            shape,
            points={
                name: values.reshape(shape) for name, values in zip(names, arrays, strict=True)
            },
        )
        data.GetPointData().SetActiveGlobalIds("ids")
        for other in (core.vtkStringArray(), core.vtkBitArray(), core.vtkIdTypeArray()):
            other.SetName(other.GetClassName())
            other.SetNumberOfValues(120)
            data.GetPointData().AddArray(other)
        compressed = compress(data)
        for index in range(6):
            kept = output(decompress(compressed)).GetPointData().GetAbstractArray(index)
            self.assertIs(kept, data.GetPointData().GetAbstractArray(index))
        self.assertEqual(
            [(row["Array"], row["Ratio"], row["Note"][:15]) for row in report(compressed)],
            [
                (name, 1, "Not compressed:")
                for name in (*names[:2], "vtkBitArray", "vtkIdTypeArray")
            ],
        )

    def test_nested_blocks(self):
        first, second = field((5, 6, 7)), field((9, 1, 8), seed=1)
        inner = model.vtkMultiBlockDataSet()
        inner.SetBlock(1, grid(second.shape, model.vtkRectilinearGrid, {"v": second}))
        inner.GetFieldData().AddArray(vtk_array("note", np.ones((2, 1))))
        blocks = model.vtkMultiBlockDataSet()
        for index, block in enumerate(
            (image(first), inner, model.vtkImageData(), output(simple.Sphere()))
        ):
            blocks.SetBlock(index, block)
        blocks.GetMetaData(1).Set(blocks.NAME(), "inner")
        compressed = compress(blocks)
        for result in (output(decompress(compressed)), output(compressed)):
            self.assert_same_bits(result.GetBlock(0).GetPointData().GetArray("v"), decoded(first))
            self.assert_same_bits(
                result.GetBlock(1).GetBlock(1).GetPointData().GetArray("v"), decoded(second)
            )
            self.assertEqual(result.GetMetaData(1).Get(blocks.NAME()), "inner")
            self.assertTrue(result.GetBlock(1).GetFieldData().HasArray("note"))
            self.assertEqual(result.GetBlock(3).GetNumberOfPoints(), 50)
        self.assert_same_bits(inner.GetBlock(1).GetPointData().GetArray("v"), second)
        self.assertEqual(
            [row["RawBytes"] for row in report(compressed)], [first.nbytes + second.nbytes]
        )

    def test_partitioned_collections_and_amr(self):
        collection = model.vtkPartitionedDataSetCollection()
        for index in range(3):
            collection.SetPartition(index % 2, index // 2, image(field((6, 6, 6), seed=index)))
        for producer in (support.source(collection), simple.AMRGaussianPulseSource()):
            before, after = output(producer), output(compress(producer))
            self.assertEqual(after.GetClassName(), before.GetClassName())
            self.assertGreater(len(list(leaves(after))), 2)
            for original, block in zip(leaves(before), leaves(after), strict=True):
                on_cells = original.GetPointData().GetNumberOfArrays() == 0
                plain, array = (
                    data.GetAttributes(int(on_cells)).GetArray(0) for data in (original, block)
                )
                shape = support.shape_of(original, on_cells)
                self.assertEqual((is_compressed(plain), is_compressed(array)), (False, True))
                self.assert_same_bits(
                    array, decoded(support.vtk_to_numpy(plain).reshape(*shape, -1))
                )

    def test_a_collection_keeps_its_assembly(self):
        collection, assembly = model.vtkPartitionedDataSetCollection(), model.vtkDataAssembly()
        collection.SetPartition(0, 0, image(field((6, 6, 6))))
        assembly.AddDataSetIndex(assembly.AddNode("fluid"), 0)
        collection.SetDataAssembly(assembly)
        found = output(compress(collection)).GetDataAssembly()
        self.assertEqual(found.GetDataSetIndices(found.FindFirstNodeWithName("fluid")), (0,))

    def test_empty_input(self):
        for data in (model.vtkImageData(), model.vtkMultiBlockDataSet()):
            compressed = compress(data, PointArrays=["v"])
            self.assertEqual(
                (output(decompress(compressed)).GetNumberOfElements(0), report(compressed)), (0, [])
            )

    def test_time_steps_whose_arrays_change(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        files = [f"{folder}/step{time}.vti" for time in (0, 1)]
        for time, file in enumerate(files):
            support.save_stock(
                file, support.source(image(np.full((8, 8, 8, 1), time + 1.0), f"step {time}"))
            )
        series = simple.XMLImageDataReader(FileName=files, PointArrayStatus=["step 0", "step 1"])
        compressed = compress(series)
        for time in (0, 1):
            array = output(compressed, time=time).GetPointData().GetArray(f"step {time}")
            self.assertTrue(is_compressed(array))
            self.assertEqual(array.GetRange(), (time + 1, time + 1))


support.main()
