"""Values such as -1 or 1900-01-01 that stand for no value."""

import operator
import re
from collections.abc import Iterator
from functools import partial

from sqlglot import exp

from thoth_pipeline.checking.query import (
    ORDERINGS,
    STATISTICS,
    Query,
    argument,
    around,
    holder,
)
from thoth_pipeline.checking.repairs import Change, replacing, setting, together
from thoth_pipeline.checking.suspicion import Count, Suspicion
from thoth_pipeline.model.details import ColumnDetails
from thoth_pipeline.model.habits import NO_DAY, is_dated, is_identifier, name_words
from thoth_pipeline.probe.outcome import Outcome
from thoth_pipeline.sql.syntax.fragments import call_name
from thoth_pipeline.sql.tracing.relations import Origin
from thoth_pipeline.text.counting import counted
from thoth_pipeline.text.habit_words import END, MONEY, NEVER_ZERO, RATINGS

_SENTINEL = re.compile(r"-1|-9|-?9{2,}(?:\.9+)?|-?9{2,}8|2147483647|65535")
_USUAL = "-9999, -999, -99, -9, -1, 999, 9999, 99999, 999999"
_COMPARE = {"gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le}


def sentinel(query: Query) -> Iterator[Suspicion]:
    """A score of -1 for "not rated" pulls the average down."""
    for origin, mentions in query.uses:
        column = origin.column
        is_day = is_dated(column)
        # In SQLite, a computed column has no type.
        is_number = column.dimension_type == "number" or not column.native_type
        if not (is_day or is_number) or is_identifier(*origin):
            continue
        if is_day and name_words(column.name) & END:  # 9999-12-31 rightly means "not yet"
            continue
        sized = [each for each in mentions if _is_sized(query, each)]
        if sized and column.minimum is None and (column.personal or column.doubtful):
            yield _withheld(query, origin, sized)
        for value in _sentinels(column) if sized else ():
            if not any(_singles_out(query, each, column, value) for each in mentions):
                literal = exp.Literal.string(value) if is_day else value
                message = f"{query.name(origin)} holds {value}, which seems to stand for no value."
                repair = _nulling(sized, "NULLIF({0}, {1})", literal)
                is_unsure = not (is_day or column.values_complete) and float(value) > 0
                count = Count(partial(_near, query, origin, value), _alone) if is_unsure else None
                yield Suspicion("sentinel", message, repair, count=count)


def _near(query: Query, origin: Origin, value: str) -> str:
    """The scan keeps only some values. A weight of 9999 is real if there is one of 9500."""
    name, table = query.identifier(origin.column.name), origin.table.ref.sql(query.dialect)
    low, high = (f"{float(value) * each:.0f}" for each in (0.8, 0.98))
    tests = f"{name} = {value}", f"{name} BETWEEN {low} AND {high}"
    return f"SELECT {', '.join(f'COUNT(CASE WHEN {t} THEN 1 END)' for t in tests)} FROM {table}"


def _alone(result: Outcome) -> str | None:
    same, near = result.rows[0]
    return f"It is in {counted(same, 'row')}." if same > near else None


def _nulling(mentions: list[exp.Column], template: str, *parts: exp.Expr | str) -> Change:
    keys = (each.parent for each in mentions if isinstance(each.parent, exp.Ordered))
    return together(
        *(setting(each, "nulls_first", False) for each in keys),
        *(replacing(each, template, each, *parts) for each in mentions),
    )


def _withheld(query: Query, origin: Origin, sized: list[exp.Column]) -> Suspicion:
    """The profile has no values of a personal column, so the table is asked for the usual ones."""
    zero = ", 0" if name_words(origin.column.name) & NEVER_ZERO else ""
    test = "{0} < '1900-01-02'" if is_dated(origin.column) else f"{{0}} IN ({_USUAL}{zero})"
    return Suspicion(
        "sentinel",
        f"{query.name(origin)} holds a stand-in for no value, such as -1 or 1900-01-01.",
        _nulling(sized, f"CASE WHEN {test} THEN NULL ELSE {{0}} END"),
        count=Count(partial(_counting, query, origin, test), _verdict),
        unmeasured=None,
    )


def _counting(query: Query, origin: Origin, test: str) -> str:
    name, table = query.identifier(origin.column.name), origin.table.ref.sql(query.dialect)
    ends = " OR ".join(f"{name} = (SELECT {end}({name}) FROM {table})" for end in ("MIN", "MAX"))
    return f"SELECT COUNT(*) FROM {table} WHERE {test.format(name)} AND ({ends})"


def _verdict(result: Outcome) -> str | None:
    rows = int(result.rows[0][0] or 0)
    return f"{rows:,} rows have one." if rows > 2 else None


def _numbers(column: ColumnDetails) -> list[float]:
    """Those that the scan saw."""
    try:
        ends = filter(None, (column.minimum, column.maximum))
        return [float(each) for each in (*column.sample_values, *ends)]
    except ValueError:
        return []


def _sentinels(column: ColumnDetails) -> list[str]:
    ends = [each for each in (column.minimum, column.maximum) if each]
    if is_dated(column):
        return list(filter(NO_DAY.match, ends))
    seen = _numbers(column)
    return [f"{n:.12g}" for n in map(float, ends if seen else ()) if _is_odd(column, n, seen)]


def _is_odd(column: ColumnDetails, number: float, seen: list[float]) -> bool:
    """Whether a value at one end of the column lies far from the others, or outside their run."""
    others, own = [each for each in seen if each != number], name_words(column.name)
    is_frequent = any(float(each.value) == number for each in column.top_values if each.count > 1)
    if number == 0 and others and (is_frequent or column.values_complete):
        is_unrated = own & RATINGS and (min(others), max(others)) == (1, 5)
        return bool(is_unrated or (own & NEVER_ZERO and min(others) > max(others) / 3))
    if not (others and _SENTINEL.fullmatch(f"{number:.12g}")):
        return False
    is_telling = abs(number) > (999 if own & MONEY else 998)  # a price may well be 999
    if not (is_frequent or column.values_complete or is_telling or number == -1):
        return False
    is_far = abs(number) > 2 * max(map(abs, others))
    if number < 0:
        return is_far or (min(others) >= 0 and max(others) > 1)
    if is_frequent and number >= 999:
        return number > 1.5 * max(others)
    return is_far and (is_telling or column.values_complete)


def _singles_out(query: Query, node: exp.Expr, column: ColumnDetails, value: str) -> bool:
    """Whether the query asks for that very value: `= 99`, or `> 10` on a scale to 10."""
    test = holder(node)
    if not isinstance(test, exp.Predicate):
        return False
    if test.key in _COMPARE and test.expression.is_number and not is_dated(column):
        bound = float(query.constant(test.expression) or 0)
        return {n for n in _numbers(column) if _COMPARE[test.key](n, bound)} == {float(value)}
    return any((query.constant(each) or "")[:10] == value[:10] for each in test.iter_expressions())


def _is_sized(query: Query, node: exp.Expr) -> bool:
    """Whether the query takes it as an amount. A bound near zero is how sentinels are left out."""
    outer = holder(node)
    if isinstance(outer, (*ORDERINGS, exp.Between)):
        return all(query.constant(each) not in ("0", "-1") for each in outer.iter_expressions())
    if isinstance(outer, exp.Ordered):
        return any(each.parent and each.parent.args.get("limit") for each in around(node))
    if isinstance(outer, exp.Predicate) or (outer and call_name(outer) == "nullif"):
        return False
    return any(call_name(each) in STATISTICS and argument(each) for each in around(node))
