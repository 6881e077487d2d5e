"""Which candidates to accept and which to leave to a person, given their probabilities."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from thoth_pipeline.joins.features.table import Numbers, Row
from thoth_pipeline.joins.inference.composite import widened
from thoth_pipeline.joins.inference.scoring import Round
from thoth_pipeline.joins.names.fit import NAMED
from thoth_pipeline.joins.samples.candidate import Candidate
from thoth_pipeline.joins.samples.sketch import ColumnSketch, KeySketch, TableSketch

ACCEPT = 0.55
REVIEW = 0.2
PLAIN_BY_NAME = 0.75
"""Without values to compare, a join is offered for review from here up."""
CENTRAL = 5
"""A key that so many tables refer to directly is joined directly from everywhere."""
MANY_ORPHANS = 0.1
ALL_PAIRS = 0.85
MOSTLY = 0.6
MAX_NUMBERING = 0.1
"""A line number has at most this many values for each of the column beside it."""


class Choice(NamedTuple):
    candidate: Candidate
    confidence: float
    features: Row
    held_back: str = ""
    """Why a person must look at it, however likely it is."""

    @property
    def accepted(self) -> bool:
        return self.confidence >= ACCEPT and self.candidate.has_values and not self.held_back


def choose(scored: Round, chances: Numbers, declared: Sequence[Candidate]) -> list[Choice]:
    """The joins to accept or to review, besides the declared ones."""
    rated = enumerate(zip(scored.candidates, chances.tolist(), strict=True))
    choices = [
        Choice(candidate, chance, scored.row(at))
        for at, (candidate, chance) in rated
        if chance >= (REVIEW if candidate.has_values else PLAIN_BY_NAME)
    ]
    whole = {(c.candidate.child, c.candidate.key) for c in choices if _is_whole(c)}
    whole |= {(join.child, join.key) for join in declared}
    choices = [c._replace(held_back=_hazard(c, whole)) for c in _one_way(choices, declared)]
    likely = [*declared, *(choice.candidate for choice in choices if choice.accepted)]
    referring = {column for join in likely for column in join.columns}
    choices = [each._replace(candidate=widened(each.candidate, referring)) for each in choices]
    return list(_without_parts(choices, declared))


def _one_way(choices: list[Choice], declared: Sequence[Candidate]) -> Iterator[Choice]:
    """Of two keys that hold the same values, only one refers to the other."""
    taken = {frozenset(join.columns + join.key.columns) for join in declared}
    for choice in sorted(choices, key=lambda choice: -choice.confidence):
        both = frozenset(choice.candidate.columns + choice.candidate.key.columns)
        if both not in taken:
            taken.add(both)
            yield choice


def _is_whole(choice: Choice) -> bool:
    return choice.accepted and choice.features["orphan_share"] < MANY_ORPHANS / 2


def _hazard(choice: Choice, whole: set[tuple[TableSketch, KeySketch]]) -> str:
    """Columns whose values match well, but whose join may give wrong numbers."""
    candidate, features = choice.candidate, choice.features
    if features["parent_links_all"] > ALL_PAIRS:
        return "The parent holds most such pairs, so any would match."
    if _joins_figures_to_figures(features) and not candidate.past_queries:
        return "The parent only holds other figures about the same things."
    if candidate.naming >= NAMED:
        return ""
    if _rests_on_few_numbers(features) and not candidate.past_queries:
        return "So few small numbers fit almost any table."
    # `target_id` would also match the rows meant for other tables, unless it holds UUIDs.
    if features["has_type_column"] and not features["generated_ids_found"] * features["all_found"]:
        return "It may hold only for the rows of one type."
    if features["orphan_share"] > MANY_ORPHANS and (candidate.child, candidate.key) in whole:
        return "Another column joins these tables with far fewer orphans."
    return ""


def _rests_on_few_numbers(features: Row) -> bool:
    """On one, or on up to three under a name that is not even an id's, and on nothing else."""
    bare = features["column_count"] == 1 and not features["column_mark"]
    few = bare and features["values_found"] < math.log1p(4) and features["magnitude"] < 2
    told = max(features[each] for each in ("name_or_role_fit", "namesakes_agree", "surprise"))
    return bool(features["rests_on_one_value"] or few) and told < 0.3


def _joins_figures_to_figures(features: Row) -> bool:
    """Sales and stock may both be by shop, item and day, yet neither need have the other's rows."""
    if not features["key_has_period"] or features["child_named_after_parent"]:
        return False
    alike = features["column_count"] > 2 or features["same_grain"] > 0  # unlike trips and weather
    return alike and features["parent_figures"] > MOSTLY


def _names_within(column: ColumnSketch, groups: int) -> bool:
    """A line number or a song's title does. A receipt's number instead groups rows of its own."""
    return column.distinct <= MAX_NUMBERING * groups or column.distinct > column.filled / 2


def _without_parts(choices: list[Choice], declared: Sequence[Candidate]) -> Iterator[Choice]:
    """A part of a composite join is no second join to the same parent, nor to that one's owner."""
    accepted = [*declared, *(choice.candidate for choice in choices if choice.accepted)]
    parents = {frozenset(join.columns): join.key for join in accepted}
    containing: dict[ColumnSketch, list[Candidate]] = defaultdict(list)
    for join in accepted:
        for column in join.columns:
            containing[column].append(join)

    alone = (join for join in accepted if len(containing[join.columns[0]]) == 1)
    referrers = Counter(key for _, key in {(join.child, join.key) for join in alone})

    def implies(whole: Candidate, part: Candidate) -> bool:
        """A return that refers to an order's line refers to the order through it."""
        between = frozenset(whole.key.columns[whole.columns.index(c)] for c in part.columns)
        own = [c for c in whole.key.columns if c not in between and not c.is_period]
        groups = max(column.distinct for column in between)
        within = (c for c in own if frozenset([c]) not in parents and _names_within(c, groups))
        return parents.get(between) is part.key and any(within) and referrers[part.key] < CENTRAL

    for choice in reversed(choices):  # of two that were widened to one join, the likelier last
        part = choice.candidate
        wholes = [w for w in containing[part.columns[0]] if set(part.columns) < set(w.columns)]
        by_chance = len(part.columns) > 1 and not part.key.primary
        is_weak = by_chance or not choice.accepted
        if wholes and (is_weak or any(w.parent is part.parent for w in wholes)):
            continue
        if any(implies(whole, part) for whole in wholes):
            yield choice._replace(held_back="A join on more columns implies this one.")
        else:
            yield choice
