"""Predicts the levels of chunks, and turns their symbols into values."""

from typing import Any

import numpy as np

from .entropy import read_index, read_symbols
from .layout import FIRST_SLOT, LANES, LITERAL, LOGARITHMIC, ZERO, Array, Header, Tiling, parts_of


def rounded(values: Array) -> Array:
    rounder = values.dtype.type(1.5 * 2.0 ** np.finfo(values.dtype).nmant)
    return np.asarray(values + rounder - rounder)


def fused(first: Any, second: Any, added: Any) -> Array:
    """Returns first * second + added, rounded once in float32 and twice in float64."""
    if np.result_type(first, second, added) == np.float64:
        return np.asarray(first * second + added)
    # The product is exact in float64. An inexact sum gets an odd last bit, and then rounds rightly.
    product = np.multiply(first, second, dtype=np.float64)
    total = product + added
    of_added = total - product
    error = (product - (total - of_added)) + (added - of_added)
    is_moved = (error != 0) & (total.view(np.int64) & 1 == 0)
    moved = np.nextafter(total, np.copysign(np.inf, error))
    return np.where(is_moved, moved, total).astype(np.float32)


def unscaled(header: Header, scaled: Array) -> Array:
    """Returns the values in the type of the arithmetic."""
    real, values = header.real, fused(scaled, header.step, header.offset)
    if header.scale == LOGARITHMIC:
        low_step, low, log_of_low, octaves_per_step, high, high_knee = header.curve
        steps, bias = np.abs(scaled), np.finfo(real).maxexp - 1
        octaves = (np.clip(steps, low, high) - low) * octaves_per_step + log_of_low
        whole = rounded(np.clip(octaves, real(1 - bias), real(bias)))
        rest, power = (octaves - whole) * real(0.6931471805599453), np.ones_like(whole)
        for term in range(7 if real is np.float32 else 13, 0, -1):
            power = fused(power, rest * real(1 / term), real(1))
        sizes = steps * low_step, np.ldexp(power, whole.astype(int))
        size = np.select(
            [steps < low, steps < high], sizes, high_knee + (steps - high) * header.step
        )
        values = np.where(scaled < 0, -size, size) + header.offset
    values = np.clip(values, *header.limits)
    return rounded(values) if header.rounds_to_whole else values


def stencil(known: Array, axis: int, new: int, count: Any) -> tuple[Array, Array, Array]:
    """Returns the neighbours and the curve of `new` values, among `count` known on an axis."""
    index: Array = np.arange(new)
    far_left, left, right, far_right = (
        known.take(index + shift, axis, mode="clip") for shift in (-1, 0, 1, 2)
    )
    index = index.reshape(-1, *[1] * (3 - axis))
    after = np.clip(count - 1 - index, 0, 2)
    shares = (
        np.array([[[0, 0, 0], [0, 0, 0], [0, 2, -2]], [[8, 0, 0], [2, -2, 0], [1, 0, -1]]]) / 16
    )
    first, second, third = np.moveaxis(shares.astype(known.dtype)[1 * (index > 0), after], -1, 0)
    right = np.where(after > 0, right, left)
    nearer = fused(second, right - left, first * (left - far_left))
    return left, right, fused(third, far_right - right, nearer)


def vote(left: Array, right: Array, up: Array, side: Array, has_both: bool) -> tuple[Array, Array]:
    """Returns the prediction of a label, and the second choice."""
    other = np.where(left != right, right, np.where(up != left, up, side))
    is_outvoted = np.where(
        left != right,
        ((up == other) | (side == other)) & (up != left) & (side != left),
        (up == other) & (side == other) & has_both,
    )
    return np.where(is_outvoted, other, left), np.where(is_outvoted, left, other)


