"""A query with every name resolved, and its aggregates sorted by the rows that they read."""

from contextlib import suppress
from dataclasses import dataclass, replace

from sqlglot import exp

from thoth_pipeline.measures.aggregates import Aggregate, Modifiers, Shift, Total
from thoth_pipeline.measures.facts import Fact
from thoth_pipeline.measures.fields import Condition, Fields, Scope, Value
from thoth_pipeline.measures.formulas import mark, spliced
from thoth_pipeline.measures.kept_rows import Lifted, asked_about
from thoth_pipeline.measures.links import Path
from thoth_pipeline.measures.query import OWN_TIME, Dimension, Grain, NamedMeasure, Period, Query
from thoth_pipeline.measures.result import NeedsTime
from thoth_pipeline.measures.statement import Names, word
from thoth_pipeline.measures.totals import Totals
from thoth_pipeline.measures.wording import Wording
from thoth_pipeline.model.display_names import split_name
from thoth_pipeline.project.errors import Refused, UnknownName
from thoth_pipeline.sql.syntax.fragments import conjuncts, name_parts, own_names
from thoth_pipeline.text.spelling import closest


@dataclass(frozen=True)
class Split:
    """A dimension."""

    typed: str
    value: Value | None
    """None for each measure's own time."""
    grain: Grain | None


