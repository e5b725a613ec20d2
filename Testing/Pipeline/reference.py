"""Reductions, projections and scans in NumPy. Arrays have the shape (z, y, x, component), and
`missing` is a mask of that shape. Floats are computed in float64, and integers exactly."""

import numpy as np

AXES = {"X": 2, "Y": 1, "Z": 0}


def exact(values):
    return values.astype(float if values.dtype.kind == "f" else object)


def result_type(operation, dtype):
    if operation in ("ArgMin", "ArgMax", "Any", "All"):
        return np.dtype(np.int32 if operation.startswith("Arg") else np.uint8)
    if dtype.kind == "f" or operation in ("Min", "Max"):
        return dtype
    return np.dtype(f"{dtype.kind}8" if operation in ("Sum", "Product") else float)


def ends_of(dtype):
    return (-np.inf, np.inf) if dtype.kind == "f" else (np.iinfo(dtype).min, np.iinfo(dtype).max)


def along(lengths, axis):
    return np.expand_dims(lengths, [other for other in range(4) if other != axis])


def lengths_of(coordinates, on_cells):
    """What each entry stands for, and the part of that before it."""
    widths = np.abs(np.diff(coordinates))
    if on_cells and len(widths):
        return widths, widths
    before, after = np.append(0, widths) / 2, np.append(widths, 0) / 2
    return before + after, before


def reduce(values, missing, coordinates, on_cells, bounds):
    """One dictionary per component. `coordinates` are those of z, y and x."""
    volumes = np.ones((*values.shape[:3], 1))
    for axis, places in enumerate(coordinates):
        if len(places) > 1:
            volumes = volumes * along(lengths_of(places, on_cells)[0], axis)
    rows = []
    for component in range(values.shape[3]):
        is_present = ~missing[..., component]
        present, weights = values[..., component][is_present], volumes[..., 0][is_present]
        inside = sum(bounds[0] <= value <= bounds[1] for value in present.tolist())
        row = {"Count": present.size, "Missing": is_present.size - present.size, "InRange": inside}
        row |= {"Any": inside > 0, "All": inside == present.size, "Sum": exact(present).sum()}
        if present.size:
            reals, places = present.astype(float), np.argwhere(is_present)[:, ::-1]
            row |= {"Mean": reals.mean(), "StdDev": reals.std(), "Integral": reals @ weights}
            row |= {"VolumeMean": reals @ weights / weights.sum()}
            row |= {"Min": present.min().item(), "MinIndex": places[present.argmin()]}
            row |= {"Max": present.max().item(), "MaxIndex": places[present.argmax()]}
        rows.append(row)
    return rows


def project(values, missing, axis, operation, lengths=None, bounds=None):
    """The result, which means nothing on lines without values."""
    numbers = np.where(missing, 0, exact(values))
    options = {"axis": axis, "keepdims": True}
    count = (~missing).sum(**options)
    if operation == "Sum":
        return numbers.sum(**options)
    if operation == "Mean":
        return numbers.sum(**options) / np.maximum(count, 1)
    if operation == "Integral":
        return (numbers.astype(float) * along(lengths, axis)).sum(**options)
    if operation in ("Any", "All"):
        inside = ((numbers >= bounds[0]) & (numbers <= bounds[1]) & ~missing).sum(**options)
        return inside > 0 if operation == "Any" else inside == count
    lowest, highest = ends_of(values.dtype)
    if operation.endswith("Min"):
        extreme = np.where(missing, values.dtype.type(highest), values).min(**options)
    else:
        extreme = np.where(missing, values.dtype.type(lowest), values).max(**options)
    if operation.startswith("Arg"):
        return np.expand_dims(((values == extreme) & ~missing).argmax(axis), axis)
    return extreme


def _scan_axis(numbers, missing, axis, operation, exclusive, start, extra):
    """Step by step, for all lines at once. A missing place reports the state so far."""
    state = np.full_like(numbers.take(0, axis), start)
    whole, steps = state, []
    for place in range(numbers.shape[axis]):
        value, is_missing = numbers.take(place, axis), missing.take(place, axis)
        if operation == "Integral":
            after = whole + extra[1][place] * value
            whole = np.where(is_missing, whole, whole + extra[0][place] * value)
        elif operation == "Sum Product":
            weight = extra.take(place, axis)
            after = value + np.where((weight == 0) | (state == 0), 0, weight * state)
        else:
            function = {"Sum": np.add, "Product": np.multiply, "Min": np.minimum}
            after = function.get(operation, np.maximum)(state, value)
        after = np.where(is_missing, state, after)
        steps.append(state if exclusive else after)
        state = after
    return np.stack(steps, axis)


def scan(values, missing, axis, operation, exclusive=False, reverse=False, **extras):
    """The result, which means nothing where values are missing. Integral takes `coordinates` and
    `on_cells`, and Sum Product `weights`."""
    shape = values.shape
    turn = (slice(None, None, -1 if reverse else 1),) * 3
    lines = (-1, 1, 1, shape[3]) if axis == "Flat" else shape
    numbers = values.astype(float) if operation in ("Integral", "Sum Product") else exact(values)
    numbers, missing = numbers[turn].reshape(lines), missing[turn].reshape(lines)
    lowest, highest = ends_of(values.dtype)
    start = {"Product": 1, "Min": highest, "Max": lowest}.get(operation, 0)
    long_axes = [each for each in range(3) if shape[each] > 1] or [2]
    if axis == "XYZ" and operation == "Integral" and len(long_axes) > 1:
        numbers, missing = np.where(missing, 0, numbers), np.zeros_like(missing)
    for each in long_axes if axis == "XYZ" else [AXES.get(axis, 0)]:
        extra = None
        if operation == "Integral":
            extra = lengths_of(extras["coordinates"][each][turn[0]], extras["on_cells"])
        if operation == "Sum Product":
            extra = np.broadcast_to(extras["weights"], shape)[turn].reshape(lines).astype(float)
        with np.errstate(all="ignore"):
            numbers = _scan_axis(numbers, missing, each, operation, exclusive, start, extra)
        missing = np.zeros_like(missing)
    return numbers.reshape(shape)[turn]
