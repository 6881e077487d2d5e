"""What a name means in a SELECT, and what else the engine may take it for.

Engines differ on what they call an output without an alias, and on whether a name is first a
column, an alias, a row or a struct. Lineage reports the likeliest reading. Masking may not rest on
a guess, so unless a name is certain, it also reveals whatever any other reading would.
"""

from collections.abc import Callable, Iterator, Sequence

from sqlglot import exp

from thoth_pipeline.sql.dialects import Dialect
from thoth_pipeline.sql.syntax.identifiers import key, may_differ
from thoth_pipeline.sql.tracing.relations import (
    UNTRACED,
    Binding,
    Field,
    Scope,
    Slot,
    Value,
    Visible,
    merge,
)

Parts = Sequence[exp.Expr]


class Names:
    def __init__(self, dialect: Dialect, value_of: Callable[[exp.Expr, Scope], Value]) -> None:
        self.dialect, self._value_of = dialect, value_of

    def lookup(self, parts: Parts, scope: Scope, rows: bool = True) -> Visible | None:
        """With `rows`, the name of a table stands for its whole row."""
        if (
            rows
            and len(parts) == 1
            and self.dialect.row_hides_column
            and (row := self._row(parts, scope))
        ):
            return row
        found = self._likeliest(parts, scope, rows)
        if found is None:
            return None
        others = [] if self._is_plain(found, parts, scope) else [self.readings(parts, scope)]
        if self.dialect.sure_name_key:
            alike = self._alike(parts, scope)
            if len(alike) == 1 and _are_twins(found, alike[0]):
                return alike[0]
            others += [each.field.value for each in alike if each.meaning != found.meaning]
        if not others:
            return found
        value = found.field.value.or_else(merge(others))
        return Visible(found.field._replace(value=value), found.meaning)

    def readings(self, parts: Parts, scope: Scope) -> Value:
        """Everything that the name may mean, out to the first SELECT that certainly has it."""
        name, values = key(parts[0], self.dialect), []
        for level in scope.levels():
            tables = list(self._tables(parts, level))
            columns = [each for table, column in tables for each in table.named(column)]
            certain = any(map(_is_certain, columns))
            for table, column in tables:
                values.append(table.relation.namesakes(column))
                if not certain and self.dialect.dot_calls_function:
                    values.append(table.relation.row)
                if not certain and table.relation.table:  # a column that the scan does not know
                    values.append(UNTRACED)
            if not certain:
                columns += _in_scope(name, level)
                certain = len(parts) == 1 and any(map(_is_certain, columns))
                values += self._hiding(name, level, certain)
            values += [each.field.value for each in columns]
            if certain:
                return merge(values)
            if len(parts) == 1:
                rows = (b for b in level.tables if b.key == name or _is_nameless(b, name))
                values += [each.relation.row for each in rows]
        return merge(values)

    def bindings(self, parts: Parts, scope: Scope) -> list[Binding]:
        name = key(parts[-1], self.dialect)
        found = [each for each in scope.tables if each.key == name]
        if len(parts) == 1:
            return found
        schemas = ("", parts[-2].name.lower())
        return [each for each in found if each.node.text("db").lower() in schemas]

    def aliased(self, name: str, scope: Scope) -> Value:
        """The value of one of the SELECT's own aliases, traced once."""
        if (value := scope.alias_values.get(name)) is None:
            scope.alias_values[name] = None
            value = scope.alias_values[name] = self._value_of(scope.aliases[name], scope)
        return value

    def _row(self, parts: Parts, scope: Scope) -> Visible | None:
        """The row of the table that has this name, unless a nearer SELECT has such a column."""
        for level in scope.levels():
            tables = (each for each in self.bindings(parts, level) if each.relation.fields[1:])
            if rows := [each.relation.row for each in tables]:
                return Visible(Field("", "", merge(rows).or_else(self.readings(parts, scope))))
            if any(map(_is_certain, _in_scope(key(parts[0], self.dialect), level))):
                break
        return None

    def _alike(self, parts: Parts, scope: Scope) -> list[Visible]:
        """The columns that some collation takes the name for, out to one that is spelled so."""
        levels, found = list(scope.levels()), list[Visible]()
        tables = (n for n in range(1, len(parts)) for s in levels if self.bindings(parts[:n], s))
        name = parts[at := next(tables, 0)].name
        for level in levels:
            bindings = self.bindings(parts[:at], level) if at else level.bindings
            hidden = {each.field.name for each in found}
            columns = [c for b in bindings for c in b.alike(name) if c.field.name not in hidden]
            same = [c for c in columns if not may_differ(c.field.name, name, self.dialect)]
            if any(map(_is_certain, same)):  # if the engine took another for it too, it would fail
                return found + same
            found += columns
        return found

    def _is_plain(self, found: Visible, parts: Parts, scope: Scope) -> bool:
        """The usual case: a column of one of this SELECT's tables, whose names are all known."""
        if not isinstance(found.meaning, Slot) or not found.field.key or len(parts) > 2:
            return False
        table = found.meaning.binding
        is_column = len(parts) == 1 or found.field.key != key(parts[0], self.dialect)
        is_known = not table.relation.has_guesses and not table.filters_only
        return is_column and is_known and table in scope.bindings

    def _likeliest(self, parts: Parts, scope: Scope, rows: bool) -> Visible | None:
        """The innermost match, merged with whatever may hide it on the way there."""
        possible: list[Visible] = []
        name = key(parts[0], self.dialect)
        for level in scope.levels():
            found, tables = [], list(self._tables(parts, level))
            for table, column in tables:
                found += (named := table.named(column))
                possible += [] if named else table.unnamed()
            found = found or _in_scope(name, level)
            if not found and not tables:
                possible += [column for each in level.bindings for column in each.unnamed()]
            if not found or self.dialect.alias_hides_column:
                possible += self._alias(name, level)
            if found:
                return _one([*found, *possible])
        if rows and (not possible or len(parts) == 1):
            whole = next(filter(None, (self.bindings(parts, each) for each in scope.levels())), [])
            possible += [Visible(Field("", "", each.relation.row)) for each in whole]
        return _one(possible) if possible else None

    def _tables(self, parts: Parts, scope: Scope) -> Iterator[tuple[Binding, str]]:
        """Each way to read `table.column`, perhaps after a schema and before a struct's fields."""
        for at in range(1, len(parts)):
            for binding in self.bindings(parts[:at], scope):
                yield binding, key(parts[at], self.dialect)

    def _hiding(self, name: str, scope: Scope, is_column: bool) -> list[Value]:
        """The aliases and the columns of uncertain name that may go by this one."""
        values = [each.relation.namesakes(name) for each in scope.bindings]
        if not is_column or self.dialect.alias_hides_column:
            values += [each.field.value for each in self._alias(name, scope)]
        return values

    def _alias(self, name: str, scope: Scope) -> list[Visible]:
        if name not in scope.aliases:
            return []
        if name not in scope.alias_values:
            self.aliased(name, scope)
        value = scope.alias_values[name]
        return [] if value is None else [Visible(Field("", "", value), scope.aliases[name])]


