import struct

import psycopg
import pytest

from tests.support.profiles import profile_table
from tests.support.projects import run_script
from thoth_pipeline.profiling.sample import read_sample
from thoth_pipeline.warehouse.arrow import to_batches
from thoth_pipeline.warehouse.base import Disconnected, WarehouseError
from thoth_pipeline.warehouse.registry import open_warehouse


@pytest.fixture(scope="module")
def engine():
    return "postgres"


@pytest.mark.parametrize(
    "values",
    [
        r"(''), (NULL), ('NULL'), (E'a\nb\r\n'), ('say \"hi\", ok'), ('\.'), ('\N')",
        r"('C:\new\\table'), (E'\\\t\\'), (E'\b\f\t\013\001'), ('\\N'), (NULL)",
        r"('a\', NULL, E'\n', ''), ('n', 't', '\', NULL)",
        "(chr(65279) || 'x'), ('y')",
        "(NULL::int), (NULL), (-9223372036854775807)",
        "(true), (false), (NULL)",
        "(1.5::float8), ('Infinity'), ('-Infinity'), (1e-300)",
        "(1.5), (12345678901234567890123456789012345678901234567890.25), (NULL)",
        "('NaN'::numeric), (1)",
        "(date '2024-02-29'), (NULL)",
        "(date '2024-02-29'), ('infinity'), ('0044-03-15 BC')",
        "(timestamp '2024-02-29 01:02:03.5'), ('1999-01-01')",
        "(timestamptz '2024-02-29 01:02:03+05:30')",
        r"('\x00ff'::bytea), (NULL)",
        "('{\"a\": 1.10}'::jsonb)",
        "(ARRAY[1, 2])",
        "(time '24:00')",
    ],
)
def test_copy_gives_what_a_cursor_gives(warehouse, values):
    sql = f"VALUES {values};"
    with warehouse.query(sql, timeout=30) as rows:
        expected = list(to_batches(rows))
    assert list(warehouse.batches(sql, timeout=30)) == expected


def test_empty_bytes_stay_bytes(warehouse):
    (batch,) = warehouse.batches("SELECT ''::bytea -- a comment", timeout=30)
    assert batch[0].to_pylist() == [b""]


def test_a_query_cannot_close_the_bracket_of_copy(warehouse):
    with pytest.raises(WarehouseError, match="syntax error"):
        list(warehouse.batches("SELECT 1) TO STDOUT --\n /*", timeout=30))


def test_an_error_after_many_rows_is_raised(warehouse):
    sql = "SELECT 1 / (n - 900000), repeat('x', 20) FROM generate_series(1, 900000) n"
    with pytest.raises(WarehouseError, match="division by zero"):
        list(warehouse.batches(sql, timeout=30))


def test_a_connection_lost_between_rows_is_no_short_result(warehouse):
    sql = """SELECT CASE WHEN n = 50000 THEN pg_terminate_backend(pg_backend_pid()) END
        FROM generate_series(1, 99999) n"""
    with pytest.raises(Disconnected):
        list(warehouse.batches(sql, timeout=30))
    assert warehouse.count_rows("customers") == 8


def test_a_connection_that_was_closed_while_idle_is_replaced(warehouse):
    (process,) = warehouse.first_row("SELECT pg_backend_pid()")
    url = warehouse.connection.settings.url.get_secret_value()
    run_script(url, f"SELECT pg_terminate_backend({process}, 9000)")
    assert warehouse.first_row("SELECT pg_backend_pid()") != (process,)


def test_a_view_of_a_locked_table_holds_up_no_other(make_project):
    script = """CREATE TABLE t (n int); CREATE VIEW busy AS TABLE t; CREATE VIEW free AS SELECT 1"""
    project = make_project(script, "postgres")
    url = project.connection().settings.url.get_secret_value()
    with psycopg.connect(url) as writer, open_warehouse(project.connection()) as warehouse:
        writer.execute("LOCK t")
        assert [table.name for table in warehouse.introspect() if table.definition_digest] == [
            "free"
        ]


