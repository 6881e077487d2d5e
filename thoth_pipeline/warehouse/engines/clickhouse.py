"""ClickHouse 24 or later, over HTTP. It declares no unique or foreign keys."""

import re
import uuid
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import cached_property
from typing import Any

import clickhouse_connect
from clickhouse_connect.driver import Client
from clickhouse_connect.driver.exceptions import Error, OperationalError
from urllib3.exceptions import HTTPError

from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.model.structure import Column, Table
from thoth_pipeline.warehouse.arrow import to_rows
from thoth_pipeline.warehouse.base import (
    Disconnected,
    OverLimit,
    SamplePlan,
    WarehouseError,
)
from thoth_pipeline.warehouse.budget import GB
from thoth_pipeline.warehouse.deadline import deadline
from thoth_pipeline.warehouse.engines.clickhouse_stream import read_stream
from thoth_pipeline.warehouse.remote import (
    HttpWarehouse,
    chosen_schemas,
    refuse_time_zone,
    url_parameters,
    writing_grants,
)
from thoth_pipeline.warehouse.results import Batches
from thoth_pipeline.warehouse.sampling import in_runs
from thoth_pipeline.warehouse.statements import first_word
from thoth_pipeline.warehouse.structure import ColumnRow, Listing, TableRow

SCHEMAS = """
SELECT name FROM system.databases
WHERE lower(name) NOT IN ('system', 'information_schema') AND engine NOT IN ('Filesystem', 'S3')
"""
# A materialized view keeps its rows in an .inner table.
TABLES = """
SELECT database, name, engine, comment, total_rows, as_select FROM system.tables
WHERE has([{schemas}], database) AND NOT startsWith(name, '.inner')
"""
COLUMNS = """
SELECT database, table, name, type, comment, default_expression FROM system.columns
WHERE has([{schemas}], database) AND default_kind != 'EPHEMERAL' ORDER BY position
"""
# With the tables that only pass on the rows of another: a Distributed one, a materialized view.
UNMERGED = r"""
WITH versioned AS (
    SELECT database, name FROM system.tables WHERE match(create_table_query,
        'ENGINE = \\w*(Replacing|Collapsing|Summing|Aggregating|Coalescing)MergeTree'))
SELECT database, name FROM versioned
UNION ALL
SELECT database, name FROM system.tables
WHERE (extract(engine_full, '^Distributed\\([^,]*, \'(.*?)\','),
       extract(engine_full, '^Distributed\\([^,]*, [^,]*, \'(.*?)\'')) IN versioned
   OR engine = 'MaterializedView' AND replaceAll(extract(create_table_query, ' TO (\\S+)'), '`', '')
      IN (SELECT concat(database, '.', name) FROM versioned)
"""
# A policy without a table is for its whole database. Reading them takes its own grant.
FILTERED = """
SELECT '', t.database, t.name FROM system.tables t JOIN system.row_policies p USING database
WHERE (p.table = '' OR p.table = t.name) AND coalesce(select_filter, '1') != '1'
  AND if(apply_to_all, NOT hasAny(apply_to_except, arrayPushBack(enabledRoles(), currentUser())),
         hasAny(apply_to_list, arrayPushBack(enabledRoles(), currentUser())))
"""
MERGE_TREES = "SELECT database, name FROM system.tables WHERE endsWith(engine, 'MergeTree')"
# Parts never change: every insert, merge and mutation makes new ones. It takes its own grant.
PARTS = """
SELECT database, table, toString((sum(cityHash64(name, hash_of_all_files)), currentUser()))
FROM system.parts WHERE active GROUP BY database, table
"""
KINDS = {
    "table": r".*MergeTree|(Tiny|Stripe)?Log|Memory|Distributed|Buffer|Join|EmbeddedRocksDB",
    "materialized_view": "MaterializedView",
    "view": ".*View",
    "external": ".*",
}
WRAPPERS = re.compile(r"(?:LowCardinality\(|Nullable\(|SimpleAggregateFunction\(\w+, )*(\w+)")
# Other types are read as text: Arrow would get an enum's number, or a UUID's bytes.
ARROW_TYPES = re.compile(r"U?Int(8|16|32|64)|Float\d+|Decimal\d*|String|Bool|Date32|DateTime64")
CONVERSIONS = {"Date": "toDate32({})", "DateTime": "toDateTime64({}, 0)", "Nothing": "{}"}
# A user's profile may say to cut a result short, without a word.
CUTTING_SHORT = {
    **{f"{each}_overflow_mode": "throw" for each in ("group_by", "read", "result", "timeout")},
    **dict.fromkeys(("limit", "offset", "skip_unavailable_shards"), "0"),
}
SETTINGS = {
    **CUTTING_SHORT,
    "cancel_http_readonly_queries_on_client_close": 1,
    "count_distinct_implementation": "uniqExact",
    "output_format_arrow_string_as_string": 1,
}

