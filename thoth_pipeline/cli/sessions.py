"""What the commands that work in a session share."""

from pathlib import Path

from thoth_pipeline.cli.output import note
from thoth_pipeline.project.folder import Project
from thoth_pipeline.review.answers.ledger_check import CHANGED, ledger_problems
from thoth_pipeline.review.sessions.session import Session, open_session
from thoth_pipeline.review.sessions.state import State


def warn_of_changes(session: Session, state: State) -> None:
    for problem in ledger_problems(session, state):
        note(f"warning: {CHANGED}: {problem}")


def session_at(config: Path | None, session_id: str) -> Session:
    return open_session(Project.load(config), session_id)
