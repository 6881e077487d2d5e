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
WITH_THE_PLAN = ("cte_plan_approved", "phase_skipped")
"""What the gate of the CTE plan records. F6 accepts them whether or not it lists them."""
NEEDED_TO_CLOSE = {"F4": "table_promoted", "F6": "cte_approved", "F7": "sql_approved"}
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
        implied = WITH_THE_PLAN if self.id == "F6" else ()
        return tuple(dict.fromkeys(self.emits + implied + IN_EVERY_PHASE))

    @property
    def title(self) -> str:
        return f"{self.id} {self.name.replace('_', ' ')}".strip()


class Workflow(Document):
    version: Version1 = 1
    phases: tuple[Phase, ...]

    @model_validator(mode="after")
    def _check_it_can_be_finished(self) -> Self:
        ids = [phase.id for phase in self.phases]
        if ids != [each for each in PHASES if each in ids]:
            raise ValueError(f"phases must have ids among {', '.join(PHASES)}, in that order")
        for phase in self.phases:
            needed = NEEDED_TO_CLOSE.get(phase.id)
            if needed and "emits" in phase.model_fields_set and needed not in phase.emits:
                raise ValueError(f"{phase.id} must emit {needed}, or it could never close")
            for kind in phase.emits:
                if ONLY_IN.get(kind, phase.id) != phase.id:
                    raise ValueError(f"only {ONLY_IN[kind]} can emit {kind}, not {phase.id}")
        return self

    def phase(self, phase_id: str) -> Phase:
        if phase_id == DONE:
            return Phase.model_construct(id=DONE, emits=("memory_retired",))
        return self.phases[PHASES.index(phase_id)]


def load_workflow(project: Project) -> Workflow:
    """A phase or a key that the project's own file leaves out is as packaged."""
    path, packaged = project.root / PACKAGED.name, packaged_workflow()
    if not path.exists():
        return packaged
    own = {
        each.id: each.model_dump(exclude_unset=True) for each in read_yaml(path, Workflow).phases
    }
    return Workflow(phases=[each.model_copy(update=own.get(each.id)) for each in packaged.phases])


def home_of(kind: str) -> str | None:
    """The one phase that emits this type in the packaged workflow."""
    return _homes().get(kind)


@cache
def _homes() -> dict[str, str]:
    emitted = ((kind, phase.id) for phase in packaged_workflow().phases for kind in phase.emits)
    return {kind: phase for kind, phase in emitted if kind not in IN_EVERY_PHASE}


@cache
def packaged_workflow() -> Workflow:
    return read_yaml(PACKAGED, Workflow)
