"""What is asked for. The tool, the command, the page and a first draft all make this value."""

from datetime import date
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from thoth_pipeline.project.documents import ANY_CASE

Grain = Literal["day", "week", "month", "quarter", "year"]
GRAINS: tuple[Grain, ...] = ("day", "week", "month", "quarter", "year")
OWN_TIME = "metric_time"
"""As a field, each measure's own time column."""
MAX_ITEMS = 100


class _Part(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", defer_build=True, use_attribute_docstrings=True
    )


class NamedMeasure(_Part):
    expr: str
    """SQL that aggregates, or a formula of measures."""
    name: str | None = None
    """Its header."""


class Dimension(_Part):
    field: str
    """`source.column`, or SQL over columns."""
    granularity: Annotated[Grain, ANY_CASE] | None = None
    """For a time. Each period is named by its first day."""

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, given: Any) -> Any:
        """`orders.order_date:month`"""
        if not isinstance(given, str):
            return given
        field, _, grain = given.rpartition(":")
        has_grain = field and not field.endswith(":") and grain.strip().isalpha()
        return {"field": field, "granularity": grain} if has_grain else {"field": given}


class Order(_Part):
    field: str
    """A measure or a dimension, as given or by its header."""
    direction: Annotated[Literal["asc", "desc"], ANY_CASE] = "asc"
    """Nulls come last either way."""

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, given: Any) -> Any:
        """`revenue desc` or `revenue:desc`"""
        if not isinstance(given, str):
            return given
        field, _, direction = given.strip().replace(":", " ").rpartition(" ")
        if field and direction.lower() in ("asc", "desc"):
            return {"field": given.strip()[: len(field)].strip(), "direction": direction}
        return {"field": given}


class Period(_Part):
    field: str | None = None
    """By default the dimension that has a granularity, or else each measure's own time."""
    start: date | None = None
    """The first day."""
    end: date | None = None
    """The last day, with all its hours."""

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if self.start and self.end and self.end < self.start:
            raise ValueError("it ends before it starts")
        return self


class Query(_Part):
    measures: tuple[str | NamedMeasure, ...] = Field(min_length=1, max_length=MAX_ITEMS)
    """Each `source.measure`, or SQL such as `sum(orders.total) / count(customers.*)`."""
    dimensions: tuple[Dimension, ...] = Field((), max_length=MAX_ITEMS)
    filters: tuple[str, ...] = Field((), max_length=MAX_ITEMS)
    """SQL conditions on columns or on measures."""
    segments: tuple[str, ...] = Field((), max_length=MAX_ITEMS)
    period: Period | None = None
    fill: bool = False
    """Also list the periods that have no rows."""
    all_rows: bool = False
    """Take every row as it is, whatever the habits of its table."""
    via: tuple[str, ...] = Field((), max_length=MAX_ITEMS)
    """The joins to take where paths compete."""
    order_by: tuple[Order, ...] = Field((), max_length=MAX_ITEMS)
    limit: int | None = Field(None, ge=1)
