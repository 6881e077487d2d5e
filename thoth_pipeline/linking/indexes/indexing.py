"""Building the index from what the scans hold. What people change later is added in `curated`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from thoth_pipeline.linking.arrays import Ints, Ragged
from thoth_pipeline.linking.indexes.index import TRAITS, Index
from thoth_pipeline.linking.indexes.references import (
    MARKS,
    NamedTable,
    Words,
    find_references,
    identified_by,
)
from thoth_pipeline.linking.reading.language import LISTS, language_of
from thoth_pipeline.linking.reading.question import LONGEST_PHRASE, phrase_key
from thoth_pipeline.linking.reading.word_nearness import is_embeddable
from thoth_pipeline.model.details import TableDetails
from thoth_pipeline.model.display_names import display_part
from thoth_pipeline.model.families import find_families
from thoth_pipeline.project.garbage_collection import without_collecting
from thoth_pipeline.sql.dialects import Dialect
from thoth_pipeline.text.stemming import stems
from thoth_pipeline.text.word_lists import CONNECTORS, ENDS_LIKE_AN_IDENTIFIER, NUMBERS
from thoth_pipeline.text.words import search_words

DESCRIPTION_WORDS = 40
CATEGORY_VALUES = 30
"""A text column with no more distinct values than this is a category."""
VALUE_WORDS = 10_000
"""The commonest words of categories' values are matched by form and meaning. The rest, whole."""


class _Phrase(NamedTuple):
    """A name or a value."""

    key: int
    words: Words


@without_collecting()
def build_index(tables: Iterable[TableDetails], dialect: Dialect) -> Index:
    builder = _Builder(dialect)
    for table in tables:
        builder.add(table)
    return builder.finish()


def telling_words(description: str | None) -> Words:
    parts = search_words(description or "")
    stop = language_of(parts).stop
    return tuple(word for word in dict.fromkeys(parts) if word not in stop)[:DESCRIPTION_WORDS]


class _Entries:
    """Tables, or columns."""

    def __init__(self) -> None:
        self.displays: list[str] = []
        self.keys: list[int] = []
        self.names: list[Words] = []
        self.texts: list[Words] = []

    def add(self, display: str, name: _Phrase, text: Words) -> None:
        self.displays.append(display)
        self.keys.append(name.key)
        self.names.append(name.words)
        self.texts.append(text)


