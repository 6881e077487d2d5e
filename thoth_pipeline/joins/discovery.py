"""Finding the keys and joins that nobody declared, from the samples that the profiler reads.

Each sample is boiled down to a sketch with its keys (samples/). Indexes of names and values propose
candidates, the warehouse settles what samples cannot, and a fitted model (inference/) turns each
candidate's features (features/) into its probability.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from thoth_pipeline.joins.features.values import value_features
from thoth_pipeline.joins.graph import decided_joins, declared_joins, join_order, known_keys
from thoth_pipeline.joins.inference import report
from thoth_pipeline.joins.inference.choice import choose
from thoth_pipeline.joins.inference.measure import measure, read_each
from thoth_pipeline.joins.inference.proposal import propose
from thoth_pipeline.joins.inference.scoring import score, worth_reading
from thoth_pipeline.joins.last_result import Memo
from thoth_pipeline.joins.names.naming import table_readings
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
from thoth_pipeline.project.folder import Project
from thoth_pipeline.scan_store.store import DamagedScan, latest_profiled_scan
from thoth_pipeline.warehouse.base import Warehouse

UNREAD = replace(NOTHING, complete=False)
MayJoin = Callable[[TableRef, tuple[TableRef, tuple[str, ...]]], bool]
"""Whether a table may refer to a key at all. Copies of one parent would share its probability."""


class Discovery:
    def __init__(self, project: Project, warehouse: Warehouse, tables: Sequence[Table]) -> None:
        self._warehouse = warehouse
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
        self._skipped: list[tuple[Table, Sequence[ColumnProfile]]] = []
        self.settled = True
        """False once the warehouse has failed to answer a query."""
        statements = self._hints.keys, self._hints.joins, self._hints.used_joins, self._accepted
        self._memo = Memo(project, warehouse, tables, statements)

    def add(self, table: Table, sample: Sample | None, profiles: Sequence[ColumnProfile]) -> None:
        """Once for each readable table, from any thread. The sample is not kept."""
        if sample is None:
            self._skipped.append((table, profiles))
            return
        sketch = sketch_table(table, self._readings[table.ref], sample, self._budget)
        sketch.keys = find_keys(sketch, self._keys[table.ref], profiles)
        if (key := self._watched.get(table.ref)) and sketch.columns.keys() >= set(key.columns):
            columns = tuple(sketch.columns[name] for name in key.columns)
            if key_sketch(sketch, columns).unique is False:
                self._broken.append(key)
        trim(sketch, self._budget)
        self._sketches[table.ref] = sketch

    def finish(self, may_join: MayJoin = lambda *_: True) -> Relationships:
        skipped = {table.ref for table, _ in self._skipped}
        if not self._sketches and (unchanged := self._memo.recall(skipped)):
            return unchanged
        self._read_skipped()
        read = set(self._sketches)
        relationships = self._discover(may_join)
        if self.settled:
            self._memo.keep(read, relationships)
        while self._sketches:  # a key refers back to its table, which would keep both in memory
            self._sketches.popitem()[1].keys.clear()
        return relationships.model_copy(
            update={"broken_keys": tuple(sorted(self._broken, key=str))}
        )

    def sketches(self) -> list[TableSketch]:
        """A table that was not read is there too, with its names alone."""
        for table in self._tables:
            if table.ref not in self._sketches and table.kind not in COMPUTED_KINDS:
                self.add(table, UNREAD, ())
        sketches = [self._sketches[t.ref] for t in self._tables if t.ref in self._sketches]
        recognize_habitual_ids(sketches)
        return sketches

    def _discover(self, may_join: MayJoin) -> Relationships:
        sketches = self.sketches()
        declared = self._as_candidates(self._declared)
        accepted = self._as_candidates(self._accepted)
        stated_sides = [(join.child, join.child_columns) for join in self._declared]
        candidates = [
            each
            for each in propose(sketches, dict(self._uses()), stated_sides)
            if may_join(each.child.table.ref, (each.parent.table.ref, each.key.names))
        ]
        unread = worth_reading(candidates, sketches, value_features)
        self.settled &= measure(self._warehouse, [*unread, *declared.values(), *accepted.values()])
        candidates = [each for each in candidates if each.is_possible]
        known = list(declared.values())
        choices = choose(*score(candidates, known, sketches), known) if candidates else []
        chosen = [choice.candidate for choice in choices if choice.candidate.overlap]
        self.settled &= measure(self._warehouse, chosen, filter(None, map(report.own_key, chosen)))
        stated = accepted | declared
        joins = {join.link: report.measured(join, each) for join, each in stated.items()}
        joins |= {
            j.link: report.without_parents(j) for j in self._declared if self._lacks_parents(j)
        }
        joins |= {join.link: join for join in map(report.inferred, choices)}
        return Relationships(
            keys=tuple(report.keys(sketches, choices)),
            joins=tuple(sorted(joins.values(), key=join_order)),
        )

    def _read_skipped(self) -> None:
        """Nothing of a table's values is stored, so one that the profiler skipped is read now."""

        def read(skipped: tuple[Table, Sequence[ColumnProfile]]) -> None:
            table, profiles = skipped
            columns = [profile.column for profile in profiles if profile.distinct_count]
            self.add(table, read_sample(self._warehouse, table, columns), profiles)

        self.settled &= read_each(self._warehouse, read, self._skipped, self._warehouse.concurrency)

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


def _composite_keys(project: Project, connection: str) -> dict[TableRef, Key]:
    """Those of the last scan. A profile counts single columns, so it cannot show one break."""
    with suppress(DamagedScan, FileNotFoundError):
        if (scan := latest_profiled_scan(project, connection)) and scan.relationships:
            return {k.table: k for k in scan.relationships.keys if k.primary and len(k.columns) > 1}
    return {}


def _key_of(table: TableSketch, columns: tuple[ColumnSketch, ...]) -> KeySketch:
    """What a stated join refers to need not be a key that was found, nor unique."""
    for key in table.keys:
        if key.columns == columns:
            return key
    return key_sketch(table, columns)
