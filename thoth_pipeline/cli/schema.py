"""`tht schema`. `columns` must start quickly, so the others import what only they need."""

from collections.abc import Sequence
from typing import Annotated, Literal

import typer

from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.cli.options import (
    ConfigOption,
    ConnectionOption,
    JsonOption,
    WhoOption,
    reviewer,
)
from thoth_pipeline.cli.output import print_json, say, warn
from thoth_pipeline.knowledge_store.files import left_out
from thoth_pipeline.project.errors import UnknownName
from thoth_pipeline.project.folder import Project
from thoth_pipeline.scan_store.store import NoScan, Scan, list_scans

command = typer.Typer()
Format = Literal["text", "mermaid"]
Mark = Literal["certified", "deprecated", "none"]


@command.command()
def introspect(
    connection: ConnectionOption = None, as_json: JsonOption = False, config: ConfigOption = None
) -> None:
    """Scan structure alone, reading no rows. Statistics stay those of the last full scan."""
    from thoth_pipeline.scan_store.structure import introspect_connection
    from thoth_pipeline.text.counting import counted

    project = Project.load(config)
    chosen = project.connection(connection)
    scan = introspect_connection(project, chosen)
    catalog = open_catalog(project, chosen.name, scan)
    warnings = [warning.in_words(scan.dialect) for warning in scan.warnings]
    warn(warnings)
    if as_json:
        counts = {"tables": catalog.table_count, "columns": catalog.column_count}
        print_json(
            {"connection": chosen.name, "sync_id": catalog.sync_id, **counts, "warnings": warnings}
        )
    else:
        size = counted(catalog.table_count, "table"), counted(catalog.column_count, "column")
        say(f"Read {' and '.join(size)} of {chosen.name} into scan {catalog.sync_id}.")


@command.command()
def render(
    tables: Annotated[list[str] | None, typer.Argument(help="Default: every table.")] = None,
    form: Annotated[
        Format, typer.Option("--format", help="Text for a prompt, or a Mermaid diagram.")
    ] = "text",
    connection: ConnectionOption = None,
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Print the schema with its accepted joins, as text for a prompt or as a diagram."""
    from thoth_pipeline.catalog.render import render_text
    from thoth_pipeline.joins.diagram import mermaid

    catalog = open_catalog(Project.load(config), connection)
    found = (
        map(catalog.table, tables) if tables else catalog.tables(top_values=False, members=False)
    )
    warn(left_out(catalog.unreadable))
    if form == "mermaid":
        chosen = list({table.ref: table for table in found}.values())
        text = mermaid(chosen, catalog.joins(), catalog.dialect).rstrip()
    else:
        text = render_text(found, catalog.dialect)
    if as_json:
        print_json({"format": form, "text": text})
    else:
        say(text)


@command.command()
def diff(
    before: Annotated[
        str | None, typer.Argument(help="A scan's id. Default: the one before the last change.")
    ] = None,
    after: Annotated[str | None, typer.Argument(help="A scan's id. Default: the latest.")] = None,
    connection: ConnectionOption = None,
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """List what changed between two scans, what can break a query first.

    Also data that looks wrong: volume, freshness, nulls, keys and categories.
    """
    from thoth_pipeline.catalog.scan_index import selected_tables
    from thoth_pipeline.review.answers.dependents import answers_reached
    from thoth_pipeline.scan_store.drift import Change, compare, unlike_tables
    from thoth_pipeline.scan_store.history import data_changes, events

    project = Project.load(config)
    chosen = project.connection(connection)
    scans = list_scans(project, chosen.name)
    if not scans:
        raise NoScan(chosen.name)
    new = _scan_named(scans, after) if after else scans[-1]
    old = _scan_named(scans, before) if before else scans[-2:][0]
    changes: Sequence[Change]
    left_out_count = 0
    if not before and (found := events(project, chosen)):
        last = found[-1]  # whose scans may have been pruned
        old, new = (Scan(new.folder.with_name(each)) for each in (last.before, last.after))
        changes, left_out_count = last.changes, last.left_out
    else:
        had, has = (selected_tables(chosen, tables) for tables in unlike_tables(old, new))
        changes = [*compare(had, has, new.dialect), *data_changes(project, chosen, old, new)]
    reached = answers_reached(project, old, changes)
    if as_json:
        listed = [
            each.model_dump(exclude={"table", "column"})
            | {"data": each.is_of_data, "answers": [a.session for a in reached.get(each, ())]}
            for each in changes
        ]
        print_json(
            {
                "before": old.sync_id,
                "after": new.sync_id,
                "changes": listed,
                "leftOut": left_out_count,
            }
        )
    elif old == new and len(scans) == 1:
        say(f"{new.sync_id} is the only scan, so there is nothing to compare.")
    else:
        say(f"{'Changes' if changes else 'No changes'} from {old.sync_id} to {new.sync_id}.")
        for change in changes:
            label = "breaking" if change.breaking else "data" if change.is_of_data else ""
            say(f"{label:<10}{change}")
            for answer in reached.get(change, ()):
                say(f"{'':<12}reaches the answer to: {answer.in_words()}")
        if left_out_count:
            say(f"And {left_out_count:,} more. Name the two scans to list them all.")
        if not before and new != scans[-1]:
            say(f"The scans since, up to {scans[-1].sync_id}, found no change.")


@command.command()
def mark(
    table: Annotated[str, typer.Argument(help="A table. A family's member marks the family.")],
    status: Annotated[Mark, typer.Argument(help="`none` takes a mark back.")],
    note: Annotated[str, typer.Option(help="Why, or what to use instead.")] = "",
    who: WhoOption = None,
    connection: ConnectionOption = None,
    config: ConfigOption = None,
) -> None:
    """Mark a table certified or deprecated. Search and linking then rank it up or down."""
    from thoth_pipeline.lineage.standing import record_standing

    project = Project.load(config)
    catalog = open_catalog(project, connection)
    found = catalog.table(table)
    chosen = None if status == "none" else status
    record_standing(project, catalog.connection, found, chosen, reviewer(who), note)
    name = found.family.ref.display(catalog.dialect) if found.family else found.display
    say(f"{name} is {chosen or 'no longer marked'}.")


def _scan_named(scans: list[Scan], sync_id: str) -> Scan:
    by_id = {scan.sync_id: scan for scan in reversed(scans)}
    if sync_id not in by_id:
        raise UnknownName("scan", sync_id, list(by_id))
    return by_id[sync_id]


@command.command()
def columns(
    table: Annotated[str, typer.Argument(help="A table's name, in any letter case.")],
    connection: ConnectionOption = None,
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """List a table's columns with their types and descriptions."""
    catalog = open_catalog(Project.load(config), connection)
    warn(left_out(catalog.unreadable))
    found = catalog.table(table)
    listed = [
        {
            "name": c.name,
            "description": c.description or "",
            "type": c.native_type,
            "pk": c.primary_key,
        }
        for c in found.columns
    ]
    if as_json:
        print_json(
            {"table": found.display, "description": found.description or "", "columns": listed}
        )
        return
    say(f"{found.display}: {found.description}" if found.description else found.display)
    # Aligned by hand: importing rich would take longer than all the rest.
    types = [c.native_type + (" primary key" if c.primary_key else "") for c in found.columns]
    name_width = max((len(c.name) for c in found.columns), default=0)
    type_width = max(map(len, types), default=0)
    for column, kind in zip(found.columns, types, strict=True):
        description = " ".join((column.description or "").split())
        say(f"  {column.name:<{name_width}}  {kind:<{type_width}}  {description}".rstrip())
