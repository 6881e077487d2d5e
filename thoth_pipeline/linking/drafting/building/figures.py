"""From a figure that is asked for to a measure."""

from dataclasses import dataclass, replace
from itertools import islice

from thoth_pipeline.linking.drafting.building.money import amount_of, quantity_of, sells
from thoth_pipeline.linking.drafting.building.reading import Choice, Reading
from thoth_pipeline.linking.drafting.parsing.pieces import Meaning, Name
from thoth_pipeline.linking.drafting.parsing.request import Figure
from thoth_pipeline.linking.drafting.tables import Column, Table
from thoth_pipeline.linking.drafting.wording import WORDS
from thoth_pipeline.model.habits import habits_of
from thoth_pipeline.text.stemming import stems

MAX_HOLDERS = 8
REPEATING, EXACT = 0.4, 0.99
THROUGH_A_CHILD = 0.74
"""Customers can be counted in their orders, but only those who have some."""


@dataclass(frozen=True)
class Measure:
    sql: str
    name: str | None = None
    is_plain: bool = True
    """One aggregate, which can take a FILTER."""


def write_figure(
    reading: Reading, figure: Figure, subject: Name | None, *, repeats: bool
) -> Measure | None:
    """`repeats` says that a row may belong to several groups."""
    head, root = figure.head, reading.root
    if head is None:
        return _count_rows(reading, root, repeats)
    if head.kind == "measure":
        if figure.function not in (None, "sum", "count"):
            reading.doubt(head)
        choice = reading.pick(head, reading.choices(head.meaning("measure")))
        return Measure(choice.meaning.name, is_plain=False) if choice else None
    usable = [each for each in head.meanings if _suits(each, figure)]
    choices = reading.choices(place_conventions(reading, head, usable), figure.context)
    choices = [replace(c, weight=c.weight * _own_rows(reading, c, figure)) for c in choices]
    choices.sort(key=lambda each: -each.weight)
    choice = reading.pick(head, _without_twins(choices))
    if not (choice and (table := choice.meaning.table)):
        return None
    meaning = choice.meaning
    if (meaning.kind == "table" and figure.function == "count") or (
        meaning.kind == "table" and not _is_money(table, figure)
    ):
        return _count_things(reading, figure, choice, repeats)
    if meaning.column and meaning.kind == "column":
        return _of_column(reading, figure, choice, meaning.column, subject)
    if figure.function == "count" and meaning.kind == "takings":
        reading.doubt(head)
        return _count_rows(reading, table, repeats)
    return _of_amount(reading, figure, head, meaning, table)


def place_conventions(reading: Reading, name: Name, meanings: list[Meaning]) -> list[Meaning]:
    """ "Revenue" and "units" are of a table near the root that has such a thing."""
    placed = [each for each in meanings if each.table]
    near = (node for node, route in reading.routes.items() if len(route.path) < 3)
    holders = (
        list(islice(filter(reading.tables.may_have_amounts, near), MAX_HOLDERS))
        if len(placed) < len(meanings)
        else []
    )
    for meaning in (each for each in meanings if not each.table):
        for table in map(reading.tables.at, holders):
            amount = amount_of(table)
            strength = (
                bool(quantity_of(table)) if meaning.kind == "units" else amount and amount.strength
            )
            if strength:
                fit = sells(table, name.text) ** (0.3 if meaning.kind == "worth" else 1)
                placed.append(replace(meaning, table=table, fit=strength * fit))
    return placed


def _without_twins(choices: list[Choice]) -> list[Choice]:
    """The "amount" of a payment is its `amount`, and an order's total is that of its lines."""
    if not choices:
        return choices
    best = choices[0].meaning
    conventions = ("takings", "units", "worth")
    return [
        choices[0],
        *(
            c
            for c in choices[1:]
            if c.meaning.kind not in conventions
            and (best.kind not in conventions or c.meaning.table is not best.table)
        ),
    ]


def _suits(meaning: Meaning, figure: Figure) -> bool:
    column = meaning.column
    if meaning.kind == "column" and column:
        is_extreme = figure.function in ("min", "max") and (column.is_date or column.is_year)
        return column.is_figure or is_extreme or figure.function in ("count", None)
    if meaning.kind == "table" and figure.function in ("avg", "median", "min", "max"):
        return bool(figure.per or figure.of_counts or (meaning.table and amount_of(meaning.table)))
    return meaning.kind != "segment"


