"""Assembles an xarray.Dataset from the steps of one grid."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import xarray

from ._description import (
    CELLS,
    FIELD,
    POINTS,
    Description,
    arrays_of,
    cells_of,
    points_of,
    shown_axes,
)
from ._geometry import positions_in
from ._index import whole
from ._layers import (
    Blanking,
    Layer,
    PaddedLayer,
    StoredLayer,
    StoredPositions,
    blanking_among,
    can_be_blanked,
)
from ._lazy import Stack
from ._nodes import blaming, numbers, readable, text
from ._steps import Step, type_of

# xarray holds the coordinates of a dimension in memory, which a vast sparse grid cannot afford.
_LONGEST_INDEX = 1 << 20
_SUFFIXES = {POINTS: "_point", CELLS: "_cell", FIELD: "_field"}
_PADDINGS: dict[str, float | str] = {"f": np.nan, "O": ""}


@dataclass
class _History:
    """One array in all the steps that have it."""

    kind: str
    name: str
    arrays: dict[int, Description] = field(default_factory=dict)
    blanking: dict[int, tuple[Blanking, ...]] = field(default_factory=dict)

    @property
    def first(self) -> Description:
        return next(iter(self.arrays.values()))

    def common(self, label: str) -> Any:
        """Returns a label if it is the same in all steps."""
        found = {array.labels.get(label) for array in self.arrays.values()}
        return found.pop() if len(found) == 1 else None


class Assembly:
    def __init__(self, manager: Any, steps: list[Step], is_series: bool) -> None:
        self._manager, self._steps = manager, steps
        self._time = "time" if is_series else None
        self._points = _common_points(steps)
        self._histories = _histories_in(steps)
        self._coordinates: dict[str, Any] = {}
        self._dimensions: dict[str, list[str | None]] = {}
        self._taken: set[str] = set()

    def dataset(self, mask_and_scale: bool | Mapping[str, bool]) -> xarray.Dataset:
        """Leaves the times as numbers."""
        if self._steps[0].time is not None:
            times = [step.time for step in self._steps]
            notes = {key: self._take_note(f"time_{key}") for key in ("units", "calendar")}
            known = {key: note for key, note in notes.items() if note}
            self._coordinates["time"] = (
                ("time", times, known) if self._time else ((), times[0], known)
            )
        if 0 not in self._points:
            self._add_positions(POINTS)
        if any(history.kind == CELLS for history in self._histories):
            self._add_positions(CELLS)
        self._taken = {
            *self._coordinates,
            *filter(None, itertools.chain(*self._dimensions.values())),
        }

        units = {
            history.name: self._take_note(f"{history.name}_units")
            for history in self._histories[:]
            if history.kind != FIELD and not history.common("Units")
        }
        variables = {}
        for name, history in zip(self._unique_names(), self._histories, strict=True):
            masks = (
                mask_and_scale.get(name, True)
                if isinstance(mask_and_scale, Mapping)
                else mask_and_scale
            )
            variables[name] = self._variable(name, history, masks, units.get(history.name))
        return xarray.Dataset(variables, self._coordinates, self._attributes())

    def _take_note(self, name: str) -> str | None:
        """Removes a text that ParaView's NetCDF reader left in the field data, and returns it."""
        for history in self._histories:
            first = history.first
            if (history.kind, history.name) == (FIELD, name) and first.is_one_text:
                file = self._steps[0].grid.file
                notes = {
                    tuple(array.open(file).read(whole(array.shape)).flat)
                    for array in history.arrays.values()
                }
                if len(notes) == 1:
                    self._histories.remove(history)
                    return str(notes.pop()[0])
        return None

    def _add_positions(self, kind: str) -> None:
        steps = positions_in(self._steps, kind == CELLS)
        size = cells_of(self._points) if kind == CELLS else self._points
        axes = [set[int]().union(*(step[axis].axes for step in steps)) for axis in range(3)]
        is_index = (
            len(steps) == 1 and axes == [{0}, {1}, {2}] and max(self._points) <= _LONGEST_INDEX
        )
        suffix = _SUFFIXES[CELLS] if kind == CELLS else ""
        dimensions = self._dimensions[kind] = [
            letter + suffix if is_shown else None
            for letter, is_shown in zip(
                "zyx" if is_index else "kji", shown_axes(self._points), strict=True
            )
        ]
        for axis, letter in enumerate("zyx"):
            layers = [step[axis] for step in steps]
            stored = [layer.array for layer in layers if isinstance(layer, StoredPositions)]
            types = {array.dtype for array in stored}
            units = stored[0].labels.get("Units") if stored else None
            self._coordinates[letter + suffix] = Stack(
                self._manager,
                layers,
                (len(steps), *(size[a] if a in axes[axis] else 1 for a in range(3)), 1),
                [
                    self._time if len(steps) > 1 else None,
                    *(dimensions[a] if a in axes[axis] else None for a in range(3)),
                    None,
                ],
                np.result_type(*types) if types and kind == POINTS else np.dtype(float),
            ).variable({"units": readable(units)} if units else {}, {})

    def _unique_names(self) -> list[str]:
        """An array keeps its name unless a coordinate or an earlier array has it."""
        kept = [
            None if history.name in self._taken else self._claim(history.name)
            for history in self._histories
        ]
        return [
            name or self._claim(history.name + _SUFFIXES[history.kind])
            for name, history in zip(kept, self._histories, strict=True)
        ]

    def _claim(self, wanted: str) -> str:
        numbered = (f"{wanted}_{count}" for count in itertools.count(2))
        name = next(name for name in itertools.chain([wanted], numbered) if name not in self._taken)
        self._taken.add(name)
        return name

    def _variable(
        self, name: str, history: _History, masks: bool, units: str | None
    ) -> xarray.Variable:
        arrays = list(history.arrays.values())
        shape = max(array.shape for array in arrays)
        dtype = np.result_type(*{array.dtype for array in arrays})
        fills = sorted({fill for array in arrays for fill in array.fills})
        has_gaps = len(arrays) < len(self._steps) or any(array.shape != shape for array in arrays)
        if masks and dtype.kind != "O" and (fills or has_gaps or any(history.blanking.values())):
            dtype = np.result_type(dtype, np.float32)

        layers: list[Layer] = []
        padding = _PADDINGS.get(dtype.kind)
        for step in range(len(self._steps)):
            array, layer = history.arrays.get(step), None
            if array:
                layer = (
                    StoredLayer(array, array.fills, history.blanking[step])
                    if masks
                    else StoredLayer(array)
                )
            layers.append(layer if layer and not has_gaps else PaddedLayer(layer, padding, step))

        if history.kind == FIELD:
            spatial = [None, None, self._claim(f"{name}_tuple") if shape[2] != 1 else None]
        else:
            spatial = self._dimensions[history.kind]
        dimensions = [self._time, *spatial, self._components(name, history)]

        attributes = _attributes_of(name, history, units)
        if fills and not masks:
            attributes["missing_value"] = np.array(fills, dtype)
        encoding = {}
        if sides := history.first.open(self._steps[0].grid.file).chunks:
            encoding["preferred_chunks"] = {
                key: side for key, side in zip(dimensions, (1, *sides), strict=True) if key
            }
        stack = Stack(self._manager, layers, (len(layers), *shape), dimensions, dtype)
        return stack.variable(attributes, encoding)

    def _components(self, name: str, history: _History) -> str | None:
        count = history.first.shape[3]
        dimension = self._claim(f"{name}_component") if count > 1 else None
        if dimension and any(key.startswith("ComponentName") for key in history.first.labels):
            labels = [history.common(f"ComponentName{n}") or str(n) for n in range(count)]
            self._coordinates[dimension] = (dimension, [readable(label) for label in labels])
        return dimension

    def _attributes(self) -> dict[str, Any]:
        grid = self._steps[0].grid
        with blaming(grid):
            found = {"Type": type_of(grid), "WholeExtent": numbers(grid, "WholeExtent", 6)}
            return found | ({"Name": readable(text(grid, "Name"))} if "Name" in grid.attrs else {})


