"""MySQL 8 or later, and MariaDB 10.5 or later."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from ssl import SSLCertVerificationError
from typing import Any, cast

import pyarrow as pa
import pyarrow.compute as pc
from mysql.connector import ClientFlag, Error
from mysql.connector.connection import MySQLConnection
from mysql.connector.errors import ReadTimeoutError

from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.model.structure import Column, Table
from thoth_pipeline.project.connection import Connection
from thoth_pipeline.warehouse.base import (
    Disconnected,
    OverLimit,
    SamplePlan,
    WarehouseError,
)
from thoth_pipeline.warehouse.engines.mysql_rows import read_batches
from thoth_pipeline.warehouse.remote import (
    CONNECT_SECONDS,
    PooledWarehouse,
    bad_url,
    chosen_schemas,
    url_parameters,
    writing_grants,
)
from thoth_pipeline.warehouse.results import Batches
from thoth_pipeline.warehouse.structure import (
    ColumnRow,
    Listing,
    TableRow,
    group_keys,
    group_references,
)

SCHEMAS = """
SELECT schema_name FROM information_schema.schemata
WHERE schema_name NOT IN ('information_schema', 'mysql', 'performance_schema', 'sys')
"""
# Each reads one schema and joins nothing, or MariaDB would open every table on the server.
TABLES = """
SELECT table_name, table_type = 'VIEW', CAST(table_comment AS CHAR), table_rows
FROM information_schema.tables
WHERE table_schema = {schema} AND table_type IN ('BASE TABLE', 'SYSTEM VERSIONED', 'VIEW')
"""
COLUMNS = """
SELECT table_name, column_name, CAST(column_type AS CHAR), is_nullable = 'YES',
       CAST(column_comment AS CHAR), CAST(data_type AS CHAR)
FROM information_schema.columns WHERE table_schema = {schema} ORDER BY ordinal_position
"""
GENERATED = """
SELECT table_name, column_name, CAST(generation_expression AS CHAR)
FROM information_schema.columns WHERE table_schema = {schema} AND generation_expression <> ''
"""
VIEWS = """
SELECT table_name, CAST(view_definition AS CHAR) FROM information_schema.views
WHERE table_schema = {schema}
"""
KEYS = """
SELECT table_name, index_name, column_name FROM information_schema.statistics
WHERE table_schema = {schema} AND non_unique = 0
ORDER BY CAST(table_name AS BINARY), index_name, seq_in_index
"""
REFERENCES = """
SELECT table_name, constraint_name, referenced_table_schema, referenced_table_name, column_name,
       referenced_column_name
FROM information_schema.key_column_usage
WHERE table_schema = {schema} AND referenced_table_name IS NOT NULL
ORDER BY CAST(table_name AS BINARY), constraint_name, ordinal_position
"""
# InnoDB notes the second of a table's last commit, in memory: after a restart there is none. A
# partition can be dropped without it. MariaDB notes when the transaction began, which proves less.
WRITTEN = """
SELECT table_name, CONCAT_WS(' ', UNIX_TIMESTAMP(create_time), UNIX_TIMESTAMP(update_time),
    CURRENT_USER(), (SELECT SUM(CRC32(column_name)) FROM information_schema.columns c
                     WHERE c.table_schema = {schema} AND c.table_name = t.table_name))
FROM information_schema.tables t
WHERE table_schema = {schema} AND engine = 'InnoDB' AND create_options NOT LIKE '%partitioned%'
  AND UNIX_TIMESTAMP(update_time) < UNIX_TIMESTAMP() - 1 AND VERSION() NOT LIKE '%MariaDB%'
