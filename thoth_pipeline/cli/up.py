"""`tht up`."""

import signal
import socket
import subprocess
import time
from contextlib import suppress
from typing import Annotated

import typer

from thoth_pipeline.assets.instance import (
    LOOPBACK,
    is_serving,
    log_path,
    reload_definitions,
    running_dagster,
)
from thoth_pipeline.cli.options import ConfigOption
from thoth_pipeline.cli.output import note
from thoth_pipeline.project.errors import ThothError
from thoth_pipeline.project.files import locked
from thoth_pipeline.project.folder import Project
from thoth_pipeline.project.serving import DAGSTER_PORT, PAGE_PORT, Addresses, announce

POLL_SECONDS = 0.25


def command(
    config: ConfigOption = None,
    dagster_port: Annotated[
        int, typer.Option(min=1, max=65535, help="The port of Dagster's UI, on loopback.")
    ] = DAGSTER_PORT,
) -> None:
    """Serve Dagster's UI, its daemon and the review page, until Ctrl+C.

    A connection that has no scan yet is scanned at once.
    """
    project = Project.load(config)
    _warn_of_unusable_connections(project)
    served = Addresses(
        dagster=f"http://{LOOPBACK}:{dagster_port}", page=f"http://{LOOPBACK}:{PAGE_PORT}"
    )
    # Set anew, because a background job inherits an ignored SIGINT and would pass that on.
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, signal.default_int_handler)
    with suppress(KeyboardInterrupt), locked(project.lock_path("up"), timeout=0):
        _require_free(dagster_port, "--dagster-port")
        announce(project, served)
        with running_dagster(project, dagster_port) as dagster:
            while not is_serving(served.dagster):
                _wait(project, dagster)
            note(f"Dagster:     {served.dagster}")
            note("Press Ctrl+C to stop.")
            _follow_config(project, dagster, served.dagster)


def _warn_of_unusable_connections(project: Project) -> None:
    for connection in project.connections.values():
        try:
            _ = connection.driver
        except ThothError as error:
            note(f"warning: {connection.name} cannot be reached. {error}")


def _require_free(port: int, option: str) -> None:
    try:
        socket.create_server((LOOPBACK, port)).close()
    except OSError as error:
        raise ThothError(f"Port {port}: {error.strerror}. Choose another with {option}.") from None


def _wait(project: Project, dagster: subprocess.Popen[bytes]) -> None:
    time.sleep(POLL_SECONDS)
    if dagster.poll() is not None:
        raise ThothError(f"Dagster stopped. Its log is {log_path(project)}.")


def _follow_config(project: Project, dagster: subprocess.Popen[bytes], address: str) -> None:
    """Reload the schedules after each valid edit of thoth.yaml."""
    loaded, complaint = project.config, ""
    while True:
        _wait(project, dagster)
        try:
            config = Project.load(project.config_path).config
        except ThothError as error:
            if str(error) != complaint:
                note(f"warning: {(complaint := str(error))}")
            continue
        if config != loaded and reload_definitions(address):
            loaded, complaint = config, ""
            note(f"Reloaded {project.config_path.name}.")
