"""Aggregates and groups that give a figure, but not the one that was meant."""

from collections.abc import Iterator
from functools import partial

from sqlglot import exp

from thoth_pipeline.checking.kinds.repeats import as_exists
from thoth_pipeline.checking.query import (
    AVERAGES,
    SUMS,
    Query,
    argument,
    is_distinct,
)
from thoth_pipeline.checking.repairs import (
    Change,
    grouping,
    replacing,
    selecting,
    setting,
    together,
)
from thoth_pipeline.checking.suspicion import Suspicion, Trial
from thoth_pipeline.model.habits import is_identifier, name_words
from thoth_pipeline.sql.syntax.fragments import call_name
from thoth_pipeline.sql.syntax.functions import window_of
from thoth_pipeline.sql.tracing.relations import Origin, Slot
from thoth_pipeline.text import question_cues as cues
from thoth_pipeline.text.habit_words import UNIT_VALUES

_QUANTITIES = {"quantity", "qty", "units", "quantita", "qta", "pezzi"}
_WEIGHTED = "(SUM(1.0 * {0} * {1}) / SUM({1}))"
_IF_ALL_AGREE = "CASE WHEN MIN({0}) = MAX({0}) THEN MIN({0}) END"


def bare_column(query: Query) -> Iterator[Suspicion]:
    """Beside an aggregate, SQLite and MySQL take a column that is not grouped from any one row."""
    for scope in query.scopes:
        if query.grains.groups(scope) is None:
            continue
        calls, keys = query.aggregates_of(scope), query.keys(scope)
        extremes = {query.sql(each) for each in calls if isinstance(each, exp.Min | exp.Max)}
        if query.dialect.extreme_picks_row and len(extremes) == 1:
            continue
        is_limited = scope.node.args.get("limit")
        fixed = [each for each in keys if isinstance(each, Slot)]
        known = set(fixed)
        clauses = [*scope.node.expressions, *map(scope.node.args.get, ("having", "order"))]
        for clause in filter(None, clauses):
            for node in clause.walk(prune=partial(_is_settled, query, keys)):
                slot = query.slot(node) if isinstance(node, exp.Column) else None
                if slot and slot.binding in scope.bindings and slot not in known:
                    known.add(slot)
                    if slot in query.grains.joined(scope, fixed).determined(fixed):
                        continue
                    agreed = replacing(node, _IF_ALL_AGREE, node)
                    yield Suspicion(
                        "bare_column",
                        f"{query.text(node)} is neither grouped nor aggregated, so its value "
                        "comes from any one row of the group.",
                        grouping(scope, query.reference(slot)),
                        # With LIMIT 1, the finer groups may by chance give the same row.
                        Trial("With null where they differ", agreed) if is_limited else None,
                    )


def _is_settled(query: Query, keys: list[Slot | exp.Expr | None], node: exp.Expr) -> bool:
    """Whether it has one value for each group, whatever is inside it."""
    is_aggregate = query.functions.merges_rows(node) and not window_of(node)
    is_wrapper = isinstance(node, exp.Query | exp.Filter | exp.WithinGroup)
    return is_aggregate or is_wrapper or any(isinstance(k, exp.Expr) and k == node for k in keys)


def average_of_averages(query: Query) -> Iterator[Suspicion]:
    """A customer with one order then weighs as much as one with a hundred."""
    question = query.question
    is_asked = len(question.found(cues.AVERAGE)) > 1 or question.says(cues.UNWEIGHTED)
    for call in query.calls(*AVERAGES):
        value, made = argument(call), query.definition(argument(call))
        while isinstance(made, exp.Expr) and (call_name(made) == "round" or type(made) is exp.Cast):
            made = query.meaning(argument(made))
        if not (value and isinstance(made, exp.Expr)) or window_of(call):
            continue
        division, columns = made.find(exp.Div), list(made.find_all(exp.Column))
        if call_name(made) in AVERAGES and (averaged := argument(made)):
            weight = f"COUNT({query.sql(averaged)})"
        elif division and _is_ratio(query, division):
            weight = query.sql(division.expression)
        else:
            continue
        slot, inner = query.slot(value), query.scope(made)
        repair: Change | None = None
        if slot and inner and slot.binding.relation.scope is inner:
            name = f"weight_{slot.position + 1}"
            weighted = replacing(call, _WEIGHTED, value, query.column(slot.binding, name))
            repair = together(selecting(inner, "{0} AS {1}", weight, name), weighted)
        elif division and made is division and not query.functions.aggregates(made) and not slot:
            repair = replacing(
                call, "(1.0 * SUM({0}) / SUM({1}))", division.this, division.expression
            )
        is_by_row = not query.functions.aggregates(made) and not any(
            isinstance(each, exp.Expr) for each in map(query.definition, columns)
        )
        yield Suspicion(
            "average_of_averages",
            f"{query.text(call)} averages averages or ratios, so small groups weigh as much as "
            "large ones.",
            repair,
            intended=is_asked or (is_by_row and not question.says(cues.OVERALL)),
            unmeasured="note" if repair else "warning",
        )


