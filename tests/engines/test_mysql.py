import struct
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from decimal import Decimal

import pytest

from tests.support.profiles import profile_table
from tests.support.projects import tht, write_project
from tests.support.scratch import Scratch
from thoth_pipeline.probe.run import run_probe
from thoth_pipeline.profiling.sample import read_sample
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.scanning.checkup import check_connection
from thoth_pipeline.scanning.pipeline import scan_connection
from thoth_pipeline.warehouse.base import Disconnected, WarehouseError
from thoth_pipeline.warehouse.registry import open_warehouse

TYPES = {
    "BIGINT UNSIGNED": ("18446744073709551615", "number"),
    "INT(5) ZEROFILL": ("7", "number"),
    "DECIMAL(65, 10)": ("9" * 50 + ".5", "number"),
    "FLOAT": ("1e30", "number"),
    "BIT(9)": ("300", "string"),
    "YEAR": ("2024", "number"),
    "DATE": ("'0000-00-00'", "time"),
    "DATETIME(6)": ("'9999-12-31 23:59:59.999999'", "time"),
    "TIME": ("'-838:59:59'", "time"),
    "ENUM('a', 'b')": ("'b'", "string"),
    "SET('a', 'b')": ("'a,b'", "string"),
    "JSON": ("'[1]'", "string"),
    "VARBINARY(4)": ("x'ff00'", "string"),
    "POINT": ("POINT(1, 2)", "string"),
    "MEDIUMTEXT": ("REPEAT('é', 70000)", "string"),
}
OWN_TYPES = {"mariadb": {"UUID": ("UUID()", "string"), "INET6": ("'::1'", "string")}, "mysql": {}}


@pytest.fixture(params=["mysql", "mariadb"])
def flavor(request):
    return request.param


@pytest.fixture
def server(request, flavor):
    return request.getfixturevalue(flavor)


def numbers(last):
    """A table whose column `seq` goes from 1 to that."""
    digits = f"({' UNION ALL '.join(f'SELECT {n} AS n' for n in range(10))})"
    places = range(len(str(last - 1)))
    seq = " + ".join(f"{10**at} * d{at}.n" for at in places)
    tables = ", ".join(f"{digits} d{at}" for at in places)
    return f"(SELECT 1 + {seq} AS seq FROM {tables} ORDER BY 1 LIMIT {last}) AS numbers"


@pytest.mark.parametrize("sample_rows", [1, 100])
def test_every_type_is_classified_and_counted(opened, flavor, sample_rows):
    types = OWN_TYPES[flavor] | TYPES
    columns = ", ".join(f"c{at} {kind}" for at, kind in enumerate(types))
    values = ", ".join(value for value, _ in types.values())
    lenient = "SET sql_mode = ''"
    fill = lenient, f"INSERT INTO {{t}} VALUES ({values})", "INSERT INTO {t} VALUES (), ()"
    with opened(
        f"CREATE TABLE {{t}} ({columns})", *fill, profile={"sample_rows": sample_rows}
    ) as db:
        (table,) = db.introspect()
        result, _ = profile_table(db, table, {}, exact=True)
    assert [c.dimension_type for c in table.columns] == [kind for _, kind in types.values()]
    assert result.warnings == ()
    assert [(c.distinct_count, c.null_count) for c in result.columns] == [(1, 2)] * len(types)
    assert (result.columns[-len(TYPES)].maximum, result.columns[-1].max_text_length) == (
        str(2**64 - 1),
        70000,
    )


def test_rows_are_read_as_the_driver_reads_them(opened):
    sql = f"""SELECT seq, IF(seq % 7, REPEAT('é', seq % 200), NULL), seq / -8, UNHEX(HEX(seq)),
        DATE '2024-01-01' + INTERVAL seq DAY, IF(seq % 5000, '', REPEAT('x', 70000)), seq * 1e-3
        FROM {numbers(10000)}"""
    with opened() as warehouse, warehouse._connect() as db, db.cursor() as cursor:
        cursor.execute(sql)
        assert warehouse.rows(sql) == cursor.fetchall()


@pytest.mark.parametrize("size", [2**24 - 8, 2**24 - 7, 2**24, 2**25 + 5])
def test_a_row_may_fill_several_packets(opened, size):
    """The second size fills one exactly, so that an empty packet follows."""
    sql = f"SELECT REPEAT('x', IF(seq = 2, {size}, 1)), seq FROM {numbers(3)}"
    with opened("SET GLOBAL max_allowed_packet = 1 << 26") as warehouse:
        assert warehouse.rows(sql) == [("x", 1), ("x" * size, 2), ("x", 3)]


