"""MetricFlow's metrics as measures. One that cannot be said exactly is kept as unmapped."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from sqlglot import exp

from thoth_pipeline.importers.collector import AGGREGATES, Collector
from thoth_pipeline.importers.manifest import Aggregate, Filter, Input, Manifest, Metric, Window
from thoth_pipeline.importers.semantic_models import ORIGIN, Model, Models
from thoth_pipeline.knowledge_store.source import Measure
from thoth_pipeline.measures.query import GRAINS, OWN_TIME
from thoth_pipeline.model.structure import Table
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.sql.syntax.fragments import closed, parse_expression
from thoth_pipeline.sql.syntax.writing import as_sql

MAX_DEPTH = 16
MAX_FORMULA = 20_000
OWN_AGGREGATES = {"count": "COUNT({})", "sum_boolean": "SUM(CASE WHEN {} THEN 1 ELSE 0 END)"}
Filters = Sequence[Filter | None]


def collect_semantics(found: Collector, manifest: Manifest, tables: Mapping[str, Table]) -> None:
    models = []
    for spec in manifest.semantic_models.values():
        if table := next((tables[key] for key in spec.depends_on.nodes if key in tables), None):
            models.append(Model(spec, table, found.dialect))
        else:
            found.unmapped(spec.name, "Its model is not a scanned table.", spec.description)
    _Translator(found, models, list(manifest.metrics.values())).collect()


class _Translator:
    def __init__(self, found: Collector, models: list[Model], metrics: list[Metric]) -> None:
        self._found, self._named = found, {model.spec.name: model for model in models}
        self._metrics = {metric.name: metric for metric in metrics}
        self._measures = {m.name: (model, m) for model in models for m in model.spec.measures}
        self._models = Models(found, models)

    def collect(self) -> None:
        for name, (model, measure) in self._measures.items():
            if name not in self._metrics:  # the metric of that name may be filtered
                plain = partial(self._aggregated, model, measure)
                self._add(f"measure {name}", measure, measure.description, plain)
        for name, metric in self._metrics.items():
            translate = partial(self._metric, metric)
            self._add(f"metric {name}", metric, metric.description or metric.label, translate)
        self._found.sources += map(self._models.source, self._named.values())

    def _add(
        self,
        label: str,
        given: Aggregate | Metric,
        description: str | None,
        translate: Callable[[], tuple[Model, Measure]],
    ) -> None:
        try:
            model, measure = translate()
        except Refused as error:
            self._found.unmapped(label, str(error), given.model_dump_json(exclude_none=True))
        else:
            named = {"name": given.name, "description": description}
            model.measures[given.name] = measure.model_copy(update=named)

    def _aggregated(self, model: Model, given: Aggregate) -> tuple[Model, Measure]:
        value = closed(given.expr or given.name)
        model.verify(value)
        sql = ((AGGREGATES | OWN_AGGREGATES).get(given.agg) or _percentile(given)).format(value)
        if balance := given.non_additive_dimension:
            elements = [model.element(name) for name in (balance.name, *balance.window_groupings)]
            values = [each and model.value(each, None) for each in elements]
            if not all(values):
                raise Refused("Its non-additive dimension is missing, or is finer than a day.")
            end = "opening" if balance.window_choice.lower() == "min" else "closing"
            sql = f"{end}({', '.join(map(str, (sql, *values)))})"
        time = given.agg_time_dimension or model.spec.time
        if element := model.element(time):
            model.verify(element.expr or element.name)
        is_count = given.agg.startswith("count")
        return model, Measure(
            name="", expr=sql, time=time, null_without_rows=is_count, origin=ORIGIN
        )

    def _metric(self, metric: Metric, depth: int = MAX_DEPTH) -> tuple[Model, Measure]:
        given, inner = metric.type_params, metric.type_params.cumulative_type_params
        if metric.type in ("ratio", "derived"):
            model, sql = self._formula(metric, (), depth)
            return model, Measure(name="", expr=sql, origin=ORIGIN)
        if metric.type not in ("simple", "cumulative"):
            raise Refused(f"A {metric.type} metric is not translated.")
        if inner and inner.metric and not given.measure:
            model, sql = self._input(inner.metric, (), depth)
            measure = Measure(name="", expr=sql, origin=ORIGIN)
        else:
            model, measure = self._aggregated(*self._measure_of(metric))
        used = given.measure or given
        sql = _running(measure.expr, metric) if metric.type == "cumulative" else measure.expr
        filters = metric.filter, given.measure.filter if given.measure else None
        condition = self._models.condition(model, filters)
        if metric.type == "cumulative":
            _refuse_time_filter(condition)
        update = {
            "expr": f"COALESCE({sql}, {used.fill_nulls_with})" if used.fill_nulls_with else sql,
            "filter": condition,
            "every_period": bool(used.join_to_timespine),
        }
        return model, measure.model_copy(update=update)

    def _measure_of(self, metric: Metric) -> tuple[Model, Aggregate]:
        given = metric.type_params
        if given.measure and given.measure.name in self._measures:
            return self._measures[given.measure.name]
        own = given.metric_aggregation_params
        if own and (model := self._named.get(own.semantic_model)):
            return model, Aggregate(name=metric.name, expr=given.expr, **dict(own))
        raise Refused("Its measure has no scanned table.")

    def _input(self, used: Input, outer: Filters, depth: int) -> tuple[Model, str]:
        """A metric within another. A filter reaches each table by that table's own entities."""
        metric = self._metrics.get(used.name)
        if metric is None or not depth:
            raise Refused(f"The metric {used.name!r} is missing, or is defined by itself.")
        filters, condition = (*outer, used.filter), None
        if metric.type in ("ratio", "derived"):
            model, sql = self._formula(metric, filters, depth - 1)
            sql = f"({sql})" if any(filters) else model.name(metric.name)
        else:
            model, measure = self._metric(metric, depth - 1)
            sql, condition = model.name(metric.name), self._models.condition(model, filters)
            sql = f"filtered({sql}, {condition})" if condition else sql
            if used.offset_window or used.offset_to_grain or metric.type == "cumulative":
                _refuse_time_filter(f"{condition} {measure.filter}")
        if used.offset_window:
            return model, f"previous({sql}, {_span(used.offset_window)})"
        if used.offset_to_grain:
            return model, f"first_in({sql}, '{_grain(used.offset_to_grain)}')"
        return model, sql

    def _formula(self, metric: Metric, outer: Filters, depth: int) -> tuple[Model, str]:
        given, dialect = metric.type_params, self._found.dialect
        if metric.type == "ratio" and given.numerator and given.denominator:
            formula = "above / below"
            inputs = {"above": given.numerator, "below": given.denominator}
        elif given.expr and given.metrics:
            formula, inputs = given.expr, {(m.alias or m.name).casefold(): m for m in given.metrics}
        else:
            raise Refused("It names no other metrics.")
        parts = {n: self._input(each, (*outer, metric.filter), depth) for n, each in inputs.items()}

        def inline(node: exp.Expr) -> exp.Expr:
            if not isinstance(node, exp.Column):
                return node
            if node.name.casefold() not in parts:
                raise Refused(f"Its formula uses {node.name!r}, which is not one of its metrics.")
            return exp.var(parts[node.name.casefold()][1])

        sql = as_sql(parse_expression(formula, dialect).transform(inline), dialect)
        if len(sql) > MAX_FORMULA:
            raise Refused(f"Written out, it is longer than {MAX_FORMULA:,} characters.")
        return next(iter(parts.values()))[0], sql


