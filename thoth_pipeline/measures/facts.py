"""The aggregates that read the same rows, computed at those rows' own grain.

Most need one SELECT. Otherwise a first CTE picks the rows, and each further need adds one: pairing
days with periods, keeping a balance's last moment, ranking values for a median.
"""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field

from thoth_pipeline.measures.aggregates import Aggregate, Balance, Modifiers
from thoth_pipeline.measures.assumptions import count_groups
from thoth_pipeline.measures.calendar import Calendar
from thoth_pipeline.measures.fields import Condition, Field, Fields, Value
from thoth_pipeline.measures.formulas import Formula
from thoth_pipeline.measures.kept_rows import Lifted
from thoth_pipeline.measures.mixed_rows import mixed_by, refusal
from thoth_pipeline.measures.relations import Relation
from thoth_pipeline.measures.result import Assumption
from thoth_pipeline.measures.rows import Rows
from thoth_pipeline.measures.statement import Statement
from thoth_pipeline.model.display_names import split_name
from thoth_pipeline.project.errors import Refused

_ADDED_UP_BY = {"sum": "SUM", "count": "SUM", "min": "MIN", "max": "MAX"}


@dataclass
class Fact:
    """What to compute, with every name resolved."""

    root: Relation
    modifiers: Modifiers
    """Those that all of its aggregates share."""
    lifted: Lifted
    aggregates: dict[str, Aggregate] = field(default_factory=dict)
    """By the name of their column, as are the dimensions."""
    dimensions: dict[str, Value] = field(default_factory=dict)
    conditions: list[Condition] = field(default_factory=list)
    day: Value | None = None
    """If it reads other days than a period's own, a row's day. Then `dimensions` lacks the time."""
    moment: Value | None = None
    """Of a balance."""
    periods: list[str] = field(default_factory=list)
    """The dimensions within which a balance has a last moment."""

    @property
    def adds_up(self) -> bool:
        """Whether its values for a period follow from its values for each day."""
        aggregates = self.aggregates.values()
        return not self.moment and all(
            a.function in _ADDED_UP_BY and not a.distinct for a in aggregates
        )

    @property
    def daily_rows(self) -> object:
        """Equal for facts that can share one reading of their table, day by day."""
        if not (self.day and self.adds_up):
            return id(self)
        limits = frozenset(each.modifiers.limits for each in self.aggregates.values())
        rows = self.root, self.lifted, tuple(self.conditions), limits
        return rows, self.day, tuple(self.dimensions.items())