OVER_LIMIT = {158, 159, 160, 201, 241, 307, 394, 396, 473}
NOT_ADMITTED = {192, 193, 194, 195, 516}
BUSY = {202, 203, 209, 210, 279}  # too many queries, or a replica out of reach
TLS_FILES = ("ca_cert", "client_cert", "client_cert_key")
RUNS = 50


class Engine(HttpWarehouse[Client]):
    driver_errors = (Error, HTTPError)
    columnar = metered = True
    length_function = "lengthUTF8"
    max_pulled_key = 2_000_000
    planning_queries = 1
    filtered_tables = FILTERED
    time_zone_query = "SELECT timezone()"

    def translate_error(self, error: Exception) -> WarehouseError:
        message = str(error).split("server response: ", 1)[-1]
        code = getattr(error, "code", None)
        if code in OVER_LIMIT:
            return OverLimit(message)
        lost = code is None and isinstance(error, OperationalError | HTTPError)
        return Disconnected(message) if lost or code in NOT_ADMITTED else WarehouseError(message)

    def is_transient(self, error: Exception) -> bool:
        """The driver itself repeats a request whose connection had closed."""
        return getattr(error, "code", None) in BUSY

    def source(self, table: Table) -> str:
        """`*` would leave out materialized and alias columns."""
        name = super().source(table)
        if not table.needs_final:
            return name
        listed = ", ".join(self.dialect.quote(column.name) for column in table.columns)
        return f"(SELECT {listed} FROM {name} FINAL)"

    def plan_sample(self, table: Table, rows: int, seed: int) -> SamplePlan | None:
        """Rows from some granules, so that the others are not read."""
        name = self.source(table)
        if (total := self.count_rows(name)) <= rows:
            return None
        if table.ref in self._merge_trees and not table.needs_final:
            position = "_part_offset + _part_index * 2654435761"  # parts start out of step
            return in_runs(f"{name} PREWHERE", position, total, rows, seed, RUNS)
        drawn = f"cityHash64(rowNumberInAllBlocks(), {seed}) % {total} < {rows}"
        return SamplePlan(f"{name} WHERE {drawn}", total)

    def change_tokens(self, tables: Sequence[Table]) -> dict[TableRef, str]:
        found = {TableRef(None, db, name): token for db, name, token in self.optional_rows(PARTS)}
        return {table.ref: found[table.ref] for table in tables if table.ref in found}

    def column_sql(self, column: Column) -> str:
        """Nullable, or an outer join would give 0 for a missing row."""
        return f"toNullable({_for_arrow(super().column_sql(column), column.native_type)})"

    def write_access(self) -> list[str]:
        if self._client.server_settings["readonly"].value != "0":
            return []
        shown = self._client.raw_query("SHOW GRANTS FINAL", fmt="TSVRaw")
        return writing_grants(shown.decode().splitlines())

    @cached_property
    def _merge_trees(self) -> set[TableRef]:
        return {TableRef(None, *row) for row in self.rows(MERGE_TREES)}

    def _connect(self) -> Client:
        # session_timezone would not do: toDate() of a stored column ignores it.
        refuse_time_zone(self.connection, "toDate(sold_at, 'Europe/Rome')")
        settings = self.connection.settings
        longest = max(settings.profile.statement_timeout, settings.probe.answer_timeout)
        given = url_parameters(self.connection, TLS_FILES, switches=("secure", "verify"))
        protocols = self.connection.url.drivername.partition("+")[2], given.pop("protocol", "")
        checked = given.get("verify") or any(name in given for name in TLS_FILES)
        implied = "https" in protocols or bool(checked)
        try:
            return clickhouse_connect.get_client(
                **self.connection.url.translate_connect_args(),
                secure=given.pop("secure", implied),
                generic_args=given,
                client_name="thoth",
                autogenerate_session_id=False,  # a session runs one query at a time
                send_receive_timeout=int(longest) + 30,
                show_clickhouse_errors="scrub",
            )
        except Error as error:
            cause = error.__cause__ or self.translate_error(error)
            raise Disconnected(str(cause)) from None

    def _settings(self, timeout: float) -> dict[str, Any]:
        """Without those that the user's profile fixes, as `readonly` there does."""
        known = self._client.server_settings
        for name in CUTTING_SHORT.keys() & known.keys():
            if known[name].readonly and known[name].value != CUTTING_SHORT[name]:
                raise Disconnected(
                    f"The user's profile fixes {name} = {known[name].value}, so a result could "
                    f"lack rows without an error. Set it to {CUTTING_SHORT[name]} there."
                )
        wanted = {**SETTINGS, "log_comment": self.tag, "max_execution_time": timeout}
        if known["readonly"].value == "0":
            wanted["readonly"] = 1
        if not self.scanning:
            wanted["max_bytes_to_read"] = int(self.connection.settings.budget.probe_gb * GB) or 1
        return {k: value for k, value in wanted.items() if k in known and not known[k].readonly}

    def _kill(self, query_id: str) -> None:
        with suppress(Error):
            self._client.command(f"KILL QUERY WHERE query_id = '{query_id}' ASYNC")

    def _stream(self, sql: str, timeout: float) -> Batches:
        query_id = str(uuid.uuid4())
        settings = self._settings(timeout) | {"query_id": query_id}
        send: Any = self._client.raw_stream
        with (
            deadline(timeout + 1, lambda: self._kill(query_id)),
            self.interruptible(lambda: self._kill(query_id)),
            closing(send(sql, settings=settings, fmt="ArrowStream")) as response,
        ):
            yield from read_stream(response)

    def _batches(self, sql: str, timeout: float) -> Batches:
        # Neither asks for anything that Arrow would get wrong.
        if self.scanning or first_word(sql) in ("DESC", "DESCRIBE", "EXPLAIN"):
            yield from self._stream(sql, timeout)
            return
        sql = sql.rstrip("; \t\r\n")
        described = to_rows(self._stream(f"DESCRIBE ({sql}\n)", timeout)).fetch(1 << 20)
        names = [self.dialect.quote(name) for name, *_ in described]
        wanted = [_for_arrow(name, row[1]) for name, row in zip(names, described, strict=True)]
        if wanted != names:
            sql = f"SELECT {', '.join(wanted)} FROM ({sql}\n)"
        with closing(self._stream(sql, timeout)) as batches:
            yield from (batch.rename_columns([row[0] for row in described]) for batch in batches)

    def _list_objects(self) -> Listing:
        listing = Listing()
        found = (name for (name,) in self.rows(SCHEMAS))
        chosen = chosen_schemas(self.connection, found, self.connection.url.database)
        schemas = ", ".join(map(self.literal, chosen))
        unmerged = {TableRef(None, *names) for names in self.rows(UNMERGED)}
        for db, name, engine, comment, rows, query in self.rows(TABLES.format(schemas=schemas)):
            kind = next(kind for kind, engines in KINDS.items() if re.fullmatch(engines, engine))
            ref = TableRef(None, db, name)
            listing.tables[ref] = TableRow(kind, comment or None, rows, needs_final=ref in unmerged)
            listing.definitions[ref] = query
        for db, table, name, native, comment, default in self.rows(COLUMNS.format(schemas=schemas)):
            nullable = native.startswith(("Nullable(", "LowCardinality(Nullable("))
            ref = TableRef(None, db, table)
            listing.columns.append(ColumnRow(ref, name, native, nullable, comment, _plain(native)))
            if default:
                listing.generated[ref][name] = default
        return listing


def _plain(native_type: str) -> str:
    """`LowCardinality(Nullable(String))` is a `String`."""
    return match[1] if (match := WRAPPERS.match(native_type)) else native_type


def _for_arrow(sql: str, native_type: str) -> str:
    kind = _plain(native_type)
    return sql if ARROW_TYPES.fullmatch(kind) else CONVERSIONS.get(kind, "toString({})").format(sql)