def _in_scope(name: str, scope: Scope) -> list[Visible]:
    if name in scope.shared:
        return [scope.shared[name]]
    found = [column for binding in scope.bindings for column in binding.named(name)]
    return [each for each in found if not _only_filters(each)] or found


def _only_filters(column: Visible) -> bool:
    """Only a semi join's own condition sees its columns."""
    return isinstance(column.meaning, Slot) and column.meaning.binding.filters_only


def _is_certain(column: Visible) -> bool:
    return not (column.field.guessed or column.field.numbered or _only_filters(column))


def _are_twins(one: Visible, other: Visible) -> bool:
    """Two columns of one table, such as `x` and `X`, which only a strict collation allows."""
    a, b = one.meaning, other.meaning
    if not (isinstance(a, Slot) and isinstance(b, Slot)) or a.binding is not b.binding:
        return False
    is_named = not any(each.guessed for each in a.binding.relation.fields)
    return is_named and bool(one.field.key) and one.field.name != other.field.name


def _is_nameless(binding: Binding, name: str) -> bool:
    """Whether it has no alias, and the name is one that engines then give."""
    is_given = name.startswith(("unnest", "unnamed_"))
    return not binding.node.alias and not binding.relation.table and is_given


def _one(candidates: list[Visible]) -> Visible:
    if len(candidates) == 1:
        return candidates[0]
    return Visible(Field("", "", merge(c.field.value for c in candidates)), candidates[0].meaning)
