"""The confirm gates: of a phase, the CTE plan, a CTE's result and the final SQL.

A gate that cannot be approved yet still opens, and shows why as an error among its findings.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from thoth_pipeline.project.errors import Refused, ThothError
from thoth_pipeline.review.answers.datamart import ensure_datamart, rows_to_approve, run_final_sql
from thoth_pipeline.review.deciding.approvals import (
    Deciding,
    final_sql_findings,
    require_output,
    signing_findings,
)
from thoth_pipeline.review.deciding.decisions import record, require_emitted
from thoth_pipeline.review.deciding.edits import set_cte, set_final_sql, set_plan, set_question
from thoth_pipeline.review.deciding.starter import starter_cte, starter_sql
from thoth_pipeline.review.gating import short
from thoth_pipeline.review.gating.gates import Gate, open_gate
from thoth_pipeline.review.gating.summary import summarize
from thoth_pipeline.review.gating.whole_answer import WholeAnswer
from thoth_pipeline.review.gating.widgets import ConfirmKind, ConfirmRequest, Proposed
from thoth_pipeline.review.phases import DONE
from thoth_pipeline.review.queries.cte_results import (
    current_results,
    require_passed_test,
    valid_result,
)
from thoth_pipeline.review.queries.cte_tests import run_cte_test
from thoth_pipeline.review.queries.findings import check_cte, check_final_sql
from thoth_pipeline.review.queries.measured import Measured, measured_cte
from thoth_pipeline.review.queries.previews import with_preview
from thoth_pipeline.review.queries.repairs import taken_apart
from thoth_pipeline.review.sessions import kinds
from thoth_pipeline.review.sessions.consistency import check_consistency
from thoth_pipeline.review.sessions.drafts import FINAL_SQL, PLAN, QUESTION, clean_sql, cte_file
from thoth_pipeline.review.sessions.ledger import SeenRows
from thoth_pipeline.review.sessions.session import Session
from thoth_pipeline.review.sessions.state import State
from thoth_pipeline.sql.findings import Finding, has_errors


def open_confirm(session: Session, kind: ConfirmKind, who: str, cte: str | None = None) -> Gate:
    """For `cte_result`, `cte` is by default the next one; it is tested first if it never was."""
    state = session.state()
    return open_gate(session, state, confirm_request(session, state, kind, cte), who)


def confirm_request(
    session: Session, state: State, kind: ConfirmKind, cte: str | None = None
) -> ConfirmRequest:
    if state.phase == DONE:
        raise Refused("The session is done, so there is nothing to confirm.")
    match kind:
        case "phase":
            return _phase(session, state)
        case "cte_plan":
            return _plan(session, state)
        case "cte_result":
            return _cte(session, state, cte)
        case "sql":
            return _sql(session, state)


def run_again(session: Session, request: ConfirmRequest) -> None:
    """Run the CTE or the final SQL that a gate shows, on the warehouse as it is now."""
    if request.proposed:
        short.revise(session, request.id, lambda same: same, again=True)
    elif request.result:
        run_cte_test(session, request.cte)
    elif request.kind == "sql" and request.rows:
        run_final_sql(session, session.state(), again=True)


def edit_shown(session: Session, request: ConfirmRequest, text: str) -> None:
    """Replace the `text` of a confirm gate. The gate goes stale, and the next one shows it."""
    if request.text is None:
        raise Refused("This gate shows nothing that can be edited.")
    if request.proposed:
        short.write_sql(session, request.id, text)
    elif request.cte:
        set_cte(session, request.cte, text)
    elif request.kind == "cte_plan":
        set_plan(session, text.replace(",", " ").split())
    elif request.kind == "sql":
        set_final_sql(session, text)
    else:
        set_question(session, text)


def repair_shown(session: Session, request: ConfirmRequest, number: int) -> None:
    """Take the repair of one of a gate's findings. If it is in an approved CTE, F6 opens again."""
    repair = request.findings[number].repair if 0 <= number < len(request.findings) else None
    if not repair:
        raise Refused("That finding has no repair.")
    if request.proposed:
        short.take_repair(session, request.id, request.findings[number].message, repair)
        return
    plan, dialect = session.state().drafts.plan, session.catalog().dialect
    old, new = (taken_apart(each, plan, dialect) for each in (request.statement, repair))
    for name, body in new.ctes.items():
        if body != old.ctes.get(name):
            set_cte(session, name, body)
    if not request.cte and (new.final != old.final or new.ctes):
        set_final_sql(session, new.final)


def promote_outputs(session: Session, who: str) -> None:
    """In F7, promote what the SQL shows and F4 forgot. Earlier approvals stay."""
    state = session.state()
    whole = WholeAnswer(session, state, Proposed(), state.drafts.final_sql)
    if state.phase != "F7" or not whole.by_phase["F7"]:
        raise Refused("There is nothing that could be promoted here. Go back to F4.")
    record(session, whole.by_phase["F7"], who)


