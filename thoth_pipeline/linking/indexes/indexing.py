"""Building the index from what the catalog knows."""

import math
import re
from array import array
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from thoth_pipeline.linking.arrays import Ragged
from thoth_pipeline.linking.indexes.index import TRAITS, Index
from thoth_pipeline.linking.text.language import CONNECTORS, IDENTIFIERS, LABELS, language_of
from thoth_pipeline.linking.text.question import LONGEST_PHRASE, phrase_key
from thoth_pipeline.linking.text.vocabulary import is_embeddable
from thoth_pipeline.model.details import ColumnDetails, TableDetails
from thoth_pipeline.model.joins import Join
from thoth_pipeline.model.names import TableRef, display_part
from thoth_pipeline.model.words import stems, words
from thoth_pipeline.project.drivers import Driver

DESCRIPTION_WORDS = 40
CATEGORY_VALUES = 30
"""A text column with no more distinct values than this is a category."""
VALUE_WORDS = 10_000
"""The commonest words of categories' values are matched by form and meaning. The rest, whole."""
DOUBTFUL_JOIN_COST = 4.0

_LEADING_NUMBER = re.compile(r"-?\d{1,18}(?:\.\d+)?")
_NO_TRAITS = dict.fromkeys(TRAITS, False)

Words = tuple[str, ...]


class _Entry(NamedTuple):
    """A table or a column."""

    display: str
    key: int
    name: Words
    text: Words
    values: Words = ()


def build_index(
    tables: Iterable[TableDetails],
    joins: Sequence[Join],
    driver: Driver,
    popularity: Mapping[TableRef, int],
) -> Index:
    builder = _Builder(driver)
    for table in tables:
        builder.add(table)
    return builder.finish([join for join in joins if join.status != "rejected"], popularity)


class _Builder:
    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        # Warehouses repeat their names and values, so each is split once.
        self._name, self._text, self._value = cache(_name), cache(_text), cache(_value)
        self._tables: dict[TableRef, int] = {}
        self._positions: list[dict[str, int]] = []
        self._areas: dict[str, int] = {}
        self._table_areas: list[int] = []
        self._table_rows: list[_Entry] = []
        self._column_rows: list[_Entry] = []
        self._traits = bytearray()
        self._ranges, self._value_keys, self._holders = array("f"), array("q"), array("i")

    def add(self, table: TableDetails) -> None:
        # `source__table` is how dbt and loaders say where a table comes from.
        prefix, _, name = table.name.strip("_").rpartition("__")
        area = self._areas.setdefault(f"{table.db or ''} {prefix}", len(self._areas))
        text = self._text(table.description or table.comment)
        self._tables[table.ref] = len(self._table_rows)
        self._table_rows.append(_Entry(table.display, *self._name(name), text))
        self._table_areas.append(area)
        start = len(self._column_rows)
        self._positions.append({c.name: start + i for i, c in enumerate(table.columns)})
        names = list(map(self._name, _without_prefix([column.name for column in table.columns])))
        self._traits += _traits(table, [name for _, name in names])
        for column, (key, name_words) in zip(table.columns, names, strict=True):
            self._add_column(column, key, name_words)

    def _add_column(self, column: ColumnDetails, key: int, name: Words) -> None:
        values = []
        if column.dimension_type == "string":
            values = [value for text in column.sample_values if (value := self._value(text))]
            self._value_keys.extend([each for each, _ in values])
            self._holders.extend([len(self._column_rows)] * len(values))
        self._ranges.extend((_number(column.minimum), _number(column.maximum)))
        value_words = [word for _, each in values for word in each] if _is_category(column) else ()
        self._column_rows.append(
            _Entry(
                display_part(column.name, self._driver),
                key,
                name,
                self._text(column.description or column.comment),
                tuple(dict.fromkeys(value_words)),
            )
        )

    def finish(self, joins: list[Join], popularity: Mapping[TableRef, int]) -> Index:
        tables, columns = self._table_rows, self._column_rows
        area_words = [tuple(words(area)) for area in self._areas]
        vocabulary = chain(
            _commonest([*(each.name for each in tables + columns), *area_words]),
            _commonest([each.text for each in tables + columns]),
            _commonest([column.values for column in columns])[:VALUE_WORDS],
        )
        ids = {word: i for i, word in enumerate(dict.fromkeys(vocabulary))}
        numbered = cache(lambda text: [ids[word] for word in text if word in ids])

        def lists(texts: Sequence[Words]) -> Ragged:
            return Ragged.of(list(map(numbered, texts)))

        sides = {join: found for join in joins if (found := self._join_columns(join))}
        traits = np.array(self._traits, np.uint8).reshape(-1, len(TRAITS))
        for child, parent in (each for join, each in sides.items() if join.status == "accepted"):
            traits[child, TRAITS.index("foreign")] = traits[parent, TRAITS.index("referenced")] = 1
        value_keys, holders = np.array(self._value_keys), np.array(self._holders)
        by_key = np.argsort(value_keys)
        queries = np.log1p([popularity.get(ref, 0) for ref in self._tables], dtype=np.float32)
        ends = [(self._tables[join.child], self._tables[join.parent]) for join in sides]
        return Index(
            words=list(ids),
            tables=[table.display for table in tables],
            table_keys=np.array([table.key for table in tables], np.int64),
            table_words=lists([table.name for table in tables]),
            table_text=lists([table.text for table in tables]),
            areas=np.array(self._table_areas, np.int32),
            area_words=lists(area_words),
            popularity=queries / max(queries.max(initial=0), 1),
            table_columns=Ragged.of([list(each.values()) for each in self._positions]),
            columns=[column.display for column in columns],
            column_keys=np.array([column.key for column in columns], np.int64),
            column_words=lists([column.name for column in columns]),
            column_text=lists([column.text for column in columns]),
            column_values=lists([column.values for column in columns]),
            traits=traits,
            ranges=np.array(self._ranges).reshape(-1, 2),
            value_keys=value_keys[by_key],
            value_columns=holders[by_key],
            joins=[join.model_dump_json(exclude={"evidence"}) for join in sides],
            join_tables=np.array(ends, np.int32).reshape(-1, 2),
            join_columns=Ragged.of([child + parent for child, parent in sides.values()]),
            join_costs=np.array(list(map(_cost, sides)), np.float32),
        )

    def _join_columns(self, join: Join) -> tuple[list[int], list[int]] | None:
        """None if it names something that the scan does not have."""
        try:
            child, parent = (self._positions[self._tables[t]] for t in (join.child, join.parent))
            return [child[c] for c in join.child_columns], [parent[c] for c in join.parent_columns]
        except KeyError:
            return None


