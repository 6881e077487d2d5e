"""Schedules from thoth.yaml. Each is off until someone turns it on in the UI."""

from collections.abc import Iterator

import dagster as dg

from thoth_pipeline.assets.jobs import project_session, scan_connection
from thoth_pipeline.assets.project import ThothProject
from thoth_pipeline.project.connection import Connection
from thoth_pipeline.project.folder import Project
from thoth_pipeline.review.overview import Overview, overviews


def scan_schedule(connection: Connection) -> dg.ScheduleDefinition:
    @dg.schedule(
        name=f"scan_{connection.name.replace('-', '__')}",  # Dagster allows no hyphen
        description=f"Scans {connection.name}.",
        job=scan_connection,
        cron_schedule=connection.settings.schedule,
        execution_timezone=connection.settings.timezone,
    )
    def schedule() -> dg.RunRequest:
        return dg.RunRequest(partition_key=connection.name)

    return schedule


def datamart_schedule(project: Project) -> dg.ScheduleDefinition:
    @dg.schedule(
        description="Runs the SQL of finished sessions again, unless they have gone stale.",
        job=project_session,
        cron_schedule=project.config.datamarts.schedule,
        execution_timezone=project.config.datamarts.timezone,
    )
    def refresh_datamarts(thoth: ThothProject) -> Iterator[dg.RunRequest]:
        current = thoth.load()
        named = current.config.datamarts.sessions
        for session in overviews(current):
            ready = isinstance(session, Overview) and session.phase == "done" and not session.stale
            if ready and (not named or session.id in named):
                yield dg.RunRequest(run_key=session.id, partition_key=session.id)

    return refresh_datamarts
