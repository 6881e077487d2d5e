"""Kinds of schema that real data showed, on rows that the model was not fitted on."""

import pytest

from benchmarks import tpch
from tests.joins.test_discovery import accepted, keys, table
from tests.support.projects import write_project
from thoth_pipeline.checking.check import check_query
from thoth_pipeline.knowledge_store.files import imports_dir
from thoth_pipeline.knowledge_store.imports import Import, ImportedJoin
from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.profiling import table as profiling
from thoth_pipeline.project.documents import write_json
from thoth_pipeline.warehouse.base import WarehouseError

THRICE = "SELECT 1 UNION SELECT 2 UNION SELECT 3"


def unknown_joins(project, sql):
    findings = check_query(project, "db", sql).findings
    return [finding for finding in findings if finding.code == "unknown_join"]


def test_audit_columns_lead_to_the_few_users_and_not_to_all_people(make_project, scanned):
    audit = "1 AS creator, NULLIF(n % 3, 0) AS changed_by, CASE WHEN n = 2 THEN 1 END AS voided_by"
    names = ("wards", "beds", "diets", "shifts", "rounds", "charts")
    script = table("people", 60, f"n AS id, 'x' || n AS surname, {audit}")
    script += table("users", 3, "n AS id, 'u' || n AS login, n + 20 AS person_id")
    script += "".join(table(name, 4 + 3 * at, f"n AS id, {audit}") for at, name in enumerate(names))
    assert accepted(scanned(make_project(script))) - {"users.person_id>people.id"} == {
        f"{name}.{column}>users.id"
        for name in ("people", *names)
        for column in ("creator", "changed_by", "voided_by")
    }


def test_a_shared_combination_leaves_the_obvious_key_accepted(make_project, scanned):
    def results(name, rows):
        key = "'r' || (n * 7 % 400) AS riderID, 1990 + n / 400 AS yearID, 'h' || n % 3 AS heat"
        return table(name, rows, f"{key}, n % 17 AS points")

    script = table("Riders", 400, "'r' || (n - 1) AS riderID, 'x' || n AS surname")
    project = make_project(script + results("Sprints", 3000) + results("Climbs", 900))
    found = accepted(scanned(project))
    assert {"Sprints.riderID>Riders.riderID", "Climbs.riderID>Riders.riderID"} <= found
    assert not unknown_joins(project, "SELECT 1 FROM Climbs JOIN Riders USING (riderID)")


def test_returns_join_both_their_sale_and_their_item(make_project, scanned):
    sale = "n * 37 % 300 + 1 AS {0}_item_sk, n / 6 + 1 AS {0}_receipt_number"
    script = table("item", 300, "n AS i_item_sk, 'x' || n AS i_name")
    script += table(
        "till_sales", 6000, f"n * n % 9973 AS ts_minute, {sale.format('ts')}, 5 AS ts_price"
    )
    script += table("till_returns", 900, f"n AS x, {sale.format('tr')}".replace("n ", "(n * 5) "))
    script += "ALTER TABLE till_returns DROP x;"
    project = make_project(script)
    assert accepted(scanned(project)) == {
        "till_sales.ts_item_sk>item.i_item_sk",
        "till_returns.tr_item_sk>item.i_item_sk",
        "till_returns.tr_item_sk,tr_receipt_number>till_sales.ts_item_sk,ts_receipt_number",
    }
    # The minute and the item identify a sale too, but by chance.
    assert keys(project, "till_sales") == (("ts_item_sk", "ts_receipt_number"),)


def test_a_second_column_that_partly_matches_is_not_accepted(make_project, scanned):
    script = table("club_owners", 120, "'K' || n AS ownerID, 'x' || n AS name")
    script += table(
        "clubs",
        2000,
        "n AS id, 'K' || (n % 120 + 1) AS ownerID, "
        "CASE WHEN n % 6 THEN 'K' ELSE 'Z' END || (n % 120 + 1) AS clubIDold",
    )
    assert accepted(scanned(make_project(script))) == {"clubs.ownerID>club_owners.ownerID"}


def test_a_key_has_no_column_that_the_others_settle(make_project, scanned):
    season = "1950 + n / 30 AS yearID, 'L' || (n % 30 / 10) AS leagueID, 'T' || (n % 30 + n / 90)"
    script = table("Squads", 2000, f"{season} AS squadID, n % 90 AS wins")
    script += f"CREATE TABLE Wages AS SELECT yearID, squadID, 9 AS pay FROM Squads, ({THRICE});"
    project = make_project(script)
    assert accepted(scanned(project)) == {"Wages.yearID,squadID>Squads.yearID,squadID"}
    assert keys(project, "Squads") == (("yearID", "squadID"),)


