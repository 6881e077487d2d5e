"""Taking a column's values back out of all that was stored. The one change that a scan allows."""

import logging
from collections import defaultdict
from collections.abc import Container, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, cast

from pydantic import ConfigDict, Field
from pydantic_core import to_json

from thoth_pipeline.model.display_names import TableRef, split_name
from thoth_pipeline.model.profile import MARKED, NO_VALUES, ColumnStatistics
from thoth_pipeline.model.record import Record
from thoth_pipeline.privacy.references import REFERENCE, ColumnRef
from thoth_pipeline.privacy.verdicts import names_by_table, without_personal_fields
from thoth_pipeline.project.derived import Derived, forget_values
from thoth_pipeline.project.documents import NewerFormat, Version1, parse_json, validate
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.project.files import decode, file_state, write_atomically
from thoth_pipeline.project.folder import Project
from thoth_pipeline.project.versions import content_version
from thoth_pipeline.scan_store import history
from thoth_pipeline.scan_store.profile_file import ProfileFile
from thoth_pipeline.scan_store.store import (
    PROFILE,
    DamagedScan,
    Scan,
    stored_profiles,
)
from thoth_pipeline.scan_store.writing import remove_drafts
from thoth_pipeline.sql.dialects import STANDARD_SQL

Kinds = Mapping[ColumnRef, str]


class _Entry(ColumnStatistics):
    """A column's, from any tool. One that does not name its column is known by its key."""

    model_config = ConfigDict(extra="allow")
    table: TableRef | None = None
    column: str = ""
    native_type: str = ""
    normalized_type: str = ""

    def without_values(self, kind: str) -> "_Entry":
        """Keys that Thoth does not know go too, since they may hold values."""
        known = {name: getattr(self, name) for name in self.model_fields_set & vars(self).keys()}
        return _Entry(**known | NO_VALUES | {"personal": self.personal or kind})


class _AnyProfile(Record):
    model_config = ConfigDict(extra="allow")
    format_version: Version1 = 1
    columns: dict[str, _Entry] = Field(default_factory=dict)


class Scrubbed(NamedTuple):
    changed: bool = False
    deleted: tuple[Path, ...] = ()
    """Profiles that were too damaged to be searched."""

    def warnings(self, project: Project) -> list[str]:
        return [
            f"{path.relative_to(project.root)} was too damaged to take values out of, so it was "
            "deleted. Its scan keeps its structure and joins."
            for path in self.deleted
        ]

    def report(self, project: Project) -> None:
        """For a caller that has nobody to return them to."""
        for warning in self.warnings(project):
            logging.getLogger(__name__).warning(warning)


def scrub(project: Project, connection: str, kinds: Kinds, clean: Scan | None = None) -> Scrubbed:
    """Take these columns' values out of every scan, and drop what was derived from those scans.

    The caller holds the store's lock. A scan that is known to be `clean` is not read.
    """
    if not kinds:
        return Scrubbed()
    remove_drafts(project, connection)
    history.forget(project, connection, kinds)
    stamp, wanted = (
        Derived.SCRUBBED.path(project, connection),
        content_version(sorted(map(str, kinds))),
    )
    done = set(stamp.read_text(errors="replace").splitlines()) if stamp.exists() else set()
    paths = stored_profiles(project, connection)
    changed, deleted = False, []
    # Between scans, only an entry can hide a view's column, or one of a family's unread member.
    lasting = (MARKED,) if clean else (MARKED, REFERENCE)
    for path in paths:
        scan = Scan(path.parents[1])
        if scan == clean or f"{_state(path)} {wanted}" in done:
            continue
        with suppress(DamagedScan):
            _ = scan.header  # refuses a newer format, which must not pass for damage
        try:
            content = _scrubbed_file(path, kinds, lasting)
        except NewerFormat:
            raise
        except Refused:
            if path.name == PROFILE:
                forget_values(project, connection)
                path.unlink()
                deleted.append(path)
            continue
        if content:
            forget_values(project, connection)  # first, or after a kill nothing would call for it
            write_atomically(path, content)
            changed = True
    states = set(map(_state, paths))
    kept = {line for line in done if line.partition(" ")[0] in states}
    if paths:
        write_atomically(stamp, "\n".join(sorted(kept | {f"{each} {wanted}" for each in states})))
    return Scrubbed(changed or bool(deleted), tuple(deleted))


def _state(path: Path) -> str:
    return content_version([ascii((path.parts[-3:], file_state(path)))])


def _scrubbed_file(path: Path, kinds: Kinds, lasting: Container[str]) -> bytes | None:
    """None if it needs no change. Of Thoth's own layout, only those tables' lines are parsed."""
    names = {table.name.casefold() for table, _ in kinds}
    if figures := ProfileFile.read_lines(path):
        lines = (line for table, line in figures.lines.items() if table.name.casefold() in names)
        content = b'{"columns":{%b}}' % b",".join(lines)
    else:
        content = path.read_bytes()
    text = decode(content, str(path), limit=len(content))
    profile = validate(_AnyProfile, parse_json(text, str(path)), str(path))
    if (scrubbed := _scrubbed(profile, kinds, lasting)).columns == profile.columns:
        return None
    if not figures:
        return scrubbed.model_dump_json(exclude_unset=True).encode()
    by_table = defaultdict(list)
    for key, entry in scrubbed.columns.items():
        member = b"%b:%b" % (to_json(key), entry.model_dump_json(exclude_unset=True).encode())
        by_table[cast(TableRef, entry.table)].append(member)
    changed = {table: b",".join(members) for table, members in by_table.items()}
    return b"".join(ProfileFile(figures.head, {**figures.lines, **changed}, {}).content())


def _scrubbed(profile: _AnyProfile, kinds: Kinds, lasting: Container[str]) -> _AnyProfile:
    """Another tool may give a table's catalog and schema where Thoth does not, or the reverse."""
    namesakes: dict[tuple[str, ...], list[ColumnRef]] = defaultdict(list)
    for ref, column in kinds:
        namesakes[ref.name.casefold(), column.casefold()].append((ref, column))
    entries, unseen = dict(profile.columns), {c for c, kind in kinds.items() if kind in lasting}
    names = names_by_table(kinds)
    for key, entry in profile.columns.items():
        entries[key] = without_personal_fields(entry, entry.column, names[entry.table])
        table = entry.table or TableRef(None, None, "")
        named = [table.name, entry.column]
        parts = named if all(named) else split_name(key)[-2:]
        for ref, column in namesakes[tuple(part.casefold() for part in parts)]:
            spelled = (table.catalog, table.db, *named)
            pairs = zip(spelled, (ref.catalog, ref.db, ref.name, column), strict=True)
            if all(theirs == ours or not (theirs and ours) for theirs, ours in pairs):
                unseen.discard((ref, column))
                if not entry.personal or any(getattr(entry, field) for field in NO_VALUES):
                    entries[key] = entry.without_values(kinds[ref, column])
    # A column that was not profiled needs an entry, to stay marked if privacy.yaml loses it.
    for ref, column in sorted(unseen, key=str):
        unknown = _Entry(table=ref, column=column, native_type="", normalized_type="")
        entries[ref.display(STANDARD_SQL, column)] = unknown.without_values(kinds[ref, column])
    return profile.model_copy(update={"columns": entries})
