"""What people decided is personal, or is not: annotations/<connection>/privacy.yaml."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Self

from pydantic import model_validator

from thoth_pipeline.model.names import TableRef, split_name
from thoth_pipeline.model.profile import MARKED
from thoth_pipeline.model.structure import Table
from thoth_pipeline.profile.references import ColumnRef, with_references
from thoth_pipeline.profile.scrub import scrub
from thoth_pipeline.project.config import Names
from thoth_pipeline.project.documents import Document, Version1, read_yaml, write_yaml
from thoth_pipeline.project.files import locked
from thoth_pipeline.project.folder import Project
from thoth_pipeline.scan.store import latest_profiled_scan, latest_scan


class PrivacyFile(Document):
    version: Version1 = 1
    personal: Names = ()
    """Display names of columns that keep only their counts."""
    not_personal: Names = ()
    """Those whose values are stored, whatever they look like."""

    @model_validator(mode="after")
    def _lists_agree(self) -> Self:
        if both := sorted(set(self.personal) & set(self.not_personal)):
            raise ValueError(f"{both[0]} is listed as both personal and not_personal")
        return self

    def resolve(self, tables: Sequence[Table]) -> dict[ColumnRef, bool]:
        """A name that fits several columns hides them all, and reveals none."""
        revealed = _matches(self.not_personal, tables)
        hidden = _matches(self.personal, tables)
        return {found[0]: False for _, found in revealed if len(found) == 1} | {
            column: True for _, found in hidden for column in found
        }

    def unmatched(self, tables: Sequence[Table]) -> list[str]:
        names = (*self.personal, *self.not_personal)
        return [name for name, found in _matches(names, tables) if not found]


def privacy_path(project: Project, connection_name: str) -> Path:
    return project.annotations_dir(connection_name) / "privacy.yaml"


def read_privacy_file(project: Project, connection_name: str) -> PrivacyFile:
    path = privacy_path(project, connection_name)
    return read_yaml(path, PrivacyFile) if path.exists() else PrivacyFile()


def privacy_lock(project: Project, connection_name: str) -> AbstractContextManager[None]:
    """Held to change an override, and to store values, so that none slips past a new one."""
    return locked(project.lock_path(f"privacy-{connection_name}"))


def load_overrides(
    project: Project, connection_name: str, tables: Sequence[Table]
) -> dict[ColumnRef, bool]:
    """True for personal. Names are resolved in `tables`."""
    return read_privacy_file(project, connection_name).resolve(tables)


def set_override(
    project: Project, connection_name: str, table: TableRef, column: str, personal: bool
) -> None:
    """Marking a column personal also takes its values out of every stored scan and cache."""
    scan = latest_scan(project, connection_name)

    def others(names: Sequence[str]) -> set[str]:
        """A name that fits this column and more becomes the names of the rest."""
        kept = set()
        for name, found in _matches(names, scan.tables):
            rest = (ref.display(scan.driver, each) for ref, each in set(found) - {(table, column)})
            kept |= set(rest) if (table, column) in found else {name}
        return kept

    with privacy_lock(project, connection_name):
        listed = read_privacy_file(project, connection_name)
        name = table.display(scan.driver, column)
        hidden = {*listed.personal, name} if personal else others(listed.personal)
        revealed = set(listed.not_personal) - {name} if personal else {*listed.not_personal, name}
        changed = PrivacyFile(personal=tuple(sorted(hidden)), not_personal=tuple(sorted(revealed)))
        write_yaml(privacy_path(project, connection_name), changed)
        if personal:
            profiled = latest_profiled_scan(project, connection_name)
            joins = profiled.relationships.joins if profiled and profiled.relationships else ()
            marked, overrides = {(table, column): MARKED}, changed.resolve(scan.tables)
            scrub(project, connection_name, with_references(marked, scan.tables, joins, overrides))


def _matches(
    names: Sequence[str], tables: Sequence[Table]
) -> Iterator[tuple[str, list[ColumnRef]]]:
    """Each name with the columns that it fits: as typed if any does, or else in any letter case."""
    by_name: dict[str, list[Table]] = defaultdict(list)
    for table in tables if names else ():
        by_name[table.name.casefold()].append(table)
    for name in names:
        parts = split_name(name)
        spelled = {
            (table.ref, column.name): [table.catalog, table.db, table.name, column.name]
            for table in (by_name[parts[-2].casefold()] if len(parts) > 1 else ())
            for column in table.columns
        }
        ends = {ref: [part or "" for part in full[-len(parts) :]] for ref, full in spelled.items()}
        folded = [part.casefold() for part in parts]
        exact = [ref for ref, end in ends.items() if end == parts]
        yield name, exact or [r for r, end in ends.items() if [*map(str.casefold, end)] == folded]