def test_a_subtype_takes_its_ids_from_its_parent(make_project, scanned):
    script = table("people", 900, "n * 3 + n * n % 3 + n / 7 AS person_id, 'x' || n AS surname")
    script += (
        "CREATE TABLE nurses AS SELECT person_id AS nurse_id, 3 AS grade FROM people "
        "WHERE _rowid_ * _rowid_ % 23 < 3;"
        f"CREATE TABLE rounds AS SELECT nurse_id, 8 AS hours FROM nurses, ({THRICE});"
    )
    assert accepted(scanned(make_project(script))) == {
        "nurses.nurse_id>people.person_id",
        "rounds.nurse_id>nurses.nurse_id",
    }


def test_so_does_a_kind_of_person_with_a_handful_of_rows(make_project, scanned):
    ids = "CASE WHEN n < 8 THEN n + n / 3 ELSE n * n * 5 END"
    script = table("person", 14, f"{ids} AS person_id, n % 2 AS gender")
    script += table("room", 7, "n AS room_id")
    script += (
        "CREATE TABLE guest AS SELECT person_id AS guest_id, 1 AS vip FROM person "
        "WHERE _rowid_ IN (2, 4, 5, 6, 9, 13);"
        f"CREATE TABLE stay AS SELECT guest_id, 8 AS nights FROM guest, ({THRICE});"
    )
    assert accepted(scanned(make_project(script))) == {
        "guest.guest_id>person.person_id",
        "stay.guest_id>guest.guest_id",
    }


@pytest.mark.parametrize(
    "moment", ["1700000000000 + n * n", "datetime(1700000000 + n * n, 'unixepoch')"]
)
def test_a_timestamp_is_no_key_however_it_is_stored(moment, make_project, scanned):
    script = table("readings", 90, f"'heat' AS sensor, {moment} AS timestamp, n % 7 AS level")
    script += "CREATE TABLE latest_readings AS SELECT * FROM readings WHERE level = 3;"
    with_its_sensor = "latest_readings.sensor,timestamp>readings.sensor,timestamp"
    assert accepted(scanned(make_project(script))) <= {with_its_sensor}


@pytest.mark.parametrize(("calendar", "key"), [("dim_time", "time_id"), ("dim_hour", "hour_key")])
@pytest.mark.parametrize(
    "moment",
    [
        "{}",
        "CAST(strftime('%Y%m%d%H', {}, 'unixepoch') AS INTEGER)",
        "datetime({}, 'unixepoch')",
    ],
)
def test_a_timestamp_joins_a_calendars_id(calendar, key, moment, make_project, scanned):
    hour = moment.format("1704067200 + 3600 * ({})").format
    script = table(calendar, 300, f"{hour('n')} AS {key}, 'h' || n % 24 AS label")
    script += table("sales", 700, f"n AS id, {hour('n * n % 293 + 1')} AS order_time")
    assert accepted(scanned(make_project(script))) == {f"sales.order_time>{calendar}.{key}"}


@pytest.mark.parametrize("unit", ["day", "hour"])
def test_figures_by_period_are_no_calendar(unit, make_project, scanned):
    period = f"datetime('2024-01-01', n || ' {unit}') AS {unit}"
    script = table(f"sales_by_{unit}", 300, f"{period}, n % 7 + 0.5 AS amount")
    script += table(f"visits_per_{unit}", 250, f"{period}, n % 9 AS visits")
    assert not accepted(scanned(make_project(script)))


def test_an_id_under_a_name_that_sounds_like_a_time_is_still_joined(make_project, scanned):
    code = "printf('%08x-0000-4000', ({}) * 2654435761)"
    script = table("users", 30, f"{code.format('n')} AS id")
    script += table("posts", 200, f"n AS id, {code.format('n % 9 + 1')} AS user_created")
    assert accepted(scanned(make_project(script))) == {"posts.user_created>users.id"}


def test_three_small_numbers_under_a_bare_name_are_not_accepted(make_project, scanned):
    script = table("wards", 3, "n AS id, 'x' || n AS name")
    script += table("inmates", 4, "n + 100 AS id, 'y' || n AS name, n % 3 + 1 AS gp")
    assert accepted(scanned(make_project(script))) == set()


