import pytest

from tests.support.marks import set_override
from tests.support.projects import SHOP, alter, write_project
from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.privacy.masking.error_messages import without_values
from thoth_pipeline.probe.cells import MASK
from thoth_pipeline.probe.run import guarded_batches, run_probe
from thoth_pipeline.project.errors import ThothError
from thoth_pipeline.warehouse.base import WarehouseError

SECRETS = ("shop.invalid", "quill", "tx-100")
EVERYWHERE = [
    "SELECT * FROM customers",
    "SELECT upper(email), name || '!' FROM customers",
    "SELECT max(email) FROM customers",
    "WITH c AS (SELECT email AS country FROM customers) SELECT country FROM c",
    "SELECT status FROM orders UNION SELECT name FROM customers",
    "SELECT (SELECT name FROM customers c WHERE c.customer_id = o.customer_id) FROM orders o",
    "SELECT * FROM reach",
    "SELECT * FROM reach_again",
    "SELECT note FROM orders",
]
BY_ENGINE = {
    "sqlite": [
        "SELECT json_extract('{}', email) FROM customers",
        "SELECT j.value FROM customers, json_each(json_array(name)) j",
        "SELECT 'c'.'email' FROM customers c",
    ],
    "duckdb": [
        "SELECT c FROM customers c",
        "SELECT #2 FROM customers",
        "SELECT lower(name).upper() FROM customers",
        "SELECT list(name)[1] FROM customers",
        "SELECT COLUMNS(*) FROM customers",
        "SELECT CAST(name AS INTEGER) FROM customers",
        "SELECT 1 FROM customers WHERE CAST(name AS INTEGER) = 1",
        "SELECT error(name) FROM customers",
        "SELECT stats(name) FROM customers",
        "SELECT * FROM pragma_storage_info('customers')",
        "SELECT * FROM query_table('customers')",
        "SELECT * FROM histogram_values(customers, name)",
        "SELECT json_serialize_plan('SELECT min(email) FROM customers', optimize := true)",
        "SUMMARIZE customers",
        "PIVOT customers ON name USING count(*) GROUP BY country",
        "DESCRIBE PIVOT customers ON name USING count(*) GROUP BY country",
        "SELECT nope FROM (PIVOT customers ON name USING count(*) GROUP BY country)",
        "SELECT count(COLUMNS(*)) FROM (PIVOT customers ON name USING count(*) GROUP BY country)",
        "SELECT column_name FROM (SUMMARIZE FROM (PIVOT customers ON name GROUP BY country))",
        "EXPLAIN SELECT max(email) FROM customers",
        "SELECT 1 FROM (SELECT email::INT FROM customers UNION ALL SELECT 1 LIMIT 100)",
        "SELECT error('\"x\" ' || name) FROM customers WHERE country <> 'x'",
        "UNPIVOT customers ON name, email INTO NAME k VALUE v",
    ],
    "postgres": [
        "SELECT to_jsonb(c) FROM customers c",
        "SELECT c.row_to_json FROM customers c",
        "SELECT name::int FROM customers",
        "SELECT 1 FROM reach WHERE handle::int = 1",
        "SELECT name::json FROM customers",
        "SELECT to_tsquery(name) FROM customers",
        "SELECT has_column_privilege('orders', name, 'select') FROM customers",
        "SELECT note::int FROM orders WHERE order_id = 101",
        "WITH t AS MATERIALIZED (SELECT name::int FROM customers) SELECT count(*) FROM t",
        "SELECT 1 FROM customers, generate_series(1, name::int)",
        "SELECT 1 FROM customers TABLESAMPLE SYSTEM ((SELECT min(name)::int FROM customers))",
        "SELECT tax_code::text::regclass FROM customers",
        "SELECT histogram_bounds::text, most_common_vals::text FROM pg_stats "
        "WHERE tablename = 'customers'",
        "SELECT table_to_xml('customers', true, true, '')",
        "SELECT * FROM ts_stat('SELECT to_tsvector(name) FROM customers')",
    ],
}


def seen(project, sql):
    try:
        result = run_probe(project, "db", sql)
    except ThothError as error:
        return str(error).lower()
    return str([result.headers, result.rows]).lower()


def first_row(project, sql):
    return run_probe(project, "db", sql).rows[0]


def test_no_personal_value_gets_out(shop):
    alter(shop, "ANALYZE")
    queries = EVERYWHERE + BY_ENGINE[shop.connection().dialect.name]
    assert [sql for sql in queries if any(secret in seen(shop, sql) for secret in SECRETS)] == []


def test_what_is_not_personal_stays_readable(shop):
    sql = "SELECT country, email, deleted_at FROM customers WHERE email = 'ada@shop.invalid'"
    result = run_probe(shop, "db", sql)
    assert result.rows == [["GB", MASK, None]]
    assert [(each.position, "personal" in each.reason) for each in result.masked] == [(1, True)]
    assert first_row(shop, "SELECT count(email), count(DISTINCT name) FROM customers") == [7, 8]
    assert first_row(shop, "SELECT * FROM reach WHERE id = 1") == [1, MASK, "GB"]
    assert first_row(shop, "SELECT * FROM reach_again WHERE b = 'JP'") == [MASK, "JP"]
    assert "10% off" in seen(shop, "SELECT note FROM orders")


