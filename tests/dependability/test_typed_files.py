"""Files as people type and save them. tests/project has thoth.yaml's spellings."""

import dagster as dg
import pytest

from tests.support.in_process import call
from tests.support.projects import write_project
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.project.folder import Project

URL = "postgresql://me:${THOTH_TEST_PW}@localhost/db"
READ_BY = {
    "workflow.yaml": "session show {session}",
    "annotations/db/joins.yaml": "joins list --json",
    "annotations/db/privacy.yaml": "privacy list --json",
    "annotations/db/descriptions/*": "describe orders.total",
    "semantic-layer/db/*": "sl validate",
    "wiki/global/*": "wiki list",
    "sessions/*/sql_final.sql": "session show {session}",
    "sessions/*/ctes/shipped.sql": "cte list --session {session}",
    "sessions/*/cte_plan.json": "cte list --session {session}",
    "sessions/*/question.md": "session show {session}",
    "sessions/*/schema_linking.json": "session check {session}",
}


def from_windows(text):
    return b"\xef\xbb\xbf" + f"{text}\n\n".replace("\n", "\r\n").encode()


def test_a_project_saved_on_windows_reads_the_same(project):
    session = min(project.sessions_dir.iterdir()).name

    def read():
        lines = (line.format(session=session).split() for line in READ_BY.values())
        return [call(project.root, *line).stdout for line in lines]

    clean = read()
    for pattern in READ_BY:
        (path,) = project.root.glob(pattern)
        path.write_bytes(from_windows(path.read_text()))
    assert read() == clean


@pytest.mark.parametrize(
    ("name", "command", "right", "typed"),
    [
        ("workflow.yaml", "session new Why?", "phases", "phasse"),
        ("annotations/db/joins.yaml", "joins list", "from_table", "form_table"),
        ("annotations/db/privacy.yaml", "describe orders", "personal", "personnal"),
    ],
)
def test_a_misspelled_key_is_named_with_the_right_one(project, name, command, right, typed):
    path = project.root / name
    path.write_text(path.read_text().replace(f"{right}:", f"{typed}:", 1))
    said = call(project.root, *command.split(), code=5).stderr
    assert name in said and f"{typed!r}. Did you mean {right}?" in said


@pytest.mark.parametrize("line", ["THOTH_TEST_PW=sé#1", "export THOTH_TEST_PW = 'sé#1' # old"])
def test_a_dotenv_file(tmp_path, line):
    (tmp_path / ".env").write_bytes(from_windows(line))
    assert write_project(tmp_path, {"db": URL}).connection().url.password == "sé#1"
    (tmp_path / ".env").write_bytes(line.encode("utf-16"))
    with pytest.raises(Refused, match=r"\.env, line 1: not UTF-8"):
        _ = Project.load(tmp_path).connection().url


@pytest.mark.parametrize("entry", ["{url:postgresql://me:hush@host/db}", "sqlite://me:hush@/db"])
def test_a_mistyped_connection_is_explained_without_its_password(tmp_path, entry):
    (tmp_path / "thoth.yaml").write_text(f"connections:\n  db: {entry}\n")
    said = call(tmp_path, "scan", code=5).stderr
    assert "connections.db" in said and "hush" not in said and "ConnectionSettings" not in said


def test_a_password_with_an_at_sign_and_a_slash_is_not_taken_for_a_host(tmp_path):
    with pytest.raises(Refused, match="%40"):
        _ = write_project(tmp_path, {"db": "postgresql://me:h@ush/1@localhost/db"}).connection().url


@pytest.mark.parametrize("text", ["connections:\n\tdb: {}", "version:\xa01\nconnections: {}"])
def test_a_space_that_cannot_be_seen_is_named(tmp_path, text):
    (tmp_path / "thoth.yaml").write_text(text)
    assert "in place of tabs and no-break spaces" in call(tmp_path, "scan", code=5).stderr


@pytest.mark.parametrize(
    "cron", ["@daily", "*/15 8-18 * * MON-FRI", "0  2 L jan,jul *", "0 2 * * 7", "0 2 * * 1#2"]
)
def test_a_schedule_that_loads_is_one_that_dagster_takes(tmp_path, cron):
    settings = {"url": URL, "schedule": cron, "timezone": "Europe/Rome"}
    loaded = write_project(tmp_path, {"db": settings}).connection().settings
    assert dg.ScheduleDefinition(job_name="x", cron_schedule=loaded.schedule).cron_schedule


@pytest.mark.parametrize(
    ("key", "typed"),
    [
        *(("schedule", cron) for cron in ("daily", "0 24 * * *", "0 0 2 * * *", "*/0 * * * *")),
        *(("timezone", zone) for zone in ("Rome", "Europe", "../etc")),
    ],
)
def test_a_wrong_schedule_is_named_before_dagster_loads(tmp_path, key, typed):
    with pytest.raises(Refused, match=f"connections.db.{key}: "):
        write_project(tmp_path, {"db": {"url": URL, key: typed}})


def test_an_error_sends_no_escape_code_to_the_terminal(project):
    said = call(project.root, "sql", "check", "--file", "\x1b[2J", code=1).stderr
    assert said.startswith("error: \\x1b[2J")


def test_a_command_after_two_dashes_still_runs(project):
    assert "revenue" in call(project.root, "--", "wiki", "list").stdout
