"""Exact counting of a stream of rows, in bounded memory.

Each batch is boiled down to values and their counts. What outgrows memory is split by hash into
a file that has no name, so that nothing remains of it however the process ends.
"""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from tempfile import TemporaryFile
from threading import Lock
from typing import IO, TYPE_CHECKING

import numpy as np
import pyarrow as pa

from thoth_pipeline.profile.tally import (
    FEW_REPEATED_TEXTS,
    TOP_TEXTS,
    Tally,
    count_values,
    notable,
    tally_counted,
)
from thoth_pipeline.profile.values import INTEGER, TEXT, text_lengths, unify

if TYPE_CHECKING:
    import duckdb

MEMORY_BYTES = 64 << 20
"""For the counts of one table. Merging them takes a few times as much, briefly."""
MERGE_BYTES = 16 << 20
"""More than this is merged faster bucket by bucket, each of which fits the processor's cache."""
OBJECT_BYTES = 1000
BUCKETS = 64
TELLING_ROWS = 10_000

Counted = tuple[pa.Array, np.ndarray]
"""Values, and how often each occurred."""


def count_stream(batches: Iterable[Sequence[pa.Array]], width: int) -> list[Tally | None]:
    """A tally per column, or None where its type changed so that equal values may not meet."""
    with TemporaryFile() as file, ThreadPoolExecutor(2) as pool:
        spill = _Spill(file)
        counters = [_Counter(spill) for _ in range(width)]
        counting = pool.submit(_add, [], [])
        for arrays in batches:  # the next one is read while the last is counted
            counting.result()
            counting = pool.submit(_add, counters, arrays)
        counting.result()
        return list(pool.map(_Counter.tally, counters))


def _add(counters: list["_Counter"], arrays: Sequence[pa.Array]) -> None:
    for counter, array in zip(counters, arrays, strict=True):
        counter.add(array)
    while sum(counter.size for counter in counters) > MEMORY_BYTES:
        max(counters, key=lambda counter: counter.size).shrink()


class _Spill:
    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._lock = file, Lock()

    def write(self, batch: pa.RecordBatch) -> tuple[int, int]:
        """Where it starts, and its length."""
        content = batch.serialize()
        with self._lock:
            return self._file.seek(0, os.SEEK_END), self._file.write(content)

    def read(self, start: int, length: int, schema: pa.Schema) -> pa.RecordBatch:
        with self._lock:
            self._file.seek(start)
            return pa.ipc.read_record_batch(self._file.read(length), schema)


class _Counter:
    def __init__(self, spill: _Spill) -> None:
        self.size = self._rows = self._nulls = 0
        self._kinds: set[pa.DataType] = set()
        self._repeats = True
        """Whether a batch repeats values enough to be worth counting by itself."""
        self._held: list[Counted] = []
        self._spill = spill
        self._spilled: dict[int, list[tuple[int, int, pa.Schema]]] = defaultdict(list)
        """By bucket, where each of its parts starts in the file, and its length."""

    def add(self, array: pa.Array) -> None:
        self._rows += len(array)
        self._nulls += array.null_count
        if not (filled := len(array) - array.null_count):
            return
        self._kinds.add(array.type)
        if self._repeats:
            values, counts = count_values(array)
            self._repeats = filled < TELLING_ROWS or len(values) < 0.8 * filled
        else:
            values, counts = array.drop_null(), np.ones(filled, np.int64)
        self._hold((values, counts))

    def shrink(self) -> None:
        """Merge what is held, and spill it if that does not halve it."""
        parts, before = self._held, self.size
        self._held, self.size = [], 0
        may_halve = not self._spilled and (self._repeats or self._kinds == {INTEGER})
        counted = _merge(parts) if may_halve else _concatenate(parts)
        if self._spilled or _size(counted) > before / 2:
            self._write(*counted)
        else:
            self._hold(counted)

    def tally(self) -> Tally | None:
        if not self._kinds:
            return Tally(self._rows, self._nulls, 0)
        if len(self._kinds) > 1 and (self._spilled or TEXT in self._kinds):
            return None
        if self.size > MERGE_BYTES and len(self._kinds) == 1:
            self.shrink()
        if not self._spilled:
            values, counts = _merge(self._held)
            return tally_counted(values, counts, self._rows, self._nulls, len(values))
        if self._held:
            self.shrink()
        distinct, kept = 0, []
        for bucket in self._spilled:
            values, counts = _merge(list(self._read(bucket)))
            distinct += len(values)
            kept.append(_representatives(values, counts))
        return tally_counted(*_concatenate(kept), self._rows, self._nulls, distinct)

    def _hold(self, counted: Counted) -> None:
        self._held.append(counted)
        self.size += _size(counted)

    def _write(self, values: pa.Array, counts: np.ndarray) -> None:
        buckets = _buckets(values)
        batch = pa.record_batch({"value": values, "count": counts})
        schema = batch.schema
        ends = np.bincount(buckets, minlength=BUCKETS).cumsum()
        for bucket, positions in enumerate(np.split(buckets.argsort(kind="stable"), ends[:-1])):
            if len(positions):
                self._spilled[bucket].append((*self._spill.write(batch.take(positions)), schema))

    def _read(self, bucket: int) -> Iterator[Counted]:
        for part in self._spilled[bucket]:
            values, counts = self._spill.read(*part).columns
            yield values, counts.to_numpy()


def _size(counted: Counted) -> int:
    return OBJECT_BYTES + int(counted[0].get_total_buffer_size() + counted[1].nbytes)


def _concatenate(parts: list[Counted]) -> Counted:
    values, counts = zip(*parts, strict=True)
    return unify(values), np.concatenate(counts)


def _merge(parts: list[Counted]) -> Counted:
    values, counts = _concatenate(parts)
    if values.type == INTEGER:
        numbers = values.to_numpy()
        lowest = int(numbers.min())
        if int(numbers.max()) - lowest < 4 * len(
            numbers
        ):  # as keys are, and then no hash is needed
            sums = np.bincount(numbers - lowest, weights=counts)
            present = np.flatnonzero(sums)
            return pa.array(present + lowest), sums[present].astype(np.int64)
    encoded = values.dictionary_encode()
    return encoded.dictionary, np.bincount(encoded.indices, weights=counts).astype(np.int64)


@cache
def _hasher() -> "duckdb.DuckDBPyConnection":
    import duckdb  # for the hash function that Arrow lacks; most scans never spill

    return duckdb.connect(config={"threads": 1})


def _buckets(values: pa.Array) -> np.ndarray:
    hashable = values.cast(TEXT) if pa.types.is_decimal256(values.type) else values
    with _hasher().cursor() as db:
        hashed = db.from_arrow(pa.table({"v": hashable})).project(f"(hash(v) % {BUCKETS})::uint8 b")
        return np.asarray(hashed.fetchnumpy()["b"])


def _representatives(values: pa.Array, counts: np.ndarray) -> Counted:
    """Those of a bucket that may show in the tally of the whole."""
    limit = FEW_REPEATED_TEXTS if len(values) <= FEW_REPEATED_TEXTS else TOP_TEXTS
    positions = notable(values, counts, limit).tolist()
    if values.type == TEXT:
        lengths = text_lengths(values)
        positions += [int(lengths.argmin()), int(lengths.argmax())]
    kept = sorted(set(positions))
    return values.take(kept), counts[kept]
