"""An answer in a few figures, and how a refresh differs from the rows that were signed."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from thoth_pipeline.review.answers.answer_files import DUCKDB_SETTINGS, stream_of
from thoth_pipeline.review.sessions.ledger import SeenRows
from thoth_pipeline.text.counting import figure

UNCHANGED = "No row has changed since it was signed."
NUMBERS = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal)


@dataclass(frozen=True)
class Figures:
    row_count: int
    columns: list[str]
    filled: list[str]
    """The columns with a value other than null and zero."""
    totals: dict[str, float]


def figures_of(parquet: Path) -> Figures:
    schema = pq.read_schema(parquet)
    numeric = [any(is_kind(kind) for is_kind in NUMBERS) for kind in schema.types]
    measured = ", ".join(
        f"count(nullif(#{at}, 0)), coalesce(fsum(#{at}::DOUBLE), 0)"
        if number
        else f"count(#{at}), NULL"
        for at, number in enumerate(numeric, 1)
    )
    with _streamed(answer=parquet) as db:
        ((rows, *found),) = db.sql(f"SELECT count(*), {measured} FROM answer").fetchall()
    columns = list(zip(schema.names, found[::2], found[1::2], strict=True))
    filled = [name for name, count, _ in columns if count]
    totals = {name: total for name, _, total in columns if total is not None}
    return Figures(rows, schema.names, filled, totals)


def counted_change(before: int, now: int) -> str:
    return f"Rows: {now:,}, " + (
        "as many as when signed." if now == before else f"from {before:,} when signed."
    )


def without_signed_rows(signed: SeenRows, now: SeenRows) -> tuple[str, ...]:
    """What moved, as far as a clone can tell: it has only the signed count and checksum."""
    if now.sha256 == signed.sha256:
        return (UNCHANGED,)
    return (
        counted_change(signed.row_count, now.row_count),
        "Figures may have moved: the signed rows are not on this machine to compare with.",
    )


def movement(signed: Path, refreshed: Path, now: Figures, keys: Collection[str]) -> tuple[str, ...]:
    """`keys` are the columns whose totals mean nothing."""
    before = figures_of(signed)
    with _streamed(old=signed, new=refreshed) as db:
        ((added, gone),) = db.sql(
            """SELECT coalesce(sum(greatest(n, 0)), 0), coalesce(sum(greatest(-n, 0)), 0) FROM (
                SELECT sum(side) AS n FROM (
                    SELECT hash(*COLUMNS(*)) AS line, -1 AS side FROM old
                    UNION ALL SELECT hash(*COLUMNS(*)), 1 FROM new
                ) GROUP BY line)"""
        ).fetchall()
    if not (added or gone):
        return (UNCHANGED,)
    totals = (
        (name, figure(before.totals.get(name, 0)), figure(total))
        for name, total in now.totals.items()
        if name not in keys
    )
    return (
        counted_change(before.row_count, now.row_count),
        f"New or changed rows: {added:,}. Signed rows that are gone or changed: {gone:,}.",
        *(f"Total of {name}: {new}, from {old}." for name, old, new in totals if old != new),
    )


@contextmanager
def _streamed(**files: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    """What does not fit in memory spills beside the last file, and so stays out of git."""
    spill = {"temp_directory": str([*files.values()][-1].with_name(".spill"))}
    with duckdb.connect(config=DUCKDB_SETTINGS | spill) as db:
        for name, parquet in files.items():
            db.register(name, stream_of(parquet))
        yield db
