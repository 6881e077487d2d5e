"""PostgreSQL's results into Arrow through COPY, with no Python object for any value."""

import re
import select
import time
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from typing import Any

import psycopg
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from psycopg import pq

from thoth_pipeline.warehouse.arrow import arrow_type, in_zone
from thoth_pipeline.warehouse.engines.postgres_types import ARROW_TYPES

_TYPES = psycopg.postgres.types
NUMERIC = _TYPES["numeric"].oid
BY_OID = {_TYPES[name].oid: arrow_type(kind) for name, kind in ARROW_TYPES.items()}
BY_OID[_TYPES["bytea"].oid] = pa.binary()
ANY_NUMERIC = pa.decimal256(76, 0)
"""Stands for a numeric whose scale only its values show."""
POSIX_OFFSET = re.compile(r"(?:<.*>|[A-Za-z]*)([+-]?)(\d\d?)(?::(\d\d))?")
PARSING = pa.csv.ParseOptions(delimiter="\t", quote_char=False, ignore_empty_lines=False)
"""COPY's text format, which costs the server a twelfth less than CSV."""
# No text holds a NUL, so one can stand for a backslash while the other escapes are undone.
ESCAPES = {
    "\\\\": "\0",
    r"\b": "\b",
    r"\f": "\f",
    r"\n": "\n",
    r"\r": "\r",
    r"\t": "\t",
    r"\v": "\v",
}
PADDING = b"\n"
"""Keeps Arrow from taking a first value's U+FEFF for a byte-order mark."""
CHUNK_BYTES = 3 << 20
"""Larger ones leave the processor's cache, and their memory is mapped anew each time."""
STREAMING_BYTES = 1 << 18


def copy_batches(db: psycopg.Connection[Any], sql: str) -> Iterator[pa.RecordBatch]:
    # Describing it alone also proves that it is one whole statement, which cannot leave COPY's ().
    encoding = db.info.encoding
    _check(db.pgconn.prepare(b"", sql.encode(encoding)))
    shape = _check(db.pgconn.describe_prepared(b""))
    names = [(shape.fname(at) or b"").decode(encoding) for at in range(shape.nfields)]
    types = [_arrow_type(shape.ftype(at), shape.fmod(at)) for at in range(shape.nfields)]
    query = sql.rstrip("; \t\r\n")
    for chunk in _chunks(db.pgconn, f"COPY ({query}\n) TO STDOUT".encode(encoding)):
        if encoding != "utf-8":
            chunk = bytearray(chunk.decode(encoding), "utf-8")
        batch = pa.RecordBatch.from_arrays(_parse(chunk, types), names=names)
        yield in_zone(batch, lambda: _arrow_zone(db))


def _arrow_zone(db: psycopg.Connection[Any]) -> str:
    """Arrow knows no POSIX zone such as `UTC+3`, which is three hours behind UTC."""
    if fixed := POSIX_OFFSET.fullmatch(db.info.parameter_status("TimeZone") or ""):
        sign, hours, minutes = fixed.groups("")
        return f"{'+' if sign == '-' else '-'}{hours:0>2}:{minutes:0>2}"
    return str(db.info.timezone).replace("Etc/UTC", "UTC")


def _arrow_type(oid: int, modifier: int) -> pa.DataType:
    if oid != NUMERIC:
        return BY_OID.get(oid, pa.string())
    precision, scale = divmod(modifier - 4, 1 << 16)
    return pa.decimal128(precision, scale) if 0 <= scale <= precision <= 38 else ANY_NUMERIC


def _check(result: pq.abc.PGresult) -> pq.abc.PGresult:
    if result.status == pq.ExecStatus.FATAL_ERROR:
        raise psycopg.errors.error_from_result(result)
    return result


