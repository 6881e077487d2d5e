"""From "by customer" to dimensions."""

from dataclasses import dataclass, replace

from thoth_pipeline.linking.drafting.building.figures import missing_keys
from thoth_pipeline.linking.drafting.building.reading import Choice, Reading
from thoth_pipeline.linking.drafting.parsing.phrases import Phrase
from thoth_pipeline.linking.drafting.parsing.pieces import Meaning
from thoth_pipeline.linking.drafting.tables import Column, Table
from thoth_pipeline.linking.drafting.wording import WORDS
from thoth_pipeline.measures.table_roles import is_linking
from thoth_pipeline.text.stemming import forms

AMOUNT, CONSTANT = 0.85, 0.8


@dataclass(frozen=True)
class Group:
    fields: tuple[str, ...]
    is_single: bool
    is_each_row: bool
    filters: tuple[str, ...] = ()


def write_group(
    reading: Reading, phrase: Phrase, *, is_asked: bool, may_repeat: bool
) -> Group | None:
    head = phrase.head
    choices = reading.choices(map(_past_a_pairing, head.meaning("table", "column")), phrase.context)
    if head.text in WORDS["kinds"] and phrase.context and not (choices and choices[0].owner):
        head = phrase.context[0]  # "by type of plan", where plans have no type
        choices = reading.choices(head.meaning("table", "column"))
    choices = [
        _as_group(reading, each) for each in choices if may_repeat or _splits_a_sum(reading, each)
    ]
    choices.sort(key=lambda each: -each.weight)
    # Nobody asks for the orders of each order.
    choices = [each for each in choices if each.path or each.meaning.column or is_asked] or choices
    choice = reading.pick(head, choices)
    if not (choice and (table := choice.meaning.table)):
        return None
    column = choice.meaning.column
    is_thing = choice.meaning.kind == "table" or (column in table.labels and bool(table.key))
    columns = _naming(table) if is_thing or not column else [column]
    if not columns:
        reading.lose(head)
        return None
    if is_thing and all(each.link for each in columns):
        reading.doubt(head)  # a table `advisor` that is keyed by its student names no advisor
    if column and not is_thing and (column.has_word("quantities") or column.is_counted):
        reading.doubt(head)  # "top products by quantity" asks for no row for each quantity
    reading.columns |= set(columns)
    fields = tuple(reading.sql(choice, each) for each in columns)
    # "No customer" is not one of the customers, and cannot be the best.
    is_strict = not choice.is_single or (
        is_asked and not is_thing and columns[0].details.null_count
    )
    needed = [fields[-1]] if is_strict else [key.sql for key in missing_keys(reading, choice)]
    return Group(
        fields,
        choice.is_single,
        is_thing and not choice.path,
        tuple(f"{each} IS NOT NULL" for each in needed),
    )


def _past_a_pairing(meaning: Meaning) -> Meaning:
    """A "film category" is a category, and not a row of `film_category`."""
    table = meaning.table
    if meaning.kind != "table" or meaning.role or not table:
        return meaning
    for parent in (table.tables.at(link.parent) for link in table.parents):
        is_named = forms("".join(parent.words[-1:])) & forms("".join(table.words[-1:]))
        if is_named and is_linking(table.node, table.tables.links):
            return replace(meaning, table=parent)
    return meaning


def _splits_a_sum(reading: Reading, choice: Choice) -> bool:
    """A film's revenue goes to each of its categories, but an order's not to each product."""
    links = reading.tables.links
    many = (step for step in choice.path if links.why_many(step))
    return choice.is_single or all(not step.up and is_linking(step.end, links) for step in many)


def _naming(table: Table) -> list[Column]:
    """With the key, so that namesakes do not merge."""
    details, labels = table.relation.table, table.labels
    names = {each.details.name for each in labels}
    is_unique = details and any(set(key) <= names for key in details.unique_keys)
    return labels if is_unique else list(dict.fromkeys([*labels, *table.key]))


def _as_group(reading: Reading, choice: Choice) -> Choice:
    """Few ask for a row for each amount, or to group by what is constant or mostly missing."""
    column = choice.meaning.column if choice.meaning.kind == "column" else None
    weight = choice.weight * (AMOUNT if column and column.is_figure else 1)
    weight *= CONSTANT if column and column.details.distinct_count in (0, 1) else 1
    for key in missing_keys(reading, choice):
        weight *= 1 - (1 - CONSTANT) * (key.details.null_rate or 0) ** 2
    return replace(choice, weight=weight)
