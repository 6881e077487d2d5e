"""Taking a column's values back out of all that was stored. The one change that a scan allows."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from pydantic.alias_generators import to_camel
from pydantic_core import from_json, to_json

from thoth_pipeline.model.names import TableRef
from thoth_pipeline.model.profile import NO_VALUES
from thoth_pipeline.profile.references import ColumnRef
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.project.files import locked, write_atomically
from thoth_pipeline.project.folder import Project
from thoth_pipeline.scan.store import content_version, list_scans, remove_drafts

DERIVED_FROM_VALUES = ("profile", "joins", "catalog", "linking", "previews")
"""Folders under .thoth/, each with one folder per connection."""
NO_VALUES_IN_JSON = {to_camel(field): empty for field, empty in NO_VALUES.items()}


def scrub(project: Project, connection: str, kinds: Mapping[ColumnRef, str]) -> None:
    """From every scan, and from every index and cache, which are built again when needed."""
    with locked(project.lock_path(f"store-{connection}")):
        _drop_derived(project, connection)
        _scrub_scans(project, connection, kinds)


def scrub_older_scans(project: Project, connection: str, kinds: Mapping[ColumnRef, str]) -> None:
    """For a column that a scan finds personal only now, or that someone listed with an editor."""
    stamp = project.derived_dir / "scrubbed" / connection
    version = content_version(kinds).encode()
    if not (stamp.exists() and stamp.read_bytes() == version):
        with locked(project.lock_path(f"store-{connection}")):
            if _scrub_scans(project, connection, kinds):
                _drop_derived(project, connection)
        write_atomically(stamp, version)


def _drop_derived(project: Project, connection: str) -> None:
    for derived in DERIVED_FROM_VALUES:
        if (folder := project.derived_dir / derived / connection).exists():
            shutil.rmtree(folder)


def _scrub_scans(project: Project, connection: str, kinds: Mapping[ColumnRef, str]) -> bool:
    remove_drafts(project, connection)
    paths = [scan.profile_path for scan in list_scans(project, connection)]
    return sum(_scrub_profile(path, kinds) for path in paths if kinds and path.exists()) > 0


def _scrub_profile(path: Path, kinds: Mapping[ColumnRef, str]) -> bool:
    """As plain JSON, so that the keys which another tool wrote survive."""
    try:
        profile = from_json(path.read_bytes())
        entries = {
            (TableRef(*map(entry["table"].get, ("catalog", "db", "name"))), entry["column"]): entry
            for entry in profile["columns"].values()
        }
    except (ValueError, KeyError, TypeError, AttributeError):
        raise Refused(
            f"{path} is damaged, so personal values cannot be taken out of it. Delete that scan."
        ) from None
    exposed = [each for each in kinds if each in entries and not entries[each].get("personal")]
    for column in exposed:
        entries[column] |= NO_VALUES_IN_JSON | {"personal": kinds[column]}
    if exposed:
        write_atomically(path, to_json(profile))
    return bool(exposed)
