"""All of `tht scan`, and its steps for callers that run them apart."""

from collections.abc import Callable, Container, Mapping, Sequence
from datetime import datetime
from functools import partial
from typing import NamedTuple

from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.joins.discovery import Discovery, SkippedTables
from thoth_pipeline.joins.graph import effective_joins
from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.model.families import one_of_each
from thoth_pipeline.model.joins import Relationships
from thoth_pipeline.model.profile import ColumnProfile, Profile
from thoth_pipeline.model.structure import ScanWarning, Table
from thoth_pipeline.privacy.detection.roster import Roster
from thoth_pipeline.privacy.marks import privacy_lock
from thoth_pipeline.privacy.references import Copy
from thoth_pipeline.privacy.scrub import scrub
from thoth_pipeline.profiling.sample import Sample
from thoth_pipeline.project.connection import Connection
from thoth_pipeline.project.folder import Project
from thoth_pipeline.scan_store.outcome import note_success
from thoth_pipeline.scan_store.store import Scan, latest_scan, store_lock
from thoth_pipeline.scan_store.structure import (
    idle_exclusions,
    read_structure,
    scan_lock,
    unlisted_schemas,
)
from thoth_pipeline.scan_store.writing import Enrichment, enrich_scan, write_scan
from thoth_pipeline.scanning.batches import Listener, Progress, plan_batches, run_batch
from thoth_pipeline.scanning.journal import Journal
from thoth_pipeline.scanning.roster import RosterReader
from thoth_pipeline.scanning.skipped import Figures, by_table
from thoth_pipeline.scanning.summary import summarize
from thoth_pipeline.scanning.tracing import Tracing
from thoth_pipeline.scanning.unchanged import Proofs, Skipped
from thoth_pipeline.warehouse.base import Warehouse
from thoth_pipeline.warehouse.registry import open_warehouse

UNSETTLED = (
    "A table could not be read again to test its joins, so some may be missing or left for "
    "review. The next scan tries again."
)


class _Measured(NamedTuple):
    head: Profile
    """Without its columns."""
    figures: Figures
    relationships: Relationships
    copied: Sequence[Copy]
    roster: Roster
    proofs: Proofs
    discovery: Discovery
    dated: Mapping[TableRef, datetime]
    """When the counts were made that were resumed, and may be out of date."""


def scan_connection(
    project: Project,
    connection: Connection,
    *,
    exact: bool = False,
    full: bool = False,
    progress: Progress | None = None,
) -> Scan:
    """Structure, profile and joins, stored as one scan; then the catalog.

    With `full`, the tables that have not changed are read too.
    """
    report = progress or _ignore
    with scan_lock(project, connection):
        report("Structure", 0, 1)
        with open_warehouse(connection) as warehouse:
            tables = read_structure(project, warehouse)
            warehouse.begin_scan()
            measured = _measure(project, warehouse, tables, report, exact=exact, full=full)
        report("Catalog", 0, 1)
        write = partial(
            write_scan, project, connection, tables, unlisted=unlisted_schemas(warehouse)
        )
        with privacy_lock(project, connection.name):
            scan = _store(project, connection, tables, measured, write)
            open_catalog(project, connection.name, scan)
    return scan


def enrich_latest(
    project: Project,
    connection: Connection,
    *,
    exact: bool = False,
    progress: Progress | None = None,
) -> Scan:
    """Add profile and joins to the latest scan, resuming from any batches. It builds no catalog."""
    with scan_lock(project, connection):
        scan = latest_scan(project, connection.name)
        with open_warehouse(connection) as warehouse:
            warehouse.begin_scan()
            measured = _measure(project, warehouse, scan.tables, progress or _ignore, exact=exact)
        write = partial(enrich_scan, project, connection, scan)
        with privacy_lock(project, connection.name):
            return _store(project, connection, scan.tables, measured, write)


def _ignore(*_: object) -> None:
    pass


