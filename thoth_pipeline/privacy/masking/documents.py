"""Masking inside a cell that holds JSON, a struct or an array."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from thoth_pipeline.model.structure import Table
from thoth_pipeline.privacy.detection import markup
from thoth_pipeline.privacy.detection.documents import (
    Path,
    is_within,
    leads_to,
    leaves,
    may_be_document,
    names_personal_keys,
    parsed,
    personal_paths,
)
from thoth_pipeline.privacy.detection.value_shapes import strays

MASK = "[masked]"
EXACT_CHARACTERS = 16


@dataclass(frozen=True)
class Place:
    """Where in a scanned column a result's cells come from."""

    table: str = ""
    column: str = ""
    path: Path = ()
    personal: tuple[Path, ...] = ()
    """The paths in that column that the scan found personal, or that somebody marked so."""
    cleared: tuple[Path, ...] = ()
    """Those that somebody marked as not personal."""
    is_markup: bool = False
    """The column is of XML or hstore."""

    def holds_personal(self, below: Path = ()) -> bool:
        return any(leads_to((*self.path, *below), listed) for listed in self.personal)


def masked_fields(cells: Sequence[Any], places: Sequence[Place]) -> list[Any]:
    """Keys are also judged here, since the scan saw only some of the documents."""
    has_path = any(place.path for place in places)
    if not (has_path or any(p.personal for p in places) or any(map(may_be_document, cells))):
        return list(cells)
    is_markup = not has_path and all(place.is_markup for place in places)
    documents = list(map(markup.as_object if is_markup else parsed, cells))
    whole = [
        cell if has_path and found is None else found
        for cell, found in zip(cells, documents, strict=True)
    ]
    fields = list(leaves(whole))
    hidden = set[Path]()
    for place in places if fields else ():
        placed = (((*place.path, *path), value) for path, value in fields)
        judged = personal_paths(Table(name=place.table), place.column, placed, by_spread=False)
        hidden |= {path[len(place.path) :] for path in judged if not is_within(path, place.cleared)}
        hidden |= set(filter(place.holds_personal, {path for path, _ in fields}))
    keys = {key for path, _ in fields for key in path}
    odd = strays([*keys, *(value for _, value in fields if isinstance(value, str))])

    def masked(value: Any, path: Path) -> Any:
        if isinstance(value, dict):
            return {MASK if k in odd else k: masked(v, (*path, str(k))) for k, v in value.items()}
        if isinstance(value, list | tuple):
            return [masked(item, path) for item in value]
        is_odd = isinstance(value, str) and (value in odd or names_personal_keys(value))
        return MASK if value is not None and (path in hidden or is_odd) else value

    def shown(cell: Any, document: Any) -> Any:
        if document is None:  # text that may hold the fields in a form that cannot be taken apart
            is_unread = cell is not None and any(place.holds_personal() for place in places)
            return MASK if is_unread else masked(cell, ())
        if (result := masked(document, ())) == document:
            return cell
        if is_markup:
            return markup.rewritten(cell, lambda path, value: masked(value, path))
        if not isinstance(cell, str):
            return result
        return json.dumps(masked(json.loads(cell, parse_float=_exact), ()), ensure_ascii=False)

    return list(map(shown, cells, documents))


def _exact(number: str) -> float | str:
    """As text, if a float would lose a digit of it."""
    return float(number) if len(number) <= EXACT_CHARACTERS else number
