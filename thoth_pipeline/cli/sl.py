"""tht sl"""

from typing import Annotated

import typer

from thoth_pipeline.cli.options import (
    ConfigOption,
    ConnectionOption,
    FileOption,
    JsonOption,
    read_input,
)
from thoth_pipeline.cli.output import note, print_json, print_table, say, warn
from thoth_pipeline.knowledge_store.files import left_out
from thoth_pipeline.knowledge_store.semantic_layer import (
    list_sources,
    read_source,
    unreadable_sources,
)
from thoth_pipeline.project.documents import dump_yaml
from thoth_pipeline.project.documents import validate as validated
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.project.folder import Project

command = typer.Typer()
Name = Annotated[str, typer.Argument(help="The source's name.")]
Texts = list[str] | None


@command.command()
def query(
    measure: Annotated[
        list[str],
        typer.Option("--measure", "-m", help="source.measure, or SQL such as sum(orders.total)."),
    ],
    by: Annotated[Texts, typer.Option(help="FIELD, or FIELD:GRAIN from day to year.")] = None,
    where: Annotated[Texts, typer.Option(help="A condition on columns or on measures.")] = None,
    segment: Annotated[Texts, typer.Option(help="source.segment")] = None,
    start: Annotated[str | None, typer.Option("--from", help="The first day: 2024-01-01.")] = None,
    end: Annotated[str | None, typer.Option("--to", help="The last day, included.")] = None,
    time: Annotated[str | None, typer.Option(help="The field that --from and --to limit.")] = None,
    fill: Annotated[bool, typer.Option("--fill", help="List periods without rows too.")] = False,
    all_rows: Annotated[
        bool, typer.Option("--all-rows", help="Also deleted rows, test rows and old versions.")
    ] = False,
    via: Annotated[Texts, typer.Option(help="The join to take where paths compete.")] = None,
    order: Annotated[Texts, typer.Option(help="An output, or OUTPUT:desc.")] = None,
    limit: Annotated[int | None, typer.Option(help="The most rows.")] = None,
    sql: Annotated[bool, typer.Option("--sql", help="Print the SQL and run nothing.")] = False,
    connection: ConnectionOption = None,
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Get numbers from measures. Any scanned table is a source, and no row is counted twice."""
    from thoth_pipeline.measures.compiler import compile_query
    from thoth_pipeline.measures.query import Query

    period = {"field": time, "start": start, "end": end} if time or start or end else None
    lists = {"dimensions": by, "filters": where, "segments": segment, "via": via, "order_by": order}
    fields = {"measures": measure, "period": period, "limit": limit, **lists}
    fields |= {"fill": fill, "all_rows": all_rows}
    asked = validated(Query, {key: v for key, v in fields.items() if v is not None}, "The query")
    project = Project.load(config)
    if sql:
        compiled = compile_query(project, connection, asked)
        print_json(compiled) if as_json else say(compiled.sql)
        return
    from thoth_pipeline.measures.run import run_query

    answer = run_query(project, connection, asked, caller="tht sl query")
    if as_json:
        print_json(answer.as_json())
    else:
        note(answer.compiled.sentence)
        print_table(answer.headers, answer.rows)
        for each in answer.notes:
            note(each)


@command.command("list")
def list_all(
    connection: ConnectionOption = None, as_json: JsonOption = False, config: ConfigOption = None
) -> None:
    """List the sources, imported ones included."""
    project = Project.load(config)
    chosen = project.connection(connection).name
    warn(left_out(unreadable_sources(project, chosen)))
    sources = list_sources(project, chosen)
    if as_json:
        print_json([source.outline() for source in sources])
    elif sources:
        rows = (
            (s.name, s.table_name or "(a query)", s.origin, ", ".join(m.name for m in s.measures))
            for s in sources
        )
        print_table(("Name", "Table", "Origin", "Measures"), rows)
    else:
        note("No sources.")


@command.command()
def read(
    name: Name,
    connection: ConnectionOption = None,
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Print a source as it is used: its own file, over what was imported under its name."""
    project = Project.load(config)
    source = read_source(project, project.connection(connection).name, name).shown()
    if as_json:
        print_json(source)
    else:
        say(dump_yaml(source).rstrip())


@command.command()
def write(
    file: FileOption,
    replace: Annotated[bool, typer.Option("--replace", help="Change an existing source.")] = False,
    connection: ConnectionOption = None,
    config: ConfigOption = None,
) -> None:
    """Store a source's YAML, if its names exist, its SQL runs, and its grain and joins hold."""
    from thoth_pipeline.knowledge_writing.sources import write_source

    project = Project.load(config)
    name = project.connection(connection).name
    written = write_source(project, name, read_input(file), replace=replace)
    warn(written.warnings)
    say(f"Wrote {written.path.relative_to(project.root)}.")


@command.command()
def validate(
    name: Annotated[str | None, typer.Argument(help="Default: every source.")] = None,
    connection: ConnectionOption = None,
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Check stored sources against the catalog and the data. Exit 5 if one is not valid."""
    from thoth_pipeline.knowledge_writing.sources import validate_sources

    project = Project.load(config)
    by_source = validate_sources(project, project.connection(connection).name, name)
    rows = [{"source": each, **vars(f)} for each, findings in by_source.items() for f in findings]
    invalid = {row["source"] for row in rows if row["severity"] == "error"}
    if as_json:
        print_json(rows)
    else:
        for row in rows:
            say("{source}: {severity}: {message}".format_map(row))
        say(f"Valid sources: {len(by_source) - len(invalid)} of {len(by_source)}.")
    if invalid:
        raise typer.Exit(Refused.exit_code)
