# ruff: noqa: E501
import duckdb
import pytest

from tests.sql.queries import lines
from tests.sql.schemas import Tables, cases, shop
from tests.support.projects import SHOP
from thoth_pipeline.model.details import ColumnDetails, TableDetails
from thoth_pipeline.sql.check import check_sql
from thoth_pipeline.sql.checks.joins import query_joins
from thoth_pipeline.sql.dialects import DIALECTS

# Each FROM clause gives `o.order_id` and `o.total`. The engine says whether it repeats an order.
FROM_CLAUSES = """
orders o
orders o JOIN payments p USING (order_id) WHERE p.payment_id IN (SELECT min(payment_id) FROM payments GROUP BY order_id)
orders o JOIN payments p USING (order_id) WHERE p.payment_id IN (SELECT min(payment_id) FROM payments GROUP BY order_id, method)
orders o JOIN payments p USING (order_id) WHERE NOT EXISTS (FROM payments q WHERE q.order_id = p.order_id AND q.payment_id > p.payment_id)
orders o JOIN payments p USING (order_id) WHERE NOT EXISTS (FROM payments q WHERE q.order_id = p.order_id AND q.amount > p.amount)
orders o JOIN payments p USING (order_id) LEFT JOIN payments q ON q.order_id = p.order_id AND q.payment_id > p.payment_id WHERE q.payment_id IS NULL
orders o JOIN payments p USING (order_id) LEFT JOIN payments q ON q.order_id = p.order_id AND q.payment_id > p.payment_id AND q.method = 'cash' WHERE q.payment_id IS NULL
orders o JOIN (SELECT *, rank() OVER (PARTITION BY order_id ORDER BY payment_id) n FROM payments) p ON p.order_id = o.order_id AND n = 1
orders o JOIN (SELECT * FROM payments QUALIFY rank() OVER (PARTITION BY order_id ORDER BY method) = 1) p USING (order_id)
orders o JOIN (SELECT *, row_number() OVER w n FROM payments WINDOW w AS (PARTITION BY order_id, method)) p ON p.order_id = o.order_id AND n = 1
orders o JOIN (VALUES (1, 'paid'), (2, 'paid')) v(n, status) USING (status)
orders o JOIN (SELECT 'paid' AS status, 1 UNION ALL SELECT 'shipped', 1) v USING (status)
orders o JOIN (SELECT 'paid' AS status, 1 UNION ALL SELECT 'paid', 2) v USING (status)
orders o, (VALUES (1.2)) v(rate)
orders o JOIN customers c USING (customer_id)
orders o JOIN customers c USING (customer_id) LEFT JOIN customers r ON r.customer_id = c.referred_by
orders o JOIN customers c USING (customer_id) JOIN customers r ON r.referred_by = c.customer_id
orders o JOIN orders other ON other.customer_id = o.customer_id
orders o JOIN orders next ON next.order_id = o.order_id + 1
orders o NATURAL JOIN payments
orders o CROSS JOIN products
orders o JOIN products pr ON pr.sku = 'KIT-001'
orders o JOIN payments p ON p.order_id = o.order_id OR p.payment_id = o.order_id
orders o JOIN payments p ON p.paid_at >= o.order_date
payments p RIGHT JOIN orders o ON p.order_id = o.order_id
orders o FULL JOIN payments p ON p.order_id = o.order_id
orders o LEFT JOIN payments p USING (order_id) WHERE p.amount IS NULL
orders o JOIN order_items i USING (order_id) WHERE i.line_no IN (1)
orders o JOIN order_items i USING (order_id) WHERE i.line_no IN (1, 2)
orders o JOIN order_items i USING (order_id) WHERE i.line_no = 1 OR i.quantity > 0
orders o JOIN order_items i ON (i.order_id, i.line_no) = (o.order_id, 2)
order_items i LEFT JOIN orders o ON o.order_id = i.order_id AND i.line_no = 1 AND i.line_no > 0 OR o.order_id = i.order_id
orders o JOIN (order_items i JOIN products pr USING (product_id)) ON i.order_id = o.order_id
orders o SEMI JOIN payments p USING (order_id)
orders o ASOF JOIN payments p ON p.order_id = o.order_id AND p.paid_at >= o.order_date
orders o JOIN payments p ON p.payment_id = (SELECT max(payment_id) FROM payments WHERE order_id = o.order_id)
orders o JOIN (SELECT order_id, method FROM payments GROUP BY order_id, method) p USING (order_id)
orders o JOIN (SELECT order_id, method FROM payments GROUP BY 1, 2) p ON p.order_id = o.order_id AND p.method = 'card'
orders o JOIN (SELECT order_id, method FROM payments WHERE method = 'card' GROUP BY 1, 2) p USING (order_id)
orders o JOIN (SELECT order_id AS id, sum(amount) FROM payments GROUP BY id) p ON p.id = o.order_id
orders o JOIN (SELECT order_id, sum(amount) FROM payments GROUP BY ALL) p USING (order_id)
orders o JOIN (SELECT DISTINCT order_id, method FROM payments) p USING (order_id)
orders o JOIN (SELECT DISTINCT ON (order_id) * FROM payments) p USING (order_id)
orders o JOIN (SELECT *, row_number() OVER (PARTITION BY order_id ORDER BY paid_at) n FROM payments) p ON p.order_id = o.order_id AND n = 1
orders o JOIN (SELECT *, row_number() OVER (PARTITION BY order_id ORDER BY paid_at) n FROM payments) p ON p.order_id = o.order_id AND n <= 2
orders o JOIN (SELECT * FROM (SELECT *, row_number() OVER (PARTITION BY order_id) n FROM payments) WHERE n = 1) p USING (order_id)
orders o JOIN (SELECT *, row_number() OVER (PARTITION BY order_id, method) n FROM payments) p ON p.order_id = o.order_id AND n = 1
orders o JOIN (SELECT * FROM payments QUALIFY row_number() OVER (PARTITION BY order_id) = 1) p USING (order_id)
orders o JOIN (SELECT *, row_number() OVER (PARTITION BY order_id) n FROM payments QUALIFY n = 1) p USING (order_id)
orders o JOIN (SELECT order_id, sum(amount) OVER (PARTITION BY order_id) FROM payments) p USING (order_id)
orders o JOIN (SELECT DISTINCT order_id, sum(amount) OVER (PARTITION BY order_id) FROM payments) p USING (order_id)
orders o JOIN (SELECT order_id FROM payments UNION SELECT order_id FROM order_items) u USING (order_id)
orders o JOIN (SELECT order_id FROM orders UNION ALL SELECT order_id FROM orders) u USING (order_id)
orders o JOIN (SELECT date_trunc('month', paid_at) m, sum(amount) FROM payments GROUP BY 1) p ON p.m = date_trunc('month', o.order_date)
orders o, (SELECT * FROM payments ORDER BY amount LIMIT 1) p
orders o, (SELECT * FROM payments LIMIT 2) p
orders o, (SELECT 1.2 AS rate) r
orders o, LATERAL (SELECT * FROM payments p WHERE p.order_id = o.order_id LIMIT 1) p
orders o, LATERAL (SELECT sum(amount) FROM payments p WHERE p.order_id = o.order_id) p
orders o, LATERAL (SELECT * FROM payments p WHERE p.order_id = o.order_id) p
orders o, unnest(string_split(o.note, ' ')) w(word)
orders o JOIN (VALUES ('paid', 1), ('shipped', 2)) v(status, n) USING (status)
orders o JOIN (VALUES ('paid', 1), ('paid', 2)) v(status, n) USING (status)
range(200) r LEFT JOIN orders o ON o.order_id = r.range
orders o JOIN range(200) r(n) ON r.n = o.order_id
(SELECT o.*, line_no FROM orders o JOIN order_items USING (order_id)) o WHERE line_no = 1
(SELECT order_id, total, method FROM orders JOIN payments USING (order_id) GROUP BY ALL) o
(SELECT order_id, max(total) AS total FROM orders JOIN payments USING (order_id) GROUP BY 1) o
(SELECT order_id, max(total) AS total FROM orders JOIN payments USING (order_id) GROUP BY order_id, method) o
(SELECT order_id, total * 2 AS total FROM orders JOIN payments USING (order_id)) o
(SELECT order_id, total FROM orders JOIN payments USING (order_id) UNION ALL SELECT 0, 0) o
(SELECT order_id, total FROM orders JOIN payments USING (order_id) QUALIFY row_number() OVER (PARTITION BY order_id) = 1) o
"""
LINES = "orders o JOIN order_items i USING (order_id) JOIN products pr USING (product_id)"
TIMES = "(SELECT DISTINCT paid_at FROM payments) t"
CHASM = "orders o JOIN order_items i USING (order_id) JOIN payments p USING (order_id)"


