"""MySQL and MariaDB."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from thoth_pipeline.sql.dialects.base import (
    JSON_TABLE_DEFAULTS,
    NEWER_KEYWORDS,
    Dialect,
    Respelling,
    TimeSql,
    unchanged,
)

if TYPE_CHECKING:
    from sqlglot.tokenizer_core import Token


def _sets_last_insert_id(tokens: Sequence["Token"], at: int) -> str | None:
    if tokens[at].text.lower() == "last_insert_id":
        arguments = "".join(each.text for each in tokens[at + 1 : at + 3])
        if arguments.startswith("(") and arguments != "()":
            return "LAST_INSERT_ID with an argument changes the session."
    return None


_OPTIONS = (
    "HIGH_PRIORITY STRAIGHT_JOIN SQL_SMALL_RESULT SQL_BIG_RESULT SQL_BUFFER_RESULT SQL_NO_CACHE "
    "SQL_CALC_FOUND_ROWS"
)
_OPTION = _OPTIONS.replace(" ", "|")
_RESPELLINGS = (
    Respelling(_OPTIONS, rf"SELECT(?: (?:{_OPTION}))+ (DISTINCT|DISTINCTROW|ALL)", r"SELECT \1"),
    JSON_TABLE_DEFAULTS,
)

_TIME = TimeSql(
    starts={
        "day": "DATE({time})",
        "week": "(DATE({time}) - INTERVAL WEEKDAY({time}) DAY)",
        "month": "(DATE({time}) - INTERVAL (DAYOFMONTH({time}) - 1) DAY)",
        "quarter": "(MAKEDATE(YEAR({time}), 1) + INTERVAL (QUARTER({time}) - 1) QUARTER)",
        "year": "MAKEDATE(YEAR({time}), 1)",
    },
    add_days="({day} + INTERVAL {count} DAY)",
    add_months="({day} + INTERVAL {count} MONTH)",
    from_text="CAST({text} AS DATETIME)",
    # A recursive CTE would stop after 1,000 days.
    series="SELECT {first} + INTERVAL (series.n - 1) DAY AS {day} FROM {bounds} CROSS JOIN "
    "JSON_TABLE(CONCAT('[', REPEAT('0,', DATEDIFF({last}, {first})), '0]'), "
    "'$[*]' COLUMNS (n FOR ORDINALITY)) AS series WHERE {first} <= {last}",
)

DIALECT = Dialect(
    name="mysql",
    aliases=("mariadb",),
    sqlglot_name="mysql",
    enforces_keys=True,
    respellings=_RESPELLINGS,
    plain_words=NEWER_KEYWORDS,
    comment_openers=("/*",),  # 1--1 is 2
    live_comments=r"/\*M?!|/\*\+[^*]*(SET_VAR|MAX_EXECUTION_TIME|RESOURCE_GROUP)",
    quotes=("`", "`"),
    sure_name_key=unchanged,  # lower_case_table_names
    current_schema="database()",
    own_names=("current_role",),
    bare_date_parts=True,
    text_ignores_case=True,
    describes_tables=True,
    assignment_operator=":=",
    dot_nextval=True,  # MariaDB, in its Oracle mode
    token_refusal=_sets_last_insert_id,
    time=_TIME,
    double_type="DOUBLE",
    average_is_rounded=True,
    has_nulls_last=False,
)
