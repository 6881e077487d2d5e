"""Figures that would add up what does not add up: euros and yen, or Monday's stock and Tuesday's.

Only the data can say whether a group really mixes them, so each suspicion becomes a query.
"""

from collections.abc import Iterator

from thoth_pipeline.measures.aggregates import Aggregate
from thoth_pipeline.measures.fields import Field, Fields, Place
from thoth_pipeline.measures.kept_rows import Lifted
from thoth_pipeline.measures.links import Step
from thoth_pipeline.measures.table_roles import is_part
from thoth_pipeline.model.habits import Habit, is_local_money, name_words
from thoth_pipeline.text.habit_words import CURRENCY, RATES

_REMEDIES = {
    "currency": "Split or filter by {}.",
    "unit": "Split or filter by {}.",
    "snapshot": "Split by day, or take each period's last with closing(measure, {}).",
    "history": "Split or filter by {}.",
    "reloaded": "Count the distinct values of {}, or write a source that has each once.",
}


def mixed_by(aggregate: Aggregate, fields: Fields, lifted: Lifted) -> Iterator[tuple[Place, Habit]]:
    """The habits that can make its value meaningless, each with its table."""
    root, links = aggregate.root, fields.links
    amounts = aggregate.value.holes if aggregate.value and aggregate.function != "count" else []
    if aggregate.ignores_repeats and all(f.details and f.details.primary_key for f in amounts):
        return
    is_converted = any(
        each.place.relation != root or name_words(each.column) & (RATES | CURRENCY)
        for each in amounts
    )
    own = fields.relations.habits(root)
    for habit in (h for h in own if not (h.kept or h.dropped) and lifted.follows(root, h)):
        reads_it = any(f.place.relation == root and f.column in habit.related for f in amounts)
        has_moment = bool(aggregate.modifiers.balance)
        is_mixed = {
            "currency": reads_it and not is_converted,
            "unit": reads_it and len(amounts) == 1,  # a quantity times a price is money
            "snapshot": reads_it and aggregate.function == "sum" and not has_moment,
            "history": not (aggregate.ignores_repeats or has_moment),
            "reloaded": not aggregate.ignores_repeats,
        }
        if is_mixed[habit.kind]:
            yield Place.at(root), habit
    is_money = any(each.details and is_local_money(each.details) for each in amounts)
    if is_money and not is_converted and all(each.kind != "currency" for each in own):
        for step in (
            Step(each, True) for each in links.parents.get(root.node, ()) if is_part(each)
        ):
            order = links.end_of(step)  # its lines are in its currency
            for habit in fields.relations.habits(order) if not links.why_many(step) else ():
                if habit.kind == "currency" and lifted.follows(order, habit):
                    yield Place(root, (step,), order), habit


def refusal(aggregate: Aggregate, place: Place, habit: Habit) -> str:
    remedy = _REMEDIES[habit.kind].format(Field(place, habit.column.name))
    return (
        f"{aggregate.label} would add up rows that do not belong together. {place.relation.name}: "
        f"{habit.sentence} {remedy} If it is meant, ask for all rows, or dismiss the habit."
    )
