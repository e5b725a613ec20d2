"""Runs on any number of ranks, under `pvbatch --sym`."""

import ranks
from ranks_analysis import Analysis
from ranks_blanking import Blanking
from ranks_compression import Compression
from ranks_device import Device
from ranks_files import Files
from ranks_fill_values import FillValues
from ranks_sparse import Sparse
from ranks_stock import Stock
from ranks_streaming import Streaming
from ranks_vdb import Vdb
from ranks_viewing import Viewing

__all__ = [
    "Analysis",
    "Blanking",
    "Compression",
    "Device",
    "Files",
    "FillValues",
    "Sparse",
    "Stock",
    "Streaming",
    "Vdb",
    "Viewing",
]

ranks.main()
