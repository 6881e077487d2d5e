"""One suite for every engine. To add one, give `make_project` a way to create its database."""

import pytest

from tests.support.projects import ENGINES, SHOP
from thoth_pipeline.warehouse.registry import open_warehouse

DIGITS = " UNION ALL ".join(f"SELECT {digit} AS n" for digit in range(10))
READINGS = f"""
CREATE TABLE digits (n INTEGER);
INSERT INTO digits {DIGITS};
CREATE TABLE readings (id INTEGER, site VARCHAR(10), level DECIMAL(6, 2), taken DATE);
INSERT INTO readings
SELECT id, CASE WHEN id < 15000 THEN 'north' ELSE 'south' END,
       CASE WHEN id % 4 <> 0 THEN id % 100 + 0.5 END, (SELECT min(order_date) FROM orders)
FROM (
    SELECT a.n + 10 * b.n + 100 * c.n + 1000 * d.n + 10000 * e.n AS id
    FROM digits a, digits b, digits c, digits d, digits e WHERE e.n < 3
) numbers ORDER BY id;
CREATE VIEW northern AS SELECT id FROM readings WHERE site = 'north';
"""


@pytest.fixture(scope="module", params=ENGINES)
def engine(request):
    return request.param


@pytest.fixture(scope="module")
def project(make_project, engine):
    return make_project(SHOP + READINGS, engine, profile={"sample_rows": 4000, "views": True})


@pytest.fixture
def warehouse(project):
    with open_warehouse(project.connection()) as opened:
        yield opened


@pytest.fixture
def tables(warehouse):
    return {table.name: table for table in warehouse.introspect()}
