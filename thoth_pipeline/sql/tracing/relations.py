"""What tracing a query builds: values, the relations that hold them, and each SELECT's scope."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from typing import Literal, NamedTuple

from sqlglot import exp

from thoth_pipeline.model.details import ColumnDetails, TableDetails
from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.sql.syntax.identifiers import loose_key

_NUMBER = re.compile(r"[_:][\d_:]*\d$")


class Source(NamedTuple):
    """A base column."""

    table: TableRef
    column: str


class Part(NamedTuple):
    """A base column, or a field of the JSON or the struct that it holds."""

    table: TableRef
    column: str
    path: tuple[str, ...] = ()
    intact: bool = True
    """Nothing was computed from it, so the keys below `path` are still the stored ones."""

    def at(self, path: Sequence[str]) -> "Part":
        return self._replace(path=(*self.path, *path)) if self.intact else self


class Origin(NamedTuple):
    table: TableDetails
    column: ColumnDetails


class Value(NamedTuple):
    """Where an expression's values come from."""

    sources: frozenset[Source] = frozenset()
    revealed: frozenset[Part] = frozenset()
    uses: frozenset[Source] = frozenset()
    traced: bool = True
    origin: Origin | None = None
    """The base column, if the expression is that column unchanged."""

    def counted(self) -> "Value":
        return Value(self.sources, uses=self.uses)

    def at(self, path: Sequence[str]) -> "Value":
        """One of its fields."""
        if not path:
            return self
        return self._replace(revealed=frozenset(p.at(path) for p in self.revealed), origin=None)

    def computed(self) -> "Value":
        parts = (Part(table, column, path, False) for table, column, path, _ in self.revealed)
        return self._replace(revealed=frozenset(parts)) if self.revealed else self

    def as_use(self) -> "Value":
        return Value(uses=self.sources | self.uses)

    def or_else(self, other: "Value") -> "Value":
        """Reported as this, but masked as if it might be the other."""
        revealed, traced = self.revealed | other.revealed, self.traced and other.traced
        return self._replace(revealed=revealed, traced=traced)


CONSTANT = Value()
UNTRACED = Value(traced=False)


def merge(values: Iterable[Value]) -> Value:
    sources: set[Source] = set()
    revealed: set[Part] = set()
    uses: set[Source] = set()
    traced = True
    for value in values:
        sources |= value.sources
        revealed |= value.revealed
        uses |= value.uses
        traced &= value.traced
    return Value(frozenset(sources), frozenset(revealed), frozenset(uses), traced)


class Field(NamedTuple):
    """A column of a relation."""

    name: str
    key: str
    value: Value
    wide: bool = False
    """It stands for one or more columns whose names are not known."""
    starred: bool = False
    """A star put it here, so its position is only as right as the scan is recent."""
    guessed: bool = False
    """Neither the query nor the scan names it, so the engine may call it anything."""
    numbered: bool = False
    """Its name was taken, so the engine adds a number, as in `id_1` or `id:1`."""


def wide_field(value: Value) -> Field:
    return Field("*", "", value.computed(), wide=True, guessed=True)


def blurred(fields: Sequence[Field]) -> list[Field]:
    """For matching by position: from the first wide field on, any may be any other."""
    first = next((at for at, each in enumerate(fields) if each.wide), len(fields))
    rest = merge(each.value for each in fields[first:])
    return [*fields[:first], *(each._replace(value=rest) for each in fields[first:])]


