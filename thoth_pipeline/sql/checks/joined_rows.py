"""What a SELECT's joins and filters say about its rows."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from itertools import product, takewhile

from sqlglot import exp

from thoth_pipeline.sql.checks.conditions import (
    behind,
    conditions,
    first_only,
    implied,
    is_never_null,
    null_column,
    sides,
)
from thoth_pipeline.sql.checks.dependencies import ROW, Grain, KnownGrains, Rule, rule
from thoth_pipeline.sql.checks.one_per_group import one_per_group
from thoth_pipeline.sql.checks.versions import one_version
from thoth_pipeline.sql.tracing.relations import Binding, Scope, Slot

MATCHED = "matched"
"""`(binding, MATCHED)`: its row is a real one, and not the NULLs that an outer join fills in."""
_ONE_MATCH = ("ASOF", "POSITIONAL")
_NEVER_TRUE_OF_NULL = (exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.In, exp.Between)


class JoinedRows:
    def __init__(self, scope: Scope, grains: KnownGrains) -> None:
        self.scope, self.grains, self.meanings = scope, grains, grains.meanings
        self.rules = [each for binding in scope.bindings for each in self._bound(binding)]
        self.if_matched: list[tuple[Binding, Rule]] = []
        """From an outer join's optional side to the side that it keeps."""
        for left, right in scope.equated:
            self._equate(left, {right}, right.binding.join)
            self._equate(right, {left}, right.binding.join)
        tests = list(conditions(scope))
        for condition, join in tests:
            for one, other in (pair for each in implied(condition) for pair in sides(each)):
                self._equate(one, self._read(other), join)
                self._equate(other, self._read(one), join)
            is_outer = join and join.side
            if not (is_outer and any(self._keeps(join, each) for each in self._read(condition))):
                self.rules += self._filtered(condition, join)
        for binding in scope.bindings:
            usable = (c for c, join in tests if not self._keeps(join, Slot(binding, 0)))
            self.rules += one_version(binding, usable, scope, self.meanings)

    def grain_within(self, fixed: Sequence[Hashable]) -> Grain:
        return self._grain(fixed) if fixed and self.if_matched else self._whole

    @cached_property
    def _whole(self) -> Grain:
        return self._grain(())

    def _grain(self, fixed: Sequence[Hashable]) -> Grain:
        """A column that is fixed may be fixed at NULL, for every row that found no match."""
        known = Grain(self.rules, {}).determined(fixed) if self.if_matched else set()
        doubted = [
            rule([*given, (binding, MATCHED)] if given <= known else given, then)
            for binding, (given, then) in self.if_matched
        ]
        return Grain([*self.rules, *doubted], {})

    def _read(self, node: exp.Expr) -> set[Slot]:
        return self.grains.read(node, self.scope)

    def _bound(self, binding: Binding) -> Iterator[Rule]:
        # The keys of a lateral subquery or an unnested array hold only beside one outer row.
        lateral = () if binding.relation.table else self._read(binding.node)
        beside = {(each.binding, ROW) for each in lateral if each.binding is not binding}
        yield rule([(binding, ROW)], beside)
        for given, then in self.grains.of(binding.relation).rules:
            yield rule([*beside, *product([binding], given)], product([binding], then))
        join = binding.join
        if join and (binding.filters_only or join.method in _ONE_MATCH or join.kind == "ANY"):
            before = self.scope.bindings[: self.scope.bindings.index(binding)]
            yield rule(((each, ROW) for each in before), [(binding, ROW)])

    def _equate(self, column: Slot | exp.Expr, given: set[Slot], join: exp.Join | None) -> None:
        """An outer join's ON does not filter the side that it keeps."""
        if not isinstance(slot := behind(column, self.meanings), Slot):
            return
        if not self._keeps(join, slot):
            self.rules.append(rule(given, [slot]))
        elif across := [s for s in given if self._is_left(join, s) != self._is_left(join, slot)]:
            optional = across[0].binding
            self.if_matched.append((optional, rule(given, [slot])))
            if not self._keeps(join, across[0]):
                self.rules.append(rule([(optional, MATCHED)], [(slot.binding, MATCHED)]))

    def _keeps(self, join: exp.Join | None, slot: Slot) -> bool:
        """Whether the column's rows stay where the join finds no match."""
        side = join.side if join else ""
        return bool(side) and side in ("FULL", "LEFT" if self._is_left(join, slot) else "RIGHT")

    def _is_left(self, join: exp.Join | None, slot: Slot) -> bool:
        before = takewhile(lambda each: each.join is not join, self.scope.bindings)
        return slot.binding in before

    def _filtered(self, condition: exp.Expr, join: exp.Join | None) -> Iterator[Rule]:
        if isinstance(first := first_only(condition, self.meanings), Slot):
            yield rule([], [first])
        if join and join.side:
            return
        if (slot := null_column(condition, self.meanings)) and self._unmatched(slot):
            yield rule([], [(slot.binding, ROW)])
        if isinstance(condition, _NEVER_TRUE_OF_NULL):
            compared = (
                behind(each, self.meanings) for each in (condition.this, condition.expression)
            )
            yield rule([], ((each.binding, MATCHED) for each in compared if isinstance(each, Slot)))
        yield from one_per_group(condition, self.grains.scopes, self.meanings)

    def _unmatched(self, slot: Slot) -> bool:
        """Whether the column is NULL only where its outer join found no row."""
        join = slot.binding.join
        compared = [each.given for optional, each in self.if_matched if optional is slot.binding]
        side = join.side if join else ""
        if is_never_null(slot):
            return bool(compared) or side in ("LEFT", "FULL")
        is_full = any(each.join and each.join.side == "FULL" for each in self.scope.bindings)
        return {slot} in compared and not is_full
