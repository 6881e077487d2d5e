"""A query's SQL: each fact table in its own CTE, and those put side by side on the dimensions."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.knowledge_store.semantic_layer import (
    read_layer,
    require_certain,
    unreadable_sources,
)
from thoth_pipeline.measures.aggregates import Aggregate
from thoth_pipeline.measures.calendar import Calendar
from thoth_pipeline.measures.facts import FactWriter
from thoth_pipeline.measures.fields import Field, Fields
from thoth_pipeline.measures.links import Links
from thoth_pipeline.measures.paths import Paths
from thoth_pipeline.measures.plan import Plan
from thoth_pipeline.measures.query import Query
from thoth_pipeline.measures.relations import Relations
from thoth_pipeline.measures.result import ComparedValue, Compiled, Output
from thoth_pipeline.measures.statement import Statement
from thoth_pipeline.project.derived import Cache
from thoth_pipeline.project.errors import Refused, UnknownName
from thoth_pipeline.project.folder import Project
from thoth_pipeline.project.garbage_collection import without_collecting

_links = Cache[Links](holds_values=True)


def compile_query(project: Project, connection_name: str | None, query: Query) -> Compiled:
    """Nothing here reaches the warehouse."""
    connection = project.connection(connection_name).name
    try:
        compiled = compile_with(open_links(project, connection), query)
    except UnknownName as error:
        if unreadable := unreadable_sources(project, connection):
            raise Refused(" ".join((str(error), *unreadable))) from None
        raise
    require_certain(project, connection, compiled.sources)
    return compiled


@without_collecting()
def open_links(project: Project, connection_name: str | None = None) -> Links:
    """A connection's sources and the joins between them, kept until either changes."""
    connection = project.connection(connection_name)
    catalog, layer = open_catalog(project, connection.name), read_layer(project, connection.name)
    allowed = connection.settings.probe.allowed_functions
    return _links.get(
        (project.root, connection.name),
        (catalog, layer, allowed),
        lambda _: Links(Relations(catalog, layer.by_name, allowed)),
    )


def compile_with(links: Links, query: Query) -> Compiled:
    fields = Fields(Paths(links, query.via))
    plan, statement = Plan(query, fields), Statement(links.relations)
    writer = _Writer(plan, statement, fields)
    sql = statement.text(writer.query())
    dialect = links.relations.dialect

    def displayed(read: Iterable[Field]) -> tuple[str, ...]:
        origins = (o for each in read for o in each.place.relation.origins(each.column))
        return tuple(dict.fromkeys(table.display(dialect, column) for table, column in origins))

    outputs = []
    for name, split in plan.splits.items():
        values = (fact.dimensions.get(name) or fact.day for fact in plan.facts)
        read = (each for value in values if value for each in value.holes)
        outputs.append(Output(name, "dimension", displayed(read), split.grain))
    for name, total in plan.measures.items():
        read = (f for each in total.holes for v in (each.value, each.call) if v for f in v.holes)
        outputs.append(Output(name, "measure", displayed(read)))
    taken = [f"Joined by {fields.paths.describe(path)}." for path in fields.paths.chosen]
    compiled = Compiled(
        sql=sql,
        outputs=tuple(outputs),
        sources=tuple(statement.sources),
        tables=tuple(table.display(dialect) for table in statement.tables),
        columns=tuple(table.display(dialect, column) for table, column in statement.columns),
        joins=tuple(statement.joins),
        values=tuple(
            dict.fromkeys(
                ComparedValue(column, text)
                for field, text in fields.compared
                for column in displayed([field])
            )
        ),
        notes=tuple(dict.fromkeys((*taken, *statement.notes))),
        sentence=plan.wording.sentence(query.limit, list(statement.left_out), statement.overlaps),
    )
    writer.add_assumptions()  # last, since they read columns that the query does not
    by_sql = {each.sql: each for each in statement.assumptions}
    return replace(compiled, assumptions=tuple(by_sql.values()))


