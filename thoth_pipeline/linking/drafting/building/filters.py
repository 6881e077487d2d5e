"""The conditions that keep rows: stored values, flags, comparisons, and what is absent."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from sqlglot import exp

from thoth_pipeline.linking.drafting.building.figures import (
    key_towards,
    missing_keys,
    place_conventions,
)
from thoth_pipeline.linking.drafting.building.flags import flag_agrees
from thoth_pipeline.linking.drafting.building.money import amount_of, quantity_of
from thoth_pipeline.linking.drafting.building.reading import SURE, Choice, Reading
from thoth_pipeline.linking.drafting.parsing.phrases import Test
from thoth_pipeline.linking.drafting.parsing.pieces import Meaning, Name, Number, Piece
from thoth_pipeline.linking.drafting.parsing.request import Bound
from thoth_pipeline.linking.drafting.tables import Column
from thoth_pipeline.linking.drafting.wording import WORDS
from thoth_pipeline.measures.links import only_goes_up
from thoth_pipeline.model.habits import Habit
from thoth_pipeline.sql.checks.habit_filters import kept_rows
from thoth_pipeline.text.habit_words import FALSE, TRUE
from thoth_pipeline.text.units import CENTS, MONEY, UNITS, conversion, unit_in
from thoth_pipeline.text.words import words

NEAR = 4
"""A name this many words before a value may say whose it is: "customers based in Spain"."""


@dataclass(frozen=True)
class Filter:
    sql: str
    piece: Piece
    listed: str | None = None
    """The column, if several of its values are kept."""


def write_tests(reading: Reading, tests: list[Test], names: list[Name]) -> Iterator[Filter]:
    wanted: dict[tuple[str, bool], list[tuple[Name, Meaning]]] = {}
    for test in tests:
        name, negated = test.name, bool(test.negation)
        near = [each for each in names if -2 <= name.first - each.last <= NEAR]
        flags = [each for each in name.meaning("column") if each.column and each.column.is_flag]
        meanings = name.meaning("segment") or [*name.meaning("value"), *flags]
        choice = reading.pick(name, reading.choices(meanings, near))
        if choice is None:
            continue
        column = choice.meaning.column
        is_of_many = not choice.is_single or (
            reading.counts_distinct and not _is_of_one(reading, choice)
        )
        if negated and is_of_many:  # "has one that is not", or "has none that is"?
            reading.doubt(name)
        if is_of_many and column and (reading.sql(choice, column), negated) in wanted:
            reading.unused += filter(None, [test.conjunction])  # "bought tea and coffee": both?
        if column and choice.path and _may_mean_more(reading, name, choice, column):
            reading.doubt(name)
        if column is None:
            yield Filter(f"NOT {choice.meaning.name}" if negated else choice.meaning.name, name)
        elif choice.meaning.kind == "column":
            agrees = flag_agrees(name.text.split(), column.words)
            if agrees is None:
                reading.doubt(name)
            yield Filter(_flag(reading, choice, column, negated != (agrees is False)), name)
        else:
            is_its_name = column in reading.root.labels and column.details.uniqueness_ratio == 1
            if is_its_name and not (choice.path or negated):
                reading.picks_one_row = name
            wanted.setdefault((reading.sql(choice, column), negated), []).append(
                (name, choice.meaning)
            )
    for (sql, negated), said in wanted.items():
        yield _among(reading, sql, said, negated)


def _may_mean_more(reading: Reading, name: Name, choice: Choice, column: Column) -> bool:
    """The "stock" of `stock_movement` is no flag of its product, and Europe has regions below."""
    if choice.meaning.kind == "column":
        return name.text in reading.root.words
    own = (link for link in column.table.parents if link.parent == link.child)
    is_tree = any(WORDS["trees"].intersection(words(key)) for link in own for key, _ in link.pairs)
    return is_tree and column in column.table.labels


def _is_of_one(reading: Reading, choice: Choice) -> bool:
    """A customer's country is the same in all of their orders, where those are counted."""
    return reading.counted_table in {step.end for step in choice.path}


def _among(reading: Reading, sql: str, said: list[tuple[Name, Meaning]], negated: bool) -> Filter:
    values = [value for _, meaning in said for value in meaning.values]
    is_nullable = any(m.column and m.column.details.null_count for _, m in said)
    dialect = reading.tables.dialect.sqlglot_name
    literals = [exp.Literal.string(value).sql(dialect) for value in dict.fromkeys(values)]
    if len(literals) == 1:
        test = f"{sql} {'<>' if negated else '='} {literals[0]}"
    else:
        test = f"{sql} {'NOT IN' if negated else 'IN'} ({', '.join(literals)})"
    test = f"({test} OR {sql} IS NULL)" if negated and is_nullable else test
    return Filter(test, said[0][0], sql if len(said) > 1 and not negated else None)


def _flag(reading: Reading, choice: Choice, column: Column, negated: bool) -> str:
    stored = column.details.sample_values
    kept: list[str | None] = [v for v in stored if v.casefold() in (FALSE if negated else TRUE)]
    words = (
        ("true", "false")
        if column.details.dimension_type == "boolean" and not any(map(str.isdigit, stored))
        else ("1", "0")
    )
    kept = (kept or [words[negated]]) + [None] * bool(negated and column.details.null_count)
    return kept_rows(
        Habit("soft_delete", column.details, "", tuple(kept)),
        reading.sql(choice, column),
        reading.tables.dialect,
    )


