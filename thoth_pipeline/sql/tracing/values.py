"""Tracing one expression: what each name in it means, and which columns its value comes from."""

from collections.abc import Callable, Iterator, Sequence

from sqlglot import exp

from thoth_pipeline.project.drivers import Driver
from thoth_pipeline.project.errors import closest, did_you_mean
from thoth_pipeline.sql.findings import Finding
from thoth_pipeline.sql.syntax.functions import (
    builtins,
    function_name,
    is_count,
    window_definitions,
)
from thoth_pipeline.sql.syntax.names import is_no_column, key, names_rows, stored_key
from thoth_pipeline.sql.tracing.relations import (
    CONSTANT,
    UNTRACED,
    Binding,
    Field,
    Relation,
    Scope,
    Slot,
    Source,
    Value,
    Visible,
    merge,
)
from thoth_pipeline.sql.tracing.selectors import reached

_PLAIN = {exp.And, exp.Or, exp.EQ, exp.Where, exp.Paren, exp.Add, exp.Mul}  # a short cut
_NILADIC = (exp.CurrentUser, exp.CurrentRole, exp.CurrentDate, exp.SessionUser)


class Values:
    def __init__(self, driver: Driver, query: Callable[[exp.Expr, Scope], Relation]) -> None:
        self.driver = driver
        self.query = query
        self.findings: dict[Finding, None] = {}
        self.meanings: dict[int, Slot | exp.Expr] = {}
        """By a column node's id: the column or the aliased expression that it names."""
        self.pinned: dict[int, Value] = {}
        """By node id: the column that a COLUMNS() stands for at the moment."""
        self.read: set[Source] = set()
        """Every base column in any expression, whether or not the result depends on it."""
        self.naming = CONSTANT
        """The values after which a PIVOT names columns."""

    def untraced(self, what: str) -> Value:
        self.findings[Finding("untraced", "warning", f"Lineage cannot follow {what}.")] = None
        return UNTRACED

    def of(self, node: exp.Expr, scope: Scope) -> Value:
        """A loop rather than recursion, since `a OR b OR ...` is as deep as it is long."""
        while isinstance(node, exp.Paren | exp.Alias):
            node = node.this
        found, stack = [], [node]
        while stack:
            each = stack.pop()
            value = None if type(each) in _PLAIN else self._special(each, scope)
            if value is None:
                stack += each.iter_expressions()
            else:
                found.append(value)
                self.read |= value.sources
        return found[0] if isinstance(node, exp.Column) else merge(found)

    def _special(self, node: exp.Expr, scope: Scope) -> Value | None:
        """None for a node whose value is simply that of its parts."""
        return self._leaf(node, scope) or self._clause(node, scope) or self._call(node, scope)

    def _all(self, nodes: Iterator[exp.Expr] | Sequence[exp.Expr], scope: Scope) -> Value:
        return merge(self.of(node, scope) for node in nodes)

    def _leaf(self, node: exp.Expr, scope: Scope) -> Value | None:
        if isinstance(node, exp.Column):
            return self._column(node, scope)
        if isinstance(node, exp.Literal | exp.Identifier | exp.DataType):
            return CONSTANT
        if id(node) in self.pinned:
            return self.pinned[id(node)]
        positional = isinstance(node, exp.Parameter) and self.driver.name == "snowflake"
        if positional or isinstance(node, exp.Star | exp.Columns | exp.PositionalColumn):
            columns = [each.field.value for each in reached(node, scope)]
            return merge([*columns, self._all(list(node.find_all(exp.Alias)), scope)])
        if isinstance(node, exp.Exists) and isinstance(node.this, exp.Query):
            return Value(uses=self.query(node.this, scope).uses)
        if isinstance(node, exp.Query | exp.Values):
            relation = self.query(node, scope)
            return merge([relation.row, Value(uses=relation.uses)])
        if isinstance(node, exp.Table):
            return self.untraced(f"the table {node.name} as an argument")
        return self._dotted(node, scope) if isinstance(node, exp.Dot) else None

    def _clause(self, node: exp.Expr, scope: Scope) -> Value | None:
        """The parts of an expression that only order or filter it, or are not values at all."""
        if isinstance(node, exp.WithinGroup) and not _collects(node.this):
            return self._all([node.this, *node.expression.expressions], scope)
        if isinstance(node, exp.Window | exp.Filter | exp.Order | exp.WithinGroup):
            holders = window_definitions(node) if isinstance(node, exp.Window) else [node]
            parts = [c for each in holders for c in each.iter_expressions() if c is not each.this]
            rest = self._all(parts, scope)
            return merge([self._all([node.this] if node.this else [], scope), rest.as_use()])
        if isinstance(node, exp.Is) and isinstance(node.expression, exp.Null):
            value = self.of(node.this, scope)
            return value.counted() if value.origin else value
        if isinstance(node, exp.Collate):
            return self.of(node.this, scope)
        if isinstance(node, exp.PropertyEQ | exp.Kwarg) and isinstance(node.parent, exp.Anonymous):
            return self.of(node.expression, scope)
        if isinstance(node, exp.Comprehension):
            inner = Scope(node, scope)
            for variable in filter(None, (node.expression, node.args.get("position"))):
                inner.shared[stored_key(variable.name, self.driver)] = _nameless(CONSTANT)
            body = [c for c in node.iter_expressions() if c.arg_key != "iterator"]
            return merge([self._all(body, inner), self.of(node.args["iterator"], scope)])
        if isinstance(node, exp.Lambda):  # or `column -> 'key'`, which sqlglot cannot tell from one
            named = {each.name for each in node.this.find_all(exp.Identifier)}
            operands = [self.lookup([p], scope) for p in node.expressions if p.name not in named]
            return merge([self.of(node.this, scope), *(c.field.value for c in operands if c)])
        return None

    def _call(self, node: exp.Expr, scope: Scope) -> Value | None:
        if isinstance(node, _NILADIC) and self.driver.name in ("duckdb", "sqlite"):
            name = function_name(node)  # there a column of that name comes first
            return merge(
                c.field.value for each in _levels(scope) for c in self._in_scope(name, each)
            )
        if not isinstance(node, exp.Anonymous | exp.AggFunc):
            return None
        name, known = function_name(node), builtins(self.driver)
        arguments = [each for each in node.iter_expressions() if not isinstance(each, exp.Star)]
        if is_count(node) and known.is_aggregate(name):
            return self._all(arguments, scope).counted()
        if isinstance(node, exp.Anonymous) and (
            name in known.untraced or not known.only_reads(name, self._qualifier(node))
        ):
            unknown = self.untraced(f"{name}(), which may read other data")
            return merge([self._all(arguments, scope), unknown])
        return None

    def _qualifier(self, call: exp.Anonymous) -> str:
        parent = call.parent
        if isinstance(parent, exp.Dot) and call is parent.expression:
            return parent.this.name.lower() or "*"
        if isinstance(parent, exp.NetFunc):
            return "net"
        return parent.db.lower() if isinstance(parent, exp.Table) else ""

    def _dotted(self, node: exp.Dot, scope: Scope) -> Value | None:
        """`(row).column`, or a chained call such as `email.lower()`."""
        left, right = node.this.unnest(), node.expression
        if isinstance(right, exp.Func):
            is_path = isinstance(left, exp.Dot) and isinstance(left.expression, exp.Identifier)
            parts = list(left.flatten()) if isinstance(left, exp.Dot) and is_path else [left]
            if all(isinstance(part, exp.Identifier) for part in parts):
                receiver = self.lookup(parts, scope)  # None where it is the function's schema
                return merge([self.of(right, scope), (receiver or _nameless(CONSTANT)).field.value])
        elif left.is_string:  # SQLite reads 'c'.email as c.email
            return self.untraced("a table name in single quotes")
        elif isinstance(left, exp.Column) and not left.table and isinstance(right, exp.Identifier):
            row = self.lookup(left.parts, scope, rows=False) is None
            if row and (found := self.lookup([left.this, right], scope)):
                return found.field.value
        return self.of(left, scope) if isinstance(right, exp.Star) else None

    def _column(self, node: exp.Column, scope: Scope) -> Value:
        if names_rows(node, self.driver):
            constant = self.lookup(node.parts, scope, rows=False)
            return constant.field.value if constant else self.query(node, scope).row
        if not isinstance(node.this, exp.Identifier):  # t.* or t.$1
            replaced = self._all(list(node.this.find_all(exp.Alias)), scope)
            return merge([replaced, *(each.field.value for each in self.qualified(node, scope))])
        if found := self.lookup(node.parts, scope):
            if found.meaning is not None:
                self.meanings[id(node)] = found.meaning
            return found.field.value
        return CONSTANT if is_no_column(node, self.driver) else self.unknown(node, scope)

    def qualified(self, star: exp.Column, scope: Scope) -> list[Visible]:
        """The columns of `t.*`, where t is a table or a struct."""
        parts = [star.args[part] for part in ("catalog", "db", "table") if star.args.get(part)]
        for level in _levels(scope):
            if bindings := self._bindings(parts, level):
                return [column for binding in bindings for column in binding.columns()]
        struct = self.lookup(parts, scope)
        value = struct.field.value if struct else self.unknown(star, scope)
        return [Visible(Field("*", "", value, wide=True))]

    def unknown(self, node: exp.Expr, scope: Scope) -> Value:
        known = {
            f"{binding.node.alias_or_name}.{each.name}".lstrip("."): each.name
            for level in _levels(scope)
            for binding in level.bindings
            for each in binding.relation.fields
        }
        names = closest(node.name, dict.fromkeys(known.values()))
        hints = [full for name in names for full in known if known[full] == name][:3]
        message = f"Unknown column {node.sql(self.driver.dialect)}.{did_you_mean(hints)}"
        if isinstance(node, exp.Column) and not node.table and node.this.args.get("quoted"):
            message += " Text goes in single quotes."
        self.findings[Finding("unknown_column", "error", message)] = None
        return UNTRACED

    def lookup(self, parts: Sequence[exp.Expr], scope: Scope, rows: bool = True) -> Visible | None:
        """The innermost certain match, merged with whatever may hide it on the way there."""
        possible: list[Visible] = []
        name = key(parts[0], self.driver)
        for level in _levels(scope):
            certain = self._in_tables(parts, level, possible) or self._in_scope(name, level)
            if not certain and (len(parts) == 1 or not self._bindings(parts[:1], level)):
                possible += [column for each in level.bindings for column in _unnamed(each)]
            if (not certain or self.driver.name == "clickhouse") and name in level.aliases:
                possible += self._alias(name, level)  # which on ClickHouse hides a column
            if certain:
                return _one([*certain, *possible])
        if rows and (not possible or len(parts) == 1):
            tables = (self._bindings(parts, level) for level in _levels(scope))
            possible += [_nameless(b.relation.row) for b in next(filter(None, tables), [])]
        return _one(possible) if possible else None

    def _in_tables(
        self, parts: Sequence[exp.Expr], scope: Scope, possible: list[Visible]
    ) -> list[Visible]:
        """`table.column`, perhaps after a schema and before a struct's fields."""
        found = []
        for at in range(1, len(parts)):
            for binding in self._bindings(parts[:at], scope):
                named = _named(binding, key(parts[at], self.driver))
                found += named
                possible += [] if named else _unnamed(binding)
        return found

    def _in_scope(self, name: str, scope: Scope) -> list[Visible]:
        if name in scope.shared:
            return [scope.shared[name]]
        found = [column for binding in scope.bindings for column in _named(binding, name)]
        kept = [c for c in found if not (isinstance(c.meaning, Slot) and c.meaning[0].filters_only)]
        return kept or found

    def _bindings(self, parts: Sequence[exp.Expr], scope: Scope) -> list[Binding]:
        name = key(parts[-1], self.driver)
        found = [each for each in scope.bindings + scope.using_aliases if each.key == name]
        if len(parts) == 1:
            return found
        schemas = ("", parts[-2].name.lower())
        return [each for each in found if each.node.text("db").lower() in schemas]

    def _alias(self, name: str, scope: Scope) -> list[Visible]:
        if name not in scope.alias_values:
            self.aliased(name, scope)
        value = scope.alias_values[name]
        return [] if value is None else [Visible(Field("", "", value), scope.aliases[name])]

    def aliased(self, name: str, scope: Scope) -> Value:
        """The value of one of the SELECT's own aliases, traced once."""
        if (value := scope.alias_values.get(name)) is None:
            scope.alias_values[name] = None
            value = scope.alias_values[name] = self.of(scope.aliases[name], scope)
        return value


def _collects(call: exp.Expr) -> bool:
    """Whether WITHIN GROUP only orders its values; for a percentile or a mode it supplies them."""
    return isinstance(call, exp.Func) and function_name(call).endswith(("agg", "concat"))


def _levels(scope: Scope | None) -> Iterator[Scope]:
    while scope:
        yield scope
        scope = scope.outer


def _named(binding: Binding, name: str) -> list[Visible]:
    relation = binding.relation
    return [Visible(relation.fields[i], Slot(binding, i)) for i in relation.positions.get(name, ())]


def _unnamed(binding: Binding) -> list[Visible]:
    relation = binding.relation
    return [Visible(relation.fields[at], Slot(binding, at)) for at in relation.unnamed]


def _nameless(value: Value) -> Visible:
    return Visible(Field("", "", value))


def _one(candidates: list[Visible]) -> Visible:
    if len(candidates) == 1:
        return candidates[0]
    return Visible(Field("", "", merge(c.field.value for c in candidates)), candidates[0].meaning)
