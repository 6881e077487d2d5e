"""MetricFlow's semantic models as sources, and its filters as conditions on them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from thoth_pipeline.importers.collector import Collector, require_columns
from thoth_pipeline.importers.manifest import Element, Filter, SemanticModel
from thoth_pipeline.knowledge_store.source import Measure, Source, SourceColumn, SourceJoin
from thoth_pipeline.measures.query import GRAINS, OWN_TIME
from thoth_pipeline.model.name_resolution import column_named
from thoth_pipeline.model.structure import Table
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.sql.dialects import Dialect
from thoth_pipeline.sql.syntax.fragments import closed, typed_name

ORIGIN = "dbt"
_UNIQUE = ("primary", "unique")
_WORD = r"""\s*(?:(?!date_part)\w+\s*=\s*)?['"](\w+)['"]\s*"""
_REFERENCE = re.compile(
    rf"\{{\{{\s*(?:Dimension|TimeDimension|Entity)\({_WORD}"
    rf"(?:,{_WORD})?(?:,\s*entity_path\s*=\s*\[([^\]]*)\]\s*)?(?:\)\.grain\({_WORD})?\)\s*\}}\}}"
)


@dataclass(eq=False)
class Model:
    spec: SemanticModel
    table: Table
    dialect: Dialect
    measures: dict[str, Measure] = field(default_factory=dict)

    def element(self, name: str | None) -> Element | None:
        elements = (*self.spec.dimensions, *self.spec.entities)
        return next((each for each in elements if each.name == name), None)

    def stored(self, element: Element) -> str | None:
        """The column, if it is nothing more."""
        return column_named(self.table, element.expr or element.name)

    def key(self, entity: Element) -> str:
        """Its stored column, or else the computed one that is named after it."""
        return self.stored(entity) or entity.name

    def is_own(self, entity: str) -> bool:
        own = (each.name for each in self.spec.entities if each.type != "foreign")
        return entity in (self.spec.primary_entity, *own)

    def name(self, *parts: str) -> str:
        return typed_name((self.spec.name, *parts), self.dialect)

    def verify(self, sql: str) -> None:
        require_columns(self.table, sql, self.dialect)

    def value(self, element: Element, grain: str | None, *route: str) -> str | None:
        """`route` leads here from another model."""
        self.verify(element.expr or element.name)
        column = element.name if element in self.spec.dimensions else self.key(element)
        name = typed_name((*(route or [self.spec.name]), column), self.dialect)
        if element.type != "time":
            return None if grain else name
        grain = grain or element.grain
        return f"start_of({name}, '{grain}')" if grain in GRAINS else None


class Models:
    def __init__(self, found: Collector, models: Sequence[Model]) -> None:
        self._found = found
        self._holders: dict[str, list[tuple[Model, Element]]] = defaultdict(list)
        """For each entity, the models that have one row for it."""
        for model in models:
            for entity in model.spec.entities:
                if entity.type in _UNIQUE:
                    self._holders[entity.name].append((model, entity))

    def source(self, model: Model) -> Source:
        spec = model.spec
        return Source(
            name=spec.name,
            origin=ORIGIN,
            table=model.table.ref.display(model.dialect),
            grain=tuple(model.key(each) for each in spec.entities if each.type == "primary"),
            descriptions=self._found.descriptions(spec.description),
            columns=tuple(self._columns(model)),
            joins=tuple(self._joins(model)),
            measures=tuple(model.measures.values()),
        )

    def condition(self, model: Model, filters: Sequence[Filter | None]) -> str | None:
        """The filters as one SQL condition on the rows of `model`."""
        templates = [c.where_sql_template for each in filters if each for c in each.where_filters]
        conditions = [self._translated(model, closed(each)) for each in templates]
        return " AND ".join(f"({c})" if len(conditions) > 1 else c for c in conditions) or None

    def _translated(self, model: Model, template: str) -> str:
        def replace(match: re.Match[str]) -> str:
            path = [*re.findall(r"\w+", match[3] or ""), *match[1].split("__")]
            grain = (match[2] or match[4] or "").lower() or None
            if len(path) > 1 and path[-1] in GRAINS and (len(path) > 2 or path[0] == OWN_TIME):
                *path, grain = path
            if path == [OWN_TIME]:
                is_known = (grain or "day") in GRAINS
                return f"start_of({OWN_TIME}, '{grain or 'day'}')" if is_known else match[0]
            return self._reference(model, path, grain) or match[0]

        condition = _REFERENCE.sub(replace, template)
        if unknown := re.search(r"\{[{%].*?([%}]\}|$)", condition, re.DOTALL):
            raise Refused(f"Its filter uses {unknown[0][:200]}, which is not translated.")
        model.verify(condition.replace(f"start_of({OWN_TIME}", "start_of(NULL"))
        return condition

    def _reference(self, model: Model, path: list[str], grain: str | None) -> str | None:
        """The SQL for `order__customer__country`: entities that lead to a model, then a field."""
        *entities, name = path
        element = model.element(name)
        if element and (not entities or (len(entities) == 1 and model.is_own(entities[0]))):
            return model.value(element, grain)
        ends = [(model, [model.spec.name])]
        for entity in entities:
            ends = [
                (parent, [*route, self._hop(child, own, parent)])
                for child, route in ends
                for own, parent, _ in self._parents(child)
                if own.name == entity
            ]
        holders = [(end, route, found) for end, route in ends if (found := end.element(name))]
        if len(holders) != 1:
            return None
        [(end, route, element)] = holders
        return end.value(element, grain, *route)

    def _hop(self, child: Model, own: Element, parent: Model) -> str:
        roles = [each for each, other, _ in self._parents(child) if other is parent]
        return parent.spec.name if len(roles) == 1 else child.key(own)

    def _parents(self, model: Model) -> Iterator[tuple[Element, Model, Element]]:
        for own in model.spec.entities:
            for parent, key in self._holders[own.name]:
                if parent is not model and not _joins_on_time(model, parent):
                    yield own, parent, key

    def _columns(self, model: Model) -> Iterator[SourceColumn]:
        spec, named = model.spec, set()
        for element in (*spec.dimensions, *spec.entities):
            is_taken = element in spec.entities and column_named(model.table, element.name)
            if (is_taken and model.stored(element)) or element.name in named:
                continue
            column = SourceColumn(
                name=element.name,
                origin=ORIGIN,
                type="time" if element.type == "time" else None,
                role="time" if element.name == spec.time else None,
                expr=None if element.expr == element.name else element.expr,
                descriptions=self._found.descriptions(element.description),
            )
            try:
                model.verify(column.expr or column.name)
            except Refused as error:
                name, definition = f"dimension {spec.name}.{column.name}", column.expr
                self._found.unmapped(name, str(error), definition)
            else:
                named.add(element.name)
                yield column

    def _joins(self, model: Model) -> Iterator[SourceJoin]:
        for own, parent, key in self._parents(model):
            with suppress(Refused):  # its column is listed as unmapped
                model.verify(own.expr or own.name)
                parent.verify(key.expr or key.name)
                columns = model.key(own), parent.key(key)
                if own.type == "foreign" and model.stored(own) and parent.stored(key):
                    sides = (model.table.ref, columns[:1]), (parent.table.ref, columns[1:])
                    self._found.joins[sides] = 0
                yield SourceJoin(
                    to=parent.spec.name,
                    on=f"{model.name(columns[0])} = {parent.name(columns[1])}",
                    relationship="one_to_one" if own.type in _UNIQUE else "many_to_one",
                    origin=ORIGIN,
                )


def _joins_on_time(child: Model, parent: Model) -> bool:
    """Whether MetricFlow's join has more than the key: a shared partition, or a row's validity."""
    partitions = {each.name for each in child.spec.dimensions if each.is_partition}
    return any(
        each.validity or (each.is_partition and each.name in partitions)
        for each in parent.spec.dimensions
    )
