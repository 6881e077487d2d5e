import io

import pyarrow as pa
import pytest
from clickhouse_connect.driver.exceptions import DatabaseError, OperationalError

from tests.support.profiles import profile_table
from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.checking.check import check_query
from thoth_pipeline.measures.query import Query
from thoth_pipeline.measures.run import run_query
from thoth_pipeline.probe.run import run_probe
from thoth_pipeline.profiling.sample import read_sample
from thoth_pipeline.scanning.pipeline import scan_connection
from thoth_pipeline.warehouse.base import OverLimit, WarehouseError
from thoth_pipeline.warehouse.engines.clickhouse_stream import read_stream

TYPES = {
    "UInt64": ("18446744073709551615", "number"),
    "Int256": ("'-" + "9" * 70 + "'", "number"),
    "Decimal(76, 2)": ("1.25", "number"),
    "Float32": ("1.5", "number"),
    "Bool": ("true", "boolean"),
    "Date": ("'2024-02-29'", "time"),
    "DateTime('UTC')": ("'2024-02-29 01:02:03'", "time"),
    "DateTime64(9, 'UTC')": ("'2024-02-29 01:02:03.123456789'", "time"),
    "LowCardinality(Nullable(String))": ("'a'", "string"),
    "String": ("unhex('ff')", "string"),
    "FixedString(3)": ("'ab'", "string"),
    "Enum8('on' = 5)": ("'on'", "string"),
    "UUID": ("'61f0c404-5cb3-11e7-907b-a6006ad3dba0'", "string"),
    "IPv4": ("'192.0.2.1'", "string"),
    "Array(Int32)": ("[1]", "string"),
    "Map(String, Int32)": ("map('a', 1)", "string"),
    "Point": ("(1, 2)", "string"),
    "SimpleAggregateFunction(sum, Int64)": ("1", "number"),
}


@pytest.fixture
def server(clickhouse):
    return clickhouse


@pytest.mark.parametrize("sample_rows", [1, 100])
def test_every_type_is_classified_and_counted(opened, sample_rows):
    columns = ", ".join(f"c{at} {kind}" for at, kind in enumerate(TYPES))
    values = ", ".join(value for value, _ in TYPES.values())
    script = (
        f"CREATE TABLE {{t}} ({columns}) ORDER BY ()",
        *[f"INSERT INTO {{t}} SELECT {values}"] * 3,
    )
    with opened(*script, profile={"sample_rows": sample_rows}) as warehouse:
        (table,) = warehouse.introspect()
        warehouse.begin_scan()
        result, _ = profile_table(warehouse, table, {}, exact=True)
    assert [c.dimension_type for c in table.columns] == [kind for _, kind in TYPES.values()]
    assert result.warnings == ()
    assert [(c.distinct_count, c.null_count) for c in result.columns] == [(1, 0)] * len(TYPES)
    assert [c.minimum for c in result.columns[5:7]] == ["2024-02-29", "2024-02-29 01:02:03+00"]


def test_a_probe_shows_values_and_not_their_storage(opened):
    sql = """SELECT CAST('on', 'Enum8(\\'on\\' = 5)') AS e, toIPv4('192.0.2.1'),
        toDate('2024-02-29'), toDateTime('2024-02-29 01:02:03', 'Asia/Tokyo'),
        toInt128(-1), [number], NULL FROM numbers(3) ORDER BY number DESC -- a comment"""
    with opened() as warehouse:
        rows = [list(map(str, row)) for row in warehouse.rows(sql)]
    assert rows[0] == [
        "on",
        "192.0.2.1",
        "2024-02-29",
        "2024-02-29 01:02:03+09:00",
        "-1",
        "[2]",
        "None",
    ]
    assert [row[5] for row in rows] == ["[2]", "[1]", "[0]"]


def test_a_name_may_hold_a_backslash(opened):
    with opened(r"CREATE TABLE {t} ORDER BY () AS SELECT 1 AS `a\\`, 2 AS `b``c`") as warehouse:
        sample = read_sample(warehouse, warehouse.introspect()[0])
    assert sample.rows.to_pylist() == [{"a\\": 1, "b`c": 2}]


