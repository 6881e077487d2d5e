"""Grounding a question's literals: which column holds each, and how it is spelled there."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from thoth_pipeline.catalog.catalog import Catalog
from thoth_pipeline.catalog.dictionary import value_key
from thoth_pipeline.linking.reading.question import phrase_key
from thoth_pipeline.linking.result import GroundedValue
from thoth_pipeline.linking.scoring.ranking import LIKELY_TABLE, Ranking
from thoth_pipeline.model.details import ColumnDetails
from thoth_pipeline.text.words import fold, search_words

SAME_MEANING = 0.75
MAX_SPELLINGS = 5
ROWS_A_TABLE = 500_000
"""How far a probe reads."""
UNLIKELY, FAINT = 0.15, 0.005
"""How likely a column must be for a plain word, and for a literal, to be taken for its value."""


@dataclass(frozen=True)
class Held:
    """Words of the question, and a column that holds them."""

    first: int
    last: int
    column: int
    spellings: tuple[str, ...]
    """Empty for a personal column."""
    probed: bool = False
    whole: bool = True
    """Otherwise the spellings are only like the words."""


def ground(catalog: Catalog, ranking: Ranking, searched: list[Held]) -> list[Held]:
    """For each literal its likeliest column, and any other likely one. No two literals overlap."""
    matches = ranking.matches
    question = matches.question
    found = [*searched, *_sampled(catalog, ranking), *_alike(catalog, ranking)]
    local = matches.local_columns(np.array([held.column for held in found], np.intp))
    chances = {h: ranking.columns[at] for h, at in zip(found, local, strict=True) if at >= 0}
    kept: list[Held] = []
    for held in sorted(chances, key=lambda h: (h.first - h.last, not h.whole, -chances[h])):
        rivals = [k for k in kept if k.first <= held.last and held.first <= k.last]
        if rivals:
            # Once a column holds the words themselves, a value that is only like them is no rival.
            same = all(
                (k.first, k.last, k.whole) == (held.first, held.last, held.whole) for k in rivals
            )
            wanted = same and chances[held] >= 0.5 and all(k.column != held.column for k in rivals)
        else:
            literal = question.words[held.first].literal or held.probed
            # "Cancelled" has nothing else to mean, however unlikely its column seemed.
            only = (
                held.whole and _unnamed(ranking)[question.terms_within(held.first, held.last)].any()
            )
            wanted = chances[held] >= (FAINT if literal or only else UNLIKELY)
        kept += [held] * bool(wanted)
    return kept


def describe(held: Held, ranking: Ranking) -> Iterator[GroundedValue]:
    literal = ranking.matches.question.written(held.first, held.last)
    where = "Found by a probe of the warehouse" if held.probed else "Among the sample values"
    for spelling in held.spellings:
        yield GroundedValue(
            literal=literal,
            column=ranking.matches.index.column_display(held.column),
            value=spelling,
            source="probe" if held.probed else "sample",
            reason=f"{where}." if held.whole else f"{where}, but only similar: confirm it.",
        )


def column_details(catalog: Catalog, ranking: Ranking, column: int) -> ColumnDetails:
    index = ranking.matches.index
    table = index.column_tables[column]
    position = column - int(index.table_columns.bounds[table])
    return catalog.table(index.tables[table]).columns[position]


def _sampled(catalog: Catalog, ranking: Ranking) -> Iterator[Held]:
    matches = ranking.matches
    question, values = matches.question, matches.values
    local = matches.local_columns(values.columns)
    plausible = (local >= 0) & (ranking.columns[local] >= FAINT)
    for number, column in zip(values.phrases[plausible], values.columns[plausible], strict=True):
        phrase = question.phrases[number]
        samples = column_details(catalog, ranking, column).sample_values
        alike = [value for value in samples if phrase_key(search_words(value)) == phrase.key]
        written = [value for value in alike if is_written(value, question.text)]
        if spellings := tuple(written or alike):
            yield Held(phrase.first, phrase.last, int(column), spellings, whole=bool(written))


def is_written(value: str, text: str) -> bool:
    """Words ignore punctuation, but A+ is neither A nor A-."""
    pattern = r"[\s_-]+".join(map(re.escape, value_key(value).split()))
    return bool(re.search(rf"(?<!\w){pattern}s?(?!\w|[+#-](?!\w))", fold(text)))


def _alike(catalog: Catalog, ranking: Ranking) -> Iterator[Held]:
    """Another form of a value, a part of one, or one in another language."""
    matches = ranking.matches
    index, question = matches.index, matches.question
    strengths = np.sqrt(matches.value_words) * (ranking.columns >= UNLIKELY)
    wanted = (strengths >= SAME_MEANING) & _unnamed(ranking)[:, None]
    for term, local in np.argwhere(wanted):
        column = int(matches.columns[local])
        candidates = index.column_values[column]
        word = index.words[candidates[matches.likeness[term, candidates].argmax()]]
        samples = column_details(catalog, ranking, column).sample_values
        spellings = [v for v in samples if search_words(v) == [word]]
        spellings = spellings or [v for v in samples if word in search_words(v)]
        at = question.positions[term]
        yield Held(at, at, column, tuple(spellings[:MAX_SPELLINGS]), whole=False)


def _unnamed(ranking: Ranking) -> NDArray[np.bool_]:
    """For each term, whether it should name something, and no likely table or column has it."""
    matches = ranking.matches
    named = np.maximum(
        (matches.column_names.strength * (ranking.columns >= 0.5)).max(1, initial=0),
        # "Cables" names `dcim_cable`, though a module's name makes that only a part of it.
        (matches.table_names.by_term * (ranking.tables >= LIKELY_TABLE)).max(1),
    )
    return np.asarray((named < 0.7) & (matches.question.importance == 1))
