"""Tables and columns as Markdown of a bounded length, which says what it left out."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from thoth_pipeline.catalog import sentences
from thoth_pipeline.model.details import ColumnDetails, TableDetails
from thoth_pipeline.model.display_names import display_part
from thoth_pipeline.sql.dialects import Dialect
from thoth_pipeline.text.counting import counted
from thoth_pipeline.tools.markdown import bullets, code, escape, paragraphs, table

TABLE_VALUES, TABLE_FIELDS = 10, 20
TABLE_CELL, COLUMN_CELL = 260, 8_000
NOTES_ROOM = 200
SEPARATOR = 3

T = TypeVar("T")


@dataclass(frozen=True)
class Resolved:
    """A table, or one column of it."""

    table: TableDetails
    column: ColumnDetails | None
    offset: int

    @property
    def columns(self) -> Sequence[ColumnDetails]:
        return [self.column] if self.column else self.table.columns[self.offset :]


def entities_markdown(entities: Sequence[Resolved], dialect: Dialect, room: int) -> str:
    sections = share_room(entities, room, lambda each, share: _section(each, dialect, share), len)
    return paragraphs(*sections)


def share_room(
    entities: Sequence[Resolved],
    room: int,
    render: Callable[[Resolved, int], T],
    size: Callable[[T], int],
) -> list[T]:
    """The narrowest go first, so that the room they do not need passes to the wider ones."""
    rendered: dict[int, T] = {}
    for position in sorted(range(len(entities)), key=lambda at: len(entities[at].columns)):
        rendered[position] = render(entities[position], room // (len(entities) - len(rendered)))
        room -= size(rendered[position])
    return [rendered[position] for position in range(len(entities))]


def fitting(items: Iterable[T], room: int, size: Callable[[T], int]) -> list[T]:
    """The first ones, for as long as they fit with a separator after each."""
    kept = []
    for item in items:
        room -= size(item) + SEPARATOR
        if room < 0:
            break
        kept.append(item)
    return kept


def _section(entity: Resolved, dialect: Dialect, room: int) -> str:
    details, column = entity.table, entity.column
    name = details.ref.display(dialect, column.name if column else None)
    size = sentences.size(details)
    heading = f"## {code(name)}\n{f'One column of this {size}' if column else size.capitalize()}."
    facts = list(filter(None, [*sentences.table_facts(details), sentences.age_of_figures(details)]))
    limit = room // 4 // max(len(facts), 1)
    parts = [heading, bullets(escape(fact, max(limit, 40)) for fact in facts)]
    parts.append(_joins(entity, dialect, room // 4))
    return paragraphs(*parts, _columns(entity, dialect, room - sum(map(len, parts))))


def _joins(entity: Resolved, dialect: Dialect, room: int) -> str:
    joins = sentences.joins_of(entity.table, entity.column)
    lines = fitting((escape(sentences.join_line(join, dialect)) for join in joins), room, len)
    if len(lines) < len(joins):
        left_out = counted(len(joins) - len(lines), "join")
        lines.append(f"{left_out} left out: a column as the target shows its own.")
    return f"Joins, child first:\n{bullets(lines)}" if lines else ""


def _columns(entity: Resolved, dialect: Dialect, room: int) -> str:
    columns = entity.columns
    if entity.column:
        cell = min(COLUMN_CELL, max(room // 2, 80))
        cells = sentences.column_cells(
            entity.column, dialect, cell // 2 // sentences.ROOM_PER_VALUE
        )
        fields = fitting((_row(field, dialect) for field in entity.column.fields), room // 2, len)
        left_out = len(entity.column.fields) - len(fields)
        return paragraphs(
            "\n".join([table(sentences.COLUMN_HEADERS, [cells], cell), *fields]),
            f"{counted(left_out, 'field')} left out." if left_out else None,
        )
    header = table(sentences.COLUMN_HEADERS, [])
    room -= len(header)
    rows = fitting((_row(column, dialect) for column in columns), room, len)
    skipped = f"Columns from position {entity.offset:,} on:" if entity.offset else None
    if len(rows) == len(columns):
        return paragraphs(skipped, "\n".join([header, *rows]) if rows else "No columns.")
    rows = fitting(rows, (room - NOTES_ROOM) // 2, len)
    room += len(header) * (not rows) - NOTES_ROOM - sum(map(len, rows))
    rest = columns[len(rows) :]
    names = fitting((escape(display_part(column.name, dialect)) for column in rest), room, len)
    unnamed = f", and {len(rest) - len(names):,} more" if len(names) < len(rest) else ""
    return paragraphs(
        skipped,
        "\n".join([header, *rows]) if rows else None,
        f"By name only: {', '.join(names)}{unnamed}." if names else None,
        f"Details of {counted(len(rest), 'column')} left out: ask for a column, or for "
        f"this table alone with `columnOffset` {entity.offset + len(rows)}.",
    )


def _row(column: ColumnDetails, dialect: Dialect) -> str:
    """With a line for each of its first fields."""
    shown = (column, *column.fields[:TABLE_FIELDS])
    lines = (sentences.column_cells(each, dialect, TABLE_VALUES) for each in shown)
    return "\n".join(f"| {' | '.join(escape(c, TABLE_CELL) for c in cells)} |" for cells in lines)
