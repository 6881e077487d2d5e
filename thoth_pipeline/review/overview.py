"""A session at a glance, for listings."""

from contextlib import suppress
from datetime import datetime

from thoth_pipeline.catalog.catalog import Catalog, open_catalog
from thoth_pipeline.project.errors import ThothError
from thoth_pipeline.project.folder import Project
from thoth_pipeline.review.gates import pending_gate
from thoth_pipeline.review.history import Curation
from thoth_pipeline.review.ledger import Stored
from thoth_pipeline.review.session import Session, list_sessions
from thoth_pipeline.review.staleness import stale_causes


class Overview(Stored):
    id: str
    question: str
    phase: str
    phase_name: str
    asked: str
    assumptions: tuple[str, ...]
    connection: str
    created_by: str
    created_at: datetime
    edited: bool
    """The phase is open again because a file that it approved was edited."""
    decisions: int
    curation: Curation
    approved_ctes: tuple[str, ...]
    sql_approved: bool
    pending_gate: str | None
    """The title of the gate that waits for a reviewer."""
    stale: tuple[str, ...]
    """The causes, if the warehouse has changed under it."""


class Unreadable(Stored):
    id: str
    error: str


def overview(session: Session, catalog: Catalog | None = None) -> Overview:
    state, manifest = session.state(), session.manifest
    gate = pending_gate(session, state)
    try:
        stale = stale_causes(session, state, catalog)
    except ThothError as error:
        stale = [f"It cannot be held against the catalog: {error}"]
    return Overview(
        id=session.id,
        question=state.question.text,
        phase=state.phase,
        phase_name=session.workflow.phase(state.phase).name,
        asked=manifest.question,
        assumptions=tuple(state.question.assumptions),
        connection=manifest.connection,
        created_by=manifest.created_by,
        created_at=manifest.created_at,
        edited=state.edited,
        decisions=len(state.history.decisions),
        curation=state.curation,
        approved_ctes=tuple(state.cte_approvals),
        sql_approved=state.sql_approval is not None,
        pending_gate=gate.request.title if gate else None,
        stale=tuple(stale),
    )


def overviews(project: Project) -> list[Overview | Unreadable]:
    """One damaged session is reported, and does not hide the others."""
    catalogs: dict[str, Catalog] = {}
    for name in project.connections:
        with suppress(ThothError):  # each session that needs it says so
            catalogs[name] = open_catalog(project, name)
    listed: list[Overview | Unreadable] = []
    for session in list_sessions(project):
        try:
            listed.append(overview(session, catalogs.get(session.connection)))
        except ThothError as error:
            listed.append(Unreadable(id=session.id, error=str(error)))
    return listed
