"""A session's answer: what the page shows of it, and its downloads."""

import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal
from zipfile import ZIP_DEFLATED, ZipFile

from fastapi import APIRouter, Body, Request, Response
from fastapi.responses import StreamingResponse
from markupsafe import Markup
from starlette.background import BackgroundTask

from thoth_pipeline.project.errors import NotFound
from thoth_pipeline.review.answers.datamart import require_datamart
from thoth_pipeline.review.answers.dbt_export import column_descriptions, dbt_model
from thoth_pipeline.review.answers.exports import (
    export_csv,
    export_duckdb,
    export_parquet,
    export_remarks,
    first_rows,
    sql_comments,
)
from thoth_pipeline.review.answers.named import name_of
from thoth_pipeline.review.answers.versions import Datamart, Provenance
from thoth_pipeline.review.sessions import kinds
from thoth_pipeline.review.sessions.session import Session, open_session
from thoth_pipeline.web.access import Download
from thoth_pipeline.web.chart import Chart, chart_of, is_numeric
from thoth_pipeline.web.grid import Grid, grid_of
from thoth_pipeline.web.guard import DOWNLOAD
from thoth_pipeline.web.rendering import (
    STATIC_FOLDER,
    CurrentProject,
    CurrentSession,
    Outcome,
    Text,
    link,
    templates,
)

ROWS_SHOWN = 400
CELLS_SHOWN = 4_000

BYTES = "application/octet-stream"
MEDIA_TYPES = {
    ".csv": "text/csv",
    ".html": "text/html",
    ".json": "application/json",
    ".sql": "application/sql",
    ".zip": "application/zip",
}

Kind = Literal["csv", "html", "parquet", "duckdb", "sql", "json", "zip"]

router = APIRouter()


@dataclass(frozen=True)
class Answer:
    provenance: Provenance
    grid: Grid
    chart: Chart | None


def answer_of(datamart: Datamart | None, most_rows: int = ROWS_SHOWN) -> Answer | None:
    if datamart is None:
        return None
    provenance = datamart.provenance
    columns = provenance.columns
    rows = first_rows(datamart, max(1, min(most_rows, CELLS_SHOWN // len(columns))))
    whole = len(rows) == provenance.row_count  # a chart of some rows would pass for the answer
    chart = chart_of(columns, rows) if whole else None
    grid = grid_of((each.name for each in columns), rows, list(map(is_numeric, columns)))
    return Answer(provenance, grid, chart)


def one_page(session: Session, datamart: Datamart) -> str:
    """A file that needs no server and runs no script: the chart, the definition, the signature."""
    sheets = ("base", "components", "session", "data")
    return templates.get_template("answer_export.html").render(
        style=Markup(
            "".join((STATIC_FOLDER / f"{each}.css").read_text("utf-8") for each in sheets)
        ),
        **sheet_of(session, datamart),
    )


def sheet_of(session: Session, datamart: Datamart) -> dict[str, Any]:
    """What `parts/answer_sheet.html` shows."""
    approvals = (d for d in datamart.provenance.decisions if d.type == kinds.SqlApproved.type)
    return {
        "answer": answer_of(datamart),
        "name": name_of(session.project, session.id),
        "in_words": next((each.detail for each in approvals), ""),
        "descriptions": column_descriptions(datamart.provenance, session.catalog()),
    }


@router.post("/sessions/{session_id}/download")
def offer_download(
    request: Request,
    session: CurrentSession,
    kind: Annotated[Kind, Body(embed=True)],
    version: Text = "",
) -> Outcome:
    # Here, because a browser would not show why a download failed.
    require_datamart(session, session.state(), version)
    return ticket_to(request, session, kind, version)


def ticket_to(request: Request, session: Session, kind: Kind, version: str) -> Outcome:
    ticket = request.app.state.access.tickets.issue(Download(session.id, kind, version))
    return {"download": link(DOWNLOAD, ticket=ticket)}


@router.get(DOWNLOAD)
def download(request: Request, project: CurrentProject) -> Response:
    """Through a file that has no name, so that a broken download leaves no answer behind.

    Its length is sent first, so that a browser never takes a part of it for the whole.
    """
    if not request.state.file:
        raise NotFound("A download's address works once. Start it again from the answer.")
    session_id, kind, version = request.state.file
    session = open_session(project, session_id)
    datamart = require_datamart(session, session.state(), version)
    name = name_of(project, session.id) or session.id
    if datamart.state != "signed":
        name += f"-{datamart.state}-{datamart.provenance.written_at:%F}"
    with tempfile.TemporaryDirectory() as folder:
        path = _file(session, datamart, Path(folder, f"{name}.{kind}"))
        size, file = path.stat().st_size, path.open("rb")  # closed once it is sent
    headers = {
        "Content-Disposition": f'attachment; filename="{name}{path.suffix}"',
        "Content-Length": str(size),
    }
    chunks, media_type = iter(lambda: file.read(1 << 20), b""), MEDIA_TYPES.get(path.suffix, BYTES)
    return StreamingResponse(chunks, 200, headers, media_type, BackgroundTask(file.close))


def _file(session: Session, datamart: Datamart, path: Path) -> Path:
    """The file to download: the stored one if it needs no remark, or else one made at `path`."""
    provenance = datamart.provenance
    is_plain = datamart.state == "signed" and not provenance.caveats  # it keeps its signed checksum
    match path.suffix:
        case ".parquet" | ".duckdb" if is_plain:
            return datamart.parquet if path.suffix == ".parquet" else datamart.duckdb
        case ".parquet":
            export_parquet(datamart, path)
        case ".duckdb":
            export_duckdb(datamart, path)
        case ".csv":
            export_csv(datamart, path)
            if provenance.caveats:  # which a CSV file has no place for
                with ZipFile(path.with_suffix(".zip"), "w", ZIP_DEFLATED, compresslevel=1) as both:
                    for each in filter(None, [path, export_remarks(datamart, path)]):
                        both.write(each, each.name)
                return path.with_suffix(".zip")
        case ".zip":
            with ZipFile(path, "w") as archive:
                for name, text in dbt_model(session, datamart).items():
                    archive.writestr(name, text)
        case ".html":
            path.write_text(one_page(session, datamart), "utf-8", "replace")
        case ".sql":
            path.write_text(f"{sql_comments(provenance)}{provenance.sql}\n", "utf-8")
        case ".json":
            path.write_text(provenance.model_dump_json(indent=2), "utf-8")
    return path
