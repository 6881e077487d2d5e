"""The pieces that a question is cut into."""

from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from thoth_pipeline.linking.drafting.tables import Column, Table
from thoth_pipeline.measures.links import Link
from thoth_pipeline.measures.query import Grain
from thoth_pipeline.text.units import Unit

Kind = Literal["table", "column", "value", "measure", "segment", "takings", "units", "worth"]


@dataclass(frozen=True)
class Meaning:
    kind: Kind
    score: float
    table: Table | None = None
    column: Column | None = None
    role: Link | None = None
    """The join whose key names the table: a "manager" is an employee, by `manager_id`."""
    values: tuple[str, ...] = ()
    """As they are stored."""
    name: str = ""
    """Of a measure or a segment, with its source."""
    fit: float = 1
    """For a word such as "revenue", how well this table suits it."""
    is_similar: bool = False
    """The values are only like the words."""


@dataclass(eq=False)
class Piece:
    first: int
    last: int
    """Words of the question."""


@dataclass(eq=False)
class Filler(Piece):
    pass


@dataclass(eq=False)
class Unknown(Piece):
    pass


@dataclass(eq=False)
class Cue(Piece):
    role: str


@dataclass(eq=False)
class Name(Piece):
    text: str
    meanings: list[Meaning] = field(default_factory=list)
    """The best first."""
    is_verb: bool = False
    follows_article: bool = False

    @property
    def kind(self) -> Kind:
        return self.meanings[0].kind

    def meaning(self, *kinds: Kind) -> list[Meaning]:
        return [each for each in self.meanings if each.kind in kinds]

    @property
    def is_flag(self) -> bool:
        best = self.meanings[0]
        return best.kind == "column" and best.column is not None and best.column.is_flag

    @property
    def is_figure(self) -> bool:
        best = self.meanings[0]
        is_number = best.kind == "column" and best.column is not None and best.column.is_figure
        return is_number or best.kind in ("measure", "takings", "units", "worth")


@dataclass(eq=False)
class Number(Piece):
    value: float
    operator: str = ""
    upper: float | None = None
    """For "between"."""
    is_percent: bool = False
    unit: Unit | None = None


@dataclass(eq=False)
class Days(Piece):
    start: date | None
    end: date | None


@dataclass(eq=False)
class Every(Piece):
    """ "Month", or with `recurs`, "monthly" and "month by month"."""

    grain: Grain
    recurs: bool
