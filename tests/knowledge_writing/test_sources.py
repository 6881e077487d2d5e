import json

import pytest
import yaml

from tests.support.projects import ENGINES, tht
from thoth_pipeline.knowledge_store.semantic_layer import read_source
from thoth_pipeline.knowledge_writing.source_trial import Trial
from thoth_pipeline.knowledge_writing.sources import add_to_source, validate_source
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.scanning.pipeline import scan_connection

PAID = {
    "sql": "SELECT order_id, customer_id, total FROM orders WHERE status = 'paid'; -- paid only",
    "grain": ["order_id"],
    "columns": [{"name": "total", "type": "number"}, {"name": "cents", "expr": "total * 100"}],
    "joins": [{"to": "customers", "on": "paid.customer_id = customers.customer_id"}],
    "measures": [{"name": "takings", "expr": "sum(cents)", "filter": "total > 0"}],
    "segments": [{"name": "large", "expr": "cents > 10000"}],
}
BY_HAND = """\
# Owned by finance
name: orders
descriptions:
  user: One row per order.
usage: {narrative: Used every day}
columns:
  - {name: total, type: number, visibility: public, descriptions: {user: Without shipping.}}
joins:
  - to: customers
    "on": orders.customer_id = customers.customer_id
    relationship: many_to_one
measures:
  - name: revenue # audited
    expr: sum(total)
"""


@pytest.fixture
def write(call):
    def run(name, source, **more):
        return call(
            "sl_write_source", connectionName="shop", sourceName=name, source=source, **more
        )

    return run


def joined(to, on, relationship="many_to_one", **more):
    return {"joins": [{"to": to, "on": on, "relationship": relationship, **more}]}


@pytest.mark.parametrize("engine", ENGINES)
def test_a_source_is_tried_on_each_engine(make_project, engine):
    project = make_project(engine=engine)
    scan_connection(project, project.connection())
    assert add_to_source(project, "db", "paid", PAID, caller="test").warnings == []
    assert validate_source(project, "db", "paid") == []
    mixed = {"sql": 'SELECT order_id AS Id, total AS "Net" FROM orders', "grain": ["id", "Net"]}
    assert add_to_source(project, "db", "mixed", mixed, caller="test").warnings == []
    with pytest.raises(Refused, match=r"\(customer_id\) is not unique"):
        add_to_source(project, "db", "orders", {"grain": "customer_id"}, caller="test")


@pytest.mark.parametrize(
    ("source", "says"),
    [
        ({"table": "ordrs"}, "Did you mean orders"),
        ({"table": "orders", "sql": "SELECT 1"}, "not both"),
        ({"sql": "SELECT totl FROM orders"}, "totl"),
        ({"sql": "DELETE FROM orders"}, "not_read_only|Only a query"),
        ({"sql": "SELECT round(total, 1, 2) AS r FROM orders"}, "wrong number of arguments"),
        ({"sql": "SELECT total FROM orders", "grain": ["order_id"]}, "grain: Unknown column"),
        ({"columns": [{"name": "total", "expr": "total * 2"}]}, "hide the stored column"),
        ({"columns": [{"name": "totl"}]}, "Did you mean orders.total"),
        ({"columns": [{"name": "a", "expr": "b"}, {"name": "b", "expr": "a"}]}, "by itself"),
        ({"measures": [{"name": "m", "expr": "sum(totl)"}]}, "measures.m: Unknown column"),
        ({"measures": [{"name": "m", "expr": "sum(total)", "filter": "stat = 1"}]}, "stat"),
        ({"measures": [{"name": "m", "expr": "sum(total)", "filtr": "1"}]}, "Did you mean filter"),
        ({"measures": [{"name": "m", "expr": "sum(total) FROM customers"}]}, "not one SQL"),
        ({"measures": [{"name": "m", "expr": "max(load_extension('x'))"}]}, "not_read_only"),
        ({"measures": [{"name": "m", "expr": "total * 2"}]}, "no aggregate"),
        ({"measures": [{"name": "m", "expr": "1"}]}, "no aggregate"),
        ({"measures": [{"name": "m", "expr": "sum(total) + shipping_fee"}]}, "no aggregate"),
        ({"measures": [{"name": "m", "expr": "sum(total) OVER ()"}]}, "no aggregate"),
        ({"measures": [{"name": "m", "expr": "sum(sum(total))"}]}, "reads many rows"),
        ({"segments": [{"name": "s", "expr": "total IN (SELECT x FROM ghost)"}]}, "ghost"),
        (joined("custmers", "orders.customer_id = custmers.customer_id"), "Did you mean customers"),
        (joined("customers", "orders.customer_id = customers.id"), "customers.id"),
        (joined("payments", "orders.order_id = payments.order_id"), "not many_to_one"),
        (joined("customers", "orders.order_id = customers.customer_id"), "none of 12 rows"),
        (joined("customers", "orders.order_id = 1"), "each side"),
    ],
)
def test_a_wrong_source_is_refused(project, source, says):
    with pytest.raises(Refused, match=says):
        add_to_source(project, "shop", "orders", source, caller="test")
    assert not project.semantic_layer_dir("shop").exists()


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("orders", joined("payments", "orders.order_id = payments.order_id", "one_to_many")),
        ("customers", joined("customers", "customers.referred_by = r.customer_id", alias="r")),
        ("orders", joined("order_items", "orders.order_id = order_items.order_id AND line_no = 1")),
        ("orders", {"measures": [{"name": "m", "expr": "count(DISTINCT customers.country)"}]}),
        ("orders", "measures:\n- {name: m, expr: sum(x), description: '[unverified - from a.md]'}"),
        ("orders", "joins:\n- to: customers\n  on: orders.customer_id = customers.customer_id"),
        ("order_items", json.dumps({"grain": ["order_id", "line_no"]})),
    ],
)
def test_a_right_source_is_written(project, write, name, source):
    assert write(name, source).get("error") is None
    assert read_source(project, "shop", name).table_name == name