def _chunks(server: pq.abc.PGconn, statement: bytes) -> Iterator[bytearray]:
    """Whole rows, in at least one chunk. Through libpq itself, at a third of psycopg's cost."""
    server.send_query_params(statement, None)
    while server.flush():
        _ready(server, select.POLLOUT)
    _finish(server)
    chunk, next_row = bytearray(PADDING), server.get_copy_data
    largest_read = 0
    while True:
        before = len(chunk)
        size, row = next_row(1)
        while size > 0:
            chunk += row
            size, row = next_row(1)
        if size < 0:
            break
        largest_read = max(largest_read, len(chunk) - before)
        if len(chunk) > CHUNK_BYTES:
            yield chunk
            chunk = bytearray(PADDING)
        elif len(chunk) > STREAMING_BYTES and not _ready(server, select.POLLIN, 0):
            time.sleep(0.001)  # waking for each packet would cost as much as reading it
        _receive(server)
        if largest_read < CHUNK_BYTES / 2:  # or a busy reader's would grow to the socket's, 32 MB
            server.consume_input()  # a second read makes libpq grow its buffer
    _finish(server)
    yield chunk


def _ready(server: pq.abc.PGconn, event: int, timeout: int | None = None) -> bool:
    poll = select.poll()
    poll.register(server.socket, event)
    return bool(poll.poll(timeout))


def _receive(server: pq.abc.PGconn) -> None:
    _ready(server, select.POLLIN)
    server.consume_input()


def _finish(server: pq.abc.PGconn) -> None:
    """Read results until rows begin or the server is idle, then raise the first error."""
    results: list[pq.abc.PGresult] = []
    try:
        while not results or results[-1].status != pq.ExecStatus.COPY_OUT:
            while server.is_busy():
                _receive(server)
            if (result := server.get_result()) is None:
                break
            results.append(result)
    finally:
        for result in results:
            _check(result)


def _parse(chunk: bytearray, types: list[pa.DataType]) -> list[pa.Array]:
    if chunk == PADDING or not types:
        return [pa.array([], pa.null() if kind == ANY_NUMERIC else kind) for kind in types]
    direct = [pa.string() if kind in (ANY_NUMERIC, pa.binary()) else kind for kind in types]
    try:
        arrays = _read_csv(chunk, direct)
    except pa.ArrowInvalid:
        arrays = _read_csv(chunk, [kind if kind == pa.bool_() else pa.string() for kind in types])
    if b"\\" in chunk:
        arrays = [_unescaped(array) if array.type == pa.string() else array for array in arrays]
    return [_convert(array, kind) for array, kind in zip(arrays, types, strict=True)]


def _unescaped(texts: pa.Array) -> pa.Array:
    content = bytes(texts.buffers()[2] or b"")
    for escape, meaning in ESCAPES.items() if b"\\" in content else ():
        if escape.encode() in content:
            texts = pc.replace_substring(texts, escape, meaning)
    return pc.replace_substring(texts, "\0", "\\") if b"\\\\" in content else texts


def _read_csv(chunk: bytearray, types: list[pa.DataType]) -> list[pa.Array]:
    names = list(map(str, range(len(types))))
    reading = pa.csv.ReadOptions(
        use_threads=False, block_size=len(chunk) + 2, column_names=names, skip_rows=1
    )
    converting = pa.csv.ConvertOptions(
        column_types=dict(zip(names, types, strict=True)),
        check_utf8=False,  # the server has
        null_values=[r"\N"],
        true_values=["t"],
        false_values=["f"],
        strings_can_be_null=True,
    )
    table = pa.csv.read_csv(pa.py_buffer(chunk), reading, PARSING, converting)
    arrays: list[pa.Array] = table.combine_chunks().to_batches()[0].columns
    return arrays


def _convert(array: pa.Array, kind: pa.DataType) -> pa.Array:
    """What Arrow cannot hold, such as NaN or an infinite date, stays text."""
    if array.type == kind:
        return array
    if kind == pa.binary():
        return pa.array([text and bytes.fromhex(text[2:]) for text in array.to_pylist()], kind)
    with suppress(pa.ArrowException, TypeError):
        if kind == ANY_NUMERIC:
            return pa.array([text and Decimal(text) for text in array.to_pylist()])
        return array.cast(kind)
    return array
