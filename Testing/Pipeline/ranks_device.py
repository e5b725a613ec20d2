"""Ranks whose pieces lie in GPU memory."""

import unittest

import device
import ranks
import support
from ranks import alone, splits, values_of
from support import output, simple


@unittest.skipIf(support.BACKEND != "GPU", "needs the GPU")
class Device(ranks.TestCase):
    def test_results_are_those_of_one_process(self):
        for split in splits(
            (70, 81, 90), lambda shape, seed: {"v": support.field(shape)}, (0, 1, 2, 5)
        ):
            for piece in ranks.leaves(split.data):
                array = device.Buffer(values_of(piece, "v", split.on_cells)).array
                piece.GetAttributes(int(split.on_cells)).AddArray(array)
            cases = [
                (simple.ZFPCompress, "v", {"Mode": mode}) for mode in ("Error Bound", "Fixed Rate")
            ]
            cases += [
                (simple.VolumeScan, "Result", {"Axis": axis, "Operation": "Min"})
                for axis in ("X", "Y", "Z", "XYZ", "Flat")
            ]
            for kind, name, properties in cases:
                spread, whole = self.both(kind, split, Backend="Auto", **properties)
                self.assert_pieces(
                    output(spread), split, values_of(alone(whole), name, split.on_cells), name
                )
            spread, whole = self.both(simple.VolumeReduce, split)
            self.assert_table(output(spread), alone(whole))
