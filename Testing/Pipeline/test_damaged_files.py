"""Files that are cut short or have a flipped bit, and writes that fail."""

import resource
import signal
import subprocess
from pathlib import Path

import files
import numpy as np
import support
from files import contents, open_file
from support import compress, compress_by_default, field, grid, image, output, simple, take_messages

WRITTEN = ["a.vkh5", "a.zfp"] + ["a.vdb", "a.nvdb"] * hasattr(simple, "NanoVDBWriter")


def sparse_noise(side):
    return simple.ToSparseBlocks(
        Input=support.source(image(np.random.default_rng(1).random((side, side, side, 1))))
    )


class DamagedFiles(files.TestCase):
    def test_a_vkh5_file_never_yields_wrong_values(self):
        values = np.maximum(field((9, 10, 11)), 0)
        points = dict.fromkeys(("bounded", "sparse", "plain"), values)
        data = grid(values.shape, points={**points, "patched": np.where(values, values, np.nan)})
        sparse = simple.ToSparseBlocks(Input=support.source(data), PointArrays=["sparse"])
        bounded = compress_by_default(sparse, PointArrays=["bounded", "sparse"])
        path = self.save(compress(bounded, PointArrays=["patched"]), "a.vkh5")
        whole, reader = path.read_bytes(), open_file(path)
        plain = support.decompress(reader)
        expected, random, refused = contents(output(plain)), np.random.default_rng(1), 0
        for attempt in range(600):
            damaged, place = bytearray(whole), random.integers(len(whole))
            damaged[place] ^= 1 << random.integers(8)
            path.write_bytes(whole[:place] if attempt % 10 == 0 else damaged)
            simple.ReloadFiles(reader)
            found = contents(output(plain))
            if message := take_messages():
                self.assertIn(f"'{path}': ", message)
                self.assertEqual(found["points"], [])
                refused += 1
            else:
                self.assertEqual(found, expected, f"attempt {attempt}, byte {place}")
        self.assertGreater(refused, 300)

    def test_a_zfp_stream_that_is_cut_short(self):
        for mode in ("Fixed Rate", "Lossless"):
            path = self.save(compress(image(field((9, 10, 11))), Mode=mode), "a.zfp")
            whole = path.read_bytes()
            for length, message in (
                (0, "no zfp header"),
                (9, "cut short"),
                (12, "too short"),
                (len(whole) - 8, "too short"),
            ):
                path.write_bytes(whole[:length])
                self.assert_refused(open_file(path), message)

    def test_a_small_stream_whose_padded_blocks_would_fill_the_memory(self):
        path = self.folder / "a.zfp"
        with path.open("wb") as file:
            file.truncate(2**31)  # a hole, with one zero bit for each block
        settings = {"Dimensions": [2**14, 2**13, 2**13], "DataType": "float64", "Mode": "Expert"}
        reader = open_file(path, Expert=[1, 4000, 64, -1074], **settings)
        self.assert_refused(reader, "padded to 8000.0 GiB")

    def test_a_header_that_claims_two_to_the_48_values(self):
        path = self.folder / "a.zfp"
        for dims, message in (
            (3, "too short for its 65536 x 65536 x 65536"),
            (1, "fewer than 2^31"),
        ):
            header = 2 | (dims - 1) << 2 | (2**48 - 1) << 4 | 2176 << 52
            path.write_bytes(b"zfp\x05" + header.to_bytes(8, "little") + bytes(1000))
            self.assert_refused(open_file(path), message)

    def test_other_files(self):
        path = self.folder / "a.vkh5"
        path.write_text("text")
        self.assert_refused(open_file(path), "opening it as HDF5 failed")
        reader = open_file(self.save(image(field((3, 3, 3))), "a.vkh5"))
        path.unlink()
        self.assert_refused(reader, "No such file")

    def test_a_full_disk_leaves_the_earlier_file(self):
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        limits, data = resource.getrlimit(resource.RLIMIT_FSIZE), sparse_noise(40)
        for name in WRITTEN:
            size = self.save(data, name).stat().st_size
            for room in (0, 1000, size // 2, size - 1):
                (self.folder / name).write_text("earlier")
                resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
                try:
                    self.assert_not_saved(data, name, "File too large")
                finally:
                    resource.setrlimit(resource.RLIMIT_FSIZE, limits)
                self.assertEqual((self.folder / name).read_text(), "earlier")
        self.assertEqual(output(open_file(self.save(data, "b.vkh5"))).GetNumberOfPoints(), 40**3)

    def test_a_writer_that_is_killed_leaves_the_earlier_file(self):
        path, script = self.folder / "a.vkh5", self.folder / "save.py"
        path.write_text("earlier")
        script.write_text(
            "import os, signal\nfrom paraview.simple import *\n"
            f"writer = CreateWriter({str(path)!r}, Wavelet())\n"
            "def stop(inner, event):\n"
            "    if 0 < inner.GetProgress() < 1: os.kill(os.getpid(), signal.SIGKILL)\n"
            "writer.GetClientSideObject().GetWriter().AddObserver('ProgressEvent', stop)\n"
            "writer.Input.WholeExtent = [0, 255] * 3\nwriter.UpdatePipeline()\n"
        )
        self.assertEqual(
            subprocess.run([Path("/proc/self/exe").readlink(), "--dr", script]).returncode,
            -signal.SIGKILL,
        )
        self.assertEqual(path.read_text(), "earlier")

    def test_an_empty_input_leaves_the_earlier_file(self):
        earlier = self.save(image(field((3, 3, 3))), "a.vkh5").read_bytes()
        self.assert_not_saved(support.vtkImageData(), "a.vkh5", "the input is empty")
        self.assertEqual((self.folder / "a.vkh5").read_bytes(), earlier)

    def test_a_dangling_link_stays_a_link(self):
        data = image(field((3, 3, 3)))
        (self.folder / "store").mkdir()
        (self.folder / "a.vkh5").symlink_to("store/between")
        (self.folder / "store/between").symlink_to("target")
        self.assertTrue(self.save(data, "a.vkh5").is_symlink())
        self.assertEqual((self.folder / "store/target").read_bytes()[1:4], b"HDF")
        (self.folder / "loop.vkh5").symlink_to("loop.vkh5")
        self.assert_not_saved(data, "loop.vkh5", "symbolic links")

    def test_the_target_keeps_its_permissions_and_links(self):
        target, data = self.folder / "private", image(field((3, 3, 3)))
        target.write_text("earlier")
        target.chmod(0o600)
        (self.folder / "a.vkh5").symlink_to(target)
        self.assertTrue(self.save(data, "a.vkh5").is_symlink())
        self.assertEqual((target.stat().st_mode & 0o777, target.read_bytes()[1:4]), (0o600, b"HDF"))
        (self.folder / "folder.vkh5").mkdir()
        self.assert_not_saved(data, "folder.vkh5", "other than a file")
        self.assert_not_saved(data, "nowhere/a.vkh5", "No such file")


support.main()
