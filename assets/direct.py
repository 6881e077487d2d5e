"""Running a job in this process, into the instance that `tht up` later shows."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

import dagster as dg
from sqlalchemy.exc import DatabaseError

from thoth_pipeline.assets.definitions import definitions_for
from thoth_pipeline.assets.instance import prepare_home
from thoth_pipeline.assets.project import REUSE_TAG
from thoth_pipeline.project.errors import ThothError
from thoth_pipeline.project.folder import Project

QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


@contextmanager
def open_instance(project: Project) -> Iterator[dg.DagsterInstance]:
    home = prepare_home(project)
    try:
        with dg.DagsterInstance.from_config(str(home)) as instance:
            yield instance
    except (sqlite3.DatabaseError, DatabaseError) as error:
        raise ThothError(
            f"Dagster cannot use {home}: {getattr(error, 'orig', error)}. If it is damaged, delete "
            "it: only the history of runs and which schedules are on go with it."
        ) from None


def materialize(
    project: Project, job_name: str, partition: str, *, reuse: bool = False
) -> dg.ExecuteInProcessResult:
    job = definitions_for(project).resolve_job_def(job_name)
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
        raise ThothError(f"{event.step_key} failed: {event.step_failure_data.error_display_string}")
    return result
