"""Access to the groups, datasets and attributes of a file.

h5py's get() is avoided, because it answers for a damaged object as it does for an absent one.
"""

import contextlib
from collections.abc import Iterator
from typing import Any, TypeAlias

import h5py

Node: TypeAlias = Any
"""A group or a dataset of h5py."""


class FormatError(OSError):
    """A file is damaged, is no .vkh5 file, or needs a later release."""


@contextlib.contextmanager
def blaming(node: Node) -> Iterator[None]:
    """Names the file and the node in the errors of h5py, of the decoders and of the checks."""
    try:
        yield
    except FormatError:
        raise
    except (KeyError, OSError, RuntimeError, ValueError) as error:
        if not node:
            raise ValueError("the array's file has been closed") from None
        cause = error.args[0] if isinstance(error, KeyError) else error
        raise FormatError(
            f"'{node.file.filename}': '{readable(path_of(node))}' cannot be read: {cause}"
        ) from error


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise ValueError(otherwise)


def as_text(name: str | bytes) -> str:
    """Keeps the bytes that are not UTF-8, so that the text can still name a link."""
    return name if isinstance(name, str) else name.decode(errors="surrogateescape")


def as_bytes(name: str) -> bytes:
    return name.encode(errors="surrogateescape")


def readable(name: str) -> str:
    return as_bytes(name).decode(errors="backslashreplace")


def path_of(node: Node) -> str:
    return as_text(node.name)


def links_in(group: Node) -> list[str]:
    return [as_text(link) for link in group]


def has(group: Node, link: str) -> bool:
    return bool(group.id.links.exists(as_bytes(link)))


def child(group: Node, link: str | int) -> Node:
    return group[as_bytes(str(link))]


def text(node: Node, key: str) -> str:
    """Returns an attribute, or an empty text if it is absent."""
    return as_text(node.attrs[key]) if key in node.attrs else ""


def numbers(node: Node, key: str, count: int | None = None) -> list[Any]:
    found: list[Any] = node.attrs[key].ravel().tolist()
    require(count in (None, len(found)), f"its attribute {key} does not have {count} numbers")
    return found


def number(node: Node, key: str) -> Any:
    return numbers(node, key, 1)[0]


def true_key(dataset: Node, key: str) -> str:
    """The root has some attributes as VTKHDF's reader needs them, and its own beside those."""
    return f"True{key}" if f"True{key}" in dataset.attrs else key


def encoding_of(node: Node) -> str:
    """Returns the form of a group, or an empty text for a dataset."""
    return text(node, "Encoding") if isinstance(node, h5py.Group) else ""
