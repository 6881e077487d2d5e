"""A whole and its lines: joined on part of their key, or multiplied together."""

from collections.abc import Iterator

from sqlglot import exp

from thoth_pipeline.checking.query import Query, around
from thoth_pipeline.checking.repairs import (
    Change,
    joining_on,
    narrowing,
    replacing,
)
from thoth_pipeline.checking.suspicion import Suspicion
from thoth_pipeline.model.details import parent_joins
from thoth_pipeline.model.habits import is_identifier, name_words
from thoth_pipeline.sql.checks.joins import tied_to_subqueries
from thoth_pipeline.sql.checks.keys import table_keys
from thoth_pipeline.sql.tracing.relations import Binding, Scope, Slot
from thoth_pipeline.text.habit_words import TOTALS, UNIT_VALUES
from thoth_pipeline.text.question_cues import share_a_word, telling_words


def partial_key(query: Query) -> Iterator[Suspicion]:
    """A return belongs to an order's line, so joining on the order alone pairs it with each."""
    tied = [(scope, pairs) for scope in query.scopes for pairs in query.ties(scope).values()]
    for inner, one, other in tied_to_subqueries(query.lineage):
        if query.alias(one.binding) != query.alias(other.binding) and not query.ties(inner):
            tied += [(inner, [(one, other)]), (inner, [(other, one)])]
    seen = set()
    for scope, pairs in tied:
        both = frozenset(each.binding for each in pairs[0])
        if both not in seen and (found := next(_partial(query, scope, pairs), None)):
            seen.add(both)
            yield found


def _partial(query: Query, scope: Scope, pairs: list[tuple[Slot, Slot]]) -> Iterator[Suspicion]:
    one, other = (each.binding for each in pairs[0])
    own = [each for each in scope.bindings if each in (one, other)]
    for lacking in _lacking(pairs) if own else ():
        if one in own and query.has_one(scope, one, other):
            return
        missing = [(_own(one, a), _own(other, b)) for a, b in sorted(lacking)]
        if not (tests := _equalities(query, scope, missing)):
            continue
        join = own[-1].join
        has_on = join and join.args.get("on")
        yield Suspicion(
            "partial_key",
            f"The join of {one.label} to {other.label} uses part of the key. It lacks {tests}.",
            joining_on(join, "{0}", tests)
            if join and has_on
            else narrowing(query, own[-1], "{0}", tests),
            intended=len(own) == 1 and _is_about_the_whole(query, pairs[0]),
        )


def _lacking(pairs: list[tuple[Slot, Slot]]) -> list[set[tuple[str, str]]]:
    """For each key that the pairs state in part, the child's and parent's columns left out."""
    origins = [(a, b) for x, y in pairs if (a := x.value.origin) and (b := y.value.origin)]
    if not origins or origins[0][0].table is origins[0][1].table:
        return []
    child, parent = (each.table for each in origins[0])
    stated = {(a.column.name, b.column.name) for a, b in origins}
    keys = [
        set(zip(each.child_columns, each.parent_columns, strict=False))
        for own, _ in origins
        for each in parent_joins(child).get(own.column.name, ())
        if each.parent == parent.ref
    ]
    if any(key <= stated for key in keys):
        return []
    named = {b for _, b in stated}
    wide = (key for key in table_keys(parent) if 1 < len(key) <= 3 and named.intersection(key))
    keys += [{(name, name) for name in key} for key in wide if all(map(child.find_column, key))]
    return [key - stated for key in keys if key & stated and key - stated]


def _is_about_the_whole(query: Query, pair: tuple[Slot, Slot]) -> bool:
    """ "The orders that had a return" needs no line."""
    names = [word for each in query.origins(pair[0]) for word in telling_words(each.column.name)]
    described = query.question.before(r"that|which|with|having|where|che|con")
    return share_a_word(described, names)


def _own(binding: Binding, column: str) -> Slot | None:
    """A base column, under whatever name the table or CTE has it."""
    origins = (each.value.origin for each in binding.relation.fields)
    found = (at for at, each in enumerate(origins) if each and each.column.name == column)
    return next((Slot(binding, at) for at in found), None)


def _equalities(
    query: Query, scope: Scope, pairs: list[tuple[Slot | None, Slot | None]]
) -> str | None:
    """None if a column is missing, or if the query has a condition of its own on one."""
    tested = {each for test in query.filters(scope) for each in query.read(test, scope)}
    if any(a is None or b is None or b in tested for a, b in pairs):
        return None
    return " AND ".join(f"{query.reference(a)} = {query.reference(b)}" for a, b in pairs)


def parent_total_in_lines(query: Query) -> Iterator[Suspicion]:
    """`line.quantity * order.total` counts the whole order in each of its lines."""
    for product in query.find(exp.Mul):
        if any(isinstance(each, exp.Div) for each in (*around(product), *product.walk())):
            continue  # a share of the total
        sides = [query.origin(each) for each in (product.this, product.expression)]
        for line, whole in (sides, sides[::-1]):
            if not (line and whole) or is_identifier(*line):
                continue
            own = name_words(whole.column.name)
            is_child = any(
                (each.child, each.parent) == (line.table.ref, whole.table.ref)
                and each.cardinality == "many_to_one"
                for each in line.table.joins
            )
            is_share = name_words(line.column.name) & {"share", "pct", "percent", "rate", "weight"}
            if is_child and own & TOTALS and not own & UNIT_VALUES and not is_share:
                message = (
                    f"{query.text(product)} multiplies {query.name(whole)}, a figure for the "
                    f"whole, into each of its rows in {line.table.display}."
                )
                yield Suspicion(
                    "parent_total_in_lines",
                    message,
                    _own_price(query, product, line.column.name),
                    unmeasured="warning",
                )


def _own_price(query: Query, product: exp.Mul, quantity: str) -> Change | None:
    """The line's price in place of the total, if the line has one."""
    for side, other in ((product.this, product.expression), (product.expression, product.this)):
        slot, origin = query.slot(side), query.origin(side)
        if slot and origin and origin.column.name == quantity:
            columns = origin.table.columns
            prices = [
                _own(slot.binding, c.name) for c in columns if name_words(c.name) & UNIT_VALUES
            ]
            if len(prices) == 1 and prices[0] and prices[0] != slot:
                return replacing(other, "{0}", query.reference(prices[0]))
    return None
