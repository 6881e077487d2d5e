"""The first page: asking a question, and every session by what it needs."""

import os
from collections import Counter
from contextlib import suppress
from threading import Lock

from fastapi import APIRouter, Request, Response

from thoth_pipeline.assistant.control import is_configured
from thoth_pipeline.catalog.catalog import Catalog, open_catalog
from thoth_pipeline.catalog.inputs import Inputs
from thoth_pipeline.project.errors import ThothError
from thoth_pipeline.project.folder import Project
from thoth_pipeline.review.gates import GATES
from thoth_pipeline.review.overview import Overview, Unreadable, overview
from thoth_pipeline.review.session import Session, fingerprints
from thoth_pipeline.review.state import digest
from thoth_pipeline.review.workflow import DONE, load_workflow
from thoth_pipeline.web.rendering import CurrentProject, PageNumber, Paging, Search, Seen, render

GROUPS = {
    "waiting": "Waiting for you",
    "stale": "Gone stale",
    "open": "In progress",
    "done": "Done",
}
ROWS_PER_GROUP = 8

router = APIRouter()


class Board:
    """Every session's overview, read again only when its files or the warehouse have changed."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._known: dict[str, tuple[object, Overview | Unreadable]] = {}

    def read(self, project: Project) -> tuple[str, list[Overview | Unreadable]]:
        """A version, and the overviews, newest first."""
        with self._lock:
            warehouses, folder = _warehouse_stamps(project), str(project.sessions_dir)
            stamps = {
                name: (fingerprint, _changed_at(f"{folder}/{name}/{GATES}"), warehouses)
                for name, fingerprint in sorted(fingerprints(project).items(), reverse=True)
            }
            known = {
                name: entry
                for name, entry in self._known.items()
                if entry[0] == stamps.get(name) and isinstance(entry[1], Overview)
            }
            catalogs = _catalogs(project) if len(known) < len(stamps) else {}
            for name in stamps.keys() - known.keys():
                known[name] = stamps[name], _overview(Session(project, name), catalogs)
            self._known = known
        return digest(stamps, warehouses), [known[name][1] for name in stamps]


def _warehouse_stamps(project: Project) -> str:
    """Scans and verdicts can make a session stale. A description cannot."""
    stamps = []
    for connection in project.connections.values():
        with suppress(ThothError):
            stamps.append(Inputs.look(project, connection).stamps["joins"])
    return digest(stamps)


def _changed_at(path: str) -> int:
    try:
        return os.stat(path).st_ctime_ns  # noqa: PTH116 (a Path costs more than the call)
    except OSError:
        return 0


def _catalogs(project: Project) -> dict[str, Catalog]:
    catalogs = {}
    for name in project.connections:
        with suppress(ThothError):
            catalogs[name] = open_catalog(project, name)
    return catalogs


def _overview(session: Session, catalogs: dict[str, Catalog]) -> Overview | Unreadable:
    try:
        return overview(session, catalogs.get(session.connection))
    except ThothError as error:
        return Unreadable(id=session.id, error=str(error))


def _group(session: Overview) -> str:
    if session.stale:
        return "stale"
    return "waiting" if session.pending_gate else "done" if session.phase == DONE else "open"


@router.get("/")
def show_board(
    request: Request,
    project: CurrentProject,
    show: Search = "",
    q: Search = "",
    page: PageNumber = 1,
    seen: Seen = "",
) -> Response:
    """`show` is a group or a phase."""
    version, listed = request.app.state.board.read(project)
    if version == seen:
        return Response(status_code=204)
    sessions = [each for each in listed if isinstance(each, Overview)]
    wanted = q.strip().casefold()
    groups: dict[str, list[Overview]] = {name: [] for name in GROUPS}
    for each in sessions:
        matches = not wanted or wanted in f"{each.asked} {each.question} {each.id}".casefold()
        if matches and show in ("", each.phase, _group(each)):
            groups[_group(each)].append(each)
    longest = max(map(len, groups.values()))
    return render(
        request,
        "board.html",
        version=version,
        connections=list(project.connections),
        assisted=is_configured(project),
        workflow=load_workflow(project),
        by_phase=Counter(each.phase for each in sessions),
        total=len(sessions),
        groups=[(name, GROUPS[name], rows) for name, rows in groups.items() if rows],
        unreadable=[each for each in listed if isinstance(each, Unreadable)],
        paging=Paging(page, longest) if show or q else Paging(1, longest, ROWS_PER_GROUP),
        show=show,
        q=q,
    )
