"""Queries that do not know a table's habits."""

from collections.abc import Iterator

from sqlglot import exp

from thoth_pipeline.checking.kinds.totals import Found, over_dates, over_units
from thoth_pipeline.checking.query import (
    ORDERINGS,
    Query,
)
from thoth_pipeline.checking.repairs import (
    Change,
    Draft,
    narrowing,
    replacing,
)
from thoth_pipeline.checking.suspicion import Suspicion
from thoth_pipeline.model.details import TableDetails
from thoth_pipeline.model.habits import (
    Habit,
    is_dated,
    name_words,
    snapshot_of,
)
from thoth_pipeline.sql.checks.habit_filters import kept_rows
from thoth_pipeline.sql.syntax.fragments import call_name
from thoth_pipeline.sql.tracing.relations import Binding
from thoth_pipeline.text import habit_words as known
from thoth_pipeline.text import question_cues as cues


def habits(query: Query) -> Iterator[Suspicion]:
    for binding, table, habit in (*query.habits, *_snapshots_by_the_question(query)):
        if habit.status == "dismissed":
            continue
        for code, advice, repair, is_meant in _CHECKS[habit.kind](query, binding, table, habit):
            yield Suspicion(
                code,
                f"{table.display}: {habit.sentence} {advice}",
                repair,
                intended=is_meant,
                unmeasured="warning" if habit.verdict or not repair else "note",
            )


def _snapshots_by_the_question(query: Query) -> Iterator[tuple[Binding, TableDetails, Habit]]:
    """No name need say so: "how many do we hold?" is about one of the dates that a table lists."""
    if query.question.says(cues.ONE_MOMENT) and not query.question.says(cues.OVER_A_PERIOD):
        found = {binding for binding, _, habit in query.habits if habit.kind == "snapshot"}
        for binding, table in (each for each in query.tables() if each[0] not in found):
            yield from ((binding, table, each) for each in snapshot_of(table, is_asked=True))


def _keeping(query: Query, binding: Binding, habit: Habit) -> Change:
    column = query.column(binding, habit.column.name)
    return narrowing(query, binding, "{0}", kept_rows(habit, column, query.dialect))


def _flagged_rows(query: Query, binding: Binding, table: TableDetails, habit: Habit) -> Found:
    listed = known.DELETED if habit.kind == "soft_delete" else known.TEST
    marks = [each.name for each in table.columns if name_words(each.name) & listed]
    if query.mentions(binding, habit.column.name, *marks):
        return
    is_asked = any(map(query.question.has, listed)) or query.question.says(cues.EVEN_DELETED)
    is_wanted = is_asked and not query.question.says(cues.NEGATION)
    is_wanted |= query.question.says(cues.REGARDLESS)
    # A sale stays a sale after its product was deleted.
    is_lookup = habit.kind == "soft_delete" and not habit.verdict and _is_lookup(query, binding)
    is_meant = is_wanted or (is_lookup and not (is_asked or query.question.says(cues.STILL_THERE)))
    yield habit.kind, "The query takes them in.", _keeping(query, binding, habit), is_meant


def _is_lookup(query: Query, binding: Binding) -> bool:
    """Whether the table only describes the rows of another, and is not itself counted."""
    counted = (each for call in query.aggregates for each in query.inputs(call))
    return not query.is_grain(binding) and not any(each.binding is binding for each in counted)


def _history(query: Query, binding: Binding, table: TableDetails, habit: Habit) -> Found:
    if mentions := query.mentions(binding, habit.column.name, *habit.related):
        yield from _half_a_period(query, binding, table, habit, mentions)
        return
    repair = _keeping(query, binding, habit) if habit.kept else _latest(query, binding, habit)
    scope = query.scope(binding)
    if query.question.says(cues.AT_THAT_TIME) and not query.question.says(cues.NOW):
        repair = _as_it_was(query, binding, table, habit) or repair
    keys = query.keys(scope) if scope else []
    grouped = {origin.column.name for key in keys for origin in query.origins(key)}
    is_by_thing = bool(grouped) and grouped == set(habit.entity) and query.is_grain(binding)
    counts_versions = is_by_thing and all(call_name(each) == "count" for each in query.aggregates)
    is_past = counts_versions or query.question.says(cues.PAST)
    is_meant = is_past and not query.question.says(cues.NOW)
    yield "history", "The query takes in every version.", repair, is_meant


def _period(table: TableDetails, habit: Habit) -> dict[bool, str]:
    """The columns of a version's dates, by whether they end it."""
    dates = (c.name for c in table.columns if c.name in habit.related and is_dated(c))
    return {bool(name_words(name) & known.END): name for name in dates}


