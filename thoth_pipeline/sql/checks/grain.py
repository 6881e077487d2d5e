"""The grain of each relation in a query, from keys, join conditions, grouping and limits."""

from collections.abc import Hashable, Iterable, Iterator

from sqlglot import exp

from thoth_pipeline.model.details import TableDetails
from thoth_pipeline.sql.checks.conditions import (
    Meanings,
    behind,
    conditions,
    conjuncts,
    sides,
    slots,
)
from thoth_pipeline.sql.checks.dependencies import NOWHERE, ROW, Grain, Rule, Variables, rule
from thoth_pipeline.sql.checks.one_per_group import one_per_group
from thoth_pipeline.sql.lineage import Lineage
from thoth_pipeline.sql.syntax.functions import Builtins, branches, function_name, window_keys
from thoth_pipeline.sql.tracing.relations import Binding, Origin, Relation, Scope, Slot

_ONE_MATCH = ("ASOF", "POSITIONAL")
_KEEP_AMOUNTS = ("round", "coalesce", "ifnull", "isnull", "nvl", "zeroifnull")
_MAX_RULES = 5_000
_MAX_DEPTH = 8


class Grains:
    def __init__(self, lineage: Lineage, functions: Builtins) -> None:
        self.meanings, self.functions = lineage.meanings, functions
        self._scopes = {id(scope.node): scope for scope in lineage.scopes}
        self._relations: dict[Relation, Grain] = {}
        self._joined: dict[Scope, Grain] = {}

    def of(self, relation: Relation) -> Grain:
        if relation not in self._relations:
            self._relations[relation] = self._grain(relation)
        return self._relations[relation]

    def _grain(self, relation: Relation) -> Grain:
        columns = range(len(relation.fields))
        rules = [rule([ROW], columns), *(rule(key, [ROW]) for key in relation.keys)]
        if relation.scope:
            grain = self._selected(relation.scope, rules)
            large = grain.depth > _MAX_DEPTH or len(grain.rules) > _MAX_RULES
            return grain.summary(columns) if large else grain
        if relation.table:
            rules += [rule(key, [ROW]) for key in _keys(relation.table)]
        elif relation.rows == "distinct":
            rules.append(rule(columns, [ROW]))
        elif relation.rows == "series":
            rules += [rule([at], [ROW]) for at in columns]
        arms = (self.of(arm).repeated() for arm in relation.arms)
        return Grain(rules, {at: terms for arm in arms for at, terms in arm.items()})

    def joined(self, scope: Scope) -> Grain:
        """The rows that FROM and WHERE give."""
        if scope not in self._joined:
            rules = [each for binding in scope.bindings for each in self._bound(binding, scope)]
            for left, right in scope.equated:
                rules += [rule([left], [right]), rule([right], [left])]
            for condition, join in conditions(scope):
                rules += self._implied(condition, join, scope)
                rules += () if join else one_per_group(condition, self._scopes, self.meanings)
            self._joined[scope] = Grain(rules, {})
        return self._joined[scope]

    def _bound(self, binding: Binding, scope: Scope) -> Iterator[Rule]:
        # The keys of a lateral subquery or an unnested array hold only beside one outer row.
        beside: set[Hashable] = set()
        if not binding.relation.table:
            lateral = self.read(binding.node, scope)
            beside = {(s.binding, ROW) for s in lateral if s.binding is not binding}
        yield rule([(binding, ROW)], beside)
        for given, then in self.of(binding.relation).rules:
            yield rule(beside | {(binding, v) for v in given}, ((binding, v) for v in then))
        join = binding.join
        if join and (binding.filters_only or join.method in _ONE_MATCH or join.kind == "ANY"):
            before = scope.bindings[: scope.bindings.index(binding)]
            yield rule(((each, ROW) for each in before), [(binding, ROW)])

    def _implied(self, condition: exp.Expr, join: exp.Join | None, scope: Scope) -> Iterator[Rule]:
        for one, other in sides(condition):
            for column, value in ((one, other), (other, one)):
                slot, given = behind(column, self.meanings), self.read(value, scope)
                # A constant in an outer join's ON does not filter the side that is kept.
                if isinstance(slot, Slot) and (given or not join or not _keeps(join, slot)):
                    yield rule(given, [slot])
        if (first := _first_only(condition, self.meanings)) and isinstance(first, Slot):
            yield rule([], [first])
        if isinstance(condition, exp.Is) and isinstance(condition.expression, exp.Null):
            slot = behind(condition.this, self.meanings)
            if isinstance(slot, Slot) and not condition.args.get("negate"):
                yield rule([], [(slot.binding, ROW) if self._unmatched(slot, scope) else slot])

    def _unmatched(self, slot: Slot, scope: Scope) -> bool:
        """Whether the column is NULL only where its outer join found no row."""
        join, origin = slot.binding.join, slot.value.origin
        if not join or not join.side:
            return False
        compared = [
            side for each in conjuncts(join.args.get("on")) for pair in sides(each) for side in pair
        ]
        return (
            bool(origin and (origin.column.primary_key or not origin.column.nullable))
            or any(behind(each, self.meanings) == slot for each in compared)
            or any(slot in pair for pair in scope.equated)
        )

    def _selected(self, scope: Scope, rules: list[Rule]) -> Grain:
        below = self.joined(scope)
        rules = [*rules, *below.rules, *(rule(key, [ROW]) for key in self._row_keys(scope))]
        groups, distinct = self.groups(scope), scope.node.args.get("distinct")
        if not distinct:
            parts = [(each, ROW) for each in scope.bindings] if groups is None else groups
            rules.append(rule([ROW], parts))
        for condition in conjuncts(scope.node.args.get("qualify")):
            if isinstance(window := _first_only(condition, self.meanings), exp.Window):
                rules += [rule([], [window]), *self._numbered(window, window, scope)]
        owners = {}
        for at, (_, meaning) in enumerate(scope.outputs):
            target = behind(meaning, self.meanings)
            if isinstance(target, Slot):
                rules += [rule([at], [target]), rule([target], [at])]
            elif isinstance(target, exp.Window):
                rules += self._numbered(at, target, scope)
            elif target and not self.functions.aggregates(target) and not target.find(exp.Window):
                rules.append(rule(self.read(target, scope), [at]))
            owners[at] = self.terms(meaning, scope) if meaning else []
        if distinct or groups is not None:
            # a value stays its table's only if the merged row still tells which row
            kept = Grain(rules, {}).determined([ROW])
            owners = {at: [t for t in terms if t <= kept] for at, terms in owners.items()}
            if groups is None:
                owners |= {at: [NOWHERE] for at in self._merged_amounts(scope) if not owners[at]}
        depth = 1 + max((self.of(each.relation).depth for each in scope.bindings), default=0)
        return Grain(rules, {at: terms for at, terms in owners.items() if terms}, depth)

    def _merged_amounts(self, scope: Scope) -> Iterator[int]:
        """The amounts that a join repeats. DISTINCT without their key also merges equal ones."""
        rows = {(each, ROW) for each in scope.bindings}
        for at, (field, meaning) in enumerate(scope.outputs):
            origin, slot = field.value.origin, behind(meaning, self.meanings)
            if origin and _is_amount(origin) and isinstance(slot, Slot):
                terms = self.terms(slot, scope)
                if not all(rows <= self.joined(scope).determined(term) for term in terms):
                    yield at

    def _numbered(self, at: Hashable, window: exp.Window, scope: Scope) -> Iterator[Rule]:
        """What the value of a window says about its row."""
        name, (_, order) = window.this.name.lower(), window_keys(window)
        partition = self._partition(window, scope)
        if name == "row_number":
            yield rule([at, *partition], [ROW])
        elif name in ("rank", "dense_rank"):
            yield rule([at, *partition], self._keys_of(order, scope))
        elif not order:
            yield rule(partition, [at])

    def _row_keys(self, scope: Scope) -> Iterator[Iterable[Hashable]]:
        node, groups = scope.node, self.groups(scope)
        yield [(each, ROW) for each in scope.bindings] if groups is None else groups
        if distinct := node.args.get("distinct"):
            on = distinct.args.get("on")
            yield self._keys_of(on.expressions, scope) if on else range(len(scope.outputs))
        if limit := node.args.get("limit"):
            count = limit.args.get("expression") or limit.args.get("count")
            options = limit.args.get("limit_options")
            more = options and (options.args.get("percent") or options.args.get("with_ties"))
            if (count is None or count.name == "1") and not more:
                yield self._keys_of(limit.expressions, scope)  # ClickHouse's LIMIT 1 BY

    def groups(self, scope: Scope) -> list[Hashable] | None:
        """What a SELECT groups by, or None if it does not aggregate."""
        group = scope.node.args.get("group")
        made = [each.meaning for each in scope.outputs]
        if not group:
            return [] if any(map(self.functions.aggregates, made)) else None
        if group.args.get("all"):
            return [at for at, each in enumerate(made) if not self.functions.aggregates(each)]
        if group.find(exp.Rollup, exp.Cube, exp.GroupingSets):
            return [ROW]  # subtotals repeat every key
        return self._keys_of(group.expressions, scope)

    def _keys_of(self, keys: list[exp.Expr], scope: Scope) -> list[Hashable]:
        """Each key as the position of the output that repeats it, or else as itself."""
        made = [behind(each.meaning, self.meanings) for each in scope.outputs]
        targets = (behind(each, self.meanings) for each in keys)
        return [made.index(each) if each in made else each for each in targets]

    def _partition(self, window: exp.Window, scope: Scope) -> set[Slot]:
        return {slot for each in window_keys(window)[0] for slot in self.read(each, scope)}

    def read(self, node: Slot | exp.Expr, scope: Scope) -> set[Slot]:
        return slots(node, scope, self.meanings)

    def terms(self, node: Slot | exp.Expr, scope: Scope, split: bool = True) -> list[Variables]:
        """For each term of a sum, the rows that it is a value of.

        `quantity * price` is a value of an item and its product together. A CASE's conditions
        only choose among its values.
        """
        found: list[Variables] = []
        stack: list[Slot | exp.Expr | None] = [node]
        seen = set()
        while stack:
            each = behind(stack.pop(), self.meanings)
            if isinstance(each, Slot) and each.binding in scope.bindings:
                owners = self.of(each.binding.relation).owners.get(each.position, [{ROW}])
                found += [frozenset((each.binding, v) for v in term) for term in owners]
            elif isinstance(each, exp.Expr) and id(each) not in seen:
                seen.add(id(each))
                found += self._operands(each, scope, stack, split)
        return found if split else _together(found)

    def _operands(
        self, node: exp.Expr, scope: Scope, stack: list[Slot | exp.Expr | None], split: bool
    ) -> list[Variables]:
        if choices := branches(node):
            stack += [value for _, value in choices]
        elif split and (scaled := self._scaled(node, scope)):
            stack.append(scaled)
        elif isinstance(node, exp.Order):
            stack.append(node.this)
        elif isinstance(node, exp.Window):
            return [frozenset((each, ROW) for each in scope.bindings)]
        elif isinstance(node, exp.Query):
            return _together(
                [t for slot in self.read(node, scope) for t in self.terms(slot, scope)]
            )
        elif not split or isinstance(node, exp.Distinct) or self._adds_amounts(node, scope):
            stack += node.iter_expressions()
        else:
            return self.terms(node, scope, split=False)
        return []

    def _scaled(self, node: exp.Expr, scope: Scope) -> exp.Expr | None:
        """The amount in `round(x, 2)`, `coalesce(x, 0)`, `x * 1.2` or `x * (kind = 'a')`."""
        rounds = isinstance(node, exp.Anonymous) and function_name(node) in _KEEP_AMOUNTS
        if not rounds and not isinstance(node, exp.Mul | exp.Div | exp.Neg):
            return None
        amounts = [
            each
            for each in node.iter_expressions()
            if not isinstance(each.unnest(), exp.Predicate | exp.Connector)
            and self.read(each, scope)
        ]
        is_divisor = isinstance(node, exp.Div) and amounts and amounts[0] is node.expression
        return amounts[0] if len(amounts) == 1 and not is_divisor else None

    def _adds_amounts(self, node: exp.Expr, scope: Scope) -> bool:
        """As against the difference of two dates, which is a value of the pair."""
        if not isinstance(node, exp.Add | exp.Sub):
            return False
        origins = (each.value.origin for each in self.read(node.expression, scope))
        return all(each is None or each.column.dimension_type == "number" for each in origins)


