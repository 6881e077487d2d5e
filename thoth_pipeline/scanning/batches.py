"""Profiling in batches of tables, which may run in different processes or on different machines."""

import heapq
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import nullcontext
from dataclasses import replace
from threading import Lock, Semaphore
from typing import NamedTuple

from thoth_pipeline.model.families import a_few_of_each
from thoth_pipeline.model.profile import ColumnProfile
from thoth_pipeline.model.structure import COMPUTED_KINDS, Table
from thoth_pipeline.profiling.helper_process import HelperProcess, is_worth_a_process
from thoth_pipeline.profiling.sample import NOTHING, Sample, empty_tables
from thoth_pipeline.profiling.table import Reading, TableReader, TableResult, profile_empty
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
SMALL_ROWS = 5_000
CELLS_AT_ONCE = 150_000
SECONDS_AT_ONCE = 0.5
"""A thread reads small tables until it has so many cells, or for so long, and then counts them."""


class _Read(NamedTuple):
    table: Table
    sample: Sample
    outcome: Reading | TableResult
    """Still to be counted, or as an earlier run counted it."""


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
    results, empty = [], empty_tables(warehouse, tables)
    for table in (each for each in tables if each.ref in empty):
        results.append(result := profile_empty(table, journal.proofs.overrides))
        if listener and result.columns:
            listener(table, NOTHING, result.columns)
    filled = [table for table in tables if table.ref not in empty]
    if warehouse.bills_bytes:  # the cheapest first, so that a budget covers the most tables
        filled.sort(key=lambda table: warehouse.bytes_read(table, whole=journal.proofs.exact))
    # Batches of several steps already keep the other cores busy.
    shared = not journal.for_another_step and is_worth_a_process(filled)
    with (
        HelperProcess(waiting=warehouse.concurrency) if shared else nullcontext() as helper,
        ThreadPoolExecutor(warehouse.concurrency + shared) as pool,
    ):
        work = _Work(warehouse, filled, journal, listener, helper)
        try:
            for future in as_completed([pool.submit(work.next_few) for _ in filled]):
                results += future.result()
                if progress and future.result():
                    progress("Profile", len(results), len(tables))
        except BaseException:
            work.waiting.clear()
            warehouse.cancel()
            pool.shutdown(cancel_futures=True)
            raise
    return results


class _Work:
    """Small tables go through each step several at a time, which keeps its code in the cache."""

    def __init__(
        self,
        warehouse: Warehouse,
        tables: Sequence[Table],
        journal: Journal,
        listener: Listener | None,
        helper: HelperProcess | None,
    ) -> None:
        self.waiting = deque(tables)
        self._warehouse, self._journal = warehouse, journal
        self._listener, self._helper = listener, helper
        self._running = Semaphore(warehouse.concurrency)
        """Held by each thread that is not waiting for the helper."""
        self._turn = Lock()
        """Small tables take many tiny Arrow calls, and after each threads fight for the GIL."""

    def next_few(self) -> list[TableResult]:
        with self._running:
            read = list(self._read_few())
            is_small = all(_is_small(each.sample) for each in read)
        readings = [each.outcome for each in read if isinstance(each.outcome, Reading)]
        counted = self._helper.results(readings) if self._helper and is_small else None
        with self._running, self._turn if is_small else nullcontext():
            fresh = iter(counted or [reading.result() for reading in readings])
            return [self._finish(each, fresh) for each in read]

    def _read_few(self) -> Iterator[_Read]:
        proofs, cells, until = self._journal.proofs, 0, time.monotonic() + SECONDS_AT_ONCE
        while cells < CELLS_AT_ONCE and time.monotonic() < until:
            try:
                table = self.waiting.popleft()
            except IndexError:
                return
            reader = TableReader(self._warehouse, table)
            sample = reader.sample or NOTHING
            earlier = self._journal.recall(table.ref, sample)
            outcome = earlier or reader.finish(proofs.overrides, exact=proofs.exact)
            yield _Read(table, sample, outcome)
            if not _is_small(sample):
                return
            cells += (ROWS_PER_QUERY + sample.size) * (1 + len(table.columns))

    def _finish(self, read: _Read, fresh: Iterator[TableResult]) -> TableResult:
        table, sample, result = read
        if isinstance(result, Reading):
            self._journal.keep(sample, result := next(fresh))
        if self._listener and result.columns:
            whole = replace(sample, row_count=result.profile.row_count or 0)
            self._listener(table, whole, result.columns)
        return result


def _is_small(sample: Sample) -> bool:
    return sample.complete and sample.size < SMALL_ROWS
