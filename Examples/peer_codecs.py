"""Measures libzfp, SZ3 and SPERR through hdf5plugin, with the whole volume as one chunk.

They run in a Python of their own, because hdf5plugin's HDF5 cannot share a process with ParaView.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

CODECS = ("libzfp", "SZ3", "SPERR")
Figures = dict[str, float]


def measure(
    python: str, codec: str, values: Any, bounds: list[float], repeats: int = 1
) -> list[Figures]:
    """Returns the size, the errors and the least CPU times at each absolute bound."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "values.npy"
        np.save(file, np.squeeze(values))
        command = [python, "-I", __file__, str(file), codec, str(repeats), *map(repr, bounds)]
        subprocess.run(command, check=True, env={**os.environ, "OMP_NUM_THREADS": "1"})
        figures: list[Figures] = json.loads(file.with_suffix(".json").read_text())
    return figures


def measure_here(codec: str, values: Any, bound: float) -> Figures:
    import h5py
    import hdf5plugin

    settings = {
        "libzfp": hdf5plugin.Zfp(accuracy=bound),
        "SZ3": hdf5plugin.SZ3(absolute=bound),
        "SPERR": hdf5plugin.Sperr(absolute=bound, swap=True),
    }[codec]
    with h5py.File("memory", "w", driver="core", backing_store=False, rdcc_nbytes=0) as file:
        dataset = file.create_dataset(
            "v", values.shape, values.dtype, chunks=values.shape, **settings
        )
        start = time.process_time()
        dataset[...] = values
        file.flush()
        encoded = time.process_time()
        decoded = dataset[...]
        end = time.process_time()
        size = dataset.id.get_storage_size()
    errors = decoded.astype(float) - values
    return {
        "CompressedBytes": size,
        "BitsPerValue": 8 * size / values.size,
        "MaxError": float(np.abs(errors).max()),
        "RMSError": float(np.sqrt(np.mean(errors**2))),
        "EncodeSeconds": encoded - start,
        "DecodeSeconds": end - encoded,
    }


def least_of(runs: list[Figures]) -> Figures:
    return {name: min(run[name] for run in runs) for name in runs[0]}


def main() -> None:
    file, codec, repeats, *bounds = sys.argv[1:]
    values = np.load(file)
    figures = [
        least_of([measure_here(codec, values, float(bound)) for _ in range(int(repeats))])
        for bound in bounds
    ]
    Path(file).with_suffix(".json").write_text(json.dumps(figures))


if __name__ == "__main__":
    main()
