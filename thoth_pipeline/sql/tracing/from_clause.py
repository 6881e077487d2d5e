"""A FROM clause: binding tables, subqueries and table functions, and joining them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from sqlglot import exp

from thoth_pipeline.sql.dialects import Dialect
from thoth_pipeline.sql.syntax.functions import function_name, lists_a_value_twice
from thoth_pipeline.sql.syntax.identifiers import key, may_differ
from thoth_pipeline.sql.tracing.expressions import Values
from thoth_pipeline.sql.tracing.pivots import pivoted
from thoth_pipeline.sql.tracing.relations import (
    CONSTANT,
    Binding,
    Field,
    Relation,
    Scope,
    Slot,
    Value,
    Visible,
    merge,
    wide_field,
)

_LISTS_PLAIN_VALUES = re.compile("split|generate_|regexp_|json_|to_code_points")
_PLAIN_ARRAY = re.compile("ARRAY<(?!STRUCT|RECORD)", re.IGNORECASE)


def renamed(relation: Relation, node: exp.Expr, dialect: Dialect) -> Relation:
    """With the column list of the node's alias, if it has one."""
    alias = node.args.get("alias")
    columns = alias.columns if isinstance(alias, exp.TableAlias) else []
    names = [each.this if isinstance(each, exp.ColumnDef) else each for each in columns]
    return relation.renamed([(n.name, key(n, dialect)) for n in names]) if names else relation


