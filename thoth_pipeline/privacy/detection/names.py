"""Recognizing people's names by value.

The commonest are listed. The others go by their runs of letters: `Wojtas` ends as many surnames do,
and `Saver` as many nouns. benchmarks/privacy_fit.py fits the weights of those runs.
"""

import re
from array import array
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from zlib import crc32

from thoth_pipeline.privacy.detection.vocabulary import NAMES_KEPT, WORDS
from thoth_pipeline.text.words import fold, words

WEIGHTS = "names.weights"
"""A signed byte for each slot."""
SLOTS = 1 << 16
STEP = 1 / 32
"""The log-odds that one unit of a weight stands for."""
NAME_SHARE = 0.3
MIXED_SHARE = 0.1
NAME = re.compile(r"[^\W\d_]+(?:(?:[ '’-]|[.,] ?)[^\W\d_]+){0,4}\.?")
_FULL_NAME = re.compile(r"[A-ZÀ-Þ][\w'’.-]*,?(?: (?:[a-z]{2,3} )?[A-ZÀ-Þ][\w'’.-]*){1,3}")
_PEOPLE = WORDS["name values"]
_OF_FIRMS = WORDS["firm values"] | WORDS["things"] | WORDS["events"]
_UNSPACED_NAME = re.compile(rf"(?:{'|'.join(WORDS['surname values'])})[^\W\d_]{{1,6}}")
_PLACES = ("san", "santa", "santo", "saint", "st", "sao", "fort", "port", "lake", "monte")
_TITLES = {"dr", "mr", "mrs", "ms", "miss", "prof", "jr", "sr", "dott", "herr", "frau", "mme"}


def are_names(values: Sequence[str], *, expected: bool) -> bool:
    """Whether they are people's. Where people are `expected`, the form of a full name is enough."""
    if expected:  # without a remark, as in `Ada Venn (acting)`
        values = [value.partition(" (")[0] for value in values]
    shaped = [value for value in values if NAME.fullmatch(value)]
    if len(shaped) < len(values) / 2 or not shaped:
        return False
    full = [name for name in shaped if _FULL_NAME.fullmatch(name)]
    if expected and len(full) >= len(values) / 2:
        return True
    least = min(2, len(values))
    if sum(_is_listed(_parts(name)) for name in shaped) >= max(NAME_SHARE * len(values), least):
        return True
    return sound_like_people(values, least)


def sound_like_people(values: Sequence[str], least: int = 1) -> bool:
    """Whether half do. Given names vary more than the first word of `Caffè Aurora` does."""
    sounding = [v for v in values if _FULL_NAME.fullmatch(v) and _sounds_like_a_person(v)]
    is_varied = 2 * len({name.split()[0] for name in sounding}) > len(sounding)
    return is_varied and len(sounding) >= max(len(values) / 2, least)


def include_people(values: Sequence[str]) -> bool:
    """Whether some are plainly people's full names, though the others may be firms'."""
    full = (value for value in values if value.istitle() and _FULL_NAME.fullmatch(value))
    count = sum(map(_has_given_name, full))
    return count >= max(MIXED_SHARE * len(values), 1 if len(values) <= 4 else 2)


def are_of_things(values: Sequence[str]) -> bool:
    """Whether most hold a word such as `GmbH` or `Club`, or only ordinary ones: `Renewal Due`."""
    return 2 * sum(map(_names_a_thing, map(words, values))) > len(values)


def _parts(name: str) -> list[str]:
    parts = fold(name).replace(",", " ").replace(".", " ").split()
    return [part for part in parts if part not in _TITLES] or parts


def _is_listed(parts: Sequence[str]) -> bool:
    listed = parts[0] in _PEOPLE or (parts[-1] in _PEOPLE and parts[0] not in _PLACES)
    return listed or bool(_UNSPACED_NAME.fullmatch("".join(parts)))


def _has_given_name(name: str) -> bool:
    parts = _parts(name)
    return parts[0] in _PEOPLE and _OF_FIRMS.isdisjoint(parts)


def _sounds_like_a_person(name: str) -> bool:
    parts = [part for part in _parts(name) if len(part) > 2]
    if len(parts) < 2 or parts[0] in _PLACES or not _OF_FIRMS.isdisjoint(parts):
        return False
    first, last = (3 if part in _PEOPLE else name_odds(part) for part in (parts[0], parts[-1]))
    return first > 0 and first + last > 1


def _names_a_thing(parts: Sequence[str]) -> bool:
    if not _OF_FIRMS.isdisjoint(parts):
        return True
    is_nobody = not WORDS["placeholder values"].isdisjoint(parts)  # as `Test User`
    if is_nobody or not (parts and "".join(parts).isascii() and _PEOPLE.isdisjoint(parts)):
        return False
    odds = list(map(name_odds, parts))
    return max(odds) < 0 and sum(odds) < -2 * len(odds)


def slots(word: str) -> list[int]:
    """Of the word, and of each run of two to five of its letters. `word` is folded."""
    text = f"^{word}$".encode()
    runs = (text[at : at + size] for size in range(2, 6) for at in range(len(text) - size + 1))
    return [crc32(run) % SLOTS for run in (b"", text, *runs)]


@lru_cache(NAMES_KEPT)
def name_odds(word: str) -> float:
    """The log-odds that it is a given name or a surname, and not an ordinary word."""
    return STEP * sum(map(_weights().__getitem__, slots(word)))


@cache
def _weights() -> "array[int]":
    return array("b", files(__package__).joinpath(WEIGHTS).read_bytes())
