"""Bringing a catalog's indexes up to date, rebuilding only those whose inputs changed."""

import sqlite3
from collections.abc import Mapping

from thoth_pipeline.catalog.curated import ScannedTables, write_descriptions, write_joins
from thoth_pipeline.catalog.index import Fill, Index
from thoth_pipeline.catalog.inputs import Inputs, Part
from thoth_pipeline.catalog.scanned import read_tables, write_scanned
from thoth_pipeline.model.structure import Table
from thoth_pipeline.project.collector import without_collecting


@without_collecting()
def build_indexes(inputs: Inputs) -> dict[Part, Index]:
    """The caller holds the lock."""

    def build(part: Part, fill: Fill) -> Index:
        path, stamp = inputs.index_path(part), inputs.stamps[part]
        return Index.open(path, stamp) or Index.build(path, stamp, fill)

    read: list[Table] = []

    def fill_scanned(db: sqlite3.Connection) -> Mapping[str, str]:
        read.extend(read_tables(inputs))
        return write_scanned(db, inputs, read)

    scanned = build("scanned", fill_scanned)
    tables = ScannedTables(scanned, read)
    return {
        "scanned": scanned,
        "descriptions": build("descriptions", lambda db: write_descriptions(db, inputs, tables)),
        "joins": build("joins", lambda db: write_joins(db, inputs, tables)),
    }
