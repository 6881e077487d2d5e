"""A table's habits: ways of keeping rows that a query has to know about.

They are read from the names and the profile, so they need no further query and no rescan.
"""

import re
from collections.abc import Iterator, Set
from dataclasses import dataclass, replace
from functools import lru_cache

from thoth_pipeline.model.details import ColumnDetails, TableDetails, parent_joins, per_table
from thoth_pipeline.model.habit_verdicts import HabitVerdict, Kind
from thoth_pipeline.text import habit_words as known
from thoth_pipeline.text.question_cues import share_a_word
from thoth_pipeline.text.stemming import forms
from thoth_pipeline.text.word_lists import CODES, CONNECTORS, IDENTIFIERS, NUMBERS
from thoth_pipeline.text.words import fold, words

ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
NO_DAY = re.compile(
    r"(?:0001|1753|1800|1899|1900|1970)-(?:01-01|12-3[01])|(?:2099|2999|9999)-12-31"
    r"|0000-00-00"
)
"""Days that systems store for none."""
_NEVER = re.compile(r"(?:2[1-9]\d\d|2099|[3-9]\d{3})-\d\d-\d\d[ T\d:.+]*")
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:e[+-]?\d+)?")
_UNIX_TIME = re.compile(r"1\d{9}(?:\d{3})*(?:\.\d+)?")
_ID_MARKS = IDENTIFIERS | CODES | {"sku"}
_ID_WORDS = IDENTIFIERS | CODES | NUMBERS
_FILLERS = known.FLAG | known.MOMENT | CONNECTORS | {"row", "record", "fivetran", "cdc", "ab"}


@dataclass(frozen=True)
class Habit:
    kind: Kind
    column: ColumnDetails
    """The one that shows it, and that a query has to filter or group by."""
    sentence: str
    kept: tuple[str | None, ...] = ()
    """The column's values in the rows that count. None stands for null."""
    dropped: str | None = None
    """Or else its one value in the rows that do not."""
    entity: tuple[str, ...] = ()
    """The columns that name what has several versions or copies."""
    related: tuple[str, ...] = ()
    """A history's other columns, or the amounts that a sum gets wrong."""
    verdict: HabitVerdict | None = None

    @property
    def status(self) -> str:
        return self.verdict.status if self.verdict else "open"

    def in_words(self) -> str:
        return f"{self.sentence} {self.verdict.in_words()}" if self.verdict else self.sentence

    def as_json(self) -> dict[str, object]:
        found = {"habit": self.kind, "column": self.column.name, "sentence": self.sentence}
        return {**found, **(self.verdict.model_dump() if self.verdict else {"status": self.status})}


def habits_of(table: TableDetails) -> list[Habit]:
    return list(_habits(table))


@per_table
def _habits(table: TableDetails) -> list[Habit]:
    verdicts = {each.habit: each for each in table.habit_verdicts}
    finders = (_flags, history_of, snapshot_of, _units, _reloads)
    found = (habit for each in finders for habit in each(table))
    return [replace(each, verdict=verdicts.get(each.kind)) for each in found]


@lru_cache(maxsize=1 << 14)
def name_words(name: str) -> frozenset[str]:
    return frozenset(words(name))


def is_identifier(table: TableDetails, column: ColumnDetails) -> bool:
    is_named = not name_words(column.name).isdisjoint(_ID_MARKS)
    return column.primary_key or is_named or column.name in parent_joins(table)


def is_dated(column: ColumnDetails) -> bool:
    """By its type, or as text such as `2024-03-01`."""
    ends = (column.minimum, column.maximum)
    return column.dimension_type == "time" or all(ISO_DAY.match(each or "") for each in ends)


def is_numeric(column: ColumnDetails) -> bool:
    """By its type, or by its values where it has none, as a computed column in SQLite."""
    ends = (_NUMBER.fullmatch(each or "") for each in (column.minimum, column.maximum))
    return column.dimension_type == "number" or (not column.native_type and all(ends))


def _is_only(column: ColumnDetails, listed: Set[str], table: TableDetails) -> bool:
    """`is_deleted` and `order_deleted_at` are `deleted`; `deleted_by` is not."""
    own = name_words(column.name)
    if own.isdisjoint(listed):
        return False
    of_table = {form for word in name_words(table.name) for form in forms(word)}
    return own <= listed | _FILLERS | of_table | {"account", "user"}


def _flag_values(column: ColumnDetails, meaning: Set[str]) -> tuple[str, ...]:
    """The spellings of yes or of no, if the column holds nothing but the two."""
    values = {each: fold(each.strip()) for each in column.sample_values}
    if not set(values.values()) <= known.TRUE | known.FALSE | {""}:
        return ()
    return tuple(each for each, word in values.items() if word in meaning)


