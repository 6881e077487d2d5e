import json
import os

import pytest

from benchmarks.joins_fit import packaged_as
from tests.support.projects import ENGINES, alter
from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.joins import discovery
from thoth_pipeline.joins.graph import broken_joins
from thoth_pipeline.joins.inference import measure, model
from thoth_pipeline.joins.rescan import memory
from thoth_pipeline.knowledge_store.files import imports_dir
from thoth_pipeline.knowledge_store.imports import Import, ImportedJoin, ImportedTable
from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.project.documents import write_json
from thoth_pipeline.scan_store.store import latest_scan
from thoth_pipeline.warehouse.base import Disconnected, WarehouseError

SAMPLED = {"profile": {"sample_rows": 500}}


def table(name, rows, columns):
    """A table of expressions over n, which counts from 1, in SQL that every engine reads."""
    return (
        f"CREATE TABLE {name} AS WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s "
        f"WHERE n < {rows}) SELECT {columns} FROM s;"
    )


CUSTOMERS = table("customers", 20_000, "n * 3 AS customer_id, 'secret-' || n AS name")
ORDERS = table("orders", 9_000, "n AS order_id, (n * 7919 % 20000 + 1) * 3 AS customer_id")
ORDERS_TO_CUSTOMERS = "orders.customer_id>customers.customer_id"


def accepted(joins):
    return {name for name, join in joins.items() if join.status == "accepted"}


def keys(project, name):
    return open_catalog(project, "db").table(name).keys


@pytest.fixture(params=["pulled", "pushed down"])
def route(request, monkeypatch):
    if request.param == "pushed down":
        monkeypatch.setattr("thoth_pipeline.warehouse.base.Warehouse.max_pulled_key", 0)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_sampled_child_is_tested_against_the_whole_parent(engine, route, make_project, scanned):
    lines = table(
        "order_lines", 18_000, "CAST((n + n % 2) / 2 AS INTEGER) AS order_id, n % 2 AS line_no"
    )
    returns = table("returns", 700, "n AS id, n * 11 AS order_id, n % 2 AS line_no")
    notes = table("notes", 900, "n AS id, CAST((n % 800 + 1) * 60 AS VARCHAR) AS customer_ref")
    project = make_project(CUSTOMERS + ORDERS + lines + returns + notes, engine, **SAMPLED)
    joins = scanned(project)
    assert accepted(joins) == {
        ORDERS_TO_CUSTOMERS,
        "notes.customer_ref>customers.customer_id",
        "order_lines.order_id>orders.order_id",
        "returns.order_id,line_no>order_lines.order_id,line_no",
    }
    assert {join.orphan_rate for join in joins.values()} == {0}
    assert keys(project, "customers") == (("customer_id",),)


@pytest.mark.parametrize("engine", ENGINES)
def test_one_repeat_outside_the_sample_spoils_a_key(engine, route, make_project, scanned):
    twin = "INSERT INTO customers VALUES (30003, 'twin');"
    project = make_project(CUSTOMERS + ORDERS + twin, engine, **SAMPLED)
    join = scanned(project)[ORDERS_TO_CUSTOMERS]
    assert (join.status, join.cardinality) == ("review", "many_to_many")
    assert keys(project, "customers") == ()


def test_the_gaps_of_a_sample_are_not_those_of_its_key(make_project, scanned):
    big = table("work_orders", 20_000, "n AS id")
    others = table("moves", 20_000, "n AS id, n % 70 + 1 AS line") + table("tags", 90, "n AS id")
    assert scanned(make_project(big + others, **SAMPLED)) == {}


def test_a_sampled_key_that_no_join_needs_is_not_claimed(make_project, scanned):
    project = make_project(CUSTOMERS, **SAMPLED)
    scanned(project)
    assert keys(project, "customers") == ()
    scanned(project, exact=True)
    assert keys(project, "customers") == (("customer_id",),)


def test_cardinality_and_orphans(make_project, scanned):
    joins = scanned(
        make_project(
            table("users", 98, "n AS id, NULLIF(n / 10, 0) AS reports_to")
            + table("profiles", 60, "n + 500 AS id, n + 30 AS user_id")
            + table("posts", 400, "n AS id, n % 100 + 1 AS created_by")
        )
    )
    assert {name: (j.status, j.cardinality, j.orphan_rate) for name, j in joins.items()} == {
        "posts.created_by>users.id": ("accepted", "many_to_one", 0.02),
        "profiles.user_id>users.id": ("accepted", "one_to_one", 0),
        "users.reports_to>users.id": ("accepted", "many_to_one", 0),
    }
    assert "8 of 400 filled rows have no parent." in joins["posts.created_by>users.id"].evidence