def _attributes_of(name: str, history: _History, noted_units: str | None) -> dict[str, Any]:
    texts = {
        "long_name": history.name
        if history.name != name
        else history.common("ComponentName0")
        if history.first.shape[3] == 1
        else None,
        "units": history.common("Units") or noted_units,
        "Settings": history.common("Settings"),
    }
    attributes: dict[str, Any] = {key: readable(value) for key, value in texts.items() if value}
    if all("PromisedBound" in array.labels for array in history.arrays.values()):
        attributes["PromisedBound"] = max(
            float(array.labels["PromisedBound"]) for array in history.arrays.values()
        )
    return attributes


def _common_points(steps: list[Step]) -> tuple[int, ...]:
    kinds = []
    for step in steps:
        with blaming(step.grid):
            kinds.append((type_of(step.grid), numbers(step.grid, "WholeExtent", 6)))
        if kinds[-1] != kinds[0]:
            raise ValueError(
                f"'{step.grid.file.filename}': this grid changes its type or extent, so open one "
                f"step at a time, as with group={step.grid.name[1:]!r}"
            )
    return points_of(steps[0].grid)


def _histories_in(steps: list[Step]) -> list[_History]:
    """Has the field data of the composites around the grid, too."""
    found: dict[tuple[Any, ...], _History] = {}
    for place, step in enumerate(steps):
        owners = [(step.grid, POINTS), (step.grid, CELLS)]
        owners += [(dataset, FIELD) for dataset in reversed(step.datasets)]
        for owner, (dataset, kind) in enumerate(owners):
            arrays = arrays_of(dataset, kind)
            blanking = blanking_among(arrays, kind)
            for link, array in arrays.items():
                # Values that cannot share an axis or a unit make separate variables.
                key = (
                    owner,
                    link,
                    array.shape[3],
                    array.dtype == object,
                    array.labels.get("Units"),
                )
                history = found.setdefault(key, _History(kind, readable(array.name or link)))
                history.arrays[place] = array
                history.blanking[place] = blanking if can_be_blanked(array) else ()
    return [found[key] for key in sorted(found, key=lambda key: key[0])]
