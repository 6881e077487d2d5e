from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from tests.review import workers
from tests.support.sessions import CTES, decide, shop_session
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.review.deciding import edits
from thoth_pipeline.review.deciding.decisions import go_back
from thoth_pipeline.review.gating.confirmations import open_confirm
from thoth_pipeline.review.gating.gates import (
    AlreadyAnswered,
    StaleGate,
    pending_gate,
    read_gate,
    respond,
)
from thoth_pipeline.review.gating.proposals import open_decide, open_schema_linking, open_select
from thoth_pipeline.review.gating.widgets import Option, TableProposal
from thoth_pipeline.review.sessions.ledger import Choice
from thoth_pipeline.review.sessions.session import open_session

PROPOSED = [
    TableProposal(
        id="o", name="ORDERS", kind="promote", suggested_columns=("total", "orders.Note")
    ),
    TableProposal(id="p", name="payments", kind="exclude", rationale="Not asked about."),
    TableProposal(id="c", name="customers", kind="promote"),
]
TABLES = [
    {"id": "o", "enacted": True, "columns": ["total", "status"]},
    {"id": "p", "enacted": True},
    {"id": "c", "enacted": False, "columns": ["name"]},
]
RECORDED = [
    ("table_promoted", "orders"),
    ("column_promoted", "orders.total"),
    ("column_promoted", "orders.status"),
    ("column_excluded", "orders.note"),
    ("table_excluded", "payments"),
]


def linking_gate(session):
    gate = open_schema_linking(session, "Which tables?", PROPOSED, "assistant")
    return gate, {"id": gate.id, "kind": "schema-linking", "tables": TABLES}


def recorded(session, gate):
    return [(d.type, d.subject) for d in session.ledger().decisions if d.gate == gate.id]


def option(name, kind="concept_clarified"):
    return Option(id=name, label=name, decisions=(Choice(type=kind, subject="year", detail=name),))


def test_the_f4_request_holds_every_catalog_column(shop):
    gate, _ = linking_gate(shop_session(shop, "F4"))
    request = gate.request.model_dump(mode="json")
    orders = request.pop("tables")[0]
    assert request == {
        "type": "ui_request",
        "id": gate.id,
        "phase": "F4",
        "schema_version": 1,
        "widget": "schema-linking",
        "title": "Which tables?",
        "reserved": ["back", "exit", "other"],
    }
    assert set(orders) == {
        "id",
        "name",
        "kind",
        "recommended",
        "description",
        "rationale",
        "columns",
    }
    assert (orders["name"], len(orders["columns"])) == ("orders", 8)
    first = {
        "name": "order_id",
        "description": "",
        "type": "INTEGER",
        "pk": True,
        "suggested": False,
    }
    assert orders["columns"][0] == first
    assert [c["name"] for c in orders["columns"] if c["suggested"]] == ["total", "note"]


def test_a_gate_survives_a_restart_and_records_exactly_the_response(shop):
    session = shop_session(shop, "F4")
    gate, response = linking_gate(session)
    assert linking_gate(session)[0] == gate
    session = open_session(shop, session.id)
    assert pending_gate(session) == gate
    respond(session, response, "bo")
    assert recorded(session, gate) == RECORDED
    assert (session.state().phase, pending_gate(session)) == ("F4", None)
    assert read_gate(session, gate.id).answer.who == "bo"


def test_a_second_round_shows_what_was_promoted_and_drops_what_is_deselected(shop):
    session = shop_session(shop, "F4")
    respond(session, linking_gate(session)[1], "bo")
    shown = linking_gate(session)[0].request.tables[0].columns
    assert [each.name for each in shown if each.suggested] == ["status", "total", "note"]
    changes = {
        "tables": [
            {"id": "o", "enacted": True, "columns": ["total", "note"]},
            {"id": "p", "enacted": True, "kind": "promote"},
        ],
        "added": [{"name": "Products", "columns": ["SKU"]}],
    }
    respond(session, linking_gate(session)[1] | changes, "bo")
    curation = session.state().curation
    assert curation.tables == ["orders", "payments", "products"]
    assert curation.columns == ["orders.note", "orders.total", "products.sku"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            {"tables": [*TABLES[:2], {"id": "c", "enacted": True, "columns": ["nme"]}]},
            "customers.name",
        ),
        ({"tables": [*TABLES, {"id": "z", "enacted": True}]}, "no table id 'z'"),
        ({"tables": TABLES * 2}, "twice"),
        ({"kind": "other"}, "one of the kinds"),
        ({"id": "../session_manifest"}, "has no gate"),
    ],
)
def test_a_bad_response_records_nothing_and_leaves_the_gate_pending(shop, change, message):
    session = shop_session(shop, "F4")
    gate, response = linking_gate(session)
    with pytest.raises(Refused, match=message):
        respond(session, response | change, "bo")
    assert (recorded(session, gate), pending_gate(session)) == ([], gate)