"""
# The machine's zone is known only by an abbreviation, which changes in summer.
TIME_ZONE = "SELECT IF(@@time_zone = 'SYSTEM' AND @@system_time_zone = 'UTC', 'UTC', @@time_zone)"
# Under these, the server would not read quotes as the guard does.
OTHER_QUOTING = {
    *("ANSI", "ANSI_QUOTES", "DB2", "MAXDB", "MSSQL", "NO_BACKSLASH_ESCAPES"),
    *("ORACLE", "POSTGRESQL"),
}

TIMED_OUT = {1205, 1317, 1969, 3024}  # a lock wait, a KILL, MariaDB's timeout and MySQL's
LOST = {1053, 1927, 2006, 2013, 2055, 4031}
BUSY = {1040, 1203, 1226, 1213}  # too many connections (in all, per user, of this one), a deadlock
TLS_FILES = ("ssl_ca", "ssl_cert", "ssl_key")
TLS_SWITCHES = ("ssl_disabled", "ssl_verify_cert", "ssl_verify_identity")
KEY_RANGES = 500
MAX_PACKED_CELLS = 2_000_000
PACKED_BYTES = f"CAST(LEAST(@@max_allowed_packet, {1 << 26}) - 1024 AS UNSIGNED)"
# A FLOAT is sent with six digits. Where those do not say it all, different ones would count as one.
WHOLE_FLOAT = "IF(CAST(CONCAT({0}) AS FLOAT) = {0}, CONCAT({0}) + 0e0, {0} + 0e0)"
CONVERSIONS = {"bit": "({} + 0)", "float": WHOLE_FLOAT, "json": "CAST({} AS CHAR)"}
READ_AS = {"year": "smallint"}
INTEGERS = ("bigint", "int", "mediumint", "smallint")


class Engine(PooledWarehouse):
    driver_errors = (Error,)
    collated_types = ("char", "longtext", "mediumtext", "text", "tinytext", "varchar")
    conversions = CONVERSIONS
    length_function = "CHAR_LENGTH"
    planning_queries = 1
    time_zone_query = TIME_ZONE

    def translate_error(self, error: Exception) -> WarehouseError:
        number, message = cast(Error, error).errno, str(cast(Error, error).msg)
        if number in TIMED_OUT:
            return OverLimit(message)
        return Disconnected(message) if number in LOST | BUSY else WarehouseError(message)

    def is_transient(self, error: Exception) -> bool:
        return cast(Error, error).errno in LOST | BUSY

    def plan_sample(self, table: Table, rows: int, seed: int) -> SamplePlan | None:
        """By ranges of a whole-number key. Without one, the server has to pass over every row."""
        if not (total := self._rows_over(table, rows)):
            return None
        name, share = self.source(table), rows / total
        whole = {c.name for c in table.columns if c.normalized_type in INTEGERS and not c.nullable}
        if key := next((key[0] for key in table.unique_keys if key[0] in whole), None):
            column = self.dialect.quote(key)
            first, last = self.first_row(f"SELECT MIN({column}), MAX({column}) FROM {name}")
            stride = (last - first) // KEY_RANGES + 1 if last is not None else 0
            if (width := round(stride * share)) and last - first < 10 * total:
                chance = random.Random(seed)
                starts = (s + chance.randint(0, stride - width) for s in range(first, last, stride))
                ranges = " OR ".join(f"{column} BETWEEN {s} AND {s + width - 1}" for s in starts)
                return SamplePlan(
                    f"{name} WHERE {ranges}", total, rows / KEY_RANGES, width / stride
                )
        in_one_order = " USE INDEX ()" if table.kind == "table" else ""
        return SamplePlan(f"{name}{in_one_order} WHERE RAND({seed}) < {share}", total, share=share)

    def packed_integers(self, table: Table, columns: Sequence[Column]) -> bytes | None:
        """As one text, since a packet for each row takes longer to read than the server to scan."""
        cells = (table.estimated_rows or 0) * len(columns)
        if cells > MAX_PACKED_CELLS or any(c.normalized_type not in INTEGERS for c in columns):
            return None
        names = list(map(self.column_sql, columns))
        listed = ", ".join(f"{name}, ' '" for name in names)
        filled = " AND ".join(f"{name} IS NOT NULL" for name in names)
        rows, text = self.first_row(
            f"SELECT COUNT(*), GROUP_CONCAT({listed} SEPARATOR '') "
            f"FROM {self.source(table)} WHERE {filled}"
        )
        numbers = pc.split_pattern(pa.array([text or ""]), " ").flatten()[:-1]
        if len(numbers) < rows * len(columns):  # the server cuts a long text short, with no error
            return None
        return bytes(numbers.cast(pa.int64()).to_numpy().astype(">i8").data)

    def change_tokens(self, tables: Sequence[Table]) -> dict[TableRef, str]:
        found = {
            TableRef(None, schema, name): token
            for schema in {table.db or "" for table in tables}
            for name, token in self.optional_rows(WRITTEN.format(schema=self.literal(schema)))
        }
        twins = Counter(found.values())  # which RENAME TABLE could swap unseen
        return {t.ref: found[t.ref] for t in tables if twins[found.get(t.ref)] == 1}

    def write_access(self) -> list[str]:
        return writing_grants(statement for (statement,) in self.rows("SHOW GRANTS"))

    def _connect(self) -> Any:
        """In pure Python: the driver's C extension may not load beside Python's own OpenSSL."""
        parameters = {
            "connection_timeout": CONNECT_SECONDS,
            "conn_attrs": {"program_name": "thoth"},
            **self.connection.url.translate_connect_args(username="user"),
            **_url_parameters(self.connection),
            "autocommit": True,
            "charset": "utf8mb4",
            "client_flags": [-ClientFlag.MULTI_STATEMENTS, -ClientFlag.LOCAL_FILES],
            "compress": False,
        }
        try:
            db = MySQLConnection(**parameters)
        except AttributeError as error:  # how the driver refuses a parameter
            raise bad_url(self.connection, error) from None
        except Error as error:
            if isinstance(cause := error.__cause__, SSLCertVerificationError):  # numbered as LOST
                raise Disconnected(f"The server's certificate is not trusted: {cause}") from None
            raise error if self.is_transient(error) else Disconnected(error.msg) from None
        modes = ",".join(set(db.sql_mode.split(",")) - OTHER_QUOTING)
        lock_wait = max(1, round(self.connection.settings.profile.lock_timeout))
        db.cmd_query("SET SESSION TRANSACTION READ ONLY")
        db.cmd_query(
            f"SET sql_mode = '{modes}', lock_wait_timeout = {lock_wait}, "
            f"sql_select_limit = {2**64 - 1}"
            " /*!80003 , information_schema_stats_expiry = 0 */"  # or they may be a day old
        )
        if zone := self.chosen_time_zone:
            self._set_time_zone(db, zone)
        return db

    def _set_time_zone(self, db: MySQLConnection, zone: str) -> None:
        try:
            db.cmd_query(f"SET time_zone = {self.literal('+00:00' if zone == 'UTC' else zone)}")
        except Error as error:
            db.close()
            raise Disconnected(
                f"The server refuses query_timezone: {error.msg}. It knows zones by name only "
                "once mysql_tzinfo_to_sql has loaded them."
            ) from None

    def _kill(self, thread: int | None) -> None:
        """Closing alone would leave the server at work until it next has a row to send."""
        with suppress(Error, Disconnected), closing(self._connect()) as db:
            db.cmd_query(f"KILL {thread}")

    def _limits(self, db: MySQLConnection, timeout: float) -> str:
        time_limit = (
            f"max_statement_time = {max(timeout, 0.001):f}"
            if "MariaDB" in (db.server_info or "")
            else f"max_execution_time = {max(1, round(timeout * 1000))}"
        )
        longest = PACKED_BYTES if self.scanning else "DEFAULT"
        return f"SET {time_limit}, group_concat_max_len = {longest}"

    def _batches(self, sql: str, timeout: float) -> Batches:
        with closing(self._pool.connect()) as borrowed:
            db = cast(MySQLConnection, borrowed.dbapi_connection)
            thread = db.connection_id
            try:
                db.cmd_query(self._limits(db, timeout))
                with self.interruptible(lambda: self._kill(thread)):
                    yield from read_batches(
                        db, f"/* {self.tag} */ {sql}", timeout + CONNECT_SECONDS
                    )
            except BaseException as error:
                lost = isinstance(error, Error) and error.errno in LOST
                silent = isinstance(error, ReadTimeoutError)
                if (
                    lost
                    or silent
                    or db.unread_result
                    or not isinstance(error, Error | GeneratorExit)
                ):
                    db.shutdown()
                    borrowed.invalidate()
                    if lost:  # as the idle ones then probably are
                        self._pool.dispose()
                    else:
                        self._kill(thread)
                raise

    def _list_objects(self) -> Listing:
        listing = Listing()
        found = (name for (name,) in self.rows(SCHEMAS))
        for schema in chosen_schemas(self.connection, found, self.connection.url.database):
            self._list_schema(schema, listing)
        return listing

    def _list_schema(self, schema: str, listing: Listing) -> None:
        def read(sql: str) -> Iterator[Any]:
            for name, *facts in self.rows(sql.format(schema=self.literal(schema))):
                yield TableRef(None, schema, name), *facts

        for table, is_view, comment, rows in read(TABLES):  # a view's comment is the word VIEW
            listing.tables[table] = (
                TableRow("view") if is_view else TableRow("table", comment or None, rows)
            )
        listing.columns += (
            ColumnRow(table, name, native, bool(nullable), comment, READ_AS.get(plain, plain))
            for table, name, native, nullable, comment, plain in read(COLUMNS)
        )
        for table, name, expression in read(GENERATED):
            # MySQL puts a backslash before each quote there.
            listing.generated[table][name] = expression.replace("\\'", "'")
        listing.definitions.update(read(VIEWS))
        listing.keys += group_keys((t, key, key == "PRIMARY", c) for t, key, c in read(KEYS))
        listing.references += group_references(
            (table, name, TableRef(None, to_schema, to_table), own, target)
            for table, name, to_schema, to_table, own, target in read(REFERENCES)
        )


def _url_parameters(connection: Connection) -> dict[str, Any]:
    """Without ssl_verify_cert, the driver ignores ssl_ca, and goes on in clear if TLS is off."""
    given = url_parameters(connection, TLS_FILES, TLS_SWITCHES)
    if given.get("ssl_verify_identity") or given.get("ssl_verify_cert", "ssl_ca" in given):
        given["ssl_verify_cert"] = True
        for name in ("ssl_disabled", "unix_socket"):
            if given.get(name):
                raise bad_url(connection, f"with {name} there is no certificate to verify.")
    return given
