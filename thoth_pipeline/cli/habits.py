"""`tht habits`."""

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
from thoth_pipeline.cli.output import print_json, print_table, say, warn
from thoth_pipeline.knowledge_store.habit_verdicts import load_entries, settle_habit
from thoth_pipeline.model.display_names import split_name
from thoth_pipeline.model.habits import habits_of
from thoth_pipeline.project.folder import Project

command = typer.Typer()


@command.command("list")
def list_habits(
    table: Annotated[str | None, typer.Argument(help="Default: every table.")] = None,
    connection: ConnectionOption = None,
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """List soft deletes, histories, snapshots, currencies and the like, with their verdicts."""
    project = Project.load(config)
    catalog = open_catalog(project, connection)
    named = dict.fromkeys(each.table for each in load_entries(project, catalog.connection))
    unknown = (name for name in named if not catalog.find_table(split_name(name)))
    warn([f"habits.yaml names {name!r}, which is not in the scan." for name in unknown])
    tables = [catalog.table(table)] if table else catalog.tables()
    found = [(each.display, habit) for each in tables for habit in habits_of(each)]
    if as_json:
        print_json([{"table": name, **habit.as_json()} for name, habit in found])
    else:
        print_table(
            ("Table", "Habit", "What it means"), ((n, h.kind, h.in_words()) for n, h in found)
        )


@command.command()
def settle(
    table: Annotated[str, typer.Argument(help="The table's name.")],
    habit: Annotated[str, typer.Argument(help="As `tht habits list` names it.")],
    status: Annotated[
        Literal["confirmed", "dismissed", "open"],
        typer.Argument(case_sensitive=False, help="Always warn, never warn, or undo a verdict."),
    ],
    note: Annotated[str, typer.Option(help="Why.")] = "",
    who: WhoOption = None,
    connection: ConnectionOption = None,
    config: ConfigOption = None,
) -> None:
    """Settle a habit once, for every query and session."""
    project = Project.load(config)
    catalog = open_catalog(project, connection)
    found, verdict = catalog.one_for(catalog.table(table)), None if status == "open" else status
    settle_habit(project, catalog.connection, found, habit, verdict, reviewer(who), note)
    say(f"{habit} of {found.display} is {status}.")
