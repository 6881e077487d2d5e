"""Outer joins that are undone, or whose rows without a match are counted."""

from collections.abc import Iterator

from sqlglot import exp

from thoth_pipeline.checking.query import Query, argument, is_distinct
from thoth_pipeline.checking.repairs import (
    Change,
    joining_on,
    narrowing,
    removing,
    replacing,
    selecting,
    setting,
    together,
)
from thoth_pipeline.checking.suspicion import Suspicion
from thoth_pipeline.sql.checks.conditions import conditions, null_column
from thoth_pipeline.sql.syntax.fragments import call_name, conjuncts
from thoth_pipeline.sql.syntax.functions import window_of
from thoth_pipeline.sql.tracing.relations import Binding, Scope, Slot
from thoth_pipeline.text import question_cues as cues


def outer_join_undone(query: Query) -> Iterator[Suspicion]:
    """`LEFT JOIN orders o ... WHERE o.year = 2024` drops the stores without orders after all."""
    for scope in query.scopes:
        for binding, join in _optional(scope):
            yield from _undone(query, scope, binding, join)
    for scope in query.scopes if any(each.side for each in query.find(exp.Join)) else ():
        yield from _undone_above(query, scope)


def _undone(query: Query, scope: Scope, binding: Binding, join: exp.Join) -> Iterator[Suspicion]:
    keys = (slot for key in query.keys(scope) for slot in query.read(key, scope))
    keeps_groups = any(each.binding is not binding for each in keys)
    # `o.year = 2024 OR o.year IS NULL` still drops a store whose orders are all of 2023.
    has_several = keeps_groups and not query.has_one(scope, _kept(scope), binding)
    undoing = [
        (test, owner)
        for test, owner in conditions(scope)
        if not (owner and (owner.side or (owner.index or 0) < (join.index or 0)))
        and any(each.binding is binding for each in query.read(test, scope))
        and (not _handles_null(test) or (has_several and _is_lenient(query, scope, test)))
    ]
    tests = [test for test, owner in undoing if not owner]
    if not undoing or (tests and _is_filter(query, scope, binding)):
        return
    repairs = [setting(owner, "side", "LEFT") for _, owner in undoing if owner]
    repairs += [setting(owner, "kind", None) for _, owner in undoing if owner]
    for test in tests:
        moved = ("({0})" if isinstance(test, exp.Or) else "{0}", test)
        if join.args.get("on"):
            repairs += [removing(test), joining_on(join, *moved)]
        else:
            repairs += [removing(test), narrowing(query, binding, *moved)]
    question = query.question
    is_meant = question.says(cues.WITH_SOME) or not (keeps_groups or question.says(cues.EVERYTHING))
    yield Suspicion(
        "outer_join_undone",
        f"{query.text(undoing[0][0])} drops the rows that have no match in {binding.label}, "
        f"which the {join.side} JOIN was to keep.",
        together(*repairs),
        intended=is_meant and not question.says(cues.WITH_NONE),
    )


def _is_lenient(query: Query, scope: Scope, test: exp.Expr) -> bool:
    """Whether it is a condition on one table, with an OR for the rows that found no match."""
    is_of_one = len({each.binding for each in query.read(test, scope)}) == 1
    return isinstance(test, exp.Or) and is_of_one and not all(map(_handles_null, test.flatten()))


def _optional(scope: Scope) -> Iterator[tuple[Binding, exp.Join]]:
    """The tables that may have no match, each with the join that allows it."""
    for at, each in enumerate(scope.bindings):
        if each.join and not each.filters_only:
            sides = {"LEFT": [each], "RIGHT": scope.bindings[:at]}
            yield from ((binding, each.join) for binding in sides.get(each.join.side, ()))


def _kept(scope: Scope) -> Binding:
    """The table whose rows the outer joins keep."""
    right = [each for each in scope.bindings if each.join and each.join.side == "RIGHT"]
    return right[-1] if right else scope.bindings[0]


def _handles_null(test: exp.Expr) -> bool:
    return any(
        (isinstance(each, exp.Is) and isinstance(each.expression, exp.Null))
        or isinstance(each, exp.NullSafeEQ | exp.NullSafeNEQ | exp.Exists | exp.Case)
        or call_name(each) in ("coalesce", "ifnull", "isnull", "nvl")
        for each in test.walk(prune=lambda node: isinstance(node, exp.Query))
    )


