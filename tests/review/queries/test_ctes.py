import pytest

from tests.support.marks import set_override
from tests.support.sessions import CTES, approve_ctes, decide, drive, shop_session
from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.review.answers.datamart import write_datamart
from thoth_pipeline.review.answers.exports import first_rows
from thoth_pipeline.review.deciding import edits
from thoth_pipeline.review.gating.confirmations import open_confirm
from thoth_pipeline.review.gating.gates import pending_gate, read_gate, respond
from thoth_pipeline.review.queries.cte_results import cte_statuses, store_result
from thoth_pipeline.review.queries.cte_tests import run_cte_test


def first_result(project, sql, grain=()):
    session = shop_session(project, "F6")
    edits.set_plan(session, ["first"])
    edits.set_cte(session, "first", sql, grain)
    return session, run_cte_test(session)


@pytest.mark.parametrize(
    "source",
    [
        "customers c LEFT JOIN orders o ON o.customer_id = c.customer_id "
        "JOIN payments p ON p.order_id = o.order_id",
        "(SELECT * FROM customers) c LEFT JOIN orders o USING (customer_id) "
        "JOIN payments p USING (order_id)",
    ],
)
def test_a_test_measures_rows_nulls_grain_and_each_join(any_shop, source):
    sql = f"SELECT p.payment_id, o.note FROM {source} WHERE p.amount > 0 -- the end"
    _, result = first_result(any_shop, sql, ["Payment_ID"])
    assert (result.passed, result.row_count, result.grain_unique) == (True, 13, True)
    assert result.nulls == {"payment_id": 0, "note": 7}
    assert [(step.rows_before, step.rows_after) for step in result.joins] == [(8, 14), (14, 14)]
    assert len(result.preview) == 10


def test_joins_written_in_where_are_never_counted_as_every_pair(any_shop):
    sql = """SELECT sku FROM products, orders o, order_items i, customers c
        WHERE i.order_id = o.order_id AND i.product_id = products.product_id
          AND c.customer_id = o.customer_id AND status = 'paid'"""
    steps = first_result(any_shop, sql)[1].joins
    assert [(step.rows_before, step.rows_after) for step in steps] == [(6, 18), (18, 18)]


def test_a_recursive_cte_runs(any_shop):
    sql = "SELECT 1 AS n UNION ALL SELECT n + 1 FROM first WHERE n < 5; -- five"
    assert first_result(any_shop, sql)[1].row_count == 5


@pytest.mark.parametrize(
    ("sql", "grain", "message"),
    [
        ("SELECT customer_id FROM orders", ["customer_id"], "not unique: 4 values"),
        ("SELECT order_id FROM orders", ["orderid"], "Did you mean order_id"),
        ("SELECT nothing FROM orders", [], "nothing"),
    ],
)
def test_a_failed_test_is_kept_and_blocks_approval(shop, sql, grain, message):
    session, result = first_result(shop, sql, grain)
    assert not result.passed
    assert cte_statuses(session.state())[0].status == "failed"
    with pytest.raises(Refused, match=message):
        decide(session, "cte_approved", "first", rationale="I insist.")


def test_ctes_go_in_order_and_a_test_is_of_one_text(shop):
    session = shop_session(shop, "F6")
    edits.set_plan(session, list(CTES))
    for name, sql in CTES.items():
        edits.set_cte(session, name, sql)
    with pytest.raises(Refused, match="shipped comes before by_country"):
        decide(session, "cte_approved", "by_country")
    result = run_cte_test(session)
    edits.set_cte(session, "shipped", CTES["shipped"] + " AND total > 0")
    with pytest.raises(Refused, match="not been tested as it is now"):
        decide(session, "cte_approved", "shipped")
    with pytest.raises(Refused, match="changed while it was tested"):
        store_result(session, result)
    (session.folder / "cte_tests.json").write_text("{torn")
    assert run_cte_test(session).passed