def average_of_prices(query: Query) -> Iterator[Suspicion]:
    """The average price per unit weighs each line's price by its quantity."""
    for call in query.calls(*AVERAGES) if query.question.says(cues.PER_UNIT) else ():
        slot, origin = query.slot(argument(call)), query.origin(argument(call))
        if not (slot and origin and slot.binding.relation.table) or window_of(call):
            continue
        counts = [each.name for each in origin.table.columns if name_words(each.name) & _QUANTITIES]
        if len(counts) == 1 and name_words(origin.column.name) & UNIT_VALUES:
            parts = query.reference(slot), query.column(slot.binding, counts[0])
            message = f"{query.text(call)} weighs each row alike, whatever its {counts[0]}."
            yield Suspicion("average_of_averages", message, replacing(call, _WEIGHTED, *parts))


def _is_ratio(query: Query, division: exp.Div) -> bool:
    is_total = query.functions.aggregates(division.expression)
    return is_total or bool(query.inputs(division.expression))


def sum_of_distinct_counts(query: Query) -> Iterator[Suspicion]:
    """Someone who came on three days is in three days' counts."""
    for call in query.calls(*SUMS):
        made = query.definition(argument(call))
        if not (isinstance(made, exp.Count) and is_distinct(made)) or window_of(call):
            continue
        inner, counted = query.scope(made), query.slot(argument(made))
        if inner and counted:
            known = query.grains.joined(inner).determined([counted])
            if any(query.read(key, inner) - known for key in query.keys(inner)):
                message = (
                    f"{query.text(call)} adds up distinct counts, so what is in several groups "
                    "counts several times."
                )
                yield Suspicion("sum_of_distinct_counts", message, unmeasured="warning")


def distinct_amounts(query: Query) -> Iterator[Suspicion]:
    """Two refunds of 20 are two refunds, but DISTINCT and UNION keep one."""
    for call in query.calls(*SUMS, *AVERAGES):
        value = argument(call)
        if value and is_distinct(call) and value.parent:
            yield _distinct_call(query, call, replacing(value.parent, "{0}", value))
        for slot in (each for each in query.trail(value) if isinstance(each, Slot)):
            relation = slot.binding.relation
            first = relation.arms[0].scope if relation.arms else relation.scope
            if not first or any(_is_row_id(each.field.value.origin) for each in first.outputs):
                continue
            union = first.node.find_ancestor(exp.Union) if relation.arms else None
            merged = union or (first.node if len(first.bindings) == 1 else None)
            distinct = merged.args.get("distinct") if merged else None
            if (
                merged
                and distinct
                and not (isinstance(distinct, exp.Expr) and distinct.args.get("on"))
            ):
                word = "UNION" if union else "DISTINCT"
                message = f"{word} merges equal rows before {query.text(call)} takes them in."
                unions = [merged]
                while isinstance(outer := unions[-1].parent, exp.Union):
                    unions.append(outer)
                kept = (setting(each, "distinct", False) for each in unions)
                yield Suspicion("distinct_amounts", message, together(*kept))


def _distinct_call(query: Query, call: exp.Expr, plain: Change) -> Suspicion:
    """DISTINCT is often there to undo a join that repeats rows. Then the join has to go too."""
    repeats = (as_exists(query, each) for each in query.doubts.fan_outs if each.call is call)
    changes = [plain, *repeats]
    return Suspicion(
        "distinct_amounts",
        f"{query.text(call)} counts equal amounts only once.",
        together(*filter(None, changes)) if all(changes) else None,
        None if all(changes) else Trial("Without DISTINCT, so with the join's repeats", plain),
        intended=query.question.says(cues.DISTINCT),
    )


def _is_row_id(origin: Origin | None) -> bool:
    """With one among the columns, only true copies are merged."""
    return (
        origin is not None
        and is_identifier(*origin)
        and (origin.column.uniqueness_ratio or 0) > 0.6
    )


def limit_without_order(query: Query) -> Iterator[Suspicion]:
    for limit in query.find(exp.Limit, exp.Fetch):
        select = limit.parent
        if not select or select.args.get("order") or isinstance(select.parent, exp.Exists):
            continue
        question = query.question
        ranks = question.says(
            f"{cues.HIGHEST}|{cues.LOWEST}|{cues.LATEST}|{cues.EARLIEST}|first|last"
        )
        is_glance = select is query.tree and not query.aggregates and not ranks
        is_sorted = any(each.find(exp.Order) for each in select.find_all(exp.From, exp.With))
        yield Suspicion(
            "limit_without_order",
            "LIMIT without ORDER BY keeps whichever rows come first.",
            trial=Trial("Without the LIMIT", setting(select, "limit", None)),
            intended=is_glance or is_sorted or question.says(cues.ANY_ROWS),
            unmeasured=None if is_glance else "note",
        )


def groups_of_one(query: Query) -> Iterator[Suspicion]:
    """Grouped by its key, a table's count is 1 whatever the data."""
    for call in query.calls("count"):
        scope = query.scope(call)
        if not scope or window_of(call) or call.find_ancestor(exp.Having):
            continue
        keys = [each for each in query.keys(scope) if isinstance(each, Slot) and each.value.origin]
        declared = any(
            o and o.table.primary_key == (o.column.name,) for o in map(query.origin, keys)
        )
        if declared and len(scope.bindings) == 1 and scope.bindings[0].relation.table:
            message = f"{query.text(call)} is 1 at most, since the rows are grouped by their key."
            yield Suspicion("groups_of_one", message, unmeasured="warning")
