"""The signed answers that depend on a table, or that a change in the warehouse reaches."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from functools import lru_cache

from pydantic import Field

from thoth_pipeline.catalog.catalog import Catalog, open_catalog
from thoth_pipeline.knowledge_store.hints import load_hints
from thoth_pipeline.lineage.graph import Graph
from thoth_pipeline.model.display_names import TableRef, split_name
from thoth_pipeline.model.lineage import Derivation
from thoth_pipeline.model.record import Record
from thoth_pipeline.project.derived import Cache, Derived
from thoth_pipeline.project.errors import ThothError
from thoth_pipeline.project.files import write_atomically
from thoth_pipeline.project.folder import Project
from thoth_pipeline.review.sessions.kinds import SqlApproved
from thoth_pipeline.review.sessions.ledger import Stored, read_rebuildable
from thoth_pipeline.review.sessions.session import Session, ledger_stamps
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


class _Index(Stored):
    stamps: dict[str, tuple[int, ...]] = Field(default_factory=dict)
    """By session, the state of its ledger when it was read."""
    answers: dict[str, SignedAnswer] = Field(default_factory=dict)


_indexes = Cache[_Index]()


def signed_answers(project: Project, connection: str) -> list[SignedAnswer]:
    """The connection's signed answers, as the ledgers have them, since a clone has no rows.

    They are kept on disk, because reading a thousand ledgers takes a command over a second.
    """
    path, stamps = Derived.SIGNED_ANSWERS.path(project), ledger_stamps(project)

    def caught_up(last: _Index | None) -> _Index:
        last = last or read_rebuildable(path, _Index) or _Index()
        if last.stamps == stamps:
            return last
        found = (
            last.answers.get(name) if last.stamps.get(name) == stamp else _answer(project, name)
            for name, stamp in stamps.items()
        )
        index = _Index(stamps=stamps, answers={each.session: each for each in found if each})
        with suppress(OSError):  # a project that cannot be written can still be read
            write_atomically(path, index.model_dump_json())
        return index

    answers = _indexes.get(path, stamps, caught_up).answers.values()
    return [each for each in answers if each.connection == connection]


def _answer(project: Project, session_id: str) -> SignedAnswer | None:
    session = Session(project, session_id)
    with suppress(ThothError):  # the list of sessions reports one that cannot be read
        history = session.state().history
        signature = history.closing("F8")
        approvals = [each for each in history.in_effect() if each.type == SqlApproved.type]
        if signature and approvals and (relied := approvals[-1].relies_on):
            return SignedAnswer(
                session=session.id,
                connection=session.connection,
                question=session.manifest.question,
                signed_by=signature.who,
                signed_at=signature.at,
                reads={table: tuple(names) for table, names in relied.columns.items()},
            )
    return None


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


_split = lru_cache(1 << 14)(split_name)  # most answers read the same few tables


def reads_any(answer: SignedAnswer, catalog: Catalog, things: Sequence[Thing]) -> bool:
    for name, columns in answer.reads.items():
        *place, own = _split(name)
        for table, column in things:
            *schema, stored = table.parts(catalog.dialect)
            is_read = stored == own or (own.endswith("*") and stored.startswith(own[:-1]))
            if is_read and schema == place and (column is None or column in columns):
                return True
    return False
