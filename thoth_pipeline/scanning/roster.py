"""Gathering the names and numbers in a scan's samples, to recognize them in other columns."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc

from thoth_pipeline.model.profile import ColumnProfile
from thoth_pipeline.model.structure import Table
from thoth_pipeline.privacy.detection.roster import (
    NAME_KINDS,
    NUMBER_KINDS,
    SHORTEST_NUMBER,
    Roster,
)
from thoth_pipeline.profiling.countable_types import INTEGER, TEXT
from thoth_pipeline.profiling.sample import Sample, read_sample
from thoth_pipeline.profiling.table import TableResult
from thoth_pipeline.warehouse.base import Warehouse, WarehouseError

MOST_ROWS = 10_000
"""Of a table that lists people. Staff and users are that few, and their names recur the most."""


def lists_people(column: ColumnProfile) -> bool:
    is_short = bool(column.distinct_count) and (column.row_count or 0) <= MOST_ROWS
    return is_short and column.personal in NAME_KINDS + NUMBER_KINDS and not column.doubtful


class RosterReader:
    def __init__(self, warehouse: Warehouse) -> None:
        self._warehouse = warehouse
        self._names: list[pa.Array] = []
        self._numbers: list[pa.Array] = []
        self._skipped: list[tuple[Table, list[ColumnProfile]]] = []

    def add(self, table: Table, sample: Sample | None, profiles: Sequence[ColumnProfile]) -> None:
        """From any thread. A table that a rescan skipped has no sample."""
        listing = list(filter(lists_people, profiles))
        if sample:
            self._keep(sample, listing)
        elif listing:
            self._skipped.append((table, listing))

    def finish(self, counted: Iterable[TableResult]) -> Roster:
        """Skipped tables are read for it only if there are new values to compare."""
        has_news = any(_may_be_listed(column) for table in counted for column in table.columns)
        for table, listing in self._skipped if has_news else ():
            with suppress(WarehouseError):
                names = [each.column for each in listing]
                self._keep(read_sample(self._warehouse, table, names), listing)
        roster = Roster()
        if self._names:
            roster.add(pa.concat_arrays(self._names).drop_null().unique().to_pylist())
        if self._numbers:
            numbers = pa.concat_arrays(self._numbers)
            is_long = pc.greater_equal(pc.utf8_length(numbers), SHORTEST_NUMBER)
            is_number = pc.and_(is_long, pc.match_substring_regex(numbers, r"\d"))
            roster.numbers.update(numbers.filter(is_number).to_pylist())
        return roster

    def _keep(self, sample: Sample, listing: Sequence[ColumnProfile]) -> None:
        for each in (each for each in listing if each.column in sample.arrays):
            values = sample.arrays[each.column]
            if each.personal in NUMBER_KINDS and values.type in (TEXT, INTEGER):
                self._numbers.append(values.unique().cast(TEXT))
            elif values.type == TEXT:
                self._names.append(values.unique())


def _may_be_listed(column: ColumnProfile) -> bool:
    is_long_number = (column.maximum or "").isdecimal() and len(
        column.maximum or ""
    ) >= SHORTEST_NUMBER
    return is_long_number or bool(column.sample_values and column.max_text_length)
