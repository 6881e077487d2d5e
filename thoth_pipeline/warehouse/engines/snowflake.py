"""Snowflake. It has no read-only mode, so the guard and the role are what protect it."""

import atexit
import json
import os
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from math import ceil
from typing import Any, cast

import pyarrow as pa
import pyarrow.compute as pc
import snowflake.connector
from snowflake.connector import SnowflakeConnection, errors
from snowflake.connector.cursor import SnowflakeCursor

from thoth_pipeline.model.display_names import TableRef, split_name
from thoth_pipeline.model.structure import COMPUTED_KINDS, Column, Table
from thoth_pipeline.project.connection import Connection
from thoth_pipeline.warehouse.arrow import empty_batch
from thoth_pipeline.warehouse.base import (
    Disconnected,
    OverLimit,
    SamplePlan,
    WarehouseError,
)
from thoth_pipeline.warehouse.engines.snowflake_schemas import SCHEMAS, SchemaReader, Stored
from thoth_pipeline.warehouse.remote import (
    PooledWarehouse,
    bad_url,
    chosen_schemas,
    url_parameters,
)
from thoth_pipeline.warehouse.results import Batches, Rows
from thoth_pipeline.warehouse.statements import first_word
from thoth_pipeline.warehouse.structure import (
    Listing,
    SchemaRef,
    SearchPath,
)

# Otherwise every sign-in asks the cloud providers' metadata servers, for Snowflake's statistics.
os.environ.setdefault("SNOWFLAKE_DISABLE_PLATFORM_DETECTION", "true")

# A role sees these only with a grant on the SNOWFLAKE database.
FILTERED = """
SELECT ref_database_name, ref_schema_name, ref_entity_name
FROM snowflake.account_usage.policy_references WHERE policy_kind = 'ROW_ACCESS_POLICY'
"""
SEARCH_PATH = "SELECT CURRENT_DATABASE(), CURRENT_SCHEMAS()::VARCHAR"
WRITE_GRANTS = """
SELECT privilege_type, LOWER(object_type), COUNT(*) FROM information_schema.object_privileges
WHERE IS_ROLE_IN_SESSION(grantee)
  AND privilege_type RLIKE 'OWNERSHIP|INSERT|UPDATE|DELETE|TRUNCATE|CREATE .*'
GROUP BY privilege_type, object_type ORDER BY 1, 2
"""
AS_TEXT = {
    **dict.fromkeys(("array", "map", "object", "variant"), "TO_JSON({}::VARIANT)"),
    **dict.fromkeys(("geography", "geometry"), "ST_ASWKT({})"),
    "vector": "TO_JSON({}::ARRAY)",
}
SESSION: dict[str, object] = {
    "ABORT_DETACHED_QUERY": True,
    "CLIENT_TELEMETRY_ENABLED": False,
    "QUOTED_IDENTIFIERS_IGNORE_CASE": False,  # or a name could mean another column than was masked
    "ROWS_PER_RESULTSET": 0,  # a user's setting would cut every result short
}
READING = ("DESC", "DESCRIBE", "EXPLAIN", "SELECT", "SHOW", "WITH")
JSON_TYPES = (5, 9, 10)  # the codes of VARIANT, OBJECT and ARRAY
STOPPED = {604, 625, 630}  # cancelled, too many waiting for a lock, and timed out
DRIVER_TIMEOUT = "HYT00"
NO_WAREHOUSE = {606, 90073}  # none is selected, or its resource monitor's quota is used up
SESSION_ENDED = {250002, 390111, 390112, 390114}
SAMPLED_BYTES = 4 * 10**9
"""Some hundreds of micro-partitions."""