class Batch:
    """Decodes chunks that have the same header and flags, down to the level `finest`."""

    def __init__(self, header: Header, chunks: list[bytes], finest: int) -> None:
        self.header, self.finest, self.count = header, finest, len(chunks)
        self.has_labels, has_halvings = bool(chunks[0][0] & 1), bool(chunks[0][0] & 2)
        groups = [header.halvings_group()] * has_halvings + list(header.groups())
        self.indices = [read_index(header, one, groups) for one in chunks]
        lanes = np.array([index.lanes for index in self.indices])

        self.groups = [group for group in groups if group.level >= finest]
        lanes, lengths = lanes[:, : len(self.groups)], np.array([len(one) for one in chunks])
        if np.any(lanes[:, -1, -1, 1] > lengths):
            raise ValueError("a chunk is damaged: it is cut short")
        lanes[..., :2] += (np.cumsum(lengths) - lengths)[:, None, None, None]
        slots = np.tile(np.concatenate([group.slots for group in self.groups]), (self.count, 1))
        self.symbols, self.bits = (
            each.reshape(-1, self.count, len(self.groups), LANES)
            for each in read_symbols(
                header, b"".join(chunks), lanes.reshape(-1, 3), slots, self.has_labels
            )
        )

        planes, rows, pitch = header.block_grid()
        changes = self.symbols[FIRST_SLOT["x"] :, :, 0][: planes * rows * pitch // LANES]
        self.halvings = np.zeros((self.count, 1), np.int64)
        if has_halvings:
            changes = changes.transpose(1, 0, 2).reshape(self.count, -1, pitch)
            self.halvings = changes.cumsum(1).reshape(self.count, -1)
        self.weights: dict[str, Array] = {}
        self.literals: list[tuple[tuple[Array, ...], Array]] = []

    def decode(self) -> Array:
        """Returns the values on the axes (chunk, z, y, x)."""
        header = self.header
        first = np.clip([index.first_scaled for index in self.indices], *header.scaled_limits)
        values = np.tile(first[:, None, None, None], header.width)
        for level in reversed(range(self.finest, header.levels)):
            values = self.refine(level, values)
        x, y, z = (parts_of(length, 2**self.finest) for length in header.size)
        values = values.reshape(self.count, 1, 1, -1) if header.dims == 1 else values
        numbers = unscaled(header, values[:, :z, :y, :x])
        values = numbers.astype(header.dtype)
        bits = values.view(f"<u{values.itemsize}")
        for chunk, index in enumerate(self.indices):
            if len(index.palette):
                bits[chunk] = index.palette[(numbers[chunk] - header.limits[0]).astype(int)]
            if index.first_bits is not None:
                bits[chunk, 0, 0, 0] = index.first_bits
        for places, literals in self.literals:
            bits[places] = literals
        return values

    def refine(self, level: int, values: Array) -> Array:
        header, widths = self.header, self.header.widths(level)
        if header.dims == 1:
            values = values.reshape(self.count, 1, -1, 128)[:, :, : widths.shape[1]]
        values = values[:, : parts_of(len(widths), 2), :, : header.width // 2]
        for name in header.passes():
            axis = 1 + "zyx".index(name)
            new = len(header.places(level, name)[axis - 1])
            count = parts_of(widths[0, :, None], 2) if name == "x" else values.shape[axis]
            added = self.predict(level, name, stencil(values, axis, new, count))
            length = new + (values.shape[axis] if name == "y" else new)
            values = values.take(np.arange(length) // 2, axis, mode="clip")
            values[(*[slice(None)] * axis, slice(1, None, 2))] = added
        return values

    def predict(self, level: int, name: str, neighbours: tuple[Array, Array, Array]) -> Array:
        """Returns the values that one pass adds, and notes its literals."""
        header, tiling = self.header, Tiling(self.header, level, name)
        rows, count, _, parts, _ = tiling.shape
        z, y, x = np.meshgrid(*header.places(level, name), indexing="ij")
        exists = tiling.to_lanes(np.ones_like(x, bool)[None])[:, 0]
        x, y = (x + 256 * y, 0 * y) if header.dims == 1 else (x, y)
        z, y, x = (tiling.to_lanes(each[None])[:, :, 0] << level for each in (z, y, x))

        own = [number for number, group in enumerate(self.groups) if group.level == level][::-1]
        symbols, bits = (
            each[FIRST_SLOT[name] :][: rows * count, :, own].reshape(
                rows, count, self.count, parts, LANES
            )
            for each in (self.symbols, self.bits)
        )
        row, place, chunk, part, lane = found = np.nonzero(symbols == LITERAL)
        places = (each[row, place, part, lane] >> self.finest for each in (z, y, x))
        self.literals.append(((chunk, *places), bits[found]))

        _, block_rows, pitch = header.block_grid()
        blocks = (z // 4 * block_rows + y // 4) * pitch + x // 4
        halvings = np.moveaxis(self.halvings.take(blocks, 1, mode="clip"), 0, 2)
        step = 1 if level == 0 or header.rounds_alone else max(30 - 3 * level, 18) / 32
        steps = np.ldexp(header.real(step), -halvings).astype(header.real)
        limits = np.where(halvings > 0, np.ldexp(header.steps_in_block, -halvings), np.inf)

        usual = np.array([1, 0, 0], header.real)[:, None, None, None]
        weights = np.tile(usual, (1, self.count, parts, LANES))
        if name in self.weights:
            above = self.weights[name][:, :, np.arange(parts) // 2][..., np.arange(LANES) // 2]
            weights = usual + header.real(0.75) * (above - usual)
        self.weights[name] = weights
        sweep = Sweep(header, name, self.has_labels, weights)
        left, right, curve = map(tiling.to_lanes, neighbours)
        values = np.empty_like(left)
        for at in range(rows):
            values[at] = sweep.row(
                left[at], right[at], curve[at], symbols[at], steps[at], limits[at], exists[at]
            )
        return tiling.from_lanes(values)


class Sweep:
    """Predicts the rows of one pass in turn, and changes `weights` as it learns."""

    def __init__(self, header: Header, name: str, has_labels: bool, weights: Array) -> None:
        self.header, self.has_labels, self.weights = header, has_labels, weights
        self.side = 0 if name == "z" else 2 if header.dims == 3 else 1
        self.looks_up = name != "y" and header.dims > 1
        self.energies = np.full_like(weights, 4)
        self.energies[0] = 0.5
        self.above = np.zeros((8, *weights.shape[1:]), header.real)

    def row(
        self,
        left: Array,
        right: Array,
        curve: Array,
        symbols: Array,
        steps: Array,
        limits: Array,
        exists: Array,
    ) -> Array:
        weights, above, real = self.weights, self.above, self.header.real
        values, beside, gradients = np.empty_like(left), np.empty_like(left), np.zeros_like(weights)
        interpolated = fused(weights[0], curve, fused(real(0.5), right - left, left))
        is_beside_zero = (left == 0) | (right == 0)
        for i in range(len(left)):
            has_side = 0 < self.side <= i
            terms, value, other = np.zeros_like(weights), interpolated[i], None
            terms[0] = curve[i]
            if self.looks_up:
                terms[1] = (
                    fused(-weights[2], above[i - self.side], above[i]) if has_side else above[i]
                )
                value = fused(weights[1], terms[1], value)
            if has_side:
                terms[2] = beside[i - self.side]
                value = fused(weights[2], terms[2], value)
            residual = np.where(symbols[i] <= ZERO, 0, symbols[i]).astype(real)
            if self.has_labels:
                up = above[i] if self.looks_up else terms[2] if has_side else left[i]
                has_both = self.looks_up and self.side > 0
                value, other = vote(left[i], right[i], up, terms[2] if has_side else up, has_both)
                nearest = np.where(value > self.header.scaled_limits[0], real(-1), real(1))
                other = np.where(other == value, nearest, other - value)
                exchanged = residual == other, residual == 1
                residual = np.select(exchanged, (np.ones_like(other), other), residual)

            is_zero = is_beside_zero[i] & (np.abs(value) < steps[i] / real(2))
            is_zero |= np.abs(value) > limits[i]
            expected = np.clip(np.where(is_zero, real(0), value), *self.header.scaled_limits)
            if self.header.rounds_alone:
                expected = rounded(expected / steps[i]) * steps[i]
            value = np.clip(fused(residual, steps[i], expected), *self.header.scaled_limits)
            values[i] = np.where(symbols[i] == ZERO, real(0), value)
            beside[i] = values[i] if self.has_labels else values[i] - interpolated[i]
            gradients = fused(values[i] - expected, terms, gradients)
            self.energies = fused(terms, terms, self.energies)
        self.above = beside
        if not self.has_labels:
            self.learn(gradients, exists)
        return values

    def learn(self, gradients: Array, exists: Array) -> None:
        real = self.header.real
        inverter = np.int32(0x7F000000) if real is np.float32 else np.int64(0x7FE0000000000000)
        rates = (inverter - self.energies.view(inverter.dtype)).view(real)
        largest = np.array([1.0625, 1, 1], real)[:, None, None, None]
        learned = np.clip(fused(gradients, rates, self.weights), real(0), largest)
        np.copyto(self.weights, learned, where=exists)
