"""A stream of batches into Parquet and DuckDB, in constant memory and without losing a digit."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from thoth_pipeline.probe.cells import Cell, to_cell
from thoth_pipeline.project.errors import ThothError
from thoth_pipeline.warehouse.arrow_text import as_text, as_values

TABLE = "answer"
WIDEST_DECIMAL = 38  # DuckDB would read a wider one as a float
DUCKDB_SETTINGS: dict[str, str | bool | int | float | list[str]] = {
    "memory_limit": "384MB",
    "threads": 2,
    "autoinstall_known_extensions": False,
}


def write_parquet(batches: Iterable[pa.RecordBatch], target: Path) -> None:
    """A column's type may change between batches, so each run of one type is a part at first."""
    parts: list[Path] = []
    for schema, run in groupby(map(_with_distinct_names, batches), lambda batch: batch.schema):
        parts.append(target.with_suffix(f".part{len(parts)}"))
        _write(parts[-1], schema, run)
    fields = zip(*(pq.read_schema(part) for part in parts), strict=True)
    schema = pa.schema([_common_field(each, parts) for each in fields])
    if len(parts) == 1 and schema == pq.read_schema(parts[0]):
        parts[0].rename(target)
        return
    _write(target, schema, (_cast(batch, schema) for part in parts for batch in read_batches(part)))
    for part in parts:
        part.unlink()


def write_duckdb(parquet: Path, target: Path) -> None:
    try:
        with duckdb.connect(target, config=DUCKDB_SETTINGS) as db:
            db.register("streamed", stream_of(parquet))
            db.execute(f"CREATE TABLE {TABLE} AS FROM streamed")
            db.execute("CHECKPOINT")
    except duckdb.Error as error:
        raise ThothError(f"The answer could not be written: {error}") from None


def comment_on(db: duckdb.DuckDBPyConnection, table: str, comment: str) -> None:
    db.execute(f"COMMENT ON TABLE {table} IS {duckdb.ConstantExpression(comment)}")


def read_batches(parquet: Path, columns: Sequence[str] | None = None) -> Iterator[pa.RecordBatch]:
    with pq.ParquetFile(parquet) as file:
        for group in range(file.num_row_groups):  # reading them all at once buffers the file
            yield from file.read_row_group(group, columns).to_batches()


def stream_of(parquet: Path) -> pa.RecordBatchReader:
    return pa.RecordBatchReader.from_batches(pq.read_schema(parquet), read_batches(parquet))


def as_cells(column: pa.Array) -> list[Cell]:
    """The column's values, spelled as a probe shows them."""
    return list(map(to_cell, as_values(column)))


def _cast(batch: pa.RecordBatch, schema: pa.Schema) -> pa.RecordBatch:
    columns = [
        as_text(column) if pa.types.is_string(kind) else column.cast(kind)
        for column, kind in zip(batch.columns, schema.types, strict=True)
    ]
    return pa.RecordBatch.from_arrays(columns, schema=schema)


def _write(path: Path, schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> None:
    try:
        writer = pq.ParquetWriter(path, schema, compression="zstd")
    except pa.ArrowNotImplementedError as error:
        raise ThothError(f"Parquet cannot hold a column. Cast it to text. {error}") from None
    with writer:
        for batch in batches:
            writer.write_batch(batch)


def _with_distinct_names(batch: pa.RecordBatch) -> pa.RecordBatch:
    """`SELECT a.id, b.id` gives `id` and `id_2`."""
    taken: dict[str, str] = {}
    for given in batch.schema.names:
        name, number = given or "column", 1
        while name.casefold() in taken:
            number += 1
            name = f"{given or 'column'}_{number}"
        taken[name.casefold()] = name
    return batch.rename_columns(list(taken.values()))


def _common_field(fields: Sequence[pa.Field], parts: Sequence[Path]) -> pa.Field:
    """The narrowest type that holds every value exactly. Text holds anything."""
    name = fields[0].name
    with suppress(pa.ArrowException):
        schemas = [pa.schema([field]) for field in fields]
        kind = pa.unify_schemas(schemas, promote_options="permissive").field(0).type
        if pa.types.is_decimal(kind) and kind.precision > WIDEST_DECIMAL:
            kind = pa.decimal128(WIDEST_DECIMAL, min(kind.scale, WIDEST_DECIMAL))
        for field, part in zip(fields, parts, strict=True):
            for batch in read_batches(part, [name]) if field.type != kind else ():
                batch.column(0).cast(kind)  # raises if a value would change
        # Arrow rounds a decimal into a float without a word.
        rounded = pa.types.is_floating(kind) and any(pa.types.is_decimal(f.type) for f in fields)
        if not (rounded or pa.types.is_null(kind)):
            return pa.field(name, kind)
    return pa.field(name, pa.string())
