"""The grain of each relation in a query, from keys, join conditions, grouping and limits."""

import re
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence

from sqlglot import exp

from thoth_pipeline.model.details import TableDetails, parent_joins
from thoth_pipeline.sql.checks.amounts import Amounts
from thoth_pipeline.sql.checks.conditions import (
    behind,
    first_only,
    slots,
)
from thoth_pipeline.sql.checks.dependencies import NOWHERE, ROW, Grain, Rule, Variables, rule
from thoth_pipeline.sql.checks.joined_rows import JoinedRows
from thoth_pipeline.sql.checks.keys import table_keys
from thoth_pipeline.sql.checks.recursion import recursive_grain
from thoth_pipeline.sql.lineage import Lineage
from thoth_pipeline.sql.syntax.fragments import conjuncts
from thoth_pipeline.sql.syntax.functions import (
    Builtins,
    function_name,
    lists_a_value_twice,
    window_keys,
)
from thoth_pipeline.sql.tracing.relations import Origin, Relation, Scope, Slot

_ROW_MAKER = re.compile(
    r"unnest|unlist|explode|arrayjoin|(regexp_split|string)_to_table|jsonb?_(each|array_elements)"
)
_MAX_RULES = 5_000
_MAX_DEPTH = 8


class Grains:
    def __init__(self, lineage: Lineage, functions: Builtins) -> None:
        self.meanings, self.functions = lineage.meanings, functions
        self.scopes: Mapping[int, Scope] = {id(scope.node): scope for scope in lineage.scopes}
        self._relations: dict[Relation, Grain] = {}
        self._joined: dict[Scope, JoinedRows] = {}
        self._groups: dict[Scope, list[Hashable] | None] = {}
        self._read: dict[tuple[int, Scope], set[Slot]] = {}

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
            rules += [rule(key, [ROW]) for key in _key_positions(relation.table)]
        elif relation.rows == "distinct":
            rules.append(rule(columns, [ROW]))
        elif relation.rows == "series":
            rules += [rule([at], [ROW]) for at in columns]
        elif relation.rows == "previous":  # of a recursion that could not be followed
            return Grain(rules, {at: [NOWHERE] for at in columns})
        if len(relation.arms) > 1 and (recursive := recursive_grain(relation, rules, self)):
            return recursive
        if len(relation.arms) == 1:  # EXCEPT and INTERSECT only take rows away
            rules += self.of(relation.arms[0]).summary(columns).rules
        row = columns if relation.rows == "distinct" else [ROW]
        arms = (self.of(arm).repeated(row) for arm in relation.arms)
        return Grain(rules, {at: terms for arm in arms for at, terms in arm.items()})

    def joined(self, scope: Scope, fixed: Sequence[Hashable] = ()) -> Grain:
        """The rows that FROM and WHERE give, or those of them that share the `fixed` columns."""
        if scope not in self._joined:
            self._joined[scope] = JoinedRows(scope, self)
        return self._joined[scope].grain_within(fixed)

    def _selected(self, scope: Scope, rules: list[Rule]) -> Grain:
        below = self.joined(scope)
        spread = [at for at, each in enumerate(scope.outputs) if _gives_rows(each.meaning)]
        repeats = spread and any(map(lists_a_value_twice, scope.node.expressions))
        keys = (rule([*key, *spread], [ROW]) for key in self._row_keys(scope) if not repeats)
        rules = [*rules, *below.rules, *keys]
        groups, distinct = self.groups(scope), scope.node.args.get("distinct")
        if not distinct:
            parts = [(each, ROW) for each in scope.bindings] if groups is None else groups
            rules.append(rule([ROW], parts))
        for condition in conjuncts(scope.node.args.get("qualify")):
            if isinstance(window := first_only(condition, self.meanings), exp.Window):
                rules += [rule([], [window]), *self._numbered(window, window, scope)]
        owners = {}
        for at, (_, meaning) in enumerate(scope.outputs):
            if at in spread:
                continue
            target = behind(meaning, self.meanings)
            if isinstance(target, Slot):
                rules += [rule([at], [target]), rule([target], [at])]
            elif isinstance(target, exp.Window):
                rules += self._numbered(at, target, scope)
            elif target and not self.functions.aggregates(target) and not target.find(exp.Window):
                rules.append(rule(self.read(target, scope), [at]))
            owners[at] = Amounts(scope, self).terms(meaning)
        if isinstance(scope.node, exp.Pivot):
            owners |= self._stacked_amounts(scope, spread)
        if distinct or groups is not None:
            # a value stays its table's only if the merged row still tells which row
            kept = Grain(rules, {}).determined([ROW])
            owners = {at: [t for t in terms if t <= kept] for at, terms in owners.items()}
            if groups is None:
                owners |= {at: [NOWHERE] for at in self._merged_amounts(scope) if not owners[at]}
        depth = 1 + max((self.of(each.relation).depth for each in scope.bindings), default=0)
        return Grain(rules, {at: terms for at, terms in owners.items() if terms}, depth)

    def _stacked_amounts(self, scope: Scope, label: list[int]) -> dict[int, list[Variables]]:
        """A value that UNPIVOT stacks belongs to its old owner and its label together."""
        kept = [each.meaning for each in scope.outputs]
        stacked = (each.meaning for each in scope.star if each.meaning not in kept)
        terms = [t.union(label) for each in stacked for t in Amounts(scope, self).terms(each)]
        return {at: terms for at, each in enumerate(kept) if each is None}

    def _merged_amounts(self, scope: Scope) -> Iterator[int]:
        """The amounts that a join repeats. DISTINCT without their key also merges equal ones."""
        rows = {(each, ROW) for each in scope.bindings}
        for at, (field, meaning) in enumerate(scope.outputs):
            origin, slot = field.value.origin, behind(meaning, self.meanings)
            if origin and _is_amount(origin) and isinstance(slot, Slot):
                terms = Amounts(scope, self).terms(slot)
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
        if scope not in self._groups:
            self._groups[scope] = self._group_keys(scope)
        return self._groups[scope]

    def _group_keys(self, scope: Scope) -> list[Hashable] | None:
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

    def read(self, node: Slot | exp.Expr | None, scope: Scope) -> set[Slot]:
        if not isinstance(node, exp.Expr):
            return slots(node, scope, self.meanings)
        if (key := (id(node), scope)) not in self._read:
            self._read[key] = slots(node, scope, self.meanings)
        return self._read[key]


def _gives_rows(output: Slot | exp.Expr | None) -> bool:
    """Whether it makes several rows of one, as `unnest(tags)` does in a SELECT list."""
    if isinstance(output, exp.Pivot):  # the label of an UNPIVOT
        return True
    if not isinstance(output, exp.Expr) or isinstance(output, exp.Column):
        return False
    inside = output.walk(prune=lambda each: isinstance(each, exp.Query))
    return any(isinstance(n, exp.Func) and _ROW_MAKER.match(function_name(n)) for n in inside)


def _is_amount(origin: Origin) -> bool:
    table, column = origin
    is_key = column.primary_key or column.name in parent_joins(table)
    return column.dimension_type == "number" and not is_key


def _key_positions(table: TableDetails) -> Iterator[list[int]]:
    positions = {column.name: at for at, column in enumerate(table.columns)}
    return ([positions[name] for name in key] for key in table_keys(table))
