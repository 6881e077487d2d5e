"""SQLite."""

from collections.abc import Sequence

from thoth_pipeline.sql.dialects.base import (
    LIMIT_WITH_REMAINDER,
    NEWER_KEYWORDS,
    Dialect,
    Respelling,
    TimeSql,
    ascii_lower,
)

_ROW_IDS = ("rowid", "_rowid_", "oid")
_COMMANDS = ("pragma_optimize", "pragma_wal_checkpoint", "pragma_incremental_vacuum")


def _runs_a_pragma(parts: Sequence[str]) -> str | None:
    return f"{'.'.join(parts)} has side effects." if parts[-1].lower() in _COMMANDS else None


_RESPELLINGS = (
    Respelling("ON", r", ((?:(?!JOIN |ON |, )\S+ ){1,9}ON)", r"JOIN \1"),  # FROM a, b ON ...
    Respelling("CAST", r"AS (?:\w+ ){1,9}(\w+(?: \( _ \))?)$", r"AS \1", in_call=True),  # any words
    LIMIT_WITH_REMAINDER,
)

_TIME = TimeSql(
    start="DATE({time}, 'start of {grain}')",
    starts={
        "day": "DATE({time})",
        "week": "DATE({time}, 'weekday 0', '-6 days')",
        "quarter": "DATE({time}, 'start of month', "
        "-((STRFTIME('%m', {time}) - 1) % 3) || ' months')",
    },
    add_days="DATE({day}, '{count} days')",
    # By itself, a month after 31 January would be in March.
    add_months="MIN(DATE({day}, '{count} months'), "
    "DATE({day}, 'start of month', '{count} months', '1 months', '-1 days'))",
    literal="'{day}'",
    is_text=True,
    series="SELECT {first} AS {day} FROM {bounds} WHERE {first} <= {last}\n  UNION ALL\n  "
    "SELECT DATE({days}.{day}, '1 days') FROM {days} JOIN {bounds} ON {days}.{day} < {last}",
)

DIALECT = Dialect(
    name="sqlite",
    aliases=("sqlite3",),
    sqlglot_name="sqlite",
    enforces_keys=True,
    json_text="json_extract({column}, {path})",
    respellings=_RESPELLINGS,
    plain_words=NEWER_KEYWORDS,
    string_after_type_is_alias=True,
    name_parts=1,
    name_key=ascii_lower,
    only_schema="main",
    own_names=_ROW_IDS,
    row_id_names=_ROW_IDS,
    double_quotes_may_be_text=True,
    column_hides_niladic=True,
    in_reads_table=True,
    on_sees_later_tables=True,
    alias_hides_joined_tables=False,
    cte_sees_its_reader=True,
    cte_sees_later_ctes="always",
    recursive_keyword="optional",
    using_keeps_order=True,
    plans_show_values=False,
    extreme_picks_row=True,  # https://www.sqlite.org/lang_select.html#bareagg
    subquery_takes_first_row=True,
    # https://www.sqlite.org/datatype3.html#determination_of_column_affinity
    type_affinities={
        "int": "int",
        **dict.fromkeys(("char", "clob", "text"), "text"),
        "blob": "varbinary",
        **dict.fromkeys(("real", "floa", "doub"), "double"),
    },
    table_refusal=_runs_a_pragma,
    structure_tables={"": {"pragma_table_list", "sqlite_master", "sqlite_schema"}},
    view_definition="SELECT sql FROM sqlite_master WHERE type = 'view' AND name = {name}",
    time=_TIME,
)
