"""`tht up`."""

import gc
import signal
import socket
import subprocess
import time
from contextlib import ExitStack, suppress
from typing import Annotated
from urllib.parse import urlsplit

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
from thoth_pipeline.cli.reviewer import WhoOption, reviewer
from thoth_pipeline.project.errors import ThothError
from thoth_pipeline.project.files import locked
from thoth_pipeline.project.folder import Project
from thoth_pipeline.project.serving import DAGSTER_PORT, PAGE_PORT, Addresses, announce
from thoth_pipeline.web.access import Access, is_loopback

POLL_SECONDS = 0.25


def command(
    config: ConfigOption = None,
    host: Annotated[
        str, typer.Option(help="The page's address. Off loopback, it needs `web.reviewers`.")
    ] = LOOPBACK,
    port: Annotated[int, typer.Option(min=1, max=65535, help="The page's port.")] = PAGE_PORT,
    dagster_port: Annotated[
        int, typer.Option(min=1, max=65535, help="The port of Dagster's UI, always on loopback.")
    ] = DAGSTER_PORT,
    no_dagster: Annotated[bool, typer.Option("--no-dagster", help="Serve the page alone.")] = False,
    who: WhoOption = None,
) -> None:
    """Serve the review page, Dagster's UI and its daemon, until Ctrl+C.

    Open the link that it prints to sign in. A connection that has no scan yet is scanned at once.
    """
    project = Project.load(config)
    access = Access(project, host, reviewer(who))
    _warn_of_unusable_connections(project)
    served = Addresses(
        dagster=f"http://{LOOPBACK}:{dagster_port}", page=access.url or _page_address(host, port)
    )
    # Set anew, because a background job inherits an ignored SIGINT and would pass that on.
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as held:
        held.enter_context(locked(project.lock_path("up"), timeout=0))
        listener = held.enter_context(_listen(host, port, "--port"))
        dagster = None
        if not no_dagster:
            _listen(LOOPBACK, dagster_port, "--dagster-port").close()
            dagster = held.enter_context(running_dagster(project, dagster_port))
        announce(project, served)
        from thoth_pipeline.web.app import create_app, serving  # slow, so Dagster starts first

        app = create_app(project, access, served.dagster if dagster else None)
        gc.freeze()  # or some request would wait for a walk through all that was imported
        held.enter_context(serving(app, listener))
        _invite(access, served.page)
        if dagster:
            while not is_serving(served.dagster):
                _wait(project, dagster)
            note(f"Dagster:     {served.dagster}")
        note("Press Ctrl+C to stop.")
        while not dagster:
            signal.pause()
        _follow_config(project, dagster, served.dagster)


def _page_address(host: str, port: int) -> str:
    name = socket.gethostname() if host in ("", "0.0.0.0", "::") else host
    return f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"


def _invite(access: Access, page: str) -> None:
    """The token follows a `#`, which a browser sends to no server and no log."""
    note(f"Review page: {page}/sign-in#{access.token}" if access.token else f"Review page: {page}")
    address = urlsplit(page)
    if address.scheme == "http" and not is_loopback(address.hostname or ""):
        note("warning: credentials cross the network in clear. Put HTTPS in front; see web.url.")


def _warn_of_unusable_connections(project: Project) -> None:
    for connection in project.connections.values():
        try:
            _ = connection.driver
        except ThothError as error:
            note(f"warning: {connection.name} cannot be reached. {error}")


def _listen(host: str, port: int, option: str) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise ThothError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Choose another with {option}."
        ) from None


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
