"""Times a volume that is larger than the GPU memory budget. See docs/speed.md."""

import argparse
import os
import sys
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from through_pvpython import time_filter, turbulence

sys.path.append(str(Path(__file__).resolve().parents[1] / "Pipeline"))
import device
import support

WORKS: list[tuple[str, dict[str, str]]] = [
    ("ZFPCompress", {}),
    ("VolumeReduce", {}),
    ("VolumeScan", {}),
]


def figures_of(proxy: Any) -> object:
    """What must not depend on the budget."""
    if proxy.GetXMLName() == "VolumeScan":
        values = support.vtk_to_numpy(support.point_array(proxy, "Result"))
        return zlib.crc32(values[::101].tobytes())
    (row,) = support.rows_of(proxy, proxy.GetXMLName() == "ZFPCompress")
    return repr({key: value for key, value in row.items() if key != "Seconds"})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--layers", type=int, default=1024, help="of 16 MiB each")
    parser.add_argument("--budget", type=int, default=2048, help="in MiB")
    options = parser.parse_args()
    support.capture_messages()
    values = np.tile(turbulence((16, 2048, 2048, 1), np.float32), (options.layers // 16, 1, 1, 1))
    image = support.grid(values.shape)
    array = support.numpy_to_vtk(values.reshape(-1))
    array.SetName("v")
    image.GetPointData().SetScalars(array)
    source = support.source(image)

    runs: dict[str, list[tuple[float, object]]] = {name: [] for name, _ in WORKS}
    for budget in (options.budget, 0):
        os.environ["VOLUMEKERNELS_GPU_MEMORY"] = str(budget)
        for name, properties in WORKS:
            proxy = getattr(support.simple, name)(Input=source, Backend="GPU", **properties)
            runs[name].append((time_filter(proxy, 1), figures_of(proxy)))
            support.simple.Delete(proxy)
        print(f"Budget {budget or 'default'}: at most {device.usage().most_held >> 20} MiB held")
    print("| Work | GB/s within the budget | By default | Share |\n|---|--:|--:|--:|")
    for name, ((within, found), (free, expected)) in runs.items():
        if found != expected:
            sys.exit("wrong result")
        speeds = [f"{values.nbytes / seconds / 1e9:.1f}" for seconds in (within, free)]
        print("|", " | ".join([name, *speeds, f"{free / within:.0%}"]), "|")


if __name__ == "__main__":
    main()
