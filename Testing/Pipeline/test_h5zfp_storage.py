"""The ways in which HDF5 stores ZFP datasets, and the files that cannot be read."""

import ctypes
import fcntl
import re
import textwrap
from pathlib import Path

import files
import support
from cases import result_of
from files import open_file
from support import field, simple

VALUES = 100 + 10 * field((6, 10, 12))[..., 0]
ZFP_FILTER = 32013
PRELUDE = """
import h5py, os
os.chdir(folder)
ZFP = dict(compression=32013, compression_opts=(5, 0))

def create(file, name, values, *filters):
    properties = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    properties.set_chunk((4, 8, 8))
    for number, numbers in filters:
        properties.set_filter(number, h5py.h5z.FLAG_OPTIONAL, numbers)
    return file.create_dataset(name, data=values, dcpl=properties)

def stack(file, name, sources):
    layout = h5py.VirtualLayout((len(sources), *v.shape), v.dtype)
    for step, source in enumerate(sources):
        layout[step] = h5py.VirtualSource(source, "T", v.shape)
    file.create_virtual_dataset(name, layout)
"""


def paraviews_hdf5():
    """A process may hold several builds of HDF5. This gives the one that the plugin links."""
    plugin = ctypes.CDLL(
        re.search(r"/.*/VolumeKernels\.so", Path("/proc/self/maps").read_text())[0]
    )
    return plugin if hasattr(plugin, "H5Zregister") else None


def can_open(path):
    prototype = simple.servermanager.ProxyManager().NewProxy("volume_kernels_files", "H5ZFPReader")
    prototype.UpdateVTKObjects()
    return prototype.GetClientSideObject().CanReadFile(str(path))


