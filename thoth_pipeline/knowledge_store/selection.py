"""Keeping sources to the tables that `schemas`, `include` and `exclude` let in."""

from collections.abc import Mapping
from dataclasses import replace

from thoth_pipeline.knowledge_store.mentions import tables_read
from thoth_pipeline.knowledge_store.scanned_names import ScannedNames
from thoth_pipeline.knowledge_store.source import Source
from thoth_pipeline.model.display_names import split_name
from thoth_pipeline.project.connection import Connection


def selected_sources(
    sources: Mapping[str, Source], connection: Connection, scanned: ScannedNames
) -> dict[str, Source]:
    """Drop each source that is, or reads, a table that is left out, and any join to it."""
    settings = connection.settings
    by_schema = settings.schemas or any("." in pattern for pattern in settings.exclude)
    only_exclude = settings.model_copy(update={"schemas": (), "include": ()})

    def is_left_out(name: str, *, surely_a_table: bool) -> bool:
        parts = split_name(name)
        if found := scanned.tables.fitting(parts):
            return not any(connection.selects(t.catalog, t.db, t.name) for t in found)
        # A scan lacks what was left out when it ran, so only the name is left to judge by.
        catalog, db, table = ["", "", *parts][-3:]
        if not surely_a_table:  # a CTE is in no schema, and on no list of tables to include
            return not replace(connection, settings=only_exclude).selects(catalog, db, table)
        return bool(by_schema and not db) or not connection.selects(catalog, db, table)

    def is_hidden(source: Source) -> bool:
        if source.table_name:
            return is_left_out(source.table_name, surely_a_table=True)
        return any(is_left_out(n, surely_a_table=False) for n in tables_read(source.sql or ""))

    hidden = {name for name, source in sources.items() if is_hidden(source)}

    def leads_out(to: str) -> bool:
        if to.casefold() in sources:
            return to.casefold() in hidden
        return is_left_out(to, surely_a_table=False)

    return {
        name: source.model_copy(
            update={"joins": tuple(join for join in source.joins if not leads_out(join.to))}
        )
        for name, source in sources.items()
        if name not in hidden
    }
