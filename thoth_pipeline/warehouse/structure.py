"""From an engine's flat lists of tables, columns and keys to `Table`s."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.model.structure import Column, ForeignKey, Table
from thoth_pipeline.project.connection import Connection
from thoth_pipeline.sql.dialects import Dialect
from thoth_pipeline.warehouse.fields import declared_fields
from thoth_pipeline.warehouse.generated import columns_read
from thoth_pipeline.warehouse.types import classify
from thoth_pipeline.warehouse.views import view_digests


class SchemaRef(NamedTuple):
    catalog: str | None
    db: str | None
    """None for all of a catalog."""

    def __str__(self) -> str:
        return ".".join(filter(None, self))

    def holds(self, table: TableRef) -> bool:
        return self.catalog == table.catalog and self.db in (None, table.db)


class SearchPath(NamedTuple):
    """What the engine takes a shorter name for."""

    schemas: Sequence[SchemaRef]
    """Where it looks for `orders`, in order."""
    catalog: str | None = None
    """Where it looks for `sales.orders`."""


class TableRow(NamedTuple):
    kind: str
    comment: str | None = None
    estimated_rows: int | None = None
    error: str | None = None
    needs_final: bool = False


class ColumnRow(NamedTuple):
    table: TableRef
    name: str
    native_type: str
    nullable: bool
    comment: str | None = None
    base_type: str | None = None
    """What a user-defined type stands for."""


class KeyRow(NamedTuple):
    table: TableRef
    columns: Sequence[str]
    primary: bool


class ReferenceRow(NamedTuple):
    table: TableRef
    name: str
    columns: Sequence[str]
    parent: TableRef
    parent_columns: Sequence[str | None]


@dataclass
class Listing:
    tables: dict[TableRef, TableRow] = field(default_factory=dict)
    columns: list[ColumnRow] = field(default_factory=list)
    """In each table's own order."""
    keys: list[KeyRow] = field(default_factory=list)
    references: list[ReferenceRow] = field(default_factory=list)
    definitions: dict[TableRef, str | None] = field(default_factory=dict)
    """The SQL of views."""
    generated: dict[TableRef, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    """The SQL of each table's generated columns."""
    unread: dict[SchemaRef, str] = field(default_factory=dict)
    """The schemas that the engine would not list, with its words."""

    def add(self, other: "Listing") -> None:
        self.tables |= other.tables
        self.columns += other.columns
        self.keys += other.keys
        self.references += other.references
        self.definitions |= other.definitions
        self.generated |= other.generated
        self.unread |= other.unread


def group_keys(rows: Iterable[tuple[TableRef, str, bool, str | None]]) -> list[KeyRow]:
    """From table, key name, primary and column, in key order. None stands for an expression."""
    keys = []
    for (table, _, primary), members in groupby(rows, itemgetter(0, 1, 2)):
        columns = [member[3] or "" for member in members]
        if all(columns):
            keys.append(KeyRow(table, columns, primary))
    return keys


def group_references(
    rows: Iterable[tuple[TableRef, str, TableRef, str, str]],
) -> list[ReferenceRow]:
    """From table, constraint name, parent, column and the parent's column, in key order."""
    references = []
    for (table, name, parent), members in groupby(rows, itemgetter(0, 1, 2)):
        own, targets = zip(*(member[3:] for member in members), strict=True)
        references.append(ReferenceRow(table, name, own, parent, targets))
    return references


def assemble(
    listing: Listing,
    connection: Connection,
    path: SearchPath | None,
    only: Collection[TableRef] | None = None,
) -> list[Table]:
    columns: dict[TableRef, list[ColumnRow]] = defaultdict(list)
    keys: dict[TableRef, list[KeyRow]] = defaultdict(list)
    foreign_keys: dict[TableRef, list[ForeignKey]] = defaultdict(list)
    for column in listing.columns:
        columns[column.table].append(column)
    for key in sorted(listing.keys, key=lambda key: (not key.primary, tuple(key.columns))):
        keys[key.table].append(key)
    for reference in sorted(listing.references, key=lambda reference: reference.name):
        foreign_keys[reference.table] += _column_pairs(reference)

    views = (ref for ref, row in listing.tables.items() if "view" in row.kind)
    digests = view_digests({ref: listing.definitions.get(ref) for ref in views})
    wanted = listing.tables if only is None else listing.tables.keys() & only
    selected = (ref for ref in wanted if connection.selects(ref.catalog, ref.db, ref.name))
    return [
        Table(
            catalog=ref.catalog,
            db=ref.db,
            name=ref.name,
            columns=_columns(columns[ref], keys[ref], listing.generated[ref], connection.dialect),
            foreign_keys=tuple(foreign_keys[ref]),
            unique_keys=tuple(dict.fromkeys(tuple(key.columns) for key in keys[ref])),
            definition_digest=digests.get(ref),
            **listing.tables[ref]._asdict(),
            **(_short_names(ref, path, listing) if path else {}),
        )
        for ref in sorted(selected, key=lambda ref: ref.parts(connection.dialect))
    ]


def _short_names(ref: TableRef, path: SearchPath, listing: Listing) -> dict[str, Any]:
    """A table that the settings leave out still hides its namesakes further along the path."""
    namesakes = (TableRef(*schema, ref.name) for schema in path.schemas)
    return {
        "on_search_path": ref == next((each for each in namesakes if each in listing.tables), None),
        "in_current_catalog": ref.catalog == path.catalog if ref.catalog else None,
    }


def _columns(
    rows: list[ColumnRow], keys: list[KeyRow], generated: dict[str, str], dialect: Dialect
) -> tuple[Column, ...]:
    primary = {name for key in keys if key.primary for name in key.columns}
    columns = {row.name: _column(dialect, row.name in primary, *row[1:]) for row in rows}
    for name in generated.keys() & columns.keys():
        read = columns_read(generated[name], [each for each in columns if each != name], dialect)
        columns[name] = columns[name].model_copy(update={"generated_from": read})
    return tuple(columns.values())


@lru_cache(maxsize=1 << 16)  # a warehouse repeats most of its columns, and each takes a kilobyte
def _column(
    dialect: Dialect,
    primary: bool,
    name: str,
    native_type: str,
    nullable: bool,
    comment: str | None,
    base_type: str | None,
) -> Column:
    normalized, dimension = classify(base_type or native_type, dialect)
    return Column(
        name=name,
        native_type=native_type,
        normalized_type=normalized,
        dimension_type=dimension,
        nullable=nullable,
        primary_key=primary,
        comment=comment or None,
        declared_fields=declared_fields(name, base_type or native_type, dialect),
    )


def _column_pairs(reference: ReferenceRow) -> Iterable[ForeignKey]:
    return (
        ForeignKey(
            from_column=own,
            to_catalog=reference.parent.catalog,
            to_db=reference.parent.db,
            to_table=reference.parent.name,
            to_column=target,
            constraint_name=reference.name,
        )
        for own, target in zip(reference.columns, reference.parent_columns, strict=True)
    )
