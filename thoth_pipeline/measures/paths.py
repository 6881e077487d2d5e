"""Which chain of joins leads from one source to another. Where two compete, it never guesses."""

from collections.abc import Callable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import count, islice

from thoth_pipeline.measures.links import Link, Links, Path, Step, only_goes_up
from thoth_pipeline.measures.relations import Node, Relation
from thoth_pipeline.measures.result import CompetingPaths, NoPath, PathChoice
from thoth_pipeline.measures.table_roles import is_named_after_parent
from thoth_pipeline.model.display_names import split_name
from thoth_pipeline.project.errors import UnknownName
from thoth_pipeline.text.spelling import closest

UP, DOWN = True, False
SHAPES = ((UP,), (DOWN, UP), (UP, DOWN, UP))
"""The directions that a path may take in turn, the most natural first.

From orders, a customer is up; a product is down to the items, then up. From payments, a product is
up to the order, down, and up again.
"""
MAX_PATHS = 50
MAX_CHOICES = 8
MAX_TRIES = 5_000

State = tuple[Node, int]
"""Where a path is, and in which part of its shape."""


class Paths:
    def __init__(self, links: Links, via: Sequence[str] = ()) -> None:
        self.links = links
        self._via = {link for name in via for link in self._named(name)}
        self._found: dict[tuple[Relation, Relation], Path | None] = {}
        self.chosen: list[Path] = []
        """Those that had a competitor."""

    def between(self, start: Relation, goal: Relation) -> Path:
        path = self.find(start, goal)
        if path is None:
            raise NoPath(start.name, goal.name)
        return path

    def find(self, start: Relation, goal: Relation) -> Path | None:
        if (start, goal) not in self._found:
            self._found[start, goal] = self._search(start, goal)
        return self._found[start, goal]

    def to_one(self, start: Relation, goal: Relation) -> Path | None:
        """The path, if it finds at most one row."""
        try:
            path = self.find(start, goal)
        except CompetingPaths:
            if next(self._shaped(start.node, goal.node, SHAPES[0]), None):
                raise
            return None
        return None if path is None or self.why_many(path) else path

    def why_many(self, path: Path) -> str | None:
        return next(filter(None, map(self.links.why_many, path)), None)

    def describe(self, path: Path) -> str:
        return ", then ".join(
            f"{self.links.name(step.link)} to {self.links.end_of(Step(step.link, UP)).name}"
            for step in path
        )

    def _search(self, start: Relation, goal: Relation) -> Path | None:
        if start.node == goal.node:  # only a written join tells `employees` from `managers`
            own: list[Path] = [
                (step,)
                for step in (self.links.steps_from(start.node) if start != goal else ())
                if (names := step.link.names)
                and (names[not step.up], names[step.up]) == (start.name, goal.name)
            ]
            return self._choose(start, goal, own) if own else ()
        paths = self._most_natural(start.node, goal.node)
        return self._choose(start, goal, paths) if paths else None

    def _most_natural(self, start: Node, goal: Node) -> list[Path]:
        def shaped(shape: tuple[bool, ...]) -> list[Path]:
            return list(islice(self._shaped(start, goal, shape), MAX_PATHS))

        to_one, forking, roundabout = SHAPES
        if not (paths := shaped(to_one)):
            return shaped(forking) or shaped(roundabout)
        # A long way through some one-to-one child is no more natural than a short one that forks.
        if len(paths[0]) > 2 and not any(map(only_goes_up, paths)):
            return [path for path in shaped(forking) if len(path) < len(paths[0])] + paths
        return paths

    def _choose(self, start: Relation, goal: Relation, paths: list[Path]) -> Path:
        def is_written(path: Path) -> bool:
            return all(step.link.written and not step.link.alias for step in path)

        def ends_at_goal(path: Path) -> bool:
            names = path[-1].link.names
            return names is not None and names[path[-1].up] == goal.name != goal.table_name

        competed = len(paths) > 1
        taken = [{step.link for step in path} & self._via for path in paths]
        paths = [p for p, own in zip(paths, taken, strict=True) if not any(own < t for t in taken)]
        preferences: tuple[Callable[[Path], bool], ...] = ends_at_goal, is_written, only_goes_up
        for is_preferred in preferences:
            paths = list(filter(is_preferred, paths)) or paths
        paths = [path for path in paths if not any(_is_detour(path, other) for other in paths)]
        different: dict[object, Path] = {}
        for path in paths:
            different.setdefault(_meaning(path), path)
        paths = list(different.values())
        if len(paths) > 1:
            choices = [self._choice(path, paths) for path in paths[:MAX_CHOICES]]
            raise CompetingPaths(start.name, goal.name, choices)
        self.chosen += paths if competed else []
        return paths[0]

    def _choice(self, path: Path, paths: list[Path]) -> PathChoice:
        others = {step.link for other in paths if other != path for step in other}
        own = [step.link for step in path if step.link not in others][:1]
        via = dict.fromkeys(map(self._full_name, own or (step.link for step in path)))
        return PathChoice(tuple(via), self.describe(path), len(path))

    def _full_name(self, link: Link) -> str:
        """With its parent, where the same columns lead to several."""
        name, columns = self.links.name(link), Step(link, UP).near_columns
        siblings = [step.link for step in self.links.steps_from(link.child) if step.up]
        shared = not link.alias and sum(Step(s, UP).near_columns == columns for s in siblings) > 1
        return f"{name} to {self.links.end_of(Step(link, UP)).name}" if shared else name

    def _named(self, name: str) -> list[Link]:
        join, _, parent = name.strip().partition(" to ")
        *source, role = split_name(join)
        if not source and (steps := self.links.aliased.get(role.casefold())):
            return [step.link for step in steps]
        start = self.links.relations.find(source) if source else None
        steps = self.links.steps_from(start.node) if start else []
        steps = [step for step in steps if step.up or step.link.alias]
        links = [
            step.link
            for step in steps
            if role.casefold() == split_name(self.links.name(step.link))[-1].casefold()
            and parent.casefold() in ("", self.links.end_of(step).name.casefold())
        ]
        if not links:
            known = [self.links.name(step.link) for step in steps]
            raise UnknownName("join", name, closest(name, known))
        return links

    def _shaped(self, start: Node, goal: Node, shape: tuple[bool, ...]) -> Iterator[Path]:
        """The paths of one shape that visit no table twice, shortest first."""
        moves = self._moves(start, goal, shape)
        left = _distances(moves, [(goal, part) for part in range(len(shape))])
        order = count()
        pending: list[tuple[int, int, State, Path]] = [(0, 0, (start, 0), ())]
        while pending and next(order) < MAX_TRIES:
            _, _, state, path = heappop(pending)
            if state[0] == goal:
                yield path
                continue
            visited = {start, *(step.end for step in path)}
            for link, up, following in moves[state]:
                if following in left and following[0] not in visited:
                    longer = (*path, Step(link, up))
                    heappush(
                        pending, (len(longer) + left[following], -next(order), following, longer)
                    )

    def _moves(
        self, start: Node, goal: Node, shape: tuple[bool, ...]
    ) -> dict[State, list[tuple[Link, bool, State]]]:
        """For each state that can be reached, where one more join leads."""
        parents, children = self.links.parents, self.links.children
        for link in (*self.links.lent_to(start), *self.links.lent_to(goal)):
            parents = parents | {link.child: [*parents.get(link.child, ()), link]}
            children = children | {link.parent: [*children.get(link.parent, ()), link]}
        moves: dict[State, list[tuple[Link, bool, State]]] = {}
        pending = [(start, 0)]
        while pending:
            if (state := pending.pop()) in moves:
                continue
            node, at = state
            found = moves[state] = []
            for part in range(at, min(at + 2, len(shape))) if node != goal else ():
                if shape[part] is UP:
                    found += [(link, UP, (link.parent, part)) for link in parents.get(node, ())]
                found += [
                    (link, DOWN, (link.child, part))
                    for link in children.get(node, ())
                    if shape[part] is DOWN or link.cardinality == "one_to_one"
                ]
            pending += [following for _, _, following in found]
        return moves