def found(sql, code, schema=None):
    return [each.message for each in check_sql(sql, schema or shop()).findings if each.code == code]


@pytest.fixture(scope="module")
def engine():
    with duckdb.connect() as db:
        yield db.execute(SHOP)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_shared_fan_out_cases(dialect):
    for case in cases("fanout"):
        codes = {each.code for each in check_sql(case["sql"], shop(dialect)).findings}
        assert codes == ({"fan_out"} if case["expect"] == "warn" else set()), case["sql"]


@pytest.mark.parametrize("clause", lines(FROM_CLAUSES))
def test_a_sum_is_flagged_exactly_when_the_engine_repeats_its_rows(clause, engine):
    counts = f"SELECT count(o.order_id) > count(DISTINCT o.order_id) FROM {clause}"
    ((repeats,),) = engine.execute(counts).fetchall()
    assert bool(found(f"SELECT sum(o.total) FROM {clause}", "fan_out", shop("duckdb"))) == repeats


@pytest.mark.parametrize(
    ("aggregate", "clause", "flagged"),
    [
        ("sum(o.shipping_fee + i.quantity * i.unit_price)", LINES, True),
        ("sum(CASE WHEN i.quantity > 1 THEN o.total ELSE 0 END)", LINES, True),
        ("sum(coalesce(o.total, 0)) FILTER (WHERE i.quantity > 1)", LINES, True),
        ("percentile_cont(0.5) WITHIN GROUP (ORDER BY o.total)", LINES, True),
        ("stddev(o.total)", LINES, True),
        ("sum(round(o.shipping_fee + i.quantity * i.unit_price, 2) * 1.2)", LINES, True),
        ("sum(coalesce(o.total - i.unit_price, 0))", LINES, True),
        ("sum(o.total * (i.quantity > 1))", LINES, True),
        ("sum(o.shipping_fee * i.unit_price / o.total)", LINES, False),
        ("avg(o.total), sum(DISTINCT o.total)", f"{LINES} GROUP BY o.order_id", False),
        ("count(o.status)", f"{LINES} GROUP BY o.order_id", False),
        ("count(o.status)", f"{LINES} GROUP BY o.status", True),
        ("count(o.status)", f"{CHASM} GROUP BY o.order_id", True),
        ("count(p.amount) > 0", CHASM, False),
        ("count(p.amount) > 1", CHASM, True),
        ("sum(t)", f"(SELECT max(total) t FROM {LINES} GROUP BY order_id, product_id) x", True),
        ("sum(total)", f"(SELECT DISTINCT total FROM {LINES}) x", True),
        ("count(customer_id)", f"(SELECT DISTINCT customer_id FROM {LINES}) x", False),
        ("1", f"(WITH unused AS (SELECT sum(total) FROM {LINES}) SELECT 1) x", False),
        ("sum(o.total)", f"orders o JOIN {TIMES} ON t.paid_at = o.order_date", False),
        ("sum(o.total)", f"orders o JOIN {TIMES} ON t.paid_at::date = o.order_date", True),
        ("sum(sum(o.total)) OVER ()", LINES, True),
        ("sum(pr.stock)", LINES, True),
        ("count(CASE WHEN o.status = 'paid' THEN o.order_id END)", LINES, True),
        ("sum(CASE WHEN o.status = 'paid' THEN i.quantity END)", LINES, False),
        ("sum(CASE WHEN pr.category = 'office' THEN 1 ELSE 0 END)", LINES, False),
        ("sum(i.quantity * (pr.list_price - i.unit_price))", LINES, False),
        ("avg(pr.list_price - i.unit_price)", LINES, False),
        ("count(*), bool_or(o.total > 1), string_agg(DISTINCT o.status, ',')", LINES, False),
        ("count(*)", CHASM, True),
        ("string_agg(p.method, ',')", CHASM, True),
        ("sum(p.amount) FILTER (WHERE i.line_no = 1)", CHASM, False),
        ("sum(CASE WHEN i.line_no = 1 THEN o.total ELSE 0 END)", LINES, False),
    ],
)
def test_which_aggregates_a_join_distorts(aggregate, clause, flagged):
    sql = f"SELECT {aggregate} FROM {clause}"
    assert bool(found(sql, "fan_out", shop("postgres"))) == flagged