def _as_it_was(query: Query, binding: Binding, table: TableDetails, habit: Habit) -> Change | None:
    """The version that held on the date of the joined row, as in "the band when they ordered"."""
    scope, ends = query.scope(binding), _period(table, habit)
    dates = [
        (other, column.name)
        for other, its in query.tables()
        if scope and (binding, other) in query.ties(scope) and other in scope.bindings
        for column in filter(is_dated, its.columns)
    ]
    dates = [each for each in dates if query.question.touches(each[1])] or dates
    if len(dates) != 1 or len(ends) < 2:
        return None
    start, end = (query.column(binding, ends[each]) for each in (False, True))
    template = "{0} <= {2} AND ({1} > {2} OR {1} IS NULL)"
    return narrowing(query, binding, template, start, end, query.column(*dates[0]))


def _half_a_period(
    query: Query, binding: Binding, table: TableDetails, habit: Habit, mentions: list[exp.Column]
) -> Found:
    """`valid_from <= day` also keeps the versions that had ended by then, and the other way."""
    ends = _period(table, habit)
    test, origin = mentions[0].parent, query.origin(mentions[0])
    if len(mentions) > 1 or len(ends) < 2 or not origin or not isinstance(test, ORDERINGS):
        return
    is_left = test.this is mentions[0]
    day, is_upper = (
        (test.expression if is_left else test.this),
        isinstance(test, exp.LT | exp.LTE) == is_left,
    )
    has_start = origin.column.name == ends[False]
    if has_start == is_upper and query.scope(test) is query.scope(binding):
        template = "({0} > {1} OR {0} IS NULL)" if has_start else "{0} <= {1}"
        repair = narrowing(query, binding, template, query.column(binding, ends[has_start]), day)
        advice = f"{query.text(test)} bounds the period at one end only."
        yield "history", advice, repair, query.question.says(f"{cues.PAST}|before|prima")


def _source(query: Query, binding: Binding) -> str:
    return (
        ".".join(map(query.sql, binding.node.parts)) if isinstance(binding.node, exp.Table) else ""
    )


def _latest(query: Query, binding: Binding, habit: Habit) -> Change:
    same = (f"v.{query.identifier(n)} = {query.column(binding, n)}" for n in habit.entity)
    name = habit.column.name
    parts = query.column(binding, name), query.identifier(name), _source(query, binding)
    template = "{0} = (SELECT MAX(v.{1}) FROM {2} AS v WHERE {3})"
    return narrowing(query, binding, template, *parts, " AND ".join(same))


def _reloaded(query: Query, binding: Binding, table: TableDetails, habit: Habit) -> Found:
    name, scope = habit.column.name, query.scope(binding)
    for mention in query.mentions(binding, name):
        if mention.find_ancestor(exp.Window, exp.Group):
            return
    if not scope or not query.aggregates:
        return
    dates = [each for each in table.columns if is_dated(each)]
    order = min(dates, key=lambda each: each.distinct_count or 0).name if dates else name
    is_by_load = order != name and name_words(order) & known.LOADED
    if is_by_load and query.mentions(binding, order):
        return
    first = (
        "(SELECT {0} FROM (SELECT t.*, ROW_NUMBER() OVER (PARTITION BY {1} ORDER BY {2} DESC) "
        "AS copy_number FROM {3} AS t) AS copies WHERE copy_number = 1) AS {4}"
    )
    columns = ", ".join(query.identifier(each.name) for each in table.columns)
    names = query.identifier(name), query.identifier(order)
    repair = replacing(
        binding.node, first, columns, *names, _source(query, binding), query.alias(binding)
    )
    yield (
        "repeated_rows",
        "The query takes in every copy.",
        repair,
        query.question.says(cues.COPIES),
    )


_CHECKS = {
    "soft_delete": _flagged_rows,
    "test_rows": _flagged_rows,
    "history": _history,
    "snapshot": over_dates,
    "currency": over_units,
    "unit": over_units,
    "reloaded": _reloaded,
}


def unmerged_rows(query: Query) -> Iterator[Suspicion]:
    """ClickHouse's ReplacingMergeTree keeps a replaced row until its parts happen to merge."""
    settings = (
        each for select in query.find(exp.Select) for each in select.args.get("settings") or ()
    )
    if any(each.this.name.lower() == "final" and each.expression.name != "0" for each in settings):
        return
    for binding, table in query.tables():
        if table.needs_final and not isinstance(binding.node.parent, exp.Final):
            message = (
                f"{table.display} keeps replaced rows until it merges them. Read it with FINAL."
            )
            yield Suspicion("unmerged_rows", message, _final(binding.node), unmeasured="warning")


def _final(table: exp.Expr) -> Change:
    def change(draft: Draft) -> None:
        draft[table].replace(exp.Final(this=table.copy()))

    return change
