"""JSON, structs and arrays. An object is judged as a table, and each of its keys as a column."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from pydantic_core import from_json

from thoth_pipeline.model.profile import ColumnStatistics, ValueCount
from thoth_pipeline.model.structure import Column, Table
from thoth_pipeline.privacy.detection.candidate import HARMLESS
from thoth_pipeline.privacy.detection.columns import judge
from thoth_pipeline.privacy.detection.identifying import by_phrase
from thoth_pipeline.privacy.detection.key_values import personal_by_key
from thoth_pipeline.privacy.detection.subjects import Subject
from thoth_pipeline.privacy.detection.tables import judge_table
from thoth_pipeline.privacy.detection.value_shapes import strays
from thoth_pipeline.privacy.detection.vocabulary import WORDS, is_listed, mentions

Path = tuple[str, ...]
"""The keys that lead to a field. Positions in arrays are left out."""
ANY_KEY = "*"
JUDGED_VALUES = 40
LONGEST_ARRAY = 100_000
"""Characters that are judged."""
_OPENS = re.compile(r"\s*[{\[]")
# <email>, email="", "email"=>"", "email": and PHP's s:5:"email";
_KEY = re.compile(r"""<(?:\w+:)?([^\W\d][\w.-]*)|\b([^\W\d][\w-]*)(?:["']?\s*[=:]|";)""")
_VALUE_LIKE = re.compile(r"^[\d\W]+$|\d{3}|@|^[A-Z][a-z]+ [A-Z][a-z]+$")
_STRUCTURED = re.compile(r'\s*(?:[{\[]|<[?a-zA-Z]|"[^"]*"=>|[aO]:\d+:|---)')


def parsed(cell: Any) -> Any:
    """The object or array that a cell holds, or else None."""
    if isinstance(cell, dict | list):
        return cell
    if isinstance(cell, str) and _OPENS.match(cell):
        with suppress(ValueError):
            return from_json(cell)
    return None


def items(cell: Any) -> Any:
    """Of an array, which PostgreSQL writes as `{tea,"green tea"}`."""
    if (found := parsed(cell)) is not None or not isinstance(cell, str):
        return found
    rows = csv.reader(
        [cell.strip("{}").replace("\n", " ").replace("\r", " ")[:LONGEST_ARRAY]], escapechar="\\"
    )
    return [parsed(item) or item for item in next(rows)]


def may_be_document(cell: Any) -> bool:
    return bool(_STRUCTURED.match(cell)) if isinstance(cell, str) else isinstance(cell, dict | list)


def names_personal_keys(text: str) -> bool:
    """For documents that are not taken apart, such as XML in a column of text."""
    keys = _KEY.findall(text) if _STRUCTURED.match(text) else ()
    return any(by_phrase(tag or key) for tag, key in keys)


def leaves(document: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    if isinstance(document, dict):
        for key, value in document.items():
            yield from leaves(value, (*path, str(key)))
    elif isinstance(document, list | tuple):
        for item in document:
            yield from leaves(item, path)
    elif document is not None:
        yield path, document


def personal_paths(
    table: Table, column: str, fields: Iterable[tuple[Path, Any]], *, by_spread: bool
) -> dict[Path, str]:
    """With their kinds. `by_spread` also applies the rules that need many rows."""
    objects: dict[Path, dict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for path, value in fields:
        whole = column, *path
        objects[whole[:-1]][whole[-1]].append(value)
    found = {}
    for parent, members in objects.items():
        # `customer` in {"customer": {"name": ...}} says whose name it is, and `payload` does not.
        owner = parent[-1] if parent and not mentions(parent[-1], WORDS["containers"]) else ""
        judged = _judge_object(owner or table.name, members, by_spread)
        # All of {"address": {...}} is personal, but for its city and the like.
        inherited = next(filter(None, map(by_phrase, parent[1:])), None)
        for key in members:
            if kind := judged.get(key) or (not mentions(key, HARMLESS) and inherited):
                found[(*parent, key)[1:]] = kind
    return found


def storable(paths: Iterable[Path], documents: Sequence[Any], native_type: str) -> tuple[Path, ...]:
    """A key may be a value itself, as in {"ada": {...}}. One that is rare is not stored."""
    counts = Counter(k for each in documents for k in {k for p, _ in leaves(each) for k in p})

    declared = set(re.findall(r"\w+", native_type))  # the fields of a struct

    def kept(key: str) -> str:
        is_common = counts[key] > 1 or is_listed(key) or by_phrase(key) or key in declared
        return key if is_common and not strays([key]) else ANY_KEY

    return tuple(sorted({tuple(map(kept, path)) for path in paths}))


def keys_that_are_values(table: Table, counts: Mapping[str, int], common: float) -> set[str]:
    """Of one object's keys, each with the number of documents that have it.

    All of them, if most are rare or they look like names or ids. Else those that look so.
    """
    keys = list(counts)
    rare = sum(count for count in counts.values() if count < common)
    odd = {*strays(keys), *filter(_VALUE_LIKE.search, keys)}
    is_map = 2 * rare > sum(counts.values()) or 2 * len(odd) > len(keys)
    return set(keys) if is_map or judge(table, _column("entry", keys), keys).personal else odd


def leads_to(path: Path, listed: Path) -> bool:
    """Whether the field at `path` is the listed one, holds it, or is a part of it."""
    pairs = zip(path, listed, strict=False)
    return all(theirs == ANY_KEY or ours.casefold() == theirs.casefold() for ours, theirs in pairs)


def is_within(path: Path, listed: Iterable[Path]) -> bool:
    """Whether the field at `path` is one of those listed, or a part of one."""
    return any(len(each) <= len(path) and leads_to(path, each) for each in listed)


def _judge_object(name: str, members: Mapping[str, list[Any]], by_spread: bool) -> dict[str, str]:
    table = Table(name=name, columns=tuple(_column(key, held) for key, held in members.items()))
    counted = {key: Counter(map(str, held)) for key, held in members.items()}
    statistics = {}
    for column in table.columns:
        counts = counted[column.name]
        tops = counts.most_common(JUDGED_VALUES)
        values = tuple(value for value, _ in tops)
        verdict = judge(table, column, values)
        statistics[column.name] = ColumnStatistics(
            row_count=counts.total(),
            distinct_count=len(counts),
            sample_values=values,
            top_values=(ValueCount(*tops[0]),),
            personal=verdict.personal or personal_by_key(table, column, lambda c: counted[c.name]),
            free_text=verdict.free_text,
        )
    kinds = {key: each.personal for key, each in statistics.items()}
    if by_spread:
        kinds |= {k: f.personal for k, f in judge_table(Subject(table, statistics, {})).items()}
    return {key: kind for key, kind in kinds.items() if kind}


def _column(key: str, values: Sequence[Any]) -> Column:
    if all(isinstance(value, bool) for value in values):
        return Column(name=key, native_type="", normalized_type="", dimension_type="boolean")
    is_text = any(isinstance(value, str | bytes) for value in values)
    kind = "string" if is_text else "time" if hasattr(values[0], "year") else "number"
    return Column(name=key, native_type="", normalized_type="", dimension_type=kind)
