"""What a catalog is built from, and a stamp that changes whenever any of it does."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from thoth_pipeline.project.connection import Connection
from thoth_pipeline.project.folder import Project
from thoth_pipeline.scan.store import (
    ENRICHMENT,
    HEADER,
    Scan,
    content_version,
    latest_profiled_scan,
    latest_scan,
)

FORMAT = 1
"""An index in any other format is rebuilt. Raise it when the tables or the privacy rules change."""


@dataclass(frozen=True)
class Inputs:
    project: Project
    connection: Connection
    scan: Scan
    profiled: Scan | None
    scans_stamp: str
    """Of the scans and the settings."""
    stamp: str
    """Of those, and of all that people wrote about the connection."""

    @classmethod
    def look(cls, project: Project, connection: Connection) -> Self:
        """Only lists folders and calls stat."""
        scan = latest_scan(project, connection.name)
        measured = scan.profile_path.exists()
        profiled = scan if measured else latest_profiled_scan(project, connection.name)
        settings = connection.settings
        scans_stamp = content_version(
            [
                FORMAT,
                (settings.schemas, settings.include, settings.exclude),
                (scan.sync_id, _state(scan.folder / HEADER), _state(scan.folder / "tables")),
                (profiled.sync_id, list(_states(profiled.folder / ENRICHMENT))) if profiled else (),
            ]
        )
        written = (
            project.annotations_dir(connection.name),
            project.semantic_layer_dir(connection.name),
        )
        stamp = content_version([scans_stamp, *(sorted(_states(folder)) for folder in written)])
        return cls(project, connection, scan, profiled, scans_stamp, stamp)

    def index_path(self, part: str) -> Path:
        return self.project.derived_dir / "catalog" / self.connection.name / f"{part}.sqlite"


def _state(path: Path | os.DirEntry[str]) -> tuple[int, ...]:
    try:
        found = path.stat()
    except FileNotFoundError:
        return ()
    return found.st_mtime_ns, found.st_ctime_ns, found.st_size


def _states(folder: Path | str) -> Iterator[tuple[str, tuple[int, ...]]]:
    """Of every file below `folder`, except hidden ones: drafts, and what editors leave."""
    try:
        entries = [entry for entry in os.scandir(folder) if not entry.name.startswith(".")]
    except (FileNotFoundError, NotADirectoryError):
        return
    for entry in entries:
        if entry.is_dir(follow_symlinks=False):
            yield from _states(entry.path)
        else:
            yield ascii(entry.name), _state(entry)