def _own_rows(reading: Reading, choice: Choice, figure: Figure) -> float:
    meaning = choice.meaning
    if figure.function == "count" and meaning.kind == "takings":
        return 0.7
    # The value of an order is in `order_lines`, not in the payments that also refer to it.
    owners = [m.table for name in figure.context for m in name.meaning("table")[:1] if m.table]
    if meaning.kind == "worth" and meaning.table and owners:
        spelled = "".join(meaning.table.words)
        if not any(stems(word)[0] in spelled for owner in owners for word in owner.words):
            return THROUGH_A_CHILD
    # "Products" are not the rows of `products_booked`, which repeats them.
    if figure.head and meaning.kind == "table" and meaning.table and not meaning.role:
        rivals = (
            m for m in figure.head.meaning("table") if figure.distinct or _is_closer(m, meaning)
        )
        named = {m.table.node for m in rivals if m.table}
        if any(link.parent in named - {link.child} for link in meaning.table.parents):
            return REPEATING
    if meaning.kind == "table" and figure.stands_beside and choice.is_single:
        return 1
    is_elsewhere = meaning.table is not reading.root or meaning.role
    return THROUGH_A_CHILD if is_elsewhere else 1


def _is_closer(one: Meaning, other: Meaning) -> bool:
    """Whether the words are the very name of one table, and only part of the other's."""
    return one.table is not other.table and not one.role and one.score >= EXACT > other.score


def _is_money(table: Table, figure: Figure) -> bool:
    """ "Total payments" is an amount, and "total orders" a number."""
    if figure.distinct or figure.of_counts or not amount_of(table):
        return False
    return table.is_called("payments") or (figure.function not in (None, "sum") and not figure.per)


def _count_rows(reading: Reading, table: Table, repeats: bool) -> Measure:
    if repeats and len(table.key) == 1:
        return Measure(f"count(distinct {table.key[0].sql})")
    return Measure(f"count({table.sql}.*)")


def _count_things(reading: Reading, figure: Figure, choice: Choice, repeats: bool) -> Measure:
    table = choice.meaning.table or reading.root
    is_maybe_money = figure.function == "sum" and amount_of(table)  # "the total of invoices"
    if figure.head and (is_maybe_money or figure.function in ("min", "max", "median")):
        reading.doubt(figure.head)
    rivals = figure.head.meaning("table") if figure.head and not choice.meaning.role else []
    if figure.head and any(_is_closer(each, choice.meaning) for each in rivals):
        reading.doubt(figure.head)
    # A row of `degrees` may say how many `degrees` there were.
    columns = (m.column for m in (figure.head.meaning("column") if figure.head else ()))
    if figure.head and any(c and c.is_figure and c.words == table.words for c in columns):
        reading.doubt(figure.head)
    # "Different students enrolled" are not the rows of `student_enrolment`.
    if (
        figure.head
        and figure.distinct
        and figure.head.last > figure.head.first
        and len(table.parents) > 1
    ):
        reading.doubt(figure.head)
    if figure.sold and (quantity := quantity_of(reading.root)) and choice.path:
        reading.doubt(figure.sold)
        return Measure(f"sum({quantity.sql})")
    if choice.path and not (figure.stands_beside or choice.meaning.role):
        reading.counted_in_child = figure.head
    key = key_towards(reading, choice) if choice.is_single else None
    # Beside another figure, "orders and revenue", each is taken from its own table.
    if key and (choice.meaning.role or not figure.stands_beside):
        measure = Measure(f"count(distinct {key.sql})")
        reading.counts_distinct, reading.counted_table = True, table.node
        # Customers are counted in their orders, and an order without lines bought nothing.
        if first := key.table is not reading.root and key_towards(
            reading, replace(choice, path=choice.path[:1])
        ):
            reading.needed.append(first)
    elif len(choice.path) == 1 and choice.is_single and not figure.stands_beside and figure.head:
        reading.doubt(figure.head)  # a key of several columns has no distinct count
        measure = _count_rows(reading, reading.root, repeats)
    else:
        measure = _count_rows(reading, table, repeats)
    return _averaged(reading, figure, measure) if figure.function == "avg" else measure


def key_towards(reading: Reading, choice: Choice) -> Column | None:
    """The key by which the rows refer to the chosen table."""
    step = choice.path[-1] if choice.path else None
    if not (step and step.up and len(step.near_columns) == 1):
        return None
    return reading.tables.at(step.start).column(step.near_columns[0])


def missing_keys(reading: Reading, choice: Choice) -> list[Column]:
    """The keys on the way to the chosen table that some rows lack."""
    paths = (choice.path[: at + 1] for at in range(len(choice.path)))
    keys = (key_towards(reading, replace(choice, path=path)) for path in paths)
    return [key for key in keys if key and key.details.null_count]


