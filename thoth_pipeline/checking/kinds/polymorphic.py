"""A join on `owner_id` that forgets `owner_type`, and so meets the rows of other tables' ids."""

from collections.abc import Iterator

from sqlglot import exp

from thoth_pipeline.checking.query import Query
from thoth_pipeline.checking.repairs import narrowing
from thoth_pipeline.checking.suspicion import Suspicion
from thoth_pipeline.joins.names.role_words import ANYTHING, TABLE_NAMERS
from thoth_pipeline.model.details import ColumnDetails, TableDetails, parent_joins
from thoth_pipeline.sql.tracing.relations import Origin, Slot
from thoth_pipeline.text.stemming import forms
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
        named = [each for each in kind.sample_values if _names(each, parent.table)]
        if not (named or _leads_to_content_types(child.table, kind)):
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
    """`owner_type` or `owner_type_id` for `owner_id`, and any type for `object_id`."""
    stem = words(reference.column.name)[:-1]
    for column in reference.table.columns if stem else ():
        own = [word for word in words(column.name) if word != "id"]
        is_type = own and own[-1] in TABLE_NAMERS and (column.distinct_count or 0) > 1
        if is_type and (own[:-1] == stem or stem[-1] in ANYTHING):
            yield column


def _names(value: str, table: TableDetails) -> bool:
    """`Shop::LineItem` names `shop_line_items`, and so does `LineItem`."""
    said = "".join(words(value.rpartition("\\")[2]))
    name = words(table.name)
    return any(said in forms("".join(name[start:])) for start in range(min(2, len(name))))


def _leads_to_content_types(table: TableDetails, column: ColumnDetails) -> bool:
    """Django keeps the names of its tables in one of their own."""
    parents = (join.parent.name for join in parent_joins(table).get(column.name, ()))
    return any(words(name)[-2:] == ["content", "type"] for name in parents)
