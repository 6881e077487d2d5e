"""`tht memory`."""

from typing import Annotated

import typer

from thoth_pipeline.cli.options import (
    ConfigOption,
    ConnectionOption,
    JsonOption,
    RationaleOption,
    WhoOption,
    reviewer,
)
from thoth_pipeline.cli.output import print_json, print_table, say
from thoth_pipeline.project.folder import Project
from thoth_pipeline.review.deciding.decisions import retire_memory
from thoth_pipeline.review.deciding.memory import list_memories, recall
from thoth_pipeline.review.sessions.session import open_session

command = typer.Typer()


@command.command("list")
def list_all(
    session: Annotated[str | None, typer.Option(help="Only those offered to this session.")] = None,
    connection: ConnectionOption = None,
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """List the clarifications, values, formulas and SQL that finished sessions left."""
    project = Project.load(config)
    if session:
        memories = recall(open_session(project, session))
    else:
        memories = list_memories(project, project.connection(connection).name)
    if as_json:
        print_json(memories)
    elif memories:
        rows = ([each.id, each.kind, each.score, each.summary] for each in memories)
        print_table(["Memory", "Kind", "Score", "What"], rows)
    else:
        say("No memories.")


@command.command()
def retire(
    memory: Annotated[str, typer.Argument(help="Its id, from `tht memory list`.")],
    rationale: RationaleOption = "",
    who: WhoOption = None,
    config: ConfigOption = None,
) -> None:
    """Stop offering a memory. Sessions that applied it stay as they are."""
    decision = retire_memory(Project.load(config), memory, reviewer(who), rationale)
    say(f"Retired {decision.subject}: {decision.detail}")
