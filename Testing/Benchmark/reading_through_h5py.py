"""Times h5py and the Python package on .vkh5 files, beside h5py on gzip. See docs/python.md.

pvpython reading_through_h5py.py FOLDER_OF_THE_PACKAGE
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from paraview import simple
from through_pvpython import Values, source_of, turbulence

sys.path.append(str(Path(__file__).resolve().parents[1] / "Pipeline"))
import files
import support

SHAPE = (256, 256, 256, 1)
FORMS: dict[str, dict[str, object]] = {
    "Error Bound, the default": {},
    "Error Bound 1e-2": {"ErrorBound": 1e-2},
    "Pointwise Bound 1e-2": {"Mode": "Pointwise Bound", "ErrorBound": 1e-2},
    "Fixed Rate 8": {"Mode": "Fixed Rate"},
    "Fixed Accuracy 1e-3": {"Mode": "Fixed Accuracy", "Tolerance": 1e-3},
    "Lossless": {"Mode": "Lossless"},
}

# The readers take turns, so that a busy machine slows them alike.
TIMING = """
    import os, time
    sys.path.append(package)
    os.environ["HDF5_PLUGIN_PATH"] = package + "/volumekernels/hdf5"
    import h5py, volumekernels

    def seconds(path, wrap):
        with h5py.File(path) as file:
            start = time.perf_counter()
            wrap(file["VTKHDF/PointData/v"])[...]
            return time.perf_counter() - start

    readers = [(each, lambda dataset: dataset) for each in (*peers, path)]
    readers.append((path, volumekernels.Array))
    result = np.min([[seconds(*reader) for reader in readers] for _ in range(7)], axis=0)"""

GZIP = """
    import h5py
    with h5py.File(path, "w") as file:
        options = {"chunks": (64, 64, 64), "compression": "gzip", "shuffle": shuffle}
        file.create_dataset("VTKHDF/PointData/v", data=values, **options)"""


def print_rows(label: str, values: Values, forms: list[str], folder: Path) -> None:
    peers = [str(folder / name) for name in ("gzip.h5", "shuffled.h5")]
    for shuffle, peer in enumerate(peers):
        files.elsewhere(GZIP, path=peer, values=values[..., 0], shuffle=bool(shuffle))
    source, path = source_of(support.image(values)), folder / "a.vkh5"
    package = str(Path(sys.argv[1]).absolute())
    for form in forms:
        simple.SaveData(str(path), simple.ZFPCompress(Input=source, **FORMS[form]))
        seconds = files.elsewhere(TIMING, package=package, peers=peers, path=str(path))
        gzip, shuffled, ours, threads = values.nbytes / seconds / 1e6
        cells = [label, form, f"{values.nbytes / path.stat().st_size:.1f}", f"{ours:.0f}"]
        cells += [f"{peer:.0f} ({ours / peer:.1f}x)" for peer in (gzip, shuffled)]
        print("|", " | ".join(cells), f"| {threads:.0f} |", flush=True)


def main() -> None:
    support.capture_messages()
    print("| Input | Mode | Ratio | h5py | gzip | Shuffled gzip | `Array` |")
    print("|---|---|" + "--:|" * 5)
    values = turbulence(SHAPE, np.float32)
    holed = np.where(values > 1, np.float32(np.nan), values)
    default, rate = "Error Bound, the default", "Fixed Rate 8"
    with tempfile.TemporaryDirectory() as folder:
        print_rows("float32", values, list(FORMS), Path(folder))
        print_rows("float32, 16% NaN", holed, [default, rate], Path(folder))
        print_rows("float64", turbulence(SHAPE, np.float64), [default], Path(folder))


if __name__ == "__main__":
    main()
