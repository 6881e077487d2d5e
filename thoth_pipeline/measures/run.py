"""A query's rows, through the guard, the masking and the audit of any probe."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from thoth_pipeline.checking.check import examine
from thoth_pipeline.measures.compiler import compile_query, open_links
from thoth_pipeline.measures.query import Query
from thoth_pipeline.measures.relations import Relations
from thoth_pipeline.measures.result import Compiled
from thoth_pipeline.probe.cells import Cell
from thoth_pipeline.probe.run import ProbeResult, run_probe
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.project.folder import Project
from thoth_pipeline.sql.check import check_sql
from thoth_pipeline.sql.findings import Finding

MAX_ROWS = 100_000
OF_THE_DATA = (
    *("spellings", "sentinel", "repeated_name", "inequality_drops_nulls", "deprecated_table"),
    *("number_as_text", "number_against_text", "day_as_text"),
)
"""The checks that find fault with the values. The others are about SQL that a person wrote."""


@dataclass(frozen=True)
class Answer:
    compiled: Compiled
    probe: ProbeResult
    findings: tuple[Finding, ...]
    """What the checks say of the question itself, such as that no row has a filter's value."""

    @property
    def headers(self) -> list[str]:
        return [output.name for output in self.compiled.outputs]

    @property
    def rows(self) -> list[list[Cell]]:
        return self.probe.rows

    @property
    def notes(self) -> list[str]:
        masked = (f"{each.header} is masked: {each.reason}" for each in self.probe.masked)
        cut = f"Only the first {len(self.rows):,} rows are here. Add a filter or a limit."
        return [
            *(each.message for each in self.findings),
            *self.compiled.notes,
            *masked,
            *([cut] if self.probe.truncated else []),
        ]

    def as_json(self) -> dict[str, Any]:
        return {
            "headers": self.headers,
            "rows": self.rows,
            "totalRows": len(self.rows),
            "truncated": self.probe.truncated,
            "sql": self.compiled.sql,
            "notes": self.notes,
            "sentence": self.compiled.sentence,
        }


def run_query(
    project: Project,
    connection_name: str | None,
    query: Query,
    *,
    caller: str = "python",
    row_limit: int = MAX_ROWS,
) -> Answer:
    compiled = compile_query(project, connection_name, query)
    connection = project.connection(connection_name)
    probe = run_probe(project, connection.name, compiled.sql, row_limit=row_limit, caller=caller)
    require_assumptions(project, connection.name, compiled, caller)
    relations = open_links(project, connection.name).relations
    checked = check_sql(compiled.sql, relations.catalog, relations.allowed_functions)
    suspected = examine(project, connection, checked, None, run=False, caller=caller).findings
    findings = *checked.findings, *(each for each in suspected if each.code in OF_THE_DATA)
    return Answer(compiled, probe, (*findings, *_emptiness(compiled, probe, relations)))


def require_assumptions(project: Project, connection: str, compiled: Compiled, caller: str) -> None:
    """The scan may be a day old, or may have read only a sample."""
    for each in compiled.assumptions:
        if int(str(run_probe(project, connection, each.sql, caller=caller).rows[0][0])):
            raise Refused(each.refusal)


def _emptiness(compiled: Compiled, probe: ProbeResult, relations: Relations) -> Iterator[Finding]:
    """A period that the data does not reach gives a 0 that looks like an answer."""
    figures = [at for at, each in enumerate(compiled.outputs) if each.kind == "measure"]
    if not all(_is_nothing(row[at]) for row in probe.rows for at in figures):
        return
    columns = {name: relations.catalog.column(name)[1] for name in compiled.columns}
    seen = ", and ".join(
        f"{name} from {each.minimum} to {each.maximum}"
        for name, each in columns.items()
        if each.dimension_type == "time" and each.minimum and not each.personal
    )
    if seen:
        yield Finding(
            "empty_result", "note", f"The result is empty or 0. The last scan saw {seen}."
        )


def _is_nothing(cell: Cell) -> bool:
    """A decimal comes as text, such as `0.00`."""
    return not cell or bool(re.fullmatch(r"-?0(\.0*)?(E[-+]\d+)?", str(cell)))
