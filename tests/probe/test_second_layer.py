"""EXPLAIN and PIVOT are more than one SELECT to an engine. They open no way past its protection."""

import pytest

from thoth_pipeline.warehouse.base import WarehouseError
from thoth_pipeline.warehouse.registry import open_warehouse

PIVOT = "PIVOT payments ON method"
EVERYWHERE = [
    "EXPLAIN ANALYZE DELETE FROM payments",
    "EXPLAIN (ANALYSE) CREATE TABLE copy AS SELECT 1",
    "EXPLAIN ANALYZE CREATE TEMP TABLE copy AS SELECT 1",
    "EXPLAIN ANALYZE ATTACH ':memory:' AS other",
    "EXPLAIN SELECT 1; COMMIT; DELETE FROM payments",
    "ATTACH '{folder}/other' AS other",
    f"{PIVOT}; SELECT 1",
    f"COPY ({PIVOT}) TO '{{folder}}/copy.csv'",
    f"CREATE TEMP TABLE copy AS {PIVOT}",
    f"WITH p AS ({PIVOT}) DELETE FROM payments WHERE EXISTS (FROM p)",
]


@pytest.mark.parametrize("shop", ["duckdb", "postgres"], indirect=True)
def test_the_engine_refuses_them_without_the_guard(shop, tmp_path):
    with open_warehouse(shop.connection()) as warehouse:
        before = warehouse.count_rows("payments")
        for sql in EVERYWHERE:
            with (
                pytest.raises(WarehouseError),
                warehouse.query(sql.format(folder=tmp_path), timeout=10) as result,
            ):
                result.fetch(1)
        assert warehouse.count_rows("payments") == before
    assert not list(tmp_path.iterdir())
