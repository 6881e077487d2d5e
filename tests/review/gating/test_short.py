"""The short review: one gate, whose approval records all eight phases."""

import os
import subprocess

import pytest

from tests.support.projects import THT, tht
from tests.support.sessions import ANSWER, FINAL_SQL, QUESTION, decide, shop_session
from thoth_pipeline.measures.builder.parts import Change, Parts
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.review.answers.datamart import current_datamart
from thoth_pipeline.review.answers.exports import first_rows
from thoth_pipeline.review.answers.ledger_check import ledger_problems
from thoth_pipeline.review.deciding.decisions import go_back
from thoth_pipeline.review.deciding.edits import set_final_sql
from thoth_pipeline.review.gating import short
from thoth_pipeline.review.gating.confirmations import open_confirm, promote_outputs, repair_shown
from thoth_pipeline.review.gating.gates import StaleGate, respond
from thoth_pipeline.review.gating.guide import GUIDE, next_gate
from thoth_pipeline.review.gating.widgets import Proposed
from thoth_pipeline.review.overview import overview
from thoth_pipeline.review.phases import PHASES
from thoth_pipeline.review.projection import promoted_columns_for, promoted_tables_for
from thoth_pipeline.review.sessions.ledger import Ledger
from thoth_pipeline.review.sessions.staleness import stale_causes

BY_COUNTRY = Parts(
    measures=["sum(orders.total)"],
    dimensions=["customers.country"],
    filters=["orders.status = 'shipped'"],
)
WHY = "Customers who left still bought."


def propose(project, phase="F1", **proposed):
    session = shop_session(project, phase)
    given = Proposed(**proposed if "sql" in proposed else {"parts": BY_COUNTRY} | proposed)
    return session, short.open_short_review(session, GUIDE, given)


def sign(session, gate, why=WHY):
    response = {"id": gate.id, "kind": "confirm", "approved": True, "rationale": why}
    return respond(session, response, "ada")


def signed_rows(session):
    datamart = current_datamart(session)
    assert datamart.state == "signed"
    return [(name, float(total)) for name, total in first_rows(datamart, 100)]


def test_a_draft_runs_once_unless_its_rows_or_its_sql_are_in_doubt(shop):
    def runs(sql):
        session, gate = propose(shop, sql=sql)
        (log,) = (shop.root / "audit" / session.connection).glob("*.jsonl")
        return log.read_text().count(session.id), [each.code for each in gate.request.findings]

    by_status = "SELECT status, SUM(total) AS total FROM orders GROUP BY status"
    assert runs(by_status) == (1, ["missing_column"])  # the question asks for countries
    assert runs("SELECT SUM(total - total) AS total FROM orders") == (2, ["empty_result"])


def test_signing_records_every_phase_for_the_rows_that_were_shown(any_shop):
    session, gate = propose(any_shop)
    assert session.ledger().decisions == []
    assert not (session.folder / "sql_final.sql").exists()
    shown = {section.title: section.items for section in gate.request.sections}
    assert [each.rpartition("orders.")[2] for each in shown["Values"]] == ["status = shipped"]
    assert len(shown["Joins"]) == 1

    sign(session, gate)
    state, decisions = session.state(), session.ledger().decisions
    assert state.phase == "done"
    assert [d.phase for d in decisions if d.type.startswith("phase_")] == list(PHASES)
    assert decisions[-1].rows == gate.request.rows
    assert state.sql_approval.detail == gate.request.sentence
    assert {name.rpartition(".")[2] for name in promoted_tables_for(session)} == {
        "orders",
        "customers",
    }
    assert {name.rpartition(".")[2] for name in promoted_columns_for(session)} == {
        "country",
        "total",
    }
    assert signed_rows(session) == ANSWER
    assert ledger_problems(session, state) == ()


def test_a_signature_that_cannot_be_written_leaves_no_decision(shop, monkeypatch):
    def full(*_):
        raise OSError("No space left on device")

    session, gate = propose(shop)
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(Ledger, "append", full)
        sign(session, gate)
    assert (session.ledger().decisions, session.state().phase) == ([], "F1")
    sign(session, next_gate(session))
    assert signed_rows(session) == ANSWER


def test_an_answer_that_was_changed_or_run_again_cannot_be_signed_from_the_old_screen(shop):
    session, first = propose(shop)
    second = short.change_query(session, first.id, Change(part="limit", value="2"))
    third = short.revise(session, second.id, lambda same: same, again=True)
    for old in (first, second):
        with pytest.raises(StaleGate):
            sign(session, old)
    sign(session, third)
    assert signed_rows(session) == ANSWER[:2]
    assert short.latest_revision(session, first.id).id == third.id


