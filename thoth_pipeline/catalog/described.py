"""The small index of descriptions."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Mapping

from thoth_pipeline.catalog import postings
from thoth_pipeline.catalog.edits import Edits
from thoth_pipeline.catalog.index import Index
from thoth_pipeline.catalog.inputs import Inputs
from thoth_pipeline.catalog.resolve import ScannedTables
from thoth_pipeline.knowledge.descriptions import best_descriptions, read_notes, written_texts
from thoth_pipeline.knowledge.entry import DATABASE
from thoth_pipeline.knowledge.semantic_layer import unreadable_sources
from thoth_pipeline.knowledge.tables import Tables, name_key

SCHEMA = f"""
CREATE TABLE descriptions (number INTEGER PRIMARY KEY, text TEXT, origin TEXT);
{postings.SCHEMA}
"""


def write_descriptions(
    inputs: Inputs, scanned: ScannedTables, earlier: Index | None, db: sqlite3.Connection
) -> Mapping[str, str]:
    """Without those that only repeat the database's comment, which the large index has."""
    place = inputs.project, inputs.connection.name
    written = defaultdict(list)
    for each in written_texts(*place):
        written[name_key(each.table[-1])].append(each)
    edits = Edits(written, scanned.index.facts["structure"])
    if (changed := edits.resume(earlier, db)) is None:
        db.executescript(SCHEMA)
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
