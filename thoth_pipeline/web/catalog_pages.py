"""The catalog's pages: search, a table, a column, the joins and drift."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain
from threading import Thread
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response

from thoth_pipeline.catalog.catalog import Catalog, open_catalog
from thoth_pipeline.catalog.entities import Entity
from thoth_pipeline.knowledge_store.files import left_out
from thoth_pipeline.knowledge_writing.descriptions import author_of
from thoth_pipeline.model.details import TableDetails
from thoth_pipeline.model.habits import habits_of
from thoth_pipeline.model.joins import Status
from thoth_pipeline.project.errors import ThothError, UnknownName
from thoth_pipeline.project.folder import Project
from thoth_pipeline.review.answers.dependents import answers_on, answers_reached, signed_answers
from thoth_pipeline.scan_store.history import events
from thoth_pipeline.scan_store.outcome import last_outcome
from thoth_pipeline.scan_store.store import NoScan, Scan, list_scans
from thoth_pipeline.web.diagram import Diagram, catalog_edge, lay_out
from thoth_pipeline.web.lineage import flow_around
from thoth_pipeline.web.rendering import CurrentProject, PageNumber, Paging, Search, render
from thoth_pipeline.web.value_search import search_warehouse

HITS_SHOWN = 30
NEIGHBOURS_DRAWN = 10
PATIENCE_SECONDS = 2

router = APIRouter()


def _catalog(project: CurrentProject, connection: str = "") -> Catalog:
    """By default, the first connection that has a scan."""
    scanned = (name for name in project.connections if list_scans(project, name))
    return open_catalog(project, connection or next(chain(scanned, project.connections), None))


def no_scan_page(request: Request, error: NoScan) -> Response:
    project = Project.load(request.app.state.config_path)
    names = {"connection": error.connection, "connections": list(project.connections)}
    outcome = last_outcome(project, error.connection)
    return render(request, "no_scan.html", 404, outcome=outcome, **names)


CurrentCatalog = Annotated[Catalog, Depends(_catalog)]


@dataclass(frozen=True)
class View:
    """A request for a page about one connection."""

    request: Request
    project: CurrentProject
    catalog: CurrentCatalog

    def render(self, template: str, **context: Any) -> Response:
        names = {
            "connections": list(self.project.connections),
            "connection": self.catalog.connection,
            "left_out": left_out(self.catalog.unreadable),
        }
        return render(self.request, template, catalog=self.catalog, **names, **context)


CurrentView = Annotated[View, Depends()]


@router.get("/catalog")
def search(view: CurrentView, q: Search = "", page: PageNumber = 1, look: bool = False) -> Response:
    """With `look`, the warehouse is asked too."""
    catalog = view.catalog
    paging = Paging(page, 0 if q.strip() else catalog.entry_count, HITS_SHOWN)
    found: list[Entity] = (
        [*catalog.search(q, HITS_SHOWN)]
        if q.strip()
        else catalog.tables_by_joins(paging.start, paging.end)
    )
    rows = [(entity, catalog.preview(entity)) for entity in found]
    return view.render(
        "catalog.html",
        rows=rows,
        q=q.strip(),
        paging=paging,
        outcome=last_outcome(view.project, catalog.connection),
        looked=search_warehouse(view.project, catalog, q.strip()) if look and q.strip() else None,
    )


@router.get("/catalog/table")
def show_table(view: CurrentView, name: str, q: Search = "", page: PageNumber = 1) -> Response:
    catalog = view.catalog
    table, wanted = catalog.table(name), q.strip().casefold()
    columns = [c for c in table.columns if wanted in f"{c.name} {c.description or ''}".casefold()]
    paging = Paging(page, len(columns), 100)
    answers = signed_answers(view.project, catalog.connection)
    return view.render(
        "table.html",
        author=author_of(view.project, catalog, table),
        table=table,
        habits=habits_of(table),
        columns=paging.of(columns),
        paging=paging,
        q=q,
        flow=flow_around(catalog, table.ref, answers_on(answers, catalog, table.ref)),
        diagram=_neighbourhood(catalog, table),
        counts=catalog.count_joins(table.ref),
        joins=catalog.some_joins("accepted", table.ref, 0, NEIGHBOURS_DRAWN),
    )


def _neighbourhood(catalog: Catalog, table: TableDetails) -> Diagram:
    outward_first = sorted(table.joins, key=lambda join: join.child != table.ref)
    edges = [catalog_edge(join, catalog.dialect) for join in outward_first[:NEIGHBOURS_DRAWN]]
    return lay_out([table.display, *(n for e in edges for n in (e.child, e.parent))], edges)


@router.get("/catalog/column")
def show_column(view: CurrentView, name: str) -> Response:
    catalog = view.catalog
    table, column = catalog.column(name, fields=True)
    display = table.ref.display(catalog.dialect, column.name)
    author = author_of(view.project, catalog, table, column)
    return view.render("column.html", table=table, column=column, display=display, author=author)


@router.get("/joins")
def show_joins(
    view: CurrentView, status: Status = "review", table: str = "", page: PageNumber = 1
) -> Response:
    catalog = view.catalog
    ref = catalog.table(table).ref if table else None
    counts = catalog.count_joins(ref)
    paging = Paging(page, counts[status], 25)
    joins = catalog.some_joins(status, ref, paging.start, paging.end)
    shown = {"status": status, "table": table, "counts": counts, "paging": paging}
    return view.render("joins.html", joins=joins, **shown)


@router.get("/drift")
def show_drift(view: CurrentView, scan: str = "", page: PageNumber = 1) -> Response:
    catalog = view.catalog
    scans = list_scans(view.project, catalog.connection)
    read = partial(events, view.project, view.project.connection(catalog.connection))
    if not _ends_soon(read):
        return view.render("drift.html", is_catching_up=True, event=None)
    found = {each.after: each for each in read()}
    if scan and scan not in found and all(scan != each.sync_id for each in scans):
        raise UnknownName("scan", scan, list(found))
    event = found.get(scan or max(found, default=""))
    changes = event.changes if event else ()
    paging = Paging(page, len(changes), 100)
    before = Scan(scans[-1].folder.with_name(event.before)) if event else scans[-1]
    return view.render(
        "drift.html",
        is_catching_up=False,
        events=list(found.values())[::-1],
        event=event,
        scans=scans,
        changes=paging.of(changes),
        reached=answers_reached(view.project, before, paging.of(changes)),
        breaking=sum(change.breaking for change in changes),
        of_data=sum(change.is_of_data for change in changes),
        paging=paging,
    )


def _ends_soon(work: Callable[[], object]) -> bool:
    """If not, it goes on in the background. Its result is dropped, so it must keep that itself."""
    worker = Thread(target=_quietly, args=[work], daemon=True)
    worker.start()
    worker.join(PATIENCE_SECONDS)
    return not worker.is_alive()


def _quietly(work: Callable[[], object]) -> None:
    with suppress(ThothError):  # the request that repeats it shows the cause
        work()
