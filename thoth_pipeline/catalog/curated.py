"""The two small indexes, of what people change between scans: descriptions, and joins."""

import sqlite3
from collections.abc import Mapping, Sequence

from pydantic_core import to_json

from thoth_pipeline.catalog.index import Index
from thoth_pipeline.catalog.inputs import Inputs
from thoth_pipeline.catalog.ktx_joins import ktx_relationships
from thoth_pipeline.catalog.postings import Postings
from thoth_pipeline.joins.graph import effective_joins, effective_keys
from thoth_pipeline.knowledge.descriptions import described_tables, load_descriptions
from thoth_pipeline.knowledge.entry import DATABASE
from thoth_pipeline.knowledge.hints import load_hints
from thoth_pipeline.model.names import TableRef
from thoth_pipeline.model.structure import Table
from thoth_pipeline.scan.store import Scan, content_version

JOINS_SCHEMA = """
CREATE TABLE keys (number INTEGER PRIMARY KEY, columns BLOB);
CREATE TABLE popularity (number INTEGER PRIMARY KEY, queries INTEGER);
CREATE TABLE joins (child INTEGER, parent INTEGER, status TEXT, content TEXT);
CREATE INDEX joins_by_child ON joins (child);
CREATE INDEX joins_by_parent ON joins (parent);
"""


class ScannedTables:
    """The tables of the large index, each parsed only if it is needed and was not just read."""

    def __init__(self, scanned: Index, read: Sequence[Table]) -> None:
        self._scanned = scanned
        self._read = {table.ref: table for table in read}
        rows = scanned.rows("SELECT number, catalog, db, name FROM tables ORDER BY number")
        self.numbers: dict[TableRef, int] = {TableRef(*ref): number for number, *ref in rows}

    def whole(self, ref: TableRef) -> Table:
        if ref not in self._read:
            sql = "SELECT structure FROM contents WHERE number = ?"
            [(structure,)] = self._scanned.rows(sql, self.numbers[ref])
            self._read[ref] = Table.model_validate_json(structure)
        return self._read[ref]


def write_descriptions(
    db: sqlite3.Connection, inputs: Inputs, scanned: ScannedTables
) -> Mapping[str, str]:
    """Without those that only repeat the database's comment, which the large index has."""
    project, name = inputs.project, inputs.connection.name
    named = {ref: Table(catalog=ref.catalog, db=ref.db, name=ref.name) for ref in scanned.numbers}
    wanted = described_tables(project, name, list(named.values()))
    # The others take part by name only, so that a short name means what it does everywhere.
    tables = [scanned.whole(ref) if ref in wanted else bare for ref, bare in named.items()]
    described = load_descriptions(project, name, tables)
    rows, postings = [], Postings()
    for ref, table in zip(scanned.numbers, tables, strict=True):
        subjects = [(None, table.comment), *((c.name, c.comment) for c in table.columns)]
        for number, (column, comment) in enumerate(subjects, scanned.numbers[ref]):
            best = described.get((ref, column))
            if best and (best.text, best.origin) != ((comment or "").strip(), DATABASE):
                rows.append((number, best.text, best.origin))
                postings.add("description", best.text, number)
    db.execute("CREATE TABLE descriptions (number INTEGER PRIMARY KEY, text TEXT, origin TEXT)")
    db.executemany("INSERT INTO descriptions VALUES (?, ?, ?)", rows)
    postings.write(db)
    return {"version": content_version([rows])}


def write_joins(
    db: sqlite3.Connection, inputs: Inputs, scanned: ScannedTables
) -> Mapping[str, str]:
    numbers = scanned.numbers
    profiled = Scan(inputs.profiled_folder) if inputs.profiled_folder else None
    measured = (profiled.relationships or ktx_relationships(profiled)) if profiled else None
    sources = inputs.project, inputs.connection.name, list(map(scanned.whole, numbers)), measured
    keys = [(numbers[ref], to_json(found)) for ref, found in effective_keys(*sources).items()]
    joins = [
        (numbers[join.child], numbers[join.parent], join.status, join.model_dump_json())
        for join in effective_joins(*sources)
    ]
    popularity = load_hints(inputs.project, inputs.connection.name).popularity
    queried = [(numbers[ref], count) for ref, count in popularity.items() if ref in numbers]
    db.executescript(JOINS_SCHEMA)
    db.executemany("INSERT INTO popularity VALUES (?, ?)", queried)
    db.executemany("INSERT INTO keys VALUES (?, ?)", keys)
    db.executemany("INSERT INTO joins VALUES (?, ?, ?, ?)", joins)
    return {"version": content_version([keys, joins, sorted(queried)])}
