"""Exact counting of a stream of rows, in bounded memory.

Each batch is boiled down to values and their counts. What outgrows memory is split by hash into
a file that has no name, so that nothing remains of it however the process ends.
"""

import os
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from tempfile import TemporaryFile
from threading import Lock
from typing import IO, TYPE_CHECKING

import numpy as np
import pyarrow as pa

from thoth_pipeline.profiling.countable_types import INTEGER, TEXT, text_lengths, unify
from thoth_pipeline.profiling.tally import (
    FEW_REPEATED_TEXTS,
    TOP_TEXTS,
    Tally,
    count_values,
    notable,
    tally_counted,
)

if TYPE_CHECKING:
    import duckdb

MEMORY_BYTES = 32 << 20
"""For the counts of one table."""
MERGE_BYTES = 6 << 20
"""For those of one column. Merging them takes a few times as much, briefly."""
MAX_THREADS = 4
OBJECT_BYTES = 1000
BUCKET_BITS = 7
MAX_SPLITS = 3
"""A bucket that is still too large is split again, by other bits of the hash."""
INTEGER_DIGITS = 18
GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)
TELLING_ROWS = 10_000

Counted = tuple[pa.Array, np.ndarray]
"""Values, and how often each occurred."""
_Part = tuple[int, int, pa.Schema]
"""Where spilled counts start in the file, their length, and their types."""


def count_stream(batches: Iterable[Sequence[pa.Array]], width: int) -> list[Tally | None]:
    """A tally per column, or None where its type changed so that equal values may not meet."""
    with TemporaryFile() as file:
        spill, pool = _Spill(file), _counting_threads(os.getpid())
        counters = [_Counter(spill) for _ in range(width)]
        counting = pool.submit(_add, [], [])
        try:
            for arrays in batches:  # the next one is read while the last is counted
                counting.result()
                counting = pool.submit(_add, counters, arrays)
        finally:
            counting.result()
        largest_first = sorted(counters, key=lambda counter: -counter.bag.spilled)
        tallies = dict(zip(largest_first, pool.map(_Counter.tally, largest_first), strict=True))
        return [tallies[counter] for counter in counters]


@cache
def _counting_threads(process: int) -> ThreadPoolExecutor:
    """Shared by all tables, since each thread keeps the memory of its largest merge."""
    return ThreadPoolExecutor(min(MAX_THREADS, os.cpu_count() or 1))


def _add(counters: list["_Counter"], arrays: Sequence[pa.Array]) -> None:
    for counter, array in zip(counters, arrays, strict=True):
        counter.add(array)
    while sum(counter.bag.size for counter in counters) > MEMORY_BYTES:
        max((counter.bag for counter in counters), key=lambda bag: bag.size).shrink()


class _Spill:
    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._lock = file, Lock()

    def write(self, batch: pa.RecordBatch, schema: pa.Schema) -> _Part:
        content = batch.serialize()
        with self._lock:
            return self._file.seek(0, os.SEEK_END), self._file.write(content), schema

    def read(self, start: int, length: int, schema: pa.Schema) -> Counted:
        with self._lock:
            self._file.seek(start)
            content = self._file.read(length)
        values, counts = pa.ipc.read_record_batch(content, schema).columns
        return values, counts.to_numpy()


class _Bag:
    """Values with their counts. One value may be in it many times, until it is merged."""

    def __init__(self, spill: _Spill, splits: int = 0) -> None:
        self.size = self.spilled = 0
        self.buckets: dict[int, list[_Part]] = defaultdict(list)
        self._held: list[Counted] = []
        self._spill, self._splits = spill, splits

    def add(self, counted: Counted) -> None:
        self._held.append(counted)
        self.size += _size(counted)
        # A bucket gets more room, since most are merged once and then done with.
        if self.size > MERGE_BYTES * (3 if self._splits else 1) and self._splits < MAX_SPLITS:
            self.shrink()

    def shrink(self) -> None:
        """Merge what is held, and spill it if that does not halve it."""
        before, counted = self.size, self._take()
        if not self.buckets and _size(counted := _merge(*counted)) <= before / 2:
            self._held, self.size = [counted], _size(counted)
        else:
            self._write(*counted)

    def merged(self) -> Iterator[Counted]:
        """In portions that have no value in common."""
        if not self.buckets:
            yield _merge(*self._take())
            return
        if self._held:
            self.shrink()
        for parts in self.buckets.values():
            bucket = _Bag(self._spill, self._splits + 1)
            for part in parts:
                bucket.add(self._spill.read(*part))
            yield from bucket.merged()

    def _take(self) -> Counted:
        held, self._held, self.size = self._held, [], 0
        return _concatenate(held)

    def _write(self, values: pa.Array, counts: np.ndarray) -> None:
        self.spilled += _size((values, counts))
        buckets = _buckets(values, self._splits)
        order = buckets.argsort(kind="stable")
        batch = pa.record_batch({"value": values.take(order), "count": _narrow(counts)[order]})
        start, schema = 0, batch.schema
        for bucket, length in enumerate(np.bincount(buckets).tolist()):
            if length:
                self.buckets[bucket].append(self._spill.write(batch.slice(start, length), schema))
                start += length


