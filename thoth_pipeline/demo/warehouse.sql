-- An invented coffee wholesaler. As in most warehouses, only some keys are declared, and the
-- tables that came from the old accounting system kept their Italian names.

CREATE TABLE regions (region_id INTEGER PRIMARY KEY, region_name TEXT NOT NULL, area TEXT NOT NULL);
CREATE TABLE sales_agents (
    agent_id INTEGER PRIMARY KEY, first_name TEXT, last_name TEXT, email TEXT,
    reports_to INTEGER, hired_on DATE
);
CREATE TABLE customers (
    customer_id INTEGER PRIMARY KEY, company TEXT NOT NULL, segment TEXT NOT NULL,
    contact_email TEXT, phone TEXT, region_id INTEGER REFERENCES regions, agent_id INTEGER,
    credit_limit REAL
);
CREATE TABLE addresses (
    address_id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers,
    street TEXT, city TEXT
);
CREATE TABLE categories (category_id INTEGER PRIMARY KEY, category_name TEXT NOT NULL);
CREATE TABLE fornitori (cod_fornitore TEXT, ragione_sociale TEXT, paese TEXT);
CREATE TABLE products (
    product_id INTEGER PRIMARY KEY, product_name TEXT NOT NULL,
    category_id INTEGER REFERENCES categories, cod_fornitore TEXT, list_price REAL NOT NULL
);
CREATE TABLE magazzini (cod_magazzino TEXT, citta TEXT);
CREATE TABLE giacenze (cod_magazzino TEXT, product_id INTEGER, quantita INTEGER);
CREATE TABLE orders (
    order_id INTEGER PRIMARY KEY, customer_id INTEGER NOT NULL, order_date DATE NOT NULL,
    status TEXT NOT NULL, billing_address_id INTEGER, shipping_address_id INTEGER,
    shipping_fee REAL NOT NULL
);
CREATE TABLE order_lines (
    order_id INTEGER NOT NULL REFERENCES orders, line_no INTEGER NOT NULL,
    product_id INTEGER NOT NULL, quantity INTEGER NOT NULL, unit_price REAL NOT NULL,
    PRIMARY KEY (order_id, line_no)
);
CREATE TABLE pagamenti (
    id_pagamento INTEGER, order_id INTEGER, data_pagamento DATE, metodo TEXT, importo REAL
);
