"""Fill values and the types of results are the same on all ranks."""

import shutil

import files
import numpy as np
import ranks
import support
from cases import run
from ranks import Split, alone, leaves, values_of
from support import output, simple

SHAPE = (13, 17, 22)


class FillValues(ranks.TestCase):
    def assert_missing(self, data, count, name="v"):
        rows = support.rows_of(run("VolumeReduce", data, name, AutoFill=0))
        self.assertEqual([row["Missing"] for row in rows], [] if ranks.RANK else [count])

    def test_they_travel_through_cuts_and_files(self):
        values = support.field(SHAPE)
        values[:3], values[12, 16, 21] = -9999, 1e30
        folder = ranks.shared_folder()
        for seed, mode in enumerate(("Error Bound", "Lossless", "Fixed Rate")):
            split = Split(SHAPE, {"v": values}, seed=seed, has_empty_rank=seed == 1)
            data = support.compress(split.source(), Mode=mode, FillValues=[-9999])
            self.assert_missing(data, 3 * 17 * 22 + 1)
            self.assert_missing(support.decompress(data, VOI=[-3, 1, 0, 4, 6, 9]), 2 * 5 * 5)
            simple.SaveData(str(folder / f"{seed}.vkh5"), data)
            self.assert_missing(files.open_file(folder / f"{seed}.vkh5"), 3 * 17 * 22 + 1)
        ranks.CONTROLLER.Barrier()
        if ranks.RANK == 0:
            shutil.rmtree(folder)

    def test_one_rank_carries_them_for_all(self):
        values = support.field(SHAPE)
        values[:, 5] = -9999
        split = Split(SHAPE, {"v": values})
        marked = alone(support.compress(support.image(values), FillValues=[-9999]))
        if ranks.RANK == ranks.COUNT - 1:
            information = marked.GetPointData().GetArray("v").GetInformation()
            split.data.GetPointData().GetArray("v").CopyInformation(information, 1)
        self.assert_missing(split.source(), 13 * 22)

    def test_a_true_sum_that_equals_a_fill_value(self):
        values = np.full((*SHAPE, 1), 10, "i4")
        values[0, 0, 0], values[:, 16, 21], values[1:, 3, 3] = 77, 77, 77
        values[0, 9, 9] = 7
        for seed in range(3):
            scan = run(
                "VolumeScan", Split(SHAPE, {"v": values}, seed=seed).source(), FillValues=[77]
            )
            self.assert_missing(scan, (values == 77).sum(), "Result")

    def test_an_overflow_on_one_rank_widens_all(self):
        values = support.field(SHAPE)
        values[:, 16, 21] = 3e38
        for seed in range(3):
            for name in ("VolumeProjection", "VolumeScan"):
                result = output(run(name, Split(SHAPE, {"v": values}, seed=seed).source()))
                for leaf in leaves(result):
                    found = values_of(leaf, "Result")
                    self.assertEqual((found.dtype, np.isfinite(found).all()), (np.float64, True))
