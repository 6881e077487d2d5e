"""The checks of a CTE or of the final SQL, measured on the data.

A gate and the approval that follows it must see the same findings, so they are kept, as previews
are: outside the session's folder, and only while the catalog is the one that masked them.
"""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import Any

from thoth_pipeline.checking.check import Report, examine
from thoth_pipeline.privacy.masking.always import always_masked
from thoth_pipeline.project.derived import Derived
from thoth_pipeline.project.documents import write_json
from thoth_pipeline.review.queries.cte_results import CteResult
from thoth_pipeline.review.queries.findings import check_cte, check_final_sql, without_accepted
from thoth_pipeline.review.queries.formulas import other_formula
from thoth_pipeline.review.sessions.ledger import Stored, read_rebuildable
from thoth_pipeline.review.sessions.session import Session
from thoth_pipeline.review.sessions.state import State, digest
from thoth_pipeline.sql.check import SqlCheck
from thoth_pipeline.sql.findings import Finding


class Measured(Stored):
    basis: str = ""
    """A hash of all that the findings depend on."""
    statement: str = ""
    """What was run, and what each repair is a change of."""
    findings: tuple[Finding, ...]
    checked: tuple[str, ...] = ()
    unchecked: tuple[str, ...] = ()

    def for_gate(self) -> dict[str, Any]:
        """As the fields of a `ConfirmRequest`."""
        return {name: value for name, value in self if name != "basis"}


def examine_in_session(
    session: Session,
    state: State,
    check: SqlCheck,
    question: str | None = None,
    *,
    run: bool,
    caller: str,
    is_step: bool = False,
    is_filled: bool = False,
) -> Report:
    """`check_query` for a query that the session's own checks have seen."""
    project = always_masked(session.project)  # the figures are kept on disk, and reach models
    return examine(
        project,
        project.connection(session.connection),
        check,
        question or state.question.text,
        run=run,
        caller=caller,
        is_step=is_step,
        is_filled=is_filled,
        more={"the session's decisions": (partial(other_formula, state),)},
    )


def measured_cte(session: Session, state: State, name: str, tested_at: datetime) -> Measured:
    """Each test of the CTE is measured once."""

    def measure() -> Report:
        check, caller = check_cte(session, state, name), f"cte test {session.id}"
        report = examine_in_session(session, state, check, run=True, caller=caller, is_step=True)
        return replace(report, findings=without_accepted(report.findings, state, name))

    return _kept(
        session, f"cte {name}", f"{state.cte_hashes[name]} {tested_at.timestamp()}", measure
    )


def findings_of_test(session: Session, result: CteResult) -> tuple[Finding, ...]:
    state = session.state()
    if not result.passed:
        return check_cte(session, state, result.name).findings
    return measured_cte(session, state, result.name, result.tested_at).findings


def measured_final_sql(
    session: Session, state: State, rows: object, is_filled: Callable[[], bool]
) -> Measured:
    """The final SQL is measured again only when it gives other `rows`."""

    def measure() -> Report:
        check, caller = check_final_sql(session, state), f"final sql {session.id}"
        filled = is_filled()
        return examine_in_session(session, state, check, run=True, caller=caller, is_filled=filled)

    return _kept(session, "final", f"{state.hash_of('F7')} {rows}", measure)


def _kept(session: Session, what: str, inputs: str, measure: Callable[[], Report]) -> Measured:
    folder = Derived.PREVIEWS.path(session.project, session.connection) / session.id
    path, version = folder / f"findings-{digest(what)}.json", session.catalog().version
    basis = digest(f"{inputs} {version}")
    if (kept := read_rebuildable(path, Measured)) and kept.basis == basis:
        return kept
    report = measure()
    found = Measured(
        basis=basis,
        statement=report.sql,
        findings=report.findings,
        checked=report.checked,
        unchecked=report.unchecked,
    )
    write_json(path, found)
    if session.catalog().version != version:  # a column was marked personal meanwhile
        path.unlink(missing_ok=True)
    return found
