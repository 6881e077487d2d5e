# ruff: noqa: E501
import pytest

from tests.sql.queries import lines
from tests.sql.schemas import cases, shop
from tests.sql.test_guard import unprotected
from tests.support.projects import ENGINES
from thoth_pipeline.sql.check import check_sql
from thoth_pipeline.sql.guard import NotReadOnly, check_read_only

# dialect | query | outputs | uses. Tables go by their initial; model-labelled.
TRACED = """
sqlite | SELECT "lower(email)", name FROM (SELECT lower(email), name COLLATE NOCASE FROM customers) | c.email c.name |
sqlite | SELECT * FROM (SELECT count(*), max(email) FROM customers) | c.email |
sqlite | SELECT a FROM (SELECT total a, rank() OVER w FROM orders WINDOW w AS (ORDER BY note)) | o.total |
sqlite | SELECT sum(total) OVER (v ORDER BY note) FROM orders WINDOW w AS (PARTITION BY status), v AS (w) | o.total | o.note o.status
postgres | SELECT (SELECT email FROM (SELECT (SELECT email FROM customers LIMIT 1)) t) FROM (SELECT 1 AS email) z | c.email |
postgres | SELECT country FROM customers, unnest(ARRAY[email]) u | c.country | c.email
duckdb | SELECT * LIKE 'e%', c.* SIMILAR TO 't.*' FROM customers c | c.email c.tax_code |
duckdb | SELECT * NOT ILIKE '%E%' FROM customers | c.country |
duckdb | SELECT COLUMNS(lambda n: n GLOB 'em*') FROM customers WHERE COLUMNS('_at$') IS NULL | c.email | c.created_at c.deleted_at
duckdb | SELECT * FROM (SUMMARIZE SELECT email FROM customers) | c.email |
duckdb | PIVOT customers ON country USING max(email) GROUP BY name | c.name c.email c.country |
sqlite | SELECT lower(email) AS e FROM customers WHERE e > 'a' GROUP BY 1 | c.email |
sqlite | SELECT sum(total) OVER (PARTITION BY status ORDER BY order_date) FROM orders | o.total | o.status o.order_date
sqlite | SELECT lag(email) OVER w FROM customers WINDOW w AS (ORDER BY created_at) | c.email | c.created_at
sqlite | SELECT count(*) FROM (SELECT status AS s, total FROM orders GROUP BY s HAVING max(note) > 'a') | | o.status o.note
sqlite | SELECT a FROM (SELECT name a, email b FROM customers ORDER BY 2 LIMIT 3) | c.name | c.email
sqlite | SELECT j.value FROM customers, json_each(json_array(email)) j | c.email |
sqlite | SELECT * FROM json_each((SELECT json_group_array(email) FROM customers)) | c.email |
sqlite | WITH a AS (SELECT * FROM b), b AS (SELECT email FROM customers) SELECT * FROM a | c.email |
sqlite | WITH t(a, b, c, n) AS (SELECT name, country, email, 0 FROM customers UNION ALL SELECT b, c, a, n + 1 FROM t WHERE n < 3) SELECT a FROM t | c.name c.country c.email |
sqlite | SELECT name FROM customers WHERE country = "GB" AND rowid > 0 | c.name | c.country c.customer_id
sqlite | SELECT json_quote(json_quote(email) -> '$') FROM customers | c.email |
sqlite | SELECT (SELECT email FROM orders LIMIT 1) FROM customers | c.email |
sqlite | SELECT EXISTS (SELECT note FROM orders WHERE total > 1) | | o.total
sqlite | SELECT email FROM customers INTERSECT SELECT email FROM customers WHERE country > 'A' | c.email | c.country
sqlite | SELECT * FROM customers JOIN orders USING (customer_id) WHERE 0 UNION ALL SELECT * FROM customers JOIN orders USING (customer_id) | c.* o.order_id o.order_date o.status o.total o.shipping_fee o.update_count o.note | o.customer_id
postgres | SELECT * FROM orders o RIGHT JOIN (SELECT email, customer_id FROM customers) c USING (customer_id) | c.email c.customer_id o.order_id o.order_date o.status o.total o.shipping_fee o.update_count o.note | o.customer_id
postgres | SELECT customer_id FROM customers FULL JOIN orders USING (customer_id) | c.customer_id o.customer_id |
postgres | SELECT (SELECT email FROM (SELECT 'a' AS "EMAIL") x) FROM customers | c.email |
postgres | SELECT percentile_disc(0.5) WITHIN GROUP (ORDER BY email) FROM customers | c.email |
postgres | SELECT DISTINCT ON (country) name FROM customers ORDER BY country, created_at | c.name | c.country c.created_at
postgres | SELECT (c).*, 1 FROM customers c | c.* |
postgres | SELECT c::text, public.customers.name FROM customers c, public.customers | c.* |
postgres | SELECT lower FROM (SELECT lower(email) FROM customers) t | c.email |
postgres | SELECT b FROM customers c(a, z, b) | c.email |
postgres | SELECT j.email FROM (customers JOIN orders USING (customer_id)) j | c.email | c.customer_id o.customer_id
postgres | SELECT v.x FROM customers c, LATERAL (VALUES (c.email, c.name), (c.tax_code, '')) v(x, y) | c.email c.tax_code |
postgres | SELECT e.value FROM customers c, jsonb_each_text(to_jsonb(c)) e | c.* |
postgres | SELECT part, n FROM customers, unnest(ARRAY[email]) WITH ORDINALITY u(part, n) | c.email |
postgres | SELECT part FROM customers, regexp_split_to_table(email, ',') part | c.email |
postgres | SELECT ARRAY(SELECT email FROM customers ORDER BY name) | c.email | c.name
postgres | SELECT to_json(j -> 'a') FROM (SELECT json_build_object('a', email) j FROM customers) t | c.email |
postgres | SELECT count(*) FROM orders GROUP BY ROLLUP (status, note) | | o.status o.note
postgres | SELECT xmlforest(email AS a), xmlelement(name b, tax_code) FROM customers | c.email c.tax_code |
postgres | WITH RECURSIVE t AS (SELECT customer_id, name FROM customers UNION ALL SELECT c.customer_id, c.email::varchar(80) FROM customers c JOIN t ON c.referred_by = t.customer_id) SELECT name FROM t | c.name c.email | c.customer_id c.referred_by
postgres | WITH RECURSIVE t(e) AS (SELECT email FROM customers UNION ALL SELECT e FROM t WHERE false) SEARCH DEPTH FIRST BY e SET path SELECT path FROM t | c.email |
postgres | TABLE customers | c.* |
duckdb | SELECT email.lower(), c.tax_code.upper().trim() FROM customers c | c.email c.tax_code |
duckdb | SELECT y FROM (SELECT email AS x, upper(x) AS y FROM customers) | c.email |
duckdb | SELECT [x FOR x IN [email] IF x > name], list_transform([1], lambda n: tax_code) FROM customers | c.email c.name c.tax_code |
duckdb | SELECT s.a FROM (SELECT {'a': email} AS s FROM customers) | c.email |
duckdb | SELECT b FROM (SELECT unnest(c), 1 FROM customers c) t(a, z, b) | c.* |
duckdb | SELECT #3 FROM customers | c.email |
duckdb | SELECT max(COLUMNS(['email', 'name'])) FROM customers | c.email c.name |
duckdb | SELECT COLUMNS('e.ail') AS x, concat(*COLUMNS('^tax')) FROM customers | c.email c.tax_code |
duckdb | SELECT x FROM (SELECT * RENAME (email AS x) FROM customers) | c.email |
duckdb | SELECT v FROM customers UNPIVOT (v FOR k IN (email, tax_code)) | c.email c.tax_code |
duckdb | SELECT v FROM (UNPIVOT customers ON email, name INTO NAME k VALUE v) | c.email c.name |
duckdb | SELECT * FROM (SELECT name, country, email FROM customers) PIVOT (max(email) FOR country IN ('GB', 'DE')) | c.name c.email | c.country
duckdb | SELECT n FROM (SELECT status, sum(total) n, max(note) FROM orders GROUP BY ALL) | o.total | o.status
duckdb | SELECT name FROM customers ANTI JOIN orders USING (customer_id) ORDER BY ALL | c.name | c.customer_id o.customer_id
duckdb | FROM customers c, (SELECT c.email AS x) SELECT x | c.email |
mysql | SELECT GROUP_CONCAT(`Email` ORDER BY name), TIMESTAMPDIFF(DAY, created_at, NOW()) FROM customers | c.email c.created_at | c.name
sqlserver | SELECT TOP 1 e = x.v, DATEPART(yy, created_at) FROM customers CROSS APPLY (SELECT [EMAIL] AS v) x | c.email c.created_at |
sqlserver | SELECT (SELECT name, email FROM customers FOR JSON PATH) | c.email c.name |
sqlserver | SELECT p.GB FROM (SELECT country, email FROM customers) s PIVOT (MAX(email) FOR country IN ([GB], [DE])) p | c.email | c.country
snowflake | SELECT f.value:a FROM customers, LATERAL FLATTEN(input => SPLIT(email, '@')) f | c.email |
snowflake | SELECT OBJECT_CONSTRUCT(*) FROM customers | c.* |
snowflake | SELECT LISTAGG(email) WITHIN GROUP (ORDER BY name) FROM customers | c.email | c.name
bigquery | SELECT TO_JSON_STRING(c) FROM shop.customers c | c.* |
bigquery | SELECT p, DATE_TRUNC(created_at, MONTH) FROM `shop.customers`, UNNEST(SPLIT(email)) p WITH OFFSET n ORDER BY n | c.email c.created_at |
snowflake | SELECT IDENTIFIER('c."EMAIL"') FROM IDENTIFIER('public.customers') c | c.email |
duckdb | SELECT lower(email).upper(), name[1:9].trim(), CASE WHEN true THEN tax_code END.lower() FROM customers | c.email c.name c.tax_code |
duckdb | SELECT list(email)[1] FROM customers | c.email |
duckdb | SELECT text[1], list[1], t.array[1] FROM (SELECT [email] AS text, [name] AS list, [country] AS "array" FROM customers) t | c.email c.name c.country |
duckdb | SELECT current_user, a_1 FROM (SELECT email AS "current_user", 1 AS a, name AS a FROM customers) | c.email c.name |
duckdb | SELECT COLUMNS(lambda n: n.ends_with('_at') AND n NOT IN ('deleted_at')) FROM customers | c.created_at |
sqlite | SELECT date 'day', date(created_at) 'since', strftime("%Y", 0) FROM (SELECT email AS date, created_at FROM customers) | c.email c.created_at |
sqlite | SELECT a.total FROM orders a JOIN orders b ON c.country = b.note JOIN customers c | o.total | c.country o.note
postgres | SELECT j.* FROM customers JOIN orders USING (customer_id) AS j | c.customer_id | o.customer_id
postgres | SELECT xmlserialize(CONTENT xmlparse(CONTENT email) AS text) FROM customers | c.email |
postgres | SELECT string_agg FROM (SELECT date(created_at), string_agg(email, ',') FROM customers GROUP BY date) t | c.email | c.created_at
clickhouse | WITH lower(email) AS e SELECT e, part FROM customers ARRAY JOIN splitByChar(' ', name) AS part | c.email c.name |
clickhouse | SELECT quantileIf(0.5)(total, status = 'paid') FROM orders | o.total o.status |
"""
OWN = [tuple(map(str.strip, line.split("|"))) for line in lines(TRACED)]


