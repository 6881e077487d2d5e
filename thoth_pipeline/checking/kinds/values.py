"""Values that a column does not hold, or holds in several spellings."""

import re
from collections import defaultdict
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import partial

from sqlglot import exp

from thoth_pipeline.checking.query import (
    Query,
    holder,
    is_distinct,
    operands,
)
from thoth_pipeline.checking.repairs import Change, replacing, together
from thoth_pipeline.checking.suspicion import Count, Suspicion
from thoth_pipeline.model.details import ColumnDetails
from thoth_pipeline.model.habits import is_identifier
from thoth_pipeline.probe.outcome import Outcome
from thoth_pipeline.sql.checks.literals import (
    Comparison,
    is_fully_known,
    is_listed,
    never_holds,
)
from thoth_pipeline.sql.findings import Severity
from thoth_pipeline.sql.syntax.fragments import call_name
from thoth_pipeline.sql.tracing.relations import Origin
from thoth_pipeline.text.spelling import closest

_TIDYING = ("lower", "upper", "trim", "ltrim", "rtrim")


def unknown_literal(query: Query) -> Iterator[Suspicion]:
    """Where the scan has not seen every value, the table is asked for this one."""
    alike: dict[tuple[int, str], list[Comparison]] = defaultdict(list)
    for each in query.doubts.literals:
        alike[id(each.origin.column), each.text].append(each)
    for found in alike.values():
        origin, operand, text = found[0]
        column, count = origin.column, None
        is_text, is_known = column.dimension_type == "string", is_fully_known(column)
        if not (is_known or is_text or is_identifier(*origin)):
            continue
        if not is_known:
            test = exp.EQ(this=exp.var(query.identifier(column.name)), expression=operand.copy())
            count = Count(partial(_first_row, query, origin, test), _absent)
        near = closest(text, column.sample_values, limit=1) if is_text else []
        repairs = [replacing(c.operand, "{0}", exp.Literal.string(n)) for n in near for c in found]
        yield Suspicion(
            "unknown_literal",
            never_holds(found[0], query.dialect),
            together(*repairs) if repairs else None,
            count=count,
            intended=text == "" or _is_for_completeness(query, found[0]),
            unmeasured="warning" if is_known or is_listed(column) else None,
            is_certain=True,
        )


def unknown_pattern(query: Query) -> Iterator[Suspicion]:
    for like in query.find(exp.Like, exp.ILike):
        origin, pattern = query.origin(like.this), query.constant(like.expression)
        if origin and pattern and not _is_seen(pattern, origin.column):
            test = type(like)(
                this=exp.var(query.identifier(origin.column.name)),
                expression=exp.Literal.string(pattern),
            )
            message = f"No value of {query.name(origin)} is like {pattern!r}."
            count = Count(partial(_first_row, query, origin, test), _absent)
            yield Suspicion("unknown_literal", message, count=count, unmeasured=None)


def _is_seen(pattern: str, column: ColumnDetails) -> bool:
    glob = re.sub(r"[*?[]", r"[\g<0>]", pattern).replace("%", "*").replace("_", "?")
    return any(fnmatchcase(each, glob) for each in column.sample_values)


def _is_for_completeness(query: Query, comparison: Comparison) -> bool:
    """`IN ('Y', 'y')`, where the column holds one of the two."""
    test, held = comparison.operand.parent, comparison.origin.column.sample_values
    listed = [query.constant(each) for each in test.expressions] if isinstance(test, exp.In) else []
    return any(
        each in held and each.casefold() == comparison.text.casefold() for each in listed if each
    )


def _first_row(query: Query, origin: Origin, test: exp.Expr) -> str:
    table = exp.Table(this=exp.var(origin.table.ref.sql(query.dialect)))
    return query.sql(exp.select("1 AS found").from_(table).where(test).limit(1))


def _absent(result: Outcome) -> str | None:
    return None if result.rows else "No row of the table has it."


