"""What the tests of readers and writers share."""

import importlib.util
import os
import pickle
import re
import shutil
import subprocess
import tempfile
import textwrap
import unittest
from pathlib import Path

import numpy as np
import support
from support import simple, vtk_to_numpy

EXAMPLES = Path(__file__).resolve().parents[2] / "Examples"
PYTHON = os.environ.get("VOLUMEKERNELS_TEST_PYTHON", "/usr/bin/python3")
DATA = os.environ.get("VOLUMEKERNELS_DATA")
NETCDF_DIMENSIONS = {"contour.nc": "(level, lat, lon)", "space_weather.nc": "(height, rLat, rLon)"}


def elsewhere(program, **names):
    """Runs `program` in another Python, as libzfp cannot share a process with ParaView. It is given
    `names`, and returns its `result`."""
    whole = f"""
import pickle, sys
import numpy as np
sys.dont_write_bytecode = True
sys.path.append({str(Path(__file__).parent)!r})
globals().update(pickle.load(sys.stdin.buffer))
result = None
{textwrap.dedent(program)}
pickle.dump(result, sys.stdout.buffer)
"""
    given = pickle.dumps(names)
    return pickle.loads(
        subprocess.run(
            [PYTHON, "-c", whole], input=given, stdout=subprocess.PIPE, check=True, env={}
        ).stdout
    )


def has_module(name):
    return (
        Path(PYTHON).exists()
        and not subprocess.run(
            [PYTHON, "-c", f"import {name}"], stderr=subprocess.DEVNULL, env={}
        ).returncode
    )


def bytes_read():
    """Returns how much this process has read from files so far."""
    return int(re.search(r"rchar: (\d+)", Path("/proc/self/io").read_text())[1])


def range_records(path, link):
    program = """
        import h5py, range_tables
        result = list(range_tables.records_of(h5py.File(path)[link]))"""
    return elsewhere(program, path=str(path), link=link)


def repeat_chunk(small, large, count):
    """Takes a file with one Pyramid chunk 'v', and writes one with `count` of it on each axis."""
    program = """
        import h5py, shutil
        with h5py.File(shutil.copy(small, large), "r+", libver="v110") as file:
            arrays = file["VTKHDF/PointData"]
            one = arrays.pop("v")
            number, _, values, _ = one.id.get_create_plist().get_filter(0)
            many = arrays.create_dataset(
                "v", [64 * count] * 3, one.dtype, chunks=one.chunks,
                compression=number, compression_opts=values, allow_unknown_filter=True)
            many.attrs.update({**one.attrs, "Tuples": many.size})
            file["VTKHDF"].attrs.modify("WholeExtent", [0, 64 * count - 1] * 3)
            chunk = one.id.read_direct_chunk((0, 0, 0))[1]
            for z, y, x in np.ndindex(count, count, count):
                many.id.write_direct_chunk((64 * z, 64 * y, 64 * x), chunk)"""
    elsewhere(program, small=str(small), large=str(large), count=count)


def open_file(path, **properties):
    names = [str(each) for each in path] if isinstance(path, list) else str(path)
    return simple.OpenDataFile(names, Backend=support.BACKEND, **properties)


def open_netcdf(name, folder=DATA):
    """One of the real volumes. OpenDataFile would pick the wrong reader."""
    if not importlib.util.find_spec("vtkmodules.vtkIONetCDF"):
        raise unittest.SkipTest("this ParaView has no NetCDF reader")
    reader = simple.NetCDFReader(FileName=[str(Path(folder) / name)], SphericalCoordinates=0)
    reader.Dimensions = NETCDF_DIMENSIONS[name]
    return reader


def contents(data):
    """All that a file must keep of a dataset, for comparing."""
    if data is None:
        return None
    found = {"class": data.GetClassName(), "field": arrays_in(data.GetFieldData())}
    if data.IsA("vtkCompositeDataSet"):
        block = data.NewIterator()
        block.SkipEmptyNodesOff()
        if block.IsA("vtkDataObjectTreeIterator"):
            block.VisitOnlyLeavesOff()
            block.TraverseSubTreeOff()
        block.InitTraversal()
        found["blocks"] = []
        while not block.IsDoneWithTraversal():
            name = (
                block.GetCurrentMetaData().Get(data.NAME()) if block.HasCurrentMetaData() else None
            )
            found["blocks"].append((name, contents(block.GetCurrentDataObject())))
            block.GoToNextItem()
        return found
    found["points"], found["cells"] = arrays_in(data.GetPointData()), arrays_in(data.GetCellData())
    places = np.linspace(0, data.GetNumberOfPoints() - 1, min(data.GetNumberOfPoints(), 99)).astype(
        int
    )
    found["places"] = [data.GetPoint(place) for place in places]
    found["extent"] = data.GetExtent() if hasattr(data, "GetExtent") and places.size else None
    return found


def arrays_in(attributes):
    found = []
    for index in range(attributes.GetNumberOfArrays()):
        array = attributes.GetAbstractArray(index)
        if array.GetDataTypeAsString() in ("string", "bit") or not array.GetNumberOfTuples():
            values = [array.GetValue(place) for place in range(array.GetNumberOfValues())]
        else:
            values = hash(vtk_to_numpy(array).tobytes())
        names = [array.GetComponentName(each) for each in range(array.GetNumberOfComponents())]
        role = (
            attributes.IsArrayAnAttribute(index) if attributes.IsA("vtkDataSetAttributes") else -1
        )
        found.append((array.GetName(), array.GetDataType(), names, role, values))
    return found


def assert_ranges_hold(records, values):
    for _, _, boxes in records:
        for box, lowest, highest in boxes:
            own = values[box].astype(float)
            assert not ((own < lowest) | (own > highest)).any(), (box, lowest, highest)


class TestCase(support.TestCase):
    maxDiff = 2000

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="é, % "))
        self.addCleanup(shutil.rmtree, self.folder)

    def save(self, data, name, **properties):
        producer = support.producer_of(data)
        simple.SaveData(str(self.folder / name), producer, **properties)
        return self.folder / name

    def assert_refused(self, reader, message):
        data = support.output(reader)
        self.assertIn(message, support.take_messages())
        self.assertEqual(data.GetNumberOfElements(0), 0)

    def assert_not_saved(self, data, name, message, **properties):
        before = sorted(self.folder.iterdir())
        self.save(data, name, **properties)
        self.assertIn(message, support.take_messages())
        self.assertEqual(sorted(self.folder.iterdir()), before)

    def needs(self, module):
        if not has_module(module):
            self.skipTest(f"{PYTHON} has no {module}")
