"""Recognizing personal data by the name of its column. `value_shapes.py` does it by value."""

import re
from collections.abc import Iterable
from functools import lru_cache

from thoth_pipeline.privacy.detection.vocabulary import (
    NAMES_KEPT,
    PEOPLE,
    WORDS,
    Phrases,
    by_kind,
    name_words,
)
from thoth_pipeline.text import word_lists
from thoth_pipeline.text.stemming import among
from thoth_pipeline.text.words import without_vowels

AMBIGUOUS = {"strt", "strss", "ptnt", "strs", "prtl", "cntct", "hndy", "mntr", "prts", "slry"}
"""More often start, stress and patient than street, Strasse and patente."""
THINGS, NAME_WORDS = WORDS["things"], WORDS["name"]


def _with_abbreviations(phrases: Iterable[str]) -> set[str]:
    """`frstnm` beside `firstname`, as old warehouses spell it."""
    short = set(map(without_vowels, phrases)) - AMBIGUOUS
    return {*phrases, *(each for each in short if len(each) > 3)}


_LAST_DIGITS = re.compile("(?i)last[ _]?(4|four)(?![a-z0-9]|_(day|week|month))")
_ADDRESS_LINE = re.compile(r"(?i)addr?_?[1-6]$")
_PROGRAM = re.compile(r"(?i)(?:oauth2?|oidc|openid|(?<![a-z])api)_?client")
"""Such a client is an application, not a customer."""
_LISTED = by_kind("identifying")
_KINDS = {s: kind for phrase, kind in _LISTED.items() for s in _with_abbreviations([phrase])}
_PHRASES = Phrases(_KINDS | _LISTED | {"eml": "email", "phn": "phone"})
_RANK = list(dict.fromkeys(_LISTED.values()))
_WHOLE_NAMES = by_kind("whole name")
_ABOUT = _with_abbreviations(WORDS["about identifying"]) | {"uuid", "guid"}
_PEOPLE = PEOPLE | _with_abbreviations(word_lists.PEOPLE & PEOPLE)


def personal_by_name(table_name: str, column_name: str) -> str | None:
    """The kind of personal data that such a column holds, such as `email`."""
    if kind := by_phrase(column_name):
        return kind
    # As `addresses.line_1` and `phones.number`.
    is_bare = "line" in name_words(column_name) or name_words(column_name) in (
        ("number",),
        ("value",),
    )
    if is_bare and (kind := by_phrase(table_name)) and kind not in ("email", "secret"):
        return kind
    return "name" if is_name(column_name) and holds_people(table_name, column_name) else None


def holds_people(table_name: str, column_name: str) -> bool:
    """`orders.customer_name`, `film.director` or `clienti.nome`."""
    subject = _subject(table_name, column_name)
    if not subject or holds_things(table_name, column_name):
        return False
    return among(subject[-1], _PEOPLE) and WORDS["lists"].isdisjoint(subject)


def holds_parties(table_name: str, column_name: str) -> bool:
    """`vendors.name` or `bills.supplier_name`, where a firm and a person may stand side by side."""
    return among("".join(_subject(table_name, column_name)[-1:]), WORDS["parties"])


def holds_things(table_name: str, column_name: str) -> bool:
    """`orders.brand`, `customer.city` or `products.name`."""
    if all(len(word) <= 2 and word.isascii() for word in name_words(column_name)):
        return False  # `c7` may hold anything, in any table
    subject = _subject(table_name, column_name)
    # The head of a name is its last word in English, and its first in Italian.
    italian = subject and subject[0] in THINGS and subject[0].endswith(("a", "i", "o", "ie"))
    return bool(subject) and (among(subject[-1], THINGS) or bool(italian))


@lru_cache(NAMES_KEPT)
def holds_notes(column_name: str) -> bool:
    parts = [word for word in name_words(column_name) if word != "body"]
    return "body" in name_words(column_name)[-1:] or (
        not WORDS["notes"].isdisjoint(parts) and _ABOUT.isdisjoint(parts)
    )


@lru_cache(NAMES_KEPT)
def names_an_actor(column_name: str) -> bool:
    """`created_by`, `last_mod_user` or `owner_id`: who did something."""
    if name_words(column_name) == ("uid",):
        return True
    suffixes = word_lists.IDENTIFIERS | NAME_WORDS | {"login", "text"}
    *before, last = [word for word in name_words(column_name) if word not in suffixes] or [""]
    if last in WORDS["by"]:
        return bool(before) and before[-1] not in WORDS["not done by"]
    if last == "to":
        return not WORDS["given to"].isdisjoint(before[-1:])
    if WORDS["actors"].isdisjoint([last, *before[:1]]) or not _ABOUT.isdisjoint([*before, last]):
        return last in WORDS["actors"] and before[-1:] in (["updated"], ["changed"])
    return last in WORDS["actors"] or last in WORDS["moments"]  # as `user_created`


@lru_cache(NAMES_KEPT)
def names_people(name: str, *, last: bool = False) -> bool:
    """Whether any of its words is one for people, or else its `last`."""
    return any(among(word, _PEOPLE) for word in telling_words(name)[-1 if last else 0 :])


@lru_cache(NAMES_KEPT)
def by_phrase(column_name: str) -> str | None:
    kinds, before, after = _PHRASES.find(column_name)
    if not kinds and _LAST_DIGITS.search(column_name):
        return "card"
    if not kinds and _ADDRESS_LINE.search(column_name):
        return "address"
    if not kinds:
        *owner, last = before or [""]
        is_theirs = all(among(word, _PEOPLE) for word in owner)  # as `user_pass`
        return _WHOLE_NAMES.get(last) if is_theirs else None
    kind = min(kinds, key=_RANK.index)
    # Where `address_id` points at a row, `ssn_id` and `token_key` are the thing itself.
    itself = {"secret": {"id", "key"}, "national_id": {"id", "key"}, "address": {"name"}}
    about = _ABOUT.intersection(after) | WORDS["before identifying"].intersection(before)
    return None if about - itself.get(kind, {"name"} if kind == "name" else set()) else kind


@lru_cache(NAMES_KEPT)
def is_login(column_name: str) -> bool:
    """`login`, `user_name` or `creator_username`."""
    return "".join(name_words(column_name)).endswith(tuple(WORDS["logins"]))


def is_qualified(column_name: str) -> bool:
    """Whether a word follows its phrase, as in `email_content`."""
    return bool(_PHRASES.find(column_name)[2])


def qualifiers(column_name: str) -> tuple[str, ...]:
    """Whose it is: `billing` in `billing_email`."""
    return tuple(_PHRASES.find(column_name)[1])


@lru_cache(NAMES_KEPT)
def telling_words(name: str) -> tuple[str, ...]:
    """Without prefixes, numbers and the word `name`: `dim_customername_2` gives `customer`."""
    parts = (word for word in name_words(name) if len(word) > 2 or not word.isascii())
    if _PROGRAM.search(name):
        parts = ("app" if word.startswith("client") else word for word in parts)
    return tuple(word for word in parts if word not in NAME_WORDS and word not in WORDS["filler"])


def _subject(table_name: str, column_name: str) -> tuple[str, ...]:
    """What a column is about: its own words or, if it has none, its table's."""
    own, table = telling_words(column_name), telling_words(table_name)
    abbreviates_table = len(own) == 1 and any(word.startswith(own[0]) for word in table)
    return table if not own or (abbreviates_table and len(table) == 1) else own


@lru_cache(NAMES_KEPT)
def is_name(column_name: str) -> bool:
    return any(word in NAME_WORDS or word.endswith("name") for word in name_words(column_name))
