"""What discovery keeps of a table: a few codes of each column, and the values of its keys."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, Self

import numpy as np
import pyarrow as pa

from thoth_pipeline.joins.names import role_words
from thoth_pipeline.joins.names.matching import Words
from thoth_pipeline.joins.names.naming import Name, column_names
from thoth_pipeline.joins.samples.codes import (
    NULL,
    OPAQUE,
    TEXT_TYPES,
    Codes,
    combine,
    distinct,
    encode,
    spread,
)
from thoth_pipeline.model.structure import Column, Table
from thoth_pipeline.profiling.sample import Sample

Kind = Literal["integer", "text", "time"]

MAX_KEY_WIDTH = 70
"""A column whose texts are longer than this on average is prose."""
YEARS = range(1850, 2101)
EPOCH_SECONDS = range(10**9, 2**31)
DAY_AND_HOUR = re.compile(rb"\d{4}-\d\d-\d\d[ T]\d\d:\d\d")
NO_CODES = np.empty(0, np.int64)


@dataclass(frozen=True)
class Budget:
    """How many codes to keep, so that all sketches together stay near 300 MB on any schema."""

    rows: int
    probes: int
    key_values: int

    @classmethod
    def for_tables(cls, tables: Sequence[Table]) -> Self:
        columns = max(1, sum(len(table.columns) for table in tables))
        return cls(
            rows=max(32, 16_000_000 // columns),
            probes=min(256, max(16, 8_000_000 // columns)),
            key_values=max(256, 12_000_000 // max(1, len(tables))),
        )


@dataclass(eq=False, slots=True)
class ColumnSketch:
    """Counts are of the sample."""

    declared: Column
    words: Name
    position: int
    kind: Kind
    width: float
    """The mean length of a text."""
    filled: int
    distinct: int
    low: int
    middle: int
    high: int
    probes: Codes
    """Some of its distinct values, sorted, the least and the greatest among them."""
    rows: Codes

    @property
    def name(self) -> str:
        return self.declared.name

    @property
    def unique(self) -> bool:
        return self.distinct == self.filled

    @property
    def share_of_lowest(self) -> float:
        """Of its rows, those that hold its least value."""
        return float(np.mean(self.rows == self.low))

    @property
    def stored_as_text(self) -> bool:
        declared = self.declared
        return declared.dimension_type == "string" and declared.normalized_type != "unknown"

    @property
    def is_period(self) -> bool:
        years = self.low in YEARS and self.high in YEARS and not self.words.mark
        return self.kind == "time" or self.words.period or years


@dataclass(eq=False)
class TableSketch:
    table: Table
    readings: tuple[Words, ...]
    row_count: int
    sampled: int
    complete: bool
    """The sample held every row."""
    whole: bool
    """And every row is kept."""
    columns: dict[str, ColumnSketch]
    """Those that hold values and could be part of a key."""
    blanks: list[ColumnSketch]
    """Those in which no value was seen, as all are in an empty or an unreadable table."""
    keys: list["KeySketch"] = field(default_factory=list)

    @property
    def all_columns(self) -> list[ColumnSketch]:
        return [*self.columns.values(), *self.blanks]

    @property
    def schema(self) -> tuple[str | None, str | None]:
        return self.table.catalog, self.table.db

    @cached_property
    def module(self) -> tuple[object, ...]:
        """Its schema, and the prefix that it shares with other tables, as `shop_order` does."""
        full, *shorter = self.readings
        return self.schema, full[: -len(shorter[0])] if shorter else ()

    @cached_property
    def text_count(self) -> int:
        return sum(column.kind == "text" for column in self.all_columns)

    @cached_property
    def has_names(self) -> bool:
        """Its rows are called something, unlike those of a table that only adds to another."""
        return any(not role_words.OWN_NAMES.isdisjoint(c.words.stem) for c in self.all_columns)

    def is_keyed_by(self, *columns: ColumnSketch) -> bool:
        """Whether these make its primary key."""
        return bool(self.keys) and set(self.keys[0].columns) == set(columns)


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
    def deliberate(self) -> bool:
        """It looks meant as a key, unlike a description that happens to be unique."""
        return self.primary or len(self.columns) > 1 or bool(self.columns[0].words.mark)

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
    count = sample.size
    arrays = sample.arrays if count else {}
    widths = {name: _width(array) for name, array in arrays.items()}
    wanted = [name for name in arrays if widths[name] <= MAX_KEY_WIDTH]
    encoded = dict(zip(wanted, encode([arrays[name] for name in wanted]), strict=True))
    names = column_names([column.name for column in table.columns])
    columns, blanks = {}, []
    for position, (column, words) in enumerate(zip(table.columns, names, strict=True)):
        codes = encoded.get(column.name)
        if codes is None and column.name in arrays:
            continue
        if codes is None or not len(values := distinct(codes)):
            if column.dimension_type in ("number", "string"):
                blanks.append(_blank(column, words, position))
            continue
        low, middle, high = values.item(0), values.item(len(values) // 2), values.item(-1)
        kind: Kind = "integer" if low > -OPAQUE and high < OPAQUE else "text"
        if column.dimension_type == "time" or _is_timestamp(words, arrays[column.name], codes):
            kind = "time"
        columns[column.name] = ColumnSketch(
            column,
            words,
            position,
            kind,
            widths[column.name],
            filled=int(np.count_nonzero(codes != NULL)),
            distinct=len(values),
            low=low,
            middle=middle,
            high=high,
            probes=spread(values, budget.probes),
            rows=codes,
        )
    whole = sample.complete and count <= budget.rows
    return TableSketch(
        table, readings, sample.row_count, count, sample.complete, whole, columns, blanks
    )


def _is_timestamp(name: Name, array: pa.Array, codes: Codes) -> bool:
    """One that is stored as a text, or as the seconds or a finer unit since 1970."""
    if name.mark or name.role:
        return False
    at = int((codes != NULL).argmax())
    if (code := codes.item(at)) >= OPAQUE:
        return array.type == pa.string() and bool(DAY_AND_HOUR.match(array[at].as_buffer()))
    named = not role_words.MOMENTS.isdisjoint(name.stem)
    return named and any(code // 1000**finer in EPOCH_SECONDS for finer in range(4))


def _blank(column: Column, words: Name, position: int) -> ColumnSketch:
    kind: Kind = "integer" if column.dimension_type == "number" else "text"
    return ColumnSketch(column, words, position, kind, 0, 0, 0, 0, 0, 0, NO_CODES, NO_CODES)


def trim(sketch: TableSketch, budget: Budget) -> None:
    for column in sketch.columns.values():
        column.rows = spread(column.rows, budget.rows).copy()  # or it would pin the sample
    room = budget.key_values
    for key in sketch.keys:  # the likeliest parent first
        kept = spread(key.values, max(budget.probes, room * 3 // 4))
        key.whole &= len(kept) == len(key.values)
        key.values = kept
        room -= len(kept)


def _width(array: pa.Array) -> float:
    if array.type not in TEXT_TYPES:
        return 8
    return float((array.nbytes - 4 * len(array)) / max(1, len(array) - array.null_count))
