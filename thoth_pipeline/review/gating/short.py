"""The short review: one gate that shows a whole answer, and whose approval signs it.

To show it, its decisions are tried on a copy of the session, and the SQL runs as it would in F7.
So it passes every check of the full path, and nothing is recorded until the reviewer signs.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from typing import Any

from thoth_pipeline.measures.builder.parts import Change, Parts
from thoth_pipeline.measures.result import CompetingPaths
from thoth_pipeline.project.errors import Refused, ThothError
from thoth_pipeline.project.files import locked
from thoth_pipeline.review.answers.datamart import run_final_sql
from thoth_pipeline.review.deciding.approvals import final_sql_findings, signing_findings
from thoth_pipeline.review.deciding.decisions import Recorder
from thoth_pipeline.review.gating.gates import (
    Gate,
    StaleGate,
    gates_newest_first,
    open_gate,
    read_gate,
)
from thoth_pipeline.review.gating.widgets import ConfirmRequest, PathOption, Proposed
from thoth_pipeline.review.sessions.drafts import clean_sql
from thoth_pipeline.review.sessions.kinds import SqlApproved
from thoth_pipeline.review.sessions.session import Session
from thoth_pipeline.review.sessions.state import State
from thoth_pipeline.sql.findings import Finding, has_errors, worst_first

TITLE = "Check the answer, then sign it"
_OF_NAMES = ("unknown_table", "unknown_column", "excluded_table")
_INTENDED = (("note", "outer_join_undone"), ("warning", "count_over_outer_join"))
"""The compiler joins with LEFT on purpose. A "repair" would take away a filter, or rows that have
no parent."""


def open_short_review(session: Session, who: str, proposed: Proposed | None = None) -> Gate:
    """Show `proposed`, or else the session's last answer, or else a first draft."""
    state = session.state()
    proposed = proposed or _last_proposed(session, state) or first_draft(session, state)
    return open_gate(session, state, answer_request(session, state, proposed), who)


def first_draft(session: Session, state: State) -> Proposed:
    from thoth_pipeline.linking.link import link  # loads numpy and the embedding model

    linking = link(session.project, session.connection, state.question.text)
    draft = linking.draft
    return Proposed(
        parts=Parts.of(draft.query) if draft else Parts(),
        unused=tuple(dict.fromkeys(draft.unused)) if draft else (),
        near=linking.proposal.tables,
    )


def _last_proposed(session: Session, state: State) -> Proposed | None:
    sql = state.drafts.final_sql
    for gate in gates_newest_first(session, state):
        if isinstance(gate.request, ConfirmRequest) and (proposed := gate.request.proposed):
            is_edited = sql and gate.answer and gate.answer.recorded and sql != gate.request.text
            return proposed.with_sql(sql) if is_edited else proposed
    return first_draft(session, state).with_sql(sql) if sql else None


def answer_request(
    session: Session, state: State, proposed: Proposed, *, again: bool = False
) -> ConfirmRequest:
    """The short review's gate. Whatever keeps it from being signed is among its findings."""
    if state.reached("F8"):
        raise Refused("The final SQL is approved already. To change it, go back to F7.")
    shown: dict[str, Any] = {"proposed": proposed, "text": proposed.sql, "decisions": ()}
    try:
        if proposed.sql or proposed.parts.measures:
            _rehearse(session, state, proposed, shown, again)
    except CompetingPaths as error:
        shown["paths"] = [PathOption(via=c.via, description=c.description) for c in error.choices]
        shown["findings"] = (Finding("competing_paths", "error", str(error)),)
    except ThothError as error:
        shown["findings"] = (Finding("not_ready", "error", str(error)),)
    return ConfirmRequest(title=TITLE, kind="answer", **shown)


