"""What a query reads without being told: habits, and the joins of a family."""

import pytest

import thoth_pipeline as thoth
from tests.measures.test_compiler import query
from tests.support.projects import alter, tht
from thoth_pipeline.linking.link import link
from thoth_pipeline.measures.builder.offers import offers
from thoth_pipeline.measures.builder.parts import Parts
from thoth_pipeline.project.errors import Refused

YEARS = "".join(
    f"""CREATE TABLE calls_{year} (client_id INT REFERENCES clients (id), minutes INT);
    INSERT INTO calls_{year} VALUES (1, {year}), ({year - 2020}, 1);"""
    for year in (2021, 2022, 2023)
)
OFFICE = f"""
CREATE TABLE clients (id INTEGER PRIMARY KEY, sector TEXT, status TEXT);
CREATE TABLE bills (
    id INTEGER PRIMARY KEY, client_id INT REFERENCES clients (id), total INT, deleted_at DATE
);
INSERT INTO clients VALUES (1, 'food', 'active'), (2, 'toys', 'paused'), (3, 'cars', 'deleted');
INSERT INTO bills VALUES (1, 1, 10, NULL), (2, 2, 20, '2024-01-05'), (3, 3, 40, NULL);
{YEARS}
"""
TOTAL, CLIENTS = "sum(bills.total)", "count(clients.*)"


@pytest.fixture(scope="module")
def office(make_project):
    project = make_project(OFFICE)
    thoth.scan(project)
    for table in ("bills", "clients"):
        tht(project, "habits", "settle", table, "soft_delete", "confirmed")
    return project


@pytest.mark.parametrize(
    ("asked", "rows"),
    [
        (query(TOTAL), [[50]]),
        (query(TOTAL, ["clients.sector"]), [["food", 10], [None, 40]]),
        (query(CLIENTS, where=["bills.total > 0"]), [[1]]),
        (query(CLIENTS, ["sector"], ["bills.id IS NULL"]), [["toys", 1]]),
        (query(CLIENTS, where=["status <> 'paused'"]), [[1]]),
    ],
)
def test_rows_that_a_steward_ruled_out_do_not_count(office, asked, rows):
    answer = thoth.measure(office, asked)
    assert (answer.rows, answer.findings) == (rows, ())
    assert any("only rows where" in note for note in answer.notes)


@pytest.mark.parametrize(
    ("asked", "rows"),
    [
        (query(TOTAL, where=["deleted_at IS NOT NULL"]), [[20]]),
        (query(f"{TOTAL}; count(bills.deleted_at)"), [[50, 1]]),
        (query(CLIENTS, where=["status = 'deleted'"]), [[1]]),
    ],
)
def test_they_count_for_a_measure_that_asks_about_them(office, asked, rows):
    assert thoth.measure(office, asked).rows == rows


def test_every_member_of_a_family_has_its_joins(office):
    by_sector = query("sum(calls_2022.minutes)", ["clients.sector"])
    assert thoth.measure(office, by_sector).rows == [["food", 2022], ["toys", 1]]
    callers = query(CLIENTS, ["sector"], ["calls_2022.minutes = 1"])
    assert thoth.measure(office, callers).rows == [["toys", 1]]


SHOP = """
CREATE TABLE customers (customer_id INT, city TEXT, is_test INT, deleted_at DATE);
CREATE TABLE orders (
    order_id INTEGER PRIMARY KEY, customer_id INT REFERENCES customers (customer_id), fee INT,
    deleted_at DATE
);
CREATE TABLE order_lines (order_id INT REFERENCES orders (order_id), quantity INT);
CREATE TABLE tier_history (
    customer_id INT REFERENCES customers (customer_id), tier TEXT, valid_from DATE, is_current INT
);
CREATE TABLE visits (id INTEGER PRIMARY KEY, version INT REFERENCES site_history (version));
CREATE TABLE site_history (version INTEGER PRIMARY KEY, site_id INT, town TEXT, is_current INT);
CREATE TABLE payments (amount INT, currency TEXT, paid_on DATE);
CREATE TABLE stock_snapshots (snapshot_date DATE, bin TEXT, stock INT);
INSERT INTO customers VALUES
    (1, 'Bari', 0, NULL), (2, 'Como', 0, '2024-01-05'), (3, 'Pisa', 1, NULL);
INSERT INTO orders VALUES
    (1, 1, 1, NULL), (2, 2, 2, NULL), (3, 3, 4, NULL), (4, 1, 8, '2024-02-01'), (5, NULL, 16, NULL);
INSERT INTO order_lines VALUES (1, 10), (2, 20), (3, 40), (4, 80), (5, 160), (99, 320);
INSERT INTO tier_history VALUES
    (1, 'tin', '2023-01-01', 0), (1, 'gold', '2024-01-01', 1), (2, 'tin', '2023-01-01', 1);
INSERT INTO site_history VALUES (1, 7, 'Bari', 0), (2, 7, 'Como', 1);
INSERT INTO visits VALUES (1, 1), (2, 2);
INSERT INTO payments VALUES
    (5, 'EUR', '2024-01-01'), (900, 'JPY', '2024-02-01'), (7, 'EUR', '2024-01-02');
INSERT INTO stock_snapshots VALUES
    ('2024-01-01', 'a', 1), ('2024-01-01', 'b', 2), ('2024-01-02', 'a', 4), ('2024-01-02', 'b', 8);
"""
FEES, PAID, STOCK = "sum(orders.fee)", "sum(payments.amount)", "sum(stock_snapshots.stock)"


