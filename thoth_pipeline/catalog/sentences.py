"""What the catalog knows, as plain sentences and cells, for the tools and the commands alike."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime

from thoth_pipeline.catalog.catalog import Catalog
from thoth_pipeline.knowledge_store.entry import byline
from thoth_pipeline.model.details import SEVERAL, ColumnDetails, TableDetails
from thoth_pipeline.model.display_names import display_part
from thoth_pipeline.model.fields import last_key
from thoth_pipeline.model.habits import habits_of
from thoth_pipeline.model.joins import Join
from thoth_pipeline.model.kept_as_text import kept_as_text
from thoth_pipeline.sql.dialects import Dialect
from thoth_pipeline.text.counting import counted
from thoth_pipeline.text.stemming import stems
from thoth_pipeline.text.words import words

COLUMN_HEADERS = ("Column", "Type", "Statistics", "Values", "Description")
MAX_VALUE_SHOWN = 80
NAMES_SHOWN = 8
MOST_CODES = 50
"""With more values, numbers and dates are amounts, of which the range says most."""
ROOM_PER_VALUE = 12
"""Characters: of long values, fewer are listed."""
_BARE = re.compile(r"[-+\d.e]+|true|false", re.IGNORECASE)
AGES = (("day", 86_400), ("hour", 3_600), ("minute", 60))


def age(moment: datetime) -> str:
    seconds = (datetime.now(UTC) - moment.replace(tzinfo=moment.tzinfo or UTC)).total_seconds()
    ages = (f"{counted(int(seconds // size), unit)} ago" for unit, size in AGES if seconds >= size)
    return next(ages, "just now")


def freshness(catalog: Catalog) -> str:
    scanned = f"Scanned {age(catalog.scanned_at)} ({catalog.sync_id})."
    if catalog.profiled_at is None:
        return f"{scanned} Structure only: `tht scan` adds statistics and joins."
    if catalog.profiled_at != catalog.scanned_at:
        scanned += f" Statistics are from an earlier scan, {age(catalog.profiled_at)}."
    if oldest := catalog.indexes["scanned"].metadata["oldest_read_at"]:
        earliest = age(datetime.fromisoformat(oldest))
        scanned += f" Unchanged tables kept their figures; the oldest were read {earliest}."
    return scanned


def age_of_figures(table: TableDetails) -> str:
    """Empty if the last scan read the table."""
    if not table.read_at:
        return ""
    return f"Its rows were read {age(table.read_at)}, and the last scan found them unchanged."


def size(table: TableDetails, column_count: int | None = None) -> str:
    """`table, 5 rows (exact), 4 columns`"""
    parts = [table.kind.replace("_", " "), counted(column_count or len(table.columns), "column")]
    if table.row_count is not None and table.row_count_exactness == "sampled":
        parts.insert(1, f"at least {counted(table.row_count, 'row')}")
    elif table.row_count is not None:
        parts.insert(1, f"{counted(table.row_count, 'row')} ({table.row_count_exactness})")
    if table.family:
        parts.append(f"{'all' if table.kind == SEVERAL else 'one'} of {table.family.in_words()}")
    if table.hides_rows:
        parts.append("under row-level security")
    return ", ".join(parts)


def description(described: TableDetails | ColumnDetails) -> str:
    return attributed(described.description or "", described.description_origin)


def attributed(text: str, origin: str | None) -> str:
    """The label comes first, where shortening the text cannot remove it."""
    return f"{byline(origin)} {text}".strip() if text else ""


def table_facts(table: TableDetails) -> Iterator[str]:
    if table.error:
        so = ", so this may be out of date" if table.columns else ""
        yield f"The last scan could not read it{so}: {table.error}"
    if table.standing:
        yield table.standing.in_words()
    if table.use_instead:
        yield f"It is not the layer meant for use. Prefer {_some(table.use_instead)}."
    yield from (each.in_words() for each in habits_of(table) if each.status != "dismissed")
    as_text = {column.name: kept_as_text(table, column) for column in table.columns}
    for kind in ("numbers", "dates"):
        if names := [name for name, held in as_text.items() if held == kind]:
            yield f"{kind.capitalize()} stored as text: {_some(names)}"
    if table.description:
        yield description(table)
    if table.comment and table.comment.strip() != (table.description or "").strip():
        yield f"Database comment: {table.comment}"
    if table.keys:
        yield "Keys: " + "; ".join(_key(table, key) for key in table.keys)
    if table.made_from:
        yield f"Made from: {_some(table.made_from)}"
    if table.feeds:
        yield f"Feeds: {_some(table.feeds)}"


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - NAMES_SHOWN:,} more" if len(names) > NAMES_SHOWN else ""
    return ", ".join(names[:NAMES_SHOWN]) + more


def _key(table: TableDetails, key: tuple[str, ...]) -> str:
    if set(key) == set(table.primary_key):
        kind = "primary"
    else:
        kind = "unique" if key in table.unique_keys else "not declared"
    return f"{', '.join(key)} ({kind})"


def join_condition(join: Join, dialect: Dialect) -> str:
    return " AND ".join(
        f"{join.child.display(dialect, child)} = {join.parent.display(dialect, parent)}"
        for child, parent in zip(join.child_columns, join.parent_columns, strict=True)
    )


def join_line(join: Join, dialect: Dialect) -> str:
    notes = [join.cardinality.replace("_", " "), join.origin]
    if join.origin == "inferred":
        notes.append(f"confidence {join.confidence:.2f}")
    if join.orphan_rate:
        notes.append(f"{percent(join.orphan_rate)} without a parent")
    return f"{join_condition(join, dialect)} ({', '.join(notes)})"


def joins_of(table: TableDetails, column: ColumnDetails | None = None) -> list[Join]:
    """Those that lead out of the table first. With a column, only those that use it."""

    def uses_column(join: Join) -> bool:
        ends = (join.child, join.child_columns), (join.parent, join.parent_columns)
        return column is None or any(t == table.ref and column.name in names for t, names in ends)

    return sorted(filter(uses_column, table.joins), key=lambda join: join.child != table.ref)


def column_cells(column: ColumnDetails, dialect: Dialect, value_limit: int) -> tuple[str, ...]:
    """One for each of COLUMN_HEADERS."""
    return (
        shown_name(column, dialect),
        declared_type(column),
        _statistics(column),
        values(column, value_limit),
        description(column),
    )


def shown_name(column: ColumnDetails, dialect: Dialect) -> str:
    """A field's name is a path, whose dots need no quotes."""
    return column.name if how_to_read(column) else display_part(column.name, dialect)