@pytest.mark.parametrize(
    "setting",
    [
        "search_path = mart",
        "timezone = 'Asia/Tokyo'",
        "intervalstyle = iso_8601",
        "quote_all_identifiers = on",
    ],
)
def test_a_digest_is_the_same_under_any_setting(make_project, setting):
    script = """CREATE SCHEMA mart; CREATE TABLE mart.t (at timestamptz); CREATE VIEW v AS
        SELECT at + interval '1 day' AS due FROM mart.t WHERE at > '2024-01-01 00:00+00'"""
    connection = make_project(script, "postgres").connection()

    def digest():
        with open_warehouse(connection) as warehouse:
            return next(t.definition_digest for t in warehouse.introspect() if t.name == "v")

    before, url = digest(), connection.settings.url.get_secret_value()
    run_script(url, f"ALTER DATABASE {connection.url.database} SET {setting}")
    assert before and digest() == before


def test_a_locked_table_is_one_warning(make_project):
    project = make_project(engine="postgres", profile={"lock_timeout": 0.05})
    url = project.connection().settings.url.get_secret_value()
    with psycopg.connect(url) as writer, open_warehouse(project.connection()) as warehouse:
        writer.execute("LOCK customers")
        result, _ = profile_table(warehouse, warehouse.introspect()[0], {}, exact=False)
    assert result.profile.row_count is None
    assert ["lock timeout" in warning.message for warning in result.warnings] == [True]


def test_partitions_that_were_never_analyzed_are_sampled_by_page(make_project):
    script = """
        CREATE TABLE lines (order_id int, half int) PARTITION BY LIST (half);
        CREATE TABLE first PARTITION OF lines FOR VALUES IN (0) WITH (autovacuum_enabled = off);
        CREATE TABLE second PARTITION OF lines FOR VALUES IN (1) WITH (autovacuum_enabled = off);
        INSERT INTO lines SELECT n / 4, n / 200000 FROM generate_series(0, 399999) n;
    """
    project = make_project(script, "postgres", profile={"sample_rows": 10000})
    with open_warehouse(project.connection()) as warehouse:
        (table,) = warehouse.introspect()
        assert read_sample(warehouse, table).block_rows > 50
        order_id, half = profile_table(warehouse, table, {}, exact=False)[0].columns
    assert order_id.distinct_count == pytest.approx(100000, rel=0.15)  # though each comes 4 times
    assert half.distinct_count == 2


def test_integers_come_packed_unless_there_are_more_than_the_server_should_hold(
    warehouse, monkeypatch
):
    rows = "(1, -2, 'a'), (NULL, 3, 'b'), (32767, 9223372036854775807, 'c')"
    url = warehouse.connection.settings.url.get_secret_value()
    run_script(url, 'CREATE TABLE "10%" (a int2, "b%s" int8, c text)')
    (table,) = (each for each in warehouse.introspect() if each.name == "10%")
    assert warehouse.packed_integers(table, table.columns[:2]) == b""
    run_script(url, f'INSERT INTO "10%" VALUES {rows}')
    packed = warehouse.packed_integers(table, table.columns[:2])
    assert struct.unpack(">4q", packed) == (1, -2, 32767, 2**63 - 1)
    assert warehouse.packed_integers(table, table.columns) is None
    monkeypatch.setattr("thoth_pipeline.warehouse.engines.postgres.MAX_PACKED_CELLS", 4)
    assert warehouse.packed_integers(table, table.columns[:2]) is None


def test_floats_keep_every_digit_where_the_database_is_set_to_round_them(warehouse):
    url = warehouse.connection.url
    rounding = f"ALTER DATABASE {url.database} SET extra_float_digits = 0"
    run_script(url.render_as_string(), rounding)
    with open_warehouse(warehouse.connection) as reconnected:
        (batch,) = reconnected.batches("SELECT 0.1::float8 + 0.2", timeout=30)
    assert batch[0].to_pylist() == [0.1 + 0.2]
