"""Reading a fragment of SQL, such as a measure or a join's condition."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby

import sqlglot
from sqlglot import TokenType, exp
from sqlglot.errors import TokenError

from thoth_pipeline.project.errors import Refused
from thoth_pipeline.sql.dialects import Dialect
from thoth_pipeline.sql.syntax.functions import function_name
from thoth_pipeline.sql.syntax.parsing import NotReadOnly, parse_statement


def parse_expression(sql: str, dialect: Dialect) -> exp.Expr:
    with suppress(NotReadOnly):
        query = parse_statement(f"SELECT {sql}", dialect).tree
        clauses = [name for name, value in query.args.items() if value]
        if clauses == ["expressions"] and len(query.expressions) == 1:
            expression: exp.Expr = query.expressions[0].pop()
            if not isinstance(expression, exp.Alias):
                return expression
    raise Refused(f"{sql[:200]!r} is not one SQL expression.")


def statements(script: str, dialect: Dialect) -> Iterator[str]:
    """Each statement's text. Of `INSERT ... SELECT` and `CREATE ... AS`, only the query."""
    try:
        tokens = sqlglot.Dialect.get_or_raise(dialect.sqlglot_name).tokenize(script)
    except TokenError:
        raise Refused("A quote or a comment is not closed.") from None
    for separator, group in groupby(tokens, lambda token: token.token_type == TokenType.SEMICOLON):
        if not separator:
            first, *rest = statement = list(group)
            if first.token_type in (TokenType.INSERT, TokenType.CREATE):
                queries = (t for t in rest if t.token_type in (TokenType.SELECT, TokenType.WITH))
                first = next(queries, first)
            yield script[first.start : statement[-1].end + 1]


def own_columns(tree: exp.Expr) -> list[exp.Column]:
    """The columns outside its subqueries, which have tables of their own."""
    nodes = tree.walk(prune=lambda node: isinstance(node, exp.Select))
    return [node for node in nodes if isinstance(node, exp.Column)]


def name_parts(node: exp.Expr) -> list[str]:
    """Of a name such as `orders.total`, however many it has. Empty for anything else."""
    if isinstance(node, exp.Dot) and isinstance(node.expression, exp.Identifier):
        before = name_parts(node.this)
        return before and [*before, node.expression.name]
    if isinstance(node, exp.Column) and not node.is_star:
        return [part.name for part in node.parts]
    return []


def own_names(tree: exp.Expr) -> list[list[str]]:
    """The parts of each name outside its subqueries."""
    nodes = tree.walk(prune=lambda node: isinstance(node, exp.Query) or bool(name_parts(node)))
    return list(filter(None, map(name_parts, nodes)))


def call_name(node: object) -> str:
    """In lower case. Empty if it calls no function."""
    return function_name(node) if isinstance(node, exp.Func) else ""


def conjuncts(condition: exp.Expr | None) -> Iterator[exp.Expr]:
    """The parts of `a AND (b AND c)`. `(a, b) = (c, d)` stays whole."""
    stack = [condition] if condition else []
    while stack:
        node = stack.pop()
        if isinstance(node, exp.And | exp.Paren | exp.Where | exp.Qualify):
            stack += node.iter_expressions(reverse=True)
        else:
            yield node


def closed(sql: str) -> str:
    """So that a comment on its last line cannot swallow the SQL that follows."""
    sql = sql.strip()
    return f"{sql}\n" if re.search(r"--|#|//", sql.rpartition("\n")[2]) else sql


def typed_name(parts: Sequence[str], dialect: Dialect) -> str:
    """For a definition that people read: a part is quoted only if it has to be."""
    keywords = sqlglot.Dialect.get_or_raise(dialect.sqlglot_name).tokenizer_class.KEYWORDS
    return ".".join(
        part if part.isidentifier() and part.upper() not in keywords else dialect.quote(part)
        for part in parts
    )
