"""Full sessions on TPC-H in PostgreSQL, with no declared keys, against its queries run directly."""

import os

import psycopg
import pyarrow.parquet as pq
import pytest

from benchmarks import tpch
from tests.support.postgres import create_database
from tests.support.projects import write_project
from tests.support.sessions import rescan, shop_session
from thoth_pipeline.review.answers.datamart import current_datamart

SCALE = float(os.environ.get("TPCH_SCALE", "0.01"))
REVENUE = ["lineitem.l_extendedprice", "lineitem.l_discount"]
CUSTOMER = ["c_custkey", "c_name", "c_acctbal", "c_address", "c_phone", "c_comment"]

DIRECT = {
    3: """SELECT l_orderkey, sum(l_extendedprice * (1 - l_discount)) AS revenue, o_orderdate,
          o_shippriority
        FROM customer, orders, lineitem
        WHERE c_mktsegment = 'BUILDING' AND c_custkey = o_custkey AND l_orderkey = o_orderkey
          AND o_orderdate < date '1995-03-15' AND l_shipdate > date '1995-03-15'
        GROUP BY l_orderkey, o_orderdate, o_shippriority
        ORDER BY revenue DESC, o_orderdate LIMIT 10""",
    5: """SELECT n_name, sum(l_extendedprice * (1 - l_discount)) AS revenue
        FROM customer, orders, lineitem, supplier, nation, region
        WHERE c_custkey = o_custkey AND l_orderkey = o_orderkey AND l_suppkey = s_suppkey
          AND c_nationkey = s_nationkey AND s_nationkey = n_nationkey
          AND n_regionkey = r_regionkey AND r_name = 'ASIA' AND o_orderdate >= date '1994-01-01'
          AND o_orderdate < date '1994-01-01' + interval '1' year
        GROUP BY n_name ORDER BY revenue DESC""",
    10: """SELECT c_custkey, c_name, sum(l_extendedprice * (1 - l_discount)) AS revenue,
          c_acctbal, n_name, c_address, c_phone, c_comment
        FROM customer, orders, lineitem, nation
        WHERE c_custkey = o_custkey AND l_orderkey = o_orderkey
          AND o_orderdate >= date '1993-10-01'
          AND o_orderdate < date '1993-10-01' + interval '3' month
          AND l_returnflag = 'R' AND c_nationkey = n_nationkey
        GROUP BY c_custkey, c_name, c_acctbal, c_phone, n_name, c_address, c_comment
        ORDER BY revenue DESC LIMIT 20""",
}
REVIEWED = {
    3: {
        "tables": ["customer", "orders", "lineitem"],
        "outputs": [*REVENUE, "orders.o_orderkey", "orders.o_orderdate", "orders.o_shippriority"],
        "ctes": {
            "early": """-- grain: o_orderkey
                SELECT o_orderkey, o_orderdate, o_shippriority
                FROM orders JOIN customer ON c_custkey = o_custkey
                WHERE c_mktsegment = 'BUILDING' AND o_orderdate < '1995-03-15'""",
            "unshipped": """-- grain: l_orderkey
                SELECT l_orderkey, sum(l_extendedprice * (1 - l_discount)) AS revenue
                FROM lineitem WHERE l_shipdate > '1995-03-15' GROUP BY l_orderkey""",
        },
        "sql": """SELECT o_orderkey, revenue, o_orderdate, o_shippriority
            FROM early JOIN unshipped ON l_orderkey = o_orderkey
            ORDER BY revenue DESC, o_orderdate LIMIT 10""",
    },
    5: {
        "tables": ["customer", "orders", "lineitem", "supplier", "nation", "region"],
        "outputs": [*REVENUE, "nation.n_name"],
        "ctes": {
            "asian": """-- grain: s_suppkey
                SELECT s_suppkey, s_nationkey, n_name FROM supplier, nation, region
                WHERE s_nationkey = n_nationkey AND n_regionkey = r_regionkey
                  AND r_name = 'ASIA'""",
            "local_lines": """-- grain: l_orderkey, l_linenumber
                SELECT l_orderkey, l_linenumber, n_name, l_extendedprice * (1 - l_discount) AS net
                FROM lineitem JOIN asian ON s_suppkey = l_suppkey
                JOIN orders ON o_orderkey = l_orderkey
                JOIN customer ON c_custkey = o_custkey AND c_nationkey = s_nationkey
                WHERE extract(year FROM o_orderdate) = 1994""",
        },
        "sql": "SELECT n_name, sum(net) AS revenue FROM local_lines GROUP BY 1 ORDER BY 2 DESC",
    },
    10: {
        "tables": ["customer", "orders", "lineitem", "nation"],
        "outputs": [*REVENUE, "nation.n_name", *(f"customer.{name}" for name in CUSTOMER)],
        "ctes": {
            "lost": """-- grain: o_custkey
                SELECT o_custkey, sum(l_extendedprice * (1 - l_discount)) AS revenue
                FROM orders JOIN lineitem ON l_orderkey = o_orderkey
                WHERE l_returnflag = 'R' AND o_orderdate BETWEEN '1993-10-01' AND '1993-12-31'
                GROUP BY o_custkey""",
        },
        "sql": """SELECT c_custkey, c_name, revenue, c_acctbal, n_name, c_address, c_phone,
              c_comment
            FROM lost JOIN customer ON c_custkey = o_custkey
            JOIN nation ON n_nationkey = c_nationkey
            ORDER BY revenue DESC LIMIT 20""",
    },
}


@pytest.fixture(scope="module")
def warehouse(postgres, tmp_path_factory):
    url = create_database(postgres)
    tpch.load(url, SCALE)
    project = write_project(tmp_path_factory.mktemp("tpch"), {"tpch": url})
    rescan(project)
    return url, project


@pytest.mark.parametrize("number", DIRECT)
def test_the_datamart_equals_the_query_run_directly(warehouse, number):
    url, project = warehouse
    session = shop_session(project, question=f"TPC-H query {number}", **REVIEWED[number])
    rows = pq.read_table(current_datamart(session).parquet).to_pylist()
    with psycopg.connect(url) as db:
        expected = db.execute(DIRECT[number]).fetchall()
    assert [tuple(row.values()) for row in rows] == expected != []
