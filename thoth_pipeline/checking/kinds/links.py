"""Tables that are tied by the wrong columns, or by none."""

from collections.abc import Iterator
from functools import partial
from itertools import permutations

from sqlglot import exp

from thoth_pipeline.checking.query import Query
from thoth_pipeline.checking.repairs import Change, replacing
from thoth_pipeline.checking.suspicion import Count, Suspicion
from thoth_pipeline.model.details import parent_joins
from thoth_pipeline.model.habits import history_of, is_identifier
from thoth_pipeline.probe.outcome import Outcome
from thoth_pipeline.sql.checks.joins import JoinPairs, UnknownJoin
from thoth_pipeline.sql.checks.keys import table_keys
from thoth_pipeline.sql.tracing.relations import Origin

_MOSTLY = 0.9


def unknown_join(query: Query) -> Iterator[Suspicion]:
    """It is cleared if it looks like a join that the scan missed, and the values bear that out."""
    for each in query.doubts.joins:
        count = None
        for pairs in () if each.known else (each.pairs, [(b, a) for a, b in each.pairs]):
            if reference := _reference(pairs):
                count = Count(partial(_matching, query, reference), _verdict)
        yield Suspicion(
            "unknown_join",
            each.message,
            _known_instead(query, each),
            count=count,
            unmeasured="warning",
        )


def _reference(pairs: JoinPairs) -> JoinPairs:
    """Those of the pairs, each a child's column and a parent's, that may well make a join."""
    table, by_parent = pairs[0][1].table, {parent.column.name: (c, parent) for c, parent in pairs}
    for child, parent in pairs:
        is_free = not _is_taken(child) or (_are_named_alike(child, parent) and not _is_key(child))
        if is_free and (_is_key(parent) or _is_shared_code(child, parent)):
            return [(child, parent)]
    wide = (key for key in table_keys(table) if len(key) > 1)
    for key in (*wide, *(each.entity for each in history_of(table) if each.entity)):
        if by_parent.keys() >= set(key) and not all(_is_taken(by_parent[n][0]) for n in key):
            return [by_parent[name] for name in key]
    return []


def _are_named_alike(one: Origin, other: Origin) -> bool:
    return one.column.name.casefold() == other.column.name.casefold()


def _is_shared_code(child: Origin, parent: Origin) -> bool:
    """Stock and sales both have a `sku`, though no table lists the products."""
    is_named = _are_named_alike(child, parent)
    is_fuller = (parent.column.distinct_count or 0) >= (child.column.distinct_count or 0)
    return is_named and is_fuller and is_identifier(*parent) and not _is_taken(parent)


def _is_key(origin: Origin) -> bool:
    column = origin.column
    is_unique = column.distinct_count is not None and column.distinct_count == column.row_count
    return is_unique or (column.name,) in table_keys(origin.table)


def _is_taken(origin: Origin) -> bool:
    """Whether it already means something: its own table's id, or a reference to a third."""
    table, column = origin
    refers = column.name in parent_joins(table)
    return refers or (table.primary_key == (column.name,) and column.dimension_type == "number")


def _matching(query: Query, pairs: JoinPairs) -> str:
    child, parent = (each.table.ref.sql(query.dialect) for each in pairs[0])
    names = [[query.identifier(each.column.name) for each in pair] for pair in pairs]
    keys = f"SELECT DISTINCT {', '.join(key for _, key in names)}, 1 AS is_found FROM {parent}"
    on = " AND ".join(f"c.{own} = p.{key}" for own, key in names)
    filled = " AND ".join(f"c.{own} IS NOT NULL" for own, _ in names)
    rows = f"{child} AS c LEFT JOIN ({keys}) AS p ON {on}"
    return f"SELECT COUNT(*), SUM(p.is_found) FROM {rows} WHERE {filled}"


def _verdict(result: Outcome) -> str | None:
    rows, found = (int(each or 0) for each in result.rows[0])
    return f"Only {found:,} of {rows:,} rows find a match." if found < _MOSTLY * rows else None


def _known_instead(query: Query, unknown: UnknownJoin) -> Change | None:
    if len(unknown.known) != 1:
        return None
    join, wanted = unknown.known[0], {id(each.column) for each in unknown.pairs[0]}
    for test in query.find(exp.EQ):
        slots = [slot for each in (test.this, test.expression) if (slot := query.slot(each))]
        tables = {
            s.binding.relation.table.ref: s.binding for s in slots if s.binding.relation.table
        }
        if len(tables) == 2 and {id(o.column) for s in slots if (o := s.value.origin)} == wanted:
            tests = (
                f"{query.column(tables[join.child], a)} = {query.column(tables[join.parent], b)}"
                for a, b in zip(join.child_columns, join.parent_columns, strict=False)
            )
            return replacing(test, "{0}", " AND ".join(tests))
    return None


def missing_join(query: Query) -> Iterator[Suspicion]:
    """Two tables that have a known join, with no condition between them."""
    for scope in (each for each in query.scopes if len(each.bindings) > 1):
        groups = {each: {each} for each in scope.bindings}
        ties = [{s.binding for s in query.read(test, scope)} for test in query.filters(scope)]
        for tied in (*ties, *({a.binding, b.binding} for a, b in scope.equated)):
            if len(tied) > 1:
                both = set().union(*(groups.get(each, ()) for each in tied))
                groups |= dict.fromkeys(both, both)
        tables = [(b, table) for b in scope.bindings if (table := b.relation.table)]
        for (child, table), (parent, other) in permutations(tables, 2):
            if parent in groups[child] or table is other or query.find(exp.Is):
                continue
            if any((each.child, each.parent) == (table.ref, other.ref) for each in table.joins):
                message = (
                    f"Nothing ties {child.label} to {parent.label}, so every row of one is "
                    "paired with every row of the other."
                )
                yield Suspicion("missing_join", message, unmeasured="warning")


def or_before_and(query: Query) -> Iterator[Suspicion]:
    """In `year = 2024 AND kind = 'a' OR kind = 'b'`, the year holds for the first kind only."""
    for either in query.find(exp.Or):
        left, right, scope = either.this, either.expression, query.scope(either)
        if not scope or isinstance(left, exp.And) == isinstance(right, exp.And):
            continue
        if isinstance(left, exp.And):
            pair, form, parts = (left.expression, right), "{2} AND ({0} OR {1})", [left.this]
        else:
            first, *parts = right.flatten(unnest=False)
            pair, form = (left, first), "({0} OR {1}) AND {2}"
        if query.read(pair[0], scope) == query.read(pair[1], scope):
            message = f"AND binds before OR, so in {query.text(either)} one branch is not filtered."
            others = " AND ".join(map(query.sql, parts))
            yield Suspicion("or_before_and", message, replacing(either, form, *pair, others))
