"""A question, taken apart: the terms that may name something, and the literals that it quotes."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from itertools import groupby, islice, pairwise

import numpy as np
from numpy.typing import NDArray

from thoth_pipeline.linking.arrays import Floats
from thoth_pipeline.linking.reading.language import (
    CUES,
    LISTS,
    WEAK_PHRASES,
    is_listed,
    is_year,
    language_of,
)
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.text.words import search_words

MAX_CHARACTERS = 20_000
MAX_WORDS = 500
"""Later words are not read: the matrices have a row for each term."""
LONGEST_PHRASE = 8
WEAK_WEIGHT = 0.25
CUE_REACH = 3

_TOKEN = re.compile(r"[\w\u0300-\u036f]+")
_QUOTED = re.compile(r"""(?<!\w)(?:"[^"]{1,200}"|'[^']{1,200}'|[“‘«][^”’»]{1,200}[”’»])(?!\w)""")
_CLAUSE_START = re.compile(r"(?:[.?!;:,]|\b(?:please|then|also|you))\s+$", re.I)
_OBJECT = re.compile(r"\s+(?!and\b|of\b)\w")
_SENTENCE_END = re.compile(r"[.?!;:\n]\s")


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    start: int
    end: int
    """Of its token in the question: `order_id` is one token, and two words."""
    quoted: bool
    capital: bool
    """Capitalized, and not because a sentence starts."""
    glued: bool
    """Part of a token of several words, as names in a database are."""

    @property
    def literal(self) -> bool:
        return self.quoted or self.capital


@dataclass(frozen=True, slots=True)
class Phrase:
    """A run of words, which may be the whole of a name or of a stored value."""

    key: int
    first: int
    last: int


