"""The two small indexes, of what people change between scans: descriptions, and joins.

Each keeps a hash of what the files say about each table's name. The next one starts as its copy,
and only the tables whose hash differs are worked out again.
"""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence

from pydantic_core import from_json, to_json

from thoth_pipeline.catalog import postings
from thoth_pipeline.catalog.index import Index
from thoth_pipeline.catalog.inputs import Inputs
from thoth_pipeline.catalog.ktx_joins import ktx_relationships
from thoth_pipeline.catalog.resolve import ScannedTables
from thoth_pipeline.joins.graph import effective_joins, effective_keys
from thoth_pipeline.joins.verdicts import load_verdicts
from thoth_pipeline.knowledge.descriptions import best_descriptions, read_notes, written_texts
from thoth_pipeline.knowledge.entry import DATABASE
from thoth_pipeline.knowledge.hints import load_hints
from thoth_pipeline.knowledge.semantic_layer import unreadable_sources
from thoth_pipeline.knowledge.tables import Tables, name_key
from thoth_pipeline.model.joins import Join, Key, Relationships
from thoth_pipeline.model.names import TableRef, split_name
from thoth_pipeline.model.structure import Table
from thoth_pipeline.project.files import file_states
from thoth_pipeline.scan.store import ENRICHMENT, PROFILE, content_version

DESCRIPTIONS_SCHEMA = f"""
CREATE TABLE descriptions (number INTEGER PRIMARY KEY, text TEXT, origin TEXT);
{postings.SCHEMA}
"""
JOINS_SCHEMA = """
CREATE TABLE measured (key TEXT PRIMARY KEY, relationships BLOB);
CREATE TABLE keys (number INTEGER PRIMARY KEY, columns BLOB);
CREATE TABLE popularity (number INTEGER PRIMARY KEY, queries INTEGER);
CREATE TABLE joins (child INTEGER, parent INTEGER, status TEXT, content TEXT);
CREATE INDEX joins_by_child ON joins (child);
CREATE INDEX joins_by_parent ON joins (parent);
"""
AMONG = "IN (SELECT value FROM json_each(?))"


class _Edits:
    """What the files say, by table name. `basis` stands for all else that the index depends on."""

    def __init__(self, said: Mapping[str, Sequence[object]], *basis: object) -> None:
        self._hashes = {key: content_version([each]) for key, each in said.items()}
        self._basis = content_version([ascii(basis)])

    def resume(self, earlier: Index | None, db: sqlite3.Connection) -> set[str] | None:
        """Copy `earlier` and return the names that differ, if it has the same basis."""
        if earlier is None or earlier.facts.get("basis") != self._basis:
            return None
        earlier.copy_to(db)
        return {key for key, _ in self._hashes.items() ^ from_json(earlier.facts["said"]).items()}

    def facts(self, db: sqlite3.Connection, *contents: str) -> dict[str, str]:
        rows = (db.execute(f"SELECT * FROM {each}").fetchall() for each in contents)
        said = to_json(self._hashes).decode()
        return {"basis": self._basis, "said": said, "version": content_version(rows)}


def write_descriptions(
    inputs: Inputs, scanned: ScannedTables, earlier: Index | None, db: sqlite3.Connection
) -> Mapping[str, str]:
    """Without those that only repeat the database's comment, which the large index has."""
    place = inputs.project, inputs.connection.name
    written = defaultdict(list)
    for each in written_texts(*place):
        written[name_key(each.table[-1])].append(each)
    edits = _Edits(written, scanned.index.facts["structure"])
    if (changed := edits.resume(earlier, db)) is None:
        db.executescript(DESCRIPTIONS_SCHEMA)
        changed = set(written)
    tables = scanned.named(changed)
    texts = (each for key in changed for each in written[key])
    described = best_descriptions(texts, Tables(list(tables.values())))
    rows, stale = [], dict[int, str]()
    for first, table in tables.items():
        ref = table.ref
        span = f"descriptions WHERE number BETWEEN {first} AND {first + len(table.columns)}"
        stale |= dict(db.execute(f"SELECT number, text FROM {span}"))
        db.execute(f"DELETE FROM {span}")
        subjects = [(None, table.comment), *((c.name, c.comment) for c in table.columns)]
        for number, (column, comment) in enumerate(subjects, first):
            best = described.get((ref, column))
            if best and (best.text, best.origin) != ((comment or "").strip(), DATABASE):
                rows.append((number, best.text, best.origin))
    db.executemany("INSERT INTO descriptions VALUES (?, ?, ?)", rows)
    postings.remove(db, "description", stale.values(), stale)
    holders = defaultdict(list)
    for number, text, _ in rows:
        holders[text].append(number)
    postings.add(db, "description", holders)
    unreadable = [*unreadable_sources(*place), *read_notes(*place).errors.values()]
    return edits.facts(db, "descriptions") | {"unreadable": json.dumps(unreadable)}


