"""What discovery keeps of a table: a few codes of each column, and the values of its keys."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, Self

import numpy as np
import pyarrow as pa

from thoth_pipeline.joins.codes import (
    NULL,
    OPAQUE,
    Codes,
    combine,
    distinct,
    encode,
    is_text,
    spread,
)
from thoth_pipeline.joins.naming import Name, Words, column_names
from thoth_pipeline.model.structure import Table
from thoth_pipeline.profile.sample import Sample

Kind = Literal["integer", "text", "time"]

MAX_KEY_WIDTH = 100
"""A column whose texts are longer than this on average is prose."""


@dataclass(frozen=True)
class Budget:
    """How many codes to keep, so that all sketches together stay near 600 MB on any schema."""

    rows: int
    probes: int
    key_values: int

    @classmethod
    def for_tables(cls, tables: Sequence[Table]) -> Self:
        columns = max(1, sum(len(table.columns) for table in tables))
        return cls(
            rows=max(32, 25_000_000 // columns),
            probes=min(256, max(16, 15_000_000 // columns)),
            key_values=max(256, 15_000_000 // max(1, len(tables))),
        )


@dataclass(eq=False, slots=True)
class ColumnSketch:
    """Counts are of the sample."""

    name: str
    words: Name
    position: int
    kind: Kind
    width: float
    """The mean length of a text."""
    filled: int
    distinct: int
    probes: Codes
    """Some of its distinct values, sorted, the least and the greatest among them."""
    rows: Codes

    @property
    def unique(self) -> bool:
        return self.distinct == self.filled

    @property
    def span(self) -> int:
        return int(self.probes[-1]) - int(self.probes[0]) + 1


@dataclass(eq=False, slots=True)
class TableSketch:
    table: Table
    readings: tuple[Words, ...]
    row_count: int
    sampled: int
    complete: bool
    """The sample held every row."""
    columns: dict[str, ColumnSketch]
    """Those that hold values and could be part of a key."""
    keys: list["KeySketch"] = field(default_factory=list)

    @property
    def whole(self) -> bool:
        """Every row was kept."""
        return self.complete and all(len(c.rows) == self.sampled for c in self.columns.values())


@dataclass(eq=False, slots=True)
class KeySketch:
    table: TableSketch
    columns: tuple[ColumnSketch, ...]
    values: Codes
    """Sorted."""
    whole: bool
    """`values` are all that the table has."""
    unique: bool | None
    """None while only a sample says so."""
    primary: bool = False

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def size(self) -> int:
        return len(self.values) if self.whole else max(self.table.row_count, len(self.values))


def tuples(columns: Sequence[ColumnSketch]) -> Codes:
    """The kept rows of these columns, one code each."""
    return combine([column.rows for column in columns])


def sketch_table(
    table: Table, readings: tuple[Words, ...], sample: Sample, budget: Budget
) -> TableSketch:
    """With every sampled row, for finding keys. `trim` then brings it within the budget."""
    count = sample.rows.num_rows
    arrays = dict(zip(sample.rows.column_names, sample.rows.columns, strict=True))
    widths = {name: _width(array) for name, array in arrays.items()}
    wanted = [name for name in arrays if count and widths[name] <= MAX_KEY_WIDTH]
    encoded = dict(zip(wanted, encode([arrays[name] for name in wanted]), strict=True))
    names = column_names([column.name for column in table.columns])
    columns = {}
    for position, (column, words) in enumerate(zip(table.columns, names, strict=True)):
        codes = encoded.get(column.name)
        if codes is None or not len(values := distinct(codes)):
            continue
        kind: Kind = "integer" if -OPAQUE < values[0] and values[-1] < OPAQUE else "text"
        if pa.types.is_temporal(arrays[column.name].type) or column.dimension_type == "time":
            kind = "time"
        columns[column.name] = ColumnSketch(
            column.name,
            words,
            position,
            kind,
            widths[column.name],
            filled=int(np.count_nonzero(codes != NULL)),
            distinct=len(values),
            probes=spread(values, budget.probes),
            rows=codes,
        )
    return TableSketch(table, readings, sample.row_count, count, sample.complete, columns)


def trim(sketch: TableSketch, budget: Budget) -> None:
    for column in sketch.columns.values():
        column.rows = spread(column.rows, budget.rows).copy()  # or it would pin the sample
    room = budget.key_values
    for key in sketch.keys:  # the likeliest parent first
        kept = spread(key.values, max(budget.probes, room * 3 // 4))
        key.whole &= len(kept) == len(key.values)
        key.values = kept
        room -= len(kept)


def _width(array: pa.ChunkedArray) -> float:
    if not is_text(array.type):
        return 8
    return float((array.nbytes - 4 * len(array)) / max(1, len(array) - array.null_count))
