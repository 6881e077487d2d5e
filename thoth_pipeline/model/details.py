"""All that is known about a table, in one place: structure, profile, joins and people's words."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache, wraps
from operator import not_
from typing import Protocol, TypeVar

from pydantic import Field

from thoth_pipeline.model.families import Family
from thoth_pipeline.model.habit_verdicts import HabitVerdict
from thoth_pipeline.model.joins import Join
from thoth_pipeline.model.lineage import Standing
from thoth_pipeline.model.name_resolution import find_column
from thoth_pipeline.model.profile import ColumnStatistics, Exactness, FieldProfile
from thoth_pipeline.model.record import is_none
from thoth_pipeline.model.structure import Column, Table
from thoth_pipeline.sql.dialects import Dialect

Fact = TypeVar("Fact")
SEVERAL = "several_tables"
"""The kind of a name with `*`, which stands for all the tables that it matches."""


class ColumnDetails(FieldProfile, ColumnStatistics):
    """Also of a nested field."""

    fields: tuple["ColumnDetails", ...] = Field((), exclude_if=not_)
    declared_fields: tuple[Column, ...] = Field((), exclude=True)
    description: str | None = None
    description_origin: str | None = None
    """`user`, `ai`, `dbt`, `db`, or the import that it came from."""
    descriptions: dict[str, str] = Field(default_factory=dict)
    """Every origin's text, of which `description` is the most trusted."""
    examined_in: str | None = Field(None, exclude_if=is_none)
    """Of a family's member that was not read: the member whose values were examined instead."""


class TableDetails(Table):
    display: str
    description: str | None = None
    description_origin: str | None = None
    descriptions: dict[str, str] = Field(default_factory=dict)
    row_count: int | None = None
    row_count_exactness: Exactness | None = None
    read_at: datetime | None = Field(None, exclude_if=is_none)
    """When its rows were read, if the last scan found them unchanged and kept their figures."""
    hides_rows: bool = False
    """Row-level security applies to the connection's role."""
    columns: tuple[ColumnDetails, ...] = ()
    keys: tuple[tuple[str, ...], ...] = ()
    """Every set of columns known to identify a row, declared or discovered."""
    joins: tuple[Join, ...] = ()
    """Accepted joins, with this table as child or as parent."""
    family: Family | None = None
    made_from: tuple[str, ...] = ()
    feeds: tuple[str, ...] = ()
    """Display names of the tables next to it in its lineage."""
    use_instead: tuple[str, ...] = ()
    """Its copies in the layer that is meant for use."""
    standing: Standing | None = None
    habit_verdicts: tuple[HabitVerdict, ...] = Field((), exclude=True)
    """`habits_of` gives each with its habit."""

    def includes(self, display: str) -> bool:
        """Whether reading this reads that table, as `events_*` does `events_2024`."""
        if self.kind == SEVERAL:
            pattern = ".*".join(map(re.escape, self.display.casefold().split("*")))
            return bool(re.fullmatch(pattern, display.casefold()))
        return display == self.display

    def find_column(self, name: str) -> ColumnDetails | None:
        """An exact match first; otherwise the only one that differs in letter case."""
        return find_column(self.columns, name)

    def find_field(self, name: str) -> ColumnDetails | None:
        """By a name such as `berth.draught`."""
        return find_column([field for column in self.columns for field in column.fields], name)


@dataclass(frozen=True)
class _Identity:
    """A table's details never change, and comparing them would read every column."""

    address: int
    table: TableDetails = field(compare=False)


def per_table(work_out: Callable[[TableDetails], Fact]) -> Callable[[TableDetails], Fact]:
    """Remembers the answers for the last few tables. Callers must not change an answer."""

    @lru_cache(maxsize=64)
    def remembered(identity: _Identity) -> Fact:
        return work_out(identity.table)

    @wraps(work_out)
    def ask(table: TableDetails) -> Fact:
        return remembered(_Identity(id(table), table))

    return ask


@per_table
def parent_joins(table: TableDetails) -> dict[str, list[Join]]:
    """For each column that refers to another table, the joins by which it does."""
    found: dict[str, list[Join]] = {}
    ref = table.ref
    for join in table.joins:
        for name in join.child_columns if join.child == ref else ():
            found.setdefault(name, []).append(join)
    return found


class Schema(Protocol):
    """What checking SQL needs of a catalog."""

    @property
    def dialect(self) -> Dialect: ...

    def find_table(self, parts: Sequence[str]) -> TableDetails | None:
        """The one table that a full or shorter name means. For a name in SQL, see `as_in_sql`."""

    def closest_tables(self, name: str) -> list[str]:
        """Display names that a name which did not resolve may have meant."""