def test_a_large_table_is_sampled_by_granules(opened):
    create = "CREATE TABLE {t} ORDER BY id AS SELECT intDiv(number, 4) AS id FROM numbers(8000000)"
    with opened(create) as warehouse:
        (table,) = warehouse.introspect()
        (id,) = profile_table(warehouse, table, {}, exact=False)[0].columns
        assert read_sample(warehouse, table).block_rows > 100
    assert id.row_count == 8_000_000
    assert id.distinct_count == pytest.approx(2_000_000, rel=0.1)


def test_a_probe_has_a_budget_that_it_cannot_lift(opened):
    create = "CREATE TABLE {t} ORDER BY () AS SELECT rand64(number) AS n FROM numbers(500000)"
    with opened(create, budget={"probe_gb": 0.001}) as warehouse:
        sql = f"SELECT max(n % 7) FROM {warehouse.source(warehouse.introspect()[0])}"
        with pytest.raises(OverLimit, match="bytes"):
            warehouse.rows(sql)
        with pytest.raises(WarehouseError, match="readonly"):
            warehouse.rows(f"{sql} SETTINGS max_bytes_to_read = 0")
        warehouse.begin_scan()
        assert warehouse.rows(sql) == [(6,)]
        assert warehouse.rows("SELECT getSetting('log_comment')") == [("thoth:db:scan",)]


def test_a_scan_out_of_time_keeps_its_structure_and_says_why(empty, tmp_path):
    empty.execute(f"CREATE TABLE {empty['t']} ORDER BY () AS SELECT 1 AS n")
    project = empty.project(tmp_path, budget={"scan_minutes": 1e-9})
    scan = scan_connection(project, project.connection())
    assert [table.name for table in scan.tables] == ["t"]
    assert ["budget.scan_minutes" in each.message for each in scan.profile.warnings] == [True]


def test_a_change_token_holds_until_a_row_changes(opened, empty):
    with opened("CREATE TABLE {t} ORDER BY () AS SELECT 1 AS n") as warehouse:
        tables = warehouse.introspect()
        before = warehouse.change_tokens(tables)
        assert warehouse.change_tokens(tables) == before != {}
        empty.execute(f"ALTER TABLE {empty['t']} UPDATE n = 2 WHERE 1 SETTINGS mutations_sync=1")
        assert warehouse.change_tokens(tables) != before


def test_grants_to_write_are_found(opened):
    with opened() as warehouse:
        assert any("INSERT" in grant for grant in warehouse.write_access())


@pytest.mark.parametrize(
    ("ending", "error"),
    [
        (b"Code: 159. DB::Exception: Timeout exceeded", DatabaseError),
        (
            b"\r\n__exception__\r\ntag\r\nCode: 159. DB::Exception: Timeout\n9 tag\r\n",
            DatabaseError,
        ),
        (b"\xff\xff\xff\xff\x10\0\0\0", OperationalError),
    ],
)
def test_a_failure_after_some_rows_is_no_short_result(ending, error):
    batch = pa.record_batch({"n": [1]})
    sent = batch.schema.serialize().to_pybytes() + batch.serialize().to_pybytes() + ending
    with pytest.raises(error) as raised:
        list(read_stream(io.BytesIO(sent)))
    assert raised.value.code == (159 if error is DatabaseError else None)


@pytest.mark.parametrize("sample_rows", [100, 5000])
@pytest.mark.parametrize("engine", ["ReplacingMergeTree", "SummingMergeTree"])
def test_rows_that_have_yet_to_merge_are_counted_once(opened, engine, sample_rows):
    create = f"CREATE TABLE {{t}} (id Int32, n Int32, b ALIAS 2 * id) ENGINE {engine} ORDER BY id"
    fill = "INSERT INTO {t} SELECT number, 1 FROM numbers(1000)"
    script = create, "SYSTEM STOP MERGES {t}", fill, fill
    with opened(*script, profile={"sample_rows": sample_rows}) as warehouse:
        (table,) = warehouse.introspect()
        assert (table.needs_final, table.estimated_rows) == (True, 2000)
        result, _ = profile_table(warehouse, table, {}, exact=True)
    assert (result.profile.row_count, result.warnings) == (1000, ())
    assert [column.uniqueness_ratio for column in result.columns[::2]] == [1, 1]


