"""A rescan reads what changed, and gives what a full scan gives."""

import os
import random
import shutil
import signal
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta

import numpy as np
import psycopg
import pyarrow as pa
import pytest

from tests.support.marks import set_override
from tests.support.postgres import create_database, postgres_server
from tests.support.projects import alter, run_script, tht, write_project
from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.joins import discovery
from thoth_pipeline.joins.rescan.memory import Memory
from thoth_pipeline.joins.rescan.weighings import Weighings
from thoth_pipeline.joins.samples.codes import encode
from thoth_pipeline.scan_store.structure import introspect_connection
from thoth_pipeline.scanning import unchanged
from thoth_pipeline.scanning.batches import plan_batches, profile_batch
from thoth_pipeline.scanning.pipeline import enrich_latest, scan_connection

STORE = """
CREATE TABLE countries AS
    SELECT 'K' || n AS code, 'Land ' || n AS title FROM generate_series(1, 30) n;
CREATE TABLE customers AS
    SELECT 1000 + 3 * n AS id, 'ann' || n || '@mail.org' AS email, 'K' || 1 + n % 30 AS country
    FROM generate_series(1, 150) n;
CREATE TABLE newsletter AS SELECT email AS sent_to, id % 4 AS issue FROM customers LIMIT 90;
CREATE TABLE products AS
    SELECT n AS id, 'SKU-' || n AS sku, n % 9 AS shelf FROM generate_series(1, 80) n;
CREATE TABLE orders AS
    SELECT n AS id, 1003 + 3 * (n * 7 % 150) AS customer_id, date '2024-01-01' + n % 50 AS day
    FROM generate_series(1, 250) n;
CREATE TABLE order_lines (order_id int, line int, item text, amount numeric)
    PARTITION BY LIST (line);
CREATE TABLE first_lines PARTITION OF order_lines FOR VALUES IN (1);
CREATE TABLE other_lines PARTITION OF order_lines DEFAULT;
INSERT INTO order_lines
    SELECT n, line, 'SKU-' || 1 + n * line % 80, n * 1.5
    FROM generate_series(1, 190) n, generate_series(1, 2) line;
CREATE TABLE visits AS
    SELECT 50000 + n AS id, 1 + n * 11 % 80 AS product_id FROM generate_series(1, 3000) n;
CREATE TABLE reviews (id int PRIMARY KEY, visit_id int, parent_id int REFERENCES reviews);
INSERT INTO reviews SELECT n, 50000 + n * 29, nullif(n / 3, 0) FROM generate_series(1, 100) n;
CREATE TABLE weather AS
    SELECT md5(n::text) AS station, n * 0.37 AS rain FROM generate_series(1, 60) n;
"""
CHANGES = [
    "INSERT INTO products VALUES (80 + {turn}, 'NEW-{turn}', 1)",
    "INSERT INTO orders VALUES (900 + {turn}, 5, '2024-03-01')",
    "INSERT INTO other_lines VALUES ({turn}, 3 + {turn}, 'SKU-1', 2.5)",
    "INSERT INTO customers SELECT id, 'twin{turn}@mail.org', country FROM customers LIMIT 1",
    "UPDATE orders SET customer_id = customer_id + 1",
    "UPDATE products SET sku = 'OLD' || sku",
    "UPDATE newsletter SET sent_to = 'x' || sent_to",
    "UPDATE visits SET product_id = 1 + product_id % 40",
    "DELETE FROM customers WHERE id % 5 = {turn} % 5",
    "DELETE FROM visits WHERE id % 7 = {turn} % 7",
    "TRUNCATE countries",
    "VACUUM FULL visits",
    "ALTER TABLE products ADD made_in_{turn} text DEFAULT 'K7'",
    "CREATE TABLE stock_of_{word} AS SELECT sku AS article, id % 3 AS bin FROM products",
    "CREATE TABLE bounces_{word} AS SELECT email AS target FROM customers LIMIT 70",
    "CREATE TABLE IF NOT EXISTS shelves AS SELECT n AS id FROM generate_series(0, 8) n",
    "CREATE TABLE IF NOT EXISTS raw_orders AS TABLE orders",
    "DROP TABLE IF EXISTS reviews",
]
SAMPLED = {"profile": {"sample_rows": 400}}
LARGE = "CREATE TABLE large AS SELECT n, n % 7 AS m FROM generate_series(1, 2000) n;"
SMALL = "CREATE TABLE small AS SELECT n FROM generate_series(1, 5) n; CREATE TABLE other (n int);"


