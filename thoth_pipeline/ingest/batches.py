"""Profiling in batches of tables, which may run in different processes or on different machines."""

import heapq
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed

from thoth_pipeline.ingest.cache import ProfileCache
from thoth_pipeline.model.profile import ColumnProfile
from thoth_pipeline.model.record import Record
from thoth_pipeline.model.structure import COMPUTED_KINDS, Table
from thoth_pipeline.profile.sample import Sample
from thoth_pipeline.profile.table import TableResult, profile_table
from thoth_pipeline.project.connection import Connection
from thoth_pipeline.project.folder import Project
from thoth_pipeline.warehouse.base import Warehouse
from thoth_pipeline.warehouse.registry import open_warehouse

Progress = Callable[[str, int, int], object]
"""Takes a stage's name, the steps done in it, and how many it has."""
Listener = Callable[[Table, Sample | None, Sequence[ColumnProfile]], object]

ROWS_PER_QUERY = 200
"""What a query costs before its first row, in rows."""


class BatchResult(Record):
    """Plain data, safe to store or to send: it holds no row and no personal value."""

    tables: tuple[TableResult, ...]
    query_count: int
    reused: int
    """How many tables were not read again."""


def tables_to_profile(connection: Connection, tables: Sequence[Table]) -> list[Table]:
    views = connection.settings.profile.views
    return [t for t in tables if not t.error and (views or t.kind not in COMPUTED_KINDS)]


def plan_batches(
    connection: Connection, tables: Sequence[Table], count: int, *, exact: bool = False
) -> list[list[Table]]:
    """Up to `count` batches of about equal work, each with its largest table first."""

    def work(table: Table) -> int:
        rows = table.estimated_rows or 0
        read = rows if exact else min(rows, connection.settings.profile.sample_rows)
        return (ROWS_PER_QUERY + read) * (1 + len(table.columns))

    batches: list[list[Table]] = [[] for _ in range(count)]
    loads = [(0, at) for at in range(count)]
    for table in sorted(tables_to_profile(connection, tables), key=work, reverse=True):
        load, lightest = loads[0]
        batches[lightest].append(table)
        heapq.heapreplace(loads, (load + work(table), lightest))
    return [batch for batch in batches if batch]


def profile_batch(
    project: Project, connection: Connection, tables: Sequence[Table], *, exact: bool = False
) -> BatchResult:
    """One of the planned batches. `pipeline.merge_batches` puts their results together."""
    with open_warehouse(connection) as warehouse:
        return run_batch(project, warehouse, tables, exact=exact)


def run_batch(
    project: Project,
    warehouse: Warehouse,
    tables: Sequence[Table],
    *,
    exact: bool,
    listener: Listener | None = None,
    progress: Progress | None = None,
) -> BatchResult:
    """`listener` sees each readable table, with its sample if one was read, on a worker thread."""
    cache = ProfileCache(project, warehouse, tables, exact=exact)
    overrides = cache.privacy.resolve(tables)

    def profile(table: Table) -> tuple[TableResult, bool]:
        kept, sample = cache.get(table), None
        if (result := kept) is None:
            result, sample = profile_table(warehouse, table, overrides, exact=exact)
        if listener and result.columns:
            listener(table, sample, result.columns)
        return result, kept is not None

    results, reused = [], 0
    with ThreadPoolExecutor(warehouse.connection.settings.profile.concurrency) as pool:
        try:
            running = {pool.submit(profile, table): table for table in tables}
            for future in as_completed(running):
                result, was_kept = future.result()
                results.append(result)
                reused += was_kept
                if not was_kept and not result.warnings:  # what failed is tried again
                    cache.put(running[future], result)
                if progress:
                    progress("Profile", len(results), len(tables))
        except BaseException:
            warehouse.cancel()
            pool.shutdown(cancel_futures=True)
            raise
    return BatchResult(tables=tuple(results), query_count=warehouse.query_count, reused=reused)