class _Builder:
    def __init__(self, dialect: Dialect) -> None:
        # Warehouses repeat their names and values, so each is worked out once.
        self._name, self._text, self._value = cache(_name), cache(telling_words), cache(_value)
        self._display = cache(lambda name: display_part(name, dialect))
        self._name_kinds, self._flags = cache(_name_kinds), cache(_flags)
        self._tables, self._columns = _Entries(), _Entries()
        self._areas: list[str] = []
        self._bounds = [0]
        self._numbered: dict[int, TableDetails] = {}
        self._traits = bytearray()
        self._value_keys: list[list[int]] = []
        self._value_words: list[Words] = []

    def add(self, table: TableDetails) -> None:
        if any(map(str.isdigit, table.name)):  # no other can be in a family
            self._numbered[len(self._areas)] = table
        # `source__table` is how dbt and loaders say where a table comes from.
        prefix, _, name = table.name.strip("_").rpartition("__")
        self._areas.append(f"{table.db or ''} {prefix}")
        self._tables.add(table.display, self._name(name), self._text(table.comment))
        self._bounds.append(self._bounds[-1] + len(table.columns))
        names = map(self._name, _without_prefix([column.name for column in table.columns]))
        key, subject, labelled = table.primary_key, _subject(table.name), False
        for column, phrase in zip(table.columns, names, strict=True):
            self._columns.add(self._display(column.name), phrase, self._text(column.comment))
            is_text = column.dimension_type == "string"
            few = 0 < (column.distinct_count or 0) <= CATEGORY_VALUES
            category = is_text and few and not (column.personal or column.free_text)
            self._add_values(column.sample_values if is_text else (), category)
            identifier, label, stem = self._name_kinds(phrase.words)
            label |= is_text and stem == subject
            self._traits += self._flags(
                column.dimension_type,
                key=key == (column.name,),
                key_part=len(key) > 1 and column.name in key,
                identifier=identifier,
                label=label,
                first_label=label and not labelled,
                personal=bool(column.personal),
                category=category,
            )
            labelled |= label

    def _add_values(self, samples: Sequence[str], category: bool) -> None:
        values = filter(None, map(self._value, samples))
        keys, phrases = tuple(zip(*values, strict=True)) or ((), ())
        self._value_keys.append(list(keys))
        self._value_words.append(tuple(dict.fromkeys(chain(*phrases))) if category else ())

    def _families(self) -> Ints:
        numbers = {table.ref: number for number, table in self._numbered.items()}
        heads = np.arange(len(self._areas))
        for ref, family in find_families(self._numbered.values()).items():
            heads[numbers[ref]] = numbers[family.head]
        return heads

    def finish(self) -> Index:
        tables, columns = self._tables, self._columns
        areas = {area: number for number, area in enumerate(dict.fromkeys(self._areas))}
        area_words = [tuple(search_words(area)) for area in areas]
        vocabulary = chain(
            _commonest(tables.names + columns.names + area_words),
            _commonest(tables.texts + columns.texts),
            _commonest(self._value_words)[:VALUE_WORDS],
        )
        ids = {word: i for i, word in enumerate(dict.fromkeys(vocabulary))}
        numbered = cache(lambda text: [ids[word] for word in text if word in ids])

        def lists(texts: Sequence[Words]) -> Ragged:
            return Ragged.of(list(map(numbered, texts)))

        identified, families = list(map(cache(identified_by), columns.names)), self._families()
        spans = zip(self._areas, tables.names, pairwise(self._bounds), strict=True)
        named = [
            NamedTable(area, name, identified[start:end]) for area, name, (start, end) in spans
        ]
        references, reference_trust = find_references(named, families)
        values = Ragged.of(self._value_keys, np.int64)
        by_key = np.argsort(values.items)
        nothing: Ints = np.zeros(0, np.int32)
        return Index(
            words=list(ids),
            tables=tables.displays,
            table_keys=np.array(tables.keys, np.int64),
            families=families,
            table_words=lists(tables.names),
            table_text=lists(tables.texts),
            areas=np.array([areas[area] for area in self._areas], np.int32),
            area_words=lists(area_words),
            preference=np.ones(len(tables.keys), np.float32),
            superseded=np.zeros(len(tables.keys), np.bool_),
            table_columns=Ragged(np.array(self._bounds), np.arange(self._bounds[-1])),
            references=references,
            reference_trust=reference_trust,
            columns=columns.displays,
            column_keys=np.array(columns.keys, np.int64),
            column_subjects=np.array(list(map(cache(_subject_key), identified)), np.int64),
            column_words=lists(columns.names),
            column_text=lists(columns.texts),
            column_values=lists(self._value_words),
            traits=np.array(self._traits, np.uint8).reshape(-1, len(TRAITS)),
            value_keys=values.items[by_key],
            value_columns=values.owners[by_key].astype(np.int32),
            joins=[],
            join_tables=nothing.reshape(0, 2),
            join_columns=Ragged.of([]),
            join_costs=nothing.astype(np.float32),
        )


def _without_prefix(names: list[str]) -> list[str]:
    """`l_quantity`, `l_discount`: a letter or two that all the columns start with say nothing."""
    prefix = names[0].partition("_")[0] if len(names) > 1 else ""
    shared = 0 < len(prefix) <= 2 and all(name.startswith(f"{prefix}_") for name in names)
    return [name[len(prefix) + 1 :] for name in names] if shared else names


def _name(name: str) -> _Phrase:
    parts = search_words(name)
    inner = [word for word in parts[1:-1] if word not in CONNECTORS]
    return _Phrase(phrase_key(parts), (*parts[:1], *inner, *parts[1:][-1:]))


def _value(value: str) -> _Phrase | None:
    parts = search_words(value)
    if not 0 < len(parts) <= LONGEST_PHRASE:
        return None
    telling = [word for word in parts if is_embeddable(word) and word not in CONNECTORS]
    return _Phrase(phrase_key(parts), tuple(telling))


def _subject(table_name: str) -> str:
    """The stem of its last word: a text column called the same names the rows."""
    return stems("".join(search_words(table_name)[-1:]))[0]


def _subject_key(subject: Words) -> int:
    return phrase_key(list(subject)) if subject else 0


def _name_kinds(name: Words) -> tuple[bool, bool, str | None]:
    """Whether it is that of an identifier, whether that of a label, and its stem if one word."""
    joined = "".join(name)
    is_glued = joined.endswith("id") and name[-1] not in ENDS_LIKE_AN_IDENTIFIER
    is_tally = len(name) > 1 and name[0] in NUMBERS and joined.endswith("s")  # `num_of_seats`
    identifier = is_glued or not (is_tally or MARKS.isdisjoint(name))
    label = not LISTS["labels"].isdisjoint(name) or joined.endswith("name")
    return identifier, label, stems(joined)[0] if len(name) == 1 else None


def _flags(dimension_type: str, **traits: bool) -> bytes:
    return bytes(traits.get(name, name == dimension_type) for name in TRAITS)


def _commonest(texts: Sequence[Words]) -> list[str]:
    return [word for word, _ in Counter(chain.from_iterable(texts)).most_common()]
