"""Profiling in batches of tables, which may run in different processes or on different machines."""

import heapq
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed

from thoth_pipeline.model.families import a_few_of_each
from thoth_pipeline.model.profile import ColumnProfile
from thoth_pipeline.model.structure import COMPUTED_KINDS, Table
from thoth_pipeline.profiling.sample import NOTHING, Sample, empty_tables
from thoth_pipeline.profiling.table import TableResult, profile_empty, profile_table, taking_turns
from thoth_pipeline.project.connection import Connection
from thoth_pipeline.project.folder import Project
from thoth_pipeline.scanning.journal import Journal
from thoth_pipeline.scanning.unchanged import Proofs
from thoth_pipeline.warehouse.base import Warehouse
from thoth_pipeline.warehouse.registry import open_warehouse

Progress = Callable[[str, int, int], object]
"""Takes a stage's name, the steps done in it, and how many it has."""
Listener = Callable[[Table, Sample | None, Sequence[ColumnProfile]], object]

ROWS_PER_QUERY = 200
"""What a query costs before its first row, in rows."""


def tables_to_profile(
    connection: Connection, tables: Sequence[Table], *, exact: bool = False
) -> list[Table]:
    views = connection.settings.profile.views
    wanted = tables if exact else a_few_of_each(tables)
    return [t for t in wanted if not t.error and (views or t.kind not in COMPUTED_KINDS)]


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
    for table in sorted(tables_to_profile(connection, tables, exact=exact), key=work, reverse=True):
        load, lightest = loads[0]
        batches[lightest].append(table)
        heapq.heapreplace(loads, (load + work(table), lightest))
    return [batch for batch in batches if batch]


def profile_batch(
    project: Project, connection: Connection, tables: Sequence[Table], *, exact: bool = False
) -> None:
    """One of the planned batches. `pipeline.enrich_latest` resumes from them, and finds joins."""
    with open_warehouse(connection) as warehouse:
        if warehouse.metered:  # its samples may not repeat, and all would then be paid for twice
            return
        warehouse.begin_scan()
        proofs = Proofs(project, warehouse, tables, exact=exact)
        unchanged = proofs.unchanged().proofs
        with Journal(proofs, for_another_step=True) as journal:
            run_batch(warehouse, [t for t in tables if t.ref not in unchanged], journal)


def run_batch(
    warehouse: Warehouse,
    tables: Sequence[Table],
    journal: Journal,
    listener: Listener | None = None,
    progress: Progress | None = None,
) -> list[TableResult]:
    """`listener` sees each readable table with its sample, on a worker thread."""
    exact, overrides = journal.proofs.exact, journal.proofs.overrides

    def profile(table: Table) -> TableResult:
        result, sample = profile_table(warehouse, table, overrides, exact=exact, once=journal.once)
        if listener and result.columns:
            with taking_turns(sample):
                listener(table, sample, result.columns)
        return result

    results, empty = [], empty_tables(warehouse, tables)
    for table in (each for each in tables if each.ref in empty):
        results.append(result := profile_empty(table, overrides))
        if listener and result.columns:
            listener(table, NOTHING, result.columns)
    filled = [table for table in tables if table.ref not in empty]
    if warehouse.bills_bytes:  # the cheapest first, so that a budget covers the most tables
        filled.sort(key=lambda table: warehouse.bytes_read(table, whole=exact))
    with ThreadPoolExecutor(warehouse.concurrency) as pool:
        try:
            for future in as_completed([pool.submit(profile, table) for table in filled]):
                results.append(future.result())
                if progress:
                    progress("Profile", len(results), len(tables))
        except BaseException:
            warehouse.cancel()
            pool.shutdown(cancel_futures=True)
            raise
    return results
