"""DuckDB files, and folders of data files.

A database stays open only in a `with` block, since an idle reader blocks its writer.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import chain
from typing import Self

import duckdb
from duckdb.sqltypes import DuckDBPyType

from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.model.structure import Column, Table
from thoth_pipeline.warehouse.base import SamplePlan, WarehouseError
from thoth_pipeline.warehouse.deadline import deadline
from thoth_pipeline.warehouse.embedded import FileWarehouse, change_token
from thoth_pipeline.warehouse.files import sandbox
from thoth_pipeline.warehouse.files.folder import DataFolder, unreadable
from thoth_pipeline.warehouse.files.queries import parquet_reader
from thoth_pipeline.warehouse.results import BATCH_ROWS, Batches, Rows
from thoth_pipeline.warehouse.sampling import in_runs
from thoth_pipeline.warehouse.statements import is_plan
from thoth_pipeline.warehouse.structure import ColumnRow, KeyRow, Listing, ReferenceRow, TableRow

TABLES = """
SELECT schema_name, table_name, 'table', comment, estimated_size, NULL FROM duckdb_tables()
WHERE database_name = current_database()
UNION ALL
SELECT schema_name, view_name, 'view', comment, NULL, sql FROM duckdb_views()
WHERE database_name = current_database() AND NOT internal
"""
COLUMNS = """
SELECT schema_name, table_name, column_name, data_type, is_nullable, comment, column_default
FROM duckdb_columns()
WHERE database_name = current_database() AND NOT internal ORDER BY column_index
"""
CONSTRAINTS = """
SELECT schema_name, table_name, constraint_type, constraint_name, constraint_column_names,
       referenced_table, referenced_column_names
FROM duckdb_constraints()
WHERE database_name = current_database()
  AND constraint_type IN ('PRIMARY KEY', 'UNIQUE', 'FOREIGN KEY')
"""
# A view may pass on the collation of any table.
COLLATING = """
SELECT schema_name, table_name FROM duckdb_tables() WHERE sql ILIKE '%COLLATE%'
UNION ALL
SELECT schema_name, view_name FROM duckdb_views() WHERE NOT internal AND EXISTS (
    FROM (SELECT sql FROM duckdb_tables() UNION SELECT sql FROM duckdb_views() WHERE NOT internal)
    WHERE sql ILIKE '%COLLATE%')
