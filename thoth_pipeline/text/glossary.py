"""Everyday Italian words in English and the reverse, from italian.yaml."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import yaml

from thoth_pipeline.text.stemming import stems
from thoth_pipeline.text.word_lists import ENGLISH_STOP_WORDS, ITALIAN_STOP_WORDS, word_set

_SURELY_ITALIAN = ITALIAN_STOP_WORDS - word_set("ad ai come dove era non solo state sue")
"""The "state" of "revenue per state" is not that of "sono state"."""
_SINGULAR_ENDINGS = {"i": ("io", "ie", "o", "e"), "e": ("a",)}


def italian_lead(text_words: Iterable[str]) -> int:
    """How many more of its small words are Italian than English."""
    return sum((each in _SURELY_ITALIAN) - (each in ENGLISH_STOP_WORDS) for each in text_words)


def in_english(word: str) -> list[str]:
    """`fatture` gives `invoice`."""
    if not word.endswith(tuple("aeiou")):
        return []
    english, _, listed = _glossary()
    # The stemmer sees neither `stipendio` in `stipendi` nor `genere` in `generi`.
    singulars = (word[:-1] + ending for ending in _SINGULAR_ENDINGS.get(word[-1], ()))
    # A short word, such as `ore`, is too often English.
    singular = next((each for each in singulars if len(each) > 3 and each in listed), word)
    return english.get(stems(word)[1]) or english.get(stems(singular)[1], [])


def in_italian(word: str) -> list[str]:
    return _glossary()[1].get(stems(word)[0], [])


@cache
def _glossary() -> tuple[dict[str, list[str]], dict[str, list[str]], set[str]]:
    """By Italian stem, by English stem, and the Italian words themselves."""
    entries = yaml.load(Path(__file__).with_name("italian.yaml").read_bytes(), yaml.CSafeLoader)
    english, italian = defaultdict(list), defaultdict(list)
    for left, right in entries.items():
        for word in left.split():
            for translation in right.split():
                english[stems(word)[1]].append(translation)
                italian[stems(translation)[0]].append(word)
    return english, italian, set(" ".join(entries).split())