def _phase(session: Session, state: State) -> ConfirmRequest:
    def check() -> Sequence[Finding]:
        if state.phase == "F5":
            return check_consistency(session.catalog(), state)
        if state.phase == "F8":
            ensure_datamart(session)
            require_output(Deciding(session, state))
            return signing_findings(session, state)
        require_output(Deciding(session, state))
        return ()

    findings = _measured(lambda: Measured(findings=tuple(check()))).findings
    editable: dict[str, Any] = {}
    if state.phase == "F3":
        approved = state.history.last_approved(kinds.PhaseApproved.of("F3"))
        editable = {"text": _text(state, QUESTION), "last_approved": approved}
    return ConfirmRequest(
        title=f"Approve {session.workflow.phase(state.phase).title}",
        kind="phase",
        sections=summarize(session, state),
        rows=_rows(session, state) if state.phase == "F8" else None,
        findings=findings,
        decisions=(kinds.PhaseApproved.of(state.phase),),
        **editable,
    )


def _plan(session: Session, state: State) -> ConfirmRequest:
    require_emitted(session, state.phase, kinds.CteApproved.type)
    plan: list[str] = []
    findings: tuple[Finding, ...] = ()
    try:
        plan = state.drafts.plan
    except Refused as error:
        findings = (_not_ready(error),)
    decision = (kinds.PlanApproved if plan else kinds.PhaseSkipped).of(state.phase)
    return ConfirmRequest(
        title="Approve the CTE plan" if plan or findings else "Go on without CTEs",
        kind="cte_plan",
        sections=summarize(session, state),
        text=_text(state, PLAN) if findings else "\n".join(plan),
        last_approved=state.history.last_approved(kinds.PlanApproved.of("F6")),
        findings=findings,
        decisions=(decision,),
    )


def _cte(session: Session, state: State, wanted: str | None) -> ConfirmRequest:
    require_emitted(session, state.phase, kinds.CteApproved.type)
    name = wanted or state.next_cte
    if name is None:
        raise Refused("No CTE is waiting for approval.")
    state.require_turn(name)

    def check() -> Measured:
        findings = check_cte(session, state, name).findings
        if has_errors(findings):
            return Measured(findings=findings)
        tested = valid_result(session, state, name)
        if not (tested and with_preview(session, tested)):
            run_cte_test(session, name)
        tested_at = require_passed_test(session, state, name).tested_at
        return measured_cte(session, state, name, tested_at)

    found, result = _measured(check), None
    with suppress(Refused):
        result = current_results(state).get(name)
    plan, body = state.drafts.plan, _text(state, cte_file(name))
    return ConfirmRequest(
        title=f"Approve the CTE {name} ({plan.index(name) + 1} of {len(plan)})",
        kind="cte_result",
        cte=name,
        sections=() if body else summarize(session, state),
        text=body,
        last_approved=state.history.last_approved(kinds.CteApproved.on(name)),
        starter=None if body else starter_cte(session, state, plan[: plan.index(name)]),
        result=result,
        **found.for_gate(),
        decisions=(kinds.CteApproved.on(name),),
    )


def _sql(session: Session, state: State) -> ConfirmRequest:
    require_emitted(session, state.phase, kinds.SqlApproved.type)
    sql = _text(state, FINAL_SQL)

    def check() -> Measured:
        if not has_errors(check_final_sql(session, state).findings):
            run_final_sql(session, state)
        return final_sql_findings(session, state)

    found = _measured(check)
    return ConfirmRequest(
        title="Approve the final SQL" if sql else "Write the final SQL",
        kind="sql",
        sections=summarize(session, state),
        text=sql,
        last_approved=state.history.last_approved(kinds.SqlApproved.of("F7")),
        starter=None if sql else starter_sql(session, state),
        rows=None if has_errors(found.findings) else _rows(session, state),
        **found.for_gate(),
        decisions=(kinds.SqlApproved.of(state.phase), kinds.PhaseApproved.of(state.phase)),
    )


def _rows(session: Session, state: State) -> SeenRows | None:
    datamart = rows_to_approve(session, state)
    return datamart.provenance.rows if datamart else None


def _text(state: State, name: str) -> str:
    """A draft's text. It is empty if the file cannot be read, and the findings then say why."""
    with suppress(Refused):
        text = state.drafts.text(name)
        return clean_sql(text) if name.endswith(".sql") else text
    return ""


def _measured(check: Callable[[], Measured]) -> Measured:
    """A check that cannot run is a finding too, so that the gate opens and says why."""
    try:
        return check()
    except ThothError as error:
        return Measured(findings=(_not_ready(error),))


def _not_ready(error: ThothError) -> Finding:
    return Finding("not_ready", "error", str(error))
