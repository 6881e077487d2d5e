"""Connecting the likely tables by the cheapest trusted joins, and noticing when paths compete."""

from dataclasses import dataclass

import numpy as np

from thoth_pipeline.linking.arrays import Floats, Ints, Ragged
from thoth_pipeline.linking.scoring.ranking import Ranking

MAX_HOPS = 6
RIVAL_MARGIN = 0.3
"""A path competes if it costs at most this much more than the cheapest."""
MAX_RIVALS = 3
UNNAMED_COST, UNLIKELY_KEY_COST = 1.0, 0.25

Path = tuple[int, ...]
"""Joins, in order."""


@dataclass(frozen=True)
class Route:
    table: int
    paths: list[Path]
    """From `table` to one that was connected before, the cheapest first. Empty if there is none."""


def connect(ranking: Ranking, tables: list[int], connected: list[int]) -> list[Route]:
    """A route for each table that is not connected yet. The nearest is connected first."""
    graph, routes = _Graph(ranking), []
    waiting = [table for table in dict.fromkeys(tables) if table not in connected]
    while waiting:
        distances = graph.distances(connected, graph.costs)
        table = min(waiting, key=distances.__getitem__)
        paths = graph.competing_paths(table, connected, distances)
        routes.append(Route(table, paths))
        passed = graph.ends[list(paths[0])].ravel().tolist() if paths else [table]
        connected = list(dict.fromkeys(connected + passed))
        waiting = [each for each in waiting if each not in connected]
    return routes


def _telling_columns(joins: Ragged) -> Ints:
    """For each join, the child's column that the fewest share: `away_team`, not its `season`."""
    telling, sharers = joins.items[joins.bounds[:-1]], np.bincount(joins.items)
    for join in np.flatnonzero(joins.lengths > 2).tolist():
        own, _ = np.split(joins[join], 2)
        telling[join] = own[sharers[own].argmin()]
    return telling


class _Graph:
    def __init__(self, ranking: Ranking) -> None:
        matches = ranking.matches
        self._index = index = matches.index
        self.ends = index.join_tables
        # A join is cheaper where the question names its key: "the shipping address".
        keys = _telling_columns(matches.join_columns)
        self.costs = index.join_costs + UNNAMED_COST + UNLIKELY_KEY_COST
        self.costs[matches.joins] -= UNNAMED_COST * matches.column_names.coverage[keys]
        self.costs[matches.joins] -= UNLIKELY_KEY_COST * ranking.columns[keys]
        doubt = np.ones(len(index.tables), np.float32)
        doubt[matches.tables] -= ranking.tables
        self.costs += doubt[self.ends].sum(1) / 2

    def distances(self, sources: list[int], costs: Floats) -> Floats:
        distances = np.full(len(self._index.tables), np.inf, np.float32)
        distances[sources] = 0
        reached = np.array(sources)
        for _ in range(MAX_HOPS):
            steps = self._index.table_joins.places(reached)
            ends, before = self._index.neighbours.items[steps.items], distances.copy()
            offers = (
                before[reached[steps.owners]] + costs[self._index.table_joins.items[steps.items]]
            )
            np.minimum.at(distances, ends, offers)
            reached = np.flatnonzero(distances < before)
        return distances

    def competing_paths(self, table: int, sources: list[int], distances: Floats) -> list[Path]:
        """The cheapest, then the cheapest that avoids a join of each path found so far."""
        if np.isinf(distances[table]):
            return []
        paths = [self._trace(table, distances, self.costs)]
        for step in range(len(paths[0])):
            costs, path = self.costs.copy(), paths[0]
            while len(paths) <= MAX_RIVALS and step < len(path):
                costs[path[step]] = np.inf
                detour = self.distances(sources, costs)
                if detour[table] > distances[table] + RIVAL_MARGIN:
                    break
                path = self._trace(table, detour, costs)
                paths += [path] * (path not in paths)
        return paths

    def _trace(self, table: int, distances: Floats, costs: Floats) -> Path:
        path = []
        while distances[table] > 0:
            joins, neighbours = self._index.table_joins[table], self._index.neighbours[table]
            best = np.argmin(distances[neighbours] + costs[joins])
            path.append(int(joins[best]))
            table = neighbours[best]
        return tuple(path)
