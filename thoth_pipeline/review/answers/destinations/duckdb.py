"""A table in a DuckDB file, replaced in one transaction."""

from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

from thoth_pipeline.project.errors import Refused, ThothError
from thoth_pipeline.project.files import locked
from thoth_pipeline.project.git import keep_file_out_of_git
from thoth_pipeline.review.answers.answer_files import DUCKDB_SETTINGS, comment_on, stream_of
from thoth_pipeline.review.answers.destinations.base import (
    Destination,
    Publication,
)

OPENED = """
SELECT database_name, path FROM duckdb_databases()
WHERE database_name = current_database()
"""
COMMENTS = """
SELECT lower(table_name), coalesce(table_comment, '') FROM information_schema.tables
WHERE table_catalog = current_database() AND lower(table_schema) = lower(?)
"""
HAS_INDEXES = """
SELECT 1 FROM duckdb_tables() WHERE database_name = current_database()
    AND lower(schema_name) = lower(?) AND lower(table_name) = ?
    AND (index_count > 0 OR table_oid IN (SELECT table_oid FROM duckdb_constraints()))
"""


class DuckdbTable(Destination):
    @property
    def place(self) -> str:
        return f"{self.connection.path.resolve()}, schema {self.settings.in_schema}"

    def replace(self, publication: Publication) -> str:
        path = self.connection.path
        self.require_writable(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        schema, parquet = self.settings.in_schema, publication.datamart.parquet
        location, quote = f"{schema}.{publication.name} in {path}", self.connection.dialect.quote
        rows = stream_of(parquet)
        with self._opened() as db:
            # In full, since `answers.x` is ambiguous in a file named answers.duckdb.
            [(catalog, file)] = db.execute(OPENED).fetchall()
            if not file:  # DuckDB opens a CSV or Parquet file as a view in memory
                raise Refused(f"{path} is not a DuckDB database.")
            keep_file_out_of_git(path)
            place = f"{quote(catalog)}.{quote(schema)}"
            table = f"{place}.{quote(publication.name)}"
            db.begin()
            names, new = [schema, publication.name], db.from_arrow(rows.schema.empty_table())
            fits = False
            comments = dict(db.execute(COMMENTS, [schema]).fetchall())
            if (comment := comments.get(publication.name)) is not None:
                self.require_own(location, comment, publication)
                old = db.sql(f"FROM {table}")
                self.require_untouched(location, comment, old.columns, _checksum(db, table))
                fits = (old.columns, old.types) == (new.columns, new.types)
            db.register("streamed rows", rows)
            if not db.execute(HAS_INDEXES, names).fetchall():
                db.execute(f"CREATE SCHEMA IF NOT EXISTS {place}")
                db.execute(f'CREATE OR REPLACE TABLE {table} AS FROM "streamed rows"')
            elif fits:  # slower, but they stay
                db.execute(f'DELETE FROM {table}; INSERT INTO {table} FROM "streamed rows"')
            else:
                raise self.indexes_in_the_way(location)
            comment_on(db, table, publication.comment(_checksum(db, table)))
            db.commit()
        return location

    def comments(self) -> dict[str, str]:
        if not self.connection.path.exists():
            return {}
        self.require_writable(self.connection.path)
        with self._opened() as db:
            return dict(db.execute(COMMENTS, [self.settings.in_schema]).fetchall())

    @contextmanager
    def _opened(self) -> Iterator[duckdb.DuckDBPyConnection]:
        try:
            with (
                locked(self.project.lock_path("publish-to-duckdb")),  # a file has one writer
                duckdb.connect(self.connection.path, config=DUCKDB_SETTINGS) as db,
            ):
                yield db
        except duckdb.Error as error:
            raise ThothError(str(error)) from None


def _checksum(db: duckdb.DuckDBPyConnection, table: str) -> object:
    """By MD5 of each row's text, since DuckDB's own hash differs between its releases."""
    db.execute("SET TimeZone = 'UTC'")
    positions = range(1, len(db.sql(f"FROM {table}").columns) + 1)
    cells = ", ".join(f"coalesce('=' || #{at}::VARCHAR, '')" for at in positions)
    query = f"SELECT sum(md5_number_lower(concat_ws('|', {cells}))) FROM {table}"
    return db.execute(query).fetchall()[0][0]