@dataclass(eq=False)
class Relation:
    fields: list[Field]
    uses: frozenset[Source] = frozenset()
    """The columns that decide which rows it has."""
    table: TableDetails | None = None
    scope: "Scope | None" = None
    """The SELECT that made it."""
    arms: "tuple[Relation, ...]" = ()
    """The operands of the set operation that made it, as far as their rows reach it."""
    rows: Literal["any", "distinct", "series", "previous"] = "any"
    """Without a table or a scope, what is taken to be unique: nothing, a row, or each column.

    `previous` marks a recursive CTE as its own step sees it.
    """
    keys: Sequence[Sequence[int]] = ()
    """Of a pivot, or of rows written out in the query: the positions that tell them apart."""
    synonyms: Mapping[str, int] = field(default_factory=dict)
    """Further names for some positions, such as `rowid`."""

    @cached_property
    def columns(self) -> list[Field]:
        """The fields as a query over it sees them: a second `id` goes by `id_1`."""
        if len({each.key for each in self.fields}) == len(self.fields):
            return self.fields
        columns, seen = [], Counter[str]()
        for each in self.fields:
            earlier = each.key and seen[each.key]
            renamed = each._replace(key=f"{each.key}_{earlier}", numbered=True)
            columns.append(renamed if earlier else each)
            seen[each.key] += 1
        return columns

    @cached_property
    def has_guesses(self) -> bool:
        return any(each.guessed or each.numbered for each in self.columns)

    @cached_property
    def positions(self) -> dict[str, int]:
        """By key. An output without an alias goes by its text."""
        keys = [each.key or each.name.lower() for each in self.columns]
        # Snowflake names `count(*)` "COUNT(*)".
        upper = {each.name.upper(): at for at, each in enumerate(self.columns) if not each.key}
        return {
            **self.synonyms,
            **upper,
            **{key: at for at, key in reversed(list(enumerate(keys)))},
        }

    @cached_property
    def loose_positions(self) -> dict[str, list[int]]:
        """By `loose_key`."""
        positions: dict[str, list[int]] = {}
        for at, each in enumerate(self.fields):
            positions.setdefault(loose_key(each.name), []).append(at)
        return positions

    def namesakes(self, name: str) -> Value:
        """The columns to which the engine may have given this name, whatever their keys say."""
        if not self.has_guesses:
            return CONSTANT
        if _NUMBER.search(name):
            return merge([self._guessed[-1], self._by_stem.get(_NUMBER.sub("", name), CONSTANT)])
        at = self.positions.get(name, -1)
        return self._guessed[-1 if self.columns[at].guessed else at]  # the first of a name has it

    @cached_property
    def _guessed(self) -> list[Value]:
        """For each position, the columns up to there whose names are guesses."""
        values = (each.value if each.guessed else CONSTANT for each in self.columns)
        return list(accumulate(values, lambda before, value: merge([before, value])))

    @cached_property
    def _by_stem(self) -> dict[str, Value]:
        values: dict[str, Value] = {}
        for each in self.columns:
            stem = _NUMBER.sub("", each.key)
            values[stem] = merge([values.get(stem, CONSTANT), each.value])
        return values

    @cached_property
    def unnamed(self) -> list[int]:
        """The positions of its wide fields."""
        return [at for at, each in enumerate(self.fields) if each.wide]

    @property
    def row(self) -> Value:
        return merge(each.value for each in self.fields).computed()

    def renamed(self, names: Sequence[tuple[str, str]]) -> "Relation":
        """With a column list, as in `t(a, b)`. Each name comes with its key."""
        fields = blurred(self.fields)
        last = fields[-1] if self.unnamed else wide_field(UNTRACED)
        fields += [last] * (len(names) - len(fields))
        named = [Field(*name, each.value) for name, each in zip(names, fields, strict=False)]
        rest = fields[len(names) :]
        return replace(self, fields=named + rest)


@dataclass(eq=False)
class Binding:
    """A relation under the name that one FROM clause gives it."""

    key: str
    relation: Relation
    node: exp.Expr
    join: exp.Join | None = None

    @property
    def label(self) -> str:
        name = self.node.name if isinstance(self.node, exp.Table) else ""
        alias = self.node.alias
        return f"{name} {alias}".strip() or self.node.key

    @property
    def filters_only(self) -> bool:
        return self.join is not None and self.join.kind in ("SEMI", "ANTI")

    def columns(self) -> "list[Visible]":
        return [Visible(each, Slot(self, at)) for at, each in enumerate(self.relation.columns)]

    def named(self, key: str) -> "list[Visible]":
        at = self.relation.positions.get(key)
        return [] if at is None else [Visible(self.relation.columns[at], Slot(self, at))]

    def alike(self, name: str) -> "list[Visible]":
        positions = self.relation.loose_positions.get(loose_key(name), ())
        return [Visible(self.relation.fields[at], Slot(self, at)) for at in positions]

    def unnamed(self) -> "list[Visible]":
        return [Visible(self.relation.columns[at], Slot(self, at)) for at in self.relation.unnamed]


class Slot(NamedTuple):
    binding: Binding
    position: int

    @property
    def value(self) -> Value:
        return self.binding.relation.fields[self.position].value


class Visible(NamedTuple):
    """A column as a SELECT sees or makes it, with the column or the expression behind it."""

    field: Field
    meaning: Slot | exp.Expr | None = None


@dataclass(eq=False)
class Scope:
    """One SELECT."""

    node: exp.Expr
    outer: "Scope | None"
    bindings: list[Binding] = field(default_factory=list)
    star: list[Visible] = field(default_factory=list)
    shared: dict[str, Visible] = field(default_factory=dict)
    """The columns that USING or NATURAL made one."""
    other_names: list[Binding] = field(default_factory=list)
    """Those that name columns and add no rows, such as the `j` of `USING (a) AS j`."""
    equated: list[tuple[Slot, Slot]] = field(default_factory=list)
    """The pairs that USING or NATURAL compare, left then right."""
    aliases: dict[str, exp.Expr] = field(default_factory=dict)
    alias_values: dict[str, Value | None] = field(default_factory=dict)
    """None while the alias's own expression is being traced."""
    outputs: list[Visible] = field(default_factory=list)
    uses: set[Source] = field(default_factory=set)

    @property
    def tables(self) -> list[Binding]:
        """What may stand before a column's name."""
        return self.bindings + self.other_names

    def levels(self) -> "Iterator[Scope]":
        """Itself, then the SELECTs around it."""
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.outer

    def use(self, value: Value) -> None:
        self.uses |= value.sources | value.uses
