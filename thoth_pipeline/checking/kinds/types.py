"""Whole numbers taken for fractions, and moments taken for days."""

import re
from collections.abc import Iterator
from datetime import date, timedelta

from sqlglot import exp

from thoth_pipeline.checking.query import (
    Part,
    Query,
    argument,
    holder,
    operands,
)
from thoth_pipeline.checking.repairs import Change, replacing, together
from thoth_pipeline.checking.suspicion import Suspicion
from thoth_pipeline.model.habits import ISO_DAY, NO_DAY, is_dated
from thoth_pipeline.sql.syntax.fragments import call_name
from thoth_pipeline.sql.syntax.functions import branches
from thoth_pipeline.sql.tracing.relations import Slot
from thoth_pipeline.text import question_cues as cues

_TIME_OF_DAY = re.compile(r"\d{4}-\d\d-\d\d[ T](?!00:00(?::00(?:\.0+)?)?(?:$|[Z+-]))\d\d:")
_KEEP_TYPE = ("sum", "min", "max", "abs", "coalesce", "ifnull", "isnull", "nullif", "lag", "lead")


def integer_division(query: Query) -> Iterator[Suspicion]:
    """`sum(is_late) / count(*)` is 0 where dividing whole numbers gives a whole number."""
    question = query.question
    wants_whole = question.says(cues.WHOLE_UNITS) and not question.says(cues.RATIO)
    for division in query.find(exp.Div, exp.IntDiv):
        if isinstance(division, exp.IntDiv):
            is_meant = not question.says(cues.RATIO) or not query.functions.aggregates(division)
        elif division.args.get("typed") and _is_whole(query, division):
            outer, scope = holder(division), query.scope(division)
            is_rounded = call_name(outer) == "floor" or (
                isinstance(outer, exp.Cast) and outer.to.is_type(*exp.DataType.INTEGER_TYPES)
            )
            is_band = scope and any(
                isinstance(key, exp.Expr) and division in key.walk() for key in query.keys(scope)
            )
            is_undone = (
                isinstance(outer, exp.Mul) and division.expression in outer.iter_expressions()
            )
            is_banded = is_undone and not query.functions.aggregates(division)
            is_meant = bool(is_rounded or is_band or is_banded) or wants_whole
        else:
            continue
        yield Suspicion(
            "integer_division",
            f"{query.text(division)} divides whole numbers, so the remainder is lost.",
            replacing(division, "1.0 * {0} / {1}", division.this, division.expression),
            intended=is_meant,
        )


def _is_whole(query: Query, part: Part) -> bool:
    """Whether it may be an integer."""
    part = query.definition(part)
    if isinstance(part, Slot):
        if not (origin := part.value.origin):
            return bool(part.binding.relation.arms)
        kind = origin.column.normalized_type
        # SQLite stores 5.00 in a DECIMAL column as the integer 5.
        return "int" in kind or (bool(query.dialect.type_affinities) and kind in _LOOSE_TYPES)
    if isinstance(part, exp.Literal):
        return part.is_int
    if isinstance(part, exp.Cast):
        return part.to.is_type(*exp.DataType.INTEGER_TYPES)
    if isinstance(part, exp.Window | exp.Filter | exp.Neg):
        return _is_whole(query, part.this)
    if isinstance(part, exp.Query):
        return all(_is_whole(query, each.outputs[0].meaning) for each in query.selects(part))
    if part and (choices := branches(part)):
        return all(_is_whole(query, value) for _, value in choices)
    if isinstance(part, exp.Add | exp.Sub | exp.Mul | exp.Div | exp.Mod | exp.Distinct) or (
        part and call_name(part) in _KEEP_TYPE
    ):
        return all(_is_whole(query, each) for each in part.iter_expressions())
    return (
        isinstance(part, exp.Predicate | exp.Connector | exp.Null) or call_name(part) in _COUNTING
    )


_LOOSE_TYPES = ("decimal", "boolean", "unknown")
_COUNTING = ("count", "length", "row_number", "rank", "datediff", "unixepoch", "strftime")


def integer_average(query: Query) -> Iterator[Suspicion]:
    for call in query.calls("avg") if query.dialect.average_keeps_integers else ():
        if (value := argument(call)) and _is_whole(query, value):
            message = f"{query.text(call)} is cut to a whole number, as its argument is one."
            yield Suspicion("integer_division", message, replacing(value, "1.0 * ({0})", value))


def _has_times(query: Query, node: exp.Expr) -> bool:
    """Whether it is a column with times of day."""
    value = query.definition(node)
    origin = query.origin(argument(value) if isinstance(value, exp.Max | exp.Min) else value)
    if not origin or not is_dated(origin.column):
        return False
    column = origin.column
    seen = [*filter(None, (column.minimum, column.maximum)), *column.sample_values]
    return any(map(_TIME_OF_DAY.match, seen)) if seen else "time" in column.normalized_type


def _day(query: Query, node: exp.Expr) -> date | None:
    text = (query.constant(node) or "").removesuffix(" 00:00:00")
    try:
        return date.fromisoformat(text) if ISO_DAY.fullmatch(text) and text < "9999" else None
    except ValueError:
        return None


