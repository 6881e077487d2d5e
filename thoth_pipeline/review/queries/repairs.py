"""A repair is of a whole statement. A session keeps that as its CTEs and its final SQL."""

from typing import NamedTuple

import sqlglot
from sqlglot import TokenType

from thoth_pipeline.sql.dialects import Dialect


class Pieces(NamedTuple):
    ctes: dict[str, str]
    """The bodies of the plan's CTEs, by name."""
    final: str


def taken_apart(statement: str, plan: list[str], dialect: Dialect) -> Pieces:
    """The reverse of `Composer.statement`. It cuts the text, so layout and comments stay."""
    tokens = sqlglot.Dialect.get_or_raise(dialect.sqlglot_name).tokenize(statement)
    if tokens[0].token_type is not TokenType.WITH:
        return Pieces({}, statement)
    planned = {name.casefold(): name for name in plan}
    first = 2 if tokens[1].token_type is TokenType.RECURSIVE else 1
    ctes, others, depth, name, opening = {}, [], 0, first, first
    for at, token in enumerate(tokens):
        depth += (token.token_type is TokenType.L_PAREN) - (token.token_type is TokenType.R_PAREN)
        if token.token_type is TokenType.L_PAREN and depth == 1:
            opening = at
        following = tokens[at + 1].token_type if at + 1 < len(tokens) else None
        if depth or token.token_type is not TokenType.R_PAREN or following is TokenType.ALIAS:
            continue
        if own := planned.get(tokens[name].text.casefold()):
            ctes[own] = statement[tokens[opening].end + 1 : token.start].strip()
        else:
            others.append(statement[tokens[name].start : token.end + 1])
        name = at + 2
        if following is not TokenType.COMMA:
            rest = statement[token.end + 1 :].strip()
            break
    else:
        return Pieces({}, statement)
    if not ctes:
        return Pieces({}, statement)
    keyword = statement[tokens[0].start : tokens[first - 1].end + 1]
    own_ctes = f"{keyword} " + ",\n".join(others) + "\n" if others else ""
    return Pieces(ctes, statement[: tokens[0].start] + own_ctes + rest)
