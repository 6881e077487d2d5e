"""Running a job in this process, into the instance that `tht up` later shows."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

import dagster as dg
from sqlalchemy.exc import DatabaseError

from thoth_pipeline.assets.build import build_definitions
from thoth_pipeline.assets.instance import REUSE_TAG, failure_message, prepare_home
from thoth_pipeline.project.errors import ThothError
from thoth_pipeline.project.folder import Project

QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
# Capturing a step's output starts helper processes, which each print a traceback at Ctrl+C.
UNCAPTURED = {
    "compute_logs": {
        "module": "dagster._core.storage.noop_compute_log_manager",
        "class": "NoOpComputeLogManager",
    }
}


@contextmanager
def open_instance(project: Project) -> Iterator[dg.DagsterInstance]:
    home = prepare_home(project)
    try:
        with dg.DagsterInstance.local_temp(str(home), UNCAPTURED) as instance:
            yield instance
    except (sqlite3.DatabaseError, DatabaseError) as error:
        raise ThothError(
            f"Dagster cannot use {home}: {getattr(error, 'orig', error)}. If it is damaged, delete "
            "it: only the history of runs goes with it."
        ) from None


def materialize(
    project: Project, job_name: str, partition: str, *, reuse: bool = False
) -> dg.ExecuteInProcessResult:
    job = build_definitions(project, key_prefix=()).resolve_job_def(job_name)
    assert isinstance(job.partitions_def, dg.DynamicPartitionsDefinition)
    with open_instance(project) as instance:
        instance.add_dynamic_partitions(str(job.partitions_def.name), [partition])
        result = job.execute_in_process(
            QUIET,
            instance,
            partition,
            raise_on_error=False,
            tags={REUSE_TAG: "true"} if reuse else None,
        )
    for event in result.get_step_failure_events():
        error = event.step_failure_data.error
        assert error
        if error.cls_name == dg.DagsterExecutionInterruptedError.__name__:
            raise KeyboardInterrupt
        # Only a failure that nobody foresaw needs its stack trace.
        cause = error.message if error.cls_name == dg.Failure.__name__ else error.to_string()
        raise ThothError(f"{event.step_key} failed: {failure_message(cause)}")
    if not result.success:  # stopped between two steps
        raise ThothError(f"The run of {job_name} was stopped before its end.")
    return result
