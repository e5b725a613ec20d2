"""The ranges of chunks and bricks that .vkh5 files keep for Pyramid datasets."""

import files
import numpy as np
import support
from cases import result_of
from files import elsewhere, open_file, range_records
from support import compress_by_default, field, image
from test_vkh5_pyramid import LINK, POINTWISE, tiled


def ramp(shape, noise, dtype=np.float32):
    """Rises from 1 to 2 in memory order, so that each brick has a range of its own."""
    values = np.linspace(1, 2, np.prod(shape)).reshape((*shape, 1)[:4])
    return (values + noise * np.random.default_rng(1).random(values.shape)).astype(dtype)


class Ranges(files.TestCase):
    def setUp(self):
        super().setUp()
        self.needs("h5py")

    def records_of(self, values, **settings):
        compressed = compress_by_default(image(values), **settings)
        records = range_records(self.save(compressed, "a.vkh5"), LINK)
        decoded = result_of(compressed, name="v")
        files.assert_ranges_hold(records, decoded)
        return records, decoded

    def test_every_shape_type_and_scale(self):
        for values, settings in (
            (field((70, 90, 130, 2)), {}),
            (field((1, 600, 700), np.float64) + 1e9, {}),
            (np.exp(12 * field((65, 70, 130))), {}),
            (field((65, 70, 130)) * np.logspace(0, -9, 130, dtype="f")[:, None], POINTWISE),
            (4e307 * field((65, 70, 130), np.float64), {}),
            ((3000 * field((65, 70, 130))).astype(np.int16), {}),
            ((1e13 * field((65, 70, 70), np.float64)).astype(np.int64), {}),
        ):
            with self.subTest(f"{values.shape} {values.dtype}"):
                records, _ = self.records_of(values, **settings)
                self.assertIn(8, [bits for bits, _, _ in records])

    def test_a_record_takes_at_most_a_hundredth_of_its_chunk(self):
        noise = np.repeat([*np.geomspace(1e-3, 0.02, 20), 0.5, 0.5], 64)
        values = ramp((64, 64, noise.size), noise[:, None])
        records, _ = self.records_of(values, ErrorBound=0.005, Relative=0)
        self.assertEqual({bits for bits, _, _ in records}, {0, 4, 8})
        self.assertLessEqual(max(share for _, share, _ in records), 0.01)

    def test_tiny_chunks_add_nothing(self):
        values = np.zeros((64 * 1200, 4, 4, 1), np.float32)
        values[::2] = np.random.default_rng(1).integers(0, 4, values[::2].shape)
        path = self.save(compress_by_default(image(values)), "a.vkh5")
        self.assertGreater(path.stat().st_size, 300e3)
        self.assertNotIn(b"RangeTables", path.read_bytes())

    def test_fill_values_and_outliers_leave_the_other_ranges_tight(self):
        values = ramp((64, 64, 256), 0.01)
        values[:16, :16, :16], values[16:32, :16, :16] = np.nan, -1e34
        values[40, 5, 5], values[40, 25, 5], values[40, 45, 5] = np.inf, -np.inf, 1e9
        records, decoded = self.records_of(values)
        self.assertEqual([bits for bits, _, _ in records], [8] * 4)
        for box, lowest, highest in records[0][2]:
            own = decoded[box]
            if np.isnan(own).all():
                self.assertGreater(lowest, highest)
            elif own.max() < 3:
                self.assertLess(highest, max(own.max(), 1) + 0.005)
            if own.min() > 0:
                self.assertGreater(lowest, own.min() - 0.005)

    def test_small_values_keep_ranges_of_their_own(self):
        values = ramp((64, 64, 256), 1) * np.repeat([1e-9, 1e-5, 1, 1e3], 64).astype("f")[:, None]
        records, decoded = self.records_of(values)
        self.assertEqual(len(records), 4)
        for _, _, boxes in records:
            self.assertLess(boxes[0][2], 1.02 * decoded[boxes[0][0]].max())

    def test_shared_datasets_and_saving_again(self):
        values = field((65, 129, 129))
        decoded = result_of(compress_by_default(image(values)), name="v")
        path = self.save(compress_by_default(tiled(values, 32)), "a.vkh5")
        records = range_records(path, "Shared/0")
        files.assert_ranges_hold(records, decoded)
        self.assertEqual([bits for bits, _, _ in records].count(8), 12)
        self.assertEqual(range_records(self.save(open_file(path), "b.vkh5"), "Shared/0"), records)

    def test_a_damaged_table_is_an_error_where_it_is_needed(self):
        compressed = compress_by_default(image(field((64, 64, 128))))
        path = self.save(compressed, "a.vkh5")
        program = "import h5py; result = h5py.File(path)['RangeTables/0'].id.get_offset()"
        damaged = bytearray(path.read_bytes())
        damaged[elsewhere(program, path=str(path)) + 20] ^= 1
        path.write_bytes(damaged)
        reader = open_file(path)
        self.assert_same_bits(result_of(reader, name="v"), result_of(compressed, name="v"))
        self.assert_not_saved(reader, "b.vkh5", f"{path}': '/RangeTables/0' is damaged")


if __name__ == "__main__":
    support.main()
