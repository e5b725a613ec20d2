"""Decodes the chunks of VolumeKernels' pyramid codec with NumPy, bit for bit as the plugin does.

docs/vkh5.md defines a stored chunk, and docs/pyramid.md the codec's bytes within it.
"""

from collections import defaultdict

import numpy as np

from .layout import Array, Header, without_checksums
from .prediction import Batch

__all__ = ["Header", "decode", "without_checksums"]

CHUNKS_AT_ONCE = 16


def decode(stored: list[bytes], level: int = 0) -> list[Array]:
    """Returns the values of stored chunks on the axes z, y and x, where the array's axes of length
    one come first. A `level` above zero gives every 2^level-th value, and needs only the start of
    each chunk."""
    alike = defaultdict(list)
    for number, content in enumerate(map(without_checksums, stored)):
        length = Header(content).length
        alike[content[: length + 1]].append((number, content[length:]))
    decoded: dict[int, Array] = {}
    for start, chunks in alike.items():
        for first in range(0, len(chunks), CHUNKS_AT_ONCE):
            numbers, coded = zip(*chunks[first : first + CHUNKS_AT_ONCE], strict=True)
            with np.errstate(over="ignore", under="ignore"):
                values = Batch(Header(start), list(coded), level).decode()
            decoded.update(zip(numbers, values, strict=True))
    return [decoded[number] for number in range(len(stored))]
