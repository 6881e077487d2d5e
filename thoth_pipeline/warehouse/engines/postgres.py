"""PostgreSQL 12 or later."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cached_property, partial
from typing import Any, cast

import psycopg
from psycopg.pq import TransactionStatus
from psycopg.sql import Literal

from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.model.structure import COMPUTED_KINDS, Column, Table
from thoth_pipeline.warehouse.base import (
    Disconnected,
    OverLimit,
    Reading,
    SamplePlan,
    WarehouseError,
)
from thoth_pipeline.warehouse.engines.postgres_catalog import (
    VIEWS_AT_ONCE,
    list_objects,
    view_definitions,
)
from thoth_pipeline.warehouse.engines.postgres_changes import Changes
from thoth_pipeline.warehouse.engines.postgres_session import connect
from thoth_pipeline.warehouse.engines.postgres_types import ARROW_TYPES, load_as_text
from thoth_pipeline.warehouse.remote import CONNECT_SECONDS, PooledWarehouse
from thoth_pipeline.warehouse.results import Batches, Rows
from thoth_pipeline.warehouse.statements import is_plan
from thoth_pipeline.warehouse.structure import Listing, SchemaRef, SearchPath

# A table is read with its partitions and the tables that inherit from it.
PAGES = """
WITH RECURSIVE family(oid) AS (
    SELECT {table}::regclass::oid
    UNION SELECT inhrelid FROM pg_inherits JOIN family ON inhparent = oid
)
SELECT sum(pg_relation_size(oid)) / current_setting('block_size')::int, bool_or(relkind = 'f')
FROM family JOIN pg_class USING (oid)
"""
PILOT_PAGES = 1000
FEWEST_PAGES = 100
"""However few rows are wanted, so that they still come from all over the table."""
# Plain tables only: a view, a row policy or a child table can fail in ways of its own.
READABLE = """
SELECT nspname, relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
WHERE relkind = 'r' AND NOT (relhassubclass OR relrowsecurity OR relispartition)
  AND has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT')
"""
# With the views that read them, which do so as their owner unless they say otherwise.
FILTERED = """
WITH RECURSIVE reads(oid, role, source) AS (
    SELECT oid, (SELECT oid FROM pg_roles WHERE rolname = current_user), oid FROM pg_class
    WHERE relkind = 'v' AND relnamespace::regnamespace::text !~ '^(pg_|information_schema$)'
       OR relrowsecurity
    UNION
    SELECT reads.oid, CASE WHEN EXISTS (
            SELECT FROM pg_options_to_table(v.reloptions)
            WHERE option_name = 'security_invoker' AND option_value ~* '^(t|y|on|1)'
        ) THEN me.oid ELSE v.relowner END, refobjid
    FROM reads JOIN pg_class v ON (v.oid, v.relkind) = (source, 'v')
    JOIN pg_rewrite r ON ev_class = v.oid JOIN pg_roles me ON rolname = current_user
    JOIN pg_depend ON (classid, objid, refclassid) = ('pg_rewrite'::regclass, r.oid, v.tableoid)
    WHERE refobjid <> v.oid
)
SELECT NULL, nspname, c.relname FROM reads
JOIN pg_class c USING (oid) JOIN pg_namespace n ON n.oid = c.relnamespace
JOIN pg_class t ON t.oid = source JOIN pg_roles r ON r.oid = role
WHERE t.relrowsecurity AND NOT (rolsuper OR rolbypassrls)
  AND (t.relforcerowsecurity OR NOT pg_has_role(role, t.relowner, 'USAGE'))
"""
WRITE_GRANTS = """
SELECT privilege, 'table', count(*) FROM pg_class,
       unnest('{DELETE,INSERT,TRUNCATE,UPDATE}'::text[]) privilege
WHERE relkind IN ('r', 'p') AND relnamespace::regnamespace::text !~ '^(pg_|information_schema$)'
  AND has_table_privilege(oid, privilege)