def phrase_key(phrase_words: list[str]) -> int:
    """The same however the words are separated or capitalized."""
    digest = blake2b("".join(phrase_words).encode(), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


class Question:
    def __init__(self, text: str) -> None:
        found = _words(text)
        self.words = list(islice(found, MAX_WORDS))
        self.is_cut = any(found)
        self.text = text[: self.words[-1].end] if self.is_cut else text
        self.language = language_of([w.text for w in self.words if not (w.quoted or w.glued)])
        self.positions = [
            i
            for i, word in enumerate(self.words)
            if word.text not in self.language.stop or word.quoted or word.glued
        ]
        """Where the terms stand among the words."""
        self.terms = [self.words[i].text for i in self.positions]

    @cached_property
    def weak(self) -> Floats:
        """For each term, whether it more probably says what to compute than names something."""
        texts = [word.text for word in self.words]
        paired = {i + j for i, p in enumerate(pairwise(texts)) if p in WEAK_PHRASES for j in (0, 1)}
        paired |= {i for i in self.positions if self._is_command(i)}
        plain = [not (word.glued or word.quoted) for word in self.words]
        weak = [
            plain[i] and (i in paired or texts[i] in self.language.weak) for i in self.positions
        ]
        return np.array(weak, np.float32)

    @cached_property
    def months(self) -> set[int]:
        """The words that name a month: "in June" and "June 2008", but not "June Smith"."""
        texts = ["", *(word.text for word in self.words), ""]
        return {
            at
            for at, (before, word, after) in enumerate(
                zip(texts, texts[1:], texts[2:], strict=False)
            )
            if is_listed(word, "months")
            and (before in LISTS["before_months"] or before.isdigit() or after.isdigit())
        }

    @cached_property
    def periods(self) -> list[int]:
        """The terms that ask about time. "Above 2000" may well be an amount."""
        return [
            term
            for term, (at, text) in enumerate(zip(self.positions, self.terms, strict=True))
            if at in self.months
            or is_listed(text, "periods")
            or (
                is_year(text)
                and LISTS["more_or_less"].isdisjoint(
                    w.text for w in self.words[max(0, at - 1) : at]
                )
            )
        ]

    @cached_property
    def importance(self) -> Floats:
        numbers = np.array([term.isdigit() for term in self.terms], np.float32)
        return np.where(self.weak + numbers > 0, WEAK_WEIGHT, 1).astype(np.float32)

    @cached_property
    def repeats(self) -> Floats:
        counts = Counter(self.terms)
        return np.array([counts[term] for term in self.terms], np.float32)

    @cached_property
    def weights(self) -> Floats:
        """`importance`, for sums: repeating a term adds nothing."""
        return self.importance / self.repeats

    @cached_property
    def marks(self) -> dict[str, Floats]:
        """For each term, what its place and its neighbours say about it."""
        all_words, at = self.words, self.positions
        before = [{w.text for w in all_words[max(0, i - CUE_REACH) : i]} for i in at]
        after = [all_words[i + 1 : i + 1 + CUE_REACH] for i in at]
        qualified = [i for i, w in enumerate(all_words) if i and w.text in CUES["qualifying"]]
        marks = {name: [bool(near & cue) for near in before] for name, cue in CUES.items()} | {
            "literal": [all_words[i].literal for i in at],
            "before_number": [any(w.text.isdigit() for w in near) for near in after],
            "in_clause": [bool(qualified) and i > qualified[0] for i in at],
            "first": (np.cumsum(1 - self.weak) == 1).tolist(),
        }
        return {name: np.array(mark, np.float32) for name, mark in marks.items()}

    @cached_property
    def phrases(self) -> list[Phrase]:
        texts = [word.text for word in self.words]
        terms, phrases = set(self.positions), []
        for first in range(len(texts)):
            for last in range(first, min(first + LONGEST_PHRASE, len(texts))):
                run = texts[first : last + 1]
                if terms.isdisjoint(range(first, last + 1)) and not self.words[first].capital:
                    continue
                spellings = [run, [*run[:-1], run[-1].removesuffix("s")]]
                phrases += [Phrase(key, first, last) for key in set(map(phrase_key, spellings))]
        return phrases

    @cached_property
    def written_names(self) -> list[int]:
        """The keys of what is written as a database would: `order_items`, `OrderItems`."""
        tokens = groupby((word for word in self.words if word.glued), lambda word: word.start)
        return [phrase_key([word.text for word in parts]) for _, parts in tokens]

    def literals(self, unknown: NDArray[np.bool_]) -> list[tuple[int, int]]:
        """The first and last word of each quotation, run of capitalized words, and code.

        Also of `unknown` terms that stand where a name would: "from acme".
        """
        quotes = [match.span() for match in _QUOTED.finditer(self.text)]
        unknown_words = {self.positions[term] for term in np.flatnonzero(unknown * (1 - self.weak))}
        kinds: list[object] = []
        for i, word in enumerate(self.words):
            before = self.words[i - 1] if i else None
            continues = (
                before and kinds[-1] == "name" and self.text[before.end : word.start] in "-/"
            )
            introduced = before and (before.text in LISTS["introducing"] or kinds[-1] == "unknown")
            if quote := next((q for q in quotes if q[0] < word.start < q[1]), None):
                kinds.append(quote)
            elif i in self.months:
                kinds.append(None)
            elif word.capital or continues:
                kinds.append("name")
            else:
                kinds.append("unknown" if introduced and i in unknown_words else None)
        runs = (list(run) for kind, run in groupby(range(len(kinds)), kinds.__getitem__) if kind)
        spans = ((run[0], run[-1]) for run in runs)
        return [span for span in spans if not self.written(*span).isdigit()]

    def _is_command(self, at: int) -> bool:
        """ "List the members", but neither "the mailing list" nor "age, state, and name"."""
        word = self.words[at]
        opens = not at or _CLAUSE_START.search(self.text, max(0, word.start - 12), word.start)
        return bool(word.text in LISTS["commands"] and opens and _OBJECT.match(self.text, word.end))

    def terms_within(self, first: int, last: int) -> slice:
        return slice(*np.searchsorted(self.positions, [first, last + 1]).tolist())

    def written(self, first: int, last: int) -> str:
        """Words as the question writes them. A whole quotation keeps its punctuation."""
        start, end = self.words[first].start, self.words[last].end
        for match in _QUOTED.finditer(self.text):
            inner = match[0][1:-1]
            if match.start() < start < match.end() and search_words(inner) == search_words(
                self.text[start:end]
            ):
                return inner.strip()
        return self.text[start:end]

    def term_as_written(self, term: int) -> str:
        word = self.words[self.positions[term]]
        return self.text[word.start : word.end]


def check_question(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise Refused(f"The question is longer than the limit of {MAX_CHARACTERS:,} characters.")
    if not text.strip():
        raise Refused("The question is empty.")
    return unicodedata.normalize("NFC", text.encode(errors="replace").decode())


def _words(text: str) -> Iterator[Word]:
    quotes = [match.span() for match in _QUOTED.finditer(text)]
    shouting = text.isupper() or text.istitle()
    previous_end = 0
    for token in _TOKEN.finditer(text):
        start, end = token.span()
        opens_sentence = not previous_end or _SENTENCE_END.search(text, previous_end, start)
        capital = token[0][0].isupper() and not (opens_sentence or shouting)
        quoted = any(opening < start < closing for opening, closing in quotes)
        parts = search_words(token[0])
        yield from (Word(part, start, end, quoted, capital, len(parts) > 1) for part in parts)
        previous_end = end
