"""The signed answers that depend on a table, or that a change in the warehouse reaches."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial

from thoth_pipeline.catalog.catalog import Catalog, open_catalog
from thoth_pipeline.knowledge_store.hints import load_hints
from thoth_pipeline.lineage.graph import Graph
from thoth_pipeline.model.display_names import TableRef, split_name
from thoth_pipeline.model.lineage import Derivation
from thoth_pipeline.model.record import Record
from thoth_pipeline.project.derived import Cache
from thoth_pipeline.project.errors import ThothError
from thoth_pipeline.project.folder import Project
from thoth_pipeline.review.sessions.session import Session, fingerprints
from thoth_pipeline.scan_store.drift import Change
from thoth_pipeline.scan_store.store import DamagedScan, Scan, list_scans

Thing = tuple[TableRef, str | None]
"""A table, or one of its columns."""


class SignedAnswer(Record):
    session: str
    connection: str
    question: str
    signed_by: str
    signed_at: datetime | None
    reads: Mapping[str, tuple[str, ...]]
    """The columns of each table, by display name."""

    def in_words(self) -> str:
        return f"{self.question} ({self.session}, signed by {self.signed_by})"


_signed = Cache[list[SignedAnswer]](size=None)


def signed_answers(project: Project, connection: str) -> list[SignedAnswer]:
    """The connection's signed answers. They are read from ledgers, since a clone has no rows."""
    found = (
        _signed.get((project.root, name), stamp, partial(_answer, Session(project, name)))
        for name, stamp in sorted(fingerprints(project).items())
    )
    return [each for listed in found for each in listed if each.connection == connection]


def _answer(session: Session, _: object) -> list[SignedAnswer]:
    """A list of the session's signed answer, which is empty if there is none."""
    with suppress(ThothError):  # the list of sessions reports one that cannot be read
        state = session.state()
        approval, signature = state.sql_approval, state.signature
        if approval and approval.relies_on and signature:
            answer = SignedAnswer(
                session=session.id,
                connection=session.connection,
                question=session.manifest.question,
                signed_by=signature.who,
                signed_at=signature.at,
                reads={t: tuple(names) for t, names in approval.relies_on.columns.items()},
            )
            return [answer]
    return []


def answers_on(
    answers: Sequence[SignedAnswer], catalog: Catalog, table: TableRef, column: str | None = None
) -> list[SignedAnswer]:
    """The answers that read the table or the column, or anything that is made from it."""
    reached = _reached(catalog.lineage, table, column) if answers else []
    return [each for each in answers if reads_any(each, catalog, reached)]


def answers_reached(
    project: Project, before: Scan, changes: Sequence[Change]
) -> dict[Change, list[SignedAnswer]]:
    """For each change since `before` that can break or spoil a signed answer, those answers."""
    breaking = [change for change in changes if change.breaking or change.is_of_data]
    if not (answers := signed_answers(project, before.connection) if breaking else []):
        return {}
    catalog = open_catalog(project, before.connection)
    # Only the older lineage still knows what a dropped table or column fed.
    imported = load_hints(project, before.connection).derivations
    graphs = [catalog.lineage, Graph([*_derivations_at(project, before), *imported])]
    found = {}
    for change in breaking:
        reached = [t for graph in graphs for t in _reached(graph, change.table, change.column)]
        found[change] = [each for each in answers if reads_any(each, catalog, reached)]
    return {change: each for change, each in found.items() if each}


def _derivations_at(project: Project, scan: Scan) -> Sequence[Derivation]:
    for each in reversed(list_scans(project, scan.connection)):
        with suppress(DamagedScan):
            if each.sync_id <= scan.sync_id and each.relationships:
                return each.relationships.derivations
    return ()


def _reached(graph: Graph, table: TableRef, column: str | None) -> list[Thing]:
    reached: list[Thing] = [(table, column)]
    tables = graph.downstream(table)
    if column is not None:
        reached += graph.columns_reached((table, column))
        # A guess at a copy, or a query that could not be followed, may hide any use of it.
        known = graph.derivations
        unsure = [t for t in tables if not known[t].columns or known[t].known_from == "data"]
        tables = [*unsure, *(t for each in unsure for t in graph.downstream(each))]
    return reached + [(each, None) for each in tables]


def reads_any(answer: SignedAnswer, catalog: Catalog, things: Sequence[Thing]) -> bool:
    for name, columns in answer.reads.items():
        *place, own = split_name(name)
        for table, column in things:
            *schema, stored = table.parts(catalog.dialect)
            is_read = stored == own or (own.endswith("*") and stored.startswith(own[:-1]))
            if is_read and schema == place and (column is None or column in columns):
                return True
    return False