GROUP BY 1 ORDER BY 1
"""
# The guard reads strings as the standard does, so the server must too.
BEGIN = """
BEGIN READ ONLY;
SET LOCAL statement_timeout = {statement_ms};
SET LOCAL lock_timeout = {lock_ms};
SET LOCAL standard_conforming_strings = on;
SET LOCAL cursor_tuple_fraction = 1;
SET LOCAL synchronize_seqscans = off;
SET LOCAL bytea_output = hex;
SET LOCAL extra_float_digits = 1;
SET LOCAL datestyle = ISO
"""
# COPY sends a message for each row, which costs its reader more than a narrow row's content.
PACKED = """
SELECT count(*), coalesce(string_agg(packed, ''), '')
FROM (SELECT {packed} AS packed FROM {table} LIMIT {limit}) AS bounded
"""
MAX_PACKED_CELLS = 4_000_000
"""The server holds them in memory, at 8 bytes each."""
ENCODING_HINT = (
    "\nIf the database is SQL_ASCII, say in its url what it holds, as in ?client_encoding=LATIN1."
)
TRANSIENT = ("40001", "40P01")  # a standby's conflict with recovery, and a deadlock


def _cancel(db: psycopg.Connection[Any]) -> None:
    """Unlike `cancel`, which sends its request in clear whatever the URL says."""
    with suppress(psycopg.Error):
        db.cancel_safe(timeout=CONNECT_SECONDS)


class Engine(PooledWarehouse):
    driver_errors = (psycopg.Error,)
    planning_queries = 2
    rolls_back = True
    filtered_tables = FILTERED
    write_grants = WRITE_GRANTS
    time_zone_query = "SELECT current_setting('TimeZone')"

    def translate_error(self, error: Exception) -> WarehouseError:
        diag = cast(psycopg.Error, error).diag
        parts = (diag.message_primary, diag.message_detail, diag.message_hint)
        message = "\n".join(filter(None, parts)) or str(error).strip()
        if isinstance(error, psycopg.errors.CharacterNotInRepertoire):
            message += ENCODING_HINT
        if isinstance(error, psycopg.errors.QueryCanceled | psycopg.errors.LockNotAvailable):
            return OverLimit(message)
        lost = isinstance(error, psycopg.OperationalError) and not diag.sqlstate
        fatal = diag.severity_nonlocalized in ("FATAL", "PANIC")
        return Disconnected(message) if lost or fatal else WarehouseError(message)

    def search_path(self) -> SearchPath:
        schemas = self.rows("SELECT unnest(current_schemas(false))")
        return SearchPath([SchemaRef(None, name) for (name,) in schemas])

    def plan_sample(self, table: Table, rows: int, seed: int) -> SamplePlan | None:
        """By pages. The size comes from a pilot sample, since reltuples may be stale or unset."""
        if table.kind in COMPUTED_KINDS:
            return None
        name = table.ref.sql(self.dialect)
        pages, partly_foreign = self.first_row(PAGES.format(table=Literal(name).as_string()))
        if partly_foreign or not pages:
            return None

        def sampled(share: float) -> str:
            return f"{name} TABLESAMPLE SYSTEM ({100 * share:.10f}) REPEATABLE ({seed})"

        pilot = min(1, PILOT_PAGES / float(pages))
        total = round(self.count_rows(sampled(pilot)) / pilot)
        if total <= rows:
            return None
        share = min(1, max(rows / total, FEWEST_PAGES / float(pages)))
        return SamplePlan(sampled(share), total, max(1, total / float(pages)))

    def packed_integers(self, table: Table, columns: Sequence[Column]) -> bytes | None:
        limit = MAX_PACKED_CELLS // len(columns)
        integers = all(c.native_type in ("smallint", "integer", "bigint") for c in columns)
        if not integers or (table.estimated_rows or 0) >= limit:
            return None
        packed = " || ".join(f"int8send({self.column_sql(column)}::int8)" for column in columns)
        sql = PACKED.format(packed=packed, table=self.source(table), limit=limit)

        def fetch(timeout: float) -> Any:
            with self._transaction(timeout) as db:
                return db.execute(sql, binary=True).fetchone()

        with self.translating_errors():
            rows, content = self._send(fetch, self.connection.settings.profile.statement_timeout)
        return content if rows < limit else None

    def change_tokens(self, tables: Sequence[Table]) -> dict[TableRef, str]:
        return self._changes.tokens(tables)

    def unchanged(
        self, earlier: Sequence[Reading], tokens: Mapping[TableRef, str]
    ) -> set[TableRef]:
        return self._changes.unchanged(earlier, tokens)

    @cached_property
    def _changes(self) -> Changes:
        return Changes(self)

    def readable_tables(self) -> set[TableRef]:
        return {TableRef(None, *names) for names in self.rows(READABLE)}

    def compares_differently(self, table: Table, column: Column) -> bool:
        lenient = column.native_type.endswith(("citext", "bpchar"))  # of case, of trailing spaces
        return lenient or super().compares_differently(table, column)

    def is_transient(self, error: Exception) -> bool:
        return getattr(error, "sqlstate", None) in TRANSIENT

    def _connect(self) -> Any:
        return connect(self.connection)

    @contextmanager
    def _transaction(self, timeout: float) -> Iterator[psycopg.Connection[Any]]:
        """Read-only, and rolled back when the connection returns to the pool."""
        lock_timeout = self.connection.settings.profile.lock_timeout
        begin = BEGIN.format(statement_ms=_ms(timeout), lock_ms=_ms(lock_timeout))
        if self.chosen_time_zone:  # for each transaction, since a pooler may change the session
            begin += f"; SET LOCAL timezone = {self.literal(self.chosen_time_zone)}"
        for retries in (1, 0):
            with closing(self._pool.connect()) as borrowed:
                db, begun = cast(psycopg.Connection[Any], borrowed.dbapi_connection), None
                try:
                    begun = db.execute(begin)
                    with self.interruptible(partial(_cancel, db)):
                        yield db
                    return
                except psycopg.OperationalError:
                    if begun is not None or not retries:
                        raise
                    self._pool.dispose()  # the server closed it while idle, and so the others
                finally:
                    # In the middle of a COPY that nobody finished, only closing stops the server.
                    if db.broken or db.info.transaction_status == TransactionStatus.ACTIVE:
                        borrowed.invalidate()

    @contextmanager
    def _query(self, sql: str, timeout: float) -> Iterator[Rows]:
        if is_plan(sql):
            # No server-side cursor takes it. A stream also takes only one statement.
            with self._transaction(timeout) as db, db.cursor() as plan:
                load_as_text(plan.adapters)
                lines = iter(list(plan.stream(sql)))
            yield Rows.of(["QUERY PLAN"], lines)
            return
        # A server-side cursor takes one query and nothing else, and sends only the rows fetched.
        with self._transaction(timeout) as db, db.cursor("thoth") as cursor:
            load_as_text(cursor.adapters)
            cursor.execute(sql)
            columns = cursor.description or []
            kinds = (db.adapters.types.get(column.type_code) for column in columns)
            arrow_types = {
                at: ARROW_TYPES[kind.name]
                for at, kind in enumerate(kinds)
                if kind and kind.name in ARROW_TYPES and kind.oid == columns[at].type_code
            }
            yield Rows([column.name for column in columns], cursor.fetchmany, arrow_types)

    def _batches(self, sql: str, timeout: float) -> Batches:
        from thoth_pipeline.warehouse.engines.postgres_copy import copy_batches  # imports Arrow

        with self._transaction(timeout) as db:
            yield from copy_batches(db, sql)

    def _list_some(self, tables: Collection[TableRef]) -> Listing:
        return self._list_objects([table.name for table in tables])

    def _list_objects(self, names: list[str] | None = None) -> Listing:
        timeout = self.connection.settings.profile.statement_timeout
        with self._transaction(timeout) as db:
            listing, views = list_objects(db, names)
        oids = list(views)
        for start in range(0, len(oids), VIEWS_AT_ONCE):
            try:
                with self.translating_errors(), self._transaction(timeout) as db:
                    found = view_definitions(db, oids[start : start + VIEWS_AT_ONCE])
            except Disconnected:
                raise
            except WarehouseError:  # such as a lock taken just now: these views get no digest
                continue
            listing.definitions |= {views[oid]: text for oid, text in found}
        return listing


def _ms(seconds: float) -> int:
    return max(1, round(seconds * 1000))  # 0 would mean no limit
