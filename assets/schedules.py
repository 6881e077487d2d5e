"""Schedules from thoth.yaml. Each is off until someone turns it on in the UI."""

from collections.abc import Iterator

import dagster as dg

from thoth_pipeline.assets.jobs import AssetJob
from thoth_pipeline.assets.namespace import Namespace
from thoth_pipeline.project.config import Config
from thoth_pipeline.project.connection import Connection
from thoth_pipeline.review.overview import Overview, overviews


def scan_schedule(space: Namespace, job: AssetJob, connection: Connection) -> dg.ScheduleDefinition:
    @dg.schedule(
        **space.schedule(f"scan_{connection.name}"),
        description=f"Scans {connection.name}.",
        job=job,
        cron_schedule=connection.settings.schedule,
        execution_timezone=connection.settings.timezone,
    )
    def schedule() -> dg.RunRequest:
        return dg.RunRequest(partition_key=connection.name)

    return schedule


def datamart_schedule(space: Namespace, job: AssetJob, config: Config) -> dg.ScheduleDefinition:
    @dg.schedule(
        **space.schedule("refresh_datamarts"),
        description="Runs the SQL of finished sessions again, unless they have gone stale.",
        job=job,
        cron_schedule=config.datamarts.schedule,
        execution_timezone=config.datamarts.timezone,
    )
    def refresh_datamarts() -> Iterator[dg.RunRequest]:
        current = space.project()
        named = current.config.datamarts.sessions
        for session in overviews(current):
            ready = isinstance(session, Overview) and session.phase == "done" and not session.stale
            if ready and (not named or session.id in named):
                yield dg.RunRequest(run_key=session.id, partition_key=session.id)

    return refresh_datamarts
