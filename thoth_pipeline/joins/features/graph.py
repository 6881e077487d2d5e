"""What the likely joins of the rest of a schema say about a candidate.

Every other candidate counts as much as the first round found it likely, and a declared join fully.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence

from thoth_pipeline.joins.features.table import Features, Row, tabulate
from thoth_pipeline.joins.features.values import surprise
from thoth_pipeline.joins.names import role_words
from thoth_pipeline.joins.samples.candidate import Candidate
from thoth_pipeline.joins.samples.related_names import (
    holds_people,
    is_named_after,
    same_name,
)
from thoth_pipeline.joins.samples.sketch import ColumnSketch, TableSketch

Side = frozenset[ColumnSketch]


def towards_owners(chances: dict[Candidate, float]) -> dict[Candidate, float]:
    """Where tables share a key, the chances of referring to it go to the table that owns it.

    `party_id` refers to `parties`, even if all those parties are in `party_settings` too. A subtype
    such as `vendors` stays a rival: columns or tables are named after it.
    """
    kept = dict(chances)
    joins = {(join.columns, join.key.columns): join for join in chances}
    for join in sorted(chances, key=lambda join: (chances[join], join.parent.text_count)):
        back = joins.get((join.key.columns, join.columns))
        if back in kept and join in kept:  # the less likely way round comes first
            kept[back] = min(1, kept[back] + kept.pop(join))
    likely = [join for join, chance in kept.items() if chance > 0.5]
    owners = {join.columns: join.key.columns for join in likely}
    spoken_of = {join.parent for join in likely if join.table_fit.score > 0.8}
    for join in list(kept):
        owner, parent = joins.get((join.columns, owners.get(join.key.columns, ()))), join.parent
        if owner not in kept or parent in spoken_of or is_named_after(join.child, parent):
            continue
        lead = owner.table_fit.score - join.table_fit.score
        some_people = holds_people(parent) and len(parent.readings[-1]) == 1
        if (lead > 0.1 and not some_people) or (lead >= 0 and owner.key.size == join.key.size):
            kept[owner] = min(1, kept[owner] + kept.pop(join))
    return kept


def graph_features(candidates: Sequence[Candidate], chances: Mapping[Candidate, float]) -> Features:
    graph = _Graph(chances)
    features = tabulate(graph.rivalry, candidates) | tabulate(graph.habits, candidates)
    return features | tabulate(graph.neighbours, candidates) | tabulate(graph.parts, candidates)


class _Tally:
    """The chances of all candidates, added up by one of their traits."""

    def __init__(
        self, chances: Mapping[Candidate, float], trait: Callable[[Candidate], Hashable]
    ) -> None:
        self._trait = trait
        self._sums: dict[Hashable, float] = defaultdict(float)
        self._own: dict[Hashable, float] = defaultdict(float)
        for join, chance in chances.items():
            self._sums[value := trait(join)] += chance
            self._own[value, join.columns] += chance

    def __getitem__(self, value: Hashable) -> float:
        return self._sums.get(value, 0)

    def like(self, candidate: Candidate) -> float:
        """Of the other columns' joins, those that share the trait with this one."""
        value = self._trait(candidate)
        return max(0, self[value] - self._own.get((value, candidate.columns), 0))


