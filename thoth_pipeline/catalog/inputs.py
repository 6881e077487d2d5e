"""What a catalog is built from, with stamps that change whenever any of it does."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

from thoth_pipeline.catalog.index import Index
from thoth_pipeline.joins.verdicts import verdicts_path
from thoth_pipeline.knowledge_store.files import descriptions_dir, imports_dir
from thoth_pipeline.knowledge_store.habit_verdicts import habits_path
from thoth_pipeline.lineage.standing import standing_path
from thoth_pipeline.privacy.marks import privacy_path
from thoth_pipeline.privacy.verdicts import RULES
from thoth_pipeline.project.connection import Connection
from thoth_pipeline.project.derived import Derived
from thoth_pipeline.project.files import file_state, file_states
from thoth_pipeline.project.folder import Project
from thoth_pipeline.project.garbage_collection import without_collecting
from thoth_pipeline.project.versions import content_version
from thoth_pipeline.scan_store.store import (
    ENRICHMENT,
    HEADER,
    Scan,
    latest_profiled_scan,
    latest_scan,
    store_lock,
)

FORMAT = 16
"""An index in any other format is rebuilt. Raise it when the tables or the privacy rules change."""

Part = Literal["scanned", "lineage", "descriptions", "joins"]
"""A catalog is four indexes, so that an edit rebuilds only a small one."""


@dataclass(frozen=True)
class Inputs:
    project: Project
    connection: Connection
    scan: Scan
    profiled: Scan | None
    """Where statistics and inferred joins come from. It may be older than `scan`."""
    measured: str
    """A stamp of the profile, and of the marks that decide what it may show."""
    stamps: dict[Part, str]

    @classmethod
    def look(cls, project: Project, connection: Connection, stored: Scan | None = None) -> Self:
        """Only lists folders and calls stat. What `stored` has already read is not read again."""
        name, settings = connection.name, connection.settings
        scan = latest_scan(project, name)
        scan = stored if stored and stored.folder == scan.folder else scan
        profiled = scan if scan.profile_path.exists() else latest_profiled_scan(project, name)
        origin = _stamp(
            (FORMAT, RULES),
            (settings.schemas, settings.include, settings.exclude),
            (scan.sync_id, file_state(scan.folder / HEADER), file_state(scan.folder / "tables")),
            profiled and profiled.sync_id,
        )
        profile = profiled and (profiled.sync_id, file_states(profiled.folder / ENRICHMENT))
        measured = _stamp(profile, file_state(privacy_path(project, name)))
        scanned = _stamp(origin, measured)
        imports = file_states(imports_dir(project, name))
        texts = descriptions_dir(project, name), project.semantic_layer_dir(name)
        # An older scan that a merge brings must be held to the marks, as a new join must.
        scans = sorted(each.name for each in project.scans_dir(name).glob("[!.]*/"))
        decided = verdicts_path(project, name), habits_path(project, name)
        stamps: dict[Part, str] = {
            "scanned": scanned,
            "lineage": _stamp(scanned, imports, file_state(standing_path(project, name))),
            "descriptions": _stamp(scanned, imports, *map(file_states, texts)),
            "joins": _stamp(scanned, imports, *map(file_state, decided), scans),
        }
        return cls(project, connection, scan, profiled, measured, stamps)

    @classmethod
    @contextmanager
    def held(
        cls, project: Project, connection: Connection, stored: Scan | None = None
    ) -> Iterator[Self]:
        """Under the store's lock, which also keeps a new scan from pruning the one being read."""
        with store_lock(project, connection.name), without_collecting():
            yield cls.look(project, connection, stored)

    def current(self, part: Part) -> Index | None:
        index = Index.open(self.index_path(part))
        return index if index and index.fits(self.stamps[part]) else None

    def index_path(self, part: Part) -> Path:
        return Derived.CATALOG.path(self.project, self.connection.name) / f"{part}.sqlite"


def _stamp(*states: object) -> str:
    return content_version([ascii(states)])  # a file's name need not be valid text
