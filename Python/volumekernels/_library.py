"""The compiled decoders, which serve both HDF5 and this package."""

import contextlib
import ctypes
import importlib
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import h5py
from numpy.typing import NDArray

OWN_FILTER = 54859
ZFP_FILTER = 32013

PLUGIN_PATH = str(Path(__file__).parent / "hdf5")
"""The folder of the HDF5 filters. Other programs find them if HDF5_PLUGIN_PATH names it."""

_decode = ctypes.CDLL(f"{PLUGIN_PATH}/libh5volumekernels.so").volumekernels_decode
_decode.restype = ctypes.c_char_p
_decode.argtypes = [
    ctypes.c_int,
    ctypes.POINTER(ctypes.c_uint),
    ctypes.c_size_t,
    ctypes.c_char_p,
    ctypes.c_size_t,
    ctypes.c_void_p,
    ctypes.c_int64,
]


def decode(number: int, values: Sequence[int], stored: bytes, chunk: NDArray[Any]) -> None:
    """Fills the contiguous `chunk` through a filter, without holding Python's global lock."""
    words = (ctypes.c_uint * len(values))(*values)
    if failure := _decode(
        number, words, len(words), stored, len(stored), chunk.ctypes.data, chunk.nbytes
    ):
        raise ValueError(failure.decode())


def offer_filters_to_h5py() -> None:
    # hdf5plugin leaves out its ZFP encoder if HDF5 can already find a ZFP filter.
    with contextlib.suppress(ImportError):
        importlib.import_module("hdf5plugin")
    # Before 1.14, HDF5 ends its search at a folder that is absent, as its default one often is.
    for place in reversed(range(h5py.h5pl.size())):
        if not os.access(h5py.h5pl.get(place), os.R_OK):
            h5py.h5pl.remove(place)
    h5py.h5pl.append(os.fsencode(PLUGIN_PATH))
