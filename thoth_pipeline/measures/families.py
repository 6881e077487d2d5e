"""A family as one source: `events_*` is the rows of all its members."""

from collections import Counter
from collections.abc import Sequence

from thoth_pipeline.catalog.catalog import Catalog
from thoth_pipeline.catalog.families import members_of
from thoth_pipeline.catalog.indexed_tables import IndexedTables
from thoth_pipeline.model.details import SEVERAL, TableDetails
from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.model.families import Family
from thoth_pipeline.model.habits import Habit, habits_of
from thoth_pipeline.model.name_resolution import find_column
from thoth_pipeline.sql.dialects import Dialect

MOST_IN_A_UNION = 100
"""SQLite refuses more than 500, and a long chain is slow to check."""


def is_stacked(table: TableDetails, dialect: Dialect) -> bool:
    """BigQuery reads `events_*` by itself. Elsewhere each member must be named."""
    return table.kind == SEVERAL and not (dialect.wildcards and table.name.endswith("*"))


def stacked(family: TableRef, columns: Sequence[str], catalog: Catalog) -> tuple[str, list[str]]:
    """The SQL of all its rows, and what a reader of the figures should know about them."""
    dialect, tables = catalog.dialect, IndexedTables(catalog.indexes["scanned"])
    branches, lacking = [], Counter[str]()
    for member in map(tables.structure, members_of(tables, family.parts(dialect))):
        own = {name: find_column(member.columns, name) for name in columns}
        absent = [name for name, column in own.items() if not column]
        lacking.update(absent)
        items = (
            f"{dialect.quote(column.name) if column else 'NULL'} AS {dialect.quote(name)}"
            for name, column in own.items()
        )
        sql = f"  SELECT {', '.join(items) or '1 AS one'} FROM {member.ref.sql(dialect)}"
        branches.append((len(absent), sql))
    notes = [
        f"{family.name} is the {len(branches):,} tables that the last scan found.",
        *(f"{name} is null in the {count:,} that lack it." for name, count in lacking.items()),
    ]
    # The fullest come first, since PostgreSQL takes two leading NULLs for text.
    listed = ", ".join(map(dialect.quote, columns)) or "one"
    return _union([sql for _, sql in sorted(branches)], listed), notes


def _union(selects: Sequence[str], columns: str) -> str:
    if len(selects) <= MOST_IN_A_UNION:
        return "\n  UNION ALL\n".join(selects)
    count = -(-len(selects) // MOST_IN_A_UNION)
    # Each part starts with a full one.
    parts = (_union(selects[at::count], columns) for at in range(count))
    return _union([f"  SELECT {columns} FROM (\n{part}\n  ) AS part" for part in parts], columns)


def habits_with_family(table: TableDetails, catalog: Catalog) -> list[Habit]:
    """Few members are profiled, so the others and the whole have the habits of the head."""
    if not table.family or table.family.head == table.ref:
        return habits_of(table)
    lent = habits_of(standing_for_all(catalog.details(table.family.head)))
    habits = {h.kind: h for h in lent if table.find_column(h.column.name)}
    return list((habits | {h.kind: h for h in habits_of(table) if h.verdict}).values())


def standing_for_all(head: TableDetails) -> TableDetails:
    """Other members may lack a flag or leave it null, and `NOT deleted` would lose their rows."""
    columns = (
        each.model_copy(update={"null_count": each.null_count or 1})
        if each.values_complete and each.dimension_type != "time"
        else each
        for each in head.columns
    )
    return head.model_copy(update={"columns": tuple(columns)})


def is_cut_by_time(family: Family, catalog: Catalog) -> bool:
    """Whether its members hold different rows, and are not copies of one table on different days.

    In the first member and the head, all dates and all serial numbers must lie apart.
    """
    head = catalog.details(family.head)
    name = family.ref.name.replace("*", family.first)
    first = catalog.details(TableRef(head.catalog, head.db, name))
    dates, serials = [], []
    for column in head.columns:
        earlier = first.find_column(column.name)
        end, start = earlier.maximum if earlier else None, column.minimum
        if end and start and column.dimension_type == "time":
            dates.append(end < start)
        elif end and start and (column.name,) in head.keys and (end + start).isdecimal():
            serials.append(int(end) < int(start))
    is_snapshot = any(habit.kind == "snapshot" for habit in habits_of(head))
    return bool(dates) and all(dates + serials) and not is_snapshot
