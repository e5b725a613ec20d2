"""Reads the .vkh5 files of the VolumeKernels plugin for ParaView, without ParaView.

Importing this package lets h5py read compressed datasets. `Array` also reads sparse arrays and
version 1, and `xarray.open_dataset(path, engine="volumekernels")` reads a whole grid.
"""

from ._array import Array
from ._file import open_file
from ._library import PLUGIN_PATH, offer_filters_to_h5py
from ._nodes import FormatError

__all__ = ["PLUGIN_PATH", "Array", "FormatError", "open_file"]

offer_filters_to_h5py()
