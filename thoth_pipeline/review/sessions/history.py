"""The fold of a ledger: which of its decisions are still in effect. It reads nothing else."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from thoth_pipeline.model.display_names import split_name
from thoth_pipeline.review.phases import DONE, PHASES, number_of
from thoth_pipeline.review.sessions import kinds
from thoth_pipeline.review.sessions.drafts import Question
from thoth_pipeline.review.sessions.kinds import KindType, kind_of
from thoth_pipeline.review.sessions.ledger import Choice, Decision
from thoth_pipeline.review.sessions.workflow import home_of

Spelling = Callable[[str, str], str]
"""Given `table` or `column` and a name as somebody typed it, returns the catalog's spelling."""


class PhaseRecord:
    def __init__(self) -> None:
        self.choices: list[Decision] = []
        self.said = hashlib.sha256()
        """A running hash of the choices. An approval holds only while it stays the same."""
        self.approvals: dict[tuple[str, str], Decision] = {}
        """The last of each type and subject."""
        self.closing: Decision | None = None

    def choose(self, choice: Decision) -> None:
        self.choices.append(choice)
        self.said.update(f"{choice.type}\0{choice.subject}\0{choice.detail}\0".encode())

    def withdraw_approvals(self) -> None:
        self.approvals.clear()
        self.closing = None


@dataclass(frozen=True)
class Curation:
    """What the reviewer promoted and excluded, as sorted display names."""

    tables: list[str]
    columns: list[str]
    """The answer's output columns."""
    excluded_tables: list[str]
    excluded_columns: list[str]


class History:
    def __init__(self, decisions: Iterable[Decision]) -> None:
        self.decisions: list[Decision] = []
        """All of them, in effect or not."""
        self.phases = {phase: PhaseRecord() for phase in PHASES}
        self.visit = 0
        """Changes whenever a phase is closed or reopened."""
        self.revision = 0
        """Changes with every decision but a remark."""
        self.gates: set[str] = set()
        """The ids of the gates whose responses are in the ledger."""
        self.wording: str | None = None
        """The question's last recorded wording, even if that decision has since lapsed."""
        for decision in decisions:
            self.apply(decision)

    def apply(self, decision: Decision) -> None:
        kind = kind_of(decision)
        self.decisions.append(decision)
        if decision.gate:
            self.gates.add(decision.gate)
        if kind is kinds.QuestionRewritten:
            self.wording = decision.detail
        elif decision.content and decision.phase == "F3":
            self.wording = Question.parse(decision.content).text
        if issubclass(kind, kinds.Remark):
            return
        self.revision += 1
        if kind is kinds.PhaseReopened and (reopened := kinds.PhaseReopened.phase_in(decision)):
            self._reopen(reopened)
        elif (phase := decision.phase or self._phase_meant(decision)) != DONE:
            self._decide(phase, kind, decision)

    def _phase_meant(self, decision: Decision) -> str:
        """Work out the phase of a ledger line that was written by hand without one."""
        named = (
            kinds.Closing.phase_in(decision)
            if issubclass(kind_of(decision), kinds.Closing)
            else None
        )
        still_open = (phase for phase in PHASES if not self.closing(phase))
        return named or home_of(decision.type) or next(still_open, DONE)

    def _reopen(self, phase: str) -> None:
        """The phase keeps its choices, to be amended. The decisions of later phases lapse."""
        self.phases[phase].withdraw_approvals()
        self.phases.update({later: PhaseRecord() for later in PHASES[number_of(phase) :]})
        self.visit = len(self.decisions)

    def _decide(self, phase: str, kind: KindType, decision: Decision) -> None:
        record = self.phases[phase]
        if record.closing:  # an edited file had sent the session back here
            record.closing = None
            for later in PHASES[number_of(phase) :]:
                self.phases[later].withdraw_approvals()
        if issubclass(kind, kinds.Closing):
            record.closing = decision
            self.visit = len(self.decisions)
        elif issubclass(kind, kinds.Approval):
            record.approvals[decision.type, decision.subject] = decision
        else:
            record.choose(decision)

    def closing(self, phase: str) -> Decision | None:
        return self.phases[phase].closing

    def choices(self, *wanted: KindType) -> list[Decision]:
        """The choices in effect that are of these kinds or of their subclasses, phase by phase."""
        made = (choice for record in self.phases.values() for choice in record.choices)
        return [choice for choice in made if issubclass(kind_of(choice), wanted)]

    def ever(self, *wanted: KindType) -> list[Decision]:
        """Every decision of these kinds, in effect or not, oldest first."""
        return [each for each in self.decisions if issubclass(kind_of(each), wanted)]

    def in_effect(self) -> list[Decision]:
        """The decisions that no later one undid. An edited file may still void an approval."""
        return [
            decision
            for record in self.phases.values()
            for decision in (*record.choices, *record.approvals.values(), record.closing)
            if decision
        ]

    def latest(self, *wanted: KindType) -> dict[str, Decision]:
        """By subject, the last choice in effect among those of these kinds."""
        return {choice.subject: choice for choice in self.choices(*wanted)}

    def standing(self, kind: KindType) -> list[Decision]:
        """The choices of a kind that neither a later one nor their opposite replaced."""
        latest = self.latest(kind, *filter(None, (kind.supersedes, kind.superseded_by)))
        return [each for each in latest.values() if each.type == kind.type]

    def last_approved(self, approval: Choice) -> str | None:
        """The text that it approved when it was last recorded, even if that no longer holds."""
        earlier = reversed(self.ever(kind_of(approval)))
        return next((each.content for each in earlier if each.subject == approval.subject), None)

    def curation(self, spell: Spelling) -> Curation:
        last = {
            (kind.names, each.subject if each.checked else spell(kind.names, each.subject)): kind
            for each in self.choices(kinds.Curating)
            if issubclass(kind := kind_of(each), kinds.Curating)
        }

        def subjects(wanted: KindType) -> list[str]:
            return sorted(name for (_, name), decided in last.items() if decided is wanted)

        out = {tuple(split_name(table)) for table in subjects(kinds.TableExcluded)}
        return Curation(
            tables=subjects(kinds.TablePromoted),
            columns=[
                c for c in subjects(kinds.ColumnPromoted) if tuple(split_name(c)[:-1]) not in out
            ],
            excluded_tables=subjects(kinds.TableExcluded),
            excluded_columns=subjects(kinds.ColumnExcluded),
        )
