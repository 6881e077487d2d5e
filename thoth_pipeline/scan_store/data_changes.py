"""What a table's figures have been, and which new ones look like a load that went wrong."""

import re
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime, timedelta
from functools import cache
from itertools import islice, pairwise
from math import sqrt
from typing import NamedTuple

from pydantic import TypeAdapter

from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.model.profile import ColumnProfile, TableProfile
from thoth_pipeline.model.record import Record
from thoth_pipeline.text.word_lists import IDENTIFIERS
from thoth_pipeline.text.words import words

POINTS = 40
"""How many sizes, and how many loads, are kept of a table."""
MEMBERS = 8
"""How many earlier members of a family a new one is held against: a week, and a day."""
FEW_ROWS = 10
MOST_CATEGORIES = 30
SURELY_SAMPLED = 0.02
"""A category with this share of the rows is in every sample."""
WEEK, LONG_WEEKEND = timedelta(days=7), timedelta(days=3.5)
_DAY = re.compile(r"\d{4}-\d\d-\d\d")


class Size(Record):
    at: datetime
    rows: int
    exact: bool = True
    reported: bool = False


class ColumnPast(Record):
    nulls: int = 0
    most_null: float = 0
    """The highest share so far, so that one which comes back every weekend is reported once."""
    is_key: bool = False
    newest: str | None = None
    categories: dict[str, float] | None = None
    """Each with its share, or with 0 where a sample could miss it."""
    gone: tuple[str, ...] = ()

    def without_values(self) -> "ColumnPast":
        return self.model_copy(update={"newest": None, "categories": None, "gone": ()})


class TablePast(Record):
    table: TableRef
    sizes: tuple[Size, ...]
    """One for each scan that found another."""
    scans: int = 1
    loads: tuple[datetime, ...] = ()
    """The scans that found newer rows."""
    is_dated: bool = False
    """Its newest date has been seen to advance, so that is what shows a load."""
    is_stale: bool = False
    packed_columns: str = "{}"
    """As JSON, so that those of a table that has not changed are never parsed."""

    def columns(self) -> dict[str, ColumnPast]:
        return _packing().validate_json(self.packed_columns)

    def with_columns(self, columns: dict[str, ColumnPast]) -> "TablePast":
        packed = _packing().dump_json(columns, exclude_defaults=True).decode()
        return self.model_copy(update={"packed_columns": packed})


@cache
def _packing() -> TypeAdapter[dict[str, ColumnPast]]:
    return TypeAdapter(dict[str, ColumnPast])


class Finding(NamedTuple):
    kind: str
    detail: str
    column: str | None = None


def follow(
    past: TablePast | None,
    table: TableProfile,
    columns: Sequence[ColumnProfile],
    keys: Collection[str],
    at: datetime,
) -> tuple[TablePast, list[Finding]]:
    """The past with this scan in it, and what is odd. `keys` each identify a row."""
    size = Size(at=at, rows=table.row_count or 0, exact=table.exactness != "estimated")
    keys = {*keys, *(each.column for each in columns if _is_sampled_id(each))}
    before = past.columns() if past else {}
    after = {c.column: _remember(before.get(c.column), c, c.column in keys) for c in columns}
    if past is None:
        return TablePast(table=table.table, sizes=(size,)).with_columns(after), []
    last, findings = past.sizes[-1], list(_volume(past, size))
    is_cut = bool(findings) and size.rows < last.rows  # which explains a category that went
    sizes = past.sizes
    if size.rows != last.rows:
        sizes = (*sizes, size.model_copy(update={"reported": bool(findings)}))[-POINTS:]
    if size.rows and last.rows:
        for column in (each for each in columns if each.column in before):
            findings += _of_column(before[column.column], column, last, size, is_cut)
    dates = [(before[n].newest, c.newest) for n, c in after.items() if n in before]
    has_advanced = any(old and new and new > old for old, new in dates)
    by_dates = past.is_dated and size.exact and any(old and new for old, new in dates)
    is_loaded = has_advanced or (size.rows != last.rows and not by_dates)
    past = past.model_copy(update={"sizes": sizes, "is_dated": past.is_dated or has_advanced})
    past, stale = follow_loads(past, at, is_loaded=is_loaded)
    return past.with_columns(after if size.rows else before), [*findings, *stale]


