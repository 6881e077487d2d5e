"""`tht up`."""

import errno
import gc
import signal
import socket
import subprocess
import time
from contextlib import ExitStack, suppress
from itertools import count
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
from thoth_pipeline.assets.lost_runs import restart_lost_runs
from thoth_pipeline.assets.scan_runs import ScanRuns
from thoth_pipeline.assets.switches import SwitchWatcher
from thoth_pipeline.cli.options import ConfigOption, WhoOption, reviewer
from thoth_pipeline.cli.output import note
from thoth_pipeline.project.errors import Refused, ThothError
from thoth_pipeline.project.folder import Project
from thoth_pipeline.project.serving import (
    DAGSTER_PORT,
    PAGE_PORT,
    Addresses,
    addresses,
    announce,
    serving_lock,
)
from thoth_pipeline.web.access import Access, is_loopback

POLL_SECONDS = 0.25
POLLS_PER_REPORT = 12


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
        _claim(project, held)
        scans, started_at = ScanRuns(served.dagster), time.time()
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
        if project.config.web.clients:
            note(f"MCP:         {served.page}/mcp")
        if dagster:
            while not is_serving(served.dagster):
                _wait(project, dagster)
            note(f"Dagster:     {served.dagster}")
            for line in restart_lost_runs(served.dagster, started_at):
                note(line)
        note("Press Ctrl+C to stop.")
        while not dagster:
            signal.pause()
        _follow(project, dagster, scans)


def _claim(project: Project, held: ExitStack) -> None:
    try:
        held.enter_context(serving_lock(project, timeout=0.5))
    except Refused:
        raise Refused(
            f"`tht up` already serves this project, at {addresses(project).page}. "
            "Use the link that it printed, or stop it first."
        ) from None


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
            _ = connection.dialect
        except ThothError as error:
            note(f"warning: {connection.name} cannot be reached. {error}")


def _listen(host: str, port: int, option: str) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        cause = "it is in use" if error.errno == errno.EADDRINUSE else error.strerror
        raise ThothError(
            f"Cannot listen on {host}, port {port}: {cause}. Choose another with {option}."
        ) from None


def _wait(project: Project, dagster: subprocess.Popen[bytes]) -> None:
    time.sleep(POLL_SECONDS)
    if dagster.poll() is not None:
        raise ThothError(f"Dagster stopped. Its log is {log_path(project)}.")


def _follow(project: Project, dagster: subprocess.Popen[bytes], scans: ScanRuns) -> None:
    """Say how each scan goes, save switched schedules, and reload after an edit of thoth.yaml."""
    loaded, complaint, switches = project.config, "", SwitchWatcher(project.root, scans.address)
    for poll in count():
        _wait(project, dagster)
        try:
            if poll % POLLS_PER_REPORT == 0:
                for line in scans.news():
                    note(line)
                switches.save_changes()
            config = Project.load(project.config_path).config
        except ThothError as error:
            if str(error) != complaint:
                note(f"warning: {(complaint := str(error))}")
            continue
        if config != loaded and reload_definitions(scans.address):
            loaded, complaint = config, ""
            note(f"Reloaded {project.config_path.name}.")
