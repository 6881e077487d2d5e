"""What a confirm gate shows of the decisions that it rests on."""

from collections.abc import Iterable
from contextlib import suppress

from thoth_pipeline.project.errors import Refused
from thoth_pipeline.review.datamart import current_datamart
from thoth_pipeline.review.ledger import Choice
from thoth_pipeline.review.memory import applied_memories
from thoth_pipeline.review.session import Session
from thoth_pipeline.review.state import State
from thoth_pipeline.review.widgets import Section


def in_words(choice: Choice) -> str:
    return ": ".join(filter(None, [choice.subject, choice.detail]))


def summarize(session: Session, state: State) -> tuple[Section, ...]:
    history = state.history

    def standing(kind: str, opposite: str = "") -> list[str]:
        return [in_words(choice) for choice in history.standing(kind, opposite)]

    sections: dict[str, Iterable[str]] = {}
    match state.phase:
        case "F1":
            sections = {"Question": [state.asked], "Clarified": standing("concept_clarified")}
        case "F2":
            sections = {"Applied": [memory.summary for memory in applied_memories(state)]}
        case "F4" | "F5":
            sections = _question(state) | _curation(state) | _notes(state)
            sections["Joins"] = [*standing("join_modified"), *sections.get("Joins", ())]
            sections["Values"] = standing("value_grounded")
            sections["Formulas"] = standing("concept_formula_approved", "concept_formula_rejected")
            sections["Evidence"] = standing("evidence_accepted", "evidence_rejected")
            sections["Corrections"] = standing("column_corrected")
        case "F6" | "F7":
            sections = {
                "Question": [state.question.text],
                "Output columns": state.curation.columns,
                "Approved CTEs": state.cte_approvals,
            }
        case "F8":
            sections = {"Question": [state.question.text], "Answer": _answer(session, state)}
    return tuple(
        Section(title=title, items=tuple(each)) for title, each in sections.items() if each
    )


def _question(state: State) -> dict[str, Iterable[str]]:
    return {"Question": [state.question.text], "Assumptions": state.question.assumptions}


def _curation(state: State) -> dict[str, Iterable[str]]:
    return {
        "Tables": state.curation.tables,
        "Output columns": state.curation.columns,
        "Excluded tables": state.curation.excluded_tables,
    }


def _notes(state: State) -> dict[str, Iterable[str]]:
    with suppress(Refused):  # the gate's findings say why it cannot be read
        notes = state.linking_notes
        return {
            "Joins": [f"{join.from_} = {join.to}" for join in notes.joins],
            "Noted formulas": list(map(str, notes.concept_formulas)),
            "Open questions": list(map(str, notes.open_questions)),
        }
    return {}


def _answer(session: Session, state: State) -> list[str]:
    if not (datamart := current_datamart(session, state)):
        return []
    provenance = datamart.provenance
    names = ", ".join(column.name for column in provenance.columns)
    return [f"{provenance.row_count:,} rows", f"Columns: {names}"]
