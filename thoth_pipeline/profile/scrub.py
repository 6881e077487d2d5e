"""Taking a column's values back out of all that was stored. The one change that a scan allows."""

import shutil
from collections.abc import Collection, Sequence
from pathlib import Path

from pydantic_core import from_json, to_json

from thoth_pipeline.model.names import TableRef
from thoth_pipeline.model.profile import MARKED, NO_VALUES, ColumnStatistics
from thoth_pipeline.project.files import locked, write_atomically
from thoth_pipeline.project.folder import Project
from thoth_pipeline.scan.store import content_version, list_scans, remove_drafts

DERIVED_FROM_VALUES = ("profile", "joins", "catalog", "linking")
"""Folders under .thoth/, each with one folder per connection."""


def scrub(project: Project, connection: str, columns: Collection[tuple[TableRef, str]]) -> None:
    with locked(project.lock_path(f"store-{connection}")):
        remove_drafts(project, connection)
        for scan in list_scans(project, connection):
            if scan.profile_path.exists():
                _scrub_profile(scan.profile_path, columns)
        for derived in DERIVED_FROM_VALUES:
            if (folder := project.derived_dir / derived / connection).exists():
                shutil.rmtree(folder)


def scrub_if_changed(
    project: Project, connection: str, marked: Sequence[tuple[TableRef, str]]
) -> None:
    """For overrides that came from an editor or from git, and so have scrubbed nothing yet."""
    stamp, version = project.derived_dir / "scrubbed" / connection, content_version(marked).encode()
    if marked and not (stamp.exists() and stamp.read_bytes() == version):
        scrub(project, connection, set(marked))
    write_atomically(stamp, version)


def _scrub_profile(path: Path, columns: Collection[tuple[TableRef, str]]) -> None:
    """As plain JSON, so that the keys which another tool wrote survive."""
    profile = from_json(path.read_bytes())
    emptied = ColumnStatistics(**NO_VALUES).model_dump(mode="json", include=set(NO_VALUES))
    changed = False
    for entry in profile.get("columns", {}).values():
        table = TableRef(*map(entry["table"].get, ("catalog", "db", "name")))
        if (table, entry["column"]) in columns and not entry.get("personal"):
            entry |= emptied | {"personal": MARKED}
            changed = True
    if changed:
        write_atomically(path, to_json(profile, indent=2) + b"\n")
