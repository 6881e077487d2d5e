"""Gates: stored requests, and the one response that each takes. Every front end uses these.

A session has one pending gate at most: the last one opened, while nothing that it showed changed.
"""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import takewhile
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from thoth_pipeline.privacy.marks import read_privacy_file
from thoth_pipeline.project.documents import Version1, read_json, write_json
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.review.answers.datamart import rows_to_approve
from thoth_pipeline.review.answers.versions import list_versions
from thoth_pipeline.review.deciding.decisions import Recorder
from thoth_pipeline.review.gating.responses import choices_for, files_for
from thoth_pipeline.review.gating.widgets import (
    ConfirmRequest,
    Proposed,
    Request,
    Response,
    SchemaLinkingRequest,
    SelectRequest,
    parse_response,
)
from thoth_pipeline.review.phases import DONE
from thoth_pipeline.review.projection import write_projection
from thoth_pipeline.review.queries.previews import with_preview
from thoth_pipeline.review.refusals import is_among
from thoth_pipeline.review.sessions.ledger import Choice, Decision, Stored
from thoth_pipeline.review.sessions.session import GATES, Session
from thoth_pipeline.review.sessions.state import State

GATE_ID = re.compile(r"g\d{6}")
WITHDRAWN = "Withdrawn: it may have quoted a value that has since been marked personal."


class StaleGate(Refused):
    """The session has moved on since the gate was made."""


class AlreadyAnswered(Refused):
    """Somebody else was first. The message says who."""


class Answer(Stored):
    response: Response
    who: str
    at: datetime
    recorded: tuple[Choice, ...]
    writing: bool = False
    """Its decisions may not have reached the ledger, so their absence there is no damage."""


class Gate(Stored):
    version: Version1 = 1
    request: Request
    opened_by: str
    opened_at: datetime
    basis: str
    """The session's `State.basis` when the gate was opened."""
    visit: int
    """The ledger's `History.visit`, which tells apart two stays in the same phase."""
    on_text: Choice | None = None
    """The choice that free text is recorded as, with the text as its detail. By default, a note."""
    revises: str | None = None
    """Of a short review that the reviewer changed: the gate that first proposed it."""
    marked: tuple[str, ...] | None = None
    """The columns that were marked personal when it was last searched for their values."""
    answer: Answer | None = None
    status: Literal["pending", "answered", "stale"] = Field(default="pending", exclude=True)
    """Worked out whenever it is read."""

    @property
    def id(self) -> str:
        return self.request.id

    @property
    def proposed(self) -> Proposed | None:
        """The whole answer that it shows, if it is a short review."""
        return self.request.proposed if isinstance(self.request, ConfirmRequest) else None

    def misses(self, marks: Collection[str]) -> bool:
        """Whether a column was marked without this gate being searched, as by editing the file."""
        return self.marked is not None and not set(marks) <= set(self.marked)

    def withdrawn(self) -> "Gate":
        """The gate with all that it showed taken out. It keeps its id, so that none is reused."""
        empty = SelectRequest(id=self.id, phase=self.request.phase, title=WITHDRAWN, options=())
        return self.model_copy(update={"request": empty, "basis": "", "on_text": None})


def open_gate(
    session: Session,
    state: State,
    request: Request,
    who: str,
    on_text: Choice | None = None,
    *,
    revises: str | None = None,
) -> Gate:
    """Store a request that was made from `state`. Opening the pending one again returns it."""
    with session.lock():
        now = session.state()
        if now.phase == DONE:
            raise Refused("The session is done, so there is nothing to ask.")
        if now.basis != state.basis:
            raise StaleGate("The session changed while the gate was being prepared. Try again.")
        request = request.model_copy(update={"phase": now.phase})
        last = _pending(session, now)
        if last and last.request == request.model_copy(update={"id": last.id}):
            return _shown(session, last)
        gate_id = f"g{_last_number(_gate_ids(session), now) + 1:06d}"
        gate = Gate(
            request=request.model_copy(update={"id": gate_id}),
            opened_by=who,
            opened_at=datetime.now(UTC),
            basis=now.basis,
            visit=now.history.visit,
            on_text=on_text,
            revises=revises,
            marked=_marks(session),
        )
        write_json(_path(session, gate_id), gate)
        return _shown(session, gate)


def read_gate(session: Session, gate_id: str) -> Gate:
    with session.lock():  # so that an answer is never seen without its decisions
        return _shown(session, _read(session, session.state(), gate_id, _gate_ids(session)))


def pending_gate(session: Session, state: State | None = None) -> Gate | None:
    gate = _pending(session, state or session.state())
    return _shown(session, gate) if gate else None


def gates_newest_first(session: Session, state: State) -> Iterator[Gate]:
    ids = _gate_ids(session)
    return (_read(session, state, gate_id, ids) for gate_id in reversed(ids))


