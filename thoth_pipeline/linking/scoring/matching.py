"""The second pass: what each term of a question matches in a shortlist of tables.

Tables and columns are numbered within the shortlist here. A matrix has a row for each term.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from thoth_pipeline.linking.arrays import Floats, Ints, Ragged, positions
from thoth_pipeline.linking.indexes.index import Index
from thoth_pipeline.linking.reading.question import Question
from thoth_pipeline.linking.scoring.retrieval import ValueMatches

DESCRIBED = 0.85
"""What a word of a description counts for, beside a word of a name."""
TELLING_WORDS = 2.5
"""A description is matched in full once this much of it is."""
WHOLE_VALUE, VALUE_WORD = 0.95, 0.75
MENTIONED_VALUE = 0.85


@dataclass(frozen=True)
class NameMatch:
    """How the question matches the names, or failing that the descriptions, of some things."""

    by_term: Floats
    described: Floats
    """`by_term`, from descriptions alone."""
    coverage: Floats
    """How much of each name the question says."""
    weakest: Floats
    """The match of its least matched word."""
    adjacent: Floats
    """Whether two neighbours in the name are neighbours in the question."""
    whole: Floats
    """By term: the question has the whole name, as one phrase."""

    @cached_property
    def strength(self) -> Floats:
        """By term: how well the thing accounts for it."""
        partial = self.by_term * (0.45 + 0.5 * self.coverage)
        strength: Floats = np.maximum(partial, self.whole)
        return strength


class Matches:
    def __init__(
        self,
        index: Index,
        question: Question,
        likeness: Floats,
        values: ValueMatches,
        tables: Ints,
    ) -> None:
        self.index, self.question, self.likeness, self.values = index, question, likeness, values
        self.tables = tables
        members = index.table_columns.take(tables)
        self.members, self.columns, self.owners = members, members.items, members.owners
        self.table_names = self._match(
            index.table_words.take(tables), index.table_text.take(tables), index.table_keys[tables]
        )
        self.column_names = self._match(
            index.column_words.take(self.columns),
            index.column_text.take(self.columns),
            index.column_keys[self.columns],
        )

    def name_columns(self, columns: Sequence[int], terms: Sequence[int], strength: float) -> None:
        """Let terms stand for columns as if they were their names."""
        local = self.local_columns(np.array(columns, np.intp))
        place = np.ix_(np.array(terms, np.intp), local[local >= 0])
        known = self.column_names.strength
        known[place] = np.maximum(known[place], strength)

    @cached_property
    def whole_values(self) -> Floats:
        """By term: it is part of a phrase that the column holds."""
        held = np.zeros((len(self.question.terms), len(self.columns)), np.float32)
        local = self.local_columns(self.values.columns)
        for number, column in zip(self.values.phrases[local >= 0], local[local >= 0], strict=True):
            phrase = self.question.phrases[number]
            held[self.question.terms_within(phrase.first, phrase.last), column] = 1
        return held

    @cached_property
    def value_words(self) -> Floats:
        """By term: it is like a word in one of the column's values."""
        words = self.index.column_values.take(self.columns)
        return words.max(self.likeness[:, words.items]) ** 2

    @cached_property
    def column_strength(self) -> Floats:
        values = np.maximum(self.whole_values * WHOLE_VALUE, self.value_words * VALUE_WORD)
        strength: Floats = np.maximum(self.column_names.strength, values)
        return strength

    @cached_property
    def table_strength(self) -> Floats:
        """By term: how well the table accounts for it, by its name or by a column."""
        # A foreign key is named after another table, and mostly speaks for that one.
        own = 1 - 0.25 * self.index.trait("foreign", self.columns)
        return np.maximum(self.table_names.strength, self.members.max(self.column_strength * own))

    @cached_property
    def identifies(self) -> Floats:
        """For each column, whether it stands for some other thing, as `customer_id` does."""
        is_named_so = self.index.column_subjects[self.columns] != 0
        return np.asarray(np.maximum(self.index.trait("foreign", self.columns), is_named_so))

    @cached_property
    def area_words(self) -> Ragged:
        return self.index.area_words.take(self.index.areas[self.tables])

    @cached_property
    def join_trust(self) -> Floats:
        trust: Floats = np.minimum(1.5 / self.index.join_costs[self.joins], 1)
        return trust

    @cached_property
    def joins(self) -> Ints:
        """Those with both ends in the shortlist."""
        touching = np.unique(self.index.table_joins.take(self.tables).items)
        return touching[np.isin(self.index.join_tables[touching], self.tables).all(1)]

    @cached_property
    def join_ends(self) -> Ints:
        return positions(self.tables, self.index.join_tables[self.joins])

    @cached_property
    def join_columns(self) -> Ragged:
        columns = self.index.join_columns.take(self.joins)
        return Ragged(columns.bounds, self.local_columns(columns.items))

    def strongest(self, by_term: Floats) -> Floats:
        """The best over all terms, where one that probably names nothing counts for less."""
        return np.asarray((by_term * self.question.importance[:, None]).max(0))

    def by_table(self, kinds: Ints, values: Floats | float) -> Floats:
        """[k, t]: the value of table t's column of the kth kind, or 0 if it has none."""
        known, rows = np.unique(kinds, return_inverse=True)
        matrix = np.zeros((len(known), len(self.tables)), np.float32)
        matrix[rows, self.owners] = values
        return matrix

    def local_columns(self, columns: Ints) -> Ints:
        """Their numbers within the shortlist, or -1."""
        return self._places[columns]

    @cached_property
    def _places(self) -> Ints:
        places = np.full(len(self.index.columns), -1, np.int32)
        places[self.columns] = np.arange(len(self.columns))
        return places

    def _match(self, names: Ragged, texts: Ragged, keys: Ints) -> NameMatch:
        likeness, weights = self.likeness, self.index.word_weights[names.items]
        alike = likeness[:, names.items]
        said = alike.max(0)
        total = np.maximum(names.sum(weights), 1e-6)
        told = DESCRIBED * likeness[:, texts.items] ** 2
        # "Orders, cancelled ones included" must not take the term from the status that holds it.
        told *= 1 - MENTIONED_VALUE * self.whole_values.max(1, keepdims=True, initial=0)
        described = texts.max(told)
        telling = np.clip(texts.lengths, 1, TELLING_WORDS)
        text_coverage = np.minimum(self.question.weights @ described / telling, DESCRIBED)
        follows = np.zeros_like(said)
        follows[1:] = (alike[:-1, :-1] * alike[1:, 1:]).max(0, initial=0)
        follows[1:] *= names.owners[1:] == names.owners[:-1]
        whole = self._match_phrases(keys)
        is_whole = whole.max(0)
        coverage = np.maximum(names.sum(said * weights) / total, is_whole)
        return NameMatch(
            by_term=np.maximum(np.maximum(names.max(alike), whole), described),
            described=described,
            coverage=np.maximum(coverage, text_coverage),
            weakest=np.maximum(np.maximum(1 - names.max(1 - said), is_whole), text_coverage**2),
            adjacent=names.max(follows),
            whole=whole,
        )

    def _match_phrases(self, keys: Ints) -> Floats:
        phrases = self.question.phrases
        found = np.zeros((len(self.question.terms), len(keys)), np.float32)
        for number in np.flatnonzero(np.isin([phrase.key for phrase in phrases], keys)):
            phrase = phrases[number]
            terms = self.question.terms_within(phrase.first, phrase.last)
            found[terms, keys == phrase.key] = 1
        return found


def beside(by_term: Floats) -> Floats:
    """For each term, the best among its neighbours. The next but one counts half."""
    near = np.zeros_like(by_term)
    for gap in (1, 2):
        near[gap:] = np.maximum(near[gap:], by_term[:-gap] / gap)
        near[:-gap] = np.maximum(near[:-gap], by_term[gap:] / gap)
    return near
