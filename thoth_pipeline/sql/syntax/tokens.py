"""Tokens as the engine reads them, where sqlglot reads them otherwise. The text stays as typed."""

import re
from itertools import pairwise

from sqlglot.tokenizer_core import Token, TokenType

from thoth_pipeline.project.drivers import Driver

# Built-in comparisons that sqlglot splits into several tokens.
_COMPARISONS = {
    "postgres": re.compile(r"<<=|>>=|~=|~[<>]=?~"),
    "sqlserver": re.compile("![<>]"),
}
# Keywords of other engines, which are plain names on these.
_OTHERS_KEYWORDS = {
    *(TokenType.ANTI, TokenType.SEMI, TokenType.ASOF),
    *(TokenType.PIVOT, TokenType.UNPIVOT, TokenType.QUALIFY),
}
_NAME_PART = r'[A-Za-z_][\w$]*|"[^"\x27\\]+"'
_NAME = re.compile(rf"({_NAME_PART})(\.({_NAME_PART}))*", re.ASCII)


def for_parser(tokens: list[Token], sql: str, driver: Driver) -> list[Token]:
    if driver.name in ("postgres", "sqlite", "mysql"):
        for token in tokens:
            if token.token_type in _OTHERS_KEYWORDS:
                token.token_type = TokenType.VAR
    if driver.name == "duckdb":
        _mark_synonyms(tokens)
    if driver.name == "snowflake":
        return _with_names_spelled_out(tokens, sql)
    return _with_whole_operators(tokens, sql, driver)


def _mark_synonyms(tokens: list[Token]) -> None:
    """DuckDB's PIVOT_LONGER, `SHOW orders` for DESCRIBE, and `[::2]`, checked as `[:2]`."""
    first, *rest = (token.text.upper() for token in tokens[:2])
    if first == "SHOW" and rest not in (["TABLES"], ["ALL"]):
        tokens[0].token_type = TokenType.DESCRIBE
    for before, token in pairwise([tokens[0], *tokens]):
        if token.token_type == TokenType.VAR and token.text.upper() == "PIVOT_LONGER":
            token.token_type = TokenType.UNPIVOT
        elif token.token_type == TokenType.DCOLON and before.token_type == TokenType.L_BRACKET:
            token.token_type = TokenType.COLON


def _with_names_spelled_out(tokens: list[Token], sql: str) -> list[Token]:
    """Snowflake's `IDENTIFIER('a.b')` is checked as `a.b`. Any other form is left to be refused."""
    kept: list[Token] = []
    for token in tokens:
        kept.append(token)
        if token.token_type != TokenType.R_PAREN or len(kept) < 4:
            continue
        word, bracket, text = (sql[each.start : each.end + 1] for each in kept[-4:-1])
        is_literal = kept[-2].token_type == TokenType.STRING and _NAME.fullmatch(text[1:-1])
        if (word.upper(), bracket) == ("IDENTIFIER", "(") and is_literal:
            kept[-4:] = [_part(each, token) for each in re.findall(rf"\.|{_NAME_PART}", text[1:-1])]
    return kept


def _part(text: str, place: Token) -> Token:
    kind = {".": TokenType.DOT, '"': TokenType.IDENTIFIER}.get(text[0], TokenType.VAR)
    return Token(kind, text.strip('"'), place.line, place.col, place.start, place.end)


def _with_whole_operators(tokens: list[Token], sql: str, driver: Driver) -> list[Token]:
    """The checks take each of them as `<`."""
    pattern = _COMPARISONS.get(driver.name)
    if not pattern or not pattern.search(sql):
        return tokens
    kept: list[Token] = []
    ends = {token.end for token in tokens}
    for token in tokens:
        if kept and token.end <= kept[-1].end:
            continue
        if (match := pattern.match(sql, token.start)) and match.end() - 1 in ends:
            token.token_type, token.text, token.end = TokenType.LT, match[0], match.end() - 1
        kept.append(token)
    return kept
