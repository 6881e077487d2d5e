-- grain: order_id
SELECT order_id, customer_id, total FROM orders WHERE status = 'shipped'
