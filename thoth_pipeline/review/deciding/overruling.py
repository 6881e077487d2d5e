"""Clarifications that a reviewer gave in F1, and then went against in a later phase."""

from contextlib import suppress
from typing import TYPE_CHECKING

from thoth_pipeline.project.errors import Refused
from thoth_pipeline.review.sessions.decision_names import parse_join, resolve
from thoth_pipeline.review.sessions.drafts import Question, one_line
from thoth_pipeline.review.sessions.kinds import ConceptClarified, PhaseApproved
from thoth_pipeline.review.sessions.ledger import Stored, read_rebuildable
from thoth_pipeline.review.sessions.session import GATES, Session
from thoth_pipeline.review.sessions.state import State

if TYPE_CHECKING:
    from thoth_pipeline.catalog.catalog import Catalog

THEN = "; "
"""Separates the joins of a path."""


class _Request(Stored):
    phase: str
    text: str | None = None


class _Gate(Stored):
    request: _Request


def overruled_clarifications(session: Session, state: State, catalog: "Catalog") -> set[str]:
    """The clarifications that the reviewer later went against, as lines of the assumptions."""
    not_taken = (
        one_line(each.words)
        for each in state.history.standing(ConceptClarified)
        if _is_a_path_not_taken(each.detail, state, catalog)
    )
    return struck_out(session, state).union(not_taken)


def struck_out(session: Session, state: State) -> set[str]:
    """The assumptions that F3 once showed or approved, and that the question no longer has."""
    gates = (read_rebuildable(path, _Gate) for path in (session.folder / GATES).glob("*.json"))
    texts = [gate.request.text for gate in gates if gate and gate.request.phase == "F3"]
    closings = [each for each in state.history.ever(PhaseApproved) if each.phase == "F3"]
    texts += [each.content for each in closings]
    once = {one_line(line) for text in texts if text for line in Question.parse(text).assumptions}
    once.update(*(each.struck_out or () for each in closings))  # gates do not go into git
    return once - set(map(one_line, state.question.assumptions))


def _is_a_path_not_taken(answer: str, state: State, catalog: "Catalog") -> bool:
    """Whether it names joins, one of whose columns the approved SQL does not read."""
    reliance = state.sql_approval.relies_on if state.sql_approval else None
    sides = [side for part in answer.split(THEN) for pair in parse_join(part) for side in pair]
    with suppress(Refused):  # only words, with an equals sign among them
        names = [resolve(catalog, side, "column") for side in sides]
        return reliance is not None and any(
            name.column and name.column.name not in reliance.columns.get(name.table.display, ())
            for name in names
        )
    return False
