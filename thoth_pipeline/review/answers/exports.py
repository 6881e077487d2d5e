"""A datamart for other tools: its first rows, and files that say what their reader should know."""

import re
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from thoth_pipeline.probe.cells import Cell
from thoth_pipeline.probe.spreadsheet import defuse
from thoth_pipeline.project.files import staged, write_atomically
from thoth_pipeline.project.git import keep_file_out_of_git
from thoth_pipeline.review.answers.answer_files import (
    DUCKDB_SETTINGS,
    TABLE,
    as_cells,
    comment_on,
    read_batches,
)
from thoth_pipeline.review.answers.versions import Datamart, Provenance
from thoth_pipeline.review.sessions.drafts import one_line
from thoth_pipeline.warehouse.arrow_text import as_text

NOT_TEXT = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal, pa.types.is_boolean)
NOTHING = re.compile(r"None|False|-?0*\.?0*(E[-+]\d+)?")
ABOUT_KEY = b"thoth.about"


def first_rows(datamart: Datamart, limit: int) -> list[list[Cell]]:
    """Not masked: for the reviewer, never for a model."""
    rows: list[list[Cell]] = []
    with pq.ParquetFile(datamart.parquet) as file:
        for batch in file.iter_batches(limit):
            rows += map(list, zip(*map(as_cells, batch.columns), strict=True))
            if len(rows) >= limit:
                break
    return rows[:limit]


def is_filled(datamart: Datamart) -> bool:
    """Whether its first rows show, in every column, more than nulls, zeros and empty texts."""
    columns = list(zip(*first_rows(datamart, 100), strict=True))
    filled = (any(not NOTHING.fullmatch(str(cell)) for cell in cells) for cells in columns)
    return bool(columns) and all(filled)


def export_csv(datamart: Datamart, target: Path) -> None:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    keep_file_out_of_git(target)
    with staged(target) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        file.write(_csv_lines([pa.array([n]) for n in pq.read_schema(datamart.parquet).names]))
        file.writelines(_csv_lines(batch.columns) for batch in read_batches(datamart.parquet))


def _csv_lines(columns: Sequence[pa.Array]) -> str:
    """Arrow's own writer would spell a zero of nine places as 0E-9."""
    lines = pc.binary_join_element_wise(*(_csv_fields(c).fill_null("") for c in columns), ",")
    return "\n".join([*lines.to_pylist(), ""])


def _csv_fields(column: pa.Array) -> pa.Array:
    text = as_text(column)
    if any(is_kind(column.type) for is_kind in NOT_TEXT):
        return text
    if not pa.types.is_temporal(column.type):
        text = pa.array([cell and defuse(cell) for cell in text.to_pylist()], pa.string())
    return pc.binary_join_element_wise('"', pc.replace_substring(text, '"', '""'), '"', "")


def export_remarks(datamart: Datamart, csv: Path) -> Path | None:
    """A CSV file has no place for them, so what its reader should know goes beside it."""
    provenance, path = datamart.provenance, csv.with_name(f"{csv.name}.about.txt")
    if provenance.state == "signed" and not provenance.overruled and not path.exists():
        return None
    keep_file_out_of_git(path)
    write_atomically(path, "\n".join([provenance.question, *provenance.remarks, ""]))
    return path


def export_parquet(
    datamart: Datamart, target: Path, metadata: Mapping[bytes, bytes] | None = None
) -> None:
    """The same rows, with what their reader should know in the file's metadata."""
    with pq.ParquetWriter(target, pq.read_schema(datamart.parquet), compression="zstd") as writer:
        for batch in read_batches(datamart.parquet):
            writer.write_batch(batch)
        about = datamart.provenance.about.encode()
        writer.add_key_value_metadata({ABOUT_KEY: about, **(metadata or {})})


def export_duckdb(datamart: Datamart, target: Path) -> None:
    """The same rows, with what their reader should know in the table's comment."""
    shutil.copyfile(datamart.duckdb, target)
    with duckdb.connect(target, config=DUCKDB_SETTINGS) as db:
        comment_on(db, f'"{target.stem}".main.{TABLE}', datamart.provenance.about)


def sql_comments(provenance: Provenance) -> str:
    """The warnings that were overruled, as comments to put above the SQL."""
    return "".join(f"-- {one_line(each.words)}\n" for each in provenance.overruled)
