import json

import pytest

from tests.support.projects import tht
from thoth_pipeline.checking import measuring
from thoth_pipeline.checking.check import check_query
from thoth_pipeline.checking.kinds import OF_THE_SQL
from thoth_pipeline.measures.compiler import compile_query
from thoth_pipeline.measures.query import Query
from thoth_pipeline.measures.run import run_query
from thoth_pipeline.probe.audit import audit_dir
from thoth_pipeline.probe.outcome import run_outcome

PEOPLE = """
CREATE TABLE staff (id INTEGER PRIMARY KEY, email TEXT, salary INTEGER, team TEXT, deleted_at DATE);
INSERT INTO staff VALUES (1, 'ada@a.invalid', 91234, 'x', '2024-01-01'),
    (2, 'bo@a.invalid', 51234, 'x', NULL), (3, 'cy@a.invalid', 61234, 'y', NULL);
"""
LARGE = """
CREATE TABLE orders AS SELECT n AS id, CASE WHEN n = 777 THEN 'lost' WHEN n % 2 = 0 THEN 'cancelled'
    ELSE 'paid' END AS status FROM range(3000) AS t (n);
"""
NOT_ALFA = "SELECT count(*) AS n FROM spedizioni WHERE corriere <> 'Alfa'"


def codes(project, sql, question=None, run=True):
    findings = check_query(project, None, sql, question, run=run).findings
    return [(each.severity, each.code) for each in findings]


def audited(project):
    files = audit_dir(project.connection()).glob("*.jsonl")
    return [json.loads(line) for each in files for line in each.read_text().splitlines()]


def test_what_makes_no_difference_is_no_finding(depot):
    sql = f"{NOT_ALFA} AND corriere > 'A'"
    assert codes(depot(), sql, run=False) == [("note", "inequality_drops_nulls")]
    assert codes(depot(), sql) == []


def test_what_the_question_asks_for_is_a_note(depot):
    sql = "SELECT count(*) FROM clienti"
    assert codes(depot(), sql, "Quanti clienti, anche quelli che ho cancellato?") == [
        ("note", "soft_delete")
    ]


@pytest.mark.parametrize("question", [None, "Totals of all, including those with none"])
@pytest.mark.parametrize("dimensions", [[], ["filiali.regione"]])
@pytest.mark.parametrize("condition", ["clienti.settore = 'moda'", "colli.pezzi = 2"])
def test_no_repair_takes_the_filter_out_of_a_built_query(depot, condition, dimensions, question):
    query = Query(measures=["sum(spedizioni.totale)"], dimensions=dimensions, filters=[condition])
    sql = compile_query(depot(), None, query).sql
    assert "outer_join_undone" not in [code for _, code in codes(depot(), sql, question)]


@pytest.mark.parametrize("dimensions", [[], ["filiali.regione"]])
def test_a_period_without_rows_says_which_dates_there_are(depot, dimensions):
    def notes(year):
        period = {"field": "spedizioni.consegnata_il", "start": f"{year}-01-01"}
        query = Query(measures=["count(spedizioni.*)"], dimensions=dimensions, period=period)
        return " ".join(run_query(depot(), None, query).notes)

    assert "The last scan saw spedizioni.consegnata_il from 2023-01-0" in notes(2030)
    assert "The last scan" not in notes(2024)


def test_a_repair_keeps_the_layout_and_the_comments(depot):
    sql = "-- mine\nselect count(*)  n\nfrom spedizioni /* all */\nwhere sconto = null\n  and id>3;"
    finding = check_query(depot(), None, sql, run=True).findings[0]
    assert finding.repair == sql.replace("= null", "IS null")


@pytest.mark.parametrize("comment", [" -- all\n", " /* all */ ", "\n-- all\n"])
def test_a_comment_stays_where_a_repair_adds_a_clause(depot, comment):
    sql = f"SELECT settore, count(*) FROM clienti{{}}{comment}GROUP BY 1"
    (finding,) = check_query(depot(), None, sql.format(""), run=True).findings
    assert finding.repair == sql.format(" WHERE clienti.flg_cancellato = 'N'")


