"""The warehouses that Thoth knows, and how each spells a name."""

from dataclasses import dataclass

from thoth_pipeline.project.errors import Refused


@dataclass(frozen=True)
class Driver:
    name: str
    dialect: str
    """sqlglot's name for its SQL."""
    name_parts: int
    """Parts in a table's display name: `table`, `schema.table` or `catalog.schema.table`."""
    quotes: tuple[str, str] = ('"', '"')
    aliases: tuple[str, ...] = ()
    escapes: bool = False
    """A backslash in a quoted name starts an escape."""

    def quote(self, identifier: str) -> str:
        return self.enclose(identifier.replace("\\", "\\\\") if self.escapes else identifier)

    def enclose(self, identifier: str) -> str:
        """As in a display name, where nothing but the closing quote is escaped."""
        opening, closing = self.quotes
        return opening + identifier.replace(closing, closing * 2) + closing


DRIVERS = {
    driver.name: driver
    for driver in (
        Driver("sqlite", "sqlite", 1, aliases=("sqlite3",)),
        Driver("postgres", "postgres", 2, aliases=("postgresql",)),
        Driver("duckdb", "duckdb", 2),
        Driver("mysql", "mysql", 2, ("`", "`"), aliases=("mariadb",)),
        Driver("clickhouse", "clickhouse", 2, ("`", "`"), escapes=True),
        Driver("snowflake", "snowflake", 3),
        Driver("bigquery", "bigquery", 3, ("`", "`")),
        Driver("sqlserver", "tsql", 3, ("[", "]"), aliases=("mssql",)),
    )
}


def driver_named(name: str) -> Driver:
    for driver in DRIVERS.values():
        if name.lower() in (driver.name, *driver.aliases):
            return driver
    raise Refused(f"Unknown driver {name!r}. Known drivers: {', '.join(DRIVERS)}.")
