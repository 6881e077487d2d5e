"""The inverted index: for each word and field, the tables and columns that have it.

Tables and columns share one numbering, each table followed by its columns. A word's list is one
packed array, so that a word which half the warehouse shares costs a search one read.
"""

import sqlite3
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal

from thoth_pipeline.model.words import stems, words

Field = Literal["name", "db", "comment", "description", "value"]

MAX_WORD_LENGTH = 64

SCHEMA = """
CREATE TABLE postings (
    word TEXT, english TEXT, italian TEXT, field TEXT, entities BLOB, shares BLOB
)"""


def pack(entities: Iterable[int]) -> bytes:
    return array("i", entities).tobytes()


def unpack(packed: bytes) -> "array[int]":
    return array("i", packed)


class Postings:
    """Collects texts first, because a warehouse repeats most names thousands of times."""

    def __init__(self) -> None:
        self._texts: dict[Field, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))

    def add(self, field: Field, text: str | None, *entities: int) -> None:
        if text:
            self._texts[field][text] += entities

    def write(self, db: sqlite3.Connection) -> None:
        db.execute(SCHEMA)
        db.executemany("INSERT INTO postings VALUES (?, ?, ?, ?, ?, ?)", self._rows())
        for key in ("word", "english", "italian"):
            db.execute(f"CREATE INDEX postings_by_{key} ON postings ({key}, field)")

    def _rows(self) -> Iterator[tuple[object, ...]]:
        for field, texts in self._texts.items():
            entities: dict[str, bytearray] = defaultdict(bytearray)
            shares: dict[str, bytearray] = defaultdict(bytearray)
            for text, holders in texts.items():
                packed = pack(holders)
                for word, share in _shares(field, text).items():
                    entities[word] += packed
                    shares[word] += bytes([share]) * len(holders)
            for word, found in entities.items():
                yield word, *stems(word), field, found, shares[word]


def _shares(field: Field, text: str) -> dict[str, int]:
    """How much of the text each word is, out of 255."""
    found = words(text)
    shares = dict.fromkeys(found, 255 // max(len(found), 1))
    if field == "name" and len(found) > 1:
        shares["".join(found)] = 255  # for those who type `orderitems`
    return {
        word: share
        for word, share in shares.items()
        if len(word) <= MAX_WORD_LENGTH and (field != "value" or not word.isdigit())
    }
