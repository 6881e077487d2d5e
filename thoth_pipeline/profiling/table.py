"""The profile of one table: read a sample, count exactly where asked, and keep what may be kept."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from thoth_pipeline.model.profile import ColumnProfile, Exactness, TableProfile
from thoth_pipeline.model.record import Record
from thoth_pipeline.model.structure import Column, ScanWarning, Table
from thoth_pipeline.privacy.verdicts import Overrides
from thoth_pipeline.profiling.column import (
    profile_column,
    screen_contents,
    tally_samples,
    withholds,
)
from thoth_pipeline.profiling.countable_types import BINARY, LONG, TEXT
from thoth_pipeline.profiling.failures import Attempts
from thoth_pipeline.profiling.fields import with_fields
from thoth_pipeline.profiling.pushdown import count_remotely
from thoth_pipeline.profiling.sample import NOTHING, Sample, read_batches, read_sample
from thoth_pipeline.profiling.streaming import count_stream
from thoth_pipeline.profiling.tally import Tally, count_values
from thoth_pipeline.sql.dialects import Dialect
from thoth_pipeline.warehouse.base import Warehouse

REPEATS = 10
"""A column has few values if its sample holds each this often, on average."""
NO_ROWS = pa.nulls(0)


class TableResult(Record):
    """All that is kept of reading a table: no row, and no personal value."""

    profile: TableProfile
    columns: tuple[ColumnProfile, ...] = ()
    warnings: tuple[ScanWarning, ...] = ()


class Reading(NamedTuple):
    """All that a profile needs from the warehouse. The rest can be done in another process."""

    table: Table
    sample: Sample
    exact: dict[str, Tally]
    """Of the columns that were counted apart from the sample."""
    overrides: Overrides
    dialect: Dialect
    profile: TableProfile
    warnings: tuple[ScanWarning, ...]

    def result(self) -> TableResult:
        table, sample, overrides = self.table, self.sample, self.overrides
        columns = [column for column in table.columns if column.name in sample.arrays]
        counted = {name: (tally, sample.arrays[name]) for name, tally in self.exact.items()}
        counted.update(tally_samples([c for c in columns if c.name not in counted], sample))

        def profile(column: Column) -> ColumnProfile:
            exact = sample.complete or column.name in self.exact
            found = profile_column(table, column, *counted[column.name], overrides, exact=exact)
            found = screen_contents(table, column, found, sample, overrides)
            return with_fields(table, column, found, sample, overrides, self.dialect)

        profiles = tuple(map(profile, columns))
        return TableResult(profile=self.profile, columns=profiles, warnings=self.warnings)


class TableReader:
    """Reads a table's sample at once, and the rest when asked. Only a lost connection raises."""

    def __init__(self, warehouse: Warehouse, table: Table) -> None:
        self._warehouse, self._table = warehouse, table
        self._attempts = Attempts(warehouse, table)
        self.sample = self._attempts.read(
            table.columns, lambda columns: read_sample(warehouse, table, [c.name for c in columns])
        )
        """None if no row could be read."""

    def finish(self, overrides: Overrides, *, exact: bool) -> Reading:
        warehouse, table, attempts = self._warehouse, self._table, self._attempts
        sample, profile = self.sample, TableProfile(table=table.ref)
        tallies: dict[str, Tally] = {}
        if sample:
            if exact or sample.complete:
                tallies = _count_exactly(warehouse, table, sample, overrides, attempts)
            if tallies and not sample.complete:
                sample = replace(sample, row_count=next(iter(tallies.values())).rows)
            hides_rows = attempts.note_hidden_rows()
            seen_all: Exactness = "sampled" if hides_rows else "exact"
            profile = TableProfile(
                table=table.ref,
                row_count=sample.row_count,
                exactness=seen_all if sample.complete or tallies else "estimated",
                hides_rows=hides_rows,
            )
        columns = ((profile.table, column.name) for column in table.columns)
        own = {column: overrides[column] for column in columns if column in overrides}
        warnings = tuple(attempts.warnings)
        return Reading(table, sample or NOTHING, tallies, own, warehouse.dialect, profile, warnings)


def profile_empty(table: Table, overrides: Overrides) -> TableResult:
    nothing = Tally(rows=0, nulls=0, distinct=0)
    columns = (
        profile_column(table, c, nothing, NO_ROWS, overrides, exact=True) for c in table.columns
    )
    profile = TableProfile(table=table.ref, row_count=0, exactness="exact")
    return TableResult(profile=profile, columns=tuple(columns))


def _count_exactly(
    warehouse: Warehouse, table: Table, sample: Sample, overrides: Overrides, attempts: Attempts
) -> dict[str, Tally]:
    """The columns that the sample does not count exactly: here, or else by the warehouse."""
    arrays = {c: sample.arrays[c.name] for c in table.columns if c.name in sample.arrays}

    def stream(columns: Sequence[Column]) -> dict[Column, Tally | None]:
        source = warehouse.source(table)
        batches = read_batches(warehouse, map(warehouse.column_sql, columns), source)
        return dict(
            zip(columns, count_stream(batches if columns else (), len(columns)), strict=True)
        )

    def push_down(columns: Sequence[Column]) -> dict[str, Tally]:
        withheld = {c.name for c in columns if withholds(table, c, arrays[c], overrides)}
        return count_remotely(warehouse, table, {c: arrays[c].type for c in columns}, withheld)

    remote = [
        column
        for column, array in arrays.items()
        if array.type in (TEXT, BINARY)
        and warehouse.compares_differently(table, column)
        and not (warehouse.collated_types and sample.complete and _beyond_collation(column, array))
    ]
    streamed: dict[Column, Tally | None] = {}
    if warehouse.columnar and not sample.complete:
        # It counts a table that fits its memory, and of a larger one the columns of few values.
        fits = sample.row_count * len(arrays) <= warehouse.max_pushdown_cells
        remote = [c for c, a in arrays.items() if fits or c in remote or _has_few_values(a)]
    if not sample.complete and len(remote) < len(arrays):
        streamed = attempts.read([each for each in arrays if each not in remote], stream) or {}
        # Text that only the stream shows, in a column of numbers: 1 and '1' would count as one.
        mixed = (c for c, t in streamed.items() if t and t.longest and arrays[c].type != TEXT)
        streamed |= {c: None for c in mixed if warehouse.compares_differently(table, c)}
        remote += [column for column, tally in streamed.items() if tally is None]
    tallies = {column.name: tally for column, tally in streamed.items() if tally}
    return tallies | (attempts.read(remote, push_down) or {})


def _has_few_values(array: pa.Array) -> bool:
    return 0 < len(count_values(array)[0]) * REPEATS <= len(array) - array.null_count


def _beyond_collation(column: Column, array: pa.Array) -> bool:
    """Whether no collation could make two of the values one, which spares the warehouse a count."""
    if array.type != TEXT or column.dimension_type != "string":
        return False
    values = array.drop_null().unique()
    plain = pc.all(pc.match_substring_regex(values, f"^[ -~]{{0,{LONG}}}$"), min_count=0).as_py()
    return plain and len(pc.ascii_lower(pc.ascii_rtrim(values, " ")).unique()) == len(values)
