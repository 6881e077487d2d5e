"""The catalog of one connection. Call `open_catalog` for every request: it is cheap."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from functools import cached_property, lru_cache, partial
from itertools import chain
from typing import TYPE_CHECKING

from pydantic_core import from_json

from thoth_pipeline.catalog import dictionary, table_facts
from thoth_pipeline.catalog.details import (
    Preview,
    read_details,
    read_graph,
    read_joins,
    read_names,
    read_preview,
    read_scanned,
    withholding_numbers,
)
from thoth_pipeline.catalog.entities import Entity, Hit, ValueHit
from thoth_pipeline.catalog.families import matched_by, read_several, read_table
from thoth_pipeline.catalog.index import Index
from thoth_pipeline.catalog.indexed_tables import MAX_CANDIDATES, IndexedTables
from thoth_pipeline.catalog.inputs import Inputs, Part
from thoth_pipeline.lineage.graph import Graph
from thoth_pipeline.model.details import SEVERAL, ColumnDetails, TableDetails
from thoth_pipeline.model.display_names import TableRef, display_part, split_name
from thoth_pipeline.model.families import shared_columns
from thoth_pipeline.model.fields import field_name
from thoth_pipeline.model.joins import Join, Status
from thoth_pipeline.model.lineage import ColumnRef
from thoth_pipeline.model.name_resolution import name_key
from thoth_pipeline.project.derived import Cache
from thoth_pipeline.project.errors import Refused, UnknownName
from thoth_pipeline.project.folder import Project
from thoth_pipeline.project.versions import content_version
from thoth_pipeline.scan_store.store import Scan
from thoth_pipeline.sql.dialects import dialect_named
from thoth_pipeline.text.spelling import closest

if TYPE_CHECKING:
    from thoth_pipeline.catalog.ranking import Ranker

TABLES_KEPT_IN_MEMORY = 2_000
"""Enough for a query over five years of daily tables, which each check goes through again."""


class Catalog:
    """One unchanging state of all that is known about a connection. Threads may share it."""

    def __init__(self, connection: str, indexes: Mapping[Part, Index]) -> None:
        self.indexes = indexes
        self._scanned = indexes["scanned"]
        metadata = self._scanned.metadata
        self.connection = connection
        self.dialect = dialect_named(metadata["driver"])
        self.sync_id = metadata["sync_id"]
        self.scanned_at = datetime.fromisoformat(metadata["scanned_at"])
        profiled_at = metadata["profiled_at"]
        self.profiled_at = datetime.fromisoformat(profiled_at) if profiled_at else None
        self.table_count = int(metadata["table_count"])
        self.column_count = int(metadata["column_count"])
        self.versions = {part: index.metadata["version"] for part, index in indexes.items()}
        self.version = content_version(self.versions.values())
        self.version_without_descriptions = "".join(
            version for part, version in self.versions.items() if part != "descriptions"
        )
        self.unreadable: list[str] = from_json(indexes["descriptions"].metadata["unreadable"])
        """Why each description, source or import that it lacks could not be read."""
        self._tables = IndexedTables(self._scanned)
        self._details = lru_cache(TABLES_KEPT_IN_MEMORY)(partial(read_table, indexes, self._tables))
        self._several = lru_cache(TABLES_KEPT_IN_MEMORY)(
            partial(read_several, indexes, self._tables)
        )

    def is_current(self, inputs: Inputs) -> bool:
        return all(index.fits(inputs.stamps[part]) for part, index in self.indexes.items())

    def find_table(self, parts: Sequence[str]) -> TableDetails | None:
        if len(parts) == self.dialect.name_parts and parts[-1] and not parts[0]:
            number = self._tables.in_sql([part for part in parts if part])
        else:
            number = self._tables.look_up(parts, self.dialect)
        return self._several(tuple(parts)) if number is None else self._details(number)

    def closest_tables(self, name: str) -> list[str]:
        return self._tables.closest(name)

    def closest_columns(self, table: TableDetails, name: str) -> list[str]:
        names = closest(name, (column.name for column in table.columns), MAX_CANDIDATES)
        return [table.ref.display(self.dialect, each) for each in names]

    def table(self, name: str) -> TableDetails:
        if table := self.find_table(split_name(name)):
            return table
        raise UnknownName("table", name, self.closest_tables(name))

    def column(self, name: str, *, fields: bool = False) -> tuple[TableDetails, ColumnDetails]:
        """With `fields`, also a nested one such as `calls.berth.draught`."""
        *table_parts, column_name = parts = split_name(name)
        for at in range(1, min(len(parts), self.dialect.name_parts + 1)) if fields else ():
            owner, rest = self.find_table(parts[:at]), parts[at:]
            for spelling in (field_name(rest[0], rest[1:]), ".".join(rest)):
                if (
                    owner
                    and not owner.find_column(spelling)
                    and (field := owner.find_field(spelling))
                ):
                    return owner, field
        table = self.find_table(table_parts)
        if table is None:
            raise UnknownName("column", name, self._closest_elsewhere(table_parts, column_name))
        if column := table.find_column(column_name):
            return table, column
        raise UnknownName("column", name, self.closest_columns(table, column_name))

    def resolve(
        self, name: str, *, fields: bool = False
    ) -> tuple[TableDetails, ColumnDetails | None]:
        """A table, or else a column."""
        parts = split_name(name)
        if table := self.find_table(parts):
            return table, None
        try:
            return self.column(name, fields=fields)
        except UnknownName as error:
            columns = error.candidates
        tables = [] if self.find_table(parts[:-1]) else self.closest_tables(name)
        names_a_column = len(parts) > self.dialect.name_parts
        candidates = columns + tables if names_a_column else tables + columns
        raise UnknownName("table or column", name, candidates[:MAX_CANDIDATES])

    def details(self, ref: TableRef) -> TableDetails:
        number = self._tables.number_of(ref)
        if number is None and (several := self._several(ref.parts(self.dialect))):
            return several
        return self._details(self._number_of(ref) if number is None else number)

    def ref_at(self, number: int) -> TableRef:
        return read_names(self._scanned, number)[0]

    def one_for(self, table: TableDetails) -> TableDetails:
        """The table under which to keep what is said of it: for `events_*`, the family's head."""
        if table.kind != SEVERAL:
            return table
        if not table.family:
            raise Refused(f"{table.display} matches tables that are not one family. Name one.")
        return self.details(table.family.head)

    def preview(self, entity: Entity) -> Preview:
        number = self._number_of(entity.table)
        _, columns = read_names(self._scanned, number)
        position = None if entity.column is None else columns.index(entity.column)
        return read_preview(self.indexes, number, position)

    def tables(self, *, top_values: bool = True, members: bool = True) -> Iterator[TableDetails]:
        """The counts of each column's values are a third of the time that it takes.

        Without `members`, a family comes as its head alone.
        """
        numbers = self._tables.in_order if members else self._listed
        return (read_details(self.indexes, n, top_values=top_values) for n in numbers)

    def scanned_tables(self) -> Iterator[TableDetails]:
        """As `tables`, without descriptions, keys, joins and top values."""
        return (read_scanned(self._scanned, number) for number in self._tables.in_order)

    def descriptions(self) -> list[tuple[int, str]]:
        """Those that are not the database's comment. A column's has those of its fields.

        Here and below, a number counts tables and columns together, each table before its columns.
        """
        return self.indexes["descriptions"].rows(
            "SELECT number, group_concat(text, ' ') FROM (SELECT number, text FROM descriptions "
            "UNION ALL SELECT number, text FROM field_descriptions) GROUP BY number"
        )

    def note_files(self, table: TableRef) -> set[str]:
        """The files of descriptions that are about a table of that name, in any schema."""
        named, wanted = (
            json.loads(self.indexes["descriptions"].metadata["notes"]),
            name_key(table.name),
        )
        return {file for file, (_, key) in named.items() if key == wanted}

    def keys(self) -> dict[int, tuple[tuple[str, ...], ...]]:
        found = table_facts.of_all_tables(self.indexes["joins"], "keys")
        return {number: tuple(map(tuple, keys)) for number, keys in found.items()}

    def popularity(self) -> dict[int, int]:
        """How many queries of an imported history read each table."""
        return table_facts.of_all_tables(self.indexes["joins"], "popularity")

    def preferences(self) -> dict[int, float]:
        """Above 1 for a certified table. Below for one that is deprecated, raw or a spare copy."""
        return table_facts.of_all_tables(self.indexes["lineage"], "preference")

    @cached_property
    def lineage(self) -> Graph:
        return read_graph(self.indexes["lineage"])

    def copied_columns(self) -> Iterator[tuple[ColumnRef, ColumnRef]]:
        """Each column with one that shows its values: downstream, or elsewhere in its family."""
        yield from self.lineage.shown_pairs()
        yield from shared_columns([self._tables.structure(number) for number in self._heads])

    def entries_for(self, name: str) -> set[str]:
        """A table or a column as lists name it: of a member or of `events_*`, that of the head,
        and that of the family.
        """
        parts = split_name(name)
        table, column = parts[: self.dialect.name_parts], parts[self.dialect.name_parts :]
        found = matched_by(self._tables, table) or self._tables.fitting(table)
        heads = {self._heads[number] for number in found if number in self._heads}
        families = filter(None, (self._details(number).family for number in heads))
        refs = (ref for family in families for ref in (family.head, family.ref))
        return {name, *(ref.display(self.dialect, *column[:1]) for ref in refs)}

    @property
    def entry_count(self) -> int:
        """Of tables, counting each family once."""
        return len(self._listed)

    @cached_property
    def _heads(self) -> dict[int, int]:
        return table_facts.of_all_tables(self._scanned, "head")

    @cached_property
    def _listed(self) -> list[int]:
        return [n for n in self._tables.in_order if self._heads.get(n, n) == n]

    def join_rows(self) -> list[tuple[int, int, str]]:
        """The child, the parent and the JSON of each join that is not rejected."""
        sql = "SELECT child, parent, content FROM joins WHERE status != 'rejected'"
        return self.indexes["joins"].rows(f"{sql} ORDER BY child, rowid")

    @cached_property
    def overrides(self) -> dict[tuple[TableRef, str], bool]:
        """The columns that someone marked: True for personal."""
        marks = from_json(self._scanned.metadata["overrides"])
        return {(TableRef(*ref), column): personal for *ref, column, personal in marks}

    def guarded_tables(self) -> Iterator[TableDetails]:
        """Those with a column that is personal, free text or marked. Far quicker than `tables`."""
        marked = (self._number_of(ref) for ref, _ in self.overrides)
        numbers = {*self._withholding, *marked}
        return (read_details(self.indexes, number) for number in sorted(numbers))

    @cached_property
    def _withholding(self) -> list[int]:
        return withholding_numbers(self._scanned)

    def names(self) -> Iterator[tuple[TableRef, list[str]]]:
        """Each table with the names of its columns, far quicker than `tables`."""
        return (read_names(self._scanned, number) for number in self._tables.in_order)

    def joins(self) -> list[Join]:
        """Of every status."""
        return read_joins(self.indexes["joins"])

    def some_joins(
        self, status: Status, table: TableRef | None = None, start: int = 0, end: int | None = None
    ) -> list[Join]:
        """A slice of those with one status, in the whole catalog or at either end of a table."""
        count = -1 if end is None else end - start
        condition = f"status = ? AND {self._at(table)}"
        return read_joins(self.indexes["joins"], condition, status, part=f"{start:d}, {count:d}")

    def count_joins(self, table: TableRef | None = None) -> Counter[Status]:
        sql = f"SELECT status, count(*) FROM joins WHERE {self._at(table)} GROUP BY status"
        return Counter(dict(self.indexes["joins"].rows(sql)))

    def _at(self, table: TableRef | None) -> str:
        if table is None:
            return "true"
        number, *_ = matched_by(self._tables, table.parts(self.dialect)) or [self._number_of(table)]
        return f"{self._heads.get(number, number)} IN (child, parent)"

    def most_joined_tables(self, limit: int) -> list[str]:
        """Display names: where to start in a warehouse that one does not know."""
        return [entity.display for entity in self.tables_by_joins(0, limit)]

    def tables_by_joins(self, start: int, end: int) -> list[Entity]:
        """A slice of the tables, the most joined first."""
        return self._tables.entities(self._most_joined_first[start:end], self.dialect)

    @cached_property
    def _most_joined_first(self) -> list[int]:
        rows = self.indexes["joins"].rows(
            "SELECT child, parent FROM joins WHERE status = 'accepted'"
        )
        joined = Counter(chain.from_iterable(rows))
        weights = self.preferences()
        return sorted(self._listed, key=lambda number: (-weights.get(number, 1), -joined[number]))

    def search(self, query: str, limit: int = 10) -> list[Hit]:
        """Tables and columns by name, comment, description and value, best first."""
        ranked = self._ranker.rank(query, limit)
        entities = self._tables.entities([each.number for each in ranked], self.dialect)
        return [
            Hit(**vars(entity), matched_on=each.field, score=each.score)
            for entity, each in zip(entities, ranked, strict=True)
        ]

    def unknown_words(self, query: str) -> list[str]:
        """Those for which `search` finds nothing."""
        return self._ranker.unknown_words(query)

    def words(self) -> list[str]:
        """Of names, comments and descriptions."""
        return self._ranker.words()

    def find_value(self, value: str, limit: int | None = None) -> list[ValueHit]:
        """The columns seen to hold `value`, whatever its case, accents and separators."""
        found = dictionary.holders(self._scanned, value)[:limit]
        entities = self._tables.entities([number for number, _ in found], self.dialect)
        return [
            ValueHit(**vars(entity), value=spelling)
            for entity, (_, spelling) in zip(entities, found, strict=True)
        ]

    def count_value(self, value: str) -> int:
        return len(dictionary.holders(self._scanned, value))

    def similar_values(self, value: str) -> list[str]:
        """Other stored values, folded, that are spelled much like `value` or contain it."""
        return dictionary.similar_keys(value, self._value_keys)

    def _number_of(self, ref: TableRef) -> int:
        number = self._tables.number_of(ref)
        if number is None:
            display = ref.display(self.dialect)
            raise UnknownName("table", display, self.closest_tables(display))
        return number

    def _closest_elsewhere(self, table_parts: list[str], column_name: str) -> list[str]:
        """For a column whose table was left out or did not resolve."""
        if not table_parts:
            hits = self.search(column_name, 4 * MAX_CANDIDATES)
            named = (hit.display for hit in hits if hit.column and hit.matched_on == "name")
            return list(named)[:MAX_CANDIDATES]
        tables = self.closest_tables(".".join(display_part(p, self.dialect) for p in table_parts))
        found = (self.find_table(split_name(display)) for display in tables)
        return [c for table in found if table for c in self.closest_columns(table, column_name)[:1]]

    @cached_property
    def _value_keys(self) -> list[str]:
        return [key for (key,) in self._scanned.rows("SELECT DISTINCT key FROM dictionary")]

    @cached_property
    def _ranker(self) -> "Ranker":
        from thoth_pipeline.catalog.ranking import Ranker  # numpy, which only a search needs

        size = self.table_count + self.column_count
        queries = self.popularity()
        weights = self.preferences() | {n: 0 for n, head in self._heads.items() if n != head}
        tables = {number: queries.get(number, 0) for number in self._tables.in_order}
        return Ranker((self._scanned, self.indexes["descriptions"]), tables, size, weights)


