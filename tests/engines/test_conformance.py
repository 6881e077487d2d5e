"""What every engine must do, from one query to a signed answer."""

import math
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.measures.forms import EVERY_FORM, as_numbers
from tests.support.profiles import profile_table
from tests.support.sessions import ANSWER, CTES, TABLES, shop_session
from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.linking.proposing.lookup import look_up
from thoth_pipeline.measures.run import run_query
from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.probe.run import run_probe
from thoth_pipeline.profiling.sample import read_sample
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.review.answers.datamart import current_datamart
from thoth_pipeline.review.queries.cte_results import current_results
from thoth_pipeline.scan_store.drift import compare
from thoth_pipeline.scanning.checkup import check_connection
from thoth_pipeline.scanning.pipeline import scan_connection
from thoth_pipeline.scanning.plan import plan_scan
from thoth_pipeline.warehouse.base import Disconnected, OverLimit, WarehouseError
from thoth_pipeline.warehouse.registry import open_warehouse

ENDLESS = """SELECT count(*) FROM {readings} a, {readings} b, {readings} c
    WHERE a.id + b.id + c.id = 7"""
not_on, stand_in_fails = pytest.mark.not_on, pytest.mark.stand_in_fails
NO_VIEWS = stand_in_fails("snowflake", reason="fakesnow lists no views")


@pytest.fixture(params=["query", "batches"])
def fetch(request, warehouse, scratch):
    def rows(sql, timeout=60):
        sql = sql.format_map(scratch)
        if request.param == "query":
            with warehouse.query(sql, timeout=timeout) as result:
                return list(map(tuple, result))
        batches = warehouse.batches(sql, timeout=timeout)
        return [tuple(row.values()) for batch in batches for row in batch.to_pylist()]

    return rows


@pytest.fixture(scope="module")
def scan(project):
    return scan_connection(project, project.connection())


def scan_name(scan, scratch, name):
    return next(t.ref.display(scratch.dialect) for t in scan.tables if t.name.lower() == name)


def lower(*names):
    return tuple(name.lower() for name in names)


@pytest.fixture(scope="session")
def shop_on_sqlite(make_project):
    """Whose answers the property test of measures holds to a reference."""
    project = make_project()
    scan_connection(project, project.connection())
    return project


NO_DAYS = stand_in_fails("sqlserver", reason="DuckDB has no OPENJSON to list the days with")
_MARKS = dict.fromkeys(("other periods", "filled", "running after the last row"), NO_DAYS)
FORMS = [pytest.param(name, marks=_MARKS.get(name, ())) for name in EVERY_FORM]


@pytest.mark.parametrize("name", FORMS)
def test_measures_give_the_same_rows(project, scan, shop_on_sqlite, name):
    expected = run_query(shop_on_sqlite, None, EVERY_FORM[name]).rows
    answer = run_query(project, None, EVERY_FORM[name])
    rows = answer.rows
    if project.connection().dialect.name in ("bigquery", "sqlserver"):  # DuckDB stands in for them
        rows = [[c.removesuffix(" 00:00:00") if isinstance(c, str) else c for c in r] for r in rows]
    assert as_numbers(rows) == [pytest.approx(row) for row in as_numbers(expected)]
    assert [each for each in answer.findings if each.severity != "note"] == []


@stand_in_fails("trino", reason="its memory connector has no NOT NULL")
def test_structure_has_types_and_nullability(tables):
    columns = [(c.name.lower(), c.dimension_type, c.nullable) for c in tables["orders"].columns]
    assert columns[2:5] == [
        ("order_date", "time", False),
        ("status", "string", False),
        ("total", "number", False),
    ]
    assert (tables["orders"].kind, columns[-1]) == ("table", ("note", "string", True))


def test_some_tables_can_be_read_alone(warehouse, tables):
    orders = tables["orders"].ref
    (found,) = warehouse.introspect([orders, TableRef(None, None, "gone")])
    assert (found.ref, found.columns) == (orders, tables["orders"].columns)


@NO_VIEWS
def test_structure_has_views(tables):
    assert tables["northern"].kind == "view"


