"""Seed a password and personal values, run everything, and search all that was written or said."""

import json
import logging
import re

import pytest
from starlette.testclient import TestClient

from tests.support.in_process import call
from tests.support.projects import SHOP, run_script, write_project
from tests.support.serving import sign_in
from tests.support.sessions import QUESTION, shop_session
from tests.support.tool_calls import every_call
from thoth_pipeline.assets.direct import materialize, open_instance
from thoth_pipeline.project.errors import ThothError
from thoth_pipeline.web.access import Access
from thoth_pipeline.web.app import create_app

PASSWORD = "quince/Lantern@77"
SEEDED = ("Lantern", "Quill", "Müller", "shop.invalid", "TX-100")
PEOPLE = {
    "question": "Who are our customers?",
    "tables": ("customers",),
    "outputs": ("customers.name", "customers.email"),
    "ctes": {"people": "SELECT name, email FROM customers WHERE deleted_at IS NULL"},
    "sql": "SELECT name, email FROM people",
}
COMMANDS = (
    "doctor",
    "scan --dry-run",
    "scan --exact --json",
    "schema render",
    "schema diff",
    "schema columns customers",
    "describe customers",
    "describe customers.email --json",
    "privacy list",
    "joins list --evidence",
    "search customer email",
    "knowledge check",
    "session list --json",
    "session show {session} --json",
    "decision list --session {session} --json",
    "cte list --session {session} --json",
    "memory list",
)
PROBES = (
    "SELECT * FROM customers",
    "SELECT c FROM customers c",
    "SELECT * FROM contacts",
    "SELECT CAST(email AS INTEGER) FROM customers",
)
PAGES = ("/", "/catalog?q=email", "/catalog/table?name=customers", "/joins", "/drift")
VIEWS = """
CREATE VIEW contacts AS SELECT email AS reach FROM customers;
CREATE VIEW broken AS SELECT CAST(name AS INTEGER) AS n FROM customers;
"""


def seeded_in(content):
    content = content.encode() if isinstance(content, str) else content
    return [each for each in SEEDED if each.lower().encode() in content.lower()]


@pytest.fixture
def seeded(make_database, tmp_path):
    url = make_database(SHOP, "postgres")
    run_script(url, VIEWS)
    settings = {"url": url.replace("postgres@", "postgres:${PW}@"), "profile": {"views": True}}
    project = write_project(tmp_path, {"db": settings, "gone": settings["url"] + "_dropped"})
    (tmp_path / ".env").write_text(f"PW={PASSWORD}\n")
    return project


def commands(project, session):
    def tht(*arguments, stdin="", code=0):
        ended = call(project.root, *arguments, stdin=stdin, code=code)
        return arguments, ended.stdout + ended.stderr

    for line in COMMANDS:
        scoped = [] if re.match("session|decision|cte", line) else ["--connection", "db"]
        yield tht(*line.format(session=session.id).split(), *scoped)
    yield tht("link", QUESTION, "--connection", "db", "--json")
    for sql in PROBES:
        yield tht("sql", "run", sql, "--connection", "db", code=int("CAST" in sql))
    for command in ("scan", "doctor"):
        yield tht(command, "gone", code=1)
    for name, arguments in every_call(project, "db", "tht tool").items():
        if not name.startswith("reviewer_"):  # which wait for a person
            yield tht("tool", name, "--file", "-", "--json", stdin=json.dumps(arguments))


def pages(project, session):
    access, address = Access(project, "127.0.0.1", "ada"), "http://127.0.0.1:3001"
    client = TestClient(create_app(project, access), address)
    sign_in(client, access.token)
    for page in (*PAGES, f"/sessions/{session.id}"):
        answer = client.get(f"{page}{'&' if '?' in page else '?'}connection=db")
        assert answer.status_code == 200, page
        yield page, answer.text


def test_only_the_datamart_holds_a_seeded_value(seeded, caplog, capfd):
    caplog.set_level(logging.DEBUG)
    materialize(seeded, "scan_connection", "db")
    with pytest.raises(ThothError, match="does not exist") as failure:
        materialize(seeded, "scan_connection", "gone")
    session = shop_session(seeded, connection="db", **PEOPLE)
    materialize(seeded, "project_session", session.id)
    unfinished = shop_session(seeded, "F7", connection="db", **PEOPLE)
    said = [*commands(seeded, session), *pages(seeded, unfinished), ("run", str(failure.value))]
    with open_instance(seeded) as instance:
        said += [(run.job_name, repr(instance.all_logs(run.run_id))) for run in instance.get_runs()]
    said += [("logs", caplog.text), ("terminal", "".join(capfd.readouterr()))]
    assert {origin: found for origin, text in said if (found := seeded_in(text))} == {}

    files = (path for path in seeded.root.rglob("*") if path.is_file())
    holders = {path.name: found for path in files if (found := seeded_in(path.read_bytes()))}
    assert holders.pop(".env") == ["Lantern"]
    assert holders and holders.keys() <= {"answer.parquet", "answer.duckdb"}
    assert not any("Lantern" in found for found in holders.values())
