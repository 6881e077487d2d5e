-- A small invented shop. Loads unchanged in SQLite, DuckDB and PostgreSQL.
--
--   customers 1:N orders 1:N order_items N:1 products
--                 orders 1:N payments
--   customers 1:N customers (referred_by)
--
-- The rows are chosen so that mistakes show:
--   customers 7 and 8 have no orders; order 112 has no items; product 6 was never sold;
--   orders 105, 110 and 112 have no payments; order 107 lists product 3 twice;
--   several orders share a total, so SUM(DISTINCT ...) is no cure for a fan-out.
-- Money is always a multiple of 0.25, so sums are exact in all three engines.

CREATE TABLE customers (
    customer_id  INTEGER PRIMARY KEY,
    name         VARCHAR(80) NOT NULL,
    email        VARCHAR(120) UNIQUE,
    tax_code     VARCHAR(20),
    country      VARCHAR(2) NOT NULL,
    credit_limit DECIMAL(10, 2) NOT NULL,
    referred_by  INTEGER REFERENCES customers (customer_id),
    created_at   TIMESTAMP NOT NULL,
    deleted_at   TIMESTAMP
);

CREATE TABLE products (
    product_id INTEGER PRIMARY KEY,
    sku        VARCHAR(20) NOT NULL UNIQUE,
    title      VARCHAR(80) NOT NULL,
    category   VARCHAR(40) NOT NULL,
    list_price DECIMAL(10, 2) NOT NULL,
    stock      INTEGER NOT NULL,
    attributes TEXT
);

CREATE TABLE orders (
    order_id     INTEGER PRIMARY KEY,
    customer_id  INTEGER NOT NULL REFERENCES customers (customer_id),
    order_date   DATE NOT NULL,
    status       VARCHAR(20) NOT NULL,
    total        DECIMAL(10, 2) NOT NULL,
    shipping_fee DECIMAL(10, 2) NOT NULL,
    update_count INTEGER NOT NULL,
    note         TEXT
);

CREATE TABLE order_items (
    order_id   INTEGER NOT NULL REFERENCES orders (order_id),
    line_no    INTEGER NOT NULL,
    product_id INTEGER NOT NULL REFERENCES products (product_id),
    quantity   INTEGER NOT NULL,
    unit_price DECIMAL(10, 2) NOT NULL,
    PRIMARY KEY (order_id, line_no)
);

CREATE TABLE payments (
    payment_id INTEGER PRIMARY KEY,
    order_id   INTEGER NOT NULL REFERENCES orders (order_id),
    method     VARCHAR(20) NOT NULL,
    amount     DECIMAL(10, 2) NOT NULL,
    paid_at    TIMESTAMP NOT NULL
);

-- Referrers go in first: DuckDB checks a self-reference against earlier statements only.
INSERT INTO customers VALUES
    (1, 'Ada Quill',      'ada@shop.invalid',   'TX-1001', 'GB', 500.00, NULL, '2024-01-05 09:00:00', NULL),
    (2, 'Zoë Müller',     'zoe@shop.invalid',   'TX-1002', 'DE', 500.00, NULL, '2024-01-17 12:30:00', NULL);

INSERT INTO customers VALUES
    (3, 'Niall O''Brook', 'niall@shop.invalid', NULL,      'IE', 250.00, 1,    '2024-02-02 08:15:00', NULL),
    (4, '森川 花',        'hana@shop.invalid',  'TX-1004', 'JP', 800.00, 1,    '2024-02-20 23:45:00', NULL),
    (5, 'Bruno Vale',     NULL,                 'TX-1005', 'DE', 100.00, 2,    '2024-03-01 10:00:00', NULL),
    (6, 'Cleo Marsh',     'cleo@shop.invalid',  NULL,      'GB', 300.00, 1,    '2024-03-09 16:20:00', '2024-09-01 00:00:00'),
    (7, 'Dev Harrow',     'dev@shop.invalid',   'TX-1007', 'GB', 150.00, NULL, '2024-04-11 07:05:00', NULL),
    (8, 'Inês Prado',     'ines@shop.invalid',  'TX-1008', 'PT', 200.00, NULL, '2024-05-30 18:40:00', '2024-06-15 11:00:00');

