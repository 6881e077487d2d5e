"""DuckDB."""

import re
from collections.abc import Sequence

from thoth_pipeline.sql.dialects.base import Dialect, Respelling, TimeSql, ascii_lower
from thoth_pipeline.sql.dialects.postgres import NILADIC, PG_CATALOG

_FILE = (
    r"://|\.(csv|tsv|parquet|json|jsonl|ndjson|xlsx|avro|arrows?|db|ddb|duckdb|sqlite|shp|gpkg)"
    r"(\.gz|\.zst)?($|\?)"
)
_STRUCTURE = {
    *("duckdb_columns", "duckdb_constraints", "duckdb_schemas", "duckdb_tables"),
    *("duckdb_views", "sqlite_master"),
}


def _names_a_file(parts: Sequence[str]) -> str | None:
    name = ".".join(parts)
    return f"DuckDB would read {name!r} as a file." if re.search(_FILE, name, re.I) else None


_PIVOT = "(?:PIVOT|PIVOT_WIDER|UNPIVOT)"
_RESPELLINGS = (
    Respelling("SHOW", "^SHOW(?! TABLES| ALL)", "DESCRIBE"),
    Respelling("[", "^::", ":"),  # a[::2]
    Respelling("PIVOT_LONGER", "PIVOT_LONGER", "UNPIVOT"),
    # The PIVOT statement, where it is sorted or cut short, and as an arm of a UNION.
    Respelling(
        "PIVOT PIVOT_WIDER UNPIVOT PIVOT_LONGER",
        rf"^((?:(?!SELECT |FROM |{_PIVOT} )\S+ )*)({_PIVOT} .+?) (ORDER_BY|LIMIT)",
        r"\1 SELECT * FROM ( \2 ) \3",
    ),
    Respelling("UNION INTERSECT EXCEPT", rf"^({_PIVOT} .+)", r"SELECT * FROM ( \1 )"),
)

_TIME = TimeSql(
    series="SELECT {first} + CAST(UNNEST(RANGE({last} - {first} + 1)) AS INTEGER) AS {day} "
    "FROM {bounds}",
)

DIALECT = Dialect(
    name="duckdb",
    sqlglot_name="duckdb",
    enforces_keys=True,
    reads_folders=True,
    json_text="json_extract_string({column}, {path})",
    json_items="unnest(json_extract_string({column}, {path}))",
    struct_items="unnest({})",
    respellings=_RESPELLINGS,
    calls_chain=True,
    name_key=ascii_lower,
    reaches_one_database=True,  # Thoth attaches no other
    database_stands_for_schema=True,
    own_names=("rowid", *NILADIC),
    column_hides_niladic=True,
    implicit_lateral=True,
    anchor_ends_at_last_union=True,
    lambdas=True,
    arrow_reads_json=True,
    using_keeps_order=True,
    semi_join_drops_right=True,
    values_columns=("col", 0),
    columns_repeats_expression=True,
    calls_spread=True,
    percentile_aggregates=True,
    other_queries=("pivot", "describe", "summarize"),
    table_refusal=_names_a_file,
    structure_tables={"": _STRUCTURE, "pg_catalog": PG_CATALOG},
    time=_TIME,
    nests_outer_joins=True,
)
