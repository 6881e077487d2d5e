from pathlib import Path

import pytest

from tests.support.projects import tht
from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.importers.lookml import import_lookml
from thoth_pipeline.knowledge_writing.sources import validate_sources
from thoth_pipeline.knowledge_writing.unmapped import list_unmapped
from thoth_pipeline.measures.query import Query
from thoth_pipeline.measures.run import run_query
from thoth_pipeline.probe.run import run_probe
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.scanning.pipeline import scan_connection


@pytest.fixture(scope="module")
def shop(make_project):
    project = make_project()
    scan_connection(project, project.connection())
    tht(project, "knowledge", "import", "lookml", Path(__file__).parent / "lookml")
    return project


@pytest.mark.parametrize(
    ("measure", "sql"),
    [
        ("orders.count", "count(*)"),
        ("revenue", "total(total) FILTER (WHERE status NOT IN ('cancelled', 'refunded'))"),
        ("small_orders", "sum(total < 100 AND total > 10)"),
        ("large_share", "avg(total >= 100)"),
        ("buyers", "count(DISTINCT customer_id)"),
        ("units", "sum((SELECT total(quantity) FROM order_items i WHERE i.order_id = o.order_id))"),
        ("paid", "sum((SELECT total(amount) FROM payments p WHERE p.order_id = o.order_id))"),
    ],
)
def test_a_measure_gives_the_number_of_plain_sql(shop, measure, sql):
    answer = run_query(shop, None, Query(measures=[measure], dimensions=["buyer.country"]))
    joined = "orders o JOIN customers USING (customer_id) WHERE status <> 'cancelled'"
    plain = run_probe(shop, None, f"SELECT country, {sql} FROM {joined} GROUP BY 1")
    assert {key: n for key, n in answer.rows if n} == pytest.approx(
        {k: n for k, n in plain.rows if n}
    )


def test_every_imported_source_is_valid_and_described(shop):
    findings = [each for found in validate_sources(shop, "db").values() for each in found]
    assert {each.code for each in findings} <= {"orphans"}
    assert open_catalog(shop).column("orders.total")[1].description == "Without shipping."
    by_day = Query(measures=["orders.middle"], dimensions=["orders.placed_date:year"])
    assert run_query(shop, None, by_day).rows == [["2024-01-01", 55]]


def test_what_cannot_be_said_exactly_is_unmapped(shop):
    assert {item.name for item in list_unmapped(shop, "db")} == {
        *("ghosts", "join orders.ghosts", "measure lines.repeated"),
        *("dimension orders.size", "dimension orders.mistyped"),
        *("measure orders.sizes", "measure orders.recent", "measure orders.chosen"),
    }


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("view: orders { dimension: {", "not valid LookML"),
        ("view: a { extends: [b] }\nview: b { extends: [a] }", "extends it in turn"),
        ("view: orders {}\nview: orders {}", "defined twice"),
        ("view: a { derived_table: { sql: DELETE FROM orders ;; } }", "says nothing"),
    ],
)
def test_a_broken_project_is_refused(shop, tmp_path, text, says):
    (tmp_path / "a.view.lkml").write_text(text)
    with pytest.raises(Refused, match=says):
        import_lookml(shop, "db", tmp_path)


VIEW = """view: orders {
  dimension: status {}
  measure: count { type: count }
  measure: some { type: count  filters: [status: "-Cancelled"] }
}"""


def imported(make_project, folder, files):
    project = make_project()
    scan_connection(project, project.connection())
    for name, text in {"views/core/orders.view.lkml": VIEW, **files}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return project, import_lookml(project, "db", folder)


def test_refinements_apply_as_the_model_includes_them(make_project, tmp_path):
    refined = "view: +orders {{ measure: top {{ type: {}  sql: ${{TABLE}}.total ;; }} }}"
    project, report = imported(
        make_project,
        tmp_path,
        {
            "models/shop.model.lkml": """case_sensitive: no
                include: "/views/**/*.view"  include: "../b.lkml"  include: "/a.layer"
                view: +orders { measure: some { filters: [status: "-Refunded"] } }""",
            "a.layer.lkml": refined.format("max"),
            "b.lkml": refined.format("min"),
            "old/orders.view.lkml": VIEW + refined.format("sum"),
        },
    )
    plain = "SELECT max(total), sum(status NOT IN ('cancelled', 'refunded')) FROM orders"
    answer = run_query(project, None, Query(measures=["top", "some"]))
    assert answer.rows == run_probe(project, None, plain).rows
    assert report.notes == ["old/orders.view.lkml is passed over: no model includes it."]


@pytest.mark.parametrize(
    "explores",
    [
        "explore: orders { sql_always_where: {% condition x %} 1 {% endcondition %} ;; }",
        "explore: a { from: orders  sql_always_where: ${status} = 'paid' ;; }"
        "explore: b { from: orders }",
        "explore: orders { access_filter: { field: orders.status  user_attribute: team } }",
        "explore: orders { sql_always_having: ${count} > 2 ;; }",
        'explore: orders { conditionally_filter: { filters: [status: "paid"] } }',
        'explore: orders { always_filter: { filters: [orders.count: ">2"] } }',
    ],
)
def test_a_measure_is_unmapped_if_its_explores_condition_is_unsure(
    make_project, tmp_path, explores
):
    project, _ = imported(make_project, tmp_path, {"explores.lkml": explores})
    assert "measure orders.count" in {item.name for item in list_unmapped(project, "db")}


