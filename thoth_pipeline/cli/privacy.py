"""`tht privacy`."""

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
from thoth_pipeline.privacy import listing
from thoth_pipeline.project.folder import Project

command = typer.Typer()
Mark = Literal["personal", "not-personal"]


@command.command("list")
def list_columns(
    connection: ConnectionOption = None, as_json: JsonOption = False, config: ConfigOption = None
) -> None:
    """List the columns that are withheld, those in doubt, and those that someone marked."""
    project = Project.load(config)
    listed = listing.list_columns(project, open_catalog(project, connection))
    if as_json:
        print_json(list(map(_as_json, listed)))
    else:
        rows = ((each.name, each.holds, each.in_results, each.source) for each in listed)
        print_table(("Column", "Holds", "In results", "Source"), rows)


def _as_json(each: listing.Listed) -> dict[str, object]:
    return {
        "column": each.name,
        "personal": each.column.personal,
        "free_text": each.column.free_text,
        "personal_fields": each.fields,
        "doubtful": each.is_doubtful,
        "override": each.override,
        "by": each.decided and each.decided.by,
        "at": each.decided and each.decided.at,
    }


@command.command("set")
def set_column(
    column: Annotated[str, typer.Argument(help="Such as customers.nickname, or a nested field.")],
    mark: Annotated[Mark, typer.Argument(case_sensitive=False, help="What the column is.")],
    who: WhoOption = None,
    connection: ConnectionOption = None,
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Mark a column either way, for every later scan.

    The values of a personal one leave every stored scan and index at once, and the sessions and
    answers that still hold some are listed.
    """
    from thoth_pipeline.review.gating.marked_values import set_mark  # `list` never pays for it

    project, personal = Project.load(config), mark == "personal"
    catalog = open_catalog(project, connection)
    name, holders, warnings = set_mark(
        project, catalog, column, personal=personal, who=reviewer(who)
    )
    warn(warnings)
    if as_json:
        sessions = [each._asdict() for each in holders]
        print_json({"column": name, "override": personal, "sessions": sessions})
    elif personal:
        say(f"{name} is personal. Its values are gone from every stored scan and index.")
        if holders:
            say("These sessions still hold some, in what people wrote or in an answer:")
            rows = ((each.session, path) for each in holders for path in each.files)
            print_table(("Session", "File"), rows)
    else:
        say(f"{name} is not personal. The next scan stores its values.")
