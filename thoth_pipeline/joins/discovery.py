"""Finding the keys and joins that nobody declared, from the samples that the profiler reads.

Each sample is boiled down to a sketch with its keys (samples/). Indexes of names and values propose
candidates, the warehouse settles what samples cannot, and a fitted model (inference/) turns each
candidate's features (features/) into its probability. A rescan starts from what the last scan
remembered (rescan/), and searches again only where a changed table is within reach.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, TypeVar

from thoth_pipeline.joins.features.table import Numbers
from thoth_pipeline.joins.graph import decided_joins, declared_joins, join_order, known_keys
from thoth_pipeline.joins.inference import report
from thoth_pipeline.joins.inference.choice import Choice, choose
from thoth_pipeline.joins.inference.measure import measure, read_each
from thoth_pipeline.joins.inference.model import fitted_model
from thoth_pipeline.joins.inference.polymorphic import polymorphic_joins
from thoth_pipeline.joins.inference.scoring import Round, first_round, second_round, worth_reading
from thoth_pipeline.joins.names.naming import table_readings
from thoth_pipeline.joins.rescan.changes import Changes
from thoth_pipeline.joins.rescan.memory import Memory
from thoth_pipeline.joins.rescan.outlines import Outline, looks_of, unpack, withhold
from thoth_pipeline.joins.rescan.weighings import Weighings
from thoth_pipeline.joins.samples.candidate import Candidate
from thoth_pipeline.joins.samples.keys import find_keys, key_sketch, recognize_habitual_ids
from thoth_pipeline.joins.samples.sketch import (
    Budget,
    ColumnSketch,
    KeySketch,
    TableSketch,
    sketch_table,
    trim,
)
from thoth_pipeline.knowledge_store.hints import load_hints
from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.model.joins import Join, Key, Relationships
from thoth_pipeline.model.name_resolution import Tables
from thoth_pipeline.model.profile import ColumnProfile
from thoth_pipeline.model.structure import COMPUTED_KINDS, Table
from thoth_pipeline.profiling.sample import NOTHING, Sample, read_sample
from thoth_pipeline.project.derived import Derived
from thoth_pipeline.project.folder import Project
from thoth_pipeline.project.versions import content_version
from thoth_pipeline.scan_store.store import DamagedScan, latest_profiled_scan
from thoth_pipeline.warehouse.base import Disconnected, Warehouse, WarehouseError

UNREAD = replace(NOTHING, complete=False)
MayJoin = Callable[[TableRef, tuple[TableRef, tuple[str, ...]]], bool]
"""Whether a table may refer to a key at all. Copies of one parent would share its probability."""
Figures = Mapping[TableRef, Sequence[ColumnProfile]]
Proposed = Mapping[TableSketch, Sequence[Candidate]]
T = TypeVar("T")


class SkippedTables(NamedTuple):
    """The tables that the profiler did not read, because they have not changed."""

    stamps: Mapping[TableRef, str]
    """Each names the reading that the table's figures come from."""
    figures: Figures


