import json

import pytest

from tests.support.projects import run_script, tht
from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.knowledge_writing.check import check_knowledge
from thoth_pipeline.knowledge_writing.descriptions import set_description
from thoth_pipeline.scan_store.store import list_scans
from thoth_pipeline.scanning.pipeline import scan_connection

NAMING = {
    "dotted": "`products.stock`",
    "bare": "Reorder when `stock` is low.",
    "expression": "`stock > 0`",
    "query": "```sql\nSELECT p.stock FROM products p\n```",
}
NOT_NAMING = {
    "prose": "We are out of stock.",
    "other-column": "`products.title`",
    "star": "```sql\nSELECT * FROM products\n```",
    "marked": "`products.stock` [unverified - from old.md]",
    "file": "`stock.csv`",
}


def broken(project):
    return {p.file for p in check_knowledge(project, "shop") if p.severity == "error"}


def migrate(project, script):
    run_script(f"sqlite:///{project.root}/shop.sqlite", script)
    scan_connection(project, project.connection("shop"))


def test_a_dropped_column_flags_exactly_what_names_it(project, put):
    for key, content in (NAMING | NOT_NAMING).items():
        put(f"wiki/global/{key}.md", f"---\nconnection: shop\ntables: [products]\n---\n{content}")
    for name, expr in (("held", "sum(stock)"), ("priced", "avg(list_price)")):
        source = f"name: {name}\ntable: products\nmeasures: [{{name: m, expr: {expr}}}]"
        put(f"semantic-layer/shop/{name}.yaml", source)
    set_description(project, "shop", "products.stock", "Units on the shelf.")
    assert check_knowledge(project, "shop") == []

    migrate(project, "ALTER TABLE products DROP COLUMN stock")
    expected = {f"wiki/global/{key}.md" for key in NAMING} | {"semantic-layer/shop/held.yaml"}
    assert broken(project) == expected
    problems = json.loads(tht(project, "knowledge", "check", "--json", code=5).stdout)
    assert all("stock" in problem["message"] for problem in problems)
    assert [p["file"].split("/")[2] for p in problems if p["severity"] == "warning"] == [
        "descriptions"
    ]


def test_a_bare_column_belongs_to_the_tables_that_its_page_names(project, put):
    migrate(project, "ALTER TABLE payments ADD COLUMN note TEXT")
    for table in ("orders", "payments"):
        put(f"wiki/global/about-{table}.md", f"---\ntables: {table}\n---\nRead `note`.")
    migrate(project, "ALTER TABLE payments DROP COLUMN note")
    assert broken(project) == {"wiki/global/about-payments.md"}


def test_a_damaged_older_scan_does_not_stop_the_check(project, put):
    put("wiki/global/states.md", "An order may be `lost`.")
    migrate(project, "DROP TABLE payments")
    next(list_scans(project, "shop")[0].folder.glob("tables/*")).write_text("{")
    assert check_knowledge(project, "shop") == []


def test_a_page_called_after_a_dropped_table_does_not_hide_it(project, put):
    put("wiki/global/payments.md", "Use `payments`.")
    migrate(project, "DROP TABLE payments")
    assert broken(project) == {"wiki/global/payments.md"}


@pytest.mark.parametrize(
    ("name", "content", "says"),
    [
        ("wiki/global/p.md", "---\nsummary: [\n---\nText", "invalid YAML"),
        ("wiki/global/p.md", "---\nsummary: S\nText", "closing ---"),
        ("wiki/global/p.md", "---\nconections: [hr]\n---\nText", "Did you mean connections"),
        ("wiki/global/p.md", "---\nconnections: [shp]\n---\nText", "Did you mean shop"),
        ("wiki/global/p.md", "---\nformat_version: 2\n---\nText", "newer than this release"),
        ("wiki/global/p.md", "# Pay\n---\ntags: a\nconnections: [hr]\n---\nText", "come first"),
        ("wiki/global/p.md", b"Citt\xe0", "not UTF-8"),
        ("semantic-layer/shop/s.yaml", "- a list", "mapping"),
        ("semantic-layer/shop/s.yaml", "name: orders\nmesures: []", "Did you mean measures"),
        ("semantic-layer/shop/_schema/s.yaml", "tables: {a: {columns: 3}}", "columns"),
        ("annotations/shop/descriptions/d.yaml", "columns: {}", "table"),
        ("annotations/shop/imports/i.json", "{", "JSON"),
    ],
)
def test_a_malformed_file_is_reported_and_the_catalog_stays_up(project, put, name, content, says):
    put(name, content)
    assert open_catalog(project, "shop").table("orders").columns
    (problem,) = check_knowledge(project, "shop")
    assert (problem.file, problem.severity) == (name, "error")
    assert says in problem.message


def test_a_verdict_with_a_mistyped_name_is_listed(project, put):
    put(
        "annotations/shop/habits.yaml",
        "habits: [{table: order, habit: history, status: dismissed}]",
    )
    put(
        "annotations/shop/joins.yaml",
        """joins:
        - {from_table: orders, from_columns: custmer_id, to_table: customers,
           to_columns: customer_id, status: rejected}""",
    )
    habit, join = check_knowledge(project, "shop")
    assert "Did you mean orders" in habit.message
    assert "no effect" in join.message
    assert "custmer_id" in join.message


def test_a_description_of_a_nested_field_is_not_stale(make_project):
    project = make_project("CREATE TABLE calls AS SELECT {'draught': 7} AS berth", "duckdb")
    scan_connection(project, project.connection())
    set_description(project, "db", "calls.berth.draught", "In metres.")
    assert check_knowledge(project, "db") == []