def write_bound(reading: Reading, bound: Bound) -> Filter | None:
    name, number = bound.subject, bound.number
    is_key = name.kind == "table" and not number.operator  # "store 1"
    numeric = [
        m
        for m in name.meanings
        if m.kind != "column" or (m.column and m.column.has_trait("number"))
    ]
    choices = reading.choices(place_conventions(reading, name, numeric), bound.context)
    compared = [(each, sql) for each in choices if (sql := _compared(reading, each, is_key))]
    choice = reading.pick(
        name, [each for each, _ in compared if each.meaning.kind == compared[0][0].meaning.kind]
    )
    if choice is None:
        reading.doubt(number)
        return None
    column = choice.meaning.column if choice.meaning.kind == "column" else None
    is_fraction = number.is_percent and column and column.details.is_fraction
    scale = 0.01 if is_fraction else scale_of(reading, number, compared[0][1])
    return Filter(comparison(compared[0][1], number, scale), number)


def _compared(reading: Reading, choice: Choice, is_key: bool) -> str | None:
    meaning, table = choice.meaning, choice.meaning.table
    if meaning.kind == "column" and meaning.column:
        return reading.sql(choice, meaning.column)
    if table is None:
        return None
    if is_key:
        return (
            table.key[0].sql if len(table.key) == 1 and table.key[0].has_trait("number") else None
        )
    found = quantity_of(table) if meaning.kind == "units" else amount_of(table)
    return found.sql if found else None


def scale_of(reading: Reading, number: Number, sql: str) -> float:
    """100 for "50 euros" against `amount_cents`. A unit that cannot be matched is a guess."""
    kept = unit_in(words(sql.rpartition(".")[2]))
    if scale := conversion(number.unit, kept):
        return scale
    if kept == CENTS or number.unit not in (None, MONEY, UNITS["years"]):  # an age is in years
        reading.doubt(number)
    return 1


def comparison(sql: str, number: Number, scale: float = 1) -> str:
    low, high = (f"{(each or 0) * scale:.15g}" for each in (number.value, number.upper))
    if number.operator == "between":
        return f"{sql} BETWEEN {low} AND {high}"
    return f"{sql} {number.operator or '='} {low}"


def write_other(reading: Reading, test: Test, *, is_had: bool) -> Filter | None:
    """A name that is no figure, group or value: "customers without orders", "shipped orders"."""
    name = test.name
    if name in reading.used and not test.negation:
        return None
    choices = reading.choices(place_conventions(reading, name, name.meanings))
    if test.negation:
        return _absent(reading, name, choices)
    for choice in choices:
        if _is_read(reading, choice) and choice.meaning.score >= 0.8 * name.meanings[0].score:
            reading.is_root_named |= choice.meaning.table is reading.root
            reading.weigh(choice.meaning.score)
            if choice.meaning.score < SURE:
                reading.doubt(name)
            elif choice.meaning.kind == "table" and choice.meaning.table:
                reading.implied[name] = choice.meaning.table.node
            return None
    best = choices[0] if choices else None
    column = best and best.meaning.column
    if best and column and best.is_single and name.is_verb and column.is_date:
        reading.take(name, best)
        return Filter(f"{column.sql} IS NOT NULL", name)
    if best and column and best.is_single and is_had and (column.is_figure or best.meaning.role):
        reading.pick(name, [best])  # "with a discount", "has a manager"
        return Filter(f"{column.sql} {'> 0' if column.is_figure else 'IS NOT NULL'}", name)
    # Every order has a customer, so "from customers" changes nothing.
    if (
        best
        and _always_leads_there(reading, best)
        and best.meaning.kind == "table"
        and not best.meaning.role
        and best.meaning.score >= SURE
    ):
        reading.weigh(best.weight)
    else:
        reading.lose(name)
    return None


def _always_leads_there(reading: Reading, choice: Choice) -> bool:
    """Not every customer has a loan, even if none has two."""
    return only_goes_up(choice.path) and not missing_keys(reading, choice)


def _is_read(reading: Reading, choice: Choice) -> bool:
    meaning = choice.meaning
    if meaning.kind == "column":
        return meaning.column in reading.columns
    if meaning.role:
        return meaning.role in reading.links
    return meaning.table is not None and meaning.table.node in reading.read and meaning.fit > 0.5


def _absent(reading: Reading, name: Name, choices: list[Choice]) -> Filter | None:
    tested = [(each, column) for each in choices if (column := _may_be_null(reading, each))]
    if not tested:
        reading.lose(name)
        return None
    choice, column = tested[0]
    reading.pick(name, [replace(choice, weight=choice.meaning.score)])
    return Filter(f"{column.sql} IS NULL", name)


def _may_be_null(reading: Reading, choice: Choice) -> Column | None:
    if choice.is_single:
        column = choice.meaning.column or key_towards(reading, choice)
        return column if column and column.details.null_count != 0 else None
    last = choice.path[-1]
    if choice.meaning.kind == "column" or last.up or not last.far_columns:
        return None
    return reading.tables.at(last.end).column(last.far_columns[0])