@pytest.fixture(scope="module")
def shop(scanned):
    return scanned(SHOP)


UNCONFIRMED = {
    "deleted and test rows": (query("count(customers.*)"), [[1]]),
    "a deleted customer's orders stay, and a test customer's go": (
        query(FEES, ["customers.city"]),
        [["Bari", 1], ["Como", 2], [None, 16]],
    ),
    "lines go with their order": (query("sum(order_lines.quantity)"), [[10 + 20 + 160 + 320]]),
    "also in a filter": (query("count(customers.*)", where=["order_lines.quantity = 80"]), [[0]]),
    "deleted rows are a share of all rows": (
        query("count(orders.*); count(orders.deleted_at) / count(orders.*)"),
        [[3, 1 / 4]],
    ),
    "a needless test of the flag widens no divisor": (
        query(f"{FEES} FILTER (WHERE orders.deleted_at IS NULL) / count(orders.*)"),
        [[19 / 3]],
    ),
    "all rows": (query(FEES, all_rows=True), [[31]]),
    "a parent's flag can be asked for": (query(FEES, where=["customers.is_test = 1"]), [[4]]),
    "a period of the flag's own time": (query(FEES, period={"start": "2024-01-01"}), [[8]]),
    "the current version": (
        query(FEES, ["tier_history.tier"]),
        [["gold", 1], ["tin", 2], [None, 16]],
    ),
    "the version that a row refers to": (
        query("count(visits.*)", ["site_history.town"]),
        [["Bari", 1], ["Como", 1]],
    ),
    "every version, by its date": (
        query("count(tier_history.*)", ["valid_from:year"]),
        [["2023-01-01", 2], ["2024-01-01", 1]],
    ),
    "groups with one currency each": (
        query(PAID, ["paid_on:month"]),
        [["2024-01-01", 12], ["2024-02-01", 900]],
    ),
    "a balance": (query(f"closing({STOCK})"), [[12]]),
    "an average day": (query(f"{STOCK} / count(distinct stock_snapshots.snapshot_date)"), [[7.5]]),
}


@pytest.mark.parametrize("name", UNCONFIRMED)
def test_a_habit_holds_before_anyone_confirms_it(shop, name):
    asked, rows = UNCONFIRMED[name]
    assert thoth.measure(shop, asked).rows == rows


@pytest.mark.parametrize(
    ("asked", "says"),
    [
        (query(PAID), "2 currencies"),
        (query(f"running({PAID})", ["paid_on:month"]), "2 currencies"),
        (query(STOCK, ["snapshot_date:month"]), "closing"),
    ],
)
def test_what_does_not_add_up_is_refused(shop, asked, says):
    with pytest.raises(Refused, match=says):
        thoth.measure(shop, asked)


def test_the_builder_offers_a_snapshots_last_day(shop):
    offer = offers(shop, "db", Parts(), ["stock_snapshots"], "measures", "total stock")[0]
    assert thoth.measure(shop, query(offer.change.field)).rows == [[12]]


def test_a_first_draft_counts_the_same_rows_and_says_so(shop):
    draft = link(shop, "db", "Total quantity of order lines").draft
    assert thoth.measure(shop, draft.query).rows == [[510]]
    assert draft.sentence.endswith("without deleted rows of orders and test rows of customers.")


def test_what_changed_since_the_scan_gives_no_wrong_number(scanned):
    project = scanned(SHOP)
    alter(project, "INSERT INTO customers VALUES (4, 'Asti', NULL, NULL)")
    assert thoth.measure(project, query("count(customers.*)")).rows == [[2]]
    alter(project, "INSERT INTO customers VALUES (1, 'Bari', 0, NULL)")
    with pytest.raises(Refused, match=r"customers\.customer_id has repeated values"):
        thoth.measure(project, query(FEES, ["customers.city"]))


def test_a_dismissed_habit_leaves_nothing_out(scanned):
    project = scanned(SHOP)
    tht(project, "habits", "settle", "orders", "soft_delete", "dismissed")
    assert thoth.measure(project, query(FEES)).rows == [[27]]
