"""MySQL's rows into Arrow, a column at a time. The driver would make an object of every value.

The driver's C extension cannot load once Python's own OpenSSL has, and in pure Python it reads rows
many times slower. So the rows come from its socket, which is private: pyproject.toml pins the
driver, and a test compares these rows with its own. The driver does everything else.
ConnectorX is as fast, but cuts decimals to ten places; mysqlclient has no wheel for Linux.

A row is a packet: three bytes of size, a sequence number, and each value as text after its length.
https://dev.mysql.com/doc/dev/mysql-server/latest/page_protocol_com_query_response_text_resultset.html
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import ceil
from socket import socket
from struct import Struct
from typing import Any, cast

import numpy as np
import pyarrow as pa
from mysql.connector import FieldType, errors
from mysql.connector.connection import MySQLConnection

from thoth_pipeline.warehouse.arrow import BATCH_BYTES

HEADER = Struct("<IB")
"""A packet's size and number, and its first byte."""
LARGEST_PACKET = 0xFFFFFF
LARGEST_ROW = 1 << 30
NULL = 251
LENGTH_BYTES = {252: 2, 253: 3, 254: 8}
"""By the byte that announces a length which does not fit in one."""
END, FAILURE = 254, 255
FIRST_BATCH_BYTES = 1 << 16
BINARY_CHARSET = 63
CONNECTION_LOST = 2013

ANY_DECIMAL = pa.decimal256(76, 0)
"""Stands for a decimal, whose scale the driver does not pass on."""
TYPES = {
    **dict.fromkeys((FieldType.TINY, FieldType.SHORT, FieldType.INT24), pa.int64()),
    **dict.fromkeys((FieldType.LONG, FieldType.LONGLONG, FieldType.YEAR), pa.int64()),
    **dict.fromkeys((FieldType.FLOAT, FieldType.DOUBLE), pa.float64()),
    **dict.fromkeys((FieldType.DECIMAL, FieldType.NEWDECIMAL), ANY_DECIMAL),
    **dict.fromkeys((FieldType.DATETIME, FieldType.TIMESTAMP), pa.timestamp("us")),
    **dict.fromkeys((FieldType.TIME, FieldType.JSON), pa.string()),  # a time may pass 24 hours
    FieldType.DATE: pa.date32(),
}


def read_batches(db: MySQLConnection, sql: str, patience: float) -> Iterator[pa.RecordBatch]:
    """`patience` is how many seconds the server may stay silent."""
    db.read_timeout = ceil(patience)
    columns: Sequence[Any] = db.cmd_query(sql).get("columns") or ()
    if not columns:
        raise errors.ProgrammingError("Only a query can be run.")
    stream: socket = cast(Any, db)._socket.sock
    stream.settimeout(patience)
    types = [
        TYPES.get(code, pa.binary() if charset == BINARY_CHARSET else pa.string())
        for _, code, *_, charset in columns
    ]
    for data, starts, last in _chunks(stream):
        if last:
            db.unread_result = False
            if last[HEADER.size - 1] == FAILURE:
                raise errors.get_exception(last)
        arrays = map(_convert, _split(data, starts, len(types)), types)
        yield pa.RecordBatch.from_arrays(list(arrays), names=[column[0] for column in columns])


def _chunks(stream: socket) -> Iterator[tuple[bytes, list[int], bytes]]:
    """Bytes, where their rows' packets start, and the packet that ends the result once it came."""
    data, at, enough = bytearray(), 0, FIRST_BATCH_BYTES
    starts: list[int] = []
    unpack = HEADER.unpack_from
    while True:
        data += _receive(stream)
        received = len(data)
        while at + 4 < received:
            header, first = unpack(data, at)
            if (size := header & LARGEST_PACKET) == LARGEST_PACKET:
                size = _join_packets(stream, data, at)
                received = len(data)
            elif at + size + 4 > received:
                break
            elif first >= END:
                yield bytes(data), starts, bytes(data[at:])
                return
            starts.append(at)
            at += size + 4
        if at > enough:
            yield bytes(data), starts, b""
            data, at, starts, enough = data[at:], 0, [], min(4 * enough, BATCH_BYTES)


def _join_packets(stream: socket, data: bytearray, at: int) -> int:
    """Receive a row that fills several packets, cut out their later headers, and give its size."""

    def wait_for(length: int) -> None:
        while len(data) < length:
            data.extend(_receive(stream))

    size = last = LARGEST_PACKET
    while last == LARGEST_PACKET:
        if size > LARGEST_ROW:
            raise errors.DataError("A row is larger than 1 GB.")
        header = at + 4 + size
        wait_for(header + 4)
        last = int.from_bytes(data[header : header + 3], "little")
        del data[header : header + 4]
        size += last
    wait_for(at + 4 + size)
    return size


def _receive(stream: socket) -> bytes:
    with suppress(OSError):
        if received := stream.recv(1 << 20):
            return received
    raise errors.OperationalError(errno=CONNECTION_LOST)


def _split(data: bytes, starts: list[int], width: int) -> Iterator[pa.Array]:
    """Each column as bytes, found by stepping through all the rows at once."""
    octets, buffer = np.frombuffer(data, np.uint8), pa.py_buffer(data)
    at = np.array(starts, np.int32) + 4
    every_other = np.arange(0, 2 * len(at), 2)
    for _ in range(width):
        first = octets[at]
        sizes, is_null = first.astype(np.int32), first == NULL
        sizes[is_null] = 0
        at = at + 1
        for marker, count in LENGTH_BYTES.items():
            if len(long := np.flatnonzero(first == marker)):
                sizes[long] = octets[at[long, None] + np.arange(count)] @ 256 ** np.arange(count)
                at[long] += count
        bounds = np.append(np.column_stack([at, at + sizes]), np.int32(len(data)))
        at = at + sizes
        with_gaps = pa.Array.from_buffers(
            pa.binary(), len(bounds) - 1, [None, pa.py_buffer(bounds), buffer]
        )
        yield with_gaps.take(pa.array(every_other, mask=is_null))


def _convert(cells: pa.Array, kind: pa.DataType) -> pa.Array:
    """What Arrow cannot hold, such as the date 0000-00-00, stays text."""
    if kind == pa.binary():
        return cells
    if kind == ANY_DECIMAL and cells.null_count == len(cells):
        return pa.nulls(len(cells))
    with suppress(pa.ArrowInvalid):
        cells = cells.cast(pa.string())
        for wide_enough in _holders(cells, kind):
            with suppress(pa.ArrowInvalid):
                return cells.cast(wide_enough)
    return cells


def _holders(texts: pa.Array, kind: pa.DataType) -> list[pa.DataType]:
    if kind != ANY_DECIMAL:
        return [kind, pa.decimal128(20)] if kind == pa.int64() else [kind]
    scale = len(texts.drop_null()[0].as_py().partition(".")[2])
    return [pa.decimal128(38, scale), pa.decimal256(76, scale)]
