"""What a finished session leaves for linking and for F2 to find it by."""

from thoth_pipeline.knowledge_store.precedents import Precedent, precedents_dir
from thoth_pipeline.model.display_names import display_part
from thoth_pipeline.project.documents import write_json
from thoth_pipeline.review.phases import DONE
from thoth_pipeline.review.sessions.kinds import MemoryRetired
from thoth_pipeline.review.sessions.ledger import Decision
from thoth_pipeline.review.sessions.session import Session
from thoth_pipeline.review.sessions.state import State


def memory_id(session: Session, state: State, decision: Decision) -> str:
    """The session, and the decision's place in its ledger, which never changes."""
    numbered = enumerate(state.history.decisions, 1)
    # Comparing whole decisions is slow, so their types go first.
    number = next(n for n, each in numbered if each.type == decision.type and each == decision)
    return f"{session.id}:{number}"


def retired_memories(state: State) -> set[str]:
    return {each.subject for each in state.history.ever(MemoryRetired)}


def sync_precedent(session: Session, state: State) -> None:
    """Write the session's precedent if it is done, and otherwise delete it."""
    path = precedents_dir(session.project, session.connection) / f"{session.id}.json"
    approval = state.sql_approval if state.phase == DONE else None
    if not (approval and approval.relies_on):
        path.unlink(missing_ok=True)
        return
    dialect, retired = session.catalog().dialect, retired_memories(state)
    precedent = Precedent(
        session=session.id,
        asked=state.asked,
        question=state.question.text,
        tables=tuple(state.curation.tables),
        outputs=tuple(state.curation.columns),
        columns=tuple(
            f"{table}.{display_part(column, dialect)}"
            for table, columns in approval.relies_on.columns.items()
            for column in columns
        ),
        retired=bool(retired) and memory_id(session, state, approval) in retired,
    )
    write_json(path, precedent)
