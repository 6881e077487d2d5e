"""The word lists in language.yaml and italian.yaml."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import yaml

from thoth_pipeline.model.words import stems

TRANSLATED, IMPLIED = 0.9, 0.6


def _read(name: str) -> Any:
    return yaml.load(Path(__file__).with_name(name).read_bytes(), yaml.CSafeLoader)


def _pairs(entries: dict[str, str]) -> list[tuple[str, str]]:
    return [(a, b) for left, right in entries.items() for a in left.split() for b in right.split()]


def _grouped(pairs: list[tuple[str, str]]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return dict(groups)


_LISTS = _read("language.yaml")
STOP, WEAK, INTRODUCING, LABELS, IDENTIFIERS = (
    frozenset(_LISTS[name].split())
    for name in ("stop", "weak", "introducing", "labels", "identifiers")
)
WEAK_PHRASES = frozenset(tuple(phrase.split()) for phrase in _LISTS["weak_phrases"])
CUES = {name: frozenset(cue_words) for name, cue_words in _LISTS["cues"].items()}

_GLOSSARY = _pairs(_read("italian.yaml"))
_IMPLIED = _grouped(_pairs(_LISTS["implied"]))
_TO_ENGLISH = _grouped([(stems(italian)[1], english) for italian, english in _GLOSSARY])
_TO_ITALIAN = _grouped([(stems(english)[0], italian) for italian, english in _GLOSSARY])


def related_words(word: str) -> dict[str, float]:
    """Its translations, and what it implies ("youngest" is about an age), each with a strength."""
    english = _TO_ENGLISH.get(stems(word)[1], [])
    implied = [each for source in (word, *english) for each in _IMPLIED.get(source, ())]
    if len(word) == 4 and word.isdigit() and word.startswith(("18", "19", "20")):
        implied += ["year", "date"]
    implied += [italian for each in implied for italian in _to_italian(each)]
    translated = english + _to_italian(word)
    return dict.fromkeys(implied, IMPLIED) | dict.fromkeys(translated, TRANSLATED)


def _to_italian(word: str) -> list[str]:
    return _TO_ITALIAN.get(stems(word)[0], [])


def content_words(all_words: list[str]) -> list[str]:
    """Without stop words, unless nothing else is there."""
    return [word for word in all_words if word not in STOP] or all_words
