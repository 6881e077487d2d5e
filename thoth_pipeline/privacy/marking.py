"""Marking a column as personal, or as not, and holding stored scans to the marks."""

import logging
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from thoth_pipeline.model.details import SEVERAL, TableDetails
from thoth_pipeline.model.display_names import split_name
from thoth_pipeline.model.fields import field_name, field_named
from thoth_pipeline.model.joins import Join
from thoth_pipeline.model.profile import MARKED
from thoth_pipeline.privacy.catalog_protocol import Catalog
from thoth_pipeline.privacy.holders import Traces
from thoth_pipeline.privacy.marks import (
    columns_named,
    display_name,
    privacy_lock,
    privacy_path,
    read_privacy_file,
)
from thoth_pipeline.privacy.references import REFERENCE, ColumnRef, copies, with_references
from thoth_pipeline.privacy.scrub import scrub
from thoth_pipeline.project.derived import Derived, forget_values
from thoth_pipeline.project.documents import write_yaml
from thoth_pipeline.project.errors import UnknownName
from thoth_pipeline.project.folder import Project
from thoth_pipeline.scan_store.profile_file import ProfileFile
from thoth_pipeline.scan_store.store import latest_profiled_scan, latest_scan, store_lock


class Marked(NamedTuple):
    display: str
    hidden: Mapping[ColumnRef, str]
    """The column, if it is now personal, and all that copy it."""
    warnings: list[str]


def mark_column(
    project: Project, catalog: Catalog, name: str, *, personal: bool, who: str
) -> Marked:
    table, own = _column_or_field(catalog, name)
    connection, column = catalog.connection, (table.ref, own)
    display = display_name(column, table, catalog.dialect)
    with privacy_lock(project, connection):
        listed, scan = read_privacy_file(project, connection), latest_scan(project, connection)
        if not personal:
            write_yaml(privacy_path(project, connection), listed.revealing(column, scan, who))
            return Marked(display, {}, [])
        pairs = copies(scan.tables, _all_joins(project, catalog), catalog.copied_columns())
        meant = columns_named(display, scan.tables) if table.kind == SEVERAL else [column]
        hidden = with_references(dict.fromkeys(meant, MARKED), pairs, listed.resolve(scan.tables))
        # The values go first, so that no kill leaves them behind a stored mark.
        with store_lock(project, connection):
            forget_values(project, connection)
            scrubbed = scrub(project, connection, hidden)
            write_yaml(privacy_path(project, connection), listed.hiding(display, who))
    return Marked(display, hidden, scrubbed.warnings(project))


def _column_or_field(catalog: Catalog, name: str) -> tuple[TableDetails, str]:
    """A key of JSON can be marked though the scan did not see it."""
    try:
        table, column = catalog.column(name)
    except UnknownName:
        parts = split_name(name)
        for at in range(1, len(parts) - 1):
            owner = catalog.find_table(parts[:at])
            if owner and (found := field_named(owner, field_name(parts[at], parts[at + 1 :]))):
                details = owner.find_column(found[0].name)
                if details and details.free_text:
                    return owner, found[1]
        raise
    return table, column.name


def enforce_marks(project: Project, catalog: Catalog) -> bool:
    """For what did not come through `mark_column`: an edited privacy.yaml, a join that was
    accepted later, or a scan that a merge brought.

    Whether a scan changed. The caller holds the store's lock.
    """
    if not project.annotations_dir(catalog.connection).exists():  # no mark, and no later join
        return False
    guarded = list(catalog.guarded_tables())
    personal = _kinds(guarded) | {c: MARKED for c, hides in catalog.overrides.items() if hides}
    if not personal:
        return False
    pairs = list(copies(guarded, catalog.joins(), catalog.copied_columns()))
    marked = {column: kind for column, kind in personal.items() if kind == MARKED}
    newly = with_references(personal, pairs, catalog.overrides).keys() - personal.keys()
    kinds = with_references(marked, pairs, catalog.overrides) | dict.fromkeys(newly, REFERENCE)
    _warn_of_holders(project, catalog, kinds)
    scrubbed = scrub(project, catalog.connection, kinds)
    scrubbed.report(project)
    return scrubbed.changed


def _warn_of_holders(project: Project, catalog: Catalog, hidden: Collection[ColumnRef]) -> None:
    """After an edit of privacy.yaml, and before the scrub, while the values are still known."""
    marks = privacy_path(project, catalog.connection)
    scrubbed = Derived.SCRUBBED.path(project, catalog.connection)
    if not marks.exists() or (
        scrubbed.exists() and scrubbed.stat().st_mtime_ns > marks.stat().st_mtime_ns
    ):
        return
    scan = latest_profiled_scan(project, catalog.connection)
    figures = (scan and scan.figures) or ProfileFile.empty()
    tables = (figures.get(table, {}) for table in dict.fromkeys(table for table, _ in hidden))
    exposed: dict[ColumnRef, Sequence[str]] = {}
    for entry in chain.from_iterable(each.values() for each in tables):
        for name, found in ((entry.column, entry), *((f.name, f) for f in entry.fields)):
            if not found.personal and (entry.table, name) in hidden:
                exposed[entry.table, name] = found.sample_values
    traces = Traces(exposed, chain(*exposed.values()), catalog.dialect)
    for folder in sorted(project.sessions_dir.glob("*/")) if exposed else ():
        if files := ", ".join(traces.files_in(folder)):
            logging.getLogger(__name__).warning(
                f"Session {folder.name} still holds values of {', '.join(traces.names)}: {files}."
            )


def _kinds(tables: Iterable[TableDetails]) -> dict[ColumnRef, str]:
    return {(t.ref, c.name): c.personal for t in tables for c in t.columns if c.personal}


def _all_joins(project: Project, catalog: Catalog) -> list[Join]:
    """Also those of tables that thoth.yaml has since left out, whose values are still stored."""
    scan = latest_profiled_scan(project, catalog.connection)
    measured = scan.relationships.joins if scan and scan.relationships else ()
    return list({join.link: join for join in (*measured, *catalog.joins())}.values())
