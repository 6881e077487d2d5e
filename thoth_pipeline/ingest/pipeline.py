"""All of `tht scan`, and its steps for callers that run them apart."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.ingest import cache
from thoth_pipeline.ingest.batches import BatchResult, Progress, plan_batches, run_batch
from thoth_pipeline.joins.discovery import Discovery
from thoth_pipeline.model.profile import MARKED, NO_VALUES, Profile
from thoth_pipeline.model.structure import ScanWarning, Table
from thoth_pipeline.profile.overrides import privacy_lock, privacy_path, read_privacy_file
from thoth_pipeline.profile.scrub import scrub
from thoth_pipeline.project.connection import Connection
from thoth_pipeline.project.files import locked
from thoth_pipeline.project.folder import Project
from thoth_pipeline.scan.store import Enrichment, Scan, content_version, write_scan
from thoth_pipeline.scan.structure import read_structure
from thoth_pipeline.warehouse.base import Warehouse
from thoth_pipeline.warehouse.registry import open_warehouse


def scan_connection(
    project: Project,
    connection: Connection,
    *,
    exact: bool = False,
    progress: Progress | None = None,
) -> Scan:
    """Structure, profile and joins, stored as one scan; then the catalog."""
    report = progress or (lambda *_: None)
    with _one_at_a_time(project, connection):
        with open_warehouse(connection) as warehouse:
            report("Structure", 0, 1)
            tables = read_structure(project, warehouse)
            enrichment = _measure(project, warehouse, tables, exact, report)
        report("Catalog", 0, 1)
        with within_overrides(project, connection, tables, enrichment) as allowed:
            scan = write_scan(project, connection, tables, allowed)
        cache.finish(project, connection.name, tables)
    open_catalog(project, connection.name)
    return scan


def measure(
    project: Project,
    connection: Connection,
    tables: Sequence[Table],
    *,
    exact: bool = False,
    progress: Progress | None = None,
) -> Enrichment:
    """The profile and the joins of a scan's tables. Store them `within_overrides`."""
    with _one_at_a_time(project, connection), open_warehouse(connection) as warehouse:
        enrichment = _measure(project, warehouse, tables, exact, progress or (lambda *_: None))
        cache.finish(project, connection.name, tables)
    return enrichment


def merge_batches(
    project: Project,
    connection: Connection,
    tables: Sequence[Table],
    batches: Sequence[BatchResult],
) -> Enrichment:
    """What `measure` gives, from batches that were profiled elsewhere."""
    by_ref = {table.ref: table for table in tables}
    with open_warehouse(connection) as warehouse:
        discovery = Discovery(project, warehouse, tables)
        for result in (result for batch in batches for result in batch.tables if result.columns):
            discovery.add(by_ref[result.profile.table], None, result.columns)
        relationships = discovery.finish()
    cache.finish(project, connection.name, tables)
    return Enrichment(_profile(project, connection, tables, batches), relationships)


@contextmanager
def within_overrides(
    project: Project, connection: Connection, tables: Sequence[Table], enrichment: Enrichment
) -> Iterator[Enrichment]:
    """`enrichment` as it may be stored now. No override changes until the block ends."""
    with privacy_lock(project, connection.name):
        overrides = read_privacy_file(project, connection.name).resolve(tables)
        marked = [column for column, personal in overrides.items() if personal]
        # Someone may have edited the file by hand, which left the older scans as they were.
        scrubbed = project.derived_dir / "scrubbed" / connection.name
        if marked and not (scrubbed.exists() and scrubbed.read_text() == content_version(marked)):
            scrub(project, connection.name, set(marked))
        scrubbed.parent.mkdir(exist_ok=True)
        scrubbed.write_text(content_version(marked))
        columns = {
            key: entry.model_copy(update=NO_VALUES | {"personal": entry.personal or MARKED})
            if marked and overrides.get((entry.table, entry.column))
            else entry
            for key, entry in enrichment.profile.columns.items()
        }
        yield replace(
            enrichment, profile=enrichment.profile.model_copy(update={"columns": columns})
        )


@contextmanager
def _one_at_a_time(project: Project, connection: Connection) -> Iterator[None]:
    """A second scan waits, which spares the warehouse and keeps the newest scan last."""
    with locked(project.lock_path(f"scan-{connection.name}")):
        yield


def _measure(
    project: Project, warehouse: Warehouse, tables: Sequence[Table], exact: bool, report: Progress
) -> Enrichment:
    discovery = Discovery(project, warehouse, tables)
    batches = [
        run_batch(project, warehouse, batch, exact=exact, listener=discovery.add, progress=report)
        for batch in plan_batches(warehouse.connection, tables, 1, exact=exact)
    ]
    report("Joins", 0, 1)
    return Enrichment(_profile(project, warehouse.connection, tables, batches), discovery.finish())


def _profile(
    project: Project,
    connection: Connection,
    tables: Sequence[Table],
    batches: Sequence[BatchResult],
) -> Profile:
    """In the order of `tables`, however the work was shared out."""
    by_ref = {result.profile.table: result for batch in batches for result in batch.tables}
    results = [by_ref[table.ref] for table in tables if table.ref in by_ref]
    driver = connection.driver
    path = privacy_path(project, connection.name).relative_to(project.root)
    unmatched = (
        ScanWarning(message=f"{path} lists {name}, and no scanned column has that name.")
        for name in read_privacy_file(project, connection.name).unmatched(tables)
    )
    return Profile(
        connection_id=connection.name,
        driver=driver.name,
        query_count=sum(batch.query_count for batch in batches),
        tables=tuple(result.profile for result in results),
        columns={
            c.table.display(driver, c.column): c for result in results for c in result.columns
        },
        warnings=(*(warning for result in results for warning in result.warnings), *unmatched),
    )
