"""What the built-in assistant did in a session, as a growing log that a page follows."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from thoth_pipeline.model.record import Record
from thoth_pipeline.project.documents import Version1, parse_json, validate
from thoth_pipeline.project.folder import Project

Ending = Literal["finished", "paused", "stopped", "out_of_budget", "failed"]
"""The session is done; the model ended its turn; a person stopped it; or it could not go on."""
Kind = Literal["started", "user", "message", "tool_call", "tool_result", "waiting"] | Ending


class Event(Record):
    format_version: Version1 = 1
    number: int
    """From 1, without gaps."""
    at: datetime = Field(default_factory=lambda: datetime.now(UTC))
    kind: Kind
    text: str = ""
    """From a model or a warehouse: never trust it as HTML."""
    tool: str | None = None
    arguments: dict[str, Any] | None = None
    failed: bool = False


def assistant_dir(project: Project, session: str) -> Path:
    return project.session_dir(session) / "assistant"


def _path(project: Project, session: str) -> Path:
    return assistant_dir(project, session) / "events.jsonl"


def _whole_lines(path: Path) -> list[bytes]:
    """Without a last line that is still being written, or that a crash tore."""
    return path.read_bytes().split(b"\n")[:-1] if path.exists() else []


def read_events(project: Project, session: str, last: int = 0) -> list[Event]:
    """All of them, or only the `last` so many."""
    path = _path(project, session)
    lines = (line.decode(errors="replace") for line in _whole_lines(path)[-last:])
    return [validate(Event, parse_json(line, str(path)), str(path)) for line in lines]


class EventLog:
    """For the one run that holds the session's assistant lock."""

    def __init__(self, project: Project, session: str) -> None:
        self._path = _path(project, session)
        self._path.parent.mkdir(exist_ok=True)
        lines = _whole_lines(self._path)
        self._count = len(lines)
        with self._path.open("ab") as file:
            file.truncate(sum(len(line) + 1 for line in lines))

    def add(self, kind: Kind, text: str = "", **details: Any) -> Event:
        event = Event(number=self._count + 1, kind=kind, text=text, **details)
        with self._path.open("ab") as file:
            file.write(event.model_dump_json(exclude_none=True).encode() + b"\n")
        self._count += 1
        return event
