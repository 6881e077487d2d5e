"""The first checks of a query, which need only a schema. `checking` builds on them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from thoth_pipeline.model.details import Schema
from thoth_pipeline.model.fields import field_name
from thoth_pipeline.sql.checks.fan_out import FanOut, fan_outs
from thoth_pipeline.sql.checks.grain import Grains
from thoth_pipeline.sql.checks.joins import UnknownJoin, unknown_joins
from thoth_pipeline.sql.checks.literals import Comparison, comparisons, unknown_literals
from thoth_pipeline.sql.checks.tables import doubtful_tables
from thoth_pipeline.sql.findings import Finding, worst_first
from thoth_pipeline.sql.guard import NotReadOnly, ReadOnlyQuery, check_read_only
from thoth_pipeline.sql.lineage import Lineage, Source, trace
from thoth_pipeline.sql.syntax.functions import builtins

_TOO_DEEP = Finding("untraced", "warning", "The query is too deep to check for fan-out.")
_NOTHING = Lineage((), frozenset(), frozenset(), ())


class Doubts(NamedTuple):
    """What lies behind the findings that `checking` can measure."""

    fan_outs: Sequence[FanOut] = ()
    joins: Sequence[UnknownJoin] = ()
    literals: Sequence[Comparison] = ()


@dataclass(frozen=True)
class SqlCheck:
    outputs: tuple[str, ...]
    """Display names of the base columns whose values reach the result."""
    uses: tuple[str, ...]
    """Those that only join, filter, group or order."""
    findings: tuple[Finding, ...]
    """Errors first."""
    lineage: Lineage
    """Empty if the guard refused the query."""
    sql: str = ""
    parsed: ReadOnlyQuery | None = field(default=None, repr=False, compare=False)
    grains: Grains | None = field(default=None, repr=False, compare=False)
    fields: tuple[str, ...] = ()
    """The nested fields whose values reach the result, such as `main.calls.berth.draught`."""
    doubts: Doubts = field(default=Doubts(), repr=False, compare=False)


def check_sql(sql: str, schema: Schema, allowed_functions: Collection[str] = ()) -> SqlCheck:
    def displayed(sources: Iterable[Source]) -> tuple[str, ...]:
        return tuple(sorted(table.display(schema.dialect, column) for table, column in sources))

    try:
        query = check_read_only(sql, schema.dialect, allowed_functions)
    except NotReadOnly as refusal:
        return SqlCheck((), (), (Finding("not_read_only", "error", refusal.reason),), _NOTHING)
    lineage = trace(query.tree, schema)
    grains = Grains(lineage, builtins(schema.dialect))
    findings = list(lineage.findings)
    try:
        repeated = list(fan_outs(query.tree, grains, schema.dialect))
    except RecursionError:
        repeated = []
        findings.append(_TOO_DEEP)
    joins = list(unknown_joins(lineage, schema.dialect))
    unseen = list(comparisons(query.nodes, lineage, schema.dialect))
    findings += [
        *(Finding("fan_out", each.severity, each.message) for each in repeated),
        *(Finding("unknown_join", "warning", each.message) for each in joins),
        *doubtful_tables(lineage, grains),
        *unknown_literals(unseen, schema.dialect),
    ]
    outputs, uses = displayed(lineage.outputs), displayed(lineage.uses)
    fields = {
        f"{part.table.display(schema.dialect)}.{field_name(part.column, part.path)}"
        for column in lineage.columns
        for part in column.revealed
        if part.path and all(part.path)
    }
    nested, doubts = tuple(sorted(fields)), Doubts(repeated, joins, unseen)
    found = worst_first(findings)
    return SqlCheck(outputs, uses, found, lineage, sql, query, grains, nested, doubts)
