"""Rows off a cursor and into JSON values, within the caps and without losing a digit."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from pydantic_core import to_json

from thoth_pipeline.probe.masking import Rule
from thoth_pipeline.profile.patterns import strays
from thoth_pipeline.project.settings.probe import ProbeSettings
from thoth_pipeline.warehouse.base import Rows

Cell = bool | int | float | str | None

MASK = "[masked]"
FETCH_ROWS = 128
LONGEST_STRAY = 256  # so that one is still seen where a cut would go through it
LARGEST_JSON_INTEGER = 2**53 - 1  # past it, a JavaScript client rounds


def to_cell(value: Any) -> Cell:
    """What a JSON number cannot hold exactly becomes text."""
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, int):
        return value if abs(value) <= LARGEST_JSON_INTEGER else str(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else str(Decimal(value))
    if isinstance(value, Decimal):
        return format(value, "f")
    if isinstance(value, bytes | bytearray | memoryview):
        return f"0x{value.hex()}"
    return str(value)


@dataclass
class Page:
    rows: list[list[Cell]] = field(default_factory=list)
    truncated: bool = False
    cut_cells: int = 0


def read_page(result: Rows, rules: Sequence[Rule], row_limit: int, caps: ProbeSettings) -> Page:
    page, size, longest = Page(), 0, caps.max_cell_length
    for fetched in _fetch(result, row_limit + 1):
        if len(page.rows) == row_limit or size >= caps.max_bytes:
            page.truncated = True
            break
        row = [_shown(value, rule, longest) for value, rule in zip(fetched, rules, strict=True)]
        for at, cell in enumerate(row):
            if isinstance(cell, str) and len(cell) > longest:
                row[at] = cell[:longest] + "…"
                page.cut_cells += 1
        size += len(to_json(row))
        page.rows.append(row)
    return page


def _shown(value: Any, rule: Rule, longest: int) -> Cell:
    start = value[: longest + LONGEST_STRAY] if isinstance(value, str) else value
    return MASK if hides(rule, start) else to_cell(value)


def hides(rule: Rule, value: Any) -> bool:
    if rule.masked_because:
        return value is not None
    return rule.screened and isinstance(value, str) and bool(strays([value]))


def _fetch(result: Rows, count: int) -> Iterator[Sequence[Any]]:
    while count > 0 and (chunk := result.fetch(min(count, FETCH_ROWS))):
        yield from chunk
        count -= len(chunk)
