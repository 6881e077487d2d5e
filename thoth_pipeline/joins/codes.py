"""Values as 64-bit codes, so that any two columns compare with the same few array operations.

An integer is its own code, however it is stored: `7`, `7.0` and `'007'` are one value. Other text
is hashed to a code above `OPAQUE`. Codes stay in memory, because a hash of a guessable value
gives the value away.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Codes = NDArray[np.int64]

NULL = -(1 << 63)
OPAQUE = 1 << 62
MAX_DIGITS = 18
HASHED_BYTES = 160

_MIX = np.uint64(0x9E3779B97F4A7C15)
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)


def encode(columns: Sequence[pa.ChunkedArray]) -> list[Codes | None]:
    """Columns of one length. None for one that cannot be a key, such as fractions."""
    texts = [at for at, column in enumerate(columns) if is_text(column.type)]
    encoded = [None if at in texts else _numbers(column) for at, column in enumerate(columns)]
    if texts:  # together, since on a small table the calls cost more than the rows
        chunks = [c.cast(pa.large_binary()) for at in texts for c in columns[at].chunks]
        # Bytes pass for text, since only ASCII functions will read them.
        joined = (
            pa.chunked_array(chunks, pa.large_binary()).combine_chunks().view(pa.large_string())
        )
        for at, codes in zip(texts, np.split(_texts(joined), len(texts)), strict=True):
            encoded[at] = codes
    return encoded


def is_text(kind: pa.DataType) -> bool:
    return kind in (pa.string(), pa.binary())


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
    return ordered[fresh]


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
    return codes[np.arange(count) * (len(codes) - 1) // (count - 1)]


def _numbers(column: pa.ChunkedArray) -> Codes | None:
    kind = column.type
    try:
        if pa.types.is_date(kind):
            column = column.cast(pa.timestamp("us"))
        elif pa.types.is_timestamp(kind):
            column = column.cast(pa.timestamp("us", kind.tz))
        elif pa.types.is_boolean(kind):
            return None
        if kind != pa.int64():
            column = column.cast(pa.int64())
    except pa.ArrowException:
        return None
    codes: Codes = (column.fill_null(NULL) if column.null_count else column).to_numpy()
    return codes


def _texts(array: pa.LargeStringArray) -> Codes:
    array = pc.ascii_rtrim(array.fill_null(""), " ")  # CHAR(n) pads
    _, offsets, data = array.buffers()
    starts = np.frombuffer(offsets, np.int64, len(array) + 1, array.offset * 8)
    lengths = np.diff(starts)
    codes = _opaque(_hashes(data.to_pybytes() if data else b"", starts[:-1], lengths))
    digits = pc.ascii_is_decimal(pc.ascii_ltrim(array, "-")).to_numpy(zero_copy_only=False)
    if (whole := digits & (lengths <= MAX_DIGITS)).any():
        numbers = pc.replace_substring_regex(array.filter(whole), "^-+", "-")
        codes[whole] = numbers.cast(pa.int64()).to_numpy()
    codes[lengths == 0] = NULL  # what a CSV load leaves for a missing reference
    return codes


def _hashes(data: bytes, starts: Codes, lengths: Codes) -> NDArray[np.uint64]:
    """Eight bytes of every text at a time."""
    eights = np.ndarray(len(data) + 1, "<u8", data + bytes(8), strides=1)
    hashes = lengths.astype(np.uint64)
    longer = np.arange(len(starts))
    for done in range(0, HASHED_BYTES, 8):
        longer = longer[lengths[longer] > done]
        if not len(longer):
            break
        piece = eights[starts[longer] + done] & _FIRST_BYTES[np.minimum(lengths[longer] - done, 8)]
        hashes[longer] = _scrambled(hashes[longer] * _MIX ^ piece)
    return hashes


def _scrambled(bits: NDArray[np.uint64]) -> NDArray[np.uint64]:
    bits = (bits ^ bits >> np.uint64(32)) * _MIX
    return (bits ^ bits >> np.uint64(29)) * _MIX


def _opaque(hashes: NDArray[np.uint64]) -> Codes:
    return (hashes >> np.uint64(2)).view(np.int64) | OPAQUE
