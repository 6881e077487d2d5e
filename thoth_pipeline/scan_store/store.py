"""Scans on disk: raw-sources/<connection>/live-database/<sync>/, in the layout that ktx shares."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from thoth_pipeline.model.joins import Key, Relationships
from thoth_pipeline.model.profile import Profile
from thoth_pipeline.model.record import Record
from thoth_pipeline.model.structure import Column, ScanWarning, Table
from thoth_pipeline.project.documents import NewerFormat, Version1, read_json
from thoth_pipeline.project.errors import NotFound, Refused
from thoth_pipeline.project.files import locked
from thoth_pipeline.project.folder import Project
from thoth_pipeline.project.versions import content_version
from thoth_pipeline.scan_store.profile_file import ProfileFile
from thoth_pipeline.sql.dialects import Dialect, dialect_named

HEADER = "connection.json"
ENRICHMENT = "enrichment"
PROFILE = "relationship-profile.json"
COUNTS = "counts.json"
"""The profile without its values. Git takes this one, and leaves the profile out."""
RELATIONSHIPS = "joins.json"
SYNC_FOLDERS = "[!.]*"

R = TypeVar("R", bound=Record)


class NoScan(NotFound):
    def __init__(self, connection: str) -> None:
        self.connection = connection
        super().__init__(
            f"Connection {connection!r} has no scan yet. Run `tht scan {connection}`, "
            "unless one is under way."
        )


class DamagedScan(Refused):
    """One of its files is missing or cannot be read."""


class Header(Record):
    format_version: Version1 = 1
    connection_id: str
    driver: str
    extracted_at: datetime
    table_files: int = 0
    """How many Thoth wrote, so that a lost file is not taken for a dropped table."""
    unlisted: tuple[str, ...] = ()
    """A warning for each schema that the engine would not list."""


class _Keys(Record):
    keys: tuple[Key, ...] = ()


@dataclass(frozen=True)
class Scan:
    """One stored scan. Each part is read when first used."""

    folder: Path

    @property
    def sync_id(self) -> str:
        return self.folder.name

    @property
    def connection(self) -> str:
        return self.folder.parent.parent.name

    @cached_property
    def header(self) -> Header:
        with self.reading():
            return read_json(self.folder / HEADER, Header)

    @property
    def dialect(self) -> Dialect:
        return dialect_named(self.header.driver)

    @cached_property
    def tables(self) -> list[Table]:
        return self.tables_at(self.table_paths())

    def tables_at(self, paths: Iterable[Path]) -> list[Table]:
        """Equal columns are one object: a warehouse repeats most, and each takes a kilobyte."""
        shared: dict[tuple[object, ...], Column] = {}
        tables = []
        for table in self.read_tables(Table, paths):
            columns = tuple(shared.setdefault(tuple(vars(c).values()), c) for c in table.columns)
            tables.append(table.model_copy(update={"columns": columns}))
        return self.in_order(tables)

    def in_order(self, tables: Iterable[Table]) -> list[Table]:
        dialect = self.dialect
        return sorted(tables, key=lambda table: table.ref.parts(dialect))

    def table_paths(self) -> list[Path]:
        folder, written = self.folder / "tables", self.header.table_files
        with self.reading():
            paths = list(folder.glob("[!.]*.json"))
            if len(paths) < written:
                raise Refused(f"{folder} has only {len(paths):,} of its {written:,} files")
        return paths

    def read_tables(self, model: type[R], paths: Iterable[Path] | None = None) -> Iterator[R]:
        """One at a time, for a reader that keeps less than `tables` would."""
        paths = self.table_paths() if paths is None else paths
        with self.reading():
            yield from (read_json(path, model) for path in paths)

    @property
    def warnings(self) -> list[ScanWarning]:
        unread = [ScanWarning(table=t.ref, message=t.error) for t in self.tables if t.error]
        return [*(ScanWarning(message=text) for text in self.header.unlisted), *unread]

    @property
    def profile_path(self) -> Path:
        """In a clone, which has no values, that of the counts."""
        whole = self.folder / ENRICHMENT / PROFILE
        return (
            whole if whole.exists() or not (counts := whole.with_name(COUNTS)).exists() else counts
        )

    @property
    def counts_path(self) -> Path:
        """The smaller of the two, where there are both."""
        counts = self.folder / ENRICHMENT / COUNTS
        return counts if counts.exists() else self.profile_path

    @cached_property
    def profile(self) -> Profile | None:
        if not self.profile_path.exists():
            return None
        with self.reading():
            return read_json(self.profile_path, Profile)

    @cached_property
    def figures(self) -> ProfileFile | None:
        """The profile, for a reader that wants only some of its tables."""
        if not self.profile_path.exists():
            return None
        with self.reading():
            return ProfileFile.read(self.profile_path)

    @cached_property
    def relationships(self) -> Relationships | None:
        path = self.folder / ENRICHMENT / RELATIONSHIPS
        written = self.header.table_files and path.parent.exists()
        with self.reading():
            return read_json(path, Relationships) if written or path.exists() else None

    def found_keys(self) -> tuple[Key, ...]:
        """Those of `relationships`, without the time that its joins take to parse."""
        with self.reading():
            return read_json(self.folder / ENRICHMENT / RELATIONSHIPS, _Keys).keys

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Adds the way out to what is wrong with a file."""
        try:
            yield
        except NewerFormat:
            raise
        except (Refused, FileNotFoundError) as error:
            raise DamagedScan(
                f"{str(error).rstrip('.')}. Restore the scan {self.sync_id}, or run "
                f"`tht scan {self.connection}` to replace it."
            ) from None


def list_scans(project: Project, connection: str) -> list[Scan]:
    """Oldest first."""
    headers = project.scans_dir(connection).glob(f"{SYNC_FOLDERS}/{HEADER}")
    return [Scan(folder) for folder in sorted(path.parent for path in headers)]


def latest_scan(project: Project, connection: str) -> Scan:
    if scans := list_scans(project, connection):
        return scans[-1]
    raise NoScan(connection)


def latest_profiled_scan(project: Project, connection: str) -> Scan | None:
    """Where statistics and joins come from while the latest scan holds only structure."""
    scans = reversed(list_scans(project, connection))
    return next((scan for scan in scans if scan.profile_path.exists()), None)


def stored_profiles(project: Project, connection: str) -> list[Path]:
    """With values or without, even of a scan that has lost its header and is no longer listed."""
    paths = project.scans_dir(connection).glob(f"{SYNC_FOLDERS}/{ENRICHMENT}/*.json")
    return sorted(path for path in paths if path.name in (PROFILE, COUNTS))


def structure_version(tables: Sequence[Table]) -> str:
    # The engine's row estimate moves without anything having changed.
    return content_version(table.model_dump_json(exclude={"estimated_rows"}) for table in tables)


def profile_version(scan: Scan) -> str:
    """The same for a rescan that skips tables as for one that reads them all."""
    if not (figures := scan.figures):
        return content_version([scan.relationships])
    head = figures.head.model_dump_json(
        exclude={"query_count": True, "tables": {"__all__": {"read_at"}}}
    )
    return content_version([head, *figures.lines.values(), scan.relationships])


def store_lock(
    project: Project, connection: str, *, timeout: float = -1
) -> AbstractContextManager[None]:
    """Held to add, change or prune a connection's scans, and to keep that from happening."""
    return locked(project.lock_path(f"store-{connection}"), timeout=timeout)
