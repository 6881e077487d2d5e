"""`tht knowledge`. Each command imports its own work, because most need no SQL parser."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from thoth_pipeline.cli.options import (
    ConfigOption,
    ConnectionOption,
    JsonOption,
    WhoOption,
    reviewer,
)
from thoth_pipeline.cli.output import note, print_json, print_table, say, warn
from thoth_pipeline.importers.collector import Report
from thoth_pipeline.knowledge_writing.unmapped import list_unmapped
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.project.folder import Project

command = typer.Typer()
imports = typer.Typer(no_args_is_help=True)
command.add_typer(imports, name="import", help="Import without a model. Repeat it to update.")


@command.command()
def check(
    connection: Annotated[str | None, typer.Option(help="Default: every connection.")] = None,
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Check pages, sources and descriptions against the latest scan. Exit 5 on an error.

    It never connects to the warehouse, so it can run in CI.
    """
    from thoth_pipeline.knowledge_writing.check import check_knowledge

    project = Project.load(config)
    names = [project.connection(connection).name] if connection else project.connections
    problems = sorted({problem for name in names for problem in check_knowledge(project, name)})
    if as_json:
        print_json(problems)
    else:
        say("\n".join(f"{p.file}: {p.severity}: {p.message}" for p in problems) or "No problems.")
    if any(problem.severity == "error" for problem in problems):
        raise typer.Exit(Refused.exit_code)


@command.command()
def describe(
    name: Annotated[str, typer.Argument(help="A table, or table.column.")],
    text: Annotated[str, typer.Argument(help="An empty text removes yours.")],
    who: WhoOption = None,
    connection: ConnectionOption = None,
    config: ConfigOption = None,
) -> None:
    """Describe a table or a column. Your text comes before any imported one or an assistant's."""
    from thoth_pipeline.knowledge_writing.descriptions import set_description

    project = Project.load(config)
    path = set_description(project, project.connection(connection).name, name, text, reviewer(who))
    say(f"Wrote {path.relative_to(project.root)}.")


@command.command()
def unmapped(
    connection: ConnectionOption = None, as_json: JsonOption = False, config: ConfigOption = None
) -> None:
    """List what imports and assistants found in a source and could not find in the warehouse."""
    project = Project.load(config)
    items = list_unmapped(project, project.connection(connection).name)
    if as_json:
        print_json(items)
    elif items:
        rows = ((item.name, item.origin, item.source, item.reason) for item in items)
        print_table(("Name", "Origin", "Source", "Reason"), rows)
    else:
        note("Nothing is unmapped.")


@imports.command()
def dbt(
    manifest: Annotated[Path, typer.Argument(help="manifest.json, or the dbt project's folder.")],
    connection: ConnectionOption = None,
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Import descriptions, keys, joins, and MetricFlow's models and metrics."""
    from thoth_pipeline.importers.dbt import import_dbt

    _run(lambda project, name: import_dbt(project, name, manifest), config, connection, as_json)


@imports.command()
def lookml(
    folder: Annotated[Path, typer.Argument(help="The LookML project's folder.")],
    connection: ConnectionOption = None,
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Import views as sources with their measures, and the joins of explores."""
    from thoth_pipeline.importers.lookml import import_lookml

    _run(lambda project, name: import_lookml(project, name, folder), config, connection, as_json)


@imports.command()
def history(
    folder: Annotated[
        Path | None, typer.Argument(help="A folder of .sql files. Default: pg_stat_statements.")
    ] = None,
    connection: ConnectionOption = None,
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Count the tables and joins that queries use. No query text or literal is stored."""
    from thoth_pipeline.importers.history import import_history

    _run(lambda project, name: import_history(project, name, folder), config, connection, as_json)


@imports.command()
def dictionary(
    file: Annotated[Path, typer.Argument(help="CSV with the headings table, column, description.")],
    connection: ConnectionOption = None,
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Import a data dictionary that a spreadsheet saved as CSV."""
    from thoth_pipeline.importers.dictionary import import_dictionary

    _run(lambda project, name: import_dictionary(project, name, file), config, connection, as_json)


@imports.command()
def markdown(
    folder: Annotated[Path, typer.Argument(help="A folder of .md files, such as Notion's export.")],
    connection: ConnectionOption = None,
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Import Markdown files as wiki pages, marking the names that the catalog lacks."""
    from thoth_pipeline.importers.markdown import import_markdown

    _run(lambda project, name: import_markdown(project, name, folder), config, connection, as_json)


def _run(
    importer: Callable[[Project, str], Report],
    config: Path | None,
    connection: str | None,
    as_json: bool,
) -> None:
    project = Project.load(config)
    report = importer(project, project.connection(connection).name)
    if as_json:
        print_json(report)
        return
    warn(report.notes)
    say("\n".join(f"{what}: {count:,}" for what, count in report.counts.items()))
    if "unmapped" in report.counts:
        note("`tht knowledge unmapped` lists what was left out, and why.")
