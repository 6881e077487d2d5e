"""The read-only guard: one query, made only of what is known to have no side effects.

It is the first of two layers. The engine's own read-only protection stands behind it.
"""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise

from sqlglot import exp
from sqlglot.tokenizer_core import Token, TokenType

from thoth_pipeline.sql.dialects import Dialect
from thoth_pipeline.sql.syntax.functions import builtins, function_name
from thoth_pipeline.sql.syntax.identifiers import (
    ctes_meant,
    loose_key,
    may_differ,
    name_parts,
    names_rows,
)
from thoth_pipeline.sql.syntax.parsing import NotReadOnly as NotReadOnly
from thoth_pipeline.sql.syntax.parsing import Statement, parse_statement
from thoth_pipeline.sql.syntax.tokens import qualifier_start

_HARMLESS = {  # in themselves, and most of any tree
    *(exp.Column, exp.TableAlias, exp.Alias, exp.From, exp.Join, exp.Where, exp.Group, exp.And),
    *(exp.EQ, exp.Anonymous, exp.Count, exp.Star, exp.Order, exp.Ordered, exp.Paren),
}
_SOURCES = (exp.Table, exp.Lateral, exp.TableFromRows, exp.Summarize, exp.Describe)
_WRITES = (exp.DML, exp.DDL, exp.Drop, exp.Alter, exp.Command, exp.Set, exp.Pragma, exp.Use)
_SIDE_EFFECTS: dict[type[exp.Expr], str] = {
    exp.Into: "SELECT INTO writes its result somewhere.",
    exp.Lock: "FOR UPDATE and FOR SHARE take locks.",
    exp.NextValueFor: "NEXT VALUE FOR advances a sequence.",
    exp.DynamicIdentifier: "IDENTIFIER() takes only a name in single quotes here.",
}
_LOCKING_HINTS = {
    *("HOLDLOCK", "PAGLOCK", "READCOMMITTEDLOCK", "REPEATABLEREAD", "SERIALIZABLE"),
    *("TABLOCK", "TABLOCKX", "UPDLOCK", "XLOCK"),
}


@dataclass(frozen=True)
class ReadOnlyQuery:
    sql: str
    """The text to send: as typed, without comments and outer semicolons."""
    tree: exp.Expr
    tables: tuple[tuple[str, ...], ...]
    """The name parts of each table that it reads. CTEs are not among them."""
    nodes: list[exp.Expr]
    """Those of the tree, but for names and literals."""


def check_read_only(
    sql: str, dialect: Dialect, allowed_functions: Collection[str] = ()
) -> ReadOnlyQuery:
    """Raise `NotReadOnly` unless `sql` is one query that only reads."""
    statement = parse_statement(sql, dialect)
    tree, nodes = statement.tree, statement.nodes
    if not _is_query(tree, dialect):
        raise NotReadOnly(f"Only a query can be run, and this is {tree.key.upper()}.")
    allowed = {name.lower() for name in allowed_functions}
    _check_tokens(statement.tokens, dialect)
    for node in nodes:
        if type(node) in _HARMLESS:
            continue
        if reason := _side_effect(node, dialect) or _outside_source(node, dialect, allowed):
            raise NotReadOnly(reason)
    _check_calls(statement, dialect, allowed)
    has_ctes = exp.With in map(type, nodes)
    ctes = ctes_meant(tree, dialect) if has_ctes else {}
    if has_ctes and dialect.sure_name_key:
        _check_spelling(statement, dialect)
    named = (node for node in nodes if names_rows(node, dialect) and id(node) not in ctes)
    tables = dict.fromkeys(name_parts(node, dialect) for node in named)
    for parts in tables:
        if dialect.table_refusal and (reason := dialect.table_refusal(parts)):
            raise NotReadOnly(reason)
    return ReadOnlyQuery(statement.sql, tree, tuple(tables), nodes)


def _check_spelling(statement: Statement, dialect: Dialect) -> None:
    """After `WITH Staff AS (...)`, the engine may read the real `staff`, unchecked and unmasked."""
    meant, first = ctes_meant(statement.tree, dialect, loosely=True), dict[str, str]()
    for node in statement.nodes:
        if isinstance(node, exp.CTE):
            name, cte = node.alias, first.setdefault(loose_key(node.alias), node.alias)
        elif id(node) in meant:
            name, cte = node.name, meant[id(node)].alias
        else:
            continue
        if may_differ(name, cte, dialect):
            raise NotReadOnly(
                f"{name} may or may not be the CTE {cte}, depending on the server. "
                "Write both in the same letter case and spelling, or rename the CTE."
            )


