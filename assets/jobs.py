"""What can be launched: a connection's assets, a session's assets, and a new session."""

import os
from typing import cast

import dagster as dg
from pydantic import Field

from thoth_pipeline.assets.instance import BROKER_VARIABLE
from thoth_pipeline.assets.partitions import sessions
from thoth_pipeline.assets.project import ThothProject, explained
from thoth_pipeline.project.serving import addresses
from thoth_pipeline.review.sessions.session import create_session


def _scan_executor() -> dg.ExecutorDefinition:
    if BROKER_VARIABLE not in os.environ:
        return dg.in_process_executor
    from thoth_pipeline.assets.workers import executor  # needs the `celery` extra

    return cast(dg.ExecutorDefinition, executor)


scan_connection = dg.define_asset_job(
    "scan_connection",
    dg.AssetSelection.groups("warehouse"),
    description="Scan one connection, profile it, find its joins and build its catalog.",
    executor_def=_scan_executor(),
)
project_session = dg.define_asset_job(
    "project_session",
    dg.AssetSelection.groups("review"),
    description="Materialize what a reviewer has decided and approved in one session.",
)


class NewSession(dg.Config):
    # Defaults are what the Launchpad opens with, so each key is there to be filled in.
    question: str = Field(default="", description="In the words of whoever asks.")
    connection: str = Field(default="", description="May stay empty when there is only one.")
    reviewer: str = Field(default="dagster", description="Your name.")


@dg.op
def new_session(context: dg.OpExecutionContext, config: NewSession, thoth: ThothProject) -> str:
    with explained():
        project = thoth.load()
        connection = config.connection or None
        session = create_session(project, config.question, connection, config.reviewer)
    context.instance.add_dynamic_partitions(str(sessions.name), [session.id])
    page = dg.MetadataValue.url(addresses(project).session_page(session.id))
    context.add_output_metadata({"session": session.id, "review_page": page})
    return session.id


@dg.job(description="Start a review session. Type its question in the Launchpad.")
def start_session() -> None:
    new_session()