@NO_VIEWS
def test_a_redefined_view_is_noticed_through_the_view_that_reads_it(warehouse, scratch):
    def structure(site):
        scratch.create_view("inner_one", f"SELECT id FROM {{readings}} WHERE site = '{site}'")
        scratch.create_view("outer_one", "SELECT id FROM {inner_one}")
        try:
            return warehouse.introspect()
        finally:
            scratch.execute(*(f"DROP {scratch.created.pop()}" for _ in range(2)))

    before, same, after = map(structure, ("north", "north", "south"))
    assert compare(before, same, scratch.dialect) == []
    changes = compare(before, after, scratch.dialect)
    assert [(c.kind, c.subject.lower().rpartition(".")[2]) for c in changes] == [
        ("view_redefined", "inner_one"),
        ("view_redefined", "outer_one"),
    ]
    assert "south" not in "".join(table.model_dump_json() for table in after)


@not_on("trino", reason="it has none")
@not_on("clickhouse", reason="its primary keys are not unique")
def test_structure_has_primary_keys(tables):
    assert lower(*tables["order_items"].primary_key) == ("order_id", "line_no")


@not_on("clickhouse", "bigquery", "trino", reason="it has none")
@stand_in_fails("snowflake", reason="fakesnow lists none")
def test_structure_has_unique_keys(tables):
    assert ("sku",) in [lower(*key) for key in tables["products"].unique_keys]


@not_on("clickhouse", "trino", reason="it has none")
@stand_in_fails("snowflake", reason="fakesnow lists none")
def test_structure_has_foreign_keys(tables):
    keys = {lower(k.from_column, k.to_table, k.to_column) for k in tables["customers"].foreign_keys}
    assert keys == {("referred_by", "customers", "customer_id")}


def test_values_arrive_unchanged(fetch):
    sql = "SELECT name, referred_by FROM {customers} WHERE customer_id IN (2, 3) ORDER BY 1"
    assert fetch(sql) == [("Niall O'Brook", 1), ("Zoë Müller", None)]
    ((day, fee),) = fetch("SELECT order_date, shipping_fee FROM {orders} WHERE order_id = 104")
    assert (str(day), fee) == ("2024-03-15", Decimal("4.5"))


@pytest.mark.parametrize("sql", ["DELETE FROM {payments} WHERE 1 = 1", "DROP TABLE {payments}"])
def test_a_write_that_skips_the_guard_is_refused(fetch, sql):
    with pytest.raises(WarehouseError):
        fetch(sql)
    assert fetch("SELECT count(*) FROM {payments}") == [(14,)]


@stand_in_fails("snowflake", reason="fakesnow would delete the rows", run=False)
def test_a_second_statement_changes_nothing(fetch):
    with suppress(WarehouseError):
        fetch("SELECT 1; DELETE FROM {payments} WHERE 1 = 1")
    assert fetch("SELECT count(*) FROM {payments}") == [(14,)]


@stand_in_fails("snowflake", "bigquery", reason="it would never stop", run=False)
def test_a_timeout_cancels_the_query_and_spares_the_next(fetch):
    with pytest.raises(OverLimit):
        fetch(ENDLESS, timeout=0.1)
    assert fetch("SELECT 1") == [(1,)]


@stand_in_fails("snowflake", "bigquery", reason="it would never stop", run=False)
def test_cancelling_stops_a_query_that_sends_no_row(project, scratch):
    with open_warehouse(project.connection()) as own, ThreadPoolExecutor() as pool:
        running = pool.submit(own.rows, ENDLESS.format_map(scratch))
        while wait([running], timeout=0.2).not_done:
            own.cancel()
        with pytest.raises(Disconnected, match="Cancelled"):
            running.result()


def test_an_error_comes_in_the_engines_words(fetch):
    with pytest.raises(WarehouseError, match=r"(?i)no_such_table"):
        fetch("SELECT * FROM {no_such_table}")


def test_an_empty_result_still_has_its_columns(warehouse, scratch):
    sql = f"SELECT id, site FROM {scratch['readings']} WHERE id < 0"
    (batch,) = warehouse.batches(sql, timeout=60)
    assert (lower(*batch.column_names), batch.num_rows) == (("id", "site"), 0)


def test_a_result_may_be_abandoned(warehouse, scratch):
    sql = "SELECT a.id, a.site FROM {readings} a, {digits} b".format_map(scratch)
    batches = warehouse.batches(sql, timeout=60)
    next(batches)
    batches.close()
    assert warehouse.count_rows(scratch["digits"]) == 10


