"""Python rows into Arrow, without losing a digit."""

from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from thoth_pipeline.warehouse.base import Rows

NAMED_TYPES = {"timestamptz": pa.timestamp("us", "UTC")}


def to_batch(result: Rows, rows: Sequence[Sequence[Any]]) -> pa.RecordBatch:
    columns = zip(*rows, strict=True) if rows else [()] * len(result.headers)
    arrays = [_to_array(cells, result.arrow_types.get(at)) for at, cells in enumerate(columns)]
    return pa.RecordBatch.from_arrays(arrays, names=result.headers)


def _to_array(cells: Sequence[Any], type_name: str | None) -> pa.Array:
    try:
        array = pa.array(cells)
        return array.cast(NAMED_TYPES.get(type_name, type_name)) if type_name else array
    except (pa.ArrowException, OverflowError, TypeError):
        # Mixed types, an infinite date or an 80-digit number: text is what keeps them whole.
        return pa.array([None if cell is None else str(cell) for cell in cells], pa.string())
