"""The large index: what the scans hold. Only a scan, a privacy mark or a setting changes it."""

import hashlib
import sqlite3
from collections import defaultdict
from collections.abc import Mapping
from itertools import accumulate

from pydantic_core import from_json, to_json

from thoth_pipeline.catalog import dictionary, postings, scan_update, table_facts
from thoth_pipeline.catalog.families import Members
from thoth_pipeline.catalog.index import Index
from thoth_pipeline.catalog.inputs import FORMAT, Inputs
from thoth_pipeline.catalog.measurements import Measurements
from thoth_pipeline.catalog.stored_profile import StoredProfile
from thoth_pipeline.model.families import find_families
from thoth_pipeline.model.name_resolution import Tables, name_key
from thoth_pipeline.model.structure import Column, Table
from thoth_pipeline.privacy.marks import load_overrides
from thoth_pipeline.privacy.verdicts import Overrides
from thoth_pipeline.project.connection import Connection
from thoth_pipeline.project.versions import content_version

SCHEMA = """
CREATE TABLE tables (
    number INTEGER PRIMARY KEY, key TEXT, catalog TEXT, db TEXT, name TEXT, display TEXT,
    estimated_rows INTEGER, measured_digest TEXT
);
CREATE INDEX tables_by_key ON tables (key);
CREATE TABLE contents (
    number INTEGER PRIMARY KEY, row_count INTEGER, exactness TEXT,
    columns BLOB, structure TEXT, statistics BLOB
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


def numbered_tables(inputs: Inputs) -> dict[int, Table]:
    """A table's number is followed by those of its columns."""
    tables = selected_tables(inputs.connection, inputs.scan.tables)
    numbers = accumulate((1 + len(table.columns) for table in tables), initial=0)
    return dict(zip(numbers, tables, strict=False))


def write_scanned(
    inputs: Inputs, tables: Mapping[int, Table], earlier: Index | None, db: sqlite3.Connection
) -> Mapping[str, str]:
    scan, profiled = inputs.scan, inputs.profiled
    overrides = load_overrides(inputs.project, inputs.connection.name, list(tables.values()))
    # The engine's row estimate moves without anything having changed.
    structures = {
        number: table.model_dump_json(exclude={"estimated_rows"}, exclude_defaults=True)
        for number, table in tables.items()
    }
    structure = content_version([FORMAT, scan.dialect.name, *structures.values()])
    marks = [(t.catalog, t.db, t.name, column, mark) for (t, column), mark in overrides.items()]
    basis = {"structure": structure, "overrides": to_json(marks).decode()}
    if earlier and not basis.items() <= earlier.metadata.items():
        earlier = None
    if earlier and earlier.metadata["measured"] == inputs.measured:  # a scan of structure alone
        earlier.copy_to(db)
        lines = earlier.metadata["lines"]
    else:
        lines = _write_figures(inputs, tables, structures, overrides, earlier, db)
    estimates = ((table.estimated_rows, number) for number, table in tables.items())
    db.executemany("UPDATE tables SET estimated_rows = ? WHERE number = ?", estimates)
    [(oldest,)] = db.execute("SELECT min(value) FROM table_facts WHERE field = 'read_at'")
    digests = db.execute("SELECT measured_digest FROM tables ORDER BY number").fetchall()
    return {
        **basis,
        "measured": inputs.measured,
        "lines": lines,
        "oldest_read_at": from_json(oldest) if oldest else "",
        "driver": scan.dialect.name,
        "sync_id": scan.sync_id,
        "scanned_at": scan.header.extracted_at.isoformat(),
        "profiled_at": profiled.header.extracted_at.isoformat() if profiled else "",
        "table_count": str(len(tables)),
        "column_count": str(sum(len(table.columns) for table in tables.values())),
        "version": content_version([structure, digests]),
    }