def _percentile(measure: Aggregate) -> str:
    given = measure.agg_params
    if not given or given.percentile is None:
        raise Refused(f"The aggregation {measure.agg!r} is not translated.")
    if given.use_approximate_percentile:
        raise Refused("It is approximate, so no other SQL is sure to give the same number.")
    kind = "DISC" if given.use_discrete_percentile else "CONT"
    return f"PERCENTILE_{kind}({given.percentile}) WITHIN GROUP (ORDER BY {{}})"


def _running(sql: str, metric: Metric) -> str:
    older, given = metric.type_params, metric.type_params.cumulative_type_params
    window = (given and given.window) or older.window
    grain = (given and given.grain_to_date) or older.grain_to_date
    span = [_span(window)] if window else [f"'{_grain(grain)}'"] if grain else []
    how = (given and given.period_agg) or "first"
    return f"running({', '.join((sql, *span))}, '{how}')"


def _span(window: Window) -> str:
    return f"'{window.count} {_grain(window.granularity)}{'' if window.count == 1 else 's'}'"


def _grain(name: str) -> str:
    if name.lower().removesuffix("s") not in GRAINS:
        raise Refused(f"The granularity {name!r} is not one of {', '.join(GRAINS)}.")
    return name.lower().removesuffix("s")


def _refuse_time_filter(condition: str | None) -> None:
    if OWN_TIME in (condition or ""):
        raise Refused(f"It reads other periods, and also filters on {OWN_TIME}.")
