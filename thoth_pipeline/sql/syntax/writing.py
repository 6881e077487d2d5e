"""From a tree back to text."""

from difflib import SequenceMatcher

import sqlglot
from sqlglot import exp
from sqlglot.tokenizer_core import Token, TokenType

from thoth_pipeline.sql.dialects import Dialect
from thoth_pipeline.sql.syntax.parsing import NotReadOnly, parse_statement

_MAX_MERGED_TOKENS = 4000  # matching takes the square of this
_VALUES = (TokenType.NUMBER, TokenType.STRING)


def as_sql(tree: exp.Expr, dialect: Dialect) -> str:
    """With WITHIN GROUP as it was typed. For DuckDB, sqlglot would move it into the call."""

    def keep(node: exp.Expr) -> exp.Expr:
        if not isinstance(node, exp.WithinGroup):
            return node
        call, order = (as_sql(part, dialect).strip() for part in (node.this, node.expression))
        return exp.var(f"{call} WITHIN GROUP ({order})")

    return tree.transform(keep).sql(dialect.sqlglot_name, copy=False)


def rewritten(typed: str, before: exp.Expr, after: exp.Expr, dialect: Dialect) -> str | None:
    """`typed`, whose tree is `before`, changed to mean `after`. The rest keeps its layout.

    None where the tree has lost a part of what was typed, and the two cannot be merged.
    """
    texts = [typed, as_sql(before, dialect), as_sql(after, dialect)]
    mine, base, theirs = map(sqlglot.Dialect.get_or_raise(dialect.sqlglot_name).tokenize, texts)
    if len(base) <= _MAX_MERGED_TOKENS:
        merged = _merged(typed, mine, base, texts[2], theirs)
        if _normal(merged, dialect) == (_normal(texts[2], dialect) or texts[2]):
            return merged
    is_whole = {t.text for t in mine if t.token_type in _VALUES} <= {t.text for t in base}
    return texts[2] if is_whole else None


def _normal(sql: str, dialect: Dialect) -> str | None:
    try:
        return as_sql(parse_statement(sql, dialect).tree, dialect)
    except NotReadOnly:
        return None


def _merged(
    typed: str, mine: list[Token], base: list[Token], changed: str, theirs: list[Token]
) -> str:
    """A three-way merge. Between tokens that all three share, a change wins over the typed text."""
    old, new = _keys(base), _keys(theirs)
    in_mine, in_theirs = _matches(old, _keys(mine)), _matches(old, new)
    anchors = [(at, mine[in_mine[at]], in_theirs[at]) for at in in_mine if at in in_theirs]
    pieces, last, last_new, copied = [], -1, -1, 0
    for at, token, at_new in [*anchors, (len(old), None, len(new))]:
        end = token.start if token else mine[-1].end + 1
        if old[last + 1 : at] == new[last_new + 1 : at_new]:
            pieces.append(typed[copied:end])
        else:
            start = theirs[last_new].end + 1 if last_new >= 0 else 0
            text = changed[start : theirs[at_new].start if token else None]
            layout = typed[max((t.end + 1 for t in mine if t.end < end), default=0) : end]
            is_kept = "\n" in layout or layout.strip()  # a line break or a comment
            pieces.append(text.rstrip() + layout if is_kept else text)
        last, last_new, copied = at, at_new, token.end + 1 if token else end
        pieces.append(typed[end:copied])
    return "".join([*pieces, typed[copied:]])


def _keys(tokens: list[Token]) -> list[str]:
    quoted = (TokenType.STRING, TokenType.IDENTIFIER)
    return [f"'{each.text}" if each.token_type in quoted else each.text.upper() for each in tokens]


def _matches(old: list[str], new: list[str]) -> dict[int, int]:
    blocks = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
    return {a + step: b + step for a, b, size in blocks for step in range(size)}
