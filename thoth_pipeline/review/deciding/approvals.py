"""What must be true before an approval is accepted, and what it then binds.

The checks of SQL are imported where they are used: most decisions never need sqlglot.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from thoth_pipeline.project.errors import Refused
from thoth_pipeline.review.answers.datamart import held_refresh, latest_run, require_datamart
from thoth_pipeline.review.answers.ledger_check import (
    CHANGED,
    ledger_problems,
    require_sound_ledger,
)
from thoth_pipeline.review.deciding.memory import memories_of, recall
from thoth_pipeline.review.deciding.overruling import struck_out
from thoth_pipeline.review.phases import subject_of
from thoth_pipeline.review.queries.cte_results import require_passed_test
from thoth_pipeline.review.queries.final_sql import require_approved
from thoth_pipeline.review.refusals import describe, for_ledger, refuse_errors
from thoth_pipeline.review.sessions import kinds
from thoth_pipeline.review.sessions.consistency import check_consistency
from thoth_pipeline.review.sessions.definitions import Definitions, read_definitions
from thoth_pipeline.review.sessions.drafts import FINAL_SQL, PLAN, QUESTION
from thoth_pipeline.review.sessions.kinds import Fields, KindType
from thoth_pipeline.review.sessions.ledger import Choice
from thoth_pipeline.review.sessions.memories import Memory
from thoth_pipeline.review.sessions.session import Session
from thoth_pipeline.review.sessions.state import State
from thoth_pipeline.sql.findings import Finding, has_errors, worst_first

if TYPE_CHECKING:
    from thoth_pipeline.catalog.catalog import Catalog
    from thoth_pipeline.review.queries.measured import Measured


@dataclass
class Deciding:
    """What the checks of one response share."""

    session: Session
    state: State
    has_whole_answer: bool = False
    """The SQL is decided together with the tables, as in a short review."""

    @cached_property
    def scanned(self) -> "Catalog | None":
        return self.session.catalog_if_scanned()

    @property
    def catalog(self) -> "Catalog":
        return self.scanned or self.session.catalog()

    @cached_property
    def definitions(self) -> Definitions:
        return read_definitions(self.session.project, self.session.connection)

    @cached_property
    def memories_offered(self) -> list[Memory]:
        return recall(self.session)

    @property
    def memories_left(self) -> list[Memory]:
        return list(memories_of(self.session, self.state))


def require_output(at: Deciding) -> None:
    """Refuse unless what the current phase must produce is there."""
    state = at.state
    match state.phase:
        case "F3" if not state.drafts.question:
            raise Refused(f"F3 needs {QUESTION}. Write it with `tht session set-question`.")
        case "F4" if not state.curation.tables:
            raise Refused("F4 needs at least one promoted table.")
        case "F5":
            found = check_consistency(at.catalog, state)
            if at.has_whole_answer:  # F7 judges its real joins, and two counts need none
                found = [each for each in found if each.code != "disconnected"]
            refuse_errors("The session is not consistent", found)
        case "F6" if not state.drafts.has_plan:
            raise Refused(
                f"F6 needs {PLAN}. Write it with `tht cte plan`. If the question needs no CTE, "
                f"write an empty list or record {kinds.PhaseSkipped.type}."
            )
        case "F6" if state.next_cte:
            raise Refused(f"The CTE {state.next_cte} is not approved yet.")
        case "F7" if not state.sql_approval:
            raise Refused(
                f"F7 needs {FINAL_SQL}, approved as it is now with {kinds.SqlApproved.type}."
            )
        case "F8":
            require_datamart(at.session, state)


def _require_current_phase(state: State, choice: Choice) -> None:
    if choice.subject != subject_of(state.phase):
        raise Refused(
            f"The session is in {state.phase}, so the subject of {choice.type} must be "
            f"{subject_of(state.phase)}, not {choice.subject!r}."
        )


def _approved_over(
    findings: list[Finding], choice: Choice, what: str, state: State | None = None
) -> tuple[str, ...] | None:
    """The warnings, for the ledger. With a `state`, they are about its SQL and may quote values."""
    refuse_errors(f"{what} cannot be approved", findings)
    warnings = tuple(describe(each) for each in findings if each.severity == "warning")
    if warnings and not choice.rationale:
        raise Refused("\n  ".join([f"{what} needs a rationale to be approved over:", *warnings]))
    if state and warnings:
        sql = (*map(state.drafts.cte, state.drafts.plan), state.drafts.final_sql)
        written = "\n".join(filter(None, (state.question.text, *sql)))
        return tuple(for_ledger(each, written) for each in findings if each.severity == "warning")
    return warnings or None


def _close_phase(at: Deciding, choice: Choice) -> Fields:
    state = at.state
    _require_current_phase(state, choice)
    require_output(at)
    if state.phase == "F8":
        return _sign(at, choice)
    content = state.content(state.phase) if state.phase in ("F3", "F5") else None
    struck = sorted(struck_out(at.session, state)) if state.phase == "F3" else None
    return {"binds": state.hash_of(state.phase), "content": content, "struck_out": struck or None}


def signing_findings(session: Session, state: State) -> list[Finding]:
    return [Finding(CHANGED, "warning", each) for each in ledger_problems(session, state)]


def _sign(at: Deciding, choice: Choice) -> Fields:
    return {
        "binds": at.state.hash_of("F8"),
        "rows": require_datamart(at.session, at.state).provenance.rows,
        "warnings": _approved_over(signing_findings(at.session, at.state), choice, "The answer"),
    }


def _accept_refresh(at: Deciding, choice: Choice) -> Fields:
    held = held_refresh(at.state)
    if not held or held.subject != choice.subject:
        hint = f"Version {held.subject} does: look at that one." if held else "None does."
        raise Refused(f"Version {choice.subject} does not wait to be accepted. {hint}")
    if not choice.rationale:
        raise Refused(f"Say why these rows are right all the same. {' '.join(held.warnings or ())}")
    require_approved(at.session, at.state)
    require_sound_ledger(at.session, at.state)
    rows = require_datamart(at.session, at.state, held.subject).provenance.rows
    return {"detail": held.detail, "rows": rows, "warnings": held.warnings}


def _skip_ctes(at: Deciding, choice: Choice) -> Fields:
    _require_current_phase(at.state, choice)
    if at.state.drafts.plan:
        raise Refused(f"{PLAN} names CTEs. Approve them, or empty the plan to skip F6.")
    return {"binds": at.state.hash_of("F6")}


def _reopen(at: Deciding, choice: Choice) -> Fields:
    phase = kinds.PhaseReopened.phase_in(choice)
    if not phase:
        raise Refused(f"The subject of {choice.type} is phase:N, with N from 1 to 8.")
    if not at.state.reached(phase):
        raise Refused(f"The session is in {at.state.phase}, so it cannot go back to {phase}.")
    return {}


def _approve_plan(at: Deciding, choice: Choice) -> Fields:
    _require_current_phase(at.state, choice)
    if not at.state.drafts.plan:
        raise Refused(f"{PLAN} names no CTE. Write it with `tht cte plan`.")
    return {"binds": at.state.plan_hash, "content": "\n".join(at.state.drafts.plan)}


def _approve_cte(at: Deciding, choice: Choice) -> Fields:
    from thoth_pipeline.review.queries.catalog_dependencies import reliance_of
    from thoth_pipeline.review.queries.findings import check_cte
    from thoth_pipeline.review.queries.measured import measured_cte

    state, name = at.state, choice.subject
    state.require_turn(name)
    result = require_passed_test(at.session, state, name)
    check = check_cte(at.session, state, name)
    findings = measured_cte(at.session, state, name, result.tested_at).findings
    return {
        "binds": state.cte_hashes[name],
        "content": state.drafts.cte(name),
        "warnings": _approved_over(list(findings), choice, f"The CTE {name}", state),
        "relies_on": reliance_of(check.lineage, at.catalog, result.grain),
    }


def final_sql_findings(session: Session, state: State) -> "Measured":
    """All that the gate of F7 shows, and that approving must overrule. Measured once it has run."""
    from thoth_pipeline.review.answers.exports import is_filled
    from thoth_pipeline.review.deciding.starter import unedited
    from thoth_pipeline.review.queries.findings import check_final_sql
    from thoth_pipeline.review.queries.measured import Measured, measured_final_sql

    found = Measured(findings=check_final_sql(session, state).findings)
    broken_keys = []
    if not has_errors(found.findings) and (run := latest_run(session, state)):
        found = measured_final_sql(session, state, run.provenance.rows, lambda: is_filled(run))
        advice = "The join may count rows twice. Mend the data, or scan again."
        broken_keys = [
            Finding("key_repeats", "warning", f"{why} {advice}") for why in run.provenance.failures
        ]
    findings = worst_first([*found.findings, *broken_keys, *unedited(state)])
    return found.model_copy(update={"findings": findings})


def _approve_sql(at: Deciding, choice: Choice) -> Fields:
    _require_current_phase(at.state, choice)
    findings = list(final_sql_findings(at.session, at.state).findings)
    warnings = _approved_over(findings, choice, "The final SQL", at.state)
    if not (run := latest_run(at.session, at.state)):
        raise Refused("The final SQL has not run as it is now, so it cannot be approved yet.")
    return {
        "binds": run.provenance.binds,
        "content": at.state.drafts.final_sql,
        "statement": run.provenance.sql,
        "warnings": warnings,
        "relies_on": run.provenance.relies_on,
        "rows": run.provenance.rows,
    }


APPROVAL_CHECKS: dict[KindType, Callable[[Deciding, Choice], Fields]] = {
    kinds.PhaseApproved: _close_phase,
    kinds.PhaseSkipped: _skip_ctes,
    kinds.PhaseReopened: _reopen,
    kinds.PlanApproved: _approve_plan,
    kinds.CteApproved: _approve_cte,
    kinds.SqlApproved: _approve_sql,
    kinds.RefreshAccepted: _accept_refresh,
}
