"""A LookML project: views as sources, and the joins of its explores."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from thoth_pipeline.importers.collector import Collector, Report, cited_path
from thoth_pipeline.importers.lookml_fields import REFERENCE, Block, Fields, View
from thoth_pipeline.importers.lookml_files import Files, disputed_views, read_project, resolved
from thoth_pipeline.knowledge_store.source import (
    Measure,
    Source,
    SourceColumn,
    SourceJoin,
    identity,
)
from thoth_pipeline.model.display_names import split_name
from thoth_pipeline.project.documents import validate
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.project.folder import Project
from thoth_pipeline.sql.guard import check_read_only
from thoth_pipeline.sql.syntax.fragments import own_columns, parse_expression, typed_name

ORIGIN = "lookml"
MAX_DEPTH = 16
MAX_QUERY = 100_000
MODEL_SETTINGS = ("week_start_day", "case_sensitive")
UNTRANSLATED = {
    "access_filters": "an access_filter, so each person gets other numbers",
    "conditionally_filter": "a conditionally_filter, which depends on the query",
    "sql_always_having": "a sql_always_having, which leaves out whole groups",
}


def import_lookml(project: Project, connection_name: str, folder: Path) -> Report:
    found = Collector(project, connection_name, ORIGIN, cited_path(project, folder))
    models, left_out = read_project(folder)
    allowed = project.connection(connection_name).settings.probe.allowed_functions
    _Importer(found, models, allowed).collect()
    report = found.store(folder.resolve().name)
    report.notes += [f"{name} is passed over: no model includes it." for name in left_out]
    return report


class _Importer:
    def __init__(self, found: Collector, models: Sequence[Files], allowed: Sequence[str]) -> None:
        self._found, self._dialect, self._allowed = found, found.dialect, allowed
        files = {name: file for model in models for name, file in model.items()}
        self._blocks, self._disputed = resolved(files, "views"), disputed_views(models)
        # Two models may each have an explore of one name, and keep different rows in it.
        self._explores = [each for model in models for each in resolved(model, "explores").items()]
        constants = (each for file in files.values() for each in file.get("constants", ()))
        self._constants = {each["name"]: each.get("value", "") for each in constants}
        self._settings = {k: f[k] for f in files.values() for k in MODEL_SETTINGS if k in f}
        self._views: dict[str, View] = {}
        self._fields = Fields(self._views, found.dialect)
        self._always = cache(self._find_always)
        self._joins: dict[str, dict[str, SourceJoin]] = defaultdict(dict)

    def collect(self) -> None:
        for name, block in self._blocks.items():
            with self._or_unmapped(f"view {name}", block.get("description")):
                self._add_view(name, {**self._settings, **block})
        for name, explore in self._explores:
            self._add_explore(name, explore)
        self._found.sources += map(self._source, self._views.values())

    @contextmanager
    def _or_unmapped(self, name: str, definition: object) -> Iterator[None]:
        try:
            yield
        except Refused as error:
            self._found.unmapped(name, str(error), str(definition or ""))

    def _add_view(self, name: str, block: Block) -> None:
        if block.get("extension") == "required":
            return
        rows = self._rows(name, MAX_DEPTH)
        if "derived_table" in block:
            sql = check_read_only(rows[1:-1], self._dialect, self._allowed).sql
            self._views[name] = View(name, block, None, sql.strip())
            return
        parts = split_name(rows)
        parts = parts[0].split(".") if len(parts) == 1 else parts  # BigQuery quotes all as one
        if table := self._found.table(parts, block.get("description")):
            self._views[name] = View(name, block, table, None)

    def _rows(self, name: str, depth: int) -> str:
        """What `${name.SQL_TABLE_NAME}` stands for."""
        block = self._blocks.get(name)
        if block is None or not depth:
            raise Refused(f"The view {name} is missing, or is defined by itself.")
        if name in self._disputed:
            raise Refused(f"Two models refine the view {name} differently.")
        derived = block.get("derived_table")
        if derived is not None and "sql" not in derived:
            raise Refused("Only a derived table that is written in SQL is translated.")
        sql = f"(\n{derived['sql']}\n)" if derived else block.get("sql_table_name", name).strip()
        sql = re.sub(r"@\{(\w+)\}", lambda match: self._constants.get(match[1], match[0]), sql)
        sql = re.sub(r"\$\{(\w+)\.SQL_TABLE_NAME\}", lambda m: self._rows(m[1], depth - 1), sql)
        if re.search(r"\{[{%]|[@$]\{|-- if (dev|prod)", sql) or len(sql) > MAX_QUERY:
            raise Refused("Its SQL is a template, or is too long.")
        return sql

    def _add_explore(self, name: str, explore: Block) -> None:
        views = _views_of(name, explore)
        base = next(iter(views))
        for join in explore.get("joins", ()):
            with self._or_unmapped(f"join {name}.{join['name']}", join.get("sql_on")):
                self._add_join(join, base, views)

    def _add_join(self, join: Block, base: str, views: Mapping[str, str]) -> None:
        """`views` are by the names that they have in the explore."""
        alias, on = join["name"], join.get("sql_on", "")
        target = self._view(views[alias])
        if (key := join.get("foreign_key")) and (primary := _primary_key(target)):
            on = f"${{{key if '.' in key else f'{base}.{key}'}}} = ${{{alias}.{primary[0]}}}"
        references = REFERENCE.findall(on)
        others = {view for view, _ in references} - {alias}
        if len(others) != 1 or not others <= views.keys() or "sql_where" in join:
            raise Refused("Only a plain condition between two views is translated.")
        own = self._view(views[others.pop()])
        columns: list[tuple[View, str | None]] = []

        def replace(match: re.Match[str]) -> str:
            view, qualifier = (target, alias) if match[1] == alias else (own, own.name)
            columns.append((view, column := self._fields.stored_column(view, match[2])))
            name = column if column and not self._fields.hides(view, column) else match[2]
            return typed_name((qualifier, name), self._dialect)

        sql = REFERENCE.sub(replace, self._fields.plain(on)).strip()
        parse_expression(sql, self._dialect)
        fields = {"to": target.name, "on": sql, "origin": ORIGIN}
        fields |= {"relationship": join.get("relationship", "many_to_one")}
        stated = validate(
            SourceJoin, fields | {"alias": alias if alias != target.name else None}, "It"
        )
        self._joins[own.name].setdefault(identity(stated), stated)
        sides = {view: (view.table.ref, (name,)) for view, name in columns if view.table and name}
        is_equality = re.fullmatch(rf"\s*{REFERENCE.pattern}\s*=\s*{REFERENCE.pattern}\s*", on)
        if is_equality and len(sides) == 2 and stated.relationship != "many_to_many":
            child, parent = (target, own) if stated.relationship == "one_to_many" else (own, target)
            self._found.joins[sides[child], sides[parent]] = 0

    def _find_always(self, view: View) -> str | None:
        """The condition under which Looker computes a view's measures.

        The explore that has its name decides, or else those that start from it, or else all that
        join it.
        """
        ranked: dict[int, list[tuple[str, Block]]] = defaultdict(list)
        for name, explore in self._explores:
            views = list(_views_of(name, explore).values())
            if view.name in views and explore.get("extension") != "required":
                ranked[(views[0] != view.name) * 2 + (name != view.name)].append((name, explore))
        explores = ranked[min(ranked)] if ranked else []
        conditions = {self._condition(*each) for each in explores}
        if len(conditions) > 1:
            names = ", ".join(name for name, _ in explores)
            raise Refused(f"The explores {names} differ in the rows that they keep.")
        return next(iter(conditions), None)

    def _condition(self, name: str, explore: Block) -> str | None:
        """An explore's `sql_always_where` and `always_filter`."""
        views = _views_of(name, explore)
        base = next(iter(views))
        if found := [said for key, said in UNTRANSLATED.items() if key in explore]:
            raise Refused(f"The explore {name} has {found[0]}.")
        for join in explore.get("joins", ()):
            drops_rows = join.get("type") == "inner" or "sql_where" in join
            if drops_rows and join["name"] in explore.get("always_join", ()):
                raise Refused(f"The explore {name} always joins {join['name']}, which drops rows.")

        def holder_of(alias: str) -> tuple[View, str]:
            view = self._view(views.get(alias or base, alias))
            return view, view.name if alias in ("", base) else alias

        try:
            tests = self._fields.filters(explore.get("always_filter", {}), holder_of)
            if sql := explore.get("sql_always_where", "").strip():
                where = self._always_where(sql, holder_of)
                tests.append(f"({where})" if tests else where)
        except Refused as error:
            raise Refused(f"The filter of explore {name} is not translated. {error}") from None
        return " AND ".join(tests) or None

    def _always_where(self, sql: str, holder_of: Callable[[str], tuple[View, str]]) -> str:
        def replace(match: re.Match[str]) -> str:
            view, qualifier = holder_of(match[1] or "")
            self._fields.sql(view, match[2])
            return typed_name((qualifier, match[2]), self._dialect)

        def replace_table(match: re.Match[str]) -> str:
            view, qualifier = holder_of("")
            if self._fields.hides(view, match[1]):
                raise Refused(f"It reads the stored {match[1]}, which a dimension redefines.")
            return f"{typed_name([qualifier], self._dialect)}."

        sql = re.sub(r"\$\{TABLE\}\.(?=\W?(\w+))", replace_table, self._fields.plain(sql))
        sql = REFERENCE.sub(replace, sql)
        if not all(each.table for each in own_columns(parse_expression(sql, self._dialect))):
            raise Refused("It names a column without its view.")
        return sql

    def _view(self, name: str) -> View:
        if name not in self._views:
            raise Refused(f"The view {name} is not imported.")
        return self._views[name]

    def _source(self, view: View) -> Source:
        columns, measures = {}, []
        for name, block in view.dimensions.items():
            with self._or_unmapped(f"dimension {view.name}.{block['name']}", block.get("sql")):
                columns[name] = self._column(view, name, block)
        for name, block in view.measures.items():
            with self._or_unmapped(f"measure {view.name}.{name}", block.get("sql")):
                sql, text = self._fields.sql(view, name), block.get("description")
                always = self._always(view)
                measures.append(
                    Measure(name=name, expr=sql, filter=always, description=text, origin=ORIGIN)
                )
        grain = _primary_key(view) if columns.keys() >= set(_primary_key(view)) else ()
        key = tuple(filter(None, (self._fields.stored_column(view, name) for name in grain)))
        if view.table and key and len(key) == len(grain):
            self._found.keys[view.table.ref].add(key)
        return Source(
            name=view.name,
            origin=ORIGIN,
            table=view.table.ref.display(self._dialect) if view.table else None,
            sql=view.sql,
            grain=grain,
            descriptions=self._found.descriptions(view.block.get("description")),
            columns=tuple(columns.values()),
            joins=tuple(self._joins[view.name].values()),
            measures=tuple(measures),
        )

    def _column(self, view: View, name: str, block: Block) -> SourceColumn:
        sql, stored = self._fields.sql(view, name), self._fields.stored_column(view, name)
        if view.table and stored and block.get("description"):
            self._found.texts[view.table.ref][stored] = block["description"]
        return SourceColumn(
            name=name,
            origin=ORIGIN,
            expr=None if (stored or sql).casefold() == name.casefold() else sql,
            descriptions=self._found.descriptions(block.get("description")),
        )


def _views_of(name: str, explore: Block) -> dict[str, str]:
    """By the names that they have in the explore, the one that it starts from first."""
    base: str = explore.get("view_name", name)
    joined = {join["name"]: join.get("from", join["name"]) for join in explore.get("joins", ())}
    return {base: explore.get("from", base)} | joined


def _primary_key(view: View) -> tuple[str, ...]:
    return tuple(name for name, each in view.dimensions.items() if each.get("primary_key") == "yes")
