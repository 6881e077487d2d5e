import json
import random
import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest
import yaml

from tests.linking.drafting.nursery import SCRIPT
from tests.linking.drafting.running import answer, figures
from thoth_pipeline.linking.drafting.parsing.periods import find_periods
from thoth_pipeline.linking.link import link
from thoth_pipeline.linking.reading.question import Question
from thoth_pipeline.measures.compiler import compile_query
from thoth_pipeline.measures.query import Query
from thoth_pipeline.probe.run import run_probe
from thoth_pipeline.project.files import write_atomically

QUESTIONS = yaml.safe_load(Path(__file__).with_name("questions.yaml").read_text())
VIEWS = """
    CREATE VIEW live AS SELECT * FROM orders WHERE deleted_at IS NULL;
    CREATE VIEW sold AS SELECT l.*, order_date, customer_id, country, mktseg, family, status,
        c.region_id customer_region, g.region_id grower_region,
        quantity * unit_price * (1.0 - discount) revenue
    FROM order_lines l JOIN live o ON o.id = order_id JOIN customers c ON c.id = customer_id
    JOIN plants p ON p.id = plant_id JOIN growers g ON g.id = grower_id;
"""
SOURCE = """
name: orders
table: orders
measures:
  - {name: revenue, expr: sum(freight), description: What carriers charge us}
segments:
  - {name: troubled, expr: "status = 'cancelled'"}
"""


@pytest.fixture(scope="module")
def nursery(scanned):
    return scanned(SCRIPT)


@pytest.fixture(scope="module")
def reference():
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(SCRIPT + VIEWS)
        yield lambda sql: figures(db.execute(f"SELECT {sql}"))


@pytest.mark.parametrize("question", QUESTIONS)
def test_a_draft_gives_the_right_figures(nursery, reference, question):
    linking = link(nursery, "db", question)
    draft = linking.draft
    assert draft.unused == (), draft.sentence
    assert answer(nursery, draft) == reference(QUESTIONS[question]), draft.sentence
    stored = json.loads(linking.model_dump_json())["draft"]["query"]
    compiled = compile_query(nursery, "db", Query.model_validate(stored))
    assert compiled.sql == draft.sql
    assert set(compiled.columns) <= set(linking.proposal.columns) - set(linking.proposal.spares)


@pytest.mark.parametrize("engine", ["duckdb", "postgres"])
def test_other_engines_give_the_same(scanned, reference, engine):
    project = scanned(SCRIPT, engine)
    for question in (
        "Monthly revenue since 2024",
        "How many hardy plants are there?",
        "What percentage of orders were cancelled?",
        "Average order value",
    ):
        draft = link(project, "db", question).draft
        assert answer(project, draft) == reference(QUESTIONS[question]), question


@pytest.mark.parametrize(
    ("question", "unused"),
    [
        ("Revenue from repeat customers", "repeat"),
        ("Revenue in March", "March"),
        ("Revenue by weekday", "weekday"),
        ("Revenue in Atlantis", "Atlantis"),
        ("How many A+ plants are there?", "A"),
        ("Revenue in AT", "AT"),
        ("Revenue from The Who", "The"),
        ("Revenue by region", "region"),
        ("Revenue growth by year", "growth"),
        ("Share of revenue by family", "Share"),
        ("The best plant of each family by revenue", "best"),
        ("How many customers have more than 3 orders?", "more than 3"),
        ("How many orders have freight above the average?", "above"),
        ("How many orders are cancelled or have freight over 100?", "or"),
        ("How many customers had no orders in 2024?", "no"),
        ("Number of orders not in 2024", "not"),
        ("Orders in 2021 and 2024", "2021"),
        ("Revenue of the second best customer", "second"),
        ("Total of the lines", "lines"),
        ("List price by family", "price"),
        ("How many plants went on sale each year?", "sale"),
        ("How many plants are on order?", "order"),
        ("How many orders went out in 2024?", "out"),
        ("How many orders are done?", "done"),
        ("How many growers are down?", "down"),
        ("How many big orders are there?", "big"),
        ("How many list prices are there?", "price"),
        ("Number of plants by quantity", "quantity"),
        ("How many customers bought Ferns and Roses?", "and"),
        ("How many customers bought only Ferns?", "only"),
        ("How many customers have no cancelled orders?", "cancelled"),
        ("How many orders were not shipped to Germany?", "not"),
        ("Average total freight per customer", "total"),
        ("Total freight across employees", "employees"),
        ("Total salary by year", "year"),
        ("Which customer has the most orders and the highest revenue?", "most"),
        ("Total freight of the most common status", "common"),
        ("List the salaries and the number of employees", "salaries"),
        ("Average freight of orders whose rank is over 10", "over 10"),
    ],
)
def test_what_it_left_out_or_guessed_is_listed(nursery, question, unused):
    draft = link(nursery, "db", question).draft
    assert any(unused in each for each in draft.unused), (draft.unused, draft.sentence)


