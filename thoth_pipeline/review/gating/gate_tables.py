"""A row of the F4 gate. Its columns come from the catalog, never from whoever proposed it."""

from collections.abc import Collection

from thoth_pipeline.catalog.catalog import Catalog
from thoth_pipeline.catalog.sentences import description
from thoth_pipeline.model.details import ColumnDetails, TableDetails
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.review.gating.widgets import GateColumn, GateTable, TableProposal
from thoth_pipeline.review.sessions.decision_names import resolve


def gate_table(
    catalog: Catalog, proposal: TableProposal, promoted: Collection[str] = ()
) -> GateTable:
    """Columns that are `promoted` already come checked, so that none stays an output unseen."""
    table = resolve(catalog, proposal.name, "table").table
    suggested = {_column_of(catalog, table, name).name for name in proposal.suggested_columns}
    columns = tuple(
        GateColumn(
            name=column.name,
            description=description(column),
            type=column.native_type,
            pk=column.primary_key,
            suggested=column.name in suggested
            or table.ref.display(catalog.dialect, column.name) in promoted,
        )
        for column in table.columns
    )
    return GateTable(
        id=proposal.id,
        name=table.display,
        kind=proposal.kind,
        recommended=proposal.recommended,
        description=description(table),
        rationale=proposal.rationale,
        columns=columns,
    )


def _column_of(catalog: Catalog, table: TableDetails, name: str) -> ColumnDetails:
    """Find a column by its own name, or by its display name."""
    if column := table.find_column(name):
        return column
    found = resolve(catalog, name if "." in name else f"{table.display}.{name}", "column")
    if found.column is None or found.table.ref != table.ref:
        raise Refused(f"{found.display} is not a column of {table.display}.")
    return found.column
