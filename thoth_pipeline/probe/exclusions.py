"""A table that `schemas`, `include` or `exclude` keeps out of the scan is kept from probes too."""

from collections.abc import Sequence

from thoth_pipeline.catalog.catalog import Catalog
from thoth_pipeline.project.errors import Refused, did_you_mean
from thoth_pipeline.sql.guard import ReadOnlyQuery
from thoth_pipeline.warehouse.base import Warehouse

# These hold values sampled from every table, or its very pages.
STATISTICS = (
    *("pg_statistic", "pg_stats", "sqlite_dbpage", "sqlite_stat3", "sqlite_stat4"),
    *("column_statistics", "column_stats"),
)
CURRENT_SCHEMA = {
    "bigquery": "@@dataset_id",
    "clickhouse": "currentDatabase()",
    "mysql": "database()",
    "sqlserver": "schema_name()",
}


class TableExcluded(Refused):
    def __init__(self, reason: str) -> None:
        super().__init__(f"table_excluded: {reason}")


def refuse_excluded(query: ReadOnlyQuery, warehouse: Warehouse, catalog: Catalog | None) -> None:
    connection = warehouse.connection
    settings = connection.settings
    if not (settings.schemas or settings.include or settings.exclude):
        return
    for written in query.tables:
        name = ".".join(written)
        if written[-1].casefold().startswith(STATISTICS):
            raise TableExcluded(f"{name} shows values of tables that thoth.yaml leaves out.")
        parts = _completed(written, warehouse)
        database, schema, table = (None, None, *parts)[-3:]
        if not connection.selects(database, schema, table or ""):
            raise TableExcluded(
                f"thoth.yaml leaves {'.'.join(parts)} out of connection {connection.name!r}."
                + _full_name_hint(name, catalog)
            )
        # If the table is not where we looked, the engine looks further along its search path.
        if len(parts) > len(written) and catalog and not catalog.find_table(parts):
            raise TableExcluded(
                f"The scan has no {'.'.join(parts)}, so {name} may mean a table that thoth.yaml "
                f"leaves out. Write it with its schema.{_full_name_hint(name, catalog)}"
            )


def _completed(written: Sequence[str], warehouse: Warehouse) -> list[str]:
    """The parts of the display name, with those that were left out as the engine fills them in."""
    driver, parts = warehouse.driver, list(written)
    if driver.name == "bigquery":
        parts = ".".join(parts).split(".")
    if driver.name_parts > 1 and (len(parts) == 1 or _names_the_duckdb_file(parts, warehouse)):
        current = CURRENT_SCHEMA.get(driver.name, "current_schema()")
        parts = [_ask(warehouse, current), parts[-1]]
    if len(parts) < driver.name_parts:
        current = {"bigquery": "@@project_id", "sqlserver": "db_name()"}
        parts.insert(0, _ask(warehouse, current.get(driver.name, "current_database()")))
    return parts[-driver.name_parts :]


def _names_the_duckdb_file(parts: list[str], warehouse: Warehouse) -> bool:
    """DuckDB reads `shop.orders` as `shop.main.orders` in a file named shop."""
    return (
        warehouse.driver.name == "duckdb"
        and len(parts) == 2
        and parts[0].casefold() == _ask(warehouse, "current_database()").casefold()
    )


def _ask(warehouse: Warehouse, expression: str) -> str:
    timeout = warehouse.connection.settings.probe.timeout
    with warehouse.query(f"SELECT {expression}", timeout=timeout) as result:
        return result.fetch(1)[0][0] or ""


def _full_name_hint(name: str, catalog: Catalog | None) -> str:
    return did_you_mean(catalog.closest_tables(name)[:3]) if catalog else ""
