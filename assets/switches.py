"""schedules.yaml: which schedules people turned on or off in Dagster's UI. Imports no Dagster.

Dagster keeps that under .thoth/, which may be deleted. So `tht up` copies each change to this file,
and a schedule starts as the file says.
"""

from pathlib import Path

from pydantic import Field

from thoth_pipeline.assets.instance import ask
from thoth_pipeline.project.documents import Document, Version1, read_yaml, write_yaml

FILE = "schedules.yaml"
SCHEDULES = """{ repositoriesOrError { ... on RepositoryConnection { nodes {
  schedules { name defaultStatus scheduleState { status } }
} } } }"""


class Switches(Document):
    version: Version1 = 1
    running: dict[str, bool] = Field(default_factory=dict)
    """By the schedule's name."""


def read_switches(root: Path) -> dict[str, bool]:
    return read_yaml(root / FILE, Switches).running if (root / FILE).exists() else {}


class SwitchWatcher:
    def __init__(self, root: Path, address: str) -> None:
        self._root, self._address = root, address
        self._seen: dict[str, str] = {}

    def save_changes(self) -> None:
        """Only changes, so that an edit of the file, or a `git pull`, is not written over."""
        found = ask(self._address, SCHEDULES).get("repositoriesOrError", {})
        for schedule in (each for node in found.get("nodes", ()) for each in node["schedules"]):
            name, status = schedule["name"], schedule["scheduleState"]["status"]
            if status != self._seen.get(name, schedule["defaultStatus"]):
                running = read_switches(self._root) | {name: status == "RUNNING"}
                write_yaml(self._root / FILE, Switches(running=running))
            self._seen[name] = status