def declared_type(column: ColumnDetails) -> str:
    constraint = " primary key" if column.primary_key else "" if column.nullable else " not null"
    kind = column.normalized_type.upper() if column.declared_fields else column.native_type
    return ", ".join(filter(None, ((kind + constraint).strip(), how_to_read(column))))


def how_to_read(field: ColumnDetails) -> str:
    """Empty for a column."""
    many = "many in a row" if field.expression else "in an array: unnest it in FROM"
    parts = (field.expression and f"read as {field.expression}", field.repeated and many)
    return ", ".join(part for part in parts if part)


def with_fields(columns: Iterable[ColumnDetails]) -> list[ColumnDetails]:
    return [each for column in columns for each in (column, *column.fields)]


def matching_fields(column: ColumnDetails, query: str) -> str:
    """Those for which a search found their column."""
    asked = _stems_of(query)
    return "; ".join(
        " ".join(filter(None, (f"field {field.name}", how_to_read(field), description(field))))
        for field in column.fields
        if asked & _stems_of(" ".join((last_key(field), description(field), *field.sample_values)))
    )


def _stems_of(text: str) -> set[str]:
    return {stem for word in words(text) for stem in stems(word)}


def _statistics(column: ColumnDetails) -> str:
    counts = []
    if column.distinct_count is not None:
        counts.append(f"{column.distinct_count:,} distinct")
    if column.null_rate:
        counts.append(f"{percent(column.null_rate)} null")
    return f"{', '.join(counts)} ({column.counts_exactness})" if counts else ""


def percent(share: float) -> str:
    """Never rounded to none or to all."""
    if 0 < share < 0.01:
        return "under 1%"
    return "over 99%" if 0.99 < share < 1 else f"{share:.0%}"


def values(column: ColumnDetails, limit: int) -> str:
    """Says whether the list is whole: a value that is missing from a sample may still exist."""
    if column.personal:
        return f"hidden: personal ({column.personal})"
    seen = column.sample_values
    few = (column.distinct_count or 0) <= min(len(seen), MOST_CODES)
    has_range = column.minimum is not None and column.maximum is not None
    if has_range and column.dimension_type in ("number", "time") and not (few and seen):
        return f"{column.minimum} to {column.maximum} ({column.values_exactness})"
    if not seen:
        if column.fields:
            return counted(len(column.fields), "field")
        return "free text" if column.free_text else ""
    listed, room = [], limit * ROOM_PER_VALUE
    for value in seen[:limit]:
        listed.append(_literal(column, value))
        if (room := room - len(listed[-1])) <= 0:
            break
    more = f" and {len(seen) - len(listed):,} more" if len(seen) > len(listed) else ""
    return f"{'all' if column.values_complete else 'seen'}: {', '.join(listed)}{more}"


def matching_values(column: ColumnDetails, query: str, limit: int) -> str:
    """`values`, with those first that share a word with the query."""
    asked = _stems_of(query)
    ordered = sorted(column.sample_values, key=lambda value: -len(asked & _stems_of(value)))
    return values(column.model_copy(update={"sample_values": tuple(ordered)}), limit)


def _literal(column: ColumnDetails, value: str) -> str:
    shown = value if len(value) <= MAX_VALUE_SHOWN else f"{value[:MAX_VALUE_SHOWN]}…"
    # SQLite lets a number column hold text.
    if column.dimension_type in ("number", "boolean") and _BARE.fullmatch(value):
        return shown
    return "'" + shown.replace("'", "''") + "'"
