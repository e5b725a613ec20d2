"""Reads the arrays of a .vkh5 file as docs/vkh5.md defines them, with h5py, libzfp and NumPy. It
shares no code with the plugin, and runs through files.elsewhere()."""

import struct
import zlib

import h5py
import numpy as np
import pyramid_chunks

OWN_FILTER = 54859
PYRAMID, PATCHED_ZFP = 1, 2
CHUNKS_AT_ONCE = 64


class Guarantee:
    def __init__(self, limits, known, step, is_whole):
        self.limits, self.known, self.step, self.is_whole = limits, known, step, is_whole

    def settled(self, values):
        values = np.clip(values, *(np.array(self.limits) + 0.0).astype(values.dtype))
        return np.rint(values) if self.is_whole else values

    def apply_patch(self, block, patch):
        stream, real = iter(patch), block.dtype.type
        for entry in stream:
            place = np.unravel_index(entry % block.size, block.shape)
            operand = next(stream) if entry >> 6 == 2 else 145 - 2 * (entry >> 6)
            if entry >= 0xE0:
                mask = np.array([next(stream) for _ in range(-(-block.size // 8))], np.uint8)
                bits = np.unpackbits(mask, count=block.size, bitorder="little")
                block[bits.reshape(block.shape) == 1] = self.known[entry % 32]
            elif entry >= 0xC0:
                block[...] = self.known[entry % 32]
            elif operand > 32:
                block[place] = self.settled(block[place] + real(operand - 144) * real(self.step))
            elif operand == 32:
                given = bytes(next(stream) for _ in range(block.itemsize))
                block[place] = np.frombuffer(given, real)[0]
            else:
                block[place] = self.known[operand]

    def restored(self, decoded, lengths, patches):
        """Takes a chunk without its axes of length one."""
        blocks, inside = -(-np.array(decoded.shape) // 4), tuple(map(slice, decoded.shape))
        padded, ends = np.zeros(4 * blocks, decoded.dtype), np.cumsum(lengths, dtype=int)
        padded[inside] = self.settled(decoded)
        for number in np.flatnonzero(lengths):
            corner = 4 * np.array(np.unravel_index(number, blocks))
            block = padded[tuple(slice(first, first + 4) for first in corner)]
            self.apply_patch(block, patches[ends[number] - lengths[number] : ends[number]])
        return padded[inside]


def from_top_bits(values, dtype):
    shift = 8 * (values.itemsize - dtype.itemsize)
    return np.asarray(values >> shift if shift else values).astype(dtype)


def chunks_of(dataset):
    """Yields each chunk's corner, and the box that it has of the dataset."""
    side = np.array(dataset.chunks)
    for place in np.ndindex(*-(-np.array(dataset.shape) // side)):
        corner = side * place
        end = np.minimum(corner + side, dataset.shape)
        yield tuple(map(int, corner)), tuple(map(slice, corner, end))


def read_component_of_version_1(part, dtype):
    stored = part["Uncorrected"]
    values = stored[...]
    if "Patches" not in part:
        return from_top_bits(values, dtype)
    guarantee = Guarantee(*map(part.attrs.get, ("Limits", "Known", "Step")), dtype.kind != "f")
    parts = np.split(part["Patches"][...], part["Patches"].attrs["Ends"][:-1])
    for (_, box), packed in zip(chunks_of(stored), parts, strict=True):
        chunk, inflater = np.zeros(stored.chunks, values.dtype), zlib.decompressobj()
        inside = tuple(map(slice, values[box].shape))
        chunk[inside] = values[box]
        lengths = np.frombuffer(inflater.decompress(packed.tobytes()), "<u2")
        restored = guarantee.restored(np.atleast_1d(chunk.squeeze()), lengths, inflater.unused_data)
        values[box] = restored.reshape(chunk.shape)[inside]
    return values.astype(dtype)


def decode_patched_zfp(stored, dtype):
    import zfpy

    assert zlib.crc32(stored[4:]) == int.from_bytes(stored[:4], "little")
    stream = iter(stored[4:])

    def take(count):
        return bytes(next(stream) for _ in range(count))

    def length():
        digit = next(stream)
        return digit if digit < 128 else digit - 128 + 128 * length()

    has_guarantee, header = next(stream) >= 16, take(next(stream))
    if has_guarantee:
        bound, *limits, lowest, highest = struct.unpack("<5d", take(40))
        fills = np.frombuffer(take(8 * next(stream)), "<f8")
    coded = take(length())
    bits = int.from_bytes(coded, "little") << (96 if len(header) == 12 else 148)
    whole = (int.from_bytes(header, "little") | bits).to_bytes(len(coded) + 64, "little")
    decoded = zfpy.decompress_numpy(whole)
    if not has_guarantee:
        return from_top_bits(decoded, dtype)

    lengths, real = [], decoded.dtype.type
    while len(lengths) < np.prod(-(-np.array(decoded.shape) // 4)):
        code = length()
        lengths += [code // 2] * (length() if code % 2 else 1)
    nearest = real(min(bound, np.finfo(real).max))
    within = np.nextafter(nearest, real(0)) if float(nearest) > bound else nearest
    with np.errstate(over="ignore"):
        step = real(1.99) * np.nextafter(within, real(0))
    step = step if dtype.kind == "f" else 2 * np.floor(bound) + 1
    known = [0, -0.0, lowest, highest, np.nan, -np.nan, np.inf, -np.inf, *fills]
    guarantee = Guarantee(limits, known, step, dtype.kind != "f")
    return guarantee.restored(decoded, lengths, bytes(stream)).astype(dtype)


def read_patched_zfp(dataset):
    values = np.empty(dataset.shape, dataset.dtype)
    for corner, box in chunks_of(dataset):
        chunk = decode_patched_zfp(dataset.id.read_direct_chunk(corner)[1], dataset.dtype)
        values[box] = chunk.reshape(dataset.chunks)[tuple(map(slice, values[box].shape))]
    return values


def codec_of(dataset):
    own = dataset.id.get_create_plist().get_filter_by_id(OWN_FILTER)
    return own and own[1][0]


def read_pyramid(dataset, first, count):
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


def read_sparse(node, shape):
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


def read_pieces(node):
    pieces = [node[str(number)] for number in range(len(node))]
    ends = np.max([piece.attrs["UsedBox"].reshape(2, 3).sum(0) for piece in pieces], 0)
    whole = np.empty(0)
    for piece in reversed(pieces):  # where they overlap, the first counts
        (origin, size), (first, count) = (
            piece.attrs[name].reshape(2, 3)[:, ::-1] for name in ("StoredBox", "UsedBox")
        )
        if piece.attrs.get("Encoding") == b"Shared":
            shared = node.file["Shared"][str(piece.attrs["Dataset"])]
            axes = np.flatnonzero(size > 1) if size.max() > 1 else [2]
            corner = np.append((first - origin)[axes], [0])[: shared.ndim]
            box = np.array([*count[axes], *shared.shape[len(axes) :]])
            values = read_pyramid(shared, corner, box).reshape(*count, -1)
        else:
            inside = tuple(map(slice, first - origin, first - origin + count))
            values = read(piece).reshape(*size, -1)[inside]
        if not whole.size:
            whole = np.empty((*ends[::-1], values.shape[3]), values.dtype)
        whole[tuple(map(slice, first, first + count))] = values
    return whole if whole.shape[3] > 1 else whole[..., 0]


def read(node):
    """Returns the values in their order. Axes of length one may be missing."""
    node = node.parent.get(node.name.rpartition("/")[2] + "%stored", node)
    if isinstance(node, h5py.Dataset):
        if codec_of(node) == PYRAMID:
            return read_pyramid(node, np.zeros(node.ndim, int), np.array(node.shape))
        return read_patched_zfp(node) if codec_of(node) == PATCHED_ZFP else np.asarray(node[...])
    if node.attrs["Encoding"] == b"Row":
        return read(node["Rows"])[node.attrs["Row"]]
    if node.attrs["Encoding"] == b"Pieces":
        return read_pieces(node)
    if node.attrs["Encoding"] == b"Sparse" and "StoredBox" in node.attrs:
        return read_sparse(node, tuple(node.attrs["StoredBox"][:2:-1]))
    if node.attrs["Encoding"] == b"Sparse":
        points = np.diff(node.parent.parent.attrs["WholeExtent"])[::-2] + 1
        return read_sparse(
            node, tuple(np.maximum(points - node.parent.name.endswith("CellData"), 1))
        )
    assert node.attrs["Encoding"] == b"PatchedZFP"
    dtype = np.dtype(node.attrs["ValueType"].decode())
    components = [
        read_component_of_version_1(node[str(number)], dtype) for number in range(len(node))
    ]
    return np.stack(components, -1) if len(components) > 1 else components[0]
