"""Stretches of time: "in March 2023", "Q2 2024", "since 2020", "the last 30 days", "by month"."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, timedelta
from itertools import product
from re import Match

from thoth_pipeline.linking.drafting.parsing.pieces import Days, Every
from thoth_pipeline.linking.drafting.parsing.spans import find
from thoth_pipeline.linking.drafting.wording import GRAINS, RECURRING
from thoth_pipeline.linking.reading.language import ITALIAN
from thoth_pipeline.linking.reading.question import Question
from thoth_pipeline.text.numbers import one_of, spelled_numbers
from thoth_pipeline.text.question_figures import MONTHS, ORDINALS

Range = tuple[date, date]
DAY = timedelta(1)
_MONTHS = MONTHS | {name[:3]: number for name, number in MONTHS.items()} | {"sept": 9}
_MONTH = f"({one_of(_MONTHS)})"
_YEAR = r"((?:19|20)\d\d)(?![.,]\d)"
_OF_YEAR = rf",? (?:of |del |in )?{_YEAR}"
_SIZES = {"q": 3, "t": 3, "quarter": 3, "trimestre": 3, "h": 6, "half": 6, "semestre": 6}
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_FROM, _TO = (
    {"between", "from", "tra", "fra", "da", "dal"},
    {"and", "to", "through", "until", "e", "a", "al"},
)
_SINCE, _UNTIL = f"(?:(?:{one_of(_FROM)}) )?", f"(?: (?:{one_of(_TO)}) | ?- ?)"
_DAY = r"(\d\d?)(?:st|nd|rd|th)?"
_ARTICLES = {"the", "il", "l", "year", "anno"}


def _months(year: int, month: int, count: int) -> Range:
    """`month` may be outside 1 to 12."""
    start, end = (date(year + (m - 1) // 12, (m - 1) % 12 + 1, 1) for m in (month, month + count))
    return start, end - DAY


def _part(year: str, size: str, number: int) -> Range:
    return _months(int(year), (number - 1) * _SIZES[size] + 1, _SIZES[size])


def _day(year: str, month: int, day: str) -> Range:
    return (date(int(year), month, int(day)),) * 2


_STATED: dict[str, Callable[[Match[str]], Range]] = {
    rf"(?:(?:the )?year |anno )?{_YEAR}": lambda m: _months(int(m[1]), 1, 12),
    rf"{_MONTH}{_OF_YEAR}": lambda m: _months(int(m[2]), _MONTHS[m[1]], 1),
    rf"{_YEAR}-(0\d|1[012])": lambda m: _months(int(m[1]), int(m[2]), 1),
    rf"{_YEAR}-(\d\d)-(\d\d)": lambda m: _day(m[1], int(m[2]), m[3]),
    rf"{_DAY} (?:of )?{_MONTH}{_OF_YEAR}": lambda m: _day(m[3], _MONTHS[m[2]], m[1]),
    rf"{_MONTH} {_DAY}{_OF_YEAR}": lambda m: _day(m[3], _MONTHS[m[1]], m[2]),
    rf"([qth])([1-4]){_OF_YEAR}": lambda m: _part(m[3], m[1], int(m[2])),
    rf"{_YEAR}[ -]?([qh])([1-4])": lambda m: _part(m[1], m[2], int(m[3])),
    rf"({one_of(ORDINALS)}) (quarter|trimestre|half|semestre){_OF_YEAR}": lambda m: _part(
        m[3], m[2], ORDINALS[m[1]]
    ),
    rf"(?:last quarter|ultimo trimestre){_OF_YEAR}": lambda m: _part(m[1], "q", 4),
    rf"{_SINCE}{_MONTH}{_UNTIL}{_MONTH}{_OF_YEAR}": lambda m: _months(
        int(m[3]), _MONTHS[m[1]], _MONTHS[m[2]] - _MONTHS[m[1]] + 1
    ),
    rf"{_SINCE}{_DAY}(?: {_MONTH})?{_UNTIL}{_DAY} {_MONTH}{_OF_YEAR}": lambda m: (
        date(int(m[5]), _MONTHS[m[2] or m[4]], int(m[1])),
        date(int(m[5]), _MONTHS[m[4]], int(m[3])),
    ),
    rf"{_SINCE}{_MONTH} {_DAY}{_UNTIL}(?:{_MONTH} )?{_DAY}{_OF_YEAR}": lambda m: (
        date(int(m[5]), _MONTHS[m[1]], int(m[2])),
        date(int(m[5]), _MONTHS[m[3] or m[1]], int(m[4])),
    ),
    rf"{_YEAR} ?[-\u2013] ?{_YEAR}": lambda m: (date(int(m[1]), 1, 1), date(int(m[2]), 12, 31)),
}
_OPEN: dict[str, Callable[[date, date], tuple[date | None, date | None]]] = {
    "since dal": lambda start, _: (start, None),
    "after dopo": lambda _, end: (end + DAY, None),
    "before prima": lambda start, _: (None, start - DAY),
    "until through till fino entro": lambda _, end: (None, end),
}


def find_periods(question: Question, today: date) -> Iterator[Days]:
    found = []
    for pattern, read in (_STATED | _relative(question, today)).items():
        for first, last, match in find(pattern, question):
            with suppress(ValueError, OverflowError):  # the 31st of June
                start, end = read(match)
                found += [Days(first, last, start, end)] * (start <= end)
    yield from found
    texts = [word.text for word in question.words]
    for days in found:
        yield from _open_ended(days, texts)
    for early, late in product(found[:20], repeat=2):
        between = [t for t in texts[early.last + 1 : late.first] if t not in _ARTICLES]
        if (
            len(between) == 1
            and between[0] in _TO
            and early.end
            and late.start
            and early.end < late.start
        ):
            opening = _before(early.first, texts, _ARTICLES)
            if opening >= 0 and texts[opening] in _FROM:
                yield Days(opening, late.last, early.start, late.end)
            elif between[0] not in ("and", "e"):
                yield Days(early.first, late.last, early.start, late.end)


def find_grains(question: Question) -> Iterator[Every]:
    for first, last, match in find(
        rf"({one_of(GRAINS)})[ -](?:by|per|on|over|dopo|su)[ -]\1", question
    ):
        yield Every(first, last, GRAINS[match[1]], True)
    for at, word in enumerate(question.words):
        if grain := GRAINS.get(word.text) or RECURRING.get(word.text):
            yield Every(at, at, grain, word.text in RECURRING)


def _before(at: int, texts: list[str], skipped: set[str]) -> int:
    return next((i for i in range(at - 1, -1, -1) if texts[i] not in skipped), -1)


def _open_ended(days: Days, texts: list[str]) -> Iterator[Days]:
    at = _before(days.first, texts, _ARTICLES | {"del", "di", "al", "a"})
    for cues, bounds in _OPEN.items():
        if at >= 0 and texts[at] in cues.split() and days.start and days.end:
            start, end = bounds(days.start, days.end)
            if at > 1 and texts[at - 2] in ("in", "on") and texts[at - 1] == "or":  # or after
                yield Days(at - 2, days.last, start and days.start, end and days.end)
            else:
                yield Days(at, days.last, start, end)
    following = " ".join(texts[days.last + 1 : days.last + 3])
    if following.startswith("onward") or following in ("or later", "in poi"):
        yield Days(days.first, days.last + 1 + (not following.startswith("on")), days.start, None)


def _relative(question: Question, today: date) -> dict[str, Callable[[Match[str]], Range]]:
    spelled = spelled_numbers(question.language is ITALIAN)
    grain = f"({one_of(GRAINS.keys() - {'date', 'data'})})"

    def whole(unit: str, back: int) -> Range:
        if months := _MONTHS_IN.get(GRAINS[unit]):
            return _months(
                today.year, today.month - (today.month - 1) % months - back * months, months
            )
        days = 7 if GRAINS[unit] == "week" else 1
        start = today - DAY * (today.weekday() % days + back * days)
        return start, start + DAY * (days - 1)

    def latest(count: str, unit: str) -> Range:
        number = spelled.get(count) or int(count)
        if months := _MONTHS_IN.get(GRAINS[unit]):
            first, last = _months(today.year, today.month - number * months, 1)
            return min(first + DAY * today.day, last + DAY), today
        return today - DAY * (number * (7 if GRAINS[unit] == "week" else 1) - 1), today

    return {
        rf"(?:this|current|quest[oa']) ?{grain}": lambda m: whole(m[1], 0),
        rf"(?:last|previous|scors[oa]) {grain}": lambda m: whole(m[1], 1),
        rf"{grain} scors[oa]": lambda m: whole(m[1], 1),
        rf"(?:last|past|ultim[ie]) (\d{{1,4}}|{one_of(spelled)}) {grain}": lambda m: latest(
            m[1], m[2]
        ),
        "today|oggi": lambda _: (today, today),
        "yesterday|ieri": lambda _: whole("day", 1),
        "ytd|year to date": lambda _: (date(today.year, 1, 1), today),
    }