class _Graph:
    def __init__(self, chances: Mapping[Candidate, float]) -> None:
        self._chances = chances
        self._rivals: dict[Side, list[Candidate]] = defaultdict(list)
        self._with: dict[ColumnSketch, list[Candidate]] = defaultdict(list)
        for join in chances:
            self._rivals[frozenset(join.columns)].append(join)
            for column in join.columns:
                self._with[column].append(join)
        self._refers = _Tally(chances, lambda j: frozenset(j.columns))
        self._joins = _Tally(chances, lambda j: (frozenset(j.columns), frozenset(j.key.columns)))
        self._to_key = _Tally(chances, lambda j: j.key)
        self._from_table = _Tally(chances, lambda j: j.child)
        self._to_table = _Tally(chances, lambda j: j.parent)
        self._between = _Tally(chances, lambda j: (j.child, j.parent))
        self._by_primary = _Tally(chances, lambda j: (j.child, j.parent, j.key.primary))
        self._name = _Tally(chances, _name)
        self._name_to = _Tally(chances, lambda j: (_name(j), _parent(j)))
        self._ending = _Tally(chances, _ending)
        self._ending_to = _Tally(chances, lambda j: (_ending(j), _parent(j)))
        self._kind = _Tally(chances, lambda j: j.columns[0].kind)
        self._marker = _Tally(chances, lambda j: (j.columns[0].kind, j.columns[0].words.marker))
        self._module = _Tally(chances, lambda j: j.child.module)
        self._traffic = _Tally(chances, lambda j: (j.child.module, j.parent.module))
        self._module_sizes = Counter(t.module for t in {j.parent for j in chances})
        self._total = sum(chances.values())

    def rivalry(self, candidate: Candidate) -> Row:
        """The other parents that the same columns could have."""
        own, key = frozenset(candidate.columns), frozenset(candidate.key.columns)
        chance = self._chances[candidate]
        rivals = [rival for rival in self._rivals[own] if rival is not candidate]
        # If employees refer to people, whatever fits employees fits people too.
        roots = [(self._joins[key, frozenset(r.key.columns)], r.key.size) for r in rivals]
        subtype, root_size = max(roots, default=(0, 1))
        count, size = min(c.distinct for c in candidate.columns), candidate.key.size
        tightness = surprise(count, 1, 1.03 * size / root_size) if size and root_size else 0
        return {
            "first_log_odds": math.log((chance + 0.003) / (1.003 - chance)),
            "chance_of_rivals": self._refers[own] - chance,
            "key_refers_on": self._refers[key],
            "subtype_of_rival": subtype,
            "named_after_subtype": subtype * is_named_after(candidate.child, candidate.parent),
            "keeps_to_subtype": subtype * math.log1p(tightness),
        }

    def habits(self, candidate: Candidate) -> Row:
        """How the schema's other references are named, and where they lead."""
        name, parents = candidate.columns[0].words, self._module_sizes
        marker = (self._marker.like(candidate) + 1) / (self._kind.like(candidate) + 3)
        expected = parents[candidate.parent.module] / parents.total()
        traffic = (self._traffic.like(candidate) + 2 * expected) / (
            self._module.like(candidate) + 2
        )
        namesakes, agreeing = self._name.like(candidate), self._name_to.like(candidate)
        if candidate.child.is_keyed_by(*candidate.columns):  # those that refer to it have no say
            namesakes = max(agreeing, namesakes - self._name_to[_name(candidate), candidate.child])
        return {
            "namesakes_agree": agreeing / (namesakes + 0.5),
            "namesakes_differ": math.log1p(max(0, namesakes - agreeing)),
            "endings_agree": self._ending_to.like(candidate) / (self._ending.like(candidate) + 1),
            "usual_marker": max(marker, 0.5) if name.audit or name.hierarchy else marker,
            "usual_kind": (self._kind.like(candidate) + 1) / (self._total + 2),
            "usual_modules": math.log(traffic / expected),
        }

    def neighbours(self, candidate: Candidate) -> Row:
        """The other joins of the two tables."""
        child, parent = candidate.child, candidate.parent
        by_primary = self._by_primary[child, parent, True] + self._by_primary[parent, child, True]
        joined, back = self._between.like(candidate), self._between[parent, child]
        unjoined = max(0, 1 - joined - back) * (child is not parent)
        name = candidate.columns[0].words
        marked = bool(name.mark) and role_words.ELSEWHERE.isdisjoint(name.stem)
        child_joins = self._from_table.like(candidate) + self._to_table[child]
        parent_joins = self._to_table.like(candidate) + self._from_table[parent]
        return {
            # Few tables join nothing, and `order_lines` must reach `orders` by some column.
            "child_is_alone": marked * max(0, 1 - child_joins),
            "parent_is_alone": marked * max(0, 1 - parent_joins),
            "namesake_is_unjoined": unjoined
            and unjoined
            * is_named_after(child, parent)
            * (not child.is_keyed_by(*candidate.columns)),
            "key_references": math.log1p(self._to_key.like(candidate)),
            "share_of_references": self._to_key.like(candidate) / (self._total + 5),
            "parent_references": math.log1p(self._from_table[parent]),
            "child_references": math.log1p(self._from_table.like(candidate)),
            "joined_already": joined,
            "joined_the_other_way": back * (child is not parent),
            "joined_by_primary": by_primary * (not candidate.key.primary),
            # A table that only links two others is no table's supertype.
            "extends_a_link": child.is_keyed_by(*candidate.columns)
            * min(1, self._from_table[parent] / max(2, len(parent.table.columns) - 1)),
        }

    def parts(self, candidate: Candidate) -> Row:
        """How the columns stand to the keys that they are part of."""
        child, columns, targets = candidate.child, candidate.columns, candidate.key.columns
        several = len(columns) > 1
        primary = child.keys[0].columns if child.keys else ()
        partners = [c for c in primary if c is not columns[0]] if columns[0] in primary else []
        pairs = zip(columns, targets, strict=True)
        strays = (self._apart(*pair) for pair in pairs if several and not same_name(*pair))
        references = [c for c in targets if several and not c.is_period and c.distinct > 1]
        links = min((self._refers_beyond(c, child) for c in references), default=0)
        links *= len(references) > 1  # unlike a place and an hour
        density = candidate.key.table.sampled / max(1, math.prod(c.distinct for c in targets))
        return {
            "partner_refers": min((self._refers[frozenset([c])] for c in partners), default=0),
            "numbers_lines": len(partners) == 1 and _numbers_rows_within(columns[0], partners[0]),
            "parent_only_links": links,
            # A table with a name for every product in every language holds any such pair.
            "parent_links_all": links * min(1, 2 * density),
            # Where one column is unique and refers on, the others add nothing to its own join.
            "key_has_unique_part": max(
                (self._refers_beyond(c, child) for c in targets if several and c.unique), default=0
            ),
            "part_leads_elsewhere": max(strays, default=0),
        }

    def _apart(self, own: ColumnSketch, target: ColumnSketch) -> float:
        """The chance that the two, each by itself, lead to different tables."""
        ones, others = (
            {join.key.columns: self._chances[join] for join in self._rivals.get(frozenset([c]), ())}
            for c in (own, target)
        )
        together = sum(min(chance, others.get(key, 0)) for key, chance in ones.items())
        return max(0, sum(ones.values()) - ones.get((target,), 0) - together)

    def _refers_beyond(self, column: ColumnSketch, table: TableSketch) -> float:
        """Alone or with others, to any table but this one."""
        joins = (join for join in self._with[column] if join.parent is not table)
        return min(1, sum(self._chances[join] for join in joins))


def _name(join: Candidate) -> Hashable:
    """`created_by` and `changed_by` lead to one table. A bare `id` has no namesakes."""
    name = join.columns[0].words
    return "audit" if name.audit else (name.stem or join.columns, len(join.columns))


def _parent(join: Candidate) -> Hashable:
    """Each `parent_id` leads to its own table, and so they agree.

    So does each `base_id` that leads to the table after which its own is named.
    """
    name = join.columns[0].words
    if join.parent is join.child and name.hierarchy:
        return "itself"
    unnamed = name.mark and not (join.naming or name.role)
    return "namesake" if unnamed and is_named_after(join.child, join.parent) else join.parent


def _ending(join: Candidate) -> Hashable:
    return join.columns[0].words.stem[-1:] or join.columns, len(join.columns)


def _numbers_rows_within(column: ColumnSketch, group: ColumnSketch) -> bool:
    """As a line number does. Every group then has a row with the first number."""
    if column.kind != "integer" or not column.filled:
        return False
    return column.share_of_lowest * column.filled >= 0.9 * group.distinct
