"""A mark follows its data, and no value reaches git."""

import json
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from tests.privacy.test_stored_values import found_in, scan
from tests.support.in_process import call
from tests.support.projects import ENGINES, alter, write_project
from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.privacy.marks import privacy_path
from thoth_pipeline.probe.run import run_probe
from thoth_pipeline.project.folder import Project
from thoth_pipeline.scanning.pipeline import scan_connection

SCRIPT = """
CREATE TABLE shelves (id INTEGER PRIMARY KEY, badge TEXT, worth INTEGER, town TEXT);
INSERT INTO shelves VALUES (1, 'kestrel', 73519, 'Bergamo'), (2, 'ptarmigan', 82461, 'Lecce');
CREATE TABLE boxes (id INTEGER PRIMARY KEY, shelf_id INTEGER REFERENCES shelves (id));
INSERT INTO boxes VALUES (1, 1), (2, 1);
"""


def rows(project, sql):
    return str(run_probe(project, "db", sql).rows)


def marked(project, *columns):
    scan(project)
    for column in columns or ["shelves.badge"]:
        call(project, "privacy", "set", column, "personal", "--who", "ada")
    return project


@pytest.mark.parametrize(
    ("engine", "forms"),
    [
        ("duckdb", ["to_json(s)", "unnest(s)", "s", "s::TEXT", "to_json(COLUMNS(*))", "#5"]),
        ("postgres", ["to_json(s)", "(s).*", "s", "row_to_json(s.*)", "ROW(s.*)"]),
    ],
)
def test_a_column_added_since_the_scan_does_not_show_in_a_whole_row(make_project, engine, forms):
    project = make_project(SCRIPT, engine)
    scan(project)
    assert "Bergamo" in rows(project, "SELECT to_json(s) FROM shelves s")
    alter(project, "ALTER TABLE shelves ADD COLUMN added TEXT; UPDATE shelves SET added = 'Wojtas'")
    queries = [f"SELECT {form} FROM shelves s" for form in forms]
    queries += ["SELECT to_json(x) FROM (SELECT * FROM shelves) x"]
    queries += ["SUMMARIZE shelves", "SUMMARIZE SELECT * FROM shelves"] * (engine == "duckdb")
    assert [sql for sql in queries if "Wojtas" in rows(project, sql)] == []


@pytest.mark.parametrize(
    ("change", "query"),
    [
        ("ALTER TABLE shelves RENAME badge TO b", "SELECT * FROM shelves"),
        ("ALTER TABLE shelves RENAME worth TO w", "SELECT * FROM shelves"),
        ("ALTER TABLE shelves RENAME TO racks", "SELECT * FROM racks"),
        (
            "ALTER TABLE shelves RENAME badge TO b; ALTER TABLE shelves RENAME TO r",
            "SELECT * FROM r",
        ),
        ("CREATE TABLE spare AS SELECT * FROM shelves", "SELECT * FROM spare"),
    ],
)
def test_a_mark_follows_a_new_name(make_project, change, query):
    project = marked(make_project(SCRIPT), "shelves.badge", "shelves.worth")
    alter(project, change)
    call(project, "schema", "introspect")
    for _ in range(3):
        assert "kestrel" not in rows(project, query) and "73519" not in rows(project, query)
        scan(project)
        assert found_in(project, "kestrel", "73519", "Bergamo") == ["Bergamo"]
    assert "Bergamo" in rows(project, query)


def test_a_join_that_is_accepted_after_the_mark_hides_its_child(make_project):
    project = make_project(
        f"{SCRIPT} CREATE TABLE x (y TEXT); INSERT INTO x VALUES ('kestrel'), ('z')"
    )
    marked(project)
    assert "kestrel" in rows(project, "SELECT y FROM x")
    call(project, "joins", "add", "x.y", "shelves.badge")
    assert "kestrel" not in rows(project, "SELECT y FROM x")
    assert not found_in(project, "kestrel")


@pytest.mark.parametrize("made", ["before the mark", "after it"])
def test_a_profiled_view_of_a_marked_column_stores_none_of_it(make_project, made):
    view = "CREATE VIEW v AS SELECT upper(badge) AS b, town FROM shelves"
    project = make_project(SCRIPT + view * (made == "before the mark"), profile={"views": True})
    marked(project)
    assert not found_in(project, "kestrel")
    alter(project, view.replace("VIEW", "VIEW IF NOT EXISTS"))
    scan(project)
    assert not found_in(project, "kestrel")
    assert rows(project, "SELECT * FROM v LIMIT 1") == "[['[masked]', 'Bergamo']]"


def test_a_scan_that_a_merge_brings_is_scrubbed(make_project, tmp_path_factory):
    project = make_project(SCRIPT)
    older = scan(project).folder
    kept = shutil.move(older, tmp_path_factory.mktemp("branch"))
    open_catalog(marked(project))
    shutil.move(kept, older.parent)
    assert found_in(project, "kestrel")
    open_catalog(project)
    assert not found_in(project, "kestrel")


