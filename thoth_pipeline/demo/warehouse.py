"""The demo's database. The rows are seeded, so every demo has the same ones."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from datetime import date, timedelta
from importlib.resources import files
from itertools import product
from pathlib import Path
from random import Random
from typing import Any

Row = tuple[Any, ...]

REGIONS = [
    ("Lombardia", "North", "Milano"),
    ("Piemonte", "North", "Torino"),
    ("Veneto", "North", "Padova"),
    ("Toscana", "Centre", "Firenze"),
    ("Lazio", "Centre", "Roma"),
    ("Campania", "South", "Napoli"),
    ("Puglia", "South", "Bari"),
    ("Sicilia", "South", "Palermo"),
]
FIRST_NAMES = ["Giulia", "Marco", "Sara", "Luca"]
LAST_NAMES = ["Bianchi", "Conti", "Greco"]
SEGMENTS = {"cafe": "Caffè", "hotel": "Hotel", "restaurant": "Trattoria", "office": "Studio"}
PLACES = ["Aurora", "Belvedere", "Centrale", "Duomo", "Faro", "Glicine", "Levante", "Mirto"]
SUPPLIERS = {"Brasile": "Santos", "Colombia": "Huila", "Etiopia": "Sidamo", "India": "Malabar"}
CATEGORY_PRICES = {"Whole beans": 22, "Ground": 9, "Capsules": 31, "Decaffeinated": 12, "Green": 48}
ROASTS = ["classico", "intenso"]
DEPOTS = [("MG-TS", "Trieste"), ("MG-GE", "Genova"), ("MG-NA", "Napoli")]
STATUS_WEIGHTS = {"delivered": 78, "shipped": 7, "open": 5, "cancelled": 10}
CUSTOMERS = 160
ORDERS = 2400
FIRST_DAY = date(2025, 1, 1)


def create_warehouse(path: Path) -> None:
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript(files(__package__).joinpath("warehouse.sql").read_text("utf-8"))
        for table, row in _rows(Random(1)):
            db.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)


def _rows(random: Random) -> Iterator[tuple[str, Row]]:
    products = list(_products())
    yield from (("regions", (n, name, area)) for n, (name, area, _) in enumerate(REGIONS, 1))
    yield from (("categories", row) for row in enumerate(CATEGORY_PRICES, 1))
    yield from (("magazzini", row) for row in DEPOTS)
    yield from (("products", row) for row in products)
    for country, origin in SUPPLIERS.items():
        yield "fornitori", (_supplier_code(country), f"{origin} Export Ltd", country)
    for (depot, _), (product_id, *_) in product(DEPOTS, products):
        yield "giacenze", (depot, product_id, random.randrange(900))
    yield from _agents(random)
    yield from _customers(random)
    yield from _orders(random, products)


def _supplier_code(country: str) -> str:
    return f"F-{country[:3].upper()}"


def _products() -> Iterator[Row]:
    kinds = product(enumerate(CATEGORY_PRICES.items(), 1), SUPPLIERS.items(), ROASTS)
    for n, ((category_id, (category, price)), (country, origin), roast) in enumerate(kinds, 101):
        name = f"{origin} {roast}, {category.lower()}"
        yield n, name, category_id, _supplier_code(country), price + n % 8 * 0.75


def _agents(random: Random) -> Iterator[tuple[str, Row]]:
    for n, (first, last) in enumerate(product(FIRST_NAMES, LAST_NAMES), 1):
        manager = None if n == 1 else 1 if n <= 4 else random.randint(2, 4)
        hired = FIRST_DAY - timedelta(random.randrange(3000))
        email = f"{first}.{last}@roastery.invalid".lower()
        yield "sales_agents", (n, first, last, email, manager, str(hired))


def _customers(random: Random) -> Iterator[tuple[str, Row]]:
    for n in range(1, CUSTOMERS + 1):
        segment, region = random.choice(list(SEGMENTS)), random.randint(1, len(REGIONS))
        city = REGIONS[region - 1][2]
        company = f"{SEGMENTS[segment]} {random.choice(PLACES)} {city}"
        contact = f"orders{n}@customer.invalid", f"+39 000 {random.randrange(10**7):07}"
        terms = random.randint(5, 12), random.choice([2500, 5000, 10000])
        yield "customers", (1000 + n, company, segment, *contact, region, *terms)
        for address_id in (2 * n - 1, 2 * n):
            street = f"Via {random.choice(PLACES)} {random.randint(1, 120)}"
            yield "addresses", (address_id, 1000 + n, street, city)


def _orders(random: Random, products: Sequence[Row]) -> Iterator[tuple[str, Row]]:
    payment_id = 0
    for n in range(ORDERS):
        order_id, day = 50_001 + n, FIRST_DAY + timedelta(n * 730 // ORDERS)
        customer = random.randint(1, CUSTOMERS)
        (status,) = random.choices(list(STATUS_WEIGHTS), list(STATUS_WEIGHTS.values()))
        addresses = 2 * customer - 1, 2 * customer - random.randint(0, 1)
        due = fee = random.choice([0, 7.5, 12])
        yield "orders", (order_id, 1000 + customer, str(day), status, *addresses, fee)
        for line, (item, *_, price) in enumerate(random.sample(products, random.randint(1, 5)), 1):
            quantity = random.randint(1, 24)
            due += quantity * price
            yield "order_lines", (order_id, line, item, quantity, price)
        instalments = random.randint(1, 2) if status == "delivered" else 0
        for month in range(1, instalments + 1):
            payment_id += 1
            paid_on, method = day + timedelta(30 * month), random.choice(["bonifico", "carta"])
            yield "pagamenti", (payment_id, order_id, str(paid_on), method, due / instalments)
