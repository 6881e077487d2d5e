"""Totals of what does not add up: a level over dates, an amount over currencies or units."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from sqlglot import exp

from thoth_pipeline.checking.query import (
    ORDERINGS,
    STATISTICS,
    SUMS,
    Part,
    Query,
    argument,
    around,
    holder,
    picks_rows,
)
from thoth_pipeline.checking.repairs import (
    Change,
    grouping,
    narrowing,
    selecting,
    together,
)
from thoth_pipeline.checking.suspicion import Suspicion
from thoth_pipeline.model.details import TableDetails
from thoth_pipeline.model.habits import (
    Habit,
    habits_of,
    is_local_money,
    name_words,
)
from thoth_pipeline.model.joins import Join
from thoth_pipeline.sql.checks.conditions import sides
from thoth_pipeline.sql.checks.keys import table_keys
from thoth_pipeline.sql.syntax.fragments import call_name
from thoth_pipeline.sql.syntax.functions import window_keys, window_of
from thoth_pipeline.sql.tracing.relations import Binding, Scope, Slot
from thoth_pipeline.text import habit_words as known
from thoth_pipeline.text import question_cues as cues

_A_CURRENCY = f"(?:{'|'.join([*known.CURRENCY_NAMES, *known.CURRENCY_NAMES.values()])})s?"

Found = Iterator[tuple[str, str, Change | None, bool]]
"""The code, what the query does about the habit, the repair, and whether that may be meant."""


def over_dates(query: Query, binding: Binding, table: TableDetails, habit: Habit) -> Found:
    name, own = habit.column.name, query.scope(binding)
    totals = list(
        _totals(
            query, binding, habit.related, STATISTICS if query.question.says(cues.NOW) else SUMS
        )
    )
    if own and len(own.bindings) == 1 and not query.question.says(cues.PAST + "|days?|snapshots?"):
        totals += [(c, own) for c in query.aggregates_of(own) if isinstance(argument(c), exp.Star)]
    for call, scope in totals:
        is_picked = query.functions.aggregates(query.definition(argument(call)))
        divisors = (each.expression for each in around(call) if isinstance(each, exp.Div))
        is_averaged = any(not re.fullmatch(r"10+\.?0*", each.name) for each in divisors)
        if is_picked or is_averaged or not own:
            continue
        day = Slot(binding, [each.name for each in table.columns].index(name))
        calendar = _calendar(query, own, day)
        if calendar:
            pairs = (pair for test in query.filters(own) for pair in sides(test))
            pinned = [one for one, other in pairs if not query.read(other, own)]
            fixed = {query.slot(each) for each in (*query.keys(own), *pinned)}
            if window_of(call) or fixed & {day, calendar}:
                continue
        elif _has_one_value(query, call, scope, binding, name):
            continue
        last = _last_days(query, [*dict.fromkeys([own, scope])], day, calendar)
        repair = narrowing(query, binding, "{0} IN ({1})", query.reference(day), last)
        is_meant = query.question.says(cues.THING_DAYS)
        yield "snapshot", f"{query.text(call)} takes in several dates.", repair, is_meant
        return


def _calendar(query: Query, scope: Scope, day: Slot) -> Slot | None:
    """The date of a table with one row a day, which the query joins for its months and years."""
    for (_, other), pairs in query.ties(scope).items():
        own, its = pairs[0]
        origin = its.value.origin if other.relation.table and other in scope.bindings else None
        is_key = origin and (origin.column.name,) in table_keys(origin.table)
        if own == day and len(pairs) == 1 and is_key:
            return its
    return None


def _last_days(query: Query, scopes: list[Scope], day: Slot, calendar: Slot | None) -> str:
    """SQL for the last day of each period that the query filters or groups by."""

    def of_the_day(part: Part) -> exp.Expr | None:
        """As the table's own SELECT would write it. None if it reads anything but the day."""
        part = query.definition(part)
        if isinstance(part, Slot):
            is_of_day = part == day or (calendar and part.binding is calendar.binding)
            if part.binding is day.binding and (origin := part.value.origin):  # `fiscal_month`
                is_of_day = is_of_day or bool(name_words(origin.column.name) & {*cues.TIME_UNITS})
            return exp.var(query.reference(part)) if is_of_day else None
        if part is None or part.find(exp.Query, exp.Window) or query.functions.aggregates(part):
            return None
        copy = exp.Paren(this=part.copy())
        columns = zip(part.find_all(exp.Column), list(copy.find_all(exp.Column)), strict=True)
        for column, copied in columns:
            if query.constant(column) is None:
                if not (written := of_the_day(column)):
                    return None
                copied.replace(written)
        return copy if query.inputs(part) else None

    def listed(parts: Iterable[Part], between: str) -> str:
        return between.join(map(query.sql, filter(None, map(of_the_day, parts))))

    tables = (query.sql(each.binding.node) for each in (day, calendar) if each)
    tests = listed((t for each in scopes for t in query.filters(each)), " AND ")
    periods = listed((key for each in scopes for key in query.keys(each)), ", ")
    last = f"SELECT MAX({query.reference(day)}) FROM {' JOIN '.join(tables)}"
    last += f" ON {query.reference(day)} = {query.reference(calendar)}" if calendar else ""
    return last + (f" WHERE {tests}" if tests else "") + (f" GROUP BY {periods}" if periods else "")


