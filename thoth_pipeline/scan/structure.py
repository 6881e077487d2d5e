"""Reading a warehouse's structure."""

from thoth_pipeline.model.structure import Table
from thoth_pipeline.project.errors import NotFound
from thoth_pipeline.project.folder import Project
from thoth_pipeline.scan.store import last_tables, list_scans
from thoth_pipeline.warehouse.base import Warehouse


def read_structure(project: Project, warehouse: Warehouse) -> list[Table]:
    """Every selected table. An unreadable one keeps what was last seen: it was not dropped."""
    connection = warehouse.connection
    tables = warehouse.introspect()
    settings = connection.settings
    if not tables and (settings.schemas or settings.include):
        raise NotFound(
            f"Connection {connection.name!r}: no table matches its `schemas`, `include` and "
            "`exclude` settings."
        )
    if not any(table.error for table in tables):
        return tables
    last_seen = {t.ref: t for t in last_tables(list_scans(project, connection.name)) or ()}
    return [
        last_seen.get(table.ref, table).model_copy(update={"error": table.error})
        if table.error
        else table
        for table in tables
    ]
