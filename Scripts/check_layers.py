#!/usr/bin/env python3
"""Checks that includes run one way between the folders. docs/architecture.md has the diagram."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

# A file may include from its own folder and from earlier rows, but not from the rest of its row.
LAYERS = [
    ["Kernels/core"],
    ["Kernels/simd", "Kernels/ranks"],
    ["Kernels/exec"],
    ["Kernels/source"],
    ["Kernels/measure"],
    ["Kernels/encoding"],
    ["Kernels/sparse", "Kernels/contour"],
    ["Kernels/pyramid/format"],
    ["Kernels/pyramid/entropy", "Kernels/pyramid/prediction"],
    ["Kernels/pyramid"],
    ["Kernels/zfp/block"],
    ["Kernels/zfp/guarantee"],
    ["Kernels/zfp/codec"],
    ["Kernels/zfp/storage"],
    ["Kernels/zfp/stream"],
    ["Kernels/zfp/modes", "Kernels/hdf5"],
    ["Kernels/sparse/compress"],
    ["Kernels/zfp"],
    ["Kernels/reduce", "Kernels/estimate"],
    ["Kernels/scan", "Kernels/sparse/reduce", "Kernels/downsample"],
    ["Filters/Grid"],
    ["Filters/Arrays"],
    ["Filters/SparseData"],
    ["Filters/Core"],
    ["Filters/Analysis", "Filters/Compression", "Filters/Sparse", "Filters/IO"],
    ["Filters/IO/Zfp", "Filters/IO/Vdb", "Filters/Viewing"],
    ["Filters/IO/Vkh5", "Filters/IO/H5Zfp"],
    ["Filters/Remoting", "Filters/Views"],
    ["Plugin"],
]
ROWS = {folder: row for row, folders in enumerate(LAYERS) for folder in folders}

# Each library's headers, and the folders that may include them.
LIBRARIES = {
    r"cuda\w*\.h|cuda/|cub/|thrust/": ("Kernels",),
    r"vtk": ("Filters", "Plugin"),
    r"vtk(PV|SI|SM|ProcessModule|FileSeries)": ("Filters/Remoting", "Filters/Views", "Plugin"),
    r"Q[A-Z]|pq": ("Plugin/UI",),
}


def problems_in(file: Path) -> Iterator[str]:
    folder = file.parent.relative_to(ROOT).as_posix()
    text = file.read_text()
    for header in re.findall(r"^#include <(.+)>", text, re.MULTILINE):
        for pattern, users in LIBRARIES.items():
            if re.match(pattern, header) and not folder.startswith(users):
                yield f"includes <{header}>, which is only for {' and '.join(users)}"
    if folder not in ROWS and folder not in ("Kernels/cmake", "Plugin/Archive", "Plugin/UI"):
        yield f"lies in a folder that {Path(__file__).name} does not list"
        return
    for header in re.findall(r'^#include "(.+)"', text, re.MULTILINE):
        found = [top for top in ("Kernels", "Filters") if (ROOT / top / header).exists()]
        if found:
            other = (Path(found[0]) / header).parent.as_posix()
            if other != folder and ROWS.get(other, len(LAYERS)) >= ROWS.get(folder, 0):
                yield f"includes {header}, which does not lie below it"
        elif folder in ROWS and folder != "Plugin" and not header.endswith("Module.h"):
            yield f"includes {header} without its folder"


def main() -> int:
    problems = [
        f"{file.relative_to(ROOT)} {problem}"
        for top in ("Kernels", "Filters", "Plugin")
        for file in sorted((ROOT / top).rglob("*"))
        if file.suffix in (".h", ".cxx", ".cuh", ".cu")
        for problem in problems_in(file)
    ]
    print(*problems, sep="\n", end="\n" * bool(problems))
    return bool(problems)


if __name__ == "__main__":
    sys.exit(main())
