"""The stored values that runs of a question's words may stand for."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from thoth_pipeline.linking.drafting.parsing.pieces import Meaning
from thoth_pipeline.linking.drafting.tables import Column, Tables
from thoth_pipeline.linking.drafting.wording import ALIASES
from thoth_pipeline.linking.proposing.grounding import Held, is_written
from thoth_pipeline.linking.reading.question import Question, phrase_key
from thoth_pipeline.linking.scoring.ranking import Ranking
from thoth_pipeline.text.words import search_words

Span = tuple[int, int]
LITERAL, CATEGORY, RARE = 1.04, 0.9, 0.6
"""The scores of a value with a capital or in quotes, of one among few, and of one among many."""
SIMILAR, PART, SAME_WORD = 0.64, 0.55, 0.8
MAX_HOLDERS = 40


def find_values(ranking: Ranking, tables: Tables, held: list[Held]) -> dict[Span, list[Meaning]]:
    question = ranking.matches.question
    found: dict[Span, dict[Column, Meaning]] = defaultdict(dict)
    for span, column, values, sure in (
        *_sampled(ranking, tables),
        *_aliased(ranking, tables),
        *_in_part(ranking, tables),
        *_probed(tables, held),
    ):
        is_literal = any(word.literal for word in question.words[span[0] : span[1] + 1])
        score = LITERAL if is_literal else CATEGORY if column.has_trait("category") else RARE
        score = min(score, sure) + 0.2 * _is_introduced(ranking, span, column)
        meaning = Meaning(
            "value", score, column.table, column, values=values, is_similar=sure <= SIMILAR
        )
        found[span].setdefault(column, meaning)
    return {span: list(meanings.values()) for span, meanings in found.items()}


Found = tuple[Span, Column, tuple[str, ...], float]


def _sampled(ranking: Ranking, tables: Tables) -> Iterator[Found]:
    matches = ranking.matches
    question, values = matches.question, matches.values
    local = matches.local_columns(values.columns)
    likeliest = np.argsort(-ranking.columns[local] * (local >= 0), kind="stable")[:MAX_HOLDERS]
    for at in likeliest[local[likeliest] >= 0]:
        phrase, column = (
            question.phrases[values.phrases[at]],
            tables.column(int(values.columns[at])),
        )
        alike = [
            v for v in column.details.sample_values if phrase_key(search_words(v)) == phrase.key
        ]
        written = [value for value in alike if is_written(value, question.text)]
        if alike and not _is_noise(question, phrase.first, phrase.last):
            yield (
                (phrase.first, phrase.last),
                column,
                tuple(written or alike),
                LITERAL if written else SIMILAR,
            )


def _is_noise(question: Question, first: int, last: int) -> bool:
    """ "I" and "5" are values of some column in most databases."""
    word = question.words[first]
    return first == last and not word.quoted and (word.text.isdigit() or word.text == "i")


def _aliased(ranking: Ranking, tables: Tables) -> Iterator[Found]:
    """ "German" for Germany."""
    matches = ranking.matches
    question = matches.question
    said = {
        " ".join(w.text for w in question.words[p.first : p.last + 1]): p for p in question.phrases
    }
    for value, aliases in ALIASES.items():
        for phrase in (said[alias] for alias in aliases if alias in said):
            key = phrase_key(value.split())
            holders = matches.index.holders(np.array([key])).items
            for number in holders[matches.local_columns(holders) >= 0][:MAX_HOLDERS].tolist():
                column = tables.column(number)
                stored = (
                    v for v in column.details.sample_values if phrase_key(search_words(v)) == key
                )
                if len(value) > 1 or not {"sex", "gender", "sesso"}.isdisjoint(column.words):
                    yield (phrase.first, phrase.last), column, tuple(stored), CATEGORY


def _in_part(ranking: Ranking, tables: Tables) -> Iterator[Found]:
    """ "Urgent" for `1-URGENT`, "canceled" for `Cancelled`, "annullati" for either."""
    matches = ranking.matches
    index, question = matches.index, matches.question
    for term, local in np.argwhere(np.sqrt(matches.value_words) >= SAME_WORD)[:MAX_HOLDERS]:
        column = tables.column(int(matches.columns[local]))
        candidates = index.column_values[column.number]
        likeness = matches.likeness[term, candidates]
        word, at = index.words[candidates[likeness.argmax()]], question.positions[term]
        holding = {
            v: search_words(v) for v in column.details.sample_values if word in search_words(v)
        }
        alone = [v for v, own in holding.items() if [w for w in own if not w.isdigit()] == [word]]
        is_only = likeness.max() >= 0.95 and len(holding) == 1
        is_action = question.terms[term].endswith("ed") and not word.endswith("ed")
        if not (is_action or _is_noise(question, at, at)) and (
            alone or (holding and (question.words[at].literal or is_only))
        ):
            is_sure = alone and likeness.max() >= 0.88
            yield (
                (at, at),
                column,
                tuple(alone or holding),
                0.8 if is_sure else SIMILAR if alone or question.words[at].literal else PART,
            )


def _probed(tables: Tables, held: list[Held]) -> Iterator[Found]:
    for each in held:
        sure = LITERAL if each.whole else SIMILAR
        if each.spellings and (each.probed or each.last > each.first):
            yield (each.first, each.last), tables.column(each.column), each.spellings, sure


def _is_introduced(ranking: Ranking, span: Span, column: Column) -> bool:
    """ "The sales department" is a value, since the next word names where it is kept."""
    matches = ranking.matches
    (local,) = matches.local_columns(np.array([column.number]))
    beside = [
        t for t, at in enumerate(matches.question.positions) if at in (span[0] - 1, span[1] + 1)
    ]
    if local < 0 or not beside:
        return False
    by_table = matches.table_names.by_term[beside, matches.owners[local]] * (
        column in column.table.labels
    )
    return bool(np.maximum(matches.column_names.by_term[beside, local], by_table).max() >= 0.85)