def test_a_query_waits_for_a_connection_where_the_role_has_few(
    server, empty, tmp_path, monkeypatch
):
    empty.execute("CREATE USER single@'127.0.0.1' WITH MAX_USER_CONNECTIONS 1")
    project = write_project(tmp_path, {"db": server.replace("root", "single")})
    with open_warehouse(project.connection()) as warehouse, ExitStack() as first:
        first.enter_context(warehouse.query("SELECT 1", timeout=9)).fetch(0)
        monkeypatch.setattr(time, "sleep", lambda _: first.close())
        assert (warehouse.rows("SELECT 2"), warehouse.query_count) == ([(2,)], 3)


def test_an_error_after_many_rows_is_raised(opened):
    with opened() as warehouse:
        with pytest.raises(WarehouseError, match="out of range"):
            warehouse.rows(f"SELECT CAST(90000 AS UNSIGNED) - seq FROM {numbers(99999)}")
        assert warehouse.rows("SELECT 0.10") == [(Decimal("0.10"),)]


def test_text_is_counted_under_its_collation(opened):
    fill = "INSERT INTO {t} VALUES ('ok', 'ok'), ('OK', 'OK')"
    with opened("CREATE TABLE {t} (a TEXT, b TEXT COLLATE utf8mb4_bin)", fill) as warehouse:
        result, _ = profile_table(warehouse, warehouse.introspect()[0], {}, exact=False)
    assert [column.distinct_count for column in result.columns] == [1, 2]


def test_floats_that_print_the_same_count_apart(opened):
    with opened("CREATE TABLE {t} (f FLOAT)", "INSERT INTO {t} VALUES (1000001), (1000002)") as db:
        assert (
            profile_table(db, db.introspect()[0], {}, exact=False)[0].columns[0].distinct_count == 2
        )