@pytest.mark.parametrize(
    "filters",
    [
        'filters: [sales.status: "-cancelled", status: ""]',
        'filters: { field: status value: "-cancelled" }',
    ],
)
def test_an_always_filter_is_applied(make_project, tmp_path, filters):
    explore = f"""explore: sales {{ from: orders  always_filter: {{ {filters} }}
        sql_always_where: ${{status}} = 'cancelled' OR ${{status}} <> 'refunded' ;; }}"""
    project, _ = imported(make_project, tmp_path, {"explores.lkml": explore})
    plain = "SELECT count(*) FROM orders WHERE status NOT IN ('cancelled', 'refunded')"
    answer = run_query(project, None, Query(measures=["orders.count"]))
    assert answer.rows == run_probe(project, None, plain).rows


def test_an_imported_measure_follows_a_habit_once_it_is_confirmed(make_project, tmp_path):
    project = make_project("""
        CREATE TABLE orders (status TEXT, deleted_at DATE);
        INSERT INTO orders VALUES ('paid', NULL), ('paid', '2024-01-05');
    """)
    scan_connection(project, project.connection())
    (tmp_path / "orders.view.lkml").write_text(VIEW)
    import_lookml(project, "db", tmp_path)
    both = Query(measures=["orders.count", "count(orders.*)"])
    answer = run_query(project, None, both)
    assert answer.rows == [[2, 1]]
    assert any("as its own tool does" in note for note in answer.notes)
    tht(project, "habits", "settle", "orders", "soft_delete", "confirmed")
    assert run_query(project, None, both).rows == [[1, 1]]


PAID = "(SELECT count(*) FROM payments p WHERE p.order_id = {}) > 0"
CENTS = "view: +orders { dimension: total { type: number  sql: ${TABLE}.total * 100 ;; } }"


def model(explore="", more=""):
    return f'include: "/views/**/*.view"\n{more}\nexplore: orders {{ {explore} }}'


def counting(test):
    dimension = f"dimension: test {{ type: yesno  sql: {test} ;; }}"
    return f'view: +orders {{ {dimension} measure: count {{ filters: [test: "yes"] }} }}'


@pytest.mark.parametrize(
    ("models", "why"),
    [
        ([model(more=counting(PAID.format("${TABLE}.order_id")))], "subquery"),
        ([model(f"sql_always_where: {PAID.format('${TABLE}.order_id')} ;;")], "subquery"),
        ([model("sql_always_where: ${TABLE}.total > 100 ;;", CENTS)], "redefines"),
        ([model(), model("sql_always_where: ${status} = 'paid' ;;")], "differ in the rows"),
    ],
)
def test_a_count_that_would_not_be_lookers_is_unmapped(make_project, tmp_path, models, why):
    project, _ = imported(
        make_project, tmp_path, {f"{n}.model.lkml": m for n, m in enumerate(models)}
    )
    reasons = {item.name: item.reason for item in list_unmapped(project, "db")}
    assert why in reasons["measure orders.count"]


@pytest.mark.parametrize(
    ("refinement", "is_disputed"),
    [
        ("view: +orders { dimension: status { sql: lower(${TABLE}.status) ;; } }", True),
        ("view: +orders { sql_table_name: payments ;; }", True),
        ('view: +orders { dimension: status { label: "S" }  measure: n { type: count } }', False),
    ],
)
def test_one_models_refinement_does_not_change_anothers_figures(
    make_project, tmp_path, refinement, is_disputed
):
    models = {
        "a.model.lkml": model(more="view: payments { measure: n { type: count } }"),
        "b.model.lkml": model(more=refinement),
    }
    project, _ = imported(make_project, tmp_path, models)
    reasons = {item.name: item.reason for item in list_unmapped(project, "db")}
    assert ("Two models refine" in reasons.get("view orders", "")) == is_disputed


def test_a_subquery_of_its_own_and_a_wildcard_are_translated(make_project, tmp_path):
    paid = "order_id IN (SELECT order_id FROM payments)"
    some = 'view: +orders { measure: some { filters: [status: "_hipped,p_id"] } }'
    text = model("sql_always_where: ${TABLE}.total > 20 ;;", counting(f"${{TABLE}}.{paid}") + some)
    project, _ = imported(make_project, tmp_path, {"a.model.lkml": text})
    plain = f"SELECT sum({paid}), sum(status IN ('shipped', 'paid')) FROM orders WHERE total > 20"
    answer = run_query(project, None, Query(measures=["orders.count", "some"]))
    assert answer.rows == run_probe(project, None, plain).rows
    assert all(answer.rows[0])
