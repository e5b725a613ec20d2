"""VTK's own VTKHDF reader gives the plugin's values, or an error, with only the HDF5 filters."""

import importlib.util
import os
import sys
import unittest

import reading  # isort: skip
import h5py
import volumekernels
from reading import KINDS, path_of, recorded_names, steps_of

if not importlib.util.find_spec("vtkmodules"):
    print(f"skipped: {sys.executable} lacks VTK")
    sys.exit(77)
os.environ["HDF5_PLUGIN_PATH"] = volumekernels.PLUGIN_PATH

from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkLogger, vtkOutputWindow, vtkStringOutputWindow, vtkVersion
from vtkmodules.vtkIOHDF import vtkHDFReader

# Before this release, the tests ask only for what the reader of ParaView 5.11 can do.
IS_COMPLETE = (vtkVersion.GetVTKMajorVersion(), vtkVersion.GetVTKMinorVersion()) >= (9, 7)


def read(name, step=0):
    """Returns the dataset and the messages."""
    vtkLogger.SetStderrVerbosity(vtkLogger.VERBOSITY_OFF)
    vtkOutputWindow.SetInstance(vtkStringOutputWindow())
    reader = vtkHDFReader()
    reader.SetFileName(str(path_of(name)))
    reader.UpdateInformation()
    if IS_COMPLETE:
        reader.SetStep(step)
    else:
        reader.GetCellDataArraySelection().DisableAllArrays()
    reader.Update()
    return reader.GetOutputDataObject(0), vtkOutputWindow.GetInstance().GetOutput()


def type_of(name):
    with h5py.File(path_of(name)) as file:
        return file["VTKHDF"].attrs["Type"].decode()


def is_turned(name):
    with h5py.File(path_of(name)) as file:
        return list(file["VTKHDF"].attrs["Direction"]) != [1, 0, 0, 0, 1, 0, 0, 0, 1]


def is_readable(name):
    if "sparse" in name or name == "labelled" or type_of(name) == "VolumeKernels":
        return False
    steps = steps_of(name)
    is_one_volume = len(steps) == 1 and min(steps[0][""]["points"]) > 1
    return IS_COMPLETE or (type_of(name) == "ImageData" and is_one_volume)


class VtkHdf(reading.TestCase):
    def test_grids_have_the_plugins_values_and_places(self):
        names = list(filter(is_readable, recorded_names()))
        self.assertLessEqual({"volume", "rotated", "types extreme"}, set(names))
        for name in names:
            for step, grids in enumerate(steps_of(name)):
                with self.subTest((name, step)):
                    (data, messages), expected = read(name, step), grids[""]
                    self.assertEqual(messages, "")
                    for of_cells, kind in enumerate(KINDS[: 1 + IS_COMPLETE]):
                        for array, values in expected[kind].items():
                            found = vtk_to_numpy(data.GetAttributes(of_cells).GetArray(array))
                            self.assert_same_bits(found.ravel(), values.ravel())
                    if "places" in expected and (IS_COMPLETE or not is_turned(name)):
                        last = data.GetPoint(data.GetNumberOfPoints() - 1)
                        self.assertLess(abs(expected["places"][-1, -1, -1] - last).max(), 1e-9)

    def test_what_it_cannot_read_is_an_error(self):
        for name in ("sparse plain", "tiles", "blocks", "amr"):
            self.assertIn("ERROR", read(name)[1], name)


unittest.main()