def spelled(names):
    tables = {"c": "customers", "o": "orders"}
    return {
        f"{tables[name[0]]}.{column.name}"
        for name in names.split()
        for column in shop().tables[tables[name[0]]].columns
        if name[2:] in (column.name, "*")
    }


def lineage(sql, dialect="postgres"):
    return check_sql(sql, shop(dialect), ["lookup"]).lineage


@pytest.mark.parametrize("case", cases("lineage"), ids=lambda case: case["sql"])
def test_shared_cases(case):
    check = check_sql(case["sql"], shop(case["dialect"]))
    assert (list(check.outputs), list(check.uses)) == (case["outputs"], case["uses"])
    assert not check.findings


@pytest.mark.parametrize(("dialect", "sql", "outputs", "uses"), OWN)
def test_outputs_and_uses(dialect, sql, outputs, uses):
    check = check_sql(sql, shop(dialect))
    assert not check.lineage.findings
    assert set(map(str.lower, check.outputs)) == spelled(outputs)
    assert set(map(str.lower, check.uses)) == spelled(uses)


@pytest.mark.parametrize("engine", ENGINES)
def test_each_column_in_which_the_engine_shows_an_address_reveals_email(engine, make_database):
    shared = [(case["dialect"], case["sql"]) for case in cases("lineage")]
    shown = 0
    with unprotected(make_database(engine=engine)) as db:
        for sql in (sql for dialect, sql, *_ in OWN + shared if dialect == engine):
            cursor = db.execute(sql)
            columns = lineage(sql, engine).for_headers([each[0] for each in cursor.description])
            assert all(column.traced for column in columns), sql
            for column, *cells in zip(columns, *cursor.fetchall(), strict=True):
                if "@shop.invalid" in str(cells).lower():
                    shown += 1
                    assert "email" in {source.column for source in column.revealed}, sql
    assert shown > 10


