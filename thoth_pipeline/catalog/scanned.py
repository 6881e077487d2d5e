"""The large index: what the scans hold. Only a scan, a privacy mark or a setting changes it."""

import hashlib
import sqlite3
from collections import defaultdict
from collections.abc import Mapping

from pydantic import TypeAdapter
from pydantic_core import to_json

from thoth_pipeline.catalog.dictionary import DictionaryWriter
from thoth_pipeline.catalog.inputs import Inputs
from thoth_pipeline.catalog.postings import Postings
from thoth_pipeline.catalog.resolve import name_key
from thoth_pipeline.model.names import TableRef
from thoth_pipeline.model.profile import ColumnProfile, ColumnStatistics, Profile, TableProfile
from thoth_pipeline.model.structure import Table
from thoth_pipeline.profile.overrides import load_overrides
from thoth_pipeline.profile.privacy import Overrides, apply_privacy
from thoth_pipeline.project.connection import Connection
from thoth_pipeline.scan.store import Scan

SCHEMA = """
CREATE TABLE tables (
    number INTEGER PRIMARY KEY, key TEXT, catalog TEXT, db TEXT, name TEXT, display TEXT
);
CREATE INDEX tables_by_key ON tables (key);
CREATE TABLE contents (
    number INTEGER PRIMARY KEY, estimated_rows INTEGER, row_count INTEGER, exactness TEXT,
    columns BLOB, structure TEXT, statistics TEXT
);
"""
NOT_MEASURED = ColumnStatistics()

_STATISTICS = TypeAdapter(list[ColumnStatistics])


def selected_tables(connection: Connection, tables: list[Table]) -> list[Table]:
    """As if the scan had been made with today's settings: no trace of an excluded table."""
    settings = connection.settings
    if not (settings.schemas or settings.include or settings.exclude):
        return tables

    def without_keys_to_excluded(table: Table) -> Table:
        keys = (
            k for k in table.foreign_keys if connection.selects(k.to_catalog, k.to_db, k.to_table)
        )
        return table.model_copy(update={"foreign_keys": tuple(keys)})

    return [
        without_keys_to_excluded(t) for t in tables if connection.selects(t.catalog, t.db, t.name)
    ]


class _Measurements:
    """A profile, which may be older than the structure, with personal values taken out."""

    def __init__(self, profile: Profile | None, overrides: Overrides) -> None:
        self._overrides = overrides
        self._tables = {each.table: each for each in (profile.tables if profile else ())}
        self._columns: dict[TableRef, dict[str, ColumnProfile]] = defaultdict(dict)
        for entry in profile.columns.values() if profile else ():
            self._columns[entry.table][entry.column] = entry

    def of_table(self, table: Table) -> TableProfile:
        return self._tables.get(table.ref) or TableProfile(table=table.ref)

    def of_columns(self, table: Table) -> list[ColumnStatistics]:
        measured = self._columns[table.ref]
        statistics = []
        for column in table.columns:
            entry = measured.get(column.name)
            current = entry and entry.native_type.casefold() == column.native_type.casefold()
            found = entry if entry and current else NOT_MEASURED
            if entry and entry.personal and not current:  # a new type makes it no less personal
                found = ColumnStatistics(personal=entry.personal)
            statistics.append(apply_privacy(table, column, found, self._overrides))
        return statistics


def write_scanned(db: sqlite3.Connection, inputs: Inputs, tables: list[Table]) -> Mapping[str, str]:
    scan = Scan(inputs.scan_folder)
    profiled = Scan(inputs.profiled_folder) if inputs.profiled_folder else None
    overrides = load_overrides(inputs.project, inputs.connection.name, tables)
    measurements = _Measurements(profiled.profile if profiled else None, overrides)
    driver = scan.driver
    postings, dictionary, digest = Postings(), DictionaryWriter(), hashlib.sha256()
    db.executescript(SCHEMA)
    number = 0
    for table in tables:
        counted, statistics = measurements.of_table(table), measurements.of_columns(table)
        # The engine's row estimate moves without anything having changed.
        structure = table.model_dump_json(exclude={"estimated_rows"}, exclude_defaults=True)
        measured = _STATISTICS.dump_json(statistics, exclude_defaults=True).decode()
        digest.update(f"{structure}{counted.row_count}{measured}".encode())
        names = name_key(table.name), table.catalog, table.db, table.name, table.ref.display(driver)
        db.execute("INSERT INTO tables VALUES (?, ?, ?, ?, ?, ?)", (number, *names))
        counts = table.estimated_rows, counted.row_count, counted.exactness
        texts = to_json([column.name for column in table.columns]), structure, measured
        db.execute("INSERT INTO contents VALUES (?, ?, ?, ?, ?, ?, ?)", (number, *counts, *texts))
        postings.add("name", table.name, number)
        postings.add("db", table.db, number)
        postings.add("comment", table.comment, number)
        for column, of_column in zip(table.columns, statistics, strict=True):
            number += 1
            postings.add("name", column.name, number)
            postings.add("comment", column.comment, number)
            dictionary.add(number, column, of_column)
        number += 1
    dictionary.write(db, postings)
    postings.write(db)
    return {
        "driver": driver.name,
        "sync_id": scan.sync_id,
        "scanned_at": scan.header.extracted_at.isoformat(),
        "profiled_at": profiled.header.extracted_at.isoformat() if profiled else "",
        "table_count": str(len(tables)),
        "column_count": str(number - len(tables)),
        "version": digest.hexdigest(),
    }
