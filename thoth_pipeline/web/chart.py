"""A chart of an answer, where one fits: one measure by labels that tell its rows apart.

Positions are percentages of the plot. Every scale includes zero.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from thoth_pipeline.probe.cells import Cell
from thoth_pipeline.review.answers.versions import AnswerColumn
from thoth_pipeline.text.counting import figure
from thoth_pipeline.text.word_lists import CODES, IDENTIFIERS
from thoth_pipeline.text.words import words
from thoth_pipeline.warehouse.value_text import value_text

MAX_BARS = 30
MIN_POINTS = 4
NUMERIC = re.compile(r"u?int\d|(half)?float|double|decimal")
LABELLING = IDENTIFIERS | CODES | {"year", "quarter", "month", "week", "day", "hour"}
PERIOD = re.compile(r"(19|20)\d\d(-\d\d)?")
DATED = re.compile(r"\d{4}-\d\d-\d\d")


@dataclass(frozen=True)
class Mark:
    label: str
    text: str
    at: float | None
    """Its value's place on the scale. None for a null."""
    when: float = 0
    """Its place in time, on a line."""


@dataclass(frozen=True)
class Chart:
    kind: Literal["bars", "line"]
    title: str
    marks: list[Mark]
    zero: float
    ticks: list[tuple[float, str]]


def is_numeric(column: AnswerColumn) -> bool:
    return NUMERIC.match(column.type) is not None


def chart_of(columns: Sequence[AnswerColumn], rows: Sequence[Sequence[Cell]]) -> Chart | None:
    measures = [at for at, column in enumerate(columns) if _is_measure(column)]
    labelling = [at for at in range(len(columns)) if at not in measures]
    labelling = _telling_apart(labelling, columns, rows)
    if not (measures and 1 <= len(labelling) <= 2 and len(rows) > 1):
        return None
    labels = [", ".join(_label(row[at]) for at in labelling) for row in rows]
    values = [None if (cell := row[measures[0]]) is None else float(cell) for row in rows]
    known = [value for value in values if value is not None]
    if len(set(labels)) < len(labels) or not any(known) or not all(abs(v) < 1e300 for v in known):
        return None
    times = _times(labels) if len(rows) >= MIN_POINTS else None
    if not times and len(rows) > MAX_BARS:
        return None
    ticks = _ticks(min(0, *known), max(0, *known))

    def place(value: float) -> float:
        return round(100 * (value - ticks[0]) / (ticks[-1] - ticks[0]), 2)

    marks = [
        Mark(label, "null", None, when)
        if value is None
        else Mark(label, figure(value), place(value), when)
        for label, value, when in zip(labels, values, times or [0] * len(rows), strict=True)
    ]
    return Chart(
        kind="line" if times else "bars",
        title=f"{columns[measures[0]].name} by {', '.join(columns[at].name for at in labelling)}",
        marks=sorted(marks, key=lambda mark: mark.when),
        zero=place(0),
        ticks=[(place(tick), figure(tick)) for tick in ticks],
    )


def _telling_apart(
    labelling: list[int], columns: Sequence[AnswerColumn], rows: Sequence[Sequence[Cell]]
) -> list[int]:
    """An id beside a name is there to keep namesakes apart. If there are none, it is left out."""
    names = [at for at in labelling if not IDENTIFIERS.intersection(words(columns[at].name)[-1:])]
    is_enough = len({tuple(_label(row[at]) for at in names) for row in rows}) == len(rows)
    return names if is_enough else labelling


def _is_measure(column: AnswerColumn) -> bool:
    return is_numeric(column) and not LABELLING.intersection(words(column.name)[-1:])


def _label(cell: Cell) -> str:
    return "null" if cell is None else value_text(cell)


def _times(labels: Sequence[str]) -> list[float] | None:
    """Each label's place on a time axis, so that a missing month leaves a gap. None if undated."""
    whole = [(each + "-01-01")[:10] if PERIOD.fullmatch(each) else each for each in labels]
    if not all(map(DATED.match, whole)):
        return None
    try:
        moments = [datetime.fromisoformat(each).replace(tzinfo=None) for each in whole]
    except ValueError:
        return None
    first, span = min(moments), max(moments) - min(moments)
    return [round(100 * ((each - first) / span), 2) for each in moments] if span else None


def _ticks(low: float, high: float) -> list[float]:
    rough = max((high - low) / 4, 1e-300)
    unit = 10.0 ** math.floor(math.log10(rough))
    step = next(unit * size for size in (1, 2, 2.5, 5, 10, 20) if unit * size >= rough)
    return [n * step for n in range(math.floor(low / step), math.ceil(high / step) + 1)]
