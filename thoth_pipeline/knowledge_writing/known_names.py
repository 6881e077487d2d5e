"""Every name that a page may use for one connection."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path

from thoth_pipeline.catalog.catalog import Catalog, open_catalog
from thoth_pipeline.knowledge_store.semantic_layer import read_layer
from thoth_pipeline.knowledge_store.source import Source
from thoth_pipeline.model.details import TableDetails
from thoth_pipeline.model.display_names import TableRef, display_part, split_name
from thoth_pipeline.model.structure import Table
from thoth_pipeline.project.derived import Cache
from thoth_pipeline.project.errors import UnknownName
from thoth_pipeline.project.folder import Project
from thoth_pipeline.scan_store.drift import unlike_tables
from thoth_pipeline.scan_store.store import DamagedScan, Scan, list_scans
from thoth_pipeline.text.spelling import closest

_words = Cache[frozenset[str]](4, holds_values=True)  # its keys are catalogs


class Vocabulary:
    def __init__(self, project: Project, connection_name: str) -> None:
        self.catalog = open_catalog(project, connection_name)
        self.sources = read_layer(project, connection_name).by_name
        settings = project.connection(connection_name).settings
        self.allowed_functions = settings.probe.allowed_functions
        self._project = project

    def table_in(self, parts: Sequence[str]) -> TableDetails | None:
        """The table that a name stands for, or that holds the column that it stands for."""
        prefixes = (parts[:end] for end in range(len(parts), 0, -1))
        return next(filter(None, map(self.catalog.find_table, prefixes)), None)

    def require(self, parts: Sequence[str]) -> None:
        """Raise unless it names a table, a column, a field, or a source's column or measure."""
        catalog = self.catalog
        if catalog.find_table(parts) or self._in_source(parts):
            return
        for end in range(1, len(parts)):
            table = catalog.find_table(parts[:end])
            if table and table.find_column(parts[end]):
                return
        name = ".".join(display_part(part, catalog.dialect) for part in parts)
        owner, table = name.rpartition(".")[0], catalog.find_table(parts[:-1])
        source = self.sources.get(owner.casefold())
        if table or (source and source.sql):
            known = [column.name for column in table.columns] if table else []
            near = closest(parts[-1], known + (_members(source) if source else []))
            raise UnknownName("column", name, [f"{owner}.{each}" for each in near])
        catalog.resolve(name)

    def knows(self, word: str) -> bool:
        """Whether anything at all has this name, or this value."""
        folded = word.casefold()
        return (
            folded in self._source_words
            or bool(self.catalog.find_value(word, 1))
            or folded in _catalog_words(self.catalog)
        )

    def similar(self, word: str) -> list[str]:
        return closest(word, sorted(self._source_words | _catalog_words(self.catalog)))

    def lost_from(self, word: str) -> set[TableRef]:
        """The tables that had this name, or a column of this name, in an earlier scan."""
        return self._lost.get(word.casefold(), set())

    def _in_source(self, parts: Sequence[str]) -> bool:
        """Whether a source has the name. A listed column that its table lost does not count."""
        source = self.sources.get(parts[0].casefold())
        if source is None or len(parts) > 2:
            return False
        table = source.table_name and self.catalog.find_table(split_name(source.table_name))
        if not (source.sql or table):
            return False
        if len(parts) == 1 or (table and table.find_column(parts[1])):
            return True
        return parts[1].casefold() in map(str.casefold, _members(source))

    @cached_property
    def _source_words(self) -> set[str]:
        sources = self.sources.values()
        named = (s.name for s in sources if s.sql or self._in_source([s.name]))
        return set(map(str.casefold, (*named, *(m for s in sources for m in _members(s)))))

    @cached_property
    def _lost(self) -> dict[str, set[TableRef]]:
        scans = list_scans(self._project, self.catalog.connection)
        return _lost_names(tuple(scan.folder for scan in scans))


@lru_cache(maxsize=4)
def _lost_names(scan_folders: tuple[Path, ...]) -> dict[str, set[TableRef]]:
    *earlier, latest = map(Scan, scan_folders)
    lost = defaultdict(set)
    for scan in earlier:
        with suppress(DamagedScan):  # only the latest has to be whole
            had, has = unlike_tables(scan, latest)
            now = {table.ref: _names_in(table) for table in has}
            for table in had:
                for name in _names_in(table) - now.get(table.ref, set()):
                    lost[name.casefold()].add(table.ref)
    return lost


def _names_in(table: Table) -> set[str]:
    return {table.name, *(column.name for column in table.columns)}


def _members(source: Source) -> list[str]:
    """The names that a source adds to those of its table."""
    columns = (column.name for column in source.columns if column.expr or source.sql)
    return [*columns, *(m.name for m in source.measures), *(s.name for s in source.segments)]


def _catalog_words(catalog: Catalog) -> frozenset[str]:
    def read(_: object) -> frozenset[str]:
        named = ((ref.catalog, ref.db, ref.name, *columns) for ref, columns in catalog.names())
        return frozenset(name.casefold() for names in named for name in names if name)

    return _words.get(catalog, None, read)
