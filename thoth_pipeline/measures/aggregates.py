"""One aggregate of a measure: the table whose rows it reads, and what is done to them."""

from dataclasses import dataclass, field
from typing import Literal

from thoth_pipeline.measures.dates import Span
from thoth_pipeline.measures.fields import Condition, Field, Value
from thoth_pipeline.measures.formulas import Formula
from thoth_pipeline.measures.query import Grain
from thoth_pipeline.measures.relations import Relation


@dataclass(frozen=True)
class Shift:
    """Other days than those of the period itself."""

    kind: Literal["running", "previous", "first_in"]
    span: Span | Grain | None


@dataclass(frozen=True)
class Balance:
    """Only the rows of a period's first or last moment count."""

    end: Literal["MIN", "MAX"]
    time: Value | None
    each: tuple[Value, ...]


@dataclass(frozen=True)
class Modifiers:
    """What the definitions around an aggregate do to it."""

    limits: tuple[Condition, ...] = ()
    """Rows that fail them are not read, so a group with no others is not listed."""
    shifts: tuple[Shift, ...] = ()
    """The outermost first."""
    daily: str | None = None
    """`first`, `last` or `average`: how a value for each day becomes one for a longer period."""
    balance: Balance | None = None
    time: Value | None = None
    null_without_rows: bool = False
    is_imported: bool = False
    """Another tool, such as Looker, defines it."""


@dataclass(frozen=True)
class Aggregate:
    root: Relation
    function: str
    value: Value | None
    """Its first argument. None counts rows."""
    distinct: bool
    call: Value | None
    """For a function that the compiler does not know, all of the call."""
    share: float | None
    conditions: tuple[Condition, ...]
    """Those of FILTER (WHERE ...)."""
    modifiers: Modifiers
    label: str = field(compare=False)
    whole_of: frozenset[Field] = frozenset()
    """If it is the whole in a share of marked rows, the columns that mark them."""

    @property
    def named(self) -> list[Field]:
        """The columns that it aggregates or tests."""
        balance, tests = self.modifiers.balance, (*self.conditions, *self.modifiers.limits)
        values = self.value, self.call, balance and balance.time, *(c.value for c in tests)
        return [each for value in values if value for each in value.holes]

    @property
    def ignores_repeats(self) -> bool:
        return self.function in ("min", "max") or (self.function == "count" and self.distinct)


Total = Formula[Aggregate]
