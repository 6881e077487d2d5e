"""An engine's own tables. Some only describe structure; others hold values from every table."""

from collections.abc import Sequence

from thoth_pipeline.project.drivers import Driver

STRUCTURE = {
    "information_schema": {
        *("columns", "constraint_column_usage", "key_column_usage", "referential_constraints"),
        *("schemata", "table_constraints", "tables"),
    },
    "pg_catalog": {"pg_attribute", "pg_class", "pg_namespace", "pg_tables", "pg_type"},
    "": {"sqlite_master", "sqlite_schema"},
}
STRUCTURE_FUNCTIONS = {"pragma_foreign_key_list", "pragma_table_info", "pragma_table_xinfo"}
SAMPLES = (
    *("column_statistics", "column_stats", "pg_statistic", "pg_stats"),
    *("sqlite_dbpage", "sqlite_stat3", "sqlite_stat4"),
)


def describes_structure(parts: Sequence[str], driver: Driver) -> bool:
    implicit = "pg_catalog" if driver.name == "postgres" else ""
    schema, name = (implicit, *parts)[-2:]
    return name.lower() in STRUCTURE.get(schema.lower(), ())


def holds_samples(parts: Sequence[str]) -> bool:
    return parts[-1].lower().startswith(SAMPLES)