def _cost(join: Join) -> float:
    """A path of several trusted joins is cheaper than one that awaits review."""
    trust = 1.0 if join.status == "accepted" else DOUBTFUL_JOIN_COST
    return trust + (1 - join.confidence) + (join.cardinality == "many_to_many")


def _without_prefix(names: list[str]) -> list[str]:
    """`l_quantity`, `l_discount`: a letter or two that all the columns start with say nothing."""
    parts = [name.partition("_") for name in names]
    shared = len(names) > 1 and len({prefix for prefix, _, _ in parts}) == 1
    return [rest for _, _, rest in parts] if shared and len(parts[0][0]) <= 2 else names


def _name(name: str) -> tuple[int, Words]:
    parts = words(name)
    inner = [word for word in parts[1:-1] if word not in CONNECTORS]
    return phrase_key(parts), (*parts[:1], *inner, *parts[1:][-1:])


def _text(text: str | None) -> Words:
    parts = words(text or "")
    stop = language_of(parts).stop
    return tuple(word for word in dict.fromkeys(parts) if word not in stop)[:DESCRIPTION_WORDS]


def _value(value: str) -> tuple[int, Words] | None:
    parts = words(value)
    if not 0 < len(parts) <= LONGEST_PHRASE:
        return None
    return phrase_key(parts), tuple(w for w in parts if is_embeddable(w) and w not in CONNECTORS)


def _number(text: str | None) -> float:
    match = _LEADING_NUMBER.match(text or "")
    return float(match[0]) if match else math.nan


def _is_category(column: ColumnDetails) -> bool:
    few = 0 < (column.distinct_count or 0) <= CATEGORY_VALUES
    return few and column.dimension_type == "string" and not (column.personal or column.free_text)


def _subject(table_name: str) -> str:
    """The stem of its last word: a text column called the same names the rows."""
    return stems("".join(words(table_name)[-1:]))[0]


def _traits(table: TableDetails, names: list[Words]) -> bytearray:
    key = table.primary_key or next(iter(table.keys), ())
    rows, labelled, subject = bytearray(), False, _subject(table.name)
    for column, name in zip(table.columns, names, strict=True):
        kind = column.dimension_type
        identifier, label = _name_kinds(name)
        label |= kind == "string" and len(name) == 1 and stems(name[0])[0] == subject
        has = _NO_TRAITS | {
            kind: True,
            "key": key == (column.name,),
            "key_part": len(key) > 1 and column.name in key,
            "identifier": identifier,
            "label": label,
            "first_label": label and not labelled,
            "first": not rows,
            "personal": bool(column.personal),
            "free_text": column.free_text,
            "category": _is_category(column),
            "has_values": bool(column.sample_values),
        }
        rows.extend(has.values())
        labelled |= label
    return rows


@lru_cache(maxsize=1 << 14)
def _name_kinds(name: Words) -> tuple[bool, bool]:
    """Whether it is that of an identifier, and whether that of a label."""
    joined = "".join(name)
    identifier = not IDENTIFIERS.isdisjoint(name) or joined.endswith("id")
    return identifier, not LABELS.isdisjoint(name) or joined.endswith("name")


def _commonest(texts: Sequence[Words]) -> list[str]:
    return [word for word, _ in Counter(chain.from_iterable(texts)).most_common()]
