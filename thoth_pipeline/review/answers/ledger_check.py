"""Whether a ledger has lost or changed a line, by what else remembers its decisions.

There are four witnesses: each line names the one before it, each write leaves a seal, each gate
keeps its response, and each version of the answer keeps the decisions behind it. A fresh clone has
only the first two. None objects to a line that was added.
"""

from collections.abc import Iterator

from thoth_pipeline.project.errors import Refused
from thoth_pipeline.review.answers.versions import covers, list_versions, signatures
from thoth_pipeline.review.sessions.kinds import label_of
from thoth_pipeline.review.sessions.ledger import (
    LEDGER,
    SEALS,
    Choice,
    Stored,
    read_rebuildable,
    read_seals,
)
from thoth_pipeline.review.sessions.session import GATES, Session
from thoth_pipeline.review.sessions.state import State

CHANGED = "ledger_changed"
PROBLEMS_NAMED = 3


class _Response(Stored):
    who: str
    recorded: tuple[Choice, ...]
    writing: bool = False


class _Gate(Stored):
    answer: _Response | None = None


def ledger_problems(session: Session, state: State) -> tuple[str, ...]:
    """A sentence for each sign of a change, unless a reviewer has since signed in spite of it."""
    signed_over = {w for each in signatures(state.history.decisions) for w in each.warnings or ()}
    witnesses = (_by_itself, _by_gates, _by_answers, _by_seals)
    found = dict.fromkeys(problem for each in witnesses for problem in each(session, state))
    return tuple(problem for problem in found if f"{CHANGED}: {problem}" not in signed_over)


def require_sound_ledger(session: Session, state: State) -> None:
    if problems := ledger_problems(session, state):
        more = f" And {len(problems) - PROBLEMS_NAMED} more." * (len(problems) > PROBLEMS_NAMED)
        raise Refused(
            f"The ledger has been changed. {' '.join(problems[:PROBLEMS_NAMED])}{more} Restore "
            f"{session.folder / LEDGER} from version control, or sign the answer again in F8."
        )


def _by_itself(_: Session, state: State) -> Iterator[str]:
    decisions = state.history.decisions
    seals = {each.seal for each in decisions}
    for each in decisions:
        if each.follows and each.follows not in seals:
            yield f"The line before {_named(each)} was removed or changed."
    if state.reached("F7") and state.next_cte:
        yield f"F6 is closed, but the ledger holds no approval of the CTE {state.next_cte}."


def _by_seals(session: Session, state: State) -> Iterator[str]:
    decisions = state.history.decisions
    # `_by_itself` reports those that a later line names.
    known = {each.seal for each in decisions} | {each.follows for each in decisions}
    if lost := [each for each in read_seals(session.folder / SEALS) if each.seal not in known]:
        since = {each.seal for each in session.ledger().decisions}  # written after `state` was read
        for each in (each for each in lost if each.seal not in since):
            yield f"A line of type {each.type}, sealed as {each.seal}, was removed or changed."


def _by_gates(session: Session, state: State) -> Iterator[str]:
    lines = {(each.gate, each.who, each.type, each.subject) for each in state.history.decisions}
    for path in sorted((session.folder / GATES).glob("*.json")):
        gate = read_rebuildable(path, _Gate)
        if gate and (response := gate.answer) and not response.writing:
            for each in response.recorded:
                if (path.stem, response.who, each.type, each.subject) not in lines:
                    yield _lacks(each, response.who)


def _by_answers(session: Session, state: State) -> Iterator[str]:
    decisions = state.history.decisions
    seals, signed = {each.seal for each in decisions}, signatures(decisions)
    for provenance in (each.provenance for each in list_versions(session, state)):
        yield from (_lacks(d, d.who) for d in provenance.decisions if d.at and d.seal not in seals)
        if provenance.state == "signed" and not any(covers(s, provenance) for s in signed):
            yield f"The ledger holds no signature of the rows of version {provenance.id}."


def _lacks(choice: Choice, who: str) -> str:
    return f"The ledger lacks {_named(choice)} as {who} recorded it."


def _named(choice: Choice) -> str:
    return f"“{label_of(choice)}: {choice.subject[:80]}”"