def _is_query(tree: exp.Expr, dialect: Dialect) -> bool:
    """Or a statement that describes a query or a table."""
    if isinstance(tree, exp.Describe) and tree.args.get("style") == "EXPLAIN":
        return isinstance(tree.this, exp.Query | exp.Values)
    if dialect.describes_tables and isinstance(tree, exp.Describe):
        plain = not tree.args.get("style") and tree.text("kind").upper() in ("", "TABLE", "VIEW")
        return plain and isinstance(tree.this, exp.Table)
    return isinstance(tree, exp.Query | exp.Values | exp.Show) or tree.key in dialect.other_queries


def _side_effect(node: exp.Expr, dialect: Dialect) -> str | None:
    if isinstance(node, _WRITES):
        return f"It holds {node.key.upper()}, which is not a query."
    if node.args.get("settings"):
        return "SETTINGS could lift the limits on this query."
    if isinstance(node, exp.WithTableHint):
        hints = _LOCKING_HINTS.intersection(hint.name.upper() for hint in node.expressions)
        return f"The table hint {min(hints)} takes locks." if hints else None
    if isinstance(node, exp.PropertyEQ) and dialect.assignment_operator == ":=":
        return "The operator := assigns a variable."
    if isinstance(node, exp.Parameter) and dialect.assignment_operator == "=":
        test = node.parent if node.arg_key == "this" else None
        assigns = isinstance(test, exp.EQ) and isinstance(test.parent, exp.Select)
        return "It assigns a variable." if assigns else None
    if isinstance(node, exp.Apply) and not isinstance(node.expression, exp.Func | exp.Lambda):
        name = node.expression.name.lower()
        return None if builtins(dialect).only_reads(name) else f"APPLY calls {name}()."
    if isinstance(node, exp.Operator) and "." in node.text("operator").removeprefix("pg_catalog."):
        return "An operator from another schema calls a user-defined function."
    if isinstance(node, exp.Show) and not node.name.upper().endswith("TABLES"):
        return "Of the SHOW statements, only SHOW TABLES can be run."
    return _SIDE_EFFECTS.get(type(node))


def _outside_source(node: exp.Expr, dialect: Dialect, allowed: set[str]) -> str | None:
    """Something in FROM that is not a table of this warehouse."""
    if not isinstance(node, _SOURCES):
        return None
    source = node.this.expression if isinstance(node.this, exp.Dot) else node.this
    if isinstance(source, exp.Var | exp.Literal | exp.Parameter | exp.Placeholder):
        return "FROM names a stage, a file or a variable. Name a table."
    if isinstance(source, exp.Func) and not isinstance(source, exp.Unnest | exp.Explode):
        name, known = function_name(source), builtins(dialect)
        if known.table and name not in known.table and name not in allowed:
            return f"The table function {name}() may reach beyond the warehouse's tables."
    return None


def _check_tokens(tokens: list[Token], dialect: Dialect) -> None:
    """What the tree does not show."""
    dot, escape_string = TokenType.DOT, TokenType.BYTE_STRING
    calls_after_dot = _calls_after_dot(dialect)
    for before, token in pairwise(tokens):
        if before.token_type is dot and token.text.lower() in calls_after_dot:
            raise NotReadOnly(f"{token.text} has side effects.")
        if before.token_type is escape_string and token.token_type is TokenType.STRING:
            raise NotReadOnly("Join an escape string to the next one with ||.")
    if dialect.token_refusal:
        for at in range(1, len(tokens)):
            if reason := dialect.token_refusal(tokens, at):
                raise NotReadOnly(reason)


def _calls_after_dot(dialect: Dialect) -> Collection[str]:
    refused = builtins(dialect).refused if dialect.dot_calls_function else frozenset()
    return refused | {"nextval"} if dialect.dot_nextval else refused


def _check_calls(statement: Statement, dialect: Dialect, allowed: set[str]) -> None:
    known, tokens = builtins(dialect), statement.tokens
    for at in statement.calls:
        token, start = tokens[at], qualifier_start(tokens, at)
        full = "".join(each.text for each in tokens[start : at + 1]).lower()
        qualifier, _, name = full.rpartition(".")
        if name in known.refused:
            raise NotReadOnly(f"{name}() has side effects or reaches beyond the tables.")
        # Quotes keep the letter case, so "Lower" is somebody's own function.
        own = token.token_type == TokenType.IDENTIFIER and (
            dialect.quotes_keep_function_case and token.text != name
        )
        if (own or not known.only_reads(name, qualifier)) and not allowed & {name, full}:
            raise NotReadOnly(
                f"{full}() is not a built-in {dialect.name} function that only reads. If it has no "
                "side effects, list it under the connection's probe.allowed_functions."
            )
