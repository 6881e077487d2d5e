"""Who opens a session's next gate: the guide, the built-in assistant or an MCP client."""

from thoth_pipeline.assistant.control import RUNNING, assistant_status
from thoth_pipeline.review.gating.gates import StaleGate, pending_gate, read_gate
from thoth_pipeline.review.gating.guide import GUIDE
from thoth_pipeline.review.sessions.session import Session
from thoth_pipeline.review.sessions.state import State

BUILT_IN = "assistant"
MCP = "mcp"


def driver_of(session: Session, state: State) -> str:
    """Whoever opened the last gate opens the next, so that the guide never interrupts a model."""
    status = assistant_status(session.project, session.id)
    if status in RUNNING:
        return BUILT_IN
    if gate := pending_gate(session, state):
        return gate.opened_by
    try:
        return read_gate(session, max(state.history.gates, default="")).opened_by
    except StaleGate:  # none was answered yet
        if status != "idle":
            return BUILT_IN
        return MCP if session.manifest.created_by == MCP else GUIDE
