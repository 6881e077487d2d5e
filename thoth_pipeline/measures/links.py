"""The joins between sources: those that the catalog accepts, and those that a source states."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from math import prod

from sqlglot import exp

from thoth_pipeline.knowledge_store.source import SourceJoin
from thoth_pipeline.measures.relations import Node, Relation, Relations
from thoth_pipeline.model.joins import Join
from thoth_pipeline.project.errors import ThothError, UnknownName
from thoth_pipeline.sql.syntax.fragments import conjuncts, own_columns, parse_expression


@dataclass(frozen=True, eq=False, slots=True)
class Link:
    """A join from child to parent."""

    child: Node
    parent: Node
    pairs: tuple[tuple[str, str], ...]
    """Empty for a written condition that does more than equate stored columns."""
    cardinality: str
    written: SourceJoin | None = None
    names: tuple[str, str] | None = None
    """Of the sources at the child's and the parent's end of a written join."""

    @property
    def alias(self) -> str | None:
        return self.written.alias if self.written else None

    @property
    def written_by_parent(self) -> bool:
        return self.written is not None and self.written.relationship == "one_to_many"


@dataclass(frozen=True, slots=True)
class Step:
    link: Link
    up: bool
    """From child to parent."""

    @property
    def start(self) -> Node:
        return self.link.child if self.up else self.link.parent

    @property
    def end(self) -> Node:
        return self.link.parent if self.up else self.link.child

    @property
    def near_columns(self) -> tuple[str, ...]:
        return tuple(pair[not self.up] for pair in self.link.pairs)

    @property
    def far_columns(self) -> tuple[str, ...]:
        return tuple(pair[self.up] for pair in self.link.pairs)


Path = tuple[Step, ...]


def only_goes_up(path: Path) -> bool:
    return all(step.up for step in path)


class Links:
    def __init__(self, relations: Relations) -> None:
        self.relations = relations
        self.parents: dict[Node, list[Link]] = defaultdict(list)
        self.children: dict[Node, list[Link]] = defaultdict(list)
        self.aliased: dict[str, list[Step]] = defaultdict(list)
        joins = relations.catalog.joins()
        written = self._written(joins)
        stated = self._stated = {_identity(link) for link in written}
        self._listed = {table for join in joins for table in (join.child, join.parent)}
        self._lent: dict[Node, list[Link]] = {}
        scanned = (_scanned(join) for join in joins if join.status == "accepted")
        for link in (*written, *(each for each in scanned if _identity(each) not in stated)):
            self.parents[link.child].append(link)
            self.children[link.parent].append(link)
            if link.alias:
                self.aliased[link.alias.casefold()].append(Step(link, not link.written_by_parent))

    def steps_from(self, node: Node) -> list[Step]:
        lent = self.lent_to(node)
        upward = *self.parents.get(node, ()), *(link for link in lent if link.child == node)
        downward = *self.children.get(node, ()), *(link for link in lent if link.parent == node)
        return [Step(link, True) for link in upward] + [Step(link, False) for link in downward]

    def lent_to(self, node: Node) -> list[Link]:
        """A family's joins are listed once, at its head. A member has them when it is named."""
        if isinstance(node, str) or node in self._listed:
            return []
        if node not in self._lent:
            links = map(_scanned, self.relations.catalog.details(node).joins)
            self._lent[node] = [link for link in links if _identity(link) not in self._stated]
        return self._lent[node]

    def end_of(self, step: Step) -> Relation:
        names = step.link.names
        return self.relations.named(names[step.up]) if names else self.relations.at(step.end)

    def start_of(self, step: Step) -> Relation:
        return self.end_of(Step(step.link, not step.up))

    def name(self, link: Link) -> str:
        """How `via` names it: `orders.billing_address_id`."""
        step = Step(link, not (link.alias and link.written_by_parent))
        role = link.alias or "+".join(step.near_columns) or self.end_of(step).name
        return f"{self.start_of(step).name}.{role}"

    def why_many(self, step: Step) -> str | None:
        """Why a row may find several rows at the step's end. None if it cannot."""
        link, end = step.link, self.end_of(step)
        if repeats(end, step.far_columns) and step.up:
            return f"the scan found repeated values in {end.name}.{'+'.join(step.far_columns)}"
        if link.cardinality != "many_to_many" and (step.up or self._is_one_to_one(step)):
            return None
        return f"a row of {self.start_of(step).name} can have many rows of {end.name}"

    def _is_one_to_one(self, step: Step) -> bool:
        """That a sample of the child's rows held no repeat is not enough."""
        child, columns = self.end_of(step), step.far_columns
        if step.link.cardinality != "one_to_one" or repeats(child, columns):
            return False
        if step.link.written or not child.table:
            return True
        declared = filter(None, (child.table.primary_key, *child.table.unique_keys))
        return any(set(key) <= set(columns) for key in declared) or all(
            (details := child.details(name)) and details.counts_exactness == "exact"
            for name in columns
        )

    def _written(self, joins: Sequence[Join]) -> list[Link]:
        links: dict[object, Link] = {}
        for source in self.relations.sources.values():
            for join in source.joins:
                if join.source in ("formal", "inferred"):
                    continue  # ktx's copy of a join that the catalog has, with its verdict
                with suppress(ThothError):  # `tht sl validate` reports it
                    link = self._link(self.relations.of_source(source), join)
                    links.setdefault((_identity(link), link.names, link.alias), link)
        rejected = {
            _identity(_scanned(j)) for j in joins if j.status == "rejected" and j.decided_by
        }
        return [link for link in links.values() if _identity(link) not in rejected]

    def _link(self, own: Relation, join: SourceJoin) -> Link:
        target = self.relations.named(join.to)
        pairs = []
        for term in conjuncts(parse_expression(join.on, self.relations.dialect)):
            sides = {is_target(c, join, own, target): c.name.casefold() for c in own_columns(term)}
            plain = all(isinstance(each, exp.Column) for each in term.iter_expressions())
            if isinstance(term, exp.EQ) and plain and len(sides) == 2:
                pairs.append((_stored(own, sides[False]), _stored(target, sides[True])))
            else:
                pairs.append(("", ""))
        equated = tuple(pairs) if all(map(all, pairs)) else ()
        link = Link(
            own.node, target.node, equated, join.relationship, join, (own.name, target.name)
        )
        if not link.written_by_parent:
            return link
        return replace(
            link,
            child=target.node,
            parent=own.node,
            pairs=tuple((child, parent) for parent, child in equated),
            cardinality="many_to_one",
            names=(target.name, own.name),
        )


