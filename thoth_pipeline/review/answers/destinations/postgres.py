"""A table in PostgreSQL, whose rows are replaced in one transaction.

The table itself stays, with its grants, indexes and the views on it. Rows go by DELETE: after a
TRUNCATE or a rename, a reader whose transaction began earlier would find the table empty.
"""

from contextlib import closing
from itertools import takewhile
from typing import Any

import psycopg
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from psycopg.sql import SQL, Identifier, Literal
from pyarrow import csv

from thoth_pipeline.project.errors import Refused, ThothError
from thoth_pipeline.review.answers.answer_files import read_batches
from thoth_pipeline.review.answers.destinations.base import Destination, Publication, connections_to
from thoth_pipeline.warehouse.arrow_text import as_text
from thoth_pipeline.warehouse.engines.postgres_session import connect

Db = psycopg.Connection[Any]

LONGEST_NAME = 63
ADDRESS = ("service", "host", "hostaddr", "port", "dbname")
EXISTING = """
SELECT c.oid, CASE WHEN c.relkind = 'r' THEN obj_description(c.oid, 'pg_class') END,
    EXISTS (SELECT FROM pg_trigger WHERE tgrelid = c.oid)
    OR EXISTS (SELECT FROM pg_rewrite WHERE ev_class = c.oid)
    OR EXISTS (SELECT FROM pg_inherits WHERE c.oid IN (inhparent, inhrelid))
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE n.nspname = %s AND c.relname = %s
"""
COMMENTS = """
SELECT c.relname, coalesce(obj_description(c.oid, 'pg_class'), '')
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE n.nspname = %s
"""
COLUMNS = """
SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute
WHERE attrelid = %s::regclass AND attnum > 0 AND NOT attisdropped ORDER BY attnum
"""
INDEXES = """
SELECT FROM pg_index WHERE indrelid = %(table)s::regclass
UNION ALL SELECT FROM pg_constraint WHERE conrelid = %(table)s::regclass
"""
ONE_SPELLING = """
SET LOCAL TimeZone = 'UTC'; SET LOCAL DateStyle = 'ISO';
SET LOCAL extra_float_digits = 3; SET LOCAL bytea_output = 'hex'
"""
"""So that a row's text, and with it the checksum, does not depend on a role's settings."""
IDENTITY = "SELECT system_identifier, current_database() FROM pg_control_system()"
"""Identifies a database under any name of its host, and on its replicas."""
TYPES = (
    (pa.types.is_boolean, "boolean"),
    (pa.types.is_uint64, "numeric"),
    (pa.types.is_integer, "bigint"),
    (pa.types.is_floating, "double precision"),
    (pa.types.is_decimal, "numeric"),
    (pa.types.is_date, "date"),
    (lambda kind: getattr(kind, "tz", None), "timestamp with time zone"),
    (pa.types.is_timestamp, "timestamp without time zone"),
    (pa.types.is_time, "time without time zone"),
    (pa.types.is_binary, "bytea"),
    (pa.types.is_large_binary, "bytea"),
)
"""Anything else is text, spelled as on the page."""


