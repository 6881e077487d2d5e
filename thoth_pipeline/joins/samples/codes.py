"""Values as 64-bit codes, so that any two columns compare with the same few array operations.

An integer is its own code, however it is stored: `7`, `7.0` and `'007'` are one value. Other text
is hashed to a code above `OPAQUE`. Codes stay in memory, because a hash of a guessable value
gives the value away.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from thoth_pipeline.profiling.countable_types import byte_offsets

Codes = NDArray[np.int64]

NULL = -(1 << 63)
OPAQUE = 1 << 62
INTEGER_DIGITS = 18
TEXT_TYPES = pa.string(), pa.binary()
HASHED_BYTES = 160
FIRST_ROWS = 16

_MIX = np.uint64(0x9E3779B97F4A7C15)
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)


def encode(columns: Sequence[pa.Array]) -> list[Codes | None]:
    """Columns of one length. None for one that cannot be a key, such as fractions."""
    texts = [at for at, column in enumerate(columns) if column.type in TEXT_TYPES]
    encoded = [None if at in texts else _numbers(column) for at, column in enumerate(columns)]
    if texts:  # together, since on a small table the calls cost more than the rows
        # Bytes pass for text, since only ASCII functions will read them.
        joined = pa.concat_arrays([columns[at].view(TEXT_TYPES[0]) for at in texts])
        for at, codes in zip(texts, _texts(joined).reshape(len(texts), -1), strict=True):
            encoded[at] = codes
    return encoded


def combine(columns: Sequence[Codes]) -> Codes:
    """One code for each row of several columns; NULL where any of them is."""
    if len(columns) == 1:
        return columns[0]
    mixed = np.zeros(len(columns[0]), np.uint64)
    for codes in columns:
        mixed = _scrambled(mixed + _scrambled(codes.view(np.uint64)) + _MIX)
    return np.where(np.any([codes == NULL for codes in columns], axis=0), NULL, _opaque(mixed))


def distinct(codes: Codes) -> Codes:
    """Sorted, without NULL."""
    ordered = np.sort(codes)
    fresh = ordered != NULL
    fresh[1:] &= ordered[1:] != ordered[:-1]
    return ordered.compress(fresh)


def among(codes: Codes, ordered: Codes) -> NDArray[np.bool_]:
    """For each code, whether the sorted array holds it."""
    if not len(ordered):
        return np.zeros(len(codes), bool)
    found: NDArray[np.bool_] = ordered.take(ordered.searchsorted(codes), mode="clip") == codes
    return found


def spread(codes: Codes, count: int) -> Codes:
    """At most `count` of them, evenly spaced, with the first and the last."""
    if len(codes) <= count:
        return codes
    return codes.take(_evenly(len(codes), count))


@lru_cache(maxsize=256)
def _evenly(length: int, count: int) -> Codes:
    return np.arange(count) * (length - 1) // (count - 1)


def _numbers(column: pa.Array) -> Codes | None:
    kind = column.type
    if pa.types.is_int64(kind):
        codes: Codes = (column.fill_null(NULL) if column.null_count else column).to_numpy()
        return codes
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        # "Not a time" has the bits of NULL.
        return np.asarray(column).astype("M8[us]").view(np.int64)
    if pa.types.is_boolean(kind):
        return None
    for whole in (pa.int64(), pa.uint64()):  # a 64-bit hash may lie above 2^63, and keeps its bits
        with suppress(pa.ArrowException):
            column[:FIRST_ROWS].cast(whole)  # Arrow goes on to the end after a fraction
            return _numbers(column.cast(whole).view(pa.int64()))
    return None


def _texts(array: pa.StringArray) -> Codes:
    array = pc.ascii_rtrim(array.fill_null("") if array.null_count else array, " ")  # CHAR(n) pads
    edges = byte_offsets(array).astype(np.int64)
    starts, lengths = edges[:-1], edges[1:] - edges[:-1]
    content = b"".join([array.buffers()[2] or b"", bytes(8)])
    codes = _opaque(_hashes(content, starts, lengths))
    firsts = np.frombuffer(content, np.uint8)[starts]
    if ((firsts >= ord("-")) & (firsts <= ord("9")) & (lengths <= INTEGER_DIGITS + 1)).any():
        unsigned = pc.ascii_ltrim(array, "-") if (firsts == ord("-")).any() else array
        digits = np.diff(byte_offsets(unsigned))
        whole = pc.ascii_is_decimal(unsigned).to_numpy(zero_copy_only=False)
        whole &= (digits <= INTEGER_DIGITS) & (lengths - digits <= 1)
        if whole.any():
            codes[whole] = array.filter(whole).cast(pa.int64())
    codes[lengths == 0] = NULL  # what a CSV load leaves for a missing reference
    return codes


def _hashes(padded: bytes, starts: Codes, lengths: Codes) -> NDArray[np.uint64]:
    """Eight bytes of every text at a time."""
    eights = np.ndarray(len(padded) - 7, "<u8", padded, strides=1)
    hashes = lengths.astype(np.uint64)
    shortest, longest = lengths.min(initial=HASHED_BYTES), lengths.max(initial=0)
    for done in range(0, min(longest, HASHED_BYTES), 8):
        longer = slice(None) if shortest > done else np.flatnonzero(lengths > done)
        piece = eights[starts[longer] + done] & _FIRST_BYTES[np.minimum(lengths[longer] - done, 8)]
        hashes[longer] = _scrambled(hashes[longer] * _MIX ^ piece)
    return hashes


def _scrambled(bits: NDArray[np.uint64]) -> NDArray[np.uint64]:
    bits = (bits ^ bits >> np.uint64(32)) * _MIX
    return (bits ^ bits >> np.uint64(29)) * _MIX


def _opaque(hashes: NDArray[np.uint64]) -> Codes:
    return (hashes >> np.uint64(2)).view(np.int64) | OPAQUE
