"""The profile of one table. What cannot be read costs only itself, and leaves a warning."""

import re
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from threading import Lock
from typing import TypeVar

import pyarrow as pa

from thoth_pipeline.model.profile import ColumnProfile, TableProfile
from thoth_pipeline.model.record import Record
from thoth_pipeline.model.structure import Column, ScanWarning, Table
from thoth_pipeline.profile.column import profile_column, sampled_column, withholds
from thoth_pipeline.profile.privacy import Overrides
from thoth_pipeline.profile.pushdown import count_remotely
from thoth_pipeline.profile.sample import Sample, read_batches, read_sample
from thoth_pipeline.profile.streaming import count_stream
from thoth_pipeline.profile.tally import Tally
from thoth_pipeline.profile.values import BINARY, TEXT
from thoth_pipeline.warehouse.base import Disconnected, OverLimit, Warehouse, WarehouseError

T = TypeVar("T")
SMALL_ROWS = 5_000
_TAKING_TURNS = Lock()
"""Small columns take many tiny Arrow calls, and threads would fight over the GIL after each."""
POSSIBLE_VALUE = r"""["`].*|(?<!\w)'.*|(?<!\w)\d\S{3,}"""


class TableResult(Record):
    """All that is kept of reading a table: no row, and no personal value."""

    profile: TableProfile
    columns: tuple[ColumnProfile, ...] = ()
    warnings: tuple[ScanWarning, ...] = ()


def profile_table(
    warehouse: Warehouse, table: Table, overrides: Overrides, *, exact: bool
) -> tuple[TableResult, Sample | None]:
    """The sample is None if no row could be read. Only a lost connection raises."""
    reading = _Reading(warehouse, table, overrides)
    sample = reading.around_failures(
        table.columns, lambda columns: read_sample(warehouse, table, [c.name for c in columns])
    )
    if sample is None:
        unknown = TableProfile(table=table.ref)
        return TableResult(profile=unknown, warnings=tuple(reading.warnings)), None

    arrays = dict(zip(sample.rows.column_names, _arrays(sample), strict=True))
    readable = [column for column in table.columns if column.name in arrays]
    tallies = (
        reading.count_exactly(readable, arrays, sample.complete) if exact or sample.complete else {}
    )
    if counted := next(iter(tallies.values()), None):
        sample = replace(sample, row_count=sample.row_count if sample.complete else counted.rows)
    with _TAKING_TURNS if sample.rows.num_rows < SMALL_ROWS else nullcontext():
        columns = tuple(
            profile_column(table, column, tallies[column.name], arrays[column.name], overrides)
            if column.name in tallies
            else sampled_column(table, column, arrays[column.name], sample, overrides)
            for column in readable
        )
    profile = TableProfile(
        table=table.ref,
        row_count=sample.row_count,
        exactness="exact" if sample.complete or tallies else "estimated",
    )
    return TableResult(profile=profile, columns=columns, warnings=tuple(reading.warnings)), sample


def _arrays(sample: Sample) -> list[pa.Array]:
    return [
        column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
        for column in sample.rows.columns
    ]


class _Reading:
    def __init__(self, warehouse: Warehouse, table: Table, overrides: Overrides) -> None:
        self._warehouse, self._table, self._overrides = warehouse, table, overrides
        self._source = table.ref.sql(warehouse.driver)
        self.warnings: list[ScanWarning] = []

    def count_exactly(
        self, columns: Sequence[Column], arrays: dict[str, pa.Array], complete: bool
    ) -> dict[str, Tally]:
        """The columns that the sample, in `arrays`, does not already count exactly."""
        warehouse, tallies = self._warehouse, {}
        remote = [
            column
            for column in columns
            if (warehouse.columnar and not complete)
            or (
                arrays[column.name].type in (TEXT, BINARY)
                and warehouse.compares_differently(self._table, column)
            )
        ]
        if not complete and (local := [column for column in columns if column not in remote]):
            for column, tally in self.around_failures(local, self._stream) or ():
                if tally:
                    tallies[column.name] = tally
                else:
                    remote.append(column)
        if not remote:
            return tallies
        withheld = {
            c.name for c in remote if withholds(self._table, c, arrays[c.name], self._overrides)
        }

        def push_down(some: Sequence[Column]) -> dict[str, Tally]:
            kinds = {column: arrays[column.name].type for column in some}
            return count_remotely(warehouse, self._table, kinds, withheld)

        return tallies | (self.around_failures(remote, push_down) or {})

    def _stream(self, columns: Sequence[Column]) -> list[tuple[Column, Tally | None]]:
        expressions = map(self._warehouse.column_sql, columns)
        batches = read_batches(self._warehouse, expressions, self._source)
        return list(zip(columns, count_stream(batches, len(columns)), strict=True))

    def around_failures(
        self, columns: Sequence[Column], read: Callable[[Sequence[Column]], T]
    ) -> T | None:
        """Read all the columns or, if that fails, all but those that make it fail."""
        try:
            try:
                return read(columns)
            except (Disconnected, OverLimit):
                raise
            except WarehouseError as error:
                # If not even this works, no column is to blame.
                self._warehouse.first_row(
                    self._warehouse.limited(f"SELECT 1 FROM {self._source}", 1)
                )
                return read(self._readable(columns, read, error))
        except Disconnected:
            raise
        except WarehouseError as error:
            self._warehouse.first_row("SELECT 1")  # raises if the warehouse itself is gone
            self._warn(error)
            return None

    def _readable(
        self,
        columns: Sequence[Column],
        read: Callable[[Sequence[Column]], object],
        error: WarehouseError,
    ) -> list[Column]:
        """Of columns that fail together, found by halving."""
        if len(columns) <= 1:
            self._warn(error, *(column.name for column in columns))
            return []
        readable: list[Column] = []
        for half in (columns[: len(columns) // 2], columns[len(columns) // 2 :]):
            try:
                read(half)
                readable += half
            except (Disconnected, OverLimit):
                raise
            except WarehouseError as failure:
                readable += self._readable(half, read, failure)
        return readable

    def _warn(self, error: WarehouseError, column: str | None = None) -> None:
        """An engine may quote the value that it choked on, so only known names stay quoted."""
        parts = self._table.ref.parts(self._warehouse.driver)
        names = (".".join(parts), *parts, *(each.name for each in self._table.columns))
        known = "|".join(map(re.escape, names))
        message = re.sub(
            rf"""(?P<name>(["'`])(?:{known})\2)|{POSSIBLE_VALUE}""",
            lambda match: match["name"] or "...",
            str(error).partition("\n")[0],
        )
        self.warnings.append(ScanWarning(table=self._table.ref, column=column, message=message))