def test_a_name_joins_with_its_only_tenant_and_an_id_does_not(make_project, scanned):
    script = table("recipes", 12, "'dish' || n AS name, n * 5 AS minutes, 'main' AS tenant")
    script += table("cooks", 9, "n AS id, 'main' AS tenant")
    script += table(
        "recipe_notes",
        60,
        "n AS id, 'dish' || (n % 12 + 1) AS name, n % 9 + 1 AS cook_id, 'main' AS tenant",
    )
    assert accepted(scanned(make_project(script))) == {
        "recipe_notes.name,tenant>recipes.name,tenant",
        "recipe_notes.cook_id>cooks.id",
    }


def test_a_column_that_both_tables_repeat_is_no_part_of_their_key(make_project, scanned):
    file = "'dir' || (n % 6) AS folder, 'f' || (n / 6) AS name"
    script = table("files", 90, f"{file}, 'u' || (n % 3) AS keeper, 512 AS block")
    script += f"CREATE TABLE file_locks AS SELECT files.* FROM files, ({THRICE});"
    assert accepted(scanned(make_project(script))) == {"file_locks.folder,name>files.folder,name"}


def test_figures_about_the_same_things_do_not_refer_to_each_other(make_project, scanned):
    grain = "n % 20 + 1 AS shop_id, n / 20 * 7 % 300 + 1 AS item_id, 2000 + n / 400 AS year"
    script = table("shops", 20, "n AS shop_id") + table("items", 300, "n AS item_id")
    script += table("stock", 6000, f"{grain}, n % 7 AS held, n % 9 AS lost, n % 4 AS ordered")
    script += (
        "CREATE TABLE takings AS SELECT shop_id, item_id, year, 3 AS sold FROM stock WHERE held > 3"
    )
    assert accepted(scanned(make_project(script))) == {
        f"{child}.{thing}_id>{thing}s.{thing}_id"
        for child in ("stock", "takings")
        for thing in ("shop", "item")
    }


@pytest.mark.parametrize(
    ("kind", "user", "robot"),
    [
        ("author_type", "'User'", "'Robot'"),
        ("author_type", r"'App\Models\User'", "'Shop::Robot'"),
        ("author_type_id", "2", "3"),
    ],
    ids=["Rails", "with a namespace", "Django"],
)
def test_a_polymorphic_reference_is_offered_for_each_type(kind, user, robot, make_project, scanned):
    script = "".join(table(f"shop_{name}", 300, "n AS id") for name in ("users", "robots", "pets"))
    model = "CASE n WHEN 1 THEN 'pet' WHEN 2 THEN 'user' ELSE 'robot' END"
    script += table("django_content_type", 3, f"n AS id, 'shop' AS app_label, {model} AS model")
    author = f"IIF(n % 50, {user}, {robot}) AS {kind}, n % 300 + 1 AS author_id"
    joins = scanned(make_project(script + table("remarks", 2000, f"n AS id, {author}")))
    offered = {name: join for name, join in joins.items() if name.startswith("remarks.author_id>")}
    assert {name: join.status for name, join in offered.items()} == {
        "remarks.author_id>shop_users.id": "review",
        "remarks.author_id>shop_robots.id": "review",
    }
    assert offered["remarks.author_id>shop_robots.id"].evidence == (
        f"{kind} names the parent in 40 of 2,000 rows.",
        "Against: it may hold only for the rows of one type.",
    )


def test_past_queries_do_not_make_a_polymorphic_reference_accepted(make_project, scanned):
    script = table("users", 300, "'k' || (n * 7919) AS id")
    author = "n % 2 AS author_type, 'k' || ((n % 300 + 1) * 7919) AS author_id"
    project = make_project(script + table("remarks", 2000, f"n AS id, {author}"))
    remarks, users = TableRef(None, None, "remarks"), TableRef(None, None, "users")
    used = ImportedJoin(
        child=remarks, child_columns=["author_id"], parent=users, parent_columns=["id"], queries=9
    )
    history = Import(format_version=1, origin="dbt", imported_from="queries", joins=[used])
    write_json(imports_dir(project, "db") / "dbt.json", history)
    join = scanned(project)["remarks.author_id>users.id"]
    assert join.status == "review"
    assert "Against: it may hold only for the rows of one type." in join.evidence


