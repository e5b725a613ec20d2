"""libzfp through ctypes: the tests' reference and the benchmark's peer."""

import ctypes
import os

import numpy as np

TYPES = {np.dtype(np.float32): 3, np.dtype(np.float64): 4}
SERIAL, CUDA = 0, 2


class LibZfp:
    """A setting is a rate, or a pair such as ("accuracy", 0.1) or ("precision", 12)."""

    def __init__(self, path="libzfp.so.1", execution=SERIAL):
        # ParaView loads cfitsio, whose stream_open would take the place of libzfp's.
        self.library = ctypes.CDLL(path, mode=os.RTLD_DEEPBIND)
        self.execution = execution

    def call(self, name, *arguments):
        function = getattr(self.library, name)
        function.restype = ctypes.c_void_p
        return ctypes.c_void_p(function(*arguments))

    def code(self, action, values, stream, setting):
        """`values` is contiguous, with x as its last axis. Returns the stream's length in bytes."""
        sizes = [ctypes.c_size_t(length) for length in reversed(values.shape) if length > 1]
        sizes = sizes or [ctypes.c_size_t(1)]
        kind = TYPES[values.dtype]
        field = self.call(
            f"zfp_field_{len(sizes)}d", ctypes.c_void_p(values.ctypes.data), kind, *sizes
        )
        bits = self.call(
            "stream_open", ctypes.c_void_p(stream.ctypes.data), ctypes.c_size_t(stream.nbytes)
        )
        zfp = self.call("zfp_stream_open", bits)
        mode, parameter = setting if isinstance(setting, tuple) else ("rate", setting)
        parameter = parameter if mode == "precision" else ctypes.c_double(parameter)
        self.call(
            f"zfp_stream_set_{mode}",
            zfp,
            parameter,
            *([kind, len(sizes), 0] if mode == "rate" else []),
        )
        self.call("zfp_stream_set_execution", zfp, self.execution)
        length = self.call(action, zfp, field).value
        self.call("zfp_stream_close", zfp)
        self.call("stream_close", bits)
        self.call("zfp_field_free", field)
        assert length, f"{action} failed"
        return length

    def compress(self, values, setting):
        """The stream, up to a whole 64-bit word."""
        padded = np.prod([-(-length // 4) * 4 for length in values.shape if length > 1] or [4])
        stream = np.zeros(int(padded * 72 / 64) + 2, np.uint64)
        length = self.code("zfp_compress", np.ascontiguousarray(values), stream, setting)
        return stream[: -(-length // 8)]

    def decompress(self, stream, like, setting):
        values = np.empty(like.shape, like.dtype)
        self.code("zfp_decompress", values, stream, setting)
        return values

    def round_trip(self, values, setting):
        """What an array of shape (z, y, x, component) decodes to, and its streams' bytes."""
        parts = [values[..., component] for component in range(values.shape[-1])]
        streams = [self.compress(part, setting) for part in parts]
        decoded = [
            self.decompress(stream, part, setting)
            for stream, part in zip(streams, parts, strict=True)
        ]
        return np.stack(decoded, axis=-1), sum(stream.nbytes for stream in streams)
