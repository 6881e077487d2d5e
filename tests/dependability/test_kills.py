"""SIGKILL at every write. tests/review does the same to a response, a projection and a datamart."""

import multiprocessing

import pytest

from tests.dependability.actions import NEW_ROWS
from tests.dependability.kills import KILLED, sweep
from tests.support.in_process import call
from tests.support.projects import run_script
from thoth_pipeline.demo.project import DATABASE, open_demo


@pytest.fixture(scope="module")
def interpreter():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        yield pool


@pytest.mark.parametrize("action", KILLED)
def test_a_killed_write_is_whole_or_absent_and_can_be_repeated(project, interpreter, action):
    run_script(f"sqlite:///{project.root}/shop.sqlite", NEW_ROWS)
    pruning = project.config_path.read_text().replace("    url:", "    keep_scans: 1\n    url:")
    project.config_path.write_text(pruning)  # so that pruning is killed too
    if action == "steps":
        call(project.root, "schema", "introspect")
    assert interpreter.apply(sweep, (project.root, action)) > 0


def test_a_demo_that_was_killed_while_it_was_created_starts_again(tmp_path):
    (tmp_path / f".{DATABASE}.1a2b.tmp").write_bytes(b"half")
    open_demo(tmp_path).config_path.unlink()
    assert open_demo(tmp_path).connection().name == "roastery"
