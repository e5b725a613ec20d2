"""Under a limit on memory, as batch systems set, an array gives its value or an error."""

import contextlib
import math
import os
import resource
import tempfile
from pathlib import Path

import numpy as np
import support
from paraview import simple
from sparse_support import binned, cloud
from support import memory, output, take_messages

MIB = 2**20
SIDE = 320  # The array takes 125 MiB when it is expanded.


@contextlib.contextmanager
def room_for(size):
    before = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (memory("VmSize") + size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_AS, before)


class MemoryLimit(support.TestCase):
    def setUp(self):
        values = np.zeros((SIDE, SIDE, SIDE), np.float32)
        values[5, 5, 5] = 3
        array = support.numpy_to_vtk(values.ravel())
        array.SetName("v")
        data = support.grid(values.shape)
        data.GetPointData().SetScalars(array)
        self.sparse = simple.ToSparseBlocks(Input=support.source(data), Backend=support.BACKEND)
        self.array = support.point_array(self.sparse)
        self.active = 5 * (SIDE * SIDE + SIDE + 1)

    def assert_out_of_memory(self):
        self.assertIn("not enough memory to expand", take_messages())

    def test_one_value_takes_one_slab(self):
        with room_for(12 * MIB):
            self.assertEqual(self.array.GetTuple1(self.active), 3)
            self.assertEqual(self.array.GetTuple1(SIDE**3 - 1), 0)

    def test_slabs_give_way_to_later_ones(self):
        with room_for(40 * MIB):
            found = [self.array.GetTuple1(layer * SIDE**2 + 5 * SIDE + 5) for layer in range(SIDE)]
            histogram = simple.Histogram(Input=self.sparse, BinCount=2)
            counts = [row["bin_values"] for row in support.rows_of(histogram)]
        self.assertEqual(found, [0] * 5 + [3] + [0] * (SIDE - 6))
        self.assertEqual(counts, [SIDE**3 - 1, 1])

    def test_a_slab_beyond_the_limit_is_an_error(self):
        with room_for(MIB):
            found = self.array.GetTuple1(self.active)
        self.assertTrue(np.isnan(found))
        self.assert_out_of_memory()

    def test_writing_and_resizing_lose_nothing(self):
        uses = (
            lambda: self.array.SetTuple1(self.active, 7),
            lambda: self.array.InsertNextTuple1(7),
            lambda: self.array.SetNumberOfTuples(2 * SIDE**3),
            lambda: self.array.Resize(SIDE**3 - 1),
        )
        for use in uses:
            with room_for(40 * MIB):
                use()
            self.assert_out_of_memory()
            self.assertEqual(self.array.GetNumberOfTuples(), SIDE**3)
            self.assertEqual(self.array.GetTuple1(self.active), 3)

    def test_numpy_raises(self):
        with room_for(40 * MIB), self.assertRaises((MemoryError, ValueError, BufferError)):
            support.vtk_to_numpy(self.array)
        self.assert_out_of_memory()

    def test_filters_give_nothing(self):
        filters = (
            simple.Contour(Input=self.sparse, ContourBy=["POINTS", "v"], Isosurfaces=[1]),
            simple.Slice(Input=self.sparse),
        )
        for proxy in filters:
            with room_for(40 * MIB):
                result = output(proxy)
            self.assert_out_of_memory()
            self.assertEqual(result.GetNumberOfElements(result.POINT), 0)
            self.assertEqual(result.GetNumberOfElements(result.ROW), 0)

    def test_an_array_beyond_the_limit_is_refused_though_the_machine_could_hold_it(self):
        limit = memory("VmSize") + 40 * MIB
        side = math.ceil((1.1 * limit / 4) ** (1 / 3))
        if 4 * side**3 > os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE"):
            self.skipTest("the process has reserved more addresses than the machine has memory")
        corners = cloud(np.array([[0.5] * 3, [side - 0.5] * 3]))
        boxes = binned(corners, VoxelSize=1)
        with room_for(40 * MIB):
            result = output(simple.SparseBlocksToDense(Input=boxes, Backend="CPU"))
        self.assertRegex(take_messages(), r"would expand to .* but this process can have")
        self.assertEqual(result.GetNumberOfCells(), 0)

    def test_a_writer_keeps_the_earlier_file(self):
        file = Path(self.enterContext(tempfile.TemporaryDirectory())) / "a.vti"
        file.write_text("earlier")
        with room_for(40 * MIB):
            simple.SaveData(str(file), self.sparse)
        self.assert_out_of_memory()
        self.assertEqual(file.read_text(), "earlier")


support.main()
