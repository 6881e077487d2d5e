import json
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import psycopg
import pytest

from tests.support.projects import ENGINES, SHOP, alter, tht
from thoth_pipeline.model.structure import Table
from thoth_pipeline.profiling import table as profiling
from thoth_pipeline.project.derived import Derived
from thoth_pipeline.scan_store.store import Scan, list_scans, profile_version
from thoth_pipeline.scan_store.structure import introspect_connection
from thoth_pipeline.scanning import journal
from thoth_pipeline.scanning.batches import plan_batches, profile_batch
from thoth_pipeline.scanning.pipeline import enrich_latest, scan_connection
from thoth_pipeline.warehouse.base import Disconnected, OverLimit

KILLED_SCAN = """
import os
from thoth_pipeline.scanning.pipeline import scan_connection
from thoth_pipeline.project.folder import Project
project = Project.load()
def die(stage, done, total):
    if done == 3:
        os._exit(9)
scan_connection(project, project.connection(), progress=die)
"""


def scan(project, **options):
    return scan_connection(project, project.connection(), **options)


def version(scanned):
    scanned.profile_path.touch()  # so that it is read back, as another process would
    return profile_version(Scan(scanned.folder))


@pytest.fixture
def reads(monkeypatch):
    """The names of the tables that are counted afresh. One in `before` runs ahead of any query."""

    class Reads(list):
        def __init__(self):
            self.before = {}

    seen, read_sample, count = Reads(), profiling.read_sample, profiling.TableReader.finish

    def reading(warehouse, table, *arguments):
        seen.before.pop(table.name, int)()
        return read_sample(warehouse, table, *arguments)

    def counting(reader, *arguments, **options):
        if reader.sample:
            seen.append(reader._table.name)
        return count(reader, *arguments, **options)

    monkeypatch.setattr(profiling, "read_sample", reading)
    monkeypatch.setattr(profiling.TableReader, "finish", counting)
    return seen


def test_the_command_prints_only_json(make_project):
    summary = json.loads(tht(make_project(), "scan", "db", "--json").stdout)
    assert (summary["tables"], summary["exactTables"], summary["joins"]) == (5, 5, 5)


@pytest.mark.parametrize("engine", ENGINES)
def test_the_version_follows_the_data_alone(make_project, engine):
    project = make_project(SHOP, engine, profile={"sample_rows": 8})
    first = version(scan(project))
    assert version(scan(project)) == first
    for name in ("proofs.json", "1.journal"):
        (project.derived_dir / "profile" / "db" / name).write_bytes(b"\xff damaged}\n")
    assert version(scan(project)) == first
    alter(project, "UPDATE payments SET amount = amount + 1")
    assert version(scan(project)) != first


def test_a_rescan_reads_only_what_may_have_changed(make_project, reads):
    project = make_project(SHOP + "CREATE VIEW today AS SELECT date()", profile={"views": True})
    os.utime(project.connection().url.database, (1, 1))
    scan(project)
    reads.clear()
    scan(project)
    assert reads == ["today"]
    alter(project, "UPDATE products SET stock = 1")
    assert scan(project).profile.columns["products.stock"].sample_values == ("1",)


def test_a_killed_scan_stores_nothing_and_resumes(make_project, reads, monkeypatch):
    project = make_project(profile={"concurrency": 1, "sample_rows": 4})
    for window, reread in ((3600, range(3)), (0, [5])):
        assert subprocess.run([sys.executable, "-c", KILLED_SCAN], cwd=project.root).returncode == 9
        assert len(list_scans(project, "db")) == (0 if window else 1)
        monkeypatch.setattr(journal, "RESUME_WINDOW", timedelta(seconds=window))
        reads.clear()
        future = time.time() + 99  # so that the file proves nothing
        os.utime(project.connection().url.database, (future, future))
        scan(project)
        assert len(reads) in reread
    assert len(set(map(version, list_scans(project, "db")))) == 1