class Discovery:
    def __init__(
        self,
        project: Project,
        warehouse: Warehouse,
        tables: Sequence[Table],
        *,
        remembers: bool = False,
    ) -> None:
        """It `remembers` where the engine can tell the next scan that a table has not changed."""
        self._warehouse, self._remembers = warehouse, remembers
        self._tables = tables
        name, known = warehouse.connection.name, Tables(tables)
        self._hints = load_hints(project, name)
        self._declared = declared_joins(known, self._hints)
        decided = decided_joins(project, name, known).values()
        self._accepted = [join for join in decided if join.status == "accepted"]
        self._keys = known_keys(known, self._hints, None)
        self._watched = _composite_keys(project, name)
        self._broken: list[Key] = []
        self._budget = Budget.for_tables(tables)
        columns = {column.name for table in tables for column in table.columns}
        readings = table_readings([table.name for table in tables], columns)
        self._readings = dict(zip(known.by_ref, readings, strict=True))
        self._sketches: dict[TableRef, TableSketch] = {}
        self._looks: dict[TableRef, Sequence[ColumnProfile]] = {}
        self._path = Derived.JOIN_MEMORY.path(project, name) / "memory.bin"
        self._memory = Memory()
        self.settled = True
        """False once the warehouse has failed to answer a query."""

    def add(self, table: Table, sample: Sample, profiles: Sequence[ColumnProfile]) -> None:
        """Once for each table that was read, from any thread. The sample is not kept."""
        sketch = sketch_table(table, self._readings[table.ref], sample, self._budget)
        sketch.keys = find_keys(sketch, self._keys[table.ref], profiles)
        if (key := self._watched.get(table.ref)) and sketch.columns.keys() >= set(key.columns):
            columns = tuple(sketch.columns[name] for name in key.columns)
            if key_sketch(sketch, columns).unique is False:
                self._broken.append(key)
        trim(sketch, self._budget)
        self._sketches[table.ref], self._looks[table.ref] = sketch, profiles

    def finish(self, may_join: MayJoin, lineage: object, skipped: SkippedTables) -> Relationships:
        """`lineage` is all that `may_join` depends on."""
        hints = self._hints
        said = content_version([hints.joins, hints.used_joins, self._accepted, lineage])
        try:
            found = self._recall(
                may_join, said, skipped, Memory.read(self._path) if skipped.stamps else Memory()
            )
        except Disconnected:
            raise
        except WarehouseError:  # an outline could not be filled in
            self._sketches = {r: s for r, s in self._sketches.items() if not isinstance(s, Outline)}
            found = self._recall(may_join, said, skipped, Memory())
        while self._sketches:  # a key refers back to its table, which would keep both in memory
            self._sketches.popitem()[1].keys.clear()
        return found.model_copy(update={"broken_keys": tuple(sorted(self._broken, key=str))})

    def remember(self, stamps: Mapping[TableRef, str], screened: Figures) -> None:
        """For the next scan, without the values of any column that is withheld.

        `screened` has the tables that privacy has just judged; `stamps`, those that may be skipped.
        """
        if not (stamps and self.settled):
            self._path.unlink(missing_ok=True)
            return
        tables, judged = dict(self._memory.tables), {**self._looks, **screened}
        for ref, each in tables.items():
            sketch = withhold(each.sketch, looks_of(judged[ref])) if ref in judged else each.sketch
            tables[ref] = each._replace(stamp=self._stamp(ref, stamps), sketch=sketch)
        if tables:
            replace(self._memory, tables=tables).write(self._path)

    def sketches(self) -> list[TableSketch]:
        """A table that was not read is there too, with its names alone."""
        for table in self._tables:
            if table.ref not in self._sketches and table.kind not in COMPUTED_KINDS:
                self.add(table, UNREAD, ())
        sketches = [self._sketches[t.ref] for t in self._tables if t.ref in self._sketches]
        recognize_habitual_ids(sketches)
        return sketches

    def _stamp(self, table: TableRef, stamps: Mapping[TableRef, str]) -> str:
        return content_version([stamps[table], self._keys[table]]) if table in stamps else ""

    def _recall(
        self, may_join: MayJoin, said: str, skipped: SkippedTables, memory: Memory
    ) -> Relationships:
        """A skipped table has its outline in `memory`, or else its sample is read now."""
        unread = [
            t for t in self._tables if t.ref in skipped.stamps and t.ref not in self._sketches
        ]
        stamps = {ref: each.stamp for ref, each in memory.tables.items()}
        kept = {t.ref: t for t in unread if stamps.get(t.ref) == self._stamp(t.ref, skipped.stamps)}
        searched = {
            t.ref for t in self._tables if t.kind not in COMPUTED_KINDS
        } | self._sketches.keys()
        if kept and kept.keys() == searched == stamps.keys() and said == memory.statements:
            self._memory = memory
            return Relationships.model_validate_json(memory.relationships)

        def read(table: Table) -> None:
            profiles = skipped.figures[table.ref]
            columns = [profile.column for profile in profiles if profile.distinct_count]
            self.add(table, read_sample(self._warehouse, table, columns), profiles)

        self._read_each(read, [table for table in unread if table.ref not in kept])
        reader = partial(read_sample, self._warehouse)
        for ref, table in kept.items():
            packed = memory.tables[ref].sketch
            self._sketches[ref] = unpack(table, self._readings[ref], packed, reader, self._budget)
        return self._discover(may_join, said, memory)

    def _discover(self, may_join: MayJoin, said: str, memory: Memory) -> Relationships:
        sketches, weighings = self.sketches(), Weighings(memory)
        changes = Changes(sketches, memory, weighings)
        reshaped = said != memory.statements or changes.is_reshaped()
        self._read_each(Outline.fill, changes.worth_reading(self._looks))
        declared, accepted = map(self._as_candidates, (self._declared, self._accepted))
        stated = accepted | declared
        changes.recall_stated(stated.values())
        self._measure(stated.values())
        proposed = changes.touched(dict(self._uses()), self._declared, reshaped=reshaped)
        judge = _Judge(sketches, list(declared.values()), weighings, may_join, self._measure)

        found, touched = None, [each for each in sketches if each in proposed]
        if not reshaped and len(touched) < len(sketches):
            choices = judge.as_before({each: proposed[each] for each in touched})
            found = None if choices is None else changes.amended(touched, choices)
        if not found:  # a first scan, or a change that may bear on any table
            touched = sketches
            proposed |= {each: changes.untouched(each) for each in sketches if each not in proposed}
            choices = judge.afresh(proposed)
            found = tuple(report.keys(sketches, choices)), list(map(report.inferred, choices))

        keys, inferred = found
        joins = {join.link: join for join in (*self._stated_joins(stated), *inferred)}
        for join in polymorphic_joins(touched, sketches, [*self._declared, *joins.values()]):
            stands = join.link in joins and joins[join.link].origin != "inferred"
            if not stands and may_join(join.child, (join.parent, join.parent_columns)):
                joins[join.link] = join
        relationships = Relationships(
            keys=keys, joins=tuple(sorted(joins.values(), key=join_order))
        )
        if self._remembers:
            self._memory = changes.remembered(proposed, stated.values(), said, relationships)
        return relationships

    def _stated_joins(self, stated: Mapping[Join, Candidate]) -> Iterator[Join]:
        """Those that were declared or accepted, with what was measured of each."""
        yield from (report.measured(join, each) for join, each in stated.items())
        yield from map(report.without_parents, filter(self._lacks_parents, self._declared))

    def _measure(self, candidates: Iterable[Candidate], keys: Iterable[KeySketch] = ()) -> None:
        unmeasured = [each for each in candidates if each.has_values and not each.orphans]
        children = {each.child: None for each in unmeasured if isinstance(each.child, Outline)}
        self._read_each(Outline.fill, children)  # side by side, before each is asked for
        self.settled &= measure(self._warehouse, unmeasured, keys)

    def _read_each(self, read: Callable[[T], None], things: Iterable[T]) -> None:
        self.settled &= read_each(self._warehouse, read, things, self._warehouse.concurrency)

    def _lacks_parents(self, join: Join) -> bool:
        parent = self._sketches.get(join.parent)
        return bool(
            parent
            and parent.complete
            and not parent.row_count
            and self._columns(join.child, join.child_columns)
        )

    def _columns(self, table: TableRef, names: Sequence[str]) -> tuple[ColumnSketch, ...]:
        """Empty unless each has values that can be compared."""
        columns = self._sketches[table].columns if table in self._sketches else {}
        return tuple(columns[n] for n in names) if all(n in columns for n in names) else ()

    def _as_candidates(self, joins: Sequence[Join]) -> dict[Join, Candidate]:
        candidates = {}
        for join in joins:
            own = self._columns(join.child, join.child_columns)
            targets = self._columns(join.parent, join.parent_columns)
            if own and targets:
                key = _key_of(self._sketches[join.parent], targets)
                candidates[join] = Candidate(self._sketches[join.child], own, key)
        return candidates

    def _uses(self) -> Iterator[tuple[tuple[ColumnSketch, ColumnSketch], int]]:
        for used in self._hints.used_joins:
            own = self._columns(used.child, used.child_columns)
            for one, other in zip(
                own, self._columns(used.parent, used.parent_columns), strict=False
            ):
                yield (one, other), used.queries
                yield (other, one), used.queries