def test_units_are_not_taken_for_money_nor_a_pairing_for_a_thing(scanned):
    project = scanned("""
        CREATE TABLE plants (id INTEGER PRIMARY KEY, name TEXT, units_in_stock INT);
        CREATE TABLE growers (id INTEGER PRIMARY KEY, name TEXT);
        CREATE TABLE keeper (plant_id INT PRIMARY KEY REFERENCES plants,
            grower_id INT REFERENCES growers);
        INSERT INTO plants VALUES (1, 'Fern', 7), (2, 'Rose', 30), (3, 'Ivy', 12);
        INSERT INTO growers VALUES (1, 'Hill'), (2, 'Vale');
        INSERT INTO keeper VALUES (1, 1), (2, 1), (3, 2);
    """)
    assert link(project, "db", "Total amount of stock").draft.unused == ()
    for question in ("Total value of stock", "How many plants does each keeper have?"):
        draft = link(project, "db", question).draft
        assert draft is None or draft.unused, draft.sentence


CLINIC = """
    CREATE TABLE clerks (id INTEGER PRIMARY KEY, gender TEXT);
    CREATE TABLE patients (id INTEGER PRIMARY KEY, date_created DATE, voided INT, date_voided DATE,
        changed_by INT REFERENCES clerks);
    CREATE TABLE vouchers (id INTEGER PRIMARY KEY, amount INT, currency TEXT, ward TEXT);
    CREATE TABLE refunds (refund_id INT, amount INT);
    INSERT INTO clerks VALUES (1, 'F'), (2, 'M');
    INSERT INTO patients VALUES (1, '2020-01-01', 0, NULL, 1), (2, '2020-02-01', 0, NULL, 2),
        (3, '2020-03-01', 1, '2021-01-01', 1), (4, '2020-04-01', 1, '2022-01-01', 1);
    INSERT INTO vouchers VALUES (1, 5, 'EUR', 'East'), (2, 900, 'JPY', 'East'),
        (3, 7, 'EUR', 'West');
    INSERT INTO refunds VALUES (1, 10), (2, 20), (3, 30), (4, 40), (4, 40);
"""


@pytest.fixture(scope="module")
def clinic(scanned):
    return scanned(CLINIC)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What percentage of patients are voided?", [50]),
        ("How many patients were voided each year?", [1, 1]),
        ("Total voucher amount", [12, 900]),
        ("Total voucher amount by currency", [12, 900]),
        ("Total voucher amount in EUR", [12]),
        ("Break voucher amount down by ward", [5, 7, 900]),
    ],
)
def test_it_follows_the_habits_of_a_table(clinic, question, expected):
    draft = link(clinic, "db", question).draft
    assert (answer(clinic, draft), draft.unused) == (expected, ()), draft.sentence


@pytest.mark.parametrize(
    ("question", "says"),
    [
        ("Top 2 wards by voucher amount", "2 currencies"),
        ("Total refund amount", "more than once"),
        ("How many patients by gender?", "gender of clerks"),
    ],
)
def test_a_figure_that_may_mislead_is_a_guess(clinic, question, says):
    draft = link(clinic, "db", question).draft
    assert draft.unused and says in draft.sentence, draft.sentence


AIRLINE = """
    CREATE TABLE flights (id INTEGER PRIMARY KEY, origin TEXT, dest TEXT, distance INT,
        retired INT);
    CREATE TABLE meals (id INTEGER PRIMARY KEY, name TEXT, status TEXT);
    CREATE TABLE flight_meals (flight_id INT REFERENCES flights, meal_id INT REFERENCES meals);
    INSERT INTO flights VALUES (1, 'JFK', 'LAX', 100, 0), (2, 'JFK', 'LAX', 200, 0),
        (3, 'LAX', 'JFK', 400, 1), (4, 'EWR', 'SFO', 800, 0);
    INSERT INTO meals VALUES (1, 'Pasta', 'retired'), (2, 'Curry', 'served');
    INSERT INTO flight_meals VALUES (1, 1), (2, 1), (2, 2), (3, 2), (4, 2);
"""


@pytest.fixture(scope="module")
def airline(scanned):
    return scanned(AIRLINE)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("How many flights to JFK?", [1]),
        ("How many flights from JFK?", [2]),
        ("How many retired flights are there?", [1]),
        ("Total distance by flight meal", [300, 1400]),
    ],
)
def test_of_two_places_that_fit_a_word_it_takes_the_one_meant(airline, question, expected):
    draft = link(airline, "db", question).draft
    assert answer(airline, draft) == expected, draft.sentence


def test_a_value_on_the_wrong_side_of_a_journey_is_a_guess(airline):
    assert link(airline, "db", "How many flights to EWR?").draft.unused == ("EWR",)