def _store(
    project: Project,
    connection: Connection,
    tables: Sequence[Table],
    measured: _Measured,
    write: Callable[[Enrichment], Scan],
) -> Scan:
    """Without the values that a join, or a mark made during the scan, shows to be personal.

    The caller holds the privacy lock.
    """
    figures, relationships = measured.figures, measured.relationships
    joins = effective_joins(project, connection.name, tables, relationships)
    screened = figures.screen(
        project, tables, measured.head, joins, measured.copied, measured.roster
    )
    since = min([measured.proofs.taken_at, *measured.dated.values()])
    scan = write(Enrichment(screened.profile, relationships, since, *figures.kept_lines()))
    with store_lock(project, connection.name):
        scrubbed = scrub(project, connection.name, screened.personal, clean=scan)
    scrubbed.report(project)
    judged = by_table(screened.profile)
    earned = figures.proofs(measured.proofs, screened, judged, joins)
    proofs = {ref: proof for ref, proof in earned if ref not in measured.dated}
    measured.proofs.keep(scan, proofs)
    measured.discovery.remember(measured.proofs.stamps(proofs), judged)
    note_success(project, connection.name, summarize(scan).warnings)
    return scan


def _measure(
    project: Project,
    warehouse: Warehouse,
    tables: Sequence[Table],
    report: Progress,
    *,
    exact: bool,
    full: bool = False,
) -> _Measured:
    connection = warehouse.connection
    wanted = [t for batch in plan_batches(connection, tables, 1, exact=exact) for t in batch]
    proofs = Proofs(project, warehouse, wanted, exact=exact)
    figures = Figures(Skipped() if full else proofs.unchanged())
    listed = one_of_each(tables)
    discovery = Discovery(project, warehouse, listed, remembers=bool(proofs.current))
    heads, people = {table.ref for table in listed}, RosterReader(warehouse)

    def add(table: Table, sample: Sample | None, columns: Sequence[ColumnProfile]) -> None:
        people.add(table, sample, columns)
        if sample and table.ref in heads:
            discovery.add(table, sample, columns)

    with Journal(proofs) as journal:

        def read(refs: Container[TableRef], listener: Listener | None) -> None:
            if unread := [table for table in wanted if table.ref in refs]:
                figures.add(run_batch(warehouse, unread, journal, listener, report))

        read(proofs.bases.keys() - figures.skipped.keys(), add)
        read(figures.screened_lookalikes(), add)
        report("Joins", 0, 1)
        tracing = Tracing(project, warehouse, tables, figures)
        skipped = SkippedTables(proofs.stamps(figures.skipped), figures)
        found = discovery.finish(tracing.may_join, tracing.known_lineage, skipped)
        relationships = tracing.with_lineage(found)
        if figures.any_screened:
            joins = effective_joins(project, connection.name, tables, relationships)
            read(figures.screened_by_other_joins(joins), None)
    withholding = figures.skipped_with_personal_columns()
    for table in (each for each in wanted if each.ref in withholding):
        people.add(table, None, figures[table.ref])
    roster = people.finish(figures.counted.values())
    counted = (figures.counted[t.ref] for t in tables if t.ref in figures.counted)
    warnings = [warning for result in counted for warning in result.warnings]
    if not discovery.settled:
        warnings.append(ScanWarning(message=UNSETTLED))
    warnings += (ScanWarning(message=text) for text in idle_exclusions(warehouse))
    warnings += (ScanWarning(message=text) for text in tracing.idle_marks())
    head = Profile(
        connection_id=connection.name,
        driver=warehouse.dialect.name,
        query_count=warehouse.query_count,
        tables=tuple(filter(None, (figures.of_table(table.ref) for table in tables))),
        warnings=tuple(warnings),
    )
    copied = tracing.copied_columns(relationships)
    return _Measured(head, figures, relationships, copied, roster, proofs, discovery, journal.dated)
