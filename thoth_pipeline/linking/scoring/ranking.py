"""How likely each table and column is to be needed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from thoth_pipeline.linking.arrays import Floats, Ints
from thoth_pipeline.linking.indexes.index import Index
from thoth_pipeline.linking.reading.question import Question
from thoth_pipeline.linking.reading.word_nearness import Meanings
from thoth_pipeline.linking.scoring.columns import column_features, weigh_columns
from thoth_pipeline.linking.scoring.company import arrange, measure, table_chances
from thoth_pipeline.linking.scoring.matching import Matches
from thoth_pipeline.linking.scoring.network import chance, either, fitted, stacked
from thoth_pipeline.linking.scoring.retrieval import SHORTLIST, ValueMatches, retrieve

LIKELY_TABLE, LIKELY_COLUMN = 0.35, 0.25
POSSIBLE = 0.06
"""The chance of what a convention proposes only in case."""
AVOIDED = 0.005
PLAIN_FIT = 0.02
"""The network orders the tables that it all but rules out no better than the first pass does."""


@dataclass(frozen=True)
class Pointer:
    """Tables and columns that something other than the question speaks for, such as a page."""

    strength: float
    tables: tuple[int, ...]
    columns: tuple[int, ...]
    terms: tuple[int, ...] = ()
    """Terms of the question that these columns stand for."""
    shown: tuple[int, ...] | None = None
    """Which of the columns are outputs, if that is known."""
    avoided: tuple[int, ...] = ()
    """Columns that it warns against."""


class Ranking:
    """`tables` and `columns` are the chances of those in `matches`.

    `table_ranks` and `column_ranks` are the same without what is proposed only in case, which
    would otherwise push likelier ones down a list.
    """

    def __init__(
        self,
        index: Index,
        question: Question,
        likeness: Floats,
        meanings: Meanings,
        values: ValueMatches,
        pointers: Sequence[Pointer] = (),
    ) -> None:
        self.retrieval = retrieve(index, question, likeness, values)
        pointed = [table for pointer in pointers for table in pointer.tables][:SHORTLIST]
        shortlist = dict.fromkeys([*self.retrieval.shortlist.tolist(), *pointed])
        self.matches = matches = Matches(index, question, likeness, values, np.array([*shortlist]))
        for pointer in pointers:
            matches.name_columns(pointer.columns, pointer.terms, pointer.strength)

        floor = _floor(matches.tables, [(each.tables, each.strength) for each in pointers])
        weights, measured = fitted(), measure(matches, self.retrieval, meanings)
        company = arrange(matches, measured, weights.inputs, floor)
        needed = table_chances(weights.tables, company)
        self.tables = either(needed, floor)
        plain_fit = PLAIN_FIT * measured["tables"]["retrieved"]
        self.table_ranks = either(needed, np.maximum(floor * (floor > POSSIBLE), plain_fit))

        floor = _floor(matches.columns, [(each.columns, each.strength) for each in pointers])
        features = stacked(column_features(matches, self.tables), weights.inputs["columns"])
        needed, self.shown, self.filters = chance(weigh_columns(weights.columns, features).T)
        self.columns = either(needed, floor)
        self.column_ranks = either(needed, floor * (floor > POSSIBLE))
        spelled_out = matches.column_names.whole.max(0) > 0
        for pointer in pointers:
            avoided = np.isin(matches.columns, pointer.avoided) & ~spelled_out
            self.columns[avoided] *= AVOIDED
            self.column_ranks[avoided] *= AVOIDED
            if pointer.shown is not None:
                known = pointer.strength * np.isin(matches.columns, pointer.columns)
                self.shown += known * (np.isin(matches.columns, pointer.shown) - self.shown)

    def suggest(self, columns: NDArray[np.bool_], at_least: float = POSSIBLE) -> None:
        """Give the columns at least that chance."""
        self.columns[columns] = np.maximum(self.columns[columns], at_least)
        if at_least > POSSIBLE:
            self.column_ranks[columns] = self.columns[columns]

    @property
    def explained(self) -> Floats:
        """For each term, how well anything in the shortlist accounts for it."""
        return np.asarray(self.matches.table_strength.max(1))


def best_first(members: Iterable[int], chances: Iterable[float]) -> dict[int, float]:
    return dict(sorted(zip(members, chances, strict=True), key=lambda pair: -pair[1]))


def _floor(members: Ints, pointed: list[tuple[tuple[int, ...], float]]) -> Floats:
    floor = np.zeros(len(members), np.float32)
    for targets, strength in pointed:
        floor = np.maximum(floor, np.isin(members, targets) * np.float32(strength))
    return floor