def test_a_comparative_names_a_column_and_is_not_what_is_counted(nursery, reference):
    draft = link(nursery, "db", "How many plants longer than 100 minutes are there?").draft
    assert answer(nursery, draft) == reference("count(*) FROM plants WHERE watering_minutes > 100")


def test_a_defined_measure_and_a_segment_come_first(scanned, reference):
    project = scanned(SCRIPT)
    write_atomically(project.root / "semantic-layer/db/orders.yaml", SOURCE)
    draft = link(project, "db", "Revenue of troubled orders by year").draft
    assert (draft.query.measures, draft.unused) == (("orders.revenue",), ())
    assert answer(project, draft) == reference(
        "sum(freight) FROM live WHERE status = 'cancelled' GROUP BY substr(order_date, 1, 4)"
    )


def test_a_term_that_a_page_defines_is_left_to_the_reviewer(scanned):
    project = scanned(SCRIPT)
    page = "---\nsummary: Our terms\n---\n**Revenue** is `orders.freight`, of closed orders only."
    write_atomically(project.wiki_dir / "terms.md", page)
    draft = link(project, "db", "Revenue by year").draft
    assert (draft.query.measures, draft.unused) == (("sum(orders.freight)",), ("Revenue",))


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("last month", "2024-02-01", "2024-02-29"),
        ("last quarter", "2023-10-01", "2023-12-31"),
        ("last week", "2024-03-18", "2024-03-24"),
        ("the last 30 days", "2024-03-02", "2024-03-31"),
        ("the past 13 months", "2023-03-01", "2024-03-31"),
        ("nell'anno scorso", "2023-01-01", "2023-12-31"),
        ("from June 2021 to Q1 2022", "2021-06-01", "2022-03-31"),
        ("dal 2020 al 2022", "2020-01-01", "2022-12-31"),
        ("after 3 May 2021", "2021-05-04", "None"),
    ],
)
def test_periods(text, start, end):
    found = find_periods(Question(text), date(2024, 3, 31))
    longest = max(found, key=lambda days: days.last - days.first)
    assert (str(longest.start), str(longest.end)) == (start, end)


def test_any_jumble_of_words_gives_a_query_that_runs_or_none(nursery):
    words, chance, drafts = " ".join(QUESTIONS).split(), random.Random(0), 0
    for _ in range(60):
        question = " ".join(chance.choices(words, k=chance.randint(2, 9)))
        if draft := link(nursery, "db", question).draft:
            run_probe(nursery, "db", draft.sql, caller="test")
            drafts += 1
    assert drafts > 20


BANK = """
    CREATE TABLE bank_branches (id INTEGER PRIMARY KEY, branch_name TEXT, country TEXT,
        state_province TEXT, num_of_desks INT);
    CREATE TABLE staff (id INTEGER PRIMARY KEY, salary INT, gold INT, bronze INT);
    CREATE TABLE loans (id INTEGER PRIMARY KEY, loan_type TEXT, acctbal INT, status TEXT,
        branch_id INT REFERENCES bank_branches);
    CREATE TABLE payments (id INTEGER PRIMARY KEY, amount_due INT, amount_paid INT,
        payment_start_date DATE, loan_id INT REFERENCES loans);
    INSERT INTO payments VALUES (1, 70, 50, '2017-03-01', 1), (2, 80, 25, '2017-03-01', 1),
        (3, 90, 5, '2018-01-09', 2);
    INSERT INTO bank_branches VALUES (1, 'Main', 'US', 'Ohio', 4), (2, 'Main', 'US', 'Utah', 4),
        (3, 'East', 'US', 'Utah', 9);
    INSERT INTO staff VALUES (1, 900, 2, 7), (2, 1500, 4, 9), (3, 2100, 9, 11);
    INSERT INTO loans VALUES (1, 'Mortgages', 10, 'open', 1), (2, 'Auto', 20, 'late', 2),
        (3, 'Mortgages', 60, 'open', 3), (4, 'Auto', 30, 'open', 3);
"""


@pytest.fixture(scope="module")
def bank(scanned):
    return scanned(BANK)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Loans per state", [1, 3]),
        ("Number of loans by state", [1, 3]),
        ("How many branches are there?", [3]),
        ("How many mortgages do we have?", [2]),
        ("Average balance by loan type", [25, 35]),
        ("The average balance across all loans", [30]),
        ("The count of different loan types", [2]),
        ("How many staff earn over 1000?", [2]),
        ("How many desks do we have?", [17]),
        ("How much have we collected?", [80]),
        ("How many payments started in 2017?", [2]),
        ("Average number of gold medals", [5]),
    ],
)
def test_a_word_takes_its_plainest_meaning(bank, question, expected):
    draft = link(bank, "db", question).draft
    assert answer(bank, draft) == expected, draft.sentence