def _distances(
    moves: dict[State, list[tuple[Link, bool, State]]], goals: list[State]
) -> dict[State, int]:
    before: dict[State, list[State]] = {}
    for state, onward in moves.items():
        for _, _, following in onward:
            before.setdefault(following, []).append(state)
    distances = dict.fromkeys(goals, 0)
    for state in goals:
        for earlier in before.get(state, ()):
            if earlier not in distances:
                distances[earlier] = distances[state] + 1
                goals.append(earlier)
    return distances


def _is_detour(long: Path, short: Path) -> bool:
    """Whether it takes several joins where the other has one that is plainly named for the purpose.

    An order's customer is its `customer_id`, and not that of its address. But `ship_country_id`
    names a role, and the customer's `country_id` is as good an answer.
    """
    extra = len(long) - len(short)
    at = next((n for n, (a, b) in enumerate(zip(long, short, strict=False)) if a != b), 0)
    if extra < 1 or long[at + 1 + extra :] != short[at + 1 :]:
        return False
    direct, around = short[at], long[at : at + 1 + extra]
    if direct.link.alias or not direct.link.pairs or any(s.up != direct.up for s in around):
        return False
    own, last = Step(direct.link, UP), Step(around[-1 if direct.up else 0].link, UP)
    return is_named_after_parent(direct.link) or own.near_columns == last.near_columns


def _meaning(path: Path) -> object:
    """The same for paths that carry the same key to the goal.

    A line's part is one row, whether `part_id` leads to `parts` directly or through `part_supply`.
    """
    steps, sent = list(path), path[-1].near_columns
    while len(steps) > 1 and sent and steps[-2].up and set(sent) <= set(steps[-2].far_columns):
        carried = dict(zip(steps[-2].far_columns, steps[-2].near_columns, strict=True))
        sent = tuple(carried[column] for column in sent)
        del steps[-2]
    key = frozenset(zip(sent, path[-1].far_columns, strict=True))
    return tuple(steps[:-1]), key or path[-1]
