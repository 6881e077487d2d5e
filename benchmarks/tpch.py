"""TPC-H at any scale, loaded into PostgreSQL, SQLite or DuckDB with no keys and no indexes."""

import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import duckdb
import psycopg
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from benchmarks.harness import run
from thoth_pipeline.project.files import locked, staged

TABLES = ("region", "nation", "supplier", "customer", "part", "partsupp", "orders", "lineitem")
COLUMN_COUNT = 61
# From the specification: child, its columns, parent, its columns.
FOREIGN_KEYS = {
    ("nation", ("n_regionkey",), "region", ("r_regionkey",)),
    ("supplier", ("s_nationkey",), "nation", ("n_nationkey",)),
    ("customer", ("c_nationkey",), "nation", ("n_nationkey",)),
    ("partsupp", ("ps_partkey",), "part", ("p_partkey",)),
    ("partsupp", ("ps_suppkey",), "supplier", ("s_suppkey",)),
    ("orders", ("o_custkey",), "customer", ("c_custkey",)),
    ("lineitem", ("l_orderkey",), "orders", ("o_orderkey",)),
    ("lineitem", ("l_partkey",), "part", ("p_partkey",)),
    ("lineitem", ("l_suppkey",), "supplier", ("s_suppkey",)),
    ("lineitem", ("l_partkey", "l_suppkey"), "partsupp", ("ps_partkey", "ps_suppkey")),
}
PRIMARY_KEYS = {parent: ", ".join(key) for _, _, parent, key in FOREIGN_KEYS} | {
    "lineitem": "l_orderkey, l_linenumber"
}
SQL_TYPES = {"int32": "integer", "int64": "bigint", "date32[day]": "date"}


def generate(scale):
    """The folder of Parquet files for that scale, kept in the system's temp folder."""
    folder = Path(tempfile.gettempdir()) / "thoth-tpch" / f"scale-{scale:g}"
    with locked(folder.parent / f"{folder.name}.lock"):
        if not folder.exists():
            with staged(folder) as draft:
                program = Path(sys.executable).with_name("tpchgen-cli")
                run(program, "parquet", "--scale-factor", str(scale), "--output-dir", draft)
    return folder


def load(url, scale):
    """Fill the empty database at `url`, which for a file holds its absolute path."""
    engine, _, path = url.partition(":///")
    for table in TABLES:
        file = generate(scale) / f"{table}.parquet"
        if engine == "duckdb":
            _load_duckdb(path, table, file)
        elif engine == "sqlite":
            _load_sqlite(path, table, file)
        else:
            _load_postgres(url, table, file)


def create_statement(table, file):
    def sql_type(kind):
        return "decimal(15, 2)" if pa.types.is_decimal(kind) else SQL_TYPES.get(str(kind), "text")

    columns = (f"{each.name} {sql_type(each.type)}" for each in pa.parquet.read_schema(file))
    return f"CREATE TABLE {table} ({', '.join(columns)})"


def _batches(file):
    for batch in pa.parquet.ParquetFile(file).iter_batches():
        yield pa.table([column.cast(pa.string()) for column in batch], names=batch.column_names)


def _load_duckdb(path, table, file):
    with duckdb.connect(path) as db:
        db.execute(create_statement(table, file))
        db.execute(f"INSERT INTO {table} FROM read_parquet(?)", [str(file)])


def _load_sqlite(path, table, file):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(create_statement(table, file))
        for batch in _batches(file):
            rows = zip(*(column.to_pylist() for column in batch.columns), strict=True)
            db.executemany(f"INSERT INTO {table} VALUES ({','.join('?' * batch.shape[1])})", rows)


def _load_postgres(url, table, file):
    with psycopg.connect(url) as db:
        db.execute(create_statement(table, file))
        with db.cursor().copy(f"COPY {table} FROM STDIN (FORMAT csv, FREEZE)") as copy:
            for batch in _batches(file):
                text = pa.BufferOutputStream()
                pa.csv.write_csv(batch, text, pa.csv.WriteOptions(include_header=False))
                copy.write(text.getvalue().to_pybytes())
        db.execute(f"ANALYZE {table}")
