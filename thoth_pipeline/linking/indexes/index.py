"""A catalog as arrays. Tables, columns, joins and words are each known by their position."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from thoth_pipeline.linking.arrays import Floats, Ints, Ragged
from thoth_pipeline.linking.reading.language import LISTS, is_listed
from thoth_pipeline.model.joins import Join

INDEX_VERSION = "8"
TRAITS = (
    "number", "time", "string", "key", "key_part", "identifier", "label", "first_label", "personal",
    "category", "foreign", "referenced",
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
    families: Ints
    """For `events_2023` and `events_2024`, the table that stands for all. Else the table itself."""
    preference: Floats
    """What the odds of each table are multiplied by, whatever the question."""
    superseded: NDArray[np.bool_]
    """Deprecated, or it has a copy that is meant for use."""
    table_columns: Ragged
    references: Ints
    """Rows of child and parent, by names alone."""
    reference_trust: Floats

    columns: list[str]
    """The last part of each display name."""
    column_keys: Ints
    column_subjects: Ints
    """A key of what it identifies, in which `order_id` and `orders_key` agree. Or 0."""
    column_words: Ragged
    column_text: Ragged
    column_values: Ragged
    """The words of a category's values."""
    traits: Ints
    """A row for each column: 1 for each of TRAITS that it has."""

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

    def has_word(self, listed: str) -> Floats:
        """For each column, whether its name has a word of that list, even run into another."""
        if listed not in self._listed:
            self._listed[listed] = self._has_word(self.column_words, listed)
        return self._listed[listed]

    def _has_word(self, names: Ragged, listed: str) -> Floats:
        long = [word for word in LISTS[listed] if len(word) > 4 or word == "qty"]
        found = np.zeros(len(self.words), np.float32)
        for at in np.flatnonzero(np.bincount(names.items)).tolist():
            word = self.words[at]
            found[at] = (
                is_listed(word, listed) or word.startswith((*long,)) or word.endswith((*long,))
            )
        return names.max(found[names.items])

    @cached_property
    def _listed(self) -> dict[str, Floats]:
        return {}

    @cached_property
    def is_figure(self) -> Floats:
        """For each column, whether it is a number that identifies nothing."""
        every = np.arange(len(self.columns))
        return self.trait("number", every) * (1 - self.trait("identifier", every))

    @cached_property
    def takings(self) -> Floats:
        """For each column, how surely it is the amount of a sale, or one of its factors."""
        amount, price, quantity, discount = (
            self.has_word(name) * self.is_figure
            for name in ("amounts", "prices", "quantities", "discounts")
        )
        tables, owners = self.table_columns, self.column_tables
        factors = (tables.max(price) * tables.max(quantity))[owners]
        whole = 1 - 0.9 * self.has_word("lesser_amounts")
        own = (
            np.maximum.reduce([amount, 0.9 * factors * (price + quantity > 0), 0.55 * price])
            * whole
        )
        own = np.maximum(own, 0.2 * (quantity + discount) * (tables.max(own) > 0)[owners])
        return np.asarray(own * (0.45 + 0.55 * self.sale_tables)[owners])

    @cached_property
    def sale_tables(self) -> Floats:
        """For each table, whether it is named as those are that record sales."""
        return self._has_word(self.table_words, "sale_tables")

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
    def links(self) -> tuple[Ints, Floats]:
        """Rows of child and parent, once each, that a join or names connect. And their trust."""
        pairs = np.concatenate([self.join_tables, self.references])
        trust = np.append(np.ones(len(self.joins), np.float32), self.reference_trust)
        _, firsts = np.unique(pairs @ np.array([len(self.tables), 1]), return_index=True)
        return pairs[firsts], trust[firsts]

    @cached_property
    def children(self) -> Floats:
        """How many tables refer to each."""
        pairs, trust = self.links
        counts = np.bincount(pairs[:, 1], trust * self.shares[pairs[:, 0]], len(self.tables))
        return counts.astype(np.float32)

    @cached_property
    def shares(self) -> Floats:
        """What each table counts for among all: a year of daily tables counts as one."""
        shares: Floats = 1 / np.bincount(self.families)[self.families].astype(np.float32)
        return shares

    @cached_property
    def column_rarity(self) -> Floats:
        """1 for a name that only one table has, and near 0 for one that all have."""
        _, names = np.unique(self.column_keys, return_inverse=True)
        tables = np.bincount(names, self.shares[self.column_tables])[names]
        rarity: Floats = 1 / (1 + np.log(np.maximum(tables, 1), dtype=np.float32))
        return rarity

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
        size, of_columns = len(self.words), self.shares[self.column_tables]
        counts = np.bincount(self.column_words.items, of_columns[self.column_words.owners], size)
        counts = counts + np.bincount(
            self.table_words.items, self.shares[self.table_words.owners], size
        )
        names = of_columns.sum() + self.shares.sum() + 20
        weights = np.log(names / np.maximum(counts, names / 100)) / np.log(100)
        return np.asarray(np.maximum(weights, 0.3), np.float32)


def _diluted(lists: Ragged, strength: float | Floats) -> Floats:
    """One word says less about a long name or text than about a short one."""
    diluted: Floats = strength * (0.6 + 0.4 / np.maximum(lists.lengths, 1))
    return diluted
