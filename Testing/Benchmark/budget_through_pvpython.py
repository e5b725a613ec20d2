"""Times a volume that is larger than the GPU memory budget. See docs/speed.md."""

import argparse
import os
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from through_pvpython import median_seconds, renew, turbulence

sys.path.append(str(Path(__file__).resolve().parents[1] / "Pipeline"))
import device
import support


def image_of(layers: int) -> Any:
    slab = np.tile(turbulence((16, 256, 256, 1), np.float32), (1, 8, 8, 1))
    values = np.empty((layers // 16, *slab.shape), np.float32)
    with ThreadPoolExecutor() as threads:
        threads.map(lambda part: np.copyto(part, slab), values)
    image, array = support.grid((layers, 2048, 2048)), support.numpy_to_vtk(values.reshape(-1))
    array.SetName("v")
    image.GetPointData().SetScalars(array)
    return image


def time_work(name: str, image: Any, repeats: int) -> tuple[float, object]:
    """Also gives what must not depend on the budget. The image has no proxy, as ParaView would
    search it for its range for minutes."""
    tiny = support.source(support.image(support.field((4, 4, 4))))
    proxy = getattr(support.simple, name)(Input=tiny, Backend="GPU")
    algorithm = proxy.GetClientSideObject()
    algorithm.SetInputDataObject(image)

    def run() -> object:
        renew(image)
        algorithm.Modified()
        algorithm.Update()
        result = algorithm.GetOutputDataObject(name == "ZFPCompress")
        if name == "VolumeScan":
            return support.vtk_to_numpy(result.GetPointData().GetArray("Result"))[::1009].tobytes()
        return [
            (key, row[key]) for row in support.rows_in(result) for key in row if key != "Seconds"
        ]

    figures = zlib.crc32(repr(run()).encode())
    seconds = median_seconds(run, repeats)
    algorithm.GetOutputDataObject(0).Initialize()
    support.delete_all()
    return seconds, figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--layers", type=int, default=1024, help="of 16 MiB each")
    parser.add_argument("--budget", type=int, default=2048, help="in MiB")
    parser.add_argument("--repeats", type=int, default=1)
    options = parser.parse_args()
    support.capture_messages()
    image = image_of(options.layers)
    runs: dict[str, list[tuple[float, object]]] = {}
    for budget in (options.budget, 0):
        os.environ["VOLUMEKERNELS_GPU_MEMORY"] = str(budget)
        for name in ("ZFPCompress", "VolumeReduce", "VolumeScan"):
            runs.setdefault(name, []).append(time_work(name, image, options.repeats))
            print(name, *runs[name][-1], file=sys.stderr)
        print(f"Budget {budget or 'default'}: at most {device.usage().most_held >> 20} MiB held")
    if message := support.take_messages():
        sys.exit(message)
    print("| Work | GB/s within the budget | By default | Share |\n|---|--:|--:|--:|")
    for name, ((within, found), (free, expected)) in runs.items():
        if found != expected:
            sys.exit("wrong result")
        speeds = [f"{4e-9 * image.GetNumberOfPoints() / seconds:.1f}" for seconds in (within, free)]
        print("|", " | ".join([name, *speeds, f"{free / within:.0%}"]), "|")


if __name__ == "__main__":
    main()
