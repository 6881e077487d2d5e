"""The one way into a ledger. `tht decision add` and every gate come through here."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime

from thoth_pipeline.project.errors import Refused
from thoth_pipeline.project.files import write_atomically
from thoth_pipeline.project.folder import Project
from thoth_pipeline.project.garbage_collection import without_collecting
from thoth_pipeline.review.answers.datamart import ensure_datamart, run_final_sql
from thoth_pipeline.review.answers.versions import make_current
from thoth_pipeline.review.deciding.approvals import APPROVAL_CHECKS, Deciding
from thoth_pipeline.review.phases import DONE
from thoth_pipeline.review.projection import carry_question, write_projection
from thoth_pipeline.review.sessions import kinds
from thoth_pipeline.review.sessions.drafts import QUESTION
from thoth_pipeline.review.sessions.kinds import kind_of
from thoth_pipeline.review.sessions.ledger import Choice, Decision
from thoth_pipeline.review.sessions.precedents import sync_precedent
from thoth_pipeline.review.sessions.session import Session, open_session
from thoth_pipeline.review.sessions.state import State
from thoth_pipeline.text.spelling import closest, did_you_mean

MAX_TEXT_LENGTH = 100_000


def add_decision(session: Session, choice: Choice, who: str) -> Decision:
    return record(session, [choice], who)[0]


@without_collecting()
def record(session: Session, choices: Sequence[Choice], who: str) -> list[Decision]:
    """Record all of these, or none. SQL that they approve or sign runs first, if need be."""
    made = {(kind_of(each), kinds.OfPhase.phase_in(each)) for each in map(_tidy, choices)}
    # A run may take long, so not under the lock.
    if (kinds.SqlApproved, "F7") in made and (state := session.state()).phase == "F7":
        run_final_sql(session, state)
    elif (kinds.PhaseApproved, "F8") in made and session.state().phase == "F8":
        ensure_datamart(session)
    with session.lock():
        recorder = Recorder(session)
        accepted = recorder.accept(choices, who)
        recorder.commit()
        return accepted


def go_back(session: Session, phase: str, who: str, rationale: str = "") -> Decision:
    return add_decision(session, kinds.PhaseReopened.of(phase, rationale), who)


def retire_memory(project: Project, memory_id: str, who: str, rationale: str = "") -> Decision:
    """Recorded in the ledger of the session that left it."""
    session = open_session(project, memory_id.partition(":")[0])
    return add_decision(session, kinds.MemoryRetired.on(memory_id, rationale=rationale), who)


def accept_refresh(session: Session, version: str, who: str, rationale: str) -> Decision:
    """Sign rows that were held back, which makes them current."""
    return add_decision(session, kinds.RefreshAccepted.on(version, rationale=rationale), who)


class Recorder:
    """Checks choices one on top of another, then writes them together. Hold the session's lock."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._ledger = session.ledger()
        self._at = Deciding(session, session.state(self._ledger))
        self._accepted: list[Decision] = []
        self._files: dict[str, str] = {}

    @property
    def state(self) -> State:
        """The session's state, as if the choices accepted so far were in the ledger."""
        return self._at.state

    def suppose(self, files: Mapping[str, str]) -> None:
        """The drafts of a whole answer, which are written together with its decisions."""
        self._files |= files
        for name, text in files.items():
            self.state.drafts.suppose(name, text)
        self._at.state = replace(self.state)
        self._at.has_whole_answer = True

    def accept(
        self, choices: Sequence[Choice], who: str, gate: str | None = None
    ) -> list[Decision]:
        if not who.strip():
            raise Refused("A decision needs the name of who made it.")
        signed = {"who": who, "at": datetime.now(UTC), "gate": gate}
        for choice in map(_tidy, choices):
            phase, kind = self.state.phase, kind_of(choice)
            require_emitted(self._session, phase, choice.type)
            found = APPROVAL_CHECKS.get(kind, kind.check)(self._at, choice)
            decision = Decision(**choice.model_dump() | found | signed, phase=phase)
            self._accepted.append(decision)
            self.state.history.apply(decision)
            self._at.state = replace(self.state)  # forgets what it had worked out
        return self._accepted

    def commit(self) -> None:
        """The ledger is the last write that can fail a response; the files before it are drafts."""
        session, state = self._session, self.state
        made = {(decision.phase, kind_of(decision)) for decision in self._accepted}
        for name in self._files:
            write_atomically(session.folder / name, state.drafts.text(name) + "\n")
        if ("F3", kinds.QuestionRewritten) in made:
            write_atomically(session.folder / QUESTION, state.drafts.text(QUESTION) + "\n")
        if made & {("F3", kinds.QuestionRewritten), ("F3", kinds.PhaseApproved)}:
            carry_question(session, state)
        if made & {("F4", kinds.PhaseApproved), ("F7", kinds.ColumnPromoted)}:
            write_projection(session, state)
        sync_precedent(session, state)
        if self._accepted:
            self._ledger.append(self._accepted)
        for rows in [each.rows for each in self._accepted if each.rows][-1:]:
            with suppress(OSError):  # the decisions stand, and `ensure_datamart` catches up
                make_current(session, rows.version)


def require_emitted(session: Session, phase: str, kind: str) -> None:
    workflow = session.workflow
    accepted = workflow.phase(phase).accepted
    if phase == DONE and not issubclass(
        kinds.KINDS.get(kind, kinds.Kind), (kinds.PhaseReopened, kinds.Remark)
    ):
        raise Refused("The session is done. To change it, go back with `tht session back`.")
    if kind in accepted:
        return
    if homes := [each.id for each in workflow.phases if kind in each.accepted]:
        raise Refused(
            f"{kind} belongs to {' or '.join(homes)}, and the session is in {phase}, "
            f"which accepts: {', '.join(accepted)}."
        )
    raise Refused(
        f"Unknown decision type {kind!r}.{did_you_mean(closest(kind, accepted, 1))} "
        f"{phase} accepts: {', '.join(accepted)}."
    )


def _tidy(choice: Choice) -> Choice:
    fields = {key: text.strip() for key, text in choice.model_dump().items()}
    if not fields["subject"]:
        raise Refused("A decision needs a subject.")
    if any(len(text) > MAX_TEXT_LENGTH for text in fields.values()):
        raise Refused(f"A decision's text is longer than the limit of {MAX_TEXT_LENGTH:,} letters.")
    return Choice(**fields)
