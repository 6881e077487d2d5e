"""The two ways to run SQL that somebody else wrote: for a look, and for the whole answer."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from thoth_pipeline.catalog.catalog import Catalog, open_catalog
from thoth_pipeline.model.name_resolution import as_in_sql
from thoth_pipeline.model.record import Record
from thoth_pipeline.model.structure import Table
from thoth_pipeline.privacy.masking.error_messages import without_values
from thoth_pipeline.privacy.masking.rules import Masking, Rule
from thoth_pipeline.probe.audit import Entry, audited
from thoth_pipeline.probe.cells import Cell, read_page, shown_cells
from thoth_pipeline.probe.exclusions import refuse_excluded, refuse_redirected
from thoth_pipeline.probe.kept_warehouses import kept_warehouse
from thoth_pipeline.probe.views import traceable_query
from thoth_pipeline.project.connection import Connection
from thoth_pipeline.project.folder import Project
from thoth_pipeline.scan_store.store import NoScan
from thoth_pipeline.sql.guard import ReadOnlyQuery, check_read_only
from thoth_pipeline.warehouse.base import Disconnected, OverLimit, Warehouse, WarehouseError

if TYPE_CHECKING:
    import pyarrow as pa


class MaskedColumn(Record):
    position: int
    header: str
    reason: str


class ProbeResult(Record):
    headers: list[str]
    rows: list[list[Cell]]
    """Decimals, integers past 2^53, NaN, dates and bytes come as text."""
    row_count: int
    truncated: bool
    """Rows were left on the server."""
    sql: str
    wrapped_sql: str
    """The text that was sent."""
    masked: list[MaskedColumn]
    cut_cells: int


class ProbeFailed(WarehouseError):
    def __init__(self, message: str, sent: str) -> None:
        super().__init__(message)
        self.sent = sent


def run_probe(
    project: Project,
    connection_name: str | None,
    sql: str,
    *,
    row_limit: int = 100,
    caller: str = "python",
    timeout: float | None = None,
) -> ProbeResult:
    """The first rows, masked and capped. `timeout` replaces the connection's `probe.timeout`."""
    connection = project.connection(connection_name)
    caps = connection.settings.probe
    with admitted(project, connection, sql, caller) as probe:
        with probe.warehouse.query(probe.query.sql, timeout=timeout or caps.timeout) as result:
            rules = probe.masking.rules(result.headers)
            page = read_page(result, rules, row_limit, caps)
        probe.entry.rows = len(page.rows)
        headers = probe.shown_headers(result.headers, rules)
        masked = [
            MaskedColumn(position=at, header=headers[at], reason=rule.masked_because)
            for at, rule in enumerate(rules)
            if rule.masked_because
        ]
        return ProbeResult.model_construct(
            headers=headers,
            rows=page.rows,
            row_count=len(page.rows),
            truncated=page.truncated,
            sql=sql,
            wrapped_sql=probe.query.sql,
            masked=masked,
            cut_cells=page.cut_cells,
        )


def guarded_batches(
    project: Project, connection_name: str | None, sql: str, *, caller: str = "python"
) -> Iterator["pa.RecordBatch"]:
    """A whole result, neither masked nor capped: for a datamart or counts, never for a model."""
    connection = project.connection(connection_name)
    timeout = connection.settings.probe.answer_timeout
    with admitted(project, connection, sql, caller) as probe:
        for batch in probe.warehouse.batches(probe.query.sql, timeout=timeout):
            probe.entry.rows += batch.num_rows
            yield batch


def guarded_counts(project: Project, connection_name: str, sql: str, *, caller: str) -> list[int]:
    """The one row of a query that only counts. A null counts as 0."""
    batches = guarded_batches(project, connection_name, sql, caller=caller)
    (row,) = [batch for batch in batches if batch.num_rows]
    return [int(column[0].as_py() or 0) for column in row.columns]


@dataclass(frozen=True)
class Probe:
    warehouse: Warehouse
    query: ReadOnlyQuery
    masking: Masking
    entry: Entry

    def shown_headers(self, headers: Sequence[str], rules: Sequence[Rule]) -> list[str]:
        """PIVOT makes headers out of values."""
        if not self.masking.pivots:
            return list(headers)
        return [
            header
            if header.casefold() in self.entry.names
            else str(*shown_cells([header], rule, len(header)))
            for header, rule in zip(headers, rules, strict=True)
        ]


@contextmanager
def admitted(project: Project, connection: Connection, sql: str, caller: str) -> Iterator[Probe]:
    with audited(connection, sql, caller) as entry, ExitStack() as held:
        query = check_read_only(
            sql, connection.dialect, connection.settings.probe.allowed_functions
        )
        warehouse = held.enter_context(kept_warehouse(connection))
        catalog = _catalog(project, connection)
        _note_tables(entry, query, catalog)
        refuse_excluded(query, warehouse, catalog)
        refuse_redirected(query, warehouse, catalog)
        masking = Masking(
            connection,
            catalog,
            query,
            partial(traceable_query, warehouse, catalog),
            partial(_column_names, warehouse),
        )
        try:
            yield Probe(warehouse, query, masking, entry)
        except WarehouseError as error:
            message = str(error)
            if not isinstance(error, Disconnected | OverLimit) and masking.may_be_personal(message):
                message = without_values(message, sql)
            raise ProbeFailed(message, query.sql) from None


def _column_names(warehouse: Warehouse, table: Table) -> Sequence[str]:
    """As they are now. If they cannot be read, one that no scan knows, so that rows are masked."""
    sql = warehouse.limited(f"SELECT * FROM {table.ref.sql(warehouse.dialect)}", 0)
    timeout = warehouse.connection.settings.probe.timeout
    with suppress(WarehouseError), warehouse.query(sql, timeout=timeout) as result:
        return result.headers
    return [*(column.name for column in table.columns), "?"]


def _catalog(project: Project, connection: Connection) -> Catalog | None:
    with suppress(NoScan):
        return open_catalog(project, connection.name)
    return None


def _note_tables(entry: Entry, query: ReadOnlyQuery, catalog: Catalog | None) -> None:
    for parts in query.tables:
        table = catalog.find_table(as_in_sql(parts, catalog.dialect)) if catalog else None
        entry.tables.append(table.display if table else ".".join(parts))
        columns = [column.name for column in table.columns] if table else []
        entry.names.update(name.casefold() for name in (*parts, *columns))
