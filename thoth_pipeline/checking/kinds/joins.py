"""Inner joins that lose rows."""

from collections.abc import Iterator

from sqlglot import exp

from thoth_pipeline.checking.query import Query, argument
from thoth_pipeline.checking.repairs import (
    Change,
    Draft,
    joining_on,
    removing,
    replacing,
    setting,
    together,
)
from thoth_pipeline.checking.suspicion import Suspicion
from thoth_pipeline.model.details import parent_joins
from thoth_pipeline.model.habits import name_words
from thoth_pipeline.sql.checks.keys import table_keys
from thoth_pipeline.sql.syntax.fragments import call_name, conjuncts
from thoth_pipeline.sql.tracing.relations import Binding, Scope, Slot
from thoth_pipeline.text import question_cues as cues
from thoth_pipeline.text.habit_words import NAMES

_INNER = ("", "INNER", "CROSS")  # some dialects read a comma as CROSS JOIN


def inner_join_drops_rows(query: Query) -> Iterator[Suspicion]:
    """An order without a store, or with one that is not listed, is missing from every total."""
    for scope in (each for each in query.scopes if not _is_recursive_step(each)):
        filtered = _filtered(query, scope)
        for (child, parent), pairs in query.ties(scope).items():
            if child not in scope.bindings or parent not in scope.bindings:
                continue
            last = max(child, parent, key=scope.bindings.index)
            join = last.join
            if not join or join.side or join.kind not in _INNER:
                continue
            side = "LEFT" if last is parent else "RIGHT"
            if parent not in filtered and (found := _unmatched(query, *pairs[0])):
                reason, is_meant = found
                message = f"The join to {parent.label} drops rows of {child.label}: {reason}."
                repair = _outer(query, scope, join, side)
                yield Suspicion("inner_join_drops_rows", message, repair, intended=is_meant)
        wants_none = query.question.says(cues.WITH_NONE) or _wants_few(query, scope)
        if wants_none and not any(each.side for each in query.find(exp.Join)):
            yield from _asked_to_keep(query, scope)


def _is_recursive_step(scope: Scope) -> bool:
    """The recursion ends where its join finds nothing. With an outer join it never would."""
    cte = scope.node.find_ancestor(exp.CTE)
    read = (each.node for each in scope.bindings if not each.relation.table)
    return bool(cte and any(each.name.lower() == cte.alias.lower() for each in read))


def _wants_few(query: Query, scope: Scope) -> bool:
    """`HAVING count(*) < 2` is also true of those with none."""
    having = scope.node.args.get("having")
    bounds = [t for t in conjuncts(having and having.this) if isinstance(t, exp.LT | exp.LTE)]
    is_few = any(call_name(query.meaning(each.this)) == "count" for each in bounds)
    return is_few and not query.question.says(cues.WITH_SOME)


def _filtered(query: Query, scope: Scope) -> set[Binding]:
    """The tables that have a condition of their own. The join to one is there to choose rows."""
    reads = ({each.binding for each in query.read(test, scope)} for test in query.filters(scope))
    found = {binding for read in reads if len(read) == 1 for binding in read}
    for binding in scope.bindings:
        clauses = binding.relation.scope.node.args if binding.relation.scope else {}
        if any(map(clauses.get, ("where", "having", "limit", "qualify"))):
            found.add(binding)
    return found


def _unmatched(query: Query, child: Slot, parent: Slot) -> tuple[str, bool] | None:
    """Why some of the child's rows find no parent, and whether leaving them out may be meant."""
    own, other = child.value.origin, parent.value.origin
    if not (own and other):
        return None
    joins = parent_joins(own.table).get(own.column.name, ())
    known = [each for each in joins if each.parent == other.table.ref]
    is_lookup = other.column.primary_key and len(other.table.primary_key) == 1
    is_lookup &= own.table is not other.table
    if not known and (not is_lookup or (own.column.name,) in table_keys(own.table)):
        return None
    if known and not (own.column.null_count or known[0].orphan_rate):
        return None
    question = query.question
    adds_up = any(call_name(each) in ("sum", "count", "total") for each in query.aggregates)
    wants_none = question.says(cues.WITH_NONE)
    is_whole = wants_none or question.says(cues.EVERYTHING)
    # "Each store's sales" is about the stores that there are.
    keys = (o for scope in query.scopes for key in query.keys(scope) for o in query.origins(key))
    lists_them = any(
        o.table is other.table
        and (o.column.uniqueness_ratio or 0) > (0.5 if name_words(o.column.name) & NAMES else 0.9)
        for o in keys
    )
    is_about_parent = (lists_them or question.touches(other.table.name)) and not is_whole
    is_ranking = bool(query.tree.args.get("limit") or query.find(exp.Having))
    # Rows without a parent have none of its figures to add.
    adds_up &= parent.binding not in query.summed and not question.says(cues.LISTED)
    if own.column.null_count:
        is_meant = is_about_parent or is_ranking or not (adds_up or is_whole)
        return query.nulls(child) or "", is_meant and not wants_none
    rate = known[0].orphan_rate if known else None
    if rate or (not known and (own.column.distinct_count or 0) > (other.column.row_count or 0)):
        some = f"{rate:.1%}" if rate else "some"
        reason = f"{some} of {query.name(own)} is not in {query.name(other)}"
        is_meant = is_ranking or (not is_whole and (lists_them or not adds_up))
        return reason, is_meant and not wants_none
    return None


def _outer(query: Query, scope: Scope, join: exp.Join, side: str) -> Change:
    """Two tables change places rather than take a RIGHT JOIN, which reads backwards."""

    def swap(draft: Draft) -> None:
        source, joined = draft[scope.node].args["from_"], draft[join]
        first, second = source.this, joined.this
        source.set("this", second)
        joined.set("this", first)

    changes = [setting(join, "kind", None)]
    joined = next(each for each in scope.bindings if each.join is join)
    before = set(scope.bindings[: scope.bindings.index(joined) + 1])
    is_comma = join.args.get("on") in (None, exp.true()) and not join.args.get("using")
    for test in conjuncts(scope.node.args.get("where")) if is_comma else ():
        read = {each.binding for each in query.read(test, scope)}
        if isinstance(test, exp.EQ) and {joined} < read <= before:
            changes += [removing(test), joining_on(join, "{0}", test)]
    has_star = any(each.is_star for each in scope.node.expressions)
    if side == "RIGHT" and len(scope.bindings) == 2 and not has_star:
        return together(*changes, swap, setting(join, "side", "LEFT"))
    return together(*changes, setting(join, "side", side))


def _asked_to_keep(query: Query, scope: Scope) -> Iterator[Suspicion]:
    """The question wants the customers without orders too."""
    grouped = {each.binding for key in query.keys(scope) for each in query.read(key, scope)}
    for binding in scope.bindings[1:]:
        join = binding.join
        if not join or join.kind not in _INNER:
            continue
        side = "RIGHT" if grouped == {binding} else "LEFT"
        kept, other = (scope.bindings[0], binding)[:: 1 if side == "LEFT" else -1]
        counts = [
            replacing(call, "COUNT({0})", query.reference(pairs[0][0]))
            for call in query.aggregates_of(scope)
            if isinstance(argument(call), exp.Star)
            and (pairs := query.ties(scope).get((other, kept)))
        ]
        if other.relation.table is None or not query.has_one(scope, kept, other):
            message = (
                f"Those with none belong in the answer, but the join drops the rows of "
                f"{kept.label} that have no match in {other.label}."
            )
            repair = together(_outer(query, scope, join, side), *counts)
            yield Suspicion("inner_join_drops_rows", message, repair)
