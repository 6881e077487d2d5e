"""From a column's tally to the figures that are stored, each with its exactness."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import pyarrow as pa

from thoth_pipeline.model.profile import ColumnProfile, ValueCount
from thoth_pipeline.model.structure import Column, Table
from thoth_pipeline.privacy.verdicts import Overrides, judge, judge_contents, override_of, screen
from thoth_pipeline.profiling.countable_types import BINARY, LONG, TEXT
from thoth_pipeline.profiling.estimate import estimate_distinct
from thoth_pipeline.profiling.sample import WHOLE_CELLS, Sample, spread
from thoth_pipeline.profiling.tally import (
    TOP_VALUES,
    Tally,
    count_values,
    tally_counted,
    tally_together,
)

JUDGED_VALUES = 40
JUDGED_KEYS = 5_000
SHORT_COLUMN = 500
"""Up to so many rows, Arrow's calls cost more than the counting."""


def tally_samples(
    columns: Sequence[Column], sample: Sample
) -> Iterator[tuple[str, tuple[Tally, pa.Array]]]:
    """`tally_sample` by column name, in no particular order."""
    is_short = sample.complete and sample.size <= SHORT_COLUMN
    groups: dict[object, list[Column]] = defaultdict(list)
    for column in columns:
        array = sample.arrays[column.name]
        kind = array.type
        is_plain = kind != BINARY and (kind != TEXT or column.dimension_type != "number")
        is_filled = array.null_count < len(array)
        groups[kind if is_short and is_plain and is_filled else column.name].append(column)
    for group in groups.values():
        arrays = [sample.arrays[column.name] for column in group]
        if len(group) < 3:
            for column, array in zip(group, arrays, strict=True):
                yield column.name, tally_sample(column, array, sample)
            continue
        for column, array, tally in zip(group, arrays, tally_together(arrays), strict=True):
            is_judged = array.type == TEXT and len(tally.values) < tally.distinct
            yield column.name, (tally, array.drop_null().unique() if is_judged else array)


def tally_sample(column: Column, array: pa.Array, sample: Sample) -> tuple[Tally, pa.Array]:
    """With its distinct values. The counts of an incomplete sample are projected to the table."""
    values, counts = count_values(array)
    seen = tally_counted(values, counts, len(array), array.null_count, len(values))
    if array.type == TEXT and column.dimension_type == "number":
        seen.minimum = seen.maximum = None  # as text, 10 comes before 9
    if sample.complete:
        return seen, values
    nulls = round(seen.nulls * sample.row_count / seen.rows)
    distinct = min(estimate_distinct(array, values, counts, sample), sample.row_count - nulls)
    return replace(seen, rows=sample.row_count, nulls=nulls, distinct=distinct), values


def profile_column(
    table: Table,
    column: Column,
    tally: Tally,
    seen: pa.Array,
    overrides: Overrides,
    *,
    exact: bool,
) -> ColumnProfile:
    """`seen` are values from across the column, by which to tell whether it is personal."""
    values, counts = tally.values, tally.counts
    if max(map(len, values), default=0) > LONG:
        counts = [count for value, count in zip(values, counts, strict=True) if len(value) <= LONG]
        values = [value for value in values if len(value) <= LONG]
    is_text = column.dimension_type == "string"
    profile = ColumnProfile(
        table=table.ref,
        column=column.name,
        native_type=column.native_type,
        normalized_type=column.normalized_type,
        row_count=tally.rows,
        null_count=tally.nulls,
        distinct_count=tally.distinct,
        uniqueness_ratio=tally.distinct / tally.rows if tally.rows else None,
        null_rate=tally.nulls / tally.rows if tally.rows else None,
        counts_exactness="exact" if exact else "estimated",
        minimum=_unless_long(tally.minimum),
        maximum=_unless_long(tally.maximum),
        min_text_length=tally.shortest if is_text else None,
        max_text_length=tally.longest if is_text else None,
        sample_values=tuple(values),
        top_values=tuple(map(ValueCount, values[:TOP_VALUES], counts)),
        values_exactness="exact" if exact else "sampled",
        values_complete=exact and len(values) == tally.distinct,
    )
    if override_of(table, column, overrides) is False:
        return profile
    judged = tally.values if len(tally.values) == tally.distinct else tally.values + _spread(seen)
    changes = screen(judge(table, column, judged, overrides), profile)
    return profile.model_copy(update=changes) if changes else profile


def screen_contents(
    table: Table, column: Column, profile: ColumnProfile, sample: Sample, overrides: Overrides
) -> ColumnProfile:
    """For documents, and for the values of a table of keys and values."""

    def texts(each: Column) -> pa.Array:
        is_text = each.name in sample.arrays and sample.arrays[each.name].type == TEXT
        return sample.arrays[each.name].drop_null() if is_text else pa.array([], TEXT)

    def cells(each: Column) -> list[Any]:
        if each.name in sample.whole_cells:
            return sample.whole_cells[each.name]
        return spread(texts(each), WHOLE_CELLS) if profile.free_text else []

    def keys(each: Column) -> list[str]:
        return list(texts(each).unique()[:JUDGED_KEYS].to_pylist())

    if override_of(table, column, overrides) is False:
        return profile
    return judge_contents(table, column, profile, cells, keys)


def withholds(table: Table, column: Column, seen: pa.Array, overrides: Overrides) -> bool:
    return judge(table, column, _spread(count_values(seen)[0]), overrides).withholds


def _spread(values: pa.Array) -> list[str]:
    """Some from all over, since the most frequent may be placeholders such as `n/a`."""
    if values.type != TEXT:
        return []
    return [text for text in spread(values, JUDGED_VALUES) if text is not None]


def _unless_long(text: str | None) -> str | None:
    return text if text is None or len(text) <= LONG else None
