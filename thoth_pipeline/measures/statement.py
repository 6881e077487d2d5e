"""The SQL that is being written: its named CTEs, and what they read."""

from collections.abc import Iterable, Mapping, Sequence

from thoth_pipeline.measures.families import is_stacked, stacked
from thoth_pipeline.measures.relations import Relation, Relations
from thoth_pipeline.measures.result import Assumption, UsedJoin
from thoth_pipeline.model.display_names import TableRef

MAX_NAME_BYTES = 55  # PostgreSQL cuts a name at 63


class Names:
    """Gives out names that differ on every engine."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = set(map(str.casefold, taken))

    def new(self, wanted: str) -> str:
        stem = wanted.encode()[:MAX_NAME_BYTES].decode(errors="ignore")
        stem = name = stem if stem == wanted else stem.rpartition("_")[0] or stem
        number = 1
        while name.casefold() in self._taken:
            number += 1
            name = f"{stem}_{number}"
        self._taken.add(name.casefold())
        return name


class Statement:
    def __init__(self, relations: Relations) -> None:
        self._relations, self.dialect = relations, relations.dialect
        self.quote = self.dialect.quote
        self._ctes: dict[str, str] = {}
        self._names = Names()
        self._queries: dict[Relation, str] = {}
        self._families: dict[TableRef, str] = {}
        self.sources: dict[str, None] = {}
        self.tables: dict[TableRef, None] = {}
        self.columns: dict[tuple[TableRef, str], None] = {}
        self.joins: dict[UsedJoin, None] = {}
        self.notes: list[str] = []
        self.left_out: dict[str, None] = {}
        """Such as `deleted rows of orders`."""
        self.assumptions: list[Assumption] = []
        self.overlaps = False

    def name(self, wanted: str) -> str:
        """For a CTE, quoted. It hides no table."""
        while self._relations.is_table(name := self._names.new(word(wanted))):
            pass
        return self.quote(name)

    def add(self, wanted: str, sql: str) -> str:
        return self.put(self.name(wanted), sql)

    def put(self, name: str, sql: str) -> str:
        self._ctes[name] = sql
        return name

    def table(self, relation: Relation) -> str:
        """What to put after FROM."""
        self.sources[relation.name] = None
        if relation.table:
            ref = relation.table.ref
            self.tables[ref] = None
            if is_stacked(relation.table, self.dialect) and ref not in self._families:
                # Its text waits until the columns that the query needs are known.
                self._families[ref] = self.add(f"all_{ref.name}", "")
            if relation.table.needs_final and relation not in self._queries:
                merged = f"  SELECT * FROM {ref.sql(self.dialect)} FINAL"
                self._queries[relation] = self.add(f"{ref.name}_merged", merged)
            return self._families.get(ref) or self._queries.get(relation) or ref.sql(self.dialect)
        if relation not in self._queries:
            self._queries[relation] = self.add(f"{relation.name}_source", f"  {relation.query}")
            self.tables |= dict.fromkeys(relation.lineage.tables if relation.lineage else ())
            self.columns |= dict.fromkeys(
                sorted(relation.lineage.uses, key=str) if relation.lineage else ()
            )
        return self._queries[relation]

    def column(self, alias: str, relation: Relation, name: str) -> str:
        self.columns |= dict.fromkeys(relation.origins(name))
        return f"{alias}.{self.quote(name)}"

    def select(
        self,
        columns: Mapping[str, str],
        source: Sequence[str],
        where: Sequence[str] = (),
        group_by: Iterable[str] = (),
        *,
        start: str = "SELECT",
        indent: str = "  ",
    ) -> str:
        """A text's own lines are never indented: they may be inside a string."""
        items = [self._item(sql, self.quote(name)) for name, sql in columns.items()]
        lines = [start, f",\n{indent}".join(f"  {item}" for item in items)]
        lines += [f"FROM {source[0]}", *source[1:]] if source else []
        lines += [f"{'  AND' if at else 'WHERE'} {each}" for at, each in enumerate(where)]
        if keys := ", ".join(dict.fromkeys(group_by)):
            lines.append(f"GROUP BY {keys}")
        return "\n".join(indent + line for line in lines)

    def _item(self, sql: str, name: str) -> str:
        keeps_name = sql.endswith(f".{name}") and " " not in sql
        return sql if keeps_name and not self.dialect.alias_hides_column else f"{sql} AS {name}"

    def nullable(self, sql: str) -> str:
        return self.dialect.nullable.format(sql) if self.dialect.nullable else sql

    def text(self, query: str) -> str:
        for ref, name in self._families.items():
            needed = [column for table, column in self.columns if table == ref]
            self._ctes[name], notes = stacked(ref, needed, self._relations.catalog)
            self.notes.append(" ".join(notes))
        ctes = ",\n".join(f"{name} AS (\n{sql}\n)" for name, sql in self._ctes.items())
        return f"WITH {ctes}\n{query}" if ctes else query


def word(text: str) -> str:
    """`sum(orders.total)` becomes `sum_orders_total`."""
    text = text.replace("_*", " ")  # `events_*` is `events`
    return "_".join("".join(c if c.isalnum() or c == "_" else " " for c in text).split()) or "value"
