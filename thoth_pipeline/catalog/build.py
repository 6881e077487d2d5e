"""Bringing the two indexes up to date, rebuilding only the one whose inputs changed."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from thoth_pipeline.catalog.curated import write_curated
from thoth_pipeline.catalog.index import Index
from thoth_pipeline.catalog.inputs import Inputs
from thoth_pipeline.catalog.scanned import selected_tables, write_scanned
from thoth_pipeline.model.structure import Table
from thoth_pipeline.profile.overrides import load_overrides
from thoth_pipeline.scan.store import content_version


def build_indexes(inputs: Inputs) -> tuple[Index, Index]:
    """The scanned and the curated index. The caller holds the catalog's lock."""
    overrides = load_overrides(inputs.project, inputs.connection.name)
    stamp = content_version([inputs.scans_stamp, list(overrides.items())])
    path = inputs.index_path("scanned")
    with _no_cycle_collection():
        if existing := Index.open(path, stamp):
            scanned = existing
            rows = scanned.rows("SELECT structure FROM contents ORDER BY number")
            tables = [Table.model_validate_json(structure) for (structure,) in rows]
        else:
            tables = selected_tables(inputs.connection, inputs.scan.tables)
            scanned = Index.build(
                path, stamp, lambda db: write_scanned(db, inputs, tables, overrides)
            )
        curated = Index.build(
            inputs.index_path("curated"),
            inputs.stamp,
            lambda db: write_curated(db, inputs, tables, scanned.facts),
        )
    return scanned, curated


@contextmanager
def _no_cycle_collection() -> Iterator[None]:
    """A build makes millions of objects and no cycles; the collector would double its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