def _write_figures(
    inputs: Inputs,
    tables: Mapping[int, Table],
    structures: Mapping[int, str],
    overrides: Overrides,
    earlier: Index | None,
    db: sqlite3.Connection,
) -> str:
    """`earlier` has the same structure and marks. Returns what tells the next build's changes."""
    profile = StoredProfile(inputs.profiled, Tables(tables.values())) if inputs.profiled else None
    digests = scan_update.line_digests(profile, tables) if profile and profile.is_judged else []
    changed = None
    if earlier and profile and digests and from_json(earlier.metadata["lines"]):
        changed = scan_update.measure_changed(earlier, tables, digests, profile, overrides)
    if earlier and changed:
        earlier.copy_to(db)
        db.execute("PRAGMA secure_delete = ON")  # a value that goes may have become personal
        scan_update.replace_values(changed.old, changed.new, db)
        for number, statistics in changed.statistics.items():
            db.execute("DELETE FROM table_facts WHERE number = ?", [number])
            _write_table(inputs, number, structures[number], changed.new, statistics, db)
    else:
        _write_tables(inputs, tables, structures, Measurements(tables, overrides, profile), db)
    dates = {ref: each.read_at for ref, each in profile.counts.items()} if profile else {}
    table_facts.remove(db, "read_at")
    table_facts.write(db, "read_at", {n: at for n, t in tables.items() if (at := dates.get(t.ref))})
    return to_json(digests).decode()


def _write_tables(
    inputs: Inputs,
    tables: Mapping[int, Table],
    structures: Mapping[int, str],
    measurements: Measurements,
    db: sqlite3.Connection,
) -> None:
    db.executescript(SCHEMA + postings.SCHEMA + dictionary.SCHEMA + table_facts.SCHEMA)
    members = Members(tables, find_families(tables.values()))
    of_members = members.with_findings(measurements.measure)
    table_facts.write(db, "family", members.families)
    table_facts.write(db, "head", members.heads)
    for number in tables:
        measured = of_members.pop(number, b"") or measurements.measure(number)
        _write_table(inputs, number, structures[number], measurements, measured, db)
    listed = {n: table for n, table in tables.items() if members.is_listed(n)}
    _add_words(db, listed, members.at_heads(measurements.field_names))
    dictionary.add(db, members.at_heads(measurements.holders))
    postings.add(db, "value", members.at_heads(measurements.field_values))


def _write_table(
    inputs: Inputs,
    number: int,
    structure: str,
    measurements: Measurements,
    statistics: bytes,
    db: sqlite3.Connection,
) -> None:
    table = measurements.numbered[number]
    counted, display = measurements.of_table(table), table.ref.display(inputs.scan.dialect)
    digest = f"{counted.row_count} {hashlib.sha256(statistics).hexdigest()[:16]}"
    names = name_key(table.name), table.catalog, table.db, table.name, display
    db.execute("REPLACE INTO tables VALUES (?, ?, ?, ?, ?, ?, NULL, ?)", (number, *names, digest))
    texts = to_json([column.name for column in table.columns]), structure, statistics
    counts = counted.row_count, counted.exactness
    db.execute("REPLACE INTO contents VALUES (?, ?, ?, ?, ?, ?)", (number, *counts, *texts))
    if counted.hides_rows:
        table_facts.write(db, "hides_rows", {number: True})


def _add_words(
    db: sqlite3.Connection, tables: Mapping[int, Table], json_keys: Mapping[str, list[int]]
) -> None:
    names, schemas, comments = (defaultdict[str, list[int]](list) for _ in range(3))
    names.update(json_keys)
    for first, table in tables.items():
        schemas[table.db or ""].append(first)
        entities: tuple[Table | Column, ...] = table, *table.columns
        for number, each in enumerate(entities, first):
            names[each.name].append(number)
            comments[each.comment or ""].append(number)
        for number, column in enumerate(table.columns, first + 1):
            for field in column.declared_fields:
                names[field.name.partition(".")[2]].append(number)
    postings.add(db, "name", names)
    postings.add(db, "db", schemas)
    postings.add(db, "comment", comments)
