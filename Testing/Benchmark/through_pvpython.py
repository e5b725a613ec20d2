"""Times the filters as a pvpython user meets them, beside cuZFP. See docs/speed.md."""

import argparse
import itertools
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from vtkmodules.vtkCommonCore import vtkObject, vtkSMPTools

sys.path.append(str(Path(__file__).resolve().parents[1] / "Pipeline"))
import libzfp
import support

RATE = 8
PERIOD = 256
MODES = {"rate 8": "Fixed Rate", "default": "Error Bound"}
Values = NDArray[Any]


def turbulence(shape: tuple[int, ...], dtype: type, damping: float = 0) -> Values:
    """A periodic field with Kolmogorov's spectrum and unit variance, repeated to fill `shape`.
    `damping` gives it Pao's dissipation range."""
    period = [min(length, PERIOD) for length in shape[:3]]
    waves = np.meshgrid(
        *map(np.fft.fftfreq, period[:2]), np.fft.rfftfreq(period[2]), indexing="ij", sparse=True
    )
    squared = waves[0] ** 2 + waves[1] ** 2 + waves[2] ** 2
    squared[0, 0, 0] = np.inf
    noise = np.random.default_rng(1).standard_normal((2, *squared.shape))
    amplitudes = squared ** (-11 / 12) * np.exp(-damping * squared.clip(max=1) ** (2 / 3))
    cell = np.fft.irfftn((noise[0] + 1j * noise[1]) * amplitudes, period)
    cell = np.stack(
        [np.roll(cell / cell.std(), 9 * i, 0) for i in range(shape[3])], axis=-1
    ).astype(dtype)
    return np.pad(
        cell, [(0, want - have) for want, have in zip(shape, cell.shape, strict=True)], mode="wrap"
    )


def source_of(data: Any) -> Any:
    """Has ParaView find the ranges now, and on all cores, as one takes seconds."""
    source, usual = support.source(data), vtkSMPTools().GetBackend()
    vtkSMPTools().SetBackend("STDThread")
    source.UpdatePipeline()
    source.GetDataInformation()
    vtkSMPTools().SetBackend(usual)
    return source


def median_seconds(call: Callable[[], object], repeats: int) -> float:
    """After a call to warm up, unless there is only one."""
    seconds, warm_ups = [], int(repeats > 1)
    for _ in range(warm_ups + repeats):
        start = time.perf_counter()
        call()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds[warm_ups:])


def arrays_of(data: Any) -> list[Any]:
    """Those of a lone grid."""
    both = (data.GetPointData(), data.GetCellData()) if data.IsA("vtkDataSet") else ()
    return [each.GetArray(index) for each in both for index in range(each.GetNumberOfArrays())]


def renew(data: Any) -> None:
    """Makes the GPU's copies of the arrays stale, but not the ranges that VTK has found."""
    for array in arrays_of(data):
        vtkObject.Modified(array)


def time_filter(proxy: Any, repeats: int = 15) -> float:
    """With an input that the GPU has not seen, and a result that reaches the host."""
    data = support.output(proxy.Input)

    def update() -> None:
        renew(data)
        proxy.SMProxy.MarkDirty(proxy.SMProxy)
        proxy.GetClientSideObject().Modified()
        proxy.UpdatePipeline()
        proxy.GetDataInformation()
        for array in arrays_of(support.output(proxy)) if proxy.GetXMLName() == "VolumeScan" else ():
            if array.GetName() == "Result":
                support.vtk_to_numpy(array)

    return median_seconds(update, repeats)


def time_peer(peer: libzfp.LibZfp, values: Values) -> tuple[float, float]:
    """Into memory that is already touched, which spares the peer what the filters pay for."""
    stream, decoded = peer.compress(values, RATE), values.copy()
    return (
        median_seconds(lambda: peer.code("zfp_compress", values, stream, RATE), 3),
        median_seconds(lambda: peer.code("zfp_decompress", decoded, stream, RATE), 3),
    )


def check(values: Values, decoded: Values, row: dict[str, Any], reference: libzfp.LibZfp) -> None:
    """Blocks are independent, so the first and the last layers can be checked alone."""
    for layers in (slice(8), slice(max(len(values) // 4 * 4 - 8, 0), None)):
        found = decoded.reshape(values.shape)[layers]
        if np.isnan(row["Rate"]):
            is_right = np.abs(found.astype(float) - values[layers]).max() <= row["Bound"]
        else:
            is_right = np.array_equal(reference.round_trip(values[layers], RATE)[0], found)
        if not is_right:
            sys.exit("wrong result")


def print_rows(values: Values, backends: list[str], libraries: list[str]) -> None:
    is_comparable = values.shape[3] == 1 and "GPU" in backends
    peers = [
        time_peer(libzfp.LibZfp(path, libzfp.CUDA), values) for path in libraries if is_comparable
    ]
    source = source_of(support.image(values))
    name = f"{values.dtype} {'x'.join(map(str, values.shape[2::-1]))}" + " vectors" * (
        values.shape[3] > 1
    )
    for (label, mode), backend in itertools.product(MODES.items(), backends):
        compressed = support.compress(source, Mode=mode, Rate=RATE, Backend=backend)
        plain = support.decompress(compressed, Backend=backend)
        cells = []
        for direction, proxy in enumerate((compressed, plain)):
            seconds = time_filter(proxy)
            peer = min((times[direction] for times in peers), default=0)
            cells += [f"{1e3 * seconds:.1f}", f"{values.nbytes / seconds / 1e9:.1f}"]
            cells += (
                [f"{values.nbytes / peer / 1e9:.1f}", f"{peer / seconds:.1f}x"]
                if peer
                else ["", ""]
            )
        (row,) = support.report(compressed)
        check(
            values,
            support.vtk_to_numpy(support.point_array(plain)),
            row,
            libzfp.LibZfp(*libraries[:1]),
        )
        ran = f"Auto ({row['Backend']})" if backend == "Auto" else backend
        print("|", " | ".join([f"{name}, {label}", ran, *cells]), "|", flush=True)
        support.simple.Delete(plain)
        support.simple.Delete(compressed)
    support.simple.Delete(source)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--zfp", action="append", default=[], help="a libzfp with CUDA; repeat it for several"
    )
    libraries = parser.parse_args().zfp
    support.capture_messages()
    print(
        "| Input | Backend | Compress ms | GB/s | cuZFP | Faster |",
        "Decompress ms | GB/s | cuZFP | Faster |",
    )
    print("|---|---|" + "--:|" * 8)
    print_rows(
        turbulence((64, 64, 64, 1), np.float32), ["Auto"], []
    )  # before anything starts the GPU
    backends = ["CPU"] if support.why_no_gpu() else ["GPU", "CPU"]
    for shape, dtype in (
        ((512, 512, 512, 1), np.float32),
        ((200, 200, 200, 1), np.float32),
        ((301, 403, 305, 1), np.float64),
        ((250, 260, 270, 3), np.float32),
    ):
        print_rows(turbulence(shape, dtype), backends, libraries)


if __name__ == "__main__":
    main()
