"""Whatever users can call has a case in `python -m benchmarks.interfaces`.

Its tools are those of `every_call`, which tests/tools/test_registry.py holds complete.
"""

import pytest

import thoth_pipeline as thoth
from benchmarks import interface_calls as calls
from benchmarks import interface_commands as commands
from benchmarks import interface_pages as pages
from tests.support.projects import write_project
from thoth_pipeline.assets import build_definitions


def subjects(cases):
    return {name.partition(",")[0] for name in cases}


def test_every_command_is_timed():
    timed = subjects([*commands.ARGUMENTS, *commands.SCANNING, "up"])
    assert timed == set(commands.every_command())


@pytest.mark.parametrize(("method", "cases"), [("GET", pages.VIEWS), ("POST", pages.ACTIONS)])
def test_every_route_is_timed(method, cases):
    assert subjects(cases) == set(pages.every_route(method))


def test_every_python_verb_is_timed():
    assert {*calls.VERBS, "scan"} == {name for name in thoth.__all__ if name.islower()}


def test_every_asset_is_in_a_job_that_is_timed(tmp_path):
    answers = {"revenue": {"session": "any"}}
    project = write_project(tmp_path, {"db": "sqlite:///none.sqlite"}, answers=answers)
    definitions = build_definitions(project, key_prefix=())
    jobs = [job for job in definitions.resolve_all_job_defs() if job.name in calls.JOBS]
    timed = {key for job in jobs for key in job.asset_layer.executable_asset_keys}
    assert timed == set(definitions.resolve_all_asset_keys())
