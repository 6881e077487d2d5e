"""A session at a glance, for listings."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path

from thoth_pipeline.catalog.catalog import Catalog, open_catalog
from thoth_pipeline.project.derived import Cache, Derived
from thoth_pipeline.project.errors import ThothError
from thoth_pipeline.project.files import write_atomically
from thoth_pipeline.project.folder import Project
from thoth_pipeline.project.garbage_collection import without_collecting
from thoth_pipeline.review.answers.datamart import current_datamart, held_refresh
from thoth_pipeline.review.answers.ledger_check import ledger_problems
from thoth_pipeline.review.answers.versions import AnswerState
from thoth_pipeline.review.gating.closing import closing_of
from thoth_pipeline.review.gating.gates import pending_gate
from thoth_pipeline.review.sessions.history import Curation
from thoth_pipeline.review.sessions.kinds import Curating
from thoth_pipeline.review.sessions.ledger import Reliance, Stored, read_rebuildable
from thoth_pipeline.review.sessions.session import Session, fingerprints
from thoth_pipeline.review.sessions.staleness import causes, relied_on, stale_causes
from thoth_pipeline.review.sessions.state import State, digest
from thoth_pipeline.review.sessions.workflow import load_workflow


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
    """A sentence for each table, column or definition that it uses and that has changed."""
    answer_state: AnswerState | None
    """None if this machine has no answer of the approved SQL."""
    answer_label: str | None
    held_back: tuple[str, ...]
    """The tests that its last refresh failed, if that waits for a reviewer."""
    ledger_problems: tuple[str, ...]
    """The signs that its ledger has lost or changed a line."""
    is_short: bool = False
    """A short review waits, which can be signed from any phase."""
    closed: bool = False
    """A reviewer gave up on it."""


class Unreadable(Stored):
    id: str
    error: str


class _Entry(Stored):
    files: str
    """The fingerprint of the session's files when this was read."""
    overview: Overview
    reliance: Reliance
    checked: bool
    """Whether its names were checked against a scan. If not, a new scan may respell them."""


class _Listing(Stored):
    workflow: str
    catalogs: dict[str, str]
    """For each connection, the version of the catalog that its sessions were checked against."""
    sessions: dict[str, _Entry]


_listings = Cache[tuple[_Listing, list[Overview | Unreadable]]]()


def overview(session: Session) -> Overview:
    state = session.state()
    return _overview(session, state, None)


def _overview(session: Session, state: State, catalog: Catalog | None) -> Overview:
    manifest, gate = session.manifest, pending_gate(session, state)
    try:
        stale = stale_causes(session, state, catalog)
    except ThothError as error:
        stale = [f"It cannot be held against the catalog: {error}"]
    held, datamart = held_refresh(state), current_datamart(session, state)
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
        answer_state=datamart.state if datamart else None,
        answer_label=datamart.provenance.label if datamart else None,
        held_back=(held and held.warnings) or (),
        ledger_problems=ledger_problems(session, state),
        is_short=bool(gate and gate.proposed),
        closed=closing_of(session, state) is not None,
    )


@without_collecting()
def overviews(project: Project) -> list[Overview | Unreadable]:
    """Oldest first. One damaged session is reported, and does not hide the others.

    A session is read again only if its files or the workflow have changed.
    """
    path = Derived.SESSION_OVERVIEWS.path(project)
    _, listed = _listings.get(
        path,
        None,
        lambda last: _list(project, path, last[0] if last else read_rebuildable(path, _Listing)),
        usable=lambda _: False,  # each entry has inputs of its own
    )
    return listed


def _list(
    project: Project, path: Path, before: _Listing | None
) -> tuple[_Listing, list[Overview | Unreadable]]:
    catalogs: dict[str, Catalog] = {}
    for name in project.connections:
        with suppress(ThothError):  # each session that needs it says so
            catalogs[name] = open_catalog(project, name)
    rules = digest(load_workflow(project))
    versions = {name: each.version_without_descriptions for name, each in catalogs.items()}
    known = (
        _still_valid(project, before, versions, catalogs)
        if before and before.workflow == rules
        else {}
    )
    listed: list[Overview | Unreadable] = []
    kept = {}
    for name, files in fingerprints(project).items():
        try:
            unchanged = name in known and known[name].files == files
            kept[name] = (
                known[name] if unchanged else _read(Session(project, name), files, catalogs)
            )
            listed.append(kept[name].overview)
        except (ThothError, OSError) as error:
            listed.append(Unreadable(id=name, error=str(error)))
    listing = _Listing(workflow=rules, catalogs=versions, sessions=kept)
    if listing != before:
        with suppress(OSError):  # a project that cannot be written can still be listed
            write_atomically(path, listing.model_dump_json())
    return listing, listed


def _read(session: Session, files: str, catalogs: dict[str, Catalog]) -> _Entry:
    state = session.state()
    checked = all(choice.checked for choice in state.history.latest(Curating).values())
    return _Entry(
        files=files,
        overview=_overview(session, state, catalogs.get(session.connection)),
        reliance=relied_on(state),
        checked=checked,
    )


def _still_valid(
    project: Project, listing: _Listing, versions: dict[str, str], catalogs: dict[str, Catalog]
) -> dict[str, _Entry]:
    """The entries that need no new reading, each with why it is stale as of now."""
    valid = {}
    for name, entry in listing.sessions.items():
        connection = entry.overview.connection
        same = listing.catalogs.get(connection) == versions.get(connection)
        if same and not entry.reliance.definitions:
            valid[name] = entry
        # A new mark may have withdrawn its gate.
        elif entry.checked and connection in catalogs and not entry.overview.pending_gate:
            stale = tuple(causes(project, entry.reliance, catalogs[connection]))
            shown = entry.overview.model_copy(update={"stale": stale})
            valid[name] = entry.model_copy(update={"overview": shown})
    return valid
