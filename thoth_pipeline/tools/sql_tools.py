"""Tools that reach a warehouse, and the one that says which can be reached."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

from pydantic import Field

from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.checking.check import check_query
from thoth_pipeline.probe.cells import Cell
from thoth_pipeline.probe.run import ProbeFailed, ProbeResult, run_probe
from thoth_pipeline.project.errors import ThothError
from thoth_pipeline.scan_store.store import NoScan
from thoth_pipeline.sql.findings import Finding
from thoth_pipeline.text.counting import counted
from thoth_pipeline.tools.context import Context
from thoth_pipeline.tools.markdown import bullets, code_block, escape, paragraphs, section, table
from thoth_pipeline.tools.registry import Arguments, ConnectionArguments, ToolResult, tool
from thoth_pipeline.warehouse.value_text import cell_text

ROWS_SHOWN = 20
COLUMNS_SHOWN = 60
CELL_LENGTH_SHOWN = 200
REASONS_SHOWN = 10
REPAIRS_SHOWN = 3


@tool()
def list_connections(context: Context, _: Arguments) -> ToolResult:
    """List the connections that you may use, each with its SQL dialect and its last scan."""
    listed = [_connection(context, name) for name in context.connections]
    keys = ("name", "driver", "tableCount")
    rows = [[*map(each.get, keys), each.get("scannedAt") or each["problem"]] for each in listed]
    markdown = table(["Connection", "Dialect", "Tables", "Last scan"], rows)
    return ToolResult(markdown if listed else "You have no connections.", {"connections": listed})


def _connection(context: Context, name: str) -> dict[str, Any]:
    """One that is not scanned, or whose variable is not set, does not hide the others."""
    found: dict[str, Any] = {"name": name, "driver": None, "scanAvailable": False}
    try:
        found["driver"] = context.project.connection(name).dialect.name
        catalog = open_catalog(context.project, name)
    except ThothError as error:
        return found | {"problem": str(error)}
    scanned_at = catalog.scanned_at.isoformat(timespec="seconds")
    return found | {
        "scanAvailable": True,
        "tableCount": catalog.table_count,
        "scannedAt": scanned_at,
    }


class SqlArguments(ConnectionArguments):
    sql: str
    """One query, in the connection's own dialect."""
    row_limit: int = Field(default=100, ge=1, le=1000)
    """The most rows to fetch."""


def _no_rows(given: Mapping[str, Any]) -> dict[str, Any]:
    nothing: dict[str, Any] = {"headers": [], "rows": [], "rowCount": 0, "truncated": False}
    return nothing | {"sql": given.get("sql"), "wrappedSql": "", "findings": []}


@tool(empty=_no_rows)
def sql_execution(context: Context, arguments: SqlArguments) -> ToolResult:
    """Run one read-only query, to check a value, a count or a join against the data.

    Values from personal columns come back as [masked]; you can still filter on them and count
    them. You see the first 20 rows, so aggregate rather than page.
    """
    try:
        result = run_probe(
            context.project,
            arguments.connection_name,
            arguments.sql,
            row_limit=arguments.row_limit,
            caller=context.caller,
        )
    except ProbeFailed as error:
        failure = _no_rows({"sql": arguments.sql}) | {"wrappedSql": error.sent, "error": str(error)}
        return ToolResult(f"The query failed:\n\n{code_block(str(error))}", failure, exit_code=1)
    findings = _findings(context, arguments)
    markdown = paragraphs(_result_markdown(result), findings_markdown(findings))
    return ToolResult(markdown, dict(result.model_dump(mode="json"), findings=findings))


def _findings(context: Context, arguments: SqlArguments) -> Sequence[Finding]:
    try:
        return check_query(context.project, arguments.connection_name, arguments.sql).findings
    except NoScan:
        return ()


def findings_markdown(findings: Sequence[Finding]) -> str:
    lines = [f"{each.severity} {each.code}: {escape(each.text)}" for each in findings]
    repairs = (f"With {f.code} repaired:\n\n{code_block(f.repair)}" for f in findings if f.repair)
    return paragraphs(section("Findings", lines), *islice(repairs, REPAIRS_SHOWN))


def rows_table(headers: Sequence[str], rows: Sequence[Sequence[Cell]]) -> str:
    cells = (list(map(cell_text, row[:COLUMNS_SHOWN])) for row in rows[:ROWS_SHOWN])
    shown, hidden = headers[:COLUMNS_SHOWN], len(headers) - COLUMNS_SHOWN
    return paragraphs(
        table(shown, cells, CELL_LENGTH_SHOWN),
        f"{hidden:,} more columns are not shown here." if hidden > 0 else None,
    )


def _result_markdown(result: ProbeResult) -> str:
    count = counted(result.row_count, "row")
    notes = [f"The first {count}; the query has more." if result.truncated else f"{count}."]
    if result.row_count > ROWS_SHOWN:
        notes.append(f"{result.row_count - ROWS_SHOWN:,} more rows are not shown here.")
    reasons = [escape(f"{each.header} is masked: {each.reason}.") for each in result.masked]
    return paragraphs(
        rows_table(result.headers, result.rows),
        " ".join(notes),
        bullets(reasons[:REASONS_SHOWN]),
    )
