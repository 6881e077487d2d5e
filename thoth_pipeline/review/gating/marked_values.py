"""Marking a column, with what that means for sessions.

A gate that is still open and quotes one of its values is withdrawn, and so are published rows.
What people wrote or signed is theirs to change, so it is only listed.
"""

from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from thoth_pipeline.catalog.catalog import Catalog
from thoth_pipeline.privacy.holders import Traces
from thoth_pipeline.privacy.marking import mark_column
from thoth_pipeline.privacy.marks import read_privacy_file
from thoth_pipeline.project.documents import read_json, write_json
from thoth_pipeline.project.errors import ThothError
from thoth_pipeline.project.folder import Project
from thoth_pipeline.review.answers.taking_back import take_back
from thoth_pipeline.review.gating.gates import Gate
from thoth_pipeline.review.sessions.session import GATES, Session, list_sessions


class Holder(NamedTuple):
    session: str
    files: list[str]
    """The session's files that quote a value, and its answers that were made from the column."""


class Outcome(NamedTuple):
    column: str
    holders: list[Holder]
    warnings: list[str]


def set_mark(project: Project, catalog: Catalog, name: str, *, personal: bool, who: str) -> Outcome:
    earlier = read_privacy_file(project, catalog.connection).personal
    marked = mark_column(project, catalog, name, personal=personal, who=who)
    # This catalog was opened before the mark, so it still knows the values to look for.
    known = {ref for ref, _ in catalog.names()} if marked.hidden else set()
    columns = [(catalog.details(ref), column) for ref, column in marked.hidden if ref in known]
    found = (table.find_column(name) or table.find_field(name) for table, name in columns)
    values = [value for each in found if each for value in each.sample_values]
    traces = Traces([(table.ref, name) for table, name in columns], values, catalog.dialect)
    holders, warnings = [], list(marked.warnings)
    for session in list_sessions(project) if columns else ():
        try:
            if session.connection == catalog.connection:
                _withdraw_gates(session, traces, earlier, marked.display)
                if files := traces.files_in(session.folder):
                    holders.append(Holder(session.id, files))
        except ThothError as error:
            warnings.append(f"Session {session.id} could not be searched: {error}")
    warnings += take_back(project, [each.session for each in holders])
    return Outcome(marked.display, holders, warnings)


def _withdraw_gates(
    session: Session, traces: Traces, earlier: Collection[str], column: str
) -> None:
    """Withdraw the open gates that quote a value. Note on the others that they were searched."""
    with session.lock():
        for path in (session.folder / GATES).glob("*.json"):
            with suppress(ThothError):  # a damaged one is listed instead
                gate = read_json(path, Gate)
                if gate.answer:
                    continue
                searched = gate.model_copy(update={"marked": (*earlier, column)})
                is_unsafe = gate.misses(earlier) or traces.are_in(gate.model_dump_json())
                write_json(path, gate.withdrawn() if is_unsafe else searched)
