"""What a query means, in plain Python over lists of rows. It shares no code with the compiler."""

import calendar
import math
import statistics
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import product

MONTHS = {"month": 1, "quarter": 3, "year": 12}


@dataclass
class Table:
    name: str
    parents: dict = field(default_factory=dict)
    """By the column that holds the parent's id."""
    rows: list = field(default_factory=list)
    is_linking: bool = False
    """It holds nothing but keys."""


@dataclass(frozen=True)
class Column:
    table: str
    name: str
    route: tuple = ()
    """From the measure's table: each (column, table, up)."""


@dataclass(frozen=True)
class Check:
    column: Column
    operator: str
    value: object = None

    def holds(self, value):
        if self.operator == "IS NULL":
            return value is None
        if value is None:
            return False
        if isinstance(self.value, date):
            value = value.date()
        return {"=": value == self.value, "<>": value != self.value, "<=": value <= self.value}.get(
            self.operator, value > self.value
        )


@dataclass(frozen=True)
class Measure:
    table: str
    function: str
    test: Check | None = None
    over_time: tuple = ()
    """Such as ("previous", 1, "month") or ("closing", "kind")."""


def start_of(day, grain):
    if grain in MONTHS:
        return date(day.year, (day.month - 1) // MONTHS[grain] * MONTHS[grain] + 1, 1)
    return day - timedelta(day.weekday() if grain == "week" else 0)


def back(day, count, unit):
    if unit not in MONTHS:
        return day - timedelta(count * (7 if unit == "week" else 1))
    year, month = divmod(day.year * 12 + day.month - 1 - count * MONTHS[unit], 12)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


def follow(tables, row, step):
    column, table, up = step
    if row is None:
        return []
    if up:
        return [each for each in tables[table].rows if each["id"] == row[column]]
    return [each for each in tables[table].rows if each[column] == row["id"]]


def keys_of(tables, row, tests, dimensions=()):
    """The dimensions' values for each choice that passes: of one row along each route, or of none
    where there is none."""
    choices = [{(): row}]
    columns = [*dimensions, *(each.column for each in tests)]
    routes = {each.route[:n] for each in columns for n in range(1, len(each.route) + 1)}
    for route in sorted(routes, key=len):
        choices = [
            chosen | {route: found}
            for chosen in choices
            for found in follow(tables, chosen[route[:-1]], route[-1]) or [None]
        ]

    def value(chosen, column):
        return (chosen[column.route] or {}).get(column.name)

    return {
        tuple(value(chosen, each) for each in dimensions)
        for chosen in choices
        if all(each.holds(value(chosen, each.column)) for each in tests)
    }


def aggregate(function, rows):
    values = sorted(row["amount"] for row in rows if row["amount"] is not None)
    counts = {"rows": len(rows), "count": len(values), "distinct": len(set(values))}
    if function in counts or not values:
        return counts.get(function)
    if function == "p70":
        return values[math.ceil(len(values) * 7 / 10) - 1]
    functions = {"sum": sum, "avg": statistics.mean, "median": statistics.median, "max": max}
    return functions[function](values)


def days_read(over_time, days, grain):
    """The first and last day that a period of these `days` reads."""
    first, last = min(days), max(days)
    match over_time:
        case ("running",):
            return date.min, last
        case ("running", unit):
            return start_of(last, unit), last
        case ("running", count, unit):
            return back(last, count, unit) + timedelta(1), last
        case ("previous", count, unit):
            after = last + timedelta(1)
            if grain != "day" and unit in MONTHS and after.day == 1:
                return back(first, count, unit), back(after, count, unit) - timedelta(1)
            return back(first, count, unit), back(last, count, unit)


def groups_of(tables, measure, dimensions, tests, grain, period):
    """The rows of each group. The time, if there is a grain, is the last part of its key."""
    rows = [row for row in tables[measure.table].rows if keys_of(tables, row, tests)]
    groups, kind = defaultdict(list), measure.over_time[:1]

    def add(row, day):
        time = [day and start_of(day, grain)] if grain else []
        for key in keys_of(tables, row, tests, dimensions):
            groups[*key, *time].append(row)

    if kind in (("running",), ("previous",)):
        for start, days in periods(period, grain).items():
            first, last = days_read(measure.over_time, days, grain)
            for row in rows:
                if row["at"] and first <= row["at"].date() <= last:
                    add(row, start)
        return groups
    if period:
        rows = [row for row in rows if row["at"] and period[0] <= row["at"].date() <= period[1]]
    if kind == ("closing",):

        def account(row):
            return grain and start_of(row["at"].date(), grain), *map(row.get, measure.over_time[1:])

        rows = [row for row in rows if row["at"]]
        rows = [
            r for r in rows if r["at"] == max(o["at"] for o in rows if account(o) == account(r))
        ]
    for row in rows:
        add(row, row["at"] and row["at"].date())
    return groups


def periods(period, grain):
    days = defaultdict(list)
    for n in range((period[1] - period[0]).days + 1):
        day = period[0] + timedelta(n)
        days[grain and start_of(day, grain)].append(day)
    return days


def answer(tables, measures, dimensions, tests, grain, period, fill):
    """`dimensions` and `tests` are by measure's table, since each has its own routes to them."""
    groups = [
        groups_of(tables, m, dimensions[m.table], tests[m.table], grain, period) for m in measures
    ]
    keys = set().union(*groups) if grain or dimensions[measures[0].table] else {()}
    if fill:
        others = {key[:-1] for key in keys} if dimensions[measures[0].table] else {()}
        keys |= {(*other, start) for other, start in product(others, periods(period, grain))}

    def value(measure, rows):
        rows = [row for row in rows if not measure.test or keys_of(tables, row, [measure.test])]
        found = aggregate(measure.function, rows)
        is_zero = fill and measure.function == "sum" and measure.over_time[:1] != ("closing",)
        return 0 if found is None and is_zero else found

    return {
        key: [value(m, each.get(key, [])) for m, each in zip(measures, groups, strict=True)]
        for key in keys
    }