def test_a_table_that_passes_on_unmerged_rows_needs_final_too(opened, empty):
    with opened(
        "CREATE TABLE {plain} (id Int32) ORDER BY id",
        "CREATE TABLE {versions} (id Int32) ENGINE ReplacingMergeTree ORDER BY id",
        "CREATE MATERIALIZED VIEW {fed} TO {versions} AS SELECT id FROM {plain}",
        "CREATE MATERIALIZED VIEW {own} ENGINE ReplacingMergeTree ORDER BY id "
        "AS SELECT id FROM {plain}",
    ) as warehouse:
        needing = [table.name for table in warehouse.introspect() if table.needs_final]
    assert needing == ["fed", "own", "versions"]


def test_only_a_row_policy_for_this_user_hides_rows(opened, empty):
    """chdb has no policies, so a table with the same columns stands in for them."""
    policies = f"""CREATE TABLE {{policies}} ORDER BY () AS SELECT '{empty.schema}' AS database, *
        FROM values('table String, select_filter Nullable(String), apply_to_all UInt8,
                     apply_to_list Array(String), apply_to_except Array(String)',
        ('a', 'id > 1', 1, [], []), ('b', 'id > 1', 0, ['default'], []), ('c', '1', 1, [], []),
        ('d', 'id > 1', 0, ['bob'], []), ('e', 'id > 1', 1, [], ['default']))"""
    tables = (f"CREATE TABLE {{{name}}} (id Int32) ORDER BY id" for name in "abcde")
    with opened(policies, *tables) as warehouse:
        sql = warehouse.filtered_tables
        warehouse.filtered_tables = sql.replace("system.row_policies", empty["policies"])
        assert [t.name for t in warehouse.introspect() if warehouse.hides_rows(t)] == ["a", "b"]


def test_reading_unmerged_rows_without_final_is_measured_and_repaired(empty, tmp_path):
    create = "CREATE TABLE {t} (id Int32, n Int32) ENGINE ReplacingMergeTree ORDER BY id"
    fill = "INSERT INTO {t} SELECT number, 1 FROM numbers(10)"
    empty.execute(*(s.format_map(empty) for s in (create, "SYSTEM STOP MERGES {t}", fill, fill)))
    project = empty.project(tmp_path)
    scan_connection(project, project.connection())
    sql = "SELECT sum(x.n) AS total FROM {t} AS x".format_map(empty)
    (finding,) = check_query(project, None, sql, run=True).findings
    assert (finding.code, finding.measured) == ("unmerged_rows", "total would be 10, not 20.")
    assert finding.repair == f"{sql} FINAL"
    assert check_query(project, None, finding.repair, run=True).findings == ()
    total = Query(measures=["sum({t}.n)".format_map(empty)])
    assert run_query(project, None, total).rows == [[10]]


def test_a_profile_that_would_cut_results_short_is_refused(opened):
    with opened() as warehouse:
        known = warehouse._client.server_settings
        known["limit"] = known["limit"]._replace(value="10", readonly=1)
        with pytest.raises(WarehouseError, match="fixes limit = 10"):
            warehouse.rows("SELECT 1")


def test_a_field_that_a_document_lacks_is_null(empty, tmp_path):
    documents = (
        '{"plan": "pro", "seats": 2, "owner": {"email": "ada@example.com"}}',
        '{"plan": null}',
        "{}",
    )
    empty.execute(
        f"CREATE TABLE {empty['events']} ORDER BY () AS "
        f"SELECT arrayJoin({list(documents)}) AS props FROM numbers(20)"
    )
    project = empty.project(tmp_path)
    scan_connection(project, project.connection())
    fields = open_catalog(project).column("events.props")[1].fields
    plan, seats, email = (
        next(each.expression for each in fields if each.name == f"props.{name}")
        for name in ("plan", "seats", "owner.email")
    )
    sql = f"SELECT count({plan}), max({plan}), avg({seats}), max({email}) FROM {empty['events']}"
    assert run_probe(project, None, sql).rows == [[20, "pro", 2, "[masked]"]]
