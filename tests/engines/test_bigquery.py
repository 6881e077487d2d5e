"""The real driver against a stand-in for the service: what it is sent, and what it is not."""

import json

import pytest

from tests.support.bigquery import Failure, bigquery_server
from tests.support.projects import tht, write_project
from tests.support.zetasql import analyze
from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.probe.run import run_probe
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.scanning.checkup import check_connection
from thoth_pipeline.scanning.pipeline import scan_connection
from thoth_pipeline.warehouse.base import OverBudget, OverLimit, WarehouseError
from thoth_pipeline.warehouse.budget import GB
from thoth_pipeline.warehouse.engines.bigquery import AS_TEXT
from thoth_pipeline.warehouse.registry import open_warehouse

SCRIPT = """CREATE SCHEMA acme.web;
CREATE TABLE acme.web.hits AS SELECT n % 7 AS score, DATE '2024-01-01' AS day FROM range(3000) r(n);
COMMENT ON TABLE acme.web.hits IS 'One "hit" each';
CREATE TABLE acme.web.pages AS SELECT 'home' AS title, DATE '2024-01-01' AS day"""


@pytest.fixture
def server():
    with bigquery_server() as started:
        started.db.execute(SCRIPT)
        yield started


@pytest.fixture
def project_with(server, tmp_path):
    def write(**settings):
        given = {"url": server.url, "profile": {"sample_rows": 500}, **settings}
        return write_project(tmp_path, {"DWH": given})

    return write


def reading(server, table):
    configurations = (job["configuration"] for job in server.jobs.values())
    return [each for each in configurations if f"`{table}`" in each["query"]["query"]]


def test_a_probe_over_budget_is_never_started(server, project_with):
    server.claim("hits", size=51 * GB)
    warehouse = open_warehouse(project_with().connection())
    with pytest.raises(OverBudget, match=r"51.0 GB, and budget.probe_gb is 50"):
        warehouse.rows("SELECT * FROM web.`hits` LIMIT 1")
    warehouse.rows("SELECT * FROM web.`pages`")
    (job,) = reading(server, "pages")
    assert (reading(server, "hits"), job["query"]["maximumBytesBilled"]) == ([], str(50 * GB))
    assert job["labels"] == {"application": "thoth", "connection": "dwh", "purpose": "query"}
    assert job["jobTimeoutMs"] == "600000"


def test_a_table_that_does_not_fit_the_scans_budget_costs_only_itself(server, project_with):
    server.claim("hits", size=3 * GB)
    project = project_with(budget={"scan_gb": 2})
    scan = scan_connection(project, project.connection())
    (warning,) = scan.profile.warnings
    assert (warning.table.name, "budget.scan_gb" in warning.message) == ("hits", True)
    assert [table.row_count for table in scan.profile.tables] == [None, 1]
    assert (reading(server, "hits"), scan.tables[0].comment) == ([], 'One "hit" each')


def test_the_cheapest_tables_are_read_first(server, project_with):
    server.claim("hits", size=3 * GB)
    server.claim("pages", size=GB)
    project = project_with(budget={"scan_gb": 3.5}, profile={"concurrency": 1})
    profile = scan_connection(project, project.connection()).profile
    assert [warning.table.name for warning in profile.warnings] == ["hits"]


def test_a_scans_queries_share_its_budget(server, project_with):
    server.claim("pages", size=3 * GB)
    warehouse = open_warehouse(project_with(budget={"scan_gb": 7}).connection())
    warehouse.begin_scan()
    for _ in range(2):
        warehouse.rows("SELECT * FROM web.`pages`")
    with pytest.raises(OverBudget):
        warehouse.rows("SELECT * FROM web.`pages`")
    limits = [int(job["query"]["maximumBytesBilled"]) for job in reading(server, "pages")]
    assert limits == [7 * GB, 4 * GB]


def test_tables_that_require_a_filter_are_sampled_and_never_read_whole(server, project_with):
    server.claim("hits", size=40 * GB, filtered_by="day")
    server.claim("pages", filtered_by="day")
    project = project_with()
    assert check_connection(project.connection()).unreadable == ()
    scan = scan_connection(project, project.connection(), exact=True)
    assert [table.exactness for table in scan.profile.tables] == ["estimated", "exact"]
    assert ["without a filter" in warning.message for warning in scan.profile.warnings] == [True]
    (job,) = reading(server, "hits")
    assert "TABLESAMPLE SYSTEM (20.0000000000 PERCENT)" in job["query"]["query"]


def test_a_rescan_reads_no_unchanged_table(server, project_with):
    project = project_with()
    for _ in range(2):
        scan_connection(project, project.connection())
    assert len(reading(server, "hits")) == 1
    server.streaming.add("hits")
    scan_connection(project, project.connection())
    assert len(reading(server, "hits")) == 2


def test_a_dry_run_shows_the_estimate_and_reads_no_table(server, project_with):
    server.claim("hits", size=3 * GB)
    project = project_with(budget={"scan_gb": 2})
    done = tht(project, "scan", "--dry-run")
    assert "About 2 queries and 3.0 GB" in done.stdout
    assert "budget.scan_gb" in done.stderr
    assert json.loads(tht(project, "scan", "--dry-run", "--json").stdout)["budgetBytes"] == 2 * GB
    assert reading(server, "hits") == []
    assert [path.name for path in project.root.iterdir()] == ["thoth.yaml"]


