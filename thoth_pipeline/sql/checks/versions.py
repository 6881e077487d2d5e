"""Filters that keep one version of each thing in a history table."""

from collections.abc import Iterable, Iterator

from sqlglot import exp

from thoth_pipeline.model.details import TableDetails, per_table
from thoth_pipeline.model.habits import Habit, history_of
from thoth_pipeline.sql.checks.conditions import Meanings, behind, null_column, sides, slots
from thoth_pipeline.sql.checks.dependencies import ROW, Rule, rule
from thoth_pipeline.sql.tracing.relations import Binding, Scope, Slot
from thoth_pipeline.text.habit_words import TRUE

_RANGES = (exp.LT, exp.LTE, exp.GT, exp.GTE, exp.Or)


def one_version(
    binding: Binding, usable: Iterable[exp.Expr], scope: Scope, meanings: Meanings
) -> Iterator[Rule]:
    """After `is_current = 1`, or `valid_from <= d AND d < valid_to`, the entity is a key."""
    table = binding.relation.table
    habit = _history(table) if table else None
    if not (table and habit and habit.entity):
        return
    tests = list(usable)
    positions = {column.name: Slot(binding, at) for at, column in enumerate(table.columns)}
    entity = [positions[name] for name in habit.entity]
    own = {positions[name] for name in habit.related}
    if any(_keeps_current(each, own, habit, meanings) for each in tests):
        yield rule(entity, [(binding, ROW)])
    ranges = [each for each in tests if isinstance(each, _RANGES)]
    bounds = [(each, read) for each in ranges if (read := slots(each, scope, meanings)) & own]
    read = set().union(*(columns for _, columns in bounds))
    # With <= at both ends, the day of a change belongs to two versions.
    if len(read & own) > 1 and any(each.find(exp.LT, exp.GT) for each, _ in bounds):
        yield rule([*entity, *(read - own)], [(binding, ROW)])


@per_table
def _history(table: TableDetails) -> Habit | None:
    return next(history_of(table), None)


def _keeps_current(test: exp.Expr, own: set[Slot], habit: Habit, meanings: Meanings) -> bool:
    if null_column(test, meanings) in own or _is_among(test, own, meanings):
        return True
    is_true = isinstance(test, exp.Is) and not test.args.get("negate")
    for pair in [(test.this, test.expression)] if is_true else sides(test):
        for column, value in (pair, pair[::-1]):
            constant = value.find(exp.Literal, exp.Boolean)
            text = str(constant.this).lower() if constant else ""
            is_kept = text in TRUE or text.startswith("9999") or text in habit.kept
            if is_kept and _is_among(column, own, meanings):
                return True
    return False


def _is_among(node: exp.Expr, own: set[Slot], meanings: Meanings) -> bool:
    return isinstance(slot := behind(node, meanings), Slot) and slot in own
