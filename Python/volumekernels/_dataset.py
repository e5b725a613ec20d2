"""Assembles an xarray.Dataset from the steps of one grid."""

import itertools
from collections.abc import Mapping
from typing import Any

import xarray

from ._description import CELLS, FIELD, POINTS, extent_of
from ._geometry import coordinates_of, require_same_extent
from ._history import History, histories_in
from ._index import whole
from ._lazy import Stack
from ._nodes import blaming, readable, text
from ._steps import Step, type_of

_SUFFIXES = {POINTS: "_point", CELLS: "_cell", FIELD: "_field"}


class Assembly:
    def __init__(self, manager: Any, steps: list[Step], is_series: bool) -> None:
        require_same_extent(steps)
        self._manager, self._steps, self._file = manager, steps, steps[0].grid.file
        self._time = "time" if is_series else None
        self._histories = histories_in(steps)
        self._fields = {each.name: each for each in reversed(self._histories) if each.kind == FIELD}
        self._notes: set[History] = set()

        self._coordinates = self._times()
        self._dimensions: dict[str, list[str | None]] = {}
        for kind in (POINTS, CELLS):
            if kind == POINTS or any(history.kind == kind for history in self._histories):
                self._dimensions[kind], positions = coordinates_of(manager, steps, kind == CELLS)
                self._coordinates |= positions
        self._taken = {*self._coordinates, *itertools.chain(*self._dimensions.values())}

    def dataset(self, mask_and_scale: bool | Mapping[str, bool]) -> xarray.Dataset:
        """Leaves the times as numbers."""
        units = {
            history: self._note(f"{history.name}_units")
            for history in self._histories
            if history.kind != FIELD and not history.label("Units")
        }
        for name, coordinate in self._coordinates.items():
            if name != "time" and (note := self._note(f"{name[0]}_units")):
                coordinate.attrs.setdefault("units", note)
        variables = {}
        for name, history in self._named().items():
            masks = (
                mask_and_scale.get(name, True)
                if isinstance(mask_and_scale, Mapping)
                else mask_and_scale
            )
            variables[name] = self._variable(name, history, masks)
            if units.get(history):
                variables[name].attrs["units"] = units[history]
        return xarray.Dataset(variables, self._coordinates, self._attributes())

    def _times(self) -> dict[str, Any]:
        times = [step.time for step in self._steps]
        if times[0] is None:
            return {}
        notes = {key: note for key in ("units", "calendar") if (note := self._note(f"time_{key}"))}
        return {"time": ("time", times, notes) if self._time else ((), times[0], notes)}

    def _note(self, name: str) -> str:
        """Returns a text that a reader of NetCDF left in the field data. It then makes no
        variable, unless it changes in time."""
        history = self._fields.get(name)
        if not history or not all(array.is_one_text for array in history.arrays.values()):
            return ""
        distinct = {array.identity: array for array in history.arrays.values()}.values()
        texts = {array.open(self._file).read(whole(array.shape)).item() for array in distinct}
        if len(texts) > 1:
            return ""
        self._notes.add(history)
        return str(texts.pop())

    def _named(self) -> dict[str, History]:
        """An array keeps its name unless a coordinate or an earlier array has it."""
        histories = [history for history in self._histories if history not in self._notes]
        kept = {each: self._claim(each.name) for each in histories if each.name not in self._taken}
        return {
            kept.get(each) or self._claim(each.name + _SUFFIXES[each.kind]): each
            for each in histories
        }

    def _claim(self, wanted: str) -> str:
        numbered = (f"{wanted}_{count}" for count in itertools.count(2))
        name = next(name for name in itertools.chain([wanted], numbered) if name not in self._taken)
        self._taken.add(name)
        return name

    def _variable(self, name: str, history: History, masks: bool) -> xarray.Variable:
        if history.kind == FIELD:
            spatial = [None, None, self._claim(f"{name}_tuple") if history.shape[2] != 1 else None]
        else:
            spatial = self._dimensions[history.kind]
        dimensions = [self._time, *spatial, self._components(name, history)]
        lengths = (len(self._steps), *history.shape)
        stack = Stack(
            self._manager, history.layers(masks), lengths, dimensions, history.dtype(masks)
        )
        variable = stack.variable(history.attributes(masks))
        if name != history.name:
            variable.attrs["long_name"] = history.name
        if sides := history.first.open(self._file).chunks:
            pairs = zip(dimensions, (1, *sides), strict=True)
            variable.encoding["preferred_chunks"] = {key: side for key, side in pairs if key}
        return variable

    def _components(self, name: str, history: History) -> str | None:
        if history.shape[3] == 1:
            return None
        dimension = self._claim(f"{name}_component")
        if any(key.startswith("ComponentName") for key in history.first.labels):
            labels = [history.label(f"ComponentName{n}") or str(n) for n in range(history.shape[3])]
            self._coordinates[dimension] = (dimension, labels)
        return dimension

    def _attributes(self) -> dict[str, Any]:
        grid = self._steps[0].grid
        with blaming(grid):
            found = {"Type": type_of(grid), "WholeExtent": extent_of(grid)}
            return found | ({"Name": readable(text(grid, "Name"))} if "Name" in grid.attrs else {})
