"""XML and hstore, read as the nested objects that JSON would give."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any
from xml.dom.minidom import Element, Node, parseString
from xml.parsers.expat import ExpatError

TYPES = ("xml", "hstore")
DEEPEST = 50
_TEXT = r'"((?:[^"\\]|\\.)*)"'
_PAIR = re.compile(rf"{_TEXT}=>(?:{_TEXT}|NULL)")
_HSTORE = re.compile(rf"(?:{_PAIR.pattern}(?:, |\Z))+")
_NAMING = ("name", "key", "id")

Path = tuple[str, ...]


def as_object(cell: Any) -> dict[str, Any] | None:
    """None if it is neither. An element is a list, since it may be repeated."""
    root: dict[str, Any] = {}

    def note(path: Path, value: str) -> str:
        holder = root
        for key in path[:-1]:
            holder = holder.setdefault(key, [{}])[0]
        holder.setdefault(path[-1], [{}]).append(value)
        return value

    return root if rewritten(cell, note) is not None else None


def rewritten(cell: Any, change: Callable[[Path, str], str]) -> str | None:
    """With each of its values passed through `change`, or None if it is neither."""
    if not isinstance(cell, str):
        return None
    if _HSTORE.fullmatch(cell):
        return _PAIR.sub(lambda pair: _changed_pair(pair, change), cell)
    if "<!" not in cell.replace("<![CDATA[", ""):  # a comment or an entity may hold anything
        with suppress(ExpatError, ValueError):
            root = parseString(cell).documentElement
            assert root
            for path, node in list(_values(root, ())):
                node.nodeValue = change(path, node.nodeValue)
            return root.toxml()
    return None


def _changed_pair(pair: re.Match[str], change: Callable[[Path, str], str]) -> str:
    return pair[0] if pair[2] is None else f'"{pair[1]}"=>"{change((pair[1],), pair[2])}"'


def _values(element: Element, above: Path) -> Iterator[tuple[Path, Any]]:
    """Its attributes and texts. `<field name="email">` is also read as `<email>`."""
    if len(above) > DEEPEST:
        raise ValueError("too deep")
    path = (*above, element.localName or "")
    for name in element.attributes.keys():  # noqa: SIM118
        if not name.startswith("xmlns"):
            yield (*path, name.rpartition(":")[2]), element.attributes[name]
    named = next(filter(str.isidentifier, map(element.getAttribute, _NAMING)), None)
    if named and element.hasAttribute("value"):
        yield (*path, named), element.attributes["value"]
    for child in element.childNodes:
        if isinstance(child, Element):
            yield from _values(child, (*path, named) if named else path)
        elif child.nodeType == Node.PROCESSING_INSTRUCTION_NODE:
            raise ValueError("it may hold anything")
        elif (child.nodeValue or "").strip():
            yield path, child
            yield from [((*path, named), child)] if named else ()
