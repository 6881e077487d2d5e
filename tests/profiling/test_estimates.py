import pytest

from tests.support.profiles import profile_table
from thoth_pipeline.warehouse.registry import open_warehouse

ORDERED = """CREATE TABLE t AS SELECT n, DATE '2023-01-01' + floor(n * 730.0 / 260000)::INT AS day,
    'd' || floor(n * 730.0 / 260000) AS label, floor(n / 4.0)::INT * 7 AS orders,
    DATE '2023-01-01' + (floor(n * 728.0 / 260000) + n % 3)::INT AS roughly,
    CASE WHEN n < 200000 THEN 0 ELSE n END AS skewed,
    n::BIGINT * n % 100003 AS scattered
    FROM generate_series(0, 259999) s(n); ANALYZE t"""
DISTINCT = {"n": 260_000, "day": 730, "label": 730, "orders": 65_000, "skewed": 60_001}
DISTINCT["scattered"] = 50_002


@pytest.mark.parametrize("engine", ["duckdb", "postgres"])
def test_columns_that_a_table_is_ordered_by(make_project, engine):
    with open_warehouse(make_project(ORDERED, engine).connection()) as warehouse:
        result, _ = profile_table(warehouse, warehouse.introspect()[0], {}, exact=False)
    found = {column.column: column.distinct_count for column in result.columns}
    assert result.profile.exactness == "estimated"
    assert found["day"] <= 730 and 690 < found.pop("roughly") <= 730
    assert found == pytest.approx(DISTINCT, rel=0.12)
