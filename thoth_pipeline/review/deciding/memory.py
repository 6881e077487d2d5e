"""F2: what approved sessions left behind, offered to a later, similar question."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from thoth_pipeline.knowledge_store.precedents import list_precedents
from thoth_pipeline.project.errors import Refused, ThothError
from thoth_pipeline.project.folder import Project
from thoth_pipeline.project.garbage_collection import without_collecting
from thoth_pipeline.review.deciding.overruling import overruled_clarifications
from thoth_pipeline.review.phases import DONE
from thoth_pipeline.review.sessions.decision_names import resolve
from thoth_pipeline.review.sessions.drafts import one_line
from thoth_pipeline.review.sessions.kinds import KINDS, GroundedValue, MemoryApplied, MemoryRejected
from thoth_pipeline.review.sessions.memories import Memory
from thoth_pipeline.review.sessions.precedents import memory_id, retired_memories
from thoth_pipeline.review.sessions.session import Session, open_session
from thoth_pipeline.review.sessions.staleness import stale_causes
from thoth_pipeline.review.sessions.state import State
from thoth_pipeline.text.differences import differences

if TYPE_CHECKING:
    from thoth_pipeline.catalog.catalog import Catalog

MIN_SCORE = 0.5
MAX_SESSIONS_OFFERED = 5
MAX_SESSIONS_READ = 100
"""A question that is asked every day leaves the same memories every time."""
OTHER_MEANING, OTHER_WORDS = 0.8, 0.99
"""What a score is multiplied by if a number or a direction differs, and if anything else does."""
IN_OWN_WORDS = "Clarification"
"""A clarification that answers no question is recorded as "Clarification 1", and so on."""


@without_collecting()
def list_memories(project: Project, connection_name: str) -> list[Memory]:
    """The connection's memories that are not retired, oldest first."""
    precedents = list_precedents(project, connection_name)
    if not precedents:
        return []
    from thoth_pipeline.catalog.catalog import open_catalog  # most decisions need none

    catalog = open_catalog(project, connection_name)
    return _not_overruled([_left_by(project, each.session, catalog) for each in precedents])


def recall(session: Session) -> list[Memory]:
    """The memories of the most similar questions on this connection, best first."""
    project = session.project
    precedents = list_precedents(project, session.connection)
    if not precedents:
        return []
    from thoth_pipeline.linking.similarity import similarities  # loads the embedding model

    wordings = list({text: None for each in precedents for text in (each.asked, each.question)})
    asked, scores = session.manifest.question, {}
    for text, score in zip(wordings, similarities(project, asked, wordings), strict=True):
        found = differences(text, asked) if score >= MIN_SCORE else []
        factor = OTHER_MEANING if any(each.decisive for each in found) else OTHER_WORDS
        scores[text] = round(score * factor if found else score, 3)
    ranked = [(max(scores[each.asked], scores[each.question]), each.session) for each in precedents]
    similar = {
        name: s for s, name in sorted(ranked, reverse=True)[:MAX_SESSIONS_READ] if s >= MIN_SCORE
    }
    catalog = session.catalog()
    offered: dict[tuple[str, str, str], Memory] = {}
    for memory in _not_overruled([_left_by(project, name, catalog) for name in similar]):
        if (
            len({memory.session, *(each.session for each in offered.values())})
            > MAX_SESSIONS_OFFERED
        ):
            break
        how = tuple(map(str, differences(memory.question, asked)))
        scored = memory.model_copy(update={"score": similar[memory.session], "differences": how})
        offered.setdefault((memory.kind, memory.subject, memory.detail), scored)
    return list(offered.values())


def undecided_memories(session: Session, state: State) -> list[Memory]:
    decided = state.history.latest(MemoryApplied, MemoryRejected)
    return [memory for memory in recall(session) if memory.id not in decided]


