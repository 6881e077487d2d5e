"""SQL Server's T-SQL."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from thoth_pipeline.sql.dialects.base import Dialect, Respelling, TimeSql, unchanged

if TYPE_CHECKING:
    from sqlglot.tokenizer_core import Token

_STATEMENT = re.compile(
    r"(?:[\d$][\w.]*?)?(ALTER|BACKUP|BEGIN|BREAK|BULK|CHECKPOINT|CLOSE|COMMIT|CONTINUE|CREATE|DBCC"
    r"|DEALLOCATE|DECLARE|DELETE|DENY|DROP|DUMP|EXEC|EXECUTE|GOTO|GRANT|IF|INSERT|KILL|LOAD|MERGE"
    r"|OPEN|PRINT|RAISERROR|READTEXT|RECONFIGURE|RESTORE|RETURN|REVERT|REVOKE|ROLLBACK|SAVE|SET"
    r"|SETUSER|SHUTDOWN|TRUNCATE|UPDATE|UPDATETEXT|USE|WAITFOR|WHILE|WRITETEXT)\b",
    re.IGNORECASE,
)
_HINTS = {("MERGE", "JOIN"), ("MERGE", "UNION")}


def _starts_a_statement(tokens: Sequence["Token"], at: int) -> str | None:
    """T-SQL needs no semicolon between statements, nor a space after a number."""
    token = tokens[at]
    if not _STATEMENT.match(token.text):
        return None
    kind = token.token_type.name
    glued_to_number = kind == "IDENTIFIER" and token.end - token.start + 1 == len(token.text)
    if kind in ("IDENTIFIER", "STRING", "NATIONAL_STRING") and not glued_to_number:
        return None
    words = tuple(each.text.upper() for each in tokens[at : at + 2])
    return None if words in _HINTS else f"{words[0]} starts a second statement."


def _names_a_linked_server(parts: Sequence[str]) -> str | None:
    return f"{'.'.join(parts)} is on another server." if len(parts) > 3 else None


_RESPELLINGS = (  # PARSE(a AS date USING 'it-IT')
    Respelling("PARSE TRY_PARSE", r"^(.+?)(?: USING (.+))?$", r"CAST ( \1 ) , \2", in_call=True),
)

_TIME = TimeSql(
    # DATETRUNC came only in 2022. Day 0 is Monday, 1 January 1900.
    starts={
        "day": "CAST({time} AS DATE)",
        "week": "DATEADD(day, -((DATEDIFF(day, 0, {time}) % 7 + 7) % 7), CAST({time} AS DATE))",
        "month": "DATEFROMPARTS(YEAR({time}), MONTH({time}), 1)",
        "quarter": "DATEFROMPARTS(YEAR({time}), DATEPART(quarter, {time}) * 3 - 2, 1)",
        "year": "DATEFROMPARTS(YEAR({time}), 1, 1)",
    },
    add_days="DATEADD(day, {count}, {day})",
    add_months="DATEADD(month, {count}, {day})",
    literal="CAST('{day}' AS DATE)",
    from_text="CAST({text} AS DATETIME2)",
    # A recursive CTE would stop after 100 days.
    series="SELECT DATEADD(day, CAST(series.[key] AS INT), {first}) AS {day} FROM {bounds} "
    "CROSS APPLY OPENJSON('[' + REPLICATE(CAST('0,' AS VARCHAR(MAX)), "
    "DATEDIFF(day, {first}, {last})) + '0]') AS series",
)

DIALECT = Dialect(
    name="sqlserver",
    aliases=("mssql",),
    sqlglot_name="tsql",
    enforces_keys=True,
    respellings=_RESPELLINGS,
    more_comparisons="![<>]",
    has_explain=False,
    name_parts=3,
    quotes=("[", "]"),
    sure_name_key=unchanged,  # the database's collation
    current_schema="schema_name()",
    schema_of_table="OBJECT_SCHEMA_NAME(OBJECT_ID(N{quoted}))",
    current_catalog="db_name()",
    own_names=("user", "session_user", "system_user"),
    bare_date_parts=True,
    recursive_keyword="unknown",
    unpivot_label_is_last=True,
    text_ignores_case=True,
    bit_is_boolean=True,
    average_keeps_integers=True,
    assignment_operator="=",
    table_refusal=_names_a_linked_server,
    token_refusal=_starts_a_statement,
    structure_tables={"sys": {"columns", "foreign_keys", "objects", "schemas", "tables", "types"}},
    # information_schema cuts a long query short.
    view_definition="SELECT OBJECT_DEFINITION(OBJECT_ID(N{quoted}))",
    batch_separator="GO",
    time=_TIME,
    average_is_rounded=True,
    has_nulls_last=False,
    limit_is_top=True,
)
