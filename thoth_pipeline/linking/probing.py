"""Asking the warehouse for literals that no sample value holds."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from thoth_pipeline.catalog.catalog import Catalog
from thoth_pipeline.linking.question import LONGEST_PHRASE
from thoth_pipeline.linking.ranking import Ranking
from thoth_pipeline.linking.values import Held
from thoth_pipeline.model.details import ColumnDetails
from thoth_pipeline.project.errors import ThothError
from thoth_pipeline.project.folder import Project

MAX_LITERALS, MAX_TABLES, MAX_COLUMNS = 3, 3, 8
PLAUSIBLE_TABLE = 0.01
EXPLAINED = 0.8

Span = tuple[int, int]


@dataclass
class Probed:
    held: list[Held] = field(default_factory=list)
    failure: str | None = None


def stray_literals(ranking: Ranking) -> list[Span]:
    """The first and last word of each literal that is neither a name nor a known value."""
    matches = ranking.matches
    question = matches.question
    plausible = ranking.tables >= PLAUSIBLE_TABLE
    by_columns = np.maximum(matches.column_names.strength, matches.whole_values)
    explained = np.maximum(
        (by_columns * plausible[matches.owners]).max(1, initial=0),
        (matches.table_names.strength * plausible).max(1),
    )
    unexplained = (explained < EXPLAINED) & (question.weak == 0)
    return [
        (first, last)
        for first, last in question.literals(explained < EXPLAINED / 2)
        if last - first < LONGEST_PHRASE and unexplained[question.terms_within(first, last)].any()
    ][:MAX_LITERALS]


def probe(project: Project, catalog: Catalog, ranking: Ranking, literals: list[Span]) -> Probed:
    """One bounded query for each of the few likeliest tables, until every literal is found."""
    probed = Probed()
    question = ranking.matches.question
    waiting = {question.written(*span): span for span in literals}
    for display, columns in _candidates(catalog, ranking, list(waiting)):
        from thoth_pipeline.linking.lookup import look_up  # sqlglot, which few questions need

        try:
            found = look_up(project, catalog, display, list(columns.values()), list(waiting))
        except ThothError as error:
            probed.failure = str(error)
            break
        numbers = {column.name: number for number, column in columns.items()}
        for match in found:
            first, last = waiting[match.literal]
            held = Held(first, last, numbers[match.column], match.spellings, True, match.whole)
            probed.held.append(held)
        for match in found:
            waiting.pop(match.literal if match.whole else "", None)
        if not waiting:
            break
    return probed


def _candidates(
    catalog: Catalog, ranking: Ranking, literals: list[str]
) -> Iterator[tuple[str, dict[int, ColumnDetails]]]:
    matches = ranking.matches
    shortest, tables = min(map(len, literals)), 0
    for local in np.argsort(-ranking.tables, kind="stable"):
        if ranking.tables[local] < PLAUSIBLE_TABLE or tables == MAX_TABLES:
            return
        table = catalog.table(matches.index.tables[matches.tables[local]])
        members = slice(*matches.members.bounds[local : local + 2])
        columns = [
            (int(matches.columns[members][at]), table.columns[at])
            for at in np.argsort(-ranking.columns[members], kind="stable")
            if _may_hold_more(table.columns[at], shortest)
        ]
        if columns:
            tables += 1
            yield table.display, dict(columns[:MAX_COLUMNS])


def _may_hold_more(column: ColumnDetails, length: int) -> bool:
    """A column that was never profiled is left alone: it may be an expensive view's."""
    return (
        column.dimension_type == "string"
        and bool(column.distinct_count)
        and not (column.values_complete or column.free_text)
        and (column.values_exactness != "exact" or (column.max_text_length or length) >= length)
    )
