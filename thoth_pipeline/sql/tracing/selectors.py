"""Columns chosen by position or by name: `#2`, DuckDB's `COLUMNS('_id$')` and `* LIKE '%_id'`."""

import re
from collections.abc import Callable
from fnmatch import fnmatchcase

from sqlglot import exp

from thoth_pipeline.sql.tracing.relations import Scope, Visible

NAME_TESTS = (exp.Like, exp.ILike, exp.Glob, exp.RegexpFullMatch)
# Without repeated groups, and with few repeats, a pattern means the same to Python and is quick.
_PLAIN_PATTERN = re.compile(
    r"(?!.*(\)[*+?]|\(\?|\[:|\\[^.dw_]|\{))[^*+?]*([*+?][^*+?]*){0,4}", re.S
)
_COMPARISONS: dict[str, Callable[[str, str], bool]] = {
    **dict.fromkeys(("eq", "in"), str.__eq__),
    **dict.fromkeys(("starts_with", "prefix"), str.startswith),
    **dict.fromkeys(("ends_with", "suffix"), str.endswith),
    "neq": str.__ne__,
    "contains": str.__contains__,
}
_LIKE_AS_GLOB = str.maketrans({"%": "*", "_": "?", "*": "[*]", "?": "[?]", "[": "[[]"})


def reached(node: exp.Expr, scope: Scope) -> list[Visible]:
    """The columns that `#2`, `$2` or a COLUMNS() means. When in doubt, all of them."""
    if isinstance(node, exp.Columns):
        return chosen(node.this, scope.star) or scope.star
    columns = [column for binding in scope.bindings for column in binding.columns()]
    in_order = len(columns) == len(scope.star) and not any(each.field.wide for each in columns)
    if node.name.isdecimal() and in_order:
        return columns[int(node.name) - 1 : int(node.name)] or columns
    return columns


def chosen(choice: exp.Expr, columns: list[Visible]) -> list[Visible] | None:
    """Those whose name is in a list, or passes a pattern or a test. None if that cannot be told."""
    if any(each.field.guessed or each.field.numbered for each in columns):
        return None
    passed = [_passes(each.field.name, choice) for each in columns]
    return None if None in passed else [c for c, kept in zip(columns, passed, strict=True) if kept]


def _passes(name: str, choice: exp.Expr) -> bool | None:
    if isinstance(choice, exp.Array) and all(each.is_string for each in choice.expressions):
        return name.lower() in (each.name.lower() for each in choice.expressions)
    if choice.is_string:
        return _matches(choice.name, name)
    return _meets(name, choice.this if isinstance(choice, exp.Lambda) else choice)


def _meets(name: str, test: exp.Expr) -> bool | None:
    """A lambda's body, or a star's own test."""
    if isinstance(test, exp.Paren | exp.Not | exp.And | exp.Or):
        parts = [_meets(name, each) for each in test.iter_expressions()]
        met = all(parts) if isinstance(test, exp.And) else any(parts)
        return None if None in parts else met != isinstance(test, exp.Not)
    kind = test.name if isinstance(test, exp.Anonymous) else test.key
    subject, *texts = list(test.iter_expressions()) or [test]
    is_name = isinstance(subject, exp.Column | exp.Star)
    if not is_name or not texts or not all(each.is_string for each in texts):
        return None
    if compare := _COMPARISONS.get(kind.lower()):
        return any(compare(name, each.name) for each in texts) != bool(test.args.get("negate"))
    return _is_like(name, test) if isinstance(test, NAME_TESTS) else None


def _is_like(name: str, test: exp.Expr) -> bool | None:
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
