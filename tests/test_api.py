import gc
import subprocess
import sys

import pytest

import thoth_pipeline as thoth
from tests.support.projects import write_project
from thoth_pipeline.demo.project import open_demo
from thoth_pipeline.demo.session import reviewed_session


def imported_by(code):
    script = f"{code}; import sys; print(*sys.modules)"
    return subprocess.check_output([sys.executable, "-c", script], text=True).split()


def test_every_name_loads_without_dagster_and_only_when_asked_for():
    assert "dagster" not in imported_by("from thoth_pipeline import *")
    assert "pydantic" not in imported_by("import thoth_pipeline")
    with pytest.raises(AttributeError, match="no attribute 'scna'"):
        _ = thoth.scna


def test_a_verb_leaves_the_callers_garbage_collection_as_it_was(tmp_path):
    before = gc.get_threshold()
    gc.set_threshold(800, 9, 8)
    try:
        with pytest.raises(thoth.ThothError):
            thoth.link(write_project(tmp_path, {}), "How many orders?")
        assert gc.get_threshold() == (800, 9, 8)
    finally:
        gc.set_threshold(*before)


def test_each_verb_takes_the_connection_that_it_is_given(make_database, tmp_path):
    other = make_database("CREATE TABLE notes (n INT)")
    project = write_project(tmp_path, {"other": other, "shop": make_database()})
    assert thoth.scan(project, "shop").tables == 5
    assert thoth.open_catalog(project, "shop").table("ORDERS").display == "orders"
    assert "payments" in thoth.link(project, "All payments", connection="shop").proposal.tables
    checked = thoth.check_sql(project, "SELECT stats FROM orders", connection="shop")
    assert [finding.code for finding in checked.findings] == ["unknown_column"]
    result = thoth.query(project, "SELECT order_id FROM orders", connection="shop", limit=2)
    assert (len(result.rows), result.truncated) == (2, True)
    with pytest.raises(thoth.ThothError, match="Name a connection: other, shop"):
        thoth.query(project, "SELECT 1")
    with pytest.raises(thoth.ThothError, match="not_read_only"):
        thoth.query(project, "DELETE FROM orders", connection="shop")


def test_an_answer_is_read_as_arrow(tmp_path):
    project = open_demo(tmp_path / "demo")
    thoth.scan(project)
    session = thoth.open_session(project, reviewed_session(project).id)
    answer = thoth.read_answer(session)
    assert answer.num_rows > 1
    assert "revenue" in answer.column_names
