"""Nulls: a comparison with one is never true, and a sum with one is null."""

import re
from collections.abc import Iterator

from sqlglot import exp

from thoth_pipeline.checking.query import (
    ORDERINGS,
    Query,
    argument,
    around,
    holder,
    is_distinct,
    operands,
    picks_rows,
)
from thoth_pipeline.checking.repairs import Change, filtering, replacing, setting, together
from thoth_pipeline.checking.suspicion import Suspicion
from thoth_pipeline.model.habits import is_dated, is_numeric, name_words
from thoth_pipeline.sql.checks.conditions import is_never_null
from thoth_pipeline.sql.findings import Severity
from thoth_pipeline.sql.syntax.fragments import call_name
from thoth_pipeline.sql.tracing.relations import Origin
from thoth_pipeline.text import question_cues as cues
from thoth_pipeline.text.habit_words import END, ENDED, EXTRAS, is_placeholder
from thoth_pipeline.text.question_cues import share_a_word
from thoth_pipeline.text.words import words

_FILL_NULLS = ("coalesce", "ifnull", "isnull", "nvl", "zeroifnull")


def not_in_null(query: Query) -> Iterator[Suspicion]:
    """`id NOT IN (SELECT customer_id FROM tickets)`, where one ticket has no customer."""
    lists: list[tuple[exp.Expr, exp.Expr | None]]
    lists = [(each, each.args.get("query")) for each in query.find(exp.In) if _is_negated(each)]
    lists += [(each, each.this) for each in query.find(exp.All) if type(each.parent) is exp.NEQ]
    for test, rows in lists:
        if nulls := [each for each in test.expressions if isinstance(each, exp.Null)]:
            kept = [each.copy() for each in test.expressions if each not in nulls]
            message = "NOT IN is never true, because its list holds NULL."
            repair = setting(test, "expressions", kept)
            yield Suspicion("not_in_null", message, repair, unmeasured="warning")
        repairs, reason = [], None
        for scope in query.selects(rows) if rows else ():
            value = scope.outputs[0].meaning if len(scope.outputs) == 1 else None
            slot, why = query.slot(value), query.nulls(value)
            if not (why or (slot and not is_never_null(slot))):
                continue
            if not query.functions.aggregates(value):
                repairs.append(filtering(scope, "{0} IS NOT NULL", query.reference(value)))
                reason = reason or (None if scope.node.args.get("where") else why)
        if repairs:
            message = "NOT IN is never true once its list holds a null"
            message += f", and {reason}." if reason else "."
            certain: Severity | None = "warning" if reason else None
            yield Suspicion("not_in_null", message, together(*repairs), unmeasured=certain)


def _is_negated(test: exp.Expr) -> bool:
    return isinstance(holder(test), exp.Not) != bool(test.args.get("negate"))


def inequality_drops_nulls(query: Query) -> Iterator[Suspicion]:
    """`priority <> 'low'` leaves out the tickets without a priority."""
    tests: list[exp.Expr] = [*query.find(exp.NEQ), *query.find(exp.Not)]
    tests += [each for each in query.find(exp.Like, exp.ILike) if each.args.get("negate")]
    for test in tests:
        inner = test.this.unnest() if isinstance(test, exp.Not) else test
        if not isinstance(inner, _COMPARISONS):
            continue
        parts: list[exp.Expr] = (
            [inner] if isinstance(inner, exp.Column) else list(inner.iter_expressions())
        )
        values = [text for each in parts if (text := query.constant(each)) is not None]
        if any(map(is_placeholder, values)) or isinstance(holder(test), exp.Not):
            continue  # `<> ''` is a way to ask for a value
        for side in (each for each in parts if query.constant(each) is None):
            while call_name(side) in ("lower", "upper", "trim"):
                side = argument(side) or exp.null()
            origin = query.origin(side)
            if not origin or not origin.column.null_count or _tests_null(query, side):
                continue
            yield Suspicion(
                "inequality_drops_nulls",
                f"{query.text(test)} also leaves out nulls, and {query.nulls(side)}.",
                replacing(test, "({0} OR {1} IS NULL)", test, side),
                intended=_asks_for_a_value(query, origin)
                or (not values and len(parts) > 1 and not isinstance(parts[1], _AS_A_VALUE)),
            )


