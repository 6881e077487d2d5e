"""A project's own Dagster instance, and the processes that serve it. Imports no Dagster."""

import json
import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

from thoth_pipeline.project.files import write_atomically
from thoth_pipeline.project.folder import Project

CONFIG_VARIABLE = "THOTH_CONFIG"
BROKER_VARIABLE = "THOTH_CELERY_BROKER"
LOOPBACK = "127.0.0.1"


def settings_path(project: Project) -> Path:
    return project.derived_dir / "dagster" / "dagster.yaml"


def prepare_home(project: Project) -> Path:
    path = settings_path(project)
    write_atomically(path, files(__package__).joinpath(path.name).read_bytes())
    return path.parent


def log_path(project: Project) -> Path:
    return project.derived_dir / "dagster.log"


@contextmanager
def running_dagster(project: Project, port: int) -> Iterator[subprocess.Popen[bytes]]:
    """Dagster's UI on loopback, and its daemon."""
    home = prepare_home(project)
    environment = {"DAGSTER_HOME": str(home), CONFIG_VARIABLE: str(project.config_path)}
    command = f"dagster dev -m {__package__}.definitions -h {LOOPBACK} -p {port}".split()
    command += ["--log-level", "warning"]  # or every tick of a sensor would add to the log
    with (
        log_path(project).open("wb") as log,
        subprocess.Popen(
            [sys.executable, "-m", *command],
            cwd=home,  # Dagster imports from its working folder, and a project may hold any file
            env=os.environ | environment,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        ) as process,
    ):
        try:
            yield process
        finally:
            process.send_signal(signal.SIGINT)


def is_serving(address: str) -> bool:
    return _ask(address, "{ version }")


def reload_definitions(address: str) -> bool:
    """Schedules are read from thoth.yaml when the definitions load."""
    return _ask(address, "mutation { reloadWorkspace { __typename } }")


def _ask(address: str, query: str) -> bool:
    body = json.dumps({"query": query}).encode()
    request = Request(f"{address}/graphql", body, {"Content-Type": "application/json"})
    try:
        with build_opener(ProxyHandler({})).open(request, timeout=60):
            return True
    except OSError:
        return False
