"""BigQuery. Every query has a dry run first, which proves that it only reads and what it costs."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

from google.api_core import exceptions
from google.auth.credentials import AnonymousCredentials
from google.auth.exceptions import GoogleAuthError
from google.cloud import bigquery
from google.cloud.bigquery.retry import DEFAULT_RETRY
from google.cloud.bigquery.table import RowIterator
from requests import RequestException

from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.model.structure import Column, Table
from thoth_pipeline.project.connection import Connection
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.warehouse.arrow import empty_batch, in_zone, to_rows
from thoth_pipeline.warehouse.base import (
    Disconnected,
    OverBudget,
    OverLimit,
    SamplePlan,
    WarehouseError,
)
from thoth_pipeline.warehouse.budget import GB
from thoth_pipeline.warehouse.engines.bigquery_datasets import (
    Storage,
    list_dataset,
    name_parent_columns,
    read_storage,
)
from thoth_pipeline.warehouse.remote import (
    HttpWarehouse,
    chosen_schemas,
    refuse_unknown,
    url_parameters,
)
from thoth_pipeline.warehouse.results import Batches, Rows
from thoth_pipeline.warehouse.structure import Listing, SchemaRef, SearchPath

PARAMETERS = ("anonymous", "billing_project", "credentials_path", "endpoint", "location")
REQUEST: dict[str, Any] = {"retry": DEFAULT_RETRY.with_timeout(60), "timeout": 60}
"""The driver repeats what is transient, and would go on for ten minutes."""
LEAST_BILLED = 10 << 20
SAMPLED_BYTES = 8 * GB
"""A block holds up to a gigabyte, and TABLESAMPLE draws whole blocks."""
PROBE_PAGE_ROWS = 1000
AS_TEXT = {
    **dict.fromkeys(("array", "json", "range", "struct"), "NULLIF(TO_JSON_STRING({}), 'null')"),
    "geography": "ST_ASTEXT({})",
    "interval": "CAST({} AS STRING)",
}
LIMITS = {"bytesBilledLimitExceeded", "quotaExceeded", "resourcesExceeded", "stopped", "timeout"}
WRITING = ["bigquery.tables.delete", "bigquery.tables.update", "bigquery.tables.updateData"]


class Engine(HttpWarehouse[bigquery.Client]):
    driver_errors = (exceptions.GoogleAPIError, GoogleAuthError, RequestException, TimeoutError)
    columnar = metered = bills_bytes = True
    conversions = AS_TEXT
    max_pulled_key = 0  # its rows come as JSON
    time_zone_query = "SELECT @@time_zone"  # a project may have a default

    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self._stored: dict[tuple[str, str], dict[str, Storage]] = {}
        self._hiding: dict[TableRef, bool] = {}

    def translate_error(self, error: Exception) -> WarehouseError:
        if isinstance(error, TimeoutError):
            return OverLimit("Cancelled after the timeout.")
        if not isinstance(error, exceptions.GoogleAPICallError):
            return Disconnected(str(error))
        first: dict[str, str] = next(iter(error.errors), {})
        message = first.get("message") or error.message
        if first.get("reason") in LIMITS:
            return OverLimit(message)
        lost = isinstance(error, exceptions.ServerError | exceptions.Unauthorized)
        return Disconnected(message) if lost else WarehouseError(message)

    def search_path(self) -> SearchPath:
        dataset = self.connection.url.database
        return SearchPath([SchemaRef(self._project, dataset)], self._client.project)

    def hides_rows(self, table: Table) -> bool:
        """Listing its policies takes more than a reader's role, but a dry run tells anyone."""
        if table.ref not in self._hiding:
            hides = False
            with self.translating_errors(), suppress(exceptions.ClientError):
                hides = _has_row_policy(self._dry_run(self._trial(table, ())))
            self._hiding[table.ref] = hides
        return self._hiding[table.ref]

    def source(self, table: Table) -> str:
        """A large table that requires a partition filter is never read whole: it refuses."""
        name, storage = self._aliased(table), self._storage(table)
        small = (table.estimated_rows or 0) <= self.connection.settings.profile.sample_rows
        if storage.required_filter and small and storage.size <= SAMPLED_BYTES:
            return f"(SELECT * FROM {name} WHERE {storage.required_filter})"
        return name

    def _aliased(self, table: Table) -> str:
        """In `SELECT status FROM status`, the name is that of the whole row."""
        name = table.ref.sql(self.dialect)
        hidden = any(column.name.casefold() == table.name.casefold() for column in table.columns)
        return f"{name} AS thoth_row" if hidden else name

    def plan_sample(self, table: Table, rows: int, seed: int) -> SamplePlan | None:
        """Rows from some blocks. BigQuery takes no seed."""
        if not (total := self._rows_over(table, rows)):
            return None
        source, share = self._aliased(table), max(rows / total, self._share_read(table))
        if share < 1:
            source += f" TABLESAMPLE SYSTEM ({100 * share:.10f} PERCENT)"
        conditions = (self._storage(table).required_filter, f"RAND() < {rows / total / share:.15f}")
        return SamplePlan(f"{source} WHERE {' AND '.join(filter(None, conditions))}", total)

    def bytes_read(self, table: Table, *, whole: bool) -> int:
        share = 1 if whole else self._share_read(table)
        return max(LEAST_BILLED, round(self._storage(table).size * share))

    def change_tokens(self, tables: Sequence[Table]) -> dict[TableRef, str]:
        stored = (t for t in tables if t.kind.endswith("table") and not t.error)
        tokens = {table.ref: self._storage(table).version for table in stored}
        return {ref: token for ref, token in tokens.items() if token}

    def _changes_unseen(self, table: Table) -> bool:
        """Streamed rows are in every query at once, and in the table's size only much later."""
        try:
            found = self._client.get_table(".".join(table.ref.parts(self.dialect)), **REQUEST)
        except self.driver_errors:
            return True
        return found.streaming_buffer is not None or self.hides_rows(table)

    def compares_differently(self, table: Table, column: Column) -> bool:
        return column.name in self._storage(table).collated

    def try_reading(self, table: Table, columns: Sequence[Column]) -> None:
        with self.translating_errors():
            self._dry_run(self._trial(table, columns))

    def _trial(self, table: Table, columns: Sequence[Column]) -> str:
        listed = ", ".join(self.dialect.quote(column.name) for column in columns) or "1"
        condition = self._storage(table).required_filter or "TRUE"
        return f"SELECT {listed} FROM {self._aliased(table)} WHERE {condition}"

    def write_access(self) -> list[str]:
        """Of one table in each dataset, since it is tables whose permissions can be tested."""
        found = []
        for dataset in self._datasets():
            if SchemaRef(dataset.project, dataset.dataset_id) in self.unread:
                continue
            for table in self._client.list_tables(dataset, max_results=1, **REQUEST):
                held = self._client.test_iam_permissions(table.reference, WRITING, **REQUEST)
                found += [f"{each} in {dataset.dataset_id}" for each in held.get("permissions", ())]
        return found

    def _share_read(self, table: Table) -> float:
        """TABLESAMPLE fails under a row policy."""
        size = self._storage(table).size
        return 1 if size <= SAMPLED_BYTES or self.hides_rows(table) else SAMPLED_BYTES / size

    def _storage(self, table: Table) -> Storage:
        dataset = table.catalog or "", table.db or ""
        if dataset not in self._stored:
            self._stored[dataset] = read_storage(self, *dataset)
        return self._stored[dataset].get(table.name, Storage())

    def _connect(self) -> bigquery.Client:
        given = url_parameters(self.connection, ["credentials_path"], ["anonymous"])
        refuse_unknown(self.connection, PARAMETERS)
        options: dict[str, Any] = {
            "project": given.get("billing_project", self.connection.url.host),
            "location": given.get("location"),
            "client_options": {"api_endpoint": given.get("endpoint")},
        }
        if path := given.get("credentials_path"):
            try:
                return bigquery.Client.from_service_account_json(path, **options)  # type: ignore
            except ValueError:
                raise Refused(f"{path} is not a service account's key file.") from None
        anonymous = AnonymousCredentials() if given.get("anonymous") else None  # type: ignore
        return bigquery.Client(credentials=anonymous, **options)

    @property
    def _project(self) -> str:
        return self.connection.url.host or self._client.project

    def _configuration(self, **settings: Any) -> bigquery.QueryJobConfig:
        _, connection, purpose = self.tag.lower().split(":")
        labels = {"application": "thoth", "connection": connection[:63], "purpose": purpose}
        if dataset := self.connection.url.database:
            settings["default_dataset"] = bigquery.DatasetReference(self._project, dataset)
        if zone := self.chosen_time_zone:
            settings["connection_properties"] = [bigquery.ConnectionProperty("time_zone", zone)]
        return bigquery.QueryJobConfig(labels=labels, use_legacy_sql=False, **settings)

    def _dry_run(self, sql: str) -> bigquery.QueryJob:
        job = self._client.query(sql, self._configuration(dry_run=True), **REQUEST)
        if job.statement_type != "SELECT":
            raise WarehouseError(f"Only a query can be run, and this is {job.statement_type}.")
        return job

    def _estimate(self, dry_run: bigquery.QueryJob) -> int:
        """Under a row policy the bytes are hidden, so a scan reckons with the tables' sizes."""
        size = dry_run.total_bytes_processed
        if self.budget and _has_row_policy(dry_run):
            tables = (self._client.get_table(t, **REQUEST) for t in dry_run.referenced_tables)
            size = sum(table.num_bytes or 0 for table in tables)
        return max(LEAST_BILLED, size) if size else 0

    def _allowance(self, estimate: int) -> int:
        if self.budget:
            if (allowed := self.budget.reserve(estimate)) is None:
                raise OverBudget("Not read: it does not fit in what is left of budget.scan_gb.")
            return allowed
        most = self.connection.settings.budget.probe_gb
        if estimate > most * GB:
            raise OverBudget(
                f"Over budget: it would read {estimate / GB:,.1f} GB, and budget.probe_gb is "
                f"{most:g}. Select fewer columns or filter on a partition; LIMIT saves nothing."
            )
        return int(most * GB)

    def _run(self, sql: str, timeout: float, page_rows: int | None) -> RowIterator:
        estimate = self._estimate(dry_run := self._dry_run(sql))
        configuration = self._configuration(
            maximum_bytes_billed=max(1, self._allowance(estimate)),  # 0 would mean no limit
            job_timeout_ms=max(1, round(timeout * 1000)),
        )
        job = self._client.query(sql, configuration, **REQUEST)

        def cancel() -> None:
            with suppress(*self.driver_errors):
                job.cancel(**REQUEST)

        try:
            with self.interruptible(cancel):
                rows: Any = job.result(page_rows, retry=REQUEST["retry"], timeout=timeout)
            return rows  # type: ignore[no-any-return]
        except (TimeoutError, KeyboardInterrupt):
            cancel()
            raise
        finally:
            if self.budget:  # a job that was cancelled may be billed in full
                billed = None if _has_row_policy(dry_run) else job.total_bytes_billed
                self.budget.settle(estimate, estimate if billed is None else billed)

    def _batches(self, sql: str, timeout: float, page_rows: int | None = None) -> Batches:
        rows = self._run(sql, timeout, page_rows)
        if not rows.total_rows:
            yield empty_batch([field.name for field in rows.schema])
        else:
            zone = cache(self.time_zone)
            yield from (in_zone(batch, zone) for batch in rows.to_arrow_iterable())

    @contextmanager
    def _query(self, sql: str, timeout: float) -> Iterator[Rows]:
        yield to_rows(self._batches(sql, timeout, PROBE_PAGE_ROWS))

    def _datasets(self) -> list[bigquery.DatasetReference]:
        found = (each.dataset_id for each in self._client.list_datasets(self._project, **REQUEST))
        chosen = chosen_schemas(self.connection, found, self.connection.url.database)
        return [bigquery.DatasetReference(self._project, name) for name in chosen]

    def _list_objects(self) -> Listing:
        """By dataset, which needs no permission on the project and spans regions."""

        def read(schema: SchemaRef) -> Listing:
            listing, names = Listing(), (schema.catalog or "", schema.db or "")
            self._stored[names] = read_storage(self, *names)
            list_dataset(self, *names, self._stored[names], listing)
            return listing

        datasets = [SchemaRef(each.project, each.dataset_id) for each in self._datasets()]
        listing = self._list_apart(datasets, read)
        name_parent_columns(listing)
        return listing


def _has_row_policy(job: bigquery.QueryJob) -> bool:
    """The driver has no property for this field of the REST interface."""
    security = job._properties.get("statistics", {}).get("rowLevelSecurityStatistics", {})
    return bool(security.get("rowLevelSecurityApplied"))