"""
RUNS = 100
CLOSED_FILE = "A view may read only local files that exist, and whose paths it spells out."
# Other types come as DuckDB prints them: its client turns an infinite date into the year 9999.
PYTHON_TYPES = ("boolean", "decimal", "double", "blob", "varchar", "integer")
# Arrow would drop a time's offset or get the others' bytes, and Parquet has no interval.
NOT_IN_ARROW = re.compile(r"^ENUM|\b(INTERVAL|TIME WITH TIME ZONE|BIT|BIGNUM|UNION|U?HUGEINT)\b")
READ_AS_TEXT = ("bit", "interval", "timetz", "unknown")
NESTED = ("array", "list", "map", "struct", "union")
AS_JSON = "to_json({})::VARCHAR"


class Engine(FileWarehouse):
    driver_errors = (duckdb.Error,)
    log_suffix = ".wal"
    planning_queries = 1
    columnar = True
    conversions = dict.fromkeys(READ_AS_TEXT, "{}::VARCHAR") | dict.fromkeys(NESTED, AS_JSON)
    max_pushdown_cells = 5_000_000  # with more it may spill values to files, which a kill leaves
    _kept_open: duckdb.DuckDBPyConnection | None = None
    _kept_folder: DataFolder | None = None

    def __enter__(self) -> Self:
        with self.translating_errors():
            self._kept_folder = self._folder
            self._kept_open = self._connect()  # later connections share its catalog and its cache
        return self

    def close(self) -> None:
        if self._kept_open:
            self._kept_open.close()
            self._kept_open = self._kept_folder = None

    @property
    def _folder(self) -> DataFolder | None:
        if self._kept_folder or not (
            self.connection.url.database and self.connection.path.is_dir()
        ):
            return self._kept_folder
        return DataFolder(self.connection, self.connection.path.resolve())

    def change_tokens(self, tables: Sequence[Table]) -> dict[TableRef, str]:
        if not (folder := self._folder):
            return super().change_tokens(tables)
        held = ((t.ref, folder.tables.get((t.db or "", t.name))) for t in tables)
        stated = self.connection.url.query
        tokens = ((ref, change_token(each.files)) for ref, each in held if each)
        return {ref: f"{token} {stated}" for ref, token in tokens if token}

    def translate_error(self, error: Exception) -> WarehouseError:
        if isinstance(error, duckdb.PermissionException) and "Cannot access file" in str(error):
            return WarehouseError(f"{error}. {CLOSED_FILE}")
        return super().translate_error(error)

    def begin_scan(self) -> None:
        super().begin_scan()
        if self._kept_open:  # else its cache would grow to the size of the file
            self._kept_open.execute("SET memory_limit = '750MB'")

    def plan_sample(self, table: Table, rows: int, seed: int) -> SamplePlan | None:
        """By row ids, because USING SAMPLE repeats itself only on a single thread."""
        if table.kind != "table" or any(each.name.lower() == "rowid" for each in table.columns):
            return None
        source, position = table.ref.sql(self.dialect), "rowid"
        if folder := self._folder:
            files = folder.tables.get((table.db or "", table.name))
            if not files or files.format != "parquet":  # text is parsed whole in any case
                return None
            source, position = parquet_reader(files), "file_row_number"
            if len(files.files) > 1:  # or the same rows of every small file would be drawn
                position += " + (hash(file_index) >> 8)::BIGINT"
        total = self.count_rows(source)
        if total <= rows:
            return None
        return in_runs(f"{source} WHERE", position, total, rows, seed, RUNS)

    def compares_differently(self, table: Table, column: Column) -> bool:
        return table.ref in self._collating_tables or super().compares_differently(table, column)

    @cached_property
    def _collating_tables(self) -> set[TableRef]:
        with self.translating_errors(), self._connect() as db:
            return {TableRef(None, *names) for names in db.execute(COLLATING).fetchall()}

    def _connect(self) -> duckdb.DuckDBPyConnection:
        if folder := self._folder:
            files = [file for table in folder.tables.values() for file in table.files]
            return sandbox.connect(folder.database(), (), files)
        return sandbox.connect(self._file, (self._file.parent, self.connection.root))

    @contextmanager
    def _relation(self, sql: str, timeout: float) -> Iterator[duckdb.DuckDBPyRelation]:
        with (
            self._connect() as db,
            deadline(timeout, db.interrupt),
            self.interruptible(db.interrupt),
        ):
            if not _is_one_query(db, sql):
                raise duckdb.PermissionException("Only a single query can be run.")
            # DuckDB would take both from this machine: a Thai locale counts years from 543 BC.
            db.execute(f"SET TimeZone = {self.literal(self.time_zone())}; SET Calendar = gregorian")
            yield db.sql(sql)

    @contextmanager
    def _query(self, sql: str, timeout: float) -> Iterator[Rows]:
        with self._relation(sql, timeout) as relation:
            if any(kind.id in NESTED for kind in relation.types):
                from thoth_pipeline.warehouse.arrow import to_rows  # which makes JSON of them

                yield to_rows(_to_batches(relation))
            else:
                yield Rows.of(relation.columns, _cast(relation, _for_python).iter_rows())

    def _batches(self, sql: str, timeout: float) -> Batches:
        with self._relation(sql, timeout) as relation:
            yield from _to_batches(relation)

    def _list_objects(self) -> Listing:
        listing = Listing()
        with self._connect() as db:
            for schema, name, *facts, definition in db.execute(TABLES).fetchall():
                table = TableRef(None, schema, name)
                listing.tables[table], listing.definitions[table] = TableRow(*facts), definition
            for schema, name, *facts, default in db.execute(COLUMNS).fetchall():
                listing.columns.append(column := ColumnRow(TableRef(None, schema, name), *facts))
                if default:  # also where it keeps a generated column's expression
                    listing.generated[column.table][column.name] = default
            constraints = db.execute(CONSTRAINTS).fetchall()
            if folder := self._folder:
                return _as_tables(listing, folder, db)
        for schema, name, kind, constraint, columns, parent_name, targets in constraints:
            table = TableRef(None, schema, name)
            if kind == "FOREIGN KEY":  # which DuckDB allows only within a schema
                parent = TableRef(None, schema, parent_name)
                listing.references.append(ReferenceRow(table, constraint, columns, parent, targets))
            else:
                listing.keys.append(KeyRow(table, columns, primary=kind == "PRIMARY KEY"))
        return listing


def _as_tables(views: Listing, folder: DataFolder, db: duckdb.DuckDBPyConnection) -> Listing:
    """The views that stand for a folder's files."""
    listing, errors = Listing(), unreadable(db)
    for name, files in folder.tables.items():
        table, rows = TableRef(None, *name), None
        if files.format == "parquet" and name not in errors:  # whose footer has the count
            [(rows,)] = db.execute(f"SELECT count(*) FROM {parquet_reader(files)}").fetchall()
        listing.tables[table] = TableRow("table", None, rows, errors.get(name))
    readable = {table for table, row in listing.tables.items() if not row.error}
    listing.columns += (column for column in views.columns if column.table in readable)
    return listing