class Storage(files.TestCase):
    def write(self, program):
        self.needs("h5py")
        whole = PRELUDE + textwrap.dedent(program)
        return files.elsewhere(whole, folder=str(self.folder), v=VALUES)

    def read(self, name):
        return simple.H5ZFPReader(FileName=str(self.folder / name), Backend=support.BACKEND)

    def test_types_filters_links_and_neighbours_give_what_h5py_gives(self):
        expected = self.write("""
            with h5py.File("other.h5", "w") as file:
                file.create_dataset("g/T", data=v + 1, **ZFP)
            with h5py.File("a.h5", "w") as file:
                for dtype in ("<u4", "<u8", ">f4", ">i8"):
                    top = np.iinfo(dtype).max - 200 if "u" in dtype else 0
                    values = v.astype(dtype) + np.array(top, dtype)
                    file.create_dataset(dtype, data=values, dtype=dtype, **ZFP)
                create(file, "checked", v, (32013, (5, 0)), (3, ()))
                half = file.create_dataset("half", v.shape, "f4", chunks=(2, 8, 8),
                    fletcher32=True, fillvalue=7, **ZFP)
                half[:3] = v[:3]
                create(file, "shuffled", v, (2, ()), (32013, (5, 0)))
                create(file, "deflated", v, (32013, (2, 0, 14)), (1, (4,)))
                file.create_dataset("bytes", data=v.astype("u1"), compression="gzip")
                file["mask"], file["halves"] = v > 100, v.astype("f2")
                file["linked"] = h5py.ExternalLink("other.h5", "/g/T")
                file["group"] = h5py.ExternalLink("other.h5", "/g")
                skipped = file.create_dataset("skipped", data=v, chunks=(3, 10, 12), **ZFP)
                skipped.id.write_direct_chunk((3, 0, 0), (-v[3:]).tobytes(), filter_mask=1)
                names = [name for name in file if name != "group"] + ["group/T"]
                file.create_dataset("Events", (0, 10, 12), "f4", maxshape=(None, 10, 12), **ZFP)
                file.create_dataset("Depth", data=np.arange(6.0), **ZFP)
                file["text"], file["number"], file["soft"] = ["a", "b"], 5, h5py.SoftLink("/mask")
            result = {name: h5py.File("a.h5")[name][...] for name in names}""")
        expected["mask"] = expected["mask"].astype("i1")
        expected["halves"] = expected["halves"].astype("f4")
        reader = open_file(self.folder / "a.h5")
        self.assertCountEqual(reader.PointArrayStatus, expected)
        part = simple.ExtractSubset(Input=self.read("a.h5"), VOI=[3, 9, 9, 9, 2, 4])
        for name, stored in expected.items():
            with self.subTest(name):
                values = stored.astype(stored.dtype.newbyteorder("="))
                self.assert_same_bits(result_of(reader, name=name), values)
                self.assert_same_bits(result_of(part, name=name), values[2:5, 9:, 3:10].copy())

    def test_a_file_from_a_big_endian_machine(self):
        self.write("""
            with h5py.File("little.h5", "w") as file:
                little = file.create_dataset("T", data=v, chunks=v.shape, **ZFP)
                header = np.array(little.id.get_create_plist().get_filter(0)[2][1:], "<u4")
                stream = little.id.read_direct_chunk((0, 0, 0))[1]
            with h5py.File("a.h5", "w") as file:
                big = file.create_dataset("T", v.shape, ">f4", chunks=v.shape, **ZFP)
                big.id.write_direct_chunk((0, 0, 0), stream)
            # This format has no checksums, so the header can be given the other byte order.
            before = open("a.h5", "rb").read()
            assert before.count(header.tobytes()) == 1
            open("a.h5", "wb").write(before.replace(header.tobytes(), header.byteswap().tobytes()))
            """)
        self.assert_same_bits(result_of(self.read("a.h5"), name="T"), VALUES)

    def test_virtual_datasets(self):
        self.write("""
            for step in range(2):
                with h5py.File(f"{step}%.h5", "w") as file:
                    file.create_dataset("T", data=v + step, **ZFP)
            with h5py.File("a.h5", "w") as file:
                stack(file, "T", ["0%%.h5", "gone.h5", "1%%.h5"])
            with h5py.File("loop.h5", "w") as file:
                layout = h5py.VirtualLayout(v.shape, v.dtype)
                layout[:] = h5py.VirtualSource(".", "T", v.shape)
                file.create_virtual_dataset("T", layout)""")
        reader = open_file(self.folder / "a.h5")
        for step, added in ((0, 0), (2, 1)):
            found = support.output(reader, time=step).GetPointData().GetArray("T")
            self.assert_same_bits(found, VALUES + added)
        self.assertEqual(support.output(reader, time=1).GetNumberOfPoints(), 0)
        self.assertIn("in 'gone.h5' cannot be read: that file is missing", support.take_messages())
        self.assert_refused(self.read("loop.h5"), "is its own source")

    def test_one_unreadable_dataset_leaves_the_others(self):
        self.write("""
            with h5py.File("a.h5", "w") as file:
                for name, options in (("cut", {}), ("flipped", {"fletcher32": True})):
                    made = file.create_dataset(name, data=v, chunks=v.shape, **ZFP, **options)
                    stream = made.id.read_direct_chunk((0, 0, 0))[1]
                    made.id.write_direct_chunk((0, 0, 0), stream[:99] + stream[-4:])
                file.create_dataset("good", data=v, **ZFP)
                file.create_dataset("lzf", data=v.round(), compression="lzf")
                file.create_dataset("scaled", data=v, **ZFP).attrs["scale_factor"] = "none"
            """)
        reader = self.read("a.h5")
        self.assert_same_bits(result_of(reader, name="good"), VALUES)
        self.assertEqual(reader.PointData.keys(), ["good"])
        messages = support.take_messages()
        self.assertIn("'cut': the zfp stream is too short", messages)
        self.assertRegex(messages, "'flipped': .*Fletcher32")
        self.assertIn("'lzf': it passes through HDF5's filter 32000 (lzf)", messages)
        self.assertIn("'scaled': its scale_factor is not one finite number", messages)

    def test_a_header_for_smaller_chunks_never_reaches_hdf5(self):
        self.write("""
            with h5py.File("a.h5", "w") as file:
                made = file.create_dataset("T", data=v, chunks=v.shape, fletcher32=True, **ZFP)
                header = np.array(made.id.get_create_plist().get_filter(0)[2][1:], "<u4")
            smaller = header - np.array([0, 5 << 4, 0], "<u4")
            before = open("a.h5", "rb").read()
            open("a.h5", "wb").write(before.replace(header.tobytes(), smaller.tobytes()))""")
        self.assert_refused(self.read("a.h5"), "a zfp header for another type or size of chunk")

    def test_files_that_hdf5_refuses_name_the_cause(self):
        self.write("""
            with h5py.File("a.h5", "w") as file:
                file.create_dataset("T", data=v, chunks=v.shape, **ZFP)
            with h5py.File("b.h5", "w", libver="latest") as file:
                file.create_dataset("T", data=v, **ZFP)
                file.flush()
                open("unclosed.nc", "wb").write(open("b.h5", "rb").read())""")
        whole = (self.folder / "a.h5").read_bytes()
        (self.folder / "cut.nc").write_bytes(whole[:-100])
        (self.folder / "newer.nc").write_bytes(whole[:8] + b"\x09" + whole[9:])
        layout = re.search(rb"\x03\x02\x04.{8}\x06\0\0\0\x0a\0\0\0", whole, re.DOTALL).start()
        (self.folder / "layout.nc").write_bytes(whole[:layout] + b"\x09" + whole[layout + 1 :])
        for name, message in (
            ("unclosed.nc", "it is still being written"),
            ("cut.nc", "it is cut short"),
            ("newer.nc", "it has a newer format than this ParaView's HDF5"),
            ("layout.nc", "'T': it has a newer format than this ParaView's HDF5"),
        ):
            with self.subTest(name):
                self.assert_refused(open_file(self.folder / name), message)
        with (self.folder / "a.h5").open() as held:
            fcntl.flock(held, fcntl.LOCK_EX)  # as HDF5's writers do
            self.assert_refused(self.read("a.h5"), "it is still being written")

    def test_file_open_takes_only_files_with_zfp(self):
        self.write("""
            with h5py.File("a.h5", "w") as file:
                file.create_dataset("T", data=v, **ZFP)
            with h5py.File("linking.nxs", "w") as file:
                file["T"] = h5py.ExternalLink("a.h5", "T")
            with h5py.File("plain.nc", "w") as file:
                file.create_dataset("T", data=v, compression="gzip")
                file["away"] = h5py.ExternalLink("gone.h5", "T")
            with h5py.File("vtk.hdf", "w") as file:
                file.create_dataset("VTKHDF/PointData/T", data=v, **ZFP)""")
        (self.folder / "classic.nc").write_bytes(b"CDF\x01" + bytes(28))
        for name in ("plain.nc", "vtk.hdf", "classic.nc"):
            self.assertFalse(can_open(self.folder / name), name)
        copies = [f"b.{ending}" for ending in ("h5", "hdf5", "hdf", "he5", "nc", "NC", "nc4")]
        for name in copies:
            (self.folder / name).write_bytes((self.folder / "a.h5").read_bytes())
        for name in (*copies, "linking.nxs"):
            with self.subTest(name):
                self.assert_same_bits(result_of(open_file(self.folder / name), name="T"), VALUES)

    def test_the_filters_of_the_process_stay_as_they_are(self):
        hdf5 = paraviews_hdf5()
        if not hdf5:
            self.skipTest("this ParaView renames the functions of its HDF5")
        self.write("""
            with h5py.File("a.h5", "w") as file:
                file.create_dataset("T", data=v, chunks=v.shape, fletcher32=True, **ZFP)
            with h5py.File("virtual.h5", "w") as file:
                stack(file, "T", ["a.h5"])""")
        self.assert_same_bits(result_of(self.read("virtual.h5"), name="T"), VALUES)
        hdf5.H5Eset_auto2(ctypes.c_int64(0), None, None)
        # Asking whether the filter is available would load an installed one.
        self.assertLess(hdf5.H5Zunregister(ZFP_FILTER), 0, "the lent filter has stayed")

        class FilterClass(ctypes.Structure):
            _fields_ = [(name, ctypes.c_int) for name in ("version", "id", "encodes", "decodes")]
            _fields_ += [(name, ctypes.c_void_p) for name in ("name", "applies", "local", "run")]

        calls = []
        failing = ctypes.CFUNCTYPE(ctypes.c_size_t)(lambda: calls.append(1) or 0)
        theirs = FilterClass(1, ZFP_FILTER, 1, 1, run=ctypes.cast(failing, ctypes.c_void_p))
        self.assertEqual(hdf5.H5Zregister(ctypes.byref(theirs)), 0)
        self.addCleanup(hdf5.H5Zunregister, ZFP_FILTER)
        self.assert_same_bits(result_of(self.read("a.h5"), name="T"), VALUES)
        self.assert_refused(self.read("virtual.h5"), "the H5Z-ZFP that this process has registered")
        self.assertEqual((calls, hdf5.H5Zfilter_avail(ZFP_FILTER)), ([1], 1))


support.main()
