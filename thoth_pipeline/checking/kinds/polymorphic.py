"""A join on `owner_id` that forgets `owner_type`, and so meets the rows of other tables' ids."""

from collections.abc import Iterator

from sqlglot import exp

from thoth_pipeline.checking.query import Query
from thoth_pipeline.checking.repairs import narrowing
from thoth_pipeline.checking.suspicion import Suspicion
from thoth_pipeline.joins.names.naming import Name, column_names
from thoth_pipeline.joins.names.polymorphism import label_position, names_table, type_positions
from thoth_pipeline.model.details import ColumnDetails, TableDetails, parent_joins
from thoth_pipeline.sql.tracing.relations import Origin, Slot
from thoth_pipeline.text.words import words


def any_type(query: Query) -> Iterator[Suspicion]:
    for scope in query.scopes:
        for pairs in query.ties(scope).values():
            for one, other in pairs:
                yield from _untyped(query, one, other)


def _untyped(query: Query, one: Slot, other: Slot) -> Iterator[Suspicion]:
    child, parent = one.value.origin, other.value.origin
    if not (child and parent and one.binding.relation.table):
        return
    if (parent.column.name,) not in parent.table.keys:
        return
    for kind in _type_columns(child):
        if query.mentions(one.binding, kind.name):
            continue
        named = [each for each in kind.sample_values if names_table(each, parent.table.name)]
        if not (named or _leads_to_types(query, child.table, kind)):
            continue
        message = (
            f"{query.name(child)} refers to another table for each {kind.name}, but the join "
            f"takes rows of every type for those of {parent.table.display}."
        )
        column, repair = query.column(one.binding, kind.name), None
        if len(named) == 1:
            value = exp.Literal.string(named[0])
            repair = narrowing(query, one.binding, "{0} = {1}", column, value)
        yield Suspicion("any_type", message, repair, unmeasured="warning")


def _type_columns(reference: Origin) -> Iterator[ColumnDetails]:
    """Those that hold more than one type."""
    columns, names = reference.table.columns, _names(reference.table)
    own = (n for n, c in zip(names, columns, strict=True) if c.name == reference.column.name)
    types = (columns[at] for name in own for at in type_positions(name, names))
    return (column for column in types if (column.distinct_count or 0) > 1)


def _leads_to_types(query: Query, table: TableDetails, column: ColumnDetails) -> bool:
    """Django keeps the names of its tables in one of their own."""
    joins = parent_joins(table).get(column.name, ())
    parents = (query.catalog.find_table(join.parent.parts(query.dialect)) for join in joins)
    return any(
        label_position(tuple(words(parent.name)), _names(parent)) is not None
        for parent in filter(None, parents)
    )


def _names(table: TableDetails) -> list[Name]:
    return column_names([column.name for column in table.columns])
