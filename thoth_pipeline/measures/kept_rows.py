"""Which rows count. Deleted rows, test rows and old versions do not, unless they are asked for.

This is the one rule for them: the command, the tool, the builder and a first draft all compile.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from thoth_pipeline.measures.fields import Field, Fields
from thoth_pipeline.measures.links import Links, Path, Step, repeats
from thoth_pipeline.measures.relations import Node, Relation
from thoth_pipeline.measures.table_roles import is_named_after_parent, is_part
from thoth_pipeline.model.habits import Habit

LEFT_OUT = {"soft_delete": "deleted rows", "test_rows": "test rows", "history": "old versions"}
MAX_STEPS = 3
"""From a line to its order, its customer and that customer's account."""


@dataclass(frozen=True)
class Lifted:
    """The habits that a query does not follow."""

    named: frozenset[tuple[Node, str]] = frozenset()
    """Each as its table and its kind."""
    unconfirmed: bool = False
    """An imported measure gives the number of its own tool, until a steward says otherwise."""
    every: bool = False

    def asks_for(self, relation: Relation, habit: Habit) -> bool:
        return self.every or (relation.node, habit.kind) in self.named

    def follows(self, relation: Relation, habit: Habit) -> bool:
        is_waiting = self.unconfirmed and habit.status == "open"
        return not (is_waiting or self.asks_for(relation, habit))


def asked_about(named: Iterable[Field], fields: Fields) -> frozenset[tuple[Node, str]]:
    """Who filters or groups by `deleted_at` has decided about the deleted rows.

    A status has other uses, so it takes a test for the very value that marks them.
    """
    return frozenset(
        (each.place.relation.node, habit.kind)
        for each in named
        if not _holds_many_numbers(each)
        for habit in fields.relations.marking(each.place.relation)
        if each.column in (habit.column.name, *habit.related)
        and (habit.dropped is None or (each, habit.dropped) in fields.compared)
    )


def _holds_many_numbers(field: Field) -> bool:
    """Then it is no flag and no date, and its table's habits need not be read."""
    own = field.details
    return bool(own and own.dimension_type == "number" and (own.distinct_count or 0) > 2)


def passed_over(step: Step, links: Links) -> list[Habit]:
    """The habits whose rows a join does not find.

    A sale keeps the name of its deleted product until the habit is confirmed, and always that of
    the version which it refers to.
    """
    end, relations = links.end_of(step), links.relations
    if not step.up:
        return [h for h in relations.marking(end) if h.kind != "history" or step.link.pairs]
    habits = [each for each in relations.flags(end) if each.status == "confirmed"]
    if step.link.pairs and not (end.table and end.table.primary_key == step.far_columns):
        by_entity = repeats(end, step.far_columns)
        versions = (each for each in relations.marking(end) if each.kind == "history")
        habits += [each for each in versions if by_entity or picks_one_version(step, each)]
    return habits


def picks_one_version(step: Step, habit: Habit) -> bool:
    is_entity = bool(habit.entity) and set(habit.entity) == set(step.far_columns)
    return habit.kind == "history" and is_entity


def inherited(
    node: Node, links: Links, path: Path = (), kinds: tuple[str, ...] = ("soft_delete", "test_rows")
) -> Iterator[tuple[Path, Habit]]:
    """The parents' habits that take a table's rows with them, each with the way to that parent.

    The lines of a deleted order go with it, and so do the orders of a test customer. The orders
    of a deleted customer stay.
    """
    seen = {node, *(step.start for step in path)}
    for link in links.parents.get(node, ()) if len(path) < MAX_STEPS else ():
        is_lines = is_part(link)
        is_owned = is_lines or (links.relations.may_hold_tests and is_named_after_parent(link))
        if link.parent in seen or not link.pairs or not is_owned:
            continue
        longer, passed = (*path, Step(link, True)), kinds if is_lines else ("test_rows",)
        if is_lines or link.parent in links.relations.may_hold_tests:
            habits = links.relations.flags(links.end_of(longer[-1]))
            yield from ((longer, each) for each in habits if each.kind in passed)
        yield from inherited(link.parent, links, longer, passed)


def with_nulls(habit: Habit) -> Habit:
    """A flag that is null marks nothing, also where the scan saw no null yet."""
    if habit.kind == "history" or habit.column.null_count or not habit.column.nullable:
        return habit
    column = habit.column.model_copy(update={"null_count": 1})
    return replace(habit, column=column, kept=habit.kept and (*habit.kept, None))
