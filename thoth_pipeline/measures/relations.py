"""What a source's name means: a written source, or else any scanned table."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial

from thoth_pipeline.catalog.catalog import Catalog
from thoth_pipeline.catalog.details import read_scanned, tables_naming
from thoth_pipeline.catalog.index import Index
from thoth_pipeline.catalog.indexed_tables import IndexedTables
from thoth_pipeline.knowledge_store.source import Measure, Source
from thoth_pipeline.measures.families import habits_with_family
from thoth_pipeline.model.details import ColumnDetails, TableDetails
from thoth_pipeline.model.display_names import TableRef, split_name
from thoth_pipeline.model.habits import Habit, name_words
from thoth_pipeline.model.name_resolution import Resolver, name_key
from thoth_pipeline.project.errors import UnknownName
from thoth_pipeline.sql.guard import check_read_only
from thoth_pipeline.sql.lineage import Lineage, trace
from thoth_pipeline.text import habit_words as known
from thoth_pipeline.text.spelling import closest
from thoth_pipeline.text.words import fold

KEPT = 256
_FLAGS = known.DELETED | known.TEST
_FLAGS_OR_STATUS = _FLAGS | known.STATUS

Node = TableRef | str
"""What joins connect: a table, whichever source stands for it, or a query by its source's name."""


@dataclass(frozen=True)
class Relation:
    """A source's rows."""

    name: str
    node: Node
    source: Source = field(compare=False, repr=False)
    read_table: Callable[[], TableDetails] | None = field(default=None, compare=False, repr=False)
    query: str = field(default="", compare=False, repr=False)
    lineage: Lineage | None = field(default=None, compare=False, repr=False)

    @cached_property
    def table(self) -> TableDetails | None:
        """Without its keys and joins. Many a table is only named, so it is read when needed."""
        return self.read_table() if self.read_table else None

    @cached_property
    def stored(self) -> dict[str, str]:
        """The columns of its table or query, by name in lower case."""
        names = [column.name for column in self.table.columns] if self.table else []
        # `key` is how the engine spells it: PostgreSQL makes `AS Total` into `total`.
        names += [each.key or each.name for each in self.lineage.fields] if self.lineage else []
        return {name.casefold(): name for name in names}

    @property
    def table_name(self) -> str | None:
        return None if isinstance(self.node, str) else self.node.name

    @cached_property
    def aliases(self) -> set[str]:
        """What a column of it may be qualified with, in lower case."""
        names = self.name, split_name(self.name)[-1], self.table_name or self.name
        return set(map(str.casefold, names))

    @cached_property
    def formulas(self) -> dict[str, str]:
        """Its computed columns, and the segments that no column hides."""
        segments = {s.name.casefold(): s.expr for s in self.source.segments}
        computed = {c.name.casefold(): c.expr for c in self.source.columns if c.expr}
        return {name: sql for name, sql in segments.items() if name not in self.stored} | computed

    @cached_property
    def measures(self) -> dict[str, Measure]:
        return {measure.name.casefold(): measure for measure in self.source.measures}

    def has(self, name: str) -> bool:
        return name.casefold() in self.stored or name.casefold() in self.formulas

    def column_names(self) -> list[str]:
        named = [c.name for c in self.source.columns if c.expr]
        named += [segment.name for segment in self.source.segments]
        return list(dict.fromkeys((*self.stored.values(), *named)))

    def details(self, column: str) -> ColumnDetails | None:
        return self.table.find_column(column) if self.table else None

    def origins(self, column: str) -> list[tuple[TableRef, str]]:
        """The scanned columns that a stored column's values come from."""
        if self.table:
            return [(self.table.ref, column)]
        outputs = self.lineage.columns if self.lineage else ()
        return [s for each in outputs if each.name.lower() == column.lower() for s in each.sources]


