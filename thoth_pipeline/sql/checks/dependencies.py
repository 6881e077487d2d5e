"""What identifies a row of each relation, as functional dependencies.

A variable is a column or a row's identity. `orders JOIN items ON order_id` gives: an item's row
determines its order_id, which is the order's key, which determines the order's row. Nothing leads
back from the order's row to the item's, so the join repeats orders.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Protocol

from sqlglot import exp

from thoth_pipeline.sql.checks.conditions import Meanings
from thoth_pipeline.sql.syntax.functions import Builtins
from thoth_pipeline.sql.tracing.relations import Relation, Scope, Slot

Variables = frozenset[Hashable]
"""Of one relation: ROW, a column's position, or `(binding, variable)` for what lies below it."""
ROW = "row"
NOWHERE: Variables = frozenset(["the owner of a value that is repeated"])


class Rule(NamedTuple):
    given: Variables
    then: Variables


def rule(given: Iterable[Hashable], then: Iterable[Hashable]) -> Rule:
    return Rule(frozenset(given), frozenset(then))


@dataclass
class Grain:
    rules: list[Rule]
    owners: dict[int, list[Variables]]
    """For a column that is not simply one value per ROW: the rows that each of its terms is of."""
    depth: int = 0
    """How many SELECTs below this one its variables reach."""
    _determined: dict[Variables, Variables] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def _waiting(self) -> dict[Hashable, list[Rule]]:
        waiting = defaultdict(list)
        for each in self.rules:
            for variable in each.given or [None]:
                waiting[variable].append(each)
        return waiting

    def determined(self, given: Iterable[Hashable]) -> frozenset[Hashable]:
        start = frozenset(given)
        if start not in self._determined:
            known, waiting = {None, *start}, self._waiting
            stack = list(known)
            while stack:
                for needed, then in waiting.get(stack.pop(), ()):
                    if needed <= known and (new := then - known):
                        known |= new
                        stack += new
            self._determined[start] = frozenset(known)
        return self._determined[start]

    def repeated(self, row: Iterable[Hashable] = (ROW,)) -> dict[int, list[Variables]]:
        """Owners for the columns whose values are repeated already, whatever comes above.

        `row` is what tells rows apart: every column, once duplicates are removed.
        """
        terms = {term for terms in self.owners.values() for term in terms}
        repeated = {term for term in terms if not self.determined(term).issuperset(row)}
        return {at: [NOWHERE] for at, own in self.owners.items() if repeated.intersection(own)}

    def summary(self, columns: range) -> "Grain":
        """Without what lies below, so that a long chain of CTEs costs no more than its length."""
        own = {ROW, *columns}
        rules = [each for each in self.rules if each.given | each.then <= own]
        rules += [rule([at], [ROW]) for at in columns if ROW in self.determined([at])]
        return Grain(rules, self.repeated())


class KnownGrains(Protocol):
    """What the rules for one part of a query may ask about the others."""

    meanings: Meanings
    functions: Builtins
    scopes: Mapping[int, Scope]

    def of(self, relation: Relation) -> Grain: ...
    def joined(self, scope: Scope) -> Grain: ...
    def read(self, node: Slot | exp.Expr | None, scope: Scope) -> set[Slot]: ...
