"""The years, months and numbers that a question names."""

import re
from typing import NamedTuple

from thoth_pipeline.text.numbers import stated_numbers
from thoth_pipeline.text.question_cues import Question
from thoth_pipeline.text.units import UNITS, Unit, conversion

MONTH_NAMES, _ITALIAN_MONTHS = map(
    str.split,
    (
        "January February March April May June July August September October November December",
        "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre "
        "dicembre",
    ),
)
MONTHS = {
    name.lower(): number
    for names in (MONTH_NAMES, _ITALIAN_MONTHS)
    for number, name in enumerate(names, start=1)
}
ORDINALS = {
    word: value
    for listed in ("first second third fourth", "1st 2nd 3rd 4th", "primo secondo terzo quarto")
    for value, word in enumerate(listed.split(), start=1)
}
_YEAR = re.compile(r"(?<![\d$€£.,])(?:19|20)\d\d(?![\d%]|[.,]\d|s\b)")
_DAYS_IN = {UNITS["months"]: 30, UNITS["years"]: 365}
_IN_A_DATE = re.compile(r"\d[:/-]\d")


class Figure(NamedTuple):
    value: float
    operator: str
    """`>=` for "at least", or empty."""
    phrase: str
    unit: Unit | None
    is_percent: bool
    multiple: int

    @property
    def scales(self) -> set[float]:
        """What it may be multiplied by in data of an unknown unit: 60, for hours as minutes."""
        others = (conversion(self.unit, each) for each in UNITS.values())
        days = self.unit and _DAYS_IN.get(self.unit)
        plain = 1, 1 / self.multiple, 0.01 if self.is_percent else 100
        return {*plain, *filter(None, (*others, days))}


def years(question: Question) -> set[int]:
    bounds = {each.value for each in _figures(question) if each.operator}
    return {int(each) for each in _YEAR.findall(question.text)} - bounds


def months(question: Question) -> set[int]:
    """The months that it names, and the first and last of each quarter or half year named."""
    found = {
        number
        for name, number in MONTHS.items()
        if question.says("(?:in|of|\\d+) may|may \\d+" if name == "may" else name)
    }
    named = re.findall(
        rf"\b({'|'.join(ORDINALS)}) (quarter|trimestre|half|semestre)", question.text
    )
    parts = [(ORDINALS[at], 3 if size in ("quarter", "trimestre") else 6) for at, size in named]
    parts += [
        (int(at), 3 if size == "q" else 6)
        for size, at in re.findall(r"\b([qh])([1-4])\b", question.text)
    ]
    return found | {m for at, size in parts for m in (at * size - size + 1, at * size) if m <= 12}


def figures(question: Question) -> list[Figure]:
    named = years(question)
    return [each for each in _figures(question) if each.value not in named]


def _figures(question: Question) -> list[Figure]:
    found, text = [], question.text
    for each in stated_numbers(text, question.is_italian):
        phrase, operator = text[each.start : each.end].strip(), each.operator
        if each.upper is not None or _IN_A_DATE.search(text, max(0, each.start - 2), each.end + 2):
            continue
        if _YEAR.search(phrase) and phrase.startswith(("over ", "up to ")):
            operator = ""  # "over 2024" is "during 2024"
        if phrase.startswith("than"):
            phrase = " ".join([*text[: each.start].split()[-1:], phrase])
        how = each.unit, each.is_percent, each.multiple
        found.append(Figure(abs(each.value), operator, phrase, *how))
    return found
