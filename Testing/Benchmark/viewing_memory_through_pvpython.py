"""Measures the host memory of one row of viewing_through_pvpython.py. Each row needs a process of
its own, because memory pools would hide what a later one takes. See docs/speed-viewing.md."""

import argparse
import os
import sys
from pathlib import Path

from viewing_through_pvpython import rows_for

sys.path.append(str(Path(__file__).resolve().parents[1] / "Pipeline"))
import support
from support import simple

CACHE_MIB = 64


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", help="what viewing_through_pvpython.py has saved")
    parser.add_argument("row", type=int, help="counted from 0")
    parser.add_argument("--backend", choices=("GPU", "CPU"), default="CPU")
    options = parser.parse_args()
    os.environ["VOLUMEKERNELS_CACHE_MEMORY"] = str(CACHE_MIB)
    support.capture_messages()
    # Starting a back end takes memory that no filter is to blame for.
    support.output(simple.VolumeReduce(Input=simple.Wavelet(), Backend=options.backend))
    reader = simple.OpenDataFile(options.file)
    row = rows_for(support.output(reader).GetDimensions()[0])[options.row]
    before = support.memory("VmRSS") >> 20
    result = support.output(row.own(reader, options.backend)).GetActualMemorySize() >> 10
    if messages := support.take_messages():
        sys.exit(messages)
    beyond = (support.memory("VmHWM") >> 20) - before - result - CACHE_MIB
    print(f"{row.work}, {options.backend}: {result} MiB of result, {max(beyond, 0)} MiB beyond")


if __name__ == "__main__":
    main()
