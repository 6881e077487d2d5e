"""A semantic-layer source: a table or a query, with its grain, joins, measures and segments."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from thoth_pipeline.knowledge_store.entry import (
    USER,
    Description,
    Descriptions,
    Entry,
    best_description,
)
from thoth_pipeline.project.documents import ANY_CASE, Names, Version1

Relationship = Annotated[
    Literal["many_to_one", "one_to_one", "one_to_many", "many_to_many"],
    BeforeValidator(lambda given: "_".join(str(given).lower().replace("-", " ").split())),
]
PARTS = ("columns", "joins", "measures", "segments")


class Authored(Entry):
    origin: str = USER
    """`user`, `ai`, or the import that it came from."""
    checksum: str | None = None
    """Of what an assistant wrote. It shows that a person has edited it since."""


class SourceColumn(Authored):
    name: str
    type: Annotated[str | None, ANY_CASE] = None
    role: Annotated[str | None, ANY_CASE] = None
    """`time` marks the column that `metric_time` means for the source's measures."""
    expr: str | None = None
    """SQL over the source's other columns, for a column that is computed."""
    descriptions: Descriptions = Field(default_factory=dict)

    def over(self, base: "SourceColumn") -> "SourceColumn":
        kept = self if self.expr else base
        return kept.model_copy(update={"descriptions": base.descriptions | self.descriptions})


class SourceJoin(Authored):
    to: str
    """Another source, or a table."""
    on: str
    relationship: Relationship = "many_to_one"
    alias: str | None = None
    source: str | None = None
    """How ktx found the join: `formal`, `inferred` or `manual`."""


class Measure(Authored):
    mistaken = dict.fromkeys(("where", "condition", "segment"), "Write `filter`.")

    name: str
    expr: str
    filter: str | None = None
    time: str | None = None
    """The column that `metric_time` means for it."""
    every_period: bool = False
    """Periods without rows are listed too."""
    null_without_rows: bool = False
    """Beside another table's measure, a count of no rows stays null, as in MetricFlow."""
    description: str | None = None


class Segment(Authored):
    name: str
    expr: str
    description: str | None = None


class Source(Authored):
    mistaken = dict.fromkeys(("filter", "where"), "Put `filter` under a measure, or use `sql`.")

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
            for name, count in Counter(names).items():
                if count > 1:
                    raise ValueError(f"{part}: {name!r} is given twice")
        return self

    @property
    def table_name(self) -> str | None:
        """The table that it stands for, as written. None for a query."""
        return None if self.sql else self.table or self.name

    @property
    def description(self) -> Description | None:
        return best_description(self.descriptions)

    @property
    def named_items(self) -> tuple[SourceColumn | Measure | Segment, ...]:
        return (*self.columns, *self.measures, *self.segments)

    def outline(self) -> dict[str, Any]:
        """What a listing says about it."""
        described = self.description
        return {
            "name": self.name,
            "table": self.table_name,
            "origin": self.origin,
            "description": described and described.text,
            "descriptionOrigin": described and described.origin,
            "measures": [measure.name for measure in self.measures],
        }

    def shown(self) -> dict[str, Any]:
        """All that it says, in the keys of its file."""
        hidden: dict[str, Any] = {part: {"__all__": {"checksum"}} for part in PARTS}
        fields = self.model_dump(
            mode="json", exclude_defaults=True, exclude=hidden | {"checksum": True}
        )
        for join, shown in zip(self.joins, fields.get("joins", ()), strict=True):
            shown["relationship"] = join.relationship
        return {"name": self.name, **fields}

    def over(self, base: "Source") -> "Source":
        """This source's additions on top of one that was imported under the same name."""
        if self.table or self.sql:
            return self
        merged: dict[str, object] = {
            "origin": base.origin,
            "table": base.table,
            "sql": base.sql,
            "grain": self.grain or base.grain,
            "descriptions": base.descriptions | self.descriptions,
        }
        for part in PARTS:
            items = {identity(item): item for item in getattr(base, part)}
            for item in getattr(self, part):
                below = items.get(identity(item))
                items[identity(item)] = item.over(below) if below and part == "columns" else item
            merged[part] = tuple(items.values())
        return self.model_copy(update=merged)


Item = SourceColumn | SourceJoin | Measure | Segment


def identity(item: Item) -> str:
    """Two items of one list with the same identity are versions of one thing."""
    if isinstance(item, SourceJoin):
        return f"{item.alias or item.to} on {' '.join(item.on.split())}".casefold()
    return item.name.casefold()
