"""What people decided is personal, or is not: annotations/<connection>/privacy.yaml."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from thoth_pipeline.model.display_names import display_part, split_name
from thoth_pipeline.model.families import find_families
from thoth_pipeline.model.fields import field_name, field_named
from thoth_pipeline.model.name_resolution import Tables, column_named, confirms, name_key
from thoth_pipeline.model.structure import Table
from thoth_pipeline.privacy.references import ColumnRef
from thoth_pipeline.project.documents import Document, Names, Version1, read_yaml
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.project.files import locked
from thoth_pipeline.project.folder import Project
from thoth_pipeline.scan_store.store import Scan
from thoth_pipeline.sql.dialects import Dialect


class Decided(Document):
    by: str | None = None
    at: datetime | None = None


class PrivacyFile(Document):
    version: Version1 = 1
    personal: Names = ()
    """Display names of columns that keep only their counts."""
    not_personal: Names = ()
    """Those whose values are stored, whatever they look like."""
    decided: dict[str, Decided] = Field(default_factory=dict)
    """Who last marked each, and when. A name that was typed into a list has no entry."""

    @model_validator(mode="after")
    def _lists_agree(self) -> Self:
        if both := sorted(set(self.personal) & set(self.not_personal)):
            raise ValueError(f"{both[0]} is listed as both personal and not_personal")
        return self

    def resolve(self, tables: Sequence[Table]) -> dict[ColumnRef, bool]:
        """A doubtful name hides all the columns that it may mean, and reveals none.

        Nor is a document revealed while one of its fields is hidden.
        """
        revealed = (_surely_meant(*each, tables) for each in self._revealed(tables))
        hidden = (found for _, found in _matches(self.personal, tables))
        personal = dict.fromkeys(chain(*hidden), True)
        shown = (each for each in chain(*revealed) if not _holds_any(each, personal))
        return dict.fromkeys(shown, False) | personal

    def unmatched(self, tables: Sequence[Table]) -> list[str]:
        listed = chain(_matches(self.personal, tables), self._revealed(tables))
        return [name for name, found in listed if not found]

    def _revealed(self, tables: Sequence[Table]) -> Iterator[tuple[str, list[ColumnRef]]]:
        for name, found in _matches(self.not_personal, tables):
            yield name, [each for each in found if confirms(each[0], _table_part(name, each))]

    def hiding(self, name: str, who: str) -> "PrivacyFile":
        return self._listing({*self.personal, name}, set(self.not_personal) - {name}, name, who)

    def revealing(self, column: ColumnRef, scan: Scan, who: str) -> "PrivacyFile":
        """A name that hid this column and more becomes the names of the rest."""
        table, own = column
        name = display_name(
            column, next((t for t in scan.tables if t.ref == table), None), scan.dialect
        )
        hidden = set(self.personal) - {name}
        last = name_key(split_name(name)[-1])
        alike = [each for each in hidden if name_key(split_name(each)[-1]) == last]
        meant = _surely_meant(name, columns_named(name, scan.tables), scan.tables)
        if not meant and "*" in table.name:
            raise Refused(
                f"{table.name} is not the name of a family of tables, so it cannot reveal "
                f"{own}. Mark the column in each table, or under its family's name."
            )
        meant = meant or [column]
        for each, found in _matches(alike, scan.tables) if alike else ():
            if len(rest := set(found).difference(meant)) < len(found):
                hidden.remove(each)
                hidden |= {ref.display(scan.dialect, other) for ref, other in rest}
        return self._listing(hidden, {*self.not_personal, name}, name, who)

    def _listing(self, hidden: set[str], shown: set[str], name: str, who: str) -> "PrivacyFile":
        decided = {
            **self.decided,
            name: Decided(by=who, at=datetime.now(UTC).replace(microsecond=0)),
        }
        return PrivacyFile(
            personal=tuple(sorted(hidden)),
            not_personal=tuple(sorted(shown)),
            decided={each: decided[each] for each in sorted(decided.keys() & (hidden | shown))},
        )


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


def _holds_any(column: ColumnRef, fields: Iterable[ColumnRef]) -> bool:
    table, name = column
    starts = (f"{name_key(name)}.", f"{name_key(field_name(name, ()))}.")
    return any(other == table and name_key(field).startswith(starts) for other, field in fields)


def _table_part(name: str, column: ColumnRef) -> Sequence[str]:
    parts = split_name(name)
    is_column = name_key(parts[-1]) == name_key(column[1])
    return parts[: -1 if is_column else -len(split_name(column[1]))]


def _matches(
    names: Sequence[str], tables: Sequence[Table]
) -> Iterator[tuple[str, list[ColumnRef]]]:
    """Each name with the columns that it fits."""
    known = Tables(tables if names else ())
    return ((name, _fitting(split_name(name), known)) for name in names)


def columns_named(name: str, tables: Sequence[Table]) -> list[ColumnRef]:
    return _fitting(split_name(name), Tables(tables))


def _fitting(parts: Sequence[str], known: Tables) -> list[ColumnRef]:
    """`events_*.email` fits that column in every table whose name matches."""
    if len(parts) < 2 or "*" not in parts[-2]:
        return known.columns_fitting(parts) or _fields_fitting(parts, known)
    *place, table, column = parts
    pattern = re.compile(".*".join(map(re.escape, name_key(table).split("*"))))
    names = {ref.name for ref in known.by_ref if pattern.fullmatch(name_key(ref.name))}
    return [
        each for name in sorted(names) for each in known.columns_fitting([*place, name, column])
    ]


def _fields_fitting(parts: Sequence[str], known: Tables) -> list[ColumnRef]:
    """`events.payload.nickname` fits the field `payload.nickname`."""
    for at in range(2, len(parts)):
        columns = _fitting(parts[:at], known)
        named = ((t, field_named(known.by_ref[t], field_name(c, parts[at:]))) for t, c in columns)
        if fields := [(table, found[1]) for table, found in named if found]:
            return fields
    return []


def display_name(column: ColumnRef, table: Table | None, dialect: Dialect) -> str:
    """Of a column of that table, or of a nested field."""
    ref, name = column
    if table and not column_named(table, name) and field_named(table, name):
        return ".".join(
            [ref.display(dialect), *(display_part(p, dialect) for p in split_name(name))]
        )
    return ref.display(dialect, name)


def _surely_meant(name: str, found: list[ColumnRef], tables: Sequence[Table]) -> list[ColumnRef]:
    """One column, or that column in one family. `sales_*` is not sure to mean `sales_staff`."""
    parts = split_name(name)
    if (
        found
        and "*" in parts[-2]
        and all(name_key(t.name) != name_key(parts[-2]) for t, _ in found)
    ):
        families = {ref: each.ref for ref, each in find_families(tables).items()}
        named = {each for each in families.values() if name_key(each.name) == name_key(parts[-2])}
        found = [each for each in found if families.get(each[0]) in named]
        return found if len({families[table] for table, _ in found}) == 1 else []
    return found if len(found) == 1 else []
