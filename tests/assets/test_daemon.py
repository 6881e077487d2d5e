"""`tht init` and `tht up`, with the real daemon and web server."""

import os
import signal
import socket

import pytest

from tests.support.projects import tht
from tests.support.serving import tht_up, wait_for
from tests.support.sessions import shop_session
from thoth_pipeline.assets import build_definitions
from thoth_pipeline.assets.instance import is_serving
from thoth_pipeline.project.folder import Project
from thoth_pipeline.scan_store.store import latest_scan
from thoth_pipeline.scan_store.structure import scan_lock

SCHEDULES = """{ repositoriesOrError { ... on RepositoryConnection { nodes {
  name location { name } schedules { name cronSchedule scheduleState { status } }
} } } }"""
START = """mutation($s: ScheduleSelector!) { startSchedule(scheduleSelector: $s) { __typename } }"""
LAUNCH = """mutation($job: JobOrPipelineSelector!) { launchRun(executionParams: {
  selector: $job, executionMetadata: {tags: [{key: "dagster/partition", value: "db"}]}
}) { __typename } }"""
RUNS = "{ runsOrError { ... on Runs { results { status } } } }"


@pytest.fixture(scope="module")
def served(make_database, tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    tht(folder, "init", make_database(), "--name", "shop")
    project = Project.load(folder)
    with tht_up(project) as up:
        wait_for(lambda: "SUCCESS" in str(up.graphql(RUNS)), "the first scan", interval=0.5)
        yield project, up
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", int(up.dagster.rpartition(":")[2])))


def test_a_decision_changes_the_projection_with_no_other_call(served):
    project, _ = served
    session = shop_session(project, "F4")
    options = "--session", session.id, "--type", "table_promoted", "--subject", "payments"
    tht(project, "decision", "add", *options)
    linking = session.folder / "schema_linking.json"
    assert wait_for(lambda: linking.exists() and "payments" in linking.read_text(), "the sensor")


def test_a_schedule_follows_the_config_and_stays_on_without_dagsters_own_state(served):
    project, up = served

    def repository():
        nodes = up.graphql(SCHEDULES)["repositoriesOrError"]["nodes"]
        return nodes[0] if "15 3 * * *" in str(nodes) else None

    with project.config_path.open("a") as config:
        config.write("    schedule: 15 3 * * *\n")
    loaded = wait_for(repository, "the new schedule", interval=0.5)
    assert "RUNNING" not in str(loaded)
    where = {"repositoryName": loaded["name"], "repositoryLocationName": loaded["location"]["name"]}
    up.graphql(START, s={"scheduleName": "scan_shop", **where})
    assert "RUNNING" in str(repository())
    wait_for((project.root / "schedules.yaml").exists, "tht up to save it")
    anew = build_definitions(project, key_prefix=())
    statuses = {each.name: each.default_status.value for each in anew.schedules}
    assert statuses == {"scan_shop": "RUNNING", "refresh_datamarts": "STOPPED"}


def test_a_project_is_served_only_once(served):
    project, up = served
    assert f"already serves this project, at {up.page}" in tht(project, "up", code=5).stderr


def test_the_terminal_says_how_each_scan_ended(served):
    project, up = served
    wait_for(lambda: "Scanned shop." in up.log.read_text(), "news of the first scan")
    with project.config_path.open("a") as config:
        config.write("  gone:\n    url: sqlite:///gone.sqlite\n")
    failure = "warning: the scan of gone failed: Connection 'gone': there is no database file"
    wait_for(lambda: failure in up.log.read_text(), "news of the failure")
    assert up.log.read_text().count("Scanned shop.") == 1


def test_a_port_in_use_is_named_with_its_option(tmp_path):
    tht(tmp_path, "init")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        said = tht(tmp_path, "up", "--port", port, code=1).stderr
    assert f"port {port}: it is in use. Choose another with --port." in said


def test_a_scan_that_died_with_tht_up_runs_again_and_blocks_nothing(make_project):
    project = make_project()
    tht(project, "schema", "introspect")  # so that the sensor asks for no first scan

    def statuses(up):
        return [run["status"] for run in up.graphql(RUNS)["runsOrError"]["results"]]

    with scan_lock(project, project.connection()), tht_up(project) as up:
        (loaded,) = up.graphql(SCHEDULES)["repositoriesOrError"]["nodes"]
        job = {"repositoryName": loaded["name"], "jobName": "scan_connection"}
        wait_for(lambda: statuses(up) == ["SUCCESS"], "the sensor's run", interval=0.5)
        up.graphql(LAUNCH, job=job | {"repositoryLocationName": loaded["location"]["name"]})
        wait_for(lambda: statuses(up)[0] == "STARTED", "the scan", interval=0.5)
        os.killpg(up.process.pid, signal.SIGKILL)

    with tht_up(project) as up:
        assert "A run of scan_connection was cut short" in up.log.read_text()
        wait_for(lambda: statuses(up)[:2] == ["SUCCESS", "CANCELED"], "the new scan", interval=0.5)
        assert latest_scan(project, "db").profile
        up.process.kill()
        wait_for(lambda: not is_serving(up.dagster), "Dagster to stop with `tht up`")