def test_each_unused_word_must_be_dealt_with_and_the_answer_says_what_was_left_out(shop):
    session, gate = propose(shop, unused=("loyal", "abroad"))
    for word, covered in (("loyal", False), ("abroad", True)):
        with pytest.raises(Refused, match=word):
            sign(session, gate)
        gate = short.settle_word(session, gate.id, word, covered=covered)
    sign(session, gate)
    assert current_datamart(session).provenance.assumptions == ("The answer leaves out “loyal”.",)
    assert [d.subject for d in session.ledger().decisions[:2]] == ["loyal", "abroad"]


def test_a_word_is_asked_again_after_a_change_that_may_overturn_its_verdict(shop):
    session, gate = propose(shop, unused=("large",))
    gate = short.settle_word(session, gate.id, "large", covered=False)
    large = Change(part="filters", field="orders.total", how=">", value="50")
    gate = short.change_query(session, gate.id, large)
    assert (gate.request.proposed.unused, gate.request.proposed.left_out) == (("large",), ())
    gate = short.settle_word(session, gate.id, "large", covered=True)
    last = len(gate.request.proposed.parts.filters) - 1
    gate = short.change_query(session, gate.id, Change(part="filters", remove=last))
    with pytest.raises(Refused, match="large"):
        sign(session, gate)


@pytest.mark.parametrize("first", ["", "full F7\n", "full F8\n", "full\n", "u\n"])
def test_pressing_enter_throughout_never_signs_a_draft_with_unused_words(shop, first):
    session, _ = propose(shop, parts=Parts(measures=["count(orders.*)"]), unused=("loyal",))
    tht(shop, "review", session.id, "--who", "ada", stdin=first + "\n" * 14)
    assert not session.state().sql_approval


@pytest.mark.parametrize("phase", PHASES[:7])
def test_the_reviewer_steps_into_any_phase_and_comes_to_the_same_answer(shop, phase):
    session, gate = propose(shop)
    respond(session, {"id": gate.id, "control": "step", "phase": phase}, "ada")
    assert session.state().phase == phase
    assert next_gate(session).request.title != short.TITLE
    assert bool(promoted_tables_for(session)) == (phase >= "F4")
    sign(session, short.open_short_review(session, GUIDE))
    assert signed_rows(session) == ANSWER


def test_a_note_keeps_the_short_review_and_a_script_still_gets_the_full_path(shop):
    session, gate = propose(shop)
    respond(session, {"id": gate.id, "control": "freetext", "text": "Ask finance."}, "ada")
    assert next_gate(session).request.proposed.parts == BY_COUNTRY
    assert next_gate(shop_session(shop, "F1")).request.kind == "phase"


def test_it_finishes_a_session_whose_ctes_are_approved(shop):
    session, gate = propose(shop, "F7", sql=FINAL_SQL)
    sign(session, gate)
    assert signed_rows(session) == ANSWER
    assert len(session.state().cte_approvals) == 2


@pytest.mark.parametrize(
    ("sql", "said"),
    [
        ("SELECT totl FROM orders", "total"),
        ("SELECT 1 FROM ordrs", "orders"),
        ("DELETE FROM orders", "DELETE"),
        ("SELECT count(*) FROM products", "excluded products"),
    ],
)
def test_sql_that_cannot_be_signed_says_why(shop, sql, said):
    session = shop_session(shop, "F4")
    decide(session, "table_excluded", "products")
    gate = short.open_short_review(session, GUIDE, Proposed(sql=sql))
    with pytest.raises(Refused, match=f"(?i){said}"):
        sign(session, gate)
    assert session.state().phase == "F4"


def test_a_warning_takes_a_reason(shop):
    sql = "SELECT sum(o.total) FROM orders o JOIN order_items i ON i.order_id = o.order_id"
    session, gate = propose(shop, sql=sql)
    with pytest.raises(Refused, match="rationale"):
        sign(session, gate, "")
    assert session.ledger().decisions == []


def test_counts_of_tables_that_no_join_connects_can_be_signed(shop):
    session, gate = propose(shop, parts=Parts(measures=["count(products.*)", "count(orders.*)"]))
    sign(session, gate)
    assert session.state().phase == "done"


def test_a_defined_measure_is_signed_as_it_was_shown_and_then_watched(scanned):
    def define(expr):
        path = project.root / "semantic-layer" / "db" / "orders.yaml"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"name: orders\nmeasures:\n- name: revenue\n  expr: {expr}\n")

    project = scanned()
    define("sum(total)")
    session, gate = propose(project, parts=Parts(measures=["orders.revenue"]))
    define("sum(total) * 2")
    with pytest.raises(Refused, match="redefined"):
        sign(session, gate)
    sign(session, short.revise(session, gate.id, lambda same: same))
    define("sum(total)")
    assert "orders.revenue" in stale_causes(session, session.state())[0]


