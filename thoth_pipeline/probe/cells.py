"""Rows off a cursor and into JSON values, within the caps and without losing a digit."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import to_json

from thoth_pipeline.privacy.detection.identifying import holds_notes
from thoth_pipeline.privacy.detection.value_shapes import strays
from thoth_pipeline.privacy.masking.documents import MASK, masked_fields
from thoth_pipeline.privacy.masking.rules import Rule
from thoth_pipeline.project.settings.probe import ProbeSettings
from thoth_pipeline.warehouse.results import Rows
from thoth_pipeline.warehouse.value_text import value_text

Cell = bool | int | float | str | None

FETCH_ROWS = 128
LONGEST_STRAY = 256  # so that one is still seen where a cut would go through it
LARGEST_JSON_INTEGER = 2**53 - 1  # past it, a JavaScript client rounds


def to_cell(value: Any) -> Cell:
    """What a JSON number cannot hold exactly becomes text."""
    if value is None or isinstance(value, (str, bool)):
        return value
    if isinstance(value, int) and abs(value) <= LARGEST_JSON_INTEGER:
        return value
    return value if isinstance(value, float) and math.isfinite(value) else value_text(value)


@dataclass
class Page:
    rows: list[list[Cell]] = field(default_factory=list)
    truncated: bool = False
    cut_cells: int = 0


def read_page(result: Rows, rules: Sequence[Rule], row_limit: int, caps: ProbeSettings) -> Page:
    page, size, longest = Page(), 0, caps.max_cell_length
    for row in _shown_rows(result, rules, row_limit + 1, longest):
        if len(page.rows) == row_limit or size >= caps.max_bytes:
            page.truncated = True
            break
        if (length := len(to_json(row))) > longest:
            page.cut_cells += _cut(row, longest)
            length = len(to_json(row))
        size += length
        page.rows.append(row)
    return page


def _cut(row: list[Cell], longest: int) -> int:
    long = [(at, c) for at, c in enumerate(row) if isinstance(c, str) and len(c) > longest]
    for at, cell in long:
        row[at] = cell[:longest] + "…"
    return len(long)


def _shown_rows(
    result: Rows, rules: Sequence[Rule], count: int, longest: int
) -> Iterator[list[Cell]]:
    while count > 0 and (chunk := result.fetch(min(count, FETCH_ROWS))):
        columns = zip(zip(*chunk, strict=True), rules, strict=True)
        shown = [shown_cells(values, rule, longest) for values, rule in columns]
        yield from map(list, zip(*shown, strict=True)) if shown else ([] for _ in chunk)
        count -= len(chunk)


def shown_cells(values: Sequence[Any], rule: Rule, longest: int) -> list[Cell]:
    """Values of one column, with the mask in place of those that the rule hides."""
    if rule.masked_because:
        return [None if value is None else MASK for value in values]
    if not rule.screened:
        return list(map(to_cell, values))
    values, seen = masked_fields(values, rule.places), longest + LONGEST_STRAY
    are_notes = any(holds_notes(".".join((p.column, *p.path))) for p in rule.places)
    hidden = strays([v[:seen] for v in values if isinstance(v, str)], are_notes=are_notes)
    return [MASK if isinstance(v, str) and v[:seen] in hidden else to_cell(v) for v in values]


def denoised(cell: Cell) -> Cell:
    """For people: a sum of prices comes back as 102.97999999999999. Cents are always kept."""
    if not isinstance(cell, float):
        return cell
    return round(cell, 2) if abs(cell) >= 1e10 else float(f"{cell:.12g}")