def applied_memories(state: State) -> list[Memory]:
    """As they were when applied: retiring one later does not change this session."""
    applied = state.history.standing(MemoryApplied)
    return [Memory.model_validate_json(each.content) for each in applied if each.content]


def memories_of(session: Session, state: State) -> Iterator[Memory]:
    """The memories that a finished session leaves, except the retired ones."""
    if state.phase != DONE or not state.sql_approval:
        return
    from thoth_pipeline.review.queries.statements import Composer  # sqlglot

    left = [
        (kind.remembered_as, each, each.subject, each.detail)
        for kind in KINDS.values()
        if kind.remembered_as
        for each in state.history.standing(kind)
    ]
    statement = Composer(session, state).statement(state.drafts.final_sql)
    retired = retired_memories(state)
    for kind, decision, subject, detail in [
        *left,
        ("sql", state.sql_approval, "final SQL", statement),
    ]:
        memory = Memory(
            id=memory_id(session, state, decision),
            session=session.id,
            question=state.question.text,
            kind=kind,
            subject=subject,
            detail=detail,
            decided_at=decision.at,
        )
        if memory.id not in retired:
            yield memory


class _Left(NamedTuple):
    memories: Sequence[Memory] = ()
    overruled: Collection[str] = ()
    signed_at: datetime | None = None


def _left_by(project: Project, session_id: str, catalog: "Catalog") -> _Left:
    """Nothing, if that session has since been edited, gone stale, been damaged or been deleted."""
    with suppress(ThothError):
        session = open_session(project, session_id)
        state = session.state()
        signature = state.signature
        if (
            signature
            and session.connection == catalog.connection
            and not stale_causes(session, state, catalog)
        ):
            memories = list(_impersonal(catalog, state, memories_of(session, state)))
            return _Left(memories, overruled_clarifications(session, state, catalog), signature.at)
    return _Left()


def _not_overruled(left: list[_Left]) -> list[Memory]:
    """Without the clarifications that a reviewer has since struck out or answered differently."""
    struck: dict[str, datetime] = {}
    latest: dict[str, tuple[datetime, str]] = {}
    for each in left:
        for line in each.overruled if each.signed_at else ():
            struck[line] = max(filter(None, [each.signed_at, struck.get(line)]))
        for memory in each.memories:
            if memory.kind == "clarification" and memory.decided_at:
                subject, answer = memory.subject.casefold(), (memory.decided_at, memory.detail)
                latest[subject] = max(answer, latest.get(subject, answer))

    def stands(memory: Memory) -> bool:
        if memory.kind != "clarification":
            return True
        when, at = struck.get(one_line(memory.summary)), memory.decided_at
        if when and not (at and at > when):
            return False
        _, answer = latest.get(memory.subject.casefold(), (None, memory.detail))
        return answer == memory.detail or memory.subject.startswith(IN_OWN_WORDS)

    return [memory for each in left for memory in each.memories if stands(memory)]


def _impersonal(catalog: "Catalog", state: State, memories: Iterable[Memory]) -> Iterator[Memory]:
    """A person's name or address stays in the session where somebody typed it, and so does any
    clarification, formula or SQL that quotes it."""
    chosen = state.history.choices(GroundedValue)  # withdrawn ones too
    grounded = {each.subject: GroundedValue.from_choice(each) for each in chosen}
    personal = [name for name, each in grounded.items() if _may_be_personal(catalog, each.column)]
    values = [grounded[subject].value.strip(" '\"") for subject in personal]
    quotes = [re.compile(rf"(?i)(?<!\w){re.escape(value)}(?!\w)") for value in values if value]
    for memory in memories:
        text = f"{memory.subject} {memory.detail}".replace("''", "'")
        if memory.subject not in personal and not any(quote.search(text) for quote in quotes):
            yield memory


def _may_be_personal(catalog: "Catalog", name: str) -> bool:
    with suppress(Refused):
        column = resolve(catalog, name, "column").column
        return column is None or bool(column.personal)
    return True