def test_a_signed_answer_is_changed_from_where_it_was(shop):
    session, gate = propose(shop, unused=("loyal",))
    sign(session, short.settle_word(session, gate.id, "loyal", covered=False))
    go_back(session, "F1", "ada")
    gate = short.open_short_review(session, GUIDE)
    sign(session, short.change_query(session, gate.id, Change(part="limit", value="1")))
    assert signed_rows(session) == ANSWER[:1]
    assert session.state().question.text == QUESTION


def test_a_forgotten_column_is_promoted_in_f7_and_the_ctes_stay_approved(shop):
    session = shop_session(shop, "F7", outputs=["orders.total"])
    set_final_sql(session, FINAL_SQL)
    assert open_confirm(session, "sql", GUIDE).request.blocked
    promote_outputs(session, "ada")
    assert (session.state().phase, len(session.state().cte_approvals)) == ("F7", 2)
    assert "customers.country" in (session.folder / "schema_linking.json").read_text()
    assert not open_confirm(session, "sql", GUIDE).request.blocked


@pytest.mark.parametrize(
    ("shown", "needs_promotion"),
    [
        ("count(o.order_id)", False),
        ("count(DISTINCT o.order_id)", False),
        ("count(o.order_id), max(o.order_id)", True),
        ("count(o.status)", True),
    ],
)
def test_counting_a_key_needs_no_promotion(shop, shown, needs_promotion):
    session = shop_session(shop, "F7", outputs=[], ctes={})
    findings = set_final_sql(session, f"SELECT {shown} FROM orders o")
    assert any(each.code == "uncurated_output" for each in findings) == needs_promotion


def test_a_brief_path_asks_nothing_in_empty_phases(shop):
    session, asked = shop_session(shop, "F1", question="Count the zebras in products"), []
    while session.state().phase != "F6":
        gate = next_gate(session, brief=True)
        asked.append(gate.request.phase)
        response = {
            "confirm": {"approved": True},
            "decide": {"selected": []},
            "schema-linking": {"tables": [], "added": [{"name": "products"}]},
        }[gate.request.widget]
        respond(session, {"id": gate.id, "kind": gate.request.widget} | response, "ada")
    assert set(asked) == {"F1", "F3", "F4"}


def test_the_terminal_builds_an_answer_from_nothing(shop):
    session, _ = propose(shop, parts=Parts())
    typed = ["m total total orders", "1", "g country", "1", "w shipped", "1", f"y {WHY}"]
    said = tht(shop, "review", session.id, "--who", "ada", stdin="\n".join(typed) + "\n").stdout
    assert "Status is shipped" in said
    assert signed_rows(session) == ANSWER


def test_a_right_draft_is_signed_with_one_key(shop):
    said = tht(shop, "review", "How many orders are there in each status?", stdin="\n").stdout
    assert "for each status of orders" in said and "Done: " in said


def test_a_filter_of_the_builder_is_not_offered_for_repair(shop):
    parts = Parts(measures=["sum(order_items.quantity)"], filters=["orders.status = 'shipped'"])
    _, gate = propose(shop, parts=parts)
    assert "outer_join_undone" not in [each.code for each in gate.request.findings]


def test_a_repair_is_taken_said_in_the_sentence_and_undone(shop):
    session, gate = propose(shop, parts=Parts(measures=["count(customers.*)"], all_rows=True))
    repair_shown(session, gate.request, gate.request.repairable[0])
    repaired = next_gate(session)
    assert "Then repaired" in repaired.request.sentence
    assert repaired.request.rows.sha256 != gate.request.rows.sha256
    assert short.write_sql(session, repaired.id, "").request.rows.sha256 == gate.request.rows.sha256


def test_a_closed_session_waits_for_nobody_until_it_is_taken_up_again(shop):
    session, _ = propose(shop)
    tht(shop, "session", "close", session.id)
    assert (overview(session).closed, overview(session).pending_gate) == (True, None)
    assert next_gate(session).request.proposed.parts == BY_COUNTRY
    assert not overview(session).closed


def test_the_terminal_leaves_a_gate_that_was_replaced(shop):
    session, gate = propose(shop)
    ours, theirs = os.openpty()
    command = [THT, "review", session.id, "-c", shop.config_path]
    with subprocess.Popen(command, stdin=theirs, stdout=subprocess.PIPE, text=True) as review:
        assert any("q: quit" in line for line in review.stdout)
        short.change_query(session, gate.id, Change(part="limit", value="2"))
        assert any("keeping the first 2" in line for line in review.stdout)
        os.write(ours, b"q\n")
        review.communicate()
    os.close(ours)
    os.close(theirs)
