"""Columns chosen by position or by name: `#2`, DuckDB's `COLUMNS('_id$')` and `* LIKE '%_id'`."""

import re
from fnmatch import fnmatchcase

from sqlglot import exp

from thoth_pipeline.sql.tracing.relations import Scope, Visible

NAME_TESTS = (exp.Like, exp.ILike, exp.Glob, exp.RegexpFullMatch)
# Without repeated groups, and with few repeats, a pattern means the same to Python and is quick.
_PLAIN_PATTERN = re.compile(
    r"(?!.*(\)[*+?]|\(\?|\[:|\\[^.dw_]|\{))[^*+?]*([*+?][^*+?]*){0,4}", re.S
)
_LIKE_AS_GLOB = str.maketrans({"%": "*", "_": "?", "*": "[*]", "?": "[?]", "[": "[[]"})


def reached(node: exp.Expr, scope: Scope) -> list[Visible]:
    """The columns that `#2`, `$2` or a COLUMNS() means. When in doubt, all of them."""
    if isinstance(node, exp.Columns):
        return chosen(node.this, scope.star) or scope.star
    if node.name.isdecimal() and not any(each.field.wide for each in scope.star):
        return scope.star[int(node.name) - 1 : int(node.name)] or scope.star
    return scope.star


def chosen(choice: exp.Expr, columns: list[Visible]) -> list[Visible] | None:
    """Those whose name is in a list, or passes a pattern or a test. None if that cannot be told."""
    passed = [None if each.field.wide else _passes(each.field.name, choice) for each in columns]
    return None if None in passed else [c for c, kept in zip(columns, passed, strict=True) if kept]


def _passes(name: str, choice: exp.Expr) -> bool | None:
    if isinstance(choice, exp.Array) and all(each.is_string for each in choice.expressions):
        return name.lower() in (each.name.lower() for each in choice.expressions)
    if choice.is_string:
        return _matches(choice.name, name)
    test = choice.this if isinstance(choice, exp.Lambda) else choice
    if not isinstance(test, NAME_TESTS) or not test.expression.is_string:
        return None
    if not (isinstance(test.this, exp.Identifier) or test.this.is_star):
        return None
    pattern = test.expression.name
    if isinstance(test, exp.RegexpFullMatch):
        return _matches(f"^({pattern})$", name)
    if isinstance(test, exp.ILike):
        name, pattern = name.lower(), pattern.lower()
    glob = pattern if isinstance(test, exp.Glob) else pattern.translate(_LIKE_AS_GLOB)
    return fnmatchcase(name, glob) != bool(test.args.get("negate"))


def _matches(pattern: str, name: str) -> bool | None:
    if not _PLAIN_PATTERN.fullmatch(pattern):
        return None
    try:
        return bool(re.search(pattern, name, re.ASCII))
    except re.error:
        return None
