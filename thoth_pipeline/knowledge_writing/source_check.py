"""A semantic-layer source against the catalog: each of its definitions must compile.

Nothing here reaches the warehouse.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial

from thoth_pipeline.catalog.catalog import Catalog
from thoth_pipeline.knowledge_store.entry import ASSISTANT
from thoth_pipeline.knowledge_store.mentions import unmarked
from thoth_pipeline.knowledge_store.source import Source, SourceJoin
from thoth_pipeline.knowledge_writing.outcome import errors_in, placed
from thoth_pipeline.measures.compiler import compile_with
from thoth_pipeline.measures.fields import Fields, Scope
from thoth_pipeline.measures.links import Links, is_target
from thoth_pipeline.measures.paths import Paths
from thoth_pipeline.measures.query import Dimension, Period, Query
from thoth_pipeline.measures.relations import Relation, Relations
from thoth_pipeline.measures.result import NeedsTime
from thoth_pipeline.project.errors import ThothError, UnknownName
from thoth_pipeline.sql.check import check_sql
from thoth_pipeline.sql.findings import Finding
from thoth_pipeline.sql.guard import check_read_only
from thoth_pipeline.sql.syntax.fragments import own_columns, parse_expression

NO_ROWS = "1 = 0"


@dataclass(frozen=True)
class Definition:
    place: str
    text: str
    note: str
    """The description, which may mark it as unverified."""
    sql: Callable[[tuple[str, ...]], str]
    """A query that uses it, under the given filters."""


class SourceChecker:
    def __init__(
        self, catalog: Catalog, sources: Mapping[str, Source], allowed_functions: tuple[str, ...]
    ) -> None:
        self.catalog, self._sources, self._allowed = catalog, sources, allowed_functions
        self._links = Links(Relations(catalog, sources, allowed_functions))

    def findings(self, own: Source) -> list[Finding]:
        """The faults in what `own` itself says, and not in what it inherits from an import."""
        findings = self._query_findings(own.sql) if own.sql else []
        if errors_in(findings):
            return findings
        links = self.links(own)
        try:
            relation = links.relations.named(own.name)
        except ThothError as error:
            return [_finding("table", error, " ".join(own.descriptions.values()))]
        for definition in self.definitions(own, links):
            try:
                self._require(definition)
            except ThothError as error:
                findings.append(_finding(definition.place, error, definition.note))
        for column in own.columns:
            hides = column.expr and column.name.casefold() in relation.stored
            if hides and column.origin == ASSISTANT:
                hidden = ThothError("it would hide the stored column. Give it another name.")
                findings.append(_finding(f"columns.{column.name}", hidden, ""))
        for join in own.joins:
            try:
                _require_join(join, relation, links)
            except ThothError as error:
                findings.append(_finding(f"joins.{join.alias or join.to}", error, ""))
        return findings

    def links(self, own: Source) -> Links:
        """The joins, with `own` as a source even if another hides it or its table is left out."""
        used = self._sources.get(own.name.casefold())
        is_over_same_rows = used and (own.table, own.sql) in ((None, None), (used.table, used.sql))
        if used and is_over_same_rows and all(each in used.measures for each in own.measures):
            return self._links
        sources = {**self._sources, own.name.casefold(): own.over(used) if used else own}
        return Links(Relations(self.catalog, sources, self._allowed))

    def definitions(self, own: Source, links: Links) -> Iterator[Definition]:
        quote = self.catalog.dialect.quote

        def named(name: str) -> str:
            return f"{quote(own.name)}.{quote(name)}"

        def over_rows(name: str, filters: tuple[str, ...]) -> str:
            fields = Fields(Paths(links))  # SQL Server takes a condition only as a condition
            is_test = fields.is_test(fields.parse(named(name)), Scope())
            test = named(name) if is_test or name in segments else f"{named(name)} IS NULL"
            query = Query(measures=(f"count({quote(own.name)}.*)",), filters=(test, *filters))
            return compile_with(links, query).sql

        segments = [segment.name for segment in own.segments]
        for name in own.grain:
            yield Definition("grain", name, "", partial(over_rows, name))
        for column in own.columns:
            note, sql = " ".join(column.descriptions.values()), partial(over_rows, column.name)
            yield Definition(f"columns.{column.name}", column.expr or "", note, sql)
        for each in own.segments:
            sql = partial(over_rows, each.name)
            yield Definition(f"segments.{each.name}", each.expr, each.description or "", sql)
        for m in own.measures:
            text, sql = f"{m.expr} {m.filter}", partial(_measure_sql, links, named(m.name))
            yield Definition(f"measures.{m.name}", text, m.description or "", sql)

    def _require(self, definition: Definition) -> None:
        sql = definition.sql(())
        check_read_only(sql, self.catalog.dialect, self._allowed)
        has_subquery = "select" in definition.text.lower()  # whose names the compiler leaves alone
        if has_subquery and (errors := errors_in(self._query_findings(sql))):
            raise ThothError(errors[0])

    def _query_findings(self, sql: str) -> list[Finding]:
        return placed("sql", check_sql(sql, self.catalog, self._allowed).findings)


def _measure_sql(links: Links, measure: str, filters: tuple[str, ...]) -> str:
    query = Query(measures=(measure,), filters=filters)
    try:
        return compile_with(links, query).sql
    except NeedsTime:
        day = datetime.now(UTC).date()
        today = Period(start=day, end=day)
        by_day = {"dimensions": (Dimension(field="metric_time"),), "period": today}
        return compile_with(links, query.model_copy(update=by_day)).sql


def _require_join(join: SourceJoin, own: Relation, links: Links) -> None:
    target, fields, sides = links.relations.named(join.to), Fields(Paths(links)), set()
    for column in own_columns(parse_expression(join.on, links.relations.dialect)):
        sides.add(in_target := is_target(column, join, own, target))
        fields.column([(target if in_target else own).name, column.name], Scope())
    if len(sides) < 2:
        raise ThothError("`on` must name a column of each side. A self-join needs an `alias`.")


def _finding(place: str, error: ThothError, note: str) -> Finding:
    marked = isinstance(error, UnknownName) and unmarked(note).unverified
    return Finding("invalid_source", "warning" if marked else "error", f"{place}: {error}")
