"""The names in a connection's latest scan, for readers that run before there is a catalog."""

from functools import cached_property, lru_cache
from pathlib import Path

from thoth_pipeline.model.name_resolution import Tables, name_key
from thoth_pipeline.model.record import Record
from thoth_pipeline.model.structure import Table
from thoth_pipeline.project.folder import Project
from thoth_pipeline.scan_store.store import Scan, list_scans


class _ColumnName(Record):
    name: str


class _TableNames(Record):
    """A table's file, read for its names alone."""

    catalog: str | None = None
    db: str | None = None
    name: str
    columns: tuple[_ColumnName, ...] = ()


class ScannedNames:
    """The names in a scan, whatever thoth.yaml now leaves out. They are read when first used."""

    def __init__(self, scan: Scan | None) -> None:
        self._scan = scan

    @property
    def tables(self) -> Tables:
        """The scan's tables, without their columns."""
        return self._names[0]

    def has_column(self, name: str) -> bool:
        return name_key(name) in self._names[1]

    @cached_property
    def _names(self) -> tuple[Tables, set[str]]:
        tables, columns = [], set[str]()
        for each in self._scan.read_tables(_TableNames) if self._scan else ():
            tables.append(Table(catalog=each.catalog, db=each.db, name=each.name))
            columns.update(name_key(column.name) for column in each.columns)
        return Tables(tables), columns


def scanned_names(project: Project, connection_name: str) -> ScannedNames:
    """The names in the latest scan. It is the same object until there is a newer one."""
    scans = list_scans(project, connection_name)
    return _scanned_names(scans[-1].folder if scans else None)


@lru_cache(maxsize=32)
def _scanned_names(folder: Path | None) -> ScannedNames:
    return ScannedNames(Scan(folder) if folder else None)
