"""The small index: descriptions, joins and keys, which people change between scans."""

import sqlite3
from collections.abc import Mapping
from itertools import accumulate

from pydantic_core import to_json

from thoth_pipeline.catalog.inputs import Inputs
from thoth_pipeline.catalog.postings import Postings
from thoth_pipeline.joins.graph import effective_joins, effective_keys
from thoth_pipeline.knowledge.descriptions import load_descriptions
from thoth_pipeline.knowledge.entry import DATABASE
from thoth_pipeline.model.names import TableRef
from thoth_pipeline.model.structure import Table
from thoth_pipeline.scan.store import content_version

SCHEMA = """
CREATE TABLE descriptions (number INTEGER PRIMARY KEY, text TEXT, origin TEXT);
CREATE TABLE keys (number INTEGER PRIMARY KEY, columns BLOB);
CREATE TABLE joins (child INTEGER, parent INTEGER, status TEXT, content TEXT);
CREATE INDEX joins_by_child ON joins (child);
CREATE INDEX joins_by_parent ON joins (parent);
"""


def write_curated(
    db: sqlite3.Connection, inputs: Inputs, tables: list[Table], scanned: Mapping[str, str]
) -> Mapping[str, str]:
    project, name = inputs.project, inputs.connection.name
    starts = accumulate((len(table.columns) + 1 for table in tables), initial=0)
    numbers = dict(zip((table.ref for table in tables), starts, strict=False))
    relationships = inputs.profiled and inputs.profiled.relationships

    descriptions = _descriptions(inputs, tables, numbers)
    keys = [
        (numbers[ref], to_json(columns))
        for ref, columns in effective_keys(project, name, tables, relationships).items()
        if ref in numbers
    ]
    joins = [
        (numbers[join.child], numbers[join.parent], join.status, join.model_dump_json())
        for join in effective_joins(project, name, tables, relationships)
        if join.child in numbers and join.parent in numbers
    ]
    db.executescript(SCHEMA)
    db.executemany("INSERT INTO descriptions VALUES (?, ?, ?)", descriptions)
    db.executemany("INSERT INTO keys VALUES (?, ?)", keys)
    db.executemany("INSERT INTO joins VALUES (?, ?, ?, ?)", joins)
    postings = Postings()
    for number, text, _ in descriptions:
        postings.add("description", text, number)
    postings.write(db)
    content = scanned["version"], descriptions, sorted(keys), sorted(joins)
    return {"scanned_stamp": scanned["stamp"], "version": content_version(content)}


def _descriptions(
    inputs: Inputs, tables: list[Table], numbers: dict[TableRef, int]
) -> list[tuple[int, str, str]]:
    """Without those that only repeat the database's comment, which the large index has."""
    described = load_descriptions(inputs.project, inputs.connection.name, tables)
    found = []
    for table in tables:
        ref = table.ref
        subjects = [(None, table.comment), *((c.name, c.comment) for c in table.columns)]
        for number, (column, comment) in enumerate(subjects, numbers[ref]):
            best = described.get((ref, column))
            if best and (best.text, best.origin) != (comment, DATABASE):
                found.append((number, best.text, best.origin))
    return found
