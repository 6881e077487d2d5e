"""A catalog as arrays. Tables, columns, joins and words are each known by their position."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from thoth_pipeline.linking.arrays import Floats, Ints, Ragged
from thoth_pipeline.model.joins import Join

INDEX_VERSION = "2"
TRAITS = (
    "number", "time", "string", "boolean", "key", "key_part", "identifier", "label", "first_label",
    "first", "personal", "free_text", "category", "has_values", "foreign", "referenced",
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Index:
    words: list[str]

    tables: list[str]
    """Display names."""
    table_keys: Ints
    """The `phrase_key` of each name."""
    table_words: Ragged
    table_text: Ragged
    """The words of each description."""
    areas: Ints
    """Tables of one schema and one `source__` prefix share an area."""
    area_words: Ragged
    popularity: Floats
    """From 0 to 1."""
    table_columns: Ragged

    columns: list[str]
    """The last part of each display name."""
    column_keys: Ints
    column_words: Ragged
    column_text: Ragged
    column_values: Ragged
    """The words of a category's values."""
    traits: Ints
    """A row for each column: 1 for each of TRAITS that it has."""
    ranges: Floats
    """A row for each column: its least and greatest number or year, or NaN."""

    value_keys: Ints
    """The `phrase_key` of every sample value, sorted."""
    value_columns: Ints

    joins: list[str]
    """As JSON. A rejected join is left out."""
    join_tables: Ints
    """A row for each join: child and parent."""
    join_columns: Ragged
    """Those of both sides."""
    join_costs: Floats

    def column_display(self, column: int) -> str:
        return f"{self.tables[self.column_tables[column]]}.{self.columns[column]}"

    def join(self, number: int) -> Join:
        return Join.model_validate_json(self.joins[number])

    def trait(self, name: str, columns: Ints) -> Floats:
        return np.asarray(self.traits[columns, TRAITS.index(name)], np.float32)

    def holders(self, keys: Ints) -> Ragged:
        """For each phrase key, the columns that hold such a value."""
        starts, ends = (self.value_keys.searchsorted(keys, side) for side in ("left", "right"))
        spans = Ragged(np.stack([starts, ends], 1).ravel(), self.value_columns)
        return spans.take(np.arange(len(keys)) * 2)

    def words_by_use(self) -> list[str]:
        """Those of names, then of descriptions, then of values: the order to embed them in."""
        urgency = np.zeros(len(self.words), np.int8)
        urgency[self.table_text.items] = urgency[self.column_text.items] = 1
        for names in (self.table_words, self.column_words, self.area_words):
            urgency[names.items] = 2
        return [self.words[word] for word in np.argsort(-urgency, kind="stable").tolist()]

    @cached_property
    def table_numbers(self) -> dict[str, int]:
        return {display: number for number, display in enumerate(self.tables)}

    @cached_property
    def catalog_numbers(self) -> Ints:
        """Of each table. The catalog counts tables and columns together."""
        return self.table_columns.bounds[:-1] + np.arange(len(self.tables))

    @cached_property
    def column_tables(self) -> Ints:
        return self.table_columns.owners

    @cached_property
    def table_joins(self) -> Ragged:
        """The joins that each table takes part in."""
        numbers = np.repeat(np.arange(len(self.joins)), 2)
        return Ragged.grouping(self.join_tables.ravel(), numbers, len(self.tables))

    @cached_property
    def neighbours(self) -> Ragged:
        """In the order of `table_joins`, the table at the other end."""
        ends = self.join_tables
        return Ragged.grouping(ends.ravel(), ends[:, ::-1].ravel(), len(self.tables))

    @cached_property
    def postings(self) -> tuple[Ragged, Floats]:
        """The tables that each word occurs in, and how strongly it points to each."""
        all_tables = np.arange(len(self.tables))
        own_key = self.traits[:, TRAITS.index("foreign")] == 0
        places = (
            (self.table_words, all_tables, _diluted(self.table_words, 1.0)),
            (self.column_words, self.column_tables, _diluted(self.column_words, 0.5 + own_key / 4)),
            (self.table_text, all_tables, _diluted(self.table_text, 0.9)),
            (self.column_text, self.column_tables, _diluted(self.column_text, 0.7)),
            (self.column_values, self.column_tables, _diluted(self.column_values, 0.55)),
            (self.area_words.take(self.areas), all_tables, np.full(len(all_tables), 0.4)),
        )
        words = np.concatenate([lists.items for lists, _, _ in places])
        tables = np.concatenate([tables[lists.owners] for lists, tables, _ in places])
        strengths = np.concatenate([strengths[lists.owners] for lists, _, strengths in places])
        order = Ragged.grouping(words, np.arange(len(words)), len(self.words))
        return Ragged(order.bounds, tables[order.items]), strengths[order.items].astype(np.float32)

    @cached_property
    def word_weights(self) -> Floats:
        """How much each word tells the names that hold it from other names."""
        counts = np.bincount(self.column_words.items, minlength=len(self.words))
        counts += np.bincount(self.table_words.items, minlength=len(self.words))
        names = len(self.columns) + len(self.tables) + 20
        weights = np.log(names / np.maximum(counts, names / 100)) / np.log(100)
        return np.asarray(np.maximum(weights, 0.3), np.float32)


def _diluted(lists: Ragged, strength: float | Floats) -> Floats:
    """One word says less about a long name or text than about a short one."""
    diluted: Floats = strength * (0.6 + 0.4 / np.maximum(lists.lengths, 1))
    return diluted
