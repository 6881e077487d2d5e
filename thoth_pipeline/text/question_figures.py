"""The years, months and numbers that a question names."""

import re
from typing import NamedTuple

from thoth_pipeline.text.numbers import DURATIONS, stated_numbers
from thoth_pipeline.text.question_cues import Question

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
_SCALES: dict[str, tuple[float, ...]] = {
    r"kg|kilo|km": (1000,),
    r"weeks?": (7,),
    r"years?|anni": (12, 365),
    r"months?|mesi": (30,),
}
_IN_A_DATE = re.compile(r"\d[:/-]\d")


class Figure(NamedTuple):
    value: float
    operator: str
    """`>=` for "at least", or empty."""
    phrase: str
    scales: tuple[float, ...]
    """What it may be multiplied by in the data: 60 for hours that are kept as minutes."""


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
        unit = text[each.end - len("years") : each.end + len(" months")]
        scales = [
            s for cue, some in _SCALES.items() if re.search(rf"\b(?:{cue})", unit) for s in some
        ]
        scales += [each.seconds / s for s in set(DURATIONS.values())] if each.seconds else []
        every = (*scales, 1 / each.multiple, 0.01 if each.is_percent else 100)
        found.append(Figure(abs(each.value), operator, phrase, every))
    return found
