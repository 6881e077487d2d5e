"""What the catalog's pages say when the catalog does not know everything."""

from threading import Event

import pytest

from tests.support.projects import CASES, write_project
from thoth_pipeline.project.errors import ThothError
from thoth_pipeline.scanning.pipeline import scan_connection
from thoth_pipeline.web import catalog_pages

PRODUCTS = """
CREATE TABLE products (id INTEGER PRIMARY KEY, title TEXT, shelf TEXT);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3000)
INSERT INTO products SELECT i, 'Widget ' || i, 'shelf ' || (i % 12) FROM n;
UPDATE products SET title = 'Zither Deluxe' WHERE id = 2999;
"""


def test_an_unscanned_connection_hides_no_other_and_says_why(make_database, visit, tmp_path):
    project = write_project(tmp_path, {"gone": "sqlite:///gone.db", "shop": make_database()})
    scan_connection(project, project.connection("shop"))
    with pytest.raises(ThothError):
        scan_connection(project, project.connection("gone"))
    client = visit(project)
    assert [client.get(page).status_code for page in ("/catalog", "/joins", "/drift")] == [200] * 3
    page = client.get("/catalog?connection=gone").text
    assert all(each in page for each in ("no scan yet", "no database file", "connection=shop"))


def test_unreadable_tables_and_a_failed_scan_are_mentioned(make_project, visit):
    project = make_project((CASES / "awkward-sqlite.sql").read_text())
    connection, client = project.connection(), visit(project)
    scan_connection(project, connection)
    assert "broken_view" in client.get("/catalog").text.partition('role="search"')[0]
    (connection.root / connection.url.database).unlink()
    with pytest.raises(ThothError):
        scan_connection(project, connection)
    assert "The last scan failed" in client.get("/catalog").text


def test_every_kept_value_shows_and_the_warehouse_has_the_rest(make_project, visit):
    project = make_project(PRODUCTS)
    scan_connection(project, project.connection())
    client = visit(project)
    shelves = client.get("/catalog/column?name=products.shelf").text
    assert all(f">shelf {number}<" in shelves for number in range(12))
    missed = client.get("/catalog?q=zither").text
    assert "Look in the warehouse" in missed and "Zither Deluxe" not in missed
    assert "Zither Deluxe" in client.get("/catalog?q=zither&look=1").text


def test_drift_says_so_while_it_compares_many_scans(make_project, visit, monkeypatch):
    project, may_end = make_project(), Event()
    scan_connection(project, project.connection())
    monkeypatch.setattr(catalog_pages, "events", lambda *_: [] if may_end.wait(60) else None)
    client = visit(project)
    with monkeypatch.context() as hurried:
        hurried.setattr(catalog_pages, "PATIENCE_SECONDS", 0)
        assert "Still comparing" in client.get("/drift").text
    may_end.set()
    assert "Only one scan" in client.get("/drift").text
