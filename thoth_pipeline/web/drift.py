"""What changed between two scans, quickly enough for a page: most tables are never parsed."""

from pathlib import Path

from thoth_pipeline.catalog.scanned import selected_tables
from thoth_pipeline.model.structure import Table
from thoth_pipeline.project.connection import Connection
from thoth_pipeline.project.documents import read_json
from thoth_pipeline.scan.drift import Change, compare
from thoth_pipeline.scan.store import Scan

COMPARISONS_KEPT = 32

_compared: dict[object, list[Change]] = {}


def changes_between(connection: Connection, before: Scan, after: Scan) -> list[Change]:
    """Kept, since the structure in a scan never changes."""
    settings = connection.settings
    key = before.folder, after.folder, settings.schemas, settings.include, settings.exclude
    if (changes := _compared.get(key)) is None:
        had, has = (selected_tables(connection, tables) for tables in _unlike(before, after))
        changes = _compared[key] = compare(had, has, after.driver)
        for oldest in list(_compared)[:-COMPARISONS_KEPT]:
            _compared.pop(oldest, None)
    return changes


def _unlike(before: Scan, after: Scan) -> list[list[Table]]:
    """Of each scan, the tables whose file is not in the other one, byte for byte."""
    old, new = _files(before), _files(after)
    if len(old) < before.header.table_files or len(new) < after.header.table_files:
        return [before.tables, after.tables]  # which says what is missing
    same = {
        name for name in old.keys() & new.keys() if old[name].read_bytes() == new[name].read_bytes()
    }
    return [
        [read_json(side[name], Table) for name in sorted(side.keys() - same)] for side in (old, new)
    ]


def _files(scan: Scan) -> dict[str, Path]:
    return {path.name: path for path in (scan.folder / "tables").glob("[!.]*.json")}