def _of_column(
    reading: Reading, figure: Figure, choice: Choice, column: Column, subject: Name | None
) -> Measure:
    function, sql = figure.function, reading.sql(choice, column)
    if column.is_flag and function in ("count", None) and figure.head:
        reading.doubt(figure.head)
    is_sortable = column.is_date or column.is_year
    if (function == "count" and (figure.distinct or not column.is_counted)) or not (
        column.is_figure or (function and is_sortable)
    ):
        # "How many employees" is seldom how many different values `num_of_employees` has.
        is_unasked = column.has_trait("number") and not (figure.distinct or is_sortable)
        # An "extent" is not an `extent_code`, where its key is an authority and a code.
        keys = (dict(link.pairs) for link in column.table.parents if len(link.pairs) > 1)
        is_half = any(column.details.name in key for key in keys) and choice.meaning.score < EXACT
        if figure.head and (function != "count" or is_unasked or is_half):
            reading.doubt(figure.head)
        reading.counts_distinct = True
        return Measure(f"count(distinct {sql})")
    if figure.per and not (
        figure.per.names and any(m.table is column.table for m in figure.per.head.meanings)
    ):
        return _averaged(reading, figure, Measure(f"sum({sql})"))
    if (
        function is None
        and subject
        and subject.meanings[0].table is column.table
        and subject.kind == "table"
    ):
        function = "max"  # each has one value
    elif function is None and not WORDS["levels"].isdisjoint(column.words):
        function = "avg"
        reading.doubt(figure.head) if figure.head else None
    elif function is None and figure.distinct and figure.head:  # "the different levels"
        reading.doubt(figure.head)
    function = "sum" if function in (None, "count") else function
    # The cost of procedures, from the rows of those undergone: is each paid once, or every time?
    if (
        function == "sum"
        and figure.head
        and choice.is_single
        and choice.path
        and not figure.stands_beside
    ):
        reading.doubt(figure.head)
    is_so_far = not WORDS["so_far"].isdisjoint([*column.words, *column.table.words])
    if function == "sum" and figure.head and is_so_far:
        reading.doubt(figure.head)
    return _closing(Measure(f"{function}({sql})"), column)


def _closing(measure: Measure, column: Column) -> Measure:
    """The stock of a snapshot is that of its last day, not that of all days together."""
    details = column.table.relation.table
    for habit in habits_of(details) if details and measure.sql.startswith("sum") else ():
        day = column.table.column(habit.column.name)
        if (
            habit.kind == "snapshot"
            and habit.status != "dismissed"
            and column.details.name in habit.related
            and day
            and day.is_date
        ):
            return Measure(
                f"closing({measure.sql}, {day.sql})", column.details.name, is_plain=False
            )
    return measure


def _of_amount(
    reading: Reading, figure: Figure, head: Name, meaning: Meaning, table: Table
) -> Measure | None:
    amount, quantity = amount_of(table), quantity_of(table)
    if meaning.kind == "units" and quantity:
        sql, name = quantity.sql, None
    elif amount:
        sql, name = amount.sql, "revenue" if len(amount.columns) > 1 else None
        if amount.gross:
            sql, reading.has_discounts = amount.gross if figure.is_gross else sql, True
        reading.columns |= set(amount.columns)
        is_unsaid = meaning.kind == "table" and figure.function is None
        is_unsaid |= meaning.kind == "worth" and head.text == "size" and not figure.context
        if amount.is_guess or is_unsaid or (meaning.kind == "takings" and meaning.fit < 0.6):
            reading.doubt(head)
    else:
        return None
    function = "sum" if figure.function in (None, "count") else figure.function
    # "The average order value", where only an order's lines have amounts.
    things = [(n, c) for n in figure.context for c in reading.choices(n.meaning("table"))[:1]]
    whole = next(((n, c) for n, c in things if c.meaning.table is not table and c.is_single), None)
    if function == "avg" and figure.per:
        return _averaged(reading, figure, Measure(f"sum({sql})"))
    if function == "avg" and whole and (key := key_towards(reading, whole[1])):
        reading.take(whole[0], replace(whole[1], weight=1))
        return Measure(f"sum({sql}) / count(distinct {key.sql})", "average", is_plain=False)
    if function != "sum" and (whole or (name and not things)):
        reading.doubt(head)
    name = name and (name if function == "sum" else f"{function}_{name}")
    return Measure(f"{function}({sql})", name, function in ("min", "max"))


def _averaged(reading: Reading, figure: Figure, total: Measure) -> Measure:
    """The total, divided by how many there are of what follows "per"."""
    per, divisor = figure.per, None
    if per and per.names:
        choices = reading.choices(per.head.meaning("table", "column"), per.context)
        choice = reading.pick(per.head, [each for each in choices if each.is_single])
        column = choice and (
            key_towards(reading, choice)
            if choice.meaning.kind == "table"
            else choice.meaning.column
        )
        if column:
            divisor = f"count(distinct {column.sql})"
        elif choice:
            divisor = f"count({reading.root.sql}.*)"
        # Over all customers, or over those who have any? Or a row for each?
        if choice and choice.meaning.table and choice.path and not choice.meaning.table.is_sale:
            reading.doubt(per.head)
    elif per and per.every and reading.period_sql:
        divisor = f"count(distinct {reading.period_sql})"
        reading.doubt(per.every)
    if divisor is None:
        reading.doubt(figure.head) if figure.head else None
        return total
    return Measure(f"{total.sql} / {divisor}", "average", is_plain=False)