def _flags(table: TableDetails) -> Iterator[Habit]:
    kinds: list[tuple[Kind, Set[str], str]] = [
        ("soft_delete", known.DELETED, "Deleted rows stay in the table"),
        ("test_rows", known.TEST, "Test rows stand among the real ones"),
    ]
    for kind, listed, fact in kinds:
        for column in table.columns:
            sentence = f"{fact}, marked by {column.name}."
            nulls = (None,) if column.null_count else ()
            if _is_only(column, listed, table):
                if _flag_values(column, known.TRUE):
                    kept = (*_flag_values(column, known.FALSE | {""}), *nulls)
                else:
                    kept = _without_a_time(column) if kind == "soft_delete" else ()
                if kept:
                    yield Habit(kind, column, sentence, kept)
                    break
            elif kind == "soft_delete" and not name_words(column.name).isdisjoint(known.STATUS):
                marks = [each for each in column.sample_values if fold(each) in known.GONE]
                if len(marks) == 1 and len(column.sample_values) > 1:
                    yield Habit(kind, column, sentence, dropped=marks[0])
                    break


def _without_a_time(column: ColumnDetails) -> tuple[str | None, ...]:
    """What a `deleted_at` holds in the rows that live: null, a zero date, or 0 in Unix time."""
    if not (_varies(column) and (is_dated(column) or _UNIX_TIME.fullmatch(column.maximum or ""))):
        return ()
    ends = filter(None, (column.minimum, column.maximum))
    never = (each for each in ends if each == "0" or NO_DAY.match(each))
    return (*never, *([None] if column.null_count else []))


def _varies(column: ColumnDetails) -> bool:
    return (column.distinct_count or 0) + bool(column.null_count) > 1


def history_of(table: TableDetails) -> Iterator[Habit]:
    """At most one: each thing has a row for every version of it."""
    is_named = not name_words(table.name).isdisjoint(known.HISTORY)
    dates = [each for each in table.columns if is_dated(each)]
    ends = [each for each in dates if name_words(each.name) & known.END]
    starts = [
        each
        for each in dates
        if name_words(each.name) & known.START
        or (name_words(each.name) & known.IN_FORCE and each not in ends)
    ]
    period = [each for each in dates if each in starts or each in ends]
    flags = known.CURRENT | known.ACTIVE if is_named or (starts and ends) else known.CURRENT
    candidates: list[tuple[ColumnDetails, tuple[str | None, ...]]] = [
        (each, _flag_values(each, known.TRUE))
        for each in table.columns
        if _is_only(each, flags | {"version"}, table) and (each.distinct_count or 0) > 1
    ]
    for each in ends if starts else ():
        never = [each.maximum] if _NEVER.fullmatch(each.maximum or "") else []
        candidates.append((each, (*never, *([None] if each.null_count else []))))
    related = tuple(each.name for each in (*period, *(column for column, _ in candidates)))
    for column, kept in candidates:
        entity = _versioned(table, _rows_with(column, kept), starts) if kept else ()
        is_plain = not name_words(column.name).isdisjoint(known.CURRENT | known.VALIDITY)
        if entity or (kept and (is_named or is_plain) and _repeats_an_id(table)):
            each_one = f"Each {' and '.join(entity)}" if entity else "Each thing"
            sentence = f"{each_one} has a row for every version; {column.name} marks the current."
            yield Habit("history", column, sentence, kept, entity=entity, related=related)
            return
    valid = [each for each in dates if not ends and name_words(each.name) & known.VALIDITY]
    for column in (*valid, *filter(_numbers_versions, table.columns)):
        if entity := _versioned(table, None, [column]):
            sentence = f"Each {' and '.join(entity)} has a row for every {column.name}."
            yield Habit("history", column, sentence, entity=entity)
            return


def _numbers_versions(column: ColumnDetails) -> bool:
    own = name_words(column.name)
    is_named = bool(own & known.REVISION) and own <= known.REVISION | NUMBERS
    return is_named and "int" in column.normalized_type and column.minimum in ("0", "1")


def _rows_with(column: ColumnDetails, values: tuple[str | None, ...]) -> int | None:
    if column.counts_exactness != "exact":
        return None
    counted = sum(each.count for each in column.top_values if each.value in values)
    return counted + ((column.null_count or 0) if None in values else 0)


def _repeats(column: ColumnDetails) -> bool:
    return (column.distinct_count or 0) + (column.null_count or 0) < (column.row_count or 0)


def _repeats_an_id(table: TableDetails) -> bool:
    return any(is_identifier(table, each) and _repeats(each) for each in table.columns)


def _versioned(
    table: TableDetails, current: int | None, starts: list[ColumnDetails]
) -> tuple[str, ...]:
    """The id that has one current row each, or else the key without the date."""
    ids = [each for each in table.columns if is_identifier(table, each) and _repeats(each)]
    if fitting := [each.name for each in ids if current and each.distinct_count == current]:
        return (fitting[0],)
    for key in (*table.unique_keys, *table.keys):
        rest = [each for each in ids if each.name in key and each not in starts]
        if rest and len(rest) + 1 == len(key) and any(each.name in key for each in starts):
            is_doubled = len(rest) == 1 and (current or 0) > (rest[0].distinct_count or 0)
            return () if is_doubled else tuple(each.name for each in rest)
    return ()