def _is_filter(query: Query, scope: Scope, binding: Binding) -> bool:
    """Filtering orders by their customer's country means to drop the other orders.

    Moved into the join, that condition would filter nothing: the repair would be the wrong number.
    """
    shown = (each for output in scope.node.expressions for each in query.read(output, scope))
    is_shown = any(each.binding is binding for each in shown)
    if binding.relation.table is not None and query.has_one(scope, _kept(scope), binding):
        return not (is_shown and query.question.says(cues.WITH_NONE))
    return not (is_shown or query.aggregates_of(scope))


def _undone_above(query: Query, scope: Scope) -> Iterator[Suspicion]:
    """The same, where the LEFT JOIN is in a CTE and the filter comes after it."""
    for test in conjuncts(scope.node.args.get("where")):
        read = query.read(test, scope)
        if len(read) != 1 or _handles_null(test) or test.find(exp.Query):
            continue
        if query.is_optional(next(iter(read)).binding):
            continue
        base = query.definition(next(iter(read)))
        if isinstance(base, Slot) and query.is_optional(base.binding):
            moved = _with_column(query, test, query.reference(base))
            yield Suspicion(
                "outer_join_undone",
                f"{query.text(test)} drops the rows that have no match in {base.binding.label}, "
                "which the LEFT JOIN was to keep.",
                together(removing(test), narrowing(query, base.binding, "({0})", moved)),
                intended=not query.question.says(cues.WITH_NONE),
            )


def _with_column(query: Query, test: exp.Expr, column: str) -> str:
    """A condition on one column, written for the SELECT where that goes by another name."""
    return query.sql(test.transform(lambda n: exp.var(column) if type(n) is exp.Column else n))


def count_over_outer_join(query: Query) -> Iterator[Suspicion]:
    """`count(*)` is 1, not 0, for a customer whose LEFT JOIN found no order."""
    for call in query.calls("count", "sum"):
        scope, counted = query.scope(call), argument(call)
        counts_rows = query.constant(counted) == "1" or isinstance(counted, exp.Star | None)
        if not scope or is_distinct(call) or (window_of(call) and query.keys(scope)):
            continue
        for inner, binding, join in _optional_below(query, scope):
            own = query.definition(counted) if call_name(call) == "count" else None
            is_kept_key = isinstance(own, Slot) and own.binding is _kept(inner)
            ties = (pairs for (b, _), pairs in query.ties(inner).items() if b is binding)
            key = next((pairs[0][0] for pairs in ties), None)
            if not key or not (counts_rows or is_kept_key) or _asks_for_null(query, binding):
                continue
            table = binding.relation.table
            is_asked = table is not None and query.question.counts(table.name)
            if query.has_one(inner, _kept(inner), binding) and not is_asked:
                continue
            if repair := _counting(query, call, scope, key):
                message = (
                    f"{query.text(call)} also counts the rows for which the {join.side} JOIN "
                    f"found nothing in {binding.label}."
                )
                yield Suspicion("count_over_outer_join", message, repair)
                break


def _optional_below(query: Query, scope: Scope) -> Iterator[tuple[Scope, Binding, exp.Join]]:
    """The outer joins whose rows reach a SELECT one by one, the last first."""
    for binding, join in reversed(list(_optional(scope))):
        yield scope, binding, join
    for binding in scope.bindings[:1]:
        if (inner := binding.relation.scope) and query.grains.groups(inner) is None:
            yield from () if inner.node.args.get("distinct") else _optional_below(query, inner)


def _asks_for_null(query: Query, binding: Binding) -> bool:
    """As an anti-join does, whose rows are exactly those without a match."""
    tests = (test for each in query.find(exp.Where) for test in conjuncts(each))
    columns = (query.definition(null_column(each, query.meanings)) for each in tests)
    return any(isinstance(each, Slot) and each.binding is binding for each in columns)


def _counting(query: Query, call: exp.Expr, scope: Scope, key: Slot) -> Change | None:
    if key.binding in scope.bindings:
        return replacing(call, "COUNT({0})", query.reference(key))
    if not (inner := scope.bindings[0].relation.scope) or key.binding not in inner.bindings:
        return None
    added = selecting(inner, "{0} AS matched_key", query.reference(key))
    return together(added, replacing(call, "COUNT(matched_key)"))