def test_threads_share_a_warehouse(warehouse, scratch):
    with ThreadPoolExecutor(4) as pool:
        sources = (f"{scratch['readings']} WHERE id < {n}" for n in range(12))
        assert list(pool.map(warehouse.count_rows, sources)) == list(range(12))


def test_a_small_table_is_read_whole(warehouse, tables):
    sample = read_sample(warehouse, tables["digits"])
    assert (sample.complete, sample.rows.schema.types) == (True, [pa.int64()])
    assert sorted(sample.rows[0].to_pylist()) == list(range(10))


@pytest.mark.parametrize(
    ("name", "rows"), [("readings", 30000), pytest.param("northern", 15000, marks=NO_VIEWS)]
)
def test_a_sample_spans_the_table_and_repeats(warehouse, tables, name, rows):
    sample = read_sample(warehouse, tables[name])
    ids = sorted(sample.rows[0].to_pylist())
    assert not sample.complete
    assert sample.row_count == pytest.approx(rows, rel=0.1)
    assert 2000 <= len(ids) <= 8000
    assert {3 * id // rows for id in ids} == {0, 1, 2}
    if warehouse.dialect.name not in ("bigquery", "snowflake", "trino"):  # which take no seed
        again = read_sample(warehouse, tables[name], sample.rows.column_names[:1])
        assert sorted(again.rows[0].to_pylist()) == ids


def test_sampled_figures_say_so_and_are_close(warehouse, tables):
    result, _ = profile_table(warehouse, tables["readings"], {}, exact=False)
    id, site, depth, _ = result.columns
    assert (depth.counts_exactness, depth.values_exactness) == ("estimated", "sampled")
    assert depth.null_count == pytest.approx(7500, rel=0.2)
    assert (id.distinct_count, site.distinct_count, depth.distinct_count) == (id.row_count, 2, 75)
    assert not site.values_complete


def test_exact_figures_are_the_same_pulled_or_pushed_down(warehouse, tables, monkeypatch):
    monkeypatch.setattr(warehouse, "max_pushdown_cells", math.inf)
    results = []
    for columnar in (False, True):
        monkeypatch.setattr(warehouse, "columnar", columnar)
        results.append(profile_table(warehouse, tables["readings"], {}, exact=True)[0])
    assert results[0] == results[1]
    id, site, depth, _ = results[0].columns
    assert (id.distinct_count, id.minimum, id.maximum) == (30000, "0", "29999")
    assert (site.sample_values, site.values_complete) == (("north", "south"), True)
    assert (depth.null_count, depth.distinct_count, float(depth.maximum)) == (7500, 75, 99.5)
    assert {depth.counts_exactness, depth.values_exactness} == {"exact"}


@pytest.mark.parametrize("exact", [False, True])
def test_the_plan_counts_the_queries_that_are_sent(warehouse, tables, exact):
    sizes = {"readings": 30000, "digits": 10}  # as an engine says once it has statistics
    chosen = [tables[name].model_copy(update={"estimated_rows": n}) for name, n in sizes.items()]
    planned = plan_scan(warehouse, chosen, exact=exact).queries
    read_sample(warehouse, chosen[0])  # which asks for what is asked only once
    before = warehouse.query_count
    for table in chosen:
        profile_table(warehouse, table, {}, exact=exact)
    assert warehouse.query_count - before == pytest.approx(planned, abs=1)


def test_a_scan_finds_joins_and_keeps_personal_values_out(project, scan):
    assert (*scan.warnings, *scan.profile.warnings) == ()
    joins = {
        lower(join.child.name, join.parent.name)
        for join in open_catalog(project, "db").joins()
        if join.status == "accepted"
    }
    assert joins >= {("alarms", "readings"), ("orders", "customers"), ("payments", "orders")}
    (email,) = (c for c in scan.profile.columns.values() if c.column.lower() == "email")
    assert (email.distinct_count, email.null_count, email.sample_values) == (7, 1, ())


def test_a_join_is_found_without_moving_its_key(warehouse, scratch, tmp_path, monkeypatch):
    monkeypatch.setattr(type(warehouse), "max_pulled_key", 0)
    project = scratch.project(
        tmp_path, include=["alarms", "readings"], profile={"sample_rows": 400}
    )
    (join,) = scan_connection(project, project.connection()).relationships.joins
    assert (*lower(*join.child_columns), join.status, join.orphan_rate) == (
        "reading_id",
        "accepted",
        0,
    )


def test_a_probe_is_guarded_masked_and_capped(project, scratch, scan):
    sql = "SELECT country, email FROM {customers} ORDER BY customer_id".format_map(scratch)
    result = run_probe(project, "db", sql, row_limit=2)
    assert (result.rows, result.truncated) == ([["GB", "[masked]"], ["DE", "[masked]"]], True)
    with pytest.raises(Refused, match="not_read_only"):
        run_probe(project, "db", f"DELETE FROM {scratch['orders']}")


@stand_in_fails("snowflake", reason="fakesnow keeps no view's text")
def test_a_view_cannot_unmask_a_column_and_hides_no_other(project, scratch, scan):
    scratch.create_view("everyone", "SELECT customer_id, country AS a, email AS b FROM {customers}")
    try:
        scan_connection(project, project.connection())
        sql = f"SELECT a, b FROM {scratch['everyone']} WHERE customer_id = 1"
        assert run_probe(project, "db", sql).rows == [["GB", "[masked]"]]
    finally:
        scratch.execute(f"DROP {scratch.created.pop()}")


@stand_in_fails("snowflake", reason="fakesnow words the error as DuckDB does")
def test_a_misspelled_column_is_named_beside_a_personal_one(project, scratch, scan):
    with pytest.raises(WarehouseError, match=r"(?i)nope"):
        run_probe(project, "db", f"SELECT email, nope FROM {scratch['customers']}")


def test_an_excluded_table_cannot_be_probed(scratch, tmp_path):
    project = scratch.project(tmp_path, exclude=["payments"])
    assert run_probe(project, "db", f"SELECT count(*) FROM {scratch['digits']}").row_count == 1
    for name in (scratch["payments"], "payments"):
        with pytest.raises(Refused, match="table_excluded"):
            run_probe(project, "db", f"SELECT * FROM {name}")


def test_linking_looks_up_a_literal(project, scratch, scan):
    catalog = open_catalog(project, "db")
    table, column = catalog.column(f"{scan_name(scan, scratch, 'products')}.title")
    (match,) = look_up(project, catalog, table.display, [column], ["kettle", "nothing"])
    assert (match.spellings, match.whole) == (("Kettle",), True)


def test_a_review_ends_in_a_datamart(project, scratch, scan):
    ctes = {
        name: sql.replace("FROM orders", f"FROM {scratch['orders']}").replace(
            "JOIN customers", f"JOIN {scratch['customers']}"
        )
        for name, sql in CTES.items()
    }
    orders, customers = chosen = [scan_name(scan, scratch, name) for name in TABLES]
    outputs = [f"{customers}.country", f"{orders}.total"]
    session = shop_session(project, tables=chosen, outputs=outputs, ctes=ctes)
    tested = current_results(session.state())["by_country"]
    assert (tested.row_count, tested.grain_unique) == (4, True)
    assert [(step.rows_before, step.rows_after) for step in tested.joins] == [(6, 6)]
    answer = pq.read_table(current_datamart(session).parquet).to_pylist()
    assert [tuple(row.values()) for row in answer] == ANSWER


def test_the_doctor_finds_nothing_unreadable(project, tables):
    checkup = check_connection(project.connection())
    assert (checkup.failure, checkup.tables, checkup.unreadable) == (None, len(tables), ())


@stand_in_fails("snowflake", reason="fakesnow ignores the case of quoted names", run=False)
def test_a_name_that_the_engine_takes_for_another_unmasks_nothing(project, scan, scratch):
    def email(name):
        return f"(SELECT min(email) AS {name} FROM {scratch['customers']})"

    for pair in ("xX", "ée", "Éé", "\u0131i", "İi", ("x ", "x")):
        a, b = map(scratch.dialect.quote, pair)
        for sql in (
            f"SELECT (SELECT {b} FROM {email(a)} i) AS v FROM (SELECT 'a' AS {b}) o",
            f"SELECT (SELECT {b} FROM (SELECT 'a' AS {a}) i) AS v FROM {email(b)} o",
            f"SELECT (SELECT {b}.v FROM {email('v')} {a}) AS w FROM (SELECT 'a' AS v) {b}",
            f"WITH {b} AS (SELECT 'a' AS v) "
            f"SELECT v FROM (WITH {a} AS {email('v')} SELECT v FROM {b}) i",
        ):
            with suppress(Refused, WarehouseError):
                assert "@" not in str(run_probe(project, None, sql).rows), sql
