"""The inverted index: for each word and field, the tables and columns that have it.

Tables and columns share one numbering, each table followed by its columns. A word's list is one
packed array, so that a word which half the warehouse shares costs a search one read. Beside it
is its share of each text, out of 255.
"""

import sqlite3
from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from thoth_pipeline.text.stemming import stems
from thoth_pipeline.text.words import search_words

Field = Literal["name", "db", "comment", "description", "value"]

MAX_WORD_LENGTH = 64

SCHEMA = """
CREATE TABLE postings (
    word TEXT, english TEXT, italian TEXT, field TEXT, entities BLOB, shares BLOB
);
CREATE INDEX postings_by_word ON postings (word, field);
CREATE INDEX postings_by_english ON postings (english, field);
CREATE INDEX postings_by_italian ON postings (italian, field);
"""


def pack(entities: Iterable[int]) -> bytes:
    return array("i", entities).tobytes()


def unpack(packed: bytes) -> "array[int]":
    return array("i", packed)


def add(db: sqlite3.Connection, field: Field, holders: Mapping[str, Sequence[int]]) -> None:
    """By text, because a warehouse repeats most names thousands of times."""
    entities: dict[str, list[bytes]] = defaultdict(list)
    shares: dict[str, list[bytes]] = defaultdict(list)
    for text, numbers in holders.items():
        found = search_words(text)
        packed, share = pack(numbers), bytes([255 // max(len(found), 1)]) * len(numbers)
        for word in set(found):
            if field != "value" or not word.isdigit():
                entities[word].append(packed)
                shares[word].append(share)
        if field == "name" and len(found) > 1:  # for those who type `orderitems`
            entities["".join(found)].append(packed)
            shares["".join(found)].append(b"\xff" * len(numbers))
    db.executemany(
        "INSERT INTO postings VALUES (?, ?, ?, ?, ?, ?)",
        (
            (word, *stems(word), field, b"".join(entities[word]), b"".join(shares[word]))
            for word in sorted(entities)
            if len(word) <= MAX_WORD_LENGTH
        ),
    )


def remove(
    db: sqlite3.Connection, field: Field, texts: Iterable[str], numbers: Iterable[int]
) -> None:
    """Take those tables and columns off the words of `texts`. A word that none has left goes."""
    if not (words := {word for text in texts for word in search_words(text)}):
        return
    import numpy as np  # slow to import, and a look-up by name never needs it

    sql = "DELETE FROM postings WHERE word = ? AND field = ? RETURNING entities, shares"
    gone = np.fromiter(numbers, np.intc)
    for word in sorted(words):
        rows = db.execute(sql, (word, field)).fetchall()
        entities = np.frombuffer(b"".join(row[0] for row in rows), np.intc)
        shares = np.frombuffer(b"".join(row[1] for row in rows), np.uint8)
        if (kept := np.isin(entities, gone, invert=True)).any():
            row = word, *stems(word), field, entities[kept].tobytes(), shares[kept].tobytes()
            db.execute("INSERT INTO postings VALUES (?, ?, ?, ?, ?, ?)", row)
