import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow as pa
import pytest

from tests.support.projects import SHOP, alter
from thoth_pipeline.profile.sample import read_sample
from thoth_pipeline.profile.table import profile_table
from thoth_pipeline.warehouse.base import OverLimit, WarehouseError
from thoth_pipeline.warehouse.registry import open_warehouse

ENDLESS = "SELECT count(*) FROM readings a, readings b, readings c WHERE a.id + b.id + c.id = 7"


def by_query(warehouse, sql, timeout=30):
    with warehouse.query(sql, timeout=timeout) as rows:
        return [tuple(row) for row in rows.fetch(100)]


def by_batches(warehouse, sql, timeout=30):
    batches = warehouse.batches(sql, timeout=timeout)
    return [tuple(row.values()) for batch in batches for row in batch.to_pylist()]


either_route = pytest.mark.parametrize("fetch", [by_query, by_batches])


def test_structure_has_kinds_types_and_keys(tables):
    assert (tables["orders"].kind, tables["northern"].kind) == ("table", "view")
    assert tables["order_items"].primary_key == ("order_id", "line_no")
    assert ("sku",) in tables["products"].unique_keys
    keys = {(k.from_column, k.to_table, k.to_column) for k in tables["customers"].foreign_keys}
    assert keys == {("referred_by", "customers", "customer_id")}
    columns = [(c.name, c.dimension_type, c.nullable) for c in tables["orders"].columns]
    assert columns[2:5] == [
        ("order_date", "time", False),
        ("status", "string", False),
        ("total", "number", False),
    ]


@either_route
def test_text_and_nulls_arrive_unchanged(warehouse, fetch):
    sql = "SELECT name, referred_by FROM customers WHERE customer_id IN (2, 3) ORDER BY 1"
    assert fetch(warehouse, sql) == [("Niall O'Brook", 1), ("Zoë Müller", None)]


@either_route
@pytest.mark.parametrize(
    "sql", ["DELETE FROM payments", "SELECT 1; DELETE FROM payments", "DROP TABLE payments"]
)
def test_the_engine_itself_refuses_writes(warehouse, fetch, sql):
    before = warehouse.count_rows("payments")
    with pytest.raises(WarehouseError):
        fetch(warehouse, sql)
    assert warehouse.count_rows("payments") == before > 0


@either_route
def test_a_timeout_cancels_the_query_and_spares_the_next(warehouse, fetch):
    with pytest.raises(OverLimit):
        fetch(warehouse, ENDLESS, timeout=0.05)
    assert fetch(warehouse, "SELECT 1") == [(1,)]


@either_route
def test_an_error_comes_in_the_engines_words(warehouse, fetch):
    with pytest.raises(WarehouseError, match="no_such_table"):
        fetch(warehouse, "SELECT * FROM no_such_table")


def test_an_empty_result_still_has_its_columns(warehouse):
    batches = list(warehouse.batches("SELECT id, site FROM readings WHERE id < 0", timeout=30))
    assert [(batch.column_names, batch.num_rows) for batch in batches] == [(["id", "site"], 0)]


def test_a_result_may_be_abandoned(warehouse):
    batches = warehouse.batches("SELECT a.id, b.site FROM readings a, readings b", timeout=30)
    next(batches)
    batches.close()
    assert warehouse.count_rows("digits") == 10


def test_threads_share_a_warehouse(warehouse):
    with ThreadPoolExecutor(4) as pool:
        sources = (f"readings WHERE id < {n}" for n in range(20))
        assert list(pool.map(warehouse.count_rows, sources)) == list(range(20))


def test_a_small_table_is_read_whole(warehouse, tables):
    sample = read_sample(warehouse, tables["digits"])
    assert sample.complete
    assert sample.rows.schema == pa.schema({"n": pa.int64()})
    assert sorted(sample.rows["n"].to_pylist()) == list(range(10))


@pytest.mark.parametrize(("name", "rows"), [("readings", 30000), ("northern", 15000)])
def test_a_sample_spans_the_table_and_repeats(warehouse, tables, name, rows):
    sample = read_sample(warehouse, tables[name])
    assert not sample.complete
    assert sample.row_count == pytest.approx(rows, rel=0.1)
    assert 2000 <= sample.rows.num_rows <= 8000
    assert {3 * id // rows for id in sample.rows["id"].to_pylist()} == {0, 1, 2}
    assert read_sample(warehouse, tables[name], ["id"]).rows == sample.rows.select(["id"])


def test_sampled_figures_say_so_and_are_close(warehouse, tables):
    result, _ = profile_table(warehouse, tables["readings"], {}, exact=False)
    id, site, level, _ = result.columns
    assert (level.counts_exactness, level.values_exactness) == ("estimated", "sampled")
    assert level.null_count == pytest.approx(7500, rel=0.15)
    assert (id.distinct_count, site.distinct_count, level.distinct_count) == (id.row_count, 2, 75)
    assert not site.values_complete


def test_exact_figures_are_the_same_pulled_or_pushed_down(warehouse, tables, monkeypatch):
    results = []
    for columnar in (False, True):
        monkeypatch.setattr(warehouse, "columnar", columnar)
        results.append(profile_table(warehouse, tables["readings"], {}, exact=True)[0])
    assert results[0] == results[1]
    id, site, level, _ = results[0].columns
    assert (id.distinct_count, id.minimum, id.maximum) == (30000, "0", "29999")
    assert (site.sample_values, site.values_complete) == (("north", "south"), True)
    assert (level.null_count, level.distinct_count, float(level.maximum)) == (7500, 75, 99.5)
    assert {level.counts_exactness, level.values_exactness} == {"exact"}


def test_a_change_token_holds_until_a_row_changes(make_project, engine):
    project = make_project(SHOP + "CREATE VIEW everyone AS SELECT * FROM customers;", engine)

    def tokens():
        if engine != "postgres":  # a file that was written just now proves nothing
            file = project.connection().url.database
            if Path(file).stat().st_mtime > 1:
                os.utime(file, (1, 1))
        with open_warehouse(project.connection()) as warehouse:
            found = warehouse.change_tokens(warehouse.introspect())
        return {ref.name: token for ref, token in found.items()}

    assert any(tokens() == tokens() for _ in range(3))  # autovacuum may commit in between
    before = tokens()
    assert "everyone" not in before
    alter(project, "UPDATE payments SET amount = amount + 1")
    assert tokens()["payments"] != before["payments"]