@pytest.mark.parametrize("sample_rows", [300, 2000])
def test_all_keys_of_tpch_are_found_in_small_samples(sample_rows, tmp_path, scanned):
    tpch.load(url := f"duckdb:///{tmp_path / 'tpch.duckdb'}", 0.01)
    connection = {"url": url, "profile": {"sample_rows": sample_rows}}
    assert accepted(scanned(write_project(tmp_path / "project", {"db": connection}))) == {
        f"{child}.{','.join(own)}>{parent}.{','.join(key)}"
        for child, own, parent, key in tpch.FOREIGN_KEYS
    }


def test_a_name_that_is_unique_only_within_its_owner_joins_with_it(make_project, scanned):
    run = "'job' || (n % 5) AS job_id, 'manual-' || n AS run_id"
    script = table("job", 5, "'job' || (n - 1) AS job_id")
    script += table("job_run", 40, f"n AS id, {run}")
    script += f"CREATE TABLE step AS SELECT job_id, run_id, 1 AS tries FROM job_run, ({THRICE});"
    found = accepted(scanned(make_project(script)))
    assert "step.job_id,run_id>job_run.job_id,run_id" in found
    assert "step.run_id>job_run.run_id" not in found


@pytest.mark.parametrize("own_id", ["", "n AS id, "], ids=["no id", "an id of its own"])
def test_readings_are_joined_by_place_and_hour(own_id, make_project, scanned):
    def when(n):
        hour = f"TIMESTAMP '2024-01-01' + INTERVAL ({n} // 4) HOUR"
        return f"'ST' || chr(65 + ({n} % 4)::INT) AS station, {hour} AS observed_hour"

    script = table("stations", 4, "'ST' || chr(64 + n) AS station, 'x' || n AS name")
    script += table("weather", 4000, f"{own_id}n % 31 AS wind, n % 7 AS rain, {when('n')}")
    script += table("trips", 9000, f"n AS id, {when('(n * n % 3989 + 1)')}")
    joins = scanned(make_project(script, "duckdb"))
    join = joins["trips.station,observed_hour>weather.station,observed_hour"]
    assert join.status == "accepted" or own_id  # which makes it less sure


@pytest.mark.parametrize("kind", ["UBIGINT", "HUGEINT", "DECIMAL(20)"])
@pytest.mark.parametrize("sample_rows", [500, 50_000])
def test_hash_keys_above_two_to_the_63(kind, sample_rows, make_project, scanned):
    script = table("shops", 3000, f"hash(n)::{kind} AS shop_key")
    script += table("sales", 9000, f"n AS id, hash(n % 3000 + 1)::{kind} AS shop_key")
    joins = scanned(make_project(script, "duckdb", profile={"sample_rows": sample_rows}))
    assert accepted(joins) == {"sales.shop_key>shops.shop_key"}
    assert joins["sales.shop_key>shops.shop_key"].orphan_rate == 0


def test_empty_tables_are_offered_the_joins_that_names_make_plain(make_project, scanned):
    script = table("customers", 50, "n AS id") + table("visits", 70, "n AS id, n % 9 AS coupon_id")
    script += """
        CREATE TABLE slots (day INT, hour INT, PRIMARY KEY (day, hour));
        CREATE TABLE coupons (id INT, code TEXT);
        CREATE TABLE refunds (id INT, customer_id INT, coupon_id INT, batch_id INT, amount INT);
    """
    joins = scanned(make_project(script))
    assert {name: join.status for name, join in joins.items()} == {
        "refunds.coupon_id>coupons.id": "review",
        "refunds.customer_id>customers.id": "review",
    }
    assert "only names" in joins["refunds.coupon_id>coupons.id"].evidence[0]


def test_so_is_a_table_that_cannot_be_read(make_project, scanned, monkeypatch):
    def refusing(warehouse, table, *columns, read=profiling.read_sample):
        if table.name == "orders":
            raise WarehouseError("permission denied")
        return read(warehouse, table, *columns)

    monkeypatch.setattr(profiling, "read_sample", refusing)
    script = table("customers", 50, "n AS id") + table("orders", 90, "n AS id, 1 AS customer_id")
    joins = scanned(make_project(script + table("parcels", 99, "n AS id, n % 90 + 1 AS order_id")))
    assert {name: join.status for name, join in joins.items()} == {
        "orders.customer_id>customers.id": "review",
        "parcels.order_id>orders.id": "review",
    }
