"""Copies that only their data shows, and tables that merely look alike."""

import pytest

from tests.support.sessions import rescan
from thoth_pipeline.catalog.catalog import open_catalog

SCRIPT = """
CREATE TABLE shops AS
    SELECT i AS shop_id, 'Shop ' || i AS title, 40 + i * 3 AS area FROM range(1, 41) t(i);
CREATE TABLE sales AS
    SELECT i AS sale_id, 1 + i * i % 37 AS shop_id, 5 + i * 13 % 290 AS amount,
           DATE '2024-01-01' + (i % 90)::int AS day
    FROM range(1, 501) t(i);
CREATE TABLE sales_backup_2024 AS SELECT * FROM sales WHERE sale_id <= 480;
CREATE TABLE export AS SELECT sale_id AS a, shop_id AS b, amount AS c, day AS d FROM sales;
CREATE TABLE receipts AS SELECT sale_id, 'R' || sale_id AS code, sale_id % 7 AS till FROM sales;
CREATE TABLE vans AS SELECT i AS id, i % 2 AS active, 900 + i AS kilos FROM range(1, 41) t(i);
CREATE TABLE bikes AS SELECT i AS id, i % 2 AS active, 9 + i AS kilos FROM range(1, 41) t(i);
CREATE SCHEMA abroad;
CREATE TABLE abroad.vans AS
    SELECT i AS id, i % 3 AS active, 700 + i AS kilos FROM range(1, 41) t(i);
"""


@pytest.fixture(scope="module")
def catalog(make_project):
    project = make_project(SCRIPT, "duckdb")
    rescan(project)
    return open_catalog(project)


def test_copies_are_found_under_any_names_and_nothing_else_is(catalog):
    found = {ref.name: each.reads[0].name for ref, each in catalog.lineage.derivations.items()}
    assert found == {"sales_backup_2024": "sales", "export": "sales"}
    assert catalog.table("sales_backup_2024").use_instead == ("main.sales",)


def test_a_copy_is_no_foreign_key(catalog):
    pairs = {frozenset([join.child.name, join.parent.name]) for join in catalog.joins()}
    assert {"sales", "shops"} in pairs
    assert not [pair for pair in pairs if pair <= {"sales", "sales_backup_2024", "export"}]


def test_a_mart_that_filters_and_renames_is_a_copy_with_its_own_doubt(make_project):
    script = """
    CREATE TABLE raw_members AS
        SELECT i AS id, 'Team ' || i % 5 AS team, 1 + i * 7 % 12 AS home_club, i % 17 = 0 AS gone,
               DATE '2023-01-01' + (i % 50)::int AS joined, 100 * i AS fee_cents
        FROM range(1, 301) t(i);
    CREATE TABLE dim_members AS
        SELECT id AS member_id, team, home_club AS club_id, joined AS joined_on,
               fee_cents / 100 AS fee, id * id AS points
        FROM raw_members WHERE NOT gone;
    CREATE TABLE raw_bills AS SELECT i AS id, 1 + i * 7 % 300 AS member_id FROM range(1, 901) t(i);
    CREATE VIEW fct_bills AS SELECT * FROM raw_bills;
    """
    project = make_project(script, "duckdb")
    rescan(project)
    catalog = open_catalog(project)
    copy = catalog.lineage.derivations[catalog.table("dim_members").ref]
    assert {each.name for each in copy.columns} == {"member_id", "team", "club_id", "joined_on"}
    (join,) = catalog.table("fct_bills").joins
    assert join.parent.name == "dim_members"
    assert "some rows may have no parent" in join.evidence[-1]


def test_equal_counts_and_ranges_make_no_twins_where_the_commonest_values_differ(make_project):
    script = "".join(
        f"""CREATE TABLE {name} AS SELECT i AS id, i % 5 AS grade, i % 7 AS weekday,
                CASE WHEN i > 90 THEN {commonest} ELSE i END AS {column} FROM range(1, 101) t(i);"""
        for name, column, commonest in (("loans", "book_id", 12), ("trips", "ship_id", 34))
    )
    project = make_project(script, "duckdb")
    rescan(project)
    assert not open_catalog(project).lineage.derivations


def test_a_copy_whose_column_has_a_parent_inherits_no_second(make_project):
    sales = """CREATE TABLE {0} AS
        SELECT i AS id, 1 + i * i % 37 AS {1}, 5 + i * 13 % 290 AS amount,
               DATE '2024-01-01' + (i % 90)::int AS day FROM range(1, 501) t(i);"""
    script = f"""
    CREATE TABLE shops AS SELECT i AS id, 'Shop ' || i AS title FROM range(1, 41) t(i);
    CREATE TABLE depots AS SELECT i AS id, 900 + i AS area FROM range(1, 39) t(i);
    {sales.format("sales", "shop_id")} {sales.format("deliveries", "depot_id")}
    """
    project = make_project(script, "duckdb")
    rescan(project)
    catalog = open_catalog(project)
    assert [each.name for each in catalog.lineage.derivations] == ["deliveries"]
    accepted = {(j.child.name, j.parent.name) for j in catalog.joins() if j.status == "accepted"}
    assert accepted == {("sales", "shops"), ("deliveries", "depots")}
