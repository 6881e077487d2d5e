"""`tht sql`."""

import csv
import sys
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from thoth_pipeline.cli.options import ConfigOption, ConnectionOption, JsonOption, read_input
from thoth_pipeline.cli.output import note, print_json, print_table, printable, say
from thoth_pipeline.probe.spreadsheet import defuse
from thoth_pipeline.project.errors import NotFound, Refused, UsageError
from thoth_pipeline.project.folder import Project
from thoth_pipeline.sql.dialects import dialect_named
from thoth_pipeline.sql.findings import Finding, has_errors
from thoth_pipeline.sql.guard import NotReadOnly, check_read_only
from thoth_pipeline.warehouse.value_text import cell_text, value_text

if TYPE_CHECKING:
    from thoth_pipeline.checking.check import Report
    from thoth_pipeline.probe.run import ProbeResult

Format = Literal["table", "csv", "json"]
SqlArgument = Annotated[str | None, typer.Argument(help="The query, unless --file holds it.")]
SqlFileOption = Annotated[
    Path | None, typer.Option("--file", "-f", help="A file, or - for standard input.")
]

command = typer.Typer()


@command.command()
def run(
    sql: SqlArgument = None,
    file: SqlFileOption = None,
    limit: Annotated[int, typer.Option(min=1, help="The most rows to fetch.")] = 1000,
    shape: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="How to print the rows.")
    ] = "table",
    connection: ConnectionOption = None,
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Run one read-only query. Personal values are masked, and the query is audited."""
    from thoth_pipeline.probe.run import run_probe

    project, text = Project.load(config), _given(sql, file)
    result = run_probe(project, connection, text, row_limit=limit, caller="tht sql run")
    if as_json or shape == "json":
        print_json(result)
    elif shape == "csv":
        _print_csv(result)
    else:
        print_table(result.headers, [list(map(cell_text, row)) for row in result.rows])
    for each in result.masked:
        note(f"{each.header} is masked: {each.reason}.")
    if result.cut_cells:
        note(f"{result.cut_cells:,} cells were cut. Raise probe.max_cell_length to see them whole.")
    if result.truncated:
        cap = "--limit" if result.row_count == limit else "probe.max_bytes"
        note(f"Only the first {result.row_count:,} rows. Raise {cap} for more.")


def _print_csv(result: "ProbeResult") -> None:
    def as_text(cell: str) -> str:
        return printable(defuse(cell)) if sys.stdout.isatty() else defuse(cell)

    writer = csv.writer(sys.stdout)
    writer.writerow(map(as_text, result.headers))
    for row in result.rows:
        writer.writerow(None if c is None else as_text(value_text(c)) for c in row)


@command.command()
def check(
    sql: SqlArgument = None,
    file: SqlFileOption = None,
    session: Annotated[
        str | None, typer.Option(help="Also hold it to this session's decisions.")
    ] = None,
    dialect: Annotated[
        str | None,
        typer.Option(help="A driver. Without a connection that has it, only the read-only check."),
    ] = None,
    measure: Annotated[
        bool, typer.Option("--run", help="Run it, and measure on the data what looks doubtful.")
    ] = False,
    question: Annotated[str | None, typer.Option(help="What the query should answer.")] = None,
    connection: ConnectionOption = None,
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Look for what would make a query's answer wrong. Without --run, nothing is run."""
    text = _given(sql, file)
    if dialect and not (session or connection):
        connection = _connection_speaking(dialect, config)
    if dialect and not (session or connection):
        if measure:
            raise UsageError(f"--run needs a project with a {dialect} connection.")
        findings = _read_only_findings(text, dialect)
        rest = "everything else: there is no connection"
        found = {"outputs": [], "uses": [], "checked": ["read-only"], "unchecked": [rest]}
    else:
        project = Project.load(config)
        report = _full_check(project, text, session, connection, dialect, question, measure)
        findings = list(report.findings)
        found = {key: getattr(report, key) for key in ("outputs", "uses", "checked", "unchecked")}
        found |= {"fields": list(report.fields)} if report.fields else {}
    if as_json:
        print_json(found | {"findings": findings})
    else:
        _print_check(findings, **found)
    if has_errors(findings):
        raise typer.Exit(Refused.exit_code)


def _print_check(
    findings: list[Finding],
    outputs: list[str],
    uses: list[str],
    checked: list[str],
    unchecked: list[str],
    fields: list[str] | None = None,
) -> None:
    for title, names in (("Outputs", outputs), ("Fields", fields), ("Uses", uses)):
        if names:
            say(f"{title}: {', '.join(names)}")
    for each in findings:
        say(f"{each.severity}: {each.code}: {each.text}")
        if each.repair:
            say(textwrap.indent(f"Repair: {each.repair.strip()}", "  "))
    if not findings:
        say("No findings.")
    say(f"Checked: {', '.join(checked)}.")
    for reason in unchecked:
        say(f"Not checked: {reason.removesuffix('.')}.")


def _connection_speaking(dialect: str, config: Path | None) -> str | None:
    """The project's one connection with that driver."""
    try:
        connections = Project.load(config).connections.values()
    except NotFound:
        if config:
            raise
        return None
    speaking = [each.name for each in connections if each.dialect == dialect_named(dialect)]
    if len(speaking) > 1:
        raise UsageError(f"Name a connection: {', '.join(speaking)}.")
    return speaking[0] if speaking else None


def _read_only_findings(sql: str, dialect: str) -> list[Finding]:
    try:
        check_read_only(sql, dialect_named(dialect))
    except NotReadOnly as error:
        return [Finding("not_read_only", "error", error.reason)]
    return []


def _full_check(
    project: Project,
    sql: str,
    session: str | None,
    connection: str | None,
    dialect: str | None,
    question: str | None,
    measure: bool,
) -> "Report":
    from thoth_pipeline.checking.check import check_query, examine
    from thoth_pipeline.review.sessions.session import open_session

    opened = open_session(project, session) if session else None
    if opened and connection not in (None, opened.connection):
        raise UsageError(f"That session is on the connection {opened.connection}.")
    used = project.connection(opened.connection if opened else connection)
    if dialect and dialect_named(dialect) != used.dialect:
        raise UsageError(f"The connection {used.name} speaks {used.dialect.name}, not {dialect}.")
    if not opened:
        return check_query(project, used.name, sql, question, run=measure, caller="tht sql check")
    from thoth_pipeline.review.queries.findings import check_session_sql

    check = check_session_sql(opened, sql)
    return examine(project, used, check, question, run=measure, caller="tht sql check")


def _given(sql: str | None, file: Path | None) -> str:
    if file and sql is None:
        return read_input(file)
    if sql is not None and not file:
        return sql
    raise UsageError("Give the query either as an argument or with --file.")