_COMPARISONS = (exp.NEQ, exp.EQ, exp.In, exp.Like, exp.ILike, exp.Between, exp.Column)
_AS_A_VALUE = (exp.Boolean, exp.Subquery)


def _asks_for_a_value(query: Query, origin: Origin) -> bool:
    """Also "of the claims that were decided", where no other condition stands for those words."""
    is_alone = sum(len(query.filters(each)) for each in query.scopes) <= 1
    is_narrowed = is_alone and query.question.says(cues.AMONG_THOSE)
    return is_narrowed or query.question.asks_for_a_value(origin.column.name)


def _is_null_for_zero(origin: Origin | None) -> bool:
    """A discount that is never 0, and often null."""
    column = origin.column if origin else None
    if not (column and column.null_count and is_numeric(column)):
        return False
    return bool(name_words(column.name) & EXTRAS) and not re.match(r"0\.?0*$", column.minimum or "")


def none_is_not_less(query: Query) -> Iterator[Suspicion]:
    """`discount < 10` leaves out the orders without a discount."""
    question = query.question
    is_asked = question.says(cues.WITH_NONE) or question.says(cues.OR_NONE)
    for test in query.find(*ORDERINGS):
        low, high = operands(test)[isinstance(test, exp.GT | exp.GTE)]
        origin = query.origin(low)
        if not (origin and origin.column.null_count and high.is_number):
            continue
        if (is_asked or _is_null_for_zero(origin)) and not _tests_null(query, low):
            yield Suspicion(
                "inequality_drops_nulls",
                f"{query.text(test)} leaves out those with none: {query.nulls(low)}.",
                replacing(low, "COALESCE({0}, 0)", low),
                intended=not is_asked,
            )


def open_end_dropped(query: Query) -> Iterator[Suspicion]:
    """`ended_on > today` for "still running" leaves out what has no end yet."""
    is_asked = query.question.says(f"{cues.STILL_THERE}|{cues.AT_A_TIME}")
    for test in query.find(*ORDERINGS):
        later = test.this if isinstance(test, exp.GT | exp.GTE) else test.expression
        origin = query.origin(later)
        if not (origin and origin.column.null_count and is_dated(origin.column)):
            continue
        is_end = not name_words(origin.column.name).isdisjoint(END | ENDED)
        # With a bound on the start too, the query asks what held at one moment.
        is_moment = any(
            habit.kind == "history"
            and habit.column is origin.column
            and len(query.mentions(binding, *habit.related)) > 1
            and len(query.mentions(binding, origin.column.name)) == 1
            for binding, _, habit in query.habits
        )
        if is_end and (is_asked or is_moment) and not _tests_null(query, later):
            yield Suspicion(
                "inequality_drops_nulls",
                f"{query.text(test)} leaves out what has no end yet: {query.nulls(later)}.",
                replacing(test, "({0} OR {1} IS NULL)", test, later),
                intended=query.question.touches(origin.column.name)
                and not (is_moment or query.question.says(cues.AT_A_TIME)),
            )


def _tests_null(query: Query, column: exp.Expr) -> bool:
    """Whether the query asks, anywhere, if that column is null."""
    origin = query.origin(column)
    tested = (query.origin(each.this) for each in query.find(exp.Is))
    return any(each and origin and each.column is origin.column for each in tested)


def equals_null(query: Query) -> Iterator[Suspicion]:
    def suspicion(test: exp.Expr, repair: Change) -> Suspicion:
        message = f"{query.text(test)} compares with NULL, which never matches. Use IS NULL."
        return Suspicion("equals_null", message, repair, unmeasured="warning")

    for test in query.find(exp.EQ, exp.NEQ):
        for value, other in ((test.this, test.expression), (test.expression, test.this)):
            if isinstance(other, exp.Null):
                template = "{0} IS NULL" if isinstance(test, exp.EQ) else "{0} IS NOT NULL"
                yield suspicion(test, replacing(test, template, value))
    for among in query.find(exp.In):
        if exp.null() in among.expressions and not _is_negated(among):
            yield suspicion(among, replacing(among, "({0} OR {1} IS NULL)", among, among.this))
    for case in query.find(exp.Case):
        tests = [each.this for each in case.args["ifs"]]
        if case.this and exp.null() in tests:
            forms = ("{0} IS NULL" if each == exp.null() else "{0} = {1}" for each in tests)
            whens = (replacing(t, form, case.this, t) for t, form in zip(tests, forms, strict=True))
            yield suspicion(case, together(*whens, setting(case, "this", None)))


