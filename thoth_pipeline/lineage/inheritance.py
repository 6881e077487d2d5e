"""The joins of each layer.

From `raw_orders.customer -> raw_customers.id`, the view `stg_orders` inherits a join to
`stg_customers`. A join found from the mart `orders` to `raw_customers` is moved to the mart
`customers`, and one from `orders` to `raw_orders` is dropped: that is lineage.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from thoth_pipeline.lineage.graph import Graph, Side
from thoth_pipeline.lineage.layers import layer_of, layers_apart, subject_of
from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.model.joins import Join, Link
from thoth_pipeline.model.lineage import ColumnRef, Keys
from thoth_pipeline.model.name_resolution import Tables
from thoth_pipeline.model.structure import COMPUTED_KINDS
from thoth_pipeline.sql.dialects import Dialect


class LayeredJoins:
    def __init__(self, tables: Tables, dialect: Dialect, graph: Graph, keys: Keys) -> None:
        self._tables, self._dialect, self._graph, self._keys = tables.by_ref, dialect, graph, keys
        self._holders: dict[frozenset[ColumnRef], list[Side]] = defaultdict(list)
        for side in ((table, key) for table in keys for key in keys[table]):
            self._holders[frozenset(graph.root(side))].append(side)

    def within_layers(self, found: Iterable[Join]) -> list[Join]:
        """Of the joins found in the data, those that are not lineage, each to its own layer."""
        joins: dict[Link, Join] = {}
        for join in sorted(found, key=lambda join: -join.confidence):
            moved = self._moved(join) if join.origin == "inferred" else join
            if moved and (moved.link not in joins or _is_surer(moved, joins[moved.link], join)):
                joins[moved.link] = moved
        return list(joins.values())

    def inherited(self, joins: Sequence[Join]) -> list[Join]:
        """What the tables downstream gain from `joins`, which people's verdicts are already in."""
        accepted = [join for join in joins if join.status == "accepted"]
        taken = {self._identity(j) for j in joins if j.status == "accepted" or j.decided_by}
        gained = []
        accepted.sort(key=lambda join: -len(self._graph.upstream(join.child)))
        stated = {self._identity(join) for join in joins if join.status == "rejected"}
        for join in (*self._passed_down(accepted, stated), *self._carried_keys()):
            if (identity := self._identity(join)) not in taken:
                taken.add(identity)
                gained.append(join)
        return [*gained, *self._to_lone_views([*accepted, *gained])]

    def _moved(self, join: Join) -> Join | None:
        child = join.child, join.child_columns
        parent = self._best_parent(child, (join.parent, join.parent_columns))
        if self._is_lineage(child, parent):
            return None
        if parent[0] == join.parent:
            return join
        reason = f"Found for {self._name(join.parent)}, which has the same key in another layer."
        return self._like(join, child, parent, reason, join.evidence)

    def _is_lineage(self, child: Side, parent: Side) -> bool:
        one, other = child[0], parent[0]
        if child == parent or self._graph.is_copy(one, other):
            return True
        if layer_of(one) == layer_of(other) or not self._is_key(child):
            return False
        same_key = self._graph.root(child) == self._graph.root(parent)
        return same_key or subject_of(one) == subject_of(other)

    def _passed_down(self, joins: Sequence[Join], rejected: set[object]) -> Iterator[Join]:
        """A column follows the nearest table that says where it leads, its own first.

        Only a join that somebody stated passes that by, and only where a definition is known.
        """
        follows = {(join.child, join.child_columns): join.child for join in joins}
        for join in joins:
            is_stated = join.origin != "inferred" or join.decided_by
            for child in self._graph.carriers((join.child, join.child_columns)):
                parent = self._best_parent(child, (join.parent, join.parent_columns))
                above = [(t, (name,)) for t, name in self._graph.origins((child[0], child[1][0]))]
                root = self._graph.root(parent)
                if any((side, root) in rejected for side in above):
                    continue
                if self._can_join(child, parent) and (
                    follows.setdefault(child, join.child) == join.child
                    or (is_stated and self._graph.derivations[child[0]].known_from != "data")
                ):
                    own = self._name(join.child, join.child_columns)
                    target = self._name(join.parent, join.parent_columns)
                    yield self._like(join, child, parent, f"Inherited from {own} = {target}.")

    def _carried_keys(self) -> Iterator[Join]:
        """A view of order lines that shows `orders.id` refers to orders."""
        for sides in self._holders.values():
            key = min(sides, key=lambda side: len(self._graph.upstream(side[0])))
            for child in self._graph.carriers(key):
                parent = self._best_parent(child, key)
                repeats = self._keys.get(child[0]) and not self._is_key(child)
                if repeats and self._can_join(child, parent):
                    reason = f"Its query takes the value from the key {self._name(*key)}."
                    yield self._like(None, child, parent, reason)

    def _to_lone_views(self, joins: Sequence[Join]) -> Iterator[Join]:
        """`orders` also refers to a view of all customers, unless a view of orders does."""
        served = {
            (join.parent, self._graph.root((join.child, join.child_columns))) for join in joins
        }
        for join in joins:
            child = join.child, join.child_columns
            for parent in self._graph.carriers((join.parent, join.parent_columns)):
                view = parent[0]
                if (
                    self._is_view(view)
                    and (view, self._graph.root(child)) not in served
                    and layer_of(view) == layer_of(join.child)
                    and self._is_key(parent)
                    and self._graph.keeps_rows(view, parent[1][0])
                    and view not in self._graph.downstream(join.child)
                    and self._can_join(child, parent)
                ):
                    reason = f"The view has every row of {self._name(join.parent)}."
                    yield self._like(join, child, parent, reason)

    def _best_parent(self, child: Side, parent: Side) -> Side:
        """Of the tables that have the parent's key, the one nearest to the child's layer."""
        own, root = child[0], self._graph.root(parent)
        if (holders := self._holders.get(frozenset(root), [parent])) == [parent]:
            return parent

        def distance(side: Side) -> tuple[object, ...]:
            table = side[0]
            return (
                *layers_apart(own, table),
                subject_of(table) != subject_of(parent[0]),
                self._is_view(table) != self._is_view(own),
                table != parent[0],
                repr(table),
            )

        candidates = [parent]
        for table, key in holders:
            names = dict(zip(self._graph.root((table, key)), key, strict=True))
            side = table, tuple(names[each] for each in root)
            # A join to `vip_customers` would silently lose the other customers' orders.
            is_whole = self._graph.keeps_rows(table, key[0]) or (
                layer_of(table) != layer_of(parent[0]) and self._graph.is_copy(table, parent[0])
            )
            if is_whole and self._types(side) == self._types(child):
                candidates.append(side)
        return min(candidates, key=distance)

    def _can_join(self, child: Side, parent: Side) -> bool:
        return self._types(child) == self._types(parent) and not self._is_lineage(child, parent)

    def _like(
        self, join: Join | None, child: Side, parent: Side, reason: str, more: Sequence[str] = ()
    ) -> Join:
        is_single = self._is_key(parent) or (join and join.cardinality != "many_to_many")
        to_one = "one_to_one" if self._is_key(child) else "many_to_one"
        if (
            join
            and parent[0] != join.parent
            and not self._graph.keeps_rows(parent[0], parent[1][0])
        ):
            # What was measured, such as "All rows have a parent", was of the other table.
            more = [
                f"Against: {self._name(parent[0])} may not have the same rows as "
                f"{self._name(join.parent)}, so some rows may have no parent in it."
            ]
        return Join.model_validate(
            {
                **(join.model_dump(include={"status", "confidence"}) if join else {}),
                "child": child[0],
                "child_columns": child[1],
                "parent": parent[0],
                "parent_columns": parent[1],
                "origin": "inferred",
                "cardinality": to_one if is_single else "many_to_many",
                "evidence": (reason, *more),
            }
        )

    def _identity(self, join: Join) -> object:
        """The same for joins of one column to one key, in whichever layer."""
        return (join.child, join.child_columns), self._graph.root(
            (join.parent, join.parent_columns)
        )

    def _is_key(self, side: Side) -> bool:
        return any(set(key) <= set(side[1]) for key in self._keys.get(side[0], ()))

    def _is_view(self, table: TableRef) -> bool:
        return self._tables[table].kind in COMPUTED_KINDS

    def _types(self, side: Side) -> list[str]:
        types = {column.name: column.dimension_type for column in self._tables[side[0]].columns}
        return [types[name] for name in side[1]]

    def _name(self, table: TableRef, columns: Sequence[str] = ()) -> str:
        return ".".join(filter(None, (table.display(self._dialect), ", ".join(columns))))


def _is_surer(moved: Join, kept: Join, found: Join) -> bool:
    """An accepted join beats one for review. Of equals, the one that was measured as it stands."""
    if kept.origin != "inferred" or moved.origin != "inferred":
        return moved.origin != "inferred"
    if moved.status != kept.status:
        return moved.status == "accepted"
    return moved is found
