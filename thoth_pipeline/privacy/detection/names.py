"""Recognizing people's names by value.

The commonest are listed. The others go by their runs of letters: `Wojtas` ends as many surnames do,
and `Saver` as many nouns. benchmarks/privacy_fit.py fits the weights of those runs.
"""

import re
from array import array
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise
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
_WORD = re.compile(r"[^\W\d_]{2,}")
_SMALL_WORD = re.compile(r"(?<!\S)(?!(?:and|of|the|d[aeio]s?|del|l[ae])\b)[a-zß-ÿ\u0430-\u044f]{2}")
"""Without those that labels have too, as `Republic of Costa Rica` does."""
_CAPITAL = r"[A-ZÀ-ÞŁŚŠŻŽČ\u0410-\u042f]"
_NAME_WORD = rf"(?:(?:Dr|Mrs?|Ms|Prof|Dott)\.|{_CAPITAL}\.|(?:[OD]['’])?{_CAPITAL}[^\W\d_]++)"
_CAPITALIZED = re.compile(
    rf"(?:\b(?P<before>[a-z]{{1,12}}+) )?\b(?P<words>{_NAME_WORD}(?:[ -]{_NAME_WORD})*+)"
)
_SEPARATOR = re.compile(r" ?[/|;:#()\[\]] ?| [-–] |, ")
_LOGIN = re.compile(r"@?([a-z]+(?:[._][a-z]+)?)\d{0,4}")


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


def mentions_somebody(text: str, *, is_note: bool = False) -> bool:
    """Whether a sentence names a person, as `Call Ada Venn back` does.

    A text without a word in small letters is a label, such as `Victoria Sponge`, unless `is_note`.
    One field of it may still be a full name: `SALE/2024-03/Ada Venn`.
    """
    if text.islower() or text.isupper():  # no capitals to go by
        parts = _WORD.findall(fold(text)) if is_note or text.count(" ") > 1 else []
        if _PEOPLE.isdisjoint(parts):
            return False
        if is_note:
            return any(map(_is_plainly_a_name, parts))
        return any(_is_plainly_a_name(a) and _is_a_surname(b) for a, b in pairwise(parts))
    if not (is_note or _SMALL_WORD.search(text)):
        fields = _SEPARATOR.split(text)
        return len(fields) > 1 and any(map(_is_a_full_name, fields))
    return any(_is_somebody(run["before"], run["words"]) for run in _CAPITALIZED.finditer(text))


def _is_a_full_name(field: str) -> bool:
    if not _FULL_NAME.fullmatch(field):
        return False
    parts = _parts(field)
    return _is_plainly_a_name(parts[0]) and _OF_FIRMS.isdisjoint(parts) and _is_a_surname(parts[-1])


@lru_cache(NAMES_KEPT)
def _is_somebody(before: str | None, capitalized: str) -> bool:
    """Of a run of words with capitals, which may start with a sentence's own: `Ask Ada Venn`."""
    parts = _WORD.findall(fold(capitalized))
    if not _TITLES.isdisjoint(parts[:-1]):
        return True
    is_of_a_thing = not (WORDS["firm values"].isdisjoint(parts) and set(_PLACES).isdisjoint(parts))
    if is_of_a_thing or not WORDS["before things' values"].isdisjoint([before, *parts[:1]]):
        return False
    # `ELISA` is a test.
    telling = [fold(w) for w in _WORD.findall(capitalized) if len(w) > 2 and not w.isupper()]
    if any(map(_is_plainly_a_name, telling)):
        return len(parts) < 3 or parts[-1] not in _OF_FIRMS  # not `Ada Venn Hospital`
    odds = [3 if p in _PEOPLE else -9 if p in _OF_FIRMS else name_odds(p) for p in telling]
    return any(min(pair) > -2 and sum(pair) > 0 and max(pair) > 1 for pair in pairwise(odds))


def _is_plainly_a_name(word: str) -> bool:
    return word in _PEOPLE and word not in WORDS["ordinary name values"]


def _is_a_surname(word: str) -> bool:
    return _is_plainly_a_name(word) or (len(word) > 3 and name_odds(word) > 1)


def are_logins(values: Sequence[str], *, expected: bool) -> bool:
    """Whether they are made from names, as `jbaker` and `ada_venn` are.

    Where people are `expected`, it is enough that they are no ordinary words.
    """
    found = [match[1] for value in values if len(value) > 2 and (match := _LOGIN.fullmatch(value))]
    if 2 * len(found) <= len(values):
        return False
    if expected and 2 * sum(name_odds(v) + name_odds(v[1:]) > 0 for v in found) >= len(values):
        return True
    return sum(map(_holds_a_name, found)) >= max(NAME_SHARE * len(values), 2)


def _holds_a_name(login: str) -> bool:
    parts = re.split("[._]", login)
    names = parts if len(parts) > 1 else [login[1:], login[:-1]]
    return any(len(each) > 3 and _is_plainly_a_name(each) for each in names)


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
