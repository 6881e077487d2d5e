"""English and Italian: the word lists in language.yaml, and their use."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import yaml

from thoth_pipeline.text.glossary import in_english, in_italian, italian_lead
from thoth_pipeline.text.stemming import stems
from thoth_pipeline.text.word_lists import (
    COMMON_WORDS,
    ENGLISH_STOP_WORDS,
    ITALIAN_STOP_WORDS,
    word_set,
)

TRANSLATED, SYNONYM, IMPLIED = 0.9, 0.75, 0.7


def _by_word(entries: dict[str, str]) -> dict[str, list[str]]:
    """Both sides of an entry are lists of words."""
    groups: dict[str, list[str]] = defaultdict(list)
    for keys, values in entries.items():
        for key in keys.split():
            groups[key] += values.split()
    return dict(groups)


_LISTS = yaml.load(Path(__file__).with_name("language.yaml").read_bytes(), yaml.CSafeLoader)
LISTS = {name: word_set(listed) for name, listed in _LISTS.items() if isinstance(listed, str)}
WEAK_PHRASES = frozenset(tuple(phrase.split()) for phrase in _LISTS["weak_phrases"])
CUES = {name: frozenset(cue_words) for name, cue_words in _LISTS["cues"].items()}

_IMPLIED = _by_word(_LISTS["implied"])
_SHORT = {stems(word)[0]: short.split() for word, short in _LISTS["abbreviations"].items()}
ABBREVIATIONS = frozenset(short for listed in _SHORT.values() for short in listed)

Stem = tuple[str, str]
"""A language's name, and a stem in it."""


@dataclass(frozen=True, eq=False)
class Language:
    """It matters which: `due`, `media` and `state` are words of both, with other meanings."""

    names: tuple[str, ...]
    stop: frozenset[str]
    weak: frozenset[str]

    def stems(self, word: str) -> list[Stem]:
        """Another form of the word shares one of these."""
        english, italian = stems(word)
        found = [("english", english)] + [("italian", italian)] * word.endswith(tuple("aeiou"))
        # An Italian question may still use English words, where the reverse is rare.
        return found if "italian" in self.names else found[:1]

    def translations(self, word: str) -> list[str]:
        return in_english(word) if "italian" in self.names else []

    def abbreviations(self, word: str) -> list[str]:
        """The usual ones, of the word or of its translation."""
        english = (stems(each)[0] for each in (word, *self.translations(word)))
        return [short for stem in english for short in _SHORT.get(stem, ())]

    def related(self, word: str) -> dict[Stem, float]:
        """Its translations, and what it implies ("youngest" is about an age), with strengths."""
        translated = self.translations(word)
        implied = [each for source in (word, *translated) for each in _IMPLIED.get(source, ())]
        if is_year(word):
            implied += ["year", "date"]
        related = {stem: IMPLIED for each in implied for stem in _in_both(each)}
        # By way of English, an Italian word also reaches its synonyms.
        related |= {stem: SYNONYM for each in translated for stem in _in_both(each)}
        direct = [_in_both(each)[0] for each in translated] + _in_both(word)[1:]
        return related | dict.fromkeys(direct, TRANSLATED)


ENGLISH = Language(("english",), ENGLISH_STOP_WORDS, word_set(_LISTS["weak"]["english"]))
ITALIAN = Language(("italian",), ITALIAN_STOP_WORDS, word_set(_LISTS["weak"]["italian"]))
EITHER = Language(("english", "italian"), COMMON_WORDS, ENGLISH.weak)
"""For keywords, which have no small words to tell their language by."""


def language_of(text_words: Sequence[str]) -> Language:
    lead = italian_lead(text_words)
    return ITALIAN if lead > 0 else ENGLISH if lead < 0 else EITHER


@lru_cache(maxsize=1 << 14)
def is_listed(word: str, name: str) -> bool:
    """Whether the word is in that list, itself or as Italian for one that is."""
    return not LISTS[name].isdisjoint((word, word.removesuffix("s"), *ITALIAN.translations(word)))


def is_year(word: str) -> bool:
    return len(word) == 4 and word.isdigit() and word.startswith(("18", "19", "20"))


def _in_both(english: str) -> list[Stem]:
    italian = (("italian", stems(each)[1]) for each in in_italian(english))
    return [("english", stems(english)[0]), *italian]
