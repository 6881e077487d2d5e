"""Expressions over single rows: which stored column each name means, and how it is reached."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from sqlglot import exp

from thoth_pipeline.measures.dates import Dates
from thoth_pipeline.measures.formulas import Formula, formula_of, quotient
from thoth_pipeline.measures.links import Path, Step
from thoth_pipeline.measures.paths import Paths
from thoth_pipeline.measures.query import GRAINS, OWN_TIME
from thoth_pipeline.measures.relations import Relation
from thoth_pipeline.model.details import ColumnDetails
from thoth_pipeline.project.errors import Refused, UnknownName
from thoth_pipeline.sql.syntax.fragments import call_name, conjuncts, name_parts, parse_expression
from thoth_pipeline.sql.syntax.functions import builtins
from thoth_pipeline.text.spelling import closest

MAX_FORMULAS = 2_000
"""Definitions build on each other, so a short one can be very long once it is written out."""
_ISO_TIME = re.compile(r"\d{4}-\d\d-\d\d($|[ T]\d\d:\d\d)")


@dataclass(frozen=True)
class Place:
    """A source, and the joins that a name spells out from there."""

    anchor: Relation
    steps: Path
    relation: Relation
    """Where they end."""

    @staticmethod
    def at(relation: Relation) -> "Place":
        return Place(relation, (), relation)


@dataclass(frozen=True)
class Field:
    place: Place
    column: str

    @property
    def details(self) -> ColumnDetails | None:
        return self.place.relation.details(self.column)

    def __str__(self) -> str:
        return f"{self.place.relation.name}.{self.column}"


Value = Formula[Field]


@dataclass(frozen=True)
class Condition:
    """One of the parts that AND joins."""

    value: Value
    needs_a_row: bool
    """It cannot hold where its columns are all null, as they are when a join finds nothing."""


@dataclass(frozen=True)
class Scope:
    home: Place | None = None
    """The source in which the expression is written. None for one that is typed in a query."""
    roots: tuple[Relation, ...] = ()
    """Where a typed name without a source is looked for."""
    defining: tuple[tuple[str, str], ...] = ()
    own_time: Value | None = None
    divides_exactly: bool = False
    is_elsewhere: bool = False
    """It is applied to the rows of another source, so joins do not start from `home`."""


class Fields:
    def __init__(self, paths: Paths) -> None:
        self.paths, self.links, self.relations = paths, paths.links, paths.links.relations
        self.dialect = self.relations.dialect
        self.dates = Dates(self.dialect)
        self.compared: dict[tuple[Field, str], None] = {}
        self._written_out = 0

    def parse(self, sql: str) -> exp.Expr:
        self._written_out += 1
        if self._written_out > MAX_FORMULAS:
            raise Refused(f"Written out, it has more than {MAX_FORMULAS:,} definitions.")
        return parse_expression(sql, self.dialect)

    def value(self, tree: exp.Expr, scope: Scope) -> Value:
        return formula_of(tree, self.dialect, lambda node: self._meaning(node, scope))

    def conditions(self, tree: exp.Expr, scope: Scope) -> tuple[Condition, ...]:
        found: list[Condition] = []
        for term in conjuncts(tree):
            if defined := self._definition(term, scope):  # a segment's parts count one by one
                found += self.conditions(*defined)
                continue
            tested = term.this if isinstance(term, _COMPARISONS) else _tested_as_filled(term)
            strict = bool(tested and name_parts(tested) and not self._definition(tested, scope))
            is_choice = isinstance(term, exp.Connector)
            value = self.value(term, scope)
            found.append(Condition(value.bracketed() if is_choice else value, strict))
        return tuple(found)

    def is_test(self, tree: exp.Expr, scope: Scope) -> bool:
        if defined := self._definition(tree.unnest(), scope):
            return self.is_test(*defined)
        return isinstance(tree.unnest(), exp.Predicate | exp.Connector | exp.Not)

    def column(self, parts: Sequence[str], scope: Scope) -> Value:
        if [part.casefold() for part in parts] == [OWN_TIME] and scope.own_time:
            return scope.own_time
        place, name = self.place(parts, scope), parts[-1]
        if defined := self._defined(place, parts, scope):
            return self.value(*defined).bracketed()
        details = place.relation.details(name)
        if stored := details.name if details else place.relation.stored.get(name.casefold()):
            return Formula((Field(place, stored),))
        if name.casefold() in place.relation.measures:
            raise Refused(f"{'.'.join(parts)} is a measure, and a column is needed here.")
        near = closest(name, place.relation.column_names())
        raise UnknownName("column", ".".join(parts), [f"{place.relation.name}.{n}" for n in near])

    def place(self, parts: Sequence[str], scope: Scope) -> Place:
        """Of the last part of `orders.total`, or of `orders.billing_address_id.city`."""
        *source, name = parts
        home = scope.home
        if not source:
            return home or self._holder(name, scope.roots)
        if home and source[0].casefold() in home.relation.aliases:
            return self._follow(home, source[1:])
        if home and self._steps(home.relation, source[0], by_alias=True):
            return self._follow(home, source)
        for size in range(min(len(source), 3), 0, -1):
            if relation := self.relations.find(source[:size]):
                is_relative = home and not scope.is_elsewhere
                path = self.paths.to_one(home.relation, relation) if home and is_relative else None
                start = Place.at(relation)
                if home and path is not None:
                    start = Place(home.anchor, (*home.steps, *path), relation)
                return self._follow(start, source[size:])
        if len(steps := self.links.aliased.get(source[0].casefold(), [])) == 1:
            return self._follow(Place.at(self.links.start_of(steps[0])), source)
        return Place.at(self.relations.named(".".join(source)))

    def time(self, value: Value) -> Value:
        """As something that the engine's date functions read rightly."""
        field = value.only_hole
        if not (field and (details := self._scanned(field))):
            return value
        seen = [v for v in (details.minimum, details.maximum, *details.sample_values) if v]
        is_iso = all(map(_ISO_TIME.match, seen))
        is_time = details.dimension_type == "time"
        if is_time and (is_iso or not self.dialect.time.is_text):
            return value
        if details.dimension_type == "string" and is_iso and (seen or not details.distinct_count):
            return value if self.dialect.time.is_text else value.within(self.dates.from_text)
        raise Refused(
            f"{field} is not known to hold dates such as 2024-03-31. "
            "Convert it in a computed column, and use that."
        )

    def _scanned(self, field: Field) -> ColumnDetails | None:
        """Also of a column that a source's query passes through."""
        origins = field.place.relation.origins(field.column)
        if len(origins) != 1 or origins[0][1].casefold() != field.column.casefold():
            return None
        return self.relations.catalog.details(origins[0][0]).find_column(origins[0][1])

    def _meaning(self, node: exp.Expr, scope: Scope) -> Value | None:
        if parts := name_parts(node):
            is_word = len(parts) == 1 and self._is_keyword(node, parts[0], scope)
            return None if is_word else self.column(parts, scope)
        if isinstance(node, exp.Window) or builtins(self.dialect).merges_rows(node):
            raise Refused(
                f"{node.sql()[:200]} reads many rows, and a single row's value is needed."
            )
        if isinstance(node, exp.Div) and scope.divides_exactly:
            above, below = self.value(node.this, scope), self.value(node.expression, scope)
            return quotient(above, below, self.dialect)
        if call_name(node) == "start_of":
            return self._start_of(node.expressions, scope)
        if isinstance(node, _COMPARISONS):
            return self._comparison(node, scope)
        return None

    def _is_keyword(self, node: exp.Expr, name: str, scope: Scope) -> bool:
        """Such as the `day` of `DATEDIFF(day, a, b)`, which is parsed as a column."""
        holders = (scope.home.relation,) if scope.home else scope.roots
        is_part = self.dialect.bare_date_parts and isinstance(node.parent, exp.Func)
        is_known = name.lower() in (*self.dialect.own_names, *(_DATE_PARTS if is_part else ()))
        return is_known and not any(each.has(name) for each in holders)

    def _start_of(self, arguments: list[exp.Expr], scope: Scope) -> Value:
        grain = next((g for g in GRAINS if len(arguments) == 2 and g == arguments[1].name), None)
        if grain is None:
            raise Refused(f"start_of takes a time and one of {', '.join(map(repr, GRAINS))}.")
        time = self.time(self.value(arguments[0], scope))
        return time.within(lambda sql: self.dates.start_of(sql, grain))

    def _comparison(self, node: exp.Expr, scope: Scope) -> Value | None:
        """Notes the texts that a column is compared with. A typed date means that whole day."""
        tested, *others = node.iter_expressions()
        if isinstance(node, exp.Binary) and name_parts(others[0]) and not name_parts(tested):
            tested, others = others[0], [tested]
        texts = [text for each in others if (text := _text(each)) is not None]
        if not (texts and (parts := name_parts(tested))):
            return None
        value = self.column(parts, scope)
        field, days = value.only_hole, list(filter(None, map(_day, texts)))
        details = self._scanned(field) if field else None
        if len(days) == len(others) and self._is_time(details):
            value = self.time(value)
            if scope.home or isinstance(node, exp.Like | exp.ILike):
                return None
            whole = self.dates.whole_days(node, tested is not node.this, days)
            return value.within(whole).bracketed() if self._has_hours(details) else None
        if field and isinstance(node, exp.EQ | exp.NEQ | exp.In):
            self.compared |= dict.fromkeys((field, text) for text in texts)
        return None

    def _is_time(self, details: ColumnDetails | None) -> bool:
        """Or text that holds times. Nothing is known of a computed column, so it may be one."""
        if details is None or details.dimension_type == "time":
            return True
        return bool(re.match(r"\d{1,4}[-/.]\d\d?[-/.]\d{2,4}", details.maximum or ""))

    def _has_hours(self, details: ColumnDetails | None) -> bool:
        if details and details.dimension_type == "time" and not self.dialect.time.is_text:
            return details.normalized_type not in ("date", "date32")
        return True

    def _definition(self, node: exp.Expr, scope: Scope) -> tuple[exp.Expr, Scope] | None:
        parts = name_parts(node)
        if not parts or parts[-1].casefold() == OWN_TIME:
            return None
        return self._defined(self.place(parts, scope), parts, scope)

    def _defined(
        self, place: Place, parts: Sequence[str], scope: Scope
    ) -> tuple[exp.Expr, Scope] | None:
        relation, key = place.relation, parts[-1].casefold()
        if (sql := relation.formulas.get(key)) is None:
            return None
        is_circular = (relation.name, key) in scope.defining
        if key in relation.stored and (is_circular or (scope.home and len(parts) == 1)):
            return None  # as in `status: lower(status)`, a definition's bare name is the stored one
        if is_circular:
            raise Refused(f"{relation.name}.{parts[-1]} is defined by itself.")
        defining = (*scope.defining, (relation.name, key))
        inner = replace(
            scope, home=place, defining=defining, divides_exactly=False, is_elsewhere=False
        )
        return self.parse(sql), inner

    def _holder(self, name: str, roots: Sequence[Relation]) -> Place:
        holders = [root for root in roots if root.has(name)]
        if len(holders) == 1:
            return Place.at(holders[0])
        own = [f"{r.name}.{n}" for r in roots for n in closest(name, r.column_names(), 1)]
        hits = self.relations.catalog.search(name, 20)
        elsewhere = [hit.display for hit in hits if hit.column and hit.matched_on == "name"]
        raise UnknownName("column", name, list(dict.fromkeys((*own, *elsewhere)))[:5])

    def _follow(self, place: Place, hops: Sequence[str]) -> Place:
        for hop in hops:
            steps = self._steps(place.relation, hop)
            if len(steps) != 1:
                known = (
                    self.links.name(s.link) for s in self.links.steps_from(place.relation.node)
                )
                name = f"{place.relation.name}.{hop}"
                raise UnknownName("join", name, closest(name, known))
            place = Place(place.anchor, (*place.steps, steps[0]), self.links.end_of(steps[0]))
        return place

    def _steps(self, start: Relation, hop: str, by_alias: bool = False) -> list[Step]:
        """A join goes by its alias, by its column, or by the source that it leads to."""
        key = hop.casefold()
        aliased = [s for s in self.links.aliased.get(key, ()) if s.start == start.node]
        if aliased or by_alias:
            return aliased
        steps = [step for step in self.links.steps_from(start.node) if step.up]
        by_column = [s for s in steps if "+".join(s.near_columns).casefold() == key]
        named = [s for s in steps if not by_column and key in self.links.end_of(s).aliases]
        return by_column or [step for step in named if step.link.written] or named


_COMPARISONS = exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between, exp.In, exp.Like
_DATE_PARTS = (*GRAINS, "hour", "minute", "second", "dayofweek", "dayofyear", "weekday", "isoweek")


def _tested_as_filled(term: exp.Expr) -> exp.Expr | None:
    """The `x` of `x IS NOT NULL`."""
    test = term.this if isinstance(term, exp.Not) else term
    is_negated = isinstance(term, exp.Not) != bool(test.args.get("negate"))
    is_filled = isinstance(test, exp.Is) and isinstance(test.expression, exp.Null) and is_negated
    return test.this if is_filled else None


def _text(node: exp.Expr) -> str | None:
    """Of `'paid'`, or of `DATE '2024-03-31'`."""
    literal = node.this if isinstance(node, exp.Cast) and node.is_type("date") else node
    return literal.name if literal.is_string or isinstance(literal, exp.National) else None


def _day(text: str) -> date | None:
    if not re.fullmatch(r"\d{4}-\d\d-\d\d", text):
        return None
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise Refused(f"There is no such day as {text}.") from None
