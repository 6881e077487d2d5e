"""Generated joins run on the shop. Wherever the engine repeats a row, its sum must be flagged."""

import random
import sqlite3
from contextlib import closing

from tests.sql.schemas import shop
from tests.support.projects import SHOP
from thoth_pipeline.sql.check import check_sql

# Every source has an amount `v` of the row `id`, and two columns `a` and `b` to join on.
TABLES = [
    ("orders", "order_id", "total", ["order_id", "customer_id", "update_count"]),
    ("payments", "payment_id", "amount", ["order_id", "payment_id"]),
    ("order_items", "order_id * 9 + line_no", "quantity", ["order_id", "line_no", "product_id"]),
    ("customers", "customer_id", "credit_limit", ["customer_id", "referred_by"]),
    ("products", "product_id", "stock", ["product_id", "stock"]),
]
WRAPPERS = [
    "SELECT * FROM ({})",
    "SELECT DISTINCT id, v, a, b FROM ({})",
    "SELECT id, max(v) AS v, a, min(b) AS b FROM ({}) GROUP BY id, a",
    "SELECT a AS id, count(*) AS v, a, max(b) AS b FROM ({}) GROUP BY a",
    "SELECT id, v, a, row_number() OVER (PARTITION BY a ORDER BY id) AS b FROM ({})",
    "SELECT id, v, a, rank() OVER (PARTITION BY a ORDER BY b) AS b FROM ({})",
    "SELECT * FROM ({}) UNION SELECT -1, 0, 1, 1",
    "SELECT * FROM ({}) UNION ALL SELECT -2 - abs(random() / 2), 0, 1, 1",
    "SELECT * FROM ({}) EXCEPT SELECT 1, 1, 1, 1",
    "WITH RECURSIVE t AS (SELECT id, v, a, 1 AS b FROM ({}) "
    "UNION ALL SELECT id, v, a, b + 1 FROM t WHERE b < 3) SELECT * FROM t",
]
TREE = """WITH RECURSIVE t AS (
    SELECT customer_id AS id, credit_limit AS v, customer_id AS a, {b} AS b, referred_by AS up
    FROM customers WHERE {start} {union}
    SELECT {amount}, c.customer_id, {next_b}, c.referred_by FROM t JOIN customers c ON {step}
) SELECT id, v, a, b FROM t"""
FILTERS = ["{}.a = 1", "{}.b = 1", "{}.a = 101", "{}.b IS NULL", "{}.a IS NULL", "{}.b < 3"]


def source(chance, depth):
    roll = chance.random() if depth else chance.uniform(0.55, 1)
    if roll < 0.3:
        return chance.choice(WRAPPERS).format(source(chance, depth - 1))
    if roll < 0.55:
        clause, names = joined(chance, depth - 1)
        one, other = chance.choice(names), chance.choice(names)
        return f"SELECT {one}.id, {one}.v, {one}.a, {other}.b FROM {clause}"
    if roll < 0.65:
        return tree(chance)
    table, row, amount, columns = chance.choice(TABLES)
    a, b = chance.choice(columns[:2]), chance.choice(columns)
    return f"SELECT {row} AS id, {amount} AS v, {a} AS a, {b} AS b FROM {table}"


def tree(chance):
    b, next_b = chance.choice([("1", "t.b + 1"), ("customer_id", "t.b")])
    return TREE.format(
        b=b,
        next_b=next_b,
        start=chance.choice(["true", "referred_by IS NULL", "referred_by = 1", "customer_id = 2"]),
        union=chance.choice(["UNION", "UNION ALL"]),
        amount=chance.choice(["c.customer_id, c.credit_limit", "t.id, t.v"]),
        step=chance.choice(["c.referred_by = t.a", "c.customer_id = t.up"]),
    )


def joined(chance, depth):
    names = ["x", "y", "z"][: chance.choice([1, 2, 2, 3])]
    clause = f"({source(chance, depth)}) x"
    for at, name in enumerate(names[1:], start=1):
        tests = [
            f"{name}.{chance.choice('ab')} = {chance.choice(names[:at])}.{chance.choice('ab')}"
        ]
        tests += filters(chance, names[: at + 1])
        side = chance.choice(["", "", "LEFT", "RIGHT", "FULL"])
        clause += f" {side} JOIN ({source(chance, depth)}) {name} ON {' AND '.join(tests)}"
    return f"{clause} WHERE {' AND '.join(['true', *filters(chance, names)])}", names


def filters(chance, names):
    return [chance.choice(FILTERS).format(chance.choice(names))] if chance.random() < 0.3 else []


def test_an_inflated_sum_is_always_flagged():
    chance, outcomes = random.Random(0), []
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(SHOP)
        for _ in range(400):
            clause, names = joined(chance, chance.choice([0, 1, 1, 2]))
            summed = chance.choice(names)
            if chance.random() < 0.3:
                clause += f" GROUP BY {chance.choice(names)}.{chance.choice('ab')}"
            repeats = f"SELECT count({summed}.id) > count(DISTINCT {summed}.id) FROM {clause}"
            inflated = (1,) in db.execute(repeats).fetchall()
            sql = f"SELECT sum({summed}.v) FROM {clause}"
            flagged = "fan_out" in {each.code for each in check_sql(sql, shop()).findings}
            assert flagged or not inflated, sql
            outcomes.append((inflated, flagged))
    assert outcomes.count((True, True)) > 40 and outcomes.count((False, False)) > 100
