"""What names say of a table: what it holds, and which columns and tables belong with it."""

from thoth_pipeline.joins.names import role_words
from thoth_pipeline.joins.names.matching import common_start, is_one_of, match
from thoth_pipeline.joins.names.polymorphism import label_position, type_positions
from thoth_pipeline.joins.samples.sketch import ColumnSketch, TableSketch
from thoth_pipeline.text.words import words


def names_own_table(column: ColumnSketch, table: TableSketch) -> float:
    """1 for `customer_id` in `customers`, less for `order_id` in `order_lines`."""
    matches = (match(column.words.stem, reading) for reading in table.readings)
    return max((m.quality / (1 + len(m.missing) / 3) for m in matches if not m.extra), default=0.0)


def same_name(one: ColumnSketch, other: ColumnSketch) -> bool:
    if one.name.casefold() == other.name.casefold():
        return True
    met = match(one.words.stem, other.words.stem)
    alike = met.quality >= 0.9 and not (met.extra or met.missing)
    return alike and bool(one.words.mark) == bool(other.words.mark)


def is_named_after(child: TableSketch, parent: TableSketch) -> bool:
    """As `order_lines` is after `orders`."""
    own, other = child.readings[0], parent.readings[0]
    if not other or other[-1][:3] not in "".join(own):  # spares most pairs the full comparison
        return False
    met = match(own, other)
    return met.quality >= 0.8 and bool(met.extra) and not met.missing


def type_column(table: TableSketch, column: ColumnSketch) -> ColumnSketch | None:
    """The one that says which table the column refers to, as `owner_type` does for `owner_id`."""
    columns = table.all_columns
    types = type_positions(column.words, [each.words for each in columns])
    return columns[types[0]] if types else None


def table_label(table: TableSketch) -> ColumnSketch | None:
    """In a table of types, the column of their tables' names."""
    texts = [each for each in table.all_columns if each.kind == "text"]
    at = label_position(table.readings[0], [each.words for each in texts])
    return None if at is None else texts[at]


def closeness(child: TableSketch, parent: TableSketch) -> tuple[bool, int]:
    """Whether they share a schema, and how many words of the parent's module."""
    full, *shorter = parent.readings
    shared = common_start(child.readings[0], full)
    modules = (len(full) - len(reading) for reading in shorter)
    return child.schema == parent.schema, max((m for m in modules if m <= shared), default=0)


def is_calendar(table: TableSketch) -> bool:
    """As `dim_date` and `time_by_day` are, but not `sales_by_day`."""
    if not is_one_of(table.readings[-1], role_words.CALENDARS):
        return False
    name = words(table.table.name)
    subjects = (name[:at] for at, word in enumerate(name) if word in ("by", "per"))
    return all(is_one_of(subject, role_words.CALENDARS) for subject in subjects)


def holds_users(table: TableSketch) -> float:
    """1 for `users`; less for `api_user`, or for `accounts` with a column of passwords."""
    if is_one_of(table.readings[0][-1:], role_words.USERS):
        return 1 / len(table.readings[-1])
    names = (word for column in table.all_columns for word in column.words.stem)
    return 0.0 if role_words.PASSWORDS.isdisjoint(names) else 0.3


def holds_people(table: TableSketch) -> float:
    """1 for `users`; less for `app_user`, a key called `employee_id`, or a column of surnames."""
    if any(len(name) == 1 and is_one_of(name, role_words.PEOPLE) for name in table.readings):
        return 1.0
    key = table.keys[0].columns[0].words.stem if table.keys else ()
    if is_one_of(table.readings[0][-1:] + (key if len(key) == 1 else ()), role_words.PEOPLE):
        return 0.7
    names = ("".join(column.words.stem) for column in table.all_columns)
    return 0.0 if role_words.PERSONAL_COLUMNS.isdisjoint(names) else 0.5
