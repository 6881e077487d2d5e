"""The gate that comes next when no assistant is driving. `tht review` and the page both ask."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import TYPE_CHECKING

from thoth_pipeline.project.errors import Refused, ThothError
from thoth_pipeline.review.deciding.edits import set_question
from thoth_pipeline.review.deciding.memory import IN_OWN_WORDS, applied_memories, recall
from thoth_pipeline.review.gating import suggestions
from thoth_pipeline.review.gating.confirmations import confirm_request
from thoth_pipeline.review.gating.gates import (
    Gate,
    StaleGate,
    gates_of_this_visit,
    open_gate,
    pending_gate,
)
from thoth_pipeline.review.gating.proposals import CHOOSE_MEMORIES, schema_linking_request
from thoth_pipeline.review.gating.short import editing, open_short_review
from thoth_pipeline.review.gating.widgets import (
    ConfirmKind,
    ConfirmRequest,
    ConfirmResponse,
    ControlResponse,
    DecideRequest,
    Option,
    Request,
    Section,
    SelectRequest,
)
from thoth_pipeline.review.phases import DONE
from thoth_pipeline.review.sessions.consistency import check_consistency
from thoth_pipeline.review.sessions.drafts import one_line
from thoth_pipeline.review.sessions.kinds import (
    ConceptClarified,
    MemoryApplied,
    PhaseApproved,
    QuestionRewritten,
)
from thoth_pipeline.review.sessions.ledger import Choice
from thoth_pipeline.review.sessions.session import Session
from thoth_pipeline.review.sessions.state import State

if TYPE_CHECKING:
    from thoth_pipeline.linking.result import Linking

GUIDE = "thoth"
"""Who opened a gate that no assistant did."""
CHOOSE_TABLES = "Choose the tables, and the columns that the answer shows"
CHOOSE_MEANINGS = "Accept the joins, values, evidence and formulas that apply"

Step = tuple[Request, Choice | None]
"""A request, and what free text in answer to it is recorded as."""


def next_gate(session: Session, *, brief: bool = False) -> Gate | None:
    """The pending gate, whoever opened it, or else a new one. None once the session is done.

    With `brief`, an approval also closes the next phase if that has nothing to ask.
    """
    while (state := session.state()).phase != DONE:
        pending = pending_gate(session, state)
        # Our own confirmations are made again, since a test or the catalog may have moved on.
        if pending and (pending.opened_by != GUIDE or pending.request.widget != "confirm"):
            return pending
        guide = _Guide(session, state, brief, pending)
        if guide.is_short():
            with editing(session):  # somebody may be changing it, and about to open the next
                if session.state().basis == state.basis:
                    return pending_gate(session) or open_short_review(session, GUIDE)
            continue
        if state.phase == "F3" and guide.drafted_question():
            continue
        request, on_text = next(guide.steps(), None) or guide.confirmation()
        with suppress(StaleGate):
            return open_gate(session, state, request, GUIDE, on_text)
    return None


@dataclass
class _Guide:
    session: Session
    state: State
    brief: bool
    pending: Gate | None

    def is_short(self) -> bool:
        """A short review goes on until it is signed, or the reviewer steps into the full path."""
        last = self._recent[0] if self._recent else None
        response = last.answer.response if last and last.answer else None
        stepped = isinstance(response, ControlResponse) and response.control == "step"
        return bool(last and last.proposed) and not stepped

    def steps(self) -> Iterator[Step]:
        """What is left to ask in this phase before it can be confirmed."""
        if self.state.edited:  # only a file changed, so what was chosen stands
            return
        match self.state.phase:
            case "F1":
                yield from self._clarifications()
            case "F2" if CHOOSE_MEMORIES not in self._settled:
                options = suggestions.memory_options(recall(self.session), self.state)
                yield from self._decide(CHOOSE_MEMORIES, options)
            case "F4":
                yield from self._schema_linking()

    def confirmation(self) -> Step:
        on_text = None
        if self.state.phase == "F1":
            number = len(self.state.history.phases["F1"].choices) + 1
            on_text = ConceptClarified.on(f"{IN_OWN_WORDS} {number}")
        elif self.state.phase == "F3":
            on_text = QuestionRewritten.on("question")
        shown = self.pending.request if self.pending else None
        if isinstance(shown, ConfirmRequest) and shown.kind in ("cte_plan", "cte_result"):
            # The reviewer may have turned back to the plan, or to an earlier CTE.
            request = confirm_request(self.session, self.state, shown.kind, shown.cte)
        else:
            request = confirm_request(self.session, self.state, self._confirm_kind())
        if self.brief and not request.blocked and (empty := self._empty_phase_after(request)):
            closing = PhaseApproved.of(empty)
            request = request.model_copy(update={"decisions": (*request.decisions, closing)})
        if self.state.phase == "F1" and self._linking.notes:
            notes = Section(title="Worth knowing", items=self._linking.notes)
            request = request.model_copy(update={"sections": (*request.sections, notes)})
        return request, on_text if on_text and self._emits(on_text.type) else None

    def _empty_phase_after(self, request: ConfirmRequest) -> str | None:
        session, state = self.session, self.state
        with suppress(ThothError):  # its own gate says what is wrong
            if state.phase == "F1" and not recall(session):
                return "F2"
            if state.phase == "F4" and not check_consistency(session.catalog(), state):
                return "F5"
            if request.cte and request.cte == state.drafts.plan[-1]:
                return "F6"
        return None

    def drafted_question(self) -> bool:
        """On coming to F3, write question.md with what F1 and F2 settled as its assumptions."""
        state, history = self.state, self.state.history
        if self._recent or state.edited:
            return False
        settled = [choice.words for choice in history.standing(ConceptClarified)]
        settled += [m.summary for m in applied_memories(state) if m.kind == "clarification"]
        ever = {each.words for each in history.ever(ConceptClarified)}
        ever |= {each.detail for each in history.ever(MemoryApplied)}
        with suppress(Refused):  # the gate says why the file cannot be read
            question = state.question
            own = [each for each in question.assumptions if each not in set(map(one_line, ever))]
            wanted = tuple(dict.fromkeys([*own, *map(one_line, settled)]))
            if not state.drafts.question or wanted != question.assumptions:
                set_question(self.session, question.text, wanted)
                return self.session.state().basis != state.basis
        return False

    def _clarifications(self) -> Iterator[Step]:
        if not self._emits(ConceptClarified.type):
            return
        for choice in self._linking.proposal.choices:
            if choice.question not in self._settled:
                request = SelectRequest(
                    title=choice.question, options=suggestions.path_options(choice)
                )
                yield request, ConceptClarified.on(choice.question)

    def _schema_linking(self) -> Iterator[Step]:
        if CHOOSE_TABLES not in self._settled or not self.state.curation.tables:
            tables = suggestions.table_proposals(
                self.session.catalog(), self.state, self._linking.proposal
            )
            yield schema_linking_request(self.session, self.state, CHOOSE_TABLES, tables), None
        # What is typed at the gate that closes the phase is not put to the reviewer again.
        closing = any(g.request.widget == "confirm" and not _rejects(g) for g in self._recent[:1])
        if CHOOSE_MEANINGS not in self._settled and not closing:
            options = suggestions.meaning_options(self.session, self.state, self._linking.proposal)
            yield from self._decide(CHOOSE_MEANINGS, options)

    def _decide(self, title: str, options: list[Option]) -> Iterator[Step]:
        allowed = tuple(
            option
            for option in options
            if all(self._emits(choice.type) for choice in option.decisions + option.otherwise)
        )
        if allowed:
            yield DecideRequest(title=title, options=allowed), None

    def _confirm_kind(self) -> ConfirmKind:
        state = self.state
        if state.phase != "F6":
            return "sql" if state.phase == "F7" else "phase"
        try:
            plan, waiting = state.drafts.plan, state.next_cte
        except Refused:
            return "cte_plan"
        if not (plan and (state.plan_approval or state.cte_approvals)):
            return "cte_plan"
        return "cte_result" if waiting else "phase"

    def _emits(self, kind: str) -> bool:
        return kind in self.session.workflow.phase(self.state.phase).accepted

    @cached_property
    def _linking(self) -> "Linking":
        from thoth_pipeline.linking.link import link  # loads numpy and the embedding model

        question = self.state.question.text if self.state.reached("F4") else self.state.asked
        return link(self.session.project, self.session.connection, question)

    @cached_property
    def _recent(self) -> list[Gate]:
        return gates_of_this_visit(self.session, self.state)

    @cached_property
    def _settled(self) -> set[str]:
        """The titles of the gates answered in this visit, not just left or remarked on.

        A reviewer who rejects the phase is asked them again.
        """
        since_rejection = takewhile(lambda gate: not _rejects(gate), self._recent)
        return {gate.request.title for gate in since_rejection if _settles(gate)}


def _rejects(gate: Gate) -> bool:
    response = gate.answer.response if gate.answer else None
    return isinstance(response, ConfirmResponse) and not response.approved


def _settles(gate: Gate) -> bool:
    if gate.answer and isinstance(gate.answer.response, ControlResponse):
        return gate.answer.response.control == "freetext" and gate.on_text is not None
    return gate.answer is not None
