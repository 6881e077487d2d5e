"""Queries that count the rows of a FROM clause after each of its joins.

FROM a JOIN b ON p JOIN c ON q   gives the counts of   a,   a JOIN b ON p,   and the whole.
"""

from collections.abc import Iterator, Mapping, Sequence

from sqlglot import exp

from thoth_pipeline.model.details import Schema
from thoth_pipeline.model.name_resolution import as_in_sql
from thoth_pipeline.sql.syntax.writing import as_sql

MAX_JOINS_COUNTED = 20
_STANDS_ALONE = (exp.Query, exp.From, exp.Join, exp.CTE, exp.With)

Columns = Mapping[str, Sequence[str]]
"""The columns of each earlier CTE, by its name in lower case."""


def counting_queries(
    tree: exp.Expr, schema: Schema, ctes: Columns
) -> Iterator[tuple[list[str], str]]:
    """For each SELECT with joins: their text, and a query for the rows before and after each."""
    dialect = schema.dialect.sqlglot_name
    for select in tree.find_all(exp.Select):
        if not (select.args.get("joins") and _is_a_source(select)):
            continue
        steps = list(_steps(select, schema, ctes))[: MAX_JOINS_COUNTED + 1]
        if len(steps) > 1:
            query = exp.select(*(count.subquery(f"n{at}") for at, (_, count) in enumerate(steps)))
            query.set("with_", tree.args["with_"].copy() if tree.args.get("with_") else None)
            labels = [
                " ".join(join.sql(dialect, comments=False).lstrip(", ") for join in joins)
                for joins, _ in steps[1:]
            ]
            yield labels, as_sql(query, schema.dialect)


def _is_a_source(select: exp.Select) -> bool:
    """Whether it can run alone. A subquery in an expression may need the row around it."""
    node: exp.Expr = select
    while node.parent and isinstance(node.parent, _STANDS_ALONE) and node.arg_key != "on":
        if isinstance(node.parent, exp.Select) and node.arg_key == "expressions":
            return False
        node = node.parent
    return node.parent is None


def _steps(
    select: exp.Select, schema: Schema, ctes: Columns
) -> Iterator[tuple[list[exp.Join], exp.Select]]:
    """`FROM a, b` has its conditions in WHERE. Without them, the count would be of every pair."""
    joins: list[exp.Join] = select.args["joins"]
    sources = [select.args["from_"].this, *(join.this for join in joins)]
    where = select.args.get("where")
    links = list(_links(where.this, sources, schema, ctes)) if where else []
    unlinked: set[int] = set()
    counted = 0
    for at in range(len(sources)):
        if at and where and not _has_condition(joins[at - 1]):
            unlinked.add(at)
        usable = [(pair, link) for pair, link in links if max(pair) <= at and pair & unlinked]
        if _all_reached(at, unlinked, [pair for pair, _ in usable]):
            count = exp.select("COUNT(*)").from_(sources[0].copy())
            count.set("joins", [join.copy() for join in joins[:at]])
            yield joins[counted:at], count.where(*(link for _, link in usable))
            counted = at


def _has_condition(join: exp.Join) -> bool:
    on = join.args.get("on")
    stated = (on is not None and on != exp.true()) or join.args.get("using") or join.method
    return bool(stated) or isinstance(join.this, exp.Lateral | exp.Unnest)


def _all_reached(last: int, unlinked: set[int], pairs: list[set[int]]) -> bool:
    reached = set(range(last + 1)) - unlinked
    while more := [pair for pair in pairs if pair & reached and not pair <= reached]:
        reached.update(*more)
    return unlinked <= reached


def _links(
    condition: exp.Expr, sources: list[exp.Expr], schema: Schema, ctes: Columns
) -> Iterator[tuple[set[int], exp.Expr]]:
    """Each `x = y` that WHERE requires, with the positions of the two sources that it joins."""

    def owner(side: exp.Expr) -> int | None:
        if not isinstance(side, exp.Column):
            return None
        fits = (at for at, source in enumerate(sources) if _provides(source, side, schema, ctes))
        return next(fits, None)

    condition = condition.unnest()
    for each in condition.flatten() if isinstance(condition, exp.And) else [condition]:
        if isinstance(each, exp.EQ):
            left, right = owner(each.left), owner(each.right)
            if left is not None and right is not None and left != right:
                yield {left, right}, each


def _provides(source: exp.Expr, column: exp.Column, schema: Schema, ctes: Columns) -> bool:
    if column.table:
        return column.table.casefold() == source.alias_or_name.casefold()
    names: Sequence[str] = source.named_selects if isinstance(source, exp.Query) else ()
    if isinstance(source, exp.Table):
        table = schema.find_table(as_in_sql([part.name for part in source.parts], schema.dialect))
        known = [each.name for each in table.columns] if table else []
        names = ctes.get(source.name.casefold(), known)
    return column.name.casefold() in map(str.casefold, names)
