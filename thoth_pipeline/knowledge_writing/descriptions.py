"""Describing a table or its columns. Each origin has its own text, so none replaces another's."""

from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path

from thoth_pipeline.catalog.catalog import Catalog, open_catalog
from thoth_pipeline.knowledge_store.descriptions import Author, TableNotes, read_some_notes
from thoth_pipeline.knowledge_store.entry import USER, fingerprint
from thoth_pipeline.knowledge_store.files import YAML, descriptions_dir, list_files
from thoth_pipeline.knowledge_store.rewriting import (
    Draft,
    Fields,
    file_stem,
    quoted,
    set_text,
    typed_key,
    update,
)
from thoth_pipeline.model.details import ColumnDetails, TableDetails
from thoth_pipeline.model.display_names import split_name
from thoth_pipeline.model.fields import column_or_field_named
from thoth_pipeline.model.name_resolution import Tables
from thoth_pipeline.model.structure import Table
from thoth_pipeline.project.errors import Refused, UnknownName
from thoth_pipeline.project.files import file_state, locked, read_text, write_atomically
from thoth_pipeline.project.folder import Project
from thoth_pipeline.text.spelling import closest

MAX_DESCRIPTION = 10_000


class Overtaken(Refused):
    """Someone else changed a description while it was being edited."""


def set_description(
    project: Project, connection_name: str, name: str, text: str, who: str = USER
) -> Path:
    """A person's words for the table or the column of that name. An empty text removes them."""
    table, column = open_catalog(project, connection_name).resolve(name, fields=True)
    return describe(
        project,
        connection_name,
        table.display,
        {column.name if column else None: text},
        USER,
        who=who,
    )


def describe(
    project: Project,
    connection_name: str,
    table_name: str,
    texts: Mapping[str | None, str],
    origin: str,
    seen: Mapping[str | None, str] | None = None,
    *,
    who: str = "",
) -> Path:
    """`texts` is by column, with None for the table. All are written, or none.

    `seen` holds the fingerprints of the descriptions that an editor began from.
    """
    catalog = open_catalog(project, connection_name)
    table = catalog.one_for(catalog.table(table_name))
    by_column = {name and _column(table, name): text.strip() for name, text in texts.items()}
    if any(len(text) > MAX_DESCRIPTION for text in by_column.values()):
        raise Refused(f"A description is limited to {MAX_DESCRIPTION:,} characters. Use a page.")
    with locked(project.lock_path(f"descriptions-{connection_name}")):
        if seen:
            _require_unchanged(open_catalog(project, connection_name).details(table.ref), seen)
        path = _notes_path(project, connection_name, table)
        draft = Draft(read_text(path) if path.exists() else "")
        update(draft.fields, TableNotes, {"format_version": 1, "table": table.display})
        for column, text in by_column.items():
            _put(draft.fields, table, column, origin, text)
            _sign(draft.fields, column, origin, text, who or origin)
        write_atomically(path, draft.text())
    return path


def author_of(
    project: Project, catalog: Catalog, table: TableDetails, column: ColumnDetails | None = None
) -> Author | None:
    """Who wrote the description that the catalog shows, if it was written through Thoth."""
    shown, folder = column or table, descriptions_dir(project, catalog.connection)
    files = {name: file_state(folder / name) for name in catalog.note_files(table.ref)}
    wanted = column and column.name, shown.description_origin, fingerprint(shown.description or "")
    authors = (
        each for notes in read_some_notes(folder, files).items.values() for each in notes.written
    )
    return next((a for a in authors if (a.column, a.origin, a.checksum) == wanted), None)


def _sign(fields: Fields, column: str | None, origin: str, text: str, who: str) -> None:
    key, now = typed_key(fields, TableNotes, "written"), datetime.now(UTC).replace(microsecond=0)
    listed = fields.pop(key, None) or ()
    authors = [
        each for each in listed if (each.get("column"), each.get("origin")) != (column, origin)
    ]
    if text:
        author = Author(column=column, origin=origin, by=who, at=now, checksum=fingerprint(text))
        authors.append(quoted(author.model_dump(mode="json", exclude_none=True)))
    if authors:
        fields[key] = authors


def _require_unchanged(table: TableDetails, seen: Mapping[str | None, str]) -> None:
    for name, expected in seen.items():
        now = (
            (name and (table.find_column(name) or table.find_field(name))) or table
        ).description or ""
        if fingerprint(now) != expected:
            raise Overtaken(f"Nothing was saved: the description has since changed to “{now}”.")


def _column(table: TableDetails, name: str) -> str:
    if column := table.find_column(name) or table.find_field(name):
        return column.name
    candidates = closest(name, (column.name for column in table.columns))
    raise UnknownName("column", f"{table.display}.{name}", candidates)


def _notes_path(project: Project, connection_name: str, table: TableDetails) -> Path:
    """A file that a person made for the table is used, whatever they called it."""
    folder = descriptions_dir(project, connection_name)
    catalog, this = open_catalog(project, connection_name), Tables([table])
    stem, named = file_stem(table.display, table.display), catalog.note_files(table.ref)
    files, start = list_files(folder, YAML).items(), stem.casefold()
    notes = read_some_notes(
        folder, {f: state for f, state in files if f in named or f.casefold().startswith(start)}
    )
    notes.require_readable(stem)
    for existing, each in reversed(notes.items.items()):
        parts = split_name(each.table)
        found = this.find(parts) and catalog.find_table(parts)
        if found and found.ref == table.ref:
            return folder / existing
    return folder / f"{stem}.yaml"


def _put(fields: Fields, table: Table, column: str | None, origin: str, text: str) -> None:
    if column is None:
        set_text(fields, typed_key(fields, TableNotes, "descriptions"), origin, text)
        return
    key = typed_key(fields, TableNotes, "columns")
    columns = fields[key] = fields.get(key) or {}
    typed = next(
        (each for each in columns if column_or_field_named(table, str(each)) == column), None
    )
    set_text(columns, quoted(column) if typed is None else typed, origin, text)
