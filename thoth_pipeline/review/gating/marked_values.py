"""Marking a column, with what that means for sessions.

A gate that is still open and quotes one of its values is withdrawn. What people wrote or signed is
theirs to change, so it is only listed.
"""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import NamedTuple

from thoth_pipeline.catalog.catalog import Catalog
from thoth_pipeline.privacy.marking import mark_column
from thoth_pipeline.privacy.marks import read_privacy_file
from thoth_pipeline.privacy.quotes import quoting, quoting_files
from thoth_pipeline.project.documents import read_json, write_json
from thoth_pipeline.project.errors import ThothError
from thoth_pipeline.project.folder import Project
from thoth_pipeline.review.answers.versions import list_versions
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
    sources = {(table.display, column) for table, column in columns}
    values = {v for t, c in columns if (found := t.find_column(c)) for v in found.sample_values}
    quotes = quoting(values, [table.ref.display(catalog.dialect, c) for table, c in columns])
    holders, warnings = [], list(marked.warnings)
    for session in list_sessions(project) if columns else ():
        try:
            if session.connection == catalog.connection:
                _withdraw_gates(session, quotes, earlier, marked.display)
                if files := [*quoting_files(session.folder, quotes), *_answers(session, sources)]:
                    holders.append(Holder(session.id, files))
        except ThothError as error:
            warnings.append(f"Session {session.id} could not be searched: {error}")
    return Outcome(marked.display, holders, warnings)


def _withdraw_gates(
    session: Session, quotes: re.Pattern[str], earlier: Collection[str], column: str
) -> None:
    """Withdraw the open gates that quote a value. Note on the others that they were searched."""
    with session.lock():
        for path in (session.folder / GATES).glob("*.json"):
            with suppress(ThothError):  # a damaged one is listed instead
                gate = read_json(path, Gate)
                if gate.answer:
                    continue
                searched = gate.model_copy(update={"marked": (*earlier, column)})
                is_unsafe = gate.misses(earlier) or quotes.search(gate.model_dump_json())
                write_json(path, gate.withdrawn() if is_unsafe else searched)


def _answers(session: Session, sources: Collection[tuple[str, str]]) -> Iterator[str]:
    for version in list_versions(session, session.state()):
        made_from = (source for column in version.provenance.columns for source in column.sources)
        if any((source.table, source.column) in sources for source in made_from):
            yield f"{version.folder.relative_to(session.folder).as_posix()}/"
