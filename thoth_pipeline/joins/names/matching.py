"""Comparing names through plurals, abbreviations, synonyms and words run together."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from thoth_pipeline.joins.names import role_words
from thoth_pipeline.text.stemming import forms
from thoth_pipeline.text.words import without_vowels

Words = tuple[str, ...]

UNSPACED = "\u1100"
"""From here up lie the scripts of East Asia, whose words are short and run together."""


class Match(NamedTuple):
    """How the words of a column's name meet those of something that it may refer to."""

    quality: float
    """Of the words that met: 1 for the same words, less for abbreviations, 0 if none met."""
    extra: Words
    """The column's words that met nothing."""
    missing: Words
    """The other name's words that met nothing."""


@lru_cache(maxsize=1 << 17)
def match(own: Words, other: Words) -> Match:
    if own == other and own:
        return Match(1.0, (), ())
    nothing = Match(0.0, own, other)
    numbers = [{int(w) for w in each if w.isdecimal()} for each in (own, other)]
    if not (own and other) or (all(numbers) and not numbers[0] & numbers[1]):
        return nothing
    glued, other_glued = "".join(own), "".join(other)
    for skip, other_skip in product(range(len(own)), range(len(other))):
        tail, other_tail = own[skip:], other[other_skip:]
        if not (skip or other_skip) or (len(tail) != len(other_tail) and not (skip and other_skip)):
            quality = likeness("".join(tail), "".join(other_tail))
            if quality >= 0.9:  # the same words, run together on one side
                return Match(quality, own[:skip], other[:other_skip])
    best = {b: max((likeness(a, b), a) for a in own) for b in other}
    closest = {a: quality for quality, a in sorted(best.values())}  # a word stands for one word
    if met := {b: (quality, a) for b, (quality, a) in best.items() if 0 < quality == closest[a]}:
        qualities, used = zip(*met.values(), strict=True)
        extra = tuple(a for a in own if a not in used)
        return Match(sum(qualities) / len(met), extra, tuple(b for b in other if b not in met))
    initials = "".join(word[0] for word in other)  # `uom` has one more, for "of"
    if len(others := tuple(w for w in own if initials not in (w, without_vowels(w)))) < len(own):
        return Match(0.6, others, ()) if len(other) > 1 else nothing
    if len(glued) > 3 and len(other) > 1 and _clips(glued, other):
        return Match(0.6, (), ())
    if rest := _around(glued, other_glued):
        return Match(0.8 if len(other_glued) > 3 else 0.55, (rest,), ())
    if rest := _around(other_glued, glued):
        return Match(0.8 if len(glued) > 3 else 0.55, (), (rest,))
    return nothing


@lru_cache(maxsize=1 << 17)
def likeness(one: str, other: str) -> float:
    """1 for forms of one word, less for an abbreviation or a synonym, else 0."""
    if one.isdecimal() and other.isdecimal():
        return float(int(one) == int(other))
    if forms(one) & forms(other):
        return 1.0
    if len(one) > 7 and len(other) > 7 and _consonants(one) == _consonants(other):
        return 0.95  # a plural inside a compound: `tipodocumento` and `tipidocumento`
    shortened = max(_abbreviates(one, other), _abbreviates(other, one)) if one[0] == other[0] else 0
    return max(shortened, 0.7 * bool(concepts(one) & concepts(other)))


@lru_cache(maxsize=1 << 16)
def concepts(word: str) -> frozenset[int]:
    spellings, groups = forms(word), enumerate(role_words.SYNONYMS)
    return frozenset(at for at, group in groups if not spellings.isdisjoint(_all_forms(group)))


def is_one_of(name: Iterable[str], listed: frozenset[str]) -> bool:
    return not all(map(_all_forms(listed).isdisjoint, map(forms, name)))


def common_start(one: Sequence[str], other: Sequence[str]) -> int:
    """How many first words two names share, or how many first letters two words."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(one), len(other)))


def is_plural(name: Words) -> bool:
    text = "".join(name)
    return text.endswith("s") and not text.endswith(("ss", "us", "is"))


@cache
def _all_forms(listed: frozenset[str]) -> frozenset[str]:
    return listed | {form for word in listed for form in forms(word) if len(form) > 3}


@lru_cache(maxsize=1 << 16)
def skeleton(word: str) -> str:
    """Nearly always the same for a word, its plural and its spelling without vowels."""
    return word[:1] + re.sub("[aeiouy]", "", word[1:]).rstrip("snx")


def _consonants(word: str) -> str:
    return without_vowels(word).replace("h", "")


def _clips(short: str, full: Words) -> bool:
    """`cdemo` is the start of `customer` and the start of `demographics`."""
    if len(full) == 1:
        return len(short) > 2 and full[0].startswith(short)
    cuts = range(1, common_start(short, full[0]) + 1)
    return any(_clips(short[at:], full[1:]) for at in cuts)


def _abbreviates(short: str, full: str) -> float:
    if not (short.isalpha() and full.isalpha()):
        return 0.0
    bare = {without_vowels(form) for form in forms(full)}
    letters = iter(full)
    in_order = all(letter in letters for letter in short)
    if len(short) > 1 and (forms(short) & bare or (in_order and without_vowels(short) in bare)):
        return 0.95 if len(short) > 2 else 0.8
    if (
        short == without_vowels(short)
        and len(short) > 3
        and short[-1] == "d"
        and short[:-1] in bare
    ):
        return 0.9  # all that is left of a glued `id`
    if full.startswith(short) or without_vowels(full).startswith(short):
        return 0.75 if len(short) > 2 else 0.35
    if in_order and len(short) <= 4 + (short == without_vowels(short)):
        return 0.6 if len(without_vowels(short)) > 2 else 0.35 * (len(short) == 2)
    return 0.55 if len(short) > 5 and short[:5] == full[:5] and short[:-3] in full else 0.0


def _around(compound: str, word: str) -> str:
    """What is left of a compound that starts or ends with the word: `shipto` of `shiptoaddress`."""
    if word > UNSPACED:
        return "" if len(word) < 2 or word not in compound else compound.replace(word, "", 1)
    if terse := without_vowels(compound) == compound or without_vowels(word) == word:
        compound, word = without_vowels(compound), without_vowels(word)
    parts = forms(word) | ({word + "d", word.removesuffix("d")} if terse else set())
    for part in sorted(parts, key=lambda part: (-len(part), part)):
        for whole in sorted(forms(compound), reverse=True):
            if len(part) < 3 + (part != word) or len(whole) < len(part) + 2:
                continue
            for ending in (part, part.lstrip("aeiou")) if terse and len(part) > 3 else (part,):
                if whole.endswith(ending):
                    return whole.removesuffix(ending)
            if whole.startswith(part):
                return whole.removeprefix(part)
    return ""
