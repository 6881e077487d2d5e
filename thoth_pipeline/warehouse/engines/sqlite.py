"""SQLite 3.37 or later."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import groupby
from operator import itemgetter

from thoth_pipeline.model.names import TableRef
from thoth_pipeline.warehouse.base import Rows, Warehouse
from thoth_pipeline.warehouse.embedded import database_file, deadline
from thoth_pipeline.warehouse.structure import ColumnRow, KeyRow, Listing, ReferenceRow, TableRow

# The type leaves out a virtual table's shadow tables.
TABLES = r"""
SELECT name, type FROM pragma_table_list
WHERE schema = 'main' AND type <> 'shadow' AND name NOT LIKE 'sqlite\_%' ESCAPE '\'
"""
# hidden = 1 is a virtual table's own column; 2 and 3 are generated columns.
COLUMNS = """SELECT name, type, "notnull", pk FROM pragma_table_xinfo(?) WHERE hidden <> 1"""
UNIQUE_INDEXES = """
SELECT i.name, c.name FROM pragma_index_list(?) i, pragma_index_info(i.name) c
WHERE i."unique" AND NOT i.partial ORDER BY i.name, c.seqno
"""
REFERENCES = """SELECT id, "table", "from", "to" FROM pragma_foreign_key_list(?) ORDER BY id, seq"""

READING_ACTIONS = {
    sqlite3.SQLITE_SELECT,
    sqlite3.SQLITE_READ,
    sqlite3.SQLITE_FUNCTION,
    sqlite3.SQLITE_RECURSIVE,
}
READING_PRAGMAS = {
    "data_version",  # FTS5 asks for it
    "foreign_key_list",
    "index_info",
    "index_list",
    "index_xinfo",
    "table_info",
    "table_list",
    "table_xinfo",
}


def _authorize(action: int, subject: str | None, *_: str | None) -> int:
    reads = (
        action in READING_ACTIONS
        or (action == sqlite3.SQLITE_PRAGMA and subject in READING_PRAGMAS)
        # Opening any virtual table, json_each included, asks for this. The file is read-only.
        or (action == sqlite3.SQLITE_UPDATE and subject == "sqlite_master")
    )
    return sqlite3.SQLITE_OK if reads else sqlite3.SQLITE_DENY


class Engine(Warehouse):
    driver_errors = (sqlite3.Error,)

    def _connect(self) -> closing[sqlite3.Connection]:
        db = sqlite3.connect(
            f"{database_file(self.connection).as_uri()}?mode=ro",
            uri=True,
            isolation_level=None,
            timeout=self.connection.settings.profile.lock_timeout,
        )
        db.text_factory = lambda stored: stored.decode(errors="replace")  # SQLite never checks
        db.set_authorizer(_authorize)
        return closing(db)

    @contextmanager
    def _query(self, sql: str, timeout: float) -> Iterator[Rows]:
        with self._connect() as db, deadline(timeout, db.interrupt):
            cursor = db.execute(sql)
            yield Rows([column[0] for column in cursor.description or ()], cursor.fetchmany)

    def _list_objects(self) -> Listing:
        listing = Listing()
        with self._connect() as db:
            for name, sqlite_type in db.execute(TABLES).fetchall():
                table = TableRef(None, None, name)
                kind = "view" if sqlite_type == "view" else "table"
                try:
                    _list_table(db, table, listing)
                    listing.tables[table] = TableRow(kind)
                except sqlite3.OperationalError as error:
                    listing.tables[table] = TableRow(kind, error=str(error))
        _resolve_references(listing)
        return listing


def _list_table(db: sqlite3.Connection, table: TableRef, listing: Listing) -> None:
    columns = db.execute(COLUMNS, [table.name]).fetchall()
    primary = [name for name, _, _, position in sorted(columns, key=itemgetter(3)) if position]
    for name, declared, not_null, _ in columns:
        is_rowid = primary == [name] and declared.upper() == "INTEGER"
        listing.columns.append(ColumnRow(table, name, declared, not (not_null or is_rowid)))
    if primary:
        listing.keys.append(KeyRow(table, primary, primary=True))
    for _, rows in groupby(db.execute(UNIQUE_INDEXES, [table.name]), itemgetter(0)):
        names = [name for _, name in rows]
        if None not in names:  # None is an expression
            listing.keys.append(KeyRow(table, names, primary=False))
    for number, rows in groupby(db.execute(REFERENCES, [table.name]), itemgetter(0)):
        _, parents, own, targets = zip(*rows, strict=True)
        parent = TableRef(None, None, parents[0])
        listing.references.append(ReferenceRow(table, f"fk_{number}", own, parent, targets))


def _resolve_references(listing: Listing) -> None:
    """SQLite keeps a REFERENCES clause as typed: in any letter case, and perhaps with no column."""
    tables = {table.name.lower(): table for table in listing.tables}
    columns = {(column.table, column.name.lower()): column.name for column in listing.columns}
    primary = {key.table: key.columns for key in listing.keys if key.primary}
    for position, reference in enumerate(listing.references):
        parent = tables.get(reference.parent.name.lower(), reference.parent)
        targets = reference.parent_columns
        if None in targets and len(primary.get(parent, ())) == len(targets):
            targets = primary[parent]
        stored = [name and columns.get((parent, name.lower()), name) for name in targets]
        listing.references[position] = reference._replace(parent=parent, parent_columns=stored)
