"""What a catalog is built from, with stamps that change whenever any of it does."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

from thoth_pipeline.joins.verdicts import verdicts_path
from thoth_pipeline.knowledge.files import descriptions_dir, imports_dir
from thoth_pipeline.profile.overrides import privacy_path
from thoth_pipeline.project.connection import Connection
from thoth_pipeline.project.files import file_state, file_states
from thoth_pipeline.project.folder import Project
from thoth_pipeline.scan.store import (
    ENRICHMENT,
    HEADER,
    content_version,
    latest_profiled_scan,
    latest_scan,
)

FORMAT = 7
"""An index in any other format is rebuilt. Raise it when the tables or the privacy rules change."""

Part = Literal["scanned", "descriptions", "joins"]
"""A catalog is three indexes, so that an edit rebuilds only a small one."""


@dataclass(frozen=True)
class Inputs:
    project: Project
    connection: Connection
    scan_folder: Path
    profiled_folder: Path | None
    stamps: dict[Part, str]

    @classmethod
    def look(cls, project: Project, connection: Connection) -> Self:
        """Only lists folders and calls stat."""
        name, settings = connection.name, connection.settings
        scan = latest_scan(project, name)
        profiled = scan if scan.profile_path.exists() else latest_profiled_scan(project, name)
        scanned = (
            FORMAT,
            (settings.schemas, settings.include, settings.exclude),
            (scan.sync_id, file_state(scan.folder / HEADER), file_state(scan.folder / "tables")),
            (profiled.sync_id, file_states(profiled.folder / ENRICHMENT)) if profiled else (),
            file_state(privacy_path(project, name)),
        )
        imports = file_states(imports_dir(project, name))
        texts = descriptions_dir(project, name), project.semantic_layer_dir(name)
        sources: dict[Part, object] = {
            "scanned": scanned,
            "descriptions": (scanned, imports, *map(file_states, texts)),
            "joins": (scanned, imports, file_state(verdicts_path(project, name))),
        }
        # ascii(), because a file's name need not be valid text.
        stamps = {part: content_version([ascii(each)]) for part, each in sources.items()}
        return cls(project, connection, scan.folder, profiled.folder if profiled else None, stamps)

    def index_path(self, part: Part) -> Path:
        return self.project.derived_dir / "catalog" / self.connection.name / f"{part}.sqlite"
