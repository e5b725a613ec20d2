"""Times saving and opening .vkh5 files beside ParaView's .vti. See docs/speed.md."""

import itertools
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from paraview import simple
from through_pvpython import Values, median_seconds, renew, source_of, turbulence

sys.path.append(str(Path(__file__).resolve().parents[1] / "Pipeline"))
import files
import support

FORMS: dict[str, dict[str, str] | None] = {
    "default": {},
    "rate 8": {"Mode": "Fixed Rate"},
    "plain": None,
}


def time_saving(source: Any, path: Path, form: dict[str, str] | None, **options: object) -> float:
    earlier = (path.with_stem(str(number)) for number in itertools.count())

    def save() -> None:
        if path.exists():  # removing or replacing it would be timed too
            path.rename(next(earlier))
        renew(support.output(source))
        data = source if form is None else simple.ZFPCompress(Input=source, **form)
        simple.SaveData(str(path), data, **options)
        if data is not source:
            simple.Delete(data)

    seconds = median_seconds(save, 3)
    for old in path.parent.glob("[0-9]*"):
        old.unlink()
    return seconds


def time_opening(path: Path, values: Values) -> float:
    def open_and_expand() -> None:
        reader = simple.OpenDataFile(str(path))
        found = support.vtk_to_numpy(support.point_array(reader))
        if np.abs(found[::9973] - values.ravel()[::9973]).max() > 0.1:
            sys.exit("wrong result")
        simple.Delete(reader)

    return median_seconds(open_and_expand, 3)


def largest_share_for_a_slice(path: Path, shape: tuple[int, ...]) -> float:
    shares = []
    for axis in range(3):
        ends = [(0, length - 1) for length in shape[2::-1]]
        ends[axis] = (100, 100)
        part = simple.ExtractSubset(
            Input=simple.OpenDataFile(str(path)), VOI=[*ends[0], *ends[1], *ends[2]]
        )
        before = files.bytes_read()
        part.UpdatePipeline()
        shares.append((files.bytes_read() - before) / path.stat().st_size)
    return float(max(shares))


def print_rows(values: Values, folder: Path) -> None:
    source, vti, vkh5 = source_of(support.image(values)), folder / "a.vti", folder / "a.vkh5"
    raw = {"DataMode": "Appended", "EncodeAppendedData": 0}
    lz4 = time_saving(source, vti, None, CompressorType="LZ4", **raw)
    simple.SaveData(str(vti), source, CompressorType="None", **raw)
    load = time_opening(vti, values)
    for label, form in FORMS.items():
        saving, opening = time_saving(source, vkh5, form), time_opening(vkh5, values)
        cells = [f"{values.dtype} {'x'.join(map(str, values.shape[2::-1]))}, {label}"]
        for ours, peer in ((saving, lz4), (opening, load)):
            cells += [f"{values.nbytes / each / 1e9:.2f}" for each in (ours, peer)] + [
                f"{peer / ours:.1f}x"
            ]
        cells += [
            f"{values.nbytes / vkh5.stat().st_size:.2f}",
            f"{largest_share_for_a_slice(vkh5, values.shape):.0%}",
        ]
        print("|", " | ".join(cells), "|", flush=True)


def print_opening(label: str, path: Path) -> None:
    def open_only() -> None:
        reader = simple.OpenDataFile(str(path))
        reader.UpdatePipeline()
        lowest, highest = reader.PointData["v"].GetRange()
        if not lowest < highest:
            sys.exit("wrong result")
        simple.Delete(reader)

    seconds, before = median_seconds(open_only, 5), files.bytes_read()
    open_only()
    read = files.bytes_read() - before
    print(
        f"| {label} | {path.stat().st_size / 2**20:.0f} | {1e3 * seconds:.0f} | {read / 1024:.0f} |"
    )


def print_opening_rows(values: Values, folder: Path) -> None:
    print("\n| Input | File MiB | Opening ms | KiB read |\n|---|--:|--:|--:|")
    source, path = source_of(support.image(values)), folder / "a.vkh5"
    for label, form in FORMS.items():
        simple.SaveData(
            str(path), source if form is None else simple.ZFPCompress(Input=source, **form)
        )
        print_opening(f"{values.dtype} {'x'.join(map(str, values.shape[2::-1]))}, {label}", path)
    step = np.indices((64, 64, 64, 1), np.float32)[0] // 32
    simple.SaveData(str(path), simple.ZFPCompress(Input=source_of(support.image(step))))
    files.repeat_chunk(path, folder / "large.vkh5", 64)
    print_opening("float32 4096x4096x4096, one small chunk repeated", folder / "large.vkh5")


def main() -> None:
    support.capture_messages()
    support.why_no_gpu()  # starts it, as a user's earlier work would
    print(
        "| Input | Save GB/s | LZ4 .vti | Faster |",
        "Open GB/s | Raw .vti | Faster | Ratio | A slice reads |",
    )
    print("|---|" + "--:|" * 8)
    with tempfile.TemporaryDirectory() as folder:
        print_rows(turbulence((512, 512, 512, 1), np.float32), Path(folder))
        print_rows(turbulence((201, 203, 305, 1), np.float64), Path(folder))
        print_opening_rows(turbulence((512, 512, 512, 1), np.float32), Path(folder))


if __name__ == "__main__":
    main()
