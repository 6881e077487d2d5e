"""How two results differ, in a sentence."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable
from decimal import Decimal
from typing import Any

from thoth_pipeline.probe.outcome import MAX_ROWS, Outcome, Row
from thoth_pipeline.text.counting import counted

_LONGEST_VALUE = 40
_DIGITS = 10  # a sum of floats in another order differs after these


class TooLarge(Exception):
    """Neither result was read to its end."""


def difference(before: Outcome, after: Outcome) -> str | None:
    """None if they have the same rows. Columns that a repair added are not compared."""
    if not (before.is_whole or after.is_whole):
        raise TooLarge(f"the result has more than {MAX_ROWS:,} rows")
    if len(before.rows) != len(after.rows) or before.is_whole != after.is_whole:
        sizes = f"The result would have {_size(after)}, not {_size(before).split(' row')[0]}."
        return f"{sizes} {_totals(before, after) or ''}".strip()
    width = min(len(before.headers), len(after.headers))
    gone, new = _only_in(before, after, width), _only_in(after, before, width)
    pairs = [(a, b) for a, b in zip(gone, new, strict=True) if not all(map(_same, a, b))]
    if not pairs:
        return None
    if len(before.rows) == 1:
        return _cell(before, after, *pairs[0])
    changed = f"{len(pairs):,} of {_size(before)} would change."
    return f"{changed} {_example(before, after, gone, new) or _totals(before, after) or ''}".strip()


def is_number(value: object) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def _size(result: Outcome) -> str:
    return counted(len(result.rows), "row") if result.is_whole else f"over {MAX_ROWS:,} rows"


def _key(value: Any) -> Hashable:
    if not is_number(value):
        return str(value)
    return int(value) if math.isfinite(value) and value == int(value) else f"{value:.{_DIGITS}g}"


def _same(one: Any, other: Any) -> bool:
    if is_number(one) and is_number(other) and float in (type(one), type(other)):
        return math.isclose(one, other, rel_tol=10**-_DIGITS) or _key(one) == _key(other)
    return bool(one == other)


def _only_in(one: Outcome, other: Outcome, width: int) -> list[Row]:
    left = Counter(tuple(map(_key, row[:width])) for row in other.rows)
    rows = []
    for row in one.rows:
        left[key := tuple(map(_key, row[:width]))] -= 1
        if left[key] < 0:
            rows.append(row)
    return rows


def _cell(before: Outcome, after: Outcome, old: Row, new: Row) -> str:
    at = next(at for at, same in enumerate(map(_same, old, new)) if not same)
    if before.is_hidden(old, at) or after.is_hidden(new, at):
        return f"{before.headers[at]} would change."
    would, now = figures(new[at], old[at])
    return f"{before.headers[at]} would be {would}, not {now}."


def _example(before: Outcome, after: Outcome, gone: list[Row], new: list[Row]) -> str | None:
    """A row that is in both under the same first column, with other figures."""
    labels = Counter(_key(row[0]) for row in before.rows)
    changed = {_key(row[0]): row for row in new}
    for row in gone:
        other = changed.get(_key(row[0]))
        if other and labels[_key(row[0])] == 1 and not all(map(_same, row, other)):
            label = "one" if before.is_hidden(row, 0) else _figure(row[0], 2, separator="")
            return f"For {label}, {_cell(before, after, row, other)}"
    return None


def _totals(before: Outcome, after: Outcome) -> str | None:
    """Of the last column, where that is a figure."""
    at = len(before.headers) - 1
    if not (before.is_whole and after.is_whole and 0 < at < len(after.headers)):
        return None
    if before.rules[at].masked_because or after.rules[at].masked_because:
        return None
    old, new = (_total(row[at] for row in each.rows) for each in (before, after))
    if old is None or new is None or _same(old, new):
        return None
    would, now = figures(new, old)
    return f"{before.headers[at]} would add up to {would}, not {now}."


def _total(values: Iterable[Any]) -> float | None:
    filled = [each for each in values if each is not None]
    return sum(map(float, filled)) if all(map(is_number, filled)) else None


def figures(one: Any, other: Any) -> tuple[str, str]:
    """With as few decimals as tell them apart."""
    pairs = [(_figure(one, decimals), _figure(other, decimals)) for decimals in (2, 4, _DIGITS)]
    return next((pair for pair in pairs if pair[0] != pair[1]), pairs[0])


def _figure(value: Any, decimals: int, separator: str = ",") -> str:
    if is_number(value):
        return f"{Decimal(value):{separator}.{decimals}f}".rstrip("0").removesuffix(".")
    text = "null" if value is None else str(value)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}..."
