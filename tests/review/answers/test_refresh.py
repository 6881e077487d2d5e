"""A refresh runs under an old signature, so the SQL must still mean what it meant then."""

import pyarrow.parquet as pq
import pytest

from tests.support.projects import ENGINES, alter
from tests.support.sessions import drive, rescan, shop_session
from thoth_pipeline.probe import run
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.review.answers.datamart import current_datamart, write_datamart
from thoth_pipeline.review.answers.exports import first_rows
from thoth_pipeline.review.deciding.decisions import go_back
from thoth_pipeline.review.overview import overviews

TABLES = """CREATE TABLE t (a INT, b TEXT); INSERT INTO t VALUES (1, 'x'), (2, 'x');
    CREATE TABLE u (a INT); INSERT INTO u VALUES (1);"""
VIEWS = "CREATE VIEW inside AS SELECT a FROM t {}; CREATE VIEW outside AS SELECT a FROM inside;"
REDEFINE = "DROP VIEW outside; DROP VIEW inside;" + VIEWS.format("WHERE a > 1")
ADD = "ALTER TABLE t ADD COLUMN phone TEXT"


def signed(project, sql, outputs=(), tables=("t",)):
    return shop_session(project, tables=tables, outputs=outputs, ctes={}, sql=sql)


def assert_refused(session, message):
    before = current_datamart(session).provenance
    with pytest.raises(Refused, match=message):
        write_datamart(session)
    assert current_datamart(session).provenance == before


@pytest.mark.parametrize("engine", ENGINES)
def test_a_redefined_view_stops_a_refresh_and_after_a_scan_makes_the_session_stale(scanned, engine):
    project = scanned(TABLES + VIEWS.format(""), engine)
    answer = {"tables": ["outside"], "outputs": [], "ctes": {}}
    session = shop_session(project, **answer, sql="SELECT COUNT(*) FROM outside")
    untouched = signed(project, "SELECT COUNT(*) FROM t")
    alter(project, REDEFINE)
    assert_refused(session, "outside was redefined")
    rescan(project)
    stale = {each.id: each.stale for each in overviews(project)}
    assert "outside was redefined" in stale[session.id][0]
    assert stale[untouched.id] == ()
    go_back(session, "F7", "ada")
    drive(session, "done", sql="SELECT COUNT(*) FROM outside")
    assert first_rows(write_datamart(session), 1) == [[1]]


def test_a_view_that_is_redefined_as_the_query_starts_is_noticed(scanned, monkeypatch):
    project, batches = scanned(TABLES + VIEWS.format("")), run.guarded_batches
    session = signed(project, "SELECT COUNT(*) FROM outside", tables=["outside"])
    monkeypatch.setattr(
        run, "guarded_batches", lambda *a, **k: alter(project, REDEFINE) or batches(*a, **k)
    )
    assert_refused(session, "outside was redefined")


def test_a_key_that_broke_since_the_scan_is_a_warning_before_signing(scanned):
    project = scanned("""CREATE TABLE shops (shop_id INT, city TEXT);
        INSERT INTO shops VALUES (1, 'Rome'), (2, 'Oslo'), (3, 'Lima');
        CREATE TABLE sales (shop_id INT, amount INT);
        INSERT INTO sales VALUES (1, 10), (1, 20), (2, 30), (3, 5), (3, 5);""")
    sql = "SELECT SUM(amount) AS total FROM sales JOIN shops ON shops.shop_id = sales.shop_id"
    answer = {"sql": sql, "outputs": ["sales.amount"], "tables": ["sales", "shops"]}
    assert first_rows(current_datamart(signed(project, **answer)), 1) == [[70]]
    alter(project, "INSERT INTO shops VALUES (1, 'Rome')")
    with pytest.raises(Refused, match="key_repeats: shops is no longer unique on shop_id"):
        signed(project, **answer)


def test_a_table_that_became_a_view_stops_a_refresh(scanned):
    project = scanned(TABLES)
    session = signed(project, "SELECT COUNT(*) FROM u", tables=["u"])
    alter(project, "DROP TABLE u; CREATE VIEW u AS SELECT a FROM t")
    assert_refused(session, "does not hold the definition of the view u")


@pytest.mark.parametrize(
    ("engine", "sql", "outputs"),
    [
        *((engine, "SELECT * FROM t", "ab") for engine in ENGINES),
        ("duckdb", "SELECT COLUMNS('.*') FROM t", "ab"),
        ("duckdb", "SELECT COLUMNS('a|phone') FROM t", "a"),
        ("duckdb", "SELECT max(COLUMNS(* EXCLUDE (b))) FROM t", "a"),
        ("duckdb", "SELECT concat(*COLUMNS(*)) AS line FROM t", "ab"),
        ("duckdb", "SELECT t FROM t", "ab"),
        ("postgres", "SELECT to_jsonb(t) FROM t", "ab"),
        ("sqlite", "SELECT COUNT(*) FROM (SELECT DISTINCT * FROM t)", ""),
    ],
)
def test_a_column_that_came_since_the_approval_is_never_read(scanned, engine, sql, outputs):
    project = scanned(TABLES, engine)
    session = signed(project, sql, [f"t.{name}" for name in outputs])
    alter(project, ADD)
    assert_refused(session, r"t\.phone")
    rescan(project)
    assert_refused(session, r"t\.phone")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("ALTER TABLE t DROP COLUMN b", r"t\.b was dropped"),
        ("ALTER TABLE t RENAME COLUMN b TO phone", r"t\.phone"),
        ("ALTER TABLE t ALTER a TYPE TEXT", r"t\.a was retyped"),
        ("CREATE OR REPLACE TABLE t AS SELECT b, a FROM t", "in another order"),
    ],
)
def test_the_answer_keeps_exactly_its_columns_even_before_a_scan(scanned, change, message):
    project = scanned(TABLES, "duckdb")
    session = signed(project, "SELECT * FROM (SELECT COLUMNS(*) FROM t) s(x)", ["t.a", "t.b"])
    alter(project, change)
    assert_refused(session, message)


def test_a_new_column_that_the_answer_does_not_need_stops_nothing(scanned):
    project = scanned(TABLES)
    session = signed(project, "SELECT a FROM (SELECT * FROM t)", ["t.a"])
    alter(project, ADD)
    assert pq.read_schema(write_datamart(session).parquet).names == ["a"]


@pytest.mark.parametrize("engine", ENGINES)
def test_the_ordinary_life_of_a_warehouse_stops_nothing(scanned, engine):
    views = VIEWS.format("")
    project = scanned(TABLES + views, engine)
    sql = "SELECT COUNT(*) FROM outside WHERE EXISTS (SELECT a FROM t WHERE a = 1)"
    session = shop_session(project, tables=["outside"], outputs=(), ctes={}, sql=sql, why="t too")
    rebuild = "DROP VIEW outside; DROP VIEW inside; DROP TABLE t;"
    rebuild += "CREATE TABLE t (phone TEXT, b VARCHAR(9), a INT NOT NULL);"
    alter(project, f"{rebuild} {views} CREATE INDEX i ON t (a); INSERT INTO t (a) VALUES (1)")
    assert first_rows(write_datamart(session), 1) == [[1]]
    rescan(project)
    assert first_rows(write_datamart(session), 1) == [[1]]
