"""Reading one statement so that the engine cannot read it differently."""

import logging
import re
from dataclasses import dataclass
from itertools import pairwise

from sqlglot import Dialect, exp
from sqlglot.errors import ParseError
from sqlglot.tokenizer_core import Token, TokenType

from thoth_pipeline.project.drivers import Driver
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.sql.syntax.grammar import LEVELS_A_STACK, parser_class
from thoth_pipeline.sql.syntax.tokens import for_parser

MAX_CHARACTERS = 250_000
MAX_NESTING = 64

_QUERY_STARTS = {
    *("SELECT", "WITH", "VALUES", "TABLE", "FROM", "("),
    *("PIVOT", "PIVOT_WIDER", "UNPIVOT", "PIVOT_LONGER"),
    *("DESCRIBE", "DESC", "SUMMARIZE", "SHOW"),
}
_NOT_SENT = {TokenType.HINT, TokenType.SEMICOLON}
_OPENING = {TokenType.L_PAREN, TokenType.L_BRACKET, TokenType.L_BRACE, TokenType.CASE}
_CLOSING = {TokenType.R_PAREN, TokenType.R_BRACKET, TokenType.R_BRACE, TokenType.END}
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_NOT_SPACE = re.compile(r"[^ \t\r\n]")
# ANALYZE, which runs the query, is not among the options.
_PLAN_OPTION = r"(VERBOSE|COSTS|SETTINGS|SUMMARY|FORMAT)(\s+\w+)?"
_EXPLAIN = re.compile(
    rf"EXPLAIN\b(\s+(QUERY\s+PLAN|VERBOSE|FORMAT\s*=\s*\w+)\b"
    rf"|\s*\(\s*{_PLAN_OPTION}(\s*,\s*{_PLAN_OPTION})*\s*\))?",
    re.IGNORECASE | re.ASCII,
)
_MYSQL_LIVE_COMMENT = re.compile(
    r"/\*M?!|/\*\+[^*]*(SET_VAR|MAX_EXECUTION_TIME|RESOURCE_GROUP)", re.IGNORECASE
)

logging.getLogger("sqlglot").setLevel(logging.ERROR)  # its warnings quote the user's SQL


class NotReadOnly(Refused):
    """The text is not one statement that is known only to read."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"not_read_only: {reason}")
        self.reason = reason


@dataclass(frozen=True)
class Statement:
    sql: str
    """The tokens as typed. Comments are blanked, since engines differ on where one ends."""
    tree: exp.Expr
    tokens: list[Token]
    calls: list[int]
    """The positions in `tokens` of the names of called functions."""


def parse_statement(sql: str, driver: Driver) -> Statement:
    if len(sql) > MAX_CHARACTERS:
        raise NotReadOnly(f"The SQL is longer than the limit of {MAX_CHARACTERS:,} characters.")
    if _NOT_TEXT.search(sql):
        raise NotReadOnly("The SQL holds a NUL or a broken character. Save it as UTF-8.")
    sql = sql.removeprefix("\ufeff")
    dialect = Dialect.get_or_raise(driver.dialect)
    try:
        explain, sql = _without_explain(sql, dialect, driver)
        every_token = dialect.tokenize(sql)
        if driver.name == "mysql":
            _refuse_live_comments(sql, every_token)
        typed = _one_statement(every_token)
        spelled = _spelled(sql, typed, driver)
        tokens = for_parser(typed, sql, driver)
        parser = parser_class(driver, _nesting(tokens) > LEVELS_A_STACK)(dialect=dialect)
        tree = parser.parse(tokens, sql)
    except NotReadOnly:
        raise
    except RecursionError:
        raise NotReadOnly("The SQL is nested too deeply.") from None
    except Exception as error:  # on malformed text sqlglot also raises IndexError and the like
        raise NotReadOnly(f"It cannot be parsed as {driver.name} SQL{_place(error)}.") from None
    if explain:
        tree = exp.Describe(this=tree, style="EXPLAIN")
    return Statement(explain + spelled, tree, tokens, sorted(parser.calls))


def _without_explain(sql: str, dialect: Dialect, driver: Driver) -> tuple[str, str]:
    """A leading EXPLAIN that runs nothing, and the text with blanks in its place."""
    if driver.name in ("bigquery", "sqlserver") or "explain" not in sql.lower():
        return "", sql
    first = next(iter(dialect.tokenize(sql)), None)
    if not first or not (match := _EXPLAIN.match(sql, first.start)):
        return "", sql
    return f"{match[0]} ", _NOT_SPACE.sub(" ", sql[: match.end()]) + sql[match.end() :]


def _place(error: Exception) -> str:
    if isinstance(error, ParseError) and error.errors and error.errors[0]["line"]:
        first = error.errors[0]
        return f" at line {first['line']}, column {first['col']}, near {first['highlight'][:40]!r}"
    return ": look for a quote, bracket or comment that is not closed"


def _one_statement(tokens: list[Token]) -> list[Token]:
    kept = [token for token in tokens if token.token_type not in _NOT_SENT]
    if not kept:
        raise NotReadOnly("There is no statement.")
    ends = (token.start for token in tokens if token.token_type == TokenType.SEMICOLON)
    if len(kept) < len(tokens) and any(kept[0].start < end < kept[-1].start for end in ends):
        raise NotReadOnly("There is more than one statement. Send one query at a time.")
    if kept[0].text.upper() not in _QUERY_STARTS:
        raise NotReadOnly(f"Only a query can be run, and this starts with {kept[0].text[:40]!r}.")
    for token in kept:
        token.comments.clear()  # sqlglot takes instructions from comments
    return kept


def _nesting(tokens: list[Token]) -> int:
    depth = deepest = 0
    for token in tokens:
        if token.token_type in _OPENING:
            depth += 1
            deepest = max(deepest, depth)
        elif token.token_type in _CLOSING and depth:
            depth -= 1
    if deepest > MAX_NESTING:
        raise NotReadOnly(f"The SQL is nested deeper than the limit of {MAX_NESTING}.")
    return deepest


def _refuse_live_comments(sql: str, tokens: list[Token]) -> None:
    tokens = [token for token in tokens if token.token_type != TokenType.HINT]
    starts = [0, *(token.end + 1 for token in tokens)]
    ends = [*(token.start for token in tokens), len(sql)]
    if any(_MYSQL_LIVE_COMMENT.search(sql, *gap) for gap in zip(starts, ends, strict=True)):
        raise NotReadOnly("MySQL and MariaDB carry out what this comment holds.")


def _spelled(sql: str, tokens: list[Token], driver: Driver) -> str:
    openers = ("/*",) if driver.name == "mysql" else ("/*", "--")
    pieces, copied = [], tokens[0].start
    for before, token in pairwise(tokens):
        gap = before.end + 1
        if gap == token.start:
            if sql.startswith(openers, before.end):
                raise NotReadOnly(f"Put a space before the comment on line {token.line}.")
        elif (between := sql[gap : token.start]) != " " and _NOT_SPACE.search(between):
            pieces += [sql[copied:gap], _NOT_SPACE.sub(" ", between)]
            copied = token.start
    return "".join([*pieces, sql[copied : tokens[-1].end + 1]])