@pytest.mark.parametrize(
    ("rows", "cardinality", "found"), [(4, "many_to_one", ()), (30, "one_to_one", (("order_id",),))]
)
def test_a_few_rows_that_do_not_repeat_make_no_key(rows, cardinality, found, make_project, scanned):
    script = table("orders", rows, "n AS id") + table("payments", rows, "n AS order_id, 5 AS fee")
    project = make_project(script)
    assert scanned(project)["payments.order_id>orders.id"].cardinality == cardinality
    assert (keys(project, "orders"), keys(project, "payments")) == ((("id",),), found)


def test_a_join_that_loses_most_rows_is_left_to_review(make_project, scanned):
    script = table("modes", 4, "'mode' || n AS code")
    script += table("links", 300, "n AS id, 'mode' || MIN(n, 5) AS mode_code")
    join = scanned(make_project(script))["links.mode_code>modes.code"]
    assert (join.status, round(join.orphan_rate, 2)) == ("review", 0.99)


def test_evidence_says_what_counts_against_a_join(make_project, scanned):
    script = table("shops", 90, "n AS id") + table("sales", 300, "n AS id, n % 4 + 1 AS shop_id")
    assert scanned(make_project(script))["sales.shop_id>shops.id"].evidence == (
        "All 300 filled rows have a parent.",
        "The column is named after the parent table.",
        "It refers to the parent's main key.",
        "Against: its values keep to a small part of the key.",
    )


def test_a_join_crosses_schemas_but_prefers_its_own(make_project, scanned):
    script = "CREATE SCHEMA a; CREATE SCHEMA b;" + table("a.regions", 7, "n AS id")
    for schema in "ab":
        script += table(f"{schema}.shops", 30, "n AS id, n % 7 + 1 AS region_id")
        script += table(f"{schema}.sales", 300, "n AS id, n % 30 + 1 AS shop_id")
    project = make_project(script, "duckdb")
    scanned(project)
    joins = [join for join in open_catalog(project, "db").joins() if join.status == "accepted"]
    assert [(j.child.db, j.child.name, j.parent.db) for j in joins] == [
        ("a", "sales", "a"),
        ("a", "shops", "a"),
        ("b", "sales", "b"),
        ("b", "shops", "a"),
    ]


def test_tables_of_one_name_in_very_many_schemas(make_project, scanned):
    script = "".join(
        f"CREATE SCHEMA s{n};"
        + table(f"s{n}.shops", 30, "n AS id")
        + table(f"s{n}.sales", 90, "n AS id, n % 30 + 1 AS shop_id")
        for n in range(25)
    )
    project = make_project(script, "duckdb")
    scanned(project)
    joins = open_catalog(project, "db").joins()
    assert [(j.child.db == j.parent.db, j.status) for j in joins] == [(True, "accepted")] * 25


def test_declared_joins_are_measured(make_project, scanned):
    joins = scanned(
        make_project("""
        CREATE TABLE kinds (code TEXT COLLATE NOCASE PRIMARY KEY);
        CREATE TABLE shelves (id INTEGER PRIMARY KEY);
        CREATE TABLE nobody (id INTEGER PRIMARY KEY);
        CREATE TABLE items (kind TEXT REFERENCES kinds, shelf INT REFERENCES shelves,
                            owner INT REFERENCES nobody);
        INSERT INTO kinds VALUES ('tool'); INSERT INTO shelves VALUES (1);
        INSERT INTO items VALUES ('TOOL', 1, 4), ('tool', 2, NULL), (NULL, NULL, NULL);
        """)
    )
    assert {name: (join.origin, join.orphan_rate) for name, join in joins.items()} == {
        "items.kind>kinds.code": ("declared", 0),
        "items.owner>nobody.id": ("declared", 1),
        "items.shelf>shelves.id": ("declared", 0.5),
    }
    assert [join.parent.name for join in broken_joins(joins.values())] == ["nobody", "shelves"]


