"""The short review's builder: what it offers, and each change that a reviewer makes in it."""

from typing import Annotated

from fastapi import APIRouter, Body, Request, Response

from thoth_pipeline.measures.builder.changes import column_at
from thoth_pipeline.measures.builder.offers import offers
from thoth_pipeline.measures.builder.parts import COMPARISONS, Change, Part
from thoth_pipeline.project.documents import validate
from thoth_pipeline.review.deciding.decisions import go_back
from thoth_pipeline.review.gating.gates import StaleGate, read_gate
from thoth_pipeline.review.gating.guide import GUIDE
from thoth_pipeline.review.gating.short import (
    change_query,
    open_short_review,
    settle_word,
    write_sql,
)
from thoth_pipeline.web.rendering import CurrentSession, Outcome, Search, Text, Who, render

router = APIRouter(prefix="/sessions/{session_id}")


@router.get("/offers")
def show_offers(
    request: Request, session: CurrentSession, gate: Search, part: Part, q: Search = ""
) -> Response:
    proposed, catalog = read_gate(session, gate).proposed, session.catalog()
    if proposed is None:
        raise StaleGate("This gate has no builder.")
    found = offers(session.project, session.connection, proposed.parts, proposed.near, part, q)
    return render(
        request,
        "parts/offers.html",
        offers=[(o, None if o.is_whole else column_at(catalog, o.change.field)) for o in found],
        comparisons=COMPARISONS,
        here=f"/sessions/{session.id}",
        gate_id=gate,
        q=q,
    )


@router.post("/build")
def build(session: CurrentSession, fields: Annotated[dict[str, str], Body()]) -> Outcome:
    gate = fields.pop("gate", "")
    change_query(session, gate, validate(Change, fields, "The change"))
    return {}


@router.post("/word")
def deal_with_word(
    session: CurrentSession, gate: Text, word: Text, covered: Annotated[bool, Body(embed=True)]
) -> Outcome:
    settle_word(session, gate, word, covered=covered)
    return {}


@router.post("/unedit")
def back_to_builder(session: CurrentSession, gate: Text) -> Outcome:
    write_sql(session, gate, "")
    return {}


@router.post("/short")
def start_short_review(session: CurrentSession, who: Who) -> Outcome:
    """From the full path, or to change an answer whose SQL is approved."""
    if session.state().reached("F8"):
        go_back(session, "F1", who, "To change the answer.")
    open_short_review(session, GUIDE)
    return {}
