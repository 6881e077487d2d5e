"""What counting a column gives, wherever it was counted."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from thoth_pipeline.profiling.countable_types import BINARY, TEXT, as_text, text_lengths

FEW_VALUES = 30
FEW_TEXTS = 120
FEW_REPEATED_TEXTS = 500
TOP_VALUES = 5
TOP_TEXTS = 20
WORTH_SORTING = 2_000


@dataclass
class Tally:
    rows: int
    nulls: int
    distinct: int
    minimum: str | None = None
    maximum: str | None = None
    shortest: int | None = None
    longest: int | None = None
    values: list[str] = field(default_factory=list)
    """Most frequent first, and in their own order among equals."""
    counts: list[int] = field(default_factory=list)


def values_to_list(kind: pa.DataType, filled: int, distinct: int) -> int:
    """All the values of a low-cardinality column, and otherwise the top few."""
    if kind != TEXT:
        return distinct if distinct <= FEW_VALUES else TOP_VALUES
    few = FEW_REPEATED_TEXTS if filled >= 2 * distinct else FEW_TEXTS
    return distinct if distinct <= few else TOP_TEXTS


def count_values(array: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """The distinct values other than null, and how often each occurs."""
    if array.null_count == len(array):
        return array[:0], np.empty(0, np.int64)
    values, counts = (array.drop_null() if array.null_count else array).value_counts().flatten()
    return values, counts.to_numpy()


def notable(values: pa.Array, counts: np.ndarray, limit: int) -> np.ndarray:
    """The positions of the least, the greatest, and then the most frequent of distinct values.

    Ties go by value, so that the order of the rows changes nothing. NaN is the greatest number.
    """
    if len(values) > WORTH_SORTING:
        least, greatest = (pc.index(values, end).as_py() for end in pc.min_max(values).values())
        if pa.types.is_floating(values.type) and pc.any(nans := pc.is_nan(values)).as_py():
            greatest = pc.index(nans, True).as_py()
        return np.array([least, greatest, *_most_frequent(values, counts, limit)])
    by_value = pc.array_sort_indices(values).to_numpy()
    ranked = (-counts[by_value]).argsort(kind="stable")
    return np.asarray(by_value[[0, -1, *ranked[:limit].tolist()]])


def _most_frequent(values: pa.Array, counts: np.ndarray, limit: int) -> np.ndarray:
    """Comparing values is the slow part, so only those with a chance are compared."""
    bar = np.sort(counts)[-min(limit, len(counts))]
    running = np.flatnonzero(counts >= bar)
    contenders = values if len(running) == len(values) else values.take(running)
    table = pa.table({"count": counts[running], "value": contenders})
    top = pc.select_k_unstable(table, limit, [("count", "descending"), ("value", "ascending")])
    return np.asarray(running[top.to_numpy()])


def tally_counted(
    values: pa.Array, counts: np.ndarray, rows: int, nulls: int, distinct: int
) -> Tally:
    """`values` holds at least the most frequent, the extreme, the shortest and the longest."""
    tally = Tally(rows, nulls, distinct)
    if not distinct or (kind := values.type) == BINARY:
        return tally
    shown = notable(values, counts, values_to_list(kind, rows - nulls, distinct))
    tally.minimum, tally.maximum, *tally.values = as_text(values.take(shown))
    tally.counts = counts[shown[2:]].tolist()
    if kind == TEXT:
        lengths = text_lengths(values)
        tally.shortest, tally.longest = int(lengths.min()), int(lengths.max())
    return tally


def tally_together(arrays: Sequence[pa.Array]) -> list[Tally]:
    """Short columns of one type and length, in as many Arrow calls as one of them would take.

    Each holds at least one value, and none holds bytes.
    """
    kind, rows = arrays[0].type, len(arrays[0])
    encoded = pa.concat_arrays(arrays).drop_null().dictionary_encode()
    order = pc.array_sort_indices(encoded.dictionary)
    values = encoded.dictionary.take(order)
    # One number for each pair of a column and a value, which sorts by column and then by value.
    filled = [rows - array.null_count for array in arrays]
    firsts = np.arange(len(arrays) + 1) * len(values)
    cells = firsts[:-1].repeat(filled) + order.to_numpy().argsort()[encoded.indices.to_numpy()]
    pairs, counts = np.unique(cells, return_counts=True)
    owners, places = np.divmod(pairs, len(values))
    edges = pairs.searchsorted(firsts)
    starts, ends, ranked = edges[:-1], edges[1:], np.lexsort((-counts, owners))
    tallies: list[Tally] = []
    shown: list[np.ndarray] = []
    for count, start, end in zip(filled, starts.tolist(), ends.tolist(), strict=True):
        top = ranked[start : start + values_to_list(kind, count, end - start)]
        tallies.append(Tally(rows, rows - count, end - start, counts=counts[top].tolist()))
        shown += [np.array([start, end - 1]), top]
    texts = iter(as_text(values.take(places[np.concatenate(shown)])))
    for tally in tallies:
        tally.minimum, tally.maximum, *tally.values = islice(texts, 2 + len(tally.counts))
    if kind == TEXT:
        lengths = text_lengths(values)[places]
        extremes = (each.reduceat(lengths, starts).tolist() for each in (np.minimum, np.maximum))
        for tally, shortest, longest in zip(tallies, *extremes, strict=True):
            tally.shortest, tally.longest = shortest, longest
    return tallies
