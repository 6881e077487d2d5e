"""What an importer has found so far, matched to the scan, and storing it."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from thoth_pipeline.catalog.build import build_scanned
from thoth_pipeline.catalog.inputs import Inputs
from thoth_pipeline.knowledge_store.entry import fingerprint
from thoth_pipeline.knowledge_store.files import imports_dir
from thoth_pipeline.knowledge_store.imports import (
    DbtNode,
    Import,
    ImportedJoin,
    ImportedTable,
    Unmapped,
    read_imports,
)
from thoth_pipeline.knowledge_store.rewriting import slug
from thoth_pipeline.knowledge_store.source import Source
from thoth_pipeline.lineage.graph import Side
from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.model.fields import column_or_field_named
from thoth_pipeline.model.lineage import Derivation
from thoth_pipeline.model.name_resolution import column_named
from thoth_pipeline.model.structure import Table
from thoth_pipeline.project.errors import NotFound, Refused
from thoth_pipeline.project.files import write_atomically
from thoth_pipeline.project.folder import Project
from thoth_pipeline.sql.dialects import Dialect
from thoth_pipeline.sql.syntax.fragments import own_columns, parse_expression
from thoth_pipeline.sql.syntax.identifiers import is_no_column

AGGREGATES = {
    "sum": "SUM({})",
    "average": "AVG({})",
    "min": "MIN({})",
    "max": "MAX({})",
    "median": "MEDIAN({})",
    "count_distinct": "COUNT(DISTINCT {})",
}
"""Those that LookML and MetricFlow both have, by the same name."""


@dataclass
class Report:
    """What an import did."""

    counts: dict[str, int]
    notes: list[str] = field(default_factory=list)
    """Files that were passed over, each with the reason."""


def cited_path(project: Project, path: Path) -> str:
    """From the project's folder, so that it is the same in every checkout."""
    return Path(os.path.relpath(path.resolve(), project.root)).as_posix()


def files_in(folder: Path, suffix: str) -> Iterator[Path]:
    if not folder.is_dir():
        raise NotFound(f"{folder} is not a folder.")
    for path in sorted(folder.rglob("*")):
        hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if path.suffix.lower() == suffix and path.is_file() and not (hidden or path.is_symlink()):
            yield path


def require_columns(table: Table | None, sql: str, dialect: Dialect) -> None:
    """Refused unless it is one expression, whose bare names are columns of the table, if any."""
    for column in own_columns(parse_expression(sql, dialect)):
        is_bare = not (column.table or is_no_column(column, dialect))
        if table and is_bare and not column_named(table, column.name):
            raise Refused(f"{table.name} has no column {column.name!r}.")


