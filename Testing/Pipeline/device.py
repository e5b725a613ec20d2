"""GPU memory for the tests, as a simulation would have it."""

import ctypes
import functools
import os
from pathlib import Path

import numpy as np
from vtkmodules.util.numpy_support import get_vtk_array_type
from vtkmodules.vtkCommonCore import vtkDataArray


class Usage(ctypes.Structure):
    _fields_ = [(name, ctypes.c_int64) for name in ("uploaded", "downloaded", "held", "most_held")]


@functools.cache
def plugin():
    library = ctypes.CDLL(Path(os.environ["PV_PLUGIN_PATH"], "VolumeKernels", "VolumeKernels.so"))
    library.VolumeKernelsGetGpuUsage.restype = Usage
    library.VolumeKernelsWrapDeviceArray.restype = ctypes.c_void_p
    return library


@functools.cache
def driver():
    library, context = ctypes.CDLL("libcuda.so.1"), ctypes.c_void_p()
    assert library.cuInit(0) == 0
    assert library.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0) == 0
    assert library.cuCtxSetCurrent(context) == 0
    return library


def usage():
    return plugin().VolumeKernelsGetGpuUsage()


class Traffic:
    """The bytes that cross the bus within a `with` block."""

    def __enter__(self):
        self.before = usage()
        return self

    def __exit__(self, *_):
        self.up = usage().uploaded - self.before.uploaded
        self.down = usage().downloaded - self.before.downloaded


def wrap(name, pointer, dtype, shape):
    size = (ctypes.c_int * 3)(*shape[2::-1])
    address = plugin().VolumeKernelsWrapDeviceArray(
        name.encode(), get_vtk_array_type(dtype), pointer, size, shape[3], None
    )
    if address is None:
        return None
    array = vtkDataArray(f"_{address:016x}_p_vtkDataArray")
    array.UnRegister(None)
    return array


class Buffer:
    """It is never freed, as arrays may outlive a test."""

    def __init__(self, values, name="v"):
        self.pointer = ctypes.c_void_p()
        assert (
            driver().cuMemAlloc_v2(ctypes.byref(self.pointer), ctypes.c_size_t(values.nbytes)) == 0
        )
        self.fill(values)
        self.array = wrap(name, self.pointer, values.dtype, values.shape)

    def fill(self, values):
        packed = np.ascontiguousarray(values)
        source = ctypes.c_void_p(packed.ctypes.data)
        assert driver().cuMemcpyHtoD_v2(self.pointer, source, ctypes.c_size_t(packed.nbytes)) == 0
