"""A session's page, and the parts of it that are fetched on demand. Nothing here writes."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Header, Query, Request, Response

from thoth_pipeline.assistant.control import RUNNING, assistant_status, is_configured
from thoth_pipeline.assistant.events import read_events
from thoth_pipeline.catalog.catalog import Catalog
from thoth_pipeline.measures.builder.changes import items_of
from thoth_pipeline.model.display_names import split_name
from thoth_pipeline.project.errors import Refused, ThothError
from thoth_pipeline.project.files import file_states
from thoth_pipeline.review.answers.datamart import current_datamart, held_refresh
from thoth_pipeline.review.answers.versions import list_versions
from thoth_pipeline.review.gating.gate_tables import gate_table
from thoth_pipeline.review.gating.gates import Gate, StaleGate, pending_gate, read_gate
from thoth_pipeline.review.gating.guide import GUIDE
from thoth_pipeline.review.gating.widgets import ConfirmRequest, SchemaLinkingRequest, TableProposal
from thoth_pipeline.review.overview import overview
from thoth_pipeline.review.phases import DONE, number_of
from thoth_pipeline.review.queries.cte_results import CteStatus, cte_statuses
from thoth_pipeline.review.sessions import kinds
from thoth_pipeline.review.sessions.consistency import session_joins
from thoth_pipeline.review.sessions.kinds import kind_of
from thoth_pipeline.review.sessions.ledger import Decision
from thoth_pipeline.review.sessions.session import Session
from thoth_pipeline.review.sessions.state import State, digest
from thoth_pipeline.web.answer import ROWS_SHOWN, answer_of
from thoth_pipeline.web.diagram import Diagram, Edge, catalog_edge, lay_out
from thoth_pipeline.web.driver import driver_of
from thoth_pipeline.web.rendering import (
    CurrentSession,
    PageNumber,
    Paging,
    Search,
    Seen,
    render,
    sentence,
)
from thoth_pipeline.web.typed_decisions import promoted_tables_columns, withdrawals

EVENTS_SHOWN = 80
TABLES_OFFERED = 8
RUN_ROWS = 20

router = APIRouter(prefix="/sessions/{session_id}")


@router.get("")
def show_session(
    request: Request,
    session: CurrentSession,
    page: PageNumber = 1,
    rows: Search = "",
    seen: Seen = "",
    shown_gate: Annotated[str, Header(alias="X-Thoth-Gate")] = "",
) -> Response:
    """`rows` is a version of the answer to show in place of the current one."""
    status, catalog = assistant_status(session.project, session.id), _catalog(session)
    version = digest(ascii(file_states(session.folder)), status, catalog and catalog.version)
    if version == seen:
        return Response(status_code=204)
    state, workflow = session.state(), session.workflow
    gate, paging = pending_gate(session, state), Paging(page, len(state.history.decisions))
    driver, held = driver_of(session, state), held_refresh(state)
    versions = {each.provenance.id: each for each in list_versions(session, state)}
    run = gate.request.rows if gate and isinstance(gate.request, ConfirmRequest) else None
    proposed = gate.proposed if gate else None
    # The gate of F8 signs the current rows, so no others are shown under it.
    other = versions.get(rows) if state.phase != "F8" else None
    return render(
        request,
        "session.html",
        version=version,
        session=session,
        state=state,
        overview=overview(session),
        phase_titles={f"phase:{n}": sentence(p.name) for n, p in enumerate(workflow.phases, 1)},
        gate=gate,
        gate_topic=gate and digest(gate.basis, gate.request.model_copy(update={"id": ""})),
        replaced=_replaced(session, shown_gate, gate),
        diagram=catalog and _gate_diagram(catalog, state, gate),
        driver=driver,
        guided=driver == GUIDE,
        assisted=is_configured(session.project),
        status=status,
        running=status in RUNNING,
        events=read_events(session.project, session.id, last=EVENTS_SHOWN),
        withdrawals=withdrawals(state) if state.phase == "F4" else (),
        ctes=_ctes(state),
        answer=answer_of(other or current_datamart(session, state)),
        other_version=bool(other),
        run=answer_of(versions.get(run.version), ROWS_SHOWN if proposed else RUN_ROWS)
        if run and state.phase != "F8"
        else None,
        short=proposed is not None,
        items=items_of(proposed.parts, catalog.dialect) if proposed and catalog else (),
        held=held,
        held_answer=answer_of(versions.get(held.subject) if held else None),
        versions=[each.provenance for each in versions.values() if each.state != "unsigned"][::-1],
        trail=_trail(state, paging),
        paging=paging,
    )


def _catalog(session: Session) -> Catalog | None:
    with suppress(ThothError):  # the overview says why, if the session needs one
        return session.catalog()
    return None


def _replaced(session: Session, shown: str, pending: Gate | None) -> Gate | None:
    """The gate that this browser was showing, if it is no longer the one to answer."""
    if shown and not (pending and pending.id == shown):
        with suppress(StaleGate):
            return read_gate(session, shown)
    return None


def _ctes(state: State) -> list[CteStatus]:
    with suppress(Refused):  # the gate says why a file cannot be read
        return cte_statuses(state) if state.reached("F6") else []
    return []


def _trail(state: State, paging: Paging) -> list[tuple[Decision, bool]]:
    """Newest first, each with whether it was withdrawn since."""
    in_effect = {id(each) for each in state.history.in_effect()}

    def holds(decision: Decision) -> bool:
        kind = kind_of(decision)
        if kind is kinds.SqlApproved:
            return decision is state.sql_approval
        if kind is kinds.CteApproved:
            return decision is state.cte_approvals.get(decision.subject)
        reopened = issubclass(kind, kinds.Closing) and not _is_past(state, decision.phase)
        lasting = issubclass(kind, (kinds.Remark, kinds.PhaseReopened))
        return lasting or (id(decision) in in_effect and not reopened)

    return [(each, not holds(each)) for each in paging.of(state.history.decisions[::-1])]


def _is_past(state: State, phase: str | None) -> bool:
    return state.phase == DONE or (phase is not None and number_of(state.phase) > number_of(phase))


def _gate_diagram(catalog: Catalog, state: State, gate: Gate | None) -> Diagram | None:
    if gate and isinstance(gate.request, SchemaLinkingRequest):
        proposed = (t.name for t in gate.request.tables if t.recommended and t.kind == "promote")
        return _diagram(catalog, state, proposed)
    if (
        gate
        and gate.request.widget == "confirm"
        and not gate.proposed
        and state.phase in ("F4", "F5")
    ):
        return _diagram(catalog, state, state.curation.tables)
    return None


def _diagram(catalog: Catalog, state: State, names: Iterable[str]) -> Diagram:
    tables = list(filter(None, (catalog.find_table(split_name(name)) for name in names)))
    edges = [catalog_edge(j, catalog.dialect) for t in tables for j in t.joins if j.child == t.ref]
    with suppress(Refused):
        edges += [
            Edge(a.table.display, a.column.name, b.table.display, b.column.name, "manual")
            for join in session_joins(catalog, state)
            for a, b in join
            if a.column and b.column
        ]
    return lay_out([table.display for table in tables], edges)


@router.get("/diagram")
def show_diagram(
    request: Request, session: CurrentSession, table: Annotated[tuple[str, ...], Query()] = ()
) -> Response:
    diagram = _diagram(session.catalog(), session.state(), table)
    return render(request, "parts/diagram.html", diagram=diagram, connection=session.connection)


@router.get("/columns")
def show_columns(request: Request, session: CurrentSession, table: str) -> Response:
    """The rows of the column dialog."""
    return render(request, "parts/columns.html", table=session.catalog().table(table))


@router.get("/tables")
def find_tables(request: Request, session: CurrentSession, q: Search = "") -> Response:
    """Tables that a reviewer could add, by their own name or by that of a column."""
    catalog = session.catalog()
    refs = dict.fromkeys(hit.table for hit in catalog.search(q, 5 * TABLES_OFFERED))
    tables = [catalog.details(ref) for ref in list(refs)[:TABLES_OFFERED]]
    return render(request, "parts/found_tables.html", tables=tables, q=q)


@router.get("/options")
def show_options(request: Request, session: CurrentSession, column: Search = "") -> Response:
    """What a typed value is completed from: the columns, or the known values of one."""
    catalog = session.catalog()
    if column:
        options: Iterable[str] = catalog.column(column)[1].sample_values
    else:
        options = promoted_tables_columns(catalog, session.state())
    return render(request, "parts/options.html", options=options)


@router.get("/table-row")
def show_table_row(request: Request, session: CurrentSession, table: str) -> Response:
    proposal = TableProposal(id="", name=table, kind="promote")
    state = session.state()
    row = gate_table(session.catalog(), proposal, state.curation.columns)
    return render(
        request, "parts/table_row.html", table=row, added=True, session=session, state=state
    )
