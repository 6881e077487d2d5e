"""Gathering the names and logins in a scan's samples, to recognize them in other columns."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

import pyarrow as pa

from thoth_pipeline.model.profile import ColumnProfile
from thoth_pipeline.model.structure import Table
from thoth_pipeline.privacy.detection.roster import KINDS, Roster
from thoth_pipeline.profiling.countable_types import TEXT
from thoth_pipeline.profiling.sample import Sample, read_sample
from thoth_pipeline.profiling.table import TableResult
from thoth_pipeline.warehouse.base import Warehouse, WarehouseError

MOST_ROWS = 10_000
"""Of a table that lists people. Staff and users are that few, and their names recur the most."""


def lists_people(column: ColumnProfile) -> bool:
    is_short = bool(column.distinct_count) and (column.row_count or 0) <= MOST_ROWS
    return is_short and column.personal in KINDS and not column.doubtful


class RosterReader:
    def __init__(self, warehouse: Warehouse) -> None:
        self._warehouse = warehouse
        self._columns: list[pa.Array] = []
        self._skipped: list[tuple[Table, list[str]]] = []

    def add(self, table: Table, sample: Sample | None, profiles: Sequence[ColumnProfile]) -> None:
        """From any thread. A table that a rescan skipped has no sample."""
        names = [each.column for each in profiles if lists_people(each)]
        if sample:
            self._keep(sample, names)
        elif names:
            self._skipped.append((table, names))

    def finish(self, counted: Iterable[TableResult]) -> Roster:
        """Skipped tables are read for their names only if there is new text to compare."""
        has_new_text = any(
            c.sample_values and c.max_text_length for t in counted for c in t.columns
        )
        for table, names in self._skipped if has_new_text else ():
            with suppress(WarehouseError):
                self._keep(read_sample(self._warehouse, table, names), names)
        roster = Roster()
        if self._columns:
            roster.add(pa.concat_arrays(self._columns).drop_null().unique().to_pylist())
        return roster

    def _keep(self, sample: Sample, names: Sequence[str]) -> None:
        columns = (sample.arrays[name] for name in names if name in sample.arrays)
        self._columns += [column.unique() for column in columns if column.type == TEXT]
