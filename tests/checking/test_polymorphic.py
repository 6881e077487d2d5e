import pytest

from thoth_pipeline.checking.check import check_query
from thoth_pipeline.joins.names.polymorphism import names_table, spellings
from thoth_pipeline.probe.outcome import run_outcome

TABLES = """
CREATE TABLE posts (id INTEGER PRIMARY KEY);
CREATE TABLE shop_line_items (id INTEGER PRIMARY KEY);
INSERT INTO posts VALUES (1), (2);
INSERT INTO shop_line_items VALUES (1), (2), (3);
CREATE TABLE votes (owner_id INTEGER, owner_type TEXT);
INSERT INTO votes VALUES (1, 'Post'), (2, 'Post'), (1, 'Shop::LineItem'), (3, 'Shop::LineItem'),
    (3, 'Shop::LineItem');
CREATE TABLE django_content_type (id INTEGER PRIMARY KEY, model TEXT);
INSERT INTO django_content_type VALUES (1, 'post'), (2, 'lineitem');
CREATE TABLE tags (object_id INTEGER, content_type_id INTEGER REFERENCES django_content_type);
INSERT INTO tags VALUES (1, 1), (1, 2);
CREATE TABLE views (post_id INTEGER REFERENCES posts, post_type TEXT);
INSERT INTO views VALUES (1, 'news'), (2, 'review');
"""


@pytest.fixture
def project(scanned):
    return scanned(TABLES)


def found(project, sql):
    findings = check_query(project, None, sql, run=True).findings
    return [each for each in findings if each.code == "any_type"]


@pytest.mark.parametrize(("parent", "right"), [("posts", 2), ("shop_line_items", 3)])
def test_a_join_that_forgets_the_type_is_repaired(project, parent, right):
    (finding,) = found(project, f"SELECT count(*) FROM votes JOIN {parent} p ON p.id = owner_id")
    assert finding.severity == "warning"
    assert found(project, finding.repair) == []
    rows = run_outcome(project, project.connection(), finding.repair, caller="t", timeout=30).rows
    assert list(map(tuple, rows)) == [(right,)]


def test_a_type_that_is_an_id_warns_without_a_repair(project):
    sql = "SELECT count(*) FROM tags JOIN posts ON posts.id = object_id"
    assert [(each.severity, each.repair) for each in found(project, sql)] == [("warning", None)]
    assert found(project, f"{sql} WHERE content_type_id = 1") == []


def test_a_type_that_names_no_table_is_no_warning(project):
    assert found(project, "SELECT count(*) FROM views JOIN posts ON posts.id = post_id") == []


@pytest.mark.parametrize("table", ["posts", "shop_line_items", "OrderLine", "categories"])
def test_the_check_knows_every_spelling_that_discovery_looks_for(table):
    assert [value for value in spellings(table) if not names_table(value, table)] == []
    assert not any(names_table(value, "votes") for value in spellings(table))
