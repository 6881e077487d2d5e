"""What a warehouse declares: tables, columns and keys. The JSON is that of `tables/*.json`."""

from operator import not_
from typing import Literal

from pydantic import Field, field_validator

from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.model.record import Record, is_none
from thoth_pipeline.sql.dialects import Dialect

Dimension = Literal["time", "number", "boolean", "string"]
COMPUTED_KINDS = ("view", "external")
"""Reading such a table runs a query of unknown cost, here or on another server."""


class Column(Record):
    name: str
    native_type: str
    normalized_type: str
    """sqlglot's name for the type, in lower case and without its size: `int`, `varchar`."""
    dimension_type: Dimension
    nullable: bool = True
    primary_key: bool = False
    comment: str | None = None
    generated_from: tuple[str, ...] = Field((), exclude_if=not_)
    """For a generated column, the columns of its table that it reads."""
    declared_fields: tuple["Column", ...] = Field((), exclude_if=not_)
    """Of a struct, at every depth, named as `model.fields` says."""
    expression: str | None = Field(None, exclude_if=is_none)
    """For a field, the SQL that reads it. None where that takes the engine's UNNEST in FROM."""
    repeated: bool = Field(False, exclude_if=not_)
    """For a field, that it lies in an array, so that a row has many."""


class ForeignKey(Record):
    """One column pair. The pairs of a composite key share a constraint name, in key order."""

    from_column: str
    to_catalog: str | None = None
    to_db: str | None = None
    to_table: str
    to_column: str | None = None
    """None in some of ktx's scans, meaning the parent's primary key."""
    constraint_name: str | None = None

    @property
    def parent(self) -> TableRef:
        return TableRef(self.to_catalog, self.to_db, self.to_table)


class Table(Record):
    catalog: str | None = None
    db: str | None = None
    name: str
    kind: str = "table"
    """`table`, `view`, `materialized_view`, `partitioned_table` or `external`."""
    comment: str | None = None
    estimated_rows: int | None = None
    columns: tuple[Column, ...] = ()
    foreign_keys: tuple[ForeignKey, ...] = ()
    unique_keys: tuple[tuple[str, ...], ...] = ()
    """Declared keys in key order, the primary key first."""
    definition_digest: str | None = Field(None, exclude_if=is_none)
    """Of a view's query and of the views that it reads. None where that could not be read."""
    on_search_path: bool | None = Field(None, exclude_if=is_none)
    """Whether the engine takes its name alone for this table. None if the scan does not say."""
    in_current_catalog: bool | None = Field(None, exclude_if=is_none)
    """The same for `schema.table`, on an engine whose names have three parts."""
    needs_final: bool = Field(False, exclude_if=not_)
    """It holds several versions of a row until they merge, unless a query says FINAL."""
    error: str | None = None
    """Why its structure could not be read. It then has the columns last seen, if any."""

    @field_validator("estimated_rows")
    @classmethod
    def _negative_is_unknown(cls, rows: int | None) -> int | None:
        return None if rows is None or rows < 0 else rows

    @property
    def ref(self) -> TableRef:
        return TableRef(self.catalog, self.db, self.name)

    def is_reached_by(self, parts: int) -> bool | None:
        """Whether SQL may name it by only that many parts. None if the scan does not say."""
        return {1: self.on_search_path, 2: self.in_current_catalog}.get(parts)

    @property
    def primary_key(self) -> tuple[str, ...]:
        names = tuple(column.name for column in self.columns if column.primary_key)
        return next((key for key in self.unique_keys if set(key) == set(names)), names)


def is_redefined(before: str | None, after: str | None) -> bool:
    """Whether two digests show that a view changed. What only one scan could read shows nothing.

    A digest has three parts: the view's own text, which views below it could not be read, and the
    texts of all that could.
    """
    if not (before and after):
        return False
    old, new = before.split("-"), after.split("-")
    return old != new if old[1:2] == new[1:2] else old[0] != new[0]


class ScanWarning(Record):
    """Something that a scan could not read. The rest of the scan stands."""

    table: TableRef | None = None
    column: str | None = None
    message: str

    def in_words(self, dialect: Dialect) -> str:
        subject = f"{self.table.display(dialect, self.column)}: " if self.table else ""
        return subject + self.message