def _rehearse(
    session: Session, state: State, proposed: Proposed, shown: dict[str, Any], again: bool
) -> None:
    """Fills `shown` step by step, so that a failure still shows all that came before it."""
    from thoth_pipeline.measures.compiler import compile_query  # sqlglot
    from thoth_pipeline.review.gating.whole_answer import WholeAnswer
    from thoth_pipeline.review.queries.findings import check_final_sql

    sql, sentence, notes = proposed.sql, "", tuple[str, ...]()
    if not sql or (proposed.repairs and proposed.parts.measures):
        compiled = compile_query(session.project, session.connection, proposed.parts)
        sql, notes = sql or clean_sql(compiled.sql), compiled.notes
        sentence = " ".join([compiled.sentence, *(f"Then repaired: {r}" for r in proposed.repairs)])
    shown |= {"text": sql, "sentence": sentence}
    whole = WholeAnswer(session, state, proposed, sql, notes)
    decisions = whole.decisions(sentence)
    near = tuple(whole.tables) or proposed.near
    shown |= {"sections": whole.sections, "proposed": proposed.model_copy(update={"near": near})}
    trial = Recorder(session)
    trial.suppose(whole.files)
    errors = [f for f in check_final_sql(session, trial.state).findings if f.code in _OF_NAMES]
    if errors:  # said more plainly than by the phase that would stumble over them
        shown["findings"] = errors
        return
    approval = [each.type for each in decisions].index(SqlApproved.type)
    trial.accept(decisions[:approval], "a trial that is never committed")
    if not has_errors(check_final_sql(session, trial.state).findings):
        shown["rows"] = run_final_sql(session, trial.state, again=again).provenance.rows
    measured = final_sql_findings(session, trial.state)
    shown |= measured.for_gate()
    found = [f for f in measured.findings if not (sentence and (f.severity, f.code) in _INTENDED)]
    shown["findings"] = worst_first([*found, *signing_findings(session, state)])
    shown |= {"decisions": decisions, "files": whole.files}


def editing(session: Session) -> AbstractContextManager[None]:
    """Held from running a changed answer until its gate is open. In between, none is pending."""
    return locked(session.project.lock_path(f"short-review-{session.id}"))


def revise(
    session: Session, gate_id: str, how: Callable[[Proposed], Proposed], *, again: bool = False
) -> Gate:
    """Replace a pending short review with one of a changed answer. Its proposer stays the same."""
    with editing(session):
        gate, state = read_gate(session, gate_id), session.state()
        if gate.status != "pending" or not (proposed := gate.proposed):
            raise StaleGate("The session has changed since this was shown. Nothing was saved.")
        request = answer_request(session, state, how(proposed), again=again)
        return open_gate(session, state, request, gate.opened_by, revises=gate.revises or gate.id)


def change_query(session: Session, gate_id: str, change: Change) -> Gate:
    from thoth_pipeline.measures.builder.changes import changed  # sqlglot

    def how(proposed: Proposed) -> Proposed:
        parts = changed(proposed.parts, change, session.catalog())
        update: dict[str, Any] = {"parts": parts}
        if change.part not in ("order_by", "limit", "via"):
            # What was left out may now be in the answer, and what was covered may be gone.
            verdict = "left_out" if change.remove is None else "covered"
            update |= {verdict: (), "unused": (*proposed.unused, *getattr(proposed, verdict))}
        return proposed.with_sql("").model_copy(update=update)

    return revise(session, gate_id, how)


def settle_word(session: Session, gate_id: str, word: str, *, covered: bool) -> Gate:
    """The reviewer says that the answer covers a word that the draft did not use, or need not."""

    def how(proposed: Proposed) -> Proposed:
        if word not in proposed.unused:
            raise Refused(f"{word[:80]!r} is not among the words that the draft did not use.")
        verdict = "covered" if covered else "left_out"
        left = tuple(each for each in proposed.unused if each != word)
        return proposed.model_copy(
            update={"unused": left, verdict: (*getattr(proposed, verdict), word)}
        )

    return revise(session, gate_id, how)


def write_sql(session: Session, gate_id: str, sql: str) -> Gate:
    """With no `sql`, the builder's query counts again."""
    return revise(session, gate_id, lambda proposed: proposed.with_sql(clean_sql(sql)))


def take_repair(session: Session, gate_id: str, finding: str, repair: str) -> Gate:
    def how(proposed: Proposed) -> Proposed:
        is_built = proposed.repairs or not proposed.sql
        repairs = (*proposed.repairs, finding) if is_built else ()
        return proposed.model_copy(update={"sql": clean_sql(repair), "repairs": repairs})

    return revise(session, gate_id, how)


def latest_revision(session: Session, gate_id: str) -> Gate:
    """That gate, or the short review that the reviewer has made of it since."""
    gate = read_gate(session, gate_id)
    if gate.status == "stale" and gate.proposed:
        with editing(session), suppress(StopIteration):
            later = gates_newest_first(session, session.state())
            return next(each for each in later if each.revises == (gate.revises or gate_id))
    return gate