def test_a_job_that_outlasts_its_timeout_is_cancelled(server, project_with):
    server.stalled = True
    with pytest.raises(OverLimit):
        next(open_warehouse(project_with().connection()).batches("SELECT 1", timeout=0.2))
    assert server.cancelled == list(server.jobs) != []


def test_only_what_is_transient_is_sent_again(server, project_with):
    warehouse = open_warehouse(project_with().connection())
    server.failures = [Failure(503, "backendError", "Try again")]
    assert warehouse.rows("SELECT 1") == [(1,)]
    server.failures = [Failure(403, "accessDenied", "Access Denied: Table")] * 2
    with pytest.raises(WarehouseError, match=r"^Access Denied: Table$"):
        warehouse.rows("SELECT 1")
    assert len(server.failures) == 1


def test_the_doctor_asks_for_permissions(server, project_with):
    assert check_connection(project_with().connection()).can_write == ()
    server.permissions = ["bigquery.tables.updateData"]
    found = check_connection(project_with().connection())
    assert (found.can_write, reading(server, "hits")) == (
        ("bigquery.tables.updateData in web",),
        [],
    )


def test_a_misspelled_parameter_is_named(server, project_with):
    with pytest.raises(Refused, match="Did you mean location"):
        open_warehouse(project_with(url=f"{server.url}&locaton=EU").connection()).introspect()


@pytest.mark.parametrize("exact", [False, True])
def test_a_column_named_like_its_table_is_read_as_the_column(server, project_with, exact):
    server.db.execute("CREATE TABLE acme.web.score AS FROM acme.web.hits")
    project = project_with(include=["score"])
    profile = scan_connection(project, project.connection(), exact=exact).profile
    assert (profile.warnings, profile.columns["acme.web.score.score"].maximum) == ((), "6")
    with pytest.raises(WarehouseError, match="whole row"):
        open_warehouse(project.connection()).rows("SELECT score FROM `acme`.`web`.`score`")


def test_what_googles_analyzer_rejects_is_not_run(project_with):
    with pytest.raises(WarehouseError, match="No matching signature"):
        open_warehouse(project_with().connection()).rows("SELECT 1 FROM web.pages WHERE title = 1")


def test_every_conversion_to_text_passes_the_analyzer():
    kinds = {"array": ["INT64"], "struct": {"a": "BOOL"}, "json": "JSON", "interval": "INTERVAL"}
    listed = [AS_TEXT[name].format(f"`{name}`") for name in kinds]
    listed.append(AS_TEXT["range"].format("RANGE(DATE '2024-01-01', DATE '2024-02-01')"))
    counts = ", ".join(f"COUNT(DISTINCT {sql}), MAX(LENGTH({sql}))" for sql in listed)
    assert len(analyze(f"SELECT {counts} FROM t", {("t",): kinds}).output_column_list) == 10


def test_a_refused_dataset_costs_only_itself_and_keeps_its_tables(server, project_with):
    server.db.execute("CREATE SCHEMA acme.hr; CREATE TABLE acme.hr.staff AS SELECT 1 AS id")
    project = project_with()
    scan_connection(project, project.connection())
    server.refused_datasets = {"hr"}
    scan = scan_connection(project, project.connection())
    assert [(table.name, bool(table.error)) for table in scan.tables] == [
        ("staff", True),
        ("hits", False),
        ("pages", False),
    ]
    said = "acme.hr could not be listed: Access Denied: Dataset acme:hr"
    assert said in tht(project, "scan").stderr
    assert check_connection(project.connection()).unreadable == (said,)
    server.refused_datasets = {"hr", "web"}
    with pytest.raises(WarehouseError, match="Access Denied"):
        scan_connection(project, project.connection())


def test_a_table_under_a_row_policy_is_sampled_by_rows_and_never_called_exact(server, project_with):
    server.claim("hits", rows=10**6, size=40 * GB)
    server.under_row_policy = {"hits", "pages"}
    project = project_with()
    profile = scan_connection(project, project.connection()).profile
    assert [(t.row_count, t.exactness, t.hides_rows) for t in profile.tables] == [
        (3000, "estimated", True),
        (1, "sampled", True),
    ]
    assert [warning.message[:18] for warning in profile.warnings] == ["row-level security"] * 2


def test_bytes_that_a_row_policy_hides_still_count_against_the_budget(server, project_with):
    server.claim("pages", size=3 * GB)
    server.under_row_policy = {"pages"}
    warehouse = open_warehouse(project_with(budget={"scan_gb": 7}).connection())
    warehouse.begin_scan()
    for _ in range(2):
        warehouse.rows("SELECT * FROM web.`pages`")
    with pytest.raises(OverBudget):
        warehouse.rows("SELECT * FROM web.`pages`")


def test_a_name_without_its_project_is_in_the_default_one(project_with):
    project = project_with()
    scan_connection(project, project.connection())
    assert run_probe(project, None, "SELECT title FROM web.pages").rows == [["home"]]
    assert open_catalog(project).find_table(["web", "pages"]) is None  # a look-up never guesses