def _amounts(table: TableDetails) -> list[ColumnDetails]:
    return [each for each in table.columns if is_numeric(each) and not is_identifier(table, each)]


def snapshot_of(table: TableDetails, *, is_asked: bool = False) -> Iterator[Habit]:
    """The same things are listed again on each date, with how much there was then.

    With `is_asked`, a question has said that the figures are levels, so no name needs to.
    """
    of_table = name_words(table.name)
    for column in table.columns:
        own, rows, days = name_words(column.name), column.row_count, column.distinct_count
        is_period = own & known.PERIODS and ("of" not in own or "as" in own)  # not `day_of_week`
        if not (rows and days and days > 1 and (is_dated(column) or is_period)):
            continue
        if (column.null_count or 0) > rows / 10:
            continue
        is_dated_so = bool(own & known.SNAPSHOT) or {"as", "of"} <= own
        is_named = is_dated_so or bool(of_table & known.SNAPSHOT)
        is_keyed = any(column.name in key for key in (*table.unique_keys, *table.keys))
        fullest = column.top_values[0].count if column.top_values else rows
        is_regular = fullest <= 1.5 * rows / days and column.values_exactness == "exact"
        is_repeated = (is_regular and rows >= 2 * days) or (is_keyed and rows >= 5 * days)
        if not (is_dated_so or is_repeated):
            continue
        is_of_levels = of_table & known.LEVELS or (is_asked and is_keyed and is_regular)
        all_are = is_named or bool(is_of_levels and not of_table & known.FLOWS)
        levels = [
            each.name
            for each in _amounts(table)
            if each is not column
            and (all_are or name_words(each.name) & known.LEVELS)
            and not name_words(each.name) & known.FLOWS
        ]
        if levels or is_named:
            sentence = f"It is a snapshot: the same things are listed for each {column.name}."
            yield Habit("snapshot", column, sentence, related=tuple(levels))
            return


def _units(table: TableDetails) -> Iterator[Habit]:
    for column in table.columns:
        if not 1 < (column.distinct_count or 0) <= 200 or not _repeats(column):
            continue
        own, values = name_words(column.name), set(map(fold, column.sample_values))
        is_label = column.dimension_type == "string" or is_identifier(table, column)
        if is_label and (own & known.CURRENCY or (values and values <= known.CURRENCY_CODES)):
            amounts = _in_its_currency(table)
            sentence = f"Amounts are in {column.distinct_count} currencies, by {column.name}."
            yield Habit("currency", column, sentence, related=amounts)
        elif is_label and own & known.UNIT and own <= known.UNIT | known.QUANTITY | _UNIT_FILLERS:
            amounts = tuple(c.name for c in _amounts(table) if name_words(c.name) & known.QUANTITY)
            sentence = f"Quantities are in {column.distinct_count} units, by {column.name}."
            if amounts:
                yield Habit("unit", column, sentence, related=amounts)


_UNIT_FILLERS = CONNECTORS | CODES | {"measure", "misura", "medida", "mesure"}


def _in_its_currency(table: TableDetails) -> tuple[str, ...]:
    """A currency is that of something. If no name says of what, it is of the decimal numbers."""
    others = known.CURRENCY_CODES | known.CONVERTED | known.RATES | known.QUANTITY
    return tuple(each.name for each in _amounts(table) if is_local_money(each)) or tuple(
        each.name
        for each in _amounts(table)
        if "int" not in each.normalized_type and name_words(each.name).isdisjoint(others)
    )


def is_local_money(column: ColumnDetails) -> bool:
    """`amount`, but not `amount_usd`."""
    own = name_words(column.name)
    return bool(own & known.MONEY) and not own & (known.CURRENCY_CODES | known.CONVERTED)


def _reloads(table: TableDetails) -> Iterator[Habit]:
    """The table's own id comes first and is nearly unique, as after a batch was loaded twice."""
    # `order_id` is not the own id of `order_lines`, but `event_id` is that of `raw_web_events`.
    nouns = [each for each in words(table.name) if each not in known.LAYERS and not each.isdigit()]
    own_name = forms(nouns[-1]) if nouns else frozenset()
    for column in table.columns[:2]:
        own = name_words(column.name)
        is_its = own <= _ID_WORDS or any(forms(each) & own_name for each in own)
        refers = any(
            each.origin != "inferred" or share_a_word(own, words(each.parent.name))
            for each in parent_joins(table).get(column.name, ())
        )
        is_own = own & _ID_WORDS and is_its and not refers
        twice = column.top_values and column.top_values[0].count > 1
        is_part = any(column.name in key for key in table.unique_keys)
        if is_own and twice and not is_part and (column.uniqueness_ratio or 0) > 0.6:
            if not any(history_of(table)):
                sentence = f"Some rows may be there more than once: {column.name} repeats."
                yield Habit("reloaded", column, sentence, entity=(column.name,))
            return
