"""Numbers and dates that are kept as text."""

import re
from collections.abc import Iterator
from functools import partial

from sqlglot import exp

from thoth_pipeline.checking.query import (
    AVERAGES,
    ORDERINGS,
    STATISTICS,
    SUMS,
    Part,
    Query,
    around,
    holder,
    operands,
)
from thoth_pipeline.checking.repairs import Change, replacing, setting, together
from thoth_pipeline.checking.suspicion import Count, Suspicion
from thoth_pipeline.model.details import ColumnDetails
from thoth_pipeline.model.habits import is_identifier
from thoth_pipeline.model.kept_as_text import LOCAL_DAY, other_than_numbers
from thoth_pipeline.probe.outcome import Outcome
from thoth_pipeline.sql.syntax.fragments import call_name
from thoth_pipeline.sql.tracing.relations import Origin

_NUMBER = re.compile(r"\s*[-+]?(?:\d+\.?\d*|\.\d+)\s*")
_GIVE_TEXT = ("strftime", "substr", "substring")
_STARTS_WITH_DIGIT = "SUBSTRING({0}, 1, 1) BETWEEN '0' AND '9'"


def _is_ranked(query: Query, node: exp.Expr) -> bool:
    """Whether the query takes its size, rather than only its identity."""
    outer = holder(node)
    if isinstance(outer, (*ORDERINGS, exp.Between)):
        return True
    return isinstance(outer, exp.Ordered) or call_name(outer) in STATISTICS


def number_as_text(query: Query) -> Iterator[Suspicion]:
    """As text, '9' comes after '10', and SQLite averages 'NA' as 0."""
    for node, origin in query.columns:
        column, outer = origin.column, holder(node)
        is_cast = isinstance(outer, exp.Cast) and outer.to.is_type(*exp.DataType.NUMERIC_TYPES)
        used = outer if outer and is_cast else node
        user = holder(used)
        is_computed = isinstance(user, exp.Add | exp.Sub | exp.Mul | exp.Div)
        if not (is_computed or _is_ranked(query, used)):
            continue
        is_converted = is_cast or is_computed or call_name(user) in (*SUMS, *AVERAGES)
        is_listed = is_identifier(*origin) and not _picks(used)
        is_even = column.min_text_length == column.max_text_length
        others, count = other_than_numbers(column), None
        if others is None and not _may_hold_numbers(column):
            continue
        text = query.sql(node)
        if others is not None:
            number = _cleaned(query, text, column, others)
            is_clean = number == text and (is_converted or is_even)
        else:
            number, is_clean = f"CASE WHEN {_STARTS_WITH_DIGIT.format(text)} THEN {text} END", False
            count = Count(partial(_counting_numbers, query, origin), _mostly_numbers)
        if is_clean or (is_listed and not is_converted):
            continue
        typed = exp.Cast(this=exp.var(number), to=exp.DataType.build("double"))
        repairs = [replacing(used, "{0}", typed), *_unquoted(query, user)]
        repairs += [setting(user, "nulls_first", False)] if isinstance(user, exp.Ordered) else []
        odd = f", and also {', '.join(map(repr, others))}" if others else ""
        yield Suspicion(
            "number_as_text",
            f"{query.name(origin)} holds numbers as text{odd}.",
            together(*repairs),
            count=count,
            unmeasured=None if count else "note",
        )


def _cleaned(query: Query, sql: str, column: ColumnDetails, others: list[str]) -> str:
    """Without the placeholders, and without the signs of `$1,200`."""
    for other in others:
        sql = f"NULLIF({sql}, {query.sql(exp.Literal.string(other))})"
    numbers = [each for each in column.sample_values if each not in others]
    for sign in (each for each in "$€£,%" if each in "".join(numbers)):
        is_decimal = sign == "," and any(re.search(r",\d\d?$", each) for each in numbers)
        sql = f"REPLACE({sql}, '{sign}', '{'.' if is_decimal else ''}')"
    return sql


def _may_hold_numbers(column: ColumnDetails) -> bool:
    """Short text whose values the profile withholds."""
    lengths = column.min_text_length or 0, column.max_text_length or 0
    is_withheld = column.doubtful or column.personal in ("health", "salary")
    return is_withheld and column.dimension_type == "string" and lengths[0] < lengths[1] <= 12


def _counting_numbers(query: Query, origin: Origin) -> str:
    name = query.identifier(origin.column.name)
    numbers = f"SUM(CASE WHEN {_STARTS_WITH_DIGIT.format(name)} THEN 1 ELSE 0 END)"
    return f"SELECT COUNT({name}), {numbers} FROM {origin.table.ref.sql(query.dialect)}"


def _mostly_numbers(result: Outcome) -> str | None:
    rows, numbers = (int(each or 0) for each in result.rows[0])
    return f"{numbers:,} of {rows:,} values start with a digit." if numbers > rows / 2 else None


def _picks(node: exp.Expr) -> bool:
    return not isinstance(holder(node), exp.Ordered) or any(
        each.parent and each.parent.args.get("limit") for each in around(node)
    )


def _unquoted(query: Query, test: exp.Expr | None) -> Iterator[Change]:
    for each in test.iter_expressions() if isinstance(test, exp.Predicate) else ():
        if each.is_string and _NUMBER.fullmatch(each.name):
            yield replacing(each, "{0}", each.name.strip())


def number_against_text(query: Query) -> Iterator[Suspicion]:
    """In SQLite, `strftime('%Y', d) = 2024` is never true, and nor is `count(*) > '5'`."""
    if not query.dialect.type_affinities:
        return
    for test in query.find(exp.EQ, exp.NEQ, exp.In, exp.Between, *ORDERINGS):
        repairs = []
        for value, other in operands(test):
            made = query.definition(value)
            if call_name(made) in _GIVE_TEXT and other.is_number:
                repairs = [replacing(value, "CAST({0} AS INTEGER)", value)]
            elif other.is_string and _NUMBER.fullmatch(other.name) and _is_computed(made):
                repairs = list(_unquoted(query, test))
        if repairs:
            message = f"{query.text(test)} compares a number with a text, and they never equal."
            yield Suspicion(
                "number_against_text", message, together(*repairs), unmeasured="warning"
            )


def _is_computed(part: Part) -> bool:
    is_arithmetic = isinstance(part, exp.Add | exp.Sub | exp.Mul | exp.Div)
    return is_arithmetic or call_name(part) in ("count", "round", "length", *SUMS, *AVERAGES)


def day_as_text(query: Query) -> Iterator[Suspicion]:
    """As text, '31/01/2023' comes after '01/12/2024'."""
    for node, origin in query.columns:
        values = origin.column.sample_values
        is_parsed = call_name(holder(node)) in ("strftime", "date", "julianday")
        if values and (is_parsed or _is_ranked(query, node)) and all(map(LOCAL_DAY.match, values)):
            message = (
                f"{query.name(origin)} holds dates as text such as {values[0]!r}, "
                "which does not sort or compare by time."
            )
            yield Suspicion("day_as_text", message, unmeasured="warning")
