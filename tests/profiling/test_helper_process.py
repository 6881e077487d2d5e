import os
import subprocess
import sys

from tests.support.projects import SHOP
from thoth_pipeline.profiling.helper_process import HelperProcess
from thoth_pipeline.profiling.table import TableReader
from thoth_pipeline.scanning import batches
from thoth_pipeline.scanning.pipeline import scan_connection
from thoth_pipeline.warehouse.registry import open_warehouse

ODD = """
CREATE TABLE nothing_yet (id INT, label TEXT);
CREATE TABLE odd AS SELECT n AS id, {'size': n % 2, 'email': 'a@b.org'} AS extra, NULL AS blank,
    repeat('é', 300) AS long, 'a'::BLOB AS bytes, n / 3 AS ratio FROM range(9) AS t(n);
"""
KILLED = """
import functools, os, subprocess, sys
from thoth_pipeline.profiling.helper_process import HelperProcess
subprocess.Popen = functools.partial(subprocess.Popen, pass_fds=[int(sys.argv[1])])
with HelperProcess(1) as helper:
    os.kill(os.getpid(), 9)
"""


def test_it_gives_what_the_scan_itself_would_until_it_dies(make_project):
    with open_warehouse(make_project(SHOP + ODD, "duckdb").connection()) as warehouse:
        tables = warehouse.introspect()
        marks = {(table.ref, "id"): True for table in tables[:2]}
        readings = [TableReader(warehouse, table).finish(marks, exact=False) for table in tables]
    with HelperProcess(1) as helper:
        assert helper.results(readings) == [reading.result() for reading in readings]
        helper._process.kill()
        assert helper.results(readings) is None


def test_a_scan_with_it_stores_the_same(make_project, monkeypatch):
    alone, helped = make_project(), make_project()
    expected = scan_connection(alone, alone.connection())
    answers, ask = [], HelperProcess.results
    monkeypatch.setattr(batches, "is_worth_a_process", bool)
    monkeypatch.setattr(HelperProcess, "results", lambda *a: answers.append(r := ask(*a)) or r)
    found = scan_connection(helped, helped.connection())
    assert any(answers)
    assert found.profile.columns == expected.profile.columns
    assert found.relationships == expected.relationships


def test_a_scan_goes_on_where_it_cannot_start(make_project, monkeypatch):
    project = make_project()
    monkeypatch.setattr(batches, "is_worth_a_process", bool)
    monkeypatch.setattr(sys, "executable", str(project.root / "missing"))
    assert len(scan_connection(project, project.connection()).relationships.joins) == 5


def test_it_ends_when_its_parent_is_killed():
    # It inherits the writing end of this pipe, which therefore closes only once it has ended.
    reading, writing = os.pipe()
    killed = subprocess.run([sys.executable, "-c", KILLED, str(writing)], pass_fds=[writing])
    os.close(writing)
    with os.fdopen(reading, "rb") as pipe:
        assert (killed.returncode, pipe.read()) == (-9, b"")