def empty_column(query: Query) -> Iterator[Suspicion]:
    """Nobody fills `details` in, so what the question wants must be in another column."""
    for origin, mentions in query.uses:
        column = origin.column
        is_blank = column.values_complete and not "".join(column.sample_values).strip()
        is_null = column.counts_exactness == "exact" and column.null_count == column.row_count
        is_tested = any(isinstance(holder(each), exp.Predicate | exp.Coalesce) for each in mentions)
        if column.row_count and (is_null or (is_blank and column.sample_values)) and not is_tested:
            is_meant = not query.question or query.question.names(column.name)
            message = f"{query.name(origin)} is empty in every row of its table."
            yield Suspicion("empty_result", message, intended=is_meant, unmeasured="warning")


def _variants(column: ColumnDetails) -> list[list[str]]:
    """The values that differ from another only by letter case or by spaces around them."""
    alike = defaultdict(list)
    for each in column.sample_values if column.dimension_type == "string" else ():
        alike[each.strip().casefold()].append(each)
    return [each for each in alike.values() if len(each) > 1]


def _tidied(node: exp.Expr) -> tuple[exp.Expr, set[str]]:
    """The column with the calls around it that change case or spaces, and their names."""
    names = set()
    while (outer := node.parent) and call_name(outer) in _TIDYING:
        node = outer
        names.add(call_name(outer))
    return node, names


def spellings(query: Query) -> Iterator[Suspicion]:
    """`status = 'active'` misses 'Active', and GROUP BY makes two groups of them."""
    for origin, mentions in query.uses:
        if origin.column.dimension_type != "string":
            continue
        variants = _variants(origin.column)
        changes = [c for node in mentions for c in _respelled(query, node, origin, variants)]
        if changes:
            shown = " and ".join(map(repr, variants[0][:3])) if variants else ""
            message = f"{query.name(origin)} spells a value in several ways"
            message += f", such as {shown}." if shown else ", by letter case or spaces."
            is_meant = query.question.says("spell\\w*|exactly|as (?:typed|written|stored)")
            unmeasured: Severity | None = "note" if variants else None
            yield Suspicion(
                "spellings", message, together(*changes), intended=is_meant, unmeasured=unmeasured
            )


def _tidy(node: exp.Expr, column: exp.Expr) -> Change:
    return replacing(node, "LOWER(TRIM({0}))", column)


def _respelled(
    query: Query, column: exp.Column, origin: Origin, variants: list[list[str]]
) -> Iterator[Change]:
    node, tidied = _tidied(column)
    if tidied & {"lower", "upper"} and "trim" in tidied:
        return
    outer, scope = holder(node), query.scope(column)
    # The profile lists no e-mail addresses, which people type in any case.
    is_typed = origin.column.personal == "email"
    if isinstance(outer, exp.EQ | exp.NEQ | exp.In | exp.Like) and not outer.args.get("query"):
        others = [b for a, b in operands(outer) if a.unnest() is node]
        texts = [query.constant(each) for each in others]
        spelled = {each[0].strip().casefold() for each in variants}
        if any(t and (is_typed or t.strip(" %").casefold() in spelled) for t in texts):
            yield _tidy(node, column)
            for other, text in zip(others, texts, strict=True):
                yield replacing(
                    other, "{0}", exp.Literal.string(text.strip().lower()) if text else other
                )
        elif texts == [None] and (variants or is_typed):
            partner = query.origin(others[0])
            if partner and partner.column is not origin.column:
                yield from (_tidy(node, column), _tidy(others[0], others[0]))
    elif outer and call_name(outer) == "count" and is_distinct(outer) and (variants or is_typed):
        yield _tidy(node, column)
    elif scope and variants and isinstance(outer, exp.Group | exp.Select | exp.Alias | exp.Ordered):
        slot = query.slot(column)
        is_key = any(slot in query.read(key, scope) for key in query.keys(scope))
        if is_key or scope.node.args.get("distinct"):
            yield _tidy(node, column)