def scan(project, **options):
    return scan_connection(project, project.connection(), **options)


def scan_in_batches(project):
    connection = project.connection()
    for batch in plan_batches(connection, introspect_connection(project, connection).tables, 2):
        profile_batch(project, connection, batch)
    return enrich_latest(project, connection)


def read(scanned):
    return {each.table.name for each in scanned.figures.head.tables if not each.read_at}


def url_of(project):
    return project.connection().settings.url.get_secret_value()


def session(project):
    """It has just reported its counts, so the server gets those of its next write seconds late."""
    db = psycopg.connect(url_of(project), autocommit=True)
    db.execute("SELECT count(*) FROM pg_class")
    return db


def until(db, condition):
    deadline = time.monotonic() + 30
    while not db.execute(f"SELECT {condition}").fetchone()[0]:
        assert time.monotonic() < deadline, condition
        time.sleep(0.02)


@pytest.fixture
def sampled_again(monkeypatch):
    """The skipped tables whose rows the search for joins asked for."""
    names, read_sample = set(), discovery.read_sample
    monkeypatch.setattr(
        discovery, "read_sample", lambda w, t, *a: names.add(t.name) or read_sample(w, t, *a)
    )
    return names


def assert_alike(rescan, full, why):
    assert rescan.profile.columns == full.profile.columns, why
    undated = tuple(each.model_copy(update={"read_at": None}) for each in rescan.profile.tables)
    assert (undated, rescan.profile.warnings) == (full.profile.tables, full.profile.warnings), why
    found, expected = rescan.relationships, full.relationships
    assert found.derivations == expected.derivations, why
    # A sampled table's key stays known after the join has gone for which it was tested.
    assert set(found.keys) >= set(expected.keys), why
    assert {key.table.name for key in set(found.keys) - set(expected.keys)} <= {"visits"}, why
    assert [j.link for j in found.joins] == [j.link for j in expected.joins], why
    for join, other in zip(found.joins, expected.joins, strict=True):
        assert join.model_copy(update={"confidence": other.confidence}) == other, why
        assert join.confidence == pytest.approx(other.confidence, abs=0.021), why


@pytest.mark.parametrize("seed", range(int(os.environ.get("THOTH_TEST_SEEDS", "2"))))
def test_a_rescan_gives_what_a_full_scan_gives(make_project, tmp_path, seed):
    project, chance = make_project(STORE, "postgres", **SAMPLED), random.Random(seed)
    twin = write_project(tmp_path, {"db": {"url": url_of(project), **SAMPLED}})
    assert_alike(scan(project), scan(twin), "the first scan")
    for turn, word in enumerate(("ash", "elm", "fir", "oak", "yew", "bay"), 1):
        changes = chance.sample(CHANGES, chance.choice((1, 1, 2)))
        with closing(session(project)) as db:
            for change in changes:
                db.execute(change.format(turn=turn, word=word))
            if chance.random() < 0.5:
                db.close()
            rescan = chance.choice((scan, scan_in_batches))(project)
        assert "weather" not in read(rescan)
        assert_alike(rescan, scan(twin, full=True), changes)
        catalogs = [open_catalog(each) for each in (project, twin)]
        assert len({catalog.versions["scanned"] for catalog in catalogs}) == 1, changes


