"""Columns in the few Arrow types that can be counted, compared and shown."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from thoth_pipeline.warehouse import arrow_text

LONG = 256
"""A longer value is replaced by its beginning, a hash and its length, which count the same."""
LENGTH_DIGITS = 10
TEXT, BINARY, INTEGER = pa.string(), pa.binary(), pa.int64()
UNCHANGED = (INTEGER, pa.date32(), pa.bool_(), pa.null())


def comparable(array: pa.Array) -> pa.Array:
    """As int64, double, decimal, a date or time, boolean, text or bytes."""
    kind = array.type
    if kind in (TEXT, BINARY):
        return _digest_long(array)
    if kind in UNCHANGED or pa.types.is_decimal(kind):
        return array
    if pa.types.is_floating(kind):
        floats = pc.add(arrow_text.widened(array).cast(pa.float64()), 0.0)  # -0.0 becomes 0.0
        nans = pc.is_nan(floats)  # which differ in their bits, and are one value to every engine
        return pc.if_else(nans, np.nan, floats) if nans.true_count else floats
    if pa.types.is_timestamp(kind) or pa.types.is_time(kind) or pa.types.is_date(kind):
        return array
    for plainer in (INTEGER, pa.decimal128(20)) if pa.types.is_integer(kind) else (TEXT, BINARY):
        with suppress(pa.ArrowException):
            return comparable(array.cast(plainer))
    return comparable(arrow_text.as_text(array))


def byte_offsets(texts: pa.Array) -> np.ndarray:
    """Where each text starts among the array's bytes, and then where the last one ends."""
    if not len(texts):
        return np.zeros(1, np.int32)
    return np.frombuffer(texts.buffers()[1], np.int32, len(texts) + 1, texts.offset * 4)


def _digest_long(array: pa.Array) -> pa.Array:
    edges = byte_offsets(array)
    if (edges[1:] - edges[:-1]).max(initial=0) <= LONG:
        return array
    cells = [_digest(cell) if cell and len(cell) > LONG else cell for cell in array.to_pylist()]
    return pa.array(cells, array.type)


def _digest(cell: str | bytes) -> str | bytes:
    content = cell.encode() if isinstance(cell, str) else cell
    tail = f"{hashlib.sha256(content).hexdigest()[:32]}{len(cell):0{LENGTH_DIGITS}}"
    return cell[:LONG] + tail if isinstance(cell, str) else cell[:LONG] + tail.encode()


def text_lengths(texts: pa.Array) -> np.ndarray:
    """In characters, as they were before any was digested."""
    lengths: np.ndarray = pc.utf8_length(texts).to_numpy().copy()
    for at in np.flatnonzero(lengths > LONG):
        lengths[at] = int(texts[at].as_py()[-LENGTH_DIGITS:])
    return lengths


def unify(arrays: Sequence[pa.Array]) -> pa.Array:
    """One column from batches whose types may have widened. Text holds what nothing else does."""
    if len(arrays) == 1:
        return arrays[0]
    kinds = {array.type for array in arrays}
    if len(kinds) == 1:
        return pa.concat_arrays(arrays)
    with suppress(pa.ArrowException):
        schemas = [pa.schema({"": kind}) for kind in kinds]
        common = pa.unify_schemas(schemas, promote_options="permissive")[0].type
        return pa.concat_arrays([array.cast(common) for array in arrays])
    texts = pa.concat_arrays(
        [a.cast(BINARY if a.type == BINARY else TEXT).cast(BINARY) for a in arrays]
    )
    return texts if BINARY in kinds else texts.cast(TEXT)


def as_text(values: pa.Array) -> list[str]:
    """As a person would type each value in a query."""
    texts: list[str] = arrow_text.as_text(values).to_pylist()
    return texts
