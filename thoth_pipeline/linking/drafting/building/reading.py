"""One way to read a request: every name gets the meaning that suits one table's rows best."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from thoth_pipeline.linking.drafting.building.routes import Route
from thoth_pipeline.linking.drafting.parsing.pieces import Meaning, Name, Piece
from thoth_pipeline.linking.drafting.tables import Column, Table
from thoth_pipeline.linking.drafting.wording import WORDS
from thoth_pipeline.measures.links import Link, Path, Step
from thoth_pipeline.measures.relations import Node
from thoth_pipeline.text.words import words

TIE = 0.965
"""A runner-up with this share of the best's weight makes the choice a guess."""
SURE = 0.66
"""So does a meaning that scores less."""
LOST, FAR = 0.3, 0.5
OWNED, BEYOND, ALREADY_READ, BUYER = 1.3, 1.2, 1.07, 1.06

Routes = Callable[[Node], dict[Node, Route]]


@dataclass(frozen=True)
class Choice:
    meaning: Meaning
    weight: float
    path: Path
    is_single: bool
    owner: Name | None = None
    """The name that led to it: the "customer" of "customer region"."""


class Reading:
    def __init__(self, root: Table, routes: Routes) -> None:
        self.root, self.tables, self.routes_from = root, root.tables, routes
        self.routes = routes(root.node)
        self.score = 0.0
        self.unused: list[Piece] = []
        self.used: set[Piece] = set()
        self.read: set[Node] = {root.node}
        self.columns: set[Column] = set()
        self.links: set[Link] = set()
        self.spoken_for: dict[Node, Piece] = {}
        """The name that brought each table in."""
        self.settled: set[Node] = set()
        """The tables for which the question says how to reach them."""
        self.counted_in_child: Piece | None = None
        """The name of things that are counted only where the root's rows refer to them."""
        self.counts_distinct = False
        """What is counted may stand in several of the root's rows."""
        self.counted_table: Node | None = None
        """The table of those things, if they have one."""
        self.implied: dict[Piece, Node] = {}
        """Names that need no condition, as long as the query reads their table."""
        self.picks_one_row: Piece | None = None
        """A value that only one of the root's rows has."""
        self.is_root_named = self.has_discounts = False
        self.needed: list[Column] = []
        """Keys that a row must have, to count."""
        self.period_sql: str | None = None
        """The month of a row, for an average "per month"."""

    def weigh(self, weight: float) -> None:
        self.score += math.log(max(weight, 0.01))

    def doubt(self, piece: Piece) -> None:
        self.unused.append(piece)

    def lose(self, piece: Piece) -> None:
        self.weigh(LOST)
        self.doubt(piece)

    def choices(self, meanings: Iterable[Meaning], context: Sequence[Name] = ()) -> list[Choice]:
        """The best first."""
        found = (self._choice(meaning, context) for meaning in meanings)
        return sorted(filter(None, found), key=lambda each: -each.weight)

    def pick(self, name: Name, choices: list[Choice]) -> Choice | None:
        if not choices:
            self.lose(name)
            return None
        best = choices[0]
        rivals = [each for each in choices[1:] if each.weight >= TIE * best.weight]
        is_far = not best.is_single and best.weight < FAR
        is_unsure = best.meaning.score < SURE or is_far or _passes_an_editor(best)
        if is_unsure or best.meaning.is_similar or any(not _agree(best, each) for each in rivals):
            self.doubt(name)
        self.take(name, best)
        return best

    def take(self, piece: Piece, choice: Choice) -> None:
        self.weigh(choice.weight)
        self.used |= {piece, *filter(None, [choice.owner])}
        self.read |= {step.end for step in choice.path}
        self.links |= {step.link for step in choice.path}
        self.columns |= {choice.meaning.column} if choice.meaning.column else set()
        for step in choice.path:
            self.spoken_for.setdefault(step.end, piece)
            if choice.owner or choice.meaning.role:
                self.settled.add(step.end)

    def sql(self, choice: Choice, column: Column) -> str:
        """A table that is met twice, as an employee's manager is, goes by the key to it."""
        ends = [self.root.node, *(step.end for step in choice.path)]
        again = next((at for at, end in enumerate(ends) if end in ends[:at]), None)
        if again is None or not all(
            step.up and step.link.pairs for step in choice.path[again - 1 :]
        ):
            return column.sql
        hops = ("+".join(step.near_columns) for step in choice.path[again - 1 :])
        names = map(self.tables.quoted, (*hops, column.details.name))
        return ".".join((self.tables.at(ends[again - 1]).sql, *names))

    def _choice(self, meaning: Meaning, context: Sequence[Name]) -> Choice | None:
        direct = _reach(meaning, self.routes)
        if not (direct and meaning.table):
            return None
        weight = (
            meaning.score * meaning.fit * (ALREADY_READ if meaning.table.node in self.read else 1)
        )
        weight *= BUYER if meaning.table.is_called("buyers") and meaning.kind != "table" else 1
        best = Choice(meaning, weight * direct.ease, direct.path, direct.is_single)
        for name in context:
            for owner in name.meanings:
                first = _reach(owner, self.routes) if owner.kind == "table" else None
                onward = (
                    _reach(meaning, self.routes_from(owner.table.node))
                    if first and owner.table
                    else None
                )
                if owner.column and owner.column is meaning.column and owner.kind == "column":
                    route, gain = direct, OWNED * owner.score**0.25
                elif (
                    first
                    and onward
                    and onward.is_single
                    and (onward.path or meaning.kind != "table")
                ):
                    route = Route(
                        (*first.path, *onward.path), first.ease * onward.ease, first.is_single
                    )
                    gain = (BEYOND if onward.path else OWNED) * owner.score**0.5
                else:
                    continue
                if weight * route.ease * gain > best.weight:
                    best = Choice(
                        meaning, weight * route.ease * gain, route.path, route.is_single, name
                    )
        return best


def _reach(meaning: Meaning, routes: dict[Node, Route]) -> Route | None:
    if not meaning.role:
        return routes.get(meaning.table.node) if meaning.table else None
    route = routes.get(meaning.role.child)
    return route and Route((*route.path, Step(meaning.role, True)), route.ease, route.is_single)


def _passes_an_editor(choice: Choice) -> bool:
    """The gender that is reached through `patient.changed_by` is that of a clerk."""
    if choice.owner or choice.meaning.kind == "table":
        return False
    keys = (key for step in choice.path if step.up for key in step.near_columns)
    return any(not WORDS["audit"].isdisjoint(words(key)) for key in keys)


def _agree(one: Choice, other: Choice) -> bool:
    """A table and its own name are one thing, and so are a key and what refers to it."""
    a, b = one.meaning, other.meaning
    if a.table is b.table and a.table and one.path == other.path:
        own = [None, *a.table.labels, *a.table.key]
        return (
            a.kind == "table"
            or all(each.role or each.column in own for each in (a, b))
            or a.column is b.column
        )
    return any(
        x.column
        and x.column.link
        and y.table
        and x.column.link.parent == y.table.node
        and not x.role
        for x, y in ((a, b), (b, a))
    )