class PostgresTable(Destination):
    @property
    def place(self) -> str:
        url = self.connection.url
        given = {"host": url.host, "port": url.port, "dbname": url.database, **url.query}
        parts = (f"{key}={given[key]}" for key in ADDRESS if given.get(key))
        return f"PostgreSQL {' '.join(parts)}, schema {self.settings.in_schema}"

    def replace(self, publication: Publication) -> str:
        schema, parquet = self.settings.in_schema, publication.datamart.parquet
        table = Identifier(schema, publication.name)
        columns = [(field.name, _type_for(field.type)) for field in pq.read_schema(parquet)]
        for name in (schema, *(name for name, _ in columns)):
            if len(name.encode()) > LONGEST_NAME:
                raise Refused(f"PostgreSQL would cut the name {name!r} at {LONGEST_NAME} bytes.")
        try:
            with closing(connect(self.connection)) as db:
                self._require_unscanned_table(db, publication.name)
                with db.transaction():
                    self._prepare(db, table, publication)
                    indexes = _count_indexes(db, table)
                    _match_columns(db, table, columns)
                    if _count_indexes(db, table) < indexes:
                        raise self.indexes_in_the_way(f"{schema}.{publication.name}")
                    with db.cursor().copy(SQL("COPY {} FROM STDIN CSV").format(table)) as copy:
                        for batch in read_batches(parquet):
                            copy.write(_as_csv(batch))
                    comment = Literal(publication.comment(_checksum(db, table)))
                    db.execute(SQL("COMMENT ON TABLE {} IS {}").format(table, comment))
                return f"{schema}.{publication.name} in the database {db.info.dbname}"
        except psycopg.DataError as error:  # its message quotes the value
            cause = f"{type(error).__name__}, SQLSTATE {error.sqlstate}"
            raise ThothError(f"PostgreSQL cannot hold one of the values ({cause}).") from None
        except psycopg.Error as error:
            message = error.diag.message_primary or str(error)
            raise ThothError(self.connection.redact(message)) from None

    def comments(self) -> dict[str, str]:
        try:
            with closing(connect(self.connection)) as db:
                return dict(db.execute(COMMENTS, [self.settings.in_schema]).fetchall())
        except psycopg.Error as error:
            raise ThothError(self.connection.redact(str(error))) from None

    def _require_unscanned_table(self, db: Db, name: str) -> None:
        schema = self.settings.in_schema
        for connection in connections_to(self.project, "postgres"):
            if not connection.selects(None, schema, name):
                continue
            try:
                with closing(connect(connection)) as scanned:
                    is_same = len({each.execute(IDENTITY).fetchone() for each in (db, scanned)}) < 2
            except psycopg.Error:  # it is down, or does not tell, so its name has to
                is_same = connection.url.database in (None, db.info.dbname)
            if is_same:
                raise Refused(
                    f"The connection {connection.name} would scan {schema}.{name}, and Thoth "
                    f"changes nothing that it scans. Add {schema} to that connection's `exclude`, "
                    "or publish to another database."
                )

    def _prepare(self, db: Db, table: Identifier, publication: Publication) -> None:
        """An empty table of Thoth's own, which nobody else can write until the commit."""
        schema, name = self.settings.in_schema, publication.name
        db.execute("SET LOCAL lock_timeout = '60s'")
        # Two first publications into one schema would otherwise both create it.
        db.execute("SELECT pg_advisory_xact_lock(hashtext(%s))", [f"thoth {schema}"])
        if not (found := db.execute(EXISTING, [schema, name]).fetchone()):
            # IF NOT EXISTS would need the right to create one, even where it exists.
            if not db.execute("SELECT FROM pg_namespace WHERE nspname = %s", [schema]).rowcount:
                db.execute(SQL("CREATE SCHEMA {}").format(Identifier(schema)))
            db.execute(SQL("CREATE TABLE {} ()").format(table))
            return
        self.require_own(f"{schema}.{name}", found[1], publication)
        db.execute(SQL("LOCK ONLY {} IN EXCLUSIVE MODE").format(table))  # readers go on
        if db.execute(EXISTING, [schema, name]).fetchone() != (*found[:2], False):
            raise Refused(
                f"{schema}.{name} has a trigger, a rule, a foreign key, a parent or a child, "
                "so replacing its rows could change another table."
            )
        columns = [column for column, _ in db.execute(COLUMNS, [table.as_string(db)])]
        self.require_untouched(f"{schema}.{name}", found[1], columns, _checksum(db, table))
        db.execute(SQL("DELETE FROM ONLY {}").format(table))


def _checksum(db: Db, table: Identifier) -> object:
    db.execute(ONE_SPELLING)
    query = SQL("SELECT sum(hashtextextended(ROW(t.*)::text, 0)) FROM ONLY {} t").format(table)
    return db.execute(query).fetchall()[0][0]


def _count_indexes(db: Db, table: Identifier) -> int:
    """Indexes and constraints. PostgreSQL silently drops both along with their column."""
    return db.execute(INDEXES, {"table": table.as_string(db)}).rowcount


def _match_columns(db: Db, table: Identifier, wanted: list[tuple[str, str]]) -> None:
    """Replace the columns from the first that differs. PostgreSQL refuses if a view uses one."""
    found = db.execute(COLUMNS, [table.as_string(db)]).fetchall()
    same = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(found, wanted, strict=False))))
    changes = [SQL("DROP {}").format(Identifier(name)) for name, _ in found[same:]]
    changes += [SQL("ADD {} {}").format(Identifier(n), SQL(kind)) for n, kind in wanted[same:]]
    if changes:
        db.execute(SQL("ALTER TABLE {} {}").format(table, SQL(", ").join(changes)))


def _type_for(kind: pa.DataType) -> str:
    return next((name for fits, name in TYPES if fits(kind)), "text")


def _as_csv(batch: pa.RecordBatch) -> memoryview:
    """Arrow quotes every text and no null, which is how COPY tells the two apart."""
    texts = [
        pc.replace_substring_regex(as_text(column), "^0x", r"\\x")
        if _type_for(column.type) == "bytea"
        else as_text(column)
        for column in batch.columns
    ]
    sink = pa.BufferOutputStream()
    csv.write_csv(pa.table(texts, batch.schema.names), sink, csv.WriteOptions(include_header=False))
    return memoryview(sink.getvalue()).cast("B")