@pytest.mark.parametrize(
    ("expression", "reveals"),
    [
        *[
            (each, False)
            for each in ("count(email)", "count(DISTINCT lower(email))", "email IS NULL")
        ],
        *[(each, False) for each in ("count(email) OVER ()", "rank() OVER (ORDER BY email)")],
        *[(each, True) for each in ("min(email)", "string_agg(email, ',')", "email::text")],
        *[(each, True) for each in ("CASE WHEN email > 'm' THEN 1 END", "ascii(email)")],
        ("sum(CASE WHEN email LIKE '%.it' THEN 1 ELSE 0 END)", False),
        ("avg((email = '' OR email IS NULL)::int)", False),
        ("sum(CASE WHEN email > 'm' THEN ascii(email) END)", True),
        ("count(email) || max(email)", True),
        ("nullif(email, 'a') IS NULL", True),
    ],
)
def test_counting_reveals_nothing(expression, reveals):
    (column,) = lineage(f"SELECT x FROM (SELECT {expression} AS x FROM customers) t").columns
    assert (bool(column.revealed), column.traced) == (reveals, True)


@pytest.mark.parametrize(
    ("dialect", "sql", "code"),
    [
        ("postgres", "SELECT c.to_jsonb FROM customers c", "unknown_column"),
        ("postgres", "SELECT x FROM (SELECT * FROM nowhere) t", "unknown_table"),
        ("postgres", "SELECT 'a' UNION SELECT x FROM nowhere", "unknown_table"),
        ("postgres", "SELECT most_common_vals FROM pg_stats", "untraced"),
        ("postgres", "SELECT lookup(1)", "untraced"),
        ("postgres", "SELECT a FROM lookup(1) t(a)", "untraced"),
        ("mysql", "SELECT lower(n) FROM customers", "unknown_column"),
        ("duckdb", "SELECT phone.lower() FROM customers", "unknown_column"),
        ("sqlite", "SELECT 'c'.email FROM customers c", "untraced"),
        ("duckdb", "SELECT COLUMNS(lambda c: len(c) = 5) FROM customers", "untraced"),
        ("clickhouse", "SELECT dictGet('people', 'email', 1)", "untraced"),
    ],
)
def test_what_cannot_be_followed_is_untraced_and_reported(dialect, sql, code):
    traced = lineage(sql, dialect)
    assert not traced.columns[-1].traced
    assert [each.code for each in traced.findings] == [code]


