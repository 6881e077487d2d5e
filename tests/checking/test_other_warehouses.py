"""Flaws that the depot does not have, each on a table or two of its own."""

import pytest

from tests.checking.test_measuring import codes
from tests.support.projects import tht
from thoth_pipeline.checking.check import check_query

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
DROP TABLE n;
"""
LIVE = "FROM posts WHERE deleted_at = '1970-01-01'"
CASES = [
    ("sentinel", None, "SELECT avg(rating) FROM tasks", "WHERE rating > 0"),
    ("sentinel", None, "SELECT count(*) FROM tasks WHERE effort > 7", "AND effort > 10"),
    ("mixed_currency", None, "SELECT sum(amount) FROM bill_lines", "GROUP BY bill_id"),
    ("soft_delete", None, "SELECT count(*) FROM posts", "WHERE deleted_at = '1970-01-01'"),
    ("history", None, "SELECT sum(hours) FROM quotes", "WHERE revision = 3"),
    ("snapshot", "How many crates do we hold?", "SELECT sum(crates) FROM shelves", "GROUP BY day"),
]


def test_each_slip_is_a_warning_until_it_is_mended(scanned):
    project = scanned(TABLES)
    for code, question, sql, mend in CASES:
        assert codes(project, sql, question) == [("warning", code)], sql
        assert codes(project, f"{sql} {mend}", question) == [], sql
    assert codes(project, "SELECT sum(crates) FROM shelves", "How many crates came?") == []
    empty = f"SELECT count(DISTINCT details), count(*) {LIVE}"
    assert codes(project, empty, "How many subjects?") == [("warning", "empty_result")]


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


def test_a_repaired_join_keeps_its_filter(depot):
    sql = "SELECT count(*) FROM spedizioni JOIN filiali f ON f.id = filiale_id WHERE voto = f.id"
    assert "inner_join_drops_rows" not in [code for _, code in codes(depot(), sql)]