def test_of_reviewers_answering_at_once_one_wins_and_the_others_are_told_who(shop):
    session = shop_session(shop, "F4")
    gate, response = linking_gate(session)
    with ThreadPoolExecutor(6) as pool:
        tries = [pool.submit(respond, session, response, f"reviewer{n}") for n in range(6)]
    (winner,) = [each.result().answer.who for each in tries if not each.exception()]
    for lost in filter(None, (each.exception() for each in tries)):
        assert isinstance(lost, AlreadyAnswered)
        assert str(lost).startswith(f"{winner} already answered")
    assert recorded(session, gate) == RECORDED


@pytest.mark.parametrize(
    "change",
    [
        lambda session: decide(session, "table_promoted", "products"),
        lambda session: edits.set_question(session, "Something else"),
        lambda session: go_back(session, "F4", "ada"),
        lambda session: open_confirm(session, "phase", "assistant"),
    ],
)
def test_a_response_to_a_stale_gate_is_refused(shop, change):
    session = shop_session(shop, "F4")
    gate, response = linking_gate(session)
    change(session)
    with pytest.raises(StaleGate):
        respond(session, response, "bo")
    assert read_gate(session, gate.id).status == "stale"


@pytest.mark.parametrize(
    ("control", "phase", "lines"),
    [
        ({"control": "exit"}, "F4", []),
        ({"control": "back"}, "F3", [("phase_reopened", "phase:3")]),
        ({"control": "freetext", "text": "Only 2024"}, "F4", [("note_added", "Which tables?")]),
    ],
)
def test_any_gate_takes_a_control_once(shop, control, phase, lines):
    session = shop_session(shop, "F4")
    gate, _ = linking_gate(session)
    respond(session, {"id": gate.id, **control}, "bo")
    assert (session.state().phase, recorded(session, gate)) == (phase, lines)
    assert read_gate(session, gate.id).answer.response.control == control["control"]
    with pytest.raises(AlreadyAnswered):
        respond(session, {"id": gate.id, **control}, "cy")


def test_an_option_records_itself_and_cannot_hide_an_approval(shop):
    session = shop_session(shop, "F1")
    for kind, message in [("phase_approved", "cannot carry"), ("table_promoted", "belongs to F4")]:
        with pytest.raises(Refused, match=message):
            open_select(session, "Year?", [option("2024", kind)], "assistant")
    gate = open_select(session, "Year?", [option("2023"), option("2024")], "assistant")
    assert session.ledger().decisions == []
    respond(session, {"id": gate.id, "kind": "select", "option": "2024"}, "bo")
    assert [(d.detail, d.who) for d in session.ledger().decisions] == [("2024", "bo")]
    assert session.state().phase == "F1"


@pytest.mark.parametrize(("phase", "after"), [("F1", "F1"), ("F2", "F3"), ("F6", "F7")])
def test_advance_closes_only_an_empty_memory_or_cte_phase(shop, phase, after):
    session = shop_session(shop, phase)
    gate = open_decide(session, "Anything?", [], "assistant", advance=True)
    respond(session, {"id": gate.id, "kind": "decide", "selected": []}, "bo")
    assert session.state().phase == after


def test_a_cte_gate_shows_its_test_and_what_changed_and_binds_what_it_showed(shop):
    session = shop_session(shop, "F7")
    edits.set_cte(session, "shipped", CTES["shipped"].replace("'shipped'", "'paid'"))
    request = open_confirm(session, "cte_result", "assistant").request
    assert (request.last_approved, request.result.row_count) == (CTES["shipped"], 2)
    (session.folder / "ctes/shipped.sql").write_text(CTES["shipped"])
    with pytest.raises(StaleGate):
        respond(session, {"id": request.id, "kind": "confirm", "approved": True}, "bo")


def test_the_sql_gate_takes_a_rationale_for_a_warning_and_closes_f7(shop):
    session = shop_session(shop, "F7")
    edits.set_final_sql(session, "SELECT country FROM by_country")
    request = open_confirm(session, "sql", "assistant").request
    response = {"id": request.id, "kind": "confirm", "approved": True}
    assert request.needs_rationale
    with pytest.raises(Refused, match=r"(?s)needs a rationale.*missing_output"):
        respond(session, response, "bo")
    respond(session, response | {"rationale": "Countries will do."}, "bo")
    state = session.state()
    assert (state.phase, state.sql_approval.rationale) == ("F8", "Countries will do.")
    assert state.sql_approval.warnings[0].startswith("missing_output")


def test_a_response_killed_at_any_write_is_whole_or_can_be_given_again(shop):
    outcomes = set()
    for step in count(1):
        session = shop_session(shop, "F4")
        gate, response = linking_gate(session)
        if workers.run(workers.killed_at, session, step, "respond", response, "bo") == 0:
            break
        outcomes.add(status := read_gate(session, gate.id).status)
        if status == "pending":
            assert recorded(session, gate) == []
            respond(session, response, "cy")
        assert recorded(session, gate) == RECORDED
        assert step < 30
    assert outcomes == {"pending", "answered"}
