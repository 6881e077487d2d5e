"""MetricFlow's semantic models as sources, and its metrics as their measures.

A metric becomes one SQL aggregate over one table. What that cannot say exactly (a window, an
offset, a second table) is kept as unmapped, never approximated.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from sqlglot import exp

from thoth_pipeline.authoring.expressions import parse_expression
from thoth_pipeline.authoring.importers.collector import Collector
from thoth_pipeline.authoring.importers.manifest import (
    Aggregate,
    Filter,
    Input,
    Manifest,
    Metric,
    SemanticModel,
)
from thoth_pipeline.knowledge.source import Measure, Source, SourceColumn, SourceJoin
from thoth_pipeline.knowledge.tables import column_named
from thoth_pipeline.model.structure import Table
from thoth_pipeline.project.errors import Refused

ORIGIN = "dbt"
MAX_DEPTH = 16
MAX_FORMULA = 20_000
AGGREGATES = {
    "sum": "SUM({})",
    "min": "MIN({})",
    "max": "MAX({})",
    "average": "AVG({})",
    "count": "COUNT({})",
    "count_distinct": "COUNT(DISTINCT {})",
    "sum_boolean": "SUM(CASE WHEN {} THEN 1 ELSE 0 END)",
}
_REFERENCE = re.compile(r"""\{\{\s*(?:Dimension|Entity)\(\s*['"](\w+)['"]\s*\)\s*\}\}""")


@dataclass
class _Model:
    spec: SemanticModel
    table: Table
    measures: dict[str, Measure] = field(default_factory=dict)

    def entities(self, *types: str) -> dict[str, str]:
        """Name to column, for those that are a plain column."""
        named = ((e.name, e.expr or e.name) for e in self.spec.entities if e.type in types)
        return {n: column for n, expr in named if (column := column_named(self.table, expr))}


def collect_semantics(found: Collector, manifest: Manifest, tables: Mapping[str, Table]) -> None:
    models = []
    for spec in manifest.semantic_models.values():
        if table := next((tables[key] for key in spec.depends_on.nodes if key in tables), None):
            models.append(_Model(spec, table))
        else:
            found.unmapped(spec.name, "Its model is not a scanned table.", spec.description)
    _Translator(found, models, list(manifest.metrics.values())).collect()


class _Translator:
    def __init__(self, found: Collector, models: list[_Model], metrics: list[Metric]) -> None:
        self._found, self._models = found, models
        self._metrics = {metric.name: metric for metric in metrics}
        self._measures = {m.name: (model, m) for model in models for m in model.spec.measures}
        self._parents: dict[str, list[tuple[_Model, str]]] = defaultdict(list)
        for model in models:
            for entity, column in model.entities("primary", "unique").items():
                self._parents[entity].append((model, column))

    def collect(self) -> None:
        for name, (model, measure) in self._measures.items():
            if name not in self._metrics:  # the metric of that name may be filtered
                with self._or_unmapped(f"measure {name}", measure):
                    self._add(model, name, self._measure(name, ())[1], measure.description)
        for name, metric in self._metrics.items():
            with self._or_unmapped(f"metric {name}", metric):
                model, sql = self._metric(Input(name=name), (), MAX_DEPTH)
                self._add(model, name, sql, metric.description or metric.label)
        self._found.sources += map(self._source, self._models)

    @contextmanager
    def _or_unmapped(
        self, name: str, definition: Aggregate | Metric | SourceColumn
    ) -> Iterator[None]:
        try:
            yield
        except Refused as error:
            self._found.unmapped(name, str(error), definition.model_dump_json(exclude_none=True))

    def _add(self, model: _Model, name: str, sql: str, description: str | None) -> None:
        self._verify(model, sql)
        model.measures[name] = Measure(name=name, expr=sql, description=description, origin=ORIGIN)

    def _verify(self, model: _Model, sql: str) -> None:
        for column in parse_expression(sql, self._found.driver).find_all(exp.Column):
            if not column_named(model.table, column.name):
                raise Refused(f"{model.table.name} has no column {column.name!r}.")

    def _measure(self, name: str, filters: Sequence[Filter | None]) -> tuple[_Model, str]:
        if name not in self._measures:
            raise Refused(f"Its measure {name!r} has no scanned table.")
        model, measure = self._measures[name]
        if measure.non_additive_dimension:
            raise Refused("It cannot be added up over time, so a plain aggregate would be wrong.")
        if measure.agg not in AGGREGATES:
            raise Refused(f"The aggregation {measure.agg!r} has no SQL that every engine shares.")
        value = measure.expr or measure.name
        templates = [c.where_sql_template for each in filters if each for c in each.where_filters]
        if conditions := " AND ".join(f"({_condition(model, each)})" for each in templates):
            value = f"CASE WHEN {conditions} THEN {value} END"
        return model, AGGREGATES[measure.agg].format(value)

    def _metric(
        self, used: Input, outer: Sequence[Filter | None], depth: int
    ) -> tuple[_Model, str]:
        metric = self._metrics.get(used.name)
        if metric is None or not depth:
            raise Refused(f"The metric {used.name!r} is missing, or is defined by itself.")
        if used.offset_window or used.offset_to_grain:
            raise Refused("It compares with another period.")
        filters, given = (*outer, used.filter, metric.filter), metric.type_params
        if metric.type == "simple" and given.measure:
            model, sql = self._measure(given.measure.name, (*filters, given.measure.filter))
            default = given.measure.fill_nulls_with
            return model, sql if default is None else f"COALESCE({sql}, {default})"
        if metric.type == "ratio" and given.numerator and given.denominator:
            inputs = {"above": given.numerator, "below": given.denominator}
            formula = "1.0 * above / NULLIF(below, 0)"
        elif metric.type == "derived" and given.expr and given.metrics:
            inputs = {(each.alias or each.name).casefold(): each for each in given.metrics}
            formula = given.expr
        else:
            raise Refused(f"This {metric.type} metric is not one aggregate over one table.")
        parts = {name: self._metric(each, filters, depth - 1) for name, each in inputs.items()}
        return self._combine(formula, parts)

    def _combine(self, formula: str, parts: Mapping[str, tuple[_Model, str]]) -> tuple[_Model, str]:
        (model, _), *others = parts.values()
        if any(other is not model for other, _ in others):
            raise Refused("It combines measures of several tables.")
        driver = self._found.driver

        def inline(node: exp.Expr) -> exp.Expr:
            part = parts.get(node.name.casefold()) if isinstance(node, exp.Column) else None
            return exp.paren(parse_expression(part[1], driver)) if part else node

        sql = parse_expression(formula, driver).transform(inline).sql(driver.dialect)
        if len(sql) > MAX_FORMULA:
            raise Refused(f"Written out, it is longer than {MAX_FORMULA:,} characters.")
        return model, sql

    def _source(self, model: _Model) -> Source:
        spec = model.spec
        return Source(
            name=spec.name,
            origin=ORIGIN,
            table=model.table.ref.display(self._found.driver),
            grain=tuple(model.entities("primary").values()),
            descriptions=_described(spec.description),
            columns=tuple(self._columns(model)),
            joins=tuple(self._joins(model)),
            measures=tuple(model.measures.values()),
        )

    def _columns(self, model: _Model) -> Iterator[SourceColumn]:
        for dimension in model.spec.dimensions:
            column = SourceColumn(
                name=dimension.name,
                origin=ORIGIN,
                type="time" if dimension.type == "time" else None,
                expr=None if dimension.expr == dimension.name else dimension.expr,
                descriptions=_described(dimension.description),
            )
            with self._or_unmapped(f"dimension {model.spec.name}.{column.name}", column):
                self._verify(model, column.expr or column.name)
                yield column

    def _joins(self, model: _Model) -> Iterator[SourceJoin]:
        dialect = self._found.driver.dialect
        for entity, column in model.entities("foreign").items():
            for parent, key in self._parents[entity]:
                self._found.joins[(model.table.ref, (column,)), (parent.table.ref, (key,))] = 0
                on = exp.column(column, model.spec.name).eq(exp.column(key, parent.spec.name))
                yield SourceJoin(to=parent.spec.name, on=on.sql(dialect), origin=ORIGIN)


def _described(text: str | None) -> dict[str, str]:
    return {ORIGIN: text} if text else {}


def _condition(model: _Model, template: str) -> str:
    """A filter's SQL, if it reads only the model's own entities and categories."""
    spec = model.spec
    own = [spec.primary_entity, *(e.name for e in spec.entities if e.type != "foreign")]
    known = {entity.name: entity for entity in spec.entities} | {
        f"{entity}__{dimension.name}": dimension
        for entity in filter(None, own)
        for dimension in spec.dimensions
        if dimension.type != "time"  # MetricFlow truncates these before it compares them
    }

    def expression(match: re.Match[str]) -> str:
        element = known.get(match[1])
        if element is None:
            return match[0]
        sql = element.expr or element.name
        return sql if sql.isidentifier() else f"({sql})"

    condition = _REFERENCE.sub(expression, template).strip()
    if "{{" in condition or "{%" in condition:
        raise Refused("Its filter needs another table or a time grain.")
    return condition
