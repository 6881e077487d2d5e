"""Storing a scan, adding its measurements, and pruning the oldest."""

import os
import re
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cached_property
from pathlib import Path

from pydantic_core import to_json

from thoth_pipeline.model.joins import Relationships
from thoth_pipeline.model.profile import Profile
from thoth_pipeline.model.structure import Table
from thoth_pipeline.project.connection import Connection
from thoth_pipeline.project.files import staged, sync_to_disk
from thoth_pipeline.project.folder import Project
from thoth_pipeline.project.git import keep_scanned_out_of_git
from thoth_pipeline.project.versions import content_version
from thoth_pipeline.scan_store import history
from thoth_pipeline.scan_store.profile_file import Lines, ProfileFile
from thoth_pipeline.scan_store.store import (
    COUNTS,
    ENRICHMENT,
    HEADER,
    PROFILE,
    RELATIONSHIPS,
    Header,
    Scan,
    latest_profiled_scan,
    list_scans,
    store_lock,
)

SYNCS_AT_ONCE = 8
SYNC_TIME = "%Y-%m-%d-%H%M%S-%f"
DATED = re.compile(r"\d{4}-\d\d-\d\d-\d{6}")

Files = Mapping[str, Sequence[bytes]]
"""By name, each in parts."""


@dataclass(frozen=True)
class Enrichment:
    """What was measured in the data, as against what the warehouse declares."""

    profile: Profile
    relationships: Relationships
    since: datetime | None = None
    """When the oldest of it was read. The scan bears that date, so that it never seems fresher."""
    kept: Lines = field(default_factory=dict)
    kept_counts: Lines = field(default_factory=dict)
    """From the last scan's two files, for the tables whose columns `profile` leaves out."""

    @cached_property
    def figures(self) -> ProfileFile:
        return ProfileFile.of(self.profile, self.kept)


def write_scan(
    project: Project,
    connection: Connection,
    tables: Sequence[Table],
    enrichment: Enrichment | None = None,
    unlisted: Sequence[str] = (),
) -> Scan:
    """Store a new scan, which appears whole or not at all, and prune the oldest."""
    with store_lock(project, connection.name):
        keep_scanned_out_of_git(project)
        now = datetime.now(UTC)
        folder = project.scans_dir(connection.name) / _next_sync_id(project, connection.name, now)
        header = Header(
            connection_id=connection.name,
            driver=connection.dialect.name,
            extracted_at=(enrichment and enrichment.since) or now,
            table_files=len(tables),
            unlisted=tuple(unlisted),
        )
        with staged(folder) as draft:
            files = {_file_name(table): [to_json(table, indent=2)] for table in tables}
            last = list_scans(project, connection.name)[-1:]
            _write_folder(draft / "tables", files, *(scan.folder / "tables" for scan in last))
            if enrichment:
                _write_folder(draft / ENRICHMENT, _enrichment_files(enrichment))
            _write_folder(draft, {HEADER: [to_json(header, indent=2)]})
        stored = _just_written(folder, tables, enrichment)
        history.record(project, stored)
        _prune(project, connection)
    return stored


def enrich_scan(
    project: Project, connection: Connection, scan: Scan, enrichment: Enrichment
) -> Scan:
    """Add measurements to a scan, or to a copy if it has some already or is newer than they are."""
    with store_lock(project, connection.name):
        keep_scanned_out_of_git(project)
        bare = scan.folder.exists() and not (scan.folder / ENRICHMENT).exists()
        if bare and not (enrichment.since and enrichment.since < scan.header.extracted_at):
            with staged(scan.folder / ENRICHMENT) as draft:
                _write_folder(draft, _enrichment_files(enrichment))
            stored = _just_written(scan.folder, scan.tables, enrichment)
            history.record(project, stored)
            _prune(project, connection)
            return stored
    return write_scan(project, connection, scan.tables, enrichment, scan.header.unlisted)


def _just_written(folder: Path, tables: Sequence[Table], enrichment: Enrichment | None) -> Scan:
    """With its parts already in place, so that nothing is parsed again."""
    scan = Scan(folder)
    vars(scan)["tables"] = scan.in_order(tables)
    if enrichment:
        vars(scan).update(figures=enrichment.figures, relationships=enrichment.relationships)
        if not enrichment.kept:
            vars(scan)["profile"] = enrichment.profile
    return scan


def _enrichment_files(enrichment: Enrichment) -> Files:
    counts = ProfileFile.of(enrichment.profile, enrichment.kept_counts, values=False)
    return {
        PROFILE: enrichment.figures.content(),
        COUNTS: counts.content(),
        RELATIONSHIPS: [to_json(enrichment.relationships, indent=2)],
    }


def _write_folder(folder: Path, files: Files, earlier: Path | None = None) -> None:
    from concurrent.futures import ThreadPoolExecutor  # readers never pay for it

    folder.mkdir(parents=True, exist_ok=True)
    written = [n for n in files if not (earlier and _link(earlier / n, folder / n, files[n]))]
    for name in written:
        with (folder / name).open("wb") as file:
            file.writelines(files[name])
    # After all the writes, so that the file system can commit them together.
    with ThreadPoolExecutor(SYNCS_AT_ONCE) as pool:
        list(pool.map(sync_to_disk, (folder / name for name in (*written, os.curdir))))


def _link(earlier: Path, path: Path, content: Sequence[bytes]) -> bool:
    """Content that is on the disk already only needs a second name."""
    with suppress(OSError):
        if earlier.read_bytes() == b"".join(content):
            path.hardlink_to(earlier)
            return True
    return False


def _file_name(table: Table) -> str:
    """Readable, and distinct even for names that differ only in case or in unsafe characters."""
    readable = re.sub(r"[^A-Za-z0-9_]+", "-", f"{table.db or ''} {table.name}").strip("-")
    return f"{readable[:80]}-{content_version([table.ref])[:12]}.json"


def _next_sync_id(project: Project, connection: str, now: datetime) -> str:
    """It sorts after every stored one: also if the clock was set back, and after another tool's
    `sync-1`, whose name it then starts with."""
    last = max((scan.sync_id for scan in list_scans(project, connection)), default="")
    if last < now.strftime(SYNC_TIME):
        return now.strftime(SYNC_TIME)
    if not (dated := DATED.search(last)):
        return f"{last}-{now.strftime(SYNC_TIME)}"
    after = datetime.strptime(f"{dated[0]}-0", SYNC_TIME).replace(tzinfo=UTC) + timedelta(seconds=1)
    return last[: dated.start()] + max(now, after).strftime(SYNC_TIME)


def _prune(project: Project, connection: Connection) -> None:
    still_used = latest_profiled_scan(project, connection.name)
    for scan in list_scans(project, connection.name)[: -connection.settings.keep_scans]:
        if scan != still_used and DATED.search(scan.sync_id):  # any other was named by a person
            scan.folder.rename(scan.folder.with_name(f".{scan.sync_id}.tmp"))  # vanishes whole
    remove_drafts(project, connection.name)


def remove_drafts(project: Project, connection: str) -> None:
    """Under the store's lock, any draft was left by a process that died."""
    scans = project.scans_dir(connection)
    for folder in [*scans.glob(".*.tmp/"), *scans.glob("[!.]*/.*.tmp/")]:
        shutil.rmtree(folder)
    for file in scans.glob(f"*/{ENRICHMENT}/.*.tmp"):
        file.unlink()
