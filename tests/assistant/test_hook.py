import json

import pytest

from tests.support.answers import named
from tests.support.projects import tht, write_project
from tests.support.sessions import rescan
from thoth_pipeline.assistant.hook import objection
from thoth_pipeline.assistant.setup import set_up
from thoth_pipeline.project.folder import Project


@pytest.fixture(autouse=True)
def project(tmp_path):
    (tmp_path / "shop.sqlite").touch()
    return write_project(tmp_path, {"shop": "sqlite:///shop.sqlite", "hr": "${UNSET_HR_URL}"})


def shell(command, root, cwd=None, tool="Bash"):
    request = {"cwd": str(cwd or root), "tool_name": tool, "tool_input": {"command": command}}
    return objection(request, Project.load(root))


@pytest.mark.parametrize(
    "command",
    [
        "tht decision add --session s --type phase_approved --subject phase:1",
        "cd /tmp && /opt/venv/bin/tht  decision   add --session s",
        "uv run tht 'decision' \"add\"",
        "tht decision \\\n add",
        "bash -c 'tht decision add'",
        "echo y | tht review --session s",
        "tht session back s F3",
        "tht joins accept 'a.b = c.d'",
        "tht privacy mark customers.email --not-personal",
        "python -c \"import subprocess; subprocess.run(['tht', 'decision', 'add'])\"",
        "python -c 'from thoth_pipeline.review.gating.gates import respond'",
        "echo '{}' >> sessions/s/review_decisions.jsonl",
        "cat x.sql >sessions/s/sql_final.sql",
        "cat x.sql | tee ./a/../sessions/s/sql_final.sql",
        "ls\nsed -i s/a/b/ sessions/s/question.md",
        "cd sessions/s && rm review_decisions.jsonl",
        "rm -r sess*",
        "git checkout -- sessions",
        "dd if=x of=sessions/s/question.md",
        "python -c \"open('sessions/s/question.md', 'w')\"",
        "cat >> thoth.yaml <<END\nit's off\nEND",
        "rm .claude/settings.json",
        "cat .env",
        "head -c 99 sessions/s/datamart/current/answer.parquet",
        "tht up",
        "tht -- decision add",
        "sqlite3 shop.sqlite 'SELECT email FROM customers'",
        "tht datamart write --session s --json",
        "tht habits settle orders soft_delete",
        "tht schema mark orders certified",
        "tht wiki write revenue --file page.md",
        "tht tomorrow",
        "tht knowledge describe orders 'One row per order.'",
        "tht datamart show --session s",
        "tht datamart export --session s --csv /tmp/answer.csv",
    ],
)
def test_the_shell_can_neither_decide_nor_edit(command, tmp_path):
    assert shell(command, tmp_path)


@pytest.mark.parametrize(
    "command",
    [
        "tht decision list --session s",
        "tht joins list --json",
        "tht session show s",
        "tht sl query --measure orders.revenue",
        "tht sql check --file sessions/s/sql_final.sql > /tmp/findings.txt",
        "cat sessions/s/question.md | grep -i 'net; gross'",
        "git diff sessions/ && git commit -m 'Add sessions'",
        "mkdir notes && echo sessions > notes/todo.txt",
        "python -c 'print(2 * 3)'",
        "duckdb -c 'SELECT * FROM sessions'",
        "pytest tests/sessions",
        "ls *",
    ],
)
def test_reading_and_other_work_go_ahead(command, tmp_path):
    assert shell(command, tmp_path) is None


def test_a_path_is_judged_where_it_leads(tmp_path, project):
    (tmp_path / "sessions" / "s").mkdir(parents=True)
    (tmp_path / "shortcut").symlink_to("sessions/s")
    assert shell("touch question.md", tmp_path, cwd=tmp_path / "sessions" / "s")
    assert objection({"tool_input": {"file_path": "shortcut/question.md"}}, project)
    for path, blocked in (("shortcut/question.md", False), (".env", True)):
        read = {"tool_name": "Read", "tool_input": {"file_path": path}}
        assert bool(objection(read, project)) == blocked
    assert not objection({"tool_input": {"file_path": "wiki/global/a.md"}}, project)


@pytest.mark.parametrize(
    "command",
    [
        "tht sql run --connection hr 'SELECT * FROM pay'",
        "echo {} | tht tool list_connections",
        "tht search salary",
        "cat raw-sources/hr/live-database/s/tables/pay.json",
        "grep -r salary annotations/* wiki",
    ],
)
def test_the_shell_keeps_to_the_connections_of_its_own_client(command, project):
    assert shell(command, project.root) is None
    set_up(project, "claude", ["shop"])
    set_up(project, "gemini")
    assert shell(command, project.root)
    assert shell(command, project.root, tool="run_shell_command") is None
    assert shell("cat raw-sources/shop/model.sql; tht sql --help", project.root) is None


def test_a_client_that_only_explores_writes_no_knowledge(project):
    set_up(project, "claude", explore=True)
    assert shell("tht tool wiki_write --file page.json", project.root)
    assert shell("echo x > wiki/global/a.md", project.root)
    assert shell("cat wiki/global/a.md", project.root) is None


def test_exported_and_published_answers_are_closed(make_project, tmp_path_factory):
    project = make_project()
    rescan(project)
    project = named(project, "out")
    outside, session = tmp_path_factory.mktemp("home") / "a.csv", project.config.answers["revenue"]
    export = ("--session", session.session, "--csv", outside, "--html", "page.html")
    tht(project, "datamart", "export", *export)
    for path in (outside, "page.html", "*.html", "out/revenue.parquet"):
        assert shell(f"head {path}", project.root)
    search = {"tool_name": "Grep", "tool_input": {"pattern": "@", "path": str(outside)}}
    assert objection(search, project)
    assert shell("head notes.csv out/README.md", project.root) is None


def test_data_files_beside_the_settings_are_closed_and_the_rest_is_not(tmp_path):
    (tmp_path / "people.csv").write_text("name\nAda\n")
    write_project(tmp_path, {"files": "duckdb:///."})
    assert shell("head people.csv", tmp_path)
    assert shell("head README.md", tmp_path) is None


def test_the_command_blocks_with_exit_code_2_also_when_it_cannot_read(tmp_path):
    hook = ("assistant", "hook", "--config", tmp_path / "thoth.yaml")
    edit = json.dumps({"tool_input": {"file_path": str(tmp_path / "sessions/s/question.md")}})
    assert "is closed to assistants" in tht(tmp_path, *hook, stdin=edit, code=2).stderr
    tht(tmp_path, *hook, stdin="{", code=2)
    assert tht(tmp_path, *hook, stdin='{"tool_input": {"command": "ls"}}').stdout == ""
