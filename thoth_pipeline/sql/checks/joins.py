"""The joins that a query makes, and `unknown_join` for one that the catalog does not know."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sqlglot import exp

from thoth_pipeline.model.details import parent_joins
from thoth_pipeline.model.joins import Join
from thoth_pipeline.sql.checks.conditions import behind, conditions, equated_columns
from thoth_pipeline.sql.dialects import Dialect
from thoth_pipeline.sql.lineage import Lineage
from thoth_pipeline.sql.tracing.relations import Binding, Origin, Scope, Slot, Source

JoinPairs = list[tuple[Origin, Origin]]


def query_joins(lineage: Lineage) -> list[JoinPairs]:
    """For each two tables that a query ties together, the base columns that it equates.

    They come from ON, USING, WHERE and `IN (SELECT ...)`, through CTEs and aliases.
    """
    return list(_tied(lineage).values())


def _tied(lineage: Lineage) -> dict[tuple[Binding, Binding], JoinPairs]:
    tied: dict[tuple[Binding, Binding], JoinPairs] = defaultdict(list)
    for one, other in _equated(lineage):
        if (other.binding, one.binding) in tied:
            one, other = other, one
        if one.value.origin and other.value.origin:
            tied[one.binding, other.binding].append((one.value.origin, other.value.origin))
    return tied


def _equated(lineage: Lineage) -> Iterator[tuple[Slot, Slot]]:
    for scope in lineage.scopes:
        yield from equated_columns(scope, lineage.meanings)
    yield from ((one, other) for _, one, other in tied_to_subqueries(lineage))


def tied_to_subqueries(lineage: Lineage) -> Iterator[tuple[Scope, Slot, Slot]]:
    """For each `a IN (SELECT b ...)` or `a = (SELECT b ...)`: the subquery, a and b."""
    selects = {id(scope.node): scope for scope in lineage.scopes}
    for condition, _ in (each for scope in lineage.scopes for each in conditions(scope)):
        test = condition.this.unnest() if isinstance(condition, exp.Not) else condition
        query = test.args.get("query") if isinstance(test, exp.In) else None
        if isinstance(test, exp.EQ) and isinstance(test.expression, exp.Subquery):
            query = test.expression
        if query and (inner := selects.get(id(query.unnest()))) and inner.outputs:
            one = behind(test.this, lineage.meanings)
            other = behind(inner.outputs[0].meaning, lineage.meanings)
            if isinstance(one, Slot) and isinstance(other, Slot):
                yield inner, one, other


class UnknownJoin(NamedTuple):
    pairs: JoinPairs
    known: list[Join]
    """The joins that the two tables do have."""
    message: str


def unknown_joins(lineage: Lineage, dialect: Dialect) -> Iterator[UnknownJoin]:
    """Between tables that known joins connect already, an equality is only a filter."""
    tied = _tied(lineage)
    connected = {binding: {binding} for tables in tied for binding in tables}
    for (first, second), pairs in tied.items():
        if any(_are_joined(one, other) for one, other in pairs):
            both = connected[first] | connected[second]
            connected |= dict.fromkeys(both, both)
    for (first, second), pairs in tied.items():
        # Series are routinely lined up by date, which is no key of either.
        pairs = sorted(pairs, key=_are_times)
        if not _are_times(pairs[0]) and second not in connected[first]:
            one, other = pairs[0]
            left, right = (o.table.ref.display(dialect, o.column.name) for o in (one, other))
            tables = {one.table.ref, other.table.ref}
            known = [each for each in one.table.joins if {each.child, each.parent} == tables]
            message = f"{left} = {right} is not a known join.{_in_words(known, dialect)}"
            yield UnknownJoin(pairs, known, message)


def _are_times(pair: tuple[Origin, Origin]) -> bool:
    return all(each.column.dimension_type == "time" for each in pair)


def _are_joined(one: Origin, other: Origin) -> bool:
    """Also through a table between them: a return's order is that of the line it refers to."""
    ours, theirs = _referents(one), _referents(other)
    return bool(ours & theirs or ours & _referrers(other) or theirs & _referrers(one))


def _referrers(origin: Origin) -> set[Source]:
    return {
        Source(join.child, child)
        for join in origin.table.joins
        if join.parent == origin.table.ref
        for child, parent in zip(join.child_columns, join.parent_columns, strict=False)
        if parent == origin.column.name
    }


def _referents(origin: Origin) -> set[Source]:
    """The column and those it refers to. Two columns that refer to the same one join too."""
    ref, name = origin.table.ref, origin.column.name
    return {Source(ref, name)} | {
        Source(join.parent, parent)
        for join in parent_joins(origin.table).get(name, ())
        for child, parent in zip(join.child_columns, join.parent_columns, strict=False)
        if child == name
    }


def _in_words(joins: list[Join], dialect: Dialect) -> str:
    known = [
        " AND ".join(
            f"{join.child.display(dialect, child)} = {join.parent.display(dialect, parent)}"
            for child, parent in zip(join.child_columns, join.parent_columns, strict=False)
        )
        for join in joins
    ]
    return f" Known: {'; '.join(known)}." if known else ""