@pytest.mark.parametrize("content", ["", "personal: []", None])
def test_an_emptied_file_unmasks_nothing(make_project, content):
    project = marked(make_project(SCRIPT))
    path = privacy_path(project, "db")
    path.unlink() if content is None else path.write_text(content)
    for _ in range(2):
        assert "kestrel" not in rows(project, "SELECT badge FROM shelves")
        assert "no longer lists it" in call(project, "scan").stderr
    call(project, "privacy", "set", "shelves.badge", "not-personal")
    scan(project)
    assert "kestrel" in rows(project, "SELECT badge FROM shelves")


def test_a_mark_records_who_and_when(make_project):
    (listed,) = json.loads(call(marked(make_project(SCRIPT)), "privacy", "list", "--json").stdout)
    assert (listed["column"], listed["by"], listed["at"][:2]) == ("shelves.badge", "ada", "20")


def git(folder, *arguments):
    identity = ["-c", "user.name=ada", "-c", "user.email=ada@shop.invalid"]
    command = ["git", *identity, *arguments]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def test_git_takes_no_value_and_a_clone_works(make_project, tmp_path_factory):
    project = make_project(SCRIPT)
    (project.root / ".gitignore").write_text("own")
    marked(project)
    rows(project, "SELECT 1 FROM shelves WHERE town = 'Bergamo'")
    for arguments in (["init"], ["add", "-A"], ["commit", "-m", "Scan"]):
        git(project.root, *arguments)
    committed = git(project.root, "show", "--text")
    assert [value for value in ("Bergamo", "73519", "kestrel") if value in committed] == []
    git(project.root, "clone", ".", folder := tmp_path_factory.mktemp("clone"))
    clone = Project.load(folder)
    catalog = open_catalog(clone)
    assert (len(catalog.joins()), catalog.column("shelves.town")[1].distinct_count) == (1, 2)
    assert rows(clone, "SELECT badge, town FROM shelves LIMIT 1") == "[['[masked]', 'Bergamo']]"
    scan(clone)
    assert found_in(clone, "Bergamo", "kestrel") == ["Bergamo"]
    assert (folder / ".gitignore").read_text().splitlines()[:2] == ["own", ".env"]


def test_git_takes_no_warehouse_that_lies_in_the_project(tmp_path):
    with closing(sqlite3.connect(tmp_path / "my shop.sqlite")) as db:
        db.executescript(SCRIPT)
    for name in ("unscanned.duckdb", "unscanned.duckdb.wal"):
        (tmp_path / name).write_text("Bergamo")
    urls = {"db": "sqlite:///my shop.sqlite", "later": "duckdb:///unscanned.duckdb"}
    project = write_project(tmp_path, urls | {"far": "postgresql://${NOT_SET_HERE}/shop"})
    scan_connection(project, project.connection("db"))
    (tmp_path / "my shop.sqlite-wal").write_text("Bergamo")
    git(tmp_path, "init")
    git(tmp_path, "add", "-A")
    staged = git(tmp_path, "diff", "--cached", "--text")
    assert "shelves" in staged and "Bergamo" not in staged


@pytest.mark.parametrize("engine", ENGINES)
def test_a_generated_column_is_as_personal_as_what_it_reads(make_project, engine):
    kind = "VIRTUAL" if engine == "duckdb" else "STORED"
    script = f"""
        CREATE TABLE t (badge VARCHAR(20), town VARCHAR(20), email VARCHAR(20),
            a VARCHAR(20) GENERATED ALWAYS AS (upper(badge)) {kind},
            b VARCHAR(20) GENERATED ALWAYS AS (substr(email, 1, 6)) {kind},
            c VARCHAR(20) GENERATED ALWAYS AS (replace(town, 'badge', 'x')) {kind});
        INSERT INTO t (badge, town, email) VALUES ('kestrel', 'Bergamo', 'wojtas@a.invalid');
    """
    project = marked(make_project(script.replace(" t ", " orders "), engine), "orders.badge")
    assert not found_in(project, "kestrel", "wojtas")
    assert rows(project, "SELECT a, b, c FROM orders") == "[['[masked]', '[masked]', 'Bergamo']]"


def test_logins_are_known_in_a_new_table_while_the_table_of_users_is_unchanged(make_project):
    project = make_project(
        "CREATE TABLE users (id INTEGER PRIMARY KEY, login TEXT);"
        "INSERT INTO users VALUES (1, 'qwzfox'), (2, 'vvkowl'), (3, 'sales');",
        "postgres",
    )
    scan(project)
    alter(
        project,
        "CREATE TABLE things (c7 TEXT, c8 TEXT);"
        "INSERT INTO things VALUES ('qwzfox, vvkowl', 'sales'), ('vvkowl; x', 'sales');",
    )
    scan(project)
    assert not found_in(project, "qwzfox", "vvkowl")
    assert run_probe(project, "db", "SELECT * FROM things").rows == [["[masked]", "sales"]] * 2