@pytest.mark.parametrize(
    "sql", ["DELETE FROM orders", "EXPLAIN SELECT 1", "SELECT 1), other AS (SELECT 2", " ; "]
)
def test_only_one_query_can_be_a_cte(shop, sql):
    session = shop_session(shop, "F6")
    edits.set_plan(session, ["first"])
    with pytest.raises(Refused):
        edits.set_cte(session, "first", sql)
    assert not (session.folder / "ctes/first.sql").exists()
    (session.folder / "ctes/first.sql").write_text(sql)
    with pytest.raises(Refused):
        run_cte_test(session)


@pytest.mark.parametrize("names", [["../x"], ["a", "A"], ["1st"], [f"c{n}" for n in range(201)]])
def test_a_bad_plan_is_refused(shop, names):
    with pytest.raises(Refused, match="The plan"):
        edits.set_plan(shop_session(shop, "F1"), names)


def test_a_warning_is_answered_once_and_not_again_for_the_next_cte(shop):
    sql = "SELECT SUM(o.total) AS total FROM orders o JOIN payments p ON p.order_id = o.order_id"
    session, _ = first_result(shop, sql)
    with pytest.raises(Refused, match="fan_out"):
        decide(session, "cte_approved", "first")
    decide(session, "cte_approved", "first", rationale="Counted per payment on purpose.")
    edits.set_plan(session, ["first", "second"])
    assert edits.set_cte(session, "second", "SELECT total FROM first") == []


def test_only_the_datamart_holds_a_personal_value_even_with_masking_off(scanned):
    session = shop_session(scanned(engine="duckdb", probe={"mask_personal": False}), "F4")
    drive(session, "F6", tables=["customers"], outputs=["customers.email"])
    edits.set_plan(session, ["people"])
    edits.set_cte(session, "people", "SELECT CAST(email AS INTEGER) AS n FROM customers")
    assert open_confirm(session, "cte_result", "ada").request.blocked
    ctes = {"people": "SELECT lower(email) AS contact FROM customers WHERE deleted_at IS NULL"}
    approve_ctes(session, ctes)
    open_confirm(session, "cte_result", "ada", "people")
    drive(session, "F8", ctes=ctes, sql="SELECT contact FROM people", why="Only the addresses.")
    open_confirm(session, "phase", "ada")
    drive(session, "done")
    assert ["ada@shop.invalid"] in first_rows(write_datamart(session), 10)
    for path in session.project.root.rglob("*"):
        if path.is_file() and not path.name.startswith("answer."):
            assert b"@shop.invalid" not in path.read_bytes(), path


@pytest.mark.parametrize("output", ["country", "CAST('x' || country AS INTEGER) AS n"])
def test_a_column_marked_personal_later_leaves_no_value_behind(scanned, output):
    project = scanned(engine="duckdb")
    session, _ = first_result(project, f"SELECT {output} FROM customers WHERE country > 'J'")
    gate = open_confirm(session, "cte_result", "ada")
    assert "JP" in gate.model_dump_json()
    assert pending_gate(session) == gate
    respond(session, {"id": gate.id, "control": "exit"}, "ada")
    open_confirm(session, "cte_result", "ada")
    assert not [path for path in session.folder.rglob("*.*") if b"JP" in path.read_bytes()]
    set_override(project, session.connection, TableRef(None, "main", "customers"), "country", True)
    assert pending_gate(session) is None
    assert "JP" not in read_gate(session, gate.id).model_dump_json()
    assert list((project.derived_dir / "previews").rglob("*.json")) == []
    assert "masked" in open_confirm(session, "cte_result", "ada").model_dump_json()


def test_a_join_to_an_ordered_aggregate_is_counted_on_duckdb(scanned):
    median = "SELECT PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY total) AS m FROM orders"
    sql = f"SELECT order_id FROM orders JOIN ({median}) middle ON total > m"
    _, result = first_result(scanned(engine="duckdb"), sql)
    assert [(step.rows_before, step.rows_after) for step in result.joins] == [
        (12, result.row_count)
    ]
