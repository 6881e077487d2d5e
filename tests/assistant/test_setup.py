import json
import subprocess

import pytest

from tests.support.projects import tht, write_project
from thoth_pipeline.assistant.setup import CLIENTS, set_up
from thoth_pipeline.project.errors import Refused, UnknownName
from thoth_pipeline.skills.loader import load_skills


@pytest.fixture
def project(tmp_path):
    return write_project(tmp_path / "my project", {"a": "sqlite:///a", "b": "sqlite:///b"})


def read(project, name):
    return json.loads((project.root / name).read_text())


@pytest.mark.parametrize("name", CLIENTS)
def test_what_is_written_works_and_a_second_run_changes_nothing(project, name):
    client = CLIENTS[name]
    set_up(project, name, ["a"])
    assert set_up(project, name) == []
    server = read(project, client.servers_file)["mcpServers"]["thoth"]
    assert server["args"] == ["mcp", "--config", str(project.config_path), "--connection=a"]
    assert {p.name for p in (project.root / client.skills_dir).iterdir()} == set(load_skills())
    [group] = read(project, client.hooks_file)["hooks"][client.hook_event]
    request = b'{"tool_input": {"command": "tht decision add"}}'
    done = subprocess.run(group["hooks"][0]["command"], shell=True, input=request, check=False)
    assert done.returncode == 2


def test_a_variable_that_only_the_shell_has_gets_a_warning(tmp_path, monkeypatch):
    monkeypatch.setenv("DB_FILE", "a")
    project = write_project(tmp_path, {"a": "sqlite:///${DB_FILE}"})
    assert "may not pass DB_FILE" in tht(project, "assistant", "setup").stderr
    (tmp_path / ".env").write_text("DB_FILE=a")
    assert tht(project, "assistant", "setup").stderr == ""


def test_what_was_there_stays(project):
    servers = {"mcpServers": {"other": {"command": "è"}, "thoth": {"env": {"A": "1"}}}}
    (project.root / ".mcp.json").write_text("\ufeff" + json.dumps(servers))
    (project.root / ".mcp.json").chmod(0o600)
    own = {"matcher": "Bash", "hooks": [{"type": "command", "command": "lint"}]}
    skill = project.root / ".claude/skills/thoth-review/SKILL.md"
    skill.parent.mkdir(parents=True)
    skill.write_text("my own notes")
    settings = {"model": "x", "hooks": {"PreToolUse": [own]}}
    (project.root / ".claude/settings.json").write_text(json.dumps(settings))

    set_up(project, "claude")

    after = read(project, ".mcp.json")["mcpServers"]
    assert (after["other"], after["thoth"]["env"]) == ({"command": "è"}, {"A": "1"})
    assert (project.root / ".mcp.json").stat().st_mode & 0o777 == 0o600
    after = read(project, ".claude/settings.json")
    assert (after["model"], after["hooks"]["PreToolUse"][0]) == ("x", own)
    assert [path.read_text() for path in skill.parent.glob("*.bak")] == ["my own notes"]


@pytest.mark.parametrize("text", ['{"hooks": {,}', "[]", '{"hooks": {"PreToolUse": {}}}'])
def test_settings_that_cannot_be_read_stop_everything(project, text):
    (project.root / ".claude").mkdir()
    (project.root / ".claude/settings.json").write_text(text)
    with pytest.raises(Refused, match=r"settings\.json"):
        set_up(project, "claude")
    assert (project.root / ".claude/settings.json").read_text() == text
    assert not (project.root / ".mcp.json").exists()


def test_unknown_names_are_refused(project):
    with pytest.raises(UnknownName, match="claude, gemini"):
        set_up(project, "vim")
    with pytest.raises(UnknownName, match="connection"):
        set_up(project, "claude", ["c"])
