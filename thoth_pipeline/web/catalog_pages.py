"""The catalog's pages: search, a table, a column, the joins and drift."""

from itertools import pairwise
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response

from thoth_pipeline.catalog.catalog import Catalog, Entity, open_catalog
from thoth_pipeline.model.details import TableDetails
from thoth_pipeline.model.joins import Status
from thoth_pipeline.project.errors import UnknownName
from thoth_pipeline.project.folder import Project
from thoth_pipeline.scan.store import list_scans
from thoth_pipeline.web.diagram import Diagram, catalog_edge, lay_out
from thoth_pipeline.web.drift import changes_between
from thoth_pipeline.web.rendering import CurrentProject, PageNumber, Paging, Search, render

HITS_SHOWN = 30
NEIGHBOURS_DRAWN = 10

router = APIRouter()


def _catalog(project: CurrentProject, connection: str = "") -> Catalog:
    return open_catalog(project, connection or next(iter(project.connections), None))


CurrentCatalog = Annotated[Catalog, Depends(_catalog)]


def _render(
    request: Request, template: str, project: Project, catalog: Catalog, /, **context: Any
) -> Response:
    shared = {"connections": list(project.connections), "connection": catalog.connection}
    return render(request, template, catalog=catalog, **shared, **context)


@router.get("/catalog")
def search(
    request: Request,
    project: CurrentProject,
    catalog: CurrentCatalog,
    q: Search = "",
    page: PageNumber = 1,
) -> Response:
    paging = Paging(page, 0 if q.strip() else catalog.table_count, HITS_SHOWN)
    found: list[Entity] = (
        [*catalog.search(q, HITS_SHOWN)]
        if q.strip()
        else catalog.tables_by_joins(paging.start, paging.end)
    )
    rows = [(entity, catalog.preview(entity)) for entity in found]
    return _render(request, "catalog.html", project, catalog, rows=rows, q=q.strip(), paging=paging)


@router.get("/catalog/table")
def show_table(
    request: Request,
    project: CurrentProject,
    catalog: CurrentCatalog,
    name: str,
    q: Search = "",
    page: PageNumber = 1,
) -> Response:
    table, wanted = catalog.table(name), q.strip().casefold()
    columns = [c for c in table.columns if wanted in f"{c.name} {c.description or ''}".casefold()]
    paging = Paging(page, len(columns), 100)
    return _render(
        request,
        "table.html",
        project,
        catalog,
        table=table,
        columns=paging.of(columns),
        paging=paging,
        q=q,
        diagram=_neighbourhood(catalog, table),
        counts=catalog.count_joins(table.ref),
        joins=catalog.some_joins("accepted", table.ref, 0, NEIGHBOURS_DRAWN),
    )


def _neighbourhood(catalog: Catalog, table: TableDetails) -> Diagram:
    outward_first = sorted(table.joins, key=lambda join: join.child != table.ref)
    edges = [catalog_edge(join, catalog.driver) for join in outward_first[:NEIGHBOURS_DRAWN]]
    return lay_out([table.display, *(n for e in edges for n in (e.child, e.parent))], edges)


@router.get("/catalog/column")
def show_column(
    request: Request, project: CurrentProject, catalog: CurrentCatalog, name: str
) -> Response:
    table, column = catalog.column(name)
    display = table.ref.display(catalog.driver, column.name)
    return _render(
        request, "column.html", project, catalog, table=table, column=column, display=display
    )


@router.get("/joins")
def show_joins(
    request: Request,
    project: CurrentProject,
    catalog: CurrentCatalog,
    status: Status = "review",
    table: str = "",
    page: PageNumber = 1,
) -> Response:
    ref = catalog.table(table).ref if table else None
    counts = catalog.count_joins(ref)
    paging = Paging(page, counts[status], 25)
    joins = catalog.some_joins(status, ref, paging.start, paging.end)
    shown = {"status": status, "table": table, "counts": counts, "paging": paging}
    return _render(request, "joins.html", project, catalog, joins=joins, **shown)


@router.get("/drift")
def show_drift(
    request: Request,
    project: CurrentProject,
    catalog: CurrentCatalog,
    scan: str = "",
    page: PageNumber = 1,
) -> Response:
    scans = list_scans(project, catalog.connection)
    pairs = {after.sync_id: (before, after) for before, after in pairwise(scans)}
    if scan and scan not in pairs:
        raise UnknownName("scan", scan, list(pairs))
    pair = pairs.get(scan or scans[-1].sync_id)
    changes = changes_between(project.connection(catalog.connection), *pair) if pair else []
    paging = Paging(page, len(changes), 100)
    return _render(
        request,
        "drift.html",
        project,
        catalog,
        scans=scans[:0:-1],
        pair=pair,
        changes=paging.of(changes),
        breaking=sum(change.breaking for change in changes),
        paging=paging,
    )
