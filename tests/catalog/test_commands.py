import json
import subprocess
import sys

import pytest

from tests.catalog.scans import SHOP, scanned_project
from tests.support.in_process import call
from tests.support.projects import alter


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return scanned_project(tmp_path_factory.mktemp("commands"), SHOP)


def test_introspect_then_diff(make_project):
    project = make_project("CREATE TABLE t (id INTEGER PRIMARY KEY, old TEXT)")
    assert "no scan" in call(project, "schema", "columns", "t", code=1).stderr
    assert "1 table and 2 columns" in call(project, "schema", "introspect").stdout
    alter(project, "ALTER TABLE t DROP COLUMN old")
    call(project, "schema", "introspect")
    [change] = json.loads(call(project, "schema", "diff", "--json").stdout)["changes"]
    assert (change["kind"], change["subject"]) == ("column_dropped", "t.old")
    assert "Unknown scan" in call(project, "schema", "diff", "../x", code=1).stderr


def test_columns(project):
    found = json.loads(call(project, "schema", "columns", "ORDERS", "--json").stdout)
    assert (found["table"], found["description"]) == ("orders", "One row per purchase")
    assert found["columns"][0] == {"name": "id", "description": "", "type": "INTEGER", "pk": True}
    assert "Did you mean orders" in call(project, "schema", "columns", "ordrs", code=1).stderr


def test_columns_imports_nothing_heavy(project):
    call(project, "schema", "columns", "orders")
    code = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); "
    code += "from thoth_pipeline.cli.main import main; main()"
    command = [sys.executable, "-c", code, "schema", "columns", "orders"]
    loaded = set(subprocess.check_output(command, cwd=project.root, text=True).split())
    assert "sqlite3" in loaded
    assert not loaded & {"sqlglot", "sqlalchemy", "duckdb", "numpy", "pyarrow", "rich", "filelock"}


def test_render(project):
    text = call(project, "schema", "render").stdout
    assert "status TEXT  -- Where the parcel is; seen: 'paid', 'in_transit'" in text
    assert "orders.customer_id = customers.id" in text
    assert "customers" not in call(project, "schema", "render", "orders").stdout
    assert "}o--||" in call(project, "schema", "render", "--format", "mermaid").stdout


def test_search_and_describe(project):
    assert "orders.status" in call(project, "search", "parcels").stdout
    assert "Nothing matches" in call(project, "search", "zebra", code=1).stderr
    text = call(project, "describe", "customers").stdout
    assert all(part in text for part in ("100 rows", "'gold'", "hidden: personal", "declared"))
