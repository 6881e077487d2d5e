"""What a table or a column means, from wherever it was written, and whose words they are."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from pydantic import Field

from thoth_pipeline.knowledge_store.entry import (
    DATABASE,
    Descriptions,
    Entry,
)
from thoth_pipeline.knowledge_store.files import (
    YAML,
    Contents,
    descriptions_dir,
    read_files,
    read_folder,
)
from thoth_pipeline.knowledge_store.imports import read_imports
from thoth_pipeline.knowledge_store.semantic_layer import list_sources
from thoth_pipeline.model.display_names import TableRef, split_name
from thoth_pipeline.model.fields import column_or_field_named
from thoth_pipeline.model.name_resolution import Tables
from thoth_pipeline.project.documents import Version1, read_yaml
from thoth_pipeline.project.files import FileState
from thoth_pipeline.project.folder import Project

Subject = tuple[TableRef, str | None]
"""A column or a field, or with None the table itself."""


class Author(Entry):
    """Who last wrote one origin's text."""

    column: str | None = None
    origin: str
    by: str
    at: datetime
    checksum: str
    """The text's checksum. If it no longer fits, somebody else has edited the file."""


class TableNotes(Entry):
    """annotations/<connection>/descriptions/<table>.yaml"""

    format_version: Version1 = 1
    table: str
    descriptions: Descriptions = Field(default_factory=dict)
    columns: dict[str, Descriptions] = Field(default_factory=dict)
    written: tuple[Author, ...] = ()


def read_notes(project: Project, connection_name: str) -> Contents[TableNotes]:
    folder = descriptions_dir(project, connection_name)
    return read_folder(folder, YAML, _read_notes)


def read_some_notes(
    folder: Path, stamps: dict[str, FileState], before: Contents[TableNotes] | None = None
) -> Contents[TableNotes]:
    return read_files(folder, stamps, _read_notes, before)


def _read_notes(path: Path) -> TableNotes:
    return read_yaml(path, TableNotes)


@dataclass(frozen=True)
class Written:
    """What one file says of one table."""

    table: tuple[str, ...]
    """The parts of its name, as the file has them."""
    texts: list[tuple[str | None, Mapping[str, str]]]
    """For a column, or with None for the table: origin to text."""


def written_texts(project: Project, connection_name: str) -> Iterator[Written]:
    """The texts in sources and imports. Put notes after these: an origin's last text wins."""
    for source in list_sources(project, connection_name):
        if source.table_name:
            columns = ((c.name, c.descriptions) for c in source.columns if not c.expr)
            yield Written(
                (*split_name(source.table_name),), [(None, source.descriptions), *columns]
            )
    for imported in read_imports(project, connection_name).items.values():
        for entry in imported.tables:
            ref, texts = entry.table, ((None, entry.description), *entry.columns.items())
            if entry.description or entry.columns:
                parts = ref.catalog or "", ref.db or "", ref.name
                yield Written(parts, [(name, {imported.origin: t}) for name, t in texts if t])


def noted_texts(notes: TableNotes) -> Written:
    return Written(
        (*split_name(notes.table),), [(None, notes.descriptions), *notes.columns.items()]
    )


def texts_by_origin(written: Iterable[Written], tables: Tables) -> dict[Subject, dict[str, str]]:
    """Each described table or column, with its texts by origin and the database's comment."""
    texts: dict[Subject, dict[str, str | None]] = {}
    for each in written:
        if table := tables.find(each.table):
            ref = table.ref
            comments = {None: table.comment} | {c.name: c.comment for c in table.columns}
            for name, by_origin in each.texts:
                if name in comments or (name := column_or_field_named(table, name or "")):
                    texts.setdefault((ref, name), {DATABASE: comments.get(name)}).update(by_origin)
    return {
        subject: {origin: text.strip() for origin, text in own.items() if text and text.strip()}
        for subject, own in texts.items()
    }