def test_joins_are_found_and_lost_without_sampling_the_other_tables(make_project, sampled_again):
    project = make_project(STORE, "postgres", **SAMPLED)
    alter(project, "DROP TABLE newsletter")

    def parents_of(child):
        joins = scan(project).relationships.joins
        return {j.parent.name for j in joins if j.child.name == child and j.status == "accepted"}

    assert parents_of("orders") == {"customers"}
    alter(project, "INSERT INTO orders VALUES (251, 1003, '2024-03-01')")
    assert parents_of("orders") == {"customers"}
    assert sampled_again == {"order_lines"}  # to count its orphans
    alter(project, "UPDATE orders SET customer_id = customer_id + 1")
    assert parents_of("orders") == set()
    alter(
        project, "CREATE TABLE stock AS SELECT sku AS article FROM products, generate_series(1, 2)"
    )
    assert parents_of("stock") == {"products"}
    assert sampled_again == {"order_lines"}


def test_no_code_of_a_withheld_value_is_stored(make_project):
    project = make_project(STORE, "postgres", **SAMPLED)

    def is_stored(text):
        code = np.int64(encode([pa.array([text])])[0][0]).tobytes()
        return any(code in p.read_bytes() for p in project.root.rglob("*") if p.is_file())

    products = next(table.ref for table in scan(project).tables if table.name == "products")
    assert (is_stored("SKU-7"), is_stored("ann7@mail.org")) == (True, False)
    set_override(project, "db", products, "sku", personal=True)
    assert not is_stored("SKU-7")
    scan(project)
    assert (is_stored("K7"), is_stored("SKU-7")) == (
        True,
        False,
    )  # nor in the column that refers to it


def test_where_a_withheld_number_lies_in_a_key_is_not_stored(make_project):
    project = make_project(STORE, "postgres", **SAMPLED)
    orders = next(table.ref for table in scan(project).tables if table.name == "orders")
    set_override(project, "db", orders, "customer_id", personal=True)
    joins = scan(project).relationships.joins
    stored = Weighings(Memory.read(project.derived_dir / "joins/db/memory.bin")).earlier(orders)
    assert {found.values for (own, *_), found in stored.items() if own == ("customer_id",)} == {
        None
    }
    alter(project, "CREATE TABLE unrelated AS SELECT 'z' AS z")
    assert [(j.link, j.status, j.orphan_rate) for j in scan(project).relationships.joins] == [
        (j.link, j.status, j.orphan_rate) for j in joins
    ]


@pytest.mark.parametrize(
    ("change", "changed"),
    [
        ("SELECT pg_current_xact_id()", set()),
        ("VACUUM ANALYZE other", set()),
        ("INSERT INTO small VALUES (6)", {"small"}),
        ("UPDATE small SET n = 9 WHERE n = 1", {"small"}),
        ("DELETE FROM small WHERE n = 1", {"small"}),
        ("UPDATE large SET m = 0 WHERE n = 1", {"large"}),
        ("DELETE FROM large WHERE n = 1", {"large"}),
        ("CREATE TABLE heir () INHERITS (small)", {"small", "heir"}),
        ("ALTER TABLE small DROP n, ADD n int", {"small"}),
        ("SELECT pg_stat_reset(), pg_current_xact_id()", {"large"}),
    ],
)
def test_what_was_committed_a_moment_ago_is_seen(make_project, change, changed):
    project = make_project(LARGE + SMALL, "postgres", **SAMPLED)
    scan(project)
    with closing(session(project)) as db:
        db.execute(change)
        assert read(scan(project)) == changed


def test_another_label_role_or_row_policy_is_a_change(make_project):
    project = make_project(
        SMALL + "CREATE TYPE mood AS ENUM ('sad'); CREATE TABLE t AS SELECT 'sad'::mood AS m",
        "postgres",
    )
    scan(project)
    alter(project, "ALTER TYPE mood RENAME VALUE 'sad' TO 'calm'")
    assert scan(project).profile.columns["public.t.m"].sample_values == ("calm",)
    role = f"reader_{project.connection().url.database}"
    alter(project, f"CREATE ROLE {role} LOGIN; GRANT SELECT ON small, other, t TO {role}")
    reader = write_project(project.root, {"db": url_of(project).replace("postgres@", f"{role}@")})
    assert (read(scan(reader)), read(scan(reader))) == ({"small", "other", "t"}, set())
    alter(project, f"ALTER TABLE small ENABLE ROW LEVEL SECURITY; REVOKE SELECT ON t FROM {role}")
    assert read(scan(reader)) == {"small", "t"}


