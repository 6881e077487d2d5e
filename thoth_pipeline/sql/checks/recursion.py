"""The grain of a recursive CTE.

Each row descends from one row of the anchor, its START. A step that joins a table also arrives at
one of that table's rows, its NODE. An amount that the step passes on is the start's, and one that
it reads is the node's, so either is repeated unless it tells the CTE's rows apart. The recursion is
taken to end, and so never to come back to where it has been.
"""

from collections.abc import Hashable, Iterator

from sqlglot import exp

from thoth_pipeline.sql.checks.amounts import Amounts, Part
from thoth_pipeline.sql.checks.conditions import (
    behind,
    conditions,
    equated_columns,
    null_column,
    slots,
)
from thoth_pipeline.sql.checks.dependencies import (
    NOWHERE,
    ROW,
    Grain,
    KnownGrains,
    Rule,
    Variables,
    rule,
)
from thoth_pipeline.sql.syntax.functions import function_name
from thoth_pipeline.sql.tracing.relations import Binding, Relation, Scope, Slot

START, NODE = ("start", ROW), "node"
_ADVANCING = ("date", "add", "sub", "eomonth", "last_day", "strftime", "concat", "list_", "array_")


def recursive_grain(relation: Relation, rules: list[Rule], grains: KnownGrains) -> Grain | None:
    """None unless it is one step, after its anchor."""
    *anchors, last = relation.arms
    step = last.scope
    previous = [each for each in step.bindings if each.relation.rows == "previous"] if step else []
    if not step or len(previous) != 1 or len(step.outputs) != len(relation.fields):
        return None
    anchor = anchors[0] if len(anchors) == 1 else Relation(relation.fields, arms=tuple(anchors))
    recursion = _Recursion(anchor, step, previous[0], grains)
    return Grain([*rules, *recursion.rules()], dict(recursion.owners()))


class _Recursion:
    def __init__(
        self, anchor: Relation, step: Scope, previous: Binding, grains: KnownGrains
    ) -> None:
        self.anchor, self.step, self.previous, self.grains = anchor, step, previous, grains
        self.start, self.joined = grains.of(anchor), grains.joined(step)
        self.made = [behind(each.meaning, grains.meanings) for each in step.outputs]
        self.passed = [at for at, each in enumerate(self.made) if each == Slot(previous, at)]
        others = [each for each in step.bindings if each is not previous]
        self.node = next((each for each in others if self._is_one_row(previous, each)), None)
        self.naming = [at for at, each in enumerate(self.made) if self._names_node(each)]

    def rules(self) -> Iterator[Rule]:
        yield rule([ROW], [START, NODE])
        yield from (rule(_of_start(given), _of_start(then)) for given, then in self.start.rules)
        for at in self.passed:
            yield from (rule([at], [("start", at)]), rule([("start", at)], [at]))
        for at in self.naming:
            yield from (rule([at], [NODE]), rule([NODE], [at]))
        if self._is_one_row(self.previous):  # a chain, such as a calendar or the way up a tree
            counters = [at for at, each in enumerate(self.made) if self._advances(each, at)]
            yield from (rule([START, each], [ROW]) for each in (NODE, *counters))
        elif links := list(self._links_to_parent()):  # the way down a tree
            yield rule([START, NODE], [ROW])
            yield from (each for link in links for each in self._among_siblings(link))

    def owners(self) -> Iterator[tuple[int, list[Variables]]]:
        repeated, amounts = self.start.repeated(), Amounts(self.step, self.grains)
        for at, made in enumerate(self.made):
            read = {each.binding for each in slots(made, self.step, self.grains.meanings)}
            if at in self.passed:
                yield (
                    at,
                    [_of_start(term) for term in self.start.owners.get(at, [frozenset([ROW])])],
                )
            elif at in repeated:
                yield at, [NOWHERE]
            elif read and self.previous not in read:
                known = map(self.joined.determined, amounts.terms(made))
                is_nodes = all((self.node, ROW) in each for each in known)
                yield at, [frozenset([NODE]) if is_nodes else NOWHERE]

    def _is_one_row(self, *given: Binding) -> bool:
        known = self.joined.determined((each, ROW) for each in given)
        return all((each, ROW) in known for each in self.step.bindings)

    def _names_node(self, made: Part) -> bool:
        is_nodes = isinstance(made, Slot) and made.binding is self.node
        return is_nodes and (self.node, ROW) in self.joined.determined([made])

    def _advances(self, made: Part, at: int) -> bool:
        """As `n + 1` and a pointer to the next node do, and `n % 2` does not."""
        if at not in self.passed and (self.node, ROW) in self.joined.determined(
            [(self.previous, at)]
        ):
            return True
        if isinstance(made, exp.Anonymous):
            moves = any(word in function_name(made) for word in _ADVANCING)
        else:
            moves = isinstance(made, exp.Add | exp.Sub | exp.Mul | exp.DPipe | exp.DateAdd)
        return moves and Slot(self.previous, at) in slots(made, self.step, self.grains.meanings)

    def _links_to_parent(self) -> Iterator[Slot]:
        """The `c.parent_id` of `c.parent_id = tree.id`, by which a node has one parent."""
        for pair in equated_columns(self.step, self.grains.meanings):
            for link, parent in (pair, pair[::-1]):
                is_parent = parent.binding is self.previous and parent.position in self.naming
                if is_parent and link.binding is self.node:
                    yield link

    def _among_siblings(self, link: Slot) -> Iterator[Rule]:
        """Of the starts that have one parent, or none, no two have the same node below them."""
        scope = self.anchor.scope
        if not scope or not any(ROW in self.start.determined([at]) for at in self.naming):
            return
        nulls = {null_column(each, self.grains.meanings) for each, _ in conditions(scope)}
        for binding in scope.bindings:
            if binding.relation is link.binding.relation:
                parent = Slot(binding, link.position)
                yield rule([NODE] if parent in nulls else [NODE, ("start", parent)], [START])


def _of_start(variables: frozenset[Hashable]) -> Variables:
    return frozenset(("start", each) for each in variables)
