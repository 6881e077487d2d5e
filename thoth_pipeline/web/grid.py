"""Rows as a table shows them. Numbers are grouped and lined up, and lose only a float's noise."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from thoth_pipeline.probe.cells import Cell, denoised

MAX_LETTERS = 300
MAX_PLACES = 6
DIGIT_WIDE = "\N{FIGURE SPACE}"


@dataclass(frozen=True)
class Grid:
    headers: list[str]
    numeric: list[bool]
    rows: list[tuple[str | None, ...]]


def grid_of(
    headers: Iterable[str], rows: Sequence[Sequence[Cell]], numeric: Sequence[bool] = ()
) -> Grid:
    """Give `numeric` if there may be decimals: their cells are text, so as to lose no digit."""
    names = list(headers)
    columns = [[row[at] for row in rows] for at in range(len(names))]
    numeric = numeric or [
        all(type(c) in (int, float) or c is None for c in each) for each in columns
    ]
    shown = (
        _numbers(cells) if is_numeric else map(_text, cells)
        for cells, is_numeric in zip(columns, numeric, strict=True)
    )
    return Grid(names, list(numeric), list(zip(*shown, strict=True)))


def _text(cell: Cell) -> str | None:
    if cell is None:
        return None
    text = str(cell).lower() if isinstance(cell, bool) else str(cell)
    return f"{text[:MAX_LETTERS]}…" if len(text) > MAX_LETTERS else text


def _numbers(cells: list[Cell]) -> list[str | None]:
    """Whole numbers stay as they are, since they may be years or ids."""
    texts = [_text(denoised(cell)) for cell in cells]
    places = max((len(text.partition(".")[2]) for text in texts if text), default=0)
    if not places or any("e" in text for text in texts if text):
        return texts
    if places <= MAX_PLACES:
        return [text and f"{Decimal(text):,.{places}f}" for text in texts]
    # So many zeros would drown the digits, so blanks keep the points in line.
    return [
        text and f"{Decimal(text):,f}" + DIGIT_WIDE * (places - len(text.partition(".")[2]))
        for text in texts
    ]
