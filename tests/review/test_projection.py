import json

import pytest

from tests.support.sessions import decide, shop_session
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.review.projection import (
    project_schema_linking,
    promoted_columns_for,
    promoted_tables_for,
    set_schema_linking,
)

NOTES = {
    "question": "Quanti ordini più grandi?",
    "joins": [{"from": "orders.customer_id", "to": "customers.customer_id", "source": "fk"}],
    "open_questions": ["Which year?"],
    "concept_formulas": [{"concept": "net", "formula": None}],
}


@pytest.fixture
def session(shop):
    session = shop_session(shop, "F4")
    for kind, subject in [
        ("table_promoted", "orders"),
        ("table_promoted", "payments"),
        ("column_promoted", "payments.amount"),
        ("column_excluded", "orders.total"),
        ("column_promoted", "ORDERS.TOTAL"),
        ("column_promoted", "orders.note"),
        ("column_excluded", "orders.note"),
        ("table_excluded", "payments"),
    ]:
        decide(session, kind, subject)
    return session


def stored(session):
    return json.loads((session.folder / "schema_linking.json").read_text())


def test_the_last_decision_wins_and_the_other_keys_are_kept(session):
    set_schema_linking(session, NOTES | {"candidates": [{"kind": "table", "name": "Products"}]})
    assert stored(session)["candidates"][-1] == {"kind": "table", "name": "products"}
    project_schema_linking(session)
    assert stored(session) == NOTES | {
        "candidates": [
            {"kind": "table", "name": "orders", "decision": "promoted"},
            {"kind": "column", "name": "orders.total", "decision": "promoted"},
        ],
        "excluded": [
            {"kind": "table", "name": "payments"},
            {"kind": "column", "name": "orders.note"},
        ],
    }
    assert promoted_tables_for(session) == {"orders"}
    assert promoted_columns_for(session) == {"orders.total"}


def test_the_same_ledger_gives_the_same_bytes_and_no_second_write(session):
    path = session.folder / "schema_linking.json"
    project_schema_linking(session)
    first, inode = path.read_bytes(), path.stat().st_ino
    project_schema_linking(session)
    assert path.stat().st_ino == inode
    path.unlink()
    project_schema_linking(session)
    assert path.read_bytes() == first


def candidate(name, decision):
    return {"candidates": [{"kind": "table", "name": name, "decision": decision}]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (candidate("products", "promoted"), "has not promoted table products"),
        (candidate("Payments", "Promoted "), "excluded table payments"),
        (candidate("orders", "pending"), "promoted table orders"),
        (candidate("ordrs", "pending"), "Did you mean orders"),
        ({"excluded": [{"kind": "column", "name": "orders.total"}]}, "cannot be marked excluded"),
        ({"joins": [{"from": "orders.nope", "to": "customers"}]}, "orders.nope"),
        ({"candidate": []}, "unknown key 'candidate'"),
    ],
)
def test_a_written_file_cannot_overrule_the_reviewer(session, content, message):
    with pytest.raises(Refused, match=message):
        set_schema_linking(session, NOTES | content)
    assert not (session.folder / "schema_linking.json").exists()


def test_a_broken_file_is_reported_and_not_overwritten(session):
    path = session.folder / "schema_linking.json"
    path.write_text('{"question": "typed by hand", ')
    with pytest.raises(Refused, match="invalid JSON"):
        project_schema_linking(session)
    assert "typed by hand" in path.read_text()


def test_a_table_whose_name_holds_a_dot_stays_a_table(scanned):
    project = scanned('CREATE TABLE "a.b" (c INT); CREATE TABLE a (b INT);')
    session = shop_session(project, "F4")
    decide(session, "table_promoted", '"a.b"')
    decide(session, "column_promoted", '"a.b".c')
    decide(session, "column_promoted", "a.b")
    decide(session, "table_excluded", "a")
    kept = [(each.kind, each.name) for each in project_schema_linking(session).candidates]
    assert kept == [("table", '"a.b"'), ("column", '"a.b".c')]
