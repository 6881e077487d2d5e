"""The first page: asking a question, and every session by what it needs."""

from collections import Counter

from fastapi import APIRouter, Request, Response

from thoth_pipeline.assistant.control import is_configured
from thoth_pipeline.project.folder import Project
from thoth_pipeline.review.overview import Overview, Unreadable, overviews
from thoth_pipeline.review.phases import DONE
from thoth_pipeline.review.sessions.state import digest
from thoth_pipeline.review.sessions.workflow import load_workflow
from thoth_pipeline.scan_store.store import list_scans
from thoth_pipeline.text.words import fold
from thoth_pipeline.web.rendering import CurrentProject, PageNumber, Paging, Search, Seen, render

GROUPS = {
    "waiting": "Waiting for you",
    "stale": "Gone stale",
    "open": "In progress",
    "done": "Done",
    "closed": "Closed without an answer",
}
ROWS_PER_GROUP = 8

router = APIRouter()


def _group(session: Overview) -> str:
    if session.closed:
        return "closed"
    if session.stale:
        return "stale"
    waiting = session.pending_gate or session.held_back or session.ledger_problems
    return "waiting" if waiting else "done" if session.phase == DONE else "open"


def _stage(session: Overview) -> str:
    return "short" if session.is_short else session.phase


def _likeliest_first(project: Project, sessions: list[Overview]) -> list[str]:
    """The connection of the latest question, then those that have a scan."""
    latest = sessions[0].connection if sessions else ""
    return sorted(project.connections, key=lambda c: (c != latest, not list_scans(project, c)))


@router.get("/")
def show_board(
    request: Request,
    project: CurrentProject,
    show: Search = "",
    q: Search = "",
    page: PageNumber = 1,
    seen: Seen = "",
) -> Response:
    """`show` is a group, a phase or `short`."""
    listed = overviews(project)[::-1]
    version = digest(listed)
    if version == seen:
        return Response(status_code=204)
    sessions = [each for each in listed if isinstance(each, Overview)]
    wanted = fold(q).split()
    groups: dict[str, list[Overview]] = {name: [] for name in GROUPS}
    for each in sessions:
        text = fold(f"{each.asked} {each.question} {each.id}") if wanted else ""
        matches = all(word in text for word in wanted)
        if matches and show in ("", _stage(each), _group(each)):
            groups[_group(each)].append(each)
    longest = max(map(len, groups.values()))
    return render(
        request,
        "board.html",
        version=version,
        connections=_likeliest_first(project, sessions),
        assisted=is_configured(project),
        workflow=load_workflow(project),
        by_phase=Counter(map(_stage, sessions)),
        total=len(sessions),
        groups=[(name, GROUPS[name], rows) for name, rows in groups.items() if rows],
        unreadable=[each for each in listed if isinstance(each, Unreadable)],
        paging=Paging(page, longest) if show or q else Paging(1, longest, ROWS_PER_GROUP),
        show=show,
        q=q,
    )
