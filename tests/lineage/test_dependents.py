"""Marks on tables, and the signed answers that depend on them."""

import json

import pytest

from tests.support.in_process import call
from tests.support.projects import SHOP, alter
from tests.support.sessions import drive, rescan, shop_session
from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.lineage.standing import record_standing, standing_path
from thoth_pipeline.project.derived import Derived
from thoth_pipeline.review.answers.dependents import signed_answers
from thoth_pipeline.review.deciding.decisions import go_back
from thoth_pipeline.sql.check import check_sql
from thoth_pipeline.tools.context import Context
from thoth_pipeline.tools.registry import call_tool

VIEW = "CREATE VIEW sold AS SELECT order_id, total AS amount FROM orders WHERE status = 'shipped';"
ANSWER = {
    "tables": ["sold"],
    "outputs": ["sold.amount"],
    "ctes": {"all_sold": "-- grain: order_id\nSELECT order_id, amount FROM sold"},
    "sql": "SELECT sum(amount) AS revenue FROM all_sold",
}


@pytest.fixture
def project(make_project):
    project = make_project(SHOP + VIEW)
    rescan(project)
    return project


def test_a_signed_answer_depends_on_what_feeds_its_view(project):
    signed = shop_session(project, **ANSWER)
    shop_session(project, "F8", question="Not signed yet", **ANSWER)

    def answers(name):
        listed = json.loads(call(project, "lineage", name, "--json").stdout)["answers"]
        return [each["session"] for each in listed]

    assert answers("orders") == answers("orders.status") == [signed.id]
    assert answers("orders.customer_id") == []
    arguments = {"connectionName": "db", "targets": ["orders", "sold.amount"]}
    orders, amount = call_tool("entity_details", arguments, Context(project)).structured["resolved"]
    assert signed.id in orders["signedAnswers"][0]
    assert amount["columnSources"] == ["orders.total"]
    assert f"({signed.id}, signed by ada)" in call(project, "lineage", "orders").stdout


def test_the_kept_answers_follow_the_ledgers(project):
    first, second = shop_session(project), shop_session(project, "F8")

    def signed():
        return [each.session for each in signed_answers(project, "db")]

    assert signed() == [first.id]
    drive(second, "done")
    go_back(first, "F7", "ada", "Wrong year.")
    assert signed() == [second.id]
    Derived.SIGNED_ANSWERS.path(project).write_text("{")
    assert second.id in call(project, "lineage", "orders").stdout


def test_drift_names_the_answers_that_it_reaches(project):
    signed = shop_session(project, **ANSWER)
    alter(
        project,
        "ALTER TABLE orders RENAME total TO gross; ALTER TABLE products DROP COLUMN category",
    )
    rescan(project)
    changes = json.loads(call(project, "schema", "diff", "--json").stdout)["changes"]
    reached = {each["subject"]: each["answers"] for each in changes if each["breaking"]}
    assert reached == {"orders.total": [signed.id], "sold": [signed.id], "products.category": []}


def test_a_mark_says_who_and_when_and_moves_the_table_in_search(project):
    assert open_catalog(project).search("order_id")[0].table.name != "payments"
    call(project, "schema", "mark", "PAYMENTS", "certified", "--who", "ada")
    call(project, "schema", "mark", "orders", "deprecated", "--who", "bo", "--note", "Use sold.")
    rescan(project)
    hits = [hit.table.name for hit in open_catalog(project).search("order_id")]
    assert hits[0] == "payments"
    assert hits.index("orders") > hits.index("sold")
    arguments = {"connectionName": "db", "targets": ["orders"]}
    details = call_tool("entity_details", arguments, Context(project))
    assert details.structured["resolved"][0]["feeds"] == ["sold"]
    assert "Deprecated by bo on 20" in details.markdown
    (finding,) = check_sql("SELECT total FROM orders", open_catalog(project)).findings
    assert (finding.code, finding.message[-9:]) == ("deprecated_table", "Use sold.")


def test_taking_a_mark_back_keeps_the_others_and_the_comments(project):
    path = standing_path(project, "db")
    path.parent.mkdir(parents=True)
    path.write_text(
        "# Agreed in May.\ntables:\n- {table: Orders, status: Deprecated}\n"
        "- {table: not_scanned, status: certified}\n"
    )
    orders = open_catalog(project).table("orders")
    assert orders.standing.status == "deprecated"
    record_standing(project, "db", orders, None, "ada")
    assert open_catalog(project).table("orders").standing is None
    assert "Agreed in May" in path.read_text()
    assert "not_scanned" in path.read_text()
    assert "standing.yaml lists not_scanned" in call(project, "scan").stderr
