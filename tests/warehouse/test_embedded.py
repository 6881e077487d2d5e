import pytest

from tests.support.profiles import profile_table
from tests.support.projects import write_project
from thoth_pipeline.profiling.sample import read_sample
from thoth_pipeline.project.errors import NotFound
from thoth_pipeline.warehouse.base import WarehouseError
from thoth_pipeline.warehouse.registry import open_warehouse


@pytest.mark.parametrize("driver", ["sqlite", "duckdb"])
def test_a_mistyped_path_creates_nothing(tmp_path, driver):
    project = write_project(tmp_path, {"db": f"{driver}:///typo.db"})
    with pytest.raises(NotFound, match="typo"), open_warehouse(project.connection()) as warehouse:
        warehouse.introspect()
    assert not (tmp_path / "typo.db").exists()


def test_a_duckdb_column_that_fails_late_costs_only_itself(make_project):
    script = """CREATE TABLE t AS SELECT n, if(n = 999999, 'Ada', '1') AS s
        FROM range(1e6::INT) r(n);
        CREATE VIEW v AS SELECT n, s::INT AS parsed FROM t"""
    with open_warehouse(make_project(script, "duckdb").connection()) as warehouse:
        result, _ = profile_table(warehouse, warehouse.introspect()[1], {}, exact=False)
    assert [column.row_count for column in result.columns] == [10**6]
    assert [(w.column, "Ada" in w.message) for w in result.warnings] == [("parsed", False)]


def test_an_r_tree_is_read_and_cannot_be_written(make_project):
    script = "CREATE VIRTUAL TABLE boxes USING rtree(id, a, b); INSERT INTO boxes VALUES (1, 2, 3)"
    with open_warehouse(make_project(script).connection()) as warehouse:
        (table,) = warehouse.introspect()
        with pytest.raises(WarehouseError, match="readonly"):
            warehouse.rows("DELETE FROM boxes_node")
        assert read_sample(warehouse, table).rows.to_pylist() == [{"id": 1, "a": 2, "b": 3}]


def test_only_plain_sqlite_tables_count_as_readable_untried(make_project):
    script = """CREATE TABLE plain (class TEXT, asked INT); CREATE VIEW seen AS SELECT 1;
        CREATE TABLE derived (a, b as(a + 1)); CREATE VIRTUAL TABLE boxes USING rtree(id, a, b)"""
    with open_warehouse(make_project(script).connection()) as warehouse:
        readable = warehouse.readable_tables()
        assert [table.name for table in warehouse.introspect() if table.ref in readable] == [
            "plain"
        ]


def test_a_file_written_just_now_proves_nothing(make_project):
    with open_warehouse(make_project().connection()) as warehouse:
        assert warehouse.change_tokens(warehouse.introspect()) == {}


@pytest.mark.parametrize(
    ("definition", "step"),
    [
        ("(id INTEGER PRIMARY KEY, n INT)", 2**40),
        ("(id INT PRIMARY KEY, n INT) WITHOUT ROWID", 1),
        ("(rowid TEXT, n INT)", 1),
    ],
)
def test_sqlite_samples_without_plain_row_ids(make_project, definition, step):
    script = f"""CREATE TABLE t {definition};
        WITH RECURSIVE s(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM s WHERE n < 9999)
        INSERT INTO t SELECT n * {step}, n FROM s"""
    with open_warehouse(make_project(script, profile={"sample_rows": 500}).connection()) as opened:
        sample = read_sample(opened, opened.introspect()[0])
    assert (sample.row_count, sample.rows.num_rows) == (10000, pytest.approx(500, rel=0.2))
    assert {n // 1000 for n in sample.rows["n"].to_pylist()} == set(range(10))


@pytest.mark.parametrize("sample_rows", [2, 100])
def test_duckdb_counts_every_type(make_project, sample_rows):
    values = [
        *("[n]", "[n]::INT[1]", "{'a': n}", "MAP {n: 1}", "to_days(n)", "n::HUGEINT << 126"),
        *("n::UBIGINT << 63", "n::TEXT::BLOB", "n::TEXT::BIT", "n = 1", "n::TEXT::JSON"),
        *("n::TEXT::ENUM('0', '1')", "md5(n::TEXT)::UUID", "make_time(n, 0, 0)::TIMETZ"),
        *("make_time(n, 0, 0)", "to_timestamp(n)", "n::TEXT::BIGNUM", "union_value(a := n)"),
        *("n::FLOAT / 0", "n::VARIANT", "if(n = 1, 'infinity', '-infinity')::DATE"),
    ]
    listed = ", ".join(f"{sql} AS c{at}" for at, sql in enumerate(values))
    script = f"CREATE TABLE t AS SELECT {listed} FROM (VALUES (0), (1), (1)) AS v(n)"
    project = make_project(script, "duckdb", profile={"sample_rows": sample_rows})
    with open_warehouse(project.connection()) as warehouse:
        result, _ = profile_table(warehouse, warehouse.introspect()[0], {}, exact=True)
    assert result.warnings == ()
    assert [column.distinct_count for column in result.columns] == [2] * len(values)
    assert (result.columns[-1].minimum, result.columns[-1].maximum) == ("-infinity", "infinity")


def test_duckdb_sends_as_text_what_arrow_would_change(make_project):
    sql = "SELECT '01:02:03+02'::TIMETZ a, '101'::BIT b, [INTERVAL 1 DAY] c, 7::BIGNUM d"
    with open_warehouse(make_project(engine="duckdb").connection()) as warehouse:
        *_, batch = warehouse.batches(sql, timeout=30)
    assert batch.to_pylist() == [{"a": "01:02:03+02", "b": "101", "c": '["1 day"]', "d": "7"}]


def test_sqlite_text_that_is_not_utf8_costs_no_row(make_project):
    values = "('a'), (CAST(x'62ff' AS TEXT)), ('c'), ('d'), (CAST(x'fe' AS TEXT))"
    project = make_project(f"CREATE TABLE t (v TEXT); INSERT INTO t VALUES {values}")
    with open_warehouse(project.connection()) as db, db.query("SELECT * FROM t", timeout=9) as rows:
        fetched = [[value for (value,) in rows.fetch(3)] for _ in range(3)]
    assert fetched == [["a", "b\\xff", "c"], ["d", "\\xfe"], []]


@pytest.mark.parametrize(
    ("engine", "kind", "twin"),
    [("duckdb", "VARCHAR COLLATE NOCASE", "A"), ("postgres", "bpchar", "a ")],
)
def test_values_that_the_engine_takes_for_one_are_counted_once(make_project, engine, kind, twin):
    script = f"""CREATE TABLE t (c {kind}); INSERT INTO t VALUES ('a'), ('{twin}'), ('b');
        CREATE VIEW v AS SELECT c FROM t"""
    with open_warehouse(make_project(script, engine).connection()) as warehouse:
        results = [profile_table(warehouse, t, {}, exact=True)[0] for t in warehouse.introspect()]
    assert [result.columns[0].distinct_count for result in results] == [2, 2]
