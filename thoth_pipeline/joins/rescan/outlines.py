"""A table's sketch as it is stored: without its rows, and without a withheld column's values.

The restored sketch reads the table again if something asks for what was left out. So a rescan is
right whatever the features look at, and cheap as long as they look only at what is stored.
"""

from collections.abc import Callable, Iterable, Mapping
from threading import Lock
from typing import Any, NamedTuple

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
    TableSketch,
    sketch_table,
    trim,
)
from thoth_pipeline.model.profile import ColumnProfile
from thoth_pipeline.model.structure import Table
from thoth_pipeline.profiling.sample import Sample
from thoth_pipeline.warehouse.base import WarehouseError

Reader = Callable[[Table, list[str]], Sample]
Packed = tuple[bytes, bytes]
"""An outline as JSON, and its codes."""
FROM_ROWS = ("low", "middle", "high", "probes", "rows")


class Looks(NamedTuple):
    """All that tells whether a column could hold the values of a withheld one."""

    withheld_as: str
    """Empty if its values may be shown."""
    shortest: int
    longest: int


UNKNOWN = Looks("unknown", 0, 1 << 31)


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
        (
            *(c.name, c.position, c.kind, c.width, c.filled, c.distinct, c.is_period),
            c.share_of_lowest if c.filled and c in parts else None,
            *(None, (c.low, c.middle, c.high), len(c.probes)),
        )
        for c in sketch.all_columns
    ]
    keys = [
        (k.names, k.whole, k.unique, k.primary, k.size, len(k.values) if k in singles else None)
        for k in sketch.keys
    ]
    counts = sketch.row_count, sketch.sampled, sketch.complete, sketch.whole
    codes = [NO_CODES, *(c.probes for c in sketch.all_columns), *(k.values for k in singles)]
    return to_json((counts, columns, keys)), np.concatenate(codes).tobytes()


def withhold(packed: Packed, looks: Mapping[str, Looks]) -> Packed:
    """A column that `looks` does not vouch for keeps only its counts."""
    counts, columns, keys = from_json(packed[0])
    filled = ((name, looks.get(name, UNKNOWN)) for name, *_, count in columns if count)
    if not (hidden := {name: each for name, each in filled if each.withheld_as}):
        return packed
    codes, kept = _Cursor(packed[1]), [NO_CODES]
    for column in columns:
        name, _, kind, *_, edges, count = column
        probes = codes.take(count)
        if name in hidden:
            # That all its values are text tells nothing, and spares most comparisons.
            is_hashed = kind == "text" and edges[0] >= OPAQUE
            column[-3:] = hidden[name], (OPAQUE,) * 3 if is_hashed else None, None
        else:
            kept.append(probes)
    for key in keys:
        values = codes.take(key[-1])
        if key[0][0] in hidden:
            key[-1] = None
        else:
            kept.append(values)
    return to_json((counts, columns, keys)), np.concatenate(kept).tobytes()


def withheld_numbers(outline: bytes) -> list[str]:
    """The withheld columns whose codes were their values, and not hashes."""
    columns = from_json(outline)[1] if b"],null,null]" in outline else ()  # most have none
    return [name for name, *_, looks, edges, _ in columns if looks and not edges]


def with_settled_keys(outline: bytes, sketch: Outline) -> bytes:
    """With what this scan has found out about whether its keys are unique."""
    if all(key.unique == unique for key, unique in sketch.was_unique.items()):
        return outline
    counts, columns, keys = from_json(outline)
    unique = {key.names: key.unique for key in sketch.keys}
    keys = [(names, whole, unique[*names,], *rest) for names, whole, _, *rest in keys]
    return to_json((counts, columns, keys))


def unpack(
    table: Table,
    readings: tuple[Words, ...],
    packed: Packed,
    read: Reader,
    budget: Budget,
) -> Outline:
    (rows, sampled, complete, whole), columns, keys = from_json(packed[0])
    codes = _Cursor(packed[1])
    sketch = Outline(table, readings, rows, sampled, complete, whole, {}, [])
    sketch.withheld, sketch.read, sketch.budget, sketch.lock = {}, read, budget, Lock()
    words, named = column_names([column.name for column in table.columns]), {}
    for name, place, kind, width, filled, distinct, period, lowest, looks, edges, count in columns:
        counts = table.columns[place], words[place], place, kind, width, filled, distinct
        low, middle, high = edges or (0, 0, 0)
        probes = codes.take(count)
        named[name] = column = _Column(*counts, low, middle, high, probes, NO_CODES)
        column.outline, column.period, column.lowest = sketch, period, lowest
        if not filled:
            sketch.blanks.append(column)
            continue
        sketch.columns[name] = column
        del column.rows
        if looks:
            sketch.withheld[column] = Looks(*looks)
            del column.probes
        if not edges:
            del column.low, column.middle, column.high
    for names, whole, unique, primary, size, count in keys:
        values = codes.take(count)
        key = _Key(sketch, tuple(named[name] for name in names), values, whole, unique, primary)
        key.stored_size = size
        if count is None and sampled:
            del key.values
        sketch.keys.append(key)
    sketch.was_unique = {key: key.unique for key in sketch.keys}
    return sketch


def earlier_values(packed: Packed) -> dict[str, tuple[int, Codes]]:
    """For a table that has changed: how many values each column had, and those that are stored."""
    codes, (_, columns, _) = _Cursor(packed[1]), from_json(packed[0])
    return {name: (distinct, codes.take(n)) for name, _, _, _, _, distinct, *_, n in columns}


class _Cursor:
    def __init__(self, packed: bytes) -> None:
        self._codes, self._at = np.frombuffer(packed, np.int64), 0

    def take(self, count: int | None) -> Codes:
        start, self._at = self._at, self._at + (count or 0)
        return self._codes[start : self._at]