def _is_a_day(query: Query, node: exp.Expr) -> bool:
    origin = query.origin(node)
    is_column = origin is not None and is_dated(origin.column) and not _has_times(query, node)
    made = query.definition(node)  # a CTE may hold the period's ends
    if is_column or not isinstance(made, exp.Expr):
        return is_column
    if isinstance(made, exp.Cast):
        is_text = made.to.is_type(*exp.DataType.TEXT_TYPES) and _is_a_day(query, made.this)
        return is_text or made.to.is_type("date") or _day(query, made) is not None
    is_call = isinstance(made, exp.CurrentDate) or call_name(made) in (
        "date",
        "last_day",
        "eomonth",
    )
    return is_call or _day(query, made) is not None


def _upper_bounds(query: Query) -> Iterator[tuple[exp.Expr, exp.Expr, exp.Expr]]:
    """Each `a <= b`, however it is written, with its a and its b."""
    for test in query.find(exp.LTE):
        yield test, test.this, test.expression
    for mirrored in query.find(exp.GTE):
        yield mirrored, mirrored.expression, mirrored.this
    for between in query.find(exp.Between):
        yield between, between.this, between.args["high"]


def _bounded(query: Query, test: exp.Expr, value: exp.Expr, bound: exp.Expr, end: date) -> Change:
    """The same test, up to the start of the day `end`."""
    limit = query.sql(bound).replace((query.constant(bound) or "")[:10], end.isoformat())
    if not isinstance(test, exp.Between):
        return replacing(test, "{0} < {1}", value, limit)
    both = "{0} >= {1} AND {0} < {2}"
    is_plain = isinstance(test.parent, exp.And | exp.Where | exp.Join)
    return replacing(test, both if is_plain else f"({both})", value, test.args["low"], limit)


def _as_day(value: exp.Expr) -> Change:
    return replacing(value, "{0}", exp.Cast(this=value.copy(), to=exp.DataType.build("date")))


def range_ends(query: Query) -> Iterator[Suspicion]:
    """`at <= '2024-03-31'` ends at the midnight with which that day begins."""
    for test, value, bound in _upper_bounds(query):
        day, text = _day(query, bound), query.text(test)
        if day and day.day == 1 and not query.question.says(cues.FIRST_DAY) and query.origin(value):
            if query.question or not _has_times(query, value):
                message = f"{text} also takes in the first day of the next month."
                repair = _bounded(query, test, value, bound, day)
                yield Suspicion("range_end", message, repair, intended=not query.question)
        elif _has_times(query, value) and _is_a_day(query, bound):
            message = f"{text} ends as its last day begins, because the column has times of day."
            following = day and _bounded(query, test, value, bound, day + timedelta(1))
            yield Suspicion("range_end", message, following or _as_day(value))
    for test in query.find(exp.LT, exp.GT):
        day, value = _day(query, test.expression), test.this
        if not day or NO_DAY.match(str(day)) or not query.origin(value):
            continue
        is_named, following = query.question.says(str(day.day)), day + timedelta(1)
        is_bound_named = is_named or query.question.says(str(day.day - 1))
        if type(test) is exp.LT and following.day == 1 and not is_bound_named:
            message = f"{query.text(test)} leaves out the last day of the month."
            repair = _bounded(query, test, value, test.expression, following)
            yield Suspicion("range_end", message, repair)
        elif (
            type(test) is exp.GT
            and day.day == 1
            and not query.question.says(f"{cues.AFTER}|{cues.FIRST_DAY}")
        ):
            message = f"{query.text(test)} leaves out the start of the month."
            repair = replacing(test, "{0} >= {1}", value, test.expression)
            yield Suspicion("range_end", message, repair, intended=not query.question)
        elif type(test) is exp.GT and day.day > 1 and _has_times(query, value):
            message = f"{query.text(test)} takes in that day too, as the column has times of day."
            is_meant = is_named and not query.question.says(cues.AFTER)
            yield Suspicion("range_end", message, _as_day(value), intended=is_meant)


def day_equals_moment(query: Query) -> Iterator[Suspicion]:
    """`opened_at = '2024-12-24'` finds only what happened at midnight."""
    for test in query.find(exp.EQ, exp.NEQ, exp.In):
        pairs = operands(test)
        if rows := test.args.get("query"):
            pairs = [
                (test.this, m)
                for s in query.selects(rows)
                if isinstance(m := s.outputs[0].meaning, exp.Expr)
            ]
            pairs += [(b, a) for a, b in pairs]
        for value, other in pairs:
            if _has_times(query, value) and _is_a_day(query, other):
                message = (
                    f"{query.text(test)} compares a day with {query.text(value)}, which has "
                    "times of day, so only midnight matches."
                )
                yield Suspicion(
                    "day_equals_moment",
                    message,
                    _as_day(value.unalias()),
                    unmeasured="warning",
                )
                break


def grouped_by_moment(query: Query) -> Iterator[Suspicion]:
    for scope in query.scopes if query.question.says(cues.BY_DAY) else ():
        for key in (each for each in query.keys(scope) if isinstance(each, Slot)):
            same = (node for node, _ in query.columns if query.meanings.get(id(node)) == key)
            shown = [each for each in same if not each.find_ancestor(exp.Where, exp.Join, exp.Func)]
            if shown and _has_times(query, shown[0]):
                name = query.text(shown[0])
                message = f"The question is about days, but {name} has times of day."
                repair = together(*(_as_day(each) for each in shown))
                yield Suspicion("day_equals_moment", message, repair)
