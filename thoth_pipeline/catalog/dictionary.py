"""The value dictionary: which columns were seen to hold a value, and how they spell it."""

import re
import sqlite3
from collections.abc import Mapping

from thoth_pipeline.catalog import postings
from thoth_pipeline.catalog.index import Index
from thoth_pipeline.catalog.postings import pack, unpack
from thoth_pipeline.model.profile import ColumnStatistics
from thoth_pipeline.model.structure import Column
from thoth_pipeline.text.spelling import misspelled
from thoth_pipeline.text.words import fold

MAX_VALUE_LENGTH = 200
MAX_SIMILAR = 20
SCHEMA = """
CREATE TABLE dictionary (key TEXT, value TEXT, columns BLOB);
CREATE INDEX dictionary_by_key ON dictionary (key);
"""

# Only next to a letter: `in_transit` is `In transit`, but -1 is not 1 and A- is not A.
_SEPARATOR = re.compile(r"(?<=[^\W\d_])[\s_-]+(?=\w)|(?<=\d)[\s_-]+(?=[^\W\d_])")


def value_key(value: str) -> str:
    return _SEPARATOR.sub(" ", fold(value).strip())


def is_listed(column: Column, statistics: ColumnStatistics) -> bool:
    """A few amounts or dates out of thousands say nothing about where a value lives."""
    few = (statistics.distinct_count or 0) <= len(statistics.sample_values)
    return few or column.dimension_type == "string"


def add(db: sqlite3.Connection, holders: Mapping[str, list[int]]) -> None:
    kept = {v: sorted(numbers) for v, numbers in holders.items() if len(v) <= MAX_VALUE_LENGTH}
    rows = sorted((value_key(value), value, pack(numbers)) for value, numbers in kept.items())
    db.executemany("INSERT INTO dictionary VALUES (?, ?, ?)", rows)
    postings.add(db, "value", kept)


def replace(
    db: sqlite3.Connection, old: Mapping[str, list[int]], new: Mapping[str, list[int]]
) -> None:
    """Some columns held the `old` values, whose words are gone already, and hold the `new` ones."""
    for value in (each for each in {**old, **new} if len(each) <= MAX_VALUE_LENGTH):
        row = value_key(value), value
        gone = db.execute(
            "DELETE FROM dictionary WHERE (key, value) = (?, ?) RETURNING columns", row
        )
        others = {n for (packed,) in gone for n in unpack(packed)}.difference(old.get(value, ()))
        if numbers := sorted(others.union(new.get(value, ()))):
            db.execute("INSERT INTO dictionary VALUES (?, ?, ?)", (*row, pack(numbers)))
    postings.add(db, "value", {v: n for v, n in new.items() if len(v) <= MAX_VALUE_LENGTH})


def holders(index: Index, value: str) -> list[tuple[int, str]]:
    """Each column's number with its spelling, the spelling that was asked for first."""
    rows = index.rows(
        "SELECT value, columns FROM dictionary WHERE key = ? ORDER BY value != ?, value",
        value_key(value),
        value,
    )
    return [(number, spelling) for spelling, packed in rows for number in unpack(packed)]


def similar_keys(value: str, keys: list[str]) -> list[str]:
    """Other values that `value` may be a misspelling of, then those that have it as a part."""
    wanted = value_key(value)
    if len(wanted) < 3 or len(wanted) > MAX_VALUE_LENGTH:
        return []
    alike = misspelled(wanted, keys, MAX_SIMILAR, likeness=75)
    longer = sorted((key for key in keys if wanted in key), key=len)
    found = dict.fromkeys([*alike, *longer])
    return [key for key in found if key != wanted][:MAX_SIMILAR]
