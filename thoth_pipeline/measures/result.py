"""A compiled query, and the refusals that a caller can act on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from thoth_pipeline.measures.query import Grain
from thoth_pipeline.model.habits import Habit
from thoth_pipeline.project.errors import Refused


@dataclass(frozen=True)
class Output:
    name: str
    kind: Literal["dimension", "measure"]
    columns: tuple[str, ...]
    """Display names of the columns whose values it shows or aggregates."""
    grain: Grain | None = None


@dataclass(frozen=True)
class UsedJoin:
    """From child to parent, by display names."""

    from_table: str
    from_columns: tuple[str, ...]
    to_table: str
    to_columns: tuple[str, ...]


@dataclass(frozen=True)
class ComparedValue:
    column: str
    value: str


@dataclass(frozen=True)
class Assumption:
    """Something about the data without which the figures are wrong."""

    sql: str
    """It counts the exceptions."""
    refusal: str
    habit: Habit | None = None
    """The one by which a figure may mix rows, such as of several currencies."""
    field: str = ""
    """That habit's column, as a query names it."""


@dataclass(frozen=True)
class Compiled:
    sql: str
    outputs: tuple[Output, ...]
    """Dimensions first, then measures, each in the order given."""
    sources: tuple[str, ...]
    tables: tuple[str, ...]
    columns: tuple[str, ...]
    """Every column that it reads, with those that only join or filter."""
    joins: tuple[UsedJoin, ...]
    values: tuple[ComparedValue, ...]
    """The texts that a column is tested to equal or not to equal."""
    notes: tuple[str, ...]
    sentence: str
    """What it computes, in words."""
    assumptions: tuple[Assumption, ...] = ()


@dataclass(frozen=True)
class PathChoice:
    via: tuple[str, ...]
    """Add these to the query's `via` to take this path."""
    description: str
    length: int


class CompetingPaths(Refused):
    """More than one chain of joins leads from one source to another. The shortest comes first."""

    def __init__(self, start: str, goal: str, choices: Sequence[PathChoice]) -> None:
        listed = "".join(f"\n- {' and '.join(c.via)}: {c.description}" for c in choices)
        super().__init__(
            f"More than one path leads from {start} to {goal}, and each may give other numbers. "
            f"Choose one with `via`:{listed}"
        )
        self.start, self.goal, self.choices = start, goal, tuple(choices)


class WouldRepeat(Refused):
    """A row of the measure belongs to several values of the field."""

    def __init__(self, measure: str, field: str, reason: str) -> None:
        super().__init__(
            f"{measure} cannot be split by {field}: {reason}, so it would be counted more than "
            "once. Filter on that field instead, or use a measure of its own table."
        )
        self.measure, self.field, self.reason = measure, field, reason


class NoPath(Refused):
    """No accepted joins connect two sources."""

    def __init__(self, start: str, goal: str) -> None:
        super().__init__(
            f"No accepted joins lead from {start} to {goal}. "
            "See `tht joins list`, and accept or add one."
        )
        self.start, self.goal = start, goal


class NeedsTime(Refused):
    """A measure reads other periods, and the query has none."""
