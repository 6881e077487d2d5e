"""A scan's lineage, and the keys and joins that follow from it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial

from thoth_pipeline.joins.graph import effective_joins, join_order, known_keys
from thoth_pipeline.knowledge_store.hints import load_hints
from thoth_pipeline.lineage.graph import Graph, Side
from thoth_pipeline.lineage.inheritance import LayeredJoins
from thoth_pipeline.lineage.layers import is_date_spine, layers_apart
from thoth_pipeline.lineage.standing import load_marks, standing_path
from thoth_pipeline.model.display_names import TableRef, split_name
from thoth_pipeline.model.families import find_families, shared_columns
from thoth_pipeline.model.joins import Join, Key, Relationships
from thoth_pipeline.model.lineage import ColumnRef, Derivation
from thoth_pipeline.model.name_resolution import Tables
from thoth_pipeline.model.structure import Table
from thoth_pipeline.project.folder import Project
from thoth_pipeline.scan_store.store import DamagedScan, latest_profiled_scan
from thoth_pipeline.scanning.skipped import Figures
from thoth_pipeline.scanning.untested import with_untested
from thoth_pipeline.warehouse.base import Warehouse


class Tracing:
    """Copies are known before the search for joins. Views come after it: they need its keys."""

    def __init__(
        self,
        project: Project,
        warehouse: Warehouse,
        tables: Sequence[Table],
        figures: Figures,
    ) -> None:
        self._project, self._warehouse, self._name = project, warehouse, warehouse.connection.name
        self._tables, self._known, self._families = tables, Tables(tables), find_families(tables)
        self._figures = figures
        self._copies = figures.copies(left_out=self._families)
        self._hints = load_hints(project, self._name)
        imported = self._hints.derivations
        present = self._known.by_ref
        self._imported = [each.among(present) for each in imported if each.table in present]
        self.known_lineage = [*self._imported, *self._copies]
        self._graph = Graph(self.known_lineage)
        self._spines = {table.ref for table in tables if is_date_spine(table)}
        self._copies_of: dict[Side, list[TableRef]] = {}

    def may_join(self, child: TableRef, key: Side) -> bool:
        """Not its own copy, a date spine, or a table that has a copy in a nearer layer."""
        graph, (parent, _) = self._graph, key
        if child in self._spines or parent in self._spines:
            return False
        if not (graph.reads(parent) or graph.readers(parent)):
            return True
        if key not in self._copies_of:
            root = graph.root(key)
            first = root[0][0], tuple(name for _, name in root)
            self._copies_of[key] = [
                table
                for table, own in (first, *graph.carriers(first))
                if graph.is_copy(table, parent) and self._holds_key(table, own)
            ]

        distance = partial(layers_apart, child)
        nearer = (each for each in self._copies_of[key] if distance(each) < distance(parent))
        return not (graph.is_copy(child, parent) or any(nearer))

    def with_lineage(self, found: Relationships) -> Relationships:
        place = self._project, self._name, self._tables
        keys = known_keys(self._known, self._hints, found)
        views = self._trace_views(keys)
        graph = Graph([*views, *self._imported, *self._copies])
        joins = with_untested(
            found.joins,
            lambda: effective_joins(*place, self._earlier),
            self._figures,
            self._warehouse.dialect,
        )
        gained = [
            Key(table=view.table, columns=key)
            for view in views
            for key in view.keys
            if set(key) not in map(set, keys[view.table])
        ]
        for key in gained:
            keys[key.table].append(key.columns)
        if self._families:
            effective = effective_joins(*place, found)
            carried = {join.link: join for join in self._verdicts_at_heads(effective)}
            joins = [*(j for j in joins if j.link not in carried), *carried.values()]
        if graph.derivations:
            layered = LayeredJoins(self._known, self._warehouse.dialect, graph, keys)
            joins = layered.within_layers(joins)
            effective = effective_joins(*place, found.model_copy(update={"joins": joins}))
            joins = list({j.link: j for j in (*joins, *layered.inherited(effective))}.values())
        return Relationships(
            keys=(*found.keys, *gained),
            broken_keys=found.broken_keys,
            joins=tuple(sorted(joins, key=join_order)),
            derivations=(*views, *self._copies),
        )

    def copied_columns(self, traced: Relationships) -> list[tuple[ColumnRef, ColumnRef]]:
        """Each column with one that shows its values, for privacy to follow."""
        graph = Graph([*traced.derivations, *self._imported])
        return [*graph.shown_pairs(), *shared_columns(self._tables)]

    def idle_marks(self) -> Iterator[str]:
        """A typo in standing.yaml would leave a deprecated table unmarked."""
        path = standing_path(self._project, self._name).relative_to(self._project.root)
        for mark in load_marks(self._project, self._name):
            if "*" not in mark.table and not self._known.find(split_name(mark.table)):
                yield f"{path} lists {mark.table}, and no single scanned table has that name."

    @cached_property
    def _earlier(self) -> Relationships:
        with suppress(DamagedScan):
            if (last := latest_profiled_scan(self._project, self._name)) and last.relationships:
                return last.relationships
        return Relationships()

    def _holds_key(self, table: TableRef, names: Sequence[str]) -> bool:
        """It was read, and the column is unique. Of several columns, a profile cannot tell."""
        columns = self._figures.get(table, ())
        return any(len(names) > 1 or (c.column, c.uniqueness_ratio) == (*names, 1) for c in columns)

    def _trace_views(self, keys: dict[TableRef, list[tuple[str, ...]]]) -> list[Derivation]:
        if not any(table.definition_digest for table in self._tables):
            return []
        from thoth_pipeline.lineage.queries import Definitions  # sqlglot

        warehouse = self._warehouse
        if not warehouse.listed:  # the structure was read by an earlier step
            warehouse.introspect()
        views = (each for each in self._earlier.derivations if each.known_from == "view")
        queries = warehouse.definitions
        return Definitions(
            self._known, warehouse.dialect, queries, keys, "view", views
        ).derivations()

    def _verdicts_at_heads(self, joins: Sequence[Join]) -> Iterator[Join]:
        """Yesterday's verdict names yesterday's table. That on the latest member counts."""

        def head(table: TableRef) -> TableRef:
            return self._families[table].head if table in self._families else table

        names = self._known.column_names
        for join in (each for each in joins if each.decided_by):
            child, parent = head(join.child), head(join.parent)
            fits = names[child] >= set(join.child_columns) and names[parent] >= set(
                join.parent_columns
            )
            if fits and (child, parent) != (join.child, join.parent):
                yield join.model_copy(
                    update={"child": child, "parent": parent, "origin": "inferred"}
                )