class Plan:
    def __init__(self, query: Query, fields: Fields) -> None:
        self.query, self._fields, self._totals = query, fields, Totals(fields)
        self.wording = Wording(fields.dialect)
        self.period = query.period or Period()
        self._names = Names()
        self._typed: dict[str, str] = {}
        """Each output's name, by the ways in which it may be typed."""
        self.measures: dict[str, Total] = {}
        for measure in query.measures:
            self._add_measure(NamedMeasure(expr=measure) if isinstance(measure, str) else measure)
        roots = dict.fromkeys(each.root for m in self.measures.values() for each in m.holes)
        self._scope = Scope(roots=tuple(roots))
        self.splits: dict[str, Split] = {}
        for dimension in query.dimensions:
            self._add_split(dimension)
        self.having: list[Total] = []
        self._conditions: list[Condition] = []
        self._on_own_time: list[exp.Expr] = []
        for sql in (*query.filters, *map(self._segment, query.segments)):
            for term in conjuncts(self._tree(sql)):
                self._add_filter(term)
        self.order = [self._ordered(each.field, each.direction) for each in query.order_by]
        self.columns: dict[Aggregate, str] = {}
        """The name of each aggregate's column."""
        self._name_aggregates()
        has_time = any(split.grain for split in self.splits.values())
        self.fill = query.fill or (self._totals.lists_every_period and has_time)
        self.grains, self._time = self._time_axis()
        self.listed_period = self.period if self._limited == self._time else Period()
        """A period of another time than the dimensions' is only a filter."""
        self.facts = self._facts()

    def _tree(self, sql: str) -> exp.Expr:
        """A name needs no quotes, even if it is `Order Details.Quantity` or `order.group`."""
        *source, name = split_name(sql.strip())
        relation = self._fields.relations.find(source) if source and "(" not in source[0] else None
        if relation and (relation.has(name) or name.casefold() in relation.measures):
            parts = [exp.to_identifier(part, quoted=True) for part in reversed((*source, name))]
            return exp.Column(**dict(zip(("this", "table", "db", "catalog"), parts, strict=False)))
        return self._fields.parse(sql)

    def _add_measure(self, measure: NamedMeasure) -> None:
        tree = self._tree(measure.expr)
        wanted = [measure.name] if measure.name else self._headers(tree)
        if measure.name and measure.name.casefold() in self._typed:
            raise Refused(f"Two outputs are named {measure.name}.")
        total = self._totals.total(tree.copy(), measure.expr.strip(), Scope(divides_exactly=True))
        if not (measure.name or name_parts(tree)):  # a filter on `total_due` must mean the column
            wanted = [
                f"{w}_overall" if any(a.root.has(w) for a in total.holes) else w for w in wanted
            ]
        name = self._output(wanted, tree, measure.expr)
        self.wording.measure(name, tree, named=bool(measure.name))
        self.measures[name] = total

    def _add_split(self, dimension: Dimension) -> None:
        tree, grain = self._tree(dimension.field), dimension.granularity
        is_own_time = dimension.field.strip().casefold() == OWN_TIME
        grain = grain or ("day" if is_own_time else None)
        wanted = [f"{each}_{grain}" if grain else each for each in self._headers(tree)]
        name = self._output(wanted, tree, dimension.field, grain)
        self.wording.dimension(tree, grain)
        is_test = not is_own_time and self._fields.is_test(tree, self._scope)
        value = None if is_own_time else self._fields.value(tree, self._scope)
        if value and not value.holes:
            raise Refused(f"The dimension {dimension.field} reads no column.")
        if value and is_test and self._fields.dialect.bit_is_boolean:
            value = value.within(lambda t: f"CASE WHEN {t} THEN 1 WHEN NOT ({t}) THEN 0 END")
        value = value and (self._fields.time(value) if grain else value)
        self.splits[name] = Split(dimension.field, value, grain)

    def _headers(self, tree: exp.Expr) -> list[str]:
        """The one that reads best, and one that also names the table, for when that is taken."""
        if parts := name_parts(tree):
            whole = "_".join(parts[-2:])
            return [whole] if parts[-1].lower() == "name" else [parts[-1], whole]
        header = self.wording.header(tree)
        tables = [parts[-2] for parts in own_names(tree) if parts[1:]]
        return [word(header), word(" of ".join([header, *tables[:1]]).lower())]

    def _output(
        self, wanted: list[str], tree: exp.Expr, typed: str, grain: str | None = None
    ) -> str:
        free = next((each for each in wanted if each.casefold() not in self._typed), wanted[0])
        name = self._names.new(free.lstrip("_") or "value")
        self._typed[name.casefold()] = name
        for spelling in (typed, f"{typed}:{grain}", *(name_parts(tree) or ())[-1:], free):
            self._typed.setdefault(_compact(spelling), name)
        return name

    def _segment(self, name: str) -> str:
        *source, segment = split_name(name.strip())
        relations, quote = self._fields.relations, self._fields.dialect.quote
        holders = (
            [relations.named(".".join(source)).source] if source else relations.sources.values()
        )
        known = {f"{s.name}.{each.name}": (s, each) for s in holders for each in s.segments}
        found = [pair for pair in known.values() if pair[1].name.casefold() == segment.casefold()]
        if len(found) != 1:
            raise UnknownName("segment", name, closest(name, known) or list(known)[:5])
        return f"{quote(found[0][0].name)}.{quote(found[0][1].name)}"

    def _add_filter(self, term: exp.Expr) -> None:
        self.wording.condition(term)
        scope, names = replace(self._scope, divides_exactly=True), own_names(term)
        if any(self._is_output(parts) for parts in names) or self._totals.reads_a_measure(
            term, scope
        ):
            self.having.append(self._over_totals(term).bracketed())
        elif [OWN_TIME] in ([part.casefold() for part in parts] for parts in names):
            self._on_own_time.append(term)
        else:
            self._conditions += self._fields.conditions(term, scope)

    def _is_output(self, parts: list[str]) -> bool:
        return len(parts) == 1 and self._typed.get(parts[0].casefold()) in self.measures

    def _over_totals(self, tree: exp.Expr) -> Total:
        """An expression of measures, in which the query's own may go by their names."""
        label = tree.sql(self._fields.dialect.sqlglot_name)
        outputs = {name.casefold(): total for name, total in self.measures.items()}
        return self._totals.total(tree, label, replace(self._scope, divides_exactly=True), outputs)

    def _ordered(self, field: str, direction: str) -> tuple[str | Total, str]:
        name = self._typed.get(_compact(field))
        if name is None:
            tree = self._tree(field)
            if self._totals.reads_a_measure(tree, self._scope):
                self.wording.order(tree, direction)
                return self._over_totals(tree), direction
            if len(name_parts(tree) or ()) > 1:
                value = self._fields.value(tree, self._scope)
                name = next((n for n, s in self.splits.items() if s.value == value), None)
        if name is None:
            outputs = [*self.splits, *self.measures]
            raise UnknownName("output to order by", field, closest(field, outputs) or outputs)
        self.wording.order(name, direction)
        return name, direction

    def _name_aggregates(self) -> None:
        for name, total in self.measures.items():
            if aggregate := total.only_hole:
                self.columns.setdefault(aggregate, name)
        sorted_by = [key for key, _ in self.order if not isinstance(key, str)]
        for total in (*self.measures.values(), *self.having, *sorted_by):
            for each in total.holes:
                if each not in self.columns:
                    read = each.value.holes[0].column if each.value and each.value.holes else "rows"
                    kinds = (shift.kind for shift in each.modifiers.shifts)
                    wanted = word(" ".join((*kinds, each.function or "value", read)))
                    self.columns[each] = self._names.new(wanted)

    def _time_axis(self) -> tuple[dict[str, Grain], Value | None]:
        """The dimensions that periods are read from, and their time. None is each measure's own."""
        times = dict.fromkeys(split.value for split in self.splits.values() if split.grain)
        shifted = any(each.modifiers.shifts for each in self.columns)
        if self.period.field:
            is_own = self.period.field.strip().casefold() == OWN_TIME
            tree = self._tree(self.period.field)
            self._limited = (
                None if is_own else self._fields.time(self._fields.value(tree, self._scope))
            )
            times = {self._limited: None} if self._limited in times or not times else times
        if len(times) > 1 and (
            shifted or self.fill or (self.query.period and not self.period.field)
        ):
            raise Refused(
                "Several dimensions are times. Name the one to use as the period's field."
            )
        time = next(iter(times), None)
        if not self.period.field:
            self._limited = time
        grains = {n: s.grain for n, s in self.splits.items() if s.grain and s.value == time}
        if self.fill and not grains:
            raise Refused("To fill in periods, give a time dimension a granularity, such as month.")
        return grains, time

    def _facts(self) -> list[Fact]:
        facts: dict[object, Fact] = {}
        for each, name in self.columns.items():
            shared = self._effective(each)
            is_apart = (
                shared.balance
                or shared.daily
                or (shared.null_without_rows and each.function == "count")
            )
            shared = replace(
                shared,
                limits=shared.limits if is_apart else (),
                time=shared.time if self._reads_time(shared) else None,
                is_imported=False,
                null_without_rows=False,
            )
            key = each.root, shared, each if each.call else None, self._lifted(each)
            if key not in facts:
                facts[key] = self._fact(each, shared, by_day=bool(shared.shifts))
            facts[key].aggregates[name] = each
        shifted = {fact.daily_rows for fact in facts.values() if fact.day}
        return [self._sharing(fact, shifted) if shifted else fact for fact in facts.values()]

    def _reads_time(self, modifiers: Modifiers) -> bool:
        asked = self.query.period or self._on_own_time or modifiers.shifts or modifiers.balance
        return bool(asked) or any(split.value is None for split in self.splits.values())

    def _lifted(self, aggregate: Aggregate) -> Lifted:
        values = [*(c.value for c in self._conditions), *(s.value for s in self.splits.values())]
        values.append(self._limited)
        if self._reads_time(aggregate.modifiers) and not self._limited:
            with suppress(Refused):  # it is raised again where the time is needed
                values.append(self._totals.own_time(aggregate.root, aggregate.modifiers.time))
        named = [*(each for value in values if value for each in value.holes), *aggregate.named]
        named += aggregate.whole_of
        return Lifted(
            asked_about(named, self._fields), aggregate.modifiers.is_imported, self.query.all_rows
        )

    def _sharing(self, fact: Fact, readings: set[object]) -> Fact:
        """Beside `previous(m)`, `m` is added up from the same days, and the table is read once."""
        if fact.day or not fact.adds_up:
            return fact
        daily = self._fact(next(iter(fact.aggregates.values())), fact.modifiers, by_day=True)
        daily.aggregates = fact.aggregates
        return daily if daily.daily_rows in readings else fact

    def _effective(self, aggregate: Aggregate) -> Modifiers:
        modifiers = aggregate.modifiers
        if not modifiers.shifts or self.grains:
            return modifiers
        times = (f.details for s in self.splits.values() if s.value and (f := s.value.only_hole))
        if any(each and each.dimension_type == "time" for each in times):
            raise Refused(
                f"{aggregate.label} needs a granularity on the time dimension, such as day."
            )
        if self.period.start or self.period.end:
            return modifiers
        if [(each.kind, each.span) for each in modifiers.shifts] == [("running", None)]:
            return replace(modifiers, shifts=(), daily=None)  # over all time, it is the total
        raise NeedsTime(
            f"{aggregate.label} needs a time dimension with a granularity, or a period."
        )

    def _fact(self, first: Aggregate, modifiers: Modifiers, by_day: bool) -> Fact:
        dates, balance = self._fields.dates, modifiers.balance
        stated = modifiers.time or (balance.time if balance else None)

        def time_of(value: Value | None) -> Value:
            return value or self._totals.own_time(first.root, stated)

        def start_of(value: Value | None, grain: Grain) -> Value:
            return time_of(value).within(lambda sql: dates.start_of(sql, grain))

        fact = Fact(first.root, modifiers, self._lifted(first), conditions=list(self._conditions))
        for term in self._on_own_time:
            scope = replace(self._scope, own_time=start_of(None, "day"))
            fact.conditions += self._fields.conditions(term.copy(), scope)
        if modifiers.shifts:
            self._require_all_days(first, fact, time_of(self._time))
        if by_day:
            fact.day = start_of(self._time, self._smallest_step())
        if self.period.start or self.period.end:
            time = time_of(self._limited)
            self.wording.period(time.holes[0], self.period)
            start = None if by_day and self.listed_period is self.period else self.period.start
            bounds = dates.between(mark(0), start, self.period.end)
            fact.conditions += [
                Condition(spliced(each, [time]), bool(time.only_hole)) for each in bounds
            ]
        for name, split in self.splits.items():
            if not (fact.day and name in self.grains):
                value = start_of(split.value, split.grain) if split.grain else time_of(split.value)
                fact.dimensions[name] = value
        if balance:
            fact.moment = time_of(balance.time)
            fact.periods = [name for name in fact.dimensions if self._dates_a_balance(fact, name)]
        return fact

    def _smallest_step(self) -> Grain:
        """Single days need not be told apart if every total runs from the very start."""
        others = (each.modifiers for each in self.columns if each.modifiers.shifts)
        from_the_start = all(m.shifts == (Shift("running", None),) and not m.daily for m in others)
        if from_the_start and len(self.grains) == 1 and not self.period.start:
            return next(iter(self.grains.values()))
        return "day"

    def _require_all_days(self, aggregate: Aggregate, fact: Fact, time: Value) -> None:
        own = aggregate.modifiers.time
        if own and set(own.holes) != set(time.holes):
            raise Refused(f"{aggregate.label} runs over {own.holes[0]}. Split it by that time.")
        only_accumulates = all(s.kind == "running" and not s.span for s in fact.modifiers.shifts)
        filtered = {each for condition in fact.conditions for each in condition.value.holes}
        if filtered & set(time.holes) and (self._on_own_time or not only_accumulates):
            raise Refused(
                f"A filter on {time.holes[0]} would also hide the earlier days that "
                f"{aggregate.label} reads. Give the dates as the period instead."
            )

    def _dates_a_balance(self, fact: Fact, name: str) -> bool:
        """Whether a dimension is a balance's time, or is of the table of dates that it joins."""

        def reached(value: Value | None) -> set[tuple[Path, str]]:
            between = self._fields.paths.between
            fields = value.holes if value else ()
            return {
                ((*between(fact.root, f.place.anchor), *f.place.steps), f.column) for f in fields
            }

        moment = reached(fact.moment)
        for path, column in reached(fact.dimensions[name]):
            keys = {(path[:at], key) for at, step in enumerate(path) for key in step.near_columns}
            is_beside = any(own == path for own, _ in moment) and (path or self.splits[name].grain)
            if is_beside or moment & {*keys, (path, column)}:
                return True
        return False


def _compact(typed: str) -> str:
    return "".join(typed.casefold().split())