def over_units(query: Query, binding: Binding, table: TableDetails, habit: Habit) -> Found:
    name = habit.column.name
    totals = list(_totals(query, binding, habit.related, STATISTICS))
    if habit.kind == "currency":  # an order's lines are in the order's currency
        for other, child in query.tables():
            is_child = any((j.child, j.parent) == (child.ref, table.ref) for j in child.joins)
            has_own = any(b is other and h.kind == "currency" for b, _, h in query.habits)
            if is_child and not has_own and query.scope(other) is query.scope(binding):
                money = tuple(each.name for each in child.columns if is_local_money(each))
                totals += _totals(query, other, money, STATISTICS)
    for call, scope in totals:
        inputs = query.origins(call)
        is_converted = any(name_words(each.column.name) & known.RATES for each in inputs)
        is_priced = habit.kind == "unit" and len(inputs) > 1
        if is_converted or is_priced:
            continue
        is_chosen = _has_one_value(query, call, scope, binding, name)
        if is_chosen and not _only_joins(query, scope, binding, name):
            continue
        advice = f"{query.text(call)} mixes them."
        yield f"mixed_{habit.kind}", advice, _by_unit(query, call, scope, binding, habit), False
        return
    if habit.kind == "currency" and not query.mentions(binding, name):
        yield from _compared_amounts(query, binding, habit)


def _only_joins(query: Query, scope: Scope, binding: Binding, name: str) -> bool:
    """Whether the currency serves only to join the rates, of which nothing is then read."""
    mentions = query.mentions(binding, name)
    for (own, other), pairs in query.ties(scope).items():
        origin, table = pairs[0][0].value.origin, other.relation.table
        if own is binding and origin and origin.column.name == name and table:
            read = query.mentions(other, *(each.name for each in table.columns))
            return len(mentions) == len(read) == 1
    return False


def _compared_amounts(query: Query, binding: Binding, habit: Habit) -> Found:
    """The question says "over 500 dollars", and the query takes 500 of any currency."""
    own = query.scope(binding)
    if not query.question.says(_A_CURRENCY) or (own and own.equated):
        return
    for mention in query.mentions(binding, *habit.related):
        test = holder(mention)
        bound = query.constant(test.expression) if isinstance(test, ORDERINGS) else None
        is_bound = bound not in ("0", None)
        if test and (is_bound or (isinstance(test, exp.Ordered) and picks_rows(test))):
            yield "mixed_currency", f"{query.text(test)} compares them as they are.", None, False
            return


def _by_unit(
    query: Query, call: exp.Expr, scope: Scope, binding: Binding, habit: Habit
) -> Change | None:
    """One figure for each currency. The CTEs on the way have to hand the column on."""
    name, own = habit.column.name, query.scope(binding)
    column, changes = query.column(binding, name), []
    if window_of(call) or not own:
        return None
    if own is not scope:
        above = next((each for each in scope.bindings if each.relation.scope is own), None)
        if not above or query.grains.groups(own) is not None:
            return None
        if name not in (each.name for each in above.relation.fields):
            changes.append(selecting(own, "{0}", column))
        column = query.column(above, name)
    if (
        scope is not query.final
        and isinstance(scope.node.parent, exp.Subquery)
        and not scope.node.parent.alias
    ):
        return None
    return together(*changes, selecting(scope, "{0}", column), grouping(scope, column))


