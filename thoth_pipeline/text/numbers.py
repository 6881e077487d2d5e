"""The numbers in a sentence, with their comparison: "at least 5", "$1.5k or more", "10 to 20"."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, TypeVar

from thoth_pipeline.text.units import MONEY, UNITS, Unit, unit_in
from thoth_pipeline.text.words import words

Meaning = TypeVar("Meaning")


def _by_phrase(groups: Mapping[Meaning, str]) -> dict[str, Meaning]:
    return {each.strip(): key for key, listed in groups.items() for each in listed.split(",")}


_BEFORE = _by_phrase(
    {
        ">=": "at least, no less than, no fewer than, not less than, not fewer than, "
        "a minimum of, greater than or equal to, more than or equal to, higher than or equal to, "
        "greater or equal to, above or equal to, almeno",
        "<=": "at most, no more than, not more than, up to, a maximum of, not exceed, "
        "not exceeding, less than or equal to, lower than or equal to, smaller than or equal to, "
        "less or equal to, below or equal to, al massimo, fino a, non piu di",
        ">": "more than, greater than, higher than, larger than, bigger than, over, above, "
        "exceeding, exceeds, exceed, exceeded, in excess of, piu di, oltre, sopra, superiore a, "
        "superiori a, superiore ai, superiori ai, maggiore di, supera, superano",
        "<": "less than, fewer than, lower than, smaller than, under, below, meno di, sotto, "
        "inferiore a, inferiori a, inferiore ai, inferiori ai, minore di",
        "=": "exactly, equal to, equals, esattamente, uguale a, pari a",
    }
)
_AFTER = _by_phrase(
    {
        ">=": "or more, or above, or over, or higher, or greater, or longer, and above, and up, "
        "and over, or older, o piu",
        "<=": "or less, or fewer, or below, or under, or lower, and below, and under, or younger, "
        "o meno",
    }
)
COMPARATIVES = _by_phrase(
    {
        ">": "longer, heavier, older, taller, faster, expensive",
        "<": "shorter, lighter, younger, cheaper, slower",
    }
)
"""The word itself says what is compared: "longer than 90"."""
_DURATIONS = [
    word for word, unit in UNITS.items() if unit.quantity == "time" and unit.size <= 86400
]
_MULTIPLES = _by_phrase(
    {10**3: "k, thousand, mila", 10**6: "m, million, milione, milioni", 10**9: "billion"}
)
_PLAIN_UNITS = "dollars|dollar|usd|euros|euro|eur|pounds|dollari|years old|years|anni"
_ROUND = _by_phrase(
    {15: "fifteen, quindici", 20: "twenty, venti", 30: "thirty, trenta", 50: "fifty"}
)
_ENGLISH, _ITALIAN = (
    {word: value for value, word in enumerate(listed.split(), start=1)} | _ROUND
    for listed in (
        "one two three four five six seven eight nine ten eleven twelve",
        "uno due tre quattro cinque sei sette otto nove dieci undici dodici",
    )
)
_DIGITS = r"-?\d{1,15}(?:[.,]\d{1,6}){0,5}"
_THOUSANDS = {
    ",": re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?"),
    ".": re.compile(r"-?[1-9]\d{0,2}(\.\d{3})+(,\d+)?"),
}


class Stated(NamedTuple):
    start: int
    end: int
    value: float
    operator: str = ""
    """`>=` for "at least", `between`, or empty."""
    upper: float | None = None
    """For `between`."""
    is_percent: bool = False
    unit: Unit | None = None
    multiple: int = 1
    """The 1,000 of "5k", which `value` includes."""


def spelled_numbers(is_italian: bool) -> dict[str, int]:
    """ "Due" is a number only in Italian."""
    return _ITALIAN if is_italian else _ENGLISH


def one_of(phrases: Iterable[str]) -> str:
    """A pattern that prefers the longest."""
    return "|".join(sorted(phrases, key=len, reverse=True))


def stated_numbers(text: str, is_italian: bool) -> Iterator[Stated]:
    """`text` is without case and accents. A range comes after its two ends."""
    spelled = spelled_numbers(is_italian)
    number = rf"[$€£]? ?({_DIGITS}|{one_of(spelled)})(?: ?({one_of(_MULTIPLES)})\b)?"
    plain_unit = rf"(?: ?[$€£]| (?:{_PLAIN_UNITS})\b)?"
    unit = rf"{plain_unit}( ?%| percent| per cento?)?(?:[ -]({one_of(_DURATIONS)})\b)?"
    before = rf"(?:({one_of(_BEFORE)}|than) (?:(?:i|gli|le|a|ai) )?|([<>]=?|=) ?)?"
    after = rf"(?: ({one_of(_AFTER)})(?! than| \d)|(\+))?"
    between = rf"(?:between|from|tra|fra|da) (?:i )?{number} (?:and|to|e|a) (?:i )?{number}{unit}"

    def read(digits: str, multiple: str | None) -> float | None:
        value = spelled.get(digits) or _value(digits, "." if is_italian else ",")
        return None if value is None else float(value) * _MULTIPLES.get(multiple or "", 1)

    for match in re.finditer(rf"(?<!\w){before}{number}{unit}{after}(?!\w)", text):
        said, sign, digits, multiple, percent, _, later, plus = match.groups()
        operator = sign or _BEFORE.get(said) or _AFTER.get(later) or (plus and ">=") or ""
        if said == "than":
            operator = _comparative(text[: match.start()])
        if (value := read(digits, multiple)) is not None and (operator or digits != "one"):
            times = _MULTIPLES.get(multiple, 1)
            yield Stated(*match.span(), value, operator, None, bool(percent), _unit(match), times)
    for match in re.finditer(rf"(?<!\w){between}(?!\w)", text):
        low, high = read(match[1], match[2]), read(match[3], match[4])
        if low is not None and high is not None:
            yield Stated(*match.span(), low, "between", high, bool(match[5]), _unit(match))


def _unit(number: re.Match[str]) -> Unit | None:
    """Within its phrase, or else the next word."""
    within = number[0].replace("per cent", "")
    after = re.match(r"[ -]([a-z]+)", number.string[number.end() : number.end() + 20])
    said = unit_in(words(within)) or (after and UNITS.get(after[1]))
    return said or (MONEY if re.search("[$€£]", within) else None)


def _comparative(before_than: str) -> str:
    *_, degree, word = "", "", *words(before_than[-40:])
    return "<" if degree == "less" and word in COMPARATIVES else COMPARATIVES.get(word, "")


def _value(digits: str, thousands: str) -> float | None:
    """1.500 is fifteen hundred in Italian, and one and a half in English."""
    if _THOUSANDS[thousands].fullmatch(digits):
        digits = digits.replace(thousands, "")
    try:
        return float(digits.replace(",", "."))
    except ValueError:
        return None
