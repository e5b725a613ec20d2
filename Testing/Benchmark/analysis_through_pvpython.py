"""Times reductions, projections and scans as a pvpython user meets them. See docs/speed.md."""

import argparse
import itertools
import sys
from pathlib import Path
from typing import Any

import numpy as np
from through_pvpython import Values, median_seconds, source_of, time_filter, turbulence

sys.path.append(str(Path(__file__).resolve().parents[1] / "Pipeline"))
import support

WORKS: list[tuple[str, dict[str, str]]] = [
    ("VolumeReduce", {}),
    ("VolumeProjection", {"Axis": "X", "Operation": "Sum"}),
    ("VolumeProjection", {"Axis": "Z", "Operation": "ArgMax"}),
    *[("VolumeScan", {"Axis": axis}) for axis in ("X", "Y", "Z", "Flat", "XYZ")],
]
INPUTS: list[tuple[tuple[int, ...], type]] = [
    ((512, 512, 512, 1), np.float32),
    ((200, 200, 200, 1), np.float32),
    ((301, 403, 305, 1), np.float64),
    ((250, 260, 270, 3), np.float32),
    ((300, 700, 650, 1), np.uint8),
]


def in_numpy(values: Values, name: str, properties: dict[str, str]) -> Any:
    wide = float if values.dtype.kind == "f" else np.int64
    if name == "VolumeReduce":
        lines = values.reshape(-1, values.shape[3])
        return lines.argmin(0), lines.argmax(0), lines.std(0, dtype=float)
    if properties["Axis"] == "Flat":
        return values.reshape(-1, values.shape[3]).cumsum(0, dtype=wide)
    if name == "VolumeProjection":
        return values.argmax(0) if properties["Axis"] == "Z" else values.sum(2, dtype=wide)
    for axis in properties["Axis"]:
        values = values.cumsum("ZYX".index(axis), dtype=wide)
    return values


def is_right(proxy: Any, expected: Any) -> bool:
    if isinstance(expected, tuple):
        return bool(np.allclose([row["StdDev"] for row in support.rows_of(proxy)], expected[2]))
    found = support.vtk_to_numpy(support.point_array(proxy, "Result"))
    return bool(np.allclose(found.ravel()[::997], expected.ravel()[::997], 1e-5, 1e-3))


def print_rows(
    values: Values, backends: list[str], works: int, is_compressed: bool = False
) -> None:
    source = source_of(support.image(values))
    label = f"{values.dtype} {'x'.join(map(str, values.shape[2::-1]))}"
    label += " vectors" * (values.shape[3] > 1) + ", lossless ZFP" * is_compressed
    data = support.compress(source, Mode="Lossless", Backend="Auto") if is_compressed else source
    for name, properties in itertools.islice(WORKS, works):
        expected: list[Any] = []
        peer = median_seconds(lambda: expected.append(in_numpy(values, name, properties)), 1)  # noqa: B023
        cells = [f"{values.nbytes / peer / 1e9:.2f}"]
        for backend in backends:
            proxy = getattr(support.simple, name)(
                Input=data, Array=["POINTS", "v"], Backend=backend, **properties
            )
            seconds = time_filter(proxy, 7)
            if not is_right(proxy, expected[0]):
                sys.exit("wrong result")
            cells += [f"{1e3 * seconds:.1f}"] * (backend == "Auto") + [
                f"{values.nbytes / seconds / 1e9:.1f}"
            ]
            support.simple.Delete(proxy)
        work = " ".join([name.removeprefix("Volume").lower(), *reversed(properties.values())])
        print("|", " | ".join([f"{label}, {work}", *cells]), "|", flush=True)
    for proxy in dict.fromkeys([data, source]):
        support.simple.Delete(proxy)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--inputs", type=int, default=len(INPUTS), help="just the first so many")
    inputs = INPUTS[: parser.parse_args().inputs]
    support.capture_messages()
    print("| Work | NumPy GB/s | Auto ms | Auto GB/s | CPU GB/s | GPU GB/s |")
    print("|---|" + "--:|" * 5)
    print_rows(turbulence((64, 64, 64, 1), np.float32), ["Auto"], 4)  # before the GPU is started
    backends = ["Auto", "CPU"] if support.why_no_gpu() else ["Auto", "CPU", "GPU"]
    for index, (shape, dtype) in enumerate(inputs):
        values = turbulence(shape, np.float32)
        values = (values * 25 + 128).clip(0, 255) if dtype is np.uint8 else values
        print_rows(values.astype(dtype), backends, 4 if index else len(WORKS))
        if index == 0:
            print_rows(values, backends, 4, is_compressed=True)


if __name__ == "__main__":
    main()
