"""The sets of columns that identify a table's sampled rows, the likeliest primary key first."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, islice

import numpy as np

from thoth_pipeline.joins.names.naming import Mark, column_names
from thoth_pipeline.joins.samples.codes import NULL, distinct
from thoth_pipeline.joins.samples.related_names import names_own_table
from thoth_pipeline.joins.samples.sketch import ColumnSketch, KeySketch, TableSketch, tuples
from thoth_pipeline.model.profile import ColumnProfile

Columns = tuple[ColumnSketch, ...]

MAX_KEY_COLUMNS = 5
MAX_SINGLE_KEYS = 6
LEADING_COLUMNS = 6
MAX_PARTS = 8
NEARLY_UNIQUE = 0.95
FEW_ROWS = 50
MANY_ROWS = 500
TELLING_REPEATS = 3
"""Columns that chance would have repeat so often, and that never do, are meant as a key."""
HABIT = 5
"""So many tables make a convention."""


def find_keys(
    table: TableSketch, stated: Sequence[Sequence[str]], profiles: Sequence[ColumnProfile]
) -> list[KeySketch]:
    """`stated` are the keys that the warehouse or an import declares."""
    named = table.columns if table.sampled else {column.name: column for column in table.blanks}
    declared = [tuple(named[name] for name in key) for key in stated if named.keys() >= set(key)]
    found = _found(table, search_composites=not declared) if table.sampled else _by_name(table)
    listed: dict[frozenset[ColumnSketch], Columns] = {}
    for columns in (*declared, *found):
        listed.setdefault(frozenset(columns), columns)
    keys = [key_sketch(table, columns) for columns in listed.values()]
    exact = {p.column: p for p in profiles if p.counts_exactness == "exact" and p.distinct_count}
    for key in keys:
        key.primary = key is keys[0]
        if key.unique is not False and len(key.names) == 1 and key.names[0] in exact:
            key.unique = _is_unique(exact[key.names[0]])
    return keys


def recognize_habitual_ids(tables: Sequence[TableSketch]) -> None:
    """Where table after table numbers its rows in a `rowid` or a `lfdnr`, that name means `id`."""
    bearers: dict[str, list[tuple[ColumnSketch, TableSketch]]] = defaultdict(list)
    for table in tables:
        for column in table.columns.values():
            bearers[column.name].append((column, table))
    for pairs in bearers.values():
        if len(pairs) >= HABIT and pairs[0][0].words.stem and _number_their_own_rows(pairs):
            for column, table in pairs:
                column.words = column_names(["id"])[0]
                if not table.table.primary_key:
                    _rank(table.keys, first=column)


def _number_their_own_rows(pairs: Sequence[tuple[ColumnSketch, TableSketch]]) -> bool:
    """Unlike a key that subtypes share, which has an owner, or gaps, or the same rows in each."""
    if not all(c.position == 0 and c.unique and c.kind == "integer" for c, _ in pairs):
        return False
    dense = {t.row_count for c, t in pairs if c.high - c.low < 1.1 * t.row_count}
    return len(dense) > len(pairs) / 2 and all(names_own_table(c, t) < 0.6 for c, t in pairs)


def _rank(keys: list[KeySketch], first: ColumnSketch) -> None:
    keys.sort(key=lambda key: key.columns != (first,))
    for key in keys:
        key.primary = key is keys[0]


def key_sketch(table: TableSketch, columns: Columns) -> KeySketch:
    rows = tuples(columns)
    values = distinct(rows)
    whole = table.complete and len(rows) == table.sampled > 0
    repeats = len(values) < np.count_nonzero(rows != NULL)
    return KeySketch(table, columns, values, whole, False if repeats else whole or None)


def _is_unique(profile: ColumnProfile) -> bool:
    return profile.row_count == (profile.distinct_count or 0) + (profile.null_count or 0)


def _by_name(table: TableSketch) -> list[Columns]:
    """Without rows, only `id` or `customer_id` can be told for the key of `customers`."""
    claims = {
        column: names_own_table(column, table) + (column.position == 0) / 3
        if column.words.stem
        else 1 + column.words.mark / 10 - column.position / 1000
        for column in table.blanks
        if column.words.mark
    }
    best = max(claims, key=claims.__getitem__, default=None)
    return [(best,)] if best and claims[best] > 0.85 else []


def _found(table: TableSketch, search_composites: bool) -> list[Columns]:
    filled = [column for column in table.columns.values() if column.filled == table.sampled]
    claims = {
        column: claim
        for column in table.columns.values()
        if column.distinct >= NEARLY_UNIQUE * column.filled and (claim := _claim(column, table)) > 0
    }
    ranked = sorted(claims, key=lambda column: -claims[column])[:MAX_SINGLE_KEYS]
    singles: list[Columns] = [(column,) for column in ranked]
    if not search_composites:
        return singles
    if not ranked or claims[ranked[0]] < 3:
        return [*_composites(table, filled), *singles]
    # In a few rows, the first half of a key is often unique by chance.
    first = ranked[0]
    borrowed = first.words.mark and first.words.stem and names_own_table(first, table) < 0.9
    if borrowed and table.sampled < FEW_ROWS and len(filled) > 1 and filled[0] is first:
        singles.append((first, filled[1]))
    # A table of readings may have an id, while others refer to it by place and hour.
    timed = (pair for pair in _pairs(filled) if any(column.is_period for column in pair))
    telling = (pair for pair in timed if chance_repeats(pair) > 3 * TELLING_REPEATS)
    return [*singles, *islice(filter(_identify_rows, telling), 1)]


def _claim(column: ColumnSketch, table: TableSketch) -> float:
    """How much a column that is nearly unique looks like its table's key. From 3 up it is one."""
    words = column.words
    own = words.mark and (
        not words.stem or names_own_table(column, table) > (0.8 if column.position else 0.7)
    )
    if not column.unique or column.filled < table.sampled:
        # A key with a few repeats or gaps is still what others refer to.
        return 0.5 if own or (column.unique and words.mark >= Mark.CODE) else 0
    first = column.position == (1 if _opens_with_sort_order(table) else 0)
    if not first and (words.measure or column.kind == "time"):
        return 0
    claim = 1 + 2.5 * first + 0.25 * words.mark - 0.01 * min(column.position, 50)
    claim += first and column.kind == "integer"  # it outranks a `code` further on
    return claim + (words.mark + 0.5 if own else 0)


