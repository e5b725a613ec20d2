"""Labels, masks and ids come back exactly, and take no more room than with zlib."""

import zlib

import numpy as np
import support
from cases import result_of
from support import compress_by_default, field, image, report

SHAPE = (70, 66, 48)


class LabelSizes(support.TestCase):
    def assert_exact_and_small(self, values):
        compressed = compress_by_default(image(values))
        self.assert_same_bits(result_of(compressed, name="v"), values)
        self.assertLessEqual(
            report(compressed)[0]["CompressedBytes"], len(zlib.compress(values.tobytes(), 6))
        )

    def test_regions_with_scattered_ids(self):
        random = np.random.default_rng(1)
        places = np.moveaxis(np.indices((*SHAPE, 1))[:3], 0, -1)
        seeds = random.integers(0, SHAPE, (40, 3))
        regions = np.argmin([((places - seed) ** 2).sum(-1) for seed in seeds], 0)
        for dtype, largest in (
            ("u1", 255),
            ("u2", 65535),
            ("i4", 2**31),
            ("f4", 1e6),
            ("i8", 2**62),
        ):
            with self.subTest(dtype):
                ids = random.integers(0, int(largest), len(seeds))
                self.assert_exact_and_small(ids.astype(dtype)[regions])

    def test_a_mask_costs_the_same_whatever_marks_its_inside(self):
        mask = (np.random.default_rng(2).random((*SHAPE, 1)) < 0.3).astype("u1")
        ones, full = (report(compress_by_default(image(mask * inside)))[0] for inside in (1, 255))
        self.assertLess(full["CompressedBytes"], 1.01 * ones["CompressedBytes"])
        self.assertLess(ones["CompressedBytes"], len(zlib.compress(mask.tobytes(), 6)))

    def test_sequential_ids(self):
        for side in (32, 40, 48, 50, 70):
            with self.subTest(side):
                self.assert_exact_and_small(
                    np.arange(side**3, dtype="i4").reshape(side, side, side, 1)
                )

    def test_a_wave_that_fades_over_many_decades_stays_small(self):
        distances = ((np.indices((*SHAPE, 1))[:3] - 24) ** 2).sum(0)
        values = (field(SHAPE) * np.exp(-distances / 100)).astype("f4")
        self.assertGreater(report(compress_by_default(image(values)))[0]["Ratio"], 3)


support.main()
