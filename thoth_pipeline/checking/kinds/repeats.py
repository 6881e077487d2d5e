"""`fan_out`, measured: how often the joined rows repeat those that an aggregate reads."""

from collections.abc import Iterator
from functools import partial

from sqlglot import exp

from thoth_pipeline.checking.difference import figures
from thoth_pipeline.checking.query import AVERAGES, Query, argument, is_distinct
from thoth_pipeline.checking.repairs import (
    Change,
    filtering,
    removing,
    replacing,
    together,
    unjoining,
)
from thoth_pipeline.checking.suspicion import Count, Suspicion
from thoth_pipeline.probe.outcome import Outcome
from thoth_pipeline.sql.checks.dependencies import ROW
from thoth_pipeline.sql.checks.fan_out import FanOut
from thoth_pipeline.sql.checks.keys import table_keys
from thoth_pipeline.sql.syntax.fragments import call_name, conjuncts
from thoth_pipeline.sql.syntax.functions import window_of
from thoth_pipeline.sql.tracing.relations import Binding, Slot
from thoth_pipeline.text import question_cues as cues
from thoth_pipeline.text.words import words


def fan_out(query: Query) -> Iterator[Suspicion]:
    for each in query.doubts.fan_outs:
        repair = as_exists(query, each) or _counting_once(query, each)
        keys = None if repair else _keys(query, each)
        count = Count(partial(_counting, query, each, keys), _verdict) if keys else None
        is_meant = each.severity == "note" or _is_per_joined_row(query, each)
        yield Suspicion(
            "fan_out", each.message, repair, count=count, intended=is_meant, unmeasured="warning"
        )


def _is_per_joined_row(query: Query, found: FanOut) -> bool:
    """ "The average size of the store, over all orders" counts a store once for each order."""
    table, phrases = found.repeating.relation.table, query.question.after(cues.WEIGHTED_BY)
    if table and call_name(found.call) == "count":  # count(region) for "orders per region"
        is_group = query.slot(argument(found.call)) in query.keys(found.scope)
        return is_group and query.question.counts(table.name) and query.is_grain(found.repeating)
    if not table or call_name(found.call) not in AVERAGES:
        return False
    return any(cues.share_a_word(each[:1], words(table.name)[-1:]) for each in phrases)


def _keys(query: Query, found: FanOut) -> list[str] | None:
    """SQL for the columns that tell apart the rows which should count once."""
    owners = [each for each in found.scope.bindings if (each, ROW) in found.rows]
    own = set(found.scope.bindings)
    is_correlated = any(
        (slot := query.slot(each)) and slot.binding not in own
        for test in query.filters(found.scope)
        for each in test.walk(prune=lambda node: isinstance(node, exp.Query))
    )
    if is_correlated or window_of(found.call):
        return None
    if not owners or len(owners) < len(found.rows):
        return _handed_on_key(query, found)
    keys = [_key(query, each) for each in owners]
    return [query.reference(slot) for key in keys for slot in key] if all(keys) else None


def _handed_on_key(query: Query, found: FanOut) -> list[str] | None:
    """Where the join is inside a CTE, its column that names those rows, such as the order's id."""
    joined = query.grains.joined(found.scope)
    theirs = joined.determined(found.rows)
    slots = (Slot(b, at) for b in found.scope.bindings for at in range(len(b.relation.fields)))
    keys = (each for each in slots if each in theirs and found.rows <= joined.determined([each]))
    return next(([query.reference(each)] for each in keys), None) if found.rows else None


def _key(query: Query, binding: Binding) -> list[Slot]:
    names = [each.name for each in binding.relation.fields]
    if table := binding.relation.table:
        filled = {each.name for each in table.columns if not each.null_count}
        key = next((key for key in table_keys(table) if filled.issuperset(key)), ())
        return [Slot(binding, names.index(name)) for name in key]
    grain, columns = query.grains.of(binding.relation), list(range(len(names)))
    candidates = [*([at] for at in columns), columns]
    return [
        Slot(binding, at) for at in next((c for c in candidates if ROW in grain.determined(c)), [])
    ]


