"""A table's sketch as it is stored: without its rows, and without a withheld column's values.

The restored sketch reads the table again if something asks for what was left out. So a rescan is
right whatever the features look at, and cheap as long as they look only at what is stored.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from threading import Lock
from typing import Any, NamedTuple, Self

import numpy as np
from pydantic_core import from_json, to_json

from thoth_pipeline.joins.names.matching import Words
from thoth_pipeline.joins.names.naming import column_names
from thoth_pipeline.joins.samples.codes import OPAQUE, Codes
from thoth_pipeline.joins.samples.keys import key_sketch
from thoth_pipeline.joins.samples.sketch import (
    NO_CODES,
    Budget,
    ColumnSketch,
    KeySketch,
    Kind,
    TableSketch,
    sketch_table,
    trim,
)
from thoth_pipeline.model.profile import ColumnProfile
from thoth_pipeline.model.structure import Table
from thoth_pipeline.profiling.sample import Sample
from thoth_pipeline.warehouse.base import WarehouseError

Reader = Callable[[Table, list[str]], Sample]
FROM_ROWS = ("low", "middle", "high", "probes", "rows")


class Looks(NamedTuple):
    """All that tells whether a column could hold the values of a withheld one."""

    withheld_as: str
    """Empty if its values may be shown."""
    shortest: int
    longest: int


UNKNOWN = Looks("unknown", 0, 1 << 31)


class Packed(NamedTuple):
    outline: bytes
    """A `_StoredTable` as JSON."""
    codes: bytes
    """Each column's probes, then each key's values."""


class _StoredColumn(NamedTuple):
    name: str
    position: int
    kind: Kind
    width: float
    filled: int
    distinct: int
    is_period: bool
    share_of_lowest: float | None
    """Only for part of a key of several columns."""
    withheld: Sequence[Any] | None
    """Its `Looks`, if its values are left out."""
    edges: Sequence[int] | None
    """Its lowest, middle and highest code."""
    code_count: int | None


class _StoredKey(NamedTuple):
    names: Sequence[str]
    whole: bool
    unique: bool | None
    primary: bool
    size: int
    code_count: int | None
    """None if its values are left out."""


class _StoredTable(NamedTuple):
    counts: tuple[int, int, bool, bool]
    columns: list[_StoredColumn]
    keys: list[_StoredKey]

    @classmethod
    def parse(cls, outline: bytes) -> Self:
        counts, columns, keys = from_json(outline)
        return cls(counts, [*map(_StoredColumn._make, columns)], [*map(_StoredKey._make, keys)])


def looks_of(columns: Iterable[ColumnProfile]) -> dict[str, Looks]:
    def of(column: ColumnProfile) -> Looks:
        is_unsure = column.free_text or column.doubtful or bool(column.personal_fields)
        kind = column.personal or ("unsure" if is_unsure else "")
        return Looks(kind, column.min_text_length or 0, column.max_text_length or UNKNOWN.longest)

    return {column.column: of(column) for column in columns}


class Outline(TableSketch):
    """Of a table that has not changed."""

    withheld: dict[ColumnSketch, Looks]
    was_unique: dict[KeySketch, bool | None]
    is_read = False
    read: Reader
    budget: Budget
    lock: Lock

    def fill(self) -> None:
        """Read the sample again, for what the outline leaves out."""
        with self.lock:
            if self.is_read:
                return
            sample = self.read(self.table, list(self.columns))
            fresh = sketch_table(self.table, self.readings, sample, self.budget)
            if not fresh.columns.keys() >= self.columns.keys():
                raise WarehouseError("The table has changed during the scan.")
            sides = (tuple(fresh.columns[name] for name in key.names) for key in self.keys)
            fresh.keys = [key_sketch(fresh, columns) for columns in sides]
            trim(fresh, self.budget)
            for name, column in self.columns.items():
                for field in FROM_ROWS:
                    setattr(column, field, getattr(fresh.columns[name], field))
            for key, found in zip(self.keys, fresh.keys, strict=True):
                key.values = found.values
            self.is_read = True


class _Column(ColumnSketch):
    __slots__ = ("lowest", "outline", "period")
    outline: Outline
    period: bool
    lowest: float | None

    @property
    def share_of_lowest(self) -> float:
        return super().share_of_lowest if self.lowest is None else self.lowest

    @property
    def is_period(self) -> bool:
        return self.period

    def __getattr__(self, name: str) -> Any:
        if name in FROM_ROWS:
            self.outline.fill()
        return object.__getattribute__(self, name)


class _Key(KeySketch):
    __slots__ = ("stored_size",)
    table: Outline
    stored_size: int

    @property
    def size(self) -> int:
        return self.stored_size

    def __getattr__(self, name: str) -> Any:
        if name == "values":
            self.table.fill()
        return object.__getattribute__(self, name)


def pack(sketch: TableSketch) -> Packed:
    """With the values of every column. Before it is stored, it goes through `withhold`."""
    # The values of a key of several columns would be rows.
    singles = [key for key in sketch.keys if len(key.columns) == 1]
    parts = {column for key in sketch.keys if key not in singles for column in key.columns}
    columns = [
        _StoredColumn(
            *(c.name, c.position, c.kind, c.width, c.filled, c.distinct, c.is_period),
            share_of_lowest=c.share_of_lowest if c.filled and c in parts else None,
            withheld=None,
            edges=(c.low, c.middle, c.high),
            code_count=len(c.probes),
        )
        for c in sketch.all_columns
    ]
    keys = [
        _StoredKey(
            k.names, k.whole, k.unique, k.primary, k.size, len(k.values) if k in singles else None
        )
        for k in sketch.keys
    ]
    counts = sketch.row_count, sketch.sampled, sketch.complete, sketch.whole
    codes = [NO_CODES, *(c.probes for c in sketch.all_columns), *(k.values for k in singles)]
    return Packed(to_json(_StoredTable(counts, columns, keys)), np.concatenate(codes).tobytes())


def withhold(packed: Packed, looks: Mapping[str, Looks]) -> Packed:
    """A column that `looks` does not vouch for keeps only its counts."""
    stored = _StoredTable.parse(packed.outline)
    filled = ((c.name, looks.get(c.name, UNKNOWN)) for c in stored.columns if c.code_count)
    if not (hidden := {name: each for name, each in filled if each.withheld_as}):
        return packed
    codes, kept = _Cursor(packed.codes), [NO_CODES]
    for at, column in enumerate(stored.columns):
        probes = codes.take(column.code_count)
        if column.name in hidden:
            # That all its values are text tells nothing, and spares most comparisons.
            is_hashed = column.kind == "text" and column.edges and column.edges[0] >= OPAQUE
            edges = (OPAQUE,) * 3 if is_hashed else None
            stored.columns[at] = column._replace(
                withheld=hidden[column.name], edges=edges, code_count=None
            )
        else:
            kept.append(probes)
    for at, key in enumerate(stored.keys):
        values = codes.take(key.code_count)
        if key.names[0] in hidden:
            stored.keys[at] = key._replace(code_count=None)
        else:
            kept.append(values)
    return Packed(to_json(stored), np.concatenate(kept).tobytes())


def withheld_numbers(packed: Packed) -> list[str]:
    """The withheld columns whose codes were their values, and not hashes."""
    if b"],null,null]" not in packed.outline:  # looks, then no edges and no codes: most have none
        return []
    columns = _StoredTable.parse(packed.outline).columns
    return [column.name for column in columns if column.withheld and not column.edges]


def with_settled_keys(packed: Packed, sketch: Outline) -> Packed:
    """With what this scan has found out about whether its keys are unique."""
    if all(key.unique == unique for key, unique in sketch.was_unique.items()):
        return packed
    stored = _StoredTable.parse(packed.outline)
    unique = {key.names: key.unique for key in sketch.keys}
    keys = [key._replace(unique=unique[*key.names,]) for key in stored.keys]
    return packed._replace(outline=to_json(stored._replace(keys=keys)))


def unpack(
    table: Table,
    readings: tuple[Words, ...],
    packed: Packed,
    read: Reader,
    budget: Budget,
) -> Outline:
    stored, codes = _StoredTable.parse(packed.outline), _Cursor(packed.codes)
    sketch = Outline(table, readings, *stored.counts, {}, [])
    sketch.withheld, sketch.read, sketch.budget, sketch.lock = {}, read, budget, Lock()
    words, named = column_names([column.name for column in table.columns]), {}
    for c in stored.columns:
        at, (low, middle, high) = c.position, c.edges or (0, 0, 0)
        facts = table.columns[at], words[at], at, c.kind, c.width, c.filled, c.distinct
        column = _Column(*facts, low, middle, high, codes.take(c.code_count), NO_CODES)
        column.outline, column.period, column.lowest = sketch, c.is_period, c.share_of_lowest
        named[c.name] = column
        if not c.filled:
            sketch.blanks.append(column)
            continue
        sketch.columns[c.name] = column
        del column.rows
        if c.withheld:
            sketch.withheld[column] = Looks(*c.withheld)
            del column.probes
        if not c.edges:
            del column.low, column.middle, column.high
    for k in stored.keys:
        columns = tuple(named[name] for name in k.names)
        key = _Key(sketch, columns, codes.take(k.code_count), k.whole, k.unique, k.primary)
        key.stored_size = k.size
        if k.code_count is None and sketch.sampled:
            del key.values
        sketch.keys.append(key)
    sketch.was_unique = {key: key.unique for key in sketch.keys}
    return sketch


def earlier_values(packed: Packed) -> dict[str, tuple[int, Codes]]:
    """For a table that has changed: how many values each column had, and those that are stored."""
    columns, codes = _StoredTable.parse(packed.outline).columns, _Cursor(packed.codes)
    return {column.name: (column.distinct, codes.take(column.code_count)) for column in columns}


class _Cursor:
    def __init__(self, packed: bytes) -> None:
        self._codes, self._at = np.frombuffer(packed, np.int64), 0

    def take(self, count: int | None) -> Codes:
        start, self._at = self._at, self._at + (count or 0)
        return self._codes[start : self._at]