class FromClause:
    def __init__(self, scope: Scope, values: Values) -> None:
        self.scope, self.values, self.dialect = scope, values, values.dialect
        self._conditions: list[exp.Expr] = []
        self._calls: list[tuple[exp.Expr, Value]] = []

    def add(self, first: exp.Expr, joins: Sequence[exp.Join] = ()) -> None:
        self.scope.star = self._joined(first, joins, None)
        for condition in self._conditions:
            self.scope.use(self.values.of(condition, self.scope))
        for call, value in self._calls:  # SQLite's may read a table that is joined later
            self.values.guessing |= not self.values.of(call, self.scope).revealed <= value.revealed

    def _joined(
        self, first: exp.Expr, joins: Sequence[exp.Join], under: exp.Join | None
    ) -> list[Visible]:
        star = self._source(first, under)
        for join in [*(first.args.get("joins") or ()), *joins]:
            self.scope.star = star
            star = self._join(star, join)
        return star

    def _join(self, left: list[Visible], join: exp.Join) -> list[Visible]:
        if join.kind == "ARRAY":
            return left + [c for each in (join.this, *join.expressions) for c in self._array(each)]
        right = self._joined(join.this, (), join)
        using = (each.find(exp.Identifier) for each in join.args.get("using") or ())
        names = [key(each, self.dialect) for each in using if each]
        if join.method == "NATURAL":
            self.values.match_names(each.field for each in left + right)
            theirs = {each.field.key for each in right if each.field.key}
            names = [each.field.key for each in left if each.field.key in theirs]
        star = self.scope.star = self._share(names, left, right, join) if names else left + right
        for condition in filter(None, (join.args.get("on"), join.args.get("match_condition"))):
            if self.dialect.on_sees_later_tables:
                self._conditions.append(condition)
            else:
                self.scope.use(self.values.of(condition, self.scope))
        if pivots := join.args.get("pivots"):
            unknown = Relation([wide_field(self.values.untraced("a PIVOT of a join"))])
            self.scope.bindings, self.scope.shared = [], {}
            return self._bind(pivots[-1], unknown, None)
        drops_right = join.kind in ("SEMI", "ANTI") and self.dialect.semi_join_drops_right
        return left if drops_right else star

    def _share(
        self, names: list[str], left: list[Visible], right: list[Visible], join: exp.Join
    ) -> list[Visible]:
        """The star after USING, which makes one column of each pair."""
        shared = {}
        for name in names:
            pair = [self._side(name, left), self._side(name, right)]
            both = merge(each.field.value for each in pair)
            self.scope.use(both)
            if isinstance(pair[0].meaning, Slot) and isinstance(pair[1].meaning, Slot):
                self.scope.equated.append((pair[0].meaning, pair[1].meaning))
            field, meaning = pair[join.side == "RIGHT"]
            value = both if join.side == "FULL" else field.value
            shared[name] = Visible(Field(name if field.wide else field.name, name, value), meaning)
        self.scope.shared |= shared
        if alias := join.args.get("using_alias"):
            relation = Relation([each.field for each in shared.values()])
            self.scope.other_names.append(Binding(key(alias, self.dialect), relation, join))
        right = [each for each in right if each.field.key not in shared]
        if self.dialect.using_keeps_order:
            return [*(shared.get(each.field.key, each) for each in left), *right]
        return [*shared.values(), *(c for c in left if c.field.key not in shared), *right]

    def _side(self, name: str, columns: list[Visible]) -> Visible:
        fields = (each.field for each in columns)
        before = takewhile(lambda f: f.key != name or f.guessed or f.numbered, fields)
        self.values.match_names(before, name)
        if named := [each for each in columns if each.field.key == name]:
            return named[0]
        unnamed = [each.field.value for each in columns if each.field.wide]
        value = merge(unnamed) if unnamed else self.values.unknown(exp.column(name), self.scope)
        return Visible(wide_field(value))

    def _array(self, node: exp.Expr) -> list[Visible]:
        """One array of ClickHouse's ARRAY JOIN."""
        name = node.alias_or_name
        field = Field(name, name, self.values.of(node, self.scope)._replace(origin=None))
        columns = self._bind(node, Relation([field]), None)
        return columns if node.alias else []

    def _source(self, node: exp.Expr, join: exp.Join | None) -> list[Visible]:
        if isinstance(node, exp.Final):
            node = node.this
        if isinstance(node, exp.Subquery) and _is_nested_join(node.this):
            if not node.alias and not node.args.get("pivots"):
                return self._joined(node.this, (), join)
            inner = Scope(node, self.scope)
            FromClause(inner, self.values).add(node.this)
            inner.outputs = inner.star
            if not self.dialect.alias_hides_joined_tables:
                self.scope.other_names += inner.tables
            fields = [each.field for each in inner.star]
            relation = Relation(fields, frozenset(inner.uses), scope=inner)
        else:
            relation = self._relation(node)
        relation = renamed(relation, node, self.dialect)
        if sample := node.args.get("sample"):
            self.scope.use(self.values.of(sample, self.scope))
        for pivot in node.args.get("pivots") or ():
            before = Scope(pivot, self.scope.outer)
            before.star = FromClause(before, self.values)._bind(node, relation, None)
            node, relation = (
                pivot,
                renamed(pivoted(pivot, before, self.values), pivot, self.dialect),
            )
        if self._may_list_structs(node):
            # `UNNEST(items) AS i` gives `i`, and a column for each field. A star has only those.
            item, *offset = relation.fields
            relation = replace(relation, fields=[item, wide_field(item.value), *offset])
            return self._bind(node, relation, join)[1:]
        return self._bind(node, relation, join)

    def _may_list_structs(self, node: exp.Expr) -> bool:
        if not (self.dialect.from_reads_arrays and isinstance(node, exp.Unnest)):
            return False
        if len(node.expressions) != 1 or not node.alias_column_names:
            return False
        array = node.expressions[0]
        if isinstance(array, exp.Array) and all(type(e) is exp.Literal for e in array.expressions):
            return False
        if isinstance(array, exp.Func) and _LISTS_PLAIN_VALUES.match(function_name(array)):
            return False
        slot = self.values.meanings.get(id(array))
        origin = slot.value.origin if isinstance(slot, Slot) else None
        is_column = origin and origin.column.name.casefold() == array.name.casefold()
        return not (origin and is_column and _PLAIN_ARRAY.match(origin.column.native_type))

    def _bind(self, node: exp.Expr, relation: Relation, join: exp.Join | None) -> list[Visible]:
        name = node.args["alias"].this if node.args.get("alias") else None
        if name is None and isinstance(node, exp.Lateral) and node.this.args.get("alias"):
            name = node.this.args["alias"].this
        if name is None and isinstance(node, exp.Table) and node.this:
            name = node.parts[-1] if isinstance(node.this, exp.Dot) else node.this
        name = exp.to_identifier(name) if isinstance(name, str) else name
        binding = Binding(key(name, self.dialect) if name else "", relation, node, join)
        if self.dialect.sure_name_key:  # within reach of `C`, `c.email` may still be that of `c`
            seen = (b.node.alias_or_name for level in self.scope.levels() for b in level.tables)
            own = node.alias_or_name
            self.values.guessing |= any(may_differ(own, each, self.dialect) for each in seen)
        self.scope.bindings.append(binding)
        self.scope.uses |= relation.uses
        return binding.columns()

    def _relation(self, node: exp.Expr) -> Relation:
        if isinstance(node, exp.Table) and isinstance(node.this, exp.Identifier | exp.Dot):
            return self.values.query(node, self.scope)
        if isinstance(node, exp.Lateral) and isinstance(node.this, exp.Query | exp.Values):
            return renamed(self.values.query(node.this, self.scope), node.this, self.dialect)
        if isinstance(node, exp.Subquery | exp.Values):
            beside = self.scope if self.dialect.implicit_lateral else Scope(node, self.scope.outer)
            return self.values.query(node, beside)
        return self._function(node)

    def _function(self, node: exp.Expr) -> Relation:
        """Any column of a table function may hold anything that is in its arguments."""
        calls = [each.this or each for each in node.args.get("rows_from") or ()]
        calls += [node.this] if node.this else node.expressions
        value = merge(self.values.of(call, self.scope) for call in calls)
        if (
            self.dialect.on_sees_later_tables
            and self.scope.outer
            and self.scope.node.args.get("joins")
        ):
            self._calls += [(call, value) for call in calls]
        fields = [wide_field(value)]
        if isinstance(position := node.args.get("offset"), exp.Identifier):
            fields = [Field("", "", value.computed(), guessed=True)] * len(
                node.alias_column_names
            ) or fields
            fields.append(Field(position.name, key(position, self.dialect), CONSTANT))
        if isinstance(node, exp.Unnest) and len(calls) == len(node.alias_column_names) == 1:
            fields[0] = Field("", "", value, guessed=True)  # the array's items, as they are
        repeats = value.sources or lists_a_value_twice(node)
        return Relation(fields, value.as_use().uses, rows="any" if repeats else "series")


def _is_nested_join(node: exp.Expr) -> bool:
    """What stands inside the brackets of `FROM (a JOIN b)`."""
    while isinstance(node, exp.Subquery) and not node.alias and not node.args.get("joins"):
        node = node.this
    return isinstance(node, exp.Table | exp.Subquery)
