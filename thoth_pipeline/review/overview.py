"""A session at a glance, for listings."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path

from thoth_pipeline.catalog.catalog import Catalog, open_catalog
from thoth_pipeline.project.errors import ThothError
from thoth_pipeline.project.files import write_atomically
from thoth_pipeline.project.folder import Project
from thoth_pipeline.review.gating.gates import pending_gate
from thoth_pipeline.review.sessions.history import Curation
from thoth_pipeline.review.sessions.ledger import Stored, read_rebuildable
from thoth_pipeline.review.sessions.session import Session, fingerprints
from thoth_pipeline.review.sessions.staleness import stale_causes
from thoth_pipeline.review.sessions.state import digest
from thoth_pipeline.review.workflow import load_workflow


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


class _Listing(Stored):
    basis: str
    sessions: dict[str, tuple[str, Overview]]
    """Each with the fingerprint of the files that it was read from."""


_listings: dict[Path, _Listing] = {}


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
    """Oldest first. One damaged session is reported, and does not hide the others.

    A session is read again only if its files, its catalog or the workflow have changed.
    """
    catalogs: dict[str, Catalog] = {}
    for name in project.connections:
        with suppress(ThothError):  # each session that needs it says so
            catalogs[name] = open_catalog(project, name)
    path = project.derived_dir / "overviews.json"
    workflow = load_workflow(project)
    basis = digest(workflow, {n: each.version_without_descriptions for n, each in catalogs.items()})
    before = _listings.get(path) or read_rebuildable(path, _Listing)
    known = before.sessions if before and before.basis == basis else {}
    listed: list[Overview | Unreadable] = []
    kept = {}
    for name, files in fingerprints(project).items():
        try:
            if name in known and known[name][0] == files:
                kept[name] = known[name]
            else:
                session = Session(project, name)
                kept[name] = files, overview(session, catalogs.get(session.connection))
            listed.append(kept[name][1])
        except (ThothError, OSError) as error:
            listed.append(Unreadable(id=name, error=str(error)))
    _listings[path] = _Listing.model_construct(basis=basis, sessions=kept)
    if kept != known:
        with suppress(OSError):  # a project that cannot be written can still be listed
            write_atomically(path, _listings[path].model_dump_json())
    return listed
