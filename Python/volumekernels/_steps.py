"""Finds the grid that a user means, in each time step of a file."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from ._nodes import (
    Node,
    as_text,
    blaming,
    child,
    has,
    links_in,
    number,
    readable,
    require,
    text,
    true_key,
)

_GRID_TYPES = ("ImageData", "StructuredPoints", "UniformGrid", "RectilinearGrid", "StructuredGrid")
_DEEPEST_NESTING = 64
_MOST_LISTED = 20


@dataclass
class Step:
    time: float | None
    datasets: list[Node]
    """The step's root, the composites within that lead to the grid, and the grid."""

    @property
    def grid(self) -> Node:
        return self.datasets[-1]


def type_of(dataset: Node) -> str:
    return text(dataset, true_key(dataset, "Type"))


def steps_of(file: Node, group: str | None) -> tuple[list[Step], bool]:
    """Returns the steps, and whether they are those of a series rather than a lone one."""
    wanted = (group or "").strip("/")
    with blaming(file):
        if is_series := has(file, "Steps"):
            count = number(child(file, "VTKHDF/Steps"), "NSteps")
            require(count > 0, "it is a series without steps")
            roots = {str(step): child(file, f"Steps/{step}") for step in range(count)}
        else:
            roots = {"": child(file, "VTKHDF")}
    first, _, rest = wanted.partition("/")
    if first == "VTKHDF":
        wanted = rest
    elif first == "Steps" and is_series:
        step, _, wanted = rest.partition("/")
        if step not in roots:
            raise ValueError(f"'{file.filename}' has the groups 'Steps/0' to 'Steps/{count - 1}'")
        roots, is_series = {step: roots[step]}, False
    return [_step_in(root, wanted, is_series) for root in roots.values()], is_series


def _step_in(root: Node, wanted: str, is_series: bool) -> Step:
    with blaming(root):
        time = number(root, "Time") if is_series or "Time" in root.attrs else None
        found = _at_path(root, wanted) or _named(root, wanted)
        if found:
            return Step(time, found)
        grids = [
            repr(path) + (f" ({readable(name)})" if name else "")
            for path, name, _ in itertools.islice(_grids_in([root], ""), _MOST_LISTED + 1)
        ]
    where = f"'{root.file.filename}'" + (f" at {as_text(root.name)[1:]}" if is_series else "")
    problem = f"has no single grid {wanted!r}" if wanted else f"holds a {type_of(root)}"
    if type_of(root) in _GRID_TYPES:
        raise ValueError(f"{where} {problem}. It holds one grid, so leave out group=")
    grids[_MOST_LISTED:] = ["and more"] * (len(grids) > _MOST_LISTED)
    choice = f"Choose a grid with group=: {', '.join(grids)}" if grids else "It has no grids"
    raise ValueError(f"{where} {problem}. {choice}")


def _at_path(root: Node, path: str) -> list[Node]:
    nodes = [root]
    for link in path.split("/") if path else ():
        if type_of(nodes[-1]) in _GRID_TYPES or not has(nodes[-1], link):
            return []
        nodes.append(child(nodes[-1], link))
    if type_of(nodes[-1]) == "SparseBoxes":
        nodes.append(child(nodes[-1], "Volume"))
    return [node for node in nodes if type_of(node)] if type_of(nodes[-1]) in _GRID_TYPES else []


def _named(root: Node, name: str) -> list[Node]:
    found = [nodes for _, own, nodes in _grids_in([root], "") if own == name] if name else []
    return found[0] if len(found) == 1 else []


def _grids_in(
    nodes: list[Node], path: str, name: str = ""
) -> Iterator[tuple[str, str, list[Node]]]:
    """Yields each grid's path, the nearest name on the way to it, and the datasets on that way."""
    require(len(nodes) <= _DEEPEST_NESTING + 1, "its blocks are nested too deeply")
    dataset = nodes[-1]
    name = text(dataset, "Name") or name
    if type_of(dataset) in _GRID_TYPES:
        yield path.lstrip("/"), name, nodes
        return
    folders = ["Blocks"] if has(dataset, "Blocks") else []
    if has(dataset, "Levels"):
        folders += [f"Levels/{level}" for level in links_in(child(dataset, "Levels"))]
    links = [f"{folder}/{n}" for folder in folders for n in range(len(child(dataset, folder)))]
    for link in ["Volume"] if has(dataset, "Volume") else links:
        yield from _grids_in([*nodes, child(dataset, link)], f"{path}/{link}", name)
