"""Where a session stands: its ledger's fold, held against the files that approvals bind.

Each phase has a hash of its choices, its files and the hash of the phase before. An approval
holds only while it carries that hash, so an edit withdraws it and every approval after it.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from pydantic_core import to_json

from thoth_pipeline.project.errors import Refused
from thoth_pipeline.review.phases import DONE, PHASES, number_of
from thoth_pipeline.review.sessions.drafts import QUESTION, Drafts, Question, SchemaLinking
from thoth_pipeline.review.sessions.history import Curation, History, Spelling
from thoth_pipeline.review.sessions.kinds import CteApproved, PlanApproved, SqlApproved
from thoth_pipeline.review.sessions.ledger import Choice, Decision
from thoth_pipeline.text.spelling import closest, did_you_mean


def digest(*parts: object) -> str:
    return hashlib.sha256(to_json(parts)).hexdigest()[:32]


@dataclass(frozen=True)
class State:
    """A moment in a session. Ask the session again to see what happened since."""

    connection: str
    asked: str
    """The question as it was first put."""
    history: History
    drafts: Drafts
    spell: Spelling

    @cached_property
    def phase(self) -> str:
        """`F1` to `F8`, or `done`."""
        return next((phase for phase in PHASES if not self._is_closed(phase)), DONE)

    def reached(self, phase: str) -> bool:
        return number_of(self.phase) >= number_of(phase)

    @property
    def edited(self) -> bool:
        """Whether the current phase was closed, and is open again because a file changed."""
        closing = None if self.phase == DONE else self.history.closing(self.phase)
        return bool(closing and closing.binds)

    @property
    def question(self) -> Question:
        return self.drafts.question or Question(self.asked)

    @property
    def recorded_question(self) -> str:
        """The last wording that the ledger holds."""
        return self.history.wording or self.asked

    @cached_property
    def curation(self) -> Curation:
        return self.history.curation(self.spell)

    @property
    def linking_notes(self) -> SchemaLinking:
        """schema_linking.json, for the keys that the ledger does not decide."""
        return self.drafts.schema_linking or SchemaLinking(question=self.recorded_question)

    def content(self, phase: str) -> str:
        """What closing a phase approves, beyond its choices."""
        match phase:
            case "F3":
                return self.drafts.text(QUESTION)
            case "F5":
                keys = {"joins", "open_questions", "concept_formulas"}
                return self.linking_notes.model_dump_json(include=keys, by_alias=True)
            case "F6":
                return "\n".join(f"{name} {binds}" for name, binds in self.cte_hashes.items())
            case "F7":
                return self.drafts.final_sql
        return ""

    def hash_of(self, phase: str) -> str:
        if phase not in self._hashes:
            at = PHASES.index(phase)
            before = self.hash_of(PHASES[at - 1]) if at else digest(self.connection, self.asked)
            choices = self.history.phases[phase].said.hexdigest()
            self._hashes[phase] = digest(before, choices, self.content(phase))
        return self._hashes[phase]

    @property
    def basis(self) -> str:
        """A hash of all that a gate could show. A gate is stale once it changes."""
        return digest(self.history.revision, self.phase, self._readable_hash(self.phase))

    @property
    def plan_hash(self) -> str:
        return digest(self.hash_of("F5"), self.drafts.plan)

    @cached_property
    def cte_hashes(self) -> dict[str, str]:
        """Each CTE's hash, in the plan's order. It also covers the CTEs before it."""
        hashes, before = {}, self.hash_of("F5")
        for name in self.drafts.plan:
            hashes[name] = before = digest(before, name, self.drafts.cte(name))
        return hashes

    @property
    def plan_approval(self) -> Decision | None:
        return self._approval("F6", PlanApproved.of("F6"), self.plan_hash)

    @cached_property
    def cte_approvals(self) -> dict[str, Decision]:
        """The approvals of CTEs that still hold. These are always the plan's first few."""
        return dict(self._cte_approvals()) if self.history.phases["F6"].approvals else {}

    @property
    def next_cte(self) -> str | None:
        return next((name for name in self.drafts.plan if name not in self.cte_approvals), None)

    def require_planned(self, name: str) -> None:
        plan = self.drafts.plan
        if name not in plan:
            hint = (
                did_you_mean(closest(name, plan)) or f" It names: {', '.join(plan) or 'nothing'}."
            )
            raise Refused(f"{name!r} is not the name of a CTE in the plan.{hint}")

    def require_turn(self, name: str) -> None:
        """Refuse a CTE unless it is in the plan, and all before it are approved."""
        self.require_planned(name)
        if self.drafts.plan.index(name) > len(self.cte_approvals):
            raise Refused(f"The CTE {self.next_cte} comes before {name}, and is not approved yet.")

    @cached_property
    def sql_approval(self) -> Decision | None:
        """The approval of the final SQL, if it holds now."""
        binds = self._readable_hash("F7") if self.reached("F7") else None
        return self._approval("F7", SqlApproved.of("F7"), binds) if binds else None

    @property
    def signature(self) -> Decision | None:
        """The decision that signed the answer, for as long as the session is done."""
        return self.history.closing("F8") if self.phase == DONE else None

    @cached_property
    def _hashes(self) -> dict[str, str]:
        return {}

    def _readable_hash(self, phase: str) -> str | None:
        """A file that no longer parses is not the one that was approved."""
        try:
            return None if phase == DONE else self.hash_of(phase)
        except Refused:
            return None

    def _is_closed(self, phase: str) -> bool:
        closing = self.history.closing(phase)
        if closing is None or (binds := self._readable_hash(phase)) is None:
            return False
        if closing.binds:
            return closing.binds == binds
        # A line written by hand holds no hash, so it closes only a phase that has no SQL.
        return number_of(phase) < number_of("F6") or (phase == "F6" and not self.drafts.plan)

    def _approval(self, phase: str, choice: Choice, binds: str) -> Decision | None:
        approval = self.history.phases[phase].approvals.get((choice.type, choice.subject))
        return approval if approval and approval.binds == binds and self.reached(phase) else None

    def _cte_approvals(self) -> Iterator[tuple[str, Decision]]:
        for name, binds in self.cte_hashes.items() if self._readable_hash("F6") else ():
            if not (approval := self._approval("F6", CteApproved.on(name), binds)):
                return
            yield name, approval