def currency_of_a_parent(query: Query) -> Iterator[Suspicion]:
    """An order's lines are in the order's currency, whether or not the query reads orders."""
    with_own = {binding for binding, _, habit in query.habits if habit.kind == "currency"}
    for binding, table in (each for each in query.tables() if each[0] not in with_own):
        # Only a document has lines. A customer's currency need not be that of their refunds.
        is_of_lines = name_words(table.name) & known.LINES
        wide = [set(key) for key in table_keys(table) if len(key) > 1]
        for join, parent in query.unread_parents(table) if is_of_lines or wide else ():
            habit = next((each for each in habits_of(parent) if each.kind == "currency"), None)
            if not habit or habit.status == "dismissed":
                continue
            if not (is_of_lines or any(set(join.child_columns) < key for key in wide)):
                continue
            money = tuple(each.name for each in table.columns if is_local_money(each))
            for call, scope in islice(_totals(query, binding, money, STATISTICS), 1):
                message = f"{parent.display}: {habit.sentence} {query.text(call)} mixes them."
                is_own = binding in scope.bindings and scope is query.final
                repair = _by_parent(query, scope, binding, join, habit) if is_own else None
                yield Suspicion("mixed_currency", message, repair)


def _by_parent(query: Query, scope: Scope, binding: Binding, join: Join, habit: Habit) -> Change:
    """The parent's columns get new names, so that none of the query's becomes ambiguous."""
    keys = [f"{query.identifier(n)} AS key_{at}" for at, n in enumerate(join.parent_columns)]
    columns = f"{', '.join(keys)}, {query.identifier(habit.column.name)} AS its_currency"
    rows = f"(SELECT {columns} FROM {join.parent.sql(query.dialect)}) AS parent"
    on = (f"key_{at} = {query.column(binding, n)}" for at, n in enumerate(join.child_columns))
    added = exp.Join(this=exp.var(rows), side="LEFT", on=exp.var(" AND ".join(on)))
    return together(
        lambda draft: draft[scope.node].append("joins", added.copy()),
        selecting(scope, "its_currency"),
        grouping(scope, "its_currency"),
    )


def _totals(
    query: Query, binding: Binding, columns: tuple[str, ...], names: tuple[str, ...]
) -> Iterator[tuple[exp.Expr, Scope]]:
    """The aggregates of those names that take in one of those columns."""
    for call in query.calls(*names) if columns else ():
        inputs = (each for each in query.inputs(call) if each.binding is binding)
        takes = any(
            each.value.origin and each.value.origin.column.name in columns for each in inputs
        )
        if takes and (scope := query.scope(call)):
            yield call, scope


def _has_one_value(query: Query, call: exp.Expr, scope: Scope, binding: Binding, name: str) -> bool:
    """Whether the rows that the call takes in agree on a column, or the query chooses by it."""
    window = window_of(call)
    keys: list[Part] = [*window_keys(window)[0]] if window else query.keys(scope)
    keys += [slot for each in query.scopes for pair in each.equated for slot in pair]
    for key in (_as_it_is(query, each) for each in keys):
        origin = key.value.origin if isinstance(key, Slot) and key.binding is binding else None
        if origin and origin.column.name == name:
            return True
    for mention in query.mentions(binding, name):
        test = mention.find_ancestor(exp.Predicate, exp.Window, exp.Case, exp.Count, exp.Select)
        if isinstance(test, exp.Window | exp.Case | exp.Count) or (test and test.args.get("query")):
            return True
        if test and not isinstance(test.parent, exp.Not | exp.Or):
            compared = (_as_it_is(query, each) for pair in sides(test) for each in pair)
            if query.definition(mention) in compared:
                return True
    return False


def _as_it_is(query: Query, part: Part) -> Part:
    """Past the calls that keep days or currencies apart. `year(day)` does not."""
    part = query.definition(part)
    while isinstance(part, exp.Expr) and (
        isinstance(part, exp.Cast)
        or call_name(part) in ("upper", "lower", "trim", "coalesce")
        or (
            call_name(part) == "date" and len(part.expressions) < 2
        )  # not date(d, 'start of month')
    ):
        part = query.definition(argument(part))
    return part
