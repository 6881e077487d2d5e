"""Whether approved SQL still means what it did, in the warehouse as it is at this moment.

A refresh does not wait for a scan. Since the approval a view may have been redefined, and `*`,
`COLUMNS(...)`, a whole row or a natural join may have come to take in another column.
"""

from collections.abc import Iterator, Sequence
from contextlib import closing

from thoth_pipeline.catalog.catalog import Catalog
from thoth_pipeline.model.details import ColumnDetails, TableDetails
from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.model.structure import Column, Table
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.review.queries.final_sql import CheckedSql
from thoth_pipeline.review.sessions.ledger import Reliance
from thoth_pipeline.review.sessions.session import Session
from thoth_pipeline.sql.lineage import trace
from thoth_pipeline.warehouse.registry import open_warehouse
from thoth_pipeline.warehouse.types import classify


def require_same_meaning(session: Session, approved: CheckedSql) -> None:
    with closing(open_warehouse(session.project.connection(session.connection))) as warehouse:
        tables = warehouse.introspect(approved.lineage.tables)
    now = _SchemaNow(session.catalog(), {table.ref: table for table in tables})
    if changes := _changes(approved, now):
        raise Refused(
            f"The warehouse is not the one that the SQL was checked against. {' '.join(changes)} "
            f"Run `tht scan`, then `tht session back {session.id} F7` and approve it again."
        )


class _SchemaNow:
    """The catalog's tables, each with the columns that it has now."""

    def __init__(self, catalog: Catalog, tables: dict[TableRef, Table]) -> None:
        self.dialect = catalog.dialect
        self.closest_tables = catalog.closest_tables
        self.tables = tables
        self._catalog = catalog

    def is_as_scanned(self, ref: TableRef) -> bool:
        now = self.tables[ref].columns if ref in self.tables else ()
        return _layout(now) == _layout(self._catalog.details(ref).columns)

    def find_table(self, parts: Sequence[str]) -> TableDetails | None:
        scanned = self._catalog.find_table(parts)
        if scanned is None or scanned.ref not in self.tables:
            return None
        columns = (ColumnDetails(**dict(column)) for column in self.tables[scanned.ref].columns)
        return scanned.model_copy(update={"columns": tuple(columns)})


def _layout(columns: Sequence[Column]) -> list[tuple[str, str]]:
    return [(column.name, column.native_type) for column in columns]


def _changes(approved: CheckedSql, now: _SchemaNow) -> list[str]:
    relied, dialect = approved.relies_on, now.dialect
    is_as_scanned = all(map(now.is_as_scanned, approved.lineage.tables))
    lineage = approved.lineage if is_as_scanned else trace(approved.tree, now)
    changes = [c for ref in approved.lineage.tables for c in _table_changes(ref, relied, now)]
    changes += sorted(
        f"It now also reads {ref.display(dialect, column)}."
        for ref, column in lineage.outputs | lineage.uses
        if column not in relied.columns.get(ref.display(dialect), ())
    )
    if not changes and lineage.columns != approved.lineage.columns:
        return ["The columns that it reads are now in another order."]
    return changes


def _table_changes(ref: TableRef, relied: Reliance, now: _SchemaNow) -> Iterator[str]:
    name, table, dialect = ref.display(now.dialect), now.tables.get(ref), now.dialect
    if table is None or table.error:
        yield f"{name} cannot be read: {table.error}" if table else f"{name} was dropped."
        return
    if name not in relied.views and table.definition_digest:
        yield f"The approval does not hold the definition of the view {name}."
    elif table.definition_digest != relied.views.get(name):
        yield f"The view {name} was redefined, or its definition can no longer be read."
    types = {column.name: column.native_type for column in table.columns}
    for column, had in relied.columns.get(name, {}).items():
        display = ref.display(now.dialect, column)
        if column not in types:
            yield f"The column {display} was dropped."
        elif classify(had, dialect) != classify(types[column], dialect):  # ktx spells types its way
            yield f"The column {display} was retyped from {had} to {types[column]}."