def test_the_structure_of_the_warehouse_stays_readable(shop):
    sql = {
        "sqlite": "SELECT name FROM pragma_table_info('customers')",
        "duckdb": "DESCRIBE customers",
        "postgres": "SELECT column_name FROM information_schema.columns "
        "WHERE table_name = 'customers'",
    }[shop.connection().dialect.name]
    assert "tax_code" in seen(shop, sql)


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT nope FROM customers",
        "SELECT * FROM nope",
        "SELECT email FROM customers, orders WHERE customer_id = 1",
        "SELECT substr(email) FROM customers",
        "SELECT email FROM customers c, customers c",
    ],
)
def test_an_error_about_the_query_comes_word_for_word(shop, sql, tmp_path):
    url = shop.connection().settings.url.get_secret_value()
    unmasked = write_project(tmp_path, {"db": {"url": url, "probe": {"mask_personal": False}}})
    assert seen(shop, sql) == seen(unmasked, sql)
    with pytest.raises(WarehouseError):
        run_probe(shop, "db", sql)


@pytest.mark.parametrize("shop", ["duckdb", "postgres"], indirect=True)
def test_an_error_may_quote_the_querys_own_literal(shop):
    assert "yesterdy" in seen(shop, "SELECT email FROM customers WHERE created_at > 'yesterdy'")


def test_a_plan_can_be_read(shop):
    explain = "EXPLAIN QUERY PLAN" if shop.connection().dialect.name == "sqlite" else "EXPLAIN"
    assert "scan" in str(run_probe(shop, "db", f"{explain} SELECT * FROM orders").rows).lower()


@pytest.mark.parametrize("shop", ["duckdb"], indirect=True)
def test_summaries_and_pivots_hide_only_what_is_personal(shop):
    result = run_probe(shop, "db", "PIVOT payments ON method USING sum(amount) GROUP BY order_id")
    assert (result.headers, result.masked) == (["order_id", "card", "transfer", "voucher"], [])
    assert not run_probe(shop, "db", "SUMMARIZE payments").masked
    sql = "SELECT column_name, min, count FROM (SUMMARIZE SELECT email FROM customers)"
    assert first_row(shop, sql) == ["email", MASK, 8]


def test_an_error_quotes_a_value_only_if_it_is_not_personal(scanned):
    project = scanned(engine="duckdb")
    assert "'gb'" in seen(project, "SELECT country::INTEGER FROM customers WHERE customer_id = 1")
    with pytest.raises(WarehouseError, match=r"^Conversion Error: \[the rest is masked"):
        list(guarded_batches(project, "db", "SELECT name::INTEGER FROM customers"))


@pytest.mark.parametrize(
    "message",
    [
        "1292 (22007): Truncated incorrect INTEGER value: 'Ada Quill'",
        "100038 (22018): Numeric value 'Ada Quill' is not recognized",
        "400 Bad int64 value: Ada Quill",
        "Conversion failed when converting the varchar value 'Ada Quill' to data type int.",
        "Code: 6. DB::Exception: Cannot parse string 'Ada Quill' as Int32",
        '"Ada Quill" is not a valid binary digit',
    ],
)
def test_other_engines_errors_lose_their_values(message):
    assert "Ada" not in without_values(message, "SELECT 1")


def test_a_pivot_keeps_only_the_headers_that_are_not_values(scanned):
    project = scanned(engine="duckdb")
    sql = "PIVOT payments ON method IN ('card') USING sum(amount) GROUP BY order_id"
    assert run_probe(project, "db", sql).headers == ["order_id", "card"]
    sql = "PIVOT customers ON name IN ('Ada Quill') USING max(email) GROUP BY country"
    assert run_probe(project, "db", sql).headers == ["country", MASK]


def test_without_a_scan_only_what_reads_no_table_is_shown(make_project):
    project = make_project()
    result = run_probe(project, "db", "SELECT country FROM customers")
    assert result.rows[0] == [MASK] and "tht scan" in result.masked[0].reason
    assert first_row(project, "SELECT 1 + 1") == [2]


def test_a_table_that_changed_since_the_scan_fails_closed(scanned):
    project = scanned()
    alter(project, "ALTER TABLE customers DROP country; ALTER TABLE customers ADD alias TEXT")
    alter(
        project,
        "UPDATE customers SET alias = name; CREATE TABLE copy AS SELECT name FROM customers",
    )
    for sql in ("SELECT * FROM customers", "SELECT alias FROM customers", "SELECT * FROM copy"):
        assert "quill" not in seen(project, sql)


def test_a_persons_verdict_holds_from_the_next_probe(scanned):
    project = scanned()
    customers = open_catalog(project).table("customers").ref
    set_override(project, "db", customers, "email", False)
    set_override(project, "db", customers, "country", True)
    assert first_row(project, "SELECT email, country FROM customers") == ["ada@shop.invalid", MASK]


def test_masking_can_be_turned_off(make_project):
    project = make_project(SHOP, probe={"mask_personal": False})
    assert first_row(project, "SELECT name FROM customers") == ["Ada Quill"]
