"""A LookML view's dimensions and measures, as SQL in the names of sources."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sqlglot import exp

from thoth_pipeline.importers.collector import AGGREGATES, require_columns
from thoth_pipeline.model.name_resolution import column_named
from thoth_pipeline.model.structure import Table
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.sql.dialects import Dialect
from thoth_pipeline.sql.syntax.fragments import (
    closed,
    name_parts,
    parse_expression,
    typed_name,
)

Block = dict[str, Any]
"""As lkml reads one: `dimension: id { type: number }` is `{"name": "id", "type": "number"}`."""

REFERENCE = re.compile(r"\$\{\s*(?:(\w+)\.)?(\w+)\s*\}")
_MARK = "a_lookml_reference"
_WILDCARD = re.compile("[%_]")
PLAIN_TYPES = ("string", "number", "yesno", "zipcode", "date_raw", "date_time")
TIMEFRAMES = {
    "": "{}",
    "_raw": "{}",
    "_time": "{}",
    "_date": "start_of({}, 'day')",
    "_week": "start_of({}, 'week')",
}


@dataclass(eq=False)
class View:
    name: str
    block: Block
    table: Table | None
    """None for a derived table."""
    sql: str | None

    @cached_property
    def dimensions(self) -> dict[str, Block]:
        """A group of times gives one for each timeframe that is a date or a time."""
        named = {each["name"]: each for each in self.block.get("dimensions", ())}
        for group in self.block.get("dimension_groups", ()):
            for suffix, template in TIMEFRAMES.items():
                named.setdefault(group["name"] + suffix, {**group, "template": template})
        return named

    @cached_property
    def measures(self) -> dict[str, Block]:
        return {each["name"]: each for each in self.block.get("measures", ())}


class Fields:
    def __init__(self, views: Mapping[str, View], dialect: Dialect) -> None:
        self._views, self._dialect = views, dialect
        self._translated: dict[tuple[str, str], str | None] = {}

    def sql(self, view: View, name: str) -> str:
        """Refused if the field, or one that it uses, cannot be said exactly."""
        key = view.name, name
        if key not in self._translated:
            self._translated[key] = None
            try:
                if name in view.measures:
                    sql = self._measure(view, view.measures[name])
                elif name in view.dimensions:
                    sql = self._dimension(view, view.dimensions[name])
                else:
                    raise Refused(f"It uses {view.name}.{name}, which is not imported.")
                require_columns(view.table, sql, self._dialect)
            finally:
                del self._translated[key]
            self._translated[key] = sql
        if (found := self._translated[key]) is None:
            raise Refused(f"{view.name}.{name} is defined by itself.")
        return found

    def stored_column(self, view: View, name: str) -> str | None:
        """If the dimension is nothing more."""
        tree = parse_expression(self.sql(view, name), self._dialect)
        is_plain = isinstance(tree, exp.Column) and not tree.table
        return column_named(view.table, tree.name) if view.table and is_plain else None

    def hides(self, view: View, column: str) -> bool:
        """Whether a dimension has the name of a stored column, and is something else."""
        named = (name for name in view.dimensions if name.casefold() == column.casefold())
        meant = (name_parts(parse_expression(self.sql(view, n), self._dialect)) for n in named)
        return any(".".join(parts).casefold() != column.casefold() for parts in meant)

    def plain(self, sql: str) -> str:
        """Refused unless its references can simply be replaced by names."""
        if re.search(r"\{[{%]|@\{", sql):
            raise Refused("Its SQL is a template.")
        # In `(SELECT count(*) FROM lines WHERE order_id = ${TABLE}.id)`, `id` would be the line's.
        marked = parse_expression(REFERENCE.sub(_MARK, sql := closed(sql)), self._dialect)
        if any(_MARK in each.sql() for each in marked.find_all(exp.Select)):
            raise Refused("A subquery in it refers to a view's row.")
        return sql

    def _dimension(self, view: View, block: Block) -> str:
        kind, template = block.get("type", "string"), block.get("template")
        if kind == "date" or (template and kind == "time"):
            template = template or TIMEFRAMES["_date"]
            start = view.block.get("week_start_day", "monday") if "week" in template else "monday"
            if block.get("datatype") in ("epoch", "yyyymmdd") or start != "monday":
                raise Refused("Its kind of time is not translated.")
        elif kind not in PLAIN_TYPES or "case" in block:
            kind = "case" if "case" in block else kind
            raise Refused(f"A dimension of type {kind} is not translated.")
        own = typed_name([block["name"]], self._dialect)
        return str(template or "{}").format(self._expanded(view, block.get("sql", own)))

    def _measure(self, view: View, block: Block) -> str:
        kind = block.get("type", "string")
        tests = self.filters(
            block, lambda prefix: (self._holder(view, prefix), prefix or view.name)
        )
        value = self._expanded(view, block["sql"]) if "sql" in block else None
        if kind in ("number", "date") and value and not tests:
            return value
        key = REFERENCE.fullmatch(block.get("sql_distinct_key", "").strip())
        is_own = key and key[1] in (None, view.name)
        if key and is_own and view.dimensions.get(key[2], {}).get("primary_key") == "yes":
            kind = kind.removesuffix("_distinct") if kind != "count_distinct" else kind
        elif "sql_distinct_key" in block:
            raise Refused("Its sql_distinct_key is not the view's primary key.")
        read = {other or view.name for other, _ in REFERENCE.findall(block.get("sql", ""))}
        is_foreign = read and view.name not in read and "${TABLE}" not in block["sql"]
        if is_foreign and kind not in ("min", "max", "count_distinct"):
            raise Refused(f"It repeats another view's value for each row of {view.name}.")
        if kind == "count":
            sql = "COUNT(*)"
        elif kind == "percentile" and value and str(block.get("percentile")).isdecimal():
            share = int(block["percentile"]) / 100
            sql = f"PERCENTILE_CONT({share}) WITHIN GROUP (ORDER BY {value})"
        elif kind in AGGREGATES and value:
            sql = AGGREGATES[kind].format(value)
        else:
            raise Refused(f"This measure of type {kind} is not translated.")
        sql += f" FILTER (WHERE {' AND '.join(tests)})" if tests else ""
        return f"COALESCE({sql}, 0)" if kind == "sum" else sql  # as Looker does

    def _expanded(self, view: View, sql: str) -> str:
        sql = self.plain(sql).replace("${TABLE}.", "")
        return REFERENCE.sub(lambda match: self._name(view, match[1], match[2]), sql)

    def _name(self, view: View, other: str | None, name: str) -> str:
        holder = self._holder(view, other)
        self.sql(holder, name)
        return typed_name((holder.name, name), self._dialect)

    def _holder(self, view: View, name: str | None) -> View:
        if name and name not in self._views:
            raise Refused(f"It uses the view {name}, which is not imported.")
        return self._views[name] if name else view

    def filters(self, block: Block, holder_of: Callable[[str], tuple[View, str]]) -> list[str]:
        """Written `filters: [status: "paid"]`, or `filters: { field: status value: "paid" }`.

        `holder_of` gives the view that a field's prefix means, and the name that it goes by.
        """
        pairs: list[tuple[str, str]] = []
        for given in (*block.get("filters__all", ()), *block.get("filters", ())):
            if isinstance(given, dict) and "field" in given:
                pairs.append((given["field"], given.get("value", "")))
            else:
                listed = given if isinstance(given, list) else [given]
                pairs += [pair for each in listed for pair in each.items()]
        tests = []
        for reference, expression in (pair for pair in pairs if pair[1].strip()):  # "" is any value
            prefix, _, name = reference.rpartition(".")
            holder, qualifier = holder_of(prefix)
            if name not in holder.dimensions:
                raise Refused(f"It filters on {reference}, which is no dimension.")
            self.sql(holder, name)
            sql = typed_name((qualifier, name), self._dialect)
            tested = holder.block | holder.dimensions[name]
            kind = tested.get("type", "string")
            if kind == "string" and tested.get("case_sensitive") == "no":
                sql, expression = f"UPPER({sql})", expression.upper()
            tests.append(f"({self._test(sql, kind, expression.strip())})")
        return tests

    def _test(self, sql: str, kind: str, expression: str) -> str:
        """One of Looker's filter expressions."""
        word, number = expression.upper(), r"-?\d+(?:\.\d+)?"
        if word in ("NULL", "-NULL", "NOT NULL"):
            return f"{sql} IS {'' if word == 'NULL' else 'NOT '}NULL"
        if kind == "yesno" and word in ("YES", "NO"):
            return sql if word == "YES" else f"CASE WHEN {sql} THEN 1 ELSE 0 END = 0"
        if kind == "number" and (match := re.fullmatch(rf"([<>]=?|=)? *({number})", word)):
            return f"{sql} {match[1] or '='} {match[2]}"
        if kind == "number" and re.fullmatch(rf"{number}( *, *{number})+", word):
            return f"{sql} IN ({word})"
        values = [each.strip() for each in expression.split(",")]
        negated = {each.startswith("-") for each in values}
        is_plain = not re.search(r"[\^\\]|^$|\b(NULL|EMPTY)\b", expression)
        if kind not in ("string", "zipcode") or len(negated) > 1 or not is_plain:
            raise Refused(f"The filter {expression!r} is not translated.")
        texts = (exp.Literal.string(each.removeprefix("-")) for each in values)
        either = " OR ".join(
            f"{sql} {'LIKE' if _WILDCARD.search(text.name) else '='} "
            + text.sql(self._dialect.sqlglot_name)
            for text in texts
        )
        return f"NOT ({either}) OR {sql} IS NULL" if True in negated else either