def test_an_aggregate_too_deep_to_check_is_reported():
    casts = "(" * 40 + "total" + ("::int" * 100 + ")") * 40
    assert found(f"SELECT sum({casts}) FROM {LINES}", "untraced", shop("postgres"))


def test_fan_out_names_the_aggregate_and_the_join():
    (message,) = found("SELECT sum(total) FROM orders JOIN payments p USING (order_id)", "fan_out")
    assert "sum(total)" in message.lower()
    assert "payments p" in message


@pytest.mark.parametrize(
    ("clause", "unknown"),
    [
        ("orders o JOIN payments p ON p.payment_id = o.order_id", True),
        ("(SELECT order_id AS id FROM orders) o, customers c WHERE c.customer_id = o.id", True),
        ("orders WHERE order_id IN (SELECT payment_id FROM payments)", True),
        ("orders o JOIN payments p ON p.order_id = o.order_id AND p.amount = o.total", False),
        (f"{CHASM} WHERE p.amount = i.unit_price", False),
        ("order_items JOIN payments USING (order_id)", False),
        ("orders a JOIN orders b ON a.status = b.status", False),
        ("orders o JOIN payments p ON p.paid_at = o.order_date", False),
    ],
)
def test_unknown_join(clause, unknown):
    assert bool(found(f"SELECT 1 FROM {clause}", "unknown_join")) == unknown


