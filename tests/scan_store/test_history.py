import json
import random
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.projects import alter, tht, write_project
from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.catalog.sentences import table_facts
from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.model.profile import TableProfile
from thoth_pipeline.scan_store.data_changes import follow
from thoth_pipeline.scan_store.history import data_alerts, events
from thoth_pipeline.scan_store.store import store_lock
from thoth_pipeline.scanning.pipeline import scan_connection

MONDAY = datetime(2025, 1, 6, tzinfo=UTC)


def load(start, end, kinds="['web', 'shop', 'phone']"):
    return f"""INSERT INTO orders SELECT n, DATE '2024-01-01' + (n // 500)::INT,
        {kinds}[(1 + hash(n) % len({kinds}))::INT], if(hash(n, 1) % 5 = 0, NULL, n % 90)
        FROM range({start}, {end}) t(n);"""


ORDERS = "CREATE TABLE orders (order_id INT, day DATE, channel TEXT, weight INT);"


def scan(project, script=None):
    if script:
        alter(project, script)
    stored = scan_connection(project, project.connection())
    return [str(each) for each in data_alerts(project, project.connection(), stored)]


def reported(sizes, exactness="exact"):
    """The day and the kind of each finding, for a table scanned daily."""
    past, found = None, []
    for day, rows in enumerate(sizes):
        table = TableProfile(table=TableRef(None, None, "t"), row_count=rows, exactness=exactness)
        past, findings = follow(past, table, (), (), MONDAY + timedelta(days=day))
        found += [(day, each.kind) for each in findings]
    return found


def on_weekdays(days):
    return [1000 * sum(d % 7 < 5 for d in range(day + 1)) for day in range(days)]


def test_growth_rhythm_and_noise_raise_nothing():
    chance = random.Random(0)
    assert reported([1000 * day for day in range(1, 60)]) == []
    assert reported([round(100 * 1.3**day) for day in range(40)]) == []
    assert reported(on_weekdays(60)) == []
    assert reported([round(1e6 * chance.uniform(0.9, 1.1)) for _ in range(60)], "estimated") == []
    assert reported([500] * 60) == []
    dips = [(300 if day % 7 > 4 else 1000) + day for day in range(60)]
    assert reported(dips) == [(5, "volume_dropped")]


def test_loads_that_stop_shrink_or_double():
    steady = [10_000 + 100 * day for day in range(10)]
    assert reported(steady + steady[-1:] * 5) == [(11, "data_stale")]
    assert reported([*on_weekdays(19), *[15_000] * 9]) == [(23, "data_stale")]
    assert reported([*steady, 8_000, 11_100]) == [(10, "volume_dropped")]
    assert reported([*steady, 22_000]) == [(10, "volume_jumped")]


def test_a_sampled_table_grows_quietly_and_its_fall_is_not_pushed_out(make_database, tmp_path):
    url = make_database(ORDERS + load(0, 80_000), "duckdb")
    project = write_project(tmp_path, {"db": {"url": url, "keep_scans": 2}})
    assert scan(project) == []
    for start in range(80_000, 110_000, 10_000):
        assert scan(project, load(start, start + 10_000)) == []
    emptied = "table emptied: main.orders (about 110,000 rows to 0)"
    assert scan(project, "DELETE FROM orders") == [emptied]
    for _ in range(3):
        assert "table emptied" in scan(project)[0]
    assert emptied in tht(project, "schema", "diff").stdout
    [change] = json.loads(tht(project, "schema", "diff", "--json").stdout)["changes"]
    assert (change["kind"], change["data"]) == ("table_emptied", True)
    assert scan(project, load(0, 120_000)) == []


@pytest.mark.parametrize("rows", [3_000, 90_000])
def test_nulls_keys_and_categories(make_project, rows):
    project = make_project(ORDERS + load(0, rows), "duckdb")
    scan(project)
    script = """UPDATE orders SET weight = NULL WHERE order_id % 2 = 0;
        UPDATE orders SET order_id = order_id // 2, channel = replace(channel, 'shop', 'kiosk')"""
    found = scan(project, script)
    assert [each.partition(" (")[0] for each in found] == [
        "key broken: main.orders.order_id",
        "category added: main.orders.channel",
        "category removed: main.orders.channel",
        "nulls jumped: main.orders.weight",
    ]
    assert "'kiosk'" in found[1] and "'shop'" in found[2]
    tht(project, "privacy", "set", "orders.channel", "personal")
    kept = (project.scans_dir("db") / "history.json").read_text()
    assert not any(word in kept for word in ("kiosk", "shop", "phone"))
    assert "history.json" in (project.root / ".gitignore").read_text()


