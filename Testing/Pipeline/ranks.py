"""What the tests on several ranks share. Every rank runs the whole script, knows the whole volume
and hands the pipeline its own pieces. Boxes are slices of points along z, y and x."""

import os
import sys
import tempfile
import traceback
import unittest
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import support
from support import simple, vtk_array, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import (
    vtkImageData,
    vtkPartitionedDataSet,
    vtkRectilinearGrid,
    vtkStructuredGrid,
)
from vtkmodules.vtkParallelCore import vtkMultiProcessController

CONTROLLER = vtkMultiProcessController.GetGlobalController()
RANK, COUNT = CONTROLLER.GetLocalProcessId(), CONTROLLER.GetNumberOfProcesses()


def gathered(values):
    """The rows of all ranks."""
    values = np.asarray(values, float)
    everyone = vtk_array("", np.zeros((0, 1)))
    CONTROLLER.AllGatherV(vtk_array("", values.reshape(-1, 1)), everyone)
    found = vtk_to_numpy(everyone) if everyone.GetNumberOfTuples() else np.zeros(0)
    return found.reshape(-1, *values.shape[1:])


def shared_folder():
    name = tempfile.mkdtemp(prefix="é, % ").encode() if RANK == 0 else b""
    return Path(bytes(gathered(list(name)).astype(np.uint8)).decode())


def cut(shape, count, random):
    """Boxes that share their faces, from cutting the largest again and again, in no order."""
    boxes = [tuple(slice(0, length) for length in shape[:3])]
    while len(boxes) < count:
        boxes.sort(key=lambda box: np.prod([part.stop - part.start for part in box]))
        axes = [axis for axis, part in enumerate(boxes[-1]) if part.stop - part.start > 2]
        if not axes:
            break
        box, axis = boxes.pop(), random.choice(axes)
        middle = int(random.integers(box[axis].start + 1, box[axis].stop - 1))
        for part in (slice(box[axis].start, middle + 1), slice(middle, box[axis].stop)):
            boxes.append((*box[:axis], part, *box[axis + 1 :]))
    return [boxes[index] for index in random.permutation(len(boxes))]


def cells_of(box):
    return tuple(slice(part.start, max(part.stop - 1, part.start + 1)) for part in box)


@dataclass
class Split:
    """A grid of `shape` points with arrays, cut at random into a piece for each rank."""

    shape: tuple
    arrays: dict
    on_cells: bool = False
    kind: type = vtkImageData
    seed: int = 0
    ghosts: int = 0
    has_empty_rank: bool = False
    partitions: int = 0  # for each rank. They start at index zero, as Catalyst's do

    def __post_init__(self):
        self.first = (0, 0, 0) if self.partitions else (-3, 0, 5)
        self.whole = support.grid(
            self.shape, self.kind, first=self.first, **self.named(self.arrays)
        )
        skipped = self.has_empty_rank and COUNT > 1
        each = max(self.partitions, 1)
        random = np.random.default_rng(self.seed)
        boxes = cut(self.shape, (COUNT - skipped) * each, random)
        own = boxes[(RANK - skipped) * each :][:each] if skipped <= RANK else []
        self.boxes = [self.with_ghosts(box) for box in own]
        pieces = [self.piece(box, real) for box, real in zip(self.boxes, own, strict=True)]
        self.data = pieces[0] if pieces else self.kind()
        if self.partitions:
            self.data = vtkPartitionedDataSet()
            for index, piece in enumerate(pieces):
                self.data.SetPartition(index, piece)

    def named(self, arrays):
        return {"cells" if self.on_cells else "points": arrays}

    def with_ghosts(self, box):
        return tuple(
            slice(max(part.start - self.ghosts, 0), min(part.stop + self.ghosts, length))
            for part, length in zip(box, self.shape, strict=True)
        )

    def entries(self, box):
        return cells_of(box) if self.on_cells else box

    def extent_of(self, box):
        shift = [-part.start for part in box[::-1]] if self.partitions else self.first
        return [
            end + step
            for part, step in zip(box[::-1], shift, strict=True)
            for end in (part.start, part.stop - 1)
        ]

    def piece(self, box, real):
        arrays = {
            name: np.ascontiguousarray(values[self.entries(box)])
            for name, values in self.arrays.items()
        }
        extent = self.extent_of(box)
        shape = [part.stop - part.start for part in box]
        piece = support.grid(shape, self.kind, first=extent[::2], **self.named(arrays))
        if self.kind is vtkImageData and self.partitions:
            piece.SetOrigin(*[part.start for part in box[::-1]])
        for name, part in zip("ZYX", box, strict=True) if self.kind is vtkRectilinearGrid else ():
            all_of_them = vtk_to_numpy(getattr(self.whole, f"Get{name}Coordinates")())
            getattr(piece, f"Set{name}Coordinates")(vtk_array("", all_of_them[part, None]))
        if self.kind is vtkStructuredGrid:
            positions = vtk_to_numpy(self.whole.GetPoints().GetData()).reshape(*self.shape, 3)
            piece.SetPoints(vtkPoints())
            piece.GetPoints().SetData(vtk_array("", np.ascontiguousarray(positions[box])))
        if self.ghosts:
            inner = np.array(
                [(r.start - b.start, r.stop - b.stop) for r, b in zip(real, box, strict=True)]
            )
            piece.GenerateGhostArray((extent + inner[::-1].ravel()).tolist())
        return piece

    def source(self):
        producer = simple.PVTrivialProducer()
        producer.GetClientSideObject().SetOutput(self.data)
        if not self.partitions:
            producer.WholeExtent = self.whole.GetExtent()
        return producer

    def __str__(self):
        return str(
            {
                key: value
                for key, value in vars(self).items()
                if key in self.__annotations__ and key != "arrays"
            }
        )