class FactWriter:
    def __init__(self, fact: Fact, statement: Statement, fields: Fields) -> None:
        self._fact, self._statement, self._dialect = fact, statement, fields.dialect
        self._stem = split_name(fact.root.name)[-1]
        self._fields = fields
        self._ranked = [
            name
            for name, each in fact.aggregates.items()
            if each.share is not None and not self._dialect.percentile_aggregates
        ]
        self._by_day = bool(fact.day) and fact.adds_up
        self._is_staged = bool(fact.day or fact.moment or self._ranked)
        self._keys = list(fact.dimensions)
        self._carried: list[str] = []
        self._read: tuple[Rows, dict[str, str], list[str]]
        """The first CTE's rows, with the SQL of its keys and of its filters."""
        self._has_own_limits = False
        self.cte = ""

    def pick_rows(self, others: Sequence["FactWriter"]) -> None:
        """Write the first CTE, for `others` too. It is the last unless `finish` has more to do."""
        fact, writers = self._fact, (self, *others)
        aggregates = {name: a for each in writers for name, a in each._fact.aggregates.items()}
        counted = next((a.label for a in aggregates.values() if not a.ignores_repeats), None)
        rows = Rows(self._statement, self._fields, fact.root, fact.lifted, counted)
        limits = list(dict.fromkeys(each.modifiers.limits for each in aggregates.values()))
        where = rows.kept()
        keys = rows.groups(fact.dimensions, [*fact.conditions, *(() if limits[1:] else limits[0])])
        where += rows.conditions(fact.conditions, in_where=True)
        if len(limits) == 1:
            where += rows.conditions(limits[0], in_where=True)
        elif all(limits):
            where.append(f"({' OR '.join(' AND '.join(rows.conditions(c)) for c in limits)})")
        values = {}
        for name, each in aggregates.items():
            if each.call:
                if self._is_staged:
                    raise Refused(f"{each.label}: that function cannot be used over periods.")
                where += rows.conditions(each.conditions)
                values[name] = rows.sql(each.call)
                continue
            value = rows.sql(each.value) if each.value else "*"
            own = (*each.conditions, *(each.modifiers.limits if len(limits) > 1 else ()))
            if tests := " AND ".join(rows.conditions(own)):
                value = f"CASE WHEN {tests} THEN {value if each.value else 1} END"
            if self._is_staged and not self._by_day:
                values[name] = "1" if value == "*" else value
            else:
                values[name] = self._call(each, value)
        keys |= {"_day": rows.sql(fact.day)} if fact.day else {}
        if fact.moment and fact.modifiers.balance:
            keys["_moment"] = rows.sql(fact.moment)
            keys |= {f"_each_{n}": rows.sql(v) for n, v in enumerate(fact.modifiers.balance.each)}
        is_grouped = self._by_day or not self._is_staged
        sql = self._statement.select(
            keys | values, rows.source, where, keys.values() if is_grouped else ()
        )
        suffix = "by_day" if self._by_day else "rows" if self._is_staged else "totals"
        cte = self._statement.add(f"{self._stem}_{suffix}", sql)
        for writer in writers:
            writer._read, writer._has_own_limits = (rows, keys, where), len(limits) > 1
            writer.cte, writer._carried = cte, [*keys, *writer._fact.aggregates]

    def assume_unmixed(self, calendar: Calendar, counted: Set[Field | None]) -> None:
        """`counted` are the columns whose distinct values the query counts."""
        fact, (rows, keys, where) = self._fact, self._read
        for each in fact.aggregates.values():
            for place, habit in mixed_by(each, self._fields, fact.lifted):
                column, groups = Field(place, habit.column.name), [keys[k] for k in fact.dimensions]
                if habit.kind == "snapshot" and column in counted:
                    continue  # divided by the number of days, it is an average
                is_running = any(shift.kind == "running" for shift in each.modifiers.shifts)
                if fact.day and calendar.finest and not is_running:
                    groups.append(self._fields.dates.start_of(keys["_day"], calendar.finest))
                entity = [rows.sql(Formula((Field(place, name),))) for name in habit.entity]
                tests = [*where, *rows.conditions(each.conditions)]
                tests += rows.conditions(each.modifiers.limits) if self._has_own_limits else []
                tests += [f"{key} IS NOT NULL" for key in entity]
                counts = "*" if entity else f"DISTINCT {rows.sql(Formula((column,)))}"
                sql = count_groups(self._statement, groups + entity, rows.source, tests, counts)
                assumed = Assumption(sql, refusal(each, place, habit), habit, str(column))
                self._statement.assumptions.append(assumed)

    def finish(self, calendar: Calendar) -> None:
        if not self._is_staged:
            return
        fact = self._fact
        daily = fact.modifiers.daily if calendar.finest not in (None, "day") else None
        if fact.modifiers.shifts:
            self._pair_with_periods(calendar, bool(daily))
        elif fact.day:
            self._add_own_periods(calendar)
        where = self._keep_moment(fact.modifiers.balance) if fact.modifiers.balance else []
        if self._ranked:
            self._rank(where)
            where = []
        values = {name: self._final_call(name, each) for name, each in fact.aggregates.items()}
        self._group("by_day_totals" if daily else "totals", values, where)
        if daily:
            self._reduce_days(daily)

    def _add_own_periods(self, calendar: Calendar) -> None:
        dates, day = self._fields.dates, self._column("_day")
        where = dates.between(day, calendar.period.start, None)
        self._keys += calendar.grains
        periods = {name: dates.start_of(day, grain) for name, grain in calendar.grains.items()}
        self._extend("by_period", periods, where)

    def _pair_with_periods(self, calendar: Calendar, daily: bool) -> None:
        shifts, quote = self._fact.modifiers.shifts, self._statement.quote
        if daily and len(shifts) > 1 and self._fact.modifiers.daily != "first":
            raise Refused("That running total of another period can only be listed by day.")
        windows, has_start, is_one_day = calendar.windows(f"{self._stem}_windows", shifts, daily)
        periods = [*calendar.grains, *(["_day"] if daily else [])]
        if self._by_day and not has_start:
            self._accumulate(windows, periods)
            return
        day = self._column("_day")
        on = f"{day} {'=' if is_one_day else '<='} {windows}.{quote('_last_day')}"
        on += (
            f" AND {day} >= {windows}.{quote('_first_day')}" if has_start and not is_one_day else ""
        )
        self._carried.remove("_day")
        self._keys += periods
        columns = {name: f"{windows}.{quote(name)}" for name in periods}
        self._extend("by_period", columns, joins=[f"JOIN {windows} ON {on}"])

    def _accumulate(self, windows: str, periods: Sequence[str]) -> None:
        """Totals from the very start, in one pass.

        Pairing each period with every earlier day would be quadratic. So each group gets an empty
        row for each period, and that row takes the total so far.
        """
        statement, quote, aggregates = self._statement, self._statement.quote, self._fact.aggregates
        day, keys = self._column("_day"), {key: self._column(key) for key in self._keys}
        sql = statement.select(keys | {"_day": f"MIN({day})"}, [self.cte], (), keys.values())
        groups = statement.add(f"{self._stem}_first_days", sql)
        last, own = (
            f"{windows}.{quote('_last_day')}",
            {p: f"_period_{n}" for n, p in enumerate(periods)},
        )
        with_rows = keys | {"_day": day, "_is_period": "0"} | dict.fromkeys(own.values(), "NULL")
        listed = {key: f"{groups}.{quote(key)}" for key in keys} | {"_day": last, "_is_period": "1"}
        listed |= {name: f"{windows}.{quote(period)}" for period, name in own.items()}
        branches = (
            statement.select(
                with_rows | {name: self._column(name) for name in aggregates},
                [self.cte],
                [f"{day} IS NOT NULL"],
            ),
            statement.select(
                listed | dict.fromkeys(aggregates, "NULL"),
                [groups, f"CROSS JOIN {windows}"],
                [f"{groups}.{quote('_day')} <= {last}"],
            ),
        )
        self.cte = statement.add(f"{self._stem}_timeline", "\n  UNION ALL\n".join(branches))
        self._carried = [*keys, "_is_period", *own.values()]
        window = (
            f"{_partition(list(map(self._column, keys)))} ORDER BY {self._column('_day')}".strip()
        )
        so_far = {n: f"{self._final_call(n, a)} OVER ({window})" for n, a in aggregates.items()}
        self._extend("so_far", so_far)
        self._carried = [*keys, *aggregates]
        self._keys += periods
        named = {period: self._column(name) for period, name in own.items()}
        self._extend("by_period", named, [f"{self._column('_is_period')} = 1"])

    def _keep_moment(self, balance: Balance) -> list[str]:
        paired = [key for key in self._keys if key not in self._fact.dimensions]
        within = [*self._fact.periods, *paired, *(f"_each_{n}" for n in range(len(balance.each)))]
        window = _partition([self._column(name) for name in within])
        self._extend(
            "moments", {"_kept": f"{balance.end}({self._column('_moment')}) OVER ({window})"}
        )
        return [f"{self._column('_moment')} = {self._column('_kept')}"]

    def _rank(self, where: Sequence[str]) -> None:
        keys, columns = [self._column(key) for key in self._keys], {}
        for name in self._ranked:
            value = self._column(name)
            filled = _partition([*keys, f"CASE WHEN {value} IS NULL THEN 0 ELSE 1 END"])
            columns[f"{name}_rank"] = f"ROW_NUMBER() OVER ({filled} ORDER BY {value})"
            columns[f"{name}_of"] = f"COUNT({value}) OVER ({_partition(keys)})"
        self._extend("ranked", columns, where)

    def _reduce_days(self, how: str) -> None:
        self._keys.remove("_day")
        where, function = [], "AVG"
        if how != "average":
            keys = _partition([self._column(key) for key in self._keys])
            end = f"{'MIN' if how == 'first' else 'MAX'}({self._column('_day')}) OVER ({keys})"
            self._extend(f"{how}_days", {"_kept": end})
            where, function = [f"{self._column('_day')} = {self._column('_kept')}"], "MAX"
        values = {n: self._plain(function, self._column(n)) for n in self._fact.aggregates}
        self._group("totals", values, where)

    def _final_call(self, name: str, aggregate: Aggregate) -> str:
        value = self._column(name)
        if self._by_day:
            return f"{_ADDED_UP_BY[aggregate.function]}({value})"
        if name not in self._ranked:
            return self._call(aggregate, value)
        rank, size = self._column(f"{name}_rank"), self._column(f"{name}_of")
        if aggregate.function == "percentile_disc":
            return f"MIN(CASE WHEN {rank} >= {aggregate.share} * {size} THEN {value} END)"
        # The two values around the percentile's place, each weighted by how near it is.
        distance = f"ABS({rank} - 1 - {aggregate.share} * ({size} - 1))"
        weighted = f"CAST({value} AS {self._dialect.double_type}) * (1 - {distance})"
        return f"SUM(CASE WHEN {distance} < 1 THEN {weighted} END)"

    def _call(self, aggregate: Aggregate, value: str) -> str:
        function = aggregate.function.upper()
        if aggregate.share is None:
            return self._plain(function, value, "DISTINCT " if aggregate.distinct else "")
        if function == "PERCENTILE_CONT":  # between two decimals, DuckDB would round
            value = f"CAST({value} AS {self._dialect.double_type})"
        return f"{function}({aggregate.share}) WITHIN GROUP (ORDER BY {value})"

    def _plain(self, function: str, value: str, distinct: str = "") -> str:
        if function == "AVG" and self._dialect.average_is_rounded:
            value = f"CAST({value} AS {self._dialect.double_type})"
        if function != "COUNT":
            value = self._statement.nullable(value)
        return f"{function}({distinct}{value})"

    def _column(self, name: str) -> str:
        return f"{self.cte}.{self._statement.quote(name)}"

    def _extend(
        self,
        suffix: str,
        columns: Mapping[str, str],
        where: Sequence[str] = (),
        joins: Sequence[str] = (),
    ) -> None:
        every = {**{name: self._column(name) for name in self._carried}, **columns}
        sql = self._statement.select(every, [self.cte, *joins], where)
        self.cte, self._carried = self._statement.add(f"{self._stem}_{suffix}", sql), list(every)

    def _group(self, suffix: str, values: Mapping[str, str], where: Sequence[str]) -> None:
        keys = {name: self._column(name) for name in self._keys}
        sql = self._statement.select({**keys, **values}, [self.cte], where, keys.values())
        self.cte, self._carried = (
            self._statement.add(f"{self._stem}_{suffix}", sql),
            [*keys, *values],
        )


def _partition(keys: Sequence[str]) -> str:
    return f"PARTITION BY {', '.join(keys)}" if keys else ""
