"""Cutting a question into the pieces that explain most of it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from thoth_pipeline.linking.drafting.parsing.names import Names
from thoth_pipeline.linking.drafting.parsing.numbers import find_numbers
from thoth_pipeline.linking.drafting.parsing.periods import find_grains, find_periods
from thoth_pipeline.linking.drafting.parsing.pieces import (
    Cue,
    Filler,
    Kind,
    Meaning,
    Name,
    Piece,
    Unknown,
)
from thoth_pipeline.linking.drafting.parsing.values import Span, find_values
from thoth_pipeline.linking.drafting.tables import Tables
from thoth_pipeline.linking.drafting.wording import CUES, WORDS
from thoth_pipeline.linking.proposing.evidence import Found
from thoth_pipeline.linking.proposing.grounding import Held
from thoth_pipeline.linking.reading.question import Question
from thoth_pipeline.linking.scoring.ranking import Ranking
from thoth_pipeline.text.numbers import COMPARATIVES
from thoth_pipeline.text.word_lists import CONNECTORS

LONGEST_NAME = 4
# What each word of a piece gains. A name gains its score, which is 1 for the very words.
UNKNOWN, FILLER, CUE, FIGURE, PERIOD, DEFINED = 0.47, 0.87, 1.01, 1.05, 1.08, 1.3
TOGETHER = 0.1
"""For each further word: "unit price" is one name rather than two."""
BACKWARDS = 0.6
"""Low enough to make a meaning a guess."""
GROUPING = ("by", "per", "each")
AGGREGATES = ("count", "sum", "avg", "median", "max", "min")

_GENERAL = WORDS["worth"] | COMPARATIVES.keys()
_IS_CLAUSE = re.compile(r"\w+s \w+ed|.+ \d+")
"""Neither "bookings started" nor "start in 2017" is a name for `booking_start_date`."""

Offer = tuple[Piece, float]


def cut(
    ranking: Ranking, tables: Tables, held: list[Held], evidence: list[Found], today: date
) -> list[Piece]:
    question = ranking.matches.question
    cues = list(_cues(question))
    meanings: dict[Span, list[Meaning]] = defaultdict(list)
    for found in (
        _defined(question, tables, evidence, cues),
        _named(ranking, tables, cues),
        find_values(ranking, tables, held).items(),
    ):
        for span, each in found:
            meanings[span] += each
    offers: list[Offer] = [
        *((Unknown(at, at), UNKNOWN) for at in range(len(question.words))),
        *_fillers(question),
        *((cue, CUE) for cue in cues),
        *((number, FIGURE) for number in find_numbers(question)),
        *((days, PERIOD) for days in find_periods(question, today)),
        *((every, CUE) for every in find_grains(question)),
        *(_name(question, span, each) for span, each in meanings.items() if each),
    ]
    return _best_cover(offers, len(question.words))


def _best_cover(offers: list[Offer], size: int) -> list[Piece]:
    best: dict[int, tuple[float, list[Piece]]] = {0: (0, [])}
    for piece, gain in sorted(offers, key=lambda offer: offer[0].last):
        earlier, pieces = best[piece.first]
        total = earlier + gain + (gain + TOGETHER) * (piece.last - piece.first)
        if total > best.get(piece.last + 1, (0, []))[0]:
            best[piece.last + 1] = total, [*pieces, piece]
    return best[size][1]


def _runs(question: Question) -> Iterator[tuple[int, int, str]]:
    """Every few words that no comma parts."""
    words = question.words
    for first in range(len(words)):
        for last in range(first, min(first + LONGEST_NAME, len(words))):
            if last > first and "," in question.text[words[last - 1].end : words[last].start]:
                break
            yield first, last, " ".join(word.text for word in words[first : last + 1])


def _cues(question: Question) -> Iterator[Cue]:
    for first, last, text in _runs(question):
        roles = (CUES[language].get(text) for language in question.language.names)
        word = question.words[first]
        if (role := next(filter(None, roles), None)) and not (word.quoted or word.glued):
            yield Cue(first, last, role)


def _fillers(question: Question) -> Iterator[Offer]:
    """A small word that is written like a value is none: grade A, country IT, "The Who"."""
    for first, last, text in _runs(question):
        if any(word.literal and word.text != "i" for word in question.words[first : last + 1]):
            continue
        if text in question.language.stop and text not in WORDS["telling"]:
            yield Filler(first, last), 1.0
        elif text in WORDS["fillers"]:
            yield Filler(first, last), FILLER if 0 < first == last else 1.0


def _named(
    ranking: Ranking, tables: Tables, cues: list[Cue]
) -> Iterator[tuple[Span, list[Meaning]]]:
    question, names = ranking.matches.question, Names(ranking, tables)
    terms = set(question.positions)
    opening = {cue.first: cue for cue in cues if cue.role in AGGREGATES}
    closing = {cue.last for cue in cues}
    found: dict[Span, list[Meaning]] = {}
    for first, last, text in reversed(list(_runs(question))):
        small = {question.words[at].text for at in range(first, last) if at not in terms}
        if (
            {first, last} <= terms
            and small <= CONNECTORS | {"on", "a", "or"}
            and not text.isdigit()
        ):
            found[first, last] = names.meanings(first, last)
            is_general = not _GENERAL.isdisjoint(text.split())
            if cue := opening.get(first):
                # "Number of orders" is no `order_number`, nor "max salary" a job's `max_salary`.
                rest = found.get((cue.last + 1, last), [])
                is_enough = any(each.score > 0.9 for each in rest)
                found[first, last] = (
                    [] if is_enough else [m for m in found[first, last] if m.score > 0.8]
                )
            elif _IS_CLAUSE.fullmatch(text):
                found[first, last] = [m for m in found[first, last] if m.score > 0.98]
            elif first < last and (last in closing or is_general):  # "order count", "order value"
                found[first, last] = [m for m in found[first, last] if m.score > 0.9]
    yield from found.items()


def _defined(
    question: Question, tables: Tables, evidence: list[Found], cues: list[Cue]
) -> Iterator[tuple[Span, list[Meaning]]]:
    """A definition's words stop at a "by" that is not its own."""
    for found, pointer in evidence:
        if found.kind not in ("measure", "segment") or not pointer.terms:
            continue
        source, _, name = found.name.rpartition(".")
        own = f"{name.replace('_', ' ')} {found.summary}".casefold().split()
        stops = [
            c.first for c in cues if c.role in GROUPING and question.words[c.first].text not in own
        ]
        places = [question.positions[term] for term in pointer.terms]
        last = first = places[0]
        for at in places[1:]:
            skipped = [each for each in question.positions if last < each < at]
            if skipped or any(last < stop < at for stop in stops):
                break
            last = at
        table = tables.at(tables.links.relations.named(source).node)
        sql = ".".join(map(tables.quoted, (source, name)))
        kind: Kind = "measure" if found.kind == "measure" else "segment"
        if found.score >= 0.8 or last > first or len(places) == 1:
            yield (first, last), [Meaning(kind, DEFINED * found.score, table, name=sql)]


def _directed(meaning: Meaning, before: str) -> Meaning:
    """A flight "to JFK" is not one whose `origin` is JFK."""
    opposite = {"to": WORDS["origins"], "from": WORDS["destinations"]}.get(before, frozenset())
    if meaning.kind == "value" and meaning.column and not opposite.isdisjoint(meaning.column.words):
        return replace(meaning, score=meaning.score * BACKWARDS)
    return meaning


def _name(question: Question, span: Span, meanings: list[Meaning]) -> Offer:
    first, last = span
    text = " ".join(word.text for word in question.words[first : last + 1])
    before = question.words[first - 1].text if first else ""
    meanings = sorted((_directed(each, before) for each in meanings), key=lambda each: -each.score)
    is_verb = text in WORDS["verbs"] or (
        text.endswith(("ed", "ato", "ito", "uto")) and 0 < first == last
    )
    follows_article = before in WORDS["articles"]
    # "Fatturato" and "stato" only look like participles.
    is_verb = is_verb and (text in WORDS["verbs"] or text.endswith("ed") or before in WORDS["have"])
    return Name(first, last, text, meanings, is_verb, follows_article), meanings[0].score