def test_only_run_reaches_the_warehouse_and_each_query_is_audited(scanned):
    project, sql = scanned(PEOPLE), "SELECT count(*) FROM staff"
    assert "the result: nothing was measured" in check_query(project, None, sql).unchecked
    assert audited(project) == []
    check_query(project, None, sql, run=True, caller="me")
    assert [each["caller"] for each in audited(project)] == ["me", "me"]


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT email FROM staff ORDER BY id LIMIT 1",
        "SELECT max(salary) FROM staff",
        "SELECT team, max(salary) FROM staff GROUP BY team",
        "SELECT email, salary FROM staff",
    ],
)
def test_a_personal_value_is_compared_but_never_shown(scanned, sql):
    project = scanned(PEOPLE)
    tht(project, "privacy", "set", "staff.salary", "personal", "--who", "ada")
    (finding,) = check_query(project, None, sql, run=True).findings
    assert finding.code == "soft_delete" and finding.measured
    assert "invalid" not in repr(finding) and "234" not in repr(finding)


def test_a_literal_is_checked_in_a_table_that_was_only_sampled(scanned):
    project = scanned(LARGE, "duckdb", profile={"sample_rows": 200})
    sql = "SELECT count(*) FROM orders WHERE status = '{}'"
    assert codes(project, sql.format("canceled"), run=False) == [("warning", "unknown_literal")]
    finding = check_query(project, None, sql.format("canceled"), run=True).findings[0]
    assert finding.repair == sql.format("cancelled")
    assert codes(project, sql.format("lost")) == []


def test_a_key_that_the_profile_contradicts_does_not_silence_fan_out(scanned):
    project = scanned("""
        CREATE TABLE shops (id INTEGER, city TEXT);
        CREATE TABLE sales (shop_id INTEGER REFERENCES shops (id), amount INTEGER);
        INSERT INTO shops VALUES (1, 'a'), (1, 'a'), (2, 'b'), (2, 'b');
        INSERT INTO sales VALUES (1, 10), (2, 20);
    """)
    sql = "SELECT sum(amount) FROM sales JOIN shops ON id = shop_id"
    assert ("warning", "fan_out") in codes(project, sql, run=False)


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT sum(s.totale) FROM spedizioni s, filiali f WHERE (f.id = s.filiale_id AND "
        "f.regione = 'nord') OR (s.filiale_id = f.id AND s.in_ritardo = 1)",
        "SELECT sum(s.totale) FROM spedizioni s JOIN contratti k ON k.cliente_id = s.cliente_id "
        "WHERE k.gueltig_bis IS NULL",
    ],
)
def test_no_false_fan_out_without_running(depot, sql):
    assert ("warning", "fan_out") not in codes(depot(), sql, run=False)


@pytest.mark.parametrize("is_personal", [False, True])
def test_a_sum_that_a_join_repeats_is_given_as_it_would_be(scanned, is_personal):
    project = scanned("""
        CREATE TABLE bills (id INTEGER PRIMARY KEY, fee INTEGER);
        CREATE TABLE lines (bill_id INTEGER REFERENCES bills, units INTEGER);
        INSERT INTO bills VALUES (1, 700), (2, 50);
        INSERT INTO lines VALUES (1, 1), (1, 2), (2, 3);
    """)
    if is_personal:
        tht(project, "privacy", "set", "bills.fee", "personal", "--who", "ada")
    joined = "bills JOIN lines ON bill_id = id"
    totals = "" if is_personal else " Taken once each, they add up to 750, not 1,450."
    for rows in (joined, f"(SELECT id, fee, units FROM {joined}) AS t"):
        sql = f"SELECT sum(fee), sum(units) FROM {rows}"
        (finding,) = check_query(project, None, sql, run=True).findings
        assert finding.measured == f"It takes in 3 rows where there are 2.{totals}"


def test_figures_that_are_no_repair_say_what_they_are_of(depot):
    sql = "SELECT sum(DISTINCT totale), max(pezzi) FROM spedizioni JOIN colli ON spedizione_id = id"
    findings = check_query(depot(), None, sql, run=True).findings
    (finding,) = (each for each in findings if each.code == "distinct_amounts")
    assert finding.measured.startswith("Without DISTINCT, so with the") and not finding.repair


def test_an_empty_result_names_its_cause(depot):
    sql = "SELECT id FROM spedizioni WHERE in_ritardo = 1 AND totale > 500"
    (finding,) = check_query(depot(), None, sql, run=True).findings
    assert finding.measured.startswith("totale > 500 is the cause.")


def test_what_there_was_no_time_for_is_said(depot, monkeypatch):
    monkeypatch.setattr(measuring, "MAX_QUERIES", 0)
    report = check_query(depot(), None, NOT_ALFA, "How many?", run=True)
    assert report.unchecked == (
        "inequality_drops_nulls: the time allowed for measuring was used up",
    )
    assert [each.measured for each in report.findings] == [None]


