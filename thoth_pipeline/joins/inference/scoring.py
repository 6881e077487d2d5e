"""From candidates to the probability of each, in the model's two rounds."""

from collections.abc import Callable, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from thoth_pipeline.joins.features.graph import graph_features, towards_owners
from thoth_pipeline.joins.features.names import name_features
from thoth_pipeline.joins.features.table import Features, Numbers, Row, select
from thoth_pipeline.joins.features.values import value_features
from thoth_pipeline.joins.inference.model import Trees, fitted_model, probabilities
from thoth_pipeline.joins.samples.candidate import Candidate
from thoth_pipeline.joins.samples.sketch import TableSketch

PLAUSIBLE = 0.005
"""A candidate that is less likely after the first round is dropped."""
WORTH_READING = 0.03
PAST_QUERY_LOG_ODDS = (0, 6, 8)
"""For none, one and more past queries that make a join. No public database has a history to fit."""
OF_COMBINATIONS = (
    "column_count", "column_mark", "column_is_primary", "key_fit", "same_names_as_primary",
    "key_is_primary", "key_is_no_chance", "same_table", "same_module", "child_named_after_parent",
    "parent_named_after_child", "orphan_share", "surprise", "key_share_used", "first_log_odds",
    "key_refers_on", "parent_only_links", "same_grain",
    "key_has_period", "part_leads_elsewhere", "key_references", "joined_by_primary", "table_fit",
    "all_found", "values_found", "rare_combination", "combinations_repeat", "side_by_side",
    "key_comes_first", "parent_attributes", "parent_links_all", "combination_by_chance",
    "parent_figures", "key_has_unique_part",
)  # fmt: skip

Values = Callable[[Sequence[Candidate]], Features]
"""`value_features`, or a rescan's stand-in that remembers them."""


class Round(NamedTuple):
    """Some candidates with their features. There is at least one."""

    candidates: Sequence[Candidate]
    features: Features

    @property
    def groups(self) -> NDArray[np.intp]:
        """Rivals, which start from the same columns, have the same number."""
        numbers: dict[object, int] = {}
        sides = (frozenset(candidate.columns) for candidate in self.candidates)
        return np.array([numbers.setdefault(side, len(numbers)) for side in sides])

    @property
    def inputs(self) -> Features:
        """A join on several columns has its own copy of the features that apply to it."""
        several = self.features["column_count"] > 1
        shared = (name for name in OF_COMBINATIONS if name in self.features)
        own = {f"several_{name}": self.features[name] * several for name in shared}
        return {name: numbers * ~several for name, numbers in self.features.items()} | own

    def log_odds(self, trees: Trees) -> Numbers:
        used = [PAST_QUERY_LOG_ODDS[min(2, each.past_queries)] for each in self.candidates]
        return trees.log_odds(self.inputs) + used

    def chances(self, trees: Trees) -> Numbers:
        return probabilities(self.log_odds(trees), self.groups)

    def row(self, at: int) -> Row:
        return {name: numbers.item(at) for name, numbers in self.features.items()}


def first_round(
    candidates: Sequence[Candidate], tables: Sequence[TableSketch], values: Values = value_features
) -> Round:
    of_values = values(candidates)
    return Round(candidates, name_features(candidates, tables, of_values) | of_values)


def second_round(first: Round, chances: Numbers, declared: Sequence[Candidate]) -> Round:
    known = towards_owners(dict(zip(first.candidates, chances.tolist(), strict=True)))
    least = min(PLAUSIBLE, max(known.values()))
    rows = [at for at, each in enumerate(first.candidates) if known.get(each, -1) >= least]
    kept = [first.candidates[at] for at in rows]
    known = {each: known[each] for each in kept} | dict.fromkeys(declared, 1.0)
    return Round(kept, select(first.features, rows) | graph_features(kept, known))


def worth_reading(
    candidates: Sequence[Candidate], tables: Sequence[TableSketch], values: Values
) -> list[Candidate]:
    """Of those whose parent was only sampled, the ones with a chance if it holds their values."""
    untested = {each for each in candidates if each.has_values and not each.overlap}
    sides = {each.columns for each in untested}
    if not (rivals := [each for each in candidates if each.columns in sides]):
        return []
    hoped = first_round(rivals, tables, values)
    odds, groups = np.exp(hoped.log_odds(fitted_model().first)), hoped.groups
    # A rival that is untested too may come to nothing, so only the tested ones count against it.
    tested = np.bincount(groups, odds * [each not in untested for each in rivals])
    hopeful = odds / (1 + odds + tested[groups]) >= WORTH_READING
    return [each for each in compress(rivals, hopeful) if each in untested]