def follow_loads(
    past: TablePast, at: datetime, *, is_loaded: bool
) -> tuple[TablePast, list[Finding]]:
    """All that there is to follow of a table that has not changed."""
    loads = (*past.loads, at)[-POINTS:] if is_loaded else past.loads
    is_stale = not is_loaded and _is_overdue(loads, at)
    findings = [Finding("data_stale", staleness(loads))] if is_stale and not past.is_stale else []
    update = {"scans": past.scans + 1, "loads": loads, "is_stale": is_stale}
    return past.model_copy(update=update), findings


def follow_member(
    first: TablePast, columns: Sequence[ColumnProfile], earlier: Sequence[TablePast], is_daily: bool
) -> tuple[TablePast, list[Finding]]:
    """A family's new member has no past, so it is held against the members before it.

    They count as they were first seen, since a scan at noon finds half a day in each. A new month
    or year starts small, so only a day's size is judged.
    """
    size, findings = first.sizes[0], list[Finding]()
    sizes = [each.sizes[0] for each in earlier[-MEMBERS:]]
    least = min((each.rows for each in sizes if each.rows and not each.reported), default=0)
    if is_daily and size.rows < least / 2 and (not size.rows or least - size.rows >= FEW_ROWS):
        first = first.model_copy(update={"sizes": (size.model_copy(update={"reported": True}),)})
        if not any(_recurs(each, size) for each in sizes):
            rows = f"{'about ' * (not size.exact)}{size.rows:,} rows"
            detail = f"{rows}; the tables before it had {least:,} or more"
            findings.append(Finding("volume_dropped" if size.rows else "table_emptied", detail))
    alike = size.model_copy(update={"exact": size.exact and all(each.exact for each in sizes)})
    known = (each.columns() for each in reversed(earlier) if each.sizes[-1].rows)
    filled = list(islice(filter(None, known), MEMBERS))[::-1]
    for column in columns if size.rows else ():
        if pasts := [each[column.column] for each in filled if column.column in each]:
            share = max(each.most_null for each in pasts)
            is_key = pasts[-1].is_key
            usual = ColumnPast(nulls=round(share * size.rows), most_null=share, is_key=is_key)
            findings += _of_column(usual, column, alike, size, is_cut=False)
    return first, findings


def staleness(loads: Sequence[datetime]) -> str:
    days = max(1, round(max(b - a for a, b in pairwise(loads)) / timedelta(days=1)))
    usual = "every day" if days == 1 else f"every {days} days"
    return f"nothing new since the scan of {loads[-1]:%Y-%m-%d}; it had new rows at least {usual}"


def _is_overdue(loads: Sequence[datetime], now: datetime) -> bool:
    if len(loads) < 3:
        return False
    allowed = 1.5 * max(b - a for a, b in pairwise(loads))
    if loads[-1] - loads[0] < WEEK:  # it may yet turn out to rest at weekends
        allowed = max(allowed, LONG_WEEKEND)
    return now - loads[-1] > allowed


def _volume(past: TablePast, now: Size) -> Iterator[Finding]:
    last = past.sizes[-1]
    noise = 0 if last.exact and now.exact else 0.15
    detail = f"{'about ' * bool(noise)}{last.rows:,} rows to {now.rows:,}"
    if now.rows == last.rows or any(_recurs(each, now) for each in past.sizes):
        return
    steps = [(a, b) for a, b in pairwise(past.sizes) if a.rows and not (a.reported or b.reported)]
    if now.rows == 0:
        if sum(each.rows == 0 for each in past.sizes[1:]) < 2:  # or it is a queue
            yield Finding("table_emptied", detail)
    elif last.rows - now.rows >= FEW_ROWS:
        # Little is known at first. Later, a table that has only grown may lose a tenth.
        usual = min([1, *(b.rows / a.rows for a, b in steps)]) if past.scans > 2 else 0.8
        if now.rows < last.rows * usual * (0.9 - noise):
            yield Finding("volume_dropped", detail)
    elif now.rows - last.rows >= FEW_ROWS and last.rows and (steps or past.scans > 2):
        gains = ((b.rows - a.rows) * max(1, _longer(a, b, now.at - last.at)) for a, b in steps)
        is_large = now.rows > (1.5 + noise) * max(s.rows for s in past.sizes)
        if is_large and now.rows - last.rows > 3 * max(gains, default=0):
            yield Finding("volume_jumped", detail)


