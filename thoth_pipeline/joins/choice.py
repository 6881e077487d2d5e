"""Choosing for the graph as a whole.

The parents that one column could have compete with each other and with its having none. A first
round finds the joins that are plain. What they show of the schema then counts for the rest.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from thoth_pipeline.joins.candidate import Candidate, Clue
from thoth_pipeline.joins.composite import widened
from thoth_pipeline.joins.keys import names_own_table
from thoth_pipeline.joins.name_clues import is_named_after
from thoth_pipeline.joins.sketch import ColumnSketch, TableSketch

ACCEPT = 0.7
REVIEW = 0.25
UNNAMED = 4.0


class Choice(NamedTuple):
    candidate: Candidate
    confidence: float
    accepted: bool


def choose(candidates: Sequence[Candidate], declared: Sequence[Candidate]) -> list[Choice]:
    """The joins to accept or to review, besides the declared ones."""
    mentions = Counter(c.parent for c in candidates if c.names_table and c.child is not c.parent)
    candidates = _pointing_upward(candidates, mentions)
    taken = {column for join in declared for column in join.columns}
    graph = _Graph(candidates, declared, mentions)
    for candidate in candidates:
        candidate.graph_clues = list(graph.clues(candidate))
    choices = [
        Choice(widened(candidate, set_of_referring), confidence, confidence >= ACCEPT)
        for set_of_referring in [graph.referring]
        for rivals in _rivalries([c for c in candidates if not taken.issuperset(c.columns)])
        for candidate, confidence in _confidences(rivals)
        if confidence >= REVIEW
    ]
    return _without_parts(choices, declared)


def _rivalries(candidates: Sequence[Candidate]) -> list[list[Candidate]]:
    rivals = defaultdict(list)
    for candidate in candidates:
        rivals[frozenset(candidate.columns)].append(candidate)
    return list(rivals.values())


def _confidences(rivals: list[Candidate]) -> list[tuple[Candidate, float]]:
    """Likeliest first. What is left to 1 is the chance that the columns refer to nothing."""
    odds = [math.exp(candidate.score) for candidate in rivals]
    total = 1 + sum(odds)
    return sorted(zip(rivals, (each / total for each in odds), strict=True), key=lambda p: -p[1])


def _pointing_upward(
    candidates: Sequence[Candidate], mentions: Counter[TableSketch]
) -> list[Candidate]:
    """Where two keys hold the same values, only the join towards the table that owns them."""

    def standing(table: TableSketch, columns: Sequence[ColumnSketch]) -> tuple[object, ...]:
        own = max(names_own_table(column, table) for column in columns)
        primary = bool(table.keys) and set(table.keys[0].columns) == set(columns)
        leading = -min(column.position for column in columns)
        words, width = len(table.readings[0]), len(table.table.columns)
        return own > 0.7, primary, leading, mentions[table], -words, own, width, table.table.name

    shares = {
        (frozenset(c.columns), frozenset(c.key.columns)): c.overlap.share if c.overlap else 1
        for c in candidates
    }
    return [
        c
        for c in candidates
        if shares.get((frozenset(c.key.columns), frozenset(c.columns)), 0) < 0.9
        or standing(c.child, c.columns) <= standing(c.parent, c.key.columns)
    ]


class _Graph:
    """What the first round showed."""

    def __init__(
        self,
        candidates: Sequence[Candidate],
        declared: Sequence[Candidate],
        mentions: Counter[TableSketch],
    ) -> None:
        self._mentions = mentions
        likely = [ranked for r in _rivalries(candidates) if (ranked := _confidences(r))]
        plain = [*declared, *(ranked[0][0] for ranked in likely if ranked[0][1] > 0.85)]
        plain = list({frozenset(join.columns): join for join in reversed(plain)}.values())
        self._borrowed = {frozenset(join.columns) for join in declared} | {
            frozenset(ranked[0][0].columns) for ranked in likely if sum(p for _, p in ranked) > 0.7
        }
        self.referring = {c for columns in self._borrowed if len(columns) == 1 for c in columns}
        self._plain = {join.columns: join for join in plain}
        self._children = Counter(join.parent for join in plain if join.child is not join.parent)
        self._parents = Counter(join.child for join in plain)
        self._between: dict[object, list[Candidate]] = defaultdict(list)
        self._namesakes: dict[object, Counter[TableSketch]] = defaultdict(Counter)
        for join in plain:
            self._between[join.child, join.parent].append(join)
            self._namesakes[_names(join)][join.parent] += 1
        integers = [j.columns[0] for j in plain if j.columns[0].kind == "integer"]
        unmarked = (sum(not column.words.mark for column in integers) + 0.6) / (len(integers) + 3)
        self._habit = max(-1.5, math.log(unmarked / 0.2))

    def clues(self, candidate: Candidate) -> Iterator[Clue]:
        yield from self._key_clues(candidate)
        own = self._plain.get(candidate.columns)
        counted = own is not None and own.parent is candidate.parent
        others = [
            j for j in self._between.get((candidate.child, candidate.parent), ()) if j is not own
        ]
        if not candidate.key.primary and any(join.key.primary for join in others):
            yield Clue(-10, "It looks like a copy of a column of a table that is joined already.")
        if len(candidate.columns) > 1:
            return
        column = candidate.columns[0]
        if column.kind == "integer" and not column.words.mark and not candidate.names_table:
            yield Clue(self._habit)
        namesakes = self._namesakes.get(_names(candidate), Counter())
        if column.words.stem and (agreeing := namesakes[candidate.parent] - counted):
            share = agreeing / (namesakes.total() - (own is not None))
            yield Clue(
                2.5 * share, "Columns of this name in other tables refer to the same parent."
            )
        if candidate.naming < UNNAMED and candidate.child is not candidate.parent:
            if others:
                yield Clue(-1.5, "Another column joins these tables already.")
            elif candidate.key.primary and self._children[candidate.parent] == counted:
                alone = not self._parents[candidate.parent]
                yield Clue(1.5 if alone else 0.3, "Nothing else refers to the parent.")

    def _key_clues(self, candidate: Candidate) -> Iterator[Clue]:
        key, parent = candidate.key, candidate.parent
        if frozenset(key.columns) in self._borrowed:
            sentence = "The parent's key itself refers to another table."
            if not key.primary:
                yield Clue(-12, sentence)
            elif candidate.names_table or parent is candidate.child:
                yield Clue(-0.5, sentence)
            elif self._mentions[parent] or is_named_after(candidate.child, parent):
                yield Clue(-1, sentence)
            else:
                yield Clue(-9, sentence)
        elif len(key.columns) > 1 and self.referring.issuperset(key.columns):
            yield Clue(-4, "The parent only links other tables.")


def _names(candidate: Candidate) -> object:
    return tuple(column.words for column in candidate.columns)


def _without_parts(choices: list[Choice], declared: Sequence[Candidate]) -> list[Choice]:
    """A column of a composite join gets no join of its own that the composite one implies.

    The exception is a parent that only links tables, as `partsupp` does: a row that refers to
    such a link is about the linked rows themselves.
    """
    choices = list({(c.candidate.columns, c.candidate.key.columns): c for c in choices}.values())
    accepted = [*declared, *(choice.candidate for choice in choices if choice.accepted)]
    targets = {join.columns[0]: join.key for join in accepted if len(join.columns) == 1}
    wholes = defaultdict(list)
    for join in accepted:
        for column in join.columns if len(join.columns) > 1 else ():
            wholes[column].append(join)
    kept = []
    for choice in choices:
        part = choice.candidate
        covering = [w for w in wholes[part.columns[0]] if set(part.columns) < set(w.columns)]
        if any(whole.parent is part.parent for whole in covering) or (
            covering and not choice.accepted
        ):
            continue
        implied = [
            whole
            for whole in covering
            if len(part.columns) > 1
            or targets.get(whole.key.columns[whole.columns.index(part.columns[0])]) is part.key
        ]
        if implied and not any(all(c in targets for c in w.key.columns) for w in implied):
            part.graph_clues.append(Clue(0, "A join on more columns implies this one."))
            choice = choice._replace(accepted=False)
        kept.append(choice)
    return kept
