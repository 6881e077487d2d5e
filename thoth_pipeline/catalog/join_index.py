"""The small index of keys, joins and how often each table is queried."""

import sqlite3
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping

from pydantic_core import to_json

from thoth_pipeline.catalog import table_facts
from thoth_pipeline.catalog.edits import Edits
from thoth_pipeline.catalog.index import AMONG, Index, among
from thoth_pipeline.catalog.indexed_tables import IndexedTables
from thoth_pipeline.catalog.inputs import Inputs
from thoth_pipeline.catalog.ktx_joins import ktx_relationships
from thoth_pipeline.joins.graph import keys_and_joins
from thoth_pipeline.joins.verdicts import load_verdicts
from thoth_pipeline.knowledge_store.habit_verdicts import load_entries, standing_verdicts
from thoth_pipeline.knowledge_store.hints import load_hints
from thoth_pipeline.model.display_names import TableRef, split_name
from thoth_pipeline.model.joins import Join, Key, Relationships
from thoth_pipeline.model.name_resolution import Tables, name_key
from thoth_pipeline.model.structure import Table

SCHEMA = """
CREATE TABLE measured (key TEXT PRIMARY KEY, relationships BLOB);
CREATE TABLE joins (child INTEGER, parent INTEGER, status TEXT, content TEXT);
CREATE INDEX joins_by_child ON joins (child);
CREATE INDEX joins_by_parent ON joins (parent);
"""


def write_joins(
    inputs: Inputs, scanned: IndexedTables, earlier: Index | None, db: sqlite3.Connection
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
    edits = Edits(stated, scanned.index.metadata["structure"])
    if (changed := edits.resume(earlier, db)) is None:
        db.executescript(SCHEMA + table_facts.SCHEMA)
        changed, (_, measured) = scanned.keys(), _store_measured(inputs, scanned.numbers, db)
    else:
        if earlier and earlier.metadata["measured"] != inputs.measured:
            changed |= _store_measured(inputs, scanned.numbers, db)[0]
        changed |= _children(scanned, changed, db)  # a new key changes the joins that lead to it
        measured = _stored_measured(changed, db)
    parents = {parent for key in changed for parent, _ in stated.get(key, ())}
    _replace_joins(inputs, scanned, scanned.named(changed), parents, measured, db)
    numbers = scanned.numbers if hints.popularity else {}
    queried = {numbers[ref]: count for ref, count in hints.popularity.items() if ref in numbers}
    table_facts.remove(db, "popularity")
    table_facts.write(db, "popularity", queried)
    _write_habit_verdicts(inputs, scanned, db)
    contents = edits.metadata(db, "table_facts", "joins ORDER BY child, rowid")
    return contents | {"measured": inputs.measured}


def _write_habit_verdicts(inputs: Inputs, scanned: IndexedTables, db: sqlite3.Connection) -> None:
    entries = load_entries(inputs.project, inputs.connection.name)
    tables = scanned.named({split_name(each.table)[-1] for each in entries})
    members = table_facts.of_all_tables(scanned.index, "head") if entries else {}
    heads = {tables[n].ref: scanned.structure(members[n]).ref for n in tables if n in members}
    verdicts = standing_verdicts(entries, Tables(tables.values()), heads)
    table_facts.remove(db, "habit_verdicts")
    by_number = {
        n: each for ref, each in verdicts.items() if (n := scanned.number_of(ref)) is not None
    }
    table_facts.write(db, "habit_verdicts", by_number)


def _replace_joins(
    inputs: Inputs,
    scanned: IndexedTables,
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
    place = inputs.project, inputs.connection.name
    all_keys, joins = keys_and_joins(*place, list(tables.values()), measured)
    table_facts.write(db, "keys", {numbers[ref]: each for ref, each in all_keys.items()})
    db.execute(f"DELETE FROM joins WHERE child {AMONG}", [among(children)])
    heads = table_facts.of_all_tables(scanned.index, "head")  # a family's joins are kept once
    rows = (
        (child, numbers[join.parent], join.status, join.model_dump_json())
        for join in joins
        if (child := numbers[join.child]) in children and heads.get(child, child) == child
    )
    db.executemany("INSERT INTO joins VALUES (?, ?, ?, ?)", rows)


def _children(scanned: IndexedTables, names: set[str], db: sqlite3.Connection) -> set[str]:
    rows = db.execute(
        f"SELECT child FROM joins WHERE parent {AMONG}", [among(scanned.named(names))]
    )
    sql = f"SELECT key FROM tables WHERE number {AMONG}"
    return {key for (key,) in scanned.index.rows(sql, among(child for (child,) in rows))}


def _store_measured(
    inputs: Inputs, tables: Container[TableRef], db: sqlite3.Connection
) -> tuple[set[str], Relationships]:
    """What the scan found, by table name, so that an edit need not read all of it.

    Returns the names of which it found something else than before, and all that it found.
    """
    scan = inputs.profiled
    found = (scan and (scan.relationships or ktx_relationships(scan))) or Relationships()
    named: dict[str, tuple[list[Key], list[Join]]] = defaultdict(lambda: ([], []))
    for key in found.keys:
        if key.table in tables:
            named[name_key(key.table.name)][0].append(key)
    for join in found.joins:
        if join.child in tables and join.parent in tables:
            named[name_key(join.child.name)][1].append(join)
    old = dict(db.execute("SELECT key, relationships FROM measured"))
    new = {name: to_json({"keys": keys, "joins": joins}) for name, (keys, joins) in named.items()}
    changed = {name for name in old | new if old.get(name) != new.get(name)}
    db.execute(f"DELETE FROM measured WHERE key {AMONG}", [among(changed)])
    rows = ((name, content) for name, content in new.items() if name in changed)
    db.executemany("INSERT INTO measured VALUES (?, ?)", rows)
    return changed, found


def _stored_measured(names: set[str], db: sqlite3.Connection) -> Relationships:
    sql = f"SELECT relationships FROM measured WHERE key {AMONG}"
    parts = [Relationships.model_validate_json(row) for (row,) in db.execute(sql, [among(names)])]
    return Relationships(
        keys=tuple(key for part in parts for key in part.keys),
        joins=tuple(join for part in parts for join in part.joins),
    )
