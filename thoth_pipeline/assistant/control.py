"""Starting, stopping and watching the built-in assistant, from any process.

A run holds a lock, which the system frees if its process dies. That is how an interrupted run is
told from a live one.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from pathlib import Path
from threading import Thread
from typing import Literal, cast, get_args

from thoth_pipeline.assistant.events import Ending, Event, read_events
from thoth_pipeline.project.errors import Refused, ThothError
from thoth_pipeline.project.files import locked, safe_name
from thoth_pipeline.project.folder import Project
from thoth_pipeline.review.sessions.drafts import clean_question
from thoth_pipeline.review.sessions.session import open_session, session_ids

LOCK_WAIT_SECONDS = 0.5  # longer than `assistant_status` ever holds it

Status = Literal["idle", "working", "waiting", "interrupted"] | Ending
RUNNING = ("working", "waiting")


def is_configured(project: Project) -> bool:
    return project.config.assistant.model is not None


def run_assistant(
    project: Project,
    session: str,
    message: str = "",
    on_event: Callable[[Event], object] = lambda _: None,
) -> Event:
    """Start or resume, with a person's `message` if there is one. Returns the last event."""
    # Here, because pydantic-ai takes a second to import and a status needs none of it.
    from thoth_pipeline.assistant.model import ConfiguredModel
    from thoth_pipeline.assistant.run import Run

    opened, model = open_session(project, session), ConfiguredModel(project)
    with ExitStack() as held:
        try:
            held.enter_context(locked(_lock_file(project, session), timeout=LOCK_WAIT_SECONDS))
        except Refused:
            raise Refused(f"The assistant is already running in session {session}.") from None
        _stop_file(project, session).unlink(missing_ok=True)
        run = Run(opened, model, on_event)
        run.begin(clean_question(message) if message.strip() else "")
        return asyncio.run(run.drive(_stop_file(project, session)))


def start_assistant(project: Project, session: str, message: str = "") -> Thread:
    """The same in the background. What keeps it from starting is raised here."""
    started: Future[None] = Future()

    def on_event(event: Event) -> None:
        if event.kind == "started":
            started.set_result(None)

    def work() -> None:
        try:
            run_assistant(project, session, message, on_event)
        except Exception as error:
            if started.done():
                raise
            started.set_exception(error)

    thread = Thread(target=work, name=f"assistant-{session}", daemon=True)
    thread.start()
    started.result()
    return thread


def stop_assistant(project: Project, session: str) -> bool:
    """Whether one was running. It stops within a moment, and leaves an open gate open."""
    running = assistant_status(project, session) in RUNNING
    if running:
        _stop_file(project, session).touch()
    return running


def assistant_status(project: Project, session: str) -> Status:
    latest = read_events(project, session, last=1)
    if not latest:
        return "idle"
    kind = latest[0].kind
    if kind in get_args(Ending):
        return cast(Ending, kind)
    with suppress(Refused), locked(_lock_file(project, session), timeout=0):
        if read_events(project, session, last=1) == latest:  # and not a run that has just ended
            return "interrupted"
    return "waiting" if kind == "waiting" else "working"


def resume_interrupted(project: Project) -> list[str]:
    """Restart the runs whose process ended under them. Returns their sessions."""
    resumed = []
    for session in session_ids(project) if is_configured(project) else ():
        with suppress(ThothError):  # it stays interrupted; resuming it by hand shows the cause
            if assistant_status(project, session) == "interrupted":
                start_assistant(project, session)
                resumed.append(session)
    return resumed


def _lock_file(project: Project, session: str) -> Path:
    return project.lock_path(f"assistant-{safe_name(session, 'session id')}")


def _stop_file(project: Project, session: str) -> Path:
    return _lock_file(project, session).with_suffix(".stop")
