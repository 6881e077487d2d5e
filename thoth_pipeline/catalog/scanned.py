"""The large index: what the scans hold. Only a scan, a privacy mark or a setting changes it."""

import hashlib
import sqlite3
from collections.abc import Mapping
from itertools import accumulate

from pydantic_core import to_json

from thoth_pipeline.catalog.inputs import Inputs
from thoth_pipeline.catalog.measurements import Measurements
from thoth_pipeline.catalog.postings import Postings
from thoth_pipeline.catalog.resolve import name_key
from thoth_pipeline.model.structure import Column, Table
from thoth_pipeline.profile.overrides import load_overrides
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


def read_tables(inputs: Inputs) -> list[Table]:
    """Equal columns are one object: a warehouse repeats most of them, and each takes a kilobyte."""
    scan = Scan(inputs.scan_folder)
    shared: dict[tuple[object, ...], Column] = {}
    tables = []
    for table in scan.read_tables(Table):
        columns = tuple(shared.setdefault(tuple(vars(c).values()), c) for c in table.columns)
        tables.append(table.model_copy(update={"columns": columns}))
    driver = scan.driver
    return selected_tables(inputs.connection, sorted(tables, key=lambda t: t.ref.parts(driver)))


def write_scanned(db: sqlite3.Connection, inputs: Inputs, tables: list[Table]) -> Mapping[str, str]:
    scan = Scan(inputs.scan_folder)
    profiled = Scan(inputs.profiled_folder) if inputs.profiled_folder else None
    *numbers, end = accumulate((1 + len(table.columns) for table in tables), initial=0)
    numbered = dict(zip(numbers, tables, strict=True))
    overrides = load_overrides(inputs.project, inputs.connection.name, tables)
    measurements = Measurements(numbered, overrides)
    if profiled:
        with profiled.reading():
            measurements.read(profiled.profile_path)
    driver = scan.driver
    postings, digest = Postings(), hashlib.sha256()
    db.executescript(SCHEMA)
    for number, table in numbered.items():
        counted, measured = measurements.of_table(table), measurements.pop_columns(number)
        # The engine's row estimate moves without anything having changed.
        structure = table.model_dump_json(exclude={"estimated_rows"}, exclude_defaults=True)
        digest.update(f"{structure}{counted.row_count}{measured}".encode())
        names = name_key(table.name), table.catalog, table.db, table.name, table.ref.display(driver)
        db.execute("INSERT INTO tables VALUES (?, ?, ?, ?, ?, ?)", (number, *names))
        counts = table.estimated_rows, counted.row_count, counted.exactness
        texts = to_json([column.name for column in table.columns]), structure, measured
        db.execute("INSERT INTO contents VALUES (?, ?, ?, ?, ?, ?, ?)", (number, *counts, *texts))
        _add_words(postings, number, table)
    measurements.dictionary.write(db, postings)
    postings.write(db)
    marks = [(t.catalog, t.db, t.name, column, mark) for (t, column), mark in overrides.items()]
    return {
        "driver": driver.name,
        "sync_id": scan.sync_id,
        "scanned_at": scan.header.extracted_at.isoformat(),
        "profiled_at": profiled.header.extracted_at.isoformat() if profiled else "",
        "table_count": str(len(tables)),
        "column_count": str(end - len(tables)),
        "overrides": to_json(marks).decode(),
        "version": digest.hexdigest(),
    }


def _add_words(postings: Postings, first: int, table: Table) -> None:
    postings.add("name", table.name, first)
    postings.add("db", table.db, first)
    postings.add("comment", table.comment, first)
    for number, column in enumerate(table.columns, first + 1):
        postings.add("name", column.name, number)
        postings.add("comment", column.comment, number)