def test_imports_declare_joins_and_past_queries_suggest_them(make_project, scanned):
    project = make_project(
        table("alpha", 50, "n AS id")
        + table("beta", 99, "n AS id, n % 9 + 1 AS x, n % 55 + 1 AS y")
    )
    assert accepted(scanned(project)) == set()
    alpha, beta = TableRef(None, None, "alpha"), TableRef(None, None, "beta")
    joins = [
        ImportedJoin(
            child=alpha, child_columns=["id"], parent=beta, parent_columns=["x"], queries=6
        ),
        ImportedJoin(child=beta, child_columns=["y"], parent=alpha, parent_columns=["id"]),
    ]
    tables = [ImportedTable(table=beta, keys=[["x", "y"]])]
    imported = Import(
        format_version=1, origin="dbt", imported_from="manifest.json", joins=joins, tables=tables
    )
    write_json(imports_dir(project, "db") / "dbt.json", imported)
    found = scanned(project)
    assert {name: (join.origin, join.status) for name, join in found.items()} == {
        "beta.x>alpha.id": ("inferred", "accepted"),
        "beta.y>alpha.id": ("declared", "accepted"),
    }
    assert found["beta.y>alpha.id"].orphan_rate == pytest.approx(5 / 99)
    assert ("x", "y") in keys(project, "beta")


def test_results_repeat_and_hold_no_value(make_project, scanned):
    script = table("people", 3000, "'zq' || n || '@example.org' AS email") + table(
        "logins", 5000, "n AS id, 'zq' || (n % 3000 + 1) || '@example.org' AS who"
    )
    projects = [
        make_project(script, profile={"sample_rows": 900, "concurrency": n}) for n in (1, 4)
    ]
    assert [accepted(scanned(each)) for each in projects] == [{"logins.who>people.email"}] * 2
    assert len({latest_scan(each, "db").relationships for each in projects}) == 1
    stored = [path for path in projects[0].root.rglob("*") if path.is_file()]
    assert [path for path in stored if b"@example.org" in path.read_bytes()] == []


def test_a_rescan_reads_rows_only_after_a_change(make_project, scanned, monkeypatch):
    project = make_project(CUSTOMERS + ORDERS, **SAMPLED)
    os.utime(project.connection().url.database, (0, 0))  # a file just written proves nothing
    first = scanned(project)
    with monkeypatch.context() as patch:
        patch.setattr(discovery, "read_sample", None)
        assert scanned(project) == first
    (project.derived_dir / "joins" / "db" / "memory.bin").write_text("{")
    assert scanned(project) == first
    alter(project, "DELETE FROM customers WHERE customer_id % 20 = 0")
    assert scanned(project)[ORDERS_TO_CUSTOMERS].orphan_rate > 0


def test_a_rescan_keeps_no_join_of_another_model(make_project, scanned, monkeypatch):
    project = make_project(CUSTOMERS + ORDERS, **SAMPLED)
    os.utime(project.connection().url.database, (0, 0))
    older = json.loads(model.PATH.read_bytes())
    older["second"]["base"] = -100  # it finds nothing
    with packaged_as(older), monkeypatch.context() as patch:
        patch.setattr(memory, "MODEL", model.PATH)
        patch.setattr(memory, "_release_checksum", memory._release_checksum.__wrapped__)
        assert scanned(project) == {}
    assert accepted(scanned(project)) == {ORDERS_TO_CUSTOMERS}


def test_a_parent_that_cannot_be_read_leaves_its_joins_to_review(
    make_project, scanned, monkeypatch
):
    def failing(error):
        def read(*_):
            raise error("near 'secret-7'")

        return read

    project = make_project(CUSTOMERS + ORDERS, **SAMPLED)
    with monkeypatch.context() as patch:
        patch.setattr(measure, "read_batches", failing(WarehouseError))
        join = scanned(project)[ORDERS_TO_CUSTOMERS]
        assert (join.status, join.orphan_rate) == ("review", None)
        assert "secret" not in str(join)
        patch.setattr(measure, "read_batches", failing(Disconnected))
        with pytest.raises(Disconnected):
            scanned(project)
    assert accepted(scanned(project)) == {ORDERS_TO_CUSTOMERS}


def test_the_smallest_budget_finds_the_same_joins(make_project, scanned, monkeypatch):
    monkeypatch.setattr(discovery.Budget, "for_tables", lambda _: discovery.Budget(32, 16, 256))
    assert accepted(scanned(make_project(CUSTOMERS + ORDERS))) == {ORDERS_TO_CUSTOMERS}
