"""What counting a column gives, wherever it was counted."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from thoth_pipeline.profile.values import BINARY, TEXT, as_text, text_lengths

FEW_VALUES = 30
FEW_TEXTS = 120
FEW_REPEATED_TEXTS = 500
TOP_VALUES = 5
TOP_TEXTS = 20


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


def most_frequent(values: pa.Array, counts: np.ndarray, limit: int) -> np.ndarray:
    """Their positions. Ties go by value, so that the order of the rows changes nothing."""
    if len(values) <= 4 * FEW_REPEATED_TEXTS:
        by_value = pc.array_sort_indices(values).to_numpy()
        return np.asarray(by_value[np.argsort(-counts[by_value], kind="stable")[:limit]])
    table = pa.table({"count": counts, "value": values})
    order = [("count", "descending"), ("value", "ascending")]
    return np.asarray(pc.select_k_unstable(table, limit, order))


def tally_counted(
    values: pa.Array, counts: np.ndarray, rows: int, nulls: int, distinct: int
) -> Tally:
    """`values` holds at least the most frequent, the extreme, the shortest and the longest."""
    tally = Tally(rows, nulls, distinct)
    if not distinct or values.type == BINARY:
        return tally
    top = most_frequent(values, counts, values_to_list(values.type, rows - nulls, distinct))
    extremes = pa.array(pc.min_max(values).values(), values.type)
    texts = as_text(pa.concat_arrays([extremes, values.take(top)]))
    tally.minimum, tally.maximum, *tally.values = texts
    tally.counts = counts[top].tolist()
    if values.type == TEXT:
        lengths = text_lengths(values)
        tally.shortest, tally.longest = int(lengths.min()), int(lengths.max())
    return tally
