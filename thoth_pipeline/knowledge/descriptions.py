"""What a table or a column means, from wherever it was written, and whose words they are."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from pydantic import Field

from thoth_pipeline.knowledge.entry import (
    DATABASE,
    Description,
    Descriptions,
    Entry,
    best_description,
)
from thoth_pipeline.knowledge.files import YAML, Contents, descriptions_dir, read_folder
from thoth_pipeline.knowledge.imports import read_imports
from thoth_pipeline.knowledge.semantic_layer import list_sources
from thoth_pipeline.knowledge.tables import Tables, column_named
from thoth_pipeline.model.names import TableRef
from thoth_pipeline.model.structure import Table
from thoth_pipeline.project.documents import Version1, read_yaml
from thoth_pipeline.project.folder import Project

Subject = tuple[TableRef, str | None]
"""A column, or with None the table itself."""


class TableNotes(Entry):
    """annotations/<connection>/descriptions/<table>.yaml"""

    format_version: Version1 = 1
    table: str
    descriptions: Descriptions = Field(default_factory=dict)
    columns: dict[str, Descriptions] = Field(default_factory=dict)


def read_notes(project: Project, connection_name: str) -> Contents[TableNotes]:
    def read(path: Path) -> TableNotes:
        return read_yaml(path, TableNotes)

    return read_folder(descriptions_dir(project, connection_name), YAML, read)


def load_descriptions(
    project: Project, connection_name: str, tables: Sequence[Table]
) -> dict[Subject, Description]:
    """The best text for these tables and their columns, the database's comments included."""
    texts: dict[Subject, dict[str, str]] = defaultdict(dict)
    for table in tables:
        for name, comment in [(None, table.comment), *((c.name, c.comment) for c in table.columns)]:
            if comment:
                texts[table.ref, name][DATABASE] = comment
    for table, name, by_origin in _written(project, connection_name, Tables(tables)):
        column = name and column_named(table, name)
        if by_origin and (column or name is None):
            texts[table.ref, column].update(by_origin)
    best = ((subject, best_description(by_origin)) for subject, by_origin in texts.items())
    return {subject: description for subject, description in best if description}


def described_tables(
    project: Project, connection_name: str, tables: Sequence[Table]
) -> set[TableRef]:
    """Those that some file has a text for. Only the names of `tables` are read."""
    written = _written(project, connection_name, Tables(tables))
    return {table.ref for table, _, texts in written if texts}


def _written(
    project: Project, connection_name: str, tables: Tables
) -> Iterator[tuple[Table, str | None, Mapping[str, str]]]:
    """Of two texts with one origin, the later wins."""
    for source in list_sources(project, connection_name):
        if table := tables.find(source.table_name):
            yield table, None, source.descriptions
            yield from ((table, c.name, c.descriptions) for c in source.columns if not c.expr)
    for imported in read_imports(project, connection_name).items.values():
        for entry in imported.tables:
            if table := tables.by_ref.get(entry.table):
                for name, text in ((None, entry.description), *entry.columns.items()):
                    yield table, name, {imported.origin: text} if text else {}
    for notes in read_notes(project, connection_name).items.values():
        if table := tables.find(notes.table):
            yield table, None, notes.descriptions
            yield from ((table, name, texts) for name, texts in notes.columns.items())
