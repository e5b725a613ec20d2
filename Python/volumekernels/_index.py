"""Selections of an array's values. A selection has rising indices for each axis."""

import operator
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Indices: TypeAlias = NDArray[np.int64]
Axis: TypeAlias = range | Indices
Selection: TypeAlias = tuple[Axis, ...]
Shape: TypeAlias = tuple[int, ...]


def whole(shape: Shape) -> Selection:
    return tuple(map(range, shape))


def shape_of(selection: Selection) -> Shape:
    return tuple(map(len, selection))


def listed(axis: Axis) -> Indices:
    return np.arange(axis.start, axis.stop, axis.step) if isinstance(axis, range) else axis


def moved(axis: Axis, by: int) -> Axis:
    if isinstance(axis, range):
        return range(axis.start + by, axis.stop + by, axis.step)
    return axis + by


def count_below(axis: Axis, limits: Indices) -> Indices:
    if isinstance(axis, range):
        return np.clip(-((axis.start - limits) // axis.step), 0, len(axis))
    return np.searchsorted(axis, limits)


def places_between(axis: Axis, first: int, end: int) -> slice:
    """Returns where the axis has the indices from `first` to before `end`."""
    return slice(bisect_left(axis, first), bisect_left(axis, end))


def cut(axis: Axis, side: int) -> Iterator[tuple[int, slice, Axis]]:
    """Yields each chunk that the axis touches: its number, its places, and the indices in it."""
    place = 0
    while place < len(axis):
        chunk = int(axis[place]) // side
        places = places_between(axis, chunk * side, (chunk + 1) * side)
        yield chunk, places, moved(axis[places], -chunk * side)
        place = places.stop


def take(values: NDArray[Any], selection: Selection) -> NDArray[Any]:
    """Returns a view, if all axes are ranges."""
    values = values[
        tuple(
            slice(axis.start, axis.stop, axis.step) if isinstance(axis, range) else slice(None)
            for axis in selection
        )
    ]
    for number, axis in enumerate(selection):
        if not isinstance(axis, range):
            values = values[(slice(None),) * number + (axis,)]
    return values


def indexed(
    key: Any, shape: Shape, shown: Sequence[bool], read: Callable[[Selection], NDArray[Any]]
) -> NDArray[Any]:
    """Applies an index to an array whose axes of length one may be hidden from the user. Each
    list selects on its own axis. `read` gives the values of a selection on all axes."""
    items = iter(_one_for_each_axis(key, sum(shown)))
    parsed = [
        _parse(next(items) if is_shown else 0, length)
        for length, is_shown in zip(shape, shown, strict=True)
    ]
    values = read(tuple(axis for axis, _ in parsed))
    for number, (_, order) in reversed(list(enumerate(parsed))):
        values = values[(slice(None),) * number + (order, ...)]
    return values


def _one_for_each_axis(key: Any, count: int) -> list[Any]:
    items = list(key) if isinstance(key, tuple) else [key]
    gap = next((place for place, item in enumerate(items) if item is Ellipsis), len(items))
    del items[gap : gap + 1]
    if len(items) > count:
        raise IndexError(f"the array has {count} axes, but the index has {len(items)}")
    return items[:gap] + [slice(None)] * (count - len(items)) + items[gap:]


def _parse(item: Any, length: int) -> tuple[Axis, int | slice | Indices]:
    """Returns rising indices, and the index that turns their values into the wanted ones."""
    if isinstance(item, slice):
        axis = range(length)[item]
        order = slice(None, None, 1 if axis.step > 0 else -1)
        return axis[order], order
    indices = np.asarray(item)
    if indices.dtype == bool and indices.shape == (length,):
        return np.flatnonzero(indices), slice(None)
    if indices.ndim > 1 or (indices.dtype.kind not in "iu" and indices.size > 0):
        raise IndexError("an index must be an integer, a slice, a list or a mask of one axis")
    if indices.size > 0 and not -length <= int(indices.min()) <= int(indices.max()) < length:
        raise IndexError(f"the index {item} lies outside an axis of length {length}")
    if indices.ndim == 0:
        place = operator.index(item) % length
        return range(place, place + 1), 0
    rising, inverse = np.unique(indices.astype(np.int64) % max(length, 1), return_inverse=True)
    return rising, slice(None) if np.array_equal(rising, indices) else inverse
