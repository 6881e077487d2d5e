"""Filters that keep one row of each group, such as an order's last payment."""

from collections.abc import Iterator, Mapping

from sqlglot import exp

from thoth_pipeline.sql.checks.conditions import Meanings, behind, conditions, conjuncts
from thoth_pipeline.sql.checks.dependencies import Rule, rule
from thoth_pipeline.sql.tracing.relations import Binding, Scope, Slot


def one_per_group(test: exp.Expr, scopes: Mapping[int, Scope], meanings: Meanings) -> list[Rule]:
    """What one condition of a WHERE says about the rows that it keeps."""
    if isinstance(test, exp.In) and (query := test.args.get("query")):
        inner, column = scopes.get(id(query.unnest())), behind(test.this, meanings)
        if inner and isinstance(column, Slot):
            return list(_among_extremes(column, inner, meanings))
    if isinstance(test, exp.Not) and isinstance(test.this, exp.Exists):
        inner = scopes.get(id(test.this.this.unnest()))
        if inner and len(inner.bindings) == 1:
            tests = [each for each, _ in conditions(inner)]
            return list(_unbeaten(inner.bindings[0], tests, meanings))
    if isinstance(test, exp.Is) and test.expression == exp.null() and not test.args.get("negate"):
        column = behind(test.this, meanings)
        join = column.binding.join if isinstance(column, Slot) else None
        if isinstance(column, Slot) and join and join.side == "LEFT":
            return list(_unbeaten(column.binding, list(conjuncts(join.args.get("on"))), meanings))
    return []


def _among_extremes(column: Slot, inner: Scope, meanings: Meanings) -> Iterator[Rule]:
    """`id IN (SELECT max(id) FROM payments GROUP BY order_id)`: order_id determines id."""
    extreme, group = behind(inner.outputs[0].meaning, meanings), inner.node.args.get("group")
    origin = column.value.origin
    if not isinstance(extreme, exp.Max | exp.Min) or not group or not origin:
        return
    picked, *keys = (behind(each, meanings) for each in (extreme.this, *group.expressions))
    if not _is_twin(picked, column) or origin.table.primary_key != (origin.column.name,):
        return
    own = [Slot(column.binding, each.position) for each in keys if isinstance(each, Slot)]
    if keys and len(own) == len(keys) and all(map(_is_twin, keys, own)):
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
        if len(own) != 1 or not _is_twin(pair[0], pair[1]):
            return
        (equal if isinstance(test, exp.EQ) else ranked).extend(own)
    if len(ranked) == 1:
        yield rule(equal, ranked)


def _is_twin(one: Slot | exp.Expr | None, other: Slot | exp.Expr | None) -> bool:
    """The same column of the same relation, under two aliases."""
    if not isinstance(one, Slot) or not isinstance(other, Slot):
        return False
    return one.binding.relation is other.binding.relation and one.position == other.position