class _Counter:
    """Of one column."""

    def __init__(self, spill: _Spill) -> None:
        self.bag = _Bag(spill)
        self._rows = self._nulls = 0
        self._kinds: set[pa.DataType] = set()
        self._repeats = True
        """Whether a batch repeats values enough to be worth counting by itself."""

    def add(self, array: pa.Array) -> None:
        self._rows += len(array)
        self._nulls += array.null_count
        if not (filled := len(array) - array.null_count):
            return
        self._kinds.add(array.type)
        values, counts = array.drop_null(), np.ones(filled, np.uint8)
        if self._repeats:
            values, counts = _count_numbers(values) or count_values(values)
            self._repeats = filled < TELLING_ROWS or len(values) < 0.8 * filled
        self.bag.add((values, _narrow(counts)))

    def tally(self) -> Tally | None:
        if not self._kinds:
            return Tally(self._rows, self._nulls, 0)
        if len(self._kinds) > 1 and (self.bag.buckets or TEXT in self._kinds):
            return None
        distinct, kept = 0, []
        for values, counts in self.bag.merged():
            distinct += len(values)
            kept.append(_representatives(values, counts))
        return tally_counted(*_concatenate(kept), self._rows, self._nulls, distinct)


def _narrow(counts: np.ndarray) -> np.ndarray:
    return counts.astype(np.min_scalar_type(counts.max()), copy=False)


def _size(counted: Counted) -> int:
    return OBJECT_BYTES + int(counted[0].get_total_buffer_size() + counted[1].nbytes)


def _concatenate(parts: list[Counted]) -> Counted:
    values, counts = zip(*parts, strict=True)
    return unify(values), np.concatenate(counts)


def _merge(values: pa.Array, counts: np.ndarray) -> Counted:
    if counted := _count_numbers(values, counts):
        return counted
    encoded = values.dictionary_encode()
    return encoded.dictionary, np.bincount(encoded.indices, weights=counts).astype(np.int64)


def _as_integers(values: pa.Array) -> np.ndarray | None:
    """For integers, dates and most decimals: numbers that are equal where the values are."""
    kind = values.type
    if pa.types.is_decimal128(kind) and kind.precision <= INTEGER_DIGITS:
        halves = np.frombuffer(values.buffers()[1], np.int64, 2 * len(values), 16 * values.offset)
        return halves[sys.byteorder == "big" :: 2]
    if kind in (INTEGER, pa.date32()):
        return np.asarray(values.view(INTEGER if kind == INTEGER else pa.int32()).to_numpy())
    return None


def _count_numbers(values: pa.Array, counts: np.ndarray | None = None) -> Counted | None:
    """Without a hash table, which is several times slower. None for other values."""
    if (numbers := _as_integers(values)) is None:
        return None
    lowest = int(numbers.min())
    span = int(numbers.max()) - lowest
    if span < 4 * len(numbers):
        sums = np.bincount(numbers - lowest, weights=counts)
        present = np.flatnonzero(sums)
        sums = sums[present]
    else:
        weights = np.ones(len(numbers), np.uint8) if counts is None else counts
        bits = int(weights.max()).bit_length()
        if span.bit_length() + bits > 63:
            return None
        # With its count in its last bits, each number takes it along through the sort.
        packed = np.sort((numbers.astype(np.int64) - lowest) << bits | weights.astype(np.int64))
        ordered = packed >> bits
        firsts = np.flatnonzero(np.diff(ordered, prepend=-1))
        present, sums = ordered[firsts], np.add.reduceat(packed & (1 << bits) - 1, firsts)
    found, kind = pa.array((present + lowest).astype(numbers.dtype)), values.type
    stored = pa.decimal64(kind.precision, kind.scale) if pa.types.is_decimal(kind) else kind
    return found.view(stored).cast(kind), sums.astype(np.int64)


@cache
def _hasher() -> "duckdb.DuckDBPyConnection":
    import duckdb  # for the hash function that Arrow lacks; most scans never spill

    return duckdb.connect(config={"threads": 1})


def _buckets(values: pa.Array, splits: int) -> np.ndarray:
    if (numbers := _as_integers(values)) is not None:
        mixed = numbers.astype(np.uint64) * GOLDEN_RATIO  # whose first bits depend on all others
        return (mixed << BUCKET_BITS * splits >> 64 - BUCKET_BITS).astype(np.uint8)
    hashable = values.cast(TEXT) if pa.types.is_decimal256(values.type) else values
    with _hasher().cursor() as db:
        bits = f"(hash(v) >> {BUCKET_BITS * splits}) & {(1 << BUCKET_BITS) - 1}"
        hashed = db.from_arrow(pa.table({"v": hashable})).project(f"({bits})::uint8 b")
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
