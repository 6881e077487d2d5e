"""A use of every tool, Python verb and asset, on a project from interface_projects.py."""

from collections import Counter
from functools import partial

import dagster as dg

import thoth_pipeline as thoth
from benchmarks.interface_commands import JOINED
from benchmarks.interface_projects import ANSWER, Given
from benchmarks.large import CONNECTION
from tests.support.sessions import QUESTION
from thoth_pipeline.assets import build_definitions, jobs
from thoth_pipeline.assets.direct import QUIET, materialize, open_instance
from thoth_pipeline.tools.context import Context
from thoth_pipeline.tools.registry import all_tools, call_tool

BY_COUNTRY = thoth.Query(measures=["sum(orders.total)"], dimensions=["customers.country"])
VERBS = {
    "open_catalog": thoth.open_catalog,
    "link": lambda project: thoth.link(project, QUESTION),
    "check_sql": lambda project: thoth.check_sql(project, JOINED),
    "query": lambda project: thoth.query(project, JOINED),
    "compile_query": lambda project: thoth.compile_query(project, BY_COUNTRY),
    "measure": lambda project: thoth.measure(project, BY_COUNTRY),
    "list_sessions": thoth.list_sessions,
    "open_session": lambda project: Given(project).done().state(),
    "read_answer": lambda project: thoth.read_answer(Given(project).done()),
}
"""Without `scan`, which `tht scan` times."""


def reading_settings(project):
    return lambda: thoth.open_catalog(thoth.Project.load(project.root))


def tool(name, arguments, project):
    def call():
        result = call_tool(name, arguments, Context(project, gate_wait=0))
        assert not result.exit_code, result.markdown
        if all_tools()[name].writes:
            thoth.open_catalog(project)

    return call


def _idle(project):
    @dg.asset
    def nothing():
        pass

    with open_instance(project) as instance:
        return dg.materialize([nothing], run_config=QUIET, instance=instance)


def _answer(project):
    job = build_definitions(project, key_prefix=()).resolve_job_def("refresh_answers")
    with open_instance(project) as instance:
        key = dg.AssetKey(["answers", ANSWER])
        return job.execute_in_process(QUIET, instance, asset_selection=[key])


JOBS = {
    "nothing": _idle,
    "refresh_answers": _answer,
    jobs.SESSION_JOB: lambda project: materialize(
        project, jobs.SESSION_JOB, Given(project)["signed"]
    ),
    jobs.SCAN_JOB: partial(materialize, job_name=jobs.SCAN_JOB, partition=CONNECTION),
}
"""Each asset is timed in a run of its job."""


def seconds_by_asset(result):
    """An asset that is a graph takes the sum of its steps."""
    total = Counter()
    for each in result.get_step_success_events():
        total[each.step_key.partition(".")[0]] += each.step_success_data.duration_ms / 1000
    return total