def is_target(column: exp.Column, join: SourceJoin, own: Relation, target: Relation) -> bool:
    """Which side of a written join's condition a column is on."""
    qualifier = column.table.casefold()
    if not qualifier:
        return not own.has(column.name)
    if qualifier == (join.alias or "").casefold():
        return True
    if qualifier not in own.aliases | target.aliases:
        raise UnknownName("source", column.table, [own.name, join.alias or join.to])
    return qualifier != own.name.casefold() and qualifier in target.aliases


def repeats(relation: Relation, columns: Sequence[str]) -> bool:
    """Whether the profile shows more filled rows than these columns have values."""
    counted = [
        (each.row_count, each.null_count or 0, each.distinct_count)
        for each in map(relation.details, columns)
        if each and each.row_count and each.distinct_count and each.counts_exactness != "estimated"
    ]
    if not counted or len(counted) < len(columns):
        return False
    rows, nulls, distinct = zip(*counted, strict=True)
    return bool(prod(distinct) < min(rows) - sum(nulls))


def _stored(relation: Relation, name: str) -> str:
    return "" if name in relation.formulas else relation.stored.get(name, "")


def _scanned(join: Join) -> Link:
    pairs = tuple(zip(join.child_columns, join.parent_columns, strict=True))
    return Link(join.child, join.parent, pairs, join.cardinality)


def _identity(link: Link) -> object:
    """The same for one join, from whichever end it is stated."""
    if not link.pairs:
        return link
    return frozenset(frozenset(((link.child, a), (link.parent, b))) for a, b in link.pairs)