def splits(shape, arrays_for, seeds=range(8)):
    """Of all kinds. `arrays_for` is given the shape of the points or cells, and the seed. Of a
    range of seeds, one and four ranks take every second one, and two and three ranks the others."""
    is_whole = (
        not isinstance(seeds, range) or len(seeds) < 4 or os.environ.get("VOLUMEKERNELS_HUGE")
    )
    for seed in seeds if is_whole else seeds[COUNT // 2 % 2 :: 2]:
        on_cells = seed % 3 == 1
        entries = tuple(max(length - on_cells, 1) for length in shape)
        kind = (vtkImageData, vtkRectilinearGrid, vtkImageData, vtkStructuredGrid)[seed % 4]
        yield Split(
            shape,
            arrays_for(entries, seed),
            on_cells,
            kind,
            seed,
            ghosts=(0, 2, 0, 0, 1)[seed % 5],
            has_empty_rank=seed % 7 == 2,
            partitions=(0, 0, 1, 0, 0, 2, 0, 3)[seed % 8],
        )


def alone(proxy, port=0):
    """What a filter gives in one process."""
    proxy.UpdateVTKObjects()
    algorithm = proxy.GetClientSideObject()
    algorithm.UpdatePiece(0, 1, 0)
    return algorithm.GetOutputDataObject(port)


def leaves(data):
    if not data.IsA("vtkPartitionedDataSet"):
        return [data] if data.GetNumberOfPoints() else []
    return [
        leaf
        for index in range(data.GetNumberOfPartitions())
        if (leaf := data.GetPartition(index)) and leaf.GetNumberOfPoints()
    ]


def values_of(grid, name, on_cells=False):
    values = vtk_to_numpy(grid.GetAttributes(int(on_cells)).GetArray(name))
    return values.reshape(*support.shape_of(grid, on_cells), -1)


class TestCase(support.TestCase):
    def both(self, kind, split, **properties):
        """The filter on the ranks' pieces, and on the whole."""
        print(kind.__name__, split, properties, file=self.log)
        properties = {"Backend": support.BACKEND, **properties}
        return kind(Input=split.source(), **properties), kind(
            Input=support.source(split.whole), **properties
        )

    def setUp(self):
        self.log = self.enterContext(tempfile.TemporaryFile("w+"))

    def assert_pieces(self, data, split, expected, name="v", tolerance=0):
        pieces = leaves(data)
        self.assertEqual(len(pieces), len(split.boxes), support.take_messages())
        for piece, box in zip(pieces, split.boxes, strict=True):
            self.assert_alike(
                values_of(piece, name, split.on_cells), expected[split.entries(box)], tolerance
            )

    def assert_alike(self, found, expected, tolerance=0):
        if tolerance and expected.dtype.kind == "f":
            scale = np.abs(expected[np.isfinite(expected)]).max(initial=0)
            self.assertEqual(found.dtype, expected.dtype)
            np.testing.assert_allclose(found, expected, rtol=0, atol=tolerance * scale + 1e-300)
        else:
            self.assert_same_bits(found, expected)

    def assert_table(self, table, expected, skipped=()):
        """It is whole on rank 0, and empty on the others."""
        self.assertTrue(support.rows_in(expected))
        for row, wanted in zip(
            support.rows_in(table), support.rows_in(expected) if RANK == 0 else [], strict=True
        ):
            for column in wanted.keys() - {"Seconds", *skipped}:
                if isinstance(wanted[column], float | tuple):
                    np.testing.assert_allclose(
                        row[column], wanted[column], rtol=1e-9, err_msg=column
                    )
                else:
                    self.assertEqual(row[column], wanted[column], column)

    def assert_fails_everywhere(self, proxy, words):
        self.assertEqual(support.output(proxy).GetNumberOfElements(0), 0)
        self.assertIn(words, support.take_messages())


class Result(unittest.TextTestResult):
    """A rank that fails a test would leave the others waiting."""

    def addFailure(self, test, error):
        log = getattr(test, "log", None)
        lines = [line for line in traceback.format_exception(*error) if "unittest/" not in line]
        print(f"rank {RANK}: {test}", *lines, file=sys.stderr)
        if log and not log.closed:
            log.seek(0)
            print(*log.readlines()[-1:], file=sys.stderr)
        print(support.take_messages(), file=sys.stderr, flush=True)
        os._exit(1)

    addError = addFailure


def main():
    support.capture_messages()
    if support.BACKEND == "GPU" and (reason := support.why_no_gpu()):
        support.skip(reason)
    stream = sys.stderr if RANK == 0 else tempfile.TemporaryFile("w")  # noqa: SIM115
    unittest.main(
        argv=sys.argv, testRunner=unittest.TextTestRunner(stream, resultclass=Result), exit=False
    )