def interrupted(project, **options):
    def stop(stage, *_):
        if stage == "Joins":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        scan(project, progress=stop, **options)
    return datetime.now(UTC)


def test_a_resumed_scan_counts_again_a_table_whose_sample_changed(make_project, reads):
    project = make_project(profile={"sample_rows": 4})
    stopped = interrupted(project)
    alter(project, "UPDATE products SET stock = 1")
    reads.clear()
    resumed = scan(project)
    assert (reads, resumed.profile.columns["products.stock"].maximum) == (["products"], "1")
    assert resumed.header.extracted_at > stopped


@pytest.mark.parametrize("in_steps", [False, True])
def test_a_scan_bears_the_date_of_counts_that_it_cannot_vouch_for(make_project, reads, in_steps):
    project = make_project(include="orders", profile={"sample_rows": 8})
    connection, stopped = project.connection(), interrupted(project, exact=True)
    alter(project, "UPDATE products SET stock = 1")
    os.utime(connection.url.database, (1, 1))  # so that the file is a proof, but another one
    reads.clear()
    if in_steps:
        introspect_connection(project, connection)
    resumed = (enrich_latest if in_steps else scan_connection)(project, connection, exact=True)
    assert (reads, resumed.header.extracted_at < stopped) == ([], True)
    again = scan(project, exact=True)
    assert (reads, again.header.extracted_at > stopped) == (["orders"], True)


def in_batches(project, **options):
    connection = project.connection()
    for batch in plan_batches(connection, introspect_connection(project, connection).tables, 2):
        profile_batch(project, connection, batch, **options)


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("engine", ENGINES)
def test_batches_add_up_to_one_scan(make_project, reads, engine, exact):
    script = SHOP + 'ALTER TABLE orders ADD ".odd" TEXT'
    project = make_project(script, engine, profile={"sample_rows": 8})
    whole = version(scan(project, exact=exact))
    shutil.rmtree(project.derived_dir)
    in_batches(project, exact=exact)
    reads.clear()
    assert version(enrich_latest(project, project.connection(), exact=exact)) == whole
    assert (reads, len(list_scans(project, "db"))) == ([], 2)


def test_a_whole_scan_builds_the_catalog_and_its_steps_leave_that_to_the_next(make_project):
    project = make_project()
    connection, folder = project.connection(), Derived.CATALOG.path(project, "db")
    introspect_connection(project, connection)
    enrich_latest(project, connection)
    assert not folder.exists()
    scan(project)
    assert len(list(folder.glob("*.sqlite"))) == 4


def test_batches_leave_a_metered_warehouse_to_the_last_step(make_project, reads, monkeypatch):
    monkeypatch.setattr("thoth_pipeline.warehouse.engines.sqlite.Engine.metered", True)
    project = make_project()
    in_batches(project)
    assert reads == []
    assert len(enrich_latest(project, project.connection()).profile.tables) == len(reads) == 5


def test_many_empty_tables_take_few_queries_and_give_the_same_profile(make_project, monkeypatch):
    tables = "".join(f"CREATE TABLE t{n} (id int PRIMARY KEY, email text);" for n in range(9))
    project = make_project(f"{SHOP}{tables} INSERT INTO t4 VALUES (1, 'a')", "postgres")
    one_by_one = scan(project)
    shutil.rmtree(project.derived_dir)
    monkeypatch.setattr("thoth_pipeline.profiling.sample.TABLES_PER_QUERY", 7)
    together = scan(project)
    assert version(together) == version(one_by_one)
    assert together.profile.query_count < one_by_one.profile.query_count - 3


def test_a_mistyped_exclusion_is_named_with_the_table_that_it_lets_in(make_project):
    project = make_project(exclude=["paymnts", "ORDERS", "*_tmp"])
    for command in ("scan", "doctor"):
        done = tht(project, command)
        (warning,) = (line for line in (done.stdout + done.stderr).splitlines() if "warn" in line)
        assert "paymnts" in warning and "Did you mean payments?" in warning


