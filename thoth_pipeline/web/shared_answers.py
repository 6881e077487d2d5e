"""The list of signed answers, and each on a page of its own. It is all that a viewer can reach."""

from contextlib import suppress
from functools import cache, partial
from typing import Annotated, Literal

from fastapi import APIRouter, Body, Request, Response

from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.project.derived import Cache
from thoth_pipeline.project.errors import NotFound, ThothError
from thoth_pipeline.project.folder import Project
from thoth_pipeline.review.answers.datamart import held_refresh
from thoth_pipeline.review.answers.named import name_answer
from thoth_pipeline.review.answers.release import (
    deliverable,
    may_list,
    personal_columns,
    releases,
    signed_datamart,
)
from thoth_pipeline.review.answers.versions import Datamart
from thoth_pipeline.review.deciding.releasing import release_columns
from thoth_pipeline.review.overview import Overview, overviews
from thoth_pipeline.review.phases import DONE
from thoth_pipeline.review.sessions.session import Session, fingerprints, open_session
from thoth_pipeline.web.access import Denied
from thoth_pipeline.web.answer import sheet_of, ticket_to
from thoth_pipeline.web.guard import ANSWERS
from thoth_pipeline.web.rendering import (
    CurrentProject,
    CurrentSession,
    Outcome,
    PageNumber,
    Paging,
    Search,
    Text,
    Who,
    render,
)

NOT_FOR_VIEWERS = "This answer needs a reviewer before it can be shown."

router = APIRouter()
_listable = Cache[bool](size=None)


@router.get(ANSWERS)
def list_answers(
    request: Request, project: CurrentProject, q: Search = "", page: PageNumber = 1
) -> Response:
    names = {answer.session: name for name, answer in reversed(project.config.answers.items())}
    signed = [o for o in overviews(project)[::-1] if isinstance(o, Overview) and o.phase == DONE]
    if request.state.is_viewer:  # the list shows each question
        signed = _for_viewers(project, signed)
    found = [
        each
        for each in sorted(signed, key=lambda each: (each.id not in names, names.get(each.id, "")))
        if all(
            w in f"{names.get(each.id, '')} {each.question}".casefold()
            for w in q.casefold().split()
        )
    ]
    paging = Paging(page, len(found))
    return render(request, "answers.html", listed=paging.of(found), names=names, paging=paging, q=q)


@router.get(ANSWERS + "/{session_id}")
def show_answer(request: Request, project: CurrentProject, session_id: str) -> Response:
    """An answer is also found by its name, so that a link to it outlives its session."""
    named = project.config.answers.get(session_id)
    try:
        session = open_session(project, named.session if named else session_id)
    except NotFound:  # whose message suggests sessions that are not signed
        raise NotFound("There is no such answer.") from None
    datamart, state = _readable(request, session), session.state()
    return render(
        request,
        "shared_answer.html",
        **sheet_of(session, datamart),
        held_back=held_refresh(state) is not None,
        personal={} if request.state.is_viewer else personal_columns(session, datamart),
        released=releases(state),
        settings=next(
            (a for a in project.config.answers.values() if a.session == session.id), None
        ),
    )


@router.post(ANSWERS + "/{session_id}/download")
def offer_download(
    request: Request,
    session: CurrentSession,
    kind: Annotated[Literal["csv", "parquet", "duckdb", "html", "sql"], Body(embed=True)],
    version: Text = "",
) -> Outcome:
    current = _readable(request, session).provenance.id
    if version not in ("", current):
        raise NotFound("The answer has been refreshed since this page was opened. Reload it.")
    return ticket_to(request, session, kind, current)


@router.post("/sessions/{session_id}/name")
def give_name(session: CurrentSession, name: Text) -> Outcome:
    name_answer(session, name)
    return {"location": f"{ANSWERS}/{name.strip()}"}


@router.post("/sessions/{session_id}/release")
def release(
    session: CurrentSession,
    who: Who,
    column: Text,
    version: Text,
    rationale: Text = "",
    withhold: Annotated[bool, Body(embed=True)] = False,
) -> Outcome:
    if not withhold and version != signed_datamart(session, session.state()).provenance.id:
        raise NotFound("The answer has changed since this page was opened. Reload it.")
    emptied = release_columns(session, [column], who, rationale, withhold=withhold)
    return {
        "notice": " ".join([f"{column} is {'withheld' if withhold else 'released'}.", *emptied])
    }


def _for_viewers(project: Project, signed: list[Overview]) -> list[Overview]:
    files, catalog_of, listed = fingerprints(project), cache(partial(open_catalog, project)), []
    for each in signed:
        with suppress(ThothError):  # what cannot be checked is not shown
            session, catalog = Session(project, each.id), catalog_of(each.connection)
            inputs = files.get(each.id), catalog.version
            if _listable.get(session.folder, inputs, lambda _: may_list(session, catalog)):  # noqa: B023
                listed.append(each)
    return listed


def _readable(request: Request, session: Session) -> Datamart:
    if not request.state.is_viewer:
        return signed_datamart(session, session.state())
    try:
        return deliverable(session, session.state())
    except ThothError:  # the cause may quote the ledger
        raise Denied(NOT_FOR_VIEWERS) from None