class Engine(PooledWarehouse):
    driver_errors = (errors.Error,)
    columnar = metered = True
    max_pulled_key = 2_000_000
    conversions = AS_TEXT
    filtered_tables = FILTERED
    write_grants = WRITE_GRANTS

    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self._schemas: dict[SchemaRef, dict[str, Stored]] = {}

    def close(self) -> None:
        atexit.unregister(self.close)
        super().close()

    def translate_error(self, error: Exception) -> WarehouseError:
        assert isinstance(error, errors.Error)
        if error.errno in STOPPED or error.sqlstate == DRIVER_TIMEOUT:
            return OverLimit(error.raw_msg)
        lost = isinstance(error, errors.OperationalError) or _session_ended(error)
        kind = Disconnected if lost or error.errno in NO_WAREHOUSE else WarehouseError
        return kind(error.raw_msg)

    def is_transient(self, error: Exception) -> bool:
        """The driver itself repeats a request that the network or the service failed."""
        return _session_ended(cast(errors.Error, error))

    def time_zone(self) -> str:
        return self.chosen_time_zone or str(self.first_row("SHOW PARAMETERS LIKE 'TIMEZONE'")[1])

    def search_path(self) -> SearchPath | None:
        """It is a parameter, by default the current schema and then PUBLIC."""
        with suppress(ValueError):
            [(catalog, listed)] = self.optional_rows(SEARCH_PATH)
            names = (split_name(name) for name in json.loads(listed))
            return SearchPath([SchemaRef(*parts) for parts in names if len(parts) == 2], catalog)
        return None

    def plan_sample(self, table: Table, rows: int, seed: int) -> SamplePlan | None:
        """Rows from some micro-partitions. Snowflake takes a seed only for those."""
        if not (total := self._rows_over(table, rows)):
            return None
        source, share = self.source(table), max(rows / total, self._share_read(table))
        if share < 1:
            blocks = f"SAMPLE SYSTEM ({100 * share:.10f}) SEED ({seed % 2**31})"
            source = f"(SELECT * FROM {source} {blocks})"
        return SamplePlan(f"{source} SAMPLE BERNOULLI ({100 * rows / total / share:.10f})", total)

    def bytes_read(self, table: Table, *, whole: bool) -> int:
        return round(self._size(table) * (1 if whole else self._share_read(table)))

    def change_tokens(self, tables: Sequence[Table]) -> dict[TableRef, str]:
        stored = (table for table in tables if table.kind == "table" and not table.error)
        versions = {table.ref: self._stored(table).version for table in stored}
        return {ref: version for ref, version in versions.items() if version}

    def compares_differently(self, table: Table, column: Column) -> bool:
        collated = column.name in self._stored(table).collated
        return collated or super().compares_differently(table, column)

    def _size(self, table: Table) -> int:
        return 0 if table.kind in COMPUTED_KINDS else self._stored(table).size

    def _share_read(self, table: Table) -> float:
        return SAMPLED_BYTES / max(SAMPLED_BYTES, self._size(table))

    def _stored(self, table: Table) -> Stored:
        schema = SchemaRef(table.catalog, table.db)
        if schema not in self._schemas:  # structure was read by an earlier step
            self._schemas[schema] = SchemaReader(self, schema).stored()
        return self._schemas[schema].get(table.name, Stored())

    def _connect(self) -> Any:
        url, zone = self.connection.url, self.chosen_time_zone
        database, _, schema = (url.database or "").partition("/")
        if not database:
            example = "snowflake://user@account/database?warehouse=name"
            raise bad_url(self.connection, f"name a database, as in {example}.")
        account = (url.host or "").removesuffix(".snowflakecomputing.com")
        address = {"account": account, "user": url.username, "password": url.password}
        given = url_parameters(self.connection, files=("private_key_file", "token_file_path"))
        if "private_key_file" in given or "private_key" in given:
            given.setdefault("authenticator", "SNOWFLAKE_JWT")
        parameters: dict[str, Any] = {
            **{name: value for name, value in {**address, "schema": schema}.items() if value},
            "database": database,
            "login_timeout": 30,
            **given,
            "enable_server_session_keep_alive_auto_detection": False,
            "application": "thoth",
            "arrow_number_to_decimal": True,  # or 0.1 would arrive as a float
            "autocommit": False,  # and nothing commits
            "session_parameters": SESSION | ({"TIMEZONE": zone} if zone else {}),
        }
        try:
            session = snowflake.connector.connect(**parameters)
        except errors.Error as error:
            raise Disconnected(error.raw_msg) from None
        atexit.register(self.close)  # probes keep their warehouse, and the driver would complain
        return session

    @contextmanager
    def _cursor(self, sql: str, timeout: float) -> Iterator[SnowflakeCursor]:
        if first_word(sql) not in READING:  # a DROP would commit by itself
            raise WarehouseError("Only a query can be run.")
        limits = {"QUERY_TAG": self.tag, "STATEMENT_TIMEOUT_IN_SECONDS": ceil(timeout)}
        with closing(self._pool.connect()) as borrowed:
            session = cast(SnowflakeConnection, borrowed.dbapi_connection)
            try:
                with (
                    closing(session.cursor()) as cursor,
                    self.interruptible(lambda: self._abort(session)),
                ):
                    cursor.execute(
                        sql, num_statements=1, timeout=timeout, statement_parameters=limits
                    )
                    yield cursor
            except errors.Error as error:
                if _session_ended(error):
                    borrowed.invalidate()
                    self._pool.dispose()
                raise

    def _abort(self, session: SnowflakeConnection) -> None:
        with suppress(errors.Error, Disconnected), closing(self._pool.connect()) as other:
            other.cursor().execute(f"SELECT SYSTEM$CANCEL_ALL_QUERIES({session.session_id})")

    @contextmanager
    def _query(self, sql: str, timeout: float) -> Iterator[Rows]:
        if first_word(sql) in ("SELECT", "WITH"):  # so that its values read as in an answer
            with super()._query(sql, timeout) as rows:
                yield rows
            return
        with self._cursor(sql, timeout) as cursor:  # the others' results are not Arrow
            yield Rows([column.name for column in cursor.description or ()], cursor.fetchmany)

    def _batches(self, sql: str, timeout: float) -> Batches:
        with self._cursor(sql, timeout) as cursor:
            names = [column.name for column in cursor.description or ()]
            tidy = [
                _compact if c.type_code in JSON_TYPES else _widened
                for c in cursor.description or ()
            ]
            if not cursor.rowcount:
                yield empty_batch(names)
                return
            # In nanoseconds, the usual "valid until 9999-12-31" would overflow.
            for table in cursor.fetch_arrow_batches(force_microsecond_precision=True):
                for batch in table.to_batches():
                    arrays = [each(array) for each, array in zip(tidy, batch, strict=True)]
                    yield pa.RecordBatch.from_arrays(arrays, names=names)

    def _list_objects(self) -> Listing:
        self._schemas.clear()
        found = [SchemaRef(*names) for names in self.rows(SCHEMAS)]
        in_url = (self.connection.url.database or "").partition("/")[2]
        chosen = chosen_schemas(self.connection, (schema.db or "" for schema in found), in_url)

        def read(schema: SchemaRef) -> Listing:
            reader = SchemaReader(self, schema)
            self._schemas[schema] = reader.stored()
            return reader.listing()

        return self._list_apart([schema for schema in found if schema.db in chosen], read)


def _session_ended(error: errors.Error) -> bool:
    return isinstance(error, errors.ReauthenticationRequest) or error.errno in SESSION_ENDED


def _compact(array: pa.Array) -> pa.Array:
    """JSON without the lines and spaces that Snowflake adds, as TO_JSON gives it to a scan."""
    if not pa.types.is_string(array.type):
        return array
    return pc.replace_substring_regex(array, r'("(?:\\.|[^"\\])*")|\s+', r"\1")


def _widened(array: pa.Array) -> pa.Array:
    """Each batch has its whole numbers in the narrowest type that holds them."""
    if pa.types.is_integer(array.type) or getattr(array.type, "scale", None) == 0:
        with suppress(pa.ArrowInvalid):
            return array.cast(pa.int64())
    return array