def null_arithmetic(query: Query) -> Iterator[Suspicion]:
    """`price - discount` is null without a discount, so a sum of it loses the price too."""
    for operation in query.find(exp.Add, exp.Sub, exp.DPipe):
        outer = list(around(operation))
        filler = holder(operation)
        if filler and call_name(filler) in _FILL_NULLS and query.inputs(filler.expressions[-1]):
            continue  # coalesce(price - discount, price)
        is_text = isinstance(operation, exp.DPipe)
        whole = [operation, *(n for n in outer if isinstance(n, exp.Mul | type(operation)))][-1]
        inputs = query.origins(whole)
        is_sum = all(is_numeric(each.column) for each in inputs)
        if len(inputs) < 2 or not (is_text or is_sum):
            continue
        for side in (operation.this, operation.expression):
            if isinstance(side.unnest(), exp.Add | exp.Sub | exp.DPipe):
                continue
            if (reason := query.nulls(side)) and not _tests_null(query, side):
                # The gap between two readings is unknown, not large, where one is missing.
                is_gap = isinstance(operation, exp.Sub) and (
                    side is operation.this or any(call_name(each) == "abs" for each in outer)
                )
                yield Suspicion(
                    "null_arithmetic",
                    f"{query.text(operation)} is null wherever {query.text(side)} is: {reason}.",
                    replacing(side, "COALESCE({0}, {1})", side, "''" if is_text else "0"),
                    intended=is_gap or query.question.says(cues.KNOWN_ONLY),
                )


def nulls_sorted_first(query: Query) -> Iterator[Suspicion]:
    """`ORDER BY price LIMIT 1` gives a row without a price on engines that sort nulls first."""
    if re.search(r"\bNULLS\s+FIRST\b", query.parsed.sql, re.IGNORECASE):
        return
    for key in query.find(exp.Ordered):
        if picks_rows(key) and key.args.get("nulls_first") and (reason := query.nulls(key)):
            message = f"Nulls come first when sorting by {query.text(key.this)}, and {reason}."
            yield Suspicion("nulls_sorted_first", message, setting(key, "nulls_first", False))


def count_skips_nulls(query: Query) -> Iterator[Suspicion]:
    """`count(promo_code)` for "how many orders"."""
    for call in query.calls("count"):
        slot, origin = query.slot(argument(call)), query.origin(argument(call))
        if not (slot and origin and origin.column.null_count) or is_distinct(call):
            continue
        counts_all = any(isinstance(argument(each), exp.Star) for each in query.calls("count"))
        if counts_all or query.is_optional(slot.binding):
            continue
        question, scope = query.question, query.scope(call)
        is_asked = question.counts(origin.table.name) and not question.touches(origin.column.name)
        # count(deleted_at) is a fair way to say "were removed".
        is_alone = is_dated(origin.column) or not (scope and query.filters(scope))
        is_qualified = question.says(cues.HAVING) or (is_alone and question.says(cues.WERE_SO))
        if (is_asked and not is_qualified) or (scope and slot in query.keys(scope)):
            message = f"{query.text(call)} does not count nulls, and {query.nulls(slot)}."
            yield Suspicion("count_skips_nulls", message, replacing(call, "COUNT(*)"))


def average_skips_none(query: Query) -> Iterator[Suspicion]:
    """The average spend "including those who spent nothing" needs their 0, and they have null."""
    question = query.question
    for call in query.calls("avg"):
        value = argument(call)
        origin = query.origin(value)
        is_asked = question.says(cues.WITH_NONE)
        if value and (is_asked or _is_null_for_zero(origin)) and (reason := query.nulls(value)):
            each = [word for phrase in question.after("per|all") for word in phrase[:1]]
            is_per_row = origin is not None and share_a_word(each, words(origin.table.name))
            yield Suspicion(
                "average_skips_none",
                f"{query.text(call)} leaves out nulls, and {reason}.",
                replacing(value, "COALESCE({0}, 0)", value),
                intended=not (is_asked or (is_per_row and not question.says(cues.HAVING))),
            )