@dataclass(frozen=True)
class _Judge:
    """Takes the proposed candidates through the model's two rounds, and chooses among them."""

    sketches: Sequence[TableSketch]
    declared: list[Candidate]
    weighings: Weighings
    may_join: MayJoin
    measure: Callable[[Iterable[Candidate], Iterable[KeySketch]], None]

    def afresh(self, proposed: Proposed) -> list[Choice]:
        """Of every table."""
        if not (candidates := self._possible(self.sketches, proposed)):
            return []
        first, chances = self._first_round(candidates)
        second = second_round(first, chances, self.declared)
        self.weighings.note(first, chances, second)
        return self._choose(second)

    def as_before(self, proposed: Proposed) -> list[Choice] | None:
        """Of some tables, while the rest says what it said last time. None if it may not."""
        if not (candidates := self._possible(proposed, proposed)):
            return []
        second = self.weighings.second_round_as_before(proposed, *self._first_round(candidates))
        if second is None:
            return None
        return self._choose(second) if second.candidates else []

    def _possible(self, tables: Iterable[TableSketch], proposed: Proposed) -> list[Candidate]:
        """Asks the warehouse about those that are promising, and that samples cannot settle."""
        candidates = [
            each
            for table in tables
            for each in proposed[table]
            if self.may_join(table.table.ref, (each.parent.table.ref, each.key.names))
            if each.is_possible or not each.overlap
        ]
        self.measure(worth_reading(candidates, self.sketches, self.weighings.value_features), ())
        return [each for each in candidates if each.is_possible]

    def _first_round(self, candidates: list[Candidate]) -> tuple[Round, Numbers]:
        first = first_round(candidates, self.sketches, self.weighings.value_features)
        return first, first.chances(fitted_model().first)

    def _choose(self, second: Round) -> list[Choice]:
        choices = choose(second, second.chances(fitted_model().second), self.declared)
        chosen = [choice.candidate for choice in choices if choice.candidate.overlap]
        self.measure(chosen, filter(None, map(report.own_key, chosen)))
        return choices


def _composite_keys(project: Project, connection: str) -> dict[TableRef, Key]:
    """Those of the last scan. A profile counts single columns, so it cannot show one break."""
    with suppress(DamagedScan, FileNotFoundError):
        if scan := latest_profiled_scan(project, connection):
            return {k.table: k for k in scan.found_keys() if k.primary and len(k.columns) > 1}
    return {}


def _key_of(table: TableSketch, columns: tuple[ColumnSketch, ...]) -> KeySketch:
    """What a stated join refers to need not be a key that was found, nor unique."""
    for key in table.keys:
        if key.columns == columns:
            return key
    return key_sketch(table, columns)
