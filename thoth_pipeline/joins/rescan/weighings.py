"""What was measured and weighed of each candidate, in this scan or in an earlier one."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from pydantic_core import to_json

from thoth_pipeline.joins.features.table import Features, Numbers, select
from thoth_pipeline.joins.features.values import value_features
from thoth_pipeline.joins.inference.scoring import Round
from thoth_pipeline.joins.names.fit import Fit
from thoth_pipeline.joins.rescan.memory import Memory, StoredCandidate, Weighed
from thoth_pipeline.joins.samples.candidate import Candidate, Orphans, Overlap
from thoth_pipeline.joins.samples.sketch import TableSketch
from thoth_pipeline.model.display_names import TableRef

STILL = 0.02
"""While no candidate's chance has moved further, the schema around each is taken to be the same."""

Ends = tuple[tuple[str, ...], TableRef, tuple[str, ...]]
"""A child's columns, the parent and its key."""


class Weighing(NamedTuple):
    stored: StoredCandidate
    values: Numbers | None
    graph: Numbers | None
    """Its features of those two kinds, if it came so far."""


class Weighings:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self.value_names, self.graph_names = memory.value_names, memory.graph_names
        self._earlier: dict[tuple[TableRef, bool], dict[Ends, Weighing]] = {}
        self._values: dict[tuple[Candidate, bool], Numbers] = {}
        """They differ before and after a candidate is tested against its whole parent."""
        self._chances: dict[Candidate, float] = {}
        self._graph: dict[Candidate, Numbers] = {}

    def earlier(self, child: TableRef, *, stated: bool = False) -> dict[Ends, Weighing]:
        """Its candidates in the last scan, or else the joins that were declared or accepted."""
        if (child, stated) not in self._earlier:
            table = self._memory.tables.get(child)
            self._earlier[child, stated] = dict(
                self._unpack(table.weighed, stated) if table else ()
            )
        return self._earlier[child, stated]

    def recall(self, candidate: Candidate, *, stated: bool = False) -> None:
        """For one between two unchanged tables, so that neither has to be read."""
        found = self.earlier(candidate.child.table.ref, stated=stated).get(ends(candidate))
        if not found:
            return
        if found.stored.overlap and not candidate.overlap:
            tested, held, beyond = found.stored.overlap
            overlap = Overlap(tested, np.broadcast_to(np.int64(0), held), beyond)
            # It lacks the values, which only the features would need.
            if stated or found.values is not None or not _would_be_possible(candidate, overlap):
                candidate.overlap = overlap
        if found.stored.orphans and candidate.overlap:
            candidate.orphans = Orphans(*found.stored.orphans)
        if found.values is not None:
            self._values[candidate, bool(found.stored.overlap)] = found.values

    def restored(
        self, child: TableSketch, parents: Mapping[TableRef, TableSketch]
    ) -> list[Candidate]:
        """Its earlier candidates, as far as they lead to these tables."""
        columns, candidates = {column.name: column for column in child.all_columns}, []
        for (own, parent, names), found in self.earlier(child.table.ref).items():
            keys = parents[parent].keys if parent in parents else ()
            if key := next((key for key in keys if key.names == names), None):
                table_fit, *fits = found.stored.fits
                side = tuple(columns[name] for name in own)
                candidates.append(Candidate(child, side, key, Fit(*table_fit), *fits))
        return candidates

    def value_features(self, candidates: Sequence[Candidate]) -> Features:
        states = [(each, each.overlap is not None) for each in candidates]
        if missing := [state for state in states if state not in self._values]:
            features = value_features([each for each, _ in missing])
            self.value_names = list(features)
            self._values.update(zip(missing, _rows(features), strict=True))
            if len(missing) == len(states):
                return features
        return _features(self.value_names, [self._values[state] for state in states])

    def note(self, first: Round, chances: Numbers, second: Round) -> None:
        graph = {name: each for name, each in second.features.items() if name not in first.features}
        self.graph_names = list(graph)
        self._chances = dict(zip(first.candidates, chances.tolist(), strict=True))
        self._graph = dict(zip(second.candidates, _rows(graph), strict=True))

    def second_round_as_before(
        self, children: Iterable[TableSketch], first: Round, chances: Numbers
    ) -> Round | None:
        """With what the rest of the schema said of each last time, unless a chance has moved.

        The earlier chances stay on record, so that many small moves add up to a large one.
        """
        before = {
            (child, each): found
            for child in children
            for each, found in self.earlier(child.table.ref).items()
        }
        rows = []
        for at, (each, chance) in enumerate(zip(first.candidates, chances.tolist(), strict=True)):
            found = before.pop((each.child, ends(each)), None)
            self._chances[each] = found.stored.chance if found else 0
            if abs(chance - self._chances[each]) > STILL:
                return None
            if found and found.graph is not None:
                self._graph[each] = found.graph
                rows.append(at)
        if any(gone.stored.chance > STILL for gone in before.values()):
            return None
        kept = [first.candidates[at] for at in rows]
        graph = _features(self.graph_names, [self._graph[each] for each in kept])
        return Round(kept, select(first.features, rows) | graph)

    def pack(self, proposed: Sequence[Candidate], stated: Sequence[Candidate]) -> Weighed:
        """Those of one child."""
        rows, values, graph = [], [], []
        parents: dict[TableSketch, int] = {}
        for at, each in enumerate((*proposed, *stated)):
            overlap = each.overlap and (
                each.overlap.tested,
                len(each.overlap.found),
                each.overlap.beyond,
            )
            if (own_values := self._values.get((each, overlap is not None))) is not None:
                values.append(own_values)
            if each in self._graph:
                graph.append(self._graph[each])
            rows.append(
                StoredCandidate(
                    is_stated=at >= len(proposed),
                    columns=[column.name for column in each.columns],
                    parent=parents.setdefault(each.parent, len(parents)),
                    key=each.key.names,
                    fits=(each.table_fit, each.key_fit, each.best_fit),
                    overlap=overlap,
                    orphans=each.orphans,
                    chance=self._chances.get(each, 0),
                    has_value_features=own_values is not None,
                    has_graph_features=each in self._graph,
                )
            )
        listed = [(t.table.catalog, t.table.db, t.table.name) for t in parents]
        return Weighed(
            to_json(listed), to_json(rows), np.array(values).tobytes(), np.array(graph).tobytes()
        )

    def _unpack(self, weighed: Weighed, stated: bool) -> Iterator[tuple[Ends, Weighing]]:
        parents = weighed.read_parents()
        values = _stored_rows(weighed.value_features, self._memory.value_names)
        graph = _stored_rows(weighed.graph_features, self._memory.graph_names)
        for each in weighed.read_candidates():
            weighing = Weighing(
                each,
                next(values) if each.has_value_features else None,
                next(graph) if each.has_graph_features else None,
            )
            if each.is_stated == stated:
                yield (tuple(each.columns), parents[each.parent], tuple(each.key)), weighing


def ends(candidate: Candidate) -> Ends:
    own = tuple(column.name for column in candidate.columns)
    return own, candidate.parent.table.ref, candidate.key.names


def _would_be_possible(candidate: Candidate, overlap: Overlap) -> bool:
    return replace(candidate, overlap=overlap).is_possible


def _rows(features: Features) -> Numbers:
    return np.column_stack(list(features.values())).astype(float)


def _stored_rows(packed: bytes, names: Sequence[str]) -> Iterator[Numbers]:
    return iter(np.frombuffer(packed).reshape(-1, len(names) or 1))


def _features(names: Sequence[str], rows: Sequence[Numbers]) -> Features:
    return dict(zip(names, np.array(rows).reshape(len(rows), len(names)).T, strict=True))
