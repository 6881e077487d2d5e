"""What changed between two scans, and whether it can break a query."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from pydantic import Field

from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.model.record import Record
from thoth_pipeline.model.structure import Column, Table, is_redefined
from thoth_pipeline.project.folder import Project
from thoth_pipeline.scan_store.store import DamagedScan, Scan, list_scans
from thoth_pipeline.sql.dialects import Dialect

BREAKING = {"table_dropped", "column_dropped", "column_retyped", "key_dropped", "view_redefined"}
OF_DATA = {
    *("table_emptied", "volume_dropped", "volume_jumped", "data_stale", "nulls_jumped"),
    *("key_broken", "category_added", "category_removed"),
}


class Change(Record):
    kind: str
    subject: str
    """A display name."""
    detail: str = ""
    breaking: bool
    table: TableRef = Field(exclude=True)
    column: str | None = Field(None, exclude=True)

    @property
    def is_of_data(self) -> bool:
        """The rows look wrong, as against a change of structure."""
        return self.kind in OF_DATA

    def __str__(self) -> str:
        detail = f" ({self.detail})" if self.detail else ""
        return f"{self.kind.replace('_', ' ')}: {self.subject}{detail}"


def changes_in(project: Project, scan: Scan) -> list[Change]:
    """Since the last scan before it that can be read. A first scan changed nothing."""
    for older in reversed(list_scans(project, scan.connection)):
        if older.sync_id < scan.sync_id:
            with suppress(DamagedScan):
                return compare(*unlike_tables(older, scan), scan.dialect)
    return []


def unlike_tables(before: Scan, after: Scan) -> tuple[list[Table], list[Table]]:
    """Of each scan, the tables whose file is not in the other one, byte for byte."""
    old, new = ({path.name: path for path in scan.table_paths()} for scan in (before, after))
    for name in old.keys() & new.keys():
        if old[name].samefile(new[name]) or old[name].read_bytes() == new[name].read_bytes():
            del old[name], new[name]
    return before.tables_at(old.values()), after.tables_at(new.values())


def compare(before: Sequence[Table], after: Sequence[Table], dialect: Dialect) -> list[Change]:
    old, new = ({table.ref: table for table in tables} for tables in (before, after))
    changes = [_change("table_dropped", ref, dialect) for ref in old if ref not in new]
    for ref, table in new.items():
        if ref not in old:
            changes.append(_change("table_added", ref, dialect))
        elif table != old[ref]:
            changes += _compare_table(old[ref], table, dialect)
    return sorted(changes, key=lambda change: not change.breaking)


def _change(
    kind: str, table: TableRef, dialect: Dialect, detail: str = "", column: str | None = None
) -> Change:
    subject, breaking = table.display(dialect, column), kind in BREAKING
    return Change(
        kind=kind, subject=subject, detail=detail, breaking=breaking, table=table, column=column
    )


def _compare_table(old: Table, new: Table, dialect: Dialect) -> Iterator[Change]:
    ref = new.ref
    if old.kind != new.kind:
        yield _change("kind_changed", ref, dialect, f"{old.kind} to {new.kind}")
    if is_redefined(old.definition_digest, new.definition_digest):
        yield _change("view_redefined", ref, dialect)
    if old.comment != new.comment:
        yield _change("comment_changed", ref, dialect)
    before, after = ({column.name: column for column in t.columns} for t in (old, new))
    for name in before | after:
        for kind, detail in _compare_column(before.get(name), after.get(name)):
            yield _change(kind, ref, dialect, detail, name)
    for what, describe in (("key", _keys), ("foreign_key", _foreign_keys)):
        had, has = describe(old, dialect), describe(new, dialect)
        yield from (_change(f"{what}_dropped", ref, dialect, each) for each in sorted(had - has))
        yield from (_change(f"{what}_added", ref, dialect, each) for each in sorted(has - had))


def _compare_column(old: Column | None, new: Column | None) -> Iterator[tuple[str, str]]:
    """The kind and the detail of each change."""
    if old is None or new is None:
        yield "column_added" if new else "column_dropped", ""
        return
    if old.native_type.casefold() != new.native_type.casefold():
        yield "column_retyped", f"{old.native_type} to {new.native_type}"
    if old.nullable != new.nullable:
        yield "nullability_changed", "nullable" if new.nullable else "not null"
    if old.comment != new.comment:
        yield "comment_changed", ""


def _keys(table: Table, _: Dialect) -> set[str]:
    return {", ".join(sorted(key)) for key in (table.primary_key, *table.unique_keys) if key}


def _foreign_keys(table: Table, dialect: Dialect) -> set[str]:
    return {
        f"{key.from_column} to {key.parent.display(dialect, key.to_column)}"
        for key in table.foreign_keys
    }
