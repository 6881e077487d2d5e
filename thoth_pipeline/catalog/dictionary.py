"""The value dictionary: which columns were seen to hold a value, and how they spell it."""

import re
import sqlite3
from collections import defaultdict

from thoth_pipeline.catalog.index import Index
from thoth_pipeline.catalog.postings import Postings, pack, unpack
from thoth_pipeline.model.profile import ColumnStatistics
from thoth_pipeline.model.structure import Column
from thoth_pipeline.model.words import fold

MAX_VALUE_LENGTH = 200
MAX_SIMILAR = 20

# Only next to a letter: `in_transit` is `In transit`, but -1 is not 1 and A- is not A.
_SEPARATOR = re.compile(r"(?<=[^\W\d_])[\s_-]+(?=\w)|(?<=\d)[\s_-]+(?=[^\W\d_])")


def value_key(value: str) -> str:
    return _SEPARATOR.sub(" ", fold(value).strip())


class DictionaryWriter:
    def __init__(self) -> None:
        self._holders: dict[str, list[int]] = defaultdict(list)

    def add(self, number: int, column: Column, statistics: ColumnStatistics) -> None:
        values = statistics.sample_values
        # A few amounts or dates out of thousands say nothing about where a value lives.
        if column.dimension_type == "string" or (statistics.distinct_count or 0) <= len(values):
            for value in values:
                self._holders[value].append(number)

    def write(self, db: sqlite3.Connection, postings: Postings) -> None:
        kept = {v: numbers for v, numbers in self._holders.items() if len(v) <= MAX_VALUE_LENGTH}
        db.execute("CREATE TABLE dictionary (key TEXT, value TEXT, columns BLOB)")
        db.executemany(
            "INSERT INTO dictionary VALUES (?, ?, ?)",
            ((value_key(value), value, pack(sorted(numbers))) for value, numbers in kept.items()),
        )
        db.execute("CREATE INDEX dictionary_by_key ON dictionary (key)")
        for value, numbers in kept.items():
            postings.add("value", value, *numbers)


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
    from rapidfuzz import fuzz, process

    wanted = value_key(value)
    if len(wanted) < 3 or len(wanted) > MAX_VALUE_LENGTH:
        return []
    alike = process.extract(wanted, keys, scorer=fuzz.ratio, limit=MAX_SIMILAR, score_cutoff=75)
    longer = sorted((key for key in keys if wanted in key), key=len)
    found = dict.fromkeys([*(key for key, _, _ in alike), *longer])
    return [key for key in found if key != wanted][:MAX_SIMILAR]
