"""Who decides, and in which session: what the review commands share."""

import getpass
import os
from pathlib import Path
from typing import Annotated

import typer

from thoth_pipeline.cli.output import note
from thoth_pipeline.project.folder import Project
from thoth_pipeline.review.answers.ledger_check import CHANGED, ledger_problems
from thoth_pipeline.review.sessions.session import Session, open_session
from thoth_pipeline.review.sessions.state import State

SessionArgument = Annotated[str, typer.Argument(metavar="ID", help="The session's id.")]
RationaleOption = Annotated[str, typer.Option("--rationale", help="Why. The ledger keeps it.")]
WhoOption = Annotated[
    str | None,
    typer.Option("--who", envvar="THOTH_REVIEWER", help="Your name. Default: your login name."),
]


def reviewer(who: str | None) -> str:
    try:
        return who or getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return f"uid {os.getuid()}"


def warn_of_changes(session: Session, state: State) -> None:
    for problem in ledger_problems(session, state):
        note(f"warning: {CHANGED}: {problem}")


def session_at(config: Path | None, session_id: str) -> Session:
    return open_session(Project.load(config), session_id)
