"""Reads any numeric array of a .vkh5 file with h5py and its ZFP filter, without ParaView.
The folder pyramid_chunks must lie beside this file.

python3 read_vkh5.py FILE.vkh5 VTKHDF/PointData/NAME OUT.npy
"""

import sys
import zlib
from typing import Any

import h5py
import numpy as np
import pyramid_chunks
from numpy.typing import NDArray

PYRAMID_FILTER = 54859
CHUNKS_AT_ONCE = 64


def settled(values: Any, part: Any, is_whole: bool) -> Any:
    values = np.clip(values, *(part.attrs["Limits"] + 0.0).astype(values.dtype))
    return np.rint(values) if is_whole else values


def apply_patch(block: NDArray[Any], patch: bytes, part: Any, is_whole: bool) -> None:
    known, step = part.attrs["Known"], block.dtype.type(part.attrs["Step"])
    stream = iter(patch)
    for entry in stream:
        place = np.unravel_index(entry % block.size, block.shape)
        operand = next(stream) if entry >> 6 == 2 else 145 - 2 * (entry >> 6)
        if entry >= 0xE0:
            mask = np.array([next(stream) for _ in range(-(-block.size // 8))], np.uint8)
            bits = np.unpackbits(mask, count=block.size, bitorder="little")
            block[bits.reshape(block.shape) == 1] = known[entry % 32]
        elif entry >= 0xC0:
            block[...] = known[entry % 32]
        elif operand > 32:
            block[place] = settled(
                block[place] + block.dtype.type(operand - 144) * step, part, is_whole
            )
        elif operand == 32:
            block[place] = np.frombuffer(
                bytes(next(stream) for _ in range(block.itemsize)), block.dtype
            )[0]
        else:
            block[place] = known[operand]


def read_component(part: Any, dtype: np.dtype[Any]) -> NDArray[Any]:
    stored = part["Uncorrected"]
    values = stored[...]
    if "Patches" not in part:  # lossless, with narrow integers in the top bits
        shift = 8 * (values.itemsize - dtype.itemsize)
        return np.asarray(values >> shift if shift else values).astype(dtype)
    axes = [axis for axis, length in enumerate(values.shape) if length > 1] or [0]
    size, side = np.take(values.shape, axes), np.take(stored.chunks, axes)
    chunks, blocks, is_whole = -(-size // side), -(-side // 4), dtype.kind != "f"
    padded = np.zeros(4 * blocks * chunks, values.dtype)
    inside = tuple(map(slice, size))
    padded[inside] = settled(values.reshape(size), part, is_whole)
    parts = np.split(part["Patches"][...], part["Patches"].attrs["Ends"][:-1])
    for chunk, packed in zip(np.ndindex(*chunks), parts, strict=True):
        inflater = zlib.decompressobj()
        lengths = np.frombuffer(inflater.decompress(packed.tobytes()), "<u2")
        patches, ends = inflater.unused_data, np.cumsum(lengths, dtype=int)
        for number in np.flatnonzero(lengths):
            corner = 4 * (blocks * chunk + np.unravel_index(number, blocks))
            block = padded[tuple(slice(first, first + 4) for first in corner)]
            apply_patch(
                block, patches[ends[number] - lengths[number] : ends[number]], part, is_whole
            )
    return padded[inside].reshape(values.shape).astype(dtype)


def read_pyramid(dataset: Any, first: Any, count: Any) -> NDArray[Any]:
    """Decodes the box of `count` values from `first` on."""
    values, side = np.empty(count, dataset.dtype), np.array(dataset.chunks)
    counts = (first + count - 1) // side - first // side + 1
    corners = [side * (first // side + place) for place in np.ndindex(*counts)]
    for start in range(0, len(corners), CHUNKS_AT_ONCE):
        batch = corners[start : start + CHUNKS_AT_ONCE]
        stored = [dataset.id.read_direct_chunk(tuple(map(int, corner)))[1] for corner in batch]
        for corner, chunk in zip(batch, pyramid_chunks.decode(stored), strict=True):
            low, high = np.maximum(corner, first), np.minimum(corner + side, first + count)
            chunk = chunk.reshape(np.minimum(side, dataset.shape - corner))
            inside = chunk[tuple(map(slice, low - corner, high - corner))]
            values[tuple(map(slice, low - first, high - first))] = inside
    return values


def read_sparse(node: Any, shape: tuple[int, ...]) -> NDArray[Any]:
    background, side = node["Background"][0], int(node.attrs["BlockSize"])
    dense = np.full(shape + background.shape, background)
    if node.attrs["BlockCount"]:
        origin = node.attrs["Origin"][::-1, None]
        blocks = (origin[:, 0] % side + shape + side - 1) // side
        masks = np.unpackbits(node["Masks"][...].view(np.uint8), bitorder="little")
        block, *within = np.nonzero(masks.reshape(-1, side, side, side))
        corners = side * np.array(np.unravel_index(node["Keys"][...], blocks)) - origin % side
        if "Bricks" in node:
            z, y, x = within
            cubes = np.ravel_multi_index(
                (block, z // 4, y // 4, x // 4), (block[-1] + 1, *[side // 4] * 3)
            )
            values = read(node["Bricks"])[
                4 * np.unique(cubes, return_inverse=True)[1] + z % 4, y % 4, x % 4
            ]
        else:
            values = read(node["Values"])
        dense[tuple(corners[:, block] + within)] = values
    return dense


def read_pieces(node: Any) -> NDArray[Any]:
    pieces = [node[str(number)] for number in range(len(node))]
    ends = np.max([piece.attrs["UsedBox"].reshape(2, 3).sum(0) for piece in pieces], 0)
    whole: NDArray[Any] = np.empty(0)
    for piece in reversed(pieces):  # where they overlap, the first counts
        (origin, size), (first, count) = (
            piece.attrs[name].reshape(2, 3)[:, ::-1] for name in ("StoredBox", "UsedBox")
        )
        if piece.attrs.get("Encoding") == b"Shared":
            shared = node.file["Shared"][str(piece.attrs["Dataset"])]
            corner = np.append(first - origin, [0])[: shared.ndim]
            box = np.array([*count, *shared.shape[3:]])
            values = read_pyramid(shared, corner, box).reshape(*count, -1)
        else:
            inside = tuple(map(slice, first - origin, first - origin + count))
            values = read(piece).reshape(*size, -1)[inside]
        if not whole.size:
            whole = np.empty((*ends[::-1], values.shape[3]), values.dtype)
        whole[tuple(map(slice, first, first + count))] = values
    return whole if whole.shape[3] > 1 else whole[..., 0]


def read(node: Any) -> NDArray[Any]:
    """With the axes z, y and x, and then the components if there are several."""
    if isinstance(node, h5py.Dataset):
        if node.id.get_create_plist().get_filter_by_id(PYRAMID_FILTER):
            return read_pyramid(node, np.zeros(node.ndim, int), np.array(node.shape))
        return np.asarray(node[...])
    if node.attrs["Encoding"] == b"Pieces":
        return read_pieces(node)
    if node.attrs["Encoding"] == b"Sparse" and "StoredBox" in node.attrs:
        return read_sparse(node, tuple(node.attrs["StoredBox"][:2:-1]))
    if node.attrs["Encoding"] == b"Sparse":
        points = np.diff(node.parent.parent.attrs["WholeExtent"])[::-2] + 1
        return read_sparse(
            node, tuple(np.maximum(points - node.parent.name.endswith("CellData"), 1))
        )
    if node.attrs["Encoding"] != b"PatchedZFP":
        raise ValueError(
            f"{node.name} has the unknown encoding {node.attrs['Encoding'].decode()!r}"
        )
    dtype = np.dtype(node.attrs["ValueType"].decode())
    components = [read_component(node[str(number)], dtype) for number in range(len(node))]
    return np.stack(components, -1) if len(components) > 1 else components[0]


if __name__ == "__main__":
    np.save(sys.argv[3], read(h5py.File(sys.argv[1])[sys.argv[2]]))