class Relations:
    def __init__(
        self, catalog: Catalog, sources: Mapping[str, Source], allowed_functions: Iterable[str] = ()
    ) -> None:
        self.catalog, self.dialect, self.sources = catalog, catalog.dialect, sources
        self.allowed_functions = tuple(allowed_functions)
        self._tables = _TableNames(catalog.indexes["scanned"])
        self._written: dict[str, Relation] = {}
        self._ref = lru_cache(KEPT)(self._look_up)
        self.habits = lru_cache(KEPT)(self._habits)
        self._of_table = lru_cache(KEPT)(self._table_with_source)

    @cached_property
    def measure_holders(self) -> dict[str, list[str]]:
        """For a measure's name in lower case, the sources that have one."""
        holders: dict[str, list[str]] = {}
        for source in self.sources.values():
            for measure in source.measures:
                holders.setdefault(measure.name.casefold(), []).append(source.name)
        return holders

    def find(self, parts: Sequence[str]) -> Relation | None:
        if source := self.sources.get(".".join(parts).casefold()):
            return self.of_source(source)
        ref = self._ref(tuple(parts))
        return self._of_table(ref) if ref else None

    def named(self, name: str) -> Relation:
        if relation := self.find([name] if name.casefold() in self.sources else split_name(name)):
            return relation
        written = closest(name, (source.name for source in self.sources.values()))
        candidates = dict.fromkeys((*written, *self.catalog.closest_tables(name)))
        raise UnknownName("source or table", name, list(candidates))

    def at(self, node: Node) -> Relation:
        if isinstance(node, str):
            return self.of_source(self.sources[node])
        return self._of_table(node)

    def is_table(self, name: str) -> bool:
        """In any schema."""
        return bool(self._tables.namesakes(name_key(name)))

    def of_source(self, source: Source) -> Relation:
        key = source.name.casefold()
        if key in self._written:
            return self._written[key]
        if name := source.table_name:
            ref = self._ref(tuple(split_name(name))) or self.catalog.table(name).ref
            relation = Relation(source.name, ref, source, partial(self._read, ref))
        else:
            query = check_read_only(source.sql or "", self.dialect, self.allowed_functions)
            lineage = trace(query.tree, self.catalog)
            relation = Relation(source.name, key, source, None, query.sql, lineage)
        return self._written.setdefault(key, relation)

    def _table_with_source(self, ref: TableRef) -> Relation:
        """With what the source of its name adds to it."""
        display = ref.display(self.dialect)
        for name in (display, ref.name):
            source = self.sources.get(name.casefold())
            if (
                source
                and source.table_name
                and self._ref(tuple(split_name(source.table_name))) == ref
            ):
                return self.of_source(source)
        is_enough = ref.name.casefold() not in self.sources and self._ref((ref.name,)) == ref
        name = ref.name if is_enough and "." not in ref.name else display
        return Relation(name, ref, Source(name=name), partial(self._read, ref))

    def _habits(self, relation: Relation) -> list[Habit]:
        """Those that nobody has dismissed. A source's own query says which of its rows count."""
        if isinstance(relation.node, str):
            return []
        habits = habits_with_family(self.catalog.details(relation.node), self.catalog)
        return [each for each in habits if each.status != "dismissed"]

    def marking(self, relation: Relation) -> list[Habit]:
        """The habits that mark rows as not counting."""
        return [each for each in self.habits(relation) if each.kept or each.dropped]

    def flags(self, relation: Relation) -> list[Habit]:
        """Those of deleted rows and test rows. Most tables are ruled out without reading more."""
        columns = relation.table.columns if relation.table else ()
        if not any(
            name_words(each.name) & _FLAGS
            or not known.GONE.isdisjoint(map(fold, each.sample_values))
            for each in columns
            if name_words(each.name) & _FLAGS_OR_STATUS
        ):
            return []
        return [each for each in self.marking(relation) if each.kind != "history"]

    @cached_property
    def may_hold_tests(self) -> set[TableRef]:
        return tables_naming(self._tables.indexed.index, known.TEST)

    def _look_up(self, parts: tuple[str, ...]) -> TableRef | None:
        if "*" not in parts[-1]:
            return self._tables.look_up(parts, self.dialect)
        several = self.catalog.find_table(parts)
        return several.ref if several else None

    def _read(self, ref: TableRef) -> TableDetails:
        number = self._tables.indexed.number_of(ref)
        if number is None:
            return self.catalog.details(ref)
        return read_scanned(self._tables.indexed.index, number)


class _TableNames(Resolver[TableRef]):
    """Resolves a name without reading its table."""

    def __init__(self, scanned: Index) -> None:
        self.indexed = IndexedTables(scanned)

    def namesakes(self, key: str) -> dict[TableRef, TableRef]:
        return {ref: ref for ref in self.indexed.namesakes(key)}
