"""Rows from across a table, in memory only."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np
import pyarrow as pa

from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.model.structure import Table
from thoth_pipeline.profiling.countable_types import comparable, unify
from thoth_pipeline.warehouse.base import Warehouse, WarehouseError

MAX_CELLS = 10_000_000
"""A table of very many columns gets fewer rows."""
OVERDRAW = 2
"""An engine's sample is only about the size asked for; up to this many times as much is kept."""
TABLES_PER_QUERY = 100
WHOLE_CELLS = 200


@dataclass(frozen=True)
class Sample:
    arrays: Mapping[str, pa.Array]
    """By column name, typed as `comparable` leaves them."""
    complete: bool
    """Every row of the table is here."""
    row_count: int
    """Of the whole table; an estimate unless the sample is complete or the scan exact."""
    block_rows: float = 1
    """How many neighbouring rows were drawn together."""
    whole_cells: Mapping[str, list[Any]] = field(default_factory=dict)
    """The first few of each column that `arrays` holds cut short or as text, such as a struct."""
    evenly_spaced: bool = False

    @property
    def size(self) -> int:
        """In rows."""
        return len(next(iter(self.arrays.values()), ()))

    @property
    def rows(self) -> pa.RecordBatch:
        return pa.record_batch(self.arrays)

    def __reduce__(self) -> tuple[object, ...]:
        """With its rows in one piece, where Arrow would pickle each buffer of each column."""
        rows, rest = self.rows, {each.name: getattr(self, each.name) for each in fields(self)[1:]}
        return _unpickled, (rows.schema.serialize(), rows.serialize(), rest)


def _unpickled(schema: pa.Buffer, content: pa.Buffer, rest: dict[str, Any]) -> Sample:
    rows = pa.ipc.read_record_batch(content, pa.ipc.read_schema(schema))
    return Sample(dict(zip(rows.column_names, rows.columns, strict=True)), **rest)


NOTHING = Sample({}, complete=True, row_count=0)


def sample_size(warehouse: Warehouse, table: Table) -> int:
    wanted = warehouse.connection.settings.profile.sample_rows
    return min(wanted, MAX_CELLS // max(1, len(table.columns)))


def read_sample(warehouse: Warehouse, table: Table, columns: Sequence[str] | None = None) -> Sample:
    """A small table whole, and of a larger one the same seeded sample each time."""
    settings = warehouse.connection.settings.profile
    named = {column.name: column for column in table.columns}
    wanted = table.columns if columns is None else [named[name] for name in columns]
    size = sample_size(warehouse, table)
    whole = warehouse.source(table)
    if not wanted:
        return Sample({}, True, warehouse.count_rows(whole))

    cells: dict[str, list[Any]] = {}

    def keep_whole(at: int, array: pa.Array) -> None:
        if wanted[at].dimension_type == "string":
            kept = cells.setdefault(wanted[at].name, [])
            if len(kept) < WHOLE_CELLS:
                kept += spread(array.drop_null(), WHOLE_CELLS)

    def draw(source: str, keep: int, limit: int | None = None) -> tuple[dict[str, pa.Array], int]:
        expressions = map(warehouse.column_sql, wanted)
        batches = read_batches(warehouse, expressions, source, limit, keep_whole)
        arrays, seen = _draw(batches, keep, settings.seed)
        return {column.name: array for column, array in zip(wanted, arrays, strict=True)}, seen

    if (table.estimated_rows or 0) <= size:
        rows, seen = draw(whole, size + 1, limit=size + 1)
        if seen <= size:
            return Sample(rows, True, seen, whole_cells=cells)
    if plan := warehouse.plan_sample(table, size, settings.seed):
        rows, seen = draw(plan.source, size * OVERDRAW)
        # With fewer, it drew a few large blocks and missed.
        if seen >= (1 if warehouse.metered else size / OVERDRAW):
            total = round(seen / plan.share) if plan.share else plan.row_count
            block_rows = max(1, plan.block_rows * min(seen, size * OVERDRAW) / seen)
            return Sample(rows, False, max(seen, total), block_rows, cells, plan.evenly_spaced)
    rows, seen = draw(whole, size)
    return Sample(rows, seen <= size, seen, whole_cells=cells)


def empty_tables(warehouse: Warehouse, tables: Sequence[Table]) -> set[TableRef]:
    """Packaged software leaves thousands of them, so many are asked about in each query."""
    unsized = [table for table in tables if not table.estimated_rows]
    readable = warehouse.readable_tables() if len(unsized) >= TABLES_PER_QUERY else ()
    asked, empty = [table for table in unsized if table.ref in readable], set[TableRef]()
    for start in range(0, len(asked), TABLES_PER_QUERY):
        group = asked[start : start + TABLES_PER_QUERY]
        tests = ", ".join(f"EXISTS (SELECT 1 FROM {warehouse.source(table)})" for table in group)
        with suppress(WarehouseError):  # each is then read by itself, which names the one to blame
            filled = warehouse.first_row(f"SELECT {tests}")
            empty.update(table.ref for table, rows in zip(group, filled, strict=True) if not rows)
    return empty


def read_batches(
    warehouse: Warehouse,
    expressions: Iterable[str],
    source: str,
    limit: int | None = None,
    on_changed: Callable[[int, pa.Array], None] | None = None,
) -> Iterator[list[pa.Array]]:
    """Comparable columns, batch by batch. `source` is what follows FROM.

    `on_changed` gets the position and the original of each that was converted or cut short.
    """
    sql = f"SELECT {', '.join(expressions)} FROM {source}"
    timeout = warehouse.connection.settings.profile.statement_timeout
    batches = warehouse.batches(warehouse.limited(sql, limit) if limit else sql, timeout=timeout)
    try:
        for batch in batches:
            originals = batch.columns
            arrays = list(map(comparable, originals))
            for at, original in enumerate(originals):
                if on_changed and arrays[at] is not original:
                    on_changed(at, original)
            yield arrays
    except (pa.ArrowException, ValueError, OverflowError) as error:  # its text may be a value
        raise WarehouseError(f"A value could not be converted ({type(error).__name__}).") from None


def spread(values: pa.Array, count: int) -> list[Any]:
    """About so many, from all over."""
    if len(values) >= count:
        values = values.take(np.arange(0, len(values), len(values) // count + 1))
    cells: list[Any] = values.to_pylist(maps_as_pydicts="lossy" if values.type.num_fields else None)
    return cells


def concatenate(batches: Iterable[list[pa.Array]]) -> list[pa.Array]:
    return list(map(unify, zip(*batches, strict=True)))


def _draw(batches: Iterable[list[pa.Array]], size: int, seed: int) -> tuple[list[pa.Array], int]:
    """Up to `size` rows in their order, each as likely as any other, and how many there were."""
    kept: list[list[pa.Array]] = []
    tickets = np.empty(0)  # each row draws one, and the lowest stay
    chance, held, seen = None, 0, 0
    for batch in batches:
        kept.append(batch)
        held += len(batch[0])
        seen += len(batch[0])
        if held > size:
            chance = chance or np.random.default_rng(abs(seed))
            tickets = np.concatenate([tickets, chance.random(held - len(tickets))])
            winners = np.sort(np.argpartition(tickets, size)[:size])
            kept = [[array.take(winners) for array in concatenate(kept)]]
            tickets, held = tickets[winners], size
    return concatenate(kept), seen
