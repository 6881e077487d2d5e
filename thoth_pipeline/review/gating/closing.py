"""Giving up on a session. Its files and its ledger stay."""

from thoth_pipeline.project.errors import Refused
from thoth_pipeline.review.deciding.decisions import add_decision
from thoth_pipeline.review.gating.gates import pending_gate, respond
from thoth_pipeline.review.gating.widgets import ControlResponse
from thoth_pipeline.review.phases import DONE
from thoth_pipeline.review.sessions.kinds import SessionClosed, kind_of
from thoth_pipeline.review.sessions.ledger import Decision
from thoth_pipeline.review.sessions.session import Session
from thoth_pipeline.review.sessions.state import State


def close_session(session: Session, who: str, rationale: str = "") -> None:
    if session.state().phase == DONE:
        raise Refused("The session is signed, so there is nothing to close.")
    if gate := pending_gate(session):  # an assistant that waits for it is told to stop
        respond(session, ControlResponse(id=gate.id, control="exit"), who)
    add_decision(session, SessionClosed.on("session", rationale=rationale), who)


def closing_of(session: Session, state: State) -> Decision | None:
    """The decision that closed the session, unless something was asked or decided after it."""
    last = state.history.decisions[-1:]
    is_closed = last and kind_of(last[0]) is SessionClosed
    return last[0] if is_closed and not pending_gate(session, state) else None
