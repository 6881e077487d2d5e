"""What a scan measured. The JSON is that of `enrichment/relationship-profile.json`.

What could not be measured is None, never 0.
"""

import re
from dataclasses import dataclass
from datetime import datetime
from operator import not_
from typing import Any, Literal, Self

from pydantic import Field, field_validator

from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.model.record import Record, is_none
from thoth_pipeline.model.structure import Column, ScanWarning
from thoth_pipeline.project.documents import Version1

Exactness = Literal["exact", "sampled", "estimated"]
"""Counted over every row; seen in a sample; or projected from a sample to the whole table."""

MARKED = "marked"
"""The kind of a column that only an override makes personal."""


@dataclass(frozen=True, slots=True)  # a tenth of the size of a Record, and there may be millions
class ValueCount:
    value: str
    count: int


class Figures(Record):
    """Of a column, or of a nested field."""

    row_count: int | None = None
    null_count: int | None = None
    distinct_count: int | None = None
    uniqueness_ratio: float | None = None
    null_rate: float | None = None
    counts_exactness: Exactness = "sampled"
    """Of the counts and ratios above."""
    minimum: str | None = None
    maximum: str | None = None
    min_text_length: int | None = None
    max_text_length: int | None = None
    sample_values: tuple[str, ...] = ()
    """Most frequent first. For a column with few distinct values, all that were seen."""
    top_values: tuple[ValueCount, ...] = ()
    values_exactness: Exactness = "sampled"
    """Of the minimum, maximum, lengths and values above."""
    values_complete: bool = False
    """Every row was read, and `sample_values` holds every value."""
    personal: str | None = None
    """The kind of personal data, such as `email`. Such a column keeps only its counts."""
    free_text: bool = False
    doubtful: bool = False
    """Its table is about people, and only the spread of its values decided whether it is shown."""
    personal_fields: tuple[tuple[str, ...], ...] | None = None
    """Of JSON or a struct, the paths that hold personal data. `*` stands for any key."""


class FieldProfile(Column, Figures):
    def withheld(self) -> Self:
        values = {name: NO_VALUES[name] for name in NO_VALUES.keys() & Figures.model_fields}
        return self.model_copy(update=values | {"personal": self.personal or "field"})


class ColumnStatistics(Figures):
    fields: tuple[FieldProfile, ...] = Field((), exclude_if=not_)
    """Those that are declared or common. A key can be a value, so they are withheld as values."""

    @property
    def is_fraction(self) -> bool:
        """It holds 0.15 rather than 15."""
        return bool(re.fullmatch(r"0(\.\d*)?|1(\.0*)?", self.maximum or ""))


_TELL_NOTHING = {
    *("row_count", "null_count", "distinct_count", "uniqueness_ratio", "null_rate"),
    *("counts_exactness", "min_text_length", "max_text_length", "values_exactness"),
    *("personal", "free_text", "doubtful", "personal_fields"),
}
NO_VALUES: dict[str, Any] = {
    name: field.default
    for name, field in ColumnStatistics.model_fields.items()
    if name not in _TELL_NOTHING
}
"""What a withheld column has in place of its values. A new field is withheld until listed above."""


class ColumnProfile(ColumnStatistics):
    table: TableRef
    column: str
    native_type: str
    normalized_type: str

    def model_post_init(self, _: object, /) -> None:
        self.model_fields_set.clear()  # nothing uses it, and it is half of a profile's memory


class TableProfile(Record):
    table: TableRef
    row_count: int | None = None
    exactness: Exactness = "sampled"
    hides_rows: bool = Field(False, exclude_if=not_)
    """Row-level security applies, so every figure is of the rows that the role may see."""
    read_at: datetime | None = Field(None, exclude_if=is_none)
    """When its rows were read, if that was by an earlier scan and they have not changed since."""


class Profile(Record):
    format_version: Version1 = 1
    connection_id: str
    driver: str
    sql_available: bool = True
    query_count: int = 0
    privacy_rules: int = 0
    """The version of the rules that judged its tables."""
    tables: tuple[TableProfile, ...] = ()
    columns: dict[str, ColumnProfile] = Field(default_factory=dict)
    """An entry is identified by its `table` and `column`; the key is only a label."""
    warnings: tuple[ScanWarning, ...] = ()

    @field_validator("warnings", mode="before")
    @classmethod
    def _accept_plain_text(cls, warnings: Any) -> Any:
        return [{"message": each} if isinstance(each, str) else each for each in warnings]
