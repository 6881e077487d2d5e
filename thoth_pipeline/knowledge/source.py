"""A semantic-layer source: a table or a query, with its grain, joins, measures and segments."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from thoth_pipeline.knowledge.entry import (
    USER,
    Description,
    Descriptions,
    Entry,
    Names,
    best_description,
)
from thoth_pipeline.project.documents import Version1

Relationship = Annotated[
    Literal["many_to_one", "one_to_one", "one_to_many", "many_to_many"],
    BeforeValidator(lambda given: "_".join(str(given).lower().replace("-", " ").split())),
]
PARTS = {"columns": "name", "joins": "to", "measures": "name", "segments": "name"}
"""A source's lists, each with the key that identifies an item."""


class Authored(Entry):
    origin: str = USER
    """`user`, `ai`, or the import that it came from."""


class SourceColumn(Authored):
    name: str
    type: str | None = None
    expr: str | None = None
    """SQL over the source's other columns, for a column that is computed."""
    descriptions: Descriptions = Field(default_factory=dict)


class SourceJoin(Authored):
    to: str
    """Another source, or a table."""
    on: str
    relationship: Relationship = "many_to_one"
    alias: str | None = None
    source: str | None = None
    """How ktx found the join: `formal`, `inferred` or `manual`."""


class Measure(Authored):
    name: str
    expr: str
    filter: str | None = None
    description: str | None = None


class Segment(Authored):
    name: str
    expr: str
    description: str | None = None


class Source(Authored):
    format_version: Version1 = 1
    name: str
    table: str | None = None
    sql: str | None = None
    grain: Names = ()
    columns: tuple[SourceColumn, ...] = ()
    joins: tuple[SourceJoin, ...] = ()
    measures: tuple[Measure, ...] = ()
    segments: tuple[Segment, ...] = ()
    descriptions: Descriptions = Field(default_factory=dict)
    path: Path | None = Field(default=None, exclude=True)
    """The file that it was read from."""

    @model_validator(mode="after")
    def _check_shape(self) -> Self:
        if self.table and self.sql:
            raise ValueError("give one of `table` and `sql`, not both")
        for part in PARTS:
            names = [identity(item) for item in getattr(self, part)]
            if part != "joins" and len(set(names)) < len(names):
                twice = next(name for name in names if names.count(name) > 1)
                raise ValueError(f"{part}: {twice!r} is given twice")
        return self

    @property
    def table_name(self) -> str | None:
        """The table that it stands for, as written. None for a query."""
        return None if self.sql else self.table or self.name

    @property
    def description(self) -> Description | None:
        return best_description(self.descriptions)

    def over(self, base: "Source") -> "Source":
        """This source's additions on top of one that was imported under the same name."""
        if self.table or self.sql:
            return self
        merged: dict[str, object] = {
            "table": base.table,
            "sql": base.sql,
            "grain": self.grain or base.grain,
            "descriptions": base.descriptions | self.descriptions,
        }
        for part in PARTS:
            own = {identity(item) for item in getattr(self, part)}
            kept = [item for item in getattr(base, part) if identity(item) not in own]
            merged[part] = (*kept, *getattr(self, part))
        return self.model_copy(update=merged)


def identity(item: SourceColumn | SourceJoin | Measure | Segment) -> str:
    return (item.alias or item.to if isinstance(item, SourceJoin) else item.name).casefold()