@pytest.mark.parametrize(
    ("expression", "severity", "is_text"),
    [
        ('CASE WHEN total > 9 THEN "big" END', "warning", True),
        ('sum("big")', "error", True),
        ("CASE WHEN total > 9 THEN `big` END", "error", False),
        ("status = [big]", "error", False),
    ],
)
def test_sqlite_reads_an_unknown_name_in_double_quotes_as_text(expression, severity, is_text):
    (finding,) = lineage(f"SELECT {expression} FROM orders", "sqlite").findings
    assert (finding.code, finding.severity) == ("unknown_column", severity)
    assert ("SQLite reads it as the text '" in finding.message) == is_text


def test_a_guessed_name_is_reported_by_the_guess_and_masked_by_every_reading():
    inner = "SELECT text FROM (SELECT (email || '')::text FROM customers) t"
    (column,) = lineage(f"SELECT ({inner}) FROM (SELECT sku AS text FROM products) z").columns
    assert {each.column for each in column.sources} == {"sku"}
    assert {each.column for each in column.revealed} == {"sku", "email"}


def test_a_pipe_can_change_drop_and_rename_columns():
    sql = """FROM customers |> SELECT name, email, country |> SET name = LOWER(email)
        |> DROP email |> RENAME country AS land |> WHERE land = 'GB'"""
    traced = lineage(sql, "bigquery")
    shown = {each.name: [source.column for source in each.sources] for each in traced.columns}
    assert (shown, traced.findings) == ({"name": ["email"], "land": ["country"]}, ())


def test_a_table_may_be_named_with_its_database():
    assert not lineage("SELECT total FROM shop.public.orders").findings


