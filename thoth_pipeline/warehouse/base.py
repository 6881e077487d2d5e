"""What every engine provides.

An engine must list its objects, and run a query through `_query`, `_batches` or both. All the rest
has a portable default, which an engine overrides where it is different, or can be faster.
"""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self, TypeVar

from sqlglot import exp

from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.model.structure import Column, Table
from thoth_pipeline.project.connection import Connection
from thoth_pipeline.project.errors import ThothError
from thoth_pipeline.warehouse.budget import ScanBudget
from thoth_pipeline.warehouse.results import Batches, Rows
from thoth_pipeline.warehouse.structure import Listing, SchemaRef, SearchPath, assemble

if TYPE_CHECKING:
    import pyarrow as pa

T = TypeVar("T")
RETRY_PAUSES = (0.1, 1, 4)
CELL_BYTES = 12
"""A guess, for the plan of an engine that does not say how large a table is."""


class WarehouseError(ThothError):
    """The warehouse's own words, without secrets."""


class OverLimit(WarehouseError):
    """A timeout or a budget stopped the query, so a scan does not retry it column by column."""


class OverBudget(OverLimit):
    """The query was not sent."""


class Disconnected(WarehouseError):
    """The warehouse is out of reach. It fails a scan, where other errors cost only one table."""


@dataclass(frozen=True)
class SamplePlan:
    """How to read a seeded sample from across a table."""

    source: str
    """What follows FROM: the table with its TABLESAMPLE or WHERE clause."""
    row_count: int
    """The rows in the whole table, counted or estimated."""
    block_rows: float = 1
    """How many neighbouring rows are drawn together, where the engine samples pages."""
    share: float | None = None
    """Each row's chance, where the rows that arrive tell the size better than `row_count` does."""
    evenly_spaced: bool = False
    """The blocks lie at equal distances, and are not drawn by chance."""


class Reading(NamedTuple):
    """How an earlier scan found a table."""

    table: Table
    token: str
    rows: int
    whole: bool
    """Every row was counted. Otherwise `rows` is what the plan of its sample said."""
    sample_size: int


