"""The fold of a ledger: which of its decisions are still in effect. It reads nothing else."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from thoth_pipeline.model.names import split_name
from thoth_pipeline.review.sessions.ledger import Decision
from thoth_pipeline.review.workflow import DONE, PHASE_BY_SUBJECT, PHASES, home_of, number_of

CLOSING = ("phase_approved", "phase_skipped")
APPROVALS = (*CLOSING, "cte_plan_approved", "cte_approved", "sql_approved")
REMARKS = ("note_added", "memory_retired")
"""Kept in the ledger, without changing where the session stands."""
CURATES = {
    "table_promoted": "table",
    "table_excluded": "table",
    "column_promoted": "column",
    "column_excluded": "column",
}

Spelling = Callable[[str, str], str]
"""From a kind and a name that nothing has checked, to that name as the catalog stores it."""


@dataclass
class PhaseRecord:
    choices: list[Decision] = field(default_factory=list)
    digest: "hashlib._Hash" = field(default_factory=hashlib.sha256)
    """Of the choices so far."""
    approvals: dict[tuple[str, str], Decision] = field(default_factory=dict)
    """The last of each type and subject."""
    closed_by: Decision | None = None

    def withdraw_approvals(self) -> None:
        self.approvals.clear()
        self.closed_by = None


@dataclass(frozen=True)
class Curation:
    """What the reviewer promoted and excluded, as sorted display names."""

    tables: list[str]
    columns: list[str]
    """The answer's output columns."""
    excluded_tables: list[str]
    excluded_columns: list[str]


class History:
    def __init__(self, decisions: Iterable[Decision] = ()) -> None:
        self.decisions: list[Decision] = []
        """All of them, in effect or not."""
        self.phases = {phase: PhaseRecord() for phase in PHASES}
        self.visit = 0
        """Changes whenever a phase is closed or reopened."""
        self.revision = 0
        """Changes with every decision but a remark."""
        self.gates: set[str] = set()
        """The ids of those whose responses are recorded."""
        for decision in decisions:
            self.apply(decision)

    def apply(self, decision: Decision) -> None:
        self.decisions.append(decision)
        if decision.gate:
            self.gates.add(decision.gate)
        if decision.type in REMARKS:
            return
        self.revision += 1
        if decision.type == "phase_reopened" and decision.subject in PHASE_BY_SUBJECT:
            self._reopen(PHASE_BY_SUBJECT[decision.subject])
        elif (phase := decision.phase or self._phase_meant(decision)) != DONE:
            self._decide(phase, decision)

    def _phase_meant(self, decision: Decision) -> str:
        """Of a line that was written by hand, and does not say."""
        named = PHASE_BY_SUBJECT.get(decision.subject) if decision.type in CLOSING else None
        still_open = (phase for phase in PHASES if not self.phases[phase].closed_by)
        return named or home_of(decision.type) or next(still_open, DONE)

    def _reopen(self, phase: str) -> None:
        """Its own choices stay, to be amended. All that came after them goes."""
        self.phases[phase].withdraw_approvals()
        self.phases.update({later: PhaseRecord() for later in PHASES[number_of(phase) :]})
        self.visit = len(self.decisions)

    def _decide(self, phase: str, decision: Decision) -> None:
        record = self.phases[phase]
        if record.closed_by:  # an edited file had sent the session back here
            record.closed_by = None
            for later in PHASES[number_of(phase) :]:
                self.phases[later].withdraw_approvals()
        if decision.type in CLOSING:
            record.closed_by = decision
            self.visit = len(self.decisions)
        elif decision.type in APPROVALS:
            record.approvals[decision.type, decision.subject] = decision
        else:
            record.choices.append(decision)
            record.digest.update(
                f"{decision.type}\0{decision.subject}\0{decision.detail}\0".encode()
            )

    def in_effect(self) -> list[Decision]:
        """Phase by phase. An approval among them holds only while its hash does."""
        return [
            decision
            for record in self.phases.values()
            for decision in (*record.choices, *record.approvals.values(), record.closed_by)
            if decision
        ]

    def latest(self, *types: str) -> dict[str, Decision]:
        """By subject, the last choice in effect among those of these types."""
        choices = (choice for record in self.phases.values() for choice in record.choices)
        return {choice.subject: choice for choice in choices if choice.type in types}

    def standing(self, kind: str, opposite: str = "") -> list[Decision]:
        """The choices of a type that neither a later one nor their opposite replaced."""
        return [each for each in self.latest(kind, opposite).values() if each.type == kind]

    def last_approved(self, kind: str, subject: str) -> str | None:
        """The text that was approved last, even if that approval no longer holds."""
        matching = (d for d in reversed(self.decisions) if (d.type, d.subject) == (kind, subject))
        return next((decision.content for decision in matching), None)

    def curation(self, spell: Spelling) -> Curation:
        last = {
            (kind, choice.subject if choice.checked else spell(kind, choice.subject)): choice.type
            for record in self.phases.values()
            for choice in record.choices
            if (kind := CURATES.get(choice.type))
        }

        def subjects(wanted: str) -> list[str]:
            return sorted(name for (_, name), decided in last.items() if decided == wanted)

        out = {tuple(split_name(table)) for table in subjects("table_excluded")}
        return Curation(
            tables=subjects("table_promoted"),
            columns=[
                c for c in subjects("column_promoted") if tuple(split_name(c)[:-1]) not in out
            ],
            excluded_tables=subjects("table_excluded"),
            excluded_columns=subjects("column_excluded"),
        )