def member(piece, rows, weight="n % 90"):
    return f"""CREATE TABLE hits_{piece} AS SELECT n::INT AS hit_id, ({weight})::INT AS weight
        FROM range({rows}) t(n);"""


def test_a_new_day_is_held_against_the_days_before_it(make_project):
    project = make_project("".join(member(f"2024010{d}", 1000) for d in range(1, 6)), "duckdb")
    assert scan(project) == []
    assert scan(project, member("20240106", 900) + member("20990101", 0)) == []
    script = member("20240107", 0) + member("20240108", 12) + member("20240109", 950, "NULL")
    assert scan(project, script) == [
        "table emptied: main.hits_20240107 (about 0 rows; the tables before it had 900 or more)",
        "volume dropped: main.hits_20240108 (about 12 rows; the tables before it had 900 or more)",
        "nulls jumped: main.hits_20240109.weight (0.0% to 100.0% of rows)",
    ]
    assert scan(project, member("20240110", 1100)) == []


def test_a_new_month_may_start_small(make_project):
    project = make_project("".join(member(f"20240{m}", 1000) for m in range(1, 4)), "duckdb")
    scan(project)
    assert scan(project, member("202404", 12)) == []


def test_a_key_of_two_columns_that_repeats(make_project):
    lines = "SELECT n // 4 AS order_id, n % 4 AS line_no, n % 7 AS units FROM range({}, {}) t(n)"
    project = make_project("CREATE TABLE lines AS " + lines.format(0, 1000), "duckdb")
    scan(project)
    assert scan(project, "INSERT INTO lines " + lines.format(1000, 1100)) == []
    assert scan(project, "INSERT INTO lines " + lines.format(1090, 1100)) == [
        "key broken: main.lines (rows repeat in order_id, line_no)"
    ]
    assert scan(project) == []


def test_a_join_that_loses_its_matches(make_project):
    script = """CREATE TABLE shops AS SELECT n AS shop_id FROM range(1, 51) t(n);
        CREATE TABLE sales AS SELECT n AS sale_id, 1 + n % 50 AS shop_id FROM range(1000) t(n)"""
    scan(project := make_project(script, "duckdb"))
    assert scan(project, "UPDATE sales SET shop_id = shop_id + 50 WHERE shop_id > 40") == [
        "key broken: main.sales.shop_id (0.0% to 20.0% of rows have no match in main.shops)"
    ]
    assert scan(project) == []


def test_a_damaged_history_starts_again_from_the_scans(make_project):
    project = make_project(ORDERS + load(0, 100), "duckdb")
    scan(project)
    scan(project, "DELETE FROM orders; ALTER TABLE orders DROP COLUMN weight")
    whole = events(project, project.connection())
    assert [change.kind for change in whole[0].changes] == ["column_dropped", "table_emptied"]
    (project.scans_dir("db") / "history.json").write_text("{")
    with store_lock(project, "db"):  # a reader does not wait for a scan
        assert events(project, project.connection()) == whole
    (project.scans_dir("db") / "history.json").unlink()
    (project.root / ".gitignore").unlink()
    assert events(project, project.connection()) == whole
    assert "table_emptied" in (project.scans_dir("db") / "history.json").read_text()
    assert "history.json" in (project.root / ".gitignore").read_text()


def test_numbers_and_dates_stored_as_text_are_flagged(make_project):
    script = """CREATE TABLE t AS SELECT (n * 1.5)::TEXT AS price, '0' || n AS shelf,
        strftime(DATE '2024-01-01' + n::INT, '%d/%m/%Y') AS sold FROM range(50) r(n)"""
    scan(project := make_project(script, "duckdb"))
    facts = set(table_facts(open_catalog(project).table("t")))
    assert {"Numbers stored as text: price", "Dates stored as text: sold"} <= facts
