"""Each page's examples run in order, in a copy of the demo project.

| Block | Is |
|---|---|
| `sh`, `python` | Run |
| `console` | Run, and must print each line that it shows |
| `yaml` | Checked as thoth.yaml, or saved under the path in its first comment and then used |
| `json` | Parsed |
"""

import json
import os
import re
import shlex
import shutil
import subprocess
from contextlib import chdir
from importlib.util import find_spec

import pytest

from docs.generate import command_line
from tests.docs.pages import ROOT, blocks, each_page, tokens
from tests.support.in_process import call
from tests.support.projects import THT
from thoth_pipeline.demo.project import open_demo
from thoth_pipeline.demo.session import reviewed_session
from thoth_pipeline.project.config import Config
from thoth_pipeline.project.documents import parse_yaml, validate

# These need a server, an account or a terminal, or work on the checkout. They are only parsed.
CANNOT_RUN = re.compile(
    r"tht (init|up|review|mcp|assistant (run|stop))\b"
    r"|(make|pip|python -m|celery|dagster|source|cd demo|THOTH_TEST_URL)\b"
)
SHELL_SYNTAX = re.compile(r"[$|<>&;\\]")


@pytest.fixture(scope="module")
def cli():
    return command_line()


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    project = open_demo(tmp_path_factory.mktemp("docs") / "demo")
    call(project.root, "scan")
    reviewed_session(project)
    return project.root


def subcommand(command, words):
    while words and hasattr(command, "commands") and not words[0].startswith("-"):
        command, words = command.commands[words[0]], words[1:]
    return command, words


def parse(cli, line):
    program, *words = shlex.split(line, comments=True)
    if program == "tht":
        command, rest = subcommand(cli, words)
        command.make_context(command.name, rest)
    elif program == "make":
        subprocess.run(["make", "--dry-run", *words], cwd=ROOT, check=True, capture_output=True)
    for module in re.findall(r"-[mA] ((?:thoth_pipeline|benchmarks|tests)\.\S+)", line):
        assert find_spec(module), module


def run_shell(cli, folder, text):
    """What it printed. Plain calls of `tht` run in this process, which saves their start."""
    lines = []
    for line in text.splitlines():
        if CANNOT_RUN.match(line):
            parse(cli, line)
        else:
            lines.append(line)
    if all(line.startswith("tht ") and not SHELL_SYNTAX.search(line) for line in lines):
        return "".join(call(folder, *shlex.split(each, comments=True)[1:]).stdout for each in lines)
    environment = {"HOME": str(folder.parent), "PATH": f"{THT.parent}:{os.environ['PATH']}"}
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", "\n".join(lines)],
        cwd=folder,
        env=os.environ | environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, f"{text}\n{done.stdout}{done.stderr}"
    return done.stdout


def run_console(cli, folder, text):
    for example in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
        command, *shown = example.splitlines()
        printed = run_shell(cli, folder, command)
        if not CANNOT_RUN.match(command):
            words = [line.split() for line in printed.splitlines()]
            missing = [line for line in shown if line.strip("─ ") and line.split() not in words]
            assert not missing, printed


def use_yaml(folder, text):
    parsed = parse_yaml(text, "the example")
    if path := re.match(r"# (annotations/\S+)", text):
        (folder / path[1]).parent.mkdir(parents=True, exist_ok=True)
        (folder / path[1]).write_text(text)
        assert "warning" not in call(folder, "scan").stderr + call(folder, "joins", "list").stderr
    elif not text.startswith("# $DAGSTER_HOME/"):
        validate(Config, parsed, "the example")


@each_page
def test_examples_work(page, cli, demo, tmp_path):
    folder = shutil.copytree(demo, tmp_path / "demo", symlinks=True)
    for language, text in blocks(page):
        match language:
            case "sh":
                run_shell(cli, folder, text)
            case "console":
                run_console(cli, folder, text)
            case "python":
                with chdir(folder):
                    exec(text, {})
            case "yaml":
                use_yaml(folder, text)
            case "json":
                json.loads(text)
            case _:
                assert language in ("", "text"), "No check knows this language."


@each_page
def test_commands_and_options_named_in_prose_exist(page, cli):
    for token in tokens(page):
        if token.type == "code_inline" and token.content.startswith("tht "):
            command, rest = subcommand(cli, token.content.removesuffix(" ...").split()[1:])
            known = {"--help", *(name for each in command.params for name in each.opts)}
            assert set(re.findall(r"--[a-z-]+", " ".join(rest))) <= known, token.content
