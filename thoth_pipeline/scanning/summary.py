"""A stored scan in a few numbers."""

from datetime import datetime

from thoth_pipeline.model.record import Record
from thoth_pipeline.scan_store.store import Scan


class Summary(Record):
    connection: str
    sync_id: str
    tables: int
    columns: int
    exact_tables: int
    """Of which every row was counted."""
    sampled_tables: int
    unchanged_tables: int
    """Of those two kinds, the ones that were not read again."""
    oldest_figures_at: datetime
    personal_columns: int
    warnings: tuple[str, ...]


def summarize(scan: Scan) -> Summary:
    figures = scan.figures
    profile = figures.head if figures else None
    counted = [t.exactness for t in (profile.tables if profile else ()) if t.row_count is not None]
    personal = (figures[ref] for ref in figures.with_personal_columns()) if figures else ()
    kept = [t.read_at for t in (profile.tables if profile else ()) if t.read_at]
    warnings = (*scan.warnings, *(profile.warnings if profile else ()))
    return Summary(
        connection=scan.header.connection_id,
        sync_id=scan.sync_id,
        tables=len(scan.tables),
        columns=sum(len(table.columns) for table in scan.tables),
        exact_tables=counted.count("exact"),
        sampled_tables=len(counted) - counted.count("exact"),
        personal_columns=sum(bool(c.personal) for columns in personal for c in columns.values()),
        unchanged_tables=len(kept),
        oldest_figures_at=min(kept, default=scan.header.extracted_at),
        warnings=tuple(warning.in_words(scan.dialect) for warning in warnings),
    )
