"""BigQuery's GoogleSQL."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from thoth_pipeline.sql.dialects.base import Dialect, Respelling, TimeSql, ascii_lower

if TYPE_CHECKING:
    from sqlalchemy import URL


def _project_and_dataset(parts: Sequence[str], url: "URL") -> list[str]:
    """A bare table is in the URL's dataset, but `dataset.table` is in the project that pays."""
    *_, billed = url.normalized_query.get("billing_project", [url.host or ""])
    return {1: [url.host or "", url.database or ""], 2: [billed]}.get(len(parts), [])


_STEP = r"(.+?)(?= \|> |$)"
_RESPELLINGS = (
    Respelling("NET HLL_COUNT KLL_QUANTILES ML", r"SAFE \. (\S+ \. \S+ \()", r"\1"),
    Respelling("LIKE", r"(LIKE (?:ANY|SOME|ALL)) UNNEST", r"\1"),
    # Only an array has offsets, so `e.items` is no table here.
    Respelling(
        "OFFSET",
        r"(,|FROM|JOIN) (\S+(?: \. \S+)+) ((?:AS )?(?:\S+ )?WITH OFFSET)",
        r"\1 UNNEST ( \2 ) \3",
    ),
    # sqlglot would put the outputs of a later step in the place of this SELECT's.
    Respelling("|>", r"^((?:(?!\|> |SELECT )\S+ )*)(SELECT .+?) \|>", r"\1 FROM ( \2 ) |>"),
    Respelling("|>", rf"\|> DROP {_STEP}", r"|> SELECT * EXCEPT ( \1 )"),
    Respelling("|>", rf"\|> RENAME {_STEP}", r"|> SELECT * RENAME ( \1 )"),
    # In three steps, `|> SET a = 1` becomes `|> SELECT * REPLACE (1 AS a)`.
    Respelling("SET", rf"\|> SET {_STEP}", r"|> SET ( \1 )"),
    Respelling("SET", r"(\S+) = (.+?)(?= , |$)", r"\2 AS \1", in_call=True),
    Respelling("SET", r"\|> SET", "|> SELECT * REPLACE"),
)

_TIME = TimeSql(
    start="DATE_TRUNC(DATE({time}), {grain})",
    starts={"day": "DATE({time})", "week": "DATE_TRUNC(DATE({time}), ISOWEEK)"},
    add_days="DATE_ADD({day}, INTERVAL {count} DAY)",
    add_months="DATE_ADD({day}, INTERVAL {count} MONTH)",
    compared="'{day}'",
    series="SELECT {day} FROM {bounds}, UNNEST(GENERATE_DATE_ARRAY({first}, {last})) AS {day}",
)

DIALECT = Dialect(
    name="bigquery",
    row_hides_column=True,
    sqlglot_name="bigquery",
    respellings=_RESPELLINGS,
    plain_words=(
        "ANTI",
        "SEMI",
        "ASOF",
        "GLOB",
        "ILIKE",
        "RLIKE",
        "XOR",
        "LOCK",
        "NOTNULL",
        "RETURNING",
        "UNCACHE",
    ),
    has_explain=False,
    name_parts=3,
    sure_name_key=ascii_lower,
    quotes=("`", "`"),
    dots_split_quoted_names=True,
    schema_needs_catalog=True,
    parts_from_url=_project_and_dataset,
    own_names=("_partitiontime", "_partitiondate", "_table_suffix", "_file_name"),
    bare_date_parts=True,
    cte_sees_later_ctes="if_recursive",
    unpivot_label_is_last=True,
    view_definition=(  # each dataset has its own INFORMATION_SCHEMA
        "SELECT view_definition FROM {catalog_prefix}{schema_prefix}INFORMATION_SCHEMA.VIEWS "
        "WHERE table_schema = {schema} AND table_name = {name}"
    ),
    wildcards=True,
    from_reads_arrays=True,
    time=_TIME,
    double_type="FLOAT64",
)