def write_joins(
    inputs: Inputs, scanned: ScannedTables, earlier: Index | None, db: sqlite3.Connection
) -> Mapping[str, str]:
    hints = load_hints(inputs.project, inputs.connection.name)
    stated: dict[str, list[tuple[str, object]]] = defaultdict(list)  # each with its parent's name
    for key in hints.keys:
        stated[name_key(key.table.name)].append((key.table.name, key))
    for join in hints.joins:
        stated[name_key(join.child.name)].append((join.parent.name, join))
    for verdict in load_verdicts(inputs.project, inputs.connection.name):
        child, parent = split_name(verdict.from_table)[-1], split_name(verdict.to_table)[-1]
        stated[name_key(child)].append((parent, verdict))
    scan = inputs.profiled
    files = file_states(scan.folder / ENRICHMENT) if scan else {}
    files.pop(PROFILE, None)  # which a privacy mark rewrites
    edits = _Edits(stated, scanned.index.facts["structure"], scan and scan.sync_id, files)
    if (changed := edits.resume(earlier, db)) is None:
        db.executescript(JOINS_SCHEMA)
        changed, measured = scanned.keys(), _store_measured(inputs, scanned.numbers, db)
    else:
        changed |= _children(scanned, changed, db)  # a new key changes the joins that lead to it
        measured = _stored_measured(changed, db)
    parents = {parent for key in changed for parent, _ in stated.get(key, ())}
    _replace_joins(inputs, scanned, scanned.named(changed), parents, measured, db)
    numbers = scanned.numbers if hints.popularity else {}
    queried = [(numbers[ref], count) for ref, count in hints.popularity.items() if ref in numbers]
    db.execute("DELETE FROM popularity")
    db.executemany("INSERT INTO popularity VALUES (?, ?)", queried)
    return edits.facts(db, "keys", "popularity", "joins ORDER BY child, rowid")


def _replace_joins(
    inputs: Inputs,
    scanned: ScannedTables,
    children: Mapping[int, Table],
    stated_parents: Iterable[str],
    measured: Relationships,
    db: sqlite3.Connection,
) -> None:
    """A table's joins depend only on itself and on the tables that they lead to."""
    declared = {key.to_table for table in children.values() for key in table.foreign_keys}
    parents = scanned.named({*stated_parents, *declared, *(j.parent.name for j in measured.joins)})
    others = {name_key(table.name) for number, table in parents.items() if number not in children}
    keys = measured.keys + _stored_measured(others, db).keys
    tables = {**children, **parents}
    numbers = {table.ref: number for number, table in tables.items()}
    measured = measured.model_copy(update={"keys": keys})
    sources = inputs.project, inputs.connection.name, list(tables.values()), measured
    known = ((numbers[ref], to_json(each)) for ref, each in effective_keys(*sources).items())
    db.executemany("REPLACE INTO keys VALUES (?, ?)", known)
    db.execute(f"DELETE FROM joins WHERE child {AMONG}", [json.dumps(list(children))])
    rows = (
        (child, numbers[join.parent], join.status, join.model_dump_json())
        for join in effective_joins(*sources)
        if (child := numbers[join.child]) in children
    )
    db.executemany("INSERT INTO joins VALUES (?, ?, ?, ?)", rows)


def _children(scanned: ScannedTables, names: set[str], db: sqlite3.Connection) -> set[str]:
    parents = json.dumps(list(scanned.named(names)))
    found = db.execute(f"SELECT child FROM joins WHERE parent {AMONG}", [parents])
    children = json.dumps([child for (child,) in found])
    return {
        k for (k,) in scanned.index.rows(f"SELECT key FROM tables WHERE number {AMONG}", children)
    }


def _store_measured(
    inputs: Inputs, tables: Container[TableRef], db: sqlite3.Connection
) -> Relationships:
    """What the scan found, by table name, so that an edit need not read all of it."""
    scan = inputs.profiled
    found = (scan and (scan.relationships or ktx_relationships(scan))) or Relationships()
    named: dict[str, tuple[list[Key], list[Join]]] = defaultdict(lambda: ([], []))
    for key in found.keys:
        if key.table in tables:
            named[name_key(key.table.name)][0].append(key)
    for join in found.joins:
        if join.child in tables and join.parent in tables:
            named[name_key(join.child.name)][1].append(join)
    rows = (
        (name, to_json({"keys": keys, "joins": joins})) for name, (keys, joins) in named.items()
    )
    db.executemany("INSERT INTO measured VALUES (?, ?)", rows)
    return found


def _stored_measured(names: set[str], db: sqlite3.Connection) -> Relationships:
    sql = f"SELECT relationships FROM measured WHERE key {AMONG}"
    parts = [
        Relationships.model_validate_json(r) for (r,) in db.execute(sql, [json.dumps([*names])])
    ]
    return Relationships(
        keys=tuple(key for part in parts for key in part.keys),
        joins=tuple(join for part in parts for join in part.joins),
    )
