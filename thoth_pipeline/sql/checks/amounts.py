"""Whose value an amount is: an order's, an item's, or that of the two together."""

from collections.abc import Hashable, Iterator

from sqlglot import exp

from thoth_pipeline.sql.checks.conditions import (
    Meanings,
    behind,
    conditions,
    is_never_null,
    sides,
)
from thoth_pipeline.sql.checks.dependencies import ROW, KnownGrains, Variables
from thoth_pipeline.sql.syntax.functions import (
    branches,
    function_name,
    window_keys,
)
from thoth_pipeline.sql.tracing.relations import Scope, Slot

_KEEP_AMOUNTS = ("round", "coalesce", "ifnull", "isnull", "nvl", "nullif", "zeroifnull")
Part = Slot | exp.Expr | None


class Amounts:
    """The expressions of one SELECT."""

    def __init__(self, scope: Scope, grains: KnownGrains) -> None:
        self.scope, self.grains, self.meanings = scope, grains, grains.meanings

    def terms(self, node: Part, split: bool = True) -> list[Variables]:
        """For each term of a sum, the rows that it is a value of.

        `quantity * price` is a value of an item and its product together. A CASE's conditions
        only choose among its values.
        """
        found: list[Variables] = []
        stack, seen = [node], set()
        while stack:
            each = behind(stack.pop(), self.meanings)
            if isinstance(each, Slot) and each.binding in self.scope.bindings:
                owners = self.grains.of(each.binding.relation).owners.get(each.position, [{ROW}])
                found += [frozenset((each.binding, v) for v in term) for term in owners]
            elif isinstance(each, exp.Expr) and id(each) not in seen:
                seen.add(id(each))
                found += self._operands(each, stack, split)
        return found if split else _together(found)

    def _operands(self, node: exp.Expr, stack: list[Part], split: bool) -> list[Variables]:
        if choices := branches(node):
            stack += [value for _, value in choices]
        elif split and (scaled := self._scaled(node)):
            stack.append(scaled)
        elif isinstance(node, exp.Order):
            stack.append(node.this)
        elif isinstance(node, exp.Window):
            return [self._window_rows(node)]
        elif isinstance(node, exp.Query):
            return _together([term for slot in self._read(node) for term in self.terms(slot)])
        elif not split or isinstance(node, exp.Distinct) or self._adds_amounts(node):
            stack += node.iter_expressions()
            return self._shared_among(node) if isinstance(node, exp.Div) else []
        else:
            return self.terms(node, split=False)
        return []

    def _read(self, node: Part) -> set[Slot]:
        return self.grains.read(node, self.scope)

    def _every_row(self) -> Variables:
        return frozenset((each, ROW) for each in self.scope.bindings)

    def _window_rows(self, window: exp.Window) -> Variables:
        """`sum(x) OVER (PARTITION BY order_id)` is a value of the order, on each of its rows."""
        partition, order = window_keys(window)
        keys = [behind(each, self.meanings) for each in partition]
        is_total = self.grains.functions.merges_rows(window.this) and not order
        is_joined = len(self.scope.bindings) > 1
        if is_total and is_joined and keys and all(isinstance(each, Slot) for each in keys):
            return frozenset(keys)
        return self._every_row()

    def _scaled(self, node: exp.Expr) -> exp.Expr | None:
        """The amount in `round(x, 2)`, `coalesce(x, 0)`, `x * 1.2` or `x * (kind = 'a')`."""
        rounds = isinstance(node, exp.Anonymous) and function_name(node) in _KEEP_AMOUNTS
        if not rounds and not isinstance(node, exp.Mul | exp.Div | exp.Neg):
            return None
        amounts = [
            each
            for each in node.iter_expressions()
            if not isinstance(each.unnest(), exp.Predicate | exp.Connector) and self._read(each)
        ]
        is_divisor = isinstance(node, exp.Div) and amounts and amounts[0] is node.expression
        return amounts[0] if len(amounts) == 1 and not is_divisor else None

    def _adds_amounts(self, node: exp.Expr) -> bool:
        """As against the difference of two dates, which is a value of the pair."""
        if not isinstance(node, exp.Add | exp.Sub):
            return False
        origins = (each.value.origin for each in self._read(node.expression))
        return all(each is None or each.column.dimension_type == "number" for each in origins)

    def _shared_among(self, division: exp.Div) -> list[Variables]:
        """`total / n` is a value of each of an order's n items, if n is a value of the order."""
        if not (counted := self._counted(division.expression)):
            return []
        whole, count = (self.terms(each, False) for each in (division.this, division.expression))
        known = self.grains.joined(self.scope).determined(frozenset().union(*whole))
        return [counted] if not whole or all(each <= known for each in count) else []

    def _counted(self, divisor: Part) -> Variables:
        """The rows that a divisor counts."""
        node = behind(divisor, self.meanings)
        if isinstance(node, exp.Window):
            return self._every_row() if _counts_rows(node.this, self.meanings) else frozenset()
        if isinstance(node, exp.Query):
            inner = self.grains.scopes.get(id(node.unnest()))
            return self._correlated(inner) if inner else frozenset()
        if isinstance(node, exp.Expr):
            return self._counted(self._scaled(node))
        if not node or node.binding not in self.scope.bindings:
            return frozenset()
        inner = node.binding.relation.scope
        if not inner or node.position >= len(inner.outputs):
            return frozenset()
        meaning = inner.outputs[node.position].meaning
        if (group := inner.node.args.get("group")) and not inner.node.args.get("where"):
            keys = list(self._group_keys(group, node, inner))
            if _counts_rows(meaning, self.meanings):
                return self._same_rows(inner, keys)
        below = Amounts(inner, self.grains)._counted(meaning)
        return frozenset((node.binding, each) for each in below)

    def _group_keys(
        self, group: exp.Expr, count: Slot, inner: Scope
    ) -> Iterator[tuple[Part, Part]]:
        made = [behind(each.meaning, self.meanings) for each in inner.outputs]
        listed = [behind(each, self.meanings) for each in group.iter_expressions()]
        for key in listed or [each for each in made if isinstance(each, Slot)]:  # GROUP BY ALL
            yield key, Slot(count.binding, made.index(key)) if key in made else None

    def _correlated(self, inner: Scope) -> Variables:
        """`(SELECT count(*) FROM items x WHERE x.order_id = o.order_id)`."""
        keys: list[tuple[Part, Part]] = []
        for condition, _ in conditions(inner):
            for pair in sides(condition) or [(condition, condition)]:
                one, other = (behind(each, self.meanings) for each in pair)
                keys.append((other, one) if self._read(one) else (one, other))
        counts = _counts_rows(inner.outputs[0].meaning, self.meanings)
        return self._same_rows(inner, keys) if counts else frozenset()

    def _same_rows(self, counting: Scope, keys: list[tuple[Part, Part]]) -> Variables:
        """The rows here that `counting` counts, if they are tied by the same keys.

        Each key is a column of the counted table, with the column here that it equals.
        """
        pairs = [(one, own) for one, own in keys if isinstance(one, Slot) and isinstance(own, Slot)]
        if len(counting.bindings) != 1 or not pairs or len(pairs) < len(keys):
            return frozenset()
        joined = self.grains.joined(self.scope)
        for binding in self.scope.bindings:
            twins: set[Hashable] = {Slot(binding, one.position) for one, _ in pairs}
            ours: set[Hashable] = {own for _, own in pairs}
            is_same = binding.relation is counting.bindings[0].relation
            if is_same and twins <= joined.determined(ours) and ours <= joined.determined(twins):
                return frozenset([(binding, ROW)])
        return frozenset()


def _counts_rows(part: Part, meanings: Meanings) -> bool:
    """`count(*)`, or the count of a column that is never NULL."""
    node = behind(part, meanings)
    if not isinstance(node, exp.Count):
        return False
    counted = behind(node.this, meanings)
    if isinstance(counted, Slot):
        return is_never_null(counted)
    return counted is None or isinstance(counted, exp.Star | exp.Literal)


def _together(terms: list[Variables]) -> list[Variables]:
    return [frozenset().union(*terms)] if terms else []