def _is_one_query(db: duckdb.DuckDBPyConnection, sql: str) -> bool:
    kinds = [each.type.name for each in db.extract_statements(sql)]
    if kinds == ["MULTI"]:  # a PIVOT without IN, which first looks up its columns
        return sql.upper().startswith(("(", "FROM", "PIVOT", "SELECT", "WITH"))
    return kinds == ["SELECT"] or (kinds == ["EXPLAIN"] and is_plan(sql))


def _to_batches(relation: duckdb.DuckDBPyRelation) -> Batches:
    import pyarrow as pa
    import pyarrow.compute as pc

    huge = [at for at, kind in enumerate(relation.types) if kind.id in ("hugeint", "uhugeint")]
    reader = _cast(relation, _for_arrow).to_arrow_reader(BATCH_ROWS)
    try:
        for batch in chain([pa.RecordBatch.from_pylist([], reader.schema)], reader):
            for at in huge:  # as any sum() of integers is; no decimal holds 39 digits
                if not pc.match_substring_regex(batch[at], r"\d{39}").true_count:
                    batch = batch.set_column(at, "", batch[at].cast(pa.decimal128(38)))
            yield batch.rename_columns(relation.columns)
    except (OSError, pa.ArrowException) as error:  # as DuckDB's own come through Arrow
        raise duckdb.Error(str(error)) from None


def _for_python(kind: DuckDBPyType) -> str:
    if kind.id == "float":  # or 0.1 would arrive as 0.10000000149011612
        return "{}::TEXT::DOUBLE"
    return "{}" if kind.id in PYTHON_TYPES or kind.id.endswith(("int", "integer")) else "{}::TEXT"


def _for_arrow(kind: DuckDBPyType) -> str:
    if not NOT_IN_ARROW.search(str(kind)):
        return "{}"
    return AS_JSON if kind.id in NESTED else "{}::VARCHAR"


def _cast(
    relation: duckdb.DuckDBPyRelation, around: Callable[[DuckDBPyType], str]
) -> duckdb.DuckDBPyRelation:
    """Columns are taken by position, because their names may repeat."""
    forms = list(map(around, relation.types))
    columns = (form.format(f"#{at}") for at, form in enumerate(forms, start=1))
    return relation.project(", ".join(columns)) if set(forms) - {"{}"} else relation
