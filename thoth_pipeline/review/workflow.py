"""workflow.yaml: the eight phases, and the decisions that each accepts."""

from functools import cache
from pathlib import Path
from typing import Annotated, Self

from pydantic import StringConstraints, model_validator

from thoth_pipeline.project.documents import Document, Version1, read_yaml
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.project.folder import Project

PACKAGED = Path(__file__).with_name("workflow.yaml")

PHASES = ("F1", "F2", "F3", "F4", "F5", "F6", "F7", "F8")
DONE = "done"

IN_EVERY_PHASE = ("phase_approved", "phase_reopened", "note_added")
NEEDED_TO_CLOSE = {"table_promoted": "F4", "cte_approved": "F6", "sql_approved": "F7"}
ONLY_IN = {
    "question_rewritten": "F3",
    "cte_plan_approved": "F6",
    "cte_approved": "F6",
    "phase_skipped": "F6",
    "sql_approved": "F7",
    "memory_retired": DONE,
}


def number_of(phase: str) -> int:
    """1 to 8, and 9 once done."""
    return (*PHASES, DONE).index(phase) + 1


def subject_of(phase: str) -> str:
    return f"phase:{number_of(phase)}"


PHASE_BY_SUBJECT = {subject_of(phase): phase for phase in PHASES}


def phase_named(name: str) -> str:
    """`F4`, from `f4`, `4` or `phase:4`."""
    phase = PHASE_BY_SUBJECT.get(f"phase:{name.lower().removeprefix('phase:').removeprefix('f')}")
    if phase is None:
        raise Refused(f"Unknown phase {name[:80]!r}. The phases are F1 to F8.")
    return phase


class Phase(Document):
    id: Annotated[str, StringConstraints(strip_whitespace=True, to_upper=True)]
    name: str = ""
    goal: str = ""
    """Shown to the reviewer and to an assistant."""
    emits: tuple[Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True)], ...] = ()
    """The types of decision that it accepts. A type of your own is recorded as a plain choice."""

    @property
    def accepted(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.emits + IN_EVERY_PHASE))

    @property
    def title(self) -> str:
        return f"{self.id} {self.name.replace('_', ' ')}".strip()


class Workflow(Document):
    version: Version1 = 1
    phases: tuple[Phase, ...]

    @model_validator(mode="after")
    def _check_it_can_be_finished(self) -> Self:
        if tuple(phase.id for phase in self.phases) != PHASES:
            raise ValueError(f"phases must have the ids {', '.join(PHASES)}, in that order")
        for kind, home in NEEDED_TO_CLOSE.items():
            if kind not in self.phase(home).emits:
                raise ValueError(f"{home} must emit {kind}, or it could never close")
        for phase in self.phases:
            for kind in phase.emits:
                if ONLY_IN.get(kind, phase.id) != phase.id:
                    raise ValueError(f"only {ONLY_IN[kind]} can emit {kind}, not {phase.id}")
        return self

    def phase(self, phase_id: str) -> Phase:
        if phase_id == DONE:
            return Phase.model_construct(id=DONE, emits=("memory_retired",))
        return self.phases[PHASES.index(phase_id)]


def load_workflow(project: Project) -> Workflow:
    own = project.root / PACKAGED.name
    return read_yaml(own, Workflow) if own.exists() else packaged_workflow()


@cache
def packaged_workflow() -> Workflow:
    return read_yaml(PACKAGED, Workflow)
