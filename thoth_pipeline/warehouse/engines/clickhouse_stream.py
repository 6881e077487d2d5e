"""ClickHouse's Arrow stream. A query that fails midway writes its error after its last batch."""

import io
import re
from collections.abc import Iterator
from typing import Any

import pyarrow as pa
from clickhouse_connect.driver.exceptions import DatabaseError, OperationalError
from urllib3.exceptions import HTTPError

FAILURE = re.compile(rb"Code: (\d+)\. DB::Exception: .*")
TAIL_BYTES = 1 << 15


def read_stream(response: Any) -> Iterator[pa.RecordBatch]:
    body = _Body(response)
    try:
        reader = pa.ipc.open_stream(io.BufferedReader(body))
        yield pa.RecordBatch.from_pylist([], reader.schema)
        yield from map(_checked, reader)
        while body.read(TAIL_BYTES):  # to the end, which frees the connection for another query
            pass
    except (OSError, HTTPError, pa.ArrowException):
        for found in list(FAILURE.finditer(body.tail))[-1:]:
            raise DatabaseError(found[0].decode(errors="replace"), code=int(found[1])) from None
        raise OperationalError("The connection was lost in the middle of a result.") from None


class _Body(io.RawIOBase):
    def __init__(self, response: Any) -> None:
        self._response, self.tail = response, b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._response.read1(min(len(buffer), 1 << 20))
        buffer[: len(data)] = data
        self.tail = (self.tail + data[-TAIL_BYTES:])[-TAIL_BYTES:]
        return len(data)


def _checked(batch: pa.RecordBatch) -> pa.RecordBatch:
    """A String holds any bytes."""
    for at, column in enumerate(batch.columns):
        if column.type == pa.string():
            try:
                column.validate(full=True)
            except pa.ArrowInvalid:
                batch = batch.set_column(at, batch.schema.names[at], column.view(pa.binary()))
    return batch
