"""The engine "volumekernels" of xarray."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import xarray
from xarray.backends import BackendEntrypoint, CachingFileManager

from ._dataset import Assembly
from ._lazy import Source
from ._steps import steps_of


class VolumeKernelsBackend(BackendEntrypoint):
    description = "Opens the .vkh5 files of the VolumeKernels plugin for ParaView"

    def guess_can_open(self, filename_or_obj: Any) -> bool:
        is_path = isinstance(filename_or_obj, str | os.PathLike)
        return is_path and Path(filename_or_obj).suffix.lower() == ".vkh5"

    def open_dataset(
        self,
        filename_or_obj: Any,
        *,
        drop_variables: str | Iterable[str] | None = None,
        mask_and_scale: bool | Mapping[str, bool] = True,
        decode_times: Any = True,
        group: str | None = None,
    ) -> xarray.Dataset:
        """`group` is the path or the name of a block. In a series, "Steps/3" chooses one step,
        and the path of a block may follow it."""
        if not isinstance(filename_or_obj, str | os.PathLike):
            raise TypeError("the engine 'volumekernels' opens a file by its path")
        path = str(Path(filename_or_obj).expanduser().absolute())
        manager = CachingFileManager(Source, path, mode="r")
        with manager.acquire_context() as source:
            dataset = Assembly(manager, *steps_of(source.file, group)).dataset(mask_and_scale)
            dataset = dataset.drop_vars(drop_variables or [], errors="ignore")
            if "time" in dataset.coords:
                times = xarray.Dataset(coords={"time": dataset.variables["time"]})
                decoded = xarray.decode_cf(times, decode_times=decode_times, decode_timedelta=False)
                dataset = dataset.assign_coords(time=decoded.variables["time"])
        dataset.set_close(manager.close)
        return dataset