def test_an_assistant_adds_to_a_persons_file_and_loses_nothing(project, put, write):
    path = put("semantic-layer/shop/orders.yaml", BY_HAND)
    addition = {
        "descriptions": {"user": "Claimed to be a person's."},
        "columns": [{"name": "total", "description": "A guess."}],
        "measures": [{"name": "fees", "expr": "sum(shipping_fee)", "origin": "user"}],
    }
    assert write("orders", addition).get("error") is None
    lines = iter(path.read_text().replace(", ai: A guess.", "").splitlines())
    assert all(line in lines for line in BY_HAND.splitlines())
    source = read_source(project, "shop", "orders")
    assert (source.description.text, source.descriptions.keys()) == (
        "One row per order.",
        {"user", "ai"},
    )
    assert [(m.name, m.origin) for m in source.measures] == [("revenue", "user"), ("fees", "ai")]


def test_writing_back_what_was_read_changes_nothing(call, put, write):
    path = put("semantic-layer/shop/orders.yaml", BY_HAND)
    read = call("sl_read_source", connectionName="shop", sourceName="orders")
    assert write("orders", read["source"])["revision"] == read["revision"]
    assert path.read_text() == BY_HAND


@pytest.mark.parametrize(
    "change",
    [
        {"source": {"measures": [{"name": "REVENUE", "expr": "sum(shipping_fee)"}]}},
        {"source": {"table": "payments"}},
        {"source": {}, "remove": ["revenue"]},
    ],
)
def test_an_assistant_cannot_change_a_persons_definition(call, put, write, change):
    path = put("semantic-layer/shop/orders.yaml", BY_HAND)
    revision = call("sl_read_source", connectionName="shop", sourceName="orders")["revision"]
    assert "never replaces" in write("orders", **change, revision=revision)["error"]
    assert path.read_text() == BY_HAND


def test_an_assistant_changes_its_own_work_until_a_person_edits_it(project, call, write):
    revision = write("paid", PAID)["revision"]
    change = {"measures": [{"name": "takings", "expr": "sum(total)"}]}
    assert "revision" in write("paid", change)["error"]
    assert write("paid", change, remove=["large"], revision=revision)["written"]
    assert "changed after" in write("paid", change, revision=revision)["error"]
    source = read_source(project, "shop", "paid")
    assert (source.segments, source.measures[0].filter) == ((), None)

    path = project.semantic_layer_dir("shop") / "paid.yaml"
    path.write_text(path.read_text().replace("sum(total)", "max(total)"))
    revision = call("sl_read_source", connectionName="shop", sourceName="paid")["revision"]
    for refused in (change, {"sql": "SELECT * FROM orders"}):
        assert "never replaces" in write("paid", refused, revision=revision)["error"]


def test_a_source_over_ktxs_scan_stays_readable_as_yaml_1_1(project, put, write):
    schema = "tables:\n  orders:\n    table: orders\n    columns: [{name: order_id, pk: true}]\n"
    scanned = put("semantic-layer/shop/_schema/public.yaml", schema)
    join = joined("customers", "orders.customer_id = customers.customer_id")
    assert write("orders", {"table": "orders", **join})["written"]
    stored = yaml.safe_load((project.semantic_layer_dir("shop") / "orders.yaml").read_text())
    assert stored.keys() == {"name", "joins"}
    assert stored["joins"][0]["on"] == join["joins"][0]["on"]
    assert scanned.read_text() == schema


def test_a_name_cannot_leave_its_folder_and_scope_holds(call, write):
    assert "Invalid source name" in write("../hr/x", {"table": "orders"})["error"]
    write("paid", PAID)
    assert [s["name"] for s in call("sl_discover", query="takings")["sources"]] == ["paid"]
    assert call("sl_discover", ["hr"], query="takings")["sources"] == []
    assert call("sl_validate", connectionName="shop", sourceName="paid")["valid"]


def test_a_person_writes_and_validates_at_the_terminal(project, put):
    shop = ("--connection", "shop")
    tht(project, "sl", "write", "--file", "-", *shop, stdin=BY_HAND)
    assert (project.semantic_layer_dir("shop") / "orders.yaml").read_text() == BY_HAND
    assert "revenue" in tht(project, "sl", "list", *shop).stdout
    put("semantic-layer/shop/payments.yaml", "name: payments\ngrain: [order_id]")
    assert "payments: error: grain" in tht(project, "sl", "validate", *shop, code=5).stdout


def test_an_edit_made_while_the_warehouse_is_asked_stays(project, put, monkeypatch):
    path, edited = put("semantic-layer/shop/orders.yaml", BY_HAND), f"{BY_HAND}# Ask Ada first\n"

    def edit_meanwhile(*_):
        path.write_text(edited)
        return []

    monkeypatch.setattr(Trial, "findings", edit_meanwhile)
    with pytest.raises(Refused, match="edited while"):
        add_to_source(project, "shop", "orders", {"grain": ["order_id"]}, caller="test")
    assert path.read_text() == edited


def test_an_item_may_be_named_twice_for_removal(project, write):
    revision = write("paid", PAID)["revision"]
    add_to_source(
        project, "shop", "paid", {}, remove=["large", "Large"], revision=revision, caller="ada"
    )
    assert read_source(project, "shop", "paid").segments == ()