def _counting(query: Query, found: FanOut, keys: list[str]) -> str:
    select = found.scope.node
    groups = [each for each in query.keys(found.scope) if query.read(each, found.scope)]
    each_row = exp.select("COUNT(*) AS times")
    totals = ["SUM(times)", "COUNT(*)"]
    if amount := _amount(query, found):
        each_row = each_row.select(exp.var(f"MAX({query.sql(amount)}) AS amount"))
        totals += ["SUM(amount)", "SUM(amount * times)"]
    for name in ("from_", "where"):
        each_row.set(name, select.args[name].copy() if select.args.get(name) else None)
    each_row.set("joins", [each.copy() for each in select.args.get("joins") or ()])
    each_row = each_row.where(exp.var(f"{keys[0]} IS NOT NULL"))
    listed = dict.fromkeys([*keys, *map(query.reference, groups)])
    each_row.set("group", exp.Group(expressions=list(map(exp.var, listed))))
    whole = exp.select(*totals).from_(each_row.subquery("each_row"))
    holders = [select, *_ancestors(select)]
    if clauses := [each.args["with_"] for each in reversed(holders) if each.args.get("with_")]:
        whole.set("with_", clauses[0].copy())
        for clause in clauses[1:]:
            for cte in clause.expressions:
                whole.args["with_"].append("expressions", cte.copy())
    return query.sql(whole)


def _amount(query: Query, found: FanOut) -> exp.Expr | None:
    """What a sum adds up, if the right total is that of each row taken once, in its one group."""
    call, scope = found.call, found.scope
    if call_name(call) != "sum" or is_distinct(call) or isinstance(call.parent, exp.Filter):
        return None
    known = query.grains.joined(scope).determined(found.rows)
    read = (slot for part in (call, *query.keys(scope)) for slot in query.read(part, scope))
    return argument(call) if all(each in known for each in read) else None


def _ancestors(node: exp.Expr) -> Iterator[exp.Expr]:
    while node.parent:
        node = node.parent
        yield node


def _verdict(result: Outcome) -> str | None:
    row = result.rows[0]
    taken, rows = (int(each or 0) for each in row[:2])
    if taken <= rows:
        return None
    counts = f"It takes in {taken:,} rows where there are {rows:,}."
    if len(row) == 2 or result.is_hidden(row, 2) or result.is_hidden(row, 3) or row[2] == row[3]:
        return counts
    return "{} Taken once each, they add up to {}, not {}.".format(counts, *figures(*row[2:]))


def _counting_once(query: Query, found: FanOut) -> Change | None:
    """`count(DISTINCT s.id)`, where the column that is counted tells its table's rows apart."""
    slot = query.slot(value := argument(found.call))
    if call_name(found.call) != "count" or window_of(found.call) or not (value and slot):
        return None
    is_key = slot.binding.relation.table and _key(query, slot.binding) == [slot]
    return replacing(value, "DISTINCT {0}", value) if is_key else None


def as_exists(query: Query, found: FanOut) -> Change | None:
    """Where the table that repeats rows is joined only to choose them."""
    scope, binding, join = found.scope, found.repeating, found.repeating.join
    if not join or join.side or join.kind not in ("", "INNER") or not join.args.get("on"):
        return None
    where = conjuncts(scope.node.args.get("where"))
    tests = [t for t in where if any(each.binding is binding for each in query.read(t, scope))]
    allowed = {id(each) for part in (join, *tests) for each in part.walk()}
    for column in query.find(exp.Column):
        if (slot := query.slot(column)) and slot.binding is binding and id(column) not in allowed:
            return None
    if any(
        isinstance(each, exp.Star) for call in query.aggregates_of(scope) for each in call.walk()
    ):
        return None

    parts = [*conjuncts(join.args["on"]), *tests]
    condition = " AND ".join(
        f"({query.sql(t)})" if type(t) is exp.Or else query.sql(t) for t in parts
    )
    exists = filtering(scope, "EXISTS (SELECT 1 FROM {0} WHERE {1})", join.this, condition)
    return together(unjoining(join), *map(removing, tests), exists)
