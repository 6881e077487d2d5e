"""What a script that knows only the documented files would do."""

import json

import pytest

from tests.support.sessions import decide, drive, rescan, shop_session
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.review.deciding import edits
from thoth_pipeline.review.deciding.decisions import go_back
from thoth_pipeline.review.gating.gates import respond
from thoth_pipeline.review.gating.guide import next_gate
from thoth_pipeline.review.projection import project_schema_linking, set_schema_linking
from thoth_pipeline.review.queries.findings import check_session_sql
from thoth_pipeline.review.sessions.consistency import check_consistency
from thoth_pipeline.review.sessions.ledger import LEDGER, DamagedLedger


def append(session, *lines):
    with (session.folder / LEDGER).open("a") as ledger:
        for kind, subject in lines:
            line = {"type": kind, "subject": subject, "detail": None, "rationale": "", "by": "bo"}
            ledger.write(json.dumps(line) + "\n")


def closing(*numbers):
    return [("phase_approved", f"phase:{number}") for number in numbers]


def candidates(session):
    return [each.name for each in project_schema_linking(session).candidates]


def test_lines_written_by_hand_count_under_the_catalogs_spelling(shop):
    session = shop_session(shop, "F1")
    append(session, *closing(1, 2, 3), ("table_promoted", "ORDERS"))
    append(session, ("column_promoted", "Orders.Note"), ("table_excluded", "Payments"))
    assert (session.state().phase, candidates(session)) == ("F4", ["orders", "orders.note"])
    decide(session, "column_excluded", "orders.note")
    findings = check_session_sql(session, "SELECT note FROM orders JOIN payments USING (order_id)")
    assert {each.code for each in findings.findings} == {"excluded_table", "uncurated_output"}
    go_back(session, "F3", "ada")
    assert candidates(session) == []


def test_a_line_written_by_hand_approves_no_sql(shop):
    session = shop_session(shop, "F6")
    edits.set_plan(session, ["a"])
    append(session, ("cte_approved", "a"), *closing(6), ("sql_approved", "phase:7"), *closing(7, 8))
    assert session.state().phase == "F6"
    edits.set_plan(session, [])
    assert (session.state().phase, session.state().sql_approval) == ("F7", None)


def test_closing_f5_by_hand_only_puts_off_its_check(shop):
    session = shop_session(shop, "F4")
    append(session, ("table_promoted", "orders"), *closing(4, 5, 6))
    set_schema_linking(session, {"question": "q", "open_questions": ["Which year?"]})
    edits.set_final_sql(session, "SELECT COUNT(*) FROM orders")
    assert next_gate(session).request.blocked
    with pytest.raises(Refused, match=r"open_question.*Which year"):
        decide(session, "sql_approved", "phase:7", rationale="Anyway.")
    set_schema_linking(session, {"question": "q"})
    decide(session, "sql_approved", "phase:7")
    set_schema_linking(session, {"question": "q", "open_questions": ["Which month?"]})
    assert session.state().sql_approval is None


def test_a_line_added_to_a_finished_session_reopens_its_phase(shop):
    session = shop_session(shop)
    append(session, ("column_excluded", "orders.total"))
    assert (session.state().phase, session.state().sql_approval) == ("F4", None)


@pytest.mark.parametrize(
    "line", ["{'type': 'note_added', 'subject': 'x'}", "null", '{"type": null}']
)
def test_a_mistyped_last_line_is_reported_and_not_erased_as_a_torn_one(shop, line):
    session = shop_session(shop, "F1")
    (session.folder / LEDGER).write_text(line)
    with pytest.raises(DamagedLedger, match="line 1"):
        decide(session, "note_added", "next")


def test_names_given_before_the_first_scan_are_checked_after_it(make_project):
    session = shop_session(make_project(engine="duckdb"), "F4")
    assert decide(session, "table_promoted", "Orders").warnings
    decide(session, "table_excluded", "paymnts")
    set_schema_linking(session, {"question": "q", "joins": [{"from": "orders", "to": "customers"}]})
    assert candidates(session) == ["Orders"]
    rescan(session.project)
    assert candidates(session) == ["main.orders"]
    (finding,) = check_consistency(session.catalog(), session.state())
    assert "Did you mean main.payments" in finding.message
    decide(session, "table_excluded", "paymnts")
    assert drive(session, "done").state().phase == "done"


@pytest.mark.parametrize(
    ("kind", "subject", "detail", "recorded"),
    [
        (
            "join_modified",
            "orders.order_id",
            "payments.order_id",
            "orders.order_id = payments.order_id",
        ),
        ("value_grounded", "No. 1", "orders.status = paid", "orders.status = paid: No. 1"),
    ],
)
def test_a_join_or_a_value_may_be_split_over_subject_and_detail(
    shop, kind, subject, detail, recorded
):
    assert decide(shop_session(shop, "F4"), kind, subject, detail).words.startswith(recorded)


def test_a_workflow_may_list_only_some_phases_and_only_their_types(scanned):
    project = scanned()
    (project.root / "workflow.yaml").write_text(
        "phases:\n- {id: F4, emits: [table_promoted, column_promoted]}\n"
        "- {id: F6, emits: [cte_approved]}\n"
    )
    session = shop_session(project, "F4")
    assert session.workflow.phase("F4").title == "F4 schema linking"
    with pytest.raises(Refused, match="F4 accepts"):
        decide(session, "table_excluded", "payments")
    gate = next_gate(drive(session, "F6"))
    respond(session, {"id": gate.id, "kind": "confirm", "approved": True}, "ada")
    assert session.state().phase == "F7"
