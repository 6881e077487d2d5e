"""Profiles of single tables, kept so that a scan can resume and a rescan can skip."""

import time
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from thoth_pipeline.model.record import Record
from thoth_pipeline.model.structure import Table
from thoth_pipeline.profile.overrides import privacy_lock, read_privacy_file
from thoth_pipeline.profile.table import TableResult
from thoth_pipeline.project.folder import Project
from thoth_pipeline.scan.store import content_version
from thoth_pipeline.warehouse.base import Warehouse

FORMAT = 1
"""An entry in any other is ignored. Raise it when the figures or the privacy rules change."""
RESUME_SECONDS = 6 * 3600
"""After that, what an interrupted scan read is too old to pass for part of a new one."""


class Entry(Record):
    fingerprint: str
    """Of all that a profile depends on, other than the rows."""
    token: str | None
    """The engine's proof of the state of the rows, taken before they were read."""
    result: TableResult


class ProfileCache:
    def __init__(
        self, project: Project, warehouse: Warehouse, tables: Sequence[Table], *, exact: bool
    ) -> None:
        connection = warehouse.connection
        self._project, self._name = project, connection.name
        self._folder = _folder(project, connection.name)
        self.privacy = read_privacy_file(project, connection.name)
        self._tokens = warehouse.change_tokens(tables)
        finished = self._folder / "finished"
        last_finished = finished.stat().st_mtime if finished.exists() else 0
        self._resumes_from = max(last_finished, time.time() - RESUME_SECONDS)
        settings = connection.settings.profile
        self._basis = content_version(
            [
                (FORMAT, version("thoth-pipeline"), connection.redact(str(connection.url))),
                (exact, settings.sample_rows, settings.seed, self.privacy),
            ]
        )

    def get(self, table: Table) -> TableResult | None:
        """If the table is proven unchanged, or an interrupted scan has just read it."""
        path = _path(self._folder, table)
        with suppress(OSError, ValueError):  # absent, or torn by a kill
            entry = Entry.model_validate_json(path.read_bytes())
            token = self._tokens.get(table.ref)
            proven = token is not None and token == entry.token
            resumed = path.stat().st_mtime > self._resumes_from
            if entry.fingerprint == self._fingerprint(table) and (proven or resumed):
                return entry.result
        return None

    def put(self, table: Table, result: TableResult) -> None:
        token = self._tokens.get(table.ref)
        entry = Entry(fingerprint=self._fingerprint(table), token=token, result=result)
        with privacy_lock(self._project, self._name):
            # Otherwise it may hold values that were marked personal meanwhile.
            if read_privacy_file(self._project, self._name) == self.privacy:
                self._folder.mkdir(parents=True, exist_ok=True)
                _path(self._folder, table).write_text(entry.model_dump_json(), "utf-8")

    def _fingerprint(self, table: Table) -> str:
        return content_version([self._basis, table.kind, table.columns])


def finish(project: Project, connection: str, tables: Sequence[Table]) -> None:
    """From now on only proof keeps an entry in use. Those of other tables go."""
    folder = _folder(project, connection)
    with privacy_lock(project, connection):
        folder.mkdir(parents=True, exist_ok=True)
        for path in set(folder.glob("*.json")) - {_path(folder, table) for table in tables}:
            path.unlink()
        (folder / "finished").touch()


def _folder(project: Project, connection: str) -> Path:
    return project.derived_dir / "profile" / connection


def _path(folder: Path, table: Table) -> Path:
    return folder / f"{content_version([table.ref])}.json"
