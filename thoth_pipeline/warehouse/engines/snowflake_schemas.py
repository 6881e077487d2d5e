"""What one Snowflake schema says of its tables. Snowflake refuses any listing that is too long."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from operator import itemgetter
from typing import Any

from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.warehouse.base import Warehouse, WarehouseError
from thoth_pipeline.warehouse.structure import (
    ColumnRow,
    Listing,
    SchemaRef,
    TableRow,
    group_keys,
    group_references,
)

SCHEMAS = """
SELECT catalog_name, schema_name FROM information_schema.schemata
WHERE UPPER(schema_name) <> 'INFORMATION_SCHEMA' AND catalog_name = CURRENT_DATABASE()
"""
TABLES = """
SELECT table_name, table_type, comment, row_count, TO_VARCHAR(last_altered), bytes
FROM information_schema.tables WHERE {where}
"""
COLUMNS = """
SELECT table_name, column_name, data_type, numeric_precision, numeric_scale, is_nullable, comment,
       collation_name
FROM information_schema.columns WHERE {where} ORDER BY ordinal_position
"""
VIEWS = "SELECT table_name, view_definition FROM information_schema.views WHERE {where}"
CONSTRAINED = """
SELECT DISTINCT table_name FROM information_schema.table_constraints
WHERE table_schema = {schema} AND constraint_type = {kind}
"""
KINDS = {"VIEW": "view", "MATERIALIZED VIEW": "materialized_view", "EXTERNAL TABLE": "external"}
CONSTRAINTS = {"PRIMARY": "PRIMARY KEY", "UNIQUE": "UNIQUE", "IMPORTED": "FOREIGN KEY"}
TOO_MUCH_DATA = "returned too much data"  # error 090030
TOO_MANY_ROWS = "exceeded the max number of rows"
SHOW_LIMIT = 10_000


@dataclass
class Stored:
    size: int = 0
    version: str = ""
    """The count, the size and the time of the last change."""
    collated: set[str] = field(default_factory=set)


class SchemaReader:
    def __init__(self, warehouse: Warehouse, schema: SchemaRef) -> None:
        self._warehouse, self._schema = warehouse, schema
        self._literal = warehouse.literal(schema.db or "")

    def stored(self) -> dict[str, Stored]:
        found = {row[0]: Stored(int(row[-1] or 0), str(tuple(row[3:]))) for row in self._tables}
        for table, column, *_, collation in self._columns:
            if collation and table in found:
                found[table].collated.add(column)
        return found

    def listing(self) -> Listing:
        listing = Listing()
        for name, kind, comment, rows, *_ in self._tables:
            listing.tables[self._ref(name)] = TableRow(KINDS.get(kind, "table"), comment, rows)
        if not listing.tables:
            return listing
        for table, name, kind, precision, scale, nullable, comment, _ in self._columns:
            native = f"NUMBER({precision},{scale})" if kind == "NUMBER" else kind
            whole = "BIGINT" if kind == "NUMBER" and scale == 0 else None
            ref = self._ref(table)
            listing.columns.append(ColumnRow(ref, name, native, nullable == "YES", comment, whole))
        if views := sorted(name for name, kind, *_ in self._tables if kind == "VIEW"):
            with suppress(WarehouseError):  # they then get no digest
                listing.definitions = {self._ref(n): sql for n, sql in self._read(VIEWS, views)}
        for row in self._shown_columns():
            if expression := row.get("expression"):  # a virtual column
                listing.generated[self._ref(row["table_name"])][row["column_name"]] = expression
        for what in ("PRIMARY", "UNIQUE"):
            listing.keys += group_keys(
                (_ref(row, ""), row["constraint_name"], what == "PRIMARY", row["column_name"])
                for row in self._keys(what, "table_name", "constraint_name")
            )
        listing.references = group_references(
            (_ref(r, "fk_"), r["fk_name"], _ref(r, "pk_"), r["fk_column_name"], r["pk_column_name"])
            for r in self._keys("IMPORTED", "fk_table_name", "fk_name")
            if r["pk_database_name"] == self._schema.catalog
        )
        return listing

    @cached_property
    def _tables(self) -> list[Sequence[Any]]:
        return list(self._read(TABLES, ()))

    @cached_property
    def _columns(self) -> list[Sequence[Any]]:
        return list(self._read(COLUMNS, [row[0] for row in self._tables])) if self._tables else []

    def _ref(self, table: str) -> TableRef:
        return TableRef(*self._schema, table)

    def _read(self, sql: str, tables: Sequence[str], named: bool = False) -> Iterator[Any]:
        """For the whole schema or, while that is too much, for half of its tables at a time."""
        where = f"table_schema = {self._literal}"
        if named:
            where += f" AND table_name IN ({', '.join(map(self._warehouse.literal, tables))})"
        try:
            yield from self._warehouse.rows(sql.format(where=where))
        except WarehouseError as error:
            if TOO_MUCH_DATA not in str(error) or not (half := len(tables) // 2):
                raise
            yield from self._read(sql, tables[:half], named=True)
            yield from self._read(sql, tables[half:], named=True)

    def _keys(self, what: str, table: str, name: str) -> list[dict[str, Any]]:
        """The information schema has no columns of keys, and SHOW stops or fails at its limit."""
        dialect, rows = self._warehouse.dialect, None
        schema = ".".join(dialect.quote(part) for part in self._schema if part)
        try:
            rows = self._show(f"SHOW {what} KEYS IN SCHEMA {schema}")
        except WarehouseError as error:
            if TOO_MANY_ROWS not in str(error):
                raise
        if rows is None or len(rows) == SHOW_LIMIT:
            sql = CONSTRAINED.format(schema=self._literal, kind=f"'{CONSTRAINTS[what]}'")
            names = (self._ref(each).sql(dialect) for (each,) in self._warehouse.rows(sql))
            rows = [row for n in names for row in self._show(f"SHOW {what} KEYS IN TABLE {n}")]
        return sorted(rows, key=itemgetter(table, name, "key_sequence"))

    def _shown_columns(self) -> Iterator[dict[str, Any]]:
        """Those of the whole schema or, past the limit of SHOW, of one table at a time."""
        dialect = self._warehouse.dialect
        places = [f"SCHEMA {'.'.join(dialect.quote(part) for part in self._schema if part)}"]
        if len(self._columns) >= SHOW_LIMIT:
            stored = (name for name, kind, *_ in self._tables if "VIEW" not in kind)
            places = [f"TABLE {self._ref(name).sql(dialect)}" for name in stored]
        for place in places:
            yield from self._show(f"SHOW COLUMNS IN {place}")

    def _show(self, sql: str) -> list[dict[str, Any]]:
        timeout = self._warehouse.connection.settings.profile.statement_timeout
        with self._warehouse.query(sql, timeout=timeout) as result:
            return [dict(zip(result.headers, row, strict=True)) for row in result]


def _ref(row: dict[str, Any], prefix: str) -> TableRef:
    return TableRef(*(row[f"{prefix}{part}_name"] for part in ("database", "schema", "table")))
