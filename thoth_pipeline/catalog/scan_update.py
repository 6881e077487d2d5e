"""The large index after a rescan: a copy of the last one, with a few tables' figures replaced."""

import hashlib
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from pydantic_core import from_json

from thoth_pipeline.catalog import dictionary, postings, table_facts
from thoth_pipeline.catalog.index import Index
from thoth_pipeline.catalog.measurements import Measurements
from thoth_pipeline.catalog.stored_profile import StoredProfile
from thoth_pipeline.model.structure import Table
from thoth_pipeline.privacy.verdicts import Overrides

Holders = Mapping[str, list[int]]


class Changed(NamedTuple):
    old: Measurements
    new: Measurements
    statistics: dict[int, bytes]


def line_digests(profile: StoredProfile, tables: Mapping[int, Table]) -> list[str]:
    counted = {ref: (t.row_count, t.exactness, t.hides_rows) for ref, t in profile.counts.items()}
    refs = (table.ref for table in tables.values())
    return [
        f"{counted.get(ref)} {hashlib.sha256(profile.lines.get(ref, b'')).hexdigest()[:16]}"
        for ref in refs
    ]


def measure_changed(
    earlier: Index,
    tables: Mapping[int, Table],
    digests: list[str],
    profile: StoredProfile,
    overrides: Overrides,
) -> Changed | None:
    """The tables that differ, as `earlier` has them and as they are. None if all must be rebuilt.

    So it is where a family's members share their findings, or a document has other keys.
    """
    triples = zip(tables, digests, from_json(earlier.metadata["lines"]), strict=True)
    changed = {number: tables[number] for number, new, old in triples if new != old}
    if 2 * len(changed) > len(tables) or changed.keys() & table_facts.of_all_tables(
        earlier, "head"
    ):
        return None
    old, new = Measurements(changed, overrides, None), Measurements(changed, overrides, profile)
    statistics = {number: new.measure(number) for number in changed}
    for number in changed:
        [(stored,)] = earlier.rows("SELECT statistics FROM contents WHERE number = ?", number)
        old.take_stored(number, stored)
    has_same_keys = _by_column(old.field_names) == _by_column(new.field_names)
    return Changed(old, new, statistics) if has_same_keys else None


def replace_values(old: Measurements, new: Measurements, db: sqlite3.Connection) -> None:
    """In the dictionary and among the words, for the columns that list other values now."""
    numbers = {
        *_differing(old.holders, new.holders),
        *_differing(old.field_values, new.field_values),
    }

    def of_those(holders: Holders) -> Holders:
        found = ((text, [n for n in each if n in numbers]) for text, each in holders.items())
        return {text: each for text, each in found if each}

    postings.remove(db, "value", [*of_those(old.holders), *of_those(old.field_values)], numbers)
    dictionary.replace(db, of_those(old.holders), of_those(new.holders))
    postings.add(db, "value", of_those(new.field_values))


def _by_column(holders: Holders) -> dict[int, set[str]]:
    texts = defaultdict(set)
    for text, numbers in holders.items():
        for number in numbers:
            texts[number].add(text)
    return texts


def _differing(old: Holders, new: Holders) -> Iterator[int]:
    before, after = _by_column(old), _by_column(new)
    return (number for number in {*before, *after} if before.get(number) != after.get(number))