def gates_of_this_visit(session: Session, state: State) -> list[Gate]:
    """The gates opened since the session last entered its current phase, newest first."""
    now, gates = (state.history.visit, state.phase), gates_newest_first(session, state)
    return list(takewhile(lambda gate: (gate.visit, gate.request.phase) == now, gates))


def respond(session: Session, given: Response | dict[str, Any], who: str) -> Gate:
    """Record a reviewer's response, whole and once. If it is refused, the gate stays pending."""
    response = parse_response(given) if isinstance(given, dict) else given
    with session.lock():
        recorder = Recorder(session)
        gate = _read(session, recorder.state, response.id, _gate_ids(session))
        _require_pending(gate)
        choices = choices_for(session, recorder.state, gate.request, response, gate.on_text)
        if files := files_for(gate.request, response):
            recorder.suppose(files)
        accepted = recorder.accept(choices, who, gate.id)
        _require_warnings_shown(gate.request, accepted)
        recorded = tuple(Choice.model_validate(each.model_dump()) for each in accepted)
        answer = Answer(response=response, who=who, at=datetime.now(UTC), recorded=recorded)
        gate = gate.model_copy(update={"answer": answer, "status": "answered"})
        unsure = gate.model_copy(update={"answer": answer.model_copy(update={"writing": True})})
        write_json(_path(session, gate.id), unsure)  # counts only once the ledger has its decisions
        recorder.commit()
        with suppress(OSError):  # it is recorded either way
            write_json(_path(session, gate.id), gate)
        if isinstance(gate.request, SchemaLinkingRequest):
            with suppress(OSError, Refused):  # the sensor tries again, and says what is wrong
                write_projection(session, session.state())
        return gate


def _pending(session: Session, state: State) -> Gate | None:
    ids = _gate_ids(session)
    last = _read(session, state, ids[-1], ids) if ids else None
    return last if last and last.status == "pending" else None


def _shown(session: Session, gate: Gate) -> Gate:
    """The gate with its CTE's first rows, which are never stored in the gate's file."""
    request = gate.request
    stored = request.result if isinstance(request, ConfirmRequest) else None
    if result := stored and with_preview(session, stored):
        return gate.model_copy(update={"request": request.model_copy(update={"result": result})})
    return gate


def _require_pending(gate: Gate) -> None:
    if gate.answer:
        raise AlreadyAnswered(
            f"{gate.answer.who} already answered this gate, at {gate.answer.at:%Y-%m-%d %H:%M} "
            "UTC. Your response was not recorded."
        )
    if gate.status == "stale":
        raise StaleGate(
            "This gate is stale: the session has changed since it was opened. "
            "Your response was not recorded."
        )


def _require_warnings_shown(request: Request, accepted: list[Decision]) -> None:
    if not isinstance(request, ConfirmRequest):
        return
    for warning in (warning for each in accepted for warning in each.warnings or ()):
        if not any(is_among(finding, [warning]) for finding in request.findings):
            raise StaleGate(f"There is a warning that this gate did not show: {warning}")


def _read(session: Session, state: State, gate_id: str, ids: list[str]) -> Gate:
    if gate_id not in ids:
        raise StaleGate(f"Session {session.id} has no gate {gate_id[:80]!r}.")
    gate = read_json(_path(session, gate_id), Gate)
    answer = gate.answer
    if answer and (not answer.recorded or gate_id in state.history.gates):
        return gate.model_copy(update={"status": "answered"})
    if gate.misses(_marks(session)):
        gate = gate.withdrawn()
    pending = (
        gate_id == ids[-1]
        and gate.basis == state.basis
        and _has_its_rows(session, state, gate.request)
    )
    return gate.model_copy(update={"answer": None, "status": "pending" if pending else "stale"})


def _marks(session: Session) -> tuple[str, ...]:
    return read_privacy_file(session.project, session.connection).personal


def _has_its_rows(session: Session, state: State, request: Request) -> bool:
    """If the SQL has run again and given other rows, approving would cover rows that nobody saw."""
    if not isinstance(request, ConfirmRequest):
        return True
    if request.proposed and request.rows:
        last = list_versions(session, state)[-1:]
        return [each.provenance.id for each in last] == [request.rows.version]
    if request.blocked:
        return True
    if request.kind != "sql" and request.phase != "F8":
        return True
    datamart = rows_to_approve(session, state)
    return bool(
        datamart and request.rows and datamart.provenance.parquet_sha256 == request.rows.sha256
    )


def _last_number(ids: list[str], state: State) -> int:
    """An id that the ledger holds is never used again, even if its file was deleted."""
    used = filter(GATE_ID.fullmatch, {*ids, *state.history.gates})
    return max((int(gate_id[1:]) for gate_id in used), default=0)


def _gate_ids(session: Session) -> list[str]:
    stems = (path.stem for path in (session.folder / GATES).glob("*.json"))
    return sorted(filter(GATE_ID.fullmatch, stems))


def _path(session: Session, gate_id: str) -> Path:
    return session.folder / GATES / f"{gate_id}.json"