def test_batches_are_balanced_and_leave_views_out(make_project):
    tables = [Table(name=str(n), estimated_rows=n * 10**6) for n in (1, 2, 3, 6)]
    tables.append(Table(name="v", kind="view"))
    planned = plan_batches(make_project().connection(), tables, 2, exact=True)
    assert [[table.name for table in batch] for batch in planned] == [["6"], ["3", "2", "1"]]


def test_two_scans_at_once_both_finish(make_project):
    project = make_project()
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: tht(project, "scan"), range(2)))
    first, second = list_scans(project, "db")
    assert version(first) == version(second)


@pytest.mark.parametrize("engine", ["sqlite", "postgres"])
def test_what_is_dropped_mid_scan_is_a_warning(make_project, reads, engine):
    project = make_project(SHOP, engine, profile={"concurrency": 1})
    reads.before["payments"] = lambda: alter(project, "DROP TABLE payments")
    reads.before["orders"] = lambda: alter(project, "ALTER TABLE orders DROP COLUMN note")
    profile = scan(project).profile
    assert [(w.table.name, w.column) for w in profile.warnings] == [
        ("orders", "note"),
        ("payments", None),
    ]
    counts = {each.table.name: each.row_count for each in profile.tables}
    assert (counts["payments"], counts["orders"]) == (None, 12)


def test_a_lost_connection_fails_the_scan(make_project, reads, postgres):
    project = make_project(SHOP, "postgres")
    name = project.connection().url.database

    def shut_out():
        with psycopg.connect(f"{postgres}/postgres", autocommit=True) as db:
            db.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
            sessions = (
                "SELECT pg_terminate_backend(pid, 9000) FROM pg_stat_activity WHERE datname = %s"
            )
            db.execute(sessions, [name])

    reads.before["payments"] = shut_out
    with pytest.raises(Disconnected):
        scan(project)
    assert list_scans(project, "db") == []


def test_counting_in_duckdb_and_here_give_the_same(make_project, monkeypatch):
    rows = "SELECT n, n % 3 AS few, 'k' || n % 2 AS kind, 'v' || n AS many FROM range(999) t(n)"
    project = make_project(f"CREATE TABLE t AS {rows}", "duckdb", profile={"sample_rows": 200})
    pushed_down = version(scan(project, exact=True))
    shutil.rmtree(project.derived_dir)
    monkeypatch.setattr("thoth_pipeline.warehouse.engines.duckdb.Engine.max_pushdown_cells", 0)
    widths, stream = [], profiling.count_stream
    monkeypatch.setattr(profiling, "count_stream", lambda b, n: widths.append(n) or stream(b, n))
    assert (version(scan(project, exact=True)), widths) == (pushed_down, [2])


def too_slow(*_):
    raise OverLimit("canceling statement due to statement timeout")


def test_a_resumed_scan_tries_again_what_failed(make_project, monkeypatch):
    project = make_project(include="orders", profile={"sample_rows": 8})
    with monkeypatch.context() as patched:
        patched.setattr(profiling, "count_stream", too_slow)
        interrupted(project, exact=True)
    profile = scan(project, exact=True).profile
    assert ([each.exactness for each in profile.tables], profile.warnings) == (["exact"], ())


def test_a_table_too_slow_to_count_keeps_its_sample(make_project, monkeypatch):
    monkeypatch.setattr("thoth_pipeline.profiling.table.count_stream", too_slow)
    profile = scan(make_project(include="orders", profile={"sample_rows": 8}), exact=True).profile
    assert [each.exactness for each in profile.tables] == ["estimated"]
    assert profile.columns["orders.status"].counts_exactness == "estimated"
    assert ["timeout" in warning.message for warning in profile.warnings] == [True]
