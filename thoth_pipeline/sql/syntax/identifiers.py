"""Which names are the same to an engine, and which mean a CTE or no column at all."""

import re
import unicodedata
from typing import NamedTuple, TypeGuard

from sqlglot import exp

from thoth_pipeline.model.details import TableDetails
from thoth_pipeline.sql.dialects import Dialect

_ATOMS = {exp.Identifier, exp.Literal, type(None), bool, str}
# Words that sqlglot reads as columns: date parts, as in DATEDIFF(day, a, b), and niladic functions.
_KEYWORD = re.compile(
    r"(iso_?)?(year|quarter|month|week|day|hour|minute|(milli|micro|nano)?second)(s|iso)?"
    r"|(mon|tues|wednes|thurs|fri|satur|sun|week)day|dayof(week|month|year)|epoch(_\w+)?"
    r"|date|time|datetime|y+|qq?|mm?|wk|ww|isowk|dd?|dw|dy|hh|mi|n|ss?|ms|mcs|ns|nfk?[cd]"
    r"|yrs?|qtrs?|mons?|hrs?|mins?|[mun]?secs?|[mun]seconds?|us|wy?|woy|weekofyear|dow|doy"
)
_DATE_FUNCTION = re.compile("date|time|trunc|week|(last|next|previous)_day|normalize|get_format")
_WEIGHTLESS = re.compile(r"[^\w -~]")  # accents, and the signs that a collation passes over
_ALIKE = {
    **str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "đ": "d", "ð": "d", "ł": "l", "þ": "th"}),
    **{katakana: chr(katakana - 0x60) for katakana in range(0x30A1, 0x30F7)},
}


def spelling(identifier: exp.Expr, dialect: Dialect) -> str:
    """A name in a query, as the engine would store it."""
    name = text if isinstance(text := identifier.args.get("this"), str) else identifier.name
    return name if identifier.args.get("quoted") else dialect.fold_unquoted(name)


def key(identifier: exp.Expr, dialect: Dialect) -> str:
    return dialect.name_key(spelling(identifier, dialect))


def loose_key(name: str) -> str:
    """Equal for names that some collation takes as one: in any case, accent, width or padding."""
    if not name.isascii():
        bare = _WEIGHTLESS.sub("", unicodedata.normalize("NFKD", name))
        name = bare.upper().casefold().translate(_ALIKE)
    return name.lower().rstrip()


def may_differ(one: str, other: str, dialect: Dialect) -> bool:
    """Whether only the server knows if these are one name or two."""
    sure = dialect.sure_name_key
    return sure is not None and sure(one) != sure(other) and loose_key(one) == loose_key(other)


def is_no_column(node: exp.Column, dialect: Dialect) -> bool:
    """Whether a name that no table has is a word of the language, and so no mistake."""
    name = node.name.lower()
    if name in dialect.own_names:
        return True
    if name == "level" and node.parent_select and node.parent_select.args.get("connect"):
        return True
    if dialect.bare_date_parts and _KEYWORD.fullmatch(name):
        call = node.parent.name.lower() if isinstance(node.parent, exp.Anonymous) else ""
        return bool(_DATE_FUNCTION.search(call)) and not node.table
    # A format or a separator, as in strftime("%Y", day), or the operand of status = "paid".
    is_compared = isinstance(node.parent, exp.Predicate) and node.arg_key != "this"
    return is_quoted_text(node, dialect) and (is_compared or not re.search(r"(?<!%)[^\W\d]", name))


def is_quoted_text(node: exp.Expr, dialect: Dialect) -> bool:
    """Whether it is in double quotes on SQLite, and so text unless a column has that name."""
    is_bare = isinstance(node, exp.Column) and not node.table
    return dialect.double_quotes_may_be_text and is_bare and node.this.meta.get("quote") == '"'


def row_id_names(table: TableDetails, dialect: Dialect) -> dict[str, int]:
    """The other names for an INTEGER PRIMARY KEY, each with that column's position."""
    keyed = [at for at, column in enumerate(table.columns) if column.primary_key]
    if not dialect.row_id_names or len(keyed) != 1:
        return {}
    is_row_id = table.columns[keyed[0]].native_type.lower() == "integer"
    return dict.fromkeys(dialect.row_id_names, keyed[0]) if is_row_id else {}


