"""Follows each array of a grid through the time steps."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ._description import CELLS, FIELD, POINTS, Description, arrays_of
from ._index import Shape
from ._layers import Blanking, Layer, PaddedLayer, StoredLayer, blanking_among, can_be_blanked
from ._nodes import readable
from ._steps import Step

_PADDINGS: dict[str, float | str] = {"f": np.nan, "O": ""}


@dataclass(eq=False)
class History:
    """One array in all the steps that have it."""

    kind: str
    name: str
    step_count: int
    arrays: dict[int, Description] = field(default_factory=dict)
    blanking: dict[int, tuple[Blanking, ...]] = field(default_factory=dict)

    @property
    def first(self) -> Description:
        return next(iter(self.arrays.values()))

    @cached_property
    def shape(self) -> Shape:
        """Only field arrays can change their length."""
        return max(array.shape for array in self.arrays.values())

    @cached_property
    def fills(self) -> list[Any]:
        return sorted({fill for array in self.arrays.values() for fill in array.fills})

    @cached_property
    def has_gaps(self) -> bool:
        return sum(array.shape == self.shape for array in self.arrays.values()) < self.step_count

    def label(self, key: str) -> str:
        """Returns a text if it is the same in all steps."""
        found = {array.labels.get(key, "") for array in self.arrays.values()}
        return readable(found.pop()) if len(found) == 1 else ""

    def dtype(self, masks: bool) -> np.dtype[Any]:
        stored = np.result_type(*{array.dtype for array in self.arrays.values()})
        may_miss = self.fills or self.has_gaps or any(self.blanking.values())
        return np.result_type(stored, np.float32) if masks and may_miss else stored

    def layers(self, masks: bool) -> list[Layer]:
        stored = {
            step: StoredLayer(array, array.fills, self.blanking[step])
            if masks
            else StoredLayer(array)
            for step, array in self.arrays.items()
        }
        if not self.has_gaps:
            return list(stored.values())
        padding = _PADDINGS.get(self.dtype(masks).kind)
        return [PaddedLayer(stored.get(step), padding, step) for step in range(self.step_count)]

    def attributes(self, masks: bool) -> dict[str, Any]:
        texts = {"units": self.label("Units"), "Settings": self.label("Settings")}
        found: dict[str, Any] = {key: text for key, text in texts.items() if text}
        labels = [array.labels for array in self.arrays.values()]
        if all("PromisedBound" in each for each in labels):
            found["PromisedBound"] = max(each["PromisedBound"] for each in labels)
        if self.fills and not masks:
            found["missing_value"] = np.array(self.fills, self.dtype(masks))
        return found


def histories_in(steps: list[Step]) -> list[History]:
    """Has the field data of the composites around the grid, too."""
    found: dict[tuple[Any, ...], History] = {}
    for place, step in enumerate(steps):
        owners = [(step.grid, POINTS), (step.grid, CELLS)]
        owners += [(dataset, FIELD) for dataset in reversed(step.datasets)]
        for owner, (dataset, kind) in enumerate(owners):
            arrays = arrays_of(dataset, kind)
            blanking = blanking_among(arrays, kind)
            for link, array in arrays.items():
                # Values that cannot share an axis, a type or a unit make separate variables.
                sort = (array.shape[3], array.dtype.kind == "O", array.labels.get("Units"))
                new = History(kind, readable(array.name or link), len(steps))
                history = found.setdefault((owner, link, sort), new)
                history.arrays[place] = array
                history.blanking[place] = blanking if can_be_blanked(array) else ()
    return [found[key] for key in sorted(found, key=lambda key: key[0])]
