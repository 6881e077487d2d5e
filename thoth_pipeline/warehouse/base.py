"""What every engine provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Self

from thoth_pipeline.model.structure import Table
from thoth_pipeline.project.connection import Connection
from thoth_pipeline.project.errors import ThothError
from thoth_pipeline.warehouse.structure import Listing, assemble

if TYPE_CHECKING:
    import pyarrow as pa

BATCH_ROWS = 20_000


class WarehouseError(ThothError):
    """The warehouse's own words, without secrets."""


@dataclass(frozen=True)
class Rows:
    """A result that is still on the server. A cell is None, a number, bytes, text or a date."""

    headers: list[str]
    fetch: Callable[[int], Sequence[Sequence[Any]]]
    """Up to that many more rows; none at the end."""
    arrow_types: dict[int, str] = field(default_factory=dict)
    """By position, the Arrow type of a column whose cells do not show it, such as dates as text."""


class Warehouse(ABC):
    """One configured warehouse. Threads may share it; it connects when first used."""

    driver_errors: ClassVar[tuple[type[Exception], ...]]

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.driver = connection.driver

    @abstractmethod
    def _list_objects(self) -> Listing:
        """Every table, column and key that is not the engine's own, in a few bulk queries."""

    @abstractmethod
    def _query(self, sql: str, timeout: float) -> AbstractContextManager[Rows]:
        """Run one statement under the engine's own read-only protection and timeout."""

    def close(self) -> None:  # noqa: B027 (an engine that keeps nothing open has nothing to do)
        """Give up any connections that were kept for reuse."""

    def introspect(self) -> list[Table]:
        """The tables that the connection's settings select, sorted by name."""
        with self.translating_errors():
            return assemble(self._list_objects(), self.connection)

    @contextmanager
    def query(self, sql: str, *, timeout: float) -> Iterator[Rows]:
        """Send `sql` as it is. Text from a user goes through `sql.guard` first."""
        with self.translating_errors(), self._query(sql, timeout) as rows:
            yield rows

    def batches(self, sql: str, *, timeout: float) -> Iterator["pa.RecordBatch"]:
        """A whole result, in at least one batch. A column's type may widen between batches."""
        from thoth_pipeline.warehouse.arrow import to_batch  # probes skip importing Arrow

        with self.query(sql, timeout=timeout) as rows:
            yield to_batch(rows, rows.fetch(BATCH_ROWS))
            while chunk := rows.fetch(BATCH_ROWS):
                yield to_batch(rows, chunk)

    def describe_error(self, error: Exception) -> str:
        return str(error).strip()

    @contextmanager
    def translating_errors(self) -> Iterator[None]:
        try:
            yield
        except self.driver_errors as error:
            # Unchained, because a traceback would print the driver's message unredacted.
            raise WarehouseError(self.connection.redact(self.describe_error(error))) from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
