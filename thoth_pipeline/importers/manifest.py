"""The parts of dbt's manifest.json that are imported: https://schemas.getdbt.com/."""

from pathlib import Path
from typing import Any

from pydantic import AliasPath, BaseModel, ConfigDict, Field, ValidationError

from thoth_pipeline.project.documents import explain
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.project.files import read_text

MAX_MANIFEST_BYTES = 1 << 30


class _Part(BaseModel):
    model_config = ConfigDict(defer_build=True, coerce_numbers_to_str=True)


class Constraint(_Part):
    type: str
    columns: tuple[str, ...] = ()
    to: str | None = None
    to_columns: tuple[str, ...] = ()
    expression: str | None = None


class Column(_Part):
    name: str
    description: str | None = None
    constraints: tuple[Constraint, ...] = ()


class Config(_Part):
    enabled: bool = True
    materialized: str | None = None
    where: str | None = None
    warn_if: str = "!= 0"
    db: str | None = Field(default=None, alias="schema")
    meta: dict[str, Any] | None = None

    @property
    def fails_on_any_row(self) -> bool:
        return self.warn_if.replace(" ", "") in ("!=0", "<>0", ">0", ">=1")


class Dependencies(_Part):
    nodes: tuple[str, ...] = ()


class Generic(_Part):
    name: str
    arguments: dict[str, Any] = Field(validation_alias=AliasPath("kwargs"))


class Node(_Part):
    """A model, seed, snapshot, source or test."""

    name: str = Field(min_length=1)
    resource_type: str
    database: str | None = None
    db: str | None = Field(default=None, alias="schema")
    alias: str | None = None
    identifier: str | None = None
    source_name: str | None = None
    description: str | None = None
    columns: dict[str, Column] = Field(default_factory=dict)
    config: Config = Field(default_factory=Config)
    depends_on: Dependencies = Field(default_factory=Dependencies)
    compiled_code: str | None = None
    """`dbt parse` leaves it out."""
    constraints: tuple[Constraint, ...] = ()
    version: str | None = None
    latest_version: str | None = None
    attached_node: str | None = None
    test_metadata: Generic | None = None
    meta: dict[str, Any] | None = None

    @property
    def parts(self) -> list[str]:
        named = (self.database, self.db, self.alias or self.identifier or self.name)
        return [part for part in named if part]

    @property
    def call(self) -> str:
        if self.source_name:
            return f"source({self.source_name!r}, {self.name!r})"
        return f"ref({self.name!r}, v={self.version!r})" if self.version else f"ref({self.name!r})"

    @property
    def asset_key(self) -> tuple[str, ...]:
        """As `default_asset_key_fn` of dagster-dbt has it."""
        dagster = (self.config.meta or self.meta or {}).get("dagster")
        if own := dagster.get("asset_key") if isinstance(dagster, dict) else None:
            return tuple(map(str, own if isinstance(own, list) else [own]))
        if self.version:
            return (self.alias or self.name,)
        return tuple(filter(None, [self.source_name or self.config.db, self.name]))


class Element(_Part):
    """An entity or a dimension."""

    name: str
    type: str
    expr: str | None = None
    description: str | None = None
    grain: str | None = Field(None, validation_alias=AliasPath("type_params", "time_granularity"))
    is_partition: bool | None = None
    validity: Any = Field(None, validation_alias=AliasPath("type_params", "validity_params"))


class Percentile(_Part):
    percentile: float | None = None
    use_discrete_percentile: bool | None = None
    use_approximate_percentile: bool | None = None


class NonAdditive(_Part):
    name: str
    window_choice: str = "min"
    window_groupings: tuple[str, ...] = ()


class Aggregation(_Part):
    agg: str
    agg_params: Percentile | None = None
    agg_time_dimension: str | None = None
    non_additive_dimension: NonAdditive | None = None


class Aggregate(Aggregation):
    """A semantic model's measure."""

    name: str
    expr: str | None = None
    description: str | None = None


class OwnAggregation(Aggregation):
    """The aggregation of a simple metric that defines its own, and names no measure."""

    semantic_model: str


class SemanticModel(_Part):
    name: str
    description: str | None = None
    depends_on: Dependencies
    primary_entity: str | None = None
    time: str | None = Field(None, validation_alias=AliasPath("defaults", "agg_time_dimension"))
    entities: tuple[Element, ...] = ()
    dimensions: tuple[Element, ...] = ()
    measures: tuple[Aggregate, ...] = ()


class Condition(_Part):
    where_sql_template: str


class Filter(_Part):
    where_filters: tuple[Condition, ...]


class Window(_Part):
    count: int
    granularity: str


class Input(_Part):
    """A measure or a metric, as another metric uses it."""

    name: str
    alias: str | None = None
    filter: Filter | None = None
    fill_nulls_with: str | None = None
    join_to_timespine: bool | None = None
    offset_window: Window | None = None
    offset_to_grain: str | None = None


class Cumulative(_Part):
    metric: Input | None = None
    window: Window | None = None
    grain_to_date: str | None = None
    period_agg: str | None = None


class Parameters(_Part):
    measure: Input | None = None
    numerator: Input | None = None
    denominator: Input | None = None
    expr: str | None = None
    metrics: tuple[Input, ...] | None = None
    metric_aggregation_params: OwnAggregation | None = None
    cumulative_type_params: Cumulative | None = None
    window: Window | None = None
    grain_to_date: str | None = None
    join_to_timespine: bool | None = None
    fill_nulls_with: str | None = None


class Metric(_Part):
    name: str
    type: str | None = None
    description: str | None = None
    label: str | None = None
    filter: Filter | None = None
    type_params: Parameters = Field(default_factory=Parameters)


class Metadata(_Part):
    project_name: str | None = None


class Manifest(_Part):
    metadata: Metadata
    nodes: dict[str, Node]
    sources: dict[str, Node] = Field(default_factory=dict)
    semantic_models: dict[str, SemanticModel] = Field(default_factory=dict)
    metrics: dict[str, Metric] = Field(default_factory=dict)


def read_manifest(path: Path) -> Manifest:
    try:
        return Manifest.model_validate_json(read_text(path, MAX_MANIFEST_BYTES))
    except ValidationError as error:
        raise Refused(f"Not a dbt manifest.json: {explain(error, str(path))}") from None