class Collector:
    def __init__(self, project: Project, connection_name: str, origin: str, source: str) -> None:
        # Only the large index: the small ones are about to change.
        with Inputs.held(project, project.connection(connection_name)) as inputs:
            self.dialect, self._scanned = inputs.scan.dialect, build_scanned(inputs)
        self._tables: dict[tuple[str, ...], Table | None] = {}
        self.texts: dict[TableRef, dict[str | None, str]] = defaultdict(dict)
        """By column, with None for the table."""
        self.keys: dict[TableRef, set[tuple[str, ...]]] = defaultdict(set)
        self.queries: Counter[TableRef] = Counter()
        self.joins: Counter[tuple[Side, Side]] = Counter()
        """From child to parent, with the number of queries that use it."""
        self.derivations: list[Derivation] = []
        self.dbt_nodes: dict[TableRef, DbtNode] = {}
        self.sources: list[Source] = []
        self._unmapped: dict[str, Unmapped] = {}
        self._place = project, connection_name
        self._origin, self._source = origin, source

    def unmapped(self, name: str, reason: str, definition: str | None = None) -> None:
        item = Unmapped(
            name=name,
            source=self._source,
            reason=reason,
            definition=definition or None,
            origin=self._origin,
        )
        self._unmapped.setdefault(name, item)

    def find(self, parts: Sequence[str]) -> Table | None:
        name = tuple(parts[-self.dialect.name_parts :])
        if name not in self._tables:
            number = self._scanned.find(name)
            self._tables[name] = None if number is None else self._scanned.structure(number)
        return self._tables[name]

    def table(self, parts: Sequence[str], definition: str | None = None) -> Table | None:
        """The scanned table of that name. If there is none, the name is kept as unmapped."""
        if (table := self.find(parts)) is None:
            self.unmapped(".".join(parts), "No single scanned table has this name.", definition)
        return table

    def column(self, table: Table, name: str, definition: str | None = None) -> str | None:
        column = column_named(table, name) or column_named(table, name.strip('"`[]'))
        if column is None:
            display = table.ref.display(self.dialect, name)
            self.unmapped(display, "The table has no such column.", definition)
        return column

    def described(self, table: Table, name: str, text: str) -> str | None:
        """A column, or a field such as `berth.draught`."""
        return column_or_field_named(table, name) or self.column(table, name, text)

    def descriptions(self, text: str | None) -> dict[str, str]:
        """As a source or its column holds them."""
        return {self._origin: text} if text else {}

    def side(self, table: Table, names: Sequence[str]) -> Side | None:
        columns = tuple(filter(None, (self.column(table, name) for name in names)))
        return (table.ref, columns) if columns and len(columns) == len(names) else None

    def store(self, identity: str) -> Report:
        """Replace whatever was imported under the same identity."""
        imported = self._result()
        said = imported.tables, imported.joins, imported.sources, self.derivations, self.dbt_nodes
        if not any(said):
            such_as = "".join(
                f" It names {e.name}. {e.reason}" for e in [*self._unmapped.values()][:1]
            )
            raise Refused(f"{self._source} says nothing about this connection's tables.{such_as}")
        name = f"{self._origin}-{slug(Path(identity).stem)}-{fingerprint(identity)[:6]}.json"
        path = imports_dir(*self._place) / name
        content = f"{imported.model_dump_json(indent=1, exclude_defaults=True)}\n".encode()
        if not (path.exists() and path.read_bytes() == content):
            read_imports(*self._place).require_readable(path.stem)
            write_atomically(path, content)
        counts = {
            "tables": len(imported.tables),
            "descriptions": sum(map(len, self.texts.values())),
            "keys": sum(map(len, self.keys.values())),
            "joins": len(imported.joins),
            "traced": len(imported.derivations),
            "sources": len(imported.sources),
            "measures": sum(len(source.measures) for source in imported.sources),
            "unmapped": len(imported.unmapped),
        }
        return Report({what: count for what, count in counts.items() if count})

    def _result(self) -> Import:
        """Sorted, so that the same input gives the same bytes."""
        tables = (
            ImportedTable(
                table=ref,
                description=self.texts[ref].get(None),
                columns={name: text for name, text in self.texts[ref].items() if name},
                keys=tuple(sorted(self.keys[ref])),
                queries=self.queries[ref],
            )
            for ref in sorted({*self.texts, *self.keys, *self.queries}, key=repr)
        )
        joins = (
            ImportedJoin(
                child=child, child_columns=own, parent=parent, parent_columns=theirs, queries=count
            )
            for ((child, own), (parent, theirs)), count in sorted(self.joins.items(), key=repr)
        )
        return Import(
            format_version=1,
            origin=self._origin,
            imported_from=self._source,
            tables=tuple(tables),
            joins=tuple(joins),
            derivations=tuple(sorted(self.derivations, key=lambda each: repr(each.table))),
            dbt_nodes=tuple(sorted(self.dbt_nodes.values(), key=repr)),
            sources=tuple(sorted(self.sources, key=lambda source: source.name)),
            unmapped=tuple(item for _, item in sorted(self._unmapped.items())),
        )
