"""Filters that keep one row of each group, such as an order's last payment."""

from collections.abc import Iterator, Mapping

from sqlglot import exp

from thoth_pipeline.sql.checks.conditions import (
    Meanings,
    behind,
    conditions,
    is_twin,
    null_column,
)
from thoth_pipeline.sql.checks.dependencies import ROW, Rule, rule
from thoth_pipeline.sql.syntax.fragments import conjuncts
from thoth_pipeline.sql.tracing.relations import Binding, Scope, Slot


def one_per_group(test: exp.Expr, scopes: Mapping[int, Scope], meanings: Meanings) -> list[Rule]:
    """What one condition of a WHERE or an inner join says about the rows that it keeps."""
    if isinstance(test, exp.In) and (query := test.args.get("query")):
        inner, column = scopes.get(id(query.unnest())), behind(test.this, meanings)
        if inner and isinstance(column, Slot):
            return list(_among_extremes(column, inner, 0, meanings))
    if isinstance(test, exp.EQ):
        return list(_joined_to_extremes(test, meanings))
    if isinstance(test, exp.Not) and isinstance(test.this, exp.Exists):
        inner = scopes.get(id(test.this.this.unnest()))
        if inner and len(inner.bindings) == 1:
            tests = [each for each, _ in conditions(inner)]
            return list(_unbeaten(inner.bindings[0], tests, meanings))
    column = null_column(test, meanings)
    if column and (join := column.binding.join) and join.side == "LEFT":
        return list(_unbeaten(column.binding, list(conjuncts(join.args.get("on"))), meanings))
    return []


def _joined_to_extremes(test: exp.EQ, meanings: Meanings) -> Iterator[Rule]:
    """`JOIN (SELECT max(id) AS last FROM payments GROUP BY order_id) ON id = last`."""
    pair = [behind(each, meanings) for each in (test.this, test.expression)]
    for column, picked in (pair, pair[::-1]):
        inner = picked.binding.relation.scope if isinstance(picked, Slot) else None
        if inner and isinstance(column, Slot) and isinstance(picked, Slot):
            for each in _among_extremes(column, inner, picked.position, meanings):
                yield from (each, rule([picked], [(picked.binding, ROW)]))


def _among_extremes(column: Slot, inner: Scope, at: int, meanings: Meanings) -> Iterator[Rule]:
    """`id IN (SELECT max(id) FROM payments GROUP BY order_id)`: order_id determines id."""
    extreme = behind(inner.outputs[at].meaning, meanings) if at < len(inner.outputs) else None
    origin, group = column.value.origin, inner.node.args.get("group")
    if not isinstance(extreme, exp.Max | exp.Min) or not group or not origin:
        return
    picked, *keys = (behind(each, meanings) for each in (extreme.this, *group.expressions))
    if not is_twin(picked, column) or origin.table.primary_key != (origin.column.name,):
        return
    own = [Slot(column.binding, each.position) for each in keys if isinstance(each, Slot)]
    if keys and len(own) == len(keys) and all(map(is_twin, keys, own)):
        yield rule(own, [column])


def _unbeaten(rival: Binding, tests: list[exp.Expr], meanings: Meanings) -> Iterator[Rule]:
    """No rival with `q.order_id = p.order_id AND q.id > p.id`: p's order_id determines its id."""
    equal: list[Slot] = []
    ranked: list[Slot] = []
    for test in tests:
        if not isinstance(test, exp.EQ | exp.GT | exp.LT):
            return
        pair = [behind(each, meanings) for each in (test.this, test.expression)]
        own = [each for each in pair if isinstance(each, Slot) and each.binding is not rival]
        if len(own) != 1 or not is_twin(pair[0], pair[1]):
            return
        (equal if isinstance(test, exp.EQ) else ranked).extend(own)
    if len(ranked) == 1:
        yield rule(equal, ranked)
