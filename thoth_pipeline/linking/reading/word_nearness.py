"""How near a question's word is to each word of a catalog, in spelling and in meaning."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA, LCSseq

from thoth_pipeline.linking.arrays import Floats, Ints
from thoth_pipeline.linking.reading.embedder import Embedder
from thoth_pipeline.linking.reading.language import ABBREVIATIONS, EITHER, ITALIAN, Language, Stem
from thoth_pipeline.linking.reading.question import Question
from thoth_pipeline.text.stemming import stems

UNRELATED, SYNONYM = 0.3, 0.66
"""The cosines at which the likeness of two meanings starts, and at which it is full."""
BEST_MEANING, FOREIGN = 0.85, 0.15
ABBREVIATED, HALF_OF_WORD = 0.9, 0.75
REMEMBERED_TERMS = 2_000

Sparse = tuple[Ints, Floats]


class Meanings(NamedTuple):
    """Vectors. One is all zeros if its word was not embedded, and empty if there is no model."""

    terms: Floats
    """For each term of a question."""
    words: Floats
    """For each word of a catalog."""


class Vocabulary:
    def __init__(
        self, words: Sequence[str], embedder: Embedder | None, vectors: Mapping[str, Floats]
    ) -> None:
        """A word that has no vector is still matched by its spelling."""
        self.words = words
        self._embedder = embedder if vectors else None
        self._stored = vectors
        self._nothing = np.zeros(len(next(iter(vectors.values()), ())), np.float32)
        rows = [vectors.get(word, self._nothing) for word in words]
        self._vectors = np.array(rows, np.float32).reshape(len(words), len(self._nothing))
        self._numbers = {word: number for number, word in enumerate(words)}
        self._lengths = np.array([len(word) for word in words])
        self._long_words = [(i, word) for i, word in enumerate(words) if len(word) > 4]
        self._by_stem: dict[Stem, list[int]] = defaultdict(list)
        for i, word in enumerate(words):
            for stem in EITHER.stems(word):
                self._by_stem[stem].append(i)
        self._near = lru_cache(REMEMBERED_TERMS)(self._find_near)
        self._inside = lru_cache(REMEMBERED_TERMS)(self._find_inside)

    def likeness(self, question: Question) -> Floats:
        """From 0 to 1. A row for each term of the question, and a column for each word."""
        likeness = np.zeros((len(question.terms), len(self.words)), np.float32)
        for row, term, weak in zip(likeness, question.terms, question.weak, strict=True):
            np.put(row, *self._near(term, question.language, bool(weak)))
        for at, word, strength in self._run_together(question):
            likeness[at, word] = max(likeness[at, word], strength)
        return likeness

    def meanings(self, question: Question) -> Meanings:
        terms = zip(question.terms, question.weak, strict=True)
        vectors = [self._vector(term, question.language, bool(weak)) for term, weak in terms]
        return Meanings(np.array(vectors), self._vectors)

    def _vector(self, term: str, language: Language, weak: bool) -> Floats:
        if weak or not (self._embedder and is_embeddable(term)):
            return self._nothing
        english = next(iter(language.translations(term)), term)
        known = self._stored.get(english)
        return self._embedder.embed([english])[0] if known is None else known

    def _find_near(self, term: str, language: Language, weak: bool) -> Sparse:
        cosines = self._vectors @ self._vector(term, language, weak)
        # To an English model, all Italian words look somewhat alike.
        is_foreign = language is ITALIAN and language.translations(term)[:1] in ([], [term])
        scale = np.interp(cosines - FOREIGN * is_foreign, (UNRELATED, SYNONYM), (0, BEST_MEANING))
        near = scale.astype(np.float32)
        found = list(self._shortened(term)) if is_embeddable(term) else []
        found += self._abbreviated(language.abbreviations(term))
        for stem, strength in language.related(term).items():
            found += [(i, strength) for i in self._by_stem.get(stem, ())]
        for i in (i for stem in language.stems(term) for i in self._by_stem.get(stem, ())):
            gap = abs(len(term) - len(self.words[i]))
            found.append((i, 1.0 if self.words[i] == term else 0.95 if gap <= 2 else 0.85))
        for i, strength in found:
            near[i] = max(near[i], strength)
        return np.flatnonzero(near), near[near > 0]

    def _abbreviated(self, shorts: list[str]) -> Iterator[tuple[int, float]]:
        """ "Balance" is in `bal`, and in `acctbal`, whose other half is an abbreviation too."""
        for short in shorts:
            halves = [word for other in ABBREVIATIONS for word in (short + other, other + short)]
            spellings = {short: ABBREVIATED} | dict.fromkeys(halves, HALF_OF_WORD)
            yield from ((self._numbers[w], s) for w, s in spellings.items() if w in self._numbers)

    def _shortened(self, term: str) -> Iterator[tuple[int, float]]:
        """Words that misspell the term, cut it short, or strip it of vowels."""
        shared = process.cdist([term], self.words, scorer=LCSseq.similarity)[0]
        enough = np.minimum(self._lengths, len(term) - 1)
        for i in np.flatnonzero((shared >= enough) & (self._lengths > 1)).tolist():
            word = self.words[i]
            no_vowels = shared[i] == len(word) and not set(word[2:]) & set("aeiou")
            if min(len(term), len(word)) > 4 and OSA.distance(term, word, score_cutoff=1) <= 1:
                yield i, 0.75 if term[0] == word[0] else 0.3
            elif term.startswith(word) or (no_vowels and word[0] == term[0]):
                yield i, {2: 0.25, 3: 0.55}.get(len(word), 0.7)
            elif len(word) > 3 and term.endswith((word, f"{word}s")):
                yield i, 0.5

    def _run_together(self, question: Question) -> Iterator[tuple[int, int, float]]:
        """`salestaxrates` is as near to "tax" as the question says of all its letters."""
        found = [self._inside(term, question.language) for term in question.terms]
        said: dict[int, int] = defaultdict(int)
        for word, letters in (pair for pairs in found for pair in pairs):
            said[word] |= letters
        for term, pairs in enumerate(found):
            for word, letters in pairs:
                share = said[word].bit_count() / len(self.words[word].removesuffix("s"))
                if letters.bit_count() > 3 or share > 0.8:
                    yield term, word, 0.4 + 0.55 * min(share, 1) ** 2
                elif letters == 0b111:
                    yield term, word, 0.4

    def _find_inside(self, term: str, language: Language) -> list[tuple[int, int]]:
        """The longer words that hold the term, each with a bit for every letter that is its."""
        spellings = [term, *language.translations(term)]
        parts = {
            part for each in spellings for part in (each, each.removesuffix("s"), stems(each)[0])
        }
        found: dict[int, int] = {}
        for part in sorted(parts, key=lambda part: (len(part), part)):
            if len(part) > 1 and part.isalpha():
                ones = (1 << len(part)) - 1
                found |= {
                    i: ones << w.find(part)
                    for i, w in self._long_words
                    if part in w and len(w) > len(part) + 1
                }
        return list(found.items())


def is_embeddable(word: str) -> bool:
    return 2 < len(word) < 40 and word.isalpha()