def _is_amount(origin: Origin) -> bool:
    table, column = origin
    linked = (join.child_columns for join in table.joins if join.child == table.ref)
    is_key = column.primary_key or any(column.name in each for each in linked)
    return column.dimension_type == "number" and not is_key


def _together(terms: list[Variables]) -> list[Variables]:
    return [frozenset().union(*terms)] if terms else []


def _keeps(join: exp.Join, slot: Slot) -> bool:
    return join.side == "FULL" or join.side == ("RIGHT" if slot.binding.join is join else "LEFT")


def _first_only(condition: exp.Expr, meanings: Meanings) -> Slot | exp.Expr | None:
    """The `n` of `n = 1`, `n <= 1` or `n < 2`."""
    bound = {"eq": "1", "lte": "1", "lt": "2"}.get(condition.key)
    if bound and condition.expression.is_int and condition.expression.name == bound:
        first = behind(condition.this, meanings)
        return None if isinstance(first, Slot) and first.value.origin else first
    return None


def _keys(table: TableDetails) -> Iterator[list[int]]:
    keys = [*table.keys, *table.unique_keys, *filter(None, [table.primary_key])]
    for join in table.joins:
        if join.parent == table.ref and join.cardinality != "many_to_many":
            keys.append(join.parent_columns)
        if join.child == table.ref and join.cardinality == "one_to_one":
            keys.append(join.child_columns)
    if table.row_count == 1 and table.row_count_exactness == "exact":
        keys.append(())
    positions = {column.name: at for at, column in enumerate(table.columns)}
    return ([positions[name] for name in key] for key in keys if positions.keys() >= set(key))