def _opens_with_sort_order(table: TableSketch) -> bool:
    """A `sequence` in front numbers the rows, but others refer to what follows it."""
    first = next(iter(table.columns.values()))
    name = first.words
    bare = name.measure and len(name.stem) == 1 and not (name.period or name.mark)
    return bare and first.position == 0 and not names_own_table(first, table)


def chance_repeats(columns: Columns) -> float:
    """How many pairs of rows would agree in all these columns if they were unrelated."""
    return columns[0].filled ** 2 / 2 / max(1, math.prod(column.distinct for column in columns))


def _composites(table: TableSketch, filled: list[ColumnSketch]) -> list[Columns]:
    """People put a key's columns first, so the shortest unique run leads, unless it is chance."""
    runs = (tuple(filled[:count]) for count in range(2, min(len(filled), MAX_KEY_COLUMNS) + 1))
    found = list(islice(filter(_identify_rows, runs), 1))
    found += islice(filter(_identify_rows, _pairs(filled)), 2)
    if table.sampled < MANY_ROWS:  # too few to tell: a part of the key is often unique so far
        return list(map(_without_settled_date, found))
    return sorted(map(_minimal, found), key=_looks_accidental)


def _looks_accidental(columns: Columns) -> tuple[bool, bool]:
    first = columns[0]
    amount = first.kind == "integer" and not (first.words.mark or first.is_period)
    return chance_repeats(columns) < TELLING_REPEATS, amount


def _pairs(filled: list[ColumnSketch]) -> list[Columns]:
    """Those that could make a key, the likeliest first."""
    parts = [
        column
        for at, column in enumerate(filled)
        if column.words.mark or column.is_period or (column.kind == "text" and at < LEADING_COLUMNS)
    ]
    pairs = combinations([column for column in parts if not column.unique][:MAX_PARTS], 2)
    return sorted(
        pairs,
        key=lambda pair: (
            chance_repeats(pair) < TELLING_REPEATS,
            -sum(bool(column.words.mark) for column in pair),
        ),
    )


def settles(column: ColumnSketch, other: ColumnSketch) -> bool:
    """Whether rows that agree in the one always agree in the other."""
    return len(distinct(tuples((column, other)))) == column.distinct


def _without_settled_date(columns: Columns) -> Columns:
    """Every line of a bill has the bill's date, which so adds nothing to its number."""
    ids = [c for c in columns if c.words.mark and c.filled - c.distinct > TELLING_REPEATS]
    for date in (c for c in columns if c.is_period and c.distinct > 1 and len(columns) > 2):
        if any(each is not date and settles(each, date) for each in ids):
            return tuple(column for column in columns if column is not date)
    return columns


def _minimal(columns: Columns) -> Columns:
    """Without a column that the others settle, as a team and a year settle its league."""
    for spare in reversed(columns) if len(columns) > 2 else ():
        rest = tuple(column for column in columns if column is not spare)
        if spare.distinct > 1 and _identify_rows(rest):
            return _minimal(rest)
    return columns


def _identify_rows(columns: Columns) -> bool:
    rows = columns[0].filled
    return math.prod(c.distinct for c in columns) >= rows == len(distinct(tuples(columns)))