@pytest.mark.parametrize("error", [AttributeError, KeyError, TypeError])
def test_a_check_that_fails_is_a_warning_and_stops_no_other(depot, monkeypatch, error):
    def failing(_query):
        raise error("ada@a.invalid")

    monkeypatch.setitem(OF_THE_SQL, "nulls", (failing, *OF_THE_SQL["nulls"]))
    report = check_query(depot(), None, NOT_ALFA, "How many?", run=True)
    failed, found = report.findings
    assert (failed.severity, failed.code) == ("warning", "check_failed")
    assert error.__name__ in failed.message and "ada@" not in failed.message
    assert found.code == "inequality_drops_nulls"
    assert report.unchecked == ("nulls: a check failed",) and "nulls" not in report.checked


@pytest.mark.parametrize(
    "broken", ["checking.measuring.changed_sql", "sql.tracing.tracer.Tracer.query"]
)
def test_a_failure_in_measuring_or_tracing_is_no_pass(depot, monkeypatch, broken):
    monkeypatch.setattr(f"thoth_pipeline.{broken}", lambda *_: {}["part"])
    report = check_query(depot(), None, NOT_ALFA, "How many?", run=True)
    assert "check_failed" in [each.code for each in report.findings] and report.unchecked


def test_a_measurement_gets_only_the_time_allowed_for_measuring(depot, monkeypatch):
    timeouts = []

    def run(*arguments, timeout, **more):
        timeouts.append(timeout)
        return run_outcome(*arguments, timeout=timeout, **more)

    monkeypatch.setattr("thoth_pipeline.checking.check.run_outcome", run)
    assert codes(depot(), NOT_ALFA) == [("warning", "inequality_drops_nulls")]
    assert timeouts[1] < timeouts[0] == depot().connection().settings.probe.timeout


def test_a_query_that_fails_or_writes(depot):
    assert codes(depot(), "SELECT id FROM filiali, spedizioni LIMIT 1")[0] == ("warning", "not_run")
    assert codes(depot(), "DELETE FROM filiali") == [("error", "not_read_only")]


def test_the_command_and_the_tools(depot):
    def tool(name, **arguments):
        done = tht(depot(), "tool", name, "--file", "-", "--json", stdin=json.dumps(arguments))
        return json.loads(done.stdout)["structured"]

    printed = tht(depot(), "sql", "check", NOT_ALFA, "--run", "--question", "How many?", "--json")
    (finding,) = json.loads(printed.stdout)["findings"]
    assert finding["repair"].endswith("(corriere <> 'Alfa' OR corriere IS NULL)")
    assert tool("check_sql", sql=NOT_ALFA, run=True)["findings"] == [finding]
    (static,) = tool("sql_execution", sql=NOT_ALFA)["findings"]
    assert static == finding | {"severity": "note", "measured": None, "repair": None}


@pytest.mark.parametrize(
    ("question", "condition"),
    [
        ("in January, February and March 2024", "BETWEEN '2024-01-01' AND '2024-03-31'"),
        ("over 2024", "BETWEEN '2024-01-01' AND '2024-12-31'"),
        ("by the start of July 2024", "<= '2024-07-01'"),
        ("after 2023", ">= '2024-01-01'"),
    ],
)
def test_a_period_may_be_put_in_many_ways(depot, question, condition):
    sql = f"SELECT count(*) FROM spedizioni WHERE consegnata_il {condition}"
    assert codes(depot(), sql, f"How many shipments were delivered {question}?") == []


def test_namesakes_within_one_table(scanned):
    project = scanned("""
        CREATE TABLE sales (shop_id INTEGER, shop_name TEXT, amount INTEGER);
        INSERT INTO sales VALUES (1, 'Dock', 1), (1, 'Dock', 2), (2, 'Dock', 4), (3, 'Hill', 8);
    """)
    sql = "SELECT shop_name, sum(amount) FROM sales GROUP BY shop_name"
    assert codes(project, sql) == [("warning", "repeated_name")]


def test_zero_in_every_row_matters_only_for_a_figure(depot):
    sql = "SELECT cliente_id, {} FROM spedizioni WHERE in_ritardo = 0 GROUP BY 1, in_ritardo"
    assert codes(depot(), sql.format("count(*), in_ritardo")) == []
    assert codes(depot(), sql.format("sum(in_ritardo)")) == [("warning", "empty_result")]
