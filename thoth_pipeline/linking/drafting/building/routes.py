"""How each table is reached from one, and how natural that is."""

from dataclasses import dataclass

from thoth_pipeline.measures.links import Links, Path, Step, only_goes_up
from thoth_pipeline.measures.relations import Node

UP, DOWN, FURTHER_DOWN = 0.94, 0.6, 0.9
"""What a step multiplies a route's ease by."""
MAX_STEPS, MAX_TABLES, FRONTIER = 6, 150, 40


@dataclass(frozen=True)
class Route:
    path: Path
    ease: float
    is_single: bool
    """A row finds at most one row at its end."""


def find_routes(links: Links, start: Node) -> dict[Node, Route]:
    """As the compiler's paths do, a route goes down from parent to child in one stretch only."""
    routes = {start: Route((), 1, True)}
    frontier = [start]
    for _ in range(MAX_STEPS):
        improved = []
        for node in frontier:
            route = routes[node]
            is_full = len(routes) >= MAX_TABLES
            children = [] if is_full else links.children.get(node, [])[:MAX_TABLES]
            steps = [Step(link, True) for link in links.parents.get(node, ())]
            for step in steps + [Step(link, False) for link in children]:
                is_single = step.up or (
                    step.link.cardinality == "one_to_one" and not links.why_many(step)
                )
                if not (is_single or route.is_single) and route.path[-1].up:
                    continue
                ease = (
                    UP
                    if step.up
                    else UP**2
                    if is_single
                    else DOWN
                    if route.is_single
                    else FURTHER_DOWN
                )
                longer = Route(
                    (*route.path, step), route.ease * ease, route.is_single and is_single
                )
                known = routes.get(step.end)
                if _is_better(longer, known) if known else step.up or len(routes) < MAX_TABLES:
                    routes[step.end] = longer
                    improved.append(step.end)
        frontier = sorted(dict.fromkeys(improved), key=lambda node: -routes[node].ease)[:FRONTIER]
    return routes


def _is_better(route: Route, known: Route) -> bool:
    """As for the compiler, a long way that turns does not displace a shorter one."""
    if route.ease <= known.ease:
        return False
    return len(route.path) <= max(len(known.path), 2) or only_goes_up(route.path)