def test_a_star_over_a_table_that_changed_since_the_scan_is_untraced():
    traced = lineage("SELECT * FROM order_items")
    headers = [column.name for column in traced.columns]
    assert not any(each.traced for each in traced.for_headers([*headers, "phone"]))
    assert [c.traced for c in traced.for_headers([*headers[:4], "phone"])] == [True] * 4 + [False]


def test_a_star_that_leaves_columns_out_is_matched_by_name():
    columns = lineage("SELECT * FROM customers", "mysql").for_headers(["email", "country", "new"])
    assert [({s.column for s in each.revealed}, each.traced) for each in columns] == [
        ({"email"}, True),
        ({"country"}, True),
        (set(), False),
    ]
    renamed = lineage("SELECT * FROM customers c(a, b)").for_headers(["a", "country"])
    assert not any(each.traced for each in renamed)


def test_unknown_names_come_with_suggestions():
    findings = lineage("SELECT c.emial FROM customers c JOIN ordres o ON true").findings
    assert [each.message.split("?")[0].split(",")[0] for each in findings] == [
        "Unknown table ordres. Did you mean orders",
        "Unknown column c.emial. Did you mean c.email",
    ]


def test_only_the_tables_that_a_query_names_are_looked_up_and_once():
    schema = shop()
    check_sql("WITH t AS (SELECT 1 FROM orders) SELECT 1 FROM t, orders a, orders b", schema)
    assert schema.asked == ["orders"]


def test_stars_that_double_at_every_step_are_given_up_on(monkeypatch):
    monkeypatch.setattr("thoth_pipeline.sql.tracing.tracer.MAX_COLUMNS", 5_000)
    steps = "".join(f", t{n + 1} AS (SELECT * FROM t{n} a, t{n} b)" for n in range(40))
    (column,) = lineage(f"WITH t0 AS (SELECT * FROM orders){steps} SELECT 1 FROM t40").columns
    assert not column.traced


@pytest.mark.parametrize(
    ("sql", "revealed"),
    [
        ("SELECT X FROM (SELECT country AS x, email AS X FROM customers) t", "email"),
        ("SELECT t.x FROM (SELECT country AS x, email AS X FROM customers) t", "country"),
        ("WITH t(x, X) AS (SELECT country, email FROM customers) SELECT t.X FROM t", "email"),
        ("SELECT (SELECT email FROM (SELECT 1 AS EMAIL) i) FROM customers", "email"),
        ("SELECT (SELECT c.email FROM (SELECT 1 AS EMAIL) c) FROM customers c", "email"),
        ("SELECT (SELECT x FROM (SELECT email AS [x ] FROM customers) i) FROM (SELECT 1 AS x) o", "email"),
        ("SELECT (SELECT citta FROM (SELECT email AS città FROM customers) i) FROM (SELECT 1 AS citta) o", "email"),
        ("SELECT (SELECT e.email FROM customers é) FROM (SELECT 1 AS email) e", "*"),
        ("SELECT a FROM (SELECT * FROM (SELECT 1 AS x, email AS X, country FROM customers) t UNPIVOT (v FOR k IN (x)) u) z(a, b, c, d)", "*"),
        # The usual server ignores letter case, and its users' queries stay readable.
        ("SELECT COUNTRY FROM (SELECT Country, email FROM customers) t", "country"),
        ("SELECT (SELECT max(NAME) FROM (SELECT sku AS name FROM products) p) FROM customers", "sku"),
        ("SELECT p.Name FROM (SELECT sku AS Name FROM products) p, customers c", "sku"),
    ],
)  # fmt: skip
def test_a_name_reveals_whatever_some_collation_takes_it_for(sql, revealed):
    (column,) = lineage(sql, "sqlserver").columns
    found = {each.column for each in column.revealed}
    assert {"email", "name"} <= found if revealed == "*" else found == {revealed}


@pytest.mark.parametrize(
    "sql",
    [
        "WITH [orders ] AS (SELECT email AS status FROM customers) SELECT status FROM orders",
        "WITH orders AS (SELECT email AS status FROM customers), b AS (SELECT status FROM orders), Orders AS (SELECT 1 AS n) SELECT status FROM b",
    ],
)
def test_a_cte_that_some_collation_takes_for_a_table_is_refused(sql):
    with pytest.raises(NotReadOnly, match="depending on the server"):
        check_read_only(sql, shop("sqlserver").dialect)
