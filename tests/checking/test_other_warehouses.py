"""Flaws that the depot does not have, each on a table or two of its own."""

import pytest

from tests.checking.test_measuring import codes
from tests.support.projects import tht
from thoth_pipeline.checking.check import check_query
from thoth_pipeline.probe.outcome import run_outcome

TABLES = """
CREATE TABLE n AS WITH RECURSIVE s (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < 120)
    SELECT n FROM s;
CREATE TABLE members (id INTEGER PRIMARY KEY, salary INTEGER);
INSERT INTO members SELECT n, CASE WHEN n % 9 = 0 THEN -1 ELSE 40321 + n END FROM n;
CREATE TABLE tasks AS SELECT n AS id, CASE WHEN n % 7 = 0 THEN 0 ELSE 1 + n % 5 END AS rating,
    CASE WHEN n % 8 = 0 THEN 99 ELSE n % 11 END AS effort FROM n;
CREATE TABLE bills (id INTEGER PRIMARY KEY, currency TEXT);
INSERT INTO bills SELECT n, CASE n % 2 WHEN 0 THEN 'EUR' ELSE 'USD' END FROM n WHERE n <= 40;
CREATE TABLE bill_lines (id INTEGER PRIMARY KEY, bill_id INTEGER REFERENCES bills, amount INTEGER);
INSERT INTO bill_lines SELECT n, 1 + n % 40, n FROM n;
CREATE TABLE quotes (quote_id INTEGER, revision INTEGER, hours INTEGER,
    PRIMARY KEY (quote_id, revision));
INSERT INTO quotes SELECT n / 3, 1 + n % 3, n FROM n;
CREATE TABLE shelves (shelf_id INTEGER, day DATE, crates INTEGER, PRIMARY KEY (shelf_id, day));
INSERT INTO shelves SELECT n % 10, date('2024-01-01', ((n - 1) / 10) || ' days'), n FROM n;
CREATE TABLE posts (id INTEGER PRIMARY KEY, deleted_at DATE, details TEXT, body TEXT);
INSERT INTO posts SELECT n, CASE n % 6 WHEN 0 THEN '2024-02-03' ELSE '1970-01-01' END, NULL, 'a'
    FROM n;
CREATE TABLE likes AS SELECT n AS id, (n % 6 = 0) * (1700000000 + n) AS deleted_at FROM n;
CREATE TABLE pins AS SELECT n AS id, CASE n % 6 WHEN 0 THEN '2024-02-03' ELSE '0000-00-00' END
    AS deleted_on FROM n;
CREATE TABLE calendar (day DATE PRIMARY KEY, quarter INTEGER);
INSERT INTO calendar SELECT date('2023-12-31', n || ' days'), 1 + (n > 91) FROM n;
CREATE TABLE tank_stock AS SELECT n AS tank_id, day, quarter AS fiscal_quarter,
    n + strftime('%j', day) AS litres, n AS litres_issued FROM n, calendar WHERE n <= 2;
CREATE TABLE tanks AS SELECT n + 1000 AS gallons FROM n;
CREATE TABLE zoo_keeperrole (id INTEGER PRIMARY KEY, name TEXT);
INSERT INTO zoo_keeperrole VALUES (1, 'Vet'), (2, 'Guide');
CREATE TABLE zoo_keeper (id INTEGER PRIMARY KEY, role_id INTEGER REFERENCES zoo_keeperrole,
    boss_id INTEGER REFERENCES zoo_keeper, fire_role TEXT, load INTEGER, time_of_day TEXT,
    skill_level INTEGER);
INSERT INTO zoo_keeper SELECT n, 1 + n % 2, nullif(n / 2, 0), 'none',
    CASE WHEN n > 118 THEN 9999 WHEN n > 114 THEN 9000 + n ELSE n % 38 END,
    CASE n % 40 WHEN 0 THEN 'day' WHEN 1 THEN 'night' END, n % 3 FROM n;
CREATE TABLE ledger AS SELECT n AS id, CASE n % 2 WHEN 0 THEN 'EUR' ELSE 'USD' END AS currency,
    CAST(n AS REAL) AS debit, CAST(n * 2 AS REAL) AS debit_equiv FROM n;
DROP TABLE n;
"""
LIVE = "FROM posts WHERE deleted_at = '1970-01-01'"
CASES = [
    ("sentinel", None, "SELECT avg(rating) FROM tasks", "WHERE rating > 0"),
    ("sentinel", None, "SELECT count(*) FROM tasks WHERE effort > 7", "AND effort > 10"),
    ("mixed_currency", None, "SELECT sum(amount) FROM bill_lines", "GROUP BY bill_id"),
    ("soft_delete", None, "SELECT count(*) FROM posts", "WHERE deleted_at = '1970-01-01'"),
    ("soft_delete", None, "SELECT count(*) FROM likes", "WHERE deleted_at = 0"),
    ("soft_delete", None, "SELECT count(*) FROM pins", "WHERE deleted_on = '0000-00-00'"),
    ("integer_division", None, "SELECT sum(gallons / 2) FROM tanks", "WHERE gallons = 1004"),
    ("history", None, "SELECT sum(hours) FROM quotes", "WHERE revision = 3"),
    ("snapshot", "How many crates do we hold?", "SELECT sum(crates) FROM shelves", "GROUP BY day"),
]


@pytest.fixture(scope="module")
def project(scanned):
    return scanned(TABLES)


def test_each_slip_is_a_warning_until_it_is_mended(project):
    for code, question, sql, mend in CASES:
        assert codes(project, sql, question) == [("warning", code)], sql
        assert codes(project, f"{sql} {mend}", question) == [], sql
    assert codes(project, "SELECT sum(crates) FROM shelves", "How many crates came?") == []
    empty = f"SELECT count(DISTINCT details), count(*) {LIVE}"
    assert codes(project, empty, "How many subjects?") == [("warning", "empty_result")]


