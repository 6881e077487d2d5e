"""Testing candidates against every row of their parent, which a sample of it cannot stand for."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
from sqlglot import exp

from thoth_pipeline.joins.candidate import MAX_PROBES, Candidate, orphans, overlap
from thoth_pipeline.joins.codes import NULL, Codes, combine, distinct, encode, spread
from thoth_pipeline.joins.sketch import ColumnSketch, KeySketch, TableSketch, tuples
from thoth_pipeline.model.structure import Column
from thoth_pipeline.profile.sample import read_batches
from thoth_pipeline.warehouse.base import Disconnected, Warehouse, WarehouseError

MAX_PULLED_ROWS = 20_000_000
"""A longer key stays in the warehouse, as any sampled key does in a columnar one."""
MAX_READERS = 2
"""Each may hold a key of that many rows."""


def measure(
    warehouse: Warehouse, candidates: Iterable[Candidate], keys: Iterable[KeySketch]
) -> bool:
    """Settle each candidate's overlap and orphans, and whether each key is unique.

    False if the warehouse refused a query, which leaves what depended on it unsettled.
    """
    waiting: dict[KeySketch, list[Candidate]] = defaultdict(list)
    waiting |= {key: [] for key in keys if key.unique is None}
    for candidate in candidates:
        if candidate.orphans:
            continue
        if candidate.key.whole:
            _compare(candidate, candidate.key.values)
        else:
            waiting[candidate.key].append(candidate)

    def settle(key: KeySketch) -> bool:
        table = key.table
        try:
            if table.row_count > (table.sampled if warehouse.columnar else MAX_PULLED_ROWS):
                _push_down(warehouse, key, waiting[key])
            else:
                _pull(warehouse, key, waiting[key])
        except Disconnected:
            raise
        except WarehouseError:  # its text may quote a value, so it goes nowhere
            return False
        return True

    readers = min(MAX_READERS, warehouse.connection.settings.profile.concurrency)
    with ThreadPoolExecutor(readers) as pool:
        try:
            return all(list(pool.map(settle, sorted(waiting, key=lambda key: -key.size))))
        except BaseException:
            warehouse.cancel()
            pool.shutdown(cancel_futures=True)
            raise


def _compare(candidate: Candidate, parent: Codes) -> None:
    candidate.overlap = candidate.overlap or overlap(candidate.probes, parent)
    candidate.orphans = orphans(tuples(candidate.columns), parent)


def _pull(warehouse: Warehouse, key: KeySketch, candidates: Sequence[Candidate]) -> None:
    expressions = map(warehouse.column_sql, _declared(key.table, key.columns))
    batches = read_batches(warehouse, expressions, key.table.table.ref.sql(warehouse.driver))
    values = np.concatenate([_codes(batch) for batch in batches])
    values.sort()
    values = values[values.searchsorted(NULL, "right") :]
    key.unique = not (values[1:] == values[:-1]).any()
    for candidate in candidates:
        _compare(candidate, values)


def _push_down(warehouse: Warehouse, key: KeySketch, candidates: Sequence[Candidate]) -> None:
    """No value goes into the SQL, since warehouses keep their queries' text."""
    if key.unique is None:
        columns = list(map(warehouse.column_sql, _declared(key.table, key.columns)))
        filled = " AND ".join(f"{column} IS NOT NULL" for column in columns)
        repeated = (
            f"SELECT 1 AS repeated FROM {key.table.table.ref.sql(warehouse.driver)} WHERE {filled} "
            f"GROUP BY {', '.join(columns)} HAVING {warehouse.count_function}(*) > 1"
        )
        key.unique = not warehouse.first_row(warehouse.limited(repeated, 1))
    for candidate in candidates:
        rows, found = _sample_with_parents(warehouse, candidate)
        candidate.overlap = overlap(spread(distinct(rows), MAX_PROBES), found)
        candidate.orphans = orphans(rows, found)


def _sample_with_parents(warehouse: Warehouse, candidate: Candidate) -> tuple[Codes, Codes]:
    """A sample of the child's rows, and those of its values that the parent has."""
    settings, child = warehouse.connection.settings.profile, candidate.child
    plan = not child.complete and warehouse.plan_sample(child.table, child.sampled, settings.seed)
    source = plan.source if plan else child.table.ref.sql(warehouse.driver)
    pairs = list(
        zip(
            _declared(child, candidate.columns),
            _declared(candidate.parent, candidate.key.columns),
            strict=True,
        )
    )
    own = ", ".join(f"{_comparable(warehouse, a, b)} AS k{at}" for at, (a, b) in enumerate(pairs))
    keys = ", ".join(f"{_comparable(warehouse, b, a)} AS k{at}" for at, (a, b) in enumerate(pairs))
    sample = warehouse.limited(f"SELECT {own} FROM {source}", 2 * settings.sample_rows)
    parents = (
        f"SELECT {'' if candidate.key.unique else 'DISTINCT '}{keys} "
        f"FROM {candidate.parent.table.ref.sql(warehouse.driver)}"
    )
    on = " AND ".join(f"c.k{at} = p.k{at}" for at in range(len(pairs)))
    selected = [f"{side}.k{at} AS {side}{at}" for side in "cp" for at in range(len(pairs))]
    batches = list(
        read_batches(warehouse, selected, f"({sample}) c LEFT JOIN ({parents}) p ON {on}")
    )
    rows = np.concatenate([_codes(batch[: len(pairs)]) for batch in batches])
    return rows, distinct(np.concatenate([_codes(batch[len(pairs) :]) for batch in batches]))


def _comparable(warehouse: Warehouse, column: Column, other: Column) -> str:
    """As text, where the two sides' types may have no equality between them."""
    sql = warehouse.column_sql(column)
    alike = column.dimension_type == other.dimension_type != "string"
    if alike or column.normalized_type == other.normalized_type:
        return sql
    return exp.cast(exp.var(sql), "text").sql(warehouse.driver.dialect)


def _declared(table: TableSketch, columns: Sequence[ColumnSketch]) -> list[Column]:
    return [table.table.columns[column.position] for column in columns]


def _codes(arrays: Sequence[pa.Array]) -> Codes:
    encoded = encode([pa.chunked_array([array]) for array in arrays])
    if any(codes is None for codes in encoded):
        raise WarehouseError("The column holds values that its sample did not, such as fractions.")
    return combine([codes for codes in encoded if codes is not None])