def test_unknown_join_offers_the_known_one():
    sql = "SELECT 1 FROM orders o JOIN payments p ON p.payment_id = o.order_id"
    assert "Known: payments.order_id = orders.order_id" in found(sql, "unknown_join")[0]


def test_a_querys_joins_are_found_through_ctes():
    sql = "WITH t AS (SELECT order_id AS id FROM payments) SELECT 1 FROM t, orders WHERE id = order_id"
    ((pair,),) = query_joins(check_sql(sql, shop()).lineage)
    assert [(o.table.name, o.column.name) for o in pair] == [
        ("payments", "order_id"),
        ("orders", "order_id"),
    ]


@pytest.mark.parametrize(
    ("condition", "hint"),
    [
        ("s = 'Shipped'", "Did you mean 'shipped'?"),
        ("'canceled' <> s", "Did you mean 'cancelled'?"),
        ("s NOT IN ('paid', 'pendng')", "Did you mean 'pending'?"),
        ("CASE s WHEN 'PAID' THEN 1 END", "Did you mean 'paid'?"),
        ('s = "PAID"', "Did you mean 'paid'?"),
        ("n = 9", "Its values are"),
        ("s = 'paid' AND n = 1.0 AND n < 9 AND upper(s) = 'PAID' AND d = '2030-01-01'", None),
    ],
)
def test_unknown_literal(condition, hint):
    sql = f"SELECT 1 FROM (SELECT status s, update_count n, order_date d FROM orders) WHERE {condition}"
    assert [hint in each for each in found(sql, "unknown_literal")] == ([True] if hint else [])


@pytest.mark.parametrize("change", [{"values_complete": False}, {"personal": "name"}])
def test_nothing_is_said_of_values_that_are_personal_or_not_all_known(change):
    orders = shop().tables["orders"]
    columns = tuple(column.model_copy(update=change) for column in orders.columns)
    schema = Tables([orders.model_copy(update={"columns": columns})], "sqlite")
    assert not found("SELECT 1 FROM orders WHERE status = 'Paid'", "unknown_literal", schema)


def test_an_average_of_the_groups_key_or_of_a_trait_is_no_warning():
    schema = Tables(
        [*shop("duckdb").tables.values(), _table("buyers", "customer_id", "age")], "duckdb"
    )
    joined = "FROM orders o JOIN buyers b USING (customer_id)"

    def severities(sql):
        return [f.severity for f in check_sql(sql, schema).findings if f.code == "fan_out"]

    assert severities(f"SELECT avg(age) {joined}") == ["warning"]
    assert severities(f"SELECT avg(age) {joined} GROUP BY age") == []
    assert severities(f"SELECT avg(age), avg(total) {joined}") == ["note"]


@pytest.mark.parametrize(("nulls", "flagged"), [(0, False), (5, True)])
def test_the_nulls_of_a_unique_column_make_one_group(nulls, flagged):
    labels = _table("labels", "serial", "order_id", null_count=nulls)
    schema = Tables([*shop("duckdb").tables.values(), labels], "duckdb")
    sql = "SELECT sum(total) FROM orders JOIN labels USING (order_id) GROUP BY serial"
    assert bool(found(sql, "fan_out", schema)) == flagged


def test_row_level_security_is_a_warning_for_a_total():
    schema = Tables([_table("t", "id", "n").model_copy(update={"hides_rows": True})], "postgres")
    findings = (check_sql(f"SELECT {each} FROM t", schema).findings for each in ("sum(n)", "n"))
    assert [(f.code, f.severity) for (f,) in findings] == [
        ("hidden_rows", "warning"),
        ("hidden_rows", "note"),
    ]


def _table(name, key, other, **figures):
    types = {"native_type": "int", "normalized_type": "integer", "dimension_type": "number"}
    columns = [ColumnDetails(name=each, **types, **figures) for each in (key, other)]
    return TableDetails(name=name, display=name, columns=columns, keys=[(key,)])