INSERT INTO products VALUES
    (1, 'KIT-001', 'Kettle',            'kitchen', 40.00, 12, '{"colour": "red", "tags": ["steel", "gift"], "size": {"cm": 22}}'),
    (2, 'KIT-002', 'Café mug',          'kitchen',  7.50, 80, '{"colour": "blue", "tags": ["gift"]}'),
    (3, 'OFF-001', 'Notebook',          'office',   5.00, 200, '{"colour": "red", "tags": []}'),
    (4, 'OFF-002', 'Drop-leaf table',   'office', 120.00,  3, '{"tags": ["oak"], "size": {"cm": 140}}'),
    (5, 'TEX-001', '100% cotton towel', 'textile', 12.50, 40, '{"colour": "white"}'),
    (6, 'TEX-002', 'Wool throw',        'textile', 60.00,  0, NULL);

-- total is the sum of the order's lines; it leaves out shipping_fee.
INSERT INTO orders VALUES
    (101, 1, '2024-03-01', 'shipped',    55.00,  5.00, 2, NULL),
    (102, 1, '2024-03-15', 'shipped',   120.00, 15.00, 1, 'call first; then deliver'),
    (103, 1, '2024-04-02', 'shipped',    55.00,  5.00, 0, 'drop at the side door'),
    (104, 2, '2024-03-15', 'shipped',    25.00,  4.50, 0, '10% off next time?'),
    (105, 2, '2024-05-06', 'cancelled',  40.00,  0.00, 3, 'delete this order'),
    (106, 3, '2024-04-20', 'shipped',   145.00, 15.00, 1, NULL),
    (107, 4, '2024-05-11', 'shipped',    40.00,  9.00, 0, 'deliver after 18:30'),
    (108, 4, '2024-06-01', 'paid',       25.00,  9.00, 0, NULL),
    (109, 5, '2024-06-01', 'refunded',   80.00,  4.50, 4, 'box was dented -- refund'),
    (110, 5, '2024-07-19', 'pending',    20.00,  4.50, 0, NULL),
    (111, 6, '2024-08-08', 'paid',      240.00,  0.00, 1, NULL),
    (112, 1, '2024-08-30', 'pending',     0.00,  0.00, 0, '');

INSERT INTO order_items VALUES
    (101, 1, 1, 1,  40.00),
    (101, 2, 2, 2,   7.50),
    (102, 1, 4, 1, 120.00),
    (103, 1, 3, 3,   5.00),
    (103, 2, 2, 2,   7.50),
    (103, 3, 5, 2,  12.50),
    (104, 1, 5, 2,  12.50),
    (105, 1, 1, 1,  40.00),
    (106, 1, 4, 1, 120.00),
    (106, 2, 3, 5,   5.00),
    (107, 1, 3, 2,   5.00),
    (107, 2, 2, 2,   7.50),
    (107, 3, 3, 3,   5.00),
    (108, 1, 5, 2,  12.50),
    (109, 1, 1, 2,  40.00),
    (110, 1, 2, 1,   7.50),
    (110, 2, 5, 1,  12.50),
    (111, 1, 4, 2, 120.00);

INSERT INTO payments VALUES
    (1,  101, 'card',      30.00, '2024-03-01 10:00:00'),
    (2,  101, 'card',      30.00, '2024-03-03 10:00:00'),
    (3,  102, 'transfer', 135.00, '2024-03-16 09:30:00'),
    (4,  103, 'voucher',   10.00, '2024-04-02 14:00:00'),
    (5,  103, 'card',      50.00, '2024-04-02 14:01:00'),
    (6,  104, 'card',      29.50, '2024-03-15 18:30:00'),
    (7,  106, 'transfer',  60.00, '2024-04-21 08:00:00'),
    (8,  106, 'transfer',  50.00, '2024-05-21 08:00:00'),
    (9,  106, 'card',      50.00, '2024-06-21 08:00:00'),
    (10, 107, 'card',      49.00, '2024-05-11 21:10:00'),
    (11, 108, 'voucher',   34.00, '2024-06-01 06:45:00'),
    (12, 109, 'card',      84.50, '2024-06-01 12:00:00'),
    (13, 109, 'card',     -84.50, '2024-06-10 12:00:00'),
    (14, 111, 'transfer', 240.00, '2024-08-09 11:11:00');

ALTER TABLE products ADD is_deleted INTEGER DEFAULT 0;
UPDATE products SET is_deleted = 1 WHERE product_id = (SELECT max(product_id) FROM products);