class Warehouse(ABC):
    """One configured warehouse. Threads may share it; it connects when first used."""

    driver_errors: ClassVar[tuple[type[Exception], ...]]
    columnar: ClassVar[bool] = False
    """Exact counting is then sent to the warehouse as SQL. From a row store, rows are pulled."""
    max_pushdown_cells: ClassVar[float] = math.inf
    """A larger table is pulled even from a columnar warehouse."""
    max_pulled_key: ClassVar[int] = 20_000_000
    """The rows of a key that is read once to test joins. A longer one is tested where it is."""
    collated_types: ClassVar[tuple[str, ...]] = ()
    """The normalized types whose usual collation ignores case, accents or trailing spaces."""
    conversions: ClassVar[Mapping[str, str]] = {}
    """By native or normalized type, SQL around `{}` for a column that cannot be read as it is."""
    write_grants: ClassVar[str] = ""
    """A query for each privilege to write, the kind of object that it is held on, and how many."""
    filtered_tables: ClassVar[str] = ""
    """A query for the catalog, schema and name of each table under row-level security."""
    time_zone_query: ClassVar[str] = ""
    """A query for a session's time zone. Without one, the engine has no zone of its own."""
    metered: ClassVar[bool] = False
    """Its queries are paid for, so a scan has a budget and never falls back on moving all rows."""
    bills_bytes: ClassVar[bool] = False
    one_thread: ClassVar[bool] = False
    """Reading it on several threads is slower than on one."""
    planning_queries: ClassVar[int] = 0
    """How many `plan_sample` sends for a table of known size."""
    count_function: ClassVar[str] = "COUNT"
    length_function: ClassVar[str] = "LENGTH"
    """Of text, in characters."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.dialect = connection.dialect
        self.concurrency = 1 if self.one_thread else connection.settings.profile.concurrency
        self.chosen_time_zone = connection.settings.query_timezone
        self.query_count = 0
        self.listed: list[TableRef] = []
        """What `introspect` saw, before the connection's settings left any out."""
        self.definitions: dict[TableRef, str | None] = {}
        """The SQL of the views that it saw. It can hold literals, so it is never stored."""
        self.unread: dict[SchemaRef, str] = {}
        """The schemas that `introspect` could not list, and why."""
        self.scanning = False
        self.budget: ScanBudget | None = None
        self._cancelled = False
        self._interrupts: set[Callable[[], object]] = set()

    @abstractmethod
    def _list_objects(self) -> Listing:
        """Every table, column and key that is not the engine's own, in a few bulk queries."""

    def _list_some(self, tables: Collection[TableRef]) -> Listing:
        """At least those tables, their namesakes and every view. Foreign keys may be missing."""
        return self._list_objects()

    @contextmanager
    def _query(self, sql: str, timeout: float) -> Iterator[Rows]:
        """Run one statement under the engine's own read-only protection and timeout."""
        from thoth_pipeline.warehouse.arrow import to_rows  # Arrow is slow to import

        with closing(self._batches(sql, timeout)) as batches:
            yield to_rows(batches)

    def _batches(self, sql: str, timeout: float) -> Batches:
        """The same, into Arrow."""
        from thoth_pipeline.warehouse.arrow import to_batches

        with self._query(sql, timeout) as rows:
            yield from to_batches(rows)

    def translate_error(self, error: Exception) -> WarehouseError:
        """One of `driver_errors` in words, as `OverLimit` or `Disconnected` where it is one."""
        return WarehouseError(str(error).strip())

    def is_transient(self, error: Exception) -> bool:
        """Whether one of `driver_errors` may pass by itself, so that the query is sent again."""
        return False

    def time_zone(self) -> str:
        """In which queries turn moments into dates, such as `Europe/Rome`.

        It may be a name that only the engine knows, or `SYSTEM` for that of the server's machine.
        """
        if self.chosen_time_zone or not self.time_zone_query:
            return self.chosen_time_zone or "UTC"
        return str(self.first_row(self.time_zone_query)[0])

    def search_path(self) -> SearchPath | None:
        """None if it is not known, or names have only one part."""
        dialect = self.dialect
        if dialect.name_parts == 1:
            return None
        current = dialect.current_catalog if dialect.name_parts == 3 else "''"
        catalog, schema = self.first_row(f"SELECT {current} AS c, {dialect.current_schema} AS s")
        return SearchPath([SchemaRef(catalog or None, schema)], catalog)

    def hides_rows(self, table: Table) -> bool:
        """Whether row-level security applies to this role, as far as the engine tells it."""
        return table.ref in self._filtered

    @cached_property
    def _filtered(self) -> set[TableRef]:
        rows = self.optional_rows(self.filtered_tables) if self.filtered_tables else ()
        return {TableRef(catalog or None, schema, name) for catalog, schema, name in rows}

    def begin_scan(self) -> None:
        """Called before a scan reads rows, for limits that hold for scans alone."""
        self.scanning = True
        if self.metered and not self.budget:
            self.budget = ScanBudget(self.connection.settings.budget)

    def source(self, table: Table) -> str:
        """What follows FROM, to read the whole table."""
        return table.ref.sql(self.dialect)

    def bytes_read(self, table: Table, *, whole: bool) -> int:
        """An estimate for a sample or for every row: what is billed, or else what is moved."""
        rows = table.estimated_rows or 0
        read = rows if whole else min(rows, self.connection.settings.profile.sample_rows)
        return read * len(table.columns) * CELL_BYTES

    def readable_tables(self) -> set[TableRef]:
        """Those that the role can certainly read whole, where one query tells it of them all."""
        return set()

    def try_reading(self, table: Table, columns: Sequence[Column]) -> None:
        """Raise if the role may not read these columns, without reading any row."""
        listed = ", ".join(map(self.column_sql, columns)) or "1"
        self.first_row(f"SELECT {listed} FROM {self.source(table)} WHERE 1 = 0")

    def write_access(self) -> list[str]:
        """What the role may change, in words, found without trying. Files are opened read-only."""
        grants = self.rows(self.write_grants) if self.write_grants else ()
        return [f"{what} on {count:,} {kind}{'s' * (count > 1)}" for what, kind, count in grants]

    def plan_sample(self, table: Table, rows: int, seed: int) -> SamplePlan | None:
        """About `rows` rows of a table that seems larger, the same ones for the same data.

        None where the engine cannot: every row is then read, and the sample drawn locally.
        """
        return None

    def _rows_over(self, table: Table, rows: int) -> int | None:
        """The table's size, if it is above `rows`. A low estimate may be stale, so we count."""
        total = table.estimated_rows or 0
        if total <= rows or self.hides_rows(table):
            total = self.count_rows(self.source(table))
        return total if total > rows else None

    def packed_integers(self, table: Table, columns: Sequence[Column]) -> bytes | None:
        """Every row that has all these columns filled, as big-endian 64-bit integers.

        None unless they are integers, and the engine sends them faster so than row by row.
        """
        return None

    def change_tokens(self, tables: Sequence[Table]) -> dict[TableRef, str]:
        """Text that differs whenever a table's rows may, for the tables where that is certain."""
        return {}

    def unchanged(
        self, earlier: Sequence[Reading], tokens: Mapping[TableRef, str]
    ) -> set[TableRef]:
        """Those that still hold the same rows. `tokens` are what `change_tokens` has just given."""
        same = [each.table for each in earlier if each.token == tokens[each.table.ref]]
        with ThreadPoolExecutor(self.concurrency) as pool:  # each may take a request
            unseen = pool.map(self._changes_unseen, same)
            return {table.ref for table, doubt in zip(same, unseen, strict=True) if not doubt}

    def _changes_unseen(self, table: Table) -> bool:
        """Whether a query may get other rows of it while its token stays the same."""
        return self.hides_rows(table)

    def column_sql(self, column: Column) -> str:
        """The column as a scan reads and groups it, such as cast to text if it has no equality."""
        kind = column.native_type if column.native_type in self.conversions else None
        around = self.conversions.get(kind or column.normalized_type, "{}")
        return around.format(self.dialect.quote(column.name))

    def compares_differently(self, table: Table, column: Column) -> bool:
        """Whether only the engine can count a column that arrived as text.

        So it is under a collation that ignores case, or for numbers that Arrow cannot hold.
        """
        collated = column.normalized_type in self.collated_types
        return collated or column.dimension_type in ("number", "time")

    def limited(self, select: str, rows: int) -> str:
        """A query that starts with SELECT, cut to its first rows."""
        return f"{select} LIMIT {rows}"

    def close(self) -> None:  # noqa: B027 (an engine that keeps nothing open has nothing to do)
        """Give up any connections that were kept for reuse."""

    def introspect(self, only: Collection[TableRef] | None = None) -> list[Table]:
        """The tables that the connection's settings select, or some of those, sorted by name."""
        with self.translating_errors():
            listing = self._list_objects() if only is None else self._list_some(only)
            if listing.unread and not listing.tables:
                raise WarehouseError(next(iter(listing.unread.values())))
            self.listed, self.unread = list(listing.tables), listing.unread
            self.definitions = listing.definitions
            return assemble(listing, self.connection, self.search_path(), only)

    def _list_apart(
        self, schemas: Sequence[SchemaRef], read: Callable[[SchemaRef], Listing]
    ) -> Listing:
        """Several at a time. One that the engine refuses costs only itself."""

        def attempt(schema: SchemaRef) -> Listing:
            try:
                with self.translating_errors():
                    return read(schema)
            except Disconnected:
                raise
            except WarehouseError as error:
                return Listing(unread={schema: str(error)})

        whole = Listing()
        with ThreadPoolExecutor(self.concurrency) as pool:
            for listing in pool.map(attempt, schemas):
                whole.add(listing)
        return whole

    @contextmanager
    def query(self, sql: str, *, timeout: float) -> Iterator[Rows]:
        """Send `sql` as it is. Text from a user goes through `sql.guard` first."""
        with self.translating_errors(), ExitStack() as opened:
            yield self._send(lambda left: opened.enter_context(self._query(sql, left)), timeout)

    def batches(self, sql: str, *, timeout: float) -> Iterator["pa.RecordBatch"]:
        """A whole result, in at least one batch. A column's type may widen between batches."""

        def begin(left: float) -> Iterator["pa.RecordBatch"]:
            batches = opened.enter_context(closing(self._batches(sql, left)))
            return chain([next(batches)], batches)

        with self.translating_errors(), ExitStack() as opened:
            for batch in self._send(begin, timeout):
                if self._cancelled:
                    raise Disconnected("Cancelled.")
                yield batch

    def _send(self, begin: Callable[[float], T], timeout: float) -> T:
        """Only a query that has given no row yet is sent again, so that none comes twice."""
        pauses = iter(RETRY_PAUSES)
        while True:
            if self._cancelled:
                raise Disconnected("Cancelled.")
            if self.budget and (timeout := min(timeout, self.budget.seconds)) <= 0:
                raise OverBudget("Not read: the scan has used up budget.scan_minutes.")
            self.query_count += 1
            try:
                return begin(timeout)
            except self.driver_errors as error:
                if not self.is_transient(error) or (pause := next(pauses, None)) is None:
                    raise
            time.sleep(pause)

    def cancel(self) -> None:
        """Stop every query: on the server where the engine can, or else at its next batch."""
        self._cancelled = True
        for interrupt in set(self._interrupts):
            interrupt()

    @contextmanager
    def interruptible(self, interrupt: Callable[[], object]) -> Iterator[None]:
        self._interrupts.add(interrupt)
        try:
            yield
        finally:
            self._interrupts.discard(interrupt)

    @property
    def tag(self) -> str:
        """Marks a query in the warehouse's history."""
        return f"thoth:{self.connection.name}:{'scan' if self.scanning else 'query'}"

    def literal(self, text: str) -> str:
        return exp.Literal.string(text).sql(self.dialect.sqlglot_name)

    def rows(self, sql: str) -> list[Sequence[Any]]:
        """All of one of an engine's own queries."""
        with self.query(sql, timeout=self.connection.settings.profile.statement_timeout) as rows:
            return list(rows)

    def optional_rows(self, sql: str) -> list[Sequence[Any]]:
        """No rows if the query fails, as it does for a role that lacks a grant."""
        try:
            return self.rows(sql)
        except Disconnected:
            raise
        except WarehouseError:
            return []

    def first_row(self, sql: str) -> Sequence[Any]:
        """Of one of a scan's own queries; empty if there is none."""
        with self.query(sql, timeout=self.connection.settings.profile.statement_timeout) as rows:
            return next(iter(rows.fetch(1)), ())

    def count_rows(self, source: str) -> int:
        return int(self.first_row(f"SELECT {self.count_function}(*) FROM {source}")[0])

    @contextmanager
    def translating_errors(self) -> Iterator[None]:
        try:
            yield
        except self.driver_errors as error:
            stopped = Disconnected("Cancelled.")
            translated = stopped if self._cancelled else self.translate_error(error)
            # Unchained, because a traceback would print the driver's message unredacted.
            raise type(translated)(self.connection.redact(str(translated))) from None
        except Disconnected as error:  # an engine's own words for a sign-in that failed
            raise Disconnected(self.connection.redact(str(error))) from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