class _Visible(NamedTuple):
    """The `first` so many CTEs of one WITH, and those around it."""

    ctes: dict[str, tuple[int, exp.CTE]]
    first: int
    outer: "_Visible | None"


def children(node: exp.Expr) -> list[exp.Expr]:
    """The nodes right below it, without the names and literals that make up most of a tree."""
    found = []
    for value in node.args.values():
        if type(value) is list:
            found += [v for v in value if type(v) not in _ATOMS and isinstance(v, exp.Expr)]
        elif type(value) not in _ATOMS and isinstance(value, exp.Expr):
            found.append(value)
    return found


def ctes_meant(tree: exp.Expr, dialect: Dialect, *, loosely: bool = False) -> dict[int, exp.CTE]:
    """By a node's id, the CTE that each table name means there, or `loosely` may mean."""
    meant, name_key = {}, loose_key if loosely else dialect.name_key
    stack: list[tuple[exp.Expr, _Visible | None]] = [(tree, None)]
    while stack:
        node, visible = stack.pop()
        if visible and names_rows(node, dialect):
            first, *more = name_parts(node, dialect)
            if not more and (cte := _find(name_key(first), visible)):
                meant[id(node)] = cte
        if clause := node.args.get("with_"):
            ctes = {
                name_key(spelling(cte.args["alias"].this, dialect)): (at, cte)
                for at, cte in enumerate(clause.expressions)
                if not cte.args.get("scalar")
            }
            for at in range(len(clause.expressions)):
                stack += _bodies(clause, _Visible(ctes, at, visible), dialect)
            visible = _Visible(ctes, len(clause.expressions), visible)
        stack += [(each, visible) for each in children(node) if each is not clause]
    return meant


def name_parts(node: exp.Table | exp.Column, dialect: Dialect) -> tuple[str, ...]:
    return tuple(spelling(part, dialect) for part in node.parts)


def name_path(node: exp.Expr) -> list[exp.Expr]:
    """The parts of the `a.b` before a call. Empty if it holds anything but names."""
    parts = list(node.flatten(unnest=False)) if isinstance(node, exp.Dot) else [node]
    return parts if all(isinstance(part, exp.Identifier) for part in parts) else []


def names_rows(node: exp.Expr, dialect: Dialect) -> TypeGuard[exp.Table | exp.Column]:
    """A table in FROM, or the `t` of `x IN t`."""
    if isinstance(node, exp.Table):
        return isinstance(node.this, exp.Identifier | exp.Dot)
    if not dialect.in_reads_table or not isinstance(node, exp.Column):
        return False
    if not isinstance(node.parent, exp.In):
        return False
    bracketed = node.arg_key == "expressions" and len(node.parent.expressions) == 1
    return node.arg_key == "field" or (bracketed and dialect.bracketed_in_reads_table)


def _bodies(
    clause: exp.With, earlier: _Visible, dialect: Dialect
) -> list[tuple[exp.Expr, _Visible | None]]:
    """The parts of one CTE, each with the CTEs that it can see."""
    body = clause.expressions[earlier.first].this
    recursive = clause.args.get("recursive")
    sees_later = dialect.cte_sees_later_ctes
    if sees_later == "always" or (recursive and sees_later == "if_recursive"):
        return [(body, earlier._replace(first=len(clause.expressions)))]
    union = body.unnest()
    if (recursive or dialect.recursive_keyword != "required") and isinstance(union, exp.Union):
        itself = earlier._replace(first=earlier.first + 1)
        if union.args.get("with_"):
            return [(body, itself)]
        parts: list[tuple[exp.Expr, _Visible | None]] = []
        while isinstance(union, exp.Union):
            parts += [(c, itself) for c in union.iter_expressions() if c is not union.this]
            union = union.this
            if dialect.anchor_ends_at_last_union:
                break
        return [*parts, (union, earlier)]
    return [(body, earlier)]


def _find(name: str, visible: _Visible | None) -> exp.CTE | None:
    while visible:
        at, cte = visible.ctes.get(name, (visible.first, None))
        if at < visible.first:
            return cte
        visible = visible.outer
    return None