@pytest.mark.parametrize("key", ["PRIMARY KEY", "NOT NULL UNIQUE"])
def test_a_table_with_a_key_is_sampled_by_ranges(opened, key):
    create = f"CREATE TABLE {{t}} (id INT {key}) SELECT 3 * seq AS id FROM {numbers(60000)}"
    with opened(create, profile={"sample_rows": 5000}) as warehouse:
        table = warehouse.introspect()[0].model_copy(update={"estimated_rows": 45000})
        assert "BETWEEN" in warehouse.plan_sample(table, 5000, 0).source
        sample = read_sample(warehouse, table)
    assert sample.row_count == pytest.approx(60000, rel=0.02)  # whatever the statistics say
    assert {id // 18001 for id in sample.rows["id"].to_pylist()} == set(range(10))


@pytest.mark.parametrize(("limit", "fits"), [(28, True), (27, False), (26, False)])
def test_a_key_comes_packed_whole_or_not_at_all(opened, monkeypatch, limit, fits):
    monkeypatch.setattr("thoth_pipeline.warehouse.engines.mysql.PACKED_BYTES", limit)
    fill = f"INSERT INTO {{t}} VALUES ({-(2**63)}, 1), (NULL, 2), (3, 45)"
    with opened("CREATE TABLE {t} (a BIGINT, b INT)", fill) as warehouse:
        (table,) = warehouse.introspect()
        warehouse.begin_scan()
        packed = warehouse.packed_integers(table, table.columns)
    assert packed == (struct.pack(">4q", -(2**63), 1, 3, 45) if fits else None)


def test_quotes_are_read_as_the_guard_reads_them(opened, empty):
    empty.execute("SET GLOBAL sql_mode = 'ANSI,NO_BACKSLASH_ESCAPES'")
    try:
        with opened() as warehouse:
            assert warehouse.rows(r"""SELECT "a", 'b\'c', 'd' || 'e'""") == [("a", "b'c", "de")]
    finally:
        empty.execute("SET GLOBAL sql_mode = DEFAULT")


def test_a_connection_that_was_closed_while_idle_is_replaced(opened, empty):
    with opened() as warehouse:
        (thread,) = warehouse.first_row("SELECT CONNECTION_ID()")
        empty.execute(f"KILL {thread}")
        assert warehouse.first_row("SELECT CONNECTION_ID()") != (thread,)


def test_cancelling_stops_a_tagged_query_on_the_server(opened):
    running = """SELECT COUNT(*) FROM information_schema.processlist
        WHERE info LIKE '/* thoth:db:scan */ SELECT SLEEP%'"""
    with opened() as warehouse, opened() as watcher, ThreadPoolExecutor() as pool:
        warehouse.begin_scan()
        sleeping = pool.submit(warehouse.rows, "SELECT SLEEP(200)")
        while watcher.first_row(running) == (0,) and not sleeping.done():
            time.sleep(0.01)
        warehouse.cancel()
        with pytest.raises(Disconnected, match="Cancelled"):
            sleeping.result()


def test_the_doctor_names_what_a_role_cannot_read_and_can_write(server, empty, tmp_path):
    empty.execute(
        f"USE {empty.schema}",
        "CREATE TABLE inbox (id INT)",
        "CREATE TABLE staff (id INT, pay INT)",
        "CREATE USER clerk@'127.0.0.1' IDENTIFIED BY 'pass-w0rd'",
        "GRANT SELECT (id), UPDATE (pay) ON staff TO clerk@'127.0.0.1'",
        "GRANT INSERT ON inbox TO clerk@'127.0.0.1'",
    )
    clerk = server.replace("root", "clerk:pass-w0rd")
    project = Scratch(clerk, empty.schema).project(tmp_path)
    said = tht(project, "doctor").stdout
    assert f"{empty.schema}.inbox: SELECT command denied" in said
    assert f"{empty.schema}.staff.pay: SELECT command denied" in said
    assert "warning: its role can write" in said
    assert f"INSERT on `{empty.schema}`.`inbox`" in said


def test_a_wrong_password_is_tried_once_and_not_shown(server, tmp_path):
    project = write_project(tmp_path, {"db": server.replace("root", "root:pass-w0rd")})
    with open_warehouse(project.connection()) as warehouse:
        with pytest.raises(Disconnected, match="Access denied"):
            warehouse.introspect()
        assert warehouse.query_count == 1
    assert "pass-w0rd" not in check_connection(project.connection()).failure


def test_a_misspelled_parameter_is_named(server, tmp_path):
    project = write_project(tmp_path, {"db": f"{server}?ssl_verfy_cert=true"})
    with pytest.raises(Refused, match="ssl_verfy_cert"):
        open_warehouse(project.connection()).introspect()


def test_a_change_token_holds_until_a_row_changes(opened, empty, flavor):
    columns = dict(zip("abcde", ("id", "b", "twin", "twin", "e"), strict=True))
    tables = [f"CREATE TABLE {{{t}}} ({name} INT PRIMARY KEY)" for t, name in columns.items()]
    child = "CREATE TABLE {f} (f INT, FOREIGN KEY (f) REFERENCES {a} (id) ON DELETE CASCADE)"
    parted = "CREATE TABLE {g} (id INT) PARTITION BY HASH (id) PARTITIONS 2"
    rows = [f"INSERT INTO {{{name}}} VALUES (1)" for name in "abcdefg"]
    with opened(*tables, child, parted, *rows) as warehouse:

        def tokens():
            found = warehouse.change_tokens(warehouse.introspect())
            return {ref.name: token for ref, token in found.items()}

        if flavor == "mariadb":
            assert tokens() == {}
            return
        time.sleep(2.1)
        before = tokens()
        assert set(before) - set("cd") == set("abef")
        swap = "RENAME TABLE {c} TO {x}, {d} TO {c}, {x} TO {d}"
        empty.execute(*(s.format_map(empty) for s in ("DELETE FROM {a}", "TRUNCATE {b}", swap)))
        assert {name for name, _ in tokens().items() & before.items()} == {"e"}


def test_a_name_in_another_letter_case_does_not_unmask_a_column(empty, server, tmp_path):
    empty.execute(f"CREATE TABLE {empty['staff']} AS SELECT 'ada@example.com' AS email, 1 AS n")
    project = write_project(tmp_path, {"db": f"{server}/{empty.schema}"})
    scan_connection(project, project.connection())
    with pytest.raises(Refused, match="same letter case"):
        run_probe(project, "db", "WITH Staff AS (SELECT 1 AS email) SELECT email FROM staff")
    nested = "SELECT (SELECT s.email FROM (SELECT 1 AS email) {}) AS x FROM staff s"
    assert run_probe(project, "db", nested.format("S")).rows == [["[masked]"]]
    assert run_probe(project, "db", nested.format("s")).rows == [[1]]
    apart = "WITH c AS (SELECT S.n FROM staff S) SELECT s.n FROM c s"
    assert run_probe(project, "db", apart).rows == [[1]]
