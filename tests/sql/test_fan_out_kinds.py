"""Model-labelled: shares, windows, recursion, outer joins, set operations and pairs."""
# ruff: noqa: E501

import pytest

from tests.sql.queries import lines
from tests.sql.schemas import shop
from thoth_pipeline.sql.check import check_sql

INFLATED = """
SELECT sum(o.total / c.n) FROM orders o JOIN payments i USING (order_id) JOIN (SELECT order_id, count(*) n FROM order_items GROUP BY 1) c USING (order_id)
SELECT sum(o.total / c.n) FROM orders o JOIN order_items i USING (order_id) JOIN (SELECT order_id, count(*) n FROM order_items WHERE quantity > 1 GROUP BY 1) c USING (order_id)
SELECT sum(o.total / c.n) FROM orders o JOIN order_items i USING (order_id) JOIN (SELECT order_id, count(DISTINCT product_id) n FROM order_items GROUP BY 1) c USING (order_id)
SELECT sum(o.total * c.n) FROM orders o JOIN order_items i USING (order_id) JOIN (SELECT order_id, count(*) n FROM order_items GROUP BY 1) c USING (order_id)
SELECT sum(o.total / c.n) FROM orders o JOIN order_items i USING (order_id) JOIN payments p USING (order_id) JOIN (SELECT order_id, count(*) n FROM order_items GROUP BY 1) c USING (order_id)
SELECT sum(total / n) FROM (SELECT total, count(*) OVER (PARTITION BY order_id, product_id) n FROM orders JOIN order_items USING (order_id)) t
SELECT sum(t) FROM (SELECT sum(quantity) OVER (PARTITION BY order_id) t FROM orders JOIN order_items USING (order_id)) x
WITH RECURSIVE d(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM d WHERE x < 3) SELECT sum(total) FROM d, orders
WITH RECURSIVE d(x, y) AS (SELECT 1, 1 UNION ALL SELECT x + 1, y FROM d WHERE x < 3) SELECT sum(total) FROM d JOIN orders ON customer_id = y
WITH RECURSIVE t AS (SELECT customer_id FROM customers UNION ALL SELECT c.customer_id FROM customers c JOIN t ON c.referred_by = t.customer_id) SELECT sum(total) FROM t JOIN orders USING (customer_id)
WITH RECURSIVE t AS (SELECT customer_id, referred_by AS up FROM customers UNION ALL SELECT t.customer_id, c.referred_by FROM t JOIN customers c ON c.customer_id = t.up) SELECT sum(total) FROM t JOIN orders USING (customer_id)
WITH RECURSIVE t AS (SELECT total, 1 AS n FROM orders UNION ALL SELECT total, n + 1 FROM t WHERE n < 3) SELECT sum(total) FROM t
SELECT sum(j.total) FROM (orders JOIN payments USING (order_id)) j
SELECT sum(total) FROM orders JOIN (PIVOT order_items ON line_no USING sum(quantity) GROUP BY order_id, product_id) p USING (order_id)
SELECT sum(total) FROM orders JOIN order_items i USING (order_id) LEFT JOIN products p ON p.product_id = i.line_no AND p.sku = 'KIT-001'
SELECT sum(total) FROM orders o JOIN customers c ON c.email IS NULL
SELECT sum(total) FROM (SELECT order_id, total, method FROM orders JOIN payments USING (order_id) UNION SELECT 0, 0, '') u
SELECT sum(c.credit_limit) FROM customers c JOIN (SELECT customer_id, status FROM orders GROUP BY 1, 2) s USING (customer_id)
SELECT sum(total) FROM (SELECT total, unnest(string_split(note, ' ')) w FROM orders) t
SELECT sum(total) FROM (SELECT total, status FROM orders UNION ALL SELECT 0, '') t JOIN orders o2 USING (status)
SELECT o.total.sum() FROM orders o JOIN payments USING (order_id)
SELECT (total + 1).round(2).avg() FILTER (WHERE total > 0) FROM orders JOIN payments USING (order_id)
SELECT total.sum() OVER (PARTITION BY status) FROM orders JOIN payments USING (order_id)
SELECT sum(total) FROM orders JOIN unnest([1, 1]) u(n) ON n = customer_id
SELECT sum(total) FROM orders JOIN (SELECT unnest([1, 1]) n) u ON n = customer_id
SELECT sum(total) FROM orders UNPIVOT (v FOR k IN (shipping_fee, update_count))
SELECT sum(total) FROM (UNPIVOT orders ON COLUMNS('fee|count') INTO NAME k VALUE v)
SELECT sum(v) FROM (UNPIVOT (SELECT total, shipping_fee, method FROM orders JOIN payments USING (order_id)) ON total, shipping_fee INTO NAME k VALUE v)
SELECT sum(amount) FROM payments JOIN (UNPIVOT orders ON total, shipping_fee) USING (order_id)
"""
SOUND = """
SELECT amount.sum(), total.max(), o.order_id.count() FILTER (WHERE payment_id = 1) FROM orders o JOIN payments USING (order_id)
SELECT customer_id, (total.sum() / 2).round() FROM orders JOIN (SELECT order_id, amount.sum() FROM payments GROUP BY ALL) USING (order_id) GROUP BY ALL
SELECT sum(total) FROM orders JOIN unnest([1, 2]) u(n) ON n = customer_id
SELECT sum(v), count(*), avg(v) FROM orders UNPIVOT (v FOR k IN (total, shipping_fee)) JOIN customers USING (customer_id)
SELECT k, sum(total) FROM orders UNPIVOT (v FOR k IN (shipping_fee, update_count)) GROUP BY k
SELECT name, sum(value) FROM (UNPIVOT (SELECT order_id, total, shipping_fee FROM orders) ON COLUMNS(* EXCLUDE (order_id))) GROUP BY ALL
SELECT sum(amount) FROM payments JOIN (UNPIVOT orders ON total, shipping_fee) USING (order_id) WHERE name = 'total'
SELECT sum(o.total / c.n) FROM orders o JOIN order_items i USING (order_id) JOIN (SELECT order_id, count(*) n FROM order_items GROUP BY 1) c USING (order_id)
SELECT sum(o.total * 1.0 / nullif(c.n, 0)) FROM orders o JOIN order_items i ON i.order_id = o.order_id LEFT JOIN (SELECT order_id, count(line_no) n FROM order_items GROUP BY ALL) c ON c.order_id = o.order_id
SELECT sum(o.total / (SELECT count(*) FROM order_items x WHERE x.order_id = o.order_id)) FROM orders o JOIN order_items i USING (order_id)
SELECT sum(total / n) FROM (SELECT total, count(*) OVER (PARTITION BY order_id) n FROM orders JOIN order_items USING (order_id)) t
SELECT sum(share) FROM (SELECT total / count(*) OVER (PARTITION BY order_id) AS share FROM orders JOIN order_items USING (order_id)) t
SELECT sum(total * quantity / t) FROM (SELECT total, quantity, sum(quantity) OVER (PARTITION BY order_id) t FROM orders JOIN order_items USING (order_id)) x
SELECT sum(t) FROM (SELECT DISTINCT order_id, sum(quantity) OVER (PARTITION BY order_id) t FROM orders JOIN order_items USING (order_id)) x
SELECT sum(CASE WHEN n = 1 THEN total END) FROM (SELECT total, row_number() OVER (PARTITION BY order_id) n FROM orders JOIN order_items USING (order_id)) x
WITH RECURSIVE d(x) AS (SELECT DATE '2024-03-01' UNION ALL SELECT x + 1 FROM d WHERE x < '2024-09-01') SELECT sum(total) FROM d LEFT JOIN orders ON order_date = x
WITH RECURSIVE d(x) AS (SELECT min(order_date)::timestamp FROM orders UNION ALL SELECT x + INTERVAL 1 DAY FROM d WHERE x < '2024-09-01') SELECT sum(total) FROM d LEFT JOIN orders ON order_date = x
WITH RECURSIVE d(x) AS (VALUES (DATE '2024-03-01') UNION ALL SELECT (x + INTERVAL 1 MONTH)::date FROM d WHERE x < '2024-09-01') SELECT x, sum(total) FROM d LEFT JOIN orders ON order_date >= x AND order_date < x + INTERVAL 1 MONTH GROUP BY x
WITH RECURSIVE t AS (SELECT customer_id, credit_limit, 0 AS depth FROM customers WHERE referred_by IS NULL UNION ALL SELECT c.customer_id, c.credit_limit, depth + 1 FROM customers c JOIN t ON c.referred_by = t.customer_id) SELECT sum(credit_limit), avg(depth), count(*), count(customer_id) FROM t
WITH RECURSIVE t AS (SELECT customer_id FROM customers WHERE customer_id = 1 UNION ALL SELECT c.customer_id FROM customers c JOIN t ON c.referred_by = t.customer_id) SELECT sum(total), count(*) FROM t JOIN orders USING (customer_id)
WITH RECURSIVE t AS (SELECT 1 AS customer_id UNION ALL SELECT c.customer_id FROM customers c JOIN t ON c.referred_by = t.customer_id) SELECT sum(total), count(*) FROM t JOIN orders USING (customer_id)
WITH RECURSIVE t AS (SELECT customer_id FROM customers UNION SELECT c.customer_id FROM customers c JOIN t ON c.referred_by = t.customer_id) SELECT sum(total) FROM t JOIN orders USING (customer_id)
WITH RECURSIVE t AS (SELECT customer_id AS root, customer_id FROM customers UNION ALL SELECT root, c.customer_id FROM customers c JOIN t ON c.referred_by = t.customer_id) SELECT root, sum(total), count(*) FROM t JOIN orders USING (customer_id) GROUP BY root
WITH RECURSIVE t AS (SELECT referred_by AS root, customer_id FROM customers WHERE referred_by IS NOT NULL UNION ALL SELECT root, c.customer_id FROM customers c JOIN t ON c.referred_by = t.customer_id) SELECT root, sum(total) FROM t JOIN orders USING (customer_id) GROUP BY root
WITH RECURSIVE t AS (SELECT customer_id, referred_by AS up FROM customers UNION ALL SELECT t.customer_id, c.referred_by FROM t JOIN customers c ON c.customer_id = t.up) SELECT up, sum(total) FROM t JOIN orders USING (customer_id) WHERE up IS NOT NULL GROUP BY up
WITH RECURSIVE t AS (SELECT customer_id, referred_by AS up FROM customers UNION ALL SELECT t.customer_id, c.referred_by FROM t JOIN customers c ON c.customer_id = t.up) SELECT customer_id, count(*), count(up) FROM t GROUP BY 1
WITH RECURSIVE t AS (SELECT total, 1 AS n FROM orders UNION ALL SELECT total, n + 1 FROM t WHERE n < 3) SELECT n, sum(total) FROM t GROUP BY n
WITH RECURSIVE t AS (SELECT order_id, total / 3 AS part, 1 AS n FROM orders UNION ALL SELECT order_id, part * 1, n + 1 FROM t WHERE n < 3) SELECT sum(part) FROM t
SELECT sum(j.amount) FROM (orders JOIN payments USING (order_id)) j
SELECT sum(total) FROM orders JOIN (PIVOT payments ON method USING sum(amount) GROUP BY order_id) p USING (order_id)
SELECT o.order_id, sum(p.amount), count(*) FROM customers c LEFT JOIN orders o USING (customer_id) LEFT JOIN payments p USING (order_id) GROUP BY o.order_id
SELECT c.customer_id, sum(o.total), count(o.order_id) FROM orders o LEFT JOIN customers c USING (customer_id) GROUP BY c.customer_id
SELECT c.country, sum(o.total) FROM customers c LEFT JOIN orders o ON o.customer_id = c.customer_id AND o.status = 'paid' GROUP BY 1
SELECT sum(c.credit_limit) FROM customers c LEFT JOIN orders o ON o.customer_id = c.customer_id WHERE o.order_id = 101
SELECT sum(total) FROM payments p RIGHT JOIN orders o ON p.order_id = o.order_id WHERE p.payment_id IS NULL
SELECT sum(total) FROM orders o JOIN (SELECT order_id FROM orders EXCEPT SELECT order_id FROM payments) u USING (order_id)
SELECT sum(total) FROM (SELECT order_id, total FROM orders JOIN payments USING (order_id) UNION SELECT order_id, total FROM orders JOIN order_items USING (order_id)) u
SELECT sum(i.quantity) FROM order_items i JOIN (SELECT order_id, max(line_no) m FROM order_items GROUP BY 1) l ON l.order_id = i.order_id AND l.m = i.line_no JOIN orders o ON o.order_id = i.order_id
SELECT sum(o.total) FROM orders o JOIN payments p ON p.order_id = o.order_id JOIN (SELECT order_id, max(payment_id) m FROM payments GROUP BY 1) l ON l.m = p.payment_id
SELECT sum(o.total) FROM orders o JOIN payments p ON p.order_id = o.order_id JOIN (SELECT max(payment_id) m FROM payments GROUP BY order_id) l ON l.m = p.payment_id
SELECT sum(o.total) FROM orders o JOIN payments p ON p.order_id = o.order_id JOIN (SELECT order_id, max(payment_id) m FROM payments GROUP BY 1) l ON l.m = p.payment_id AND l.order_id = p.order_id
SELECT c.country, sum(o.total) FROM orders o JOIN customers c USING (customer_id) GROUP BY ROLLUP (c.country)
SELECT sum(s.t) FROM (SELECT customer_id, sum(total) t FROM orders GROUP BY 1) s JOIN customers c USING (customer_id)
SELECT count(w), count(*) FROM (SELECT total, unnest(string_split(note, ' ')) w FROM orders) t
SELECT sum(DISTINCT o.total) FROM orders o
SELECT count(*) FROM orders a JOIN orders b ON a.customer_id = b.customer_id AND a.order_id < b.order_id
SELECT a.product_id, b.product_id, count(*) FROM order_items a JOIN order_items b ON a.order_id = b.order_id AND a.product_id < b.product_id GROUP BY 1, 2
SELECT a.order_id, sum(b.total) FROM orders a JOIN orders b ON b.order_date <= a.order_date GROUP BY a.order_id
"""


def codes(sql):
    return {each.code for each in check_sql(sql, shop("duckdb")).findings} - {"unknown_join"}


@pytest.mark.parametrize("sql", lines(INFLATED))
def test_an_inflated_aggregate_is_flagged(sql):
    assert codes(sql) == {"fan_out"}


@pytest.mark.parametrize("sql", lines(SOUND))
def test_a_sound_one_is_not(sql):
    assert codes(sql) == set()
