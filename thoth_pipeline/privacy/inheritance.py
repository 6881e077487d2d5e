"""What the last scan withheld that a new one could not find again by itself.

A mark may have gone from privacy.yaml, a column or its table may have a new name, and the personal
column that another one points at may be out of sight.
"""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import suppress

from pydantic import Field

from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.model.fields import field_named
from thoth_pipeline.model.joins import Join
from thoth_pipeline.model.profile import MARKED, ColumnStatistics
from thoth_pipeline.model.record import Record
from thoth_pipeline.model.structure import Column, Table
from thoth_pipeline.privacy.marks import PrivacyFile
from thoth_pipeline.privacy.references import REFERENCE, ColumnRef, Copy, joined
from thoth_pipeline.project.documents import read_json
from thoth_pipeline.project.folder import Project
from thoth_pipeline.scan_store.profile_file import ProfileFile
from thoth_pipeline.scan_store.store import DamagedScan, latest_profiled_scan

RENAMED = "renamed"
"""The kind of a column that is personal because it was so under another name."""
LASTING = (MARKED, RENAMED)
"""Only a mark of `not-personal` ends these."""


class _Entry(Record):
    table: TableRef | None = None
    column: str = ""
    native_type: str = ""
    personal: str | None = None
    distinct_count: int | None = None
    max_text_length: int | None = None


class _Profile(Record):
    columns: dict[str, _Entry] = Field(default_factory=dict)


Entries = Mapping[str, _Entry]
"""A table's, by column name and in its order."""
Measured = Mapping[TableRef, Mapping[str, ColumnStatistics]]


def inherited(
    project: Project,
    connection: str,
    listed: PrivacyFile,
    tables: Sequence[Table],
    measured: Measured,
    joins: Sequence[Join],
    lineage: Sequence[Copy],
) -> dict[ColumnRef, str]:
    before = _last_entries(project, connection, listed, tables)
    before_refs = before.keys()
    before = {ref: old for ref, old in before.items() if any(e.personal for e in old.values())}
    pairs = joined(join.model_copy(update={"status": "accepted"}) for join in joins if before)
    judged = {
        child for (table, name), child in (*pairs, *lineage) if name in measured.get(table, ())
    }
    present = {table.ref for table in tables}
    kinds: dict[ColumnRef, str] = {}
    for table in tables if before else ():
        names = {column.name for column in table.columns}
        if old := before.get(table.ref):
            for name in names.intersection(old):
                kind = old[name].personal
                if kind and (
                    kind in LASTING or (kind == REFERENCE and (table.ref, name) not in judged)
                ):
                    kinds[table.ref, name] = kind
            fields = {n for n in old.keys() - names if old[n].personal and field_named(table, n)}
            kinds |= {(table.ref, name): MARKED for name in fields}
            columns = {name: entry for name, entry in old.items() if name not in fields}
            found = _renamed_columns(table, columns, measured.get(table.ref, {}))
        elif table.ref not in before_refs:
            found = _in_renamed_table(table, before, present)
        else:
            continue
        kinds |= {(table.ref, name): RENAMED for name in found}
    return kinds


def _last_entries(
    project: Project, connection: str, listed: PrivacyFile, tables: Sequence[Table]
) -> dict[TableRef, dict[str, _Entry]]:
    entries: dict[TableRef, dict[str, _Entry]] = defaultdict(dict)
    if not (last := latest_profiled_scan(project, connection)):
        return {}
    with suppress(DamagedScan), last.reading():
        # Marked with an editor since that scan, and renamed before this one.
        marks = listed.resolve(last.tables) if listed.unmatched(tables) else {}
        if not marks and (counts := ProfileFile.read_lines(last.counts_path)):
            entries |= {ref: {} for ref in counts}  # of most, only the name matters
            withheld = (counts[ref].values() for ref in counts.with_personal_columns())
            stored = (_Entry.model_validate(vars(c)) for columns in withheld for c in columns)
        else:
            stored = (each for each in read_json(last.counts_path, _Profile).columns.values())
        for entry in stored:
            if entry.table:
                entries[entry.table][entry.column] = entry
        for (table, name), personal in marks.items():
            if personal and (found := entries[table].get(name)):
                entries[table][name] = found.model_copy(update={"personal": MARKED})
    return dict(entries)


def _renamed_columns(
    table: Table, old: Entries, measured: Mapping[str, ColumnStatistics]
) -> Iterator[str]:
    """New columns that stand where a personal one stood, or that have its figures."""
    names = [column.name for column in table.columns]
    personal = [entry for entry in old.values() if entry.personal]
    gone = [entry for entry in personal if entry.column not in names]
    for column in table.columns:
        if column.name in old:
            continue
        figures = measured.get(column.name)
        if any(_has_type(column, entry) for entry in gone) or (
            figures
            and any(_is_copy(figures, e) for e in personal if e.personal in LASTING or e in gone)
        ):
            yield column.name


def _in_renamed_table(
    table: Table, before: Mapping[TableRef, Entries], present: Container[TableRef]
) -> Iterator[str]:
    """A new table is taken for an earlier one if most of its columns have the same names.

    Of a table that is still there, as after `CREATE TABLE ... AS`, only the marks pass on.
    """
    names = {column.name for column in table.columns}
    for ref, old in before.items():
        is_gone = ref not in present
        same_types = len(old) == len(names) and all(map(_has_type, table.columns, old.values()))
        shared = len(names.intersection(old))
        if is_gone and same_types and shared:
            pairs = zip(table.columns, old.values(), strict=True)
            yield from (column.name for column, entry in pairs if entry.personal)
        elif 2 * shared > len(names):
            passing = (e for e in old.values() if e.personal in LASTING or (is_gone and e.personal))
            yield from (entry.column for entry in passing if entry.column in names)
            yield from _renamed_columns(table, old, {}) if is_gone else ()


def _has_type(column: Column, entry: _Entry) -> bool:
    return entry.native_type.casefold() in ("", column.native_type.casefold())


def _is_copy(figures: ColumnStatistics, entry: _Entry) -> bool:
    theirs = entry.distinct_count, entry.max_text_length
    return (
        bool(entry.distinct_count) and (figures.distinct_count, figures.max_text_length) == theirs
    )