def test_counters_that_stand_still_prove_nothing_on_a_replica_or_after_a_crash(tmp_path):
    with postgres_server() as server:
        url = create_database(server)
        run_script(url, LARGE + SMALL)
        primary = write_project(tmp_path / "primary", {"db": {"url": url, **SAMPLED}})
        with postgres_server(copy_of=server) as standby, closing(session(primary)) as db:
            settings = {"url": url.replace(server, standby), **SAMPLED}
            replica = write_project(tmp_path / "replica", {"db": settings})
            scan(replica)
            db.execute("UPDATE small SET n = 0")
            with closing(session(replica)) as following:
                until(following, "max(n) = 0 FROM small")
            assert read(scan(replica)) == {"small", "large"}

        for turn in range(2):  # the second crash leaves the counters as the first did, at zero
            scan(primary)
            with closing(session(primary)) as db:
                db.execute(f"UPDATE small SET n = {turn + 1}")
                os.kill(db.info.backend_pid, signal.SIGKILL)
            time.sleep(0.2)
            with closing(when_up(primary)):
                pass
            assert read(scan(primary)) == {"small", "large"}


def when_up(project):
    for _ in range(300):
        try:
            return session(project)
        except psycopg.OperationalError:
            time.sleep(0.1)
    return session(project)


def test_writes_that_are_not_counted_are_seen(make_project):
    project = make_project(SMALL, "postgres")
    alter(project, "ALTER TABLE small SET (autovacuum_enabled = false)")
    alter(project, f"ALTER DATABASE {project.connection().url.database} SET track_counts = off")
    try:
        scan(project)
        alter(project, "UPDATE small SET n = 0")
        assert read(scan(project)) == {"small"}
    finally:
        alter(project, f"ALTER DATABASE {project.connection().url.database} RESET track_counts")


def test_figures_say_their_age_and_are_read_again_when_too_old(make_project, monkeypatch):
    project = make_project(SMALL, "postgres")

    def scan_days_ago(days):
        class Clock(datetime):
            @classmethod
            def now(cls, tz=None):
                return datetime.now(UTC) - timedelta(days=days)

        monkeypatch.setattr(unchanged, "datetime", Clock)
        return scan(project)

    scan_days_ago(9)
    alter(project, "INSERT INTO other VALUES (1)")
    assert read(scan_days_ago(3)) == {"other"}
    told = tht(project, "tool", "entity_details", "-f", "-", stdin=DETAILS).stdout
    assert "Its rows were read 9 days ago" in told and "the oldest were read 9 days ago" in told
    assert read(scan_days_ago(0)) == {"small"}
    assert read(scan(project, full=True)) == {"small", "other"}


DETAILS = '{"connectionName": "db", "targets": [{"display": "small"}]}'


@pytest.mark.parametrize("lost", [".thoth", "relationship-profile.json", "counts.json"])
def test_what_a_clone_lacks_is_read_again(make_project, lost):
    project = make_project(SMALL, "postgres")
    first = scan(project)
    for path in project.root.rglob(lost):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    assert (read(again := scan(project)), again.profile) == ({"small", "other"}, first.profile)


def test_of_a_folder_only_the_files_that_changed_are_read(tmp_path):
    (data := tmp_path / "data").mkdir()
    for name in ("birds", "trees"):
        (data / f"{name}.csv").write_text("id,kind\n1,a\n2,b\n")
        os.utime(data / f"{name}.csv", (1, 1))
    project = write_project(tmp_path, {"db": "duckdb:///data"})
    scan(project)
    (data / "trees.csv").write_text("id,kind\n1,a\n2,c\n")
    assert read(scan(project)) == {"trees"}