class _Writer:
    def __init__(self, plan: Plan, statement: Statement, fields: Fields) -> None:
        self._plan, self._statement, self._dialect = plan, statement, statement.dialect
        self._calendar = Calendar(statement, plan.grains, plan.listed_period)
        self._facts = [FactWriter(fact, statement, fields) for fact in plan.facts]

    def query(self) -> str:
        plan, quote = self._plan, self._statement.quote
        readings: dict[object, list[FactWriter]] = {}
        for fact, writer in zip(plan.facts, self._facts, strict=True):
            readings.setdefault(fact.daily_rows, []).append(writer)
        for first, *others in readings.values():
            first.pick_rows(others)
        if plan.fill or any(fact.day for fact in plan.facts):
            finest = next((n for n, g in plan.grains.items() if g == self._calendar.finest), "")
            seen = [
                (writer.cte, f"{writer.cte}.{quote('_day' if fact.day else finest)}")
                for fact, writer in zip(plan.facts, self._facts, strict=True)
                if fact.day or finest
            ]
            self._calendar.write(list(dict.fromkeys(seen)))
        for writer in self._facts:
            writer.finish(self._calendar)
        is_combined = len(self._facts) > 1 or plan.fill
        return self._final(self._combine() if is_combined else self._facts[0].cte, is_combined)

    def add_assumptions(self) -> None:
        counted = {a.value.only_hole for a in self._plan.columns if a.distinct and a.value}
        for writer in self._facts:
            writer.assume_unmixed(self._calendar, counted)

    def _combine(self) -> str:
        """Stacked and grouped again, not joined: a join would never match two null keys."""
        plan, statement, quote = self._plan, self._statement, self._statement.quote
        owners = {
            name: writer.cte
            for fact, writer in zip(plan.facts, self._facts, strict=True)
            for name in fact.aggregates
        }
        branches: list[str] = []
        for at, cte in enumerate(writer.cte for writer in self._facts):
            columns = {name: f"{cte}.{quote(name)}" for name in plan.splits}
            for name, owner in owners.items():
                columns[name] = f"{cte}.{quote(name)}" if owner == cte else "NULL"
                is_late = owner not in (each.cte for each in self._facts[:2])
                if not at and is_late and self._dialect.two_nulls_make_text:
                    columns[name] = f"(SELECT {owner}.{quote(name)} FROM {owner} WHERE 1 = 0)"
            branches.append(statement.select(columns, [cte]))
        if plan.fill:
            branches.append(self._every_period(list(owners)))
        stacked = statement.add("stacked", "\n  UNION ALL\n".join(branches))
        keys = {name: f"{stacked}.{quote(name)}" for name in plan.splits}
        values = {name: f"MAX({stacked}.{quote(name)})" for name in owners}
        return statement.add(
            "combined", statement.select(keys | values, [stacked], (), keys.values())
        )

    def _every_period(self, empty: Sequence[str]) -> str:
        """For each value of the other dimensions."""
        plan, statement, quote = self._plan, self._statement, self._statement.quote
        sql = statement.select(
            self._calendar.periods(), [self._calendar.days], start="SELECT DISTINCT"
        )
        periods = groups = statement.add("periods", sql)
        if others := [name for name in plan.splits if name not in plan.grains]:
            each = (
                statement.select(
                    {n: f"{w.cte}.{quote(n)}" for n in others}, [w.cte], start="SELECT DISTINCT"
                )
                for w in self._facts
            )
            groups = statement.add("other_dimensions", "\n  UNION ALL\n".join(each))
        keys = {n: f"{periods if n in plan.grains else groups}.{quote(n)}" for n in plan.splits}
        source = [periods, f"CROSS JOIN {groups}"] if others else [periods]
        return statement.select(keys | dict.fromkeys(empty, "NULL"), source)

    def _final(self, cte: str, is_combined: bool) -> str:
        plan, quote, limit = self._plan, self._statement.quote, self._plan.query.limit

        def column(aggregate: Aggregate) -> str:
            sql, modifiers = f"{cte}.{quote(plan.columns[aggregate])}", aggregate.modifiers
            is_zero = aggregate.function == "count" and (is_combined or modifiers.shifts)
            if plan.query.fill and not modifiers.balance and aggregate.function in ("sum", "count"):
                return f"COALESCE({sql}, 0)"
            return f"COALESCE({sql}, 0)" if is_zero and not modifiers.null_without_rows else sql

        outputs = {name: f"{cte}.{quote(name)}" for name in plan.splits}
        outputs |= {name: total.sql(column) for name, total in plan.measures.items()}
        where = [each.sql(column) for each in plan.having]
        is_top = limit and self._dialect.limit_is_top
        start = f"SELECT TOP {limit}" if is_top else "SELECT"
        lines = [self._statement.select(outputs, [cte], where, start=start, indent="")]
        order = {outputs[k] if isinstance(k, str) else k.sql(column): way for k, way in plan.order}
        for name in plan.splits:  # also settles ties, so that a limit always keeps the same rows
            order.setdefault(outputs[name], "asc")
        if plan.splits:
            lines.append(f"ORDER BY {', '.join(map(self._sort_key, order.items()))}")
        return "\n".join([*lines, f"LIMIT {limit}"] if limit and not is_top else lines)

    def _sort_key(self, key: tuple[str, str]) -> str:
        """Nulls come last on every engine."""
        sql, direction = key
        ordered = f"{sql} DESC" if direction == "desc" else sql
        if self._dialect.has_nulls_last:
            return f"{ordered} NULLS LAST"
        return f"CASE WHEN {sql} IS NULL THEN 1 ELSE 0 END, {ordered}"
