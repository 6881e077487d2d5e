import pytest

from tests.support.projects import ENGINES, SHOP
from tests.support.sessions import CTES, FINAL_SQL, decide, drive, shop_session
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.review.deciding import edits
from thoth_pipeline.review.queries.findings import check_session_sql

SHIPPED, BY_COUNTRY = (f"{name} AS ({sql})" for name, sql in CTES.items())
JOINED = "FROM orders o JOIN customers c ON c.customer_id = o.customer_id"


@pytest.fixture(scope="module")
def session(shop):
    session = shop_session(shop, "F4")
    decide(session, "table_excluded", "payments")
    decide(session, "join_modified", "orders.update_count = customers.customer_id")
    return drive(session, "F7")


@pytest.mark.parametrize(
    ("sql", "codes"),
    [
        (FINAL_SQL, []),
        (f"SELECT country, total {JOINED} WHERE status = 'paid' ORDER BY c.name", []),
        (f"SELECT country, total, email {JOINED}", ["uncurated_output"]),
        (
            f"WITH a AS (SELECT country, total, name AS x {JOINED}) SELECT * FROM a",
            ["uncurated_output"],
        ),
        (f"WITH a AS (SELECT country, total, name {JOINED}) SELECT country, total FROM a", []),
        ("SELECT country FROM by_country", ["missing_output"]),
        (
            f"SELECT country, total {JOINED} WHERE EXISTS (SELECT 1 FROM payments)",
            ["excluded_table"],
        ),
        ("SELECT country, total FROM orders JOIN customers c ON update_count = c.customer_id", []),
        (
            "SELECT country, total FROM orders JOIN customers c ON order_id = c.customer_id",
            ["unknown_join"],
        ),
        ("SELECT nothing FROM by_country", ["unknown_column"]),
        ("DROP TABLE orders", ["not_read_only"]),
    ],
)
def test_curation_binds_outputs_and_leaves_joins_and_filters_free(session, sql, codes):
    assert [finding.code for finding in check_session_sql(session, sql).findings] == codes


@pytest.mark.parametrize(
    ("sql", "codes"),
    [
        (f"WITH {SHIPPED}, {BY_COUNTRY} {FINAL_SQL}", []),
        (f"with {SHIPPED.lower()},\n\n{BY_COUNTRY.upper()} {FINAL_SQL}", []),
        (f";WITH {BY_COUNTRY} {FINAL_SQL}; -- the end", []),
        (f"-- mine\nWITH {BY_COUNTRY} {FINAL_SQL}", []),
        (f"WITH top AS ({FINAL_SQL} LIMIT 2) SELECT * FROM top", []),
        (f"WITH {SHIPPED[:-1]} OR 1 = 1), {BY_COUNTRY} {FINAL_SQL}", ["cte_changed"]),
        (
            f"WITH {SHIPPED.replace('''shipped')''', '''paid')''')}, {BY_COUNTRY} {FINAL_SQL}",
            ["cte_changed"],
        ),
        (
            f"SELECT * FROM (WITH by_country AS (SELECT country, total {JOINED}) "
            "SELECT * FROM by_country)",
            ["cte_changed"],
        ),
        (f"WITH customers AS (SELECT * FROM main.customers LIMIT 1) {FINAL_SQL}", ["cte_changed"]),
        (f"WITH {SHIPPED}, {BY_COUNTRY} SELECT country, total {JOINED}", ["cte_unused"]),
    ],
)
def test_the_final_sql_is_built_on_the_approved_ctes_unchanged(session, sql, codes):
    assert [finding.code for finding in edits.set_final_sql(session, sql)] == codes


def test_no_rationale_overrules_an_error(session):
    edits.set_final_sql(session, "SELECT order_id, total FROM shipped")
    with pytest.raises(Refused, match=r"uncurated_output: orders\.order_id"):
        decide(session, "sql_approved", "phase:7", rationale="Please.")


def test_a_repeated_cte_may_not_change_a_cast(shop):
    body = "SELECT CAST(COUNT(*) AS NUMERIC) / 5 AS n FROM orders"
    session = shop_session(shop, "F7", outputs=[], ctes={"a": body})
    sql = f"WITH a AS ({body.replace('NUMERIC', 'REAL')}) SELECT n FROM a"
    assert [finding.code for finding in edits.set_final_sql(session, sql)] == ["cte_changed"]


@pytest.mark.parametrize("engine", ENGINES)
def test_an_excluded_table_cannot_be_read_through_views(scanned, engine):
    views = """
        CREATE VIEW paid AS SELECT order_id FROM orders o
          WHERE EXISTS (SELECT 1 FROM payments p WHERE p.order_id = o.order_id);
        CREATE VIEW settled AS SELECT order_id FROM paid;
        CREATE VIEW placed AS WITH payments AS (SELECT order_id FROM orders) SELECT * FROM payments;
    """
    session = shop_session(scanned(SHOP + views, engine), "F4")
    decide(session, "table_excluded", "payments")
    (finding,) = check_session_sql(session, "SELECT COUNT(*) FROM settled").findings
    assert (finding.code, finding.message[-8:]) == ("excluded_table", "settled.")
    assert check_session_sql(session, "SELECT COUNT(*) FROM placed").findings == ()


@pytest.mark.parametrize(
    ("value", "rest", "used"),
    [
        ("status = paid", "orders", False),
        ("status = paid", "orders GROUP BY status", False),
        ("status = paid", "orders WHERE status = 'shipped'", False),
        ("status = paid", "orders WHERE status IS NOT NULL AND note = 'paid'", False),
        ("status = paid", "(SELECT status = 'paid' AS is_paid FROM orders)", False),
        ("status = paid", "orders WHERE status LIKE '%'", False),
        ("status = 'paid'", "orders WHERE status <> 'paid'", True),
        ("status = paid", "orders WHERE UPPER(status) IN ('PAID', 'SHIPPED')", True),
        ("status = paid", "orders WHERE status LIKE 'pa%'", True),
        ("status = paid", "(SELECT status AS s FROM orders) WHERE 'paid' = s", True),
        ("status = paid", "orders WHERE CASE status WHEN 'paid' THEN 1 END", True),
        ("order_id = 1", "orders WHERE order_id = 10 GROUP BY order_id LIMIT 1", False),
        ("total = -5", "orders WHERE total BETWEEN -5.0 AND 9", True),
    ],
)
def test_a_grounded_value_must_be_compared_with_its_column(shop, value, rest, used):
    session = shop_session(shop, "F4")
    decide(session, "value_grounded", f"orders.{value}")
    findings = check_session_sql(session, f"SELECT COUNT(*) FROM {rest}").findings
    assert ("unused_value" in [each.code for each in findings]) != used
