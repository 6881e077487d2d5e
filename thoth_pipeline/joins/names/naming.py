"""Reading a name: its words without their prefixes, and what they say that a column is for."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import cache, lru_cache
from typing import NamedTuple

from thoth_pipeline.joins.names import role_words
from thoth_pipeline.joins.names.matching import UNSPACED, Words, is_one_of, is_plural, skeleton
from thoth_pipeline.text.word_lists import CONNECTORS
from thoth_pipeline.text.words import without_vowels, words

_GLUED_MARK = re.compile(
    r"(?P<after>.+?)(?P<mark>id|key|(?<=[^aeiou]{2})ky|(?<=...)(?:code|cd|nr|num|nummer|nmmr))"
    r"|(?P<lead>id|fk|codice|cod(?!e))(?P<before>.{3,})"
)

_UNSPACED_MARK = re.compile(
    "(.+?)({})".format("|".join(word for word in role_words.MARKS if word > UNSPACED))
)
_GLUED_NOISE = re.compile(r"^tbl|(?<=....)(?:header|kopf|stamm|testata)$", re.IGNORECASE)
_GLUED_BY = re.compile(r"..dby$")
_GLUED_MEASURE = re.compile(r"...(?:(?<!ac)(?:count|cnt)|qty|amount|amt|price|year|anzahl|menge)$")
MAX_COLUMN_PREFIX = 4
MAX_GLUED = 36


class Mark(IntEnum):
    """How plainly a name says that its column identifies something."""

    NONE = 0
    NUMBER = 1
    CODE = 2
    IDENTIFIER = 3


class Name(NamedTuple):
    """`ship_to_address_id` has the stem `ship`, `address` and the mark of an identifier."""

    stem: Words
    mark: Mark
    marker: str
    """The word that is its mark."""
    measure: bool
    counts: bool
    """A number of things, as `num_orders` is."""
    period: bool
    role: bool
    audit: bool
    """Says who did something, as `created_by` does."""
    hierarchy: bool

    @property
    def relative(self) -> bool:
        """It says only which end of a link it is, as `child_id` does."""
        return bool(self.mark) and role_words.RELATIVES.issuperset(self.stem)


def column_names(names: Sequence[str]) -> list[Name]:
    """The columns of one table, without a short prefix that nearly all share, as in `l_partkey`."""
    split = [_words(name) for name in names]
    firsts = Counter(each[0] for each in split if len(each) > 1)
    prefix, count = firsts.most_common(1)[0] if firsts else ("", 0)
    only_mark = _mark(prefix) and not any(_mark(each[-1]) for each in split if len(each) > 2)
    if only_mark or len(prefix) > MAX_COLUMN_PREFIX or count < max(2, 0.75 * len(names)):
        return [_name(each) for each in split]
    bare = [_name(each[1:] if each[:1] == (prefix,) else each) for each in split]
    return [name if name.stem else _name(each) for name, each in zip(bare, split, strict=True)]


def table_readings(names: Sequence[str], columns: Iterable[str] = ()) -> list[tuple[Words, ...]]:
    """For each table its words, then the same without each module prefix, as in `shop_order`.

    `shop_ordertype` has three words if `order` and `type` stand alone in any of these names.
    """
    spaced = [words(_GLUED_NOISE.sub(r" \g<0> ", name)) for name in names]
    known = {word for name in (*spaced, *map(_words, columns)) for word in name if len(word) > 2}
    unglue = cache(lambda word: _unglued(word, known))
    full = [tuple(p for w in name if w not in CONNECTORS for p in unglue(w)) for name in spaced]
    taken = set(full)
    split = [each if (bare := _without_noise(each)) in taken else bare for each in full]
    whole = {tuple(map(skeleton, each)) for each in split}
    starts = Counter(each[:count] for each in set(split) for count in range(1, len(each)))

    def is_module(start: Words) -> bool:
        return starts[start] > 1 and tuple(map(skeleton, start)) not in whole

    def readings(name: Words) -> tuple[Words, ...]:
        cuts = [at for at in range(1, len(name)) if name[at].isalpha() and is_module(name[:at])]
        # A module's name may have several words, which then always come together.
        ends = (
            at for at in cuts if at + 1 not in cuts or starts[name[: at + 1]] < starts[name[:at]]
        )
        return name, *(name[at:] for at in ends)

    return list(map(readings, split))


def _unglued(word: str, known: set[str]) -> Words:
    for at in range(len(word) - 4, 2, -1) if len(word) < MAX_GLUED else ():
        start, end = word[:at], word[at:]
        if _is_known(end, known):
            parts = _unglued(start, known)
            if len(parts) > 1 or _is_known(start, known):
                return *parts, end
    return (word,)


def _is_known(word: str, known: set[str]) -> bool:
    return word in known or word.removesuffix("s") in known or without_vowels(word) in known


@lru_cache(maxsize=1 << 16)
def _words(name: str) -> Words:
    """With a glued mark set apart: `custkey` gives `cust` and `key`."""
    split = words(name)
    if split == ["uid"]:  # as `pid` and `sid` are
        return "u", "id"
    if any(map(_mark, split)):
        return tuple(split)
    parts: list[str] = []
    for word in split:
        glued = word not in role_words.ENDS_LIKE_AN_IDENTIFIER and _GLUED_MARK.fullmatch(word)
        glued = glued or _UNSPACED_MARK.fullmatch(word)
        parts += filter(None, glued.groups()) if glued else [word]
    return tuple(parts)


def _mark(word: str) -> Mark:
    if word in role_words.IDENTIFIERS:
        return Mark.IDENTIFIER
    if word in role_words.CODES:
        return Mark.CODE
    return Mark.NUMBER if word in role_words.NUMBERS else Mark.NONE


@lru_cache(maxsize=1 << 16)
def _name(split: Words) -> Name:
    marker = max(filter(_mark, reversed(split)), key=_mark, default="")
    mark = _mark(marker)
    stem = tuple(word for word in split if not _mark(word) and word not in CONNECTORS)
    if not role_words.NATURAL_KEYS.isdisjoint(split[-1:]):
        mark = max(mark, Mark.CODE)
    counts = bool(mark) and _counts_things(split, mark)
    *others, last = [word for word in split if not _mark(word)] or [""]
    by = bool((others and last in role_words.BY) or _GLUED_BY.search(last))
    user = "uid" in split or "ud" in split or is_one_of(stem, role_words.USERS)
    changed = user and not (role_words.CHANGES.isdisjoint(split) or _is_measure(last))
    audit = by or last in role_words.CHANGERS or changed
    return Name(
        stem,
        mark,
        marker,
        measure=counts or (mark < Mark.CODE and any(map(_is_measure, split))),
        counts=counts,
        period=any(word in role_words.PERIODS or word in role_words.DATES for word in split),
        role=audit or (last not in role_words.ASPECTS and any(map(_is_role, split))),
        audit=audit,
        hierarchy=any(map(_is_hierarchy, split))
        and not (mark == Mark.NUMBER and stem in (("next",), ("nxt",))),  # a counter
    )


def _is_role(word: str) -> bool:
    """Also at the end of a compound, and before all that is left of a glued `id`."""
    bare = word.removesuffix("d") if word == without_vowels(word) else word
    return word in role_words.ROLES or bare.endswith(role_words.ROLE_ENDINGS)


def _is_hierarchy(word: str) -> bool:
    return word in role_words.HIERARCHY or word.startswith(role_words.HIERARCHY_STARTS)


def _is_measure(word: str) -> bool:
    return word in role_words.MEASURES or _GLUED_MEASURE.search(word) is not None


def _counts_things(split: Words, mark: Mark) -> bool:
    """`num_orders` and `ref_count`, unlike `num_order`."""
    if mark > Mark.NUMBER:  # but `id_total` identifies a total
        return split[-1] in role_words.TOTALS and split[0] not in ("id", "fk", "cod", "cd")
    return _mark(split[0]) == Mark.NUMBER and (is_plural(split) or "of" in split)


def _without_noise(name: Words) -> Words:
    """`tbl_orders` and `order_header` hold orders."""
    telling = [at for at, word in enumerate(name) if word not in role_words.TABLE_NOISE]
    bare = name[telling[0] : telling[-1] + 1] if telling else ()
    return bare if any(map(str.isalpha, bare)) else name