_opened = Cache[Catalog](holds_values=True)


def open_catalog(
    project: Project, connection_name: str | None = None, stored: Scan | None = None
) -> Catalog:
    """The current catalog, rebuilt first where it is stale, missing or damaged.

    A scan passes what it has just `stored`, while it still holds the privacy lock, and the build
    then reads none of its files.
    """
    connection = project.connection(connection_name)
    inputs = Inputs.look(project, connection)

    def reopen(_: object) -> Catalog:
        indexes = {part: index for part in inputs.stamps if (index := inputs.current(part))}
        if len(indexes) < len(inputs.stamps):
            from thoth_pipeline.catalog.build import build_indexes  # readers never pay for it
            from thoth_pipeline.privacy.marking import enforce_marks

            with Inputs.held(project, connection, stored) as held:
                current = {part for part in indexes if held.stamps[part] == inputs.stamps[part]}
                indexes = build_indexes(held)
                # A description makes nothing personal, and a scan has just enforced the marks.
                is_enforced = stored or indexes.keys() - current <= {"descriptions"}
                if not is_enforced and enforce_marks(project, Catalog(connection.name, indexes)):
                    indexes = build_indexes(Inputs.look(project, connection))
        return Catalog(connection.name, indexes)

    key = project.root, connection.name
    return _opened.get(key, inputs.stamps, reopen, lambda kept: kept.is_current(inputs))