@pytest.mark.parametrize(
    ("sql", "litres"),
    [
        ("SELECT sum(litres) FROM tank_stock GROUP BY substr(day, 1, 7)", [65, 123, 185, 243]),
        ("SELECT sum(litres) FROM tank_stock GROUP BY fiscal_quarter", [185, 243]),
        (
            "SELECT sum(litres) FROM tank_stock JOIN calendar USING (day) GROUP BY quarter",
            [185, 243],
        ),
        (
            "WITH x AS (SELECT substr(day, 1, 7) AS m, litres FROM tank_stock) "
            "SELECT sum(litres) FROM x WHERE m < '2024-03' GROUP BY m",
            [65, 123],
        ),
    ],
)
def test_a_snapshot_is_repaired_to_the_last_day_of_each_period(project, sql, litres):
    (finding,) = check_query(project, None, sql, run=True).findings
    repaired = run_outcome(project, project.connection(), finding.repair, caller="t", timeout=30)
    assert (finding.code, [each for (each,) in repaired.rows]) == ("snapshot", litres)
    assert codes(project, finding.repair) == []


@pytest.mark.parametrize(
    ("question", "sql"),
    [
        ("How many litres were issued?", "SELECT sum(litres_issued) FROM tank_stock"),
        ("Litres", "SELECT sum(litres) FROM tank_stock JOIN calendar c USING (day) GROUP BY c.day"),
        ("The total of debits", "SELECT sum(debit_equiv) FROM ledger"),
        ("How many keepers?", "SELECT count(*) FROM zoo_keeper"),
        ("The average load", "SELECT avg(load) FROM zoo_keeper"),
        ("How many keepers are a Vet?", "SELECT count(*) FROM zoo_keeper WHERE role_id = 1"),
        (
            "Are there any keepers without a role?",
            "SELECT id FROM zoo_keeper WHERE role_id IS NULL",
        ),
        (
            "How many are there by keeper role?",
            "SELECT name, count(*) FROM zoo_keeper JOIN zoo_keeperrole r ON r.id = role_id "
            "GROUP BY 1",
        ),
        (
            "How many keepers are under keeper 2, including all below them?",
            "WITH RECURSIVE r AS (SELECT id FROM zoo_keeper WHERE id = 2 UNION ALL "
            "SELECT k.id FROM zoo_keeper k JOIN r ON k.boss_id = r.id) SELECT count(*) FROM r",
        ),
    ],
)
def test_a_right_query_is_measured_and_gets_no_warning(project, question, sql):
    report = check_query(project, None, sql, question, run=True)
    assert [each.code for each in report.findings if each.severity != "note"] == []
    assert report.unchecked == ()


def test_a_sentinel_in_a_personal_column_is_found_without_showing_a_value(scanned):
    project = scanned(TABLES)
    tht(project, "privacy", "set", "members.salary", "personal", "--who", "ada")
    (finding,) = check_query(project, None, "SELECT min(salary) FROM members", run=True).findings
    assert finding.code == "sentinel" and finding.measured.startswith("13 rows have one.")
    assert "403" not in repr(finding).replace(",", "")
    assert codes(project, finding.repair) == []


@pytest.mark.parametrize(
    ("question", "sql"),
    [
        (
            "Of the shipments that had a courier, how many did not go with Alfa?",
            "SELECT count(*) FROM spedizioni WHERE corriere <> 'Alfa'",
        ),
        (
            "How many pieces were in shipments that had damage?",
            "SELECT sum(pezzi) FROM colli c WHERE EXISTS "
            "(SELECT 1 FROM danni d WHERE d.spedizione_id = c.spedizione_id)",
        ),
        (
            "The average budget of the branch, over all shipments",
            "SELECT avg(budget) FROM spedizioni s LEFT JOIN filiali f ON f.id = s.filiale_id",
        ),
        ("How many shipments were subcontracted?", "SELECT count(corriere) FROM spedizioni"),
        ("Budgets greater than or equal to 300", "SELECT budget FROM filiali WHERE budget >= 300"),
        ('The budget of branch "3"', "SELECT budget FROM filiali WHERE id = 3"),
        ("How many customers, current or not?", "SELECT count(*) FROM clienti"),
        (
            "How many shipments were delivered from 15 to 30 March 2024?",
            "SELECT count(*) FROM spedizioni "
            "WHERE consegnata_il >= '2024-03-15' AND consegnata_il < '2024-03-31'",
        ),
        (
            "Which customers held more than one band?",
            "SELECT cliente_id FROM contratti GROUP BY 1 HAVING count(DISTINCT fascia) > 1",
        ),
    ],
)
def test_what_the_question_means_is_no_warning(depot, question, sql):
    assert [code for severity, code in codes(depot(), sql, question) if severity != "note"] == []


@pytest.mark.parametrize(
    ("question", "sql"),
    [
        (
            "Quanti clienti sono mai stati in fascia A?",
            "SELECT count(cliente_id) FROM contratti WHERE fascia = 'A'",
        ),
        (
            "How many keeper roles are in use?",
            "SELECT count(*) FROM zoo_keeperrole r JOIN zoo_keeper ON r.id = role_id",
        ),
    ],
)
def test_things_are_counted_and_not_their_rows(depot, project, question, sql):
    assert ("warning", "counts_repeats") in codes(
        project if "zoo" in sql else depot(), sql, question
    )


def test_a_repaired_join_keeps_its_filter(depot):
    sql = "SELECT count(*) FROM spedizioni JOIN filiali f ON f.id = filiale_id WHERE voto = f.id"
    assert "inner_join_drops_rows" not in [code for _, code in codes(depot(), sql)]