def _longer(start: Size, end: Size, wait: timedelta) -> float:
    return wait / max(end.at - start.at, timedelta(hours=1))


def _recurs(earlier: Size, now: Size) -> bool:
    """Whether the table was as unusual a week ago, give or take a weekend's second day."""
    is_alike = 0.7 * earlier.rows <= now.rows <= 1.4 * earlier.rows
    return earlier.reported and is_alike and abs(now.at - earlier.at - WEEK) < timedelta(days=1.5)


def _of_column(
    past: ColumnPast, column: ColumnProfile, last: Size, now: Size, is_cut: bool
) -> Iterator[Finding]:
    name, nulls, distinct = column.column, column.null_count, column.distinct_count
    if nulls is None or distinct is None:
        return
    if _nulls_jumped(past, nulls, last, now):
        shares = f"{past.nulls / last.rows:.1%} to {nulls / now.rows:.1%}"
        yield Finding("nulls_jumped", f"{shares} of rows", name)
    if past.is_key and (repeats := _repeats(column)):
        about = "about " * (column.counts_exactness != "exact")
        yield Finding("key_broken", f"{about}{repeats:,} of {now.rows:,} rows repeat a value", name)
    if past.categories and (shares_now := _categories(column)):
        known = {*past.categories, *past.gone}
        came = [v for v, share in shares_now.items() if v not in known and (share or last.exact)]
        missing = (v for v in past.categories if v not in shares_now and v not in past.gone)
        went = [v for v in missing if (past.categories[v] or now.exact) and not is_cut]
        for kind, values in (("category_added", came), ("category_removed", went)):
            if values:
                yield Finding(kind, ", ".join(map(repr, values)), name)


def _nulls_jumped(past: ColumnPast, nulls: int, last: Size, now: Size) -> bool:
    share, usual = nulls / now.rows, past.most_null
    if not (last.exact and now.exact):
        return share > usual + 0.1
    mean = (share + usual) / 2
    chance = 3 * sqrt(mean * (1 - mean) * (1 / last.rows + 1 / now.rows))
    if share > usual + max(chance, 0.1 if usual else 0.02):
        return True
    added = now.rows - last.rows  # one bad load hardly moves the share of a large table
    return added >= 2 * FEW_ROWS and usual < 0.05 and (nulls - past.nulls) / added > 0.5


def _is_sampled_id(column: ColumnProfile) -> bool:
    """A scan lists as keys only the columns that it read whole."""
    is_named = not IDENTIFIERS.isdisjoint(words(column.column))
    return is_named and column.counts_exactness == "estimated" and not column.null_count


def _repeats(column: ColumnProfile) -> int:
    filled = (column.row_count or 0) - (column.null_count or 0)
    repeats = filled - (column.distinct_count or 0)
    return repeats if column.counts_exactness == "exact" or repeats > 0.01 * filled else 0


def _categories(column: ColumnProfile) -> dict[str, float] | None:
    """None unless a few words keep coming up. `batch 7` after `batch 6` is no new category."""
    values, rows = column.sample_values, (column.row_count or 0) - (column.null_count or 0)
    is_listed = 0 < (column.distinct_count or 0) <= len(values) <= MOST_CATEGORIES
    if not (is_listed and column.top_values) or rows < 3 * len(values):
        return None
    if sum(any(map(str.isdigit, value)) for value in values) * 2 > len(values):
        return None
    total = sum(top.count for top in column.top_values)
    shares = {top.value: round(top.count / total, 3) for top in column.top_values}
    return {v: share if (share := shares.get(v, 0)) >= SURELY_SAMPLED else 0 for v in values}


def _remember(past: ColumnPast | None, column: ColumnProfile, is_key: bool) -> ColumnPast:
    past, categories = past or ColumnPast(), _categories(column)
    earlier = dict.fromkeys((*past.gone, *(past.categories or ()))) if categories else {}
    return ColumnPast(
        nulls=column.null_count or 0,
        most_null=round(max(column.null_rate or 0, 0.98 * past.most_null), 6),
        is_key=(is_key or past.is_key) and not _repeats(column),
        newest=column.maximum if _DAY.match(column.maximum or "") else None,
        categories=categories,
        gone=tuple(v for v in earlier if v not in (categories or ()))[-MOST_CATEGORIES:],
    )
